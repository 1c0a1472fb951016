//! Reading files and streams, as far as the limits allow, and naming one from another.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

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

/// The path by which a scenario names a file, or a sentence that says why it cannot. It is absolute if nobody knows where
/// the scenario will lie.
pub fn reference(file: &Path, scenario: Option<&Path>) -> Result<String, String> {
    let real = |path: &Path| {
        resolved(path).map_err(|error| format!("The folder of {} cannot be opened: {error}.", path.display()))
    };
    let mut path = real(file)?;
    if let Some(scenario) = scenario.map(real).transpose()? {
        if scenario == path {
            return Err("The scenario would be written over this file.".into());
        }
        let mut folders = scenario.ancestors().skip(1).enumerate();
        let relative =
            folders.find_map(|(ups, folder)| Some(Path::new(&"../".repeat(ups)).join(path.strip_prefix(folder).ok()?)));
        path = relative.unwrap_or(path);
    }
    let text = path
        .to_str()
        .filter(|text| !text.contains(char::is_control))
        .ok_or("A scenario cannot name this path: rename it.")?;
    Ok(text.replace(std::path::MAIN_SEPARATOR, "/"))
}

/// The path with its folder made absolute and free of links, so that `..` leads where it seems to.
fn resolved(file: &Path) -> io::Result<PathBuf> {
    let folder = Path::new(".").join(file.parent().unwrap_or(file)).canonicalize()?;
    Ok(folder.join(file.file_name().unwrap_or_default()))
}
