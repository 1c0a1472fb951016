//! The cells of spreadsheets, whether they were saved as text or as a workbook.

mod archive;
pub(crate) mod workbook;

use csv::{ReaderBuilder, StringRecord};

use crate::Source;

/// Of those that are equally common in a file, the last is taken.
pub(crate) const DELIMITERS: [u8; 3] = *b"\t;,";

/// A row's cells, with its line in a text or its number in a workbook.
pub(crate) type Row = (u32, StringRecord);

#[derive(Clone, Copy)]
pub(crate) enum Sheet<'s> {
    /// With the delimiter between its cells.
    Text(&'s Source, u8),
    Worksheet(&'s workbook::Worksheet),
}

impl<'s> Sheet<'s> {
    /// A text whose cells are parted by the delimiter that is commonest in it.
    pub fn text(source: &'s Source) -> Self {
        let count = |delimiter: &u8| source.text.bytes().filter(|byte| byte == delimiter).count();
        Self::Text(source, DELIMITERS.into_iter().max_by_key(count).unwrap_or(b','))
    }

    /// What messages call it.
    pub fn name(self) -> &'s str {
        match self {
            Self::Text(source, _) => &source.name,
            Self::Worksheet(sheet) => &sheet.name,
        }
    }

    /// What its keeper calls it: the label of its tab, or its file's name without the folders and the ending.
    pub fn label(self) -> &'s str {
        match self {
            Self::Text(source, _) => {
                let file = source.name.rsplit(['/', '\\']).next().unwrap_or_default();
                file.rsplit_once('.').map_or(file, |(stem, _)| stem)
            }
            Self::Worksheet(sheet) => &sheet.tab,
        }
    }

    pub fn rows(self) -> Box<dyn Iterator<Item = Row> + 's> {
        match self {
            Self::Text(source, delimiter) => Box::new(records(&source.text, delimiter)),
            Self::Worksheet(sheet) => Box::new(sheet.rows.iter().cloned()),
        }
    }
}

/// A reader for rows of any length, of which none is special.
pub(crate) fn csv_reader<R: std::io::Read>(text: R, delimiter: u8) -> csv::Reader<R> {
    ReaderBuilder::new().has_headers(false).flexible(true).delimiter(delimiter).from_reader(text)
}

/// Leaves out blank lines, and the line with which a file tells Excel its delimiter.
fn records(text: &str, delimiter: u8) -> impl Iterator<Item = Row> {
    // Text in memory has no errors to give, when rows may have any length.
    let records = csv_reader(text.as_bytes(), delimiter).into_records().flatten();
    let is_blank_line = |record: &StringRecord| record.len() == 1 && record[0].trim().is_empty();
    let records = records.skip_while(|record| record.get(0) == Some("sep="));
    records.filter(move |record| !is_blank_line(record)).map(move |record| {
        // A record's position is where the last one ended, which is above any blank lines.
        let (line, byte) = record.position().map_or((0, 0), |position| (position.line(), position.byte()));
        let blank = text.as_bytes()[byte as usize..].iter().take_while(|byte| **byte == b'\n').count();
        (line as u32 + blank as u32, record)
    })
}

/// Why a row is refused that has the likes of `#REF!` in this cell.
pub(crate) fn formula_error(cell: &str) -> Option<String> {
    let name = cell.trim().strip_prefix('#')?;
    let is_name = name.len() <= 12 && !name.contains(|c: char| c.is_lowercase() || c.is_whitespace());
    let is_error =
        is_name && name.starts_with(char::is_alphabetic) && (name.ends_with(['!', '?']) || name.contains('/'));
    is_error.then(|| format!("A cell has the spreadsheet's error #{name}."))
}
