//! Paths that one file gives for another, which may have been written on another system.

use std::path::{Path, PathBuf};

use super::composed;

/// Where `written` leads from `folder`. As on Windows and macOS, either slash will do, and so will another case or
/// another form of an accent, if just one file fits.
pub(crate) fn locate(folder: &Path, written: &str) -> PathBuf {
    let written = PathBuf::from(written.replace('\\', "/"));
    let found = written.components().try_fold(folder.to_owned(), |folder, part| {
        Some(folder.join(part)).filter(|exact| exact.exists()).or_else(|| alike(&folder, part.as_os_str().to_str()?))
    });
    found.unwrap_or_else(|| folder.join(written))
}

fn alike(folder: &Path, name: &str) -> Option<PathBuf> {
    let key = |name: &str| composed(name).to_lowercase();
    let names = std::fs::read_dir(Path::new(".").join(folder)).ok()?.flatten().map(|entry| entry.file_name());
    let fitting: Vec<_> = names.filter(|other| other.to_str().is_some_and(|other| key(other) == key(name))).collect();
    <[_; 1]>::try_from(fitting).ok().map(|[only]| folder.join(only))
}
