//! `SeatService`.

use daymarch_api::v1::seat_service_server::SeatService;
use daymarch_api::v1::*;
use tonic::Request;

use super::Answer;
use crate::Orchestrator;
use crate::desk::Desk;

#[tonic::async_trait]
impl SeatService for Orchestrator {
    async fn create_seat(&self, request: Request<CreateSeatRequest>) -> Answer<CreateSeatResponse> {
        self.change(request, Desk::create_seat).await
    }

    async fn update_seat(&self, request: Request<UpdateSeatRequest>) -> Answer<UpdateSeatResponse> {
        self.change(request, Desk::update_seat).await
    }

    async fn delete_seat(&self, request: Request<DeleteSeatRequest>) -> Answer<DeleteSeatResponse> {
        self.change(request, Desk::delete_seat).await
    }
}
