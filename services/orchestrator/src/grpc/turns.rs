//! `TurnService`.

use daymarch_api::v1::turn_service_server::TurnService;
use daymarch_api::v1::*;
use daymarch_chassis::Caller;
use daymarch_chassis::grpc::{Pieces, in_pieces};
use tonic::{Request, Response};

use super::Answer;
use crate::commands::{
    answer_question, handle, mark_ready, propose_result, resolve_turn, submit_orders, withdraw_orders,
};
use crate::{Orchestrator, queries};

#[tonic::async_trait]
impl TurnService for Orchestrator {
    type SubmitOrdersStream = Pieces<SubmitOrdersResponse>;
    type WithdrawOrdersStream = Pieces<WithdrawOrdersResponse>;
    type ListOrdersStream = Pieces<ListOrdersResponse>;
    type ListQuestionsStream = Pieces<ListQuestionsResponse>;

    async fn submit_orders(&self, request: Request<SubmitOrdersRequest>) -> Answer<Self::SubmitOrdersStream> {
        in_pieces(submit_orders::handle(self, request).await?)
    }

    async fn withdraw_orders(&self, request: Request<WithdrawOrdersRequest>) -> Answer<Self::WithdrawOrdersStream> {
        in_pieces(handle(self, request, withdraw_orders::handle).await?)
    }

    async fn list_orders(&self, request: Request<ListOrdersRequest>) -> Answer<Self::ListOrdersStream> {
        in_pieces(self.read_for(Caller::of(&request)?, queries::list_orders).await?)
    }

    async fn mark_ready(&self, request: Request<MarkReadyRequest>) -> Answer<MarkReadyResponse> {
        handle(self, request, mark_ready::handle).await.map(Response::new)
    }

    async fn list_questions(&self, request: Request<ListQuestionsRequest>) -> Answer<Self::ListQuestionsStream> {
        in_pieces(self.read_for(Caller::of(&request)?, queries::list_questions).await?)
    }

    async fn answer_question(&self, request: Request<AnswerQuestionRequest>) -> Answer<AnswerQuestionResponse> {
        handle(self, request, answer_question::handle).await.map(Response::new)
    }

    async fn propose_result(&self, request: Request<ProposeResultRequest>) -> Answer<ProposeResultResponse> {
        handle(self, request, propose_result::handle).await.map(Response::new)
    }

    async fn resolve_turn(&self, request: Request<ResolveTurnRequest>) -> Answer<ResolveTurnResponse> {
        handle(self, request, resolve_turn::handle).await.map(Response::new)
    }
}
