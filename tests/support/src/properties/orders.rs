//! Text that is read a line at a time: orders, answers and edits. The first line names a game.

use std::sync::LazyLock;

use daymarch_engine::turn;
use daymarch_engine::turn::Resolution;
use daymarch_engine::{Command, Job, World};
use daymarch_formats::answers::AnswerFile;
use daymarch_formats::games::GAMES;
use daymarch_formats::orders::{Author, Intake};
use daymarch_formats::{Scenario, Source, edits};

use super::{Target, accepted, assert_folds, headed, line_count};
use crate::playing::dice;
use crate::repository::{examples, library};

pub const ORDERS: Target = Target { name: "orders", seeds, check };

static DEMOS: LazyLock<Vec<World>> =
    LazyLock::new(|| GAMES.iter().map(|game| Scenario::read(&game.demo(), &library).unwrap().begin(dice())).collect());

fn seeds() -> Vec<String> {
    let written = [examples("docs/orders.md"), examples("docs/edits.md")].concat();
    let mut seeds = Vec::new();
    for world in DEMOS.iter() {
        let plans = world.factions().map(|faction| {
            let orders: String = daymarch_bots::plan(world, faction).iter().map(|order| format!("{order}\n")).collect();
            format!("faction {}\n{orders}", world.faction(faction).id)
        });
        let edits = world.units().take(3).map(|(_, unit)| {
            let (id, faction, at) = (&unit.id, &world.faction(unit.faction).id, world.board().name(unit.at));
            let troops = unit.troops.show(&world.rules().vocabulary);
            format!(
                "add faction new name \"New\" stance {faction} war\nplace {at} owner new\nremove unit {id}\n\
                 add unit 900 faction new at {at} troops {troops}\nunit 900 faction {faction} name \"Strays\"\n"
            )
        });
        let texts = plans.chain(edits).chain(written.iter().cloned());
        seeds.extend(texts.map(|text| format!("{}\n{text}", world.rules().id)));
    }
    seeds
}

fn check(input: &[u8]) -> bool {
    let (world, text) = headed(input, DEMOS.as_slice(), |world| &world.rules().id);
    let source = Source::decode("input", text);
    answers(&source);
    orders(world, &source) | edits(world, &source)
}

fn intake(world: &World, source: &Source) -> Intake {
    let mut intake = Intake::new(None, world.turn(), Author::Anyone);
    intake.add_text(source);
    intake
}

/// An order reads back as itself, and gets one verdict, whether it is checked or played.
fn orders(world: &World, source: &Source) -> bool {
    let Intake { commands, refused, .. } = intake(world, source);
    let origins = commands.iter().map(|command| &command.origin).chain(refused.iter().map(|verdict| &verdict.origin));
    // A mail in a coding, or in HTML, may hold more lines than it has.
    let may_unpack = source.text.contains('<') || source.text.to_lowercase().contains("content-");
    let lines = 1..=if may_unpack { source.text.len() } else { line_count(source) };
    origins.for_each(|origin| assert!(lines.contains(&(origin.line as usize)), "{origin:?}"));
    for Command { order, .. } in &commands {
        let again = intake(world, &Source::new("again", &order.to_string())).commands;
        assert_eq!(again.iter().map(|command| &command.order).collect::<Vec<_>>(), [order], "{order}");
    }
    if commands.is_empty() {
        return false;
    }

    let given: Vec<_> = commands.iter().map(|command| command.origin.ordinal).collect();
    let checked = turn::check(world, commands.clone());
    let played = Job::whole_turn(&world.rules().turn, commands).play(world.clone(), dice());
    for verdicts in [&checked, &played.verdicts] {
        let judged = verdicts.iter().map(|verdict| &verdict.origin).filter(|origin| !origin.is_standing());
        assert_eq!(judged.map(|origin| origin.ordinal).collect::<Vec<_>>(), given);
    }
    assert_folds(world, &played);
    true
}

fn answers(source: &Source) {
    let Some(given) = accepted(AnswerFile::read(source), &[source]).map(|file| file.given()) else { return };
    assert!(given.len() <= line_count(source) + source.text.matches('\u{feff}').count());
    assert!(given.iter().all(|(question, answer)| !question.is_empty() && !answer.is_empty()), "{given:?}");
}

/// An edited world follows from its events, and can be played on.
fn edits(world: &World, source: &Source) -> bool {
    let Some(edited) = accepted(edits::apply(world.clone(), source, dice()), &[source]) else { return false };
    assert_folds(world, &Resolution { events: edited.events, ..Resolution::new(edited.world.clone()) });
    assert_folds(&edited.world, &Job::whole_turn(&world.rules().turn, Vec::new()).play(edited.world.clone(), dice()));
    true
}
