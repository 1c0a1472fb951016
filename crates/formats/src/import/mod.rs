//! Converting other programs' maps into playable scenarios. `docs/maps.md` is the reference.

mod guess;
mod naming;
mod sheet;
mod starts;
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
use self::xml::Xml;
use crate::defect::excerpt;
use crate::draft::{Setup, Sketch, Strength};
use crate::games::GAMES;
use crate::source::{locate, not_plain};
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

/// Makes a scenario from a map whose content tells its format.
///
/// Tilesets and positions are read from near the map, if it was read from a file.
pub fn import(map: &Source, ruleset: impl Into<RulesetChoice>, table: Option<&Source>) -> Result<Imported, Defects> {
    let setup = ruleset.into().setup().map_err(|why| Defects::one(&map.name, 0, why))?;
    let mut context = Context { map, table, setup: &setup, warnings: Vec::new(), guessed: None };
    let scenario = context.convert()?;
    context.warnings.sort_by_key(|warning| warning.line);
    Ok(Imported { scenario, table: context.guessed.filter(|_| table.is_none()), warnings: context.warnings })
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
            Some(_) => sheet::sketch(self)?,
        };
        self.settle(sketch)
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
        let rules = &self.setup.rules;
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
        Err(self.refuse(format!("This map's board is {}, and that of {} is {own}. {advice}", board.word(), rules.name)))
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

/// The first few of a list, for a message.
fn some_of(items: impl IntoIterator<Item = String>) -> String {
    const MOST: usize = 12;
    let items: Vec<_> = items.into_iter().collect();
    match items.len() {
        ..=MOST => items.join(", "),
        all => format!("{} and {} more", items[..MOST].join(", "), all - MOST),
    }
}
