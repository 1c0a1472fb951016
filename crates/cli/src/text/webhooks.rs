//! Webhooks, and how their last calls went.

use daymarch_api::time::instant;
use daymarch_api::v1::{CreateWebhookResponse, ListWebhooksResponse, Webhook};

pub fn webhook_added(CreateWebhookResponse { webhook }: &CreateWebhookResponse) -> Vec<String> {
    let webhook @ Webhook { id, secret, .. } = &webhook.clone().unwrap_or_default();
    vec![
        format!("Added webhook {id}, on {}. Its calls are signed with this secret:", topics(webhook)),
        format!("  {secret}"),
    ]
}

fn topics(webhook: &Webhook) -> String {
    webhook.topics().map(|topic| word(topic.as_str_name())).collect::<Vec<_>>().join(", ")
}

pub fn webhooks(ListWebhooksResponse { webhooks }: &ListWebhooksResponse) -> Vec<String> {
    if webhooks.is_empty() {
        return vec!["There are no webhooks.".into()];
    }
    webhooks.iter().flat_map(described).collect()
}

fn described(webhook: &Webhook) -> Vec<String> {
    let Webhook { id, seat, faction, url, waiting, given_up, .. } = webhook;
    let owner = if seat.is_empty() { "the host" } else { seat };
    let acting = if faction.is_empty() || faction == seat { String::new() } else { format!(" for {faction}") };
    let last = webhook.last_delivery.as_ref().map_or("Not called yet.".into(), |delivery| {
        let outcome = if delivery.error.is_empty() { "The receiver took it." } else { &delivery.error };
        format!("Last called at {}. {outcome}", instant(delivery.time.unwrap_or_default()))
    });
    let mut lines = vec![
        format!("{id}, added by {owner}{acting}  {url}"),
        format!("  In {} format, on {}.", word(webhook.format().as_str_name()), topics(webhook)),
        format!("  {last}"),
    ];
    lines.extend(webhook.switched_off.then(|| "  It is switched off, until a `webhook test` succeeds.".into()));
    lines.extend(webhook.paused_until.map(|until| format!("  It is not called before {}.", instant(until))));
    lines.extend((waiting + given_up > 0).then(|| format!("  Notices waiting: {waiting}. Given up: {given_up}.")));
    lines
}

/// `WEBHOOK_TOPIC_TURN_PUBLISHED` as `turn-published`.
fn word(name: &str) -> String {
    name.split('_').skip(2).collect::<Vec<_>>().join("-").to_lowercase()
}
