//! Undoing what word processors, web pages and Windows do to TOML. Lines keep their numbers.

use std::borrow::Cow;

use daymarch_engine::model::plain;
use daymarch_text::is_invisible;

use crate::Source;

/// The keys whose values are paths.
const PATHS: [&str; 2] = ["ruleset", "extends"];

/// The source with plain quotes, spaces and signs outside its strings and comments, where TOML allows no others,
/// and with slashes in its paths.
pub(crate) fn straightened(source: &Source) -> Cow<'_, Source> {
    if source.text.is_ascii() && !source.text.contains('\\') {
        return Cow::Borrowed(source);
    }
    let (mut rest, mut text) = (source.text.as_str(), String::with_capacity(source.text.len()));
    while let Some(first) = rest.chars().next() {
        let (token, after) = rest.split_at(token_length(rest, first));
        match (first, plain(first)) {
            ('"', _) if is_at_path(&text) => text += &slashed(token),
            ('"' | '\'' | '#', _) => text += token,
            (_, '"' | '\'') if let Some(inner) = inside(token) => {
                let string = format!("\"{}\"", inner.replace('"', "\\\""));
                text += &if is_at_path(&text) { slashed(&string) } else { string };
            }
            (_, '"' | '\'') => text += token,
            _ if is_invisible(first) => {}
            _ if first.is_whitespace() && !first.is_ascii() => text.push(' '),
            (_, plain) => text.push(plain),
        }
        rest = after;
    }
    Cow::Owned(source.with_text(text))
}

/// Advice on a syntax error that begins here, with a space before it, or nothing.
pub(crate) fn advice(text: &str, at: usize) -> &'static str {
    let start = text.floor_char_boundary(at.saturating_sub(1));
    let near = || text[start..].chars().take(64).take_while(|c| *c != '\n');
    let before = text[..start].chars().rev().take(64).take_while(|c| *c != '\n');
    if near().take(2).any(|c| c == '\\') {
        " Write a backslash twice."
    } else if near().chain(before).any(|c| !c.is_ascii() && matches!(plain(c), '"' | '\'')) {
        " Use straight quotation marks, in pairs."
    } else if near().take_while(|c| !"=\"'".contains(*c)).any(|c| !c.is_ascii()) {
        " A word with letters beyond A to Z needs quotation marks."
    } else {
        ""
    }
}

/// The length of the string or comment that begins here, or else of the character.
fn token_length(text: &str, first: char) -> usize {
    let line = || text.find('\n').unwrap_or(text.len());
    match (first, plain(first)) {
        ('#', _) => line(),
        ('"' | '\'', _) => string_length(text, first),
        (_, quote @ ('"' | '\'')) => {
            let closes = |(at, c): &(usize, char)| {
                let next = || text[at + c.len_utf8()..].chars().find(|c| *c == '\n' || !c.is_whitespace());
                plain(*c) == quote && next().is_none_or(|next| ",]}=.#\n".contains(plain(next)))
            };
            let mut letters = text.char_indices().skip(1).take_while(|(_, c)| *c != '\n');
            letters.find(closes).map_or_else(line, |(at, c)| at + c.len_utf8())
        }
        _ => first.len_utf8(),
    }
}

fn string_length(text: &str, quote: char) -> usize {
    let (bytes, quote) = (text.as_bytes(), quote as u8);
    let fence = &[quote; 3][..if bytes.starts_with(&[quote; 3]) { 3 } else { 1 }];
    let mut at = fence.len();
    while let Some(rest @ [byte, ..]) = bytes.get(at..) {
        match byte {
            b'\n' if fence.len() == 1 => return at,
            _ if rest.starts_with(fence) && fence.len() == 1 => return at + 1,
            _ if rest.starts_with(fence) => return at + rest.iter().take_while(|byte| **byte == quote).count(),
            b'\\' if quote == b'"' => at += 2,
            _ => at += 1,
        }
    }
    text.len()
}

/// What stands between a pair of quotation marks.
fn inside(token: &str) -> Option<&str> {
    let mut letters = token.chars();
    (plain(letters.next()?) == plain(letters.next_back()?)).then_some(letters.as_str())
}

fn is_at_path(before: &str) -> bool {
    let key = before.trim_end().strip_suffix('=').unwrap_or_default().trim_end();
    PATHS.iter().filter_map(|path| key.strip_suffix(path)).any(|before| {
        let before = before.trim_end_matches([' ', '\t']);
        before.is_empty() || before.ends_with('\n')
    })
}

/// In `"rules\new.toml"` the backslash is a slash. Only an escaped letter, such as `\u00e8`, is left to TOML.
fn slashed(string: &str) -> String {
    let is_escape = |part: &str| match part.as_bytes() {
        [b'u' | b'U', digits @ ..] => digits.get(..4).is_some_and(|digits| digits.iter().all(u8::is_ascii_hexdigit)),
        _ => false,
    };
    let string = string.replace("\\\\", "/");
    let mut parts = string.split('\\');
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |path, part| path + if is_escape(part) { "\\" } else { "/" } + part)
}
