//! `PublicService`.

use daymarch_api::v1::public_service_server::PublicService;
use daymarch_api::v1::*;
use daymarch_chassis::Caller;
use daymarch_chassis::grpc::{Pieces, Streamed, in_pieces};
use tonic::{Request, Response};

use super::Answer;
use crate::commands::joining;
use crate::{Orchestrator, public};

#[tonic::async_trait]
impl PublicService for Orchestrator {
    type ListPublicCampaignsStream = Pieces<ListPublicCampaignsResponse>;
    type GetPublicCampaignStream = Pieces<GetPublicCampaignResponse>;
    type ReadGazetteStream = Pieces<ReadGazetteResponse>;

    async fn list_public_campaigns(
        &self,
        _: Request<ListPublicCampaignsRequest>,
    ) -> Streamed<ListPublicCampaignsResponse> {
        in_pieces(public::list(self).await?)
    }

    async fn get_public_campaign(
        &self,
        request: Request<GetPublicCampaignRequest>,
    ) -> Streamed<GetPublicCampaignResponse> {
        in_pieces(public::campaign(self, Caller::of(&request)?).await?)
    }

    async fn read_gazette(&self, request: Request<ReadGazetteRequest>) -> Streamed<ReadGazetteResponse> {
        let (visitor, request) = (Caller::of(&request)?, request.into_inner());
        visitor.visited()?;
        in_pieces(self.read_for(visitor, move |rows, visitor| public::gazette(rows, visitor, &request)).await?)
    }

    async fn join_campaign(&self, request: Request<JoinCampaignRequest>) -> Answer<JoinCampaignResponse> {
        joining::join(self, Caller::of(&request)?, request.into_inner()).await.map(Response::new)
    }
}
