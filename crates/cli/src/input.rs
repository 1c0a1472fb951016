//! Reading the files that a command names. `-` is standard input.

use std::path::Path;

use anyhow::Context;
use daymarch_formats::{Source, files};

/// What verdicts call a file: its name, without the folders that only its author has.
pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

/// A file's name for messages, and its bytes.
pub fn named(path: &Path) -> anyhow::Result<(String, Vec<u8>)> {
    Ok((if path == Path::new("-") { "stdin".into() } else { file_name(path) }, read(path)?))
}

pub fn read(path: &Path) -> anyhow::Result<Vec<u8>> {
    if path != Path::new("-") {
        return files::read(path).with_context(|| format!("cannot read {}", path.display()));
    }
    files::read_to_end(std::io::stdin()).context("cannot read standard input")
}

/// A text that is given as an argument, or with `-` on standard input.
pub fn text(argument: String) -> anyhow::Result<String> {
    Ok(if argument == "-" { Source::decode("stdin", &read(Path::new("-"))?).text.trim_end().into() } else { argument })
}
