//! A service's redb file: protobuf records under plain keys, with a format version of our own.

mod backend;
mod backup;
mod clean_stop;
pub mod compression;
mod disk;
mod file;
mod key;
mod lock;
mod opening;
mod rows;

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use daymarch_api::Failure;
use daymarch_api::internal::StoreHeader;
use redb::Durability;
use tonic::{Code, Status};

use self::backup::Committer;
pub use self::backup::{Backup, Restored, Restoring};
pub use self::disk::Disk;
use self::file::StoreFile;
pub use self::key::{Key, Table};
pub use self::lock::private_file;
pub(crate) use self::opening::Location;
pub use self::rows::{Batch, Reader, Rows, Writer};
use crate::tenure::Tenure;
use crate::{Clock, Service, Timing, blocking, metrics};

/// The version of everything that this build stores.
pub const FORMAT: u32 = 2;

const HEADER: Table<StoreHeader> = Table::new("header");

#[derive(Clone)]
pub struct Store {
    file: Arc<StoreFile>,
    instance: Arc<str>,
    pub service: Service,
    /// With a backup, every write goes through it.
    committer: Option<Committer>,
}

impl Store {
    /// The store that a service runs on. With a backup, a store of record may first be restored, and take over.
    pub(crate) async fn start(
        location: Location,
        backup: Option<&Backup>,
        clock: &Clock,
        timing: Timing,
    ) -> anyhow::Result<Self> {
        let service = location.service;
        let Some(backup) = backup.filter(|_| service.keeps_record()) else {
            let store = Self::open(&location.folder, service, &location.disk).await?;
            return backup::detach(&store.file, service).await.map(|()| store);
        };
        let (file, instance, committer) = backup.attach(location, clock, timing).await?;
        Ok(Self { file, instance: instance.into(), service, committer: Some(committer) })
    }

    /// The file alone. A store of record that is damaged or lost is refused. Any other store is then begun again.
    pub async fn open(folder: &Path, service: Service, disk: &Disk) -> anyhow::Result<Self> {
        let location = Location { folder: folder.into(), service, disk: disk.clone() };
        let (file, instance) = tokio::task::spawn_blocking(move || location.open()).await??;
        Ok(Self { file: Arc::new(file), instance: instance.into(), service, committer: None })
    }

    /// Brings a store of record in an earlier format up to date, in one commit. Any other store is rebuilt instead.
    pub async fn upgrade(&self, migrate: fn(&mut Writer) -> Result<(), Status>) -> Result<(), Status> {
        let header = self.read(|rows| rows.need(&HEADER, &Key::default())).await?;
        if header.format == FORMAT {
            return Ok(());
        }
        if header.format > FORMAT {
            return Err(
                Failure::Unavailable.because("The store has caught up with a newer Daymarch's backup: upgrade.")
            );
        }
        tracing::info!(service = %self.service, from = header.format, to = FORMAT, "upgrading the store's format");
        let header = StoreHeader { format: FORMAT, ..header };
        self.write(move |rows| migrate(rows).and_then(|()| rows.put(&HEADER, &Key::default(), &header))).await
    }

    /// A random id that is the file's for good.
    pub fn instance(&self) -> &str {
        &self.instance
    }

    pub(crate) fn tenure(&self) -> Tenure {
        self.committer.as_ref().map(Committer::tenure).unwrap_or_default()
    }

    /// Whether the disk has lately been full or failed otherwise, or the backup has been away.
    pub fn has_failed_within(&self, span: Duration) -> bool {
        self.file.has_failed_within(span) || self.committer.as_ref().is_some_and(|one| one.was_away_within(span))
    }

    /// Asks the backup whether this is still the store's latest generation: before an act that cannot be taken back.
    pub async fn confirm_tenure(&self) -> Result<(), Status> {
        match &self.committer {
            Some(committer) => committer.confirm().await,
            None => Ok(()),
        }
    }

    /// Has the backup hold a file of the store's folder, so that a restore brings it back.
    pub async fn keep_file(&self, path: &Path) -> anyhow::Result<()> {
        if self.committer.is_some() {
            let file = backup::files::read(path)?;
            if !self.read(backup::files::all).await?.contains(&file) {
                self.write(move |rows| backup::files::keep(rows, &file)).await?;
            }
        }
        Ok(())
    }

    pub async fn read<T: Send + 'static>(
        &self,
        read: impl FnOnce(&Reader) -> Result<T, Status> + Send + 'static,
    ) -> Result<T, Status> {
        let file = self.file.clone();
        self.unless_superseded(blocking(move || file.read(read)).await).await
    }

    /// A store that has been superseded lacks what its successor has written, and may not know it yet. So the backup is
    /// asked before anything is called lost.
    pub async fn expect_no_successor(&self) -> Result<(), Status> {
        match &self.committer {
            Some(committer) => committer.expect_no_successor().await,
            None => Ok(()),
        }
    }

    async fn unless_superseded<T>(&self, outcome: Result<T, Status>) -> Result<T, Status> {
        if outcome.as_ref().is_err_and(|error| error.code() == Code::DataLoss) {
            self.expect_no_successor().await?;
        }
        outcome
    }

    /// Commits all that `write` does, or none of it. When this succeeds, a store of record has it on disk, and in
    /// its backup. A write that has failed may still take effect at the next start, unless a later one has succeeded.
    pub async fn write<T: Send + 'static>(
        &self,
        write: impl FnOnce(&mut Writer) -> Result<T, Status> + Send + 'static,
    ) -> Result<T, Status> {
        if let Some(committer) = &self.committer {
            return self.unless_superseded(committer.write(write).await).await;
        }
        let file = self.file.clone();
        let written = blocking(move || file.write(Durability::Immediate, write)).await;
        written.inspect(|_| metrics::store_committed(self.service))
    }

    /// Like [`write`](Self::write), but a crash or an error of the disk may undo it: for what can be derived again.
    pub async fn write_unsynced<T: Send + 'static>(
        &self,
        write: impl FnOnce(&mut Writer) -> Result<T, Status> + Send + 'static,
    ) -> Result<T, Status> {
        assert!(self.committer.is_none(), "a backup would miss the write");
        let file = self.file.clone();
        blocking(move || file.write(Durability::None, write)).await
    }

    pub(crate) async fn close(&self) {
        if let Some(committer) = &self.committer {
            committer.stop().await;
        }
        let file = self.file.clone();
        _ = tokio::task::spawn_blocking(move || file.close()).await;
    }
}

#[cfg(test)]
mod tests {
    use daymarch_api::internal::Checkpoint;

    use super::rows::ROW;
    use super::*;

    const RECORDS: Table<Checkpoint> = Table::new("records");

    #[tokio::test]
    async fn records_of_any_size_come_back_whole_and_in_sequence() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::open(folder.path(), Service::Map, &Disk::default()).await.unwrap();
        let record = |sequence, size| {
            let mut noise = vec![0; size];
            blake3::Hasher::new().finalize_xof().fill(&mut noise);
            Checkpoint { sequence, snapshot: noise.into(), ..Checkpoint::default() }
        };
        let key = |campaign, sequence: u64| Key::of(campaign).number(sequence);
        let writes = [("a", 255, 3 * ROW), ("a", 256, 3 * ROW), ("a", 0, 0), ("ab", 1, 1), ("a", 256, 5)];
        let write = move |rows: &mut Writer| {
            writes.iter().try_for_each(|&(c, n, size)| rows.put(&RECORDS, &key(c, n), &record(n, size)))
        };
        store.write(write).await.unwrap();

        let all = store.read(|rows| rows.all(&RECORDS, &Key::of("a"))).await.unwrap();
        assert_eq!(all, [record(0, 0), record(255, 3 * ROW), record(256, 5)]);
        let page = store.read(move |rows| rows.page(&RECORDS, &Key::of("a"), &key("a", 1), 1)).await.unwrap();
        assert_eq!(page, [record(255, 3 * ROW)]);
    }

    async fn refusal(folder: &Path, service: Service) -> String {
        format!("{:#}", Store::open(folder, service, &Disk::default()).await.err().unwrap())
    }

    #[tokio::test]
    async fn damage_is_found_at_the_start_or_if_it_leaves_the_clean_stop_mark_when_it_is_read() {
        for is_silent in [false, true] {
            let folder = tempfile::tempdir().unwrap();
            let (path, disk) = (folder.path().join("map.redb"), Disk::default());
            let store = Store::open(folder.path(), Service::Map, &disk).await.unwrap();
            let record = Checkpoint { sequence: 1, snapshot: "the world".into(), ..Checkpoint::default() };
            store.write(move |rows| rows.put(&RECORDS, &Key::of("a"), &record)).await.unwrap();
            store.close().await;
            assert!(clean_stop::take_mark(&path) && !clean_stop::take_mark(&path));
            clean_stop::mark(&path).unwrap();

            let mut content = std::fs::read(&path).unwrap();
            let at = content.windows(9).position(|bytes| bytes == b"the world").unwrap();
            content[at] ^= 1;
            std::fs::write(&path, content).unwrap();
            if is_silent {
                clean_stop::mark(&path).unwrap();
                let store = Store::open(folder.path(), Service::Map, &disk).await.unwrap();
                let error = store.read(|rows| rows.get(&RECORDS, &Key::of("a"))).await.unwrap_err();
                assert!(error.message().starts_with("The store map.redb is damaged"), "{error}");
                store.close().await;
            }
            assert!(refusal(folder.path(), Service::Map).await.contains("map.redb: it is damaged"));
        }
    }

    #[tokio::test]
    async fn damage_to_the_last_commit_before_a_crash_is_found_and_not_undone() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("map.redb");
        let store = Store::open(folder.path(), Service::Map, &Disk::default()).await.unwrap();
        let record = Checkpoint { sequence: 1, snapshot: "the world".into(), ..Checkpoint::default() };
        store.write(move |rows| rows.put(&RECORDS, &Key::of("a"), &record)).await.unwrap();
        let mut crashed = std::fs::read(&path).unwrap();
        store.close().await;

        let at = crashed.windows(9).position(|bytes| bytes == b"the world").unwrap();
        crashed[at] ^= 1;
        std::fs::write(&path, crashed).unwrap();
        assert!(refusal(folder.path(), Service::Map).await.contains("map.redb: it is damaged"));
    }

    #[tokio::test]
    async fn a_store_that_is_in_use_or_another_services_is_refused() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::open(folder.path(), Service::Map, &Disk::default()).await.unwrap();
        assert!(refusal(folder.path(), Service::Map).await.ends_with("map.redb: another process is using it"));
        store.close().await;

        std::fs::rename(folder.path().join("map.redb"), folder.path().join("combat.redb")).unwrap();
        assert!(refusal(folder.path(), Service::Combat).await.ends_with("it is the store of the map service"));
    }

    #[tokio::test]
    async fn every_newer_store_is_refused_and_left_untouched_even_after_a_crash() {
        for service in Service::ALL.into_iter().filter(|service| *service != Service::Gateway) {
            let folder = tempfile::tempdir().unwrap();
            let path = folder.path().join(format!("{service}.redb"));
            let store = Store::open(folder.path(), service, &Disk::default()).await.unwrap();
            let header = store.read(|rows| rows.need(&HEADER, &Key::default())).await.unwrap();
            assert_eq!(header.format, FORMAT);
            let newer = StoreHeader { format: FORMAT + 1, ..header };
            store.write(move |rows| rows.put(&HEADER, &Key::default(), &newer)).await.unwrap();
            let crashed = std::fs::read(&path).unwrap();
            store.close().await;

            for content in [std::fs::read(&path).unwrap(), crashed] {
                std::fs::write(&path, &content).unwrap();
                let words = format!("{service}.redb: it has format {}, and this Daymarch knows up to", FORMAT + 1);
                assert!(refusal(folder.path(), service).await.contains(&words));
                assert!(std::fs::read(&path).unwrap() == content, "{service}.redb was written to");
            }
        }
    }
}
