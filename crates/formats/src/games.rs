//! The games that are built into the binary.

use std::path::Path;

use daymarch_text::did_you_mean;

use crate::Source;
use crate::defect::excerpt;
use crate::source::locate;

pub struct Game {
    pub id: &'static str,
    ruleset: &'static str,
    demo: &'static str,
    setup: &'static str,
}

macro_rules! game {
    ($id:literal) => {
        Game {
            id: $id,
            ruleset: include_str!(concat!("../../../games/", $id, "/ruleset.toml")),
            demo: include_str!(concat!("../../../games/", $id, "/demo.toml")),
            setup: include_str!(concat!("../../../games/", $id, "/setup.toml")),
        }
    };
}

pub const GAMES: &[Game] = &[
    game!("peoples-tactics"),
    game!("medokh"),
    game!("old-world"),
    game!("conquer"),
    game!("napoleonic"),
    game!("hex-and-counter"),
    game!("world-war"),
];

impl Game {
    /// The game with this id, or a sentence for whoever asked for it.
    pub fn find(id: &str) -> Result<&'static Self, String> {
        GAMES.iter().find(|game| game.id.eq_ignore_ascii_case(id)).ok_or_else(|| {
            let ids: Vec<_> = GAMES.iter().map(|game| game.id).collect();
            format!(
                "There is no built-in ruleset `{}`.{} Built in: {}.",
                excerpt(id),
                did_you_mean(id, &ids),
                ids.join(", ")
            )
        })
    }

    pub fn ruleset(&self) -> Source {
        Source::new(self.id, self.ruleset)
    }

    pub fn demo(&self) -> Source {
        Source::new(format!("the {} demo", self.id), self.demo)
    }

    pub(crate) fn setup(&self) -> Source {
        Source::new(format!("the {} setup", self.id), self.setup)
    }
}

/// Finds the ruleset that a scenario names: a built-in one, or else a file relative to `folder`.
pub fn find_ruleset(name: &str, folder: &Path) -> Result<Source, String> {
    Game::find(name).map(Game::ruleset).or_else(|not_built_in| {
        let path = locate(folder, name);
        if !path.exists() && !name.contains(['.', '/', '\\']) {
            return Err(not_built_in);
        }
        Source::read_named(&path)
    })
}
