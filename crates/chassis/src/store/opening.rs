//! Opening a store: telling a first start from a loss, and an intact file from a damaged one.
//!
//! A store is made under another name, so one that has its own name has been whole. Then its
//! instance's id is written to `SERVICE.id`, which stays behind if the store is deleted.

use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::PathBuf;

use anyhow::{Context, anyhow, bail, ensure};
use daymarch_api::internal::StoreHeader;
use redb::{Database, Durability, ReadableDatabase};

use super::backend::Backend;
use super::file::{StoreFile, database, transact};
use super::lock::Lock;
use super::{Disk, FORMAT, HEADER, Key, Reader, Rows, clean_stop};
use crate::{Service, random_id};

/// Where a service's store is, or is to be.
#[derive(Clone)]
pub struct Location {
    pub folder: PathBuf,
    pub service: Service,
    pub disk: Disk,
}

struct Opened {
    header: StoreHeader,
    database: Database,
    backend: Backend,
    lock: Lock,
}

enum Found {
    Intact(Opened),
    Damaged(anyhow::Error),
    Nothing,
}

impl Location {
    pub fn path(&self, ending: &str) -> PathBuf {
        self.folder.join(format!("{}.{ending}", self.service))
    }

    /// Gives the file, and its instance's id.
    pub fn open(&self) -> anyhow::Result<(StoreFile, String)> {
        self.open_or_create().with_context(|| format!("cannot open {}", self.path("redb").display()))
    }

    /// For a folder that has no store.
    pub fn open_new(&self) -> anyhow::Result<StoreFile> {
        let (marker, Opened { database, backend, lock, .. }) = (Lock::on(&self.path("id"))?, self.create(random_id())?);
        Ok(StoreFile::new(self.service, self.path("redb"), backend, database, [marker, lock]))
    }

    fn open_or_create(&self) -> anyhow::Result<(StoreFile, String)> {
        let (service, path) = (self.service, self.path("redb"));
        let (mut marker, mut marked) = (Lock::on(&self.path("id"))?, Vec::new());
        marker.0.read_to_end(&mut marked)?;

        let Opened { header, database, backend, lock } = match self.find()? {
            Found::Intact(opened) => self.accept(opened)?,
            Found::Nothing if marked.is_empty() => {
                if service.keeps_record() {
                    tracing::info!(path = %path.display(), "there is no store yet, so this {service} starts empty");
                }
                self.create(random_id())?
            }
            Found::Nothing if service.keeps_record() => bail!(
                "it is missing, though {service}.id shows that it has been here. It is a record that cannot be \
                 rebuilt: put it back, or restore a backup. To start without its campaigns, delete {service}.id"
            ),
            Found::Damaged(why) if service.keeps_record() => bail!(
                "it is damaged ({why:#}), and has been left as it is. It is a record that cannot be rebuilt: \
                 move it away, and restore a backup or start with the --backup that it had. To start without its \
                 campaigns, delete {service}.id too"
            ),
            Found::Nothing => {
                tracing::warn!(path = %path.display(), "the store is missing, and is rebuilt from the map's");
                self.create(random_id())?
            }
            Found::Damaged(why) => {
                tracing::warn!(path = %path.display(), %why, "the store is damaged, and is rebuilt from the map's");
                self.create(random_id())?
            }
        };
        if marked.trim_ascii() != header.instance.as_bytes() {
            marker.0.rewind()?;
            marker.0.write_all(format!("{}\n", header.instance).as_bytes())?;
            marker.0.stream_position().and_then(|end| marker.0.set_len(end))?;
            self.make_durable(&marker.0)?;
        }
        Ok((StoreFile::new(service, path, backend, database, [marker, lock]), header.instance))
    }

    fn mount(&self, lock: &Lock) -> io::Result<Backend> {
        Ok(Backend::new(self.service, self.disk.mount(self.service, lock.0.try_clone()?)))
    }

    /// Writes nothing to the file.
    fn find(&self) -> anyhow::Result<Found> {
        if !self.path("redb").try_exists()? {
            return Ok(Found::Nothing);
        }
        let lock = Lock::on(&self.path("redb"))?;
        if lock.0.metadata()?.len() == 0 {
            return Ok(Found::Damaged(anyhow!("it is empty")));
        }
        let (backend, stopped_cleanly) = (self.mount(&lock)?, clean_stop::take_mark(&self.path("redb")));
        if !stopped_cleanly {
            tracing::info!(path = %self.path("redb").display(), "checking every page of the store");
        }
        let read = || {
            let database = database(&backend, !stopped_cleanly)?;
            let header = Reader(database.begin_read()?).get(&HEADER, &Key::default());
            let header = header.map_err(|error| anyhow!("{}", error.message()))?;
            anyhow::Ok((header.context("it is no store of Daymarch's")?, database))
        };
        Ok(read().map_or_else(Found::Damaged, |(header, database)| {
            Found::Intact(Opened { header, database, backend, lock })
        }))
    }

    fn accept(&self, opened: Opened) -> anyhow::Result<Opened> {
        let StoreHeader { format, service, instance } = opened.header.clone();
        ensure!(format <= FORMAT, "it has format {format}, and this Daymarch knows up to {FORMAT}: upgrade");
        ensure!(service == self.service.name(), "it is the store of the {service} service");
        if format < FORMAT && !self.service.keeps_record() {
            drop(opened);
            tracing::info!(path = %self.path("redb").display(), "the store has an earlier format, and is rebuilt");
            return self.create(instance);
        }
        match opened.backend.flush() {
            Err(error) if !opened.backend.tolerates(&error) => Err(error.into()),
            _ => Ok(opened),
        }
    }

    fn create(&self, instance: String) -> anyhow::Result<Opened> {
        let lock = Lock::on(&self.path("new"))?;
        lock.0.set_len(0)?;
        let backend = self.mount(&lock)?;
        let header = StoreHeader { format: FORMAT, service: self.service.name().into(), instance };
        let database = database(&backend, false)?;
        transact(&database, Durability::Immediate, |rows| rows.put(&HEADER, &Key::default(), &header))
            .map_err(|error| anyhow!("{}", error.message()))?;
        backend.flush()?;
        fs::rename(self.path("new"), self.path("redb"))?;
        self.make_durable(&lock.0)?;
        Ok(Opened { header, database, backend, lock })
    }

    /// For a store of record, syncs a file and its name in the folder.
    pub fn make_durable(&self, file: &File) -> io::Result<()> {
        if self.service.keeps_record() {
            file.sync_all()?;
            #[cfg(unix)]
            File::open(self.folder.join("."))?.sync_all()?;
        }
        Ok(())
    }
}
