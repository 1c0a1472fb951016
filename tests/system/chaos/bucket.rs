//! Restores from the bucket, as of a time.

use std::time::Duration;

use daymarch_chassis::store::Restoring;
use fastrand::Rng;
use jiff::Timestamp;
use tempfile::TempDir;
use tokio::time::sleep;

use super::restores::{RECORDS, is_refused_or_whole, resume, stop};
use crate::rig::Embedded;

/// Long enough for what an acknowledged step has left to do, and for every instance to hear every other.
const SETTLED: Duration = Duration::from_secs(7);

/// A time at which nothing is under way.
pub async fn quiet_moment() -> Timestamp {
    sleep(SETTLED).await;
    Timestamp::now()
}

/// Loses the four stores of record, and restores them.
pub async fn go_back(sets: &mut [Embedded; 2], time: Timestamp) {
    stop(sets, &RECORDS).await;
    let (folder, backup) = (TempDir::new().unwrap(), sets[0].settings.backup.clone().unwrap());
    let restored = backup.restore(folder.path(), Restoring { as_of: Some(time), is_rehearsal: false }).await.unwrap();
    assert_eq!(restored.len(), RECORDS.len());
    for store in restored {
        let file = std::fs::read(store.folder.join(format!("{}.redb", store.service))).unwrap();
        sets[usize::from(store.name.is_some())].put_store(store.service, &file);
    }
    resume(sets, &RECORDS).await;
}

/// Goes back to any moment since a time, even the middle of a turn or of a move. The stores must be of one history.
pub async fn go_back_anywhere(sets: &mut [Embedded; 2], since: Timestamp, chance: &mut Rng) {
    go_back(sets, since + Timestamp::now().duration_since(since).mul_f64(chance.f64())).await;
    sleep(SETTLED).await;
    assert!(!is_refused_or_whole(&sets[0].host(), true).await, "the restored stores disagree");
}
