//! Knowing a table by its row of headings.

use csv::StringRecord;
use daymarch_engine::model::Vocabulary;
use daymarch_text::did_you_mean;

use super::remarks::Remarks;
use crate::defect::excerpt;
use crate::limits::LINE_BYTES;
use crate::position::Origin;
use crate::position::columns::{Column, Headings, Kind, key};

/// The headings of every kind of table.
pub(super) struct Glossary([(Kind, Headings); 4]);

/// A row that is taken for headings.
pub(super) struct Header {
    pub kind: Kind,
    /// For each cell that is understood: its column, and the rank of its heading.
    found: Vec<Option<(Column, usize)>>,
}

impl Glossary {
    pub fn new(vocabulary: &Vocabulary) -> Self {
        Self(Kind::ALL.map(|kind| (kind, Headings::new(kind, vocabulary))))
    }

    /// The kind of table that the row heads best, if it has what that kind needs.
    pub fn header(&self, row: &StringRecord) -> Option<Header> {
        if row.len() + row.as_slice().len() > LINE_BYTES {
            return None;
        }
        let headers = self.0.iter().rev().map(|(kind, headings)| Header {
            kind: *kind,
            found: row.iter().map(|cell| headings.find(cell)).collect(),
        });
        headers.filter(Header::is_complete).max_by_key(Header::weight)
    }

    /// The same below a table, whose own rows may have words such as `Army` and `Infantry` too.
    pub fn later_header(&self, row: &StringRecord) -> Option<Header> {
        let filled = || row.iter().map(str::trim).filter(|cell| !cell.is_empty());
        if filled().any(|cell| cell.starts_with(char::is_numeric)) {
            return None;
        }
        self.header(row).filter(|header| header.columns().count() * 3 > filled().count() * 2)
    }

    /// The column that is read from each cell of a row. Says which are not, and why.
    pub fn columns(&self, header: &Header, row: &StringRecord, at: &Origin, remarks: &Remarks) -> Vec<Option<Column>> {
        let spellings = || self.0.iter().filter(|(kind, _)| *kind == header.kind).flat_map(|(_, own)| own.spellings());
        let column = |(index, found): (usize, &Option<(Column, usize)>)| {
            let heading = excerpt(row[index].trim());
            let read = match *found {
                None if heading.is_empty() => return None,
                None => Err(match did_you_mean(&heading, spellings()) {
                    hint if hint.is_empty() && matches!(header.kind, Kind::Forces | Kind::Places) => {
                        "Its heading is not known. To keep it as a note, head it `Notes` or `Owner's note`.".into()
                    }
                    hint => format!("Its heading is not known.{hint}"),
                }),
                Some((column, rank)) => match header.rival(index, column, rank) {
                    Some(other) if key(&row[other]) == key(&heading) || header.found[other] == *found => {
                        let other = excerpt(row[other].trim());
                        let why = format!("The columns `{other}` and `{heading}` hold the same thing. Take one out.");
                        return remarks.fail(at, why);
                    }
                    Some(other) => Err(format!("`{}` is read instead.", excerpt(row[other].trim()))),
                    None => header.meaning(column).map_err(String::from),
                },
            };
            read.map_err(|why| remarks.warn(at, format!("The column `{heading}` is passed over. {why}"))).ok()
        };
        header.found.iter().enumerate().map(column).collect()
    }
}

impl Header {
    fn columns(&self) -> impl Iterator<Item = Column> {
        self.found.iter().flatten().map(|(column, _)| *column)
    }

    fn has(&self, any_of: &[Column]) -> bool {
        self.columns().any(|column| any_of.contains(&column))
    }

    fn has_troop_columns(&self) -> bool {
        self.columns().any(|column| matches!(column, Column::Troop(_)))
    }

    fn has_figures(&self) -> bool {
        self.columns().any(|column| matches!(column, Column::Figure(_)))
    }

    fn is_complete(&self) -> bool {
        use Column::*;
        let has_more = |than: &[Column]| self.columns().any(|column| !than.contains(&column));
        match self.kind {
            Kind::Forces => {
                let (is_named, is_located) = (self.has(&[Title, Name]), self.has(&[Location, Aboard, X]));
                let has_troops =
                    self.has_troop_columns() || self.has(&[Troops]) || self.has(&[Type]) && self.has(&[Count]);
                has_troops && (is_named || is_located) || is_named && is_located && self.has(&[Faction])
            }
            Kind::Places => {
                self.has(&[Title]) && has_more(&[Title, Number, Note, SecretNote, Player])
                    || self.has(&[Name, Id, Number, Faction]) && self.has(&[Borders])
                    || self.has(&[X]) && self.has(&[Y]) && self.has(&[Faction])
            }
            Kind::Factions => {
                self.has(&[Title]) && has_more(&[Title])
                    || self.has(&[Name, Id]) && (self.has(&[Wars, Alliances, Owns, Colour]) || self.has_figures())
            }
            Kind::Settings => self.has(&[Setting]) && self.has(&[Value]),
        }
    }

    /// Only territories have borders, however many troops stand in them.
    pub fn weight(&self) -> (bool, usize) {
        let has_treasury = self.kind == Kind::Factions && self.has_figures();
        (self.has(&[Column::Borders]), self.columns().count() + usize::from(has_treasury))
    }

    /// Another cell that heads the same column, and does so better or earlier.
    fn rival(&self, index: usize, column: Column, rank: usize) -> Option<usize> {
        let alike =
            self.found.iter().zip(0..).filter_map(|(found, at)| Some((found.filter(|own| own.0 == column)?.1, at)));
        alike.min().filter(|best| *best < (rank, index) && !column.may_repeat()).map(|(_, at)| at)
    }

    /// What a column holds beside the others, or why it is not read.
    fn meaning(&self, column: Column) -> Result<Column, &'static str> {
        use Column::*;
        let has_ids = self.has(&[Id]) || self.kind == Kind::Forces && self.has(&[Number]);
        Ok(match (column, self.kind) {
            (Player, _) => return Err("Players and their addresses are no part of a scenario."),
            (Name, Kind::Factions) if self.has(&[Title]) => {
                return Err("It may be the player's. To give a faction an id and a name, head them `Id` and `Name`.");
            }
            (Title, Kind::Factions) => Name,
            (Title, _) if !self.has(&[Name]) => Name,
            (Title, _) if has_ids => return Err("Other columns give the id and the name."),
            (Title, _) => Id,
            (Number, Kind::Forces) if !self.has(&[Id]) => Id,
            (Faction, Kind::Places) if !self.has(&[Title, Name, Id, Number]) && self.has(&[Borders]) => Name,
            (Troops | Type | Count, _) if self.has_troop_columns() => {
                return Err("Each troop has a column of its own.");
            }
            (Troops, _) if self.has(&[Type]) && !self.has(&[Count]) => Count,
            (Count, _) if !self.has(&[Type]) => return Err("No column gives the `Type` of troop that it counts."),
            _ => column,
        })
    }
}
