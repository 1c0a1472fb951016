//! Rows of a spreadsheet, whose quotation marks hold a cell together and need not mean a name.

use std::borrow::Cow;

use daymarch_engine::board::Direction;

use super::line::is_keyword;
use crate::message::Line;

const DELIMITERS: [char; 3] = [',', ';', '\t'];
/// The words that columns are headed with.
const CAPTIONS: &str = "unit army id no number name faction order command action verb place target destination to \
    where argument arg column col row x y direction dir box step move pace march comment note";

struct Cell<'l> {
    text: &'l str,
    is_quoted: bool,
}

/// The line without the quotation marks that a spreadsheet has added.
pub(super) fn unquoted(line: &str) -> Cow<'_, str> {
    let Some(mut cells) = line.contains('"').then(|| cells(line)).flatten() else { return line.into() };
    cells.retain(|cell| !cell.text.trim().is_empty());
    let is_alone = cells.iter().take_while(|cell| !cell.text.trim_start().starts_with('#')).count() == 1;
    let shown = cells.iter().enumerate().map(|(column, Cell { text, is_quoted })| {
        let text = text.replace("\"\"", "\"");
        if !is_quoted || is_alone || !may_be_name(column, text.trim()) { text } else { format!("\"{text}\"") }
    });
    shown.collect::<Vec<_>>().join(",").into()
}

/// Whether it is a row of column headings, or the line with which a file tells Excel its delimiter.
pub(super) fn is_caption(line: &str) -> bool {
    let line = line.to_lowercase();
    let words: Vec<_> = line.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).collect();
    let is_known = |word: &&str| CAPTIONS.split(' ').any(|known| word.strip_suffix('s').unwrap_or(word) == known);
    // `Army 12, 1, 1` was meant as an order. A heading has a number only after a word, as in `Box 1`, and not at first.
    let mut cells = line.trim_start_matches('|').split(|c| DELIMITERS.contains(&c) || c == '|');
    let has_number = |cell: &str| cell.contains(char::is_numeric);
    let is_row = !cells.next().is_some_and(has_number)
        && cells.clone().next().is_some()
        && cells.all(|cell| !has_number(cell) || cell.trim_start_matches([' ', '"']).starts_with(char::is_alphabetic));
    // Cells are read in the sequence of an order's words, so headings that say otherwise must not pass unseen.
    let is_swapped = words.windows(2).any(|pair| matches!(pair, ["row", "col" | "column"] | ["y", "x"]));
    match words[..] {
        ["sep"] => line.contains('='),
        ["unit" | "army" | "id", ..] => is_row && !is_swapped && words.iter().all(is_known),
        _ => false,
    }
}

/// Doubts a row of turncard numbers that begins further right than the one above: its army's cell is empty, and its
/// first direction would be taken for the army.
pub(super) fn aligned<'s>(lines: impl Iterator<Item = Line<'s>>) -> impl Iterator<Item = Line<'s>> {
    let mut above = None;
    lines.map(move |line| {
        let is_filler = |byte: u8| b",;\t\" ".contains(&byte);
        if !line.text.bytes().all(|byte| byte.is_ascii_digit() || is_filler(byte)) || line.doubt.is_some() {
            return line;
        }
        let column = line.text.find(char::is_numeric).map(|at| line.text[..at].matches(DELIMITERS).count());
        if above.zip(column).is_some_and(|(above, column)| column > above) {
            return Line::doubted(line.number, line.text, "The army's cell in this row is empty.".into());
        }
        above = column.or(above);
        line
    })
}

/// `None` unless every quotation mark is a cell's.
fn cells(mut rest: &str) -> Option<Vec<Cell<'_>>> {
    let mut cells = Vec::new();
    loop {
        let (cell, after) = match rest.trim_start_matches(' ').strip_prefix('"') {
            Some(inner) => {
                let end = closing(inner)?;
                (Cell { text: &inner[..end], is_quoted: true }, inner[end + 1..].trim_start_matches(' '))
            }
            None => {
                let (text, after) = rest.split_at(rest.find(DELIMITERS).unwrap_or(rest.len()));
                (Some(Cell { text, is_quoted: false }).filter(|_| !text.contains('"'))?, after)
            }
        };
        cells.push(cell);
        if after.is_empty() {
            return Some(cells);
        }
        rest = after.strip_prefix(DELIMITERS)?;
    }
}

/// Inside a cell, a quotation mark is doubled.
fn closing(text: &str) -> Option<usize> {
    let mut at = 0;
    loop {
        at += text[at..].find('"')?;
        if !text[at..].starts_with("\"\"") {
            return Some(at);
        }
        at += 2;
    }
}

fn may_be_name(column: usize, text: &str) -> bool {
    let mut words = text.split([' ', ',', '(', ')']).filter(|word| !word.is_empty());
    let is_step = |word: &str| Direction::from_word(word).is_some() || !word.contains(char::is_alphabetic);
    // The second cell is where an order's verb stands.
    let is_order = is_keyword(text) || column == 1 && words.clone().next().is_some_and(is_keyword);
    let is_syntax = text.starts_with(['#', '"', '“']) || text.contains('=');
    !(is_order || is_syntax || text.is_ascii() && words.all(is_step))
}
