//! The commands that need no server.

mod checking;
mod drafting;
mod playing;
mod rules;

use std::path::Path;

use daymarch_engine::{Id, Lens, Refusal, World};
use daymarch_formats::answers::AnswerFile;
use daymarch_formats::generate::Recipe;
use daymarch_formats::scenario::Backdrop;
use daymarch_formats::wording::Worded;
use daymarch_formats::{Scenario, Source};

use crate::args::Offline;
use crate::output::{self, Output};

pub fn run(command: Offline, out: Output) -> anyhow::Result<()> {
    match command {
        Offline::Validate { file } => checking::validate(&file, out),
        Offline::Rules { ruleset } => rules::print(&ruleset, out),
        Offline::Test { paths } => checking::test(&paths, out),
        Offline::Resolve { scenario, orders, answers, seed } => {
            let file =
                answers.as_ref().map(|path| AnswerFile::read(&Source::read(path)?)).transpose()?.unwrap_or_default();
            let played = playing::resolve(open(&scenario)?, &orders, &file, seed)?;
            // A mistyped id would otherwise pass for an answer that was given.
            for question in played.resolution.questions.iter().filter(|_| answers.is_some()) {
                output::warn(
                    file.remark(&question.id, format!("`{}` has no answer, and got its default.", question.id)),
                );
            }
            let waits = |id: &str| played.resolution.waiting.iter().any(|question| question.id == id);
            for result in file.results().iter().filter(|result| waits(&result.question)) {
                output::warn(
                    file.remark_on(result, format!("Turn {} is not played, so the battle still waits.", result.turn)),
                );
            }
            played.show(out)
        }
        Offline::Simulate { scenario, turns, seed, victory } => {
            playing::simulate(open(&scenario)?, turns, seed, victory)?.show(out)
        }
        Offline::Import { files, draft, start, terrain } => {
            drafting::import(&files, terrain.as_deref(), start, &draft, out)
        }
        Offline::Generate { draft, board, size: (width, height), factions, units, seed } => {
            let ruleset = drafting::ruleset(&draft, board.as_deref())?;
            drafting::generate(&Recipe { ruleset, width, height, factions, units, seed }, &draft, out)
        }
    }
}

fn open(path: &Path) -> anyhow::Result<Scenario> {
    let scenario = Scenario::open(path)?;
    scenario.warnings.iter().for_each(output::warn);
    Ok(scenario)
}

/// A scenario's world at the start of its first turn, and its map's picture.
pub fn initial_world(path: &Path) -> anyhow::Result<(World, Option<Backdrop>)> {
    let mut scenario = open(path)?;
    let (dice, backdrop) = (scenario.dice(None), scenario.backdrop.take());
    Ok((scenario.begin(dice), backdrop))
}

pub fn lens<'w>(world: &'w World, as_faction: Option<&str>) -> anyhow::Result<Lens<'w>> {
    Ok(Lens::new(
        world,
        as_faction.map(|id| Lens::truth(world).find_faction(&Id::new(id))).transpose().map_err(refused)?,
    ))
}

pub fn refused(refusal: Refusal) -> anyhow::Error {
    anyhow::Error::msg(refusal.words())
}
