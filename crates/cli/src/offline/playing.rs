//! `resolve` and `simulate`: the same phases as a hosted turn's, in a loop in one process.

use std::path::{Path, PathBuf};

use anyhow::Context;
use daymarch_api::v1;
use daymarch_convert::{orders, shown, victory};
use daymarch_engine::turn::{Resolution, enter_result};
use daymarch_engine::{Event, Fact, Id, Job, Lens, World};
use daymarch_formats::answers::AnswerFile;
use daymarch_formats::orders::{Author, Intake, PETITION};
use daymarch_formats::victory::Victory;
use daymarch_formats::wording::Worded;
use daymarch_formats::{Defects, Scenario, Source};
use daymarch_pages::names::Names;
use daymarch_pages::news::is_untold;

use crate::input::{file_name, named};
use crate::output::Output;
use crate::text;

/// What came of some turns, with what it takes to tell the news of the last.
pub struct Played {
    pub resolution: v1::Resolution,
    before: World,
    events: Vec<Event>,
}

impl Played {
    pub fn show(self, out: Output) -> anyhow::Result<()> {
        let Self { resolution, before: mut world, events } = self;
        out.show(&resolution, |resolution| {
            let (before, mut news) = (world.clone(), Vec::new());
            for event in &events {
                news.extend(shown::event(Lens::truth(&world), event).filter(is_untold));
                world.apply(&event.fact);
            }
            news.extend(shown::falls(&before, &world));
            let lens = Lens::truth(&world);
            let territories = world.board().places().take_while(|place| world.board().territory(*place).is_some());
            let territories: Vec<_> = territories.map(|place| shown::place(lens, place)).collect();
            text::resolution(resolution, &news, &Names::of(&shown::factions(lens), &territories, &resolution.units))
        })
    }
}

pub fn resolve(
    scenario: Scenario,
    orders: &[PathBuf],
    answers: &AnswerFile,
    seed: Option<u64>,
) -> anyhow::Result<Played> {
    let mut turns = orders.iter().map(|path| sources(path)).collect::<anyhow::Result<Vec<_>>>()?;
    turns.resize_with(turns.len().max(1), Vec::new);
    let dice = scenario.dice(seed);
    let mut passed_over = Vec::new();
    let play = |mut world: World, files: Vec<Source>| {
        let (turn, mut events) = (world.turn(), Vec::new());
        for result in answers.results().iter().filter(|result| result.turn == turn) {
            let entered = enter_result(world, &result.question, &result.answer, dice);
            let entered = entered.map_err(|why| Defects(vec![answers.remark_on(result, why.words())]))?;
            world = entered.world;
            events.extend(entered.events);
        }
        let mut intake = Intake::new(None, world.turn(), Author::Anyone);
        files.iter().for_each(|file| intake.add_text(file));
        let owner = world.find_unit(&Id::new(PETITION)).map(|unit| &world.faction(world.unit(unit).faction).id);
        intake.settle_petitions(|faction| owner.is_some() && (faction.is_none() || faction == owner));
        intake
            .accept_petitions("A petition is for a game master. With no server there is none, so it changes nothing.");
        passed_over.extend(intake.passed_over.into_iter().map(orders::passed_over));
        let played = Job::whole_turn(&world.rules().turn, intake.commands).play_answered(world, dice, answers.given());
        let played = played.map_err(|asked| {
            Defects(vec![answers.remark(&asked.id, asked.objection.as_ref().map(Worded::words).unwrap_or_default())])
        })?;
        events.extend(played.events);
        Ok(Resolution { events, verdicts: Intake::merge(intake.refused, played.verdicts), ..played })
    };
    let mut played = play_out(scenario.begin(dice), turns, None, play)?;
    played.resolution.passed_over = passed_over;
    Ok(played)
}

/// `conditions`, if there are any, replace the scenario's.
pub fn simulate(scenario: Scenario, turns: u32, seed: Option<u64>, conditions: Vec<Victory>) -> anyhow::Result<Played> {
    let conditions = conditions.into_iter().reduce(Victory::with).or(scenario.aim.victory.clone());
    let dice = scenario.dice(seed);
    let world = scenario.begin(dice);
    if let Some(conditions) = &conditions {
        conditions.check_begins_in_time(world.turn()).map_err(anyhow::Error::msg)?;
    }
    play_out(world, 0..turns, conditions, |world, _| Ok(daymarch_bots::play_turn(world, dice)))
}

/// One turn's order files: the file itself, or those of a folder in the order of their names.
fn sources(path: &Path) -> anyhow::Result<Vec<Source>> {
    let mut files = vec![path.to_owned()];
    if path.is_dir() {
        let entries = std::fs::read_dir(path).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
        files = entries.with_context(|| format!("cannot read {}", path.display()))?;
        files.retain(|file| file.is_file() && !is_junk(&file_name(file).to_lowercase()));
        files.sort();
    }
    files.iter().map(|file| named(file).map(|(name, data)| Source::decode(name, &data))).collect()
}

/// What editors and file managers leave in a folder. A backup would bring old orders back.
fn is_junk(name: &str) -> bool {
    let is_backup = name.ends_with('~') || name.ends_with(".bak") || name.starts_with('#') && name.ends_with('#');
    is_backup || name.starts_with('.') || name.starts_with("~$") || ["thumbs.db", "desktop.ini"].contains(&name)
}

fn play_out<T>(
    world: World,
    turns: impl IntoIterator<Item = T>,
    conditions: Option<Victory>,
    mut play: impl FnMut(World, T) -> anyhow::Result<Resolution>,
) -> anyhow::Result<Played> {
    let first_turn = world.turn();
    let (mut before, mut last, mut questions, mut ending) = (world.clone(), Resolution::new(world), Vec::new(), None);
    for turn in turns {
        before = last.world.clone();
        last = play(last.world, turn)?;
        questions.extend(last.questions.iter().map(|asked| shown::question(Lens::truth(&last.world), asked)));
        if let Some(conditions) = &conditions {
            ending = victory::ending(&last.world, conditions).map_err(|why| anyhow::anyhow!(why.cause.words()))?;
        }
        if ending.is_some() {
            break;
        }
    }
    let Resolution { world, events, verdicts, .. } = last;
    let turn = world.turn() - 1;
    let battles = events.iter().filter_map(|event| match &event.fact {
        Fact::Fought(battle) => Some(v1::Battle { turn, ..shown::battle(Lens::truth(&world), battle, &event.rule) }),
        _ => None,
    });
    let owner = |place| Some((world.board().name(place).into(), world.faction(world.owner(place)?).id.to_string()));
    let resolution = v1::Resolution {
        questions,
        waiting: shown::waiting(&world).questions,
        ending,
        turns: world.turn() - first_turn,
        hash: world.hash(),
        units: shown::units(Lens::truth(&world)),
        owners: world.board().places().filter_map(owner).collect(),
        battles: battles.collect(),
        orders: verdicts.into_iter().map(orders::verdict).collect(),
        passed_over: Vec::new(),
    };
    Ok(Played { resolution, before, events })
}
