//! Reading files and streams, as far as the limits allow.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use crate::limits::FILE_BYTES;

pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    match file.metadata()?.len() {
        length if length > FILE_BYTES => Err(too_large()),
        length => {
            let mut bytes = Vec::new();
            bytes.try_reserve_exact(length as usize)?;
            fill(bytes, file)
        }
    }
}

pub fn read_to_end(stream: impl Read) -> io::Result<Vec<u8>> {
    fill(Vec::new(), stream)
}

fn fill(mut bytes: Vec<u8>, mut stream: impl Read) -> io::Result<Vec<u8>> {
    let is_full = stream.by_ref().take(FILE_BYTES).read_to_end(&mut bytes)? as u64 == FILE_BYTES;
    if is_full && stream.read(&mut [0])? > 0 { Err(too_large()) } else { Ok(bytes) }
}

fn too_large() -> io::Error {
    io::Error::new(io::ErrorKind::FileTooLarge, format!("a file may have {} MiB at most", FILE_BYTES >> 20))
}
