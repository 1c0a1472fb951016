//! Broken files give all their defects at once, and no input makes anything panic.

use daymarch_engine::preview;
use daymarch_formats::{Defects, Scenario, Source, games, ruleset};
use fastrand::Rng;

use crate::playing::{commands, dice, scenario, small_games, turn, world};
use crate::random::GAMES;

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
        let (old, new) = (old.unwrap(), new.unwrap());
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

#[test]
fn the_largest_armies_fight_under_the_largest_figures() {
    let rules = games::find_ruleset("medokh", &small_games()).unwrap().text;
    let rules = rules.replace("attack = 10, defence = 10", "attack = 1000000, defence = 1000000");
    let rules = rules.replace("max = 1000 }", "max = 1000000 }").replace("lethality = 7", "lethality = 100")
        + &"[[rule]]\nid = 'KM-22'\nsays = 'Walls.'\ndefence = 1000\n".repeat(6);
    let army = |id, faction| {
        format!(
            "[[unit]]\nid = {id}\nfaction = '{faction}'\nat = '0,0'\ntroops.regiment = 1000000000\nvalues.morale = 1000000\n"
        )
    };
    let text = "ruleset = 'huge'\nmap = { grid = 'hex', rows = ['p'], legend.p = 'plains' }\n".to_owned()
        + "faction = [{ id = 'red', stance.blue = 'war' }, { id = 'blue' }]\n"
        + &(0..400).map(|id| army(id, ["red", "blue"][id % 2])).collect::<String>();
    let read = Scenario::read(&Source::new("scenario.toml", &text), &|_| Ok(Source::new("huge", &rules)));
    assert_eq!(turn(&read.unwrap().begin(dice()), "").world.units().count(), 0);
}
