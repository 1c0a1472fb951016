//! Allies that share their sight.

use daymarch_engine::turn;
use daymarch_engine::{FactionId, Lens, World};
use daymarch_test_support::playing::{at_once, commands, edited, place, scenario, turn, world};

const BLUE: FactionId = FactionId(1);
const GREY: FactionId = FactionId(2);

/// Three allies, each far from the others. Blue shares its sight with grey.
fn allies(ruleset: &str, terrain: &str, troops: &str) -> String {
    format!(
        "ruleset = '{ruleset}'
        faction = [
            {{ id = 'red', stance = {{ blue = 'allied', grey = 'allied' }} }},
            {{ id = 'blue', stance = {{ red = 'allied', grey = 'allied' }}, shares = ['grey'] }},
            {{ id = 'grey', stance = {{ red = 'allied', blue = 'allied' }} }},
        ]
        unit = [
            {{ id = 1, faction = 'red', at = '0,0', troops = {{ {troops} }} }},
            {{ id = 2, faction = 'blue', at = '20,0', troops = {{ {troops} }} }},
            {{ id = 3, faction = 'grey', at = '39,0', troops = {{ {troops} }} }},
        ]
        map = {{ grid = 'hex', rows = ['{}'], legend = {{ p = '{terrain}' }} }}",
        "p ".repeat(40)
    )
}

fn live() -> String {
    allies("peoples-tactics", "grass", "tank = 1")
}

fn sealed() -> String {
    allies("medokh", "plains", "regiment = 1")
}

fn seen(world: &World, faction: FactionId) -> Vec<String> {
    Lens::of(world, faction).units().into_iter().map(|unit| world.unit(unit).id.to_string()).collect()
}

#[test]
fn shared_sight_is_not_passed_on() {
    for scenario in [live(), sealed()] {
        let world = turn(&world(&scenario), "faction red\nshare blue\n1 move 1,0").world;
        assert_eq!(seen(&world, BLUE), ["1", "2"]);
        assert_eq!(seen(&world, GREY), ["2", "3"]);
        assert!(!Lens::of(&world, GREY).knows(place(&world, "1,0")));
        assert_eq!(Lens::of(&world, GREY).shares(FactionId(0)).count(), 0);
        assert_eq!(Lens::of(&world, BLUE).shares(FactionId(0)).collect::<Vec<_>>(), [BLUE]);
    }
}

#[test]
fn in_a_live_game_shared_sight_follows_each_order() {
    let sight = |world: &World| ["0,0", "4,0"].map(|id| Lens::of(world, BLUE).sees(place(world, id)));
    // A tank sees two places.
    let shared = at_once(&world(&live()), "faction red\nshare blue").world;
    assert_eq!(sight(&shared), [true, false]);
    let moved = at_once(&shared, "1 move 2,0").world;
    assert_eq!(sight(&moved), [true, true]);

    for ending in ["faction red\nunshare blue", "faction red\nstance blue war", "faction blue\nstance red neutral"] {
        let ended = at_once(&moved, ending).world;
        assert_eq!(sight(&ended), [false, false], "{ending}");
        assert_eq!(Lens::of(&ended, BLUE).last_seen(place(&ended, "4,0")), Some(1));
    }
    let renewed = at_once(&moved, "faction blue\nstance red neutral\nstance red allied").world;
    assert_eq!(sight(&renewed), [true, true]);
}

#[test]
fn checking_an_alliance_shows_nothing_of_the_sight_that_it_would_bring() {
    for scenario in [live(), sealed()] {
        let estranged = edited(&world(&scenario), "faction grey stance blue neutral\nunit 2 at 30,0");
        let orders = "faction grey\nstance blue allied\n3 move 30,0\n3 pursue 2\n3 attack 30,0";
        let checked = |world: &World| turn::check(world, commands(world, orders));
        assert_eq!(checked(&estranged), checked(&edited(&estranged, "unit 2 at 10,0")));
    }
}

#[test]
fn sight_is_shared_only_with_another_faction_that_exists() {
    let defect = |with: &str| scenario(&live().replace("['grey']", with)).err().unwrap().0.remove(0).message;
    assert_eq!(defect("['blue']"), "A faction cannot share its sight with itself.");
    assert_eq!(defect("['gray']"), "Unknown faction `gray`. Did you mean `grey`?");
}
