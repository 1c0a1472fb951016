//! Every game with its numbers at the ends of their ranges. Tests are built with overflow checks.

use std::collections::BTreeMap;
use std::ops::Range;

use daymarch_engine::model::Value;
use daymarch_engine::play::{Mover, reach, route};
use daymarch_engine::{Dice, Lens, Points, World, turn};
use daymarch_formats::case::Case;
use daymarch_formats::{Defects, Scenario, Source, games, ruleset};
use daymarch_test_support::playing::{dice, place, small_games, turn};
use daymarch_test_support::properties::play;
use daymarch_test_support::repository::{SCENARIOS, is_demo, library};
use fastrand::Rng;

/// Where a text has whole numbers that stand by themselves.
fn numbers(text: &str) -> Vec<Range<usize>> {
    let words = text.split(|c: char| c.is_whitespace() || "=[]{},".contains(c));
    let span = |word: &str| {
        let start = word.as_ptr().addr() - text.as_ptr().addr();
        start..start + word.len()
    };
    words.filter(|word| word.parse::<i32>().is_ok()).map(span).collect()
}

/// The text with other figures for some of its numbers.
fn with_figures(text: &str, figures: &BTreeMap<usize, i128>) -> Source {
    let (numbers, mut changed) = (numbers(text), text.to_owned());
    for (nth, figure) in figures.iter().rev() {
        changed.replace_range(numbers[*nth].clone(), &figure.to_string());
    }
    Source::new("extreme", &changed)
}

/// The text with about `percent` of its numbers at the largest that `read` takes, or now and then the least.
/// The reader itself says what those are, when it is given a number that is far too large.
fn pushed(text: &str, percent: u8, rng: &mut Rng, read: impl Fn(&Source) -> Option<Defects>) -> Option<Source> {
    const FAR: i128 = 1 << 70;
    let numbers = numbers(text);
    let is_assigned = |nth: &usize| text[..numbers[*nth].start].ends_with("= ");
    let asked = (0..numbers.len()).filter(is_assigned).map(|nth| (nth, FAR + nth as i128)).collect();
    let mut figures = BTreeMap::new();
    for defect in read(&with_figures(text, &asked)).into_iter().flat_map(|defects| defects.0) {
        let Some((_, range)) = defect.message.split_once("must be from") else { continue };
        let told: Vec<i128> = range.split([' ', ';', '.']).filter_map(|word| word.parse().ok()).collect();
        if let [least, most, found @ (FAR..)] = told[..]
            && rng.u8(..100) < percent
        {
            figures.insert((found - FAR) as usize, if percent < 100 && rng.u8(..4) == 0 { least } else { most });
        }
    }
    // Some figures do not go together, and get their own back.
    let line = |nth: usize| text[..numbers[nth].start].matches('\n').count() as u32 + 1;
    loop {
        let (source, before) = (with_figures(text, &figures), figures.len());
        let Some(Defects(defects)) = read(&source) else { return Some(source) };
        figures.retain(|nth, _| defects.iter().all(|defect| defect.line != line(*nth)));
        if figures.len() == before {
            figures.pop_first()?;
        }
    }
}

/// The whole text of a scenario's ruleset, with all that it extends.
fn rules_of(scenario: &Source) -> String {
    ruleset::read(&library(&Scenario::ruleset_name(scenario).unwrap()).unwrap()).unwrap().source
}

/// A ruleset as it is, with half its numbers pushed, and with all.
fn variants(text: &str) -> [Source; 3] {
    let read = |source: &Source| ruleset::read(source).err();
    let variants = [0, 50, 100].map(|percent| pushed(text, percent, &mut Rng::with_seed(1), read).unwrap());
    assert!(variants[2].text.contains("= 10000"), "{text}");
    variants
}

fn assert_within_bounds(world: &World) {
    let fit = |figures: &[i32], declared: &[Value]| {
        figures.iter().zip(declared).all(|(figure, value)| (value.min..=value.max).contains(figure))
    };
    let vocabulary = &world.rules().vocabulary;
    assert!(world.units().all(|(_, unit)| fit(&unit.values, &vocabulary.unit_values)));
    assert!(world.factions().all(|faction| fit(&world.faction(faction).values, &vocabulary.faction_values)));
}

#[test]
fn bots_play_every_game_at_its_extremes() {
    for demo in SCENARIOS.iter().filter(|scenario| is_demo(scenario)) {
        for (variant, rules) in variants(&rules_of(demo)).iter().enumerate() {
            println!("{}, variant {variant}", demo.name);
            let read = |source: &Source| Scenario::read(source, &|_| Ok(rules.clone()));
            let source = pushed(&demo.text, 100, &mut Rng::with_seed(1), |source| read(source).err()).unwrap();
            assert!(source.text.contains("= 1000000000"));
            let dice = Dice::from_seed(u64::MAX);
            let mut world = read(&source).unwrap().begin(dice);
            for _ in 0..4 {
                world = daymarch_bots::play_turn(world, dice).world;
                assert_within_bounds(&world);
            }
            let choices = world.units().take(8).map(|(id, _)| turn::unit_choices(&world, id).len());
            assert!(choices.sum::<usize>() > 0);
        }
    }
}

#[test]
fn the_orders_of_the_cases_are_played_at_the_extremes() {
    let cases: Vec<_> = SCENARIOS.iter().filter(|scenario| !is_demo(scenario)).step_by(4).collect();
    let (mut rulesets, mut played) = (BTreeMap::new(), 0);
    for (seed, case) in (0..).zip(&cases) {
        println!("{}", case.name);
        let rng = &mut Rng::with_seed(seed);
        let variants = rulesets.entry(rules_of(case)).or_insert_with_key(|text| variants(text));
        let rules = &variants[rng.usize(..variants.len())];
        let library = |_: &str| Ok(rules.clone());
        let source = pushed(&case.text, 100, rng, |source| Case::read(source, &library).err());
        played += usize::from(source.is_some_and(|source| play(&source, &library)));
    }
    assert!(played > cases.len() / 2, "{played} of {}", cases.len());
}

/// One foot soldier at the end of a row of four places, under rules that say only how it moves.
fn lone_walker(scale: u32, rules: &str) -> World {
    let rules = format!(
        "id = 'walk'\nboards = ['square']\nscale = {scale}\nturn.mode = 'together'\nclause = [{{ id = 'W', says = '' }}]
        terrain = [{{ words = {{ grass = {{}} }} }}]\ntroops.foot = {{ element = 'land', moves = 10000 }}
        values.unit.zeal = {{ default = 1000000 }}\n{rules}"
    );
    let text = "ruleset = 'walk'\nfog = false\nfaction = [{ id = 'red' }]
        map = { grid = 'square', rows = ['g g g g'], legend.g = 'grass' }
        unit = [{ id = 1, faction = 'red', at = '0,0', troops.foot = 1 }]";
    let read = Scenario::read(&Source::new("scenario", text), &|_| Ok(Source::new("rules", &rules)));
    read.unwrap().begin(dice())
}

#[test]
fn a_large_fraction_of_a_large_cost_is_exact() {
    let rules = "movement.rule = 'W'
        rule = [{ id = 'W', says = '', override = 6000 }, { id = 'W', says = '', scale = '9999/10000' }]";
    let world = lone_walker(1000, rules);
    let mover = Mover::new(&world, world.units().next().unwrap().0, None);
    // 5999.4 points, rounded up to a whole one.
    assert_eq!(reach(Lens::truth(&world), &mover)[0].cost, Points(6000 * 1000));
}

#[test]
fn an_allowance_stops_at_the_largest_and_still_gives_a_route() {
    let rules = "movement = { rule = 'W', scaled-by = 'zeal' }\nrule = [{ id = 'W', says = '', override = 7 }]
        values.faction = { orders = { default = 9 }, stock = {} }
        [order-pool]\nrule = 'W'\norders = 'orders'\nfatigue-rule = 'W'\nforced-rule = 'W'\nforced-stock = 'stock'
        forced-price = 1\nforced-orders = 1";
    let world = lone_walker(1000, rules);
    let mover = Mover::new(&world, world.units().next().unwrap().0, None);
    assert_eq!(mover.profile.allowance, Points::ALL);
    let way = route(Lens::truth(&world), &mover, place(&world, "3,0")).unwrap();
    assert_eq!(way.last().unwrap().cost, Points(3 * 7 * 1000));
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
