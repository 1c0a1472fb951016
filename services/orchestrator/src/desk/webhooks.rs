//! Adding and removing webhooks. At the desk, none can slip in after its seat has changed hands.

use daymarch_api::Failure;
use daymarch_api::internal::Hook;
use daymarch_api::v1::{CreateWebhookRequest, CreateWebhookResponse, DeleteWebhookRequest, DeleteWebhookResponse};
use tonic::Status;

use super::{Desk, Sender};
use crate::store::HOOKS;
use crate::webhooks::{HookId, MOST_HOOKS};

impl Desk {
    pub async fn create_webhook(
        mut self,
        sender: Sender,
        request: CreateWebhookRequest,
    ) -> Result<CreateWebhookResponse, Status> {
        let earlier = self.repeat(&sender).await?;
        let own = self.orchestrator.webhooks.own(&sender.caller).await?;
        let hook = match earlier {
            Some(input) => own.into_iter().find(|hook| hook.input == input).ok_or_else(|| {
                Failure::UnknownWebhook.because("The webhook that this request made has been removed since.")
            })?,
            None => self.add_hook(&sender, &request, own).await?,
        };
        Ok(CreateWebhookResponse { webhook: Some(self.orchestrator.webhooks.shown_with_secret(hook, &sender.caller)) })
    }

    /// Whoever asks for a hook that they have may have lost the answer, and does not want each notice twice.
    async fn add_hook(
        &mut self,
        sender: &Sender,
        request: &CreateWebhookRequest,
        own: Vec<Hook>,
    ) -> Result<Hook, Status> {
        self.expect_running()?;
        let mut hook = self.orchestrator.webhooks.draw_up(&sender.caller, request)?;
        let is_same = |own: &&Hook| (&own.url, own.format, &own.topics) == (&hook.url, hook.format, &hook.topics);
        match own.iter().find(is_same) {
            Some(same) if !same.switched_off => return Ok(same.clone()),
            Some(same) => hook = Hook { switched_off: false, ..same.clone() },
            None if own.len() >= MOST_HOOKS => {
                return Err(Failure::TooLarge.because(format_args!("A seat has {MOST_HOOKS} webhooks at most.")));
            }
            None => {}
        }
        self.spend(sender, 1, request.url.len()).await?;
        hook.input = self.decree(sender, "add-webhook", &hook.id);
        self.put(HOOKS, HookId::of(&hook).key(), hook.clone());
        self.commit().await.map(|()| hook)
    }

    pub async fn delete_webhook(
        mut self,
        sender: Sender,
        request: DeleteWebhookRequest,
    ) -> Result<DeleteWebhookResponse, Status> {
        if self.repeat(&sender).await?.is_none() {
            let hook = self.orchestrator.webhooks.find(&sender.caller, &request.webhook).await?;
            self.decree(&sender, "remove-webhook", &hook.id);
            self.remove(HOOKS.name, HookId::of(&hook).key());
            self.commit().await?;
        }
        Ok(DeleteWebhookResponse {})
    }
}
