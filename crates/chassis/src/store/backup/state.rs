//! What a store remembers of its backup, and of those that it has left.

use std::sync::Arc;

use anyhow::anyhow;
use daymarch_api::internal::{BackupHeader, BackupRole, BackupState};
use redb::Durability;
use tonic::Status;

use super::history::History;
use crate::blocking;
use crate::store::file::StoreFile;
use crate::store::key::{Key, Table};
use crate::store::rows::Rows;

pub const STATE: Table<BackupState> = Table::new("backup");
/// By address.
const LEFT: Table<BackupState> = Table::new("backups-left");
/// No snapshot has these.
pub const TABLES: [&str; 2] = [STATE.name, LEFT.name];

pub fn plain(error: Status) -> anyhow::Error {
    anyhow!("{}", error.message())
}

pub fn at(history: &History, last: BackupHeader, role: BackupRole) -> BackupState {
    BackupState { order: last.order, last: Some(last), role: role.into(), address: history.0.url.clone() }
}

/// The present state, and the last one with each backup that the store has left.
pub async fn read(file: &Arc<StoreFile>) -> anyhow::Result<(BackupState, Vec<BackupState>)> {
    let (file, all) = (file.clone(), Key::default());
    let read = move || file.read(|rows| Ok((rows.get(&STATE, &all)?.unwrap_or_default(), rows.all(&LEFT, &all)?)));
    blocking(read).await.map_err(plain)
}

/// Gives the store a `next` state, in which it no longer follows its backup's commits.
pub async fn leave(file: &Arc<StoreFile>, state: BackupState, next: BackupState) -> anyhow::Result<()> {
    let file = file.clone();
    let left = blocking(move || {
        file.write(Durability::Immediate, |rows| {
            if matches!(state.role(), BackupRole::Writer | BackupRole::Successor) {
                rows.put(&LEFT, &Key::of(&state.address), &state)?;
            }
            rows.put(&STATE, &Key::default(), &next)
        })
    });
    left.await.map_err(plain)
}

/// Whether a backup has got nothing that counts since the store `left` it, so that the store has all that it has.
pub fn is_as_left(left: &BackupState, tip: &BackupHeader) -> bool {
    // The writer's next commit may have arrived, though it failed.
    let is_failed = |last: &BackupHeader| (tip.parent, &tip.life) == (last.sequence, &last.life);
    left.last.as_ref().is_some_and(|last| last == tip || left.role() == BackupRole::Writer && is_failed(last))
}
