//! Bots at play: they march, carry and fight, with orders that stand, from what they may know.

mod battles;
mod building;
mod campaigns;
mod crossings;
mod fog;

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use daymarch_engine::mechanics::building::Building;
use daymarch_engine::mechanics::defeat::is_defeated;
use daymarch_engine::mechanics::troop_dice::TroopDice;
use daymarch_engine::model::{Means, Origin, Troops, Words};
use daymarch_engine::state::Parts;
use daymarch_engine::turn::Resolution;
use daymarch_engine::{
    Board, Command, Dice, Fact, FactionId, Id, Job, Lens, Order, Outcome, Reason, Unit, World, turn,
};
use daymarch_formats::games::{GAMES, Game, find_ruleset};
use daymarch_formats::generate::{Recipe, generate};
use daymarch_formats::orders::{Author, Intake};
use daymarch_formats::{RulesetChoice, Scenario, Source};
use daymarch_test_support::repository::root;

const SEEDS: [u64; 5] = [1, 2, 3, 4, 5];

fn read(source: &Source) -> Scenario {
    Scenario::read(source, &|name| find_ruleset(name, Path::new("."))).unwrap_or_else(|defects| panic!("{defects}"))
}

fn demo(game: &str) -> Scenario {
    read(&Game::find(game).unwrap().demo())
}

/// Whether losses can be made good.
fn builds(world: &World) -> bool {
    world.rules().get::<Building>().is_some()
}

/// Turn after turn, with bots for every faction.
fn turns_of(scenario: Scenario, seed: u64) -> impl Iterator<Item = Resolution> {
    let dice = Dice::from_seed(seed);
    let first = daymarch_bots::play_turn(scenario.begin(dice), dice);
    std::iter::successors(Some(first), move |turn| Some(daymarch_bots::play_turn(turn.world.clone(), dice)))
}

/// The first ten.
fn campaign(scenario: Scenario, seed: u64) -> Vec<Resolution> {
    turns_of(scenario, seed).take(10).collect()
}

fn demo_campaigns() -> impl Iterator<Item = Vec<Resolution>> {
    GAMES.iter().flat_map(|game| SEEDS.map(|seed| campaign(demo(game.id), seed)))
}

/// The kinds of thing that happened.
fn deeds(turns: &[Resolution]) -> BTreeSet<&'static str> {
    let facts = turns.iter().flat_map(|turn| &turn.events).map(|event| &event.fact);
    let deeds = facts.flat_map(|fact| match fact {
        Fact::Moved { means: Means::March, .. } => vec!["march"],
        Fact::Moved { means: Means::Landing, .. } => vec!["landing"],
        Fact::Moved { means: Means::Airlift { .. } | Means::Airdrop { .. }, .. } => vec!["flight"],
        Fact::Moved { means: Means::Advance, .. } => vec!["advance"],
        Fact::Moved { means: Means::Teleport { .. }, .. } => vec!["teleport"],
        Fact::Raised { .. } => vec!["build"],
        Fact::Boarded { .. } => vec!["load"],
        Fact::Captured { .. } => vec!["capture"],
        Fact::Fought(battle) => vec!["battle", battle.kind.word()],
        _ => vec![],
    });
    deeds.collect()
}

#[track_caller]
fn assert_deeds(turns: &[Resolution], expected: &[&str]) {
    let done = deeds(turns);
    assert!(expected.iter().all(|deed| done.contains(deed)), "expected {expected:?}, but saw {done:?}");
}

#[track_caller]
fn assert_few_are_refused(turns: &[Resolution]) {
    let verdicts: Vec<_> = turns.iter().flat_map(|turn| &turn.verdicts).collect();
    let refused: Vec<_> = verdicts.iter().filter(|verdict| verdict.ruling.outcome == Outcome::Refused).collect();
    assert!(refused.len() * 50 <= verdicts.len(), "of {} orders: {refused:#?}", verdicts.len());
}

fn small_world(ruleset: RulesetChoice, seed: u64) -> Recipe {
    Recipe { ruleset, width: 22, height: 16, factions: 2, units: 24, seed }
}

fn generated(game: &str, seed: u64) -> Scenario {
    read(&Source::new("generated", &generate(&small_world(game.into(), seed)).unwrap()))
}

fn first_factions_plan(world: &World) -> Vec<Command> {
    let commands = (0..).zip(daymarch_bots::plan(world, FactionId(0))).map(|(ordinal, order)| Command {
        faction: Some(world.faction(FactionId(0)).id.clone()),
        order,
        origin: Origin { ordinal, ..Origin::default() },
    });
    commands.collect()
}

/// Turns in which a bot plays the first faction, and nobody else gives an order.
fn against_the_idle(scenario: Scenario, seed: u64) -> impl Iterator<Item = Resolution> {
    let dice = Dice::from_seed(seed);
    let play = move |world: World| Job::whole_turn(&world.rules().turn, first_factions_plan(&world)).play(world, dice);
    std::iter::successors(Some(play(scenario.begin(dice))), move |turn| Some(play(turn.world.clone())))
}

fn has_enemy_units(world: &World) -> bool {
    world.units().any(|(_, unit)| world.are_enemies(FactionId(0), unit.faction))
}

fn plan_of(scenario: Scenario) -> Vec<String> {
    daymarch_bots::plan(&scenario.begin(Dice::from_seed(1)), FactionId(0)).iter().map(Order::to_string).collect()
}

/// A world war on a row of territories, named from `a` on. Each is its terrain and its owner, and land pays 3.
fn row_of_territories(places: &[(&str, &str)], treasury: u32, units: &str) -> Scenario {
    let ids = || ('a'..='z').map(String::from).zip(places);
    let territories = ids().zip('b'..).enumerate().map(|(nth, ((id, (terrain, _)), next))| {
        let borders = Vec::from_iter((nth + 1 < places.len()).then(|| next.to_string()));
        let value = if *terrain == "sea" { 0 } else { 3 };
        format!(r#"{{ id = "{id}", terrain = "{terrain}", value = {value}, borders = {borders:?} }}"#)
    });
    let owns = |faction| ids().filter(|(_, (_, owner))| *owner == faction).map(|(id, _)| id).collect::<Vec<_>>();
    let text = format!(
        r#"ruleset = "world-war"
        fog = false
        map = {{ grid = "territories", territory = [{}] }}
        faction = [
            {{ id = "us", stance.them = "war", owns = {:?}, values.treasury = {treasury} }},
            {{ id = "them", owns = {:?} }},
        ]
        unit = [{units}]"#,
        territories.collect::<Vec<_>>().join(", "),
        owns("us"),
        owns("them"),
    );
    read(&Source::new("row", &text))
}

/// Two factions at war on some rows of places, with no fog. `more` has further keys for each.
fn field(ruleset: &str, legend: &str, rows: &[&str], more: [&str; 2], units: &[&str]) -> Scenario {
    let units = (1..).zip(units).map(|(id, unit)| {
        let [faction, at, rest] = unit.splitn(3, ' ').collect::<Vec<_>>()[..] else { panic!("{unit}") };
        let place = if at.contains(',') { "at" } else { "aboard" };
        format!("{{ id = '{id}', faction = '{faction}', {place} = '{at}', troops.{rest} }}")
    });
    let text = format!(
        "ruleset = '{ruleset}'
        fog = false
        map = {{ grid = 'hex', rows = {rows:?}, legend = {{ {legend} }} }}
        faction = [{{ id = 'us', {} }}, {{ id = 'them', stance.us = 'war', {} }}]
        unit = [{}]",
        more[0],
        more[1],
        units.collect::<Vec<_>>().join(", "),
    );
    read(&Source::new("field", &text))
}

/// The turns until a bot has conquered a player who does nothing, which must take no more than so many.
#[track_caller]
fn conquest(scenario: Scenario, most: usize) -> Vec<Resolution> {
    let mut turns = Vec::new();
    for turn in against_the_idle(scenario, 1).take(most) {
        let is_won = is_defeated(&turn.world, FactionId(1));
        turns.push(turn);
        if is_won {
            return turns;
        }
    }
    panic!("no conquest, after {:#?}", orders(&turns));
}

/// The orders that were not refused.
fn orders(turns: &[Resolution]) -> Vec<&str> {
    let verdicts = turns.iter().flat_map(|turn| &turn.verdicts);
    verdicts.filter(|verdict| verdict.ruling.outcome != Outcome::Refused).map(|verdict| &*verdict.text).collect()
}

#[track_caller]
fn assert_ordered(turns: &[Resolution], words: &str) {
    assert!(orders(turns).iter().any(|order| order.contains(words)), "no `{words}` in {:#?}", orders(turns));
}
