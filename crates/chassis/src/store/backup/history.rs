//! One store's objects in a bucket.
//!
//! | Name | Holds |
//! |---|---|
//! | `generations/N` | Nothing. Whoever has made the highest may write. These are never pruned |
//! | `commits/N` | A commit |
//! | `snapshots/N-ID-PART` | A part of a snapshot that was begun after commit N |
//!
//! No object is ever replaced. A takeover makes the next generation, and then the next commit. So the old writer either
//! hears of the one, or cannot store its own commit for the other.

use std::ops::RangeInclusive;

use anyhow::{Context, ensure};
use bytes::Bytes;
use daymarch_api::internal::{BackupHeader, BackupObject, BackupSnapshot, RowChange};
use futures::{Stream, StreamExt, TryStreamExt, stream};
use object_store::ObjectMeta;
use prost::Message;

use super::bucket::Bucket;
use crate::{blocking, random_id};

const GENERATIONS: &str = "generations";
const COMMITS: &str = "commits";
const SNAPSHOTS: &str = "snapshots";
/// How many objects are fetched at once.
const COMMITS_AT_ONCE: usize = 32;
const PARTS_AT_ONCE: usize = 4;

#[derive(Clone)]
pub struct History(pub Bucket);

pub enum Appended {
    Stored,
    /// Another commit has its number.
    Taken(Box<BackupHeader>),
    Superseded,
}

fn padded(number: u64) -> String {
    format!("{number:020}")
}

fn name(folder: &str, number: u64) -> String {
    format!("{folder}/{}", padded(number))
}

fn part_name(snapshot: &str, part: u32) -> String {
    format!("{SNAPSHOTS}/{snapshot}-{part}")
}

/// The number that a name starts with.
fn number(name: &str) -> Option<u64> {
    name.split('-').next().filter(|digits| digits.len() == padded(0).len())?.parse().ok()
}

impl History {
    /// Files that other programs have left are passed over.
    async fn numbered(&self, folder: &str, from: u64) -> anyhow::Result<Vec<(u64, ObjectMeta)>> {
        let after = from.checked_sub(1).map_or("0".into(), padded);
        let objects = self.0.list(folder, &after).await?.into_iter();
        Ok(objects.filter_map(|object| Some((number(object.location.filename()?)?, object))).collect())
    }

    async fn highest(&self, folder: &str, from: u64) -> anyhow::Result<Option<u64>> {
        Ok(self.numbered(folder, from).await?.pop().map(|(number, _)| number))
    }

    /// It is 0 before the first.
    pub async fn generation(&self) -> anyhow::Result<u64> {
        Ok(self.highest(GENERATIONS, 0).await?.unwrap_or(0))
    }

    pub async fn claim(&self, generation: u64) -> anyhow::Result<()> {
        let (name, claimant) = (name(GENERATIONS, generation), Bytes::from(random_id()));
        let is_own = self.0.create(&name, claimant.clone()).await? || self.0.get(&name).await? == claimant;
        ensure!(is_own, "another instance is taking over at the same time");
        let is_refused = !self.0.create(&name, claimant).await?;
        ensure!(is_refused, "its server ignores conditional writes (If-None-Match), so two instances could both write");
        Ok(())
    }

    async fn is_superseded(&self, generation: u64) -> anyhow::Result<bool> {
        self.0.has(&name(GENERATIONS, generation + 1)).await
    }

    /// Whether a generation is the latest. It fails if the bucket has lost that generation.
    pub async fn is_current(&self, generation: u64) -> anyhow::Result<bool> {
        let own = name(GENERATIONS, generation);
        let (is_superseded, is_there) = tokio::try_join!(self.is_superseded(generation), self.0.has(&own))?;
        ensure!(is_there, "it no longer has this store's objects. If they are gone for good, restart the service");
        Ok(!is_superseded)
    }

    /// The last commit. Only those since the newest snapshot are listed to find it.
    pub async fn tip(&self) -> anyhow::Result<Option<BackupHeader>> {
        match self.highest(COMMITS, self.newest_snapshot().await?).await? {
            Some(sequence) => self.header(sequence).await.map(Some),
            None => Ok(None),
        }
    }

    /// The number in its name, whether or not it was finished.
    pub async fn newest_snapshot(&self) -> anyhow::Result<u64> {
        Ok(self.highest(SNAPSHOTS, 0).await?.unwrap_or(0))
    }

    /// All commits, in sequence.
    pub async fn commits(&self) -> anyhow::Result<Vec<(u64, ObjectMeta)>> {
        self.numbered(COMMITS, 0).await
    }

    pub async fn header(&self, sequence: u64) -> anyhow::Result<BackupHeader> {
        Ok(self.read(name(COMMITS, sequence)).await?.header.unwrap_or_default())
    }

    pub fn read_commits(&self, range: RangeInclusive<u64>) -> impl Stream<Item = anyhow::Result<BackupObject>> {
        stream::iter(range).map(|sequence| self.read(name(COMMITS, sequence))).buffered(COMMITS_AT_ONCE)
    }

    pub async fn append(&self, header: &BackupHeader, changes: &[RowChange]) -> anyhow::Result<Appended> {
        let name = name(COMMITS, header.sequence);
        let commit = BackupObject { header: Some(header.clone()), changes: changes.into() };
        // After a long sleep the number may be free again, its commit having been pruned.
        let (is_new, is_superseded) =
            tokio::try_join!(self.write(&name, commit), self.is_superseded(header.generation))?;
        if is_superseded {
            return Ok(Appended::Superseded);
        }
        // A request that was sent twice meets itself.
        let stored = if is_new { header.clone() } else { self.header(header.sequence).await? };
        Ok(if stored == *header { Appended::Stored } else { Appended::Taken(Box::new(stored)) })
    }

    pub fn name_snapshot(after: u64) -> String {
        format!("{}-{}", padded(after), random_id())
    }

    pub async fn write_part(&self, snapshot: &str, part: u32, changes: Vec<RowChange>) -> anyhow::Result<()> {
        self.write(&part_name(snapshot, part), BackupObject { header: None, changes }).await.map(drop)
    }

    pub fn read_parts(&self, snapshot: &BackupSnapshot) -> impl Stream<Item = anyhow::Result<Vec<RowChange>>> {
        let parts = stream::iter(0..snapshot.parts).map(|part| self.read(part_name(&snapshot.name, part)));
        parts.buffered(PARTS_AT_ONCE).map_ok(|part| part.changes)
    }

    /// Deletes the commits that a snapshot stands for, and then the snapshots before it.
    pub async fn prune(&self, commits: Vec<(u64, ObjectMeta)>, oldest: &BackupSnapshot) -> anyhow::Result<()> {
        let below = |objects: Vec<(u64, ObjectMeta)>, end| {
            objects.into_iter().filter(|(number, _)| *number < end).map(|(_, object)| object).collect()
        };
        self.0.delete(below(commits, oldest.after + 1)).await?;
        self.0.delete(below(self.numbered(SNAPSHOTS, 0).await?, number(&oldest.name).unwrap_or(0))).await
    }

    async fn write(&self, name: &str, object: BackupObject) -> anyhow::Result<bool> {
        let sealed = blocking(move || {
            let mut encoded = object.encode_to_vec();
            encoded.extend(blake3::hash(&encoded).as_bytes());
            Ok(encoded)
        });
        self.0.create(name, sealed.await?.into()).await
    }

    async fn read(&self, name: String) -> anyhow::Result<BackupObject> {
        let sealed = self.0.get(&name).await?;
        let opened = blocking(move || {
            let intact = sealed.split_last_chunk().filter(|(encoded, hash)| blake3::hash(encoded) == **hash);
            Ok(intact.and_then(|(encoded, _)| BackupObject::decode(sealed.slice_ref(encoded)).ok()))
        });
        opened.await?.with_context(|| format!("{}/{name} is damaged", self.0.url))
    }
}
