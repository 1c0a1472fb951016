//! `CreateWebhook` and `DeleteWebhook`. In a transaction, no hook can be added after its seat has changed hands.

use daymarch_api::internal::Hook;
use daymarch_api::v1::*;
use daymarch_chassis::{Allowlist, Caller, random_bytes};

use super::{Campaign, Error, Reply, Sender, Transaction, at_most, quota};
use crate::campaign::Change;

/// For one seat; a game master has as many again for each faction that they act as.
const MOST_HOOKS: usize = 5;
const TOPICS: [WebhookTopic; 9] = [
    WebhookTopic::TurnPublished,
    WebhookTopic::DeadlineNear,
    WebhookTopic::QuestionAsked,
    WebhookTopic::CampaignHeld,
    WebhookTopic::CampaignEnded,
    WebhookTopic::LetterReceived,
    WebhookTopic::PetitionSubmitted,
    WebhookTopic::PetitionRuled,
    WebhookTopic::GazettePublished,
];

pub async fn create(mut tx: Transaction, sender: Sender, req: CreateWebhookRequest) -> Reply<CreateWebhookResponse> {
    let (repeat, caller) = (tx.repeat(&sender).await?, &sender.caller);
    let mut own = tx.cx.webhooks.list(caller).await?;
    own.retain(|hook| hook.seat == caller.0.seat && hook.faction == caller.0.faction);
    let hook = match repeat {
        Some(input) => own.into_iter().find(|hook| hook.input == input).ok_or(Error::WebhookRemoved)?,
        None => {
            let mut hook = requested(&tx, caller, &req, &own, &tx.cx.webhooks.allowlist)?;
            if !own.contains(&hook) {
                quota::spend(&mut tx, caller, 1, req.url.len()).await?;
                hook.input = tx.record_audited(&sender, "add-webhook", &hook.id);
                tx.changes.push(Change::Hook(hook.clone()));
                tx.commit().await?;
            }
            hook
        }
    };
    Ok(CreateWebhookResponse { webhook: Some(tx.cx.webhooks.shown_with_secret(hook, caller)) })
}

/// The hook that a request asks for. If it is among the caller's `own`, it is that one, switched on: they may have lost
/// the response, and do not want each notice twice.
fn requested(
    campaign: &Campaign,
    Caller(grant): &Caller,
    req: &CreateWebhookRequest,
    own: &[Hook],
    allowlist: &Allowlist,
) -> Result<Hook, Error> {
    campaign.expect_running()?;
    at_most(2000, "A webhook's address", req.url.len())?;
    let url = allowlist.webhook(req.url.trim()).map_err(|why| Error::AddressNotAllowed { why: why.to_string() })?;
    let format = match WebhookFormat::try_from(req.format).map_err(|_| Error::UnknownWebhookFormat)? {
        WebhookFormat::Unspecified => WebhookFormat::Json,
        format => format,
    };
    let mut topics = Vec::from(TOPICS.map(i32::from));
    if !req.topics.iter().all(|topic| topics.contains(topic)) {
        return Err(Error::UnknownWebhookTopic);
    }
    // Rivals may read a chat channel, and the call itself would tell them of a question, a letter or a petition.
    let is_private = |topic: i32| match WebhookTopic::try_from(topic) {
        Ok(WebhookTopic::QuestionAsked) => !grant.faction.is_empty(),
        Ok(WebhookTopic::LetterReceived | WebhookTopic::PetitionSubmitted | WebhookTopic::PetitionRuled) => true,
        _ => false,
    };
    topics.retain(|topic| match req.topics.is_empty() {
        true if *topic == i32::from(WebhookTopic::GazettePublished) => false,
        true => format == WebhookFormat::Json || !is_private(*topic),
        false => req.topics.contains(topic),
    });
    match own.iter().find(|own| own.url == url.as_str() && own.format == i32::from(format) && own.topics == topics) {
        Some(same) => Ok(Hook { switched_off: false, ..same.clone() }),
        None if own.len() >= MOST_HOOKS => Err(Error::TooManyWebhooks { most: MOST_HOOKS }),
        None => Ok(Hook {
            campaign_id: campaign.id.clone(),
            seat: grant.seat.clone(),
            id: hex::encode(random_bytes::<6>()),
            faction: grant.faction.clone(),
            url: url.into(),
            format: format.into(),
            topics,
            signing_key: random_bytes::<32>().to_vec().into(),
            ..Hook::default()
        }),
    }
}

pub async fn delete(mut tx: Transaction, sender: Sender, req: DeleteWebhookRequest) -> Reply<DeleteWebhookResponse> {
    if tx.repeat(&sender).await?.is_none() {
        let hook = tx.cx.webhooks.find(&sender.caller, &req.webhook).await?;
        tx.record_audited(&sender, "remove-webhook", &hook.id);
        tx.changes.push(Change::RemoveHook(hook));
        tx.commit().await?;
    }
    Ok(DeleteWebhookResponse {})
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::campaign::fixture::{campaign, player};

    fn reds(format: WebhookFormat, own: &[Hook]) -> Result<Hook, Error> {
        let url = String::from("https://hooks.example/red");
        let allowlist = Allowlist::new(&[], std::slice::from_ref(&url)).unwrap();
        let request = CreateWebhookRequest { url, format: format.into(), ..Default::default() };
        requested(&campaign(Mode::Sealed), &player("red").caller, &request, own, &allowlist)
    }

    #[test]
    fn a_players_chat_channel_is_not_told_of_questions_by_default() {
        let hears = |format| reds(format, &[]).unwrap().topics().any(|topic| topic == WebhookTopic::QuestionAsked);
        assert!(hears(WebhookFormat::Json) && !hears(WebhookFormat::Discord));
    }

    #[test]
    fn the_same_hook_is_switched_on_again_and_a_sixth_is_refused() {
        let hook = reds(WebhookFormat::Json, &[]).unwrap();
        let own = vec![Hook { switched_off: true, ..hook.clone() }; 5];
        assert_eq!(reds(WebhookFormat::Json, &own), Ok(hook));
        assert_eq!(reds(WebhookFormat::Slack, &own), Err(Error::TooManyWebhooks { most: 5 }));
    }
}
