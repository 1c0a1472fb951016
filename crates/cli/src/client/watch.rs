//! `watch`: a snapshot, and then the stream, taken up again whenever it breaks.

use std::time::Duration;

use daymarch_api::pieces::{join, next_update};
use daymarch_api::v1::reporting_service_client::ReportingServiceClient;
use daymarch_api::v1::{GetSnapshotRequest, Viewport, WatchRequest};
use tonic::{Code, Status};

use super::Server;
use crate::output::{self, Output};
use crate::text::Bulletin;

const RETRY: Duration = Duration::from_secs(1);

struct Watch<'s> {
    server: &'s Server,
    campaign: String,
    out: Output,
    bulletin: Bulletin,
    /// Empty while a snapshot is needed.
    cursor: String,
    /// Whether the user has been told that the server is away.
    warned: bool,
}

/// What is to be done when a stream is over.
enum Then {
    GoOn,
    Stop,
}

pub async fn run(server: &Server, campaign: String, out: Output) -> anyhow::Result<()> {
    let mut watch =
        Watch { server, campaign, out, bulletin: Bulletin::default(), cursor: String::new(), warned: false };
    loop {
        let followed = if watch.cursor.is_empty() { watch.begin().await } else { watch.follow().await };
        match followed {
            Ok(Then::GoOn) => {}
            Ok(Then::Stop) => return Ok(()),
            Err(error) if error.downcast_ref().is_some_and(may_pass) => {
                if !std::mem::replace(&mut watch.warned, true) {
                    output::warn("the server is away. Nothing will be missed when it is back.");
                }
                tokio::time::sleep(RETRY).await;
            }
            Err(error) => return Err(error),
        }
    }
}

/// An error with no reason is the connection's.
fn may_pass(error: &Status) -> bool {
    error.code() == Code::Unavailable || daymarch_api::reason_of(error).is_none()
}

impl Watch<'_> {
    async fn begin(&mut self) -> anyhow::Result<Then> {
        let request = GetSnapshotRequest {
            campaign: self.campaign.clone(),
            as_faction: self.server.as_faction.clone(),
            // Text has no use for the map.
            viewport: (!self.out.json).then(Viewport::default),
        };
        let snapshot = join(ReportingServiceClient::new(self.server.link()).get_snapshot(request).await?).await?;
        let is_read = self.out.show_next(&snapshot, |snapshot| self.bulletin.snapshot(snapshot))?;
        self.cursor = snapshot.cursor;
        Ok(if is_read { Then::GoOn } else { Then::Stop })
    }

    async fn follow(&mut self) -> anyhow::Result<Then> {
        let (campaign, as_faction) = (self.campaign.clone(), self.server.as_faction.clone());
        let request = WatchRequest { campaign, as_faction, cursor: self.cursor.clone() };
        let mut stream = ReportingServiceClient::new(self.server.link()).watch(request).await?.into_inner();
        self.warned = false;
        while !self.cursor.is_empty() {
            let update = next_update(&mut stream).await?;
            let has_ended = update.status.as_ref().is_some_and(|status| status.ending.is_some());
            if !self.out.show_next(&update, |update| self.bulletin.update(update))? || has_ended {
                return Ok(Then::Stop);
            }
            self.cursor = update.cursor;
        }
        Ok(Then::GoOn)
    }
}
