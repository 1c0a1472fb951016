//! Snapshots, which bound the commits that a restore must fetch, and pruning.

use std::sync::Arc;
use std::time::Duration;

use daymarch_api::internal::{BackupHeader, BackupSnapshot};
use jiff::Timestamp;
use prost::Message;
use tokio::sync::watch;
use tokio::time::{Instant, sleep};

use super::history::History;
use super::state::{self, plain};
use crate::store::file::StoreFile;
use crate::store::rows::Position;
use crate::{Clock, blocking};

const PART: usize = 8 << 20;
/// However small a store is, commits of this weight go between two snapshots: about a thousand.
const LEAST_WEIGHT: u64 = 16 << 20;
/// How many beats a snapshot that has failed waits.
const BACKOFF: u32 = 60;
/// Pruning lists every commit, so it is done only so many times in the span that is kept.
const PRUNINGS: u32 = 28;

/// Takes a running store's snapshots.
pub struct Snapshots {
    pub history: History,
    pub file: Arc<StoreFile>,
    pub clock: Clock,
    pub keep: Duration,
    pub beat: Duration,
}

impl Snapshots {
    /// A snapshot counts once a commit names it, which `name` asks for.
    pub async fn take_when_due<F: Future<Output = ()>>(
        self,
        mut commits: watch::Receiver<BackupHeader>,
        name: impl Fn(BackupSnapshot) -> F,
    ) {
        let (Self { history, file, clock, keep, beat }, mut pruned) = (self, None::<Instant>);
        while let Ok(last) = commits.wait_for(|last| is_due(last, keep)).await.map(|last| last.clone()) {
            let round = async {
                let snapshot = take(&file, &history, &last, clock.now()).await?;
                name(snapshot.clone()).await;
                commits.wait_for(|last| last.snapshot.as_ref() == Some(&snapshot)).await?;
                if pruned.is_none_or(|time| time.elapsed() >= keep / PRUNINGS) {
                    prune(&history, keep).await?;
                    pruned = Some(Instant::now());
                }
                anyhow::Ok(())
            };
            if let Err(error) = round.await {
                tracing::warn!(backup = history.0.url, "a snapshot, or the pruning after it, has failed: {error:#}");
                sleep(beat * BACKOFF).await;
            }
        }
    }
}

/// A snapshot is due once the commits since the last cost as much to fetch as it does, or span all that is kept.
pub fn is_due(last: &BackupHeader, keep: Duration) -> bool {
    let Some(snapshot) = &last.snapshot else { return false };
    // The commit that names a snapshot is no reason for another.
    let has_aged = last.parent > snapshot.after && Duration::from_micros(last.time.abs_diff(snapshot.time)) > keep;
    has_aged || last.weight - snapshot.weight >= snapshot.size.max(LEAST_WEIGHT)
}

/// Stores every record of a file that has the commit `last`. Each part is read in a transaction of its own.
pub async fn take(
    file: &Arc<StoreFile>,
    history: &History,
    last: &BackupHeader,
    now: Timestamp,
) -> anyhow::Result<BackupSnapshot> {
    let (name, time) = (History::name_snapshot(last.sequence), now.as_microsecond());
    let mut snapshot = BackupSnapshot { name, parts: 0, size: 0, after: last.sequence, weight: last.weight, time };
    let mut next = Some(Position::default());
    while let Some(from) = next {
        let file = file.clone();
        let mut changes;
        (changes, next) = blocking(move || file.read(|rows| rows.dump(&from, PART))).await.map_err(plain)?;
        changes.retain(|change| !state::TABLES.contains(&&*change.table));
        snapshot.size += changes.iter().map(|change| change.encoded_len() as u64).sum::<u64>();
        history.write_part(&snapshot.name, snapshot.parts, changes).await?;
        snapshot.parts += 1;
    }
    Ok(snapshot)
}

/// Deletes what no restore within `keep` of the last commit needs.
///
/// Ages go by the bucket's own clock, so that a server's wrong one deletes nothing.
pub async fn prune(history: &History, keep: Duration) -> anyhow::Result<()> {
    let commits = history.commits().await?;
    let Some(now) = commits.last().map(|(_, newest)| newest.last_modified) else { return Ok(()) };
    let old =
        commits.iter().take_while(|(_, commit)| (now - commit.last_modified).to_std().is_ok_and(|age| age >= keep));
    let Some((horizon, _)) = old.last() else { return Ok(()) };
    let oldest = history.header(*horizon).await?.snapshot.unwrap_or_default();
    history.prune(commits, &oldest).await
}
