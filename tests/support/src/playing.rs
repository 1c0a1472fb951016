//! Setting up worlds from text, and playing order text on them.

use std::path::{Path, PathBuf};

use daymarch_engine::turn::Resolution;
use daymarch_engine::{Command, Dice, Id, Job, Place, Unit, World};
use daymarch_formats::edits::{self, Edited};
use daymarch_formats::orders::{Author, Intake};
use daymarch_formats::{Defects, Scenario, Source, games};

pub fn dice() -> Dice {
    Dice::from_seed(1)
}

/// Where the small games that are not built in lie.
pub fn small_games() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../games/all/cases")
}

pub fn scenario(text: &str) -> Result<Scenario, Defects> {
    Scenario::read(&Source::new("scenario.toml", text), &|name| match name.strip_prefix("mix-") {
        Some(seed) => Ok(crate::random::mix(seed.parse().unwrap()).0),
        None => games::find_ruleset(name, &small_games()),
    })
}

pub fn world(text: &str) -> World {
    scenario(text).unwrap_or_else(|defects| panic!("{defects}\n{text}")).begin(dice())
}

pub fn commands(world: &World, orders: &str) -> Vec<Command> {
    let mut intake = Intake::new(None, world.turn(), Author::Anyone);
    intake.add_text(&Source::new("orders", orders));
    intake.commands
}

pub fn turn(world: &World, orders: &str) -> Resolution {
    Job::whole_turn(&world.rules().turn, commands(world, orders)).play(world.clone(), dice())
}

/// Carries orders out at once, and leaves the turn open.
pub fn at_once(world: &World, orders: &str) -> Resolution {
    Job::live(commands(world, orders)).play(world.clone(), dice())
}

pub fn edit(world: &World, edits: &str) -> Result<Edited, Defects> {
    edits::apply(world.clone(), &Source::new("edits", edits), dice())
}

pub fn edited(world: &World, edits: &str) -> World {
    edit(world, edits).unwrap_or_else(|defects| panic!("{defects}\n{edits}")).world
}

pub fn unit<'w>(world: &'w World, id: &str) -> &'w Unit {
    world.unit(world.find_unit(&Id::new(id)).unwrap())
}

pub fn place(world: &World, id: &str) -> Place {
    world.board().find(id).unwrap()
}
