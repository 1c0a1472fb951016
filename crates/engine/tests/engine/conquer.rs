//! Conquer as bots play it.

use std::collections::BTreeSet;

use daymarch_engine::model::Means;
use daymarch_engine::{Fact, Outcome};
use daymarch_formats::games::Game;
use daymarch_formats::generate::{Recipe, generate};
use daymarch_test_support::playing::{dice, world};

#[test]
fn bots_march_raid_and_fight() {
    let recipe = Recipe { ruleset: "conquer".into(), width: 40, height: 30, factions: 4, units: 40, seed: 1 };
    let demo = Game::find("conquer").unwrap().demo().text;
    for (text, expected) in
        [(demo, &["battle", "capture", "landing"][..]), (generate(&recipe).unwrap(), &["battle", "capture"])]
    {
        let (mut world, mut deeds, mut outcomes) = (world(&text), BTreeSet::new(), Vec::new());
        for _ in 0..10 {
            let turn = daymarch_bots::play_turn(world, dice());
            deeds.extend(turn.events.iter().filter_map(|event| match event.fact {
                Fact::Fought(_) => Some("battle"),
                Fact::Captured { .. } => Some("capture"),
                Fact::Moved { means: Means::Landing, .. } => Some("landing"),
                _ => None,
            }));
            outcomes.extend(turn.verdicts.iter().map(|verdict| verdict.ruling.outcome));
            world = turn.world;
        }
        assert!(expected.iter().all(|deed| deeds.contains(deed)), "{deeds:?}");
        assert!(outcomes.iter().filter(|outcome| **outcome == Outcome::Refused).count() * 50 <= outcomes.len());
    }
}
