//! The syntax of a Wesnoth map: an optional header, and rows of `[start ]Base[^Overlay]`.

use std::collections::BTreeMap;

use daymarch_engine::Place;

use crate::defect::excerpt;
use crate::limits::CELLS;
use crate::{Defect, Defects, Source};

/// Rows of equal length. The size is the board's, without the border.
pub(super) struct Rows<'s> {
    pub width: u32,
    pub height: u32,
    border: u32,
    rows: Vec<Row<'s>>,
}

struct Row<'s> {
    line: u32,
    text: &'s str,
}

pub(super) struct Cell<'s> {
    pub line: u32,
    pub start: Option<&'s str>,
    pub code: &'s str,
}

impl<'s> Row<'s> {
    fn cells(&self) -> impl Iterator<Item = Cell<'s>> + use<'s> {
        let line = self.line;
        self.text.strip_suffix(',').unwrap_or(self.text).split(',').map(move |cell| {
            // A hex can have several labels. A side's number says more than a name.
            let mut words = cell.split_whitespace();
            let code = words.next_back().unwrap_or_default();
            Cell { line, code, start: words.min_by_key(|label| label.parse::<u32>().is_err()) }
        })
    }
}

fn lines(text: &str) -> impl Iterator<Item = Row<'_>> {
    (1..).zip(text.lines()).map(|(line, text)| Row { line, text: text.trim() }).filter(|row| !row.text.is_empty())
}

/// What stands where the codes would, if this were a map.
pub(super) fn codes(text: &str) -> impl Iterator<Item = &str> {
    let rows = lines(text).skip_while(|row| row.text.contains('='));
    rows.flat_map(|row| row.cells()).map(|cell| cell.code).filter(|code| !code.is_empty())
}

impl<'s> Rows<'s> {
    pub fn read(map: &'s Source) -> Result<Self, Defects> {
        let mut rows: Vec<_> = lines(&map.text).collect();
        let header: Vec<_> = rows.drain(..rows.iter().take_while(|row| row.text.contains('=')).count()).collect();

        let mut defects = Vec::new();
        let mut fail = |line, message| defects.push(Defect { file: map.name.clone(), line, message });
        let mut border = 1;
        for Row { line, text } in header {
            match text.split_once('=').map(|(key, value)| (key.trim(), value.trim())) {
                Some(("border_size", "0")) => border = 0,
                Some(("border_size", "1")) => border = 1,
                Some(("border_size", _)) => fail(line, "`border_size` must be 0 or 1.".into()),
                Some(("usage", _)) => {}
                _ => fail(line, format!("A header has `border_size` and `usage` only; found `{}`.", excerpt(text))),
            }
        }
        let columns = usual_length(&rows);
        for row in &rows {
            let length = row.cells().count();
            if let Some(gap) = row.cells().position(|cell| cell.code.is_empty()) {
                fail(row.line, format!("Cell {} of this row has no terrain code.", gap + 1));
            } else if length != columns {
                fail(row.line, format!("This row has {length} cells, where the others have {columns}."));
            }
        }
        let [width, height] = [columns, rows.len()].map(|lines| lines.saturating_sub(2 * border));
        if width == 0 || height == 0 {
            let size = format!("{columns} by {}", rows.len());
            fail(0, format!("A map's outer ring is only a border, so one of {size} cells has no places."));
        } else if width * height > CELLS {
            fail(0, format!("A map may have {CELLS} places at most."));
        }
        let read = Self { width: width as u32, height: height as u32, border: border as u32, rows };
        if defects.is_empty() { Ok(read) } else { Err(Defects::abridged(defects)) }
    }

    /// Every cell in reading order, with its place unless it is in the border.
    pub fn cells(&self) -> impl Iterator<Item = (Option<Place>, Cell<'s>)> {
        let inside = |at: u32, length| at.checked_sub(self.border).filter(|at| *at < length);
        (0..).zip(&self.rows).flat_map(move |(y, row)| {
            (0..).zip(row.cells()).map(move |(x, cell)| {
                let position = inside(x, self.width).zip(inside(y, self.height));
                (position.map(|(column, row)| Place(row * self.width + column)), cell)
            })
        })
    }
}

/// The length that most rows have, so that the odd row out is the one reported.
fn usual_length(rows: &[Row<'_>]) -> usize {
    let lengths: Vec<_> = rows.iter().map(|row| row.cells().count()).collect();
    let mut counts = BTreeMap::<usize, usize>::new();
    lengths.iter().for_each(|length| *counts.entry(*length).or_default() += 1);
    lengths.iter().rev().max_by_key(|length| counts[length]).copied().unwrap_or(0)
}

/// Whether it has the form of a base or an overlay.
pub(super) fn is_layer(text: &str) -> bool {
    text.len() <= 4
        && text.contains(|c: char| c.is_ascii_uppercase() || c == '_')
        && text.chars().all(|c| c.is_ascii_alphanumeric() || r"_/\|".contains(c))
}
