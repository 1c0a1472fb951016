//! Generating and importing for rulesets that are not built in.

use std::collections::BTreeSet;
use std::path::Path;

use daymarch_engine::mechanics::building::Building;
use daymarch_engine::model::BoardKind;
use daymarch_engine::{Lens, World};
use daymarch_formats::games::{GAMES, Game};
use daymarch_formats::generate::{Recipe, generate};
use daymarch_formats::import::import;
use daymarch_formats::{RulesetChoice, Scenario, Source, ruleset};
use daymarch_test_support::random::mix;
use daymarch_test_support::repository::file;

use crate::import::{bordered, posts, terrain, words};

const MIXES: u64 = 40;
const RULESETS: [&str; 5] = ["strange", "skirmish", "dominion", "ships", "hexes"];

pub fn rules(name: &str) -> Source {
    file(&format!("crates/formats/tests/rulesets/{name}.toml"))
}

/// The world of a scenario that must have no defect and no warning.
pub fn begun(text: &str, rules: &Source) -> World {
    let scenario = Scenario::read(&Source::new("made.toml", text), &|_| Ok(rules.clone())).unwrap();
    assert_eq!(scenario.warnings, [], "{}", rules.name);
    let dice = scenario.dice(None);
    scenario.begin(dice)
}

pub fn played(world: World, turns: u32) -> World {
    (0..turns).fold(world, |world, _| daymarch_bots::play_turn(world, daymarch_test_support::playing::dice()).world)
}

fn choice(rules: &Source, setup: &str) -> Result<RulesetChoice, String> {
    RulesetChoice::read(rules, Some(&Source::new("setup.toml", setup))).map_err(|defects| defects.to_string())
}

fn text(ruleset: RulesetChoice, [width, height, factions, units]: [u32; 4]) -> String {
    generate(&Recipe { ruleset, width, height, factions, units, seed: 3 }).unwrap()
}

fn world(rules: &Source, setup: &str) -> World {
    begun(&text(choice(rules, setup).unwrap(), [30, 20, 2, 20]), rules)
}

fn kinds(world: &World) -> Vec<String> {
    BTreeSet::from_iter(terrain(world)).into_iter().collect()
}

fn troops(world: &World) -> Vec<String> {
    let lines = world.units().flat_map(|(_, unit)| unit.troops.named(&world.rules().vocabulary));
    BTreeSet::from_iter(lines.map(|(troop, _)| troop)).into_iter().collect()
}

/// Each built-in game's rules, as if a user had written them.
fn copies() -> impl Iterator<Item = Source> {
    GAMES.iter().map(|game| Source::new(format!("{}.toml", game.id), &ruleset::read(&game.ruleset()).unwrap().source))
}

#[test]
fn any_ruleset_gets_a_world_on_each_of_its_boards_in_which_bots_move_and_can_build() {
    for rules in RULESETS.map(rules).into_iter().chain(copies()) {
        for board in ruleset::read(&rules).unwrap().boards {
            let ruleset = choice(&rules, &format!("board = '{}'", board.word())).unwrap();
            let world = begun(&text(ruleset, [14, 10, 2, 12]), &rules);
            assert_eq!((BoardKind::of(world.board().shape()), world.units().count()), (board, 12), "{}", rules.name);
            if let Some(building) = world.rules().get::<Building>() {
                let lens = Lens::truth(&world);
                assert!(world.factions().all(|faction| !building.sites(lens, faction).is_empty()), "{}", rules.name);
            }
            let later = played(world.clone(), 2);
            let has_moved =
                later.units().any(|(_, unit)| world.units().any(|(_, was)| was.id == unit.id && was.at != unit.at));
            assert!(has_moved, "{} on {board:?}", rules.name);
        }
    }
}

#[test]
fn a_random_mix_of_mechanics_gets_all_the_units_that_were_asked_for() {
    for (rules, _) in (0..MIXES).map(mix) {
        let world = begun(&text(choice(&rules, "").unwrap(), [10, 8, 2, 10]), &rules);
        assert_eq!(world.units().count(), 10, "{}", rules.text);
    }
}

#[test]
fn a_ruleset_that_changes_nothing_gets_its_parents_world() {
    for game in GAMES {
        let heir = Source::new("heir.toml", &format!("id = 'heir'\nextends = '{}'", game.id));
        let [own, inherited] =
            [game.id.into(), choice(&heir, "").unwrap()].map(|ruleset| text(ruleset, [24, 16, 3, 36]));
        assert_eq!(own.replacen(game.id, "heir.toml", 1), inherited);
    }
}

#[test]
fn words_that_mean_nothing_are_told_apart_by_the_rules() {
    let world = world(&rules("strange"), "");
    let ground = |troop| BTreeSet::from_iter(posts(&world, troop).into_iter().map(|at| words(&world, at)));
    assert_eq!(Vec::from_iter(ground("barq")), ["bél"]);
    assert!(ground("thud").iter().all(|terrain| terrain.starts_with("dru") || terrain.starts_with("cro")));
    assert_eq!(troops(&world), ["barq", "grük", "thud"]);
    let (kinds, all) = (kinds(&world).join(" "), terrain(&world));
    assert!(["aum", "bél", "cro", "dru", "esk", "vex", "wug"].iter().all(|word| kinds.contains(word)), "{kinds}");
    // The cheapest ground is the commonest.
    assert!(all.iter().filter(|terrain| *terrain == "dru").count() * 3 > all.len());
    // Nobody moves without one of the two traits.
    let dealt = world.factions().flat_map(|faction| world.rules().vocabulary.tag_words(world.faction(faction).traits));
    assert_eq!(Vec::from_iter(dealt), ["ka", "zu"]);
}

#[test]
fn english_words_keep_their_meanings_in_an_import() {
    let rules = rules("skirmish");
    let map = bordered(&["1 Kh, Ch, Gg, Gs^Fp, Hh, Mm, Gg^Vh, Ww, Wo, Xu, Gg, 2 Kh"]);
    let world =
        begun(&import(&Source::new("a.map", &map), choice(&rules, "").unwrap(), None).unwrap().scenario, &rules);
    assert_eq!(
        terrain(&world).join(" "),
        "keep castle flat forest hills mountains village shallow-water deep-water impassable flat keep"
    );
    assert!(world.units().all(|(_, unit)| unit.troops.size() == 1));
}

#[test]
fn a_crowded_world_clears_the_ground_that_some_troops_avoid() {
    let rules = rules("skirmish");
    let ruleset = choice(&rules, "avoided = ['forest', 'hills', 'mountains']").unwrap();
    assert_eq!(begun(&text(ruleset, [10, 10, 2, 95]), &rules).units().count(), 95);
}

#[test]
fn a_game_with_no_water_has_no_worthless_land() {
    let world = world(&rules("dominion"), "");
    assert!(world.board().places().all(|place| world.board().territory(place).unwrap().value > 0));
}

#[test]
fn an_heir_keeps_its_parents_units_and_gains_its_own() {
    let world = world(&rules("ships"), "");
    let (galleys, armies) = (posts(&world, "galley"), posts(&world, "regiment"));
    assert!(!galleys.is_empty() && galleys.iter().all(|at| words(&world, *at) == "sea"));
    assert!(galleys.iter().all(|galley| armies.iter().any(|army| world.board().distance(*army, *galley) == 1)));
    // Only the parent's setup has trackers.
    assert!(world.units().any(|(_, unit)| unit.traits.indexes().count() > 0));
}

#[test]
fn a_small_world_has_a_sea_for_ships_that_cannot_sail_on_lakes() {
    let rules = rules("ships");
    assert!(!posts(&begun(&text(choice(&rules, "").unwrap(), [10, 8, 2, 8]), &rules), "galley").is_empty());
}

#[test]
fn an_heir_loses_what_it_drops_and_its_capitals_get_what_its_rules_need() {
    let world = world(&rules("hexes"), "");
    assert_eq!(troops(&world), ["cavalry", "infantry", "transport", "warship"]);
    assert!(kinds(&world).contains(&"land forest".to_owned()));
    let capital = words(&world, posts(&world, "infantry")[0]);
    assert!(capital.contains("magazine"), "{capital}");
}

#[test]
fn an_heir_that_closes_a_terrain_starts_nobody_there() {
    let closing = "id = 'heir'\nextends = 'medokh'\n\
        rule = [{ id = 'KM-4', says = 'Closed.', when = [{ terrain = ['forest', 'hills'] }], forbid = 'CLOSED_TERRAIN' }]";
    let rules = Source::new("heir.toml", closing);
    let world = begun(&text(choice(&rules, "").unwrap(), [30, 20, 2, 200]), &rules);
    assert!(world.units().all(|(_, unit)| !["forest", "hills"].contains(&words(&world, unit.at).as_str())));
}

#[test]
fn a_setup_file_changes_only_what_it_names() {
    let setup = "faction-values.treasury = 40\nlandscape.forest = 'wastelands'\n\
        [[detachment]]\nashore = [{ troops.regiment = 7 }]";
    let world = world(&Game::find("medokh").unwrap().ruleset(), setup);
    assert!(world.units().all(|(_, unit)| unit.troops.size() == 7));
    assert!(world.factions().all(|faction| world.faction(faction).values[0] == 40));
    assert!(!kinds(&world).contains(&"forest".to_owned()) && kinds(&world).contains(&"hills".to_owned()));
}

#[test]
fn a_setup_that_cannot_work_is_told_why() {
    let refused = [
        ("landscape.forrest = 'forest'", "`forest`"),
        ("landscape.open = 'sea'", "cannot stand on `sea`"),
        ("closed = ['plains']", "cannot be closed or avoided"),
        ("board = 'square'", "flat-hex"),
        ("faction-traits = [['elf', 'orc']]", "Choose one of"),
        ("faction-values.treasury = -1", "must be from 0"),
        ("detachment = []", "must be a single unit ashore"),
        ("detachment = [{}]", "needs a unit"),
        ("detachment = [{ ashore = [{ troops.galley = 1 }] }]", "starts ashore, but cannot stand"),
        ("detachment = [{ ashore = [{ troops = { galley = 1, regiment = 1 } }] }]", "mix"),
        ("detachment = [{ ashore.troops.regiment = 1 }, { afloat.troops.regiment = 1 }]", "starts afloat"),
        ("unit-types.trireme = 'gally'", "`galley`"),
    ];
    for (setup, cause) in refused {
        let why = choice(&rules("ships"), setup).unwrap_err();
        assert!(why.starts_with("setup.toml:1: ") && why.contains(cause), "{setup}: {why}");
    }
}

#[test]
fn a_scenario_names_its_ruleset_from_where_it_is_saved() {
    let folder = tempfile::tempdir().unwrap();
    let at = |path: &str| folder.path().join(path);
    ["rules", "worlds/new"].iter().for_each(|path| std::fs::create_dir_all(at(path)).unwrap());
    std::fs::write(at("rules/base.toml"), rules("ships").text).unwrap();
    std::fs::write(at("rules/medokh"), "id = 'heir'\nextends = 'base.toml'").unwrap();
    let open =
        |scenario: Option<&Path>| RulesetChoice::open(at("rules/medokh").to_str().unwrap(), None, None, scenario);

    for (saved, name) in
        [("worlds/new/a.toml", "../../rules/medokh"), ("a.toml", "rules/medokh"), ("rules/a.toml", "./medokh")]
    {
        let made = text(open(Some(&at(saved))).unwrap(), [20, 15, 2, 8]);
        assert!(made.starts_with(&format!("ruleset = \"{name}\"\n")) && made.contains("galley"), "{made}");
        std::fs::write(at(saved), made).unwrap();
        assert_eq!(Scenario::open(&at(saved)).unwrap().rules().id, "heir");
    }
    std::fs::write(at("worlds/piped.toml"), text(open(None).unwrap(), [9, 9, 2, 2])).unwrap();
    assert_eq!(Scenario::open(&at("worlds/piped.toml")).unwrap().rules().id, "heir");
    assert!(open(Some(&at("worlds/../rules/medokh"))).unwrap_err().to_string().contains("written over this file"));
}
