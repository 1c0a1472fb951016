//! `CorrectionService`.

use daymarch_api::Failure;
use daymarch_api::v1::correction_service_server::CorrectionService;
use daymarch_api::v1::*;
use daymarch_chassis::Caller;
use daymarch_chassis::grpc::{Pieces, in_pieces};
use tonic::Request;

use super::{Answer, unless_defective};
use crate::Orchestrator;
use crate::desk::Desk;

#[tonic::async_trait]
impl CorrectionService for Orchestrator {
    type ReviewTurnStream = Pieces<ReviewTurnResponse>;
    type RerunTurnStream = Pieces<RerunTurnResponse>;
    type EditWorldStream = Pieces<EditWorldResponse>;
    type ReviseRulesStream = Pieces<ReviseRulesResponse>;

    async fn review_turn(&self, request: Request<ReviewTurnRequest>) -> Answer<Self::ReviewTurnStream> {
        in_pieces(self.at_desk(&Caller::of(&request)?, Desk::review).await?)
    }

    async fn publish_turn(&self, request: Request<PublishTurnRequest>) -> Answer<PublishTurnResponse> {
        self.change(request, Desk::publish).await
    }

    async fn discard_turn(&self, request: Request<DiscardTurnRequest>) -> Answer<DiscardTurnResponse> {
        self.change(request, Desk::discard).await
    }

    async fn rerun_turn(&self, request: Request<RerunTurnRequest>) -> Answer<Self::RerunTurnStream> {
        in_pieces(self.change(request, Desk::rerun).await?.into_inner())
    }

    async fn edit_world(&self, request: Request<EditWorldRequest>) -> Answer<Self::EditWorldStream> {
        let edited = self.change(request, Desk::edit).await?.into_inner();
        unless_defective(edited, |edited| &edited.defects, Failure::BadCorrection)
    }

    async fn revise_rules(&self, request: Request<ReviseRulesRequest>) -> Answer<Self::ReviseRulesStream> {
        let revised = self.change(request, Desk::revise).await?.into_inner();
        unless_defective(revised, |revised| &revised.defects, Failure::BadCorrection)
    }

    async fn send_message(&self, request: Request<SendMessageRequest>) -> Answer<SendMessageResponse> {
        self.change(request, Desk::send_message).await
    }
}
