//! A file's text, however it was saved.

mod paths;

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use encoding_rs::UTF_8;
use unicode_normalization::{UnicodeNormalization, is_nfc};

pub(crate) use self::paths::locate;
use crate::limits::NAMED_FILE_BYTES;
use crate::{Defect, Defects, files};

/// In a message. Word processors and note-taking programs have their own.
pub(crate) const LINE_ENDS: [char; 5] = ['\n', '\x0b', '\u{85}', '\u{2028}', '\u{2029}'];
/// For whoever has written a line that [`is_garbled`].
pub(crate) const GARBLED: &str = "This line is not in UTF-8. Open the file in its editor, and save it as UTF-8.";

/// [Composed](composed) text with Unix line ends, and the name that messages call it by.
///
/// A byte-order mark is left only inside a line, where it may be the seam of two joined files.
#[derive(Clone, Debug)]
pub struct Source {
    pub name: String,
    pub text: String,
    /// Where it was read from. Text that came any other way, such as an upload, can refer to no file.
    pub path: Option<PathBuf>,
    /// The file as it was saved, if some of it did not decode.
    undecoded: Option<Vec<u8>>,
}

impl Source {
    /// Without blank lines and comments.
    pub fn line_count(&self) -> usize {
        self.text
            .split(LINE_ENDS)
            .map(str::trim_start)
            .filter(|line| !line.is_empty() && !line.starts_with('#'))
            .count()
    }

    pub fn new(name: impl Into<String>, text: &str) -> Self {
        let mut text = daymarch_text::tidy(text);
        if let Cow::Owned(changed) = composed(&text) {
            text = changed;
        }
        Self { name: name.into(), text, path: None, undecoded: None }
    }

    /// Reads what a byte-order mark names, or else UTF-8.
    pub fn decode(name: impl Into<String>, bytes: &[u8]) -> Self {
        let (text, _, has_errors) = UTF_8.decode(bytes);
        Self { undecoded: has_errors.then(|| bytes.to_vec()), ..Self::new(name, &text) }
    }

    /// The same file with other text.
    pub(crate) fn with_text(&self, text: String) -> Self {
        Self { name: self.name.clone(), text, path: self.path.clone(), undecoded: None }
    }

    /// What to read a mail from, whose parts name their own character sets.
    pub(crate) fn bytes(&self) -> &[u8] {
        self.undecoded.as_deref().unwrap_or(self.text.as_bytes())
    }

    /// Refuses what is not plain text, or has a line that did not decode.
    pub fn check_text(&self) -> Result<(), Defect> {
        let defect = |line, message| Err(Defect { file: self.name.clone(), line, message });
        if let Some(why) = not_plain(&self.text) {
            return defect(1, why);
        }
        // Text that a campaign has stored may hold replacement characters, and stands.
        let is_lost = |line: &str| if self.undecoded.is_some() { is_garbled(line) } else { line.contains('\0') };
        (1..)
            .zip(self.text.lines())
            .find(|(_, line)| is_lost(line))
            .map_or(Ok(()), |(line, _)| defect(line, GARBLED.into()))
    }

    pub fn read(path: &Path) -> Result<Self, Defects> {
        let name = path.display().to_string();
        match files::read(path) {
            Ok(bytes) => Ok(Self { path: Some(path.to_owned()), ..Self::decode(name, &bytes) }),
            Err(error) => Err(Defects::one(&name, 0, format!("The file cannot be read: {error}."))),
        }
    }

    /// A file that another names, or a sentence that says why not. The user did not choose it, and a device or a
    /// pipe might never end.
    pub(crate) fn read_named(path: &Path) -> Result<Self, String> {
        let (name, most) = (path.display(), NAMED_FILE_BYTES >> 20);
        match path.metadata() {
            Ok(file) if !file.is_file() => Err(format!("{name} is not a plain file.")),
            Ok(file) if file.len() > NAMED_FILE_BYTES => {
                Err(format!("{name} is too large: a file that another names may have {most} MiB at most."))
            }
            _ => Self::read(path).map_err(|defects| defects.to_string()),
        }
    }
}

/// Whether it has what bytes in another encoding decode to: replacement characters, or the zeros of UTF-16.
pub(crate) fn is_garbled(text: &str) -> bool {
    text.contains([char::REPLACEMENT_CHARACTER, '\0'])
}

/// A sentence, if this is what an office program saves unless it is asked for text.
pub(crate) fn not_plain(text: &str) -> Option<String> {
    let formats = [
        ("{\\rtf", "rich text"),
        ("PK\x03\x04", "a Word, Excel or OpenDocument file, or a zip archive"),
        ("\u{fffd}\u{fffd}\x11", "a Word, Excel or Outlook file"),
        ("%PDF-", "a PDF file"),
    ];
    let (_, format) = formats.into_iter().find(|(start, _)| text.starts_with(start))?;
    Some(format!("This is {format}. Save it as plain text."))
}

/// Text as it is compared: composed, so that an accent is the same however it was typed.
pub fn composed(text: &str) -> Cow<'_, str> {
    if text.is_ascii() || is_nfc(text) { text.into() } else { text.nfc().collect::<String>().into() }
}
