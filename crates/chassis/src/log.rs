//! The map's log, as a replica or a worker uses it.

use async_trait::async_trait;
use bytes::BytesMut;
use daymarch_api::internal::log_item::Item;
use daymarch_api::internal::log_service_client::LogServiceClient;
use daymarch_api::internal::{CommitReply, CommitRequest, LogItem, ReadLogRequest, ReadLogResponse};
use daymarch_api::stored;
use futures::stream::BoxStream;
use futures::{StreamExt, TryStreamExt};
use tonic::{Status, Streaming};

use crate::grpc::unless_broken;
use crate::{Courier, Patience, Peers, Service, Target};

pub type Items = BoxStream<'static, Result<Item, Status>>;

#[async_trait]
pub trait Log: Send + Sync {
    async fn read(&self, request: ReadLogRequest) -> Result<Items, Status>;

    async fn commit(&self, request: CommitRequest) -> Result<CommitReply, Status>;
}

/// The log from another service: read over gRPC, and committed to over the bus.
pub(crate) struct RemoteLog {
    pub courier: Courier,
    pub peers: Peers,
}

#[async_trait]
impl Log for RemoteLog {
    async fn read(&self, request: ReadLogRequest) -> Result<Items, Status> {
        let holder = request.campaign.clone().unwrap_or_default().map;
        let (_, link) = self.peers.find(Target::Instance(Service::Map, &holder)).await?;
        let frames = LogServiceClient::new(link).read_log(request).await.map_err(broken)?.into_inner();
        Ok(futures::stream::try_unfold(frames, next_item).map_err(broken).boxed())
    }

    async fn commit(&self, request: CommitRequest) -> Result<CommitReply, Status> {
        let holder = request.campaign.clone().unwrap_or_default().map;
        self.courier.call(Target::Instance(Service::Map, &holder), request, Patience::Limited).await
    }
}

async fn next_item(
    mut frames: Streaming<ReadLogResponse>,
) -> Result<Option<(Item, Streaming<ReadLogResponse>)>, Status> {
    let mut encoded = BytesMut::new();
    while let Some(ReadLogResponse { frame, last }) = frames.message().await? {
        encoded.extend_from_slice(&frame);
        if last {
            return Ok(stored::decode::<LogItem>(encoded.freeze())?.item.map(|item| (item, frames)));
        }
    }
    Ok(None)
}

fn broken(error: Status) -> Status {
    unless_broken(Service::Map, error)
}
