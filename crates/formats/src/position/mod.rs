//! A campaign's position as plain lists, which is how it passes between spreadsheets, scenarios and worlds.
//!
//! [`import`](crate::import) makes one from sheets, and [`write_out`] from a world. Nothing here judges a position:
//! it is written as a scenario, and what the scenario's reader finds is laid to the rows that it came from.

pub(crate) mod columns;
mod scenario;
mod workbook;
mod world;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use daymarch_engine::model::{Grid, Polygon, Stance, Tags, Troops, Words};
use daymarch_engine::{Ruleset, World};

use crate::games::Game;
use crate::scenario::Aim;
use crate::{Defect, ruleset};

/// How a campaign begins, beyond what its map says.
#[derive(Clone, Debug, Default)]
pub struct Start {
    /// The first open turn.
    pub turn: Option<u32>,
    /// Whether everyone knows the geography.
    pub known: bool,
    /// The map's picture, by its path from the scenario.
    pub picture: Option<String>,
}

/// The row that something was read from.
#[derive(Clone, Default, PartialEq, Eq)]
pub(crate) struct Origin {
    pub file: Arc<str>,
    pub line: u32,
}

impl Origin {
    pub fn remark(&self, message: impl Into<String>) -> Defect {
        Defect { file: self.file.to_string(), line: self.line, message: message.into() }
    }
}

/// Places and factions are referred to by their positions in its lists.
pub(crate) struct Position<'r> {
    pub rules: &'r Ruleset,
    /// What the scenario gives as its `ruleset`.
    pub ruleset: String,
    pub settings: Settings,
    /// With each cell's terrain. `None` is a hole.
    pub grid: Option<(Grid, Vec<Option<Words>>)>,
    /// Every territory, or those places of a grid of which something is said.
    pub places: Vec<Site>,
    pub factions: Vec<Side>,
    pub units: Vec<Force>,
}

#[derive(Default)]
pub(crate) struct Settings {
    pub origin: Origin,
    pub start: Start,
    pub no_fog: bool,
    pub picture_for_all: bool,
    pub briefing: String,
    pub victory: Vec<String>,
}

/// What places, factions and units all have.
#[derive(Default)]
pub(crate) struct Entry {
    pub origin: Origin,
    pub id: String,
    pub name: String,
    /// By their positions in the ruleset.
    pub values: BTreeMap<usize, i32>,
    pub traits: Tags,
    pub note: String,
    pub secret_note: String,
}

impl Entry {
    fn has_notes(&self) -> bool {
        !(self.note.is_empty() && self.secret_note.is_empty())
    }
}

#[derive(Default)]
pub(crate) struct Site {
    pub entry: Entry,
    pub terrain: Words,
    pub value: u32,
    pub position: Option<[i32; 2]>,
    pub outline: Arc<[Polygon]>,
    pub owner: Option<usize>,
    /// These need be listed on only one side.
    pub borders: Vec<usize>,
    pub rivers: Vec<usize>,
    pub roads: Vec<usize>,
}

#[derive(Default)]
pub(crate) struct Side {
    pub entry: Entry,
    pub colour: String,
    pub briefing: String,
    pub stances: BTreeMap<usize, Stance>,
    pub shares: Vec<usize>,
}

pub(crate) struct Force {
    pub entry: Entry,
    pub faction: usize,
    pub post: Post,
    pub troops: Troops,
    pub arrives: Option<u32>,
}

pub(crate) enum Post {
    At(usize),
    /// By the carrier's id.
    Aboard(String),
}

impl Force {
    /// Gives these units the lowest numbers that no id begins with, and says what each has become.
    pub fn renumber(all: &mut [Self], ids: Vec<String>) -> BTreeMap<String, String> {
        let taken: BTreeSet<_> = all.iter().filter_map(|force| force.entry.id.split('-').next()).collect();
        let free = (1_u32..).map(|number| number.to_string()).filter(|number| !taken.contains(number.as_str()));
        let numbers: BTreeMap<_, _> = ids.into_iter().zip(free).collect();
        for Self { entry, post, .. } in all {
            let carrier = if let Post::Aboard(carrier) = post { Some(carrier) } else { None };
            for id in carrier.into_iter().chain([&mut entry.id]) {
                numbers.get(id).into_iter().for_each(|number| id.clone_from(number));
            }
        }
        numbers
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Scenario,
    Workbook,
}

#[derive(Debug)]
pub struct Written {
    /// Each with its name: the scenario or the workbook, and then the ruleset unless that is built in.
    pub files: Vec<(String, Vec<u8>)>,
    /// What the game master should know: what is left out, and what will not import as it is.
    pub notes: Vec<String>,
}

/// Writes what the game master sees of a world, but never its seed. Files are named after `stem`, and `picture` is what
/// they call the map's, with whether the players get it. The error is a sentence on why the world does not fit into a workbook.
pub fn write_out(
    world: &World,
    aim: &Aim,
    stem: &str,
    picture: Option<(String, bool)>,
    format: Format,
) -> Result<Written, String> {
    let rules = world.rules();
    let is_same = |game: &&Game| ruleset::read(&game.ruleset()).is_ok_and(|own| own.source == rules.source);
    let built_in = Game::find(&rules.id).ok().filter(is_same);
    let ruleset = built_in.map_or_else(|| format!("{stem}.ruleset.toml"), |game| game.id.into());

    let (mut position, mut notes) = world::position(world, aim, ruleset.clone());
    if let Some((name, is_for_all)) = picture {
        position.settings.start.picture = Some(name);
        position.settings.picture_for_all = is_for_all && !world.is_map_known();
    }
    if format == Format::Workbook && position.places.iter().any(|site| !site.outline.is_empty()) {
        notes.push("A workbook has no outlines of territories. To keep them, write a scenario.".into());
    }
    let scenario = position.scenario();
    let main = match format {
        Format::Scenario => (format!("{stem}.toml"), scenario.text.clone().into_bytes()),
        Format::Workbook => (format!("{stem}.xlsx"), workbook::write(&position)?),
    };
    let defects = scenario.check(rules).err().into_iter().flat_map(|defects| defects.0);
    notes.extend(defects.map(|defect| format!("Mend this before it is imported: {}", defect.message)));
    let own_rules = built_in.is_none().then(|| (ruleset, rules.source.clone().into_bytes()));
    Ok(Written { files: [main].into_iter().chain(own_rules).collect(), notes })
}
