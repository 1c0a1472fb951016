//! A service's redb file: protobuf records under plain keys, with a format version of our own.

mod key;
mod rows;
pub(crate) mod squeeze;

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, ensure};
use daymarch_api::Failure;
use daymarch_api::internal::StoreHeader;
use parking_lot::RwLock;
use redb::{Database, Durability, ReadableDatabase};
use tonic::Status;

pub use self::key::{Key, Table};
pub use self::rows::{Batch, Reader, Rows, Writer};
use crate::tasks::stopping;
use crate::{Service, blocking, metrics, random_id};

/// The version of everything that this build stores.
pub const FORMAT: u32 = 1;

const HEADER: Table<StoreHeader> = Table::new("header");
/// Small, since the operating system caches the file too, and can take that memory back.
const CACHE: usize = 2 << 20;

#[derive(Clone)]
pub struct Store {
    /// Emptied on closing, so that the file is free at once, whoever still holds a clone.
    database: Arc<RwLock<Option<Database>>>,
    instance: Arc<str>,
    pub(crate) service: Service,
}

fn failed(error: impl Into<redb::Error>) -> Status {
    let error = error.into();
    tracing::error!(%error, "the store failed");
    match error {
        redb::Error::Corrupted(_) => Failure::Damaged.because(format_args!("A store is damaged: {error}")),
        _ => Failure::Unavailable.because(format_args!("A store cannot be used: {error}")),
    }
}

/// Opens a file that only its owner may read, creating it and its folder if need be.
pub fn private_file(path: &Path) -> std::io::Result<std::fs::File> {
    path.parent().map(std::fs::create_dir_all).transpose()?;
    let mut options = std::fs::File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.create(true).append(true).open(path)
}

impl Store {
    pub async fn open(folder: &Path, service: Service) -> anyhow::Result<Self> {
        let path = folder.join(format!("{service}.redb"));
        let named = format!("cannot open {}", path.display());
        tokio::task::spawn_blocking(move || Self::open_file(&path, service)).await?.context(named)
    }

    fn open_file(path: &Path, service: Service) -> anyhow::Result<Self> {
        private_file(path)?;
        let database = match Database::builder().set_cache_size(CACHE).create(path) {
            Err(redb::DatabaseError::DatabaseAlreadyOpen) => anyhow::bail!("another process is using it"),
            opened => opened?,
        };
        let header = transact(&database, Durability::Immediate, |rows| {
            let fresh = || StoreHeader { format: FORMAT, service: service.name().into(), instance: random_id() };
            let Some(header) = rows.get(&HEADER, &Key::default())? else {
                let header = fresh();
                return rows.put(&HEADER, &Key::default(), &header).map(|()| header);
            };
            Ok(header)
        });
        let header = header.map_err(|status| anyhow::anyhow!("{}", status.message()))?;
        ensure!(header.service == service.name(), "it is the store of the {} service", header.service);
        ensure!(
            header.format <= FORMAT,
            "it has format {}, and this Daymarch knows up to {FORMAT}: upgrade",
            header.format
        );
        Ok(Self { database: Arc::new(RwLock::new(Some(database))), instance: header.instance.into(), service })
    }

    /// A random id that is the file's for good.
    pub fn instance(&self) -> &str {
        &self.instance
    }

    async fn with<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Database) -> Result<T, Status> + Send + 'static,
    ) -> Result<T, Status> {
        let database = self.database.clone();
        blocking(move || work(database.read().as_ref().ok_or_else(stopping)?)).await
    }

    pub async fn read<T: Send + 'static>(
        &self,
        read: impl FnOnce(&Reader) -> Result<T, Status> + Send + 'static,
    ) -> Result<T, Status> {
        self.with(|database| read(&Reader(database.begin_read().map_err(failed)?))).await
    }

    /// Commits all that `write` does, or on an error none of it. When this returns it is on the disk.
    pub async fn write<T: Send + 'static>(
        &self,
        write: impl FnOnce(&mut Writer) -> Result<T, Status> + Send + 'static,
    ) -> Result<T, Status> {
        let written = self.with(|database| transact(database, Durability::Immediate, write)).await;
        written.inspect(|_| metrics::store_committed(self.service))
    }

    /// Like [`write`](Self::write), but a crash may undo it: for what can be derived again.
    pub async fn jot<T: Send + 'static>(
        &self,
        write: impl FnOnce(&mut Writer) -> Result<T, Status> + Send + 'static,
    ) -> Result<T, Status> {
        self.with(|database| transact(database, Durability::None, write)).await
    }

    pub(crate) async fn close(&self) {
        let database = self.database.clone();
        _ = blocking(move || database.write().take().map_or(Ok(()), |database| database.close().map_err(failed))).await;
    }
}

fn transact<T>(
    database: &Database,
    durability: Durability,
    write: impl FnOnce(&mut Writer) -> Result<T, Status>,
) -> Result<T, Status> {
    let mut writer = Writer(database.begin_write().map_err(failed)?);
    writer.0.set_durability(durability).map_err(failed)?;
    let value = write(&mut writer)?;
    writer.0.commit().map_err(failed).map(|()| value)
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
        let store = Store::open(folder.path(), Service::Map).await.unwrap();
        let record = |sequence, size| {
            let mut noise = vec![0; size];
            blake3::Hasher::new().finalize_xof().fill(&mut noise);
            Checkpoint { sequence, snapshot: noise.into() }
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

    #[tokio::test]
    async fn a_store_that_is_newer_in_use_or_another_services_is_refused() {
        let folder = tempfile::tempdir().unwrap();
        let refusal = async |service| format!("{:#}", Store::open(folder.path(), service).await.err().unwrap());
        let store = Store::open(folder.path(), Service::Map).await.unwrap();
        assert!(refusal(Service::Map).await.ends_with("map.redb: another process is using it"));

        let newer = StoreHeader { format: FORMAT + 1, service: "map".into(), instance: String::new() };
        store.write(move |rows| rows.put(&HEADER, &Key::default(), &newer)).await.unwrap();
        store.close().await;
        assert!(refusal(Service::Map).await.contains("it has format 2"));

        std::fs::rename(folder.path().join("map.redb"), folder.path().join("combat.redb")).unwrap();
        assert!(refusal(Service::Combat).await.ends_with("it is the store of the map service"));
    }
}
