//! Reporting's public API.

use daymarch_api::v1::reporting_service_server::ReportingService;
use daymarch_api::v1::{
    GetOrderTemplateRequest, GetOrderTemplateResponse, GetPositionRequest, GetPositionResponse, GetReportRequest,
    GetReportResponse, GetSnapshotRequest, GetSnapshotResponse, GetStandingsRequest, GetStandingsResponse,
    ReadFeedRequest, ReadFeedResponse, RenderMapRequest, RenderMapResponse, RenderPublicMapRequest,
    RenderPublicMapResponse, RenderReportRequest, RenderReportResponse, WatchRequest, WatchResponse,
};
use daymarch_chassis::grpc::{Pieces, Streamed, in_pieces};
use daymarch_chassis::{Caller, blocking};
use tonic::{Request, Response};

use crate::watch::Watcher;
use crate::{Reports, drawing, position, read_feed, report, snapshot, standings};

#[tonic::async_trait]
impl ReportingService for Reports {
    type GetReportStream = Pieces<GetReportResponse>;
    type RenderReportStream = Pieces<RenderReportResponse>;
    type RenderMapStream = Pieces<RenderMapResponse>;
    type RenderPublicMapStream = Pieces<RenderPublicMapResponse>;
    type GetOrderTemplateStream = Pieces<GetOrderTemplateResponse>;
    type ReadFeedStream = Pieces<ReadFeedResponse>;
    type GetPositionStream = Pieces<GetPositionResponse>;
    type GetSnapshotStream = Pieces<GetSnapshotResponse>;
    type GetStandingsStream = Pieces<GetStandingsResponse>;
    type WatchStream = Pieces<WatchResponse>;

    async fn get_report(&self, request: Request<GetReportRequest>) -> Streamed<GetReportResponse> {
        report::get(self, Caller::of(&request)?, request.get_ref().turn, request.get_ref().whole_map).await
    }

    async fn render_report(&self, request: Request<RenderReportRequest>) -> Streamed<RenderReportResponse> {
        report::render(self, Caller::of(&request)?, request.get_ref().turn, request.get_ref().format).await
    }

    async fn render_map(&self, request: Request<RenderMapRequest>) -> Streamed<RenderMapResponse> {
        drawing::map(self, Caller::of(&request)?).await
    }

    async fn render_public_map(&self, request: Request<RenderPublicMapRequest>) -> Streamed<RenderPublicMapResponse> {
        drawing::public_map(self, Caller::of(&request)?, request.get_ref().turn).await
    }

    async fn get_order_template(
        &self,
        request: Request<GetOrderTemplateRequest>,
    ) -> Streamed<GetOrderTemplateResponse> {
        report::order_template(self, Caller::of(&request)?).await
    }

    async fn read_feed(&self, request: Request<ReadFeedRequest>) -> Streamed<ReadFeedResponse> {
        let (caller, after) = (Caller::of(&request)?, request.get_ref().after_number);
        read_feed::read(self.clone(), caller, after).await.map(Response::new)
    }

    async fn get_standings(&self, request: Request<GetStandingsRequest>) -> Streamed<GetStandingsResponse> {
        standings::get(self, Caller::of(&request)?).await
    }

    async fn get_position(&self, request: Request<GetPositionRequest>) -> Streamed<GetPositionResponse> {
        position::get(self, Caller::of(&request)?, request.get_ref().format()).await
    }

    async fn get_snapshot(&self, request: Request<GetSnapshotRequest>) -> Streamed<GetSnapshotResponse> {
        let whole = snapshot::take(self, Caller::of(&request)?, request.get_ref().viewport).await?;
        blocking(|| in_pieces(whole)).await
    }

    async fn watch(&self, request: Request<WatchRequest>) -> Streamed<WatchResponse> {
        let (caller, cursor) = (Caller::of(&request)?, request.into_inner().cursor);
        let watcher = Watcher::new(self.replica.clone(), self.contexts.clone(), &self.audiences, caller, cursor)?;
        watcher.stream(self.tasks.clone(), self.memory.clone()).await.map(Response::new)
    }
}
