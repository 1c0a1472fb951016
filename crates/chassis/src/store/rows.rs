//! Reading and writing records within a transaction.

use std::ops::Bound;
use std::sync::Arc;

use bytes::Bytes;
use daymarch_api::Failure;
use daymarch_api::internal::RowChange;
use prost::Message;
use redb::{ReadableTable, TableDefinition, TableError, TableHandle};
use tonic::Status;

use super::compression::{compress, decompress};
use super::{Key, Table};

/// A record is cut into rows of this size, just under a power of two, which redb rounds up to.
pub(super) const ROW: usize = 260_000;

type Raw = &'static [u8];

/// An error of redb's, which the store puts into words as it leaves the transaction.
pub(super) fn failed(error: impl Into<redb::Error>) -> Status {
    let error = error.into();
    let mut status = Failure::Unavailable.because(&error);
    status.set_source(Arc::new(error));
    status
}

fn definition(name: &str) -> TableDefinition<'_, Raw, Raw> {
    TableDefinition::new(name)
}

pub struct Reader(pub(super) redb::ReadTransaction);
/// It may keep a journal of its changes, which all go through `insert` and `remove`.
pub struct Writer(pub(super) redb::WriteTransaction, pub(super) Option<Vec<RowChange>>);

/// Reading, in either kind of transaction.
pub trait Rows {
    /// A table's rows, if it has ever been written to.
    #[doc(hidden)]
    fn open(&self, table: &'static str) -> Result<Option<impl ReadableTable<Raw, Raw>>, Status>;

    /// Shows the encoded records whose keys start with `prefix`, from the key `from` on, `most` at most.
    fn scan(
        &self,
        table: &'static str,
        prefix: &Key,
        from: &Key,
        most: usize,
        mut visit: impl FnMut(&[u8], Vec<u8>) -> Result<(), Status>,
    ) -> Result<(), Status> {
        let Some(table) = self.open(table)? else { return Ok(()) };
        for record in records(table.range(bounds(from, &prefix.end())).map_err(failed)?).take(most) {
            let (key, record) = record?;
            visit(&key, decompress(&record)?)?;
        }
        Ok(())
    }

    /// The records that [`scan`](Self::scan) shows.
    fn encoded(&self, table: &'static str, prefix: &Key, from: &Key, most: usize) -> Result<Vec<Bytes>, Status> {
        let mut records = Vec::new();
        self.scan(table, prefix, from, most, |_, record| {
            records.push(record.into());
            Ok(())
        })?;
        Ok(records)
    }

    /// Shows every encoded record under a prefix, with the rest of its key.
    fn each(
        &self,
        table: &'static str,
        prefix: &Key,
        mut visit: impl FnMut(&[u8], Vec<u8>) -> Result<(), Status>,
    ) -> Result<(), Status> {
        self.scan(table, prefix, prefix, usize::MAX, |key, record| {
            visit(key.get(prefix.0.len()..).unwrap_or_default(), record)
        })
    }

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
        self.encoded(table.name, prefix, from, most)?.into_iter().map(daymarch_api::decode).collect()
    }
}

fn bounds<'k>(from: &'k Key, end: &'k Bound<Vec<u8>>) -> (Bound<&'k [u8]>, Bound<&'k [u8]>) {
    (Bound::Included(&from.0), end.as_ref().map(Vec::as_slice))
}

/// A row ends with this, since redb does not look at its own checksums when it reads.
fn checksum(key: &[u8], part: &[u8]) -> [u8; 4] {
    let mut sum = crc32fast::Hasher::new();
    sum.update(key);
    sum.update(part);
    sum.finalize().to_le_bytes()
}

fn checked<'r>(key: &[u8], row: &'r [u8]) -> Result<&'r [u8], Status> {
    let intact = row.split_last_chunk().filter(|(part, sum)| checksum(key, part) == **sum);
    intact.map(|(part, _)| part).ok_or_else(|| failed(redb::Error::Corrupted("a row fails its checksum".into())))
}

/// Joins rows into records, each with its key. A row's key is its record's, and then its position in the record.
fn records(rows: redb::Range<'_, Raw, Raw>) -> impl Iterator<Item = Result<(Vec<u8>, Vec<u8>), Status>> {
    const FIRST: &[u8] = &[0; 4];
    let mut rows = rows.peekable();
    std::iter::from_fn(move || {
        let record = rows.next()?.map_err(failed).and_then(|(key, row)| {
            let mut record = checked(key.value(), row.value())?.to_vec();
            while let Some(next) =
                rows.next_if(|next| !next.as_ref().is_ok_and(|(key, _)| key.value().ends_with(FIRST)))
            {
                let (key, row) = next.map_err(failed)?;
                record.extend(checked(key.value(), row.value())?);
            }
            Ok((key.value().strip_suffix(FIRST).unwrap_or_default().to_vec(), record))
        });
        Some(record)
    })
}

/// A table's name, and a record's key in it.
pub(super) type Position = (String, Vec<u8>);

impl Reader {
    /// The changes that would make all tables' records from a position on, up to about so many bytes. Gives the next
    /// position too, unless that was the end.
    pub(super) fn dump(&self, from: &Position, most: usize) -> Result<(Vec<RowChange>, Option<Position>), Status> {
        let mut tables: Vec<_> = self.0.list_tables().map_err(failed)?.map(|table| table.name().to_owned()).collect();
        tables.sort_unstable();
        let (mut changes, mut size) = (Vec::new(), 0);
        for table in tables.into_iter().filter(|table| *table >= from.0) {
            let start = Key(if table == from.0 { from.1.clone() } else { Vec::new() });
            let rows = self.0.open_table(definition(&table)).map_err(failed)?;
            for record in records(rows.range(bounds(&start, &Bound::Unbounded)).map_err(failed)?) {
                let (key, record) = record?;
                if size >= most {
                    return Ok((changes, Some((table, key))));
                }
                size += key.len() + record.len();
                changes.push(RowChange { table: table.clone(), key: key.into(), record: Some(record.into()) });
            }
        }
        Ok((changes, None))
    }
}

impl Rows for Reader {
    fn open(&self, table: &'static str) -> Result<Option<impl ReadableTable<Raw, Raw>>, Status> {
        match self.0.open_table(definition(table)) {
            Err(TableError::TableDoesNotExist(_)) => Ok(None),
            table => table.map(Some).map_err(failed),
        }
    }
}

impl Rows for Writer {
    fn open(&self, table: &'static str) -> Result<Option<impl ReadableTable<Raw, Raw>>, Status> {
        self.0.open_table(definition(table)).map(Some).map_err(failed)
    }
}

impl Writer {
    pub fn put<M: Message>(&mut self, table: &Table<M>, key: &Key, record: &M) -> Result<(), Status> {
        self.put_encoded(table, key, &record.encode_to_vec())
    }

    pub fn put_encoded<M>(&mut self, table: &Table<M>, key: &Key, record: &[u8]) -> Result<(), Status> {
        self.insert(table.name, key, &compress(record))
    }

    pub fn put_all(&mut self, batch: Batch) -> Result<(), Status> {
        batch.0.into_iter().try_for_each(|(table, key, compressed)| self.insert(table, &key, &compressed))
    }

    /// Does a write, and gives its changes.
    pub(super) fn journal(
        &mut self,
        write: impl FnOnce(&mut Self) -> Result<(), Status>,
    ) -> Result<Vec<RowChange>, Status> {
        self.1 = Some(Vec::new());
        write(self).map(|()| self.1.take().unwrap_or_default())
    }

    /// Makes the changes of a journal.
    pub(super) fn apply(&mut self, changes: &[RowChange]) -> Result<(), Status> {
        changes.iter().try_for_each(|RowChange { table, key, record }| match record {
            Some(record) => self.insert(table, &Key(key.to_vec()), record),
            None => self.remove(table, &Key(key.to_vec())),
        })
    }

    fn note(&mut self, table: &str, key: &Key, record: Option<&[u8]>) {
        if let Some(journal) = &mut self.1 {
            let (key, record) = (key.0.clone().into(), record.map(Bytes::copy_from_slice));
            journal.push(RowChange { table: table.into(), key, record });
        }
    }

    fn insert(&mut self, table: &str, key: &Key, compressed: &[u8]) -> Result<(), Status> {
        self.note(table, key, Some(compressed));
        let mut rows = self.0.open_table(definition(table)).map_err(failed)?;
        rows.retain_in(bounds(key, &key.end()), |_, _| false).map_err(failed)?;
        for (position, part) in (0u32..).zip(compressed.chunks(ROW)) {
            let key = [&key.0[..], &position.to_be_bytes()].concat();
            rows.insert(&key[..], &[part, &checksum(&key, part)].concat()[..]).map_err(failed)?;
        }
        Ok(())
    }

    /// Removes every record whose key starts with `prefix`.
    pub fn remove(&mut self, table: &str, prefix: &Key) -> Result<(), Status> {
        self.note(table, prefix, None);
        let mut rows = self.0.open_table(definition(table)).map_err(failed)?;
        rows.retain_in(bounds(prefix, &prefix.end()), |_, _| false).map_err(failed)
    }
}

/// Records that are made ready ahead of their transaction, since a store has one writer at a time
/// for all of its campaigns.
#[derive(Default)]
pub struct Batch(Vec<(&'static str, Key, Vec<u8>)>);

impl Batch {
    pub fn put<M: Message>(&mut self, table: &Table<M>, key: Key, record: &M) {
        self.put_encoded(table, key, &record.encode_to_vec());
    }

    pub fn put_encoded<M>(&mut self, table: &Table<M>, key: Key, record: &[u8]) {
        self.0.push((table.name, key, compress(record)));
    }
}
