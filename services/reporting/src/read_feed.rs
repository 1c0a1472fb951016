//! Streaming the past of a faction's feed, a job at a time.

use daymarch_api::Failure;
use daymarch_api::v1::ReadFeedResponse;
use daymarch_chassis::Caller;
use daymarch_chassis::grpc::{Pieces, in_charged_pieces};
use futures::{StreamExt, TryStreamExt, stream};
use tonic::Status;

use crate::Reports;
use crate::feeds::Feed;

/// The items after a number, up to the last that there is now.
pub async fn read(service: Reports, caller: Caller, after: u64) -> Result<Pieces<ReadFeedResponse>, Status> {
    let Reports { replica, memory, .. } = service;
    let (campaign, head) = (caller.campaign()?.clone(), caller.0.head);
    let feed = Feed::new(&campaign.id, &caller.0.faction);
    let own = feed.clone();
    let end = replica.read_model(&campaign, head, move |rows, _| own.latest(rows)).await?;

    let jobs = stream::try_unfold(after, move |read| {
        let (replica, campaign, feed) = (replica.clone(), campaign.clone(), feed.clone());
        async move {
            if read >= end.items {
                return Ok(None);
            }
            let items = replica.read_model(&campaign, head, move |rows, _| match feed.mark(rows, end.count)? {
                Some(mark) if mark == end => feed.after(rows, read),
                _ => Err(Failure::Unavailable.because("A turn was played again while the feed was read. Try again.")),
            });
            let items = items.await?;
            let read = items.last().map_or(end.items, |item| item.number);
            Ok::<_, Status>(Some((ReadFeedResponse { items }, read)))
        }
    });
    Ok(jobs.map(move |job| in_charged_pieces(job?, &memory, &caller)).try_flatten().boxed())
}
