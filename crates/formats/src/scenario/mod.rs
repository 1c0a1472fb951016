//! Scenario files: a ruleset, a map, factions and units. `docs/scenarios.md` is their reference.

mod aim;
mod factions;
mod map;
pub(crate) mod soundness;
mod units;

use std::path::Path;
use std::sync::Arc;

use daymarch_engine::state::{Parts, SparseState};
use daymarch_engine::{Dice, Id, Ruleset, World};

use crate::document::{self, Node, Table};
use crate::{Defect, Defects, Source, composed, games, ruleset, toml_bounds};

pub use self::aim::Aim;
use self::factions::Factions;
pub(crate) use self::map::place;

pub(crate) const KEYS: &[&str] = &["ruleset", "seed", "fog", "briefing", "victory", "map", "faction", "unit"];

/// Gives the text of the ruleset that a scenario names, or a sentence that says why not.
pub type Library<'a> = &'a dyn Fn(&str) -> Result<Source, String>;

/// A scenario with no defects.
#[derive(Clone)]
pub struct Scenario {
    parts: Parts,
    pub seed: Option<u64>,
    pub aim: Aim,
    /// What is allowed, but probably not meant.
    pub warnings: Vec<Defect>,
}

impl Scenario {
    pub fn read(source: &Source, library: Library<'_>) -> Result<Self, Defects> {
        let (scenario, warnings) = document::read(source, |root| Self::from_table(root.table(KEYS)?, library))?;
        Ok(Self { warnings, ..scenario })
    }

    /// Reads a file, whose ruleset is built in or lies at a path relative to it.
    pub fn open(path: &Path) -> Result<Self, Defects> {
        Self::read(&Source::read(path)?, &|name| games::find_ruleset(name, path.parent().unwrap_or(path)))
    }

    /// About the most memory that [`read`](Self::read) takes. A file that is past a limit takes little.
    pub fn memory(source: &Source) -> usize {
        /// A character of a map's rows is a place.
        const PLACE: usize = 8;
        let length = source.text.len();
        toml_bounds::check(&source.text).map_or(length, |parsing| parsing + length * PLACE)
    }

    /// What the file gives as its `ruleset`, if it can be read that far.
    pub fn ruleset_name(source: &Source) -> Option<String> {
        let name =
            |root: Node<'_>| Some(root.entries().iter().find(|entry| entry.key == "ruleset")?.text()?.to_owned());
        document::read(source, name).ok().map(|(name, _)| name)
    }

    pub(crate) fn from_table(file: Table<'_>, library: Library<'_>) -> Option<Self> {
        let seed = file.get("seed").and_then(|seed| seed.number(0..=u64::MAX));
        let fog = file.get("fog").and_then(|fog| fog.flag()).unwrap_or(true);
        let (map, rules) = (file.need("map"), file.need("ruleset").and_then(|name| named_ruleset(name, library))?);
        let board = map.and_then(|map| map::read(map, &rules));
        let Factions { factions, owners, shares, briefings } = factions::read(file, &rules, board.as_ref());
        let aim = aim::read(file, board.as_ref(), briefings);
        let units = units::read(file, &rules, board.as_ref(), &factions);
        let sparse = map.zip(board.as_ref()).map(|(map, board)| map::stocks(map, &rules, board)).unwrap_or_default();
        let sparse = SparseState { shares: shares.into_iter().collect(), ..sparse };
        let parts = Parts {
            rules,
            board: board?,
            fog,
            turn: 0,
            factions,
            knowledge: Vec::new(),
            owners,
            units: Vec::new(),
            sparse,
        };
        Some(Self { parts: units::deploy(&units, parts), seed, aim, warnings: Vec::new() })
    }

    pub fn rules(&self) -> &Arc<Ruleset> {
        &self.parts.rules
    }

    /// The dice for play without a server: those of `seed`, else of the scenario's own, else of 0.
    pub fn dice(&self, seed: Option<u64>) -> Dice {
        Dice::from_seed(seed.or(self.seed).unwrap_or(0))
    }

    /// The world at the start of turn 1.
    pub fn begin(self, dice: Dice) -> World {
        daymarch_engine::turn::begin(self.parts, dice)
    }
}

fn named_ruleset(name: Node<'_>, library: Library<'_>) -> Option<Arc<Ruleset>> {
    let source = library(name.text()?).map_or_else(|why| name.fail(why), Some)?;
    name.adopt(ruleset::read(&source)).map(Arc::new)
}

/// An id that the file declares. A bad one is noted and kept, so that references to it still hold.
fn new_id(table: Table<'_>) -> Option<Id> {
    let node = table.need("id")?;
    let id = Id::new(&composed(node.label()?));
    node.check(soundness::id(&id));
    Some(id)
}

/// A free-text name.
fn name(table: Table<'_>) -> Option<String> {
    let node = table.get("name")?;
    let name = composed(node.text()?);
    node.check(soundness::name(&name))?;
    Some(name.into_owned())
}
