//! From bytes to text.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use super::CTRL_Z;

/// For whoever has written a word that [`is_garbled`].
pub(crate) const GARBLED: &str = "has letters that cannot be read in the file's encoding. Save it as UTF-8.";

pub(crate) fn is_garbled(text: &str) -> bool {
    text.contains(char::REPLACEMENT_CHARACTER)
}

/// The encoding that an XML declaration or a mail's header names.
pub(super) fn declared(bytes: &[u8]) -> Option<&'static Encoding> {
    let head = String::from_utf8_lossy(&bytes[..bytes.len().min(1 << 14)]).to_ascii_lowercase();
    let (_, value) = match head.trim_start().strip_prefix("<?xml") {
        Some(rest) => rest.split("?>").next()?.split_once("encoding")?,
        None => head.split_once("content-type:")?.1.split_once("charset")?,
    };
    let mut words = value.split(|c: char| c.is_whitespace() || "=\"';".contains(c));
    Encoding::for_label(words.find(|word| !word.is_empty())?.as_bytes())
}

/// Valid UTF-8 is UTF-8 whatever it declares, since editors convert a file and leave its declaration.
pub(crate) fn decode<'b>(bytes: &'b [u8], declared: Option<&'static Encoding>) -> Cow<'b, str> {
    match (str::from_utf8(bytes), bytes) {
        (Ok(text), _) if !text.contains('\0') => text.into(),
        (_, [0xff, 0xfe, 0, 0, rest @ ..]) => utf32(rest, u32::from_le_bytes).into(),
        (_, [0, 0, 0xfe, 0xff, rest @ ..]) => utf32(rest, u32::from_be_bytes).into(),
        _ => by_line(bytes, declared.filter(|declared| declared.is_ascii_compatible() && *declared != UTF_8)).into(),
    }
}

fn utf32(bytes: &[u8], number: fn([u8; 4]) -> u32) -> String {
    let letter = |unit: &[u8; 4]| char::from_u32(number(*unit)).unwrap_or(char::REPLACEMENT_CHARACTER);
    bytes.as_chunks().0.iter().map(letter).collect()
}

/// Line by line, since files from different editors get joined.
fn by_line(mut bytes: &[u8], legacy: Option<&'static Encoding>) -> String {
    let (mut text, mut form) = (String::with_capacity(bytes.len()), UTF_8);
    let mut may_be_wide = true;
    while !bytes.is_empty() {
        if form == UTF_8 {
            bytes = bytes.strip_prefix(&[CTRL_Z as u8]).unwrap_or(bytes);
        }
        form = if may_be_wide { form_of(bytes, form) } else { UTF_8 };
        let newline: &[u8] = match form {
            form if form == UTF_16LE => b"\n\0",
            form if form == UTF_16BE => b"\0\n",
            _ => b"\n",
        };
        let units = bytes.chunks(newline.len()).position(|unit| unit == newline);
        // Stray bytes can look like UTF-16, and must not take the lines after them along.
        if form != UTF_8 && units.is_none() && bytes.strip_suffix(b"\n").is_some_and(|rest| rest.contains(&b'\n')) {
            may_be_wide = false;
            continue;
        }
        let (line, rest) = bytes.split_at(units.map_or(bytes.len(), |units| (units + 1) * newline.len()));
        let unmarked = || line.strip_prefix(b"\xef\xbb\xbf").unwrap_or(line);
        text += &match legacy {
            _ if form != UTF_8 => form.decode_without_bom_handling(line).0,
            _ if let Ok(line) = str::from_utf8(line) => line.into(),
            Some(legacy) => legacy.decode_without_bom_handling(unmarked()).0,
            None => western(unmarked()).into(),
        };
        bytes = rest;
    }
    text
}

/// Whether the line that begins here is UTF-16, or else of single bytes.
fn form_of(bytes: &[u8], before: &'static Encoding) -> &'static Encoding {
    let is_typed = |byte: &u8| byte.is_ascii_graphic() || byte.is_ascii_whitespace();
    let is_ascii_line = || {
        let start = &bytes[..bytes.iter().take_while(|byte| is_typed(byte)).take(80).count()];
        start.len() >= 6 && start.contains(&b' ')
    };
    match bytes {
        _ if let Some((marked, _)) = Encoding::for_bom(bytes) => marked,
        // An ideograph can begin with any byte, so a run of UTF-16 ends only at what is plainly ASCII.
        _ if before != UTF_8 && !is_ascii_line() => before,
        [0, 1..=255, 0, ..] => UTF_16BE,
        [1..=255, 0, _, 0, ..] => UTF_16LE,
        _ => UTF_8,
    }
}

/// Windows-1252. No Western word has four accented letters in a row: such a run is another script's, and is
/// marked as unreadable instead of being turned into the wrong letters.
fn western(line: &[u8]) -> String {
    let is_high = |byte: u8| byte > 0x7f && byte != 0xa0;
    let runs = line.chunk_by(|a, b| is_high(*a) == is_high(*b));
    runs.map(|run| match run {
        [first, _, _, _, ..] if is_high(*first) && run.iter().any(|byte| byte != first) => "\u{fffd}".into(),
        _ => WINDOWS_1252.decode_without_bom_handling(run).0,
    })
    .collect()
}
