//! Scenario files: a ruleset, a map, factions and units. `docs/scenarios.md` is their reference.

mod aim;
mod backdrop;
mod factions;
mod map;
pub(crate) mod outlines;
pub(crate) mod soundness;
mod units;

use std::path::Path;
use std::sync::Arc;

use daymarch_engine::model::Notes;
use daymarch_engine::state::{Chart, Parts, SparseState};
use daymarch_engine::{Dice, Id, Ruleset, World};

use crate::document::{self, Node, Table};
use crate::limits::FIGURE;
use crate::{Defect, Defects, Source, composed, games, ruleset, toml_bounds};

pub use self::aim::Aim;
pub use self::backdrop::Backdrop;
use self::factions::Factions;
pub(crate) use self::map::place;

pub(crate) const KEYS: &[&str] = &["ruleset", "turn", "seed", "fog", "briefing", "victory", "map", "faction", "unit"];

/// Gives the text of the ruleset that a scenario names, or a sentence that says why not.
pub type Library<'a> = &'a dyn Fn(&str) -> Result<Source, String>;

/// A scenario with no defects.
#[derive(Clone)]
pub struct Scenario {
    parts: Parts,
    pub seed: Option<u64>,
    pub aim: Aim,
    pub backdrop: Option<Backdrop>,
    /// What is allowed, but probably not meant.
    pub warnings: Vec<Defect>,
}

/// A scenario's `ruleset` and `map.picture`, as they are written.
#[derive(Default)]
pub struct References {
    pub ruleset: Option<String>,
    pub picture: Option<String>,
}

impl Scenario {
    pub fn read(source: &Source, library: Library<'_>) -> Result<Self, Defects> {
        let (scenario, warnings) = document::read(source, |root| {
            let file = root.table(KEYS)?;
            let turn = file.get("turn").and_then(|turn| turn.number(1..=FIGURE)).unwrap_or(1);
            Self::from_table(file, turn, source, library)
        })?;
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
        Self::references(source).ruleset
    }

    /// What the file says of other files, if it can be read that far.
    pub fn references(source: &Source) -> References {
        fn entry<'d>(table: Node<'d>, key: &str) -> Option<Node<'d>> {
            table.is_table().then(|| table.entries().into_iter().find(|entry| entry.key == key))?
        }
        let text = |node: Option<Node<'_>>| node.filter(Node::is_text)?.text().map(str::to_owned);
        let references = |root: Node<'_>| {
            let picture = entry(root, "map").and_then(|map| entry(map, "picture"));
            Some(References { ruleset: text(entry(root, "ruleset")), picture: text(picture) })
        };
        document::read(source, references).map(|(references, _)| references).unwrap_or_default()
    }

    /// `turn` is the first open one.
    pub(crate) fn from_table(file: Table<'_>, turn: u32, source: &Source, library: Library<'_>) -> Option<Self> {
        let seed = file.get("seed").and_then(|seed| seed.number(0..=u64::MAX));
        let fog = file.get("fog").and_then(|fog| fog.flag()).unwrap_or(true);
        let (map, rules) = (file.need("map"), file.need("ruleset").and_then(|name| named_ruleset(name, library))?);
        let map = map.and_then(|map| map.table(map::KEYS));
        let board = map.and_then(|map| map::read(map, &rules));
        let Factions { factions, owners, shares, briefings } = factions::read(file, &rules, board.as_ref());
        let aim = aim::read(file, turn, board.as_ref(), briefings);
        let units = units::read(file, turn, &rules, board.as_ref(), &factions);
        let sparse = map.zip(board.as_ref()).map(|(map, board)| map::contents(map, &rules, board)).unwrap_or_default();
        let is_known = map.is_some_and(|map| map.flag("known"));
        let chart = (is_known && fog).then(|| Chart { turn: turn - 1, ..Chart::default() });
        let sparse = SparseState { shares: shares.into_iter().collect(), chart, ..sparse };
        let parts = Parts {
            rules,
            board: board?,
            fog,
            turn,
            factions,
            knowledge: Vec::new(),
            owners,
            units: Vec::new(),
            sparse,
        };
        let folder = source.path.as_deref().map(|path| path.parent().unwrap_or(path));
        let backdrop = backdrop::read(map?, &parts, folder);
        Some(Self { parts: units::deploy(&units, parts), seed, aim, backdrop, warnings: Vec::new() })
    }

    pub fn rules(&self) -> &Arc<Ruleset> {
        &self.parts.rules
    }

    /// The dice for play without a server: those of `seed`, else of the scenario's own, else of 0.
    pub fn dice(&self, seed: Option<u64>) -> Dice {
        Dice::from_seed(seed.or(self.seed).unwrap_or(0))
    }

    /// The world at the start of its first turn.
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

/// The `note` and the `secret_note` of a unit or a place.
fn notes(table: Table<'_>) -> Notes {
    let note = |key| table.get(key).and_then(|node| node.check(soundness::note(node.text()?))).unwrap_or_default();
    Notes::new(note("note"), note("secret_note"))
}
