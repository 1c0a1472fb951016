//! Generated worlds.

use std::collections::BTreeSet;

use daymarch_engine::mechanics::holding::Holding;
use daymarch_engine::mechanics::stacking::Stacking;
use daymarch_engine::model::{BoardKind, Shape};
use daymarch_engine::{FactionId, World};
use daymarch_formats::games::GAMES;
use daymarch_formats::generate::{Recipe, generate};
use daymarch_formats::ruleset;

use crate::import::{begun, capital, games_on, posts, words};

fn recipe(ruleset: &str, [width, height, factions, units]: [u32; 4], seed: u64) -> Recipe {
    Recipe { ruleset: ruleset.into(), width, height, factions, units, seed }
}

fn world(ruleset: &str, figures: [u32; 4], seed: u64) -> World {
    begun(&generate(&recipe(ruleset, figures, seed)).unwrap())
}

#[test]
fn whatever_can_fit_is_made_exactly_and_legally() {
    let narrow = [[1, 1, 1, 3], [1, 9, 9, 9], [40, 1, 3, 100], [2, 50, 7, 7], [3, 3, 9, 27], [5, 4, 19, 41]];
    let broad = [[10, 10, 2, 300], [12, 9, 5, 250], [30, 20, 4, 41], [24, 24, 30, 900], [60, 50, 2, 2]];
    for game in GAMES {
        for (seed, figures) in (0..).zip(narrow.into_iter().chain(broad).cycle().take(33)) {
            let [width, height, factions, units] = figures;
            let stacking = ruleset::read(&game.ruleset()).unwrap().get::<Stacking>().map(|stacking| stacking.limit);
            let units = stacking.map_or(units, |limit| units.min(width * height * limit as u32));
            let world = world(game.id, [width, height, factions, units], seed);
            let armed = world.factions().filter(|faction| world.units_of(*faction).count() > 0).count();
            assert_eq!([armed as u32, world.units().count() as u32], [factions, units], "{} {figures:?}", game.id);
            assert!(world.board().grid().is_none_or(|grid| grid.width == width));
            assert_eq!(world.board().places().count(), (width * height) as usize);
        }
    }
}

#[test]
fn the_seed_shapes_the_world_and_is_not_written() {
    let text = |seed| generate(&recipe("peoples-tactics", [20, 15, 2, 12], seed)).unwrap();
    assert_eq!(text(987_654_321), text(987_654_321));
    assert_ne!(text(987_654_321), text(987_654_322));
    assert!(!text(987_654_321).contains("987654321") && !text(1).contains("seed"));
}

#[test]
fn a_world_has_something_for_every_way_of_moving() {
    let world = world("peoples-tactics", [48, 32, 4, 60], 1);
    let board = world.board();
    let terrain: BTreeSet<_> = board.places().map(|place| words(&world, place)).collect();
    assert_eq!(Vec::from_iter(terrain), ["forest", "grass", "mountain", "sea", "swamp", "town", "town port"]);
    assert!(board.edges().any(|(.., edge)| edge.road) && board.edges().any(|(.., edge)| edge.river));
    assert_eq!(posts(&world, "transporter"), posts(&world, "paratrooper"));
    let (ships, troops) = (posts(&world, "cargoship"), posts(&world, "infantry"));
    assert!(!ships.is_empty());
    assert!(ships.iter().all(|ship| troops.iter().any(|post| board.distance(*post, *ship) == 1)));
    assert!(world.factions().all(|faction| world.units_of(faction).count() == 15));
}

#[test]
fn rivals_are_near_and_can_be_walked_to() {
    for seed in 0..6 {
        let world = world("medokh", [70, 50, 5, 5], seed);
        let (board, armies) = (world.board(), posts(&world, "regiment"));
        let (mut reached, mut frontier) = (BTreeSet::new(), vec![armies[0]]);
        while let Some(place) = frontier.pop() {
            let dry = board.neighbours(place).filter(|next| !["sea", "lake"].contains(&words(&world, *next).as_str()));
            frontier.extend(dry.filter(|next| reached.insert(*next)));
        }
        for army in &armies {
            assert!(reached.contains(army));
            assert!(armies.iter().any(|rival| (1..=24).contains(&board.distance(*army, *rival))));
        }
    }
}

#[test]
fn many_factions_fight_only_their_neighbours() {
    let world = world("medokh", [80, 80, 100, 200], 3);
    let wars = |faction: FactionId| world.faction(faction).stances.len();
    assert!(world.factions().all(|faction| wars(faction) > 0));
    // A map is planar, so regions have fewer than six neighbours on average.
    assert!(world.factions().map(wars).sum::<usize>() < 600);
}

#[test]
fn an_impossible_recipe_is_told_why() {
    let refused = [
        ([0, 5, 2, 4], "has no places"),
        ([4097, 4096, 2, 4], "the most is 16777216"),
        ([u32::MAX; 4], "the most is 16777216"),
        ([5, 5, 0, 4], "from 1 to 65535 factions"),
        ([2, 2, 5, 5], "too small for 5 factions"),
        ([5, 5, 3, 2], "Each faction needs a unit"),
        ([5, 5, 2, 76], "holds 75 units at most"),
    ];
    for (figures, cause) in refused {
        let why = generate(&recipe("peoples-tactics", figures, 0)).unwrap_err();
        assert!(why.contains(cause), "{why}");
    }
    assert!(generate(&recipe("medok", [5, 5, 2, 2], 0)).unwrap_err().contains("`medokh`"));
}

#[test]
fn on_a_roomy_map_the_factions_start_equal() {
    for seed in 0..20 {
        let world = world("peoples-tactics", [60, 40, 2, 30], seed);
        assert_eq!(world.factions().map(|faction| world.units_of(faction).count()).collect::<Vec<_>>(), [15, 15]);
    }
}

#[test]
fn roads_show_in_every_game_that_has_a_word_for_them() {
    for game in GAMES {
        let world = world(game.id, [40, 30, 3, 24], 4);
        let Some(road) = world.rules().vocabulary.word("road") else { continue };
        let board = world.board();
        let is_paved = |place: &daymarch_engine::Place| board.terrain(*place).meets(road);
        assert!(board.places().filter(is_paved).any(|place| board.neighbours(place).filter(is_paved).count() > 1));
        assert!(board.edges().all(|(.., edge)| !edge.road));
    }
}

#[test]
fn territories_have_positions_values_seas_and_capitals_and_all_join_up() {
    for (game, seed) in games_on(BoardKind::Territories).flat_map(|game| (0..8).map(move |seed| (game, seed))) {
        let world = world(game.id, [10, 6, 4, 20], seed);
        let board = world.board();
        let Shape::Territories(territories) = board.shape() else { panic!("a grid") };
        let positions: BTreeSet<_> = territories.iter().filter_map(|territory| territory.position).collect();
        assert_eq!(positions.len(), 60);
        let terrain: BTreeSet<_> =
            board.places().map(|place| words(&world, place)).filter(|words| words != "impassable").collect();
        assert_eq!(Vec::from_iter(terrain), ["land", capital(game.id), "sea"]);
        let needs_garrisons = world.rules().get::<Holding>().is_some();
        for place in board.places() {
            assert_eq!(territories[place.index()].value == 0, !words(&world, place).starts_with("land"));
            assert!(!needs_garrisons || world.owner(place).is_none() || world.standing(place).count() > 0);
        }
        let (mut reached, mut frontier) = (BTreeSet::new(), Vec::from_iter(board.places().take(1)));
        while let Some(place) = frontier.pop() {
            frontier.extend(board.neighbours(place).filter(|next| reached.insert(*next)));
        }
        assert_eq!(reached.len(), 60);
    }
}

#[test]
fn in_a_world_war_each_power_has_a_factory_money_and_a_transport_beside_its_troops() {
    for seed in 0..8 {
        let world = world("world-war", [12, 8, 3, 30], seed);
        let board = world.board();
        for faction in world.factions() {
            let own = || board.places().filter(|place| world.owner(*place) == Some(faction));
            assert!(own().any(|place| words(&world, place) == "land factory"));
            assert!(world.faction(faction).values[0] > 0);
        }
        let (transports, troops) = (posts(&world, "transport"), posts(&world, "infantry"));
        assert!(!transports.is_empty());
        assert!(transports.iter().all(|ship| board.neighbours(*ship).any(|quay| troops.contains(&quay))));
    }
}
