//! Files that other users may not read, and other processes may not use.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::Path;

use anyhow::bail;

/// Opens a file that only its owner may read, creating it and its folder if need be.
pub fn private_file(path: &Path) -> io::Result<File> {
    path.parent().map(fs::create_dir_all).transpose()?;
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.create(true).truncate(false).read(true).write(true).open(path)
}

/// A file that no other process can take meanwhile.
pub struct Lock(pub File);

impl Lock {
    pub fn on(path: &Path) -> anyhow::Result<Self> {
        let file = private_file(path)?;
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => bail!("another process is using it"),
            Err(TryLockError::Error(error)) if error.kind() != io::ErrorKind::Unsupported => Err(error.into()),
            _ => Ok(Self(file)),
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        _ = self.0.unlock();
    }
}
