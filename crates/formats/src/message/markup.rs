//! What chat programs and word processors put around a line.

use daymarch_engine::model::plain;
use daymarch_text::is_blank;

use super::{Classify, Line, LineKind, Status};

/// The word that begins a line of free text for the game master.
pub const PETITION: &str = "petition";

const BULLETS: [char; 10] = ['•', '◦', '▪', '‣', '⁃', '●', '·', '・', '☐', '\u{f0b7}'];

/// The line without fences, emphasis, bullets, mentions and a chat's time stamp. Nothing is left of a rule.
pub(crate) fn bare(line: &str) -> &str {
    let is_rule = |c: char| is_blank(c) || "-=_*~`|:+".contains(plain(c));
    if line.chars().all(is_rule) || is_fence(line.trim_matches(is_blank)) {
        return "";
    }
    let is_emphasis = |c: char| is_blank(c) || matches!(c, '`' | '*' | '_');
    let whole = unstamped(line.trim_matches(is_blank));
    let mut line = whole.trim_start_matches(is_emphasis);
    while let Some(rest) = after_bullet(line).or_else(|| after_mention(line)) {
        line = rest.trim_start_matches(is_emphasis);
    }
    // Marks at the end of a petition are the writer's own, unless they close some that were opened before it.
    let is_verbatim = petition(line).is_some() && !whole[..whole.len() - line.len()].ends_with(['`', '*', '_']);
    if is_verbatim { line } else { line.trim_end_matches(is_emphasis) }
}

/// The rest of the line as it is written, if its first word is `petition`.
pub(crate) fn petition(line: &str) -> Option<&str> {
    let (word, rest) = line.trim_start_matches(is_blank).split_at_checked(PETITION.len())?;
    if !word.eq_ignore_ascii_case(PETITION) {
        return None;
    }
    let text = rest.strip_prefix(|c| is_blank(c) || ":,;".contains(plain(c))).or(rest.is_empty().then_some(rest))?;
    Some(text.trim_matches(is_blank))
}

/// The number and the rest of `2. text` or `2) text`.
pub(super) fn numbered(line: &str) -> Option<(&str, &str)> {
    let (count, rest) = line.split_at(line.find(|c: char| !c.is_ascii_digit())?);
    let item = rest.strip_prefix(['.', ')'])?.strip_prefix(is_blank)?;
    (1..=6).contains(&count.len()).then(|| (count, bare(item)))
}

/// `2.` before a line counts the items of a list, or is the line's own first word.
pub(super) fn unnumbered(line: Line<'_>, classify: Classify) -> Line<'_> {
    let Some((count, item)) = numbered(&line.text) else { return line };
    let whole = format!("{count} {item}");
    match [&whole, item].map(|reading| classify(reading) != LineKind::Unreadable) {
        [true, true] => {
            let why = format!("{count} may be a unit, or count a list. Write `{count}` bare, or leave it out.");
            Line { status: Status::Doubted(why), ..line }
        }
        [true, false] => Line { text: whole.into(), ..line },
        [false, true] => Line { text: item.to_owned().into(), ..line },
        [false, false] => line,
    }
}

/// A fence may name a language.
fn is_fence(line: &str) -> bool {
    let language = line.strip_prefix("```").or_else(|| line.strip_prefix("~~~"));
    language.is_some_and(|language| language.trim_start().chars().all(char::is_alphabetic))
}

fn after_bullet(line: &str) -> Option<&str> {
    let dashed = || line.strip_prefix(|c| matches!(plain(c), '-' | '+'))?.strip_prefix(is_blank);
    let boxed = || ["[ ]", "[x]"].into_iter().find_map(|tick| line.strip_prefix(tick));
    line.strip_prefix(BULLETS).or_else(dashed).or_else(boxed)
}

/// `@12` is no mention: it may be meant for the unit.
fn after_mention(line: &str) -> Option<&str> {
    let is_mention = line.starts_with("<@") || line.strip_prefix('@')?.starts_with(char::is_alphabetic);
    is_mention.then(|| line.split_once(char::is_whitespace).map_or("", |(_, rest)| rest))
}

/// What follows `[19:24] Ann: ` or `25/12/2026, 19:24 - Ann: `.
fn unstamped(line: &str) -> &str {
    let is_time = |bytes: &[u8]| matches!(bytes, [b'0'..=b'9', b':', b'0'..=b'5', b'0'..=b'9']);
    let is_date = |word: &str| word.matches(['/', '.', '-']).count() == 2 && !word.contains(char::is_alphabetic);
    let Some((stamp, rest)) = line.split_once(": ") else { return line };
    let is_stamp = (stamp.starts_with('[') || stamp.split(' ').next().is_some_and(is_date))
        && !stamp.contains('@')
        && stamp.as_bytes().windows(4).any(is_time);
    if is_stamp { rest } else { line }
}
