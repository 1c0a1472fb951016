//! Random mixes of mechanics: each is refused with a reason, or else plays with the invariants intact.
//!
//! `MIXES=1000..2000 just quick mixes` tries others.

use std::collections::BTreeSet;

use daymarch_engine::mechanics::occupancy::Occupancy;
use daymarch_engine::mechanics::stacking::Stacking;
use daymarch_engine::model::{Relation, Side};
use daymarch_engine::play::{Mover, capacity, cargo_weight};
use daymarch_engine::turn::Resolution;
use daymarch_engine::{Fact, Lens, Outcome, World, mechanics};
use daymarch_formats::{rulebook, ruleset};
use daymarch_test_support::playing::{dice, turn};
use daymarch_test_support::random::{Game, mix};
use fastrand::Rng;

use crate::fog::assert_hidden_changes_do_not_show;
use crate::random_play::assert_previews_come_true;
use crate::searching::assert_reach_is_plainly_found;

fn seeds() -> std::ops::Range<u64> {
    let named = std::env::var("MIXES").ok();
    named
        .as_ref()
        .and_then(|range| range.split_once(".."))
        .map_or(0..72, |(from, to)| from.parse().unwrap()..to.parse().unwrap())
}

/// Plays a campaign of each mix, and prints the ruleset of one that fails.
fn campaigns(fog: bool, mut inspect: impl FnMut(&mut Rng, &World, &[String])) {
    struct Shown(u64);
    impl Drop for Shown {
        fn drop(&mut self) {
            if std::thread::panicking() {
                println!("# mix-{}\n{}", self.0, mix(self.0).0.text);
            }
        }
    }
    for seed in seeds() {
        let _shown = Shown(seed);
        Game::mix(seed).campaigns(1, fog, &mut inspect);
    }
}

#[test]
fn a_mix_is_refused_with_a_reason_and_the_rest_of_it_is_played_and_printed() {
    let (mut played, mut refused) = (BTreeSet::new(), 0);
    for seed in 0..200 {
        let (source, refusals) = mix(seed);
        for refusal in &refusals {
            let message = &refusal.message;
            assert!(
                ["needs", "There is no", "Unknown", "unknown"].iter().any(|why| message.contains(why)),
                "{refusal}"
            );
        }
        refused += refusals.len();
        let rules = ruleset::read(&source).unwrap();
        assert!(rulebook::write(&rules).contains("Anything."));
        played.extend(mechanics::ALL.iter().map(|mechanic| mechanic.key).filter(|key| rules.has(key)));
    }
    let unmixed: Vec<_> =
        mechanics::ALL.iter().map(|mechanic| mechanic.key).filter(|key| !played.contains(key)).collect();
    assert_eq!(unmixed, ["towing", "formula", "stowage", "flight", "anchorage", "migration"]);
    assert!(refused > 200);
}

/// Pairs of units that stand together, though one closes the place to the other.
fn intruders(world: &World) -> BTreeSet<[daymarch_engine::UnitId; 2]> {
    let closed_by = world.rules().get::<Occupancy>().map(|rules| rules.closed_by.clone()).unwrap_or_default();
    let standing = world.units().filter(|(_, unit)| unit.carrier.is_none());
    let pairs = standing.flat_map(|(id, unit)| world.standing(unit.at).map(move |other| [id, other]));
    let closes = |[a, b]: &[_; 2]| world.relation(world.unit(*a).faction, Some(world.unit(*b).faction));
    pairs.filter(|pair| closes(pair) != Relation::Own && closed_by.contains(&closes(pair))).collect()
}

fn assert_sound(before: &World, Resolution { world, events, .. }: &Resolution) {
    let limit = world.rules().get::<Stacking>().map_or(usize::MAX, |stacking| stacking.limit);
    for (id, unit) in world.units() {
        assert!(world.standing(unit.at).count() <= limit, "{unit:?}");
        assert!(cargo_weight(world, id) <= capacity(world, id), "{unit:?}");
        assert!(unit.carrier.is_none_or(|carrier| !world.unit(carrier).is_gone()), "{unit:?}");
    }
    // Only a change of stance can put units together that should not be.
    if intruders(before).is_empty() && !events.iter().any(|event| matches!(event.fact, Fact::Declared { .. })) {
        assert_eq!(intruders(world), BTreeSet::new());
    }
    let mut folded = before.clone();
    for event in events {
        if let Fact::Fought(battle) = &event.fact {
            assert!(
                battle.winners().is_empty() || battle.winners().iter().any(|one| one.lost != one.troops),
                "{battle:?}"
            );
            for fighter in Side::BOTH.iter().flat_map(|side| battle.side(*side)) {
                assert_eq!(fighter.troops, folded.unit(fighter.unit).troops);
                assert!(fighter.lost.minus(&fighter.troops).is_empty(), "{battle:?}");
                assert!(!fighter.destroyed || world.unit(fighter.unit).is_gone(), "{battle:?}");
            }
        }
        folded.apply(&event.fact);
    }
    assert_eq!(folded.hash(), world.hash());
}

#[test]
fn in_a_mix_no_enemies_share_a_closed_place_and_the_events_are_the_whole_turn() {
    let mut resolvers = BTreeSet::new();
    campaigns(true, |_, world, orders| {
        let without_stances = orders.iter().filter(|order| !order.contains("stance")).cloned().collect::<Vec<_>>();
        for orders in [orders, &without_stances] {
            let played = turn(world, &orders.concat());
            assert_eq!(played.verdicts.iter().filter(|verdict| !verdict.origin.is_standing()).count(), orders.len());
            assert_sound(world, &played);
            resolvers.extend(played.events.iter().filter_map(|event| match &event.fact {
                Fact::Fought(battle) => Some(battle.account.resolver.to_string()),
                _ => None,
            }));
            // Where a phase comes twice, even a refused order decides in which of the two a unit's later lines run.
            let phases = &world.rules().turn.phases;
            if phases.iter().enumerate().any(|(at, phase)| phases[..at].contains(phase)) {
                continue;
            }
            let kept =
                orders.iter().zip(&played.verdicts).filter(|(_, verdict)| verdict.ruling.outcome != Outcome::Refused);
            let kept: String = kept.map(|(order, _)| order.as_str()).collect();
            assert_eq!(turn(world, &kept).world.hash(), played.world.hash(), "a refused order changes nothing");
        }
    });
    assert!(seeds().count() < 72 || resolvers.len() == 5, "{resolvers:?}");
}

#[test]
fn in_a_mix_reach_agrees_with_execution() {
    campaigns(false, |rng, world, _| {
        let mut still = world.clone();
        world.sparse().standing.keys().for_each(|&unit| still.apply(&Fact::StandingSet { unit, order: None }));
        for (id, unit) in still.units().filter(|(_, unit)| unit.carrier.is_none()) {
            assert_reach_is_plainly_found(Lens::of(&still, unit.faction), &Mover::new(&still, id, None));
            assert_previews_come_true(&still, id, rng.choice(still.board().disc(unit.at, 3)).unwrap().0);
        }
    });
}

#[test]
fn in_a_mix_twins_are_alike() {
    let mut changes = 0;
    campaigns(true, |rng, world, orders| {
        if world.turn() == 3 {
            changes += assert_hidden_changes_do_not_show(rng, world, orders);
        }
    });
    assert!(changes > 0);
}

#[test]
fn in_a_mix_bots_play_on() {
    campaigns(true, |_, world, _| {
        if world.turn() == 2 {
            assert_sound(world, &daymarch_bots::play_turn(world.clone(), dice()));
        }
    });
}
