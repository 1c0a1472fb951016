//! Reporting's public API.

use daymarch_api::v1::reporting_service_server::ReportingService;
use daymarch_api::v1::{GetReportRequest, GetReportResponse, ReadFeedRequest, ReadFeedResponse};
use daymarch_chassis::grpc::{Caller, Pieces, in_pieces};
use daymarch_chassis::{Replica, Tasks};
use futures::{StreamExt, TryStreamExt, stream};
use tonic::{Request, Response, Status};

use crate::feeds::Feed;
use crate::report;

pub struct Reports {
    pub replica: Replica,
    pub tasks: Tasks,
}

#[tonic::async_trait]
impl ReportingService for Reports {
    type GetReportStream = Pieces<GetReportResponse>;
    type ReadFeedStream = Pieces<ReadFeedResponse>;

    async fn get_report(&self, request: Request<GetReportRequest>) -> Result<Response<Self::GetReportStream>, Status> {
        report::get(&self.replica, Caller::of(&request)?, request.into_inner()).await
    }

    async fn read_feed(&self, request: Request<ReadFeedRequest>) -> Result<Response<Self::ReadFeedStream>, Status> {
        let (caller, ReadFeedRequest { after_revision, follow, .. }) = (Caller::of(&request)?, request.into_inner());
        let campaign = caller.campaign()?;
        self.replica.catch_up(campaign, caller.0.head).await?;
        let (progress, hold) = self.replica.progress(campaign);
        let (store, tasks, feed) =
            (self.replica.store().clone(), self.tasks.clone(), Feed::new(&campaign.id, &caller.0.faction));

        let runs = stream::try_unfold((after_revision, progress, hold), move |(read, mut progress, hold)| {
            let (store, tasks, feed) = (store.clone(), tasks.clone(), feed.clone());
            async move {
                loop {
                    let feed = feed.clone();
                    let items = store.read(move |rows| feed.after(rows, read)).await?;
                    if let Some(read) = items.last().map(|item| item.revision) {
                        return Ok(Some((in_pieces(ReadFeedResponse { items })?.into_inner(), (read, progress, hold))));
                    }
                    if !follow || tasks.unless_stopping(async { Ok(progress.changed().await) }).await?.is_err() {
                        return Ok::<_, Status>(None);
                    }
                }
            }
        });
        Ok(Response::new(runs.try_flatten().boxed()))
    }
}
