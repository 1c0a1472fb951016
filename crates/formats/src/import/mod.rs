//! Converting other programs' maps, and spreadsheets, into playable scenarios. `docs/maps.md` and
//! `docs/spreadsheets.md` are the reference.

mod guess;
mod naming;
mod starts;
mod tables;
mod terrain_grid;
mod tiled;
mod tiles;
mod triplea;
mod wesnoth;
mod xml;
mod xml_bounds;

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use daymarch_engine::model::{BoardKind, Shape, Words};

use self::starts::FEWEST_FACTIONS;
use self::tables::Book;
use self::terrain_grid::Legend;
use self::xml::Xml;
use crate::defect::excerpt;
use crate::draft::{Setup, Sketch, Strength};
use crate::games::GAMES;
use crate::limits::SHEET_CELLS;
use crate::position::Start;
use crate::source::{locate, not_plain};
use crate::spreadsheet::Sheet;
use crate::spreadsheet::workbook::{self, Worksheet};
use crate::{Defect, Defects, RulesetChoice, Source, ruleset};

/// How far a faction's land reaches from its start.
const HOMELAND: u32 = 4;

#[derive(Clone, Debug)]
pub struct Imported {
    /// The scenario, as TOML.
    pub scenario: String,
    /// The terrain table that was guessed, if none was given and the format has no built-in one.
    pub table: Option<String>,
    /// What had to be guessed or left out.
    pub warnings: Vec<Defect>,
}

/// What every format's importer works with.
struct Context<'a> {
    map: &'a Source,
    table: Option<&'a Source>,
    setup: &'a Setup,
    warnings: Vec<Defect>,
    guessed: Option<String>,
}

/// The files that one scenario is made from: a map, or any number of sheets and workbooks.
#[derive(Default)]
pub struct Files {
    /// The name of the first.
    name: String,
    texts: Vec<Source>,
    worksheets: Vec<Worksheet>,
    defects: Vec<Defect>,
}

impl Files {
    /// `path` is where it was read from, if it was.
    pub fn add(&mut self, name: &str, data: &[u8], path: Option<&Path>) {
        if self.name.is_empty() {
            self.name = name.into();
        }
        if !workbook::is_workbook(data) {
            let mut text = Source::decode(name, data);
            text.path = path.map(Path::to_owned);
            return self.texts.push(text);
        }
        match workbook::read(name, data) {
            Ok(sheets) => self.worksheets.extend(sheets),
            Err(defect) => self.defects.push(defect),
        }
    }

    /// About the most memory that [`import`](Self::import) takes.
    pub fn memory(&self) -> usize {
        /// For a cell's record, and for its part of the scenario as that is read again.
        const CELL: usize = 512;
        const BYTE: usize = 16;
        let of_text = |text: &Source| text.text.len() * BYTE + text.text.len().min(SHEET_CELLS) * CELL;
        let rows = self.worksheets.iter().flat_map(|sheet| &sheet.rows);
        rows.map(|(_, row)| row.len() * CELL + row.as_slice().len() * BYTE).chain(self.texts.iter().map(of_text)).sum()
    }

    pub fn import(self, ruleset: impl Into<RulesetChoice>, table: Option<&Source>, start: &Start) -> Outcome {
        if !self.defects.is_empty() {
            return Err(Defects(self.defects));
        }
        convert(&self.name, &self.texts, &self.worksheets, ruleset.into(), table, start)
    }
}

type Outcome = Result<Imported, Defects>;

/// Makes a scenario from a map whose content tells its format.
///
/// Tilesets and positions are read from near the map, if it was read from a file.
pub fn import(map: &Source, ruleset: impl Into<RulesetChoice>, table: Option<&Source>) -> Outcome {
    convert(&map.name, std::slice::from_ref(map), &[], ruleset.into(), table, &Start::default())
}

/// `name` is what a remark on all of the files is laid to.
fn convert(
    name: &str,
    texts: &[Source],
    worksheets: &[Worksheet],
    ruleset: RulesetChoice,
    table: Option<&Source>,
    start: &Start,
) -> Outcome {
    let setup = &*ruleset.setup().map_err(|why| Defects::one(name, 0, why))?;
    let lone = if let ([only], []) = (texts, worksheets) { Some(only) } else { None };
    let is_markup = lone.is_some_and(|map| map.text.trim_start().starts_with(['<', '{']));
    let book = Book::new(if is_markup { &[] } else { texts }, worksheets, setup);
    if let Some(map) = lone.filter(|_| !book.has_tables()) {
        return Context { map, table, setup, warnings: Vec::new(), guessed: None }.finish(start, Context::convert);
    }

    let garbled: Vec<_> = texts.iter().filter_map(|text| text.check_text().err()).collect();
    if !garbled.is_empty() {
        return Err(Defects(garbled));
    }
    let legend = Legend::read(table, setup)?;
    if book.has_tables() {
        return book.import(name, legend, start);
    }
    let (sheet, warnings) = book.lone_grid(&legend).ok_or_else(|| Defects::one(name, 0, "No sheet shows anything."))?;
    let map = Source::new(sheet.name(), "");
    Context { map: &map, table, setup, warnings, guessed: None }.finish(start, |context| {
        let sketch = context.grid(sheet)?;
        context.settle(sketch)
    })
}

impl Imported {
    /// Writes the guessed table beside the scenario, unless a file is there already. Gives a note
    /// for the game master, if there was a table.
    pub fn leave_table(&self, scenario: &Path) -> Option<Defect> {
        let (table, path) = (self.table.as_ref()?, scenario.with_extension("terrain.toml"));
        let message = match File::create_new(&path).and_then(|mut file| file.write_all(table.as_bytes())) {
            Ok(()) => "The terrain was guessed. Edit this table, and import again with `--terrain`.".to_owned(),
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
                "This table was neither used nor replaced. To use it, import again with `--terrain`.".to_owned()
            }
            Err(error) => format!("The table of guesses cannot be written: {error}."),
        };
        Some(Defect { file: path.display().to_string(), line: 0, message })
    }
}

impl Context<'_> {
    fn finish(mut self, start: &Start, draft: impl FnOnce(&mut Self) -> Result<String, Defects>) -> Outcome {
        let scenario = start.added_to(&draft(&mut self)?);
        self.warnings.sort_by_key(|warning| warning.line);
        Ok(Imported { scenario, table: self.guessed.filter(|_| self.table.is_none()), warnings: self.warnings })
    }

    fn convert(&mut self) -> Result<String, Defects> {
        let map = self.map;
        let stranger =
            |what: &str| Defects::one(&map.name, 0, format!("This is {what}, not a Tiled, TripleA or Wesnoth map."));
        if let Some(why) = not_plain(&map.text) {
            return Err(self.refuse(why));
        }
        if map.text.chars().any(|c| c.is_ascii_control() && !c.is_whitespace()) {
            return Err(stranger("binary data, or text that must be saved as UTF-8"));
        }
        map.check_text()?;
        let sketch = match map.text.trim_start().chars().next() {
            None => return Err(stranger("an empty file")),
            Some('[') => return Err(stranger("a JSON list, TOML or WML")),
            Some('{') => tiled::from_json(self)?,
            Some('<') => {
                let xml = Xml::parse(map)?;
                match xml.root().name() {
                    "map" => tiled::from_xml(self, xml.root())?,
                    "game" => return triplea::scenario(self, xml.root()),
                    "tileset" => return Err(stranger("a tileset")),
                    other => return Err(stranger(&format!("XML that begins with `<{}>`", excerpt(other)))),
                }
            }
            Some(_) if wesnoth::is_map(&map.text) => wesnoth::sketch(self)?,
            Some(_) => self.grid(Sheet::text(map))?,
        };
        self.settle(sketch)
    }

    fn grid(&mut self, sheet: Sheet<'_>) -> Result<Sketch, Defects> {
        let (sketch, guessed) = terrain_grid::sketch(sheet, &Legend::read(self.table, self.setup)?, None)?;
        self.guessed = Some(guessed);
        Ok(sketch)
    }

    fn settle(&mut self, mut sketch: Sketch) -> Result<String, Defects> {
        self.need_board(BoardKind::of(&Shape::Grid(sketch.grid)))?;
        if sketch.terrain.iter().all(Option::is_none) {
            return Err(self.refuse("The map has no places: every cell is a hole."));
        }
        if sketch.starts.len() < FEWEST_FACTIONS {
            sketch.starts.extend(starts::spread(&sketch, self.setup));
        }
        if sketch.starts.len() < FEWEST_FACTIONS {
            return Err(self.refuse("The map has no room for two factions: it has only one place."));
        }
        if self.setup.navigable == Words::NONE && starts::are_parted(&sketch, self.setup) {
            self.warn("No way over land joins all the starts, and the game has no ships. `--terrain` can open one.");
        }
        Ok(sketch.into_scenario(self.setup, HOMELAND, Strength::Starting))
    }

    fn need_board(&self, board: BoardKind) -> Result<(), Defects> {
        fitting_board(board, self.setup).map_err(|why| self.refuse(why))
    }

    /// A file that the map refers to, by its path from the map's folder, or a sentence that says why not.
    fn beside(&self, name: &str) -> Result<Source, String> {
        let map = self.map.path.as_ref().ok_or("The map is in no folder.")?;
        Source::read_named(&locate(map.parent().unwrap_or(map), name))
    }

    fn refuse(&self, message: impl Into<String>) -> Defects {
        Defects::one(&self.map.name, 0, message)
    }

    fn warn(&mut self, message: impl Into<String>) {
        self.warnings.push(Defect { file: self.map.name.clone(), line: 0, message: message.into() });
    }
}

/// A sentence, if the game is not played on such a board.
fn fitting_board(board: BoardKind, setup: &Setup) -> Result<(), String> {
    let rules = &setup.rules;
    if rules.boards.contains(&board) {
        return Ok(());
    }
    let fitting =
        GAMES.iter().filter(|game| ruleset::read(&game.ruleset()).is_ok_and(|rules| rules.boards.contains(&board)));
    let advice = match &fitting.map(|game| game.id).collect::<Vec<_>>()[..] {
        [] => "No built-in ruleset has that board.".to_owned(),
        ids => format!("Built-in rulesets that have it: {}.", ids.join(", ")),
    };
    let own = rules.boards.iter().map(|board| board.word()).collect::<Vec<_>>().join(" or ");
    Err(format!("This map's board is {}, and that of {} is {own}. {advice}", board.word(), rules.name))
}

/// The first few of a list, for a message.
fn some_of(items: impl IntoIterator<Item = String>) -> String {
    const MOST: usize = 12;
    let items: Vec<_> = items.into_iter().collect();
    match items.len() {
        ..=MOST => items.join(", "),
        all => format!("{} and {} more", items[..MOST].join(", "), all - MOST),
    }
}
