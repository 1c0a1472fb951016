//! A file's text, however it was saved.

use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::Defects;

/// Text with Unix line ends and no byte-order marks, and the name that messages call it by.
#[derive(Clone, Debug)]
pub struct Source {
    pub name: String,
    pub text: String,
    /// Where it was read from. Text that came any other way, such as an upload, can refer to no file.
    pub path: Option<PathBuf>,
}

impl Source {
    pub fn new(name: impl Into<String>, text: &str) -> Self {
        let text = text.replace("\r\n", "\n").replace('\r', "\n").replace('\u{feff}', "");
        Self { name: name.into(), text, path: None }
    }

    /// Reads UTF-8, UTF-16, and, where the bytes are neither, Windows-1252.
    pub fn decode(name: impl Into<String>, bytes: &[u8]) -> Self {
        let utf16 = Encoding::for_bom(bytes).map(|(encoding, _)| encoding).or(match bytes {
            [0, 1..=255, ..] => Some(UTF_16BE),
            [1..=255, 0, ..] => Some(UTF_16LE),
            _ => None,
        });
        if let Some(encoding) = utf16.filter(|encoding| [UTF_16BE, UTF_16LE].contains(encoding)) {
            return Self::new(name, &encoding.decode(bytes).0);
        }
        // Line by line, since files from different editors get joined.
        let lines = bytes.split_inclusive(|byte| *byte == b'\n').map(|line| match str::from_utf8(line) {
            Ok(line) => line.into(),
            Err(_) => WINDOWS_1252.decode_without_bom_handling(line.strip_prefix(b"\xef\xbb\xbf").unwrap_or(line)).0,
        });
        Self::new(name, &lines.collect::<String>())
    }

    pub fn read(path: &Path) -> Result<Self, Defects> {
        let name = path.display().to_string();
        match crate::files::read(path) {
            Ok(bytes) => Ok(Self { path: Some(path.to_owned()), ..Self::decode(name, &bytes) }),
            Err(error) => Err(Defects::one(&name, 0, format!("The file cannot be read: {error}."))),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_common_encoding_gives_the_same_text() {
        let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
        let saved = [
            "\u{feff}café\r\n\u{feff}1 hold\r\n".as_bytes().to_vec(),
            b"caf\xe9\r1 hold\r".to_vec(),
            utf16("\u{feff}café\r\n1 hold\r\n"),
            utf16("café\n1 hold\n"),
        ];
        for bytes in saved {
            assert_eq!(Source::decode("red.orders", &bytes).text, "café\n1 hold\n");
        }
    }
}
