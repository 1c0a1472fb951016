//! `WebhookService`.

use daymarch_api::v1::webhook_service_server::WebhookService;
use daymarch_api::v1::*;
use daymarch_chassis::Caller;
use daymarch_chassis::grpc::{Pieces, in_pieces};
use tonic::{Request, Response};

use super::Answer;
use crate::Orchestrator;
use crate::commands::{handle, webhooks};

#[tonic::async_trait]
impl WebhookService for Orchestrator {
    type ListWebhooksStream = Pieces<ListWebhooksResponse>;

    async fn create_webhook(&self, request: Request<CreateWebhookRequest>) -> Answer<CreateWebhookResponse> {
        handle(self, request, webhooks::create).await.map(Response::new)
    }

    async fn list_webhooks(&self, request: Request<ListWebhooksRequest>) -> Answer<Self::ListWebhooksStream> {
        let caller = Caller::of(&request)?;
        let hooks = self.webhooks.list(&caller).await?.into_iter().map(|hook| self.webhooks.shown(hook, &caller));
        in_pieces(ListWebhooksResponse { webhooks: hooks.collect() })
    }

    async fn delete_webhook(&self, request: Request<DeleteWebhookRequest>) -> Answer<DeleteWebhookResponse> {
        handle(self, request, webhooks::delete).await.map(Response::new)
    }

    async fn test_webhook(&self, request: Request<TestWebhookRequest>) -> Answer<TestWebhookResponse> {
        let delivery = self.webhooks.test(&Caller::of(&request)?, &request.get_ref().webhook).await?;
        Ok(Response::new(TestWebhookResponse { delivery: Some(delivery) }))
    }
}
