//! The log as a service: committing to it, reading it, and announcing what is published.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use daymarch_api::internal::log_item::Item;
use daymarch_api::internal::log_service_server::LogService;
use daymarch_api::internal::{
    CampaignRef, CommitReply, CommitRequest, CopyLogRequest, CopyLogResponse, DeleteRequest, Deleted, FoundRequest,
    Head, ListLogsRequest, ListLogsResponse, LogItem, Nothing, OpenLogRequest, ReadHeadersRequest, ReadHeadersResponse,
    ReadLogRequest, ReadLogResponse, ReleaseLogRequest,
};
use daymarch_chassis::grpc::{Pieces, Streamed, frames};
use daymarch_chassis::log::{Items, Log};
use daymarch_chassis::store::Writer;
use daymarch_chassis::{BusClient, Node, Store};
use daymarch_worker::checkpoints;
use futures::{StreamExt, TryStreamExt, stream};
use parking_lot::Mutex;
use prost::Message;
use prost::bytes::Bytes;
use tokio::time::Instant;
use tonic::{Request, Response, Status};

use crate::store;

/// How long after its last entry a campaign's head is still repeated.
const ACTIVE: Duration = Duration::from_secs(30);

/// The log that this instance has.
#[derive(Clone)]
pub struct LocalLog {
    store: Store,
    bus: BusClient,
    active: Arc<Mutex<HashMap<String, (Instant, Head)>>>,
}

impl LocalLog {
    pub fn open(store: Store, node: &Node) -> Self {
        let log = Self { store, bus: node.bus.clone(), active: Arc::default() };
        let (repeater, interval) = (log.clone(), node.timing.beacon);
        node.tasks.spawn(async move {
            loop {
                tokio::time::sleep(interval).await;
                repeater.repeat_heads().await;
            }
        });
        log
    }

    pub async fn create(self, FoundRequest { campaign, snapshot }: FoundRequest) -> Result<Nothing, Status> {
        let (campaign, ()) = self.change(campaign, |rows, campaign| store::create(rows, campaign, snapshot)).await?;
        self.announce(campaign, 0).await;
        Ok(Nothing {})
    }

    pub async fn delete(self, request: DeleteRequest) -> Result<Nothing, Status> {
        let (CampaignRef { id: campaign_id, .. }, ()) =
            self.change(request.campaign, |rows, campaign| store::delete(rows, &campaign.id)).await?;
        self.active.lock().remove(&campaign_id);
        self.bus.announce(&Deleted { campaign_id }).await;
        Ok(Nothing {})
    }

    pub async fn open_log(self, request: OpenLogRequest) -> Result<Nothing, Status> {
        if let (campaign, Some(head)) = self.change(request.campaign, store::open).await? {
            self.announce(campaign, head).await;
        }
        Ok(Nothing {})
    }

    pub async fn release(self, request: ReleaseLogRequest) -> Result<Nothing, Status> {
        if let (campaign, true) = self.change(request.campaign, store::release).await? {
            self.active.lock().remove(&campaign.id);
        }
        Ok(Nothing {})
    }

    /// Changes the log of the campaign that a request names, and gives that campaign back with the outcome.
    async fn change<T: Send + 'static>(
        &self,
        campaign: Option<CampaignRef>,
        change: impl FnOnce(&mut Writer, &CampaignRef) -> Result<T, Status> + Send + 'static,
    ) -> Result<(CampaignRef, T), Status> {
        let campaign = campaign.unwrap_or_default();
        self.store.write(move |rows| change(rows, &campaign).map(|outcome| (campaign, outcome))).await
    }

    /// The items of a plan, and then some checkpoints. Each is read in a transaction of its own, so
    /// a slow reader holds none open.
    fn items(&self, campaign: CampaignRef, plan: store::ReadPlan, checkpoints: Vec<u64>) -> Items {
        let entries = plan.entries.into_iter().map(|sequence| (sequence, false));
        let checkpoint = |sequence| (sequence, true);
        let items =
            plan.checkpoint.map(checkpoint).into_iter().chain(entries).chain(checkpoints.into_iter().map(checkpoint));
        let (store, campaign) = (self.store.clone(), Arc::new(campaign));
        let read = move |(sequence, is_checkpoint)| {
            let (campaign, store) = (campaign.clone(), store.clone());
            async move {
                let item = store.read(move |rows| {
                    let item = match is_checkpoint {
                        true => checkpoints::get(rows, &campaign.id, sequence).map(Item::Checkpoint),
                        false => store::entry(rows, &campaign.id, sequence).map(Item::Entry),
                    };
                    // The log may have moved away since the plan was found.
                    item.map_err(|error| store::state(rows, &campaign).err().unwrap_or(error))
                });
                item.await
            }
        };
        stream::iter(items).then(read).boxed()
    }

    async fn announce(&self, campaign: CampaignRef, sequence: u64) {
        let (id, head) = (campaign.id.clone(), Head { campaign: Some(campaign), sequence });
        self.bus.announce(&head).await;
        let mut active = self.active.lock();
        if active.get(&id).is_none_or(|(_, known)| known.sequence <= sequence) {
            active.insert(id, (Instant::now(), head));
        }
    }

    async fn repeat_heads(&self) {
        let heads: Vec<_> = {
            let mut active = self.active.lock();
            active.retain(|_, (since, _)| since.elapsed() < ACTIVE);
            active.values().map(|(_, head)| head.clone()).collect()
        };
        for head in heads {
            self.bus.announce(&head).await;
        }
    }
}

#[async_trait]
impl Log for LocalLog {
    async fn read(&self, request: ReadLogRequest) -> Result<Items, Status> {
        let campaign = request.campaign.clone().unwrap_or_default();
        let plan = self.store.read(move |rows| store::plan_read(rows, request)).await?;
        Ok(self.items(campaign, plan, Vec::new()))
    }

    async fn headers(&self, request: ReadHeadersRequest) -> Result<ReadHeadersResponse, Status> {
        let asked = request.sequences.len();
        let headers = self.store.read(|rows| store::headers(rows, request)).await?;
        if headers.named.len() < asked {
            self.store.expect_no_successor().await?;
        }
        Ok(headers)
    }

    async fn commit(&self, CommitRequest { campaign, entry }: CommitRequest) -> Result<CommitReply, Status> {
        let commit = |rows: &mut Writer, campaign: &_| store::commit(rows, campaign, entry.unwrap_or_default());
        let (campaign, reply) = self.change(campaign, commit).await?;
        if let Some(header) = reply.header.as_ref().filter(|header| header.publishes) {
            self.announce(campaign, header.sequence).await;
        }
        Ok(reply)
    }
}

#[async_trait]
impl LogService for LocalLog {
    type ReadLogStream = Pieces<ReadLogResponse>;
    type CopyLogStream = Pieces<CopyLogResponse>;

    async fn read_log(&self, request: Request<ReadLogRequest>) -> Streamed<ReadLogResponse> {
        Ok(framed(self.read(request.into_inner()).await?, |frame, last| ReadLogResponse { frame, last }))
    }

    async fn read_headers(
        &self,
        request: Request<ReadHeadersRequest>,
    ) -> Result<Response<ReadHeadersResponse>, Status> {
        self.headers(request.into_inner()).await.map(Response::new)
    }

    async fn list_logs(&self, _: Request<ListLogsRequest>) -> Result<Response<ListLogsResponse>, Status> {
        Ok(Response::new(ListLogsResponse { campaign_ids: self.store.read(store::campaigns).await? }))
    }

    async fn copy_log(&self, request: Request<CopyLogRequest>) -> Streamed<CopyLogResponse> {
        let CopyLogRequest { campaign, checkpoints: wanted } = request.into_inner();
        let (campaign, asked) = (campaign.clone().unwrap_or_default(), campaign.unwrap_or_default());
        let read =
            self.store.read(move |rows| Ok((store::everything(rows, &asked)?, checkpoints::list(rows, &asked.id)?)));
        let (plan, mut later) = read.await?;
        later.retain(|sequence| wanted && *sequence > 0);
        Ok(framed(self.items(campaign, plan, later), |frame, last| CopyLogResponse { frame, last }))
    }
}

fn framed<M: 'static>(items: Items, message: fn(Bytes, bool) -> M) -> Response<Pieces<M>> {
    let framed = items.map_ok(move |item| {
        let encoded = LogItem { item: Some(item) }.encode_to_vec();
        stream::iter(frames(encoded.into()).map(move |(frame, last)| Ok(message(frame, last))))
    });
    Response::new(framed.try_flatten().boxed())
}
