//! A file's text, however it was saved.

mod paths;

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use daymarch_engine::spelling::is_blank;
use encoding_rs::UTF_8;
use unicode_normalization::{UnicodeNormalization, is_nfc};

pub(crate) use self::paths::locate;
use crate::{Defect, Defects};

/// A byte-order mark.
pub(crate) const MARK: char = '\u{feff}';
/// In a message. Word processors and note-taking programs have their own.
pub(crate) const LINE_ENDS: [char; 5] = ['\n', '\x0b', '\u{85}', '\u{2028}', '\u{2029}'];
/// What DOS ends a file with.
const CTRL_Z: char = '\x1a';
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
        match crate::files::read(path) {
            Ok(bytes) => Ok(Self { path: Some(path.to_owned()), ..Self::decode(name, &bytes) }),
            Err(error) => Err(Defects::one(&name, 0, format!("The file cannot be read: {error}."))),
        }
    }
}

/// Whether it has what bytes in another encoding decode to: replacement characters, or the zeros of UTF-16.
pub(crate) fn is_garbled(text: &str) -> bool {
    text.contains([char::REPLACEMENT_CHARACTER, '\0'])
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

/// A token without what an editor, a shell or a chat has put around it.
pub fn bare_token(bytes: &[u8]) -> String {
    let is_wrapping = |c: char| is_blank(c) || c.is_control() || "\"'`“”‘’".contains(c);
    UTF_8.decode(bytes).0.trim_matches(is_wrapping).to_owned()
}
