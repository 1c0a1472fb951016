//! `SeatService`.

use daymarch_api::v1::seat_service_server::SeatService;
use daymarch_api::v1::*;
use tonic::{Request, Response};

use super::Answer;
use crate::Orchestrator;
use crate::commands::{apply, handle, joining, seats};

#[tonic::async_trait]
impl SeatService for Orchestrator {
    async fn create_seat(&self, request: Request<CreateSeatRequest>) -> Answer<CreateSeatResponse> {
        handle(self, request, seats::create).await.map(Response::new)
    }

    async fn update_seat(&self, request: Request<UpdateSeatRequest>) -> Answer<UpdateSeatResponse> {
        handle(self, request, seats::update).await.map(Response::new)
    }

    async fn decide_applicant(&self, request: Request<DecideApplicantRequest>) -> Answer<DecideApplicantResponse> {
        apply(self, request, joining::decide).await.map(|status| Response::new(DecideApplicantResponse { status }))
    }

    async fn delete_seat(&self, request: Request<DeleteSeatRequest>) -> Answer<DeleteSeatResponse> {
        handle(self, request, seats::delete).await.map(Response::new)
    }
}
