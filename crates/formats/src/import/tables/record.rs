//! The cells of a table's row, and the numbers, flags and lists that people write in them.

use std::ops::RangeInclusive;
use std::sync::Arc;

use daymarch_engine::model::{Tags, Vocabulary, plain};

use super::remarks::Remarks;
use crate::defect::{excerpt, unknown};
use crate::position::columns::{Column, Kind, key};
use crate::position::{Entry, Origin};

const YES: [&str; 11] = ["yes", "y", "x", "true", "1", "✓", "✔", "☑", "ja", "oui", "wahr"];
const NO: [&str; 9] = ["no", "n", "false", "0", "☐", "nein", "non", "falsch", "faux"];

/// One that is not empty.
#[derive(Clone)]
pub(super) struct Cell<'r> {
    pub remarks: &'r Remarks,
    pub origin: Origin,
    pub column: Column,
    pub heading: Arc<str>,
    pub text: String,
}

/// All that is said of one place, faction or unit: a row, or one in each of several tables.
pub(super) struct Record<'r> {
    pub origin: Origin,
    pub cells: Vec<Cell<'r>>,
}

/// Whether it is what people write for nothing.
pub(super) fn is_nothing(text: &str) -> bool {
    ["", "na", "none", "nil"].contains(&key(text).as_str()) && !text.contains(['?', '*', '+', '='])
}

/// A number without a fraction of zeros, as spreadsheets add. Any other text is as it was.
pub(super) fn without_fraction(text: &str) -> &str {
    let is_whole = |(whole, zeros): &(&str, &str)| whole.parse::<i64>().is_ok() && ["0", "00"].contains(zeros);
    text.split_once('.').filter(is_whole).map_or(text, |(whole, _)| whole)
}

/// A number, or a sentence on why it is none.
fn decimal(text: &str) -> Result<f64, String> {
    let digits: String = text.chars().map(plain).filter(|c| !c.is_whitespace() && *c != '\'').collect();
    let (whole, fraction) = digits.split_once(['.', ',']).unwrap_or((&digits, ""));
    let number = digits.replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite());
    // Spaces may part thousands, and nothing else.
    let number = number.filter(|_| text.split_whitespace().skip(1).all(|group| group.len() >= 3));
    let is_group = fraction.len() == 3 && fraction.bytes().all(|digit| digit.is_ascii_digit());
    match number {
        Some(_) if is_group && whole.trim_start_matches('-').len() <= 3 && whole != "0" => {
            Err(format!("`{}` could be thousands or a fraction. Write the number with digits alone.", excerpt(text)))
        }
        Some(number) => Ok(number),
        None => Err(format!("`{}` is not a number that is written with digits alone.", excerpt(text))),
    }
}

impl Cell<'_> {
    pub fn fail<T>(&self, message: impl AsRef<str>) -> Option<T> {
        self.remarks.fail(&self.origin, format!("{}: {}", self.heading, message.as_ref()))
    }

    /// The same cell with a part of its text.
    pub fn part(&self, text: &str) -> Self {
        Self { text: text.trim().into(), origin: self.origin.clone(), heading: self.heading.clone(), ..*self }
    }

    /// The items of a list, with any of these between them.
    pub fn items(&self, between: &[char]) -> Vec<Self> {
        let items = self.text.split(|c| between.contains(&plain(c)));
        items.filter(|item| !item.trim().is_empty()).map(|item| self.part(item)).collect()
    }

    /// The items of a list of words.
    pub fn words(&self) -> Vec<Self> {
        self.items(&[';', ',', '\n']).into_iter().filter(|item| !is_nothing(&item.text)).collect()
    }

    fn decimal(&self) -> Option<f64> {
        (!is_nothing(&self.text)).then(|| decimal(&self.text))?.map_or_else(|why| self.fail(why), Some)
    }

    fn within<N: Copy + Into<i64> + TryFrom<i64>>(&self, number: f64, range: RangeInclusive<N>) -> Option<N> {
        let (least, most): (i64, i64) = ((*range.start()).into(), (*range.end()).into());
        let fitting = Some(number as i64).filter(|number| (least..=most).contains(number));
        let fitting = fitting.and_then(|number| N::try_from(number).ok());
        fitting.or_else(|| self.fail(format!("`{}` must be from {least} to {most}.", excerpt(&self.text))))
    }

    pub fn whole<N: Copy + Into<i64> + TryFrom<i64>>(&self, range: RangeInclusive<N>) -> Option<N> {
        match self.decimal()? {
            number if number.fract() == 0.0 => self.within(number, range),
            _ => self.fail(format!("`{}` is not a whole number.", excerpt(&self.text))),
        }
    }

    /// Any number no further from zero than `most`, to the nearest whole.
    pub fn rounded(&self, most: i32) -> Option<i32> {
        self.within(self.decimal()?.round(), -most..=most)
    }

    pub fn flag(&self) -> Option<bool> {
        match key(without_fraction(&self.text)).trim_end_matches('\u{fe0f}') {
            word if YES.contains(&word) => Some(true),
            word if NO.contains(&word) || is_nothing(&self.text) => Some(false),
            _ => self.fail(format!("`{}` is neither yes nor no.", excerpt(&self.text))),
        }
    }

    /// One of a fixed set of words.
    pub fn choice<'w, T>(&self, what: &str, words: impl IntoIterator<Item = (&'w str, T)>) -> Option<T> {
        let (mut words, written) = (Vec::from_iter(words), key(&self.text));
        match words.iter().position(|(word, _)| key(word) == written) {
            Some(at) => Some(words.swap_remove(at).1),
            None => self.fail(unknown(what, &self.text, words.iter().map(|(word, _)| word))),
        }
    }
}

impl<'r> Record<'r> {
    pub fn each(&self, column: Column) -> impl Iterator<Item = &Cell<'r>> {
        self.cells.iter().filter(move |cell| cell.column == column)
    }

    /// Several tables may give it, if they agree.
    pub fn get(&self, column: Column) -> Option<&Cell<'r>> {
        let mut cells = self.each(column);
        let first = cells.next()?;
        let spelling = |cell: &Cell<'_>| without_fraction(&cell.text).to_lowercase();
        for other in cells.filter(|other| spelling(other) != spelling(first)) {
            let (here, there, Origin { file, line }) = (excerpt(&other.text), excerpt(&first.text), &first.origin);
            other.fail::<()>(format!("This is `{here}`, but {file}:{line} has `{there}`."));
        }
        Some(first)
    }

    /// The cells of all such columns, a line each.
    pub fn text(&self, column: Column) -> String {
        Vec::from_iter(self.each(column).map(|cell| cell.text.as_str())).join("\n")
    }

    /// What places, factions and units all have.
    pub fn entry(&self, id: &str, name: &str, kind: Kind, vocabulary: &Vocabulary) -> Entry {
        let values = kind.values(vocabulary).iter().enumerate();
        let values =
            values.filter_map(|(at, value)| Some((at, self.get(Column::Figure(at))?.whole(value.min..=value.max)?)));
        let declared =
            || kind.traits(vocabulary).indexes().map(|at| (vocabulary.tags[at].word.as_str(), Tags::only(at)));
        let is_ticked = |tag: &Tags| self.get(Column::Trait(*tag)).and_then(Cell::flag) == Some(true);
        let listed =
            self.each(Column::Traits).flat_map(Cell::words).filter_map(|word| word.choice("trait", declared()));
        Entry {
            origin: self.origin.clone(),
            id: id.into(),
            name: name.into(),
            values: values.collect(),
            traits: listed.chain(declared().map(|(_, tag)| tag).filter(is_ticked)).collect(),
            note: self.text(Column::Note),
            secret_note: self.text(Column::SecretNote),
        }
    }
}
