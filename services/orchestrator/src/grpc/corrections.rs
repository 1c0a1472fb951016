//! `CorrectionService`.

use daymarch_api::Failure;
use daymarch_api::v1::correction_service_server::CorrectionService;
use daymarch_api::v1::*;
use daymarch_chassis::Caller;
use daymarch_chassis::grpc::{Pieces, in_pieces};
use tonic::{Request, Response};

use super::{Answer, unless_defective};
use crate::Orchestrator;
use crate::commands::{corrections, handle, rerun_turn, review, send_message, transact};

#[tonic::async_trait]
impl CorrectionService for Orchestrator {
    type ReviewTurnStream = Pieces<ReviewTurnResponse>;
    type RerunTurnStream = Pieces<RerunTurnResponse>;
    type EditWorldStream = Pieces<EditWorldResponse>;
    type ReviseRulesStream = Pieces<ReviseRulesResponse>;

    async fn review_turn(&self, request: Request<ReviewTurnRequest>) -> Answer<Self::ReviewTurnStream> {
        in_pieces(transact(self, &Caller::of(&request)?, review::review).await?)
    }

    async fn publish_turn(&self, request: Request<PublishTurnRequest>) -> Answer<PublishTurnResponse> {
        handle(self, request, review::publish).await.map(Response::new)
    }

    async fn discard_turn(&self, request: Request<DiscardTurnRequest>) -> Answer<DiscardTurnResponse> {
        handle(self, request, review::discard).await.map(Response::new)
    }

    async fn rerun_turn(&self, request: Request<RerunTurnRequest>) -> Answer<Self::RerunTurnStream> {
        in_pieces(handle(self, request, rerun_turn::handle).await?)
    }

    async fn edit_world(&self, request: Request<EditWorldRequest>) -> Answer<Self::EditWorldStream> {
        let edited = handle(self, request, corrections::edit).await?;
        unless_defective(edited, |edited| &edited.defects, Failure::BadCorrection)
    }

    async fn revise_rules(&self, request: Request<ReviseRulesRequest>) -> Answer<Self::ReviseRulesStream> {
        let revised = handle(self, request, corrections::revise).await?;
        unless_defective(revised, |revised| &revised.defects, Failure::BadCorrection)
    }

    async fn send_message(&self, request: Request<SendMessageRequest>) -> Answer<SendMessageResponse> {
        handle(self, request, send_message::handle).await.map(Response::new)
    }
}
