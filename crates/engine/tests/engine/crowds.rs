//! The rules that go by an index, where there are too many units or factions for a case.

use daymarch_engine::model::Link;
use daymarch_engine::play::{Mover, Profile};
use daymarch_engine::{Fact, Lens, Reason, UnitId, World};
use daymarch_test_support::playing::{place, turn, world};

fn list(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(", ")
}

#[test]
fn anchored_ships_cover_the_open_sea_as_far_as_they_could_sail_on_any_grid() {
    for wrap in ["none", "east-west", "both"] {
        let ships = list(12, |n| {
            let (at, troops) = (format!("{},{}", n * 17 % 40, (n * 53 + 179) % 180), "troops.bireme = 1");
            format!("{{ id = 's{n}', faction = 'red', at = '{at}', {troops}, traits = ['anchored'] }}")
        });
        let rows = list(180, |row| format!("'{} {}'", if row == 90 { "." } else { "-" }, ["-"; 39].join(" ")));
        let world = world(&format!(
            "ruleset = 'old-world'\nfog = false\nfaction = [{{ id = 'red' }}]\n\
             unit = [{{ id = '1', faction = 'red', at = '0,90', troops.warrior = 1 }}, {ships}]\n\
             [map]\ngrid = 'hex'\nlayout = 'odd-r'\nwrap = '{wrap}'\nlegend = {{ '.' = 'flat', '-' = 'coast' }}\nrows = [{rows}]"
        ));
        let (army, board) = (Mover::new(&world, UnitId(0), None), world.board());
        let reach = Profile::of(&world, UnitId(1)).allowance.0 / world.rules().scale;
        for water in board.places().filter(|water| *water != place(&world, "0,90")) {
            let is_covered = world.units().skip(1).any(|(_, ship)| board.distance(ship.at, water) <= reach);
            let is_open = army.step(Lens::truth(&world), Link::onto(water)).is_ok();
            assert_eq!(is_open, is_covered, "{} with wrap {wrap}", board.name(water));
        }
    }
}

#[test]
fn in_a_place_with_many_separate_wars_each_is_fought_in_the_sequence_of_the_ids() {
    const WARS: usize = 20;
    let hex = "grid = 'hex'\nlegend = { '.' = 'plains' }\nrows = ['.']";
    let territory = "grid = 'territories'\nterritory = [{ id = 'field', terrain = 'land' }]";
    for (game, map, at, troop) in [("medokh", hex, "0,0", "regiment"), ("napoleonic", territory, "field", "infantry")] {
        // They are listed backward, and the first is at war with the last, the second with the last but one.
        let id = |n: usize| 10 + 2 * WARS - 1 - n;
        let factions = list(2 * WARS, |n| format!("{{ id = 'f{}', stance.f{} = 'war' }}", id(n), 10 + n));
        let units =
            list(2 * WARS, |n| format!("{{ id = '{0}', faction = 'f{0}', at = '{at}', troops.{troop} = 3 }}", id(n)));
        let before = world(&format!("ruleset = '{game}'\nfaction = [{factions}]\nunit = [{units}]\n[map]\n{map}"));
        let fought = turn(&before, "").events.into_iter().filter_map(|event| {
            let Fact::Fought(battle) = event.fact else { return None };
            let mut ids: Vec<_> = battle.fighters().map(|fighter| id(fighter.unit.index())).collect();
            ids.sort_unstable();
            Some(ids)
        });
        assert_eq!(Vec::from_iter(fought), Vec::from_iter((0..WARS).map(|n| vec![10 + n, id(n)])), "{game}");
    }
}

#[test]
fn a_garrison_of_many_small_units_stops_an_army_only_where_and_while_it_adds_up() {
    let guards = list(75, |n| {
        format!("{{ id = 'g{n}', faction = 'blue', at = '1,0', troops.infantry = 1, traits = ['garrison'] }}")
    });
    let mut world = world(&format!(
        "ruleset = 'conquer'\nfog = false\nfaction = [{{ id = 'red', stance.blue = 'war' }}, {{ id = 'blue' }}]\n\
         unit = [{{ id = '1', faction = 'red', at = '0,0', troops.infantry = 900 }}, {guards}]\n\
         [map]\ngrid = 'hex'\nlegend = {{ '.' = 'flat good' }}\nrows = ['. . .']"
    ));
    let stops = |world: &World| {
        ["1,0", "2,0"].map(|at| {
            let step = Mover::new(world, UnitId(0), None).step(Lens::truth(world), Link::onto(place(world, at)));
            step.unwrap().halts.is_some_and(|halt| halt.by.reason == Reason::Blockaded)
        })
    };
    assert_eq!(stops(&world), [true, false]);
    for guard in 1..=75 {
        world.apply(&Fact::Placed { unit: UnitId(guard), at: place(&world, "2,0"), carrier: None });
        assert_eq!(stops(&world), [false, guard == 75]);
    }
}
