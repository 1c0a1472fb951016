//! Snapshots, which bound the commits that a restore must fetch, and pruning.

use std::sync::Arc;
use std::time::Duration;

use daymarch_api::internal::{BackupHeader, BackupSnapshot};
use jiff::Timestamp;
use prost::Message;

use super::history::History;
use super::state::{self, plain};
use crate::blocking;
use crate::store::file::StoreFile;
use crate::store::rows::Position;

const PART: usize = 8 << 20;
/// However small a store is, commits of this weight go between two snapshots: about a thousand.
const LEAST_WEIGHT: u64 = 16 << 20;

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
