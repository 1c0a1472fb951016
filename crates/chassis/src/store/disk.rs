//! The way from a store to its file.

use std::fs::File;
use std::sync::Arc;

use redb::StorageBackend;
use redb::backends::FileBackend;

use crate::Service;

type Mount = dyn Fn(Service, File) -> Box<dyn StorageBackend> + Send + Sync;

/// By default the operating system's. A test puts a disk that fails in its place.
#[derive(Clone)]
pub struct Disk(Arc<Mount>);

impl Disk {
    pub fn new(mount: impl Fn(Service, File) -> Box<dyn StorageBackend> + Send + Sync + 'static) -> Self {
        Self(Arc::new(mount))
    }

    pub(super) fn mount(&self, service: Service, file: File) -> Box<dyn StorageBackend> {
        self.0(service, file)
    }
}

impl Default for Disk {
    fn default() -> Self {
        Self::new(|_, file| Box::new(FileBackend::new(file)))
    }
}
