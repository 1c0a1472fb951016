//! `watch`: a snapshot, and then the stream, taken up again whenever it breaks.

use std::time::Duration;

use daymarch_api::pieces::{join, next_update};
use daymarch_api::v1::Viewport;
use tonic::{Code, Status};

use super::server::{Server, about};
use crate::output::{self, Output};
use crate::text::NewsPrinter;

const RETRY: Duration = Duration::from_secs(1);

struct Watch<'s> {
    server: &'s Server,
    campaign: String,
    out: Output,
    news: NewsPrinter,
    /// Empty while a snapshot is needed.
    cursor: String,
    /// Whether the user has been told that the server is away.
    warned: bool,
}

/// What is to be done when a stream is over.
enum Next {
    Continue,
    Stop,
}

pub async fn run(server: &Server, campaign: String, out: Output) -> anyhow::Result<()> {
    let mut watch = Watch { server, campaign, out, news: NewsPrinter::default(), cursor: String::new(), warned: false };
    loop {
        let followed = if watch.cursor.is_empty() { watch.take_snapshot().await } else { watch.read_updates().await };
        match followed {
            Ok(Next::Continue) => {}
            Ok(Next::Stop) => return Ok(()),
            Err(error) if error.downcast_ref().is_some_and(is_transient) => {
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
fn is_transient(error: &Status) -> bool {
    error.code() == Code::Unavailable || daymarch_api::reason_of(error).is_none()
}

impl Watch<'_> {
    async fn take_snapshot(&mut self) -> anyhow::Result<Next> {
        // Text has no use for the map.
        let viewport = (!self.out.json).then(Viewport::default);
        let request = about!(self.server, self.campaign.clone(), GetSnapshotRequest { viewport });
        let snapshot = join(self.server.reporting().get_snapshot(request).await?).await?;
        let is_read = self.out.show_next(&snapshot, |snapshot| self.news.snapshot(snapshot))?;
        self.cursor = snapshot.cursor;
        Ok(if is_read { Next::Continue } else { Next::Stop })
    }

    async fn read_updates(&mut self) -> anyhow::Result<Next> {
        let request = about!(self.server, self.campaign.clone(), WatchRequest { cursor: self.cursor.clone() });
        let mut stream = self.server.reporting().watch(request).await?.into_inner();
        self.warned = false;
        while !self.cursor.is_empty() {
            let update = next_update(&mut stream).await?;
            let has_ended = update.status.as_ref().is_some_and(|status| status.ending.is_some());
            if !self.out.show_next(&update, |update| self.news.update(update))? || has_ended {
                return Ok(Next::Stop);
            }
            self.cursor = update.cursor;
        }
        Ok(Next::Continue)
    }
}
