//! Restoring all stores of a server, as of one moment. It only reads the bucket.
//!
//! The stores' clocks may differ, so the time of day picks only the orchestrators' last commit. Every store is then cut
//! at that commit's [order](crate::tenure::LogicalClock).

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use daymarch_api::internal::{BackupHeader, BackupRole, BackupState};
use futures::future::{BoxFuture, try_join_all};
use jiff::Timestamp;

use super::history::History;
use super::settings::Backup;
use super::{replay, state};
use crate::Service;
use crate::store::disk::Disk;
use crate::store::opening::Location;

#[derive(Clone, Copy, Default)]
pub struct Restoring {
    /// By default, as the server last was.
    pub as_of: Option<Timestamp>,
    /// Whether the stores must never take over.
    pub is_rehearsal: bool,
}

/// A store that has been restored.
#[derive(Debug)]
pub struct Restored {
    pub service: Service,
    /// Its `--backup-name`.
    pub name: Option<String>,
    pub folder: PathBuf,
    /// Of its last commit.
    pub time: Timestamp,
}

/// A store's history, with the commits that it can be restored to.
struct Source {
    service: Service,
    name: Option<String>,
    history: History,
    first: BackupHeader,
    tip: BackupHeader,
}

fn time_of(header: &BackupHeader) -> Timestamp {
    Timestamp::from_microsecond(header.time).unwrap_or_default()
}

impl Backup {
    /// Fills an empty folder. A store that has a name gets a folder of its own within it.
    pub fn restore<'r>(
        &'r self,
        folder: &'r Path,
        restoring: Restoring,
    ) -> BoxFuture<'r, anyhow::Result<Vec<Restored>>> {
        Box::pin(async move {
            // A new volume has `lost+found`.
            let mut found = fs::read_dir(folder).into_iter().flatten().flatten();
            ensure!(found.all(|entry| entry.file_name() == "lost+found"), "{} is not empty", folder.display());
            let restored = self.restore_all(folder, restoring).await;
            if restored.is_err() {
                let made = fs::read_dir(folder).into_iter().flatten().flatten();
                for path in made.filter(|entry| entry.file_name() != "lost+found").map(|entry| entry.path()) {
                    _ = if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) };
                }
            }
            restored.with_context(|| format!("cannot restore {}", self.bucket.url))
        })
    }

    async fn restore_all(&self, folder: &Path, restoring: Restoring) -> anyhow::Result<Vec<Restored>> {
        let Restoring { as_of, is_rehearsal } = restoring;
        let mut sources = self.sources().await?;
        let cut = match as_of {
            Some(time) => order_at(&sources, time).await?,
            None => newest_order(&sources),
        };
        // The server may be running, and a commit within the cut may have come after its store was looked at.
        let mut points = Vec::new();
        loop {
            let found = try_join_all(sources.iter().map(|source| source.point(cut))).await?;
            if found == points {
                break;
            }
            points = found;
            for source in &mut sources {
                source.tip = source.history.tip().await?.context("it has been emptied")?;
            }
        }

        let (order, mut restored) = (newest_order(&sources), Vec::new());
        for (Source { service, name, history, .. }, point) in sources.into_iter().zip(points) {
            let folder = name.as_ref().map_or_else(|| folder.into(), |name| folder.join(format!("{service}-{name}")));
            let (location, time) =
                (Location { folder: folder.clone(), service, disk: Disk::default() }, time_of(&point));
            let state = match as_of {
                _ if is_rehearsal => state::at(&history, point, BackupRole::Detached),
                // All go on with the same order, so that no later cut falls between their new histories.
                Some(_) => BackupState { order, ..state::at(&history, point, BackupRole::Founder) },
                None => state::at(&history, point, BackupRole::Successor),
            };
            replay::fill(&location, &history, state).await?;
            restored.push(Restored { service, name, folder, time });
        }
        Ok(restored)
    }

    async fn sources(&self) -> anyhow::Result<Vec<Source>> {
        let mut sources = Vec::new();
        for prefix in self.bucket.folders().await? {
            let (service, name) = prefix.split_once('-').map_or((&*prefix, None), |(one, name)| (one, Some(name)));
            if let Some(service) = Service::from_name(service).filter(|service| service.keeps_record()) {
                sources.extend(Source::find(service, name, History(self.bucket.under(&prefix))).await?);
            }
        }
        ensure!(!sources.is_empty(), "there is no backup there. Give the address that the server had as --backup");
        sources.sort_by(|one, other| (&one.name, one.service).cmp(&(&other.name, other.service)));
        Ok(sources)
    }
}

fn newest_order(sources: &[Source]) -> u64 {
    sources.iter().map(|source| source.tip.order).max().unwrap_or(0)
}

/// That of the last commit that an orchestrator had made by some time.
async fn order_at(sources: &[Source], time: Timestamp) -> anyhow::Result<u64> {
    let orchestrators = || sources.iter().filter(|source| source.service == Service::Orchestrator);
    let commits = try_join_all(orchestrators().map(|source| source.last(move |one| time_of(one) <= time))).await?;
    let earliest = orchestrators().map(|source| time_of(&source.first)).min();
    let earliest = earliest.context("it has no orchestrator, by whose clock --as-of goes")?;
    let order = commits.into_iter().flatten().map(|commit| commit.order).max();
    order.with_context(|| format!("it reaches back only to {earliest}"))
}

impl Source {
    async fn find(service: Service, name: Option<&str>, history: History) -> anyhow::Result<Option<Self>> {
        let numbers: Vec<_> = history.commits().await?.into_iter().map(|(number, _)| number).collect();
        let Some(unbroken) = numbers.chunk_by(|one, next| one + 1 == *next).next_back() else { return Ok(None) };
        let (oldest, newest) = (unbroken[0], unbroken[unbroken.len() - 1]);
        // The oldest commits rest on a snapshot that has been pruned.
        let lacks_base = |one: &BackupHeader| one.snapshot.as_ref().is_none_or(|snapshot| snapshot.after + 1 < oldest);
        let first = last_within(&history, oldest, newest, lacks_base).await?.map_or(oldest, |one| one.sequence + 1);
        ensure!(first <= newest, "{} lacks commit {}", history.0.url, oldest - 1);
        let (first, tip) = tokio::try_join!(history.header(first), history.header(newest))?;
        Ok(Some(Self { service, name: name.map(String::from), history, first, tip }))
    }

    async fn last(&self, is_early: impl Fn(&BackupHeader) -> bool) -> anyhow::Result<Option<BackupHeader>> {
        last_within(&self.history, self.first.sequence, self.tip.sequence, is_early).await
    }

    /// A store that was added after the cut is restored as it began.
    async fn point(&self, cut: u64) -> anyhow::Result<BackupHeader> {
        match self.last(|one| one.order <= cut).await? {
            Some(point) => Ok(point),
            None if self.first.generation == 1 && self.first.parent == 0 => Ok(self.first.clone()),
            None => bail!("{} reaches back only to {}", self.history.0.url, time_of(&self.first)),
        }
    }
}

/// The last commit of a range that is early, by bisection.
async fn last_within(
    history: &History,
    first: u64,
    last: u64,
    is_early: impl Fn(&BackupHeader) -> bool,
) -> anyhow::Result<Option<BackupHeader>> {
    let (mut unknown, mut found) = (first..last + 1, None);
    while !unknown.is_empty() {
        let middle = unknown.start.midpoint(unknown.end);
        let header = history.header(middle).await?;
        if is_early(&header) {
            (unknown.start, found) = (middle + 1, Some(header));
        } else {
            unknown.end = middle;
        }
    }
    Ok(found)
}
