//! The `webhook` commands.

use anyhow::{Context, ensure};
use daymarch_api::pieces::join;
use daymarch_api::v1::webhook_service_client::WebhookServiceClient;
use daymarch_api::v1::{ListWebhooksRequest, TestWebhookRequest};

use super::server::{change, unary};
use super::{Server, persist};
use crate::args::Webhook;
use crate::output::Output;
use crate::text;

pub async fn run(command: Webhook, server: &Server, out: Output) -> anyhow::Result<()> {
    let (webhooks, as_faction) = (|| WebhookServiceClient::new(server.link()), server.as_faction.clone());
    match command {
        Webhook::Add { name, url, format, topics } => {
            let url = if url == "-" { read_line()? } else { url };
            let topics = topics.into_iter().map(|topic| topic as i32).collect();
            let request = change!(server, name, CreateWebhookRequest { url, format: format as i32, topics });
            let added = unary(request, async |request| webhooks().create_webhook(request).await).await?;
            out.show(&added, text::webhook_added)
        }
        Webhook::List { name } => {
            let request = ListWebhooksRequest { campaign: name, as_faction };
            let listed = persist(async || join(webhooks().list_webhooks(request.clone()).await?).await).await?;
            out.show(&listed, text::webhooks)
        }
        Webhook::Test { name, webhook } => {
            let tested = webhooks().test_webhook(TestWebhookRequest { campaign: name, as_faction, webhook }).await?;
            let error = tested.get_ref().delivery.as_ref().map_or("", |delivery| &delivery.error);
            out.show(tested.get_ref(), |_| Vec::from_iter(error.is_empty().then(|| "The receiver took it.".into())))?;
            ensure!(error.is_empty(), "{error}");
            Ok(())
        }
        Webhook::Remove { name, webhook } => {
            let request = change!(server, name, DeleteWebhookRequest { webhook: webhook.clone() });
            let removed = unary(request, async |request| webhooks().delete_webhook(request).await).await?;
            out.show(&removed, |_| vec![format!("The webhook {webhook} is gone.")])
        }
    }
}

fn read_line() -> anyhow::Result<String> {
    let mut line = String::new();
    std::io::stdin().read_line(&mut line).context("cannot read standard input")?;
    Ok(line)
}
