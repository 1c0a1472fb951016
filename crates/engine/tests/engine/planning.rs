//! What helps a player to write orders: forecasts, warnings, and the list of what could be ordered.

use std::collections::BTreeSet;

use daymarch_engine::play::{Choice, PLACE};
use daymarch_engine::turn::{Concern, Forecast};
use daymarch_engine::{FactionId, Id, Outcome, World, turn};
use daymarch_test_support::playing::{at_once, commands, turn, world};
use daymarch_test_support::random::GAMES;

const RED: FactionId = FactionId(0);

fn forecast(world: &World, orders: &str) -> Forecast {
    turn::forecast(world, Some(RED), commands(world, &format!("faction red\n{orders}")), |_| true)
}

/// Each clash, with the line of its order.
fn clashes(world: &World, orders: &str) -> Vec<(Concern, u32)> {
    let warnings = forecast(world, orders).warnings.into_iter();
    warnings.filter_map(|warning| Some((warning.concern, warning.origin?.line - 1))).collect()
}

fn idle(forecast: Forecast) -> Vec<String> {
    let idle = forecast.warnings.into_iter().filter(|warning| warning.concern == Concern::Idle);
    idle.map(|warning| warning.unit.unwrap().to_string()).collect()
}

/// A sealed game, in which two units fill a place and a ship carries twenty.
fn shore() -> World {
    world(
        "ruleset = 'convoys.toml'
        fog = false
        map = { grid = 'square', rows = ['g g g g g g g g', 's s s s s s s s'], legend = { g = 'grass', s = 'sea' } }
        faction = [{ id = 'red' }]
        unit = [
            { id = 1, faction = 'red', at = '0,0', troops.foot = 15 },
            { id = 2, faction = 'red', at = '0,0', troops.foot = 15 },
            { id = 3, faction = 'red', at = '2,0', troops.foot = 15 },
            { id = 8, faction = 'red', at = '0,1', troops.ship = 1 },
            { id = 9, faction = 'red', at = '1,1', troops.ship = 1 },
        ]",
    )
}

fn towns() -> World {
    world(
        "ruleset = 'peoples-tactics'
        map = { grid = 'hex', layout = 'odd-r', rows = ['t g g g g g g g'], legend = { g = 'grass', t = 'town' } }
        faction = [{ id = 'red', owns = ['0,0..7,0'], values.treasury = 10 }]
        unit = [
            { id = 1, faction = 'red', at = '1,0', troops.infantry = 5 },
            { id = 2, faction = 'red', at = '1,0', troops.infantry = 5 },
        ]",
    )
}

#[test]
fn orders_that_would_each_stand_alone_are_warned_of_when_they_clash() {
    use Concern::*;
    let (shore, towns) = (shore(), towns());
    assert_eq!(clashes(&shore, "1 move 1,0\n1 hold"), [(TwoMarches, 1)]);
    assert_eq!(clashes(&shore, "8 load 1\n9 load 1"), [(PassengerTaken, 2)]);
    assert_eq!(clashes(&shore, "8 load 1\n1 move 1,0"), [(PassengerTaken, 2)]);
    assert_eq!(clashes(&shore, "8 load 1\n8 load 2"), [(Overloaded, 2)]);
    assert_eq!(clashes(&shore, "1 move 1,0\n2 move 1,0\n3 move 1,0"), [(Overfull, 3)]);
    assert_eq!(clashes(&shore, "1 merge 2\n2 move 1,0"), [(PartnerGone, 2)]);
    assert_eq!(clashes(&towns, "2 move 2,0\n1 merge 2"), [(PartnerGone, 2)]);
    assert_eq!(clashes(&towns, "build 0,0 infantry=6\nbuild 0,0 infantry=6"), [(Overspent, 2)]);
    assert_eq!(clashes(&towns, "1 move 4,0\n1 move 2,0"), [(Overspent, 2)]);
    // These fall short by themselves.
    assert_eq!(clashes(&towns, "build 0,0 infantry=11\n1 move 7,0\n77 hold"), []);
    assert_eq!(clashes(&shore, "8 load 3\n1 move 7,0"), []);
}

#[test]
fn a_unit_is_idle_unless_it_has_a_part_in_an_order_that_stands_or_has_moved() {
    let marching = turn(&shore(), "3 standing move 7,0").world;
    assert_eq!(idle(forecast(&marching, "")), ["1", "2", "8", "9"]);
    assert_eq!(idle(forecast(&marching, "8 load 1\n9 hold\n2 move 99,0")), ["2"]);
    assert_eq!(idle(forecast(&at_once(&towns(), "1 move 2,0").world, "")), ["2"]);
    assert_eq!(idle(turn::forecast(&marching, Some(RED), Vec::new(), |id| *id == Id::new("8"))), ["8"]);
}

#[test]
fn a_forecast_places_every_unit_and_counts_on_standing_orders() {
    let ends = |world: &World, orders| {
        let positions = forecast(world, orders).positions.into_iter();
        positions.map(|end| format!("{}@{}", end.unit, world.board().name(end.at))).collect::<Vec<_>>().join(" ")
    };
    let sealed = turn(&shore(), "3 standing move 7,0").world;
    assert_eq!(ends(&sealed, "8 load 1\n8 move 3,1"), "1@3,1 2@0,0 3@6,0 8@3,1 9@1,1");
    let live = turn(&towns(), "1 standing move 7,0").world;
    assert_eq!(ends(&live, "build 0,0 infantry=1"), "1@7,0 2@1,0 red-2-1@0,0");
    assert_eq!(ends(&live, "1 hold"), "1@4,0 2@1,0");
}

#[test]
fn a_forecast_has_the_verdicts_of_a_check() {
    for game in GAMES {
        game.campaigns(2, true, |_, world, orders| {
            let orders = commands(world, &orders.concat());
            assert_eq!(turn::forecast(world, None, orders.clone(), |_| true).verdicts, turn::check(world, orders));
        });
    }
}

/// The choice's order for its first and last places, and for one between.
fn variants(world: &World, Choice { template, places, example, .. }: &Choice) -> Vec<String> {
    let sample = [places.last(), places.get(places.len() / 2)].into_iter().flatten();
    sample.map(|place| template.replace(PLACE, &world.board().name(*place))).chain([example.to_string()]).collect()
}

#[test]
fn every_listed_action_passes_a_check_and_most_kinds_get_listed() {
    for game in GAMES {
        let (mut listed, mut kinds) = (BTreeSet::new(), BTreeSet::new());
        game.campaigns(3, true, |rng, world, orders| {
            kinds.extend(world.rules().verbs().iter().map(|verb| verb.name));
            // In a live game, halfway through the turn.
            let is_live = world.rules().turn.mode.is_live();
            let world = at_once(world, &orders[..if is_live { orders.len() / 2 } else { 0 }].concat()).world;
            let units =
                world.units().filter(|_| rng.bool()).map(|(id, unit)| (unit.faction, turn::unit_choices(&world, id)));
            for (faction, choices) in units.chain([(RED, turn::faction_choices(&world, RED))]) {
                listed.extend(choices.iter().map(|choice| choice.example.verb.name));
                for order in choices.iter().flat_map(|choice| variants(&world, choice)) {
                    let order = format!("faction {}\n{order}", world.faction(faction).id);
                    let verdicts = turn::check(&world, commands(&world, &order));
                    assert_ne!(verdicts[0].ruling.outcome, Outcome::Refused, "{verdicts:?}");
                }
            }
        });
        // Turncards and gifts are never listed, and these worlds seldom have what the others need.
        let rare = [
            "turncard",
            "give",
            "give unit",
            "give place",
            "transfer",
            "move-people",
            "stop",
            "airlift",
            "airdrop",
            "unload",
            "load",
            "anchor",
            "unshare",
            "advance",
            "buy",
            "sally",
        ];
        assert!(listed.is_subset(&kinds), "{}: {listed:?}", game.ruleset);
        assert!(kinds.difference(&listed).all(|kind| rare.contains(kind)), "{}: {listed:?}", game.ruleset);
    }
}

#[test]
fn amounts_are_limited_by_what_there_is_and_what_there_is_room_for() {
    let world = world(
        "ruleset = 'conquer'
        faction = [{ id = 'red', owns = ['0,0..1,0'], values.treasury = 55 }]
        unit = [{ id = 1, faction = 'red', at = '0,0', troops.wagons = 4, values.people = 30 }]
        [map]
        grid = 'square'
        rows = ['s g g']
        legend = { g = 'flat good', s = 'flat good supply-center' }
        values.'0,0'.people = 500",
    );
    let choices =
        [turn::unit_choices(&world, world.find_unit(&Id::new("1")).unwrap()), turn::faction_choices(&world, RED)];
    let limit = |kind: &str, word: &str| {
        let limits = choices
            .iter()
            .flatten()
            .filter(|choice| choice.example.verb.name == kind)
            .flat_map(|choice| &choice.limits);
        limits.filter(|limit| limit.word == word).map(|limit| (limit.least, limit.most)).collect::<Vec<_>>()
    };
    // A wagon holds 25 people, so two must stay with the 30.
    assert_eq!(limit("transfer", "people"), [(-30, 70)]);
    assert_eq!(limit("split", "wagons"), [(0, 2)]);
    assert_eq!(limit("transfer", "materials"), []);
    assert_eq!(limit("move-people", "people"), [(1, 500)]);
    assert_eq!([limit("build", "infantry"), limit("build", "scout")], [vec![(0, 5)], vec![]]);
}
