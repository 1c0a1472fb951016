//! The cells of a spreadsheet's row, whose quotation marks hold a cell together and need not mean a name.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io::{Cursor, SeekFrom};

use daymarch_engine::model::Direction;

use super::keywords::is_keyword;
use crate::spreadsheet::csv_reader;

const DELIMITERS: [char; 4] = [',', ';', '\t', '|'];

/// What parts the row's cells: the first delimiter outside quotation marks.
pub(super) fn delimiter(row: &str) -> Option<u8> {
    let outside = row.split('"').step_by(2);
    outside.flat_map(str::bytes).find(|byte| DELIMITERS.contains(&char::from(*byte)))
}

pub(super) fn cells(row: &str, delimiter: u8) -> Vec<String> {
    thread_local! {
        /// By delimiter. Making a reader takes far longer than reading a row.
        static READERS: RefCell<BTreeMap<u8, csv::Reader<Cursor<Vec<u8>>>>> = RefCell::default();
    }
    let record = READERS.with_borrow_mut(|readers| {
        let reader = readers.entry(delimiter).or_insert_with(|| csv_reader(Cursor::default(), delimiter));
        *reader.get_mut() = Cursor::new(row.into());
        reader.seek_raw(SeekFrom::Start(0), csv::Position::new()).ok()?;
        reader.records().next()?.ok()
    });
    record.iter().flatten().map(String::from).collect()
}

/// A line with no headings above it, without the quotation marks that a spreadsheet has added.
pub(super) fn unquoted(line: &str) -> Cow<'_, str> {
    let is_edge = |c: char| DELIMITERS.contains(&c);
    let ends_cell = |(at, _): (usize, &str)| line[at + 1..].chars().next().is_none_or(is_edge);
    if !line.match_indices('"').any(ends_cell) {
        return line.into();
    }
    let delimiter = delimiter(line).unwrap_or(b',');
    let (mut rest, mut found) = (line, Vec::new());
    for cell in cells(line, delimiter) {
        let quoted = format!("\"{}\"", cell.replace('"', "\"\""));
        let is_quoted = rest.starts_with('"');
        // In `"Old Guard" move "51 Sea Zone"` the marks are the player's own, and are no cell's.
        let after = rest.strip_prefix(if is_quoted { &quoted } else { &cell });
        let Some(after) = after.filter(|_| is_quoted || !cell.contains('"')) else { return line.into() };
        rest = after.strip_prefix(char::from(delimiter)).unwrap_or(after);
        if !cell.trim().is_empty() {
            found.push((cell, is_quoted.then_some(quoted)));
        }
    }
    let is_alone = found.iter().take_while(|(cell, _)| !cell.trim_start().starts_with('#')).count() == 1;
    let shown = found.into_iter().enumerate().map(|(column, (cell, quoted))| {
        quoted.filter(|_| !is_alone && may_be_name(column, cell.trim())).unwrap_or(cell)
    });
    shown.collect::<Vec<_>>().join(",").into()
}

fn may_be_name(column: usize, text: &str) -> bool {
    let mut words = text.split([' ', ',', '(', ')']).filter(|word| !word.is_empty());
    let is_step = |word: &str| Direction::from_word(word).is_some() || !word.contains(char::is_alphabetic);
    // The second cell is where an order's verb stands.
    let is_order = is_keyword(text) || column == 1 && words.clone().next().is_some_and(is_keyword);
    let is_syntax = text.starts_with(['#', '"', '“']) || text.contains('=');
    !(is_order || is_syntax || text.is_ascii() && words.all(is_step))
}
