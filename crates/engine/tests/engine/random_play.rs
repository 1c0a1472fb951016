//! What must hold in every game, tried on random campaigns.

use std::collections::BTreeSet;

use daymarch_engine::mechanics::order_pool::OrderPool;
use daymarch_engine::mechanics::stacking::Stacking;
use daymarch_engine::model::Link;
use daymarch_engine::model::Tally;
use daymarch_engine::play::{Mover, Profile, capacity, cargo_weight, reach, route};
use daymarch_engine::turn::Resolution;
use daymarch_engine::{Event, Fact, FactionId, Lens, Outcome, Place, Reason, UnitId, Verdict, World, turn};
use daymarch_test_support::playing::{at_once, commands, turn, world};
use daymarch_test_support::random::{
    COUNTERS, FORCES, GAMES, HYBRID, LIVE, PERCENTAGES, POOLED, SEALED, SEALED_WITH_CARRIERS, TERRITORIES,
};

pub fn assert_previews_come_true(world: &World, unit: UnitId, goal: Place) {
    let (own, mover) = (world.unit(unit), Mover::new(world, unit, None));
    let lens = Lens::of(world, own.faction);
    let (listed, way) = (reach(lens, &mover).into_iter().find(|stop| stop.place == goal), route(lens, &mover, goal));
    if goal == own.at || way.iter().flatten().any(|step| step.flanked) {
        return;
    }
    let order = format!("faction {}\n{} move {}", world.faction(own.faction).id, own.id, world.board().name(goal));
    // Where a move is paid for with an order, the reach is that of one, and a far move takes several.
    let is_far = way.iter().flatten().last().is_some_and(|end| listed.is_none() && end.orders > 0);
    let (checked, played) = (turn::check(world, commands(world, &order)).remove(0), at_once(world, &order));
    let (ruling, moved) = (&played.verdicts[0].ruling, played.world.unit(unit));

    assert!(is_far || listed.is_some() == (moved.at == goal), "{order}: {ruling:?}");
    assert_eq!(moved.at == goal, ruling.outcome == Outcome::Done, "{order}: {ruling:?}");
    // A route over several moves does not reckon with what halts a unit for the turn.
    let halts = |at| {
        mover.arrival(lens, at).is_some() || mover.step(lens, Link::onto(at)).is_ok_and(|step| step.halts.is_some())
    };
    let is_halted = way.iter().flatten().rev().skip(1).any(|step| halts(step.place))
        || matches!(ruling.reason, Some((Reason::EnemyContact | Reason::Halted | Reason::Blockaded, _)));
    if let Some(pool) = world.rules().get::<OrderPool>().filter(|_| listed.is_some() || !is_halted) {
        let foreseen = way.iter().flatten().last().map(|end| end.orders);
        assert_eq!(
            moved.at == goal,
            foreseen.is_some_and(|orders| orders <= pool.moves_left(world, unit)),
            "{order}: {ruling:?}"
        );
        assert!(
            moved.at != goal || foreseen == Some(pool.orders_left(world, unit) - pool.orders_left(&played.world, unit)),
            "{order}: {ruling:?}"
        );
    }
    if checked.ruling.warnings.is_empty() {
        assert_eq!((&checked.ruling.reason, &checked.ruling.ends_at), (&ruling.reason, &ruling.ends_at), "{order}");
    }
    if let Some(stop) = listed {
        let paid = played.events.iter().find_map(|event| match event.fact {
            Fact::Moved { unit: mover, cost, .. } if mover == unit => Some(cost),
            _ => None,
        });
        assert_eq!(way.unwrap().last().unwrap().cost, stop.cost, "{order}");
        // A beach takes whatever is left, which is more than the step's own cost.
        assert!(paid == Some(stop.cost) || played.world.sparse().exits.contains_key(&unit), "{order}");
    }
}

#[test]
fn reach_route_check_and_execution_agree() {
    for game in GAMES {
        game.campaigns(8, false, |rng, world, _| {
            // A preview takes others to stay where they are.
            let mut still = world.clone();
            world.sparse().standing.keys().for_each(|&unit| still.apply(&Fact::StandingSet { unit, order: None }));
            let world = &still;
            for (id, unit) in world.units() {
                for _ in 0..3 {
                    let (goal, _) = rng.choice(world.board().disc(unit.at, 3)).unwrap();
                    assert_previews_come_true(world, id, goal);
                }
            }
        });
    }
}

#[test]
fn an_enemy_never_enlarges_a_reach() {
    let places = |world: &World, unit| -> BTreeSet<_> {
        let lens = Lens::of(world, world.unit(unit).faction);
        reach(lens, &Mover::new(world, unit, None)).into_iter().map(|stop| stop.place).collect()
    };
    for game in GAMES {
        game.campaigns(4, false, |rng, world, _| {
            let Some((gone, enemy)) = rng.choice(world.units().collect::<Vec<_>>()) else { return };
            let mut without = world.clone();
            without.apply(&Fact::Lost { unit: gone, troops: enemy.troops.clone() });
            for (id, _) in world.units().filter(|(_, unit)| world.are_enemies(unit.faction, enemy.faction)) {
                assert!(places(world, id).is_subset(&places(&without, id)), "{enemy:?}");
            }
        });
    }
}

#[test]
fn folding_the_events_gives_the_resolved_world() {
    for game in GAMES {
        game.campaigns(20, true, |_, world, orders| {
            let (resolution, mut folded) = (turn(world, &orders.concat()), world.clone());
            resolution.events.iter().for_each(|event| folded.apply(&event.fact));
            assert_eq!(folded.hash(), resolution.world.hash());
            assert_eq!(
                resolution.verdicts.iter().filter(|verdict| !verdict.origin.is_standing()).count(),
                orders.len()
            );
        });
    }
}

#[test]
fn no_troop_comes_or_goes_without_an_event() {
    let headcount = |world: &World| world.units().map(|(_, unit)| unit.troops.size() as i64).sum::<i64>();
    for game in GAMES {
        game.campaigns(20, true, |_, world, orders| {
            let resolution = turn(world, &orders.concat());
            let changes = resolution.events.iter().map(|event| match &event.fact {
                Fact::Lost { troops, .. } => -(troops.size() as i64),
                Fact::Reinforced { troops, .. } | Fact::Raised { troops, .. } => troops.size() as i64,
                _ => 0,
            });
            assert_eq!(headcount(world) + changes.sum::<i64>(), headcount(&resolution.world));
        });
    }
}

#[test]
fn the_sequence_of_sealed_orders_changes_nothing() {
    let outcome = |world: &World, orders: &[String]| {
        let resolution = turn(world, &orders.concat());
        let rulings = resolution.verdicts.iter().map(|verdict| format!("{}: {:?}", verdict.text, verdict.ruling));
        (resolution.world.hash(), rulings.collect::<BTreeSet<_>>())
    };
    for game in [SEALED, SEALED_WITH_CARRIERS, HYBRID, TERRITORIES] {
        game.campaigns(20, true, |rng, world, orders| {
            let mut shuffled = orders.to_vec();
            rng.shuffle(&mut shuffled);
            assert_eq!(outcome(world, orders), outcome(world, &shuffled));
        });
    }
}

#[test]
fn refused_orders_might_as_well_not_have_been_given() {
    // That tally only keeps the phase `march` from judging a fleet's order a second time.
    let is_note = |event: &&Event| matches!(event.fact, Fact::Tallied { tally: Tally::Sailed, .. });
    let events = |turn: &Resolution| turn.events.iter().filter(|event| !is_note(event)).count();
    let mut refusals = 0;
    for game in GAMES {
        game.campaigns(20, true, |_, world, orders| {
            let all = turn(world, &orders.concat());
            let kept =
                orders.iter().zip(&all.verdicts).filter(|(_, verdict)| verdict.ruling.outcome != Outcome::Refused);
            let kept: Vec<_> = kept.map(|(order, _)| order.as_str()).collect();
            refusals += orders.len() - kept.len();
            let without = turn(world, &kept.concat());
            assert_eq!((without.world.hash(), events(&without)), (all.world.hash(), events(&all)));
        });
    }
    assert!(refusals > 0);
}

#[test]
fn stacks_and_cargo_stay_sound() {
    let mut passengers = 0;
    for game in GAMES {
        game.campaigns(40, true, |_, world, orders| {
            let world = turn(world, &orders.concat()).world;
            let limit = world.rules().get::<Stacking>().map_or(usize::MAX, |stacking| stacking.limit);
            for (id, unit) in world.units() {
                assert!(world.standing(unit.at).count() <= limit, "{unit:?}");
                assert!(cargo_weight(&world, id) <= capacity(&world, id), "{unit:?}");
                assert_eq!(world.standing(unit.at).any(|other| other == id), unit.carrier.is_none());
                if let Some(carrier) = unit.carrier.map(|carrier| world.unit(carrier)) {
                    passengers += 1;
                    assert!(!carrier.is_gone() && carrier.carrier.is_none(), "{unit:?}");
                    assert_eq!((carrier.at, carrier.faction), (unit.at, unit.faction));
                }
            }
        });
    }
    assert!(passengers > 0);
}

fn sight_from_scratch(world: &World, faction: FactionId) -> BTreeSet<Place> {
    let board = world.board();
    let watchers = world.units_of(faction).filter(|unit| world.unit(*unit).carrier.is_none());
    let watched = watchers.flat_map(|unit| board.disc(world.unit(unit).at, Profile::of(world, unit).tariff.sight));
    let owned = board.places().filter(|place| world.owner(*place) == Some(faction));
    watched.map(|(place, _)| place).chain(owned).collect()
}

#[test]
fn sight_is_right_after_every_live_order() {
    for game in [LIVE, POOLED, PERCENTAGES, COUNTERS, FORCES] {
        game.campaigns(10, true, |_, world, orders| {
            let mut world = world.clone();
            for order in orders {
                world = at_once(&world, order).world;
                for faction in world.factions() {
                    let (lens, seen) = (Lens::of(&world, faction), sight_from_scratch(&world, faction));
                    assert_eq!(world.knowledge(faction).visible.iter().collect::<BTreeSet<_>>(), seen, "{order}");
                    assert!(seen.iter().all(|place| lens.owner(*place) == world.owner(*place)), "{order}");
                }
            }
        });
    }
}

#[test]
fn batching_live_orders_changes_nothing() {
    for game in [LIVE, POOLED, PERCENTAGES, COUNTERS, FORCES] {
        game.campaigns(20, true, |_, world, orders| {
            let one_by_one = orders.iter().fold(world.clone(), |world, order| at_once(&world, order).world);
            assert_eq!(turn(&one_by_one, "").world.hash(), turn(world, &orders.concat()).world.hash());
        });
    }
}

#[test]
fn one_battle_leaves_the_dice_of_another_as_they_were() {
    let front = world(
        "ruleset = 'peoples-tactics'
        map = { grid = 'hex', rows = ['g g g g g'], legend.g = 'grass' }
        faction = [{ id = 'red', stance.blue = 'war' }, { id = 'blue' }]
        unit = [
            { id = 1, faction = 'red', at = '0,0', troops.infantry = 500 },
            { id = 2, faction = 'blue', at = '1,0', troops.infantry = 500 },
            { id = 3, faction = 'red', at = '3,0', troops.infantry = 500 },
            { id = 4, faction = 'blue', at = '4,0', troops.infantry = 500 },
        ]",
    );
    let battles = |orders| {
        let facts = at_once(&front, orders).events.into_iter().map(|event| event.fact);
        facts.filter(|fact| matches!(fact, Fact::Fought(_))).collect::<Vec<_>>()
    };
    let (alone, both) = (battles("3 attack 4,0"), battles("1 attack 1,0\n3 attack 4,0"));
    assert_eq!(alone[0], both[1]);
}

#[test]
fn a_standing_order_is_carried_out_once_a_turn_and_bots_leave_it_alone() {
    for game in GAMES {
        let mut resumed = 0;
        game.campaigns(6, true, |_, world, _| {
            let holders = world.by_id(world.sparse().standing.keys().copied());
            let plans = world.factions().flat_map(|faction| daymarch_bots::plan(world, faction));
            let plans: Vec<_> = plans.map(|order| order.to_string()).collect();
            let played = turn(world, "");
            for unit in holders.iter().map(|unit| world.unit(*unit)) {
                let names = |text: &str| text.split(' ').any(|word| word == unit.id.as_str());
                let is_own = |verdict: &&Verdict| verdict.text.starts_with(&format!("{} standing ", unit.id));
                assert_eq!(played.verdicts.iter().filter(is_own).count(), 1, "{unit:?}");
                assert!(!plans.iter().any(|order| names(order) && !order.contains("pursue")), "{unit:?}: {plans:?}");
            }
            resumed += holders.len();
        });
        assert!(resumed > 0, "{}", game.ruleset);
    }
}
