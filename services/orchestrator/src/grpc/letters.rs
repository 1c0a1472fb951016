//! `LetterService`.

use daymarch_api::v1::letter_service_server::LetterService;
use daymarch_api::v1::*;
use daymarch_chassis::Caller;
use daymarch_chassis::grpc::{Pieces, in_pieces};
use tonic::{Request, Response};

use super::Answer;
use crate::commands::{handle, letters};
use crate::{Orchestrator, queries};

#[tonic::async_trait]
impl LetterService for Orchestrator {
    type ListLettersStream = Pieces<ListLettersResponse>;

    async fn send_letter(&self, request: Request<SendLetterRequest>) -> Answer<SendLetterResponse> {
        handle(self, request, letters::send).await.map(Response::new)
    }

    async fn list_letters(&self, request: Request<ListLettersRequest>) -> Answer<Self::ListLettersStream> {
        let (caller, request) = (Caller::of(&request)?, request.into_inner());
        in_pieces(self.read_for(caller, move |rows, caller| queries::list_letters(rows, caller, &request)).await?)
    }

    async fn mark_letters(&self, request: Request<MarkLettersRequest>) -> Answer<MarkLettersResponse> {
        handle(self, request, letters::mark).await.map(Response::new)
    }
}
