//! The commands that need no server.

mod checking;
mod playing;
mod rules;

use std::path::Path;

use daymarch_engine::{Id, Lens, Refusal, World};
use daymarch_formats::answers::AnswerFile;
use daymarch_formats::generate::{Recipe, generate};
use daymarch_formats::wording::Worded;
use daymarch_formats::{Scenario, Source, import, render};

use crate::args::Offline;
use crate::output::{self, Output, save};
use crate::text;

pub fn run(command: Offline, as_faction: Option<&str>, out: Output) -> anyhow::Result<()> {
    match command {
        Offline::Validate { file } => checking::validate(&file, out),
        Offline::Rules { ruleset } => rules::print(&ruleset, out),
        Offline::Test { paths } => checking::test(&paths, out),
        Offline::Resolve { scenario, orders, answers, seed } => {
            let file =
                answers.as_ref().map(|path| AnswerFile::read(&Source::read(path)?)).transpose()?.unwrap_or_default();
            let resolution = playing::resolve(open(&scenario)?, &orders, &file, seed)?;
            // A mistyped id would otherwise pass for an answer that was given.
            for question in resolution.questions.iter().filter(|_| answers.is_some()) {
                output::warn(
                    file.remark(&question.id, format!("`{}` has no answer, and got its default.", question.id)),
                );
            }
            out.show(&resolution, text::resolution)
        }
        Offline::Simulate { scenario, turns, seed } => {
            out.show(&playing::simulate(open(&scenario)?, turns, seed)?, text::resolution)
        }
        Offline::Import { map, ruleset, terrain, output } => {
            let table = terrain.as_deref().map(Source::read).transpose()?;
            let imported = import::import(&Source::read(&map)?, &ruleset, table.as_ref())?;
            imported.warnings.iter().for_each(output::warn);
            write_scenario(&output, &imported.scenario, out)?;
            imported.leave_table(&output).iter().for_each(output::warn);
            Ok(())
        }
        Offline::Generate { ruleset, size: (width, height), factions, units, seed, output } => {
            let scenario =
                generate(&Recipe { ruleset, width, height, factions, units, seed }).map_err(anyhow::Error::msg)?;
            write_scenario(&output, &scenario, out)
        }
        Offline::Render { scenario, output } => {
            save(&output, &render::svg(lens(&initial_world(&scenario)?, as_faction)?))?;
            out.wrote(&output)
        }
    }
}

fn open(path: &Path) -> anyhow::Result<Scenario> {
    let scenario = Scenario::open(path)?;
    scenario.warnings.iter().for_each(output::warn);
    Ok(scenario)
}

/// A scenario's world at the start of turn 1.
pub fn initial_world(path: &Path) -> anyhow::Result<World> {
    let scenario = open(path)?;
    let dice = scenario.dice(None);
    Ok(scenario.begin(dice))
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

/// With `--json` it prints what `validate` would.
fn write_scenario(path: &Path, text: &str, out: Output) -> anyhow::Result<()> {
    save(path, text)?;
    if out.json { checking::validate(path, out) } else { out.wrote(path) }
}
