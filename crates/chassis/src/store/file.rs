//! A store's open file: transactions, and going on after the disk has failed.

use std::error::Error;
use std::io;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use daymarch_api::Failure;
use parking_lot::{Mutex, RwLock};
use redb::{Database, Durability, ReadableDatabase};
use tonic::Status;

use super::backend::{Backend, is_full};
use super::lock::Lock;
use super::rows::failed;
use super::{Reader, Writer, clean_stop};
use crate::Service;
use crate::tasks::stopping;

/// Small, since the operating system caches the file too, and can take that memory back.
const CACHE: usize = 2 << 20;
/// Reads wait while the file is opened again. Writes are then refused for so many times as long as that took,
/// which leaves most of the time to reads.
const BACKOFF: u32 = 4;

pub struct StoreFile {
    service: Service,
    path: PathBuf,
    backend: Backend,
    /// Emptied on closing, so that the file is free at once, whoever still holds the store.
    open: RwLock<Option<Open>>,
    last_failure: Mutex<Option<DiskFailure>>,
    /// Whether the file has shown damage, so that the next start must check it.
    is_suspect: AtomicBool,
}

struct Open {
    /// None if it could not be opened again after a failure.
    database: Option<Database>,
    _locks: [Lock; 2],
}

/// The last time that the disk failed.
struct DiskFailure {
    error: Status,
    time: Instant,
    backoff: Duration,
}

/// Raises a flag if it is dropped in a panic, which is how redb may meet a damaged page.
struct OnPanic<'f>(&'f AtomicBool);

impl Drop for OnPanic<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.store(true, Ordering::Relaxed);
        }
    }
}

/// `check` compares every page that is in use with its checksum, which reads the whole file.
pub fn database(backend: &Backend, check: bool) -> Result<Database, redb::DatabaseError> {
    Database::builder().set_cache_size(CACHE).set_check_integrity_on_open(check).create_with_backend(backend.clone())
}

pub fn transact<T>(
    database: &Database,
    durability: Durability,
    write: impl FnOnce(&mut Writer) -> Result<T, Status>,
) -> Result<T, Status> {
    let mut writer = Writer(database.begin_write().map_err(failed)?, None);
    writer.0.set_durability(durability).map_err(failed)?;
    let value = write(&mut writer)?;
    writer.0.commit().map_err(failed).map(|()| value)
}

impl StoreFile {
    pub fn new(service: Service, path: PathBuf, backend: Backend, database: Database, _locks: [Lock; 2]) -> Self {
        let open = RwLock::new(Some(Open { database: Some(database), _locks }));
        Self { service, path, backend, open, last_failure: Mutex::default(), is_suspect: AtomicBool::new(false) }
    }

    pub fn read<T>(&self, read: impl FnOnce(&Reader) -> Result<T, Status>) -> Result<T, Status> {
        self.with(|database| read(&Reader(database.begin_read().map_err(failed)?)))
    }

    pub fn write<T>(
        &self,
        durability: Durability,
        write: impl FnOnce(&mut Writer) -> Result<T, Status>,
    ) -> Result<T, Status> {
        self.with(|database| {
            self.admit_writing()?;
            transact(database, durability, |rows| {
                // Otherwise damage to the last commit would pass for a write that a crash had cut short.
                rows.0.set_two_phase_commit(self.service.keeps_record());
                write(rows)
            })
        })
    }

    /// Like [`write`](Self::write), but commits nothing.
    pub fn rehearse(&self, write: impl FnOnce(&mut Writer) -> Result<(), Status>) -> Result<(), Status> {
        self.with(|database| {
            self.admit_writing()?;
            write(&mut Writer(database.begin_write().map_err(failed)?, None))
        })
    }

    pub fn has_failed_within(&self, span: Duration) -> bool {
        self.last_failure.lock().as_ref().is_some_and(|last| last.time.elapsed() < span)
    }

    pub fn close(&self) {
        let Some(Open { database: Some(database), _locks }) = self.open.write().take() else { return };
        let closed = database.close().map_err(io::Error::other).and_then(|()| self.backend.flush());
        let is_intact = !self.is_suspect.load(Ordering::Relaxed);
        if let Err(error) = closed.and_then(|()| if is_intact { clean_stop::mark(&self.path) } else { Ok(()) }) {
            tracing::warn!(path = %self.path.display(), %error, "the store was not closed cleanly");
        }
    }

    fn with<T>(&self, work: impl FnOnce(&Database) -> Result<T, Status>) -> Result<T, Status> {
        self.recover()?;
        let outcome = {
            let (open, _guard) = (self.open.read(), OnPanic(&self.is_suspect));
            let database = open.as_ref().ok_or_else(stopping)?.database.as_ref();
            let database = database.ok_or_else(|| failed(redb::Error::PreviousIo));
            database.and_then(work).map_err(|error| self.explain(error))
        };
        outcome.or_else(|error| self.recover().and(Err(error)))
    }

    fn admit_writing(&self) -> Result<(), Status> {
        if let Some(last) = self.last_failure.lock().as_ref().filter(|last| last.time.elapsed() < last.backoff) {
            return Err(last.error.clone());
        }
        match self.backend.flush() {
            Err(error) if !self.backend.tolerates(&error) => Err(self.note_failure(&error, Duration::ZERO)),
            _ => Ok(()),
        }
    }

    /// After an error of the disk, redb does nothing until it is opened again.
    fn recover(&self) -> Result<(), Status> {
        if self.backend.failure().is_none() {
            return Ok(());
        }
        let mut open = self.open.write();
        let (Some(open), Some(failure)) = (open.as_mut(), self.backend.failure()) else { return Ok(()) };
        let start = Instant::now();
        open.database = None;
        self.backend.rewind();
        let reopened = database(&self.backend, true).map_err(|error| {
            // Whoever comes next tries again.
            self.backend.fail(io::Error::other(error.to_string()));
            self.damaged(&error)
        });
        self.note_failure(&failure, start.elapsed() * BACKOFF);
        reopened.map(|database| open.database = Some(database))
    }

    fn note_failure(&self, cause: &io::Error, backoff: Duration) -> Status {
        tracing::error!(path = %self.path.display(), error = %cause, "the disk has failed the store");
        let error = self.refusal(cause);
        *self.last_failure.lock() = Some(DiskFailure { error: error.clone(), time: Instant::now(), backoff });
        error
    }

    /// Callers learn the file's name, and only the log its folder.
    fn explain(&self, error: Status) -> Status {
        match (error.source().and_then(|source| source.downcast_ref::<redb::Error>()), self.backend.failure()) {
            (None, _) => error,
            (Some(_), Some(failure)) => self.refusal(&failure),
            (Some(cause @ redb::Error::Corrupted(_)), None) => self.damaged(cause),
            (Some(cause), None) => {
                tracing::error!(path = %self.path.display(), error = %cause, "the store failed");
                self.unusable(cause)
            }
        }
    }

    fn refusal(&self, cause: &io::Error) -> Status {
        if !is_full(cause) {
            return self.unusable(cause);
        }
        Failure::DiskFull.because(format_args!(
            "The server's disk is full, so {}.redb cannot be written. Whatever was recorded before that \
             is carried out when the host has made room.",
            self.service
        ))
    }

    fn unusable(&self, cause: &dyn Error) -> Status {
        Failure::Unavailable.because(format_args!("The store {}.redb cannot be used: {cause}", self.service))
    }

    fn damaged(&self, cause: &dyn Error) -> Status {
        tracing::error!(path = %self.path.display(), error = %cause, "the store is damaged");
        self.is_suspect.store(true, Ordering::Relaxed);
        Failure::Damaged.because(format_args!("The store {}.redb is damaged: {cause}", self.service))
    }
}
