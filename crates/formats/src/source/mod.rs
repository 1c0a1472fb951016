//! A file's text, however it was saved.

pub(crate) mod encoding;
mod paths;

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use daymarch_engine::spelling::is_blank;
use unicode_normalization::{UnicodeNormalization, is_nfc};

pub(crate) use self::paths::locate;
use crate::Defects;

/// A byte-order mark.
pub(crate) const MARK: char = '\u{feff}';
/// In a message. Word processors and note-taking programs have their own.
pub(crate) const LINE_ENDS: [char; 5] = ['\n', '\x0b', '\u{85}', '\u{2028}', '\u{2029}'];
/// What DOS ends a file with.
const CTRL_Z: char = '\x1a';

/// [Composed](composed) text with Unix line ends, and the name that messages call it by.
///
/// A byte-order mark is left only inside a line, where it may be the seam of two joined files.
#[derive(Clone, Debug)]
pub struct Source {
    pub name: String,
    pub text: String,
    /// Where it was read from. Text that came any other way, such as an upload, can refer to no file.
    pub path: Option<PathBuf>,
}

impl Source {
    pub fn new(name: impl Into<String>, text: &str) -> Self {
        // Converting a Windows file to Windows once more doubles its carriage returns.
        let mut text = text.trim_end_matches([CTRL_Z, MARK]).replace("\r\r\n", "\n");
        if text.contains('\r') {
            text = text.replace("\r\n", "\n").replace('\r', "\n");
        }
        if text.contains(CTRL_Z) || text.contains(MARK) {
            let text_with_seams = text.replace(CTRL_Z, "\u{feff}");
            text = text_with_seams.split_inclusive('\n').map(|line| line.trim_start_matches(MARK)).collect();
        }
        if let Some(inner) = unfenced(&text) {
            text = inner;
        }
        if let Cow::Owned(changed) = composed(&text) {
            text = changed;
        }
        Self { name: name.into(), text, path: None }
    }

    /// Reads Unicode in any form, and, where the bytes are none, what they declare, or else Windows-1252.
    pub fn decode(name: impl Into<String>, bytes: &[u8]) -> Self {
        Self::new(name, &encoding::decode(bytes, encoding::declared(bytes)))
    }

    pub fn read(path: &Path) -> Result<Self, Defects> {
        let name = path.display().to_string();
        match crate::files::read(path) {
            Ok(bytes) => Ok(Self { path: Some(path.to_owned()), ..Self::decode(name, &bytes) }),
            Err(error) => Err(Defects::one(&name, 0, format!("The file cannot be read: {error}."))),
        }
    }
}

/// A file that was copied from a chat with its code fence. Its lines keep their numbers.
fn unfenced(text: &str) -> Option<String> {
    let (above, rest) = text.split_at(text.len() - text.trim_start().len());
    let (language, inner) = rest.strip_prefix("```")?.trim_end().strip_suffix("\n```")?.split_once('\n')?;
    language.trim().chars().all(char::is_alphabetic).then(|| format!("{above}\n{inner}\n"))
}

/// A sentence, if this is what an office program saves unless it is asked for text.
pub(crate) fn not_plain(text: &str) -> Option<String> {
    let formats = [
        ("{\\rtf", "rich text"),
        ("PK\x03\x04", "a Word, Excel or OpenDocument file, or a zip archive"),
        ("ÐÏ\x11", "a Word, Excel or Outlook file"),
        ("%PDF-", "a PDF file"),
    ];
    let (_, format) = formats.into_iter().find(|(start, _)| text.starts_with(start))?;
    Some(format!("This is {format}. Save it as plain text."))
}

/// Text as it is compared: composed, so that an accent is the same however it was typed.
pub fn composed(text: &str) -> Cow<'_, str> {
    if text.is_ascii() || is_nfc(text) { text.into() } else { text.nfc().collect::<String>().into() }
}

/// A token without what an editor, a shell or a chat has put around it. A token is ASCII, so UTF-16 only pads it.
pub fn bare_token(bytes: &[u8]) -> String {
    let bytes = encoding_rs::Encoding::for_bom(bytes).map_or(bytes, |(_, mark)| &bytes[mark..]);
    let is_wrapping = |c: char| is_blank(c) || c.is_control() || "\"'`“”‘’".contains(c);
    String::from_utf8_lossy(bytes).replace('\0', "").trim_matches(is_wrapping).to_owned()
}
