//! The map's log, as a replica or a worker uses it.

use async_trait::async_trait;
use bytes::{Bytes, BytesMut};
use daymarch_api::internal::log_item::Item;
use daymarch_api::internal::log_service_client::LogServiceClient;
use daymarch_api::internal::{
    CampaignRef, CommitReply, CommitRequest, CopyLogRequest, CopyLogResponse, ListLogsRequest, LogItem,
    ReadHeadersRequest, ReadHeadersResponse, ReadLogRequest, ReadLogResponse,
};
use futures::stream::BoxStream;
use futures::{StreamExt, TryStreamExt};
use tonic::Status;

use crate::grpc::{Link, or_unreachable};
use crate::{BusClient, Peers, Retry, Service, Target};

pub type Items = BoxStream<'static, Result<Item, Status>>;

#[async_trait]
pub trait Log: Send + Sync {
    async fn read(&self, request: ReadLogRequest) -> Result<Items, Status>;

    async fn headers(&self, request: ReadHeadersRequest) -> Result<ReadHeadersResponse, Status>;

    async fn commit(&self, request: CommitRequest) -> Result<CommitReply, Status>;
}

/// The log from another service: read over gRPC, and committed to over the bus.
#[derive(Clone)]
pub struct RemoteLog {
    pub bus: BusClient,
    pub peers: Peers,
}

impl RemoteLog {
    async fn client(&self, map: &str) -> Result<LogServiceClient<Link>, Status> {
        let (_, link) = self.peers.find(Target::Instance(Service::Map, map)).await?;
        Ok(LogServiceClient::new(link).max_decoding_message_size(usize::MAX))
    }

    /// The ids of the campaigns whose logs a map has.
    pub async fn campaigns_of(&self, map: &str) -> Result<Vec<String>, Status> {
        Ok(self.client(map).await?.list_logs(ListLogsRequest {}).await.map_err(broken)?.into_inner().campaign_ids)
    }

    /// Checkpoint 0, every entry of every branch, and then if they are wanted the other checkpoints.
    pub async fn copy(&self, campaign: &CampaignRef, checkpoints: bool) -> Result<Items, Status> {
        let request = CopyLogRequest { campaign: Some(campaign.clone()), checkpoints };
        let frames = self.client(&campaign.map).await?.copy_log(request).await.map_err(broken)?.into_inner();
        Ok(items(frames.map_ok(|CopyLogResponse { frame, last }| (frame, last)).boxed()))
    }
}

#[async_trait]
impl Log for RemoteLog {
    async fn read(&self, request: ReadLogRequest) -> Result<Items, Status> {
        let holder = request.campaign.clone().unwrap_or_default().map;
        let frames = self.client(&holder).await?.read_log(request).await.map_err(broken)?.into_inner();
        Ok(items(frames.map_ok(|ReadLogResponse { frame, last }| (frame, last)).boxed()))
    }

    async fn headers(&self, request: ReadHeadersRequest) -> Result<ReadHeadersResponse, Status> {
        let holder = request.campaign.clone().unwrap_or_default().map;
        Ok(self.client(&holder).await?.read_headers(request).await.map_err(broken)?.into_inner())
    }

    async fn commit(&self, request: CommitRequest) -> Result<CommitReply, Status> {
        let holder = request.campaign.clone().unwrap_or_default().map;
        self.bus.call(Target::Instance(Service::Map, &holder), request, Retry::Limited).await
    }
}

/// Parts of items, each with whether it is an item's last.
type Frames = BoxStream<'static, Result<(Bytes, bool), Status>>;

fn items(frames: Frames) -> Items {
    futures::stream::try_unfold(frames, next_item).map_err(broken).boxed()
}

async fn next_item(mut frames: Frames) -> Result<Option<(Item, Frames)>, Status> {
    let mut encoded = BytesMut::new();
    while let Some((frame, last)) = frames.try_next().await? {
        encoded.extend_from_slice(&frame);
        if last {
            return Ok(daymarch_api::decode::<LogItem>(encoded.freeze())?.item.map(|item| (item, frames)));
        }
    }
    Ok(None)
}

fn broken(error: Status) -> Status {
    or_unreachable(Service::Map, error)
}
