//! The order that a row's cells make.

use daymarch_engine::model::Direction;
use daymarch_engine::model::Ref;
use daymarch_engine::model::plain;

use super::headings::{Column, Headings};
use crate::defect::excerpt;
use crate::message::petition;
use crate::orders::keywords::{GIVE, LEADING_WORDS};
use crate::orders::line::{Line, parse};
use crate::spreadsheet::formula_error;

pub(super) const NO_UNIT: &str =
    "The army's cell in this row is empty. If the sheet's first column is, give it headings.";

pub(super) struct Row {
    /// A line of order text, which is empty if the row gives no order; or why the row is ambiguous.
    pub order: Result<String, String>,
    /// The cells that are read, one after another.
    pub words: String,
    /// The `campaign`, `turn` and `faction` lines that go before the order.
    pub context: Vec<String>,
    /// Whether the unit's cell has a number in it.
    pub is_numbered: bool,
    pub is_blank: bool,
}

/// The cells that are not empty, in the sequence of an order's words.
struct Cells<'r>(Vec<(Column, &'r str)>);

pub(super) fn read(headings: &Headings, cells: &[String]) -> Row {
    let last = headings.columns.last().copied().unwrap_or(Column::Unknown);
    let columns = headings.columns.iter().copied().chain(std::iter::repeat(last));
    // A dash stands for an empty cell, and a table in a chat has a row of them.
    let is_filled = |cell: &str| cell.contains(|c| !"-:".contains(plain(c)));
    let mut filled: Vec<_> =
        columns.zip(cells.iter().map(|cell| cell.trim())).filter(|(_, cell)| is_filled(cell)).collect();
    filled.sort_by_key(|(column, _)| *column);
    let filled = Cells(filled);

    let context = [(Column::Campaign, "campaign"), (Column::Turn, "turn"), (Column::Faction, "faction")];
    let context = context.into_iter().filter_map(|(column, word)| Some(format!("{word} {}", filled.get(column)?)));
    let has_spilt = cells.iter().skip(headings.columns.len()).any(|cell| is_filled(cell.trim()));
    let order = match has_spilt && !last.is_of_order() {
        true => {
            Err("This row has more cells than there are headings. Put quotation marks round a cell with a comma in it."
                .into())
        }
        false => filled.order(headings.has_unit),
    };
    let read = filled.0.iter().filter(|(column, _)| *column == Column::Unit || column.is_of_order());
    Row {
        order,
        words: read.map(|(_, cell)| *cell).collect::<Vec<_>>().join(" "),
        context: context.collect(),
        is_numbered: filled.get(Column::Unit).is_none_or(|unit| unit.contains(|c: char| c.is_numeric() || c == '#')),
        is_blank: filled.0.iter().all(|(column, _)| *column == Column::Counter),
    }
}

impl<'r> Cells<'r> {
    fn get(&self, column: Column) -> Option<&'r str> {
        self.0.iter().find(|(own, _)| *own == column).map(|(_, cell)| *cell)
    }

    fn order(&self, has_unit_column: bool) -> Result<String, String> {
        let mut read = self.0.iter().filter(|(column, _)| *column < Column::Counter);
        if let Some(why) = read.find_map(|(_, cell)| formula_error(cell)) {
            return Err(why);
        }
        if !self.0.iter().any(|(column, _)| column.is_of_order()) {
            return Ok(String::new());
        }
        let (unit, verb) = (self.get(Column::Unit), self.get(Column::Verb));
        if unit.is_none() && verb.is_some_and(|verb| petition(verb).is_some()) {
            let written = self.0.iter().filter(|(column, _)| column.is_of_order());
            return Ok(written.map(|(_, cell)| *cell).collect::<Vec<_>>().join(" "));
        }
        let leads = verb.is_some_and(|verb| {
            LEADING_WORDS
                .iter()
                .chain(&[GIVE])
                .any(|word| verb.split(' ').next().is_some_and(|first| first.eq_ignore_ascii_case(word)))
        });
        if has_unit_column && unit.is_none() && !leads {
            return Err(NO_UNIT.into());
        }
        let is_turncard = self.is_turncard()?;
        // With a colon, padded numbers are no telephone's.
        let subject = |unit: &str| reference(unit) + if is_turncard && unit.parse::<u64>().is_ok() { ":" } else { "" };
        let mut words = Vec::from_iter(unit.map(subject));
        words.extend(self.implied_verb(is_turncard)?.map(String::from));
        let (pace, is_digit) = (self.get(Column::Pace), |pace: &&str| ["7", "8", "9"].contains(&whole(pace)));
        words.extend(pace.filter(is_digit).map(String::from));
        let goes = verb.is_some_and(|verb| verb.eq_ignore_ascii_case("go"));
        for (column, cell) in &self.0 {
            words.push(match column {
                Column::Target | Column::Place | Column::Destination if !goes => reference(cell),
                Column::Y => format!(",{cell}"),
                Column::Pace => continue,
                Column::Verb => uncommented(cell).trim_end_matches('.').into(),
                column if column.is_of_order() => uncommented(cell).into(),
                _ => continue,
            });
        }
        if let Some(pace) = pace.filter(|pace| !is_digit(pace)) {
            if is_turncard {
                return Err(format!("With directions in numbers, the pace is 8, 9 or empty, not `{}`.", excerpt(pace)));
            }
            words.push(if pace.contains('=') { pace.into() } else { format!("pace={pace}") });
        }
        let order = words.join(" ");
        let is_numbers = matches!(parse(&order), Ok(Line::Order(order)) if !order.verb.is_spelt());
        let has_other_number = self.0.iter().any(|(column, cell)| *column >= Column::Counter && is_numbers_only(cell));
        if is_numbers && !has_unit_column && has_other_number {
            return Err("No column is headed Unit or Army, so it is unclear which number is the army's.".into());
        }
        Ok(order)
    }

    /// Whether the order is in numbers alone. Fails where numbers could be directions as well as a place.
    fn is_turncard(&self) -> Result<bool, String> {
        let is_direction = |column: &Column| matches!(column, Column::Verb | Column::Step(_));
        let numbers = || self.0.iter().filter(|(column, cell)| is_direction(column) && is_numbers_only(cell));
        let has_verb = self.get(Column::Verb).is_some_and(|verb| !is_numbers_only(verb));
        let is_pair = |cell: &str| cell.matches(',').count() == 1;
        match numbers().find(|(_, cell)| is_pair(cell) != has_verb) {
            Some(_) if self.get(Column::Verb).is_some_and(|verb| verb.eq_ignore_ascii_case("pursue")) => Ok(false),
            Some((_, cell)) => Err(format!(
                "`{}` may be a place or a direction. Give directions with no order beside them, and a place with `move`.",
                excerpt(cell)
            )),
            None => Ok(!has_verb && numbers().next().is_some()),
        }
    }

    /// The verb that the headings stand for, where the row has none.
    fn implied_verb(&self, is_turncard: bool) -> Result<Option<&'static str>, String> {
        let has = |column| self.get(column).is_some();
        let has_steps = self.0.iter().any(|(column, _)| matches!(column, Column::Step(_)));
        let has_place = [Column::Place, Column::X, Column::Y].into_iter().any(has);
        let is_pursuit =
            [Column::Pace, Column::Verb].into_iter().any(|column| self.get(column).map(whole) == Some("7"));
        let has_more = has_place || has(Column::Troops) || has(Column::Target) && !is_pursuit;
        if has_place && has(Column::Destination) || has(Column::X) != has(Column::Y) {
            return Err("The place is unclear: give one, in one cell or as a column and a row.".into());
        }
        match (has(Column::Verb) && !is_turncard, has_steps || is_turncard, has(Column::Destination)) {
            (true, ..) => Ok(None),
            (false, true, false) if !has_more => Ok((!is_turncard && self.has_directions()).then_some("go")),
            (false, false, true) if !has_more => Ok(Some("move")),
            (false, false, false) if !has_more && (is_pursuit || self.get(Column::Pace).is_some()) => Ok(None),
            _ => Err("This row does not say what the unit is to do there. Put `move` or the like under Order.".into()),
        }
    }

    /// Whether the first step is a direction in letters, and not an order such as `hold`.
    fn has_directions(&self) -> bool {
        let first = self.0.iter().find(|(column, _)| matches!(column, Column::Step(_)));
        first.and_then(|(_, cell)| Direction::from_word(cell.split([' ', ',']).next()?)).is_some()
    }
}

fn is_numbers_only(cell: &str) -> bool {
    !uncommented(cell).contains(char::is_alphabetic)
}

/// `9` for a spreadsheet's `9.0`.
fn whole(cell: &str) -> &str {
    cell.strip_suffix(".0").unwrap_or(cell)
}

/// A comment ends with its cell, and `#263` is a number.
fn uncommented(cell: &str) -> &str {
    match cell.split_once('#') {
        Some(("", number)) if number.starts_with(char::is_numeric) => number,
        Some((words, comment)) if !words.contains('"') && !comment.starts_with(char::is_numeric) => words,
        _ => cell,
    }
}

/// A cell holds one unit or place, so several words in it are a name.
fn reference(cell: &str) -> String {
    let is_quoted = cell.starts_with(|c| matches!(plain(c), '"' | '\''));
    let is_name = !is_quoted && cell.contains(char::is_alphabetic) && cell.contains([' ', '\'', '’', '.', '#']);
    if is_name { Ref::Name(cell.into()).to_string() } else { uncommented(cell).into() }
}
