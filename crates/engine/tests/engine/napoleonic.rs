//! The tabletop campaign as bots play it: all that should happen does, and no troops come or go unaccounted.

use std::collections::BTreeSet;
use std::path::Path;

use daymarch_engine::mechanics::siege::Siege;
use daymarch_engine::model::Means;
use daymarch_engine::turn::Resolution;
use daymarch_engine::{Dice, Fact, Outcome, World};
use daymarch_formats::games::{Game, find_ruleset};
use daymarch_formats::generate::{Recipe, generate};
use daymarch_formats::{Scenario, Source};

const GAME: &str = "napoleonic";

fn troops(world: &World) -> u64 {
    world.units().map(|(_, unit)| unit.troops.size()).sum()
}

#[track_caller]
fn assert_sound(before: &World, Resolution { world, events, .. }: &Resolution) {
    let (mut gained, mut lost) = (0, 0);
    for event in events {
        match &event.fact {
            Fact::Raised { troops, .. } | Fact::Reinforced { troops, .. } => gained += troops.size(),
            Fact::Lost { troops, .. } => lost += troops.size(),
            _ => {}
        }
    }
    assert_eq!(troops(before) + gained, troops(world) + lost);
    let fortress = world.rules().get::<Siege>().unwrap().fortress;
    for place in world.board().places() {
        let present: BTreeSet<_> = world.standing(place).map(|unit| world.unit(unit).faction).collect();
        let at_odds = present.iter().any(|one| present.iter().any(|other| world.are_enemies(*one, *other)));
        let name = world.board().name(place);
        assert!(!at_odds || world.board().terrain(place).meets(fortress), "enemies share {name}");
        assert!(world.owner(place).is_none_or(|owner| present.contains(&owner)), "{name} is held by nobody");
    }
}

/// Plays some turns, checking each, and gives the kinds of thing that happened.
fn play(source: &Source, seed: u64, turns: u32) -> BTreeSet<&'static str> {
    let dice = Dice::from_seed(seed);
    let mut world = Scenario::read(source, &|name| find_ruleset(name, Path::new("."))).unwrap().begin(dice);
    let (mut deeds, mut verdicts) = (BTreeSet::new(), Vec::new());
    for _ in 0..turns {
        let turn = daymarch_bots::play_turn(world.clone(), dice);
        assert_sound(&world, &turn);
        deeds.extend(turn.questions.iter().map(|question| if question.sheet.is_some() { "table" } else { "retreat" }));
        deeds.extend(turn.events.iter().filter_map(|event| match event.fact {
            Fact::Raised { .. } => Some("build"),
            Fact::Split { .. } => Some("split"),
            Fact::Fought(_) => Some("battle"),
            Fact::Captured { .. } => Some("capture"),
            Fact::Moved { means: Means::Landing, .. } => Some("landing"),
            _ => None,
        }));
        verdicts.extend(turn.verdicts);
        world = turn.world;
    }
    let refused: Vec<_> = verdicts.iter().filter(|verdict| verdict.ruling.outcome == Outcome::Refused).collect();
    assert!(refused.len() * 200 <= verdicts.len(), "of {} orders: {refused:#?}", verdicts.len());
    deeds
}

#[test]
fn the_demo_shows_the_whole_game_in_ten_turns() {
    for seed in 1..=5 {
        let deeds = play(&Game::find(GAME).unwrap().demo(), seed, 10);
        assert_eq!(Vec::from_iter(deeds), ["battle", "build", "capture", "landing", "retreat", "split", "table"]);
    }
}

#[test]
fn long_campaigns_stay_sound() {
    for seed in 1..=3 {
        let recipe = Recipe { ruleset: GAME.into(), width: 10, height: 7, factions: 5, units: 30, seed };
        for source in [Source::new("generated", &generate(&recipe).unwrap()), Game::find(GAME).unwrap().demo()] {
            assert!(play(&source, seed, 30).contains("battle"));
        }
    }
}
