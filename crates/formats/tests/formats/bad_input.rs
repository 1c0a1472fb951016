//! Broken files give all their defects at once, and no input makes anything panic.

use daymarch_engine::preview;
use daymarch_formats::{Defects, Scenario, Source, games, ruleset};
use daymarch_test_support::playing::{commands, dice, scenario, small_games, turn, world};
use daymarch_test_support::properties::{self, Target};
use daymarch_test_support::random::GAMES;
use fastrand::Rng;

fn assert_defects(found: &Defects, file: &str, expected: &[(u32, &str)]) {
    assert_eq!(found.0.len(), expected.len(), "{found}");
    for (shown, (line, words)) in found.0.iter().map(ToString::to_string).zip(expected) {
        assert!(shown.starts_with(&format!("{file}:{line}: ")) && shown.contains(words), "{shown}: not {line} {words}");
    }
}

#[test]
fn a_broken_scenario_gives_every_defect() {
    let text = "ruleset = 'peoples-tactics'
        fgo = false
        [map]
        grid = 'hex'
        rows = ['g f g', 'g g', 'g g g']
        legend = { g = 'grass', f = 'forrest' }
        roads = [['0,0', '2,0']]
        [[faction]]
        id = 'red'
        stance = { bleu = 'war' }
        [[faction]]
        id = 'blue'
        owns = ['7,7']
        [[unit]]
        id = '1'
        faction = 'red'
        at = '0,0'
        troops = { infantri = 3 }
        [[unit]]
        id = '1'
        faction = 'blue'
        at = '2,2'
        troops = { tank = 1, fighter = 1 }";
    let expected = [
        (2, "Unknown key `fgo`. Did you mean `fog`?"),
        (5, "Row 1 has 2 symbols"),
        (6, "Unknown terrain `forrest`. Did you mean `forest`?"),
        (7, "0,0 and 2,0 are not adjacent"),
        (10, "Unknown faction `bleu`. Did you mean `blue`?"),
        (13, "no place `7,7`"),
        (18, "Unknown troop `infantri`. Did you mean `infantry`?"),
        (20, "already a unit `1`, at line 14"),
        (23, "a mix of land and air"),
    ];
    assert_defects(&scenario(text).err().unwrap(), "scenario.toml", &expected);
}

#[test]
fn a_broken_ruleset_gives_every_defect() {
    let text = "id = 'broken'
        boards = ['sqare']
        turn = { mode = 'together' }
        terrain = [{ words = { grass = {}, forest = { colour = 'green' } } }]
        troops = { foot = { element = 'land', moves = '2/3' } }
        clause = [{ id = 'XX-1', says = 'Walk.' }]
        movement = { rule = 'XX-2' }
        stacking = { rule = 'XX-1' }
        attack = { rule = 'XX-1' }
        [[rule]]
        id = 'XX-1'
        says = 'Walk.'
        when = [{ mover = 'lnad' }]
        base = { gras = 1 }";
    let expected = [
        (2, "Did you mean `square`?"),
        (4, "`colour` must be like"),
        (5, "2/3 is not exact at a `scale` of 1"),
        (7, "Unknown clause `XX-2`. Did you mean `XX-1`?"),
        (8, "`limit` is missing from `stacking`"),
        (9, "`attack` needs `[combat]`"),
        (13, "Did you mean `land`?"),
        (14, "Unknown terrain `gras`. Did you mean `grass`?"),
    ];
    assert_defects(&ruleset::read(&Source::new("rules.toml", text)).unwrap_err(), "rules.toml", &expected);
}

#[test]
fn a_syntax_error_has_its_line() {
    let defects = scenario("ruleset = 'medokh'\nfog = \n").err().unwrap();
    assert_defects(&defects, "scenario.toml", &[(2, "not valid TOML")]);
}

/// Changes one to three things: mostly a number or a word, so that the text often stays valid.
fn mutated(rng: &mut Rng, text: &str) -> String {
    const NUMBERS: [&str; 10] = ["0", "1", "-1", "16", "100", "1000", "10000", "1000000", "1000000000", "4294967296"];
    const ODDITIES: [&str; 10] = ["", "[]", "{}", "\"", "\n", "é", "\u{0}", ",", "..", "true"];
    let is_word = |c: char| c.is_alphanumeric() || c == '-';
    let mut text = text.to_owned();
    for _ in 0..rng.usize(1..4) {
        // Prose is left alone: changing it tests nothing.
        let lines = text.lines().filter(|line| !["says", "house", "#"].iter().any(|start| line.starts_with(start)));
        let words: Vec<_> =
            lines.clone().flat_map(|line| line.split(|c| !is_word(c))).filter(|w| !w.is_empty()).collect();
        let numbers: Vec<_> = words.iter().copied().filter(|word| word.parse::<u64>().is_ok()).collect();
        let (old, new) = match rng.u8(..8) {
            0..5 => (rng.choice(numbers), rng.choice(NUMBERS)),
            5 => (rng.choice(words.iter().copied()), rng.choice(words.iter().copied())),
            6 => (rng.choice(words), rng.choice(ODDITIES)),
            _ => (rng.choice(lines.collect::<Vec<_>>()), Some("")),
        };
        let Some((old, new)) = old.zip(new) else { continue };
        let start = old.as_ptr().addr() - text.as_ptr().addr();
        text = [&text[..start], new, &text[start + old.len()..]].concat();
    }
    text
}

/// Plays two turns if the input was accepted, and says whether it was.
fn survives(read: Result<Scenario, Defects>, orders: &[String]) -> bool {
    match read {
        Ok(scenario) => {
            let (world, orders) = (scenario.begin(dice()), orders.concat());
            let given = commands(&world, &orders);
            assert_eq!(preview::check(&world, given.clone()).len(), given.len());
            assert_eq!(turn(&turn(&world, &orders).world, &orders).world.turn(), 3);
            true
        }
        Err(defects) => {
            assert!(!defects.0.is_empty());
            false
        }
    }
}

const TRIALS: u64 = 100;

#[test]
fn mutated_scenarios_are_played_or_explained() {
    for game in GAMES {
        let accepted = (0..TRIALS).filter(|seed| {
            let rng = &mut Rng::with_seed(*seed);
            let text = game.scenario(rng, true);
            survives(scenario(&mutated(rng, &text)), &game.orders(rng, &world(&text)))
        });
        assert!((1..TRIALS).contains(&(accepted.count() as u64)));
    }
}

#[test]
fn mutated_rulesets_are_played_or_explained() {
    for game in GAMES {
        let rules = games::find_ruleset(game.ruleset, &small_games()).unwrap().text;
        let accepted = (0..TRIALS).filter(|seed| {
            let rng = &mut Rng::with_seed(*seed);
            let (text, rules) = (game.scenario(rng, true), Source::new("rules.toml", &mutated(rng, &rules)));
            let read = Scenario::read(&Source::new("scenario.toml", &text), &|_| Ok(rules.clone()));
            survives(read, &game.orders(rng, &world(&text)))
        });
        assert!((1..TRIALS).contains(&(accepted.count() as u64)));
    }
}

#[test]
fn mutated_orders_each_get_one_verdict() {
    for game in GAMES {
        game.campaigns(10, true, |rng, world, orders| {
            let text = (0..10).fold(orders.concat(), |text, _| mutated(rng, &text));
            let verdicts = turn(world, &text).verdicts.into_iter().filter(|verdict| !verdict.origin.is_standing());
            assert_eq!(verdicts.count(), commands(world, &text).len());
        });
    }
}

/// Cuts a stretch out, repeats one, or changes a byte, with no regard for syntax or encoding.
fn damaged(rng: &mut Rng, text: &str) -> Vec<u8> {
    let mut bytes = text.as_bytes().to_vec();
    let start = rng.usize(..bytes.len());
    let stretch = start..bytes.len().min(start + rng.usize(1..40));
    match rng.u8(..4) {
        0 => bytes.truncate(start),
        1 => drop(bytes.drain(stretch)),
        2 => drop(bytes.splice(start..start, text.as_bytes()[stretch].iter().copied())),
        _ => bytes[start] = rng.u8(..),
    }
    bytes
}

fn assert_properties_hold(target: &Target, trials: u64) {
    let seeds = (target.seeds)();
    let accepted = (0..trials).filter(|seed| {
        println!("{}, seed {seed}", target.name);
        let rng = &mut Rng::with_seed(*seed);
        let text = &seeds[rng.usize(..seeds.len())];
        (target.check)(&if rng.bool() { mutated(rng, text).into_bytes() } else { damaged(rng, text) })
    });
    let accepted = accepted.count() as u64;
    assert!((trials / 10..trials).contains(&accepted), "{accepted} of {trials} were accepted");
}

#[test]
fn the_properties_of_orders_answers_and_edits_hold() {
    assert_properties_hold(&properties::ORDERS, 500);
}

#[test]
fn the_properties_of_scenarios_and_cases_hold() {
    assert_properties_hold(&properties::SCENARIO, 200);
}

#[test]
fn the_properties_of_rulesets_hold() {
    assert_properties_hold(&properties::RULESET, 200);
}

#[test]
fn the_properties_of_tiled_and_wesnoth_maps_hold() {
    assert_properties_hold(&properties::GRID_MAP, 200);
}

#[test]
fn the_properties_of_triplea_games_hold() {
    assert_properties_hold(&properties::TRIPLEA, 300);
}
