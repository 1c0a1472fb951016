//! Spreadsheets: each row under a row of headings becomes the line of order text that its cells make.

mod headings;
mod row;

use std::collections::VecDeque;

use self::headings::Headings;
use super::attempt::is_attempt;
use super::cells::{cells, delimiter};
use super::line::{classify, parse};
use crate::defect::excerpt;
use crate::limits::LINE_BYTES;
use crate::message::{Line, LineKind, PETITION, Status, bare, is_attribution, petition};
use crate::spreadsheet::formula_error;
use crate::wording::Worded;

/// What the rows are read by.
enum Layout {
    /// With no headings, a row is a line, and its cells are the words in their sequence.
    Bare,
    Headed(Headings),
    /// Headings that are not understood, with their line and how many they are. A row of numbers could mean anything.
    Unclear {
        line: u32,
        width: usize,
        delimiter: u8,
        why: String,
    },
}

pub(super) struct Sheet<'s, I> {
    lines: I,
    layout: Layout,
    /// The line of what may be another table's headings, below those that the rows are read by.
    other_headings: Option<u32>,
    /// Whether a row of numbers in cells has come yet. Until then a tab may be an indent, and numbers may be headings.
    has_rows: bool,
    /// The `faction` and `turn` lines that the last row's cells made.
    context: Vec<String>,
    ready: VecDeque<Line<'s>>,
}

impl<'s, I: Iterator<Item = Line<'s>>> Iterator for Sheet<'s, I> {
    type Item = Line<'s>;

    fn next(&mut self) -> Option<Line<'s>> {
        while self.ready.is_empty() {
            let line = self.lines.next()?;
            self.take(line);
        }
        self.ready.pop_front()
    }
}

impl<'s, I: Iterator<Item = Line<'s>>> Sheet<'s, I> {
    pub fn new(lines: I) -> Self {
        Self {
            lines,
            layout: Layout::Bare,
            other_headings: None,
            has_rows: false,
            context: Vec::new(),
            ready: VecDeque::new(),
        }
    }

    fn take(&mut self, mut line: Line<'s>) {
        let text = line.text.trim_matches(' ');
        if text.len() <= 6 && text.trim_matches('"').starts_with("sep=") {
            // So a file tells Excel its delimiter.
            return;
        }
        if text.len() > LINE_BYTES || text.starts_with('>') || !self.may_be_row(text) {
            return self.ready.push_back(line);
        }
        let own = match &self.layout {
            Layout::Headed(headings) => Some(headings.delimiter).filter(|own| text.as_bytes().contains(own)),
            _ => None,
        };
        if let Some(delimiter) = own.or_else(|| delimiter(text)) {
            if own.is_some() {
                self.complete(&mut line, delimiter);
            }
            let cells = cells(line.text.trim_matches(' '), delimiter);
            match Headings::read(&cells, delimiter, own.is_none() && !self.has_rows) {
                Some(headings) => return self.head(line, headings, cells.len(), delimiter),
                None if own.is_some() => return self.row(line, &cells),
                None if let Some(why) = cells.iter().find_map(|cell| formula_error(cell)) => {
                    return self.ready.push_back(Line { status: Status::Doubted(why), ..line });
                }
                None => self.note_unknown_headings(&line, &cells, delimiter),
            }
        } else if headings::are_run_together(&line.text) {
            let why = "They are not in cells.".into();
            self.layout = Layout::Unclear { line: line.number, width: usize::MAX, delimiter: b' ', why };
        }
        if let Some(why) = self.doubt(line.text.trim_start_matches(' ')) {
            line.status = Status::Doubted(why);
        }
        self.ready.push_back(line);
    }

    /// Most lines are typed orders, with several words before any comma.
    fn may_be_row(&self, text: &str) -> bool {
        let first = text.split([',', ';', '\t', '|']).next().unwrap_or_default().trim();
        let is_typed = match &self.layout {
            Layout::Headed(headings) => {
                headings.begin_with_id() && first.contains(' ') && classify(text) != LineKind::Unreadable
            }
            Layout::Unclear { .. } => false,
            Layout::Bare => first.contains(' ') && first.starts_with(char::is_numeric),
        };
        let is_comment = text.starts_with('#') && first != "#" && formula_error(first).is_none();
        let is_petition = || petition(bare(text)).is_some() && !first.eq_ignore_ascii_case(PETITION);
        !is_typed && !is_comment && !is_petition()
    }

    /// Adds the lines that a quoted cell runs on to.
    fn complete(&mut self, line: &mut Line<'s>, delimiter: u8) {
        let is_odd = |text: &str| text.matches('"').count() % 2 == 1;
        let opens_cell =
            line.text.starts_with('"') || line.text.as_bytes().windows(2).any(|pair| pair == [delimiter, b'"']);
        let mut is_open = opens_cell && is_odd(&line.text);
        while is_open
            && line.text.len() <= LINE_BYTES
            && let Some(next) = self.lines.next()
        {
            is_open ^= is_odd(&next.text);
            line.text.to_mut().extend([" ", &next.text]);
        }
        if is_open {
            line.status =
                Status::Doubted("A quotation mark is not closed, so the rows below are part of this one.".into());
        }
    }

    fn head(&mut self, line: Line<'s>, headings: Result<Headings, String>, width: usize, delimiter: u8) {
        self.other_headings = None;
        let status = match headings {
            Ok(headings) => {
                let remark = headings.remark.clone();
                self.layout = Layout::Headed(headings);
                let Some(remark) = remark else { return };
                Status::Skipped(remark)
            }
            Err(why) => {
                self.layout = Layout::Unclear { line: line.number, width, delimiter, why: why.clone() };
                Status::Doubted(why)
            }
        };
        self.ready.push_back(Line { status, ..line });
    }

    fn row(&mut self, line: Line<'s>, cells: &[String]) {
        let Layout::Headed(headings) = &self.layout else { return };
        if line.status != Status::Own || matches!(classify(&line.text), LineKind::Heading | LineKind::Title) {
            return self.ready.push_back(line);
        }
        let row = row::read(headings, cells);
        let is_order = row.order.as_ref().is_ok_and(|order| classify(order) == LineKind::Statement);
        if may_be_headings(&line.text, cells, &row, is_order) {
            self.other_headings = Some(line.number);
            let is_certain = cells.iter().any(|cell| headings::is_units(cell)) && !is_attempt(&row.words);
            let status =
                if is_certain { Status::Skipped("These headings are not understood.".into()) } else { Status::Own };
            return self.ready.push_back(Line { status, ..line });
        }
        // A row that spells its order out means the same under any headings.
        let is_spelt_out = |order: &String| !is_numeric(order) && parse(order).ok() == parse(&line.text).ok();
        if let Some(at) = self.other_headings
            && is_order
            && !row.order.as_ref().is_ok_and(is_spelt_out)
        {
            let why = format!(
                "Line {at} may head another table, and is not understood. If this row is an order, repeat the headings above it."
            );
            return self.ready.push_back(Line { status: Status::Doubted(why), ..line });
        }
        // A sheet may stand in a mail, whose other lines have commas too.
        let is_prose =
            || is_attribution(&line.text) || !row.is_numbered && !is_attempt(&row.words) && parse(&line.text).is_err();
        if !is_order && !row.words.is_empty() && is_prose() {
            return self.ready.push_back(line);
        }
        if !row.context.is_empty() && row.context != self.context {
            self.context = row.context;
            self.ready.extend(self.context.iter().map(|text| Line::new(line.number, text.clone(), Status::Own)));
        }
        let line = match row.order {
            Ok(order) if is_order => Line { text: order.into(), ..line },
            Ok(order) if order.is_empty() && row.is_blank => return,
            Ok(order) if order.is_empty() => Line { status: Status::Skipped("This row has no order.".into()), ..line },
            Ok(order) => {
                let why =
                    parse(&order).map_or_else(|refusal| refusal.cause.words(), |_| "This row is not an order.".into());
                Line { text: order.into(), status: Status::Doubted(why), ..line }
            }
            Err(why) => Line { status: Status::Doubted(why), ..line },
        };
        self.ready.push_back(line);
    }

    /// Several cells that make no order are headings, if rows of numbers follow.
    fn note_unknown_headings(&mut self, line: &Line<'_>, cells: &[String], delimiter: u8) {
        let cells = &cells[usize::from(line.text.starts_with('|')).min(cells.len())..];
        let filled: Vec<_> = cells.iter().map(|cell| cell.trim()).filter(|cell| !cell.is_empty()).collect();
        let [first, _, ..] = filled[..] else { return };
        let is_heading = match classify(&line.text) {
            LineKind::Unreadable | LineKind::Blank => {
                !first.contains(char::is_numeric) && line.text.contains(char::is_alphabetic)
            }
            // Armies across the top, and their steps down the side.
            LineKind::Statement => {
                cells[0].trim().is_empty() && is_numeric(&line.text) && !self.has_rows || headings::is_known(first)
            }
            LineKind::Heading | LineKind::Title => false,
        };
        // `Hi Sam, here they are` heads nothing that has more cells.
        let width = if delimiter == b',' && line.text.contains(", ") { cells.len() } else { usize::MAX };
        if is_heading {
            let why = format!("The headings `{}` are not understood.", excerpt(line.text.trim()));
            self.layout = Layout::Unclear { line: line.number, width, delimiter, why };
        }
    }

    /// Why a line that has no headings to go by may not mean what its words say in their sequence.
    fn doubt(&mut self, text: &str) -> Option<String> {
        let delimiter = is_numeric(text).then(|| delimiter(text).unwrap_or(b' '))?;
        let parts = text.trim().trim_matches('|').split(char::from(delimiter)).count();
        let is_indent = delimiter == b'\t' && parts == 1 && !self.has_rows;
        self.has_rows |= delimiter != b' ' && parts > 1;
        let first = text.strip_prefix('|').unwrap_or(text).split(char::from(delimiter)).next().unwrap_or_default();
        match &self.layout {
            _ if first.trim_matches([' ', '"']).is_empty() && !is_indent => Some(row::NO_UNIT.into()),
            Layout::Unclear { line, width, delimiter: own, why } if *own == delimiter && parts <= *width => {
                Some(format!(
                    "The headings in line {line} do not say which number is the army's. {why} Head the columns Army, Step 1, Step 2…"
                ))
            }
            Layout::Headed(_) if delimiter != b' ' => {
                Some("This row's cells are not parted as the headings are.".into())
            }
            _ => None,
        }
    }
}

/// Whether a row under headings may be those of another table: several cells of words, which do not try to be an order.
fn may_be_headings(text: &str, cells: &[String], row: &row::Row, is_order: bool) -> bool {
    let filled: Vec<_> =
        cells.iter().map(|cell| cell.trim()).filter(|cell| cell.contains(char::is_alphanumeric)).collect();
    let [first, _, ..] = filled[..] else { return false };
    if filled.iter().any(|cell| cell.starts_with(char::is_numeric)) && !headings::is_units(first) {
        return false;
    }
    let is_remark = || row.order.as_deref() != Ok("") && !is_attempt(&row.words);
    let is_other = || !is_order && (filled.iter().any(|cell| headings::is_units(cell)) || is_remark());
    (headings::is_units(first) || is_other()) && classify(text) != LineKind::Statement
}

/// Whether the row has numbers, and no words, before any comment.
fn is_numeric(row: &str) -> bool {
    let row = row.split('#').next().unwrap_or_default();
    row.contains(char::is_numeric) && !row.contains(char::is_alphabetic)
}
