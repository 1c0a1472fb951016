//! Applying a history's snapshot and commits to a file.

use std::fs;
use std::pin::pin;
use std::sync::Arc;

use anyhow::ensure;
use daymarch_api::internal::{BackupHeader, BackupObject, BackupState, KeptFile, RowChange};
use futures::TryStreamExt;
use prost::Message;
use redb::Durability;
use tokio::task::spawn_blocking;
use tonic::Status;

use super::files;
use super::history::History;
use super::state::{STATE, plain};
use crate::blocking;
use crate::store::file::StoreFile;
use crate::store::key::Key;
use crate::store::lock::Lock;
use crate::store::opening::Location;

/// Commits are applied together until they have so many bytes.
const BATCH: usize = 8 << 20;

/// Commits changes, together with the state that they lead to.
pub async fn apply(file: &Arc<StoreFile>, changes: Vec<RowChange>, state: BackupState) -> Result<(), Status> {
    let file = file.clone();
    blocking(move || {
        file.write(Durability::Immediate, |rows| {
            rows.apply(&changes).and_then(|()| rows.put(&STATE, &Key::default(), &state))
        })
    })
    .await
}

async fn kept_files(file: &Arc<StoreFile>) -> anyhow::Result<Vec<KeptFile>> {
    let file = file.clone();
    blocking(move || file.read(files::all)).await.map_err(plain)
}

/// Makes a store that is missing, as it was at a commit. It gets its name only once it is whole.
pub async fn fill(location: &Location, history: &History, state: BackupState) -> anyhow::Result<()> {
    let point = state.last.clone().unwrap_or_default();
    let marker = Lock::on(&location.path("id"))?;
    let marked = fs::read_to_string(location.path("id"))?;
    ensure!(["", &point.instance].contains(&marked.trim()), "it is of another store than the one that was here");

    let workshop = Location { folder: location.path("restoring"), ..location.clone() };
    if workshop.folder.exists() {
        fs::remove_dir_all(&workshop.folder)?;
    }
    let opening = workshop.clone();
    let file = Arc::new(spawn_blocking(move || opening.open_new()).await??);
    let (snapshot, filled) = (point.snapshot.clone().unwrap_or_default(), file.clone());
    let fetched = async {
        let mut parts = pin!(history.read_parts(&snapshot));
        while let Some(changes) = parts.try_next().await? {
            apply(&file, changes, state.clone()).await.map_err(plain)?;
        }
        replay(&file, history, snapshot.after, None, &state).await?;
        anyhow::Ok(files::write(&location.folder, &[], &kept_files(&file).await?)?)
    };
    let fetched = fetched.await;
    spawn_blocking(move || filled.close()).await?;
    if fetched.is_ok() {
        fs::rename(workshop.path("redb"), location.path("redb"))?;
    }
    fs::remove_dir_all(&workshop.folder)?;
    fetched.and(Ok(location.make_durable(&marker.0)?))
}

/// Brings a store from its last commit to the one that a new state names.
pub async fn catch_up(
    location: &Location,
    file: &Arc<StoreFile>,
    history: &History,
    last: &BackupHeader,
    state: &BackupState,
) -> anyhow::Result<()> {
    ensure!(history.header(last.sequence).await? == *last, "it has another commit {}", last.sequence);
    let before = kept_files(file).await?;
    replay(file, history, last.sequence, Some(last.sequence), state).await?;
    Ok(files::write(&location.folder, &before, &kept_files(file).await?)?)
}

/// Applies the commits `after` one, up to the state's. The first must have this `parent`, if one is given.
async fn replay(
    file: &Arc<StoreFile>,
    history: &History,
    after: u64,
    parent: Option<u64>,
    state: &BackupState,
) -> anyhow::Result<()> {
    let end = state.last.as_ref().map_or(0, |last| last.sequence);
    let mut commits = pin!(history.read_commits(after + 1..=end));
    // Whether a commit counts shows only in the next.
    let (mut held, mut batch, mut size) = (None::<(BackupHeader, Vec<RowChange>)>, Vec::new(), 0);
    while let Some(BackupObject { header, changes }) = commits.try_next().await? {
        let header = header.unwrap_or_default();
        let expected = match held.take() {
            Some((earlier, changes)) if earlier.sequence == header.parent => {
                size += changes.iter().map(Message::encoded_len).sum::<usize>();
                batch.extend(changes);
                if size >= BATCH {
                    let so_far = BackupState { last: Some(earlier), ..state.clone() };
                    apply(file, std::mem::take(&mut batch), so_far).await.map_err(plain)?;
                    size = 0;
                }
                Some(header.parent)
            }
            Some((failed, _)) => Some(failed.parent),
            None => parent,
        };
        ensure!(expected.is_none_or(|parent| parent == header.parent), "commit {} begins anew", header.sequence);
        held = Some((header, changes));
    }
    let Some((_, changes)) = held else { return Ok(()) };
    batch.extend(changes);
    apply(file, batch, state.clone()).await.map_err(plain)
}
