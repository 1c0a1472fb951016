//! Finding the setup of the ruleset that a user names.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use daymarch_engine::Ruleset;

use super::{Setup, derive, file, inherit};
use crate::defect::unknown;
use crate::games::{Game, find_ruleset};
use crate::{Defects, Source, files, ruleset};

/// The ruleset that a scenario is made for. One that comes from a `&str` is a built-in game's id, and never a path.
#[derive(Clone)]
pub struct RulesetChoice(Choice);

#[derive(Clone)]
enum Choice {
    Id(String),
    Read(Arc<Setup>),
}

impl From<&str> for RulesetChoice {
    fn from(id: &str) -> Self {
        Self(Choice::Id(id.to_owned()))
    }
}

impl fmt::Debug for RulesetChoice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Choice::Id(id) => id.fmt(f),
            Choice::Read(setup) => setup.name.fmt(f),
        }
    }
}

impl RulesetChoice {
    /// A ruleset's text, with any changes to its setup. The scenario calls the ruleset by the source's name.
    pub fn read(ruleset: &Source, changes: Option<&Source>) -> Result<Self, Defects> {
        let setup = amended(of_source(ruleset)?, changes)?;
        Ok(Self(Choice::Read(Arc::new(Setup { name: ruleset.name.clone(), ..setup }))))
    }

    /// A built-in id or the path of a file, with any changes to its setup, and the `board` to generate.
    ///
    /// The scenario names a file by its path from where the `scenario` will be saved, or else by its absolute path.
    pub fn open(
        name: &str,
        changes: Option<&Source>,
        board: Option<&str>,
        scenario: Option<&Path>,
    ) -> Result<Self, Defects> {
        let source = find_ruleset(name, Path::new("")).map_err(|why| Defects::one("--ruleset", 0, why))?;
        let mut setup = amended(of_source(&source)?, changes)?;
        if let Some(word) = board {
            let boards = &setup.rules.boards;
            let found = boards.iter().find(|board| board.word().eq_ignore_ascii_case(word));
            let why = || unknown("board for this ruleset", word, boards.iter().map(|board| board.word()));
            setup.board = *found.ok_or_else(|| Defects::one("--board", 0, why()))?;
        }
        if let Some(path) = &source.path {
            let name = files::reference(path, scenario).map_err(|why| Defects::one(&source.name, 0, why))?;
            // A bare name would be taken for the built-in game's.
            setup.name = if Game::find(&name).is_ok() { format!("./{name}") } else { name };
        }
        Ok(Self(Choice::Read(Arc::new(setup))))
    }

    /// The setup, or a sentence that says why there is none.
    pub(crate) fn setup(&self) -> Result<Arc<Setup>, String> {
        match &self.0 {
            Choice::Id(id) => built_in(Game::find(id)?).map(Arc::new).map_err(|defects| defects.to_string()),
            Choice::Read(setup) => Ok(setup.clone()),
        }
    }
}

impl Setup {
    /// For a running campaign, whose ruleset no longer says what it extends, and may have been revised.
    pub fn of(rules: &Ruleset) -> Self {
        match Game::find(&rules.id).ok().and_then(|game| built_in(game).ok()) {
            Some(game) => inherit::setup(&game, rules.clone()),
            None => derive::setup(rules.clone()),
        }
    }
}

fn built_in(game: &Game) -> Result<Setup, Defects> {
    file::whole(&game.setup(), ruleset::read(&game.ruleset())?)
}

fn of_source(source: &Source) -> Result<Setup, Defects> {
    let as_game = |source: &Source| Game::find(&source.name).ok().filter(|game| game.ruleset().text == source.text);
    if let Some(game) = as_game(source) {
        return built_in(game);
    }

    let rules = ruleset::read(source)?;
    if rules.boards.is_empty() || rules.vocabulary.terrain.is_empty() || rules.vocabulary.troops.is_empty() {
        return Err(Defects::one(
            &source.name,
            0,
            "A scenario needs a ruleset with a board, a terrain word and a troop.",
        ));
    }
    Ok(match ruleset::lineage::trace(source)?.iter().rev().find_map(as_game) {
        Some(game) => inherit::setup(&built_in(game)?, rules),
        None => derive::setup(rules),
    })
}

fn amended(setup: Setup, changes: Option<&Source>) -> Result<Setup, Defects> {
    match changes {
        Some(changes) => file::amend(changes, setup),
        None => Ok(setup),
    }
}
