//! Text as people type, paste and save it. This crate knows nothing of games, so any other may use it.

use encoding_rs::UTF_8;

pub const BYTE_ORDER_MARK: char = '\u{feff}';
/// What DOS ends a file with.
const CTRL_Z: char = '\x1a';

/// Reads the encoding that a byte-order mark names, or else UTF-8, and [tidies](tidy) the text.
pub fn decode(bytes: &[u8]) -> String {
    tidy(&UTF_8.decode(bytes).0)
}

/// Gives a file Unix line ends, and removes a code fence around it. Its lines keep their numbers.
///
/// A byte-order mark is left only inside a line, where it may be the seam of two joined files.
pub fn tidy(text: &str) -> String {
    // Converting a Windows file to Windows once more doubles its carriage returns.
    let mut text = text.trim_end_matches([CTRL_Z, BYTE_ORDER_MARK]).replace("\r\r\n", "\n");
    if text.contains('\r') {
        text = text.replace("\r\n", "\n").replace('\r', "\n");
    }
    if text.contains(CTRL_Z) || text.contains(BYTE_ORDER_MARK) {
        let text_with_seams = text.replace(CTRL_Z, "\u{feff}");
        text = text_with_seams.split_inclusive('\n').map(|line| line.trim_start_matches(BYTE_ORDER_MARK)).collect();
    }
    unfenced(&text).unwrap_or(text)
}

fn unfenced(text: &str) -> Option<String> {
    let (above, rest) = text.split_at(text.len() - text.trim_start().len());
    let (language, inner) = rest.strip_prefix("```")?.trim_end().strip_suffix("\n```")?.split_once('\n')?;
    language.trim().chars().all(char::is_alphabetic).then(|| format!("{above}\n{inner}\n"))
}

/// A zero-width space, a soft hyphen or a direction mark. Joiners are not among them: some scripts spell with those.
pub fn is_invisible(c: char) -> bool {
    matches!(c, '\u{ad}' | '\u{61c}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{feff}')
        || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2060}' | '\u{2066}'..='\u{2069}')
}

/// Whether it is white space or invisible.
pub fn is_blank(c: char) -> bool {
    c.is_whitespace() || is_invisible(c)
}

/// A token without what an editor, a shell or a chat has put around it.
pub fn bare_token(bytes: &[u8]) -> String {
    let is_wrapping = |c: char| is_blank(c) || c.is_control() || "\"'`“”‘’".contains(c);
    UTF_8.decode(bytes).0.trim_matches(is_wrapping).to_owned()
}

/// A sentence to append to an error, naming the valid word that is nearest to a mistyped one. Empty if none is near.
///
/// ```
/// use daymarch_text::did_you_mean;
///
/// assert_eq!(did_you_mean("froest", ["forest", "hills"]), " Did you mean `forest`?");
/// assert_eq!(did_you_mean("swamp", ["forest", "hills"]), "");
/// ```
pub fn did_you_mean<S: AsRef<str>>(word: &str, valid: impl IntoIterator<Item = S>) -> String {
    nearest(word, valid).map(|nearest| suggestion(nearest.as_ref())).unwrap_or_default()
}

pub fn suggestion(word: &str) -> String {
    format!(" Did you mean `{word}`?")
}

/// The valid word that is nearest to a mistyped one, if any is near.
pub fn nearest<S: AsRef<str>>(word: &str, valid: impl IntoIterator<Item = S>) -> Option<S> {
    // A file may have a mistake on every line, and a map millions of names.
    const MOST_COMPARED: usize = 10_000;
    const LONGEST_WORD: usize = 256;
    if word.len() > LONGEST_WORD {
        return None;
    }
    let word = word.to_lowercase();
    let length = word.chars().count();
    let tolerance = length.div_ceil(3);
    valid
        .into_iter()
        .take(MOST_COMPARED)
        .map(|valid| (valid.as_ref().to_lowercase(), valid))
        .filter(|(lower, _)| lower.chars().count().abs_diff(length) <= tolerance)
        .map(|(lower, valid)| (strsim::osa_distance(&word, &lower), valid))
        .filter(|(distance, _)| *distance <= tolerance)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, nearest)| nearest)
}
