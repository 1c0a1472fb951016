//! A disk that loses power or fills up, at a write or a sync of the test's choosing.
//!
//! Each file has a cache, as in an operating system. Only what is synced is sure to reach the real file.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::os::unix::fs::FileExt;
use std::sync::{Arc, Weak};

use daymarch_chassis::{Disk, Service};
use fastrand::Rng;
use parking_lot::Mutex;
use redb::{BackendError, StorageBackend};

/// What a disk writes whole or not at all.
const SECTOR: usize = 512;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Operation {
    Write,
    Resize,
    Sync,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    PowerLoss,
    Full,
}

type Trigger = Box<dyn FnMut(Service, Operation) -> bool + Send>;

#[derive(Clone, Default)]
pub struct FaultyDisk(Arc<Mutex<Machine>>);

#[derive(Default)]
struct Machine {
    files: Vec<Weak<Mutex<Cached>>>,
    fault: Option<(Fault, Vec<Service>)>,
    /// Until it has fired.
    trigger: Option<Trigger>,
    struck: Option<Operation>,
}

struct Cached {
    service: Service,
    file: File,
    cache: Vec<u8>,
    unsynced: Vec<Unsynced>,
    is_dead: bool,
}

enum Unsynced {
    Sector(u64, Vec<u8>),
    Length(u64),
}

struct Mounted(FaultyDisk, Arc<Mutex<Cached>>);

impl FaultyDisk {
    pub fn disk(&self) -> Disk {
        let disk = self.clone();
        Disk::new(move |service, file| {
            let mut cache = vec![0; file.metadata().unwrap().len() as usize];
            file.read_exact_at(&mut cache, 0).unwrap();
            let cached = Arc::new(Mutex::new(Cached { service, file, cache, unsynced: Vec::new(), is_dead: false }));
            disk.0.lock().files.push(Arc::downgrade(&cached));
            Box::new(Mounted(disk.clone(), cached))
        })
    }

    /// From the first operation that `trigger` picks, every one of these services' fails.
    pub fn arm(&self, fault: Fault, hit: &[Service], trigger: impl FnMut(Service, Operation) -> bool + Send + 'static) {
        let mut machine = self.0.lock();
        machine.trigger = Some(Box::new(trigger));
        (machine.fault, machine.struck) = (Some((fault, hit.into())), None);
    }

    /// The operation at which the fault began, if it has.
    pub fn struck(&self) -> Option<Operation> {
        self.0.lock().struck
    }

    pub fn mend(&self) {
        let mut machine = self.0.lock();
        (machine.fault, machine.trigger) = (None, None);
    }

    /// Leaves these services' files with what was synced, and by chance some percent of the other
    /// sectors. Nothing more comes of a file until it is opened again.
    pub fn cut_power(&self, hit: &[Service], percent: u8, seed: u64) {
        let (machine, mut dice) = (self.0.lock(), Rng::with_seed(seed));
        for cached in machine.files.iter().filter_map(Weak::upgrade) {
            let mut cached = cached.lock();
            if hit.contains(&cached.service) {
                cached.unsynced.retain(|_| dice.u8(..100) < percent);
                cached.persist();
                cached.is_dead = true;
            }
        }
    }
}

impl Machine {
    fn fault_at(&mut self, service: Service, operation: Operation) -> Option<Fault> {
        if self.trigger.take_if(|trigger| trigger(service, operation)).is_some() {
            self.struck = Some(operation);
        }
        self.fault.as_ref().filter(|(_, hit)| self.trigger.is_none() && hit.contains(&service)).map(|(fault, _)| *fault)
    }
}

impl Cached {
    fn persist(&mut self) {
        let mut length = self.file.metadata().unwrap().len();
        for change in self.unsynced.drain(..) {
            match change {
                Unsynced::Length(new) => length = self.file.set_len(new).map(|()| new).unwrap(),
                Unsynced::Sector(offset, data) if offset < length => self.file.write_all_at(&data, offset).unwrap(),
                Unsynced::Sector(..) => {}
            }
        }
    }
}

impl Mounted {
    fn attempt(&self, operation: Operation, change: impl FnOnce(&mut Cached)) -> Result<(), BackendError> {
        let mut machine = self.0.0.lock();
        let mut cached = self.1.lock();
        if cached.is_dead {
            return Err(io::Error::other("no power").into());
        }
        match machine.fault_at(cached.service, operation) {
            None => change(&mut cached),
            Some(Fault::PowerLoss) => {
                // The write that is under way may land in part.
                if operation != Operation::Sync {
                    change(&mut cached);
                }
                cached.is_dead = true;
                return Err(io::Error::other("no power").into());
            }
            Some(Fault::Full) => {
                // As on Linux, what a sync fails to write stays in the cache, and is not tried again.
                if operation == Operation::Sync {
                    cached.unsynced.retain(|change| matches!(change, Unsynced::Length(_)));
                }
                return Err(io::Error::from(ErrorKind::StorageFull).into());
            }
        }
        Ok(())
    }
}

impl StorageBackend for Mounted {
    fn len(&self) -> Result<u64, BackendError> {
        Ok(self.1.lock().cache.len() as u64)
    }

    fn read(&self, offset: u64, out: &mut [u8]) -> Result<(), BackendError> {
        let cached = self.1.lock();
        let part = cached.cache.get(offset as usize..).and_then(|rest| rest.get(..out.len()));
        out.copy_from_slice(part.ok_or(io::Error::from(ErrorKind::UnexpectedEof))?);
        Ok(())
    }

    fn set_len(&self, length: u64) -> Result<(), BackendError> {
        self.attempt(Operation::Resize, |cached| {
            cached.cache.truncate(length as usize);
            cached.cache.extend_from_slice(&vec![0; length as usize - cached.cache.len()]);
            cached.unsynced.push(Unsynced::Length(length));
        })
    }

    fn sync_data(&self) -> Result<(), BackendError> {
        self.attempt(Operation::Sync, Cached::persist)
    }

    fn write(&self, offset: u64, data: &[u8]) -> Result<(), BackendError> {
        self.attempt(Operation::Write, |cached| {
            cached.cache[offset as usize..][..data.len()].copy_from_slice(data);
            let sectors = (offset..).step_by(SECTOR).zip(data.chunks(SECTOR));
            cached.unsynced.extend(sectors.map(|(offset, sector)| Unsynced::Sector(offset, sector.into())));
        })
    }
}

impl std::fmt::Debug for Mounted {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("a file on a faulty disk")
    }
}
