//! What each column of a sheet holds, by its heading.

use std::collections::BTreeMap;

use crate::defect::excerpt;

/// In the sequence in which an order has its words.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Column {
    Campaign,
    Turn,
    Faction,
    Unit,
    Verb,
    Target,
    Place,
    Destination,
    X,
    Y,
    /// With the number in its heading, or 0.
    Step(u32),
    Argument(u32),
    Troops,
    Pace,
    /// It may count the rows, so it never names the unit.
    Counter,
    /// The unit's, which matters only if nothing else names the unit.
    Name,
    Note,
    Unknown,
}

const WORDS: [(&str, Column); 17] = [
    ("campaign", Column::Campaign),
    ("turn", Column::Turn),
    ("faction", Column::Faction),
    ("unit army armie fleet id", Column::Unit),
    ("order command action verb turncard", Column::Verb),
    ("target passenger", Column::Target),
    ("place where hex territory", Column::Place),
    ("destination to", Column::Destination),
    ("x col column", Column::X),
    ("y row", Column::Y),
    ("step box boxe direction dir day move path route st nd rd th", Column::Step(0)),
    ("argument arg", Column::Argument(0)),
    ("troop", Column::Troops),
    ("pace march speed", Column::Pace),
    ("no nr number line", Column::Counter),
    ("name", Column::Name),
    ("note comment remark", Column::Note),
];

pub(super) struct Headings {
    pub delimiter: u8,
    /// From left to right.
    pub columns: Vec<Column>,
    pub has_unit: bool,
    /// What the sender should know of how they are read.
    pub remark: Option<String>,
}

pub(super) fn is_known(heading: &str) -> bool {
    matches!(column(heading), Some(Column::Unit | Column::Step(0)))
}

pub(super) fn is_units(heading: &str) -> bool {
    column(heading) == Some(Column::Unit)
}

/// Whether it is a row of headings with only spaces between, in which the unit's does not come first.
pub(super) fn are_run_together(line: &str) -> bool {
    let mut columns = line.split_whitespace().filter_map(column);
    let is_other = |column: Column| column != Column::Unknown && column != Column::Unit;
    columns.next().is_some_and(is_other)
        && columns.clone().any(|column| column == Column::Unit)
        && columns.all(|column| column != Column::Unknown)
}

/// `None` for an empty heading.
fn column(heading: &str) -> Option<Column> {
    // What is in brackets explains: `Step 1 (1-6)`.
    let heading = heading.split('(').next().unwrap_or_default().trim().to_lowercase();
    let known = |word: &str| {
        let word = word.strip_suffix('s').unwrap_or(word);
        WORDS.into_iter().find(|(words, _)| words.split(' ').any(|known| known == word)).map(|(_, column)| column)
    };
    let words = heading.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    let words: Vec<_> = words.map(|word| known(word).unwrap_or(Column::Unknown)).collect();
    let number = heading.split(|c: char| !c.is_ascii_digit()).find_map(|digits| digits.parse().ok());
    Some(match (&words[..], number) {
        ([], None) if heading == "#" || heading == "№" => Column::Counter,
        ([], None) => return None,
        ([] | [Column::Step(_)], Some(number)) => Column::Step(number),
        ([Column::Argument(_)], Some(number)) => Column::Argument(number),
        ([only], None) => *only,
        ([Column::Unit, Column::Unit | Column::Counter], None) => Column::Unit,
        ([Column::Unit, Column::Name], None) => Column::Name,
        ([Column::Target | Column::Destination, last @ (Column::X | Column::Y)], None) => *last,
        ([Column::Target | Column::Destination, Column::Place], None) => Column::Destination,
        ([Column::Step(_), Column::Destination], None) => Column::Destination,
        ([Column::Target, Column::Unit], None) => Column::Target,
        ([Column::Pace, Column::Unknown], None) => Column::Pace,
        _ => Column::Unknown,
    })
}

impl Column {
    /// Whether its cells are words of the order after the unit.
    pub fn is_of_order(self) -> bool {
        (Self::Verb..=Self::Pace).contains(&self)
    }
}

impl Headings {
    /// `None` if the row is not one of headings. Only a first row can be headings with no words in it.
    pub fn read(cells: &[String], delimiter: u8, is_first: bool) -> Option<Result<Self, String>> {
        let is_number = |cell: &&String| !cell.contains(char::is_alphabetic) && cell.contains(char::is_numeric);
        let numbers = cells.iter().filter(is_number).map(|cell| cell.trim().parse::<f32>().ok());
        // Bare numbers head the boxes of a turncard. In any other sequence they are an order.
        let boxes = numbers.clone().count();
        if boxes == 1 || !numbers.eq((1..=boxes).map(|number| Some(number as f32))) {
            return None;
        }
        // A heading that is merged over several columns stands in the first.
        let mut left = Column::Unknown;
        let columns = cells.iter().map(|cell| {
            left = column(cell).unwrap_or(if left.is_of_order() { left } else { Column::Unknown });
            left
        });
        let mut columns: Vec<_> = columns.collect();
        let is_wordless = boxes > 0 && is_first && boxes + 1 == cells.len() && cells[0].trim().is_empty();
        if is_wordless {
            columns[0] = Column::Unit;
        }
        // With no column beside it, `Row` counts the sheet's own.
        if !columns.contains(&Column::X) {
            columns.iter_mut().filter(|column| **column == Column::Y).for_each(|row| *row = Column::Counter);
        }
        let name = columns.iter().position(|column| *column == Column::Name);
        if let Some(name) = name.filter(|_| !columns.contains(&Column::Unit) && !columns.contains(&Column::Counter)) {
            columns[name] = Column::Unit;
        }

        let named =
            || columns.iter().zip(cells).filter(|(_, cell)| cell.contains(|c: char| c.is_alphabetic() || c == '#'));
        let known = named().filter(|(column, _)| **column != Column::Unknown).count();
        let has_unit = columns.contains(&Column::Unit);
        let has_order = columns.iter().any(|column| column.is_of_order());
        if !(has_unit && has_order && (known > 1 || boxes > 0) || has_order && known > 1 && known * 2 > named().count())
        {
            return None;
        }
        let unknown = named().filter(|(column, _)| **column == Column::Unknown);
        let unknown = excerpt(&unknown.map(|(_, cell)| cell.trim()).collect::<Vec<_>>().join(", "));
        let remark = match unknown.as_str() {
            _ if is_wordless => Some("This row is taken for headings: the army, and then its steps.".into()),
            "" => None,
            _ => Some(format!("These headings are not known, so their columns are not read: {unknown}.")),
        };
        Some(check(&columns, cells).map(|()| Self { delimiter, columns, has_unit, remark }))
    }

    /// Whether the first column holds one word, so that a line which begins with several is no row.
    pub fn begin_with_id(&self) -> bool {
        matches!(self.columns[0], Column::Unit | Column::Counter | Column::Faction | Column::Turn)
    }
}

/// Refuses headings that leave an order in doubt.
fn check(columns: &[Column], cells: &[String]) -> Result<(), String> {
    let headed =
        || columns.iter().copied().zip(cells.iter().map(|cell| cell.trim())).filter(|(_, cell)| !cell.is_empty());
    let mut seen = BTreeMap::new();
    for (column, heading) in headed() {
        let may_repeat = |other: &str| matches!(column, Column::Step(0) | Column::Argument(0)) && other == heading;
        match seen.insert(column, heading) {
            Some(other) if column <= Column::Pace && !may_repeat(other) => {
                let (other, heading) = (excerpt(other), excerpt(heading));
                return Err(format!("The columns `{other}` and `{heading}` would hold the same thing. Take one out."));
            }
            _ if column == Column::Unknown && heading.ends_with(char::is_numeric) => {
                return Err(format!(
                    "The column `{}` may hold a step. Call it Step and its number, or Notes.",
                    excerpt(heading)
                ));
            }
            _ => {}
        }
    }
    if !columns.contains(&Column::Unit) && !columns.contains(&Column::Verb) {
        return Err("No column is headed Unit or Army.".into());
    }
    Ok(())
}
