//! Broken files give all their defects at once, and no input makes anything panic.

use daymarch_engine::turn;
use daymarch_formats::{Defects, Scenario, Source, games, ruleset};
use daymarch_test_support::playing::{commands, dice, scenario, small_games, turn, world};
use daymarch_test_support::properties::{self, Target};
use daymarch_test_support::random::{GAMES, check};
use proptest::collection::vec;
use proptest::prelude::{Strategy, any, prop_oneof};
use proptest::sample::{Index, select};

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
        (9, "`attack` needs a resolver"),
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

/// A change to a text: mostly of a number or a word, so that the text often stays valid.
#[derive(Clone, Debug)]
enum Mutation {
    Number(Index, &'static str),
    Word { old: Index, new: Index },
    Oddity(Index, &'static str),
    NoLine(Index),
}

fn mutations(most: usize) -> impl Strategy<Value = Vec<Mutation>> {
    const NUMBERS: &[&str] = &["0", "1", "-1", "16", "100", "1000", "10000", "1000000", "1000000000", "4294967296"];
    const ODDITIES: &[&str] = &["", "[]", "{}", "\"", "\n", "é", "\u{0}", ",", "..", "true"];
    let mutation = prop_oneof![
        5 => (any::<Index>(), select(NUMBERS)).prop_map(|(at, new)| Mutation::Number(at, new)),
        1 => any::<(Index, Index)>().prop_map(|(old, new)| Mutation::Word { old, new }),
        1 => (any::<Index>(), select(ODDITIES)).prop_map(|(at, new)| Mutation::Oddity(at, new)),
        1 => any::<Index>().prop_map(Mutation::NoLine),
    ];
    vec(mutation, 1..=most)
}

fn mutated(text: &str, mutations: &[Mutation]) -> String {
    mutations.iter().fold(text.to_owned(), |text, mutation| {
        // Prose is left alone: changing it tests nothing.
        let is_prose = |line: &str| ["says", "house", "#"].iter().any(|start| line.starts_with(start));
        let lines: Vec<_> = text.lines().filter(|line| !is_prose(line)).collect();
        let words = lines.iter().flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && c != '-'));
        let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
        let numbers: Vec<_> = words.iter().copied().filter(|word| word.parse::<u64>().is_ok()).collect();
        let (old, new) = match *mutation {
            Mutation::Number(at, new) if !numbers.is_empty() => (*at.get(&numbers), new),
            Mutation::Word { old, new } if !words.is_empty() => (*old.get(&words), *new.get(&words)),
            Mutation::Oddity(at, new) if !words.is_empty() => (*at.get(&words), new),
            Mutation::NoLine(at) if !lines.is_empty() => (*at.get(&lines), ""),
            _ => return text,
        };
        let start = old.as_ptr().addr() - text.as_ptr().addr();
        [&text[..start], new, &text[start + old.len()..]].concat()
    })
}

/// Plays two turns if the input was accepted, and says whether it was.
fn survives(read: Result<Scenario, Defects>, orders: &str) -> bool {
    let Ok(scenario) = read.map_err(|defects| assert!(!defects.0.is_empty())) else { return false };
    let world = scenario.begin(dice());
    let given = commands(&world, orders);
    assert_eq!(turn::check(&world, given.clone()).len(), given.len());
    assert_eq!(turn(&turn(&world, orders).world, orders).world.turn(), 3);
    true
}

const CASES: u32 = 100;

#[test]
fn mutated_scenarios_are_played_or_explained() {
    for game in GAMES {
        let mut accepted = 0;
        check(CASES, (mutations(3), game.openings()), |(mutations, (text, orders)), show| {
            let text = mutated(&text, &mutations);
            show(&format!("{text}\n{orders}"));
            accepted += u32::from(survives(scenario(&text), &orders));
        });
        assert!((1..CASES).contains(&accepted));
    }
}

#[test]
fn mutated_rulesets_are_played_or_explained() {
    for game in GAMES {
        let (rules, mut accepted) = (games::find_ruleset(game.ruleset, &small_games()).unwrap().text, 0);
        check(CASES, (mutations(3), game.openings()), |(mutations, (text, orders)), show| {
            let rules = Source::new("rules.toml", &mutated(&rules, &mutations));
            show(&format!("{}\n{text}\n{orders}", rules.text));
            let read = Scenario::read(&Source::new("scenario.toml", &text), &|_| Ok(rules.clone()));
            accepted += u32::from(survives(read, &orders));
        });
        assert!((1..CASES).contains(&accepted));
    }
}

#[test]
fn mutated_orders_each_get_one_verdict() {
    for game in GAMES {
        check(25, (mutations(40), game.openings()), |(mutations, (text, orders)), show| {
            let (start, changed) = (world(&text), mutated(&orders, &mutations));
            show(&format!("{text}\n{orders}\n# Mutated\n{changed}"));
            for world in [turn(&start, &orders).world, start] {
                let verdicts = turn(&world, &changed).verdicts;
                let judged = verdicts.iter().filter(|verdict| !verdict.origin.is_standing());
                assert_eq!(judged.count(), commands(&world, &changed).len());
            }
        });
    }
}

/// A seed that is mutated; or else, with no regard for syntax or encoding, cut short, with a stretch cut out or
/// repeated, or with a byte changed.
fn inputs(seeds: Vec<String>) -> impl Strategy<Value = Vec<u8>> {
    let damaged = (select(seeds.clone()), any::<Index>(), 1..40_usize, 0..4, any::<u8>());
    let damaged = damaged.prop_map(|(text, at, length, how, byte)| {
        let (before, rest) = text.as_bytes().split_at(at.index(text.len()));
        let (stretch, after) = rest.split_at(length.min(rest.len()));
        match how {
            0 => before.to_vec(),
            1 => [before, after].concat(),
            2 => [before, stretch, rest].concat(),
            _ => [before, &[byte], &rest[1..]].concat(),
        }
    });
    prop_oneof![
        (select(seeds), mutations(3)).prop_map(|(text, changes)| mutated(&text, &changes).into_bytes()),
        damaged
    ]
}

fn assert_properties_hold(target: &Target, cases: u32) {
    let mut accepted = 0;
    check(cases, inputs((target.seeds)()), |input, show| {
        show(&String::from_utf8_lossy(&input));
        accepted += u32::from((target.check)(&input));
    });
    assert!((cases / 10..cases).contains(&accepted), "{accepted} of {cases} were accepted");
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
