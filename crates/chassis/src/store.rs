//! A service's redb file: protobuf records under plain keys, with a format version of our own.

use std::marker::PhantomData;
use std::ops::Bound;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, ensure};
use bytes::Bytes;
use daymarch_api::internal::StoreHeader;
use daymarch_api::{Failure, stored};
use parking_lot::RwLock;
use prost::Message;
use redb::{Database, Durability, ReadableDatabase, ReadableTable, TableDefinition, TableError};
use tonic::Status;

use crate::tasks::stopping;
use crate::{Service, blocking, random_id};

/// The version of everything that this build stores.
pub const FORMAT: u32 = 1;

const HEADER: Table<StoreHeader> = Table::new("header");
/// A record is cut into rows of this size, just under a power of two, which redb rounds up to.
const ROW: usize = 260_000;
const CACHE: usize = 32 << 20;

/// A table of one type of record.
pub struct Table<M> {
    pub name: &'static str,
    record: PhantomData<fn() -> M>,
}

impl<M> Table<M> {
    pub const fn new(name: &'static str) -> Self {
        Self { name, record: PhantomData }
    }
}

fn definition(name: &'static str) -> TableDefinition<'static, &'static [u8], &'static [u8]> {
    TableDefinition::new(name)
}

/// A key, or the start of several. Keys sort by their parts, and all of a table's have the same parts.
#[derive(Clone, Debug, Default)]
pub struct Key(Vec<u8>);

impl Key {
    pub fn of(text: &str) -> Self {
        Self::default().text(text)
    }

    pub fn text(mut self, text: &str) -> Self {
        // No byte of UTF-8 is 0xFE, so no text is the start of another.
        self.0.extend(text.bytes().chain([0xFE]));
        self
    }

    pub fn number(mut self, number: impl Into<u64>) -> Self {
        self.0.extend(number.into().to_be_bytes());
        self
    }

    /// With a rest that [`Reader::each`] gave.
    pub fn rest(mut self, rest: &[u8]) -> Self {
        self.0.extend(rest);
        self
    }

    /// The first key after all that start with this one.
    fn end(&self) -> Bound<Vec<u8>> {
        let Some(last) = self.0.iter().rposition(|byte| *byte != 0xFF) else { return Bound::Unbounded };
        Bound::Excluded([&self.0[..last], &[self.0[last] + 1]].concat())
    }
}

#[derive(Clone)]
pub struct Store {
    /// Emptied on closing, so that the file is free at once, whoever still holds a clone.
    database: Arc<RwLock<Option<Database>>>,
    instance: Arc<str>,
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
        Ok(Self { database: Arc::new(RwLock::new(Some(database))), instance: header.instance.into() })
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
        self.with(|database| transact(database, Durability::Immediate, write)).await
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

pub struct Reader(redb::ReadTransaction);
pub struct Writer(redb::WriteTransaction);

/// Reading, in either kind of transaction.
pub trait Rows {
    /// The encoded records whose keys start with `prefix`, from the key `from` on, `most` at most.
    fn encoded(&self, table: &'static str, prefix: &Key, from: &Key, most: usize) -> Result<Vec<Bytes>, Status>;

    fn get<M: Message + Default>(&self, table: &Table<M>, key: &Key) -> Result<Option<M>, Status> {
        Ok(self.page(table, key, key, 1)?.pop())
    }

    /// A record that another one refers to.
    fn need<M: Message + Default>(&self, table: &Table<M>, key: &Key) -> Result<M, Status> {
        self.get(table, key)?
            .ok_or_else(|| Failure::Damaged.because(format_args!("A record is missing from `{}`.", table.name)))
    }

    fn all<M: Message + Default>(&self, table: &Table<M>, prefix: &Key) -> Result<Vec<M>, Status> {
        self.page(table, prefix, prefix, usize::MAX)
    }

    fn page<M: Message + Default>(
        &self,
        table: &Table<M>,
        prefix: &Key,
        from: &Key,
        most: usize,
    ) -> Result<Vec<M>, Status> {
        self.encoded(table.name, prefix, from, most)?.into_iter().map(stored::decode).collect()
    }
}

fn bounds<'k>(from: &'k Key, end: &'k Bound<Vec<u8>>) -> (Bound<&'k [u8]>, Bound<&'k [u8]>) {
    (Bound::Included(&from.0), end.as_ref().map(Vec::as_slice))
}

/// Shows each record with its key, `most` at most.
///
/// A row's key is its record's, and then its position in the record.
fn scan(
    table: &impl ReadableTable<&'static [u8], &'static [u8]>,
    prefix: &Key,
    from: &Key,
    most: usize,
    mut visit: impl FnMut(&[u8], Vec<u8>) -> Result<(), Status>,
) -> Result<(), Status> {
    let (mut current, mut begun) = (None::<(Vec<u8>, Vec<u8>)>, 0);
    for row in table.range(bounds(from, &prefix.end())).map_err(failed)? {
        let (key, value) = row.map_err(failed)?;
        match (key.value().strip_suffix(&[0; 4]), &mut current) {
            (None, Some((_, record))) => record.extend(value.value()),
            _ if begun == most => break,
            (key, _) => {
                begun += 1;
                let next = (key.unwrap_or_default().to_vec(), value.value().to_vec());
                current.replace(next).map_or(Ok(()), |(key, record)| visit(&key, record))?;
            }
        }
    }
    current.map_or(Ok(()), |(key, record)| visit(&key, record))
}

fn gather(
    table: &impl ReadableTable<&'static [u8], &'static [u8]>,
    prefix: &Key,
    from: &Key,
    most: usize,
) -> Result<Vec<Bytes>, Status> {
    let mut records = Vec::new();
    scan(table, prefix, from, most, |_, record| {
        records.push(record.into());
        Ok(())
    })?;
    Ok(records)
}

impl Reader {
    /// Shows every encoded record under a prefix, with the rest of its key.
    pub fn each(
        &self,
        table: &'static str,
        prefix: &Key,
        mut visit: impl FnMut(&[u8], Vec<u8>) -> Result<(), Status>,
    ) -> Result<(), Status> {
        let visit = |key: &[u8], record| visit(key.get(prefix.0.len()..).unwrap_or_default(), record);
        match self.0.open_table(definition(table)) {
            Err(TableError::TableDoesNotExist(_)) => Ok(()),
            table => scan(&table.map_err(failed)?, prefix, prefix, usize::MAX, visit),
        }
    }
}

impl Rows for Reader {
    fn encoded(&self, table: &'static str, prefix: &Key, from: &Key, most: usize) -> Result<Vec<Bytes>, Status> {
        match self.0.open_table(definition(table)) {
            Err(TableError::TableDoesNotExist(_)) => Ok(Vec::new()),
            table => gather(&table.map_err(failed)?, prefix, from, most),
        }
    }
}

impl Rows for Writer {
    fn encoded(&self, table: &'static str, prefix: &Key, from: &Key, most: usize) -> Result<Vec<Bytes>, Status> {
        gather(&self.0.open_table(definition(table)).map_err(failed)?, prefix, from, most)
    }
}

impl Writer {
    pub fn put<M: Message>(&mut self, table: &Table<M>, key: &Key, record: &M) -> Result<(), Status> {
        self.put_encoded(table, key, &record.encode_to_vec())
    }

    pub fn put_encoded<M>(&mut self, table: &Table<M>, key: &Key, record: &[u8]) -> Result<(), Status> {
        self.remove(table.name, key)?;
        let mut rows = self.0.open_table(definition(table.name)).map_err(failed)?;
        for (position, row) in (0u32..).zip(record.chunks(ROW).chain(record.is_empty().then_some(record))) {
            rows.insert([&key.0[..], &position.to_be_bytes()].concat().as_slice(), row).map_err(failed)?;
        }
        Ok(())
    }

    /// Removes every record whose key starts with `prefix`.
    pub fn remove(&mut self, table: &'static str, prefix: &Key) -> Result<(), Status> {
        let mut rows = self.0.open_table(definition(table)).map_err(failed)?;
        rows.retain_in(bounds(prefix, &prefix.end()), |_, _| false).map_err(failed)
    }
}

#[cfg(test)]
mod tests {
    use daymarch_api::internal::Checkpoint;

    use super::*;

    const RECORDS: Table<Checkpoint> = Table::new("records");

    #[tokio::test]
    async fn records_of_any_size_come_back_whole_and_in_sequence() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::open(folder.path(), Service::Map).await.unwrap();
        let record = |sequence, size| Checkpoint { sequence, snapshot: vec![7; size].into() };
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
