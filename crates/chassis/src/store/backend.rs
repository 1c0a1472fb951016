//! What redb writes to: a file, whose changes can be buffered in memory.
//!
//! redb writes to a file in order to open it. With those changes buffered, a store can be looked at
//! before it is touched, and read while its disk takes nothing.

use std::borrow::Cow;
use std::io::{self, ErrorKind};
use std::sync::Arc;

use parking_lot::{Mutex, RwLock};
use redb::{BackendError, StorageBackend};

use crate::Service;

/// The most bytes that are buffered for one file.
const MOST_BUFFERED: usize = 32 << 20;

#[derive(Clone, Debug)]
pub struct Backend(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    service: Service,
    file: Box<dyn StorageBackend>,
    /// Once a change is buffered, so are all that follow it.
    buffered: RwLock<Vec<Change<'static>>>,
    header: Mutex<Header>,
    /// After an error nothing is written until a rewind.
    failure: Mutex<Option<Arc<io::Error>>>,
}

#[derive(Debug)]
enum Change<'d> {
    Write(u64, Cow<'d, [u8]>),
    Resize(u64),
    Sync,
}

/// The first bytes of the file, by which redb commits: they name pages that it does not overwrite.
#[derive(Debug, Default)]
struct Header {
    written: Option<Vec<u8>>,
    synced: Option<Vec<u8>>,
}

pub fn is_full(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge)
}

impl Backend {
    /// It buffers every change until the first [`flush`](Self::flush).
    pub fn new(service: Service, file: Box<dyn StorageBackend>) -> Self {
        let buffered = RwLock::new(vec![Change::Sync]);
        Self(Arc::new(Shared { service, file, buffered, header: Mutex::default(), failure: Mutex::default() }))
    }

    pub fn failure(&self) -> Option<Arc<io::Error>> {
        self.0.failure.lock().clone()
    }

    /// Goes back to the last commit that was synced, and buffers changes again. A commit whose sync
    /// failed may be whole in the operating system's cache, but is not safe to build on.
    pub fn rewind(&self) {
        let synced = self.0.header.lock().synced.clone().map(|header| Change::Write(0, header.into()));
        *self.0.buffered.write() = synced.into_iter().chain([Change::Sync]).collect();
        *self.0.failure.lock() = None;
    }

    /// Applies the changes that are buffered, and from then on each as it comes.
    pub fn flush(&self) -> io::Result<()> {
        if self.0.buffered.read().is_empty() {
            return Ok(());
        }
        let mut buffered = self.0.buffered.write();
        while !buffered.is_empty() {
            // A sync that fails may drop what came before it, so a change is kept until its sync.
            let run =
                buffered.iter().position(|change| matches!(change, Change::Sync)).map_or(buffered.len(), |at| at + 1);
            buffered[..run].iter().try_for_each(|change| self.apply(change))?;
            buffered.drain(..run);
        }
        Ok(())
    }

    /// Whether the store goes on in memory after this error, which only a derived store may.
    pub fn tolerates(&self, error: &io::Error) -> bool {
        is_full(error) && !self.0.service.keeps_record()
    }

    pub fn fail(&self, error: io::Error) -> BackendError {
        let first = self.0.failure.lock().get_or_insert_with(|| Arc::new(error)).clone();
        io::Error::new(first.kind(), first).into()
    }

    fn change(&self, change: Change<'_>) -> Result<(), BackendError> {
        if let Some(failure) = self.failure() {
            return Err(io::Error::new(failure.kind(), failure).into());
        }
        if self.0.buffered.read().is_empty() {
            match self.apply(&change) {
                Err(error) if self.tolerates(&error) && !matches!(change, Change::Sync) => {
                    tracing::warn!(service = %self.0.service, %error, "the disk is full, so the store goes on in memory");
                }
                applied => return applied.map_err(|error| self.fail(error)),
            }
        }
        let mut buffered = self.0.buffered.write();
        if buffered.iter().chain([&change]).map(Change::size).sum::<usize>() > MOST_BUFFERED {
            return Err(self.fail(ErrorKind::StorageFull.into()));
        }
        buffered.push(change.into_owned());
        Ok(())
    }

    fn apply(&self, change: &Change<'_>) -> io::Result<()> {
        match change {
            Change::Write(offset, data) => {
                self.0.file.write(*offset, data)?;
                if *offset == 0 {
                    self.0.header.lock().written = Some(data.to_vec());
                }
            }
            Change::Resize(length) => self.0.file.set_len(*length)?,
            Change::Sync => {
                self.0.file.sync_data()?;
                let Header { written, synced } = &mut *self.0.header.lock();
                synced.clone_from(written);
            }
        }
        Ok(())
    }

    fn length(&self, buffered: &[Change<'_>]) -> io::Result<u64> {
        Ok(buffered.iter().fold(self.0.file.len()?, |length, change| match change {
            Change::Write(offset, data) => length.max(offset + data.len() as u64),
            Change::Resize(length) => *length,
            Change::Sync => length,
        }))
    }

    fn read_through(&self, offset: u64, out: &mut [u8]) -> io::Result<()> {
        let buffered = self.0.buffered.read();
        if buffered.is_empty() {
            return Ok(self.0.file.read(offset, out)?);
        }
        if offset.saturating_add(out.len() as u64) > self.length(&buffered)? {
            return Err(ErrorKind::UnexpectedEof.into());
        }
        let size = out.len() as u64;
        let within = |position: u64| position.saturating_sub(offset).min(size) as usize;
        let (on_file, beyond) = out.split_at_mut(within(self.0.file.len()?));
        beyond.fill(0);
        if !on_file.is_empty() {
            self.0.file.read(offset, on_file)?;
        }
        for change in buffered.iter() {
            match change {
                Change::Write(start, data) => {
                    let covered = &mut out[within(*start)..within(start + data.len() as u64)];
                    let skipped = data.len().min(offset.saturating_sub(*start) as usize);
                    covered.copy_from_slice(&data[skipped..][..covered.len()]);
                }
                Change::Resize(length) => out[within(*length)..].fill(0),
                Change::Sync => {}
            }
        }
        Ok(())
    }
}

impl Change<'_> {
    fn size(&self) -> usize {
        if let Self::Write(_, data) = self { data.len() } else { 0 }
    }

    fn into_owned(self) -> Change<'static> {
        match self {
            Self::Write(offset, data) => Change::Write(offset, data.into_owned().into()),
            Self::Resize(length) => Change::Resize(length),
            Self::Sync => Change::Sync,
        }
    }
}

impl StorageBackend for Backend {
    fn len(&self) -> Result<u64, BackendError> {
        self.length(&self.0.buffered.read()).map_err(|error| self.fail(error))
    }

    fn read(&self, offset: u64, out: &mut [u8]) -> Result<(), BackendError> {
        self.read_through(offset, out).map_err(|error| self.fail(error))
    }

    fn set_len(&self, length: u64) -> Result<(), BackendError> {
        self.change(Change::Resize(length))
    }

    fn sync_data(&self) -> Result<(), BackendError> {
        self.change(Change::Sync)
    }

    fn write(&self, offset: u64, data: &[u8]) -> Result<(), BackendError> {
        self.change(Change::Write(offset, data.into()))
    }
}

#[cfg(test)]
mod tests {
    use redb::backends::InMemoryBackend;

    use super::*;

    fn part(backend: &dyn StorageBackend, offset: u64, size: usize) -> Vec<u8> {
        let mut bytes = vec![0xAA; size];
        backend.read(offset, &mut bytes).unwrap();
        bytes
    }

    #[test]
    fn what_is_buffered_is_read_back_and_reaches_the_file_only_when_flushed() {
        let file = InMemoryBackend::new();
        file.set_len(6).and_then(|()| file.write(0, b"abcdef")).unwrap();
        let backend = Backend::new(Service::Map, Box::new(file));
        backend.write(1, b"XY").and_then(|()| backend.set_len(4)).and_then(|()| backend.sync_data()).unwrap();
        backend.set_len(9).and_then(|()| backend.write(7, b"Z")).unwrap();

        let expected = b"aXYd\0\0\0Z\0";
        for (from, to) in (0..9).flat_map(|from| (from..=9).map(move |to| (from, to))) {
            assert_eq!(part(&backend, from as u64, to - from), expected[from..to]);
        }
        assert_eq!(part(&*backend.0.file, 0, 6), b"abcdef");
        backend.flush().unwrap();
        assert_eq!(part(&*backend.0.file, 0, 9), expected);
    }

    #[test]
    fn no_more_than_the_limit_is_buffered() {
        let backend = Backend::new(Service::Combat, Box::new(InMemoryBackend::new()));
        backend.write(0, &vec![0; MOST_BUFFERED]).unwrap();
        assert!(is_full(&backend.write(0, &[0]).unwrap_err().into()));
    }
}
