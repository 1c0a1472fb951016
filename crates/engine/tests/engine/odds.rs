//! Odds against exact arithmetic, and against the battles that are then fought.

#![expect(clippy::disallowed_types, reason = "the arithmetic that the engine is checked against is in floats")]

use std::collections::BTreeMap;

use daymarch_engine::mechanics::odds::{Matchup, odds};
use daymarch_engine::model::Victor;
use daymarch_engine::play::Odds;
use daymarch_engine::{Dice, Fact, Id, Job, Lens, World};
use daymarch_test_support::playing::{commands, place, world};

fn odds_of(world: &World, at: &str, break_off: Option<u64>) -> Odds {
    let attackers = vec![world.find_unit(&Id::new("1")).unwrap()];
    odds(Lens::truth(world), &Matchup { attackers, at: place(world, at), break_off }, 10_000).unwrap()
}

fn chance(odds: &Odds) -> f64 {
    odds.wins as f64 / odds.weight as f64
}

fn front(ruleset: &str, map: &str, [here, there]: [&str; 2], [ours, theirs]: [&str; 2]) -> World {
    world(&format!(
        "ruleset = '{ruleset}'\nfog = false\n{map}
        faction = [{{ id = 'red', stance.blue = 'war' }}, {{ id = 'blue' }}]
        unit = [
            {{ id = 1, faction = 'red', at = '{here}', troops = {{ {ours} }} }},
            {{ id = 2, faction = 'blue', at = '{there}', troops = {{ {theirs} }} }},
        ]"
    ))
}

fn territories(ruleset: &str, terrain: &str, forces: [&str; 2]) -> World {
    let map = format!(
        "map = {{ grid = 'territories', territory = [{{ id = 'a', terrain = '{terrain}', borders = ['b'] }}, {{ id = 'b', terrain = '{terrain}' }}] }}"
    );
    front(ruleset, &map, ["a", "b"], forces)
}

fn hexes(ruleset: &str, [here, there]: [&str; 2], forces: [&str; 2]) -> World {
    let map = format!("map = {{ grid = 'hex', rows = ['a b'], legend = {{ a = '{here}', b = '{there}' }} }}");
    front(ruleset, &map, ["0,0", "1,0"], forces)
}

/// A side of the world war as WW-1, WW-2, WW-5 and WW-6 have it, written without the engine: its troops' words, the
/// first to be lost first.
type Side = Vec<&'static str>;

/// Each result of something, with its chance.
type Spread<T> = BTreeMap<T, f64>;

fn side(troops: &'static str) -> Side {
    const BY_PRICE: [&str; 10] = [
        "infantry",
        "artillery",
        "armour",
        "submarine",
        "destroyer",
        "fighter",
        "bomber",
        "carrier",
        "battleship",
        "transport",
    ];
    let lines = troops.split(", ").map(|line| line.split_once(" = ").unwrap());
    let mut side: Side = lines.flat_map(|(word, count)| vec![word; count.parse().unwrap()]).collect();
    side.sort_by_key(|word| BY_PRICE.iter().position(|known| known == word));
    side
}

/// The face that each troop needs.
fn figures(side: &Side, attacks: bool) -> Vec<(&'static str, u32)> {
    let mut guns = side.iter().filter(|word| **word == "artillery").count();
    let figure = |word: &&'static str| {
        let (attack, defence) = match *word {
            "infantry" if guns > 0 => {
                guns -= 1;
                (2, 2)
            }
            "infantry" | "carrier" => (1, 2),
            "artillery" | "destroyer" => (2, 2),
            "armour" => (3, 3),
            "fighter" => (3, 4),
            "bomber" => (4, 1),
            "submarine" => (2, 1),
            "battleship" => (4, 4),
            _ => (0, 0),
        };
        (*word, if attacks { attack } else { defence })
    };
    side.iter().map(figure).collect()
}

/// What is left of a side after some troops have fired at it. A submarine's hit passes over aircraft.
fn under_fire(target: &Side, mut guns: Vec<(&str, u32)>) -> Spread<Side> {
    guns.sort_by_key(|(word, _)| *word != "submarine");
    guns.into_iter().fold(Spread::from([(target.clone(), 1.0)]), |spread, (by, figure)| {
        let (hits, mut next) = (f64::from(figure) / 6.0, Spread::new());
        for (mut left, chance) in spread {
            *next.entry(left.clone()).or_default() += chance * (1.0 - hits);
            let hit = left.iter().position(|word| by != "submarine" || !["fighter", "bomber"].contains(word));
            hit.map(|at| left.remove(at));
            *next.entry(left).or_default() += chance * hits;
        }
        next
    })
}

fn round(sides: &[Side; 2]) -> Spread<[Side; 2]> {
    let is_early = [1, 0].map(|enemy| !sides[enemy].contains(&"destroyer"));
    [true, false].into_iter().fold(Spread::from([(sides.clone(), 1.0)]), |spread, early| {
        let mut next = Spread::new();
        for (sides, chance) in spread {
            let guns = |own: usize| {
                let all = figures(&sides[own], own == 0).into_iter();
                all.filter(|(word, _)| (*word == "submarine" && is_early[own]) == early).collect()
            };
            for (attackers, first) in under_fire(&sides[0], guns(1)) {
                for (defenders, second) in under_fire(&sides[1], guns(0)) {
                    *next.entry([attackers.clone(), defenders]).or_default() += chance * first * second;
                }
            }
        }
        next
    })
}

/// The chance that the attackers win, and the mean numbers of attackers and of defenders that are left. They give up
/// when no more than `fewest` of them are.
fn exactly(sides: &[Side; 2], fewest: usize, known: &mut BTreeMap<[Side; 2], [f64; 3]>) -> [f64; 3] {
    if let Some(result) = known.get(sides) {
        return *result;
    }
    let mut changed = if sides[0].len() > fewest && !sides[1].is_empty() { round(sides) } else { Spread::new() };
    changed.retain(|after, chance| after != sides && *chance > 0.0);
    // A round in which nobody is hit is simply fought again.
    let all: f64 = changed.values().sum();
    let mut result = [0.0; 3];
    for (after, chance) in &changed {
        result.iter_mut().zip(exactly(after, fewest, known)).for_each(|(sum, part)| *sum += part * chance / all);
    }
    if changed.is_empty() {
        result = [f64::from(sides[1].is_empty() && !sides[0].is_empty()), sides[0].len() as f64, sides[1].len() as f64];
    }
    *known.entry(sides.clone()).or_insert(result)
}

#[test]
fn the_plain_arithmetic_gives_what_can_be_worked_out_by_hand() {
    // In a round the attacker alone hits at 1/6 × 4/6, and anyone at 1 − 5/6 × 4/6.
    let [wins, ..] = exactly(&[side("infantry = 1"), side("infantry = 1")], 0, &mut BTreeMap::new());
    assert!((wins - 4.0 / 16.0).abs() < 1e-12);
}

#[test]
fn the_odds_of_the_world_war_are_those_of_exact_arithmetic() {
    let battles = [
        ("land", ["infantry = 1", "infantry = 1"], None),
        ("land", ["infantry = 3, artillery = 2", "infantry = 4"], None),
        (
            "land",
            ["infantry = 2, armour = 2, fighter = 1, bomber = 1", "infantry = 4, artillery = 1, fighter = 1"],
            None,
        ),
        ("land", ["infantry = 4, armour = 2", "infantry = 5"], Some(3)),
        ("sea", ["submarine = 3", "battleship = 1, transport = 2"], None),
        ("sea", ["submarine = 3", "destroyer = 1, battleship = 1"], None),
        ("sea", ["submarine = 2, fighter = 1", "carrier = 1, fighter = 2, submarine = 1"], None),
    ];
    for (terrain, forces, break_off) in battles {
        let (odds, sides) = (odds_of(&territories("world-war", terrain, forces), "b", break_off), forces.map(side));
        let fewest = break_off.map_or(0, |lost| sides[0].len() - lost as usize);
        let [wins, left @ ..] = exactly(&sides, fewest, &mut BTreeMap::new());
        // Four standard errors. A side's losses spread by no more than half its size.
        let error = 4.0 / f64::from(odds.trials).sqrt();
        assert!(odds.trials >= 4000 && !odds.is_exact);
        assert!(
            (chance(&odds) - wins).abs() < error * (wins * (1.0 - wins)).sqrt(),
            "{forces:?}: {} and {wins}",
            chance(&odds)
        );
        for ((side, left), lost) in sides.iter().zip(left).zip(odds.losses) {
            let (size, lost) = (side.len() as f64, lost as f64 / odds.weight as f64);
            assert!((size - left - lost).abs() < error * size / 2.0, "{forces:?}: {lost} and {}", size - left);
        }
    }
}

#[test]
fn the_odds_are_exact_where_one_die_or_none_decides() {
    // OW-14: 6 × 80 ÷ 40.
    let duel = odds_of(&hexes("old-world", ["flat"; 2], ["swordsman = 1", "warrior = 1"]), "1,0", None);
    assert_eq!((duel.is_exact, duel.weight, duel.wins, duel.damage), (true, 1, 0, [0, 12]));
    // NP-12: 3 ÷ (3 + 1), and the loser loses a third, rounding up.
    let die = odds_of(&territories("napoleonic", "land", ["infantry = 3", "infantry = 1"]), "b", None);
    assert_eq!((die.is_exact, chance(&die), die.losses), (true, 0.75, [250_000, 750_000]));
    // HC-5, HC-7: 8 against 2 doubled. Of that column's results, two retreats and an elimination are wins.
    let table = odds_of(&hexes("hex-and-counter", ["clear", "woods"], ["armour = 1", "militia = 1"]), "1,0", None);
    assert_eq!((table.is_exact, table.sheet.account.column.as_str(), table.wins, table.weight), (true, "2:1", 3, 6));
}

#[test]
fn battles_go_as_their_odds_say() {
    const SEEDS: u64 = 400;
    let fronts = [
        (hexes("peoples-tactics", ["grass", "forest"], ["infantry = 50", "infantry = 38"]), "1,0", "1 attack 1,0"),
        (hexes("hex-and-counter", ["clear"; 2], ["armour = 1", "infantry = 1"]), "1,0", "1 attack 1,0"),
        (territories("napoleonic", "land", ["infantry = 4", "infantry = 3"]), "b", "1 move b"),
        (territories("world-war", "land", ["infantry = 3, armour = 1", "infantry = 3"]), "b", "1 attack b"),
    ];
    for (world, at, order) in fronts {
        let is_won = |seed: &u64| {
            let job = Job::whole_turn(&world.rules().turn, commands(&world, order));
            let events = job.play(world.clone(), Dice::from_seed(*seed)).events;
            events.iter().any(|event| matches!(&event.fact, Fact::Fought(battle) if battle.victor == Victor::Attacker))
        };
        let (expected, won) =
            (chance(&odds_of(&world, at, None)), (0..SEEDS).filter(is_won).count() as f64 / SEEDS as f64);
        assert!((0.1..0.9).contains(&expected), "{order}: {expected}");
        assert!(
            (won - expected).abs() < 4.0 * (expected * (1.0 - expected) / SEEDS as f64).sqrt(),
            "{order}: {won} and {expected}"
        );
    }
}
