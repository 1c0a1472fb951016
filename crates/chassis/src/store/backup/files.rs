//! Files beside a store that are backed up in it, as the host's token is.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use daymarch_api::internal::KeptFile;
use tonic::Status;

use crate::store::key::{Key, Table};
use crate::store::lock::private_file;
use crate::store::rows::{Reader, Rows, Writer};

const FILES: Table<KeptFile> = Table::new("kept-files");

pub fn read(path: &Path) -> io::Result<KeptFile> {
    Ok(KeptFile { name: path.file_name().unwrap_or_default().display().to_string(), content: fs::read(path)?.into() })
}

pub fn keep(rows: &mut Writer, file: &KeptFile) -> Result<(), Status> {
    rows.put(&FILES, &Key::of(&file.name), file)
}

pub fn all(rows: &Reader) -> Result<Vec<KeptFile>, Status> {
    rows.all(&FILES, &Key::default())
}

/// Writes the files that have changed in the store. One that the host has put there stays.
pub(super) fn write(folder: &Path, before: &[KeptFile], after: &[KeptFile]) -> io::Result<()> {
    for file in after.iter().filter(|file| !before.contains(file)) {
        let path = folder.join(Path::new(&file.name).file_name().ok_or(ErrorKind::InvalidFilename)?);
        let mut open = private_file(&path)?;
        let found = read(&path)?;
        if found.content.is_empty() || before.contains(&found) {
            open.set_len(0).and_then(|()| open.write_all(&file.content)).and_then(|()| open.sync_all())?;
        }
    }
    Ok(())
}
