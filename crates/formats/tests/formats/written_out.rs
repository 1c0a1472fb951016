//! Writing a world out as a scenario or a workbook, and starting again from that.

use std::io::Cursor;

use calamine::{Data, Reader, Xlsx};
use daymarch_engine::World;
use daymarch_engine::turn::Job;
use daymarch_formats::games::{GAMES, Game};
use daymarch_formats::import::Files;
use daymarch_formats::position::{Format, Start, Written, write_out};
use daymarch_formats::scenario::Aim;
use daymarch_formats::{RulesetChoice, Scenario, Source, ruleset};
use daymarch_test_support::playing::{commands, dice, edited, scenario, turn, unit, world};

/// A line for each thing that a position has, read from the world itself.
fn facts(world: &World) -> Vec<String> {
    let (board, sparse) = (world.board(), world.sparse());
    let mut facts = vec![format!("{} {} {:?} {:?}", world.turn(), world.has_fog(), board.shape(), sparse.shares)];
    facts.extend(board.places().map(|at| format!("{} {:?} {:?}", board.name(at), board.terrain(at), world.owner(at))));
    facts.extend(board.edges().map(|edge| format!("{edge:?}")));
    facts.extend(sparse.stocks.iter().map(|stock| format!("{stock:?}")));
    facts.extend(world.factions().map(|faction| format!("{:?}", world.faction(faction))));
    facts.extend(sparse.due.values().map(|due| format!("{due:?}")));
    facts.extend(world.by_id(world.units().map(|(unit, _)| unit)).into_iter().map(|unit| {
        let own = world.unit(unit);
        let carrier = own.carrier.map(|carrier| &world.unit(carrier).id);
        format!("{:?}", (&own.id, &own.name, own.faction, own.at, carrier, &own.troops, own.traits, &own.values))
    }));
    facts
}

fn read_back(Written { files, .. }: &Written, built_in: &str) -> Scenario {
    let own = files.get(1).map(|(name, text)| Source::decode(name, text));
    let rules = own.unwrap_or_else(|| Game::find(built_in).unwrap().ruleset());
    let (name, data) = &files[0];
    let text = if name.ends_with(".xlsx") {
        let mut sheets = Files::default();
        sheets.add(name, data, None);
        let made = sheets.import(RulesetChoice::read(&rules, None).unwrap(), None, &Start::default());
        let made = made.unwrap_or_else(|defects| panic!("{built_in}: {defects}"));
        assert!(!made.warnings.iter().any(|warning| warning.message.contains("passed over")), "{:?}", made.warnings);
        made.scenario
    } else {
        String::from_utf8(data.clone()).unwrap()
    };
    let library = |name: &str| Some(rules.clone()).filter(|rules| rules.name == name).ok_or(format!("not {name}"));
    Scenario::read(&Source::new(name, &text), &library).unwrap_or_else(|defects| panic!("{built_in}: {defects}"))
}

#[track_caller]
fn assert_round_trip(world: &World, aim: &Aim) {
    for format in [Format::Scenario, Format::Workbook] {
        let id = &world.rules().id;
        let written = write_out(world, aim, "c", None, format).unwrap();
        assert_eq!(written.notes.len(), 1, "{id}: {:?}", written.notes);
        let again = read_back(&written, id);
        assert_eq!((again.seed, &again.aim.victory), (None, &aim.victory));
        assert_eq!((&again.aim.briefing, &again.aim.faction_briefings), (&aim.briefing, &aim.faction_briefings));
        let (before, after) = (facts(world), facts(&again.begin(dice())));
        before.iter().zip(&after).for_each(|(before, after)| assert_eq!(after, before, "{id} as a {format:?}"));
        assert_eq!(after.len(), before.len(), "{id} as a {format:?}");
    }
}

#[test]
fn every_game_comes_back_as_it_stood_after_the_bots_have_played() {
    let mut ids_made_in_play = 0;
    for game in GAMES {
        let demo = scenario(&game.demo().text).unwrap();
        let (aim, mut world) = (demo.aim.clone(), demo.begin(dice()));
        for _ in 0..4 {
            world = daymarch_bots::play_turn(world, dice()).world;
        }
        ids_made_in_play += world.units().filter(|(unit, _)| world.has_alias(*unit)).count();
        assert_round_trip(&world, &aim);
    }
    assert!(ids_made_in_play > 0);
}

const ODD: &str = r##"ruleset = "napoleonic"
turn = 7
seed = 5
map.grid = "territories"
map.known = true
map.rivers = [["none", "06"]]
map.values.waste.neutrals = 0
map.territory = [
  { id = "none", name = "=SUM(A1:A9)", terrain = "land fortress", borders = ["06", "waste"], note = "+1", position = [-4, 0] },
  { id = "06", name = "=SUM(A1:A9)", terrain = "sea", secret_note = "@home\n\"two\"; lines" },
  { id = "waste", terrain = "land", value = 3 },
]
faction = [
  { id = "neutral", name = "-3", colour = "#1f4e9e", owns = ["none"], stance.b = "allied", shares = ["b"], briefing = "Hush" },
  { id = "b", stance.neutral = "war" },
]
unit = [
  { id = "1", name = "Total", faction = "neutral", at = "06", troops.transport = 1, note = "=1+1" },
  { id = "2", name = "007", faction = "neutral", aboard = "1", troops.infantry = 2, secret_note = "#N/A" },
  { id = "3", faction = "b", at = "waste", troops.cavalry = 1, arrives = 9 },
]"##;

#[test]
fn odd_names_one_sided_stances_cargo_and_cleared_land_come_back() {
    let odd = scenario(ODD).unwrap();
    let (aim, world) = (odd.aim.clone(), odd.begin(dice()));
    assert_eq!(world.sparse().stocks.len(), 0, "the scenario has cleared the only free land");
    assert_round_trip(&world, &aim);
    // Nothing has happened in it, so even what the factions know is the same.
    let written = write_out(&world, &aim, "c", None, Format::Workbook).unwrap();
    assert_eq!(read_back(&written, "napoleonic").begin(dice()).hash(), world.hash());
}

#[test]
fn text_that_looks_like_a_formula_stays_text() {
    let written = write_out(&world(ODD), &Aim::default(), "c", None, Format::Workbook).unwrap();
    let mut book = Xlsx::new(Cursor::new(&written.files[0].1)).unwrap();
    let mut cells = Vec::new();
    for (name, sheet) in book.worksheets() {
        assert!(book.worksheet_formula(&name).unwrap().is_empty());
        cells.extend(sheet.used_cells().map(|(.., cell)| cell.clone()));
    }
    for text in ["=SUM(A1:A9)", "+1", "-3", "=1+1", "007", "@home\n\"two\"; lines"] {
        assert!(cells.contains(&Data::String(text.into())), "{text}");
    }
}

#[test]
fn a_grids_layout_holes_and_edges_come_back() {
    let text = "ruleset = 'peoples-tactics'\nfog = false
        map = { grid = 'hex', layout = 'even-q', wrap = 'east-west', rows = ['_ g t s', '_ g f s', '_ _ _ _'], \
            legend = { _ = 'void', g = 'grass', t = 'town', f = 'forest', s = 'sea' }, \
            roads = [['1,0', '2,0']], rivers = [['1,0', '2,0'], ['1,0', '1,1']] }
        faction = [{ id = 'red', owns = ['2,0'] }]";
    assert_round_trip(&world(text), &Aim::default());
}

#[test]
fn a_ruleset_that_is_not_built_in_comes_with_it() {
    let text = "id = 'napoleonic'\nextends = 'napoleonic'\ntroops.name = { element = 'land', moves = 1, price = 9 }";
    let rules = Source::new("own.toml", text);
    let own = Scenario::read(&Source::new("s", &ODD.replace("troops.cavalry", "troops.name")), &|_| Ok(rules.clone()));
    let world = own.unwrap().begin(dice());
    let written = write_out(&world, &Aim::default(), "c", None, Format::Scenario).unwrap();
    let (name, text) = &written.files[1];
    assert_eq!(name, "c.ruleset.toml");
    assert!(ruleset::read(&Source::decode(name, text)).unwrap().vocabulary.find_troop("name").is_some());
    assert_round_trip(&world, &Aim::default());
}

#[test]
fn what_is_left_out_is_said() {
    let start =
        "ruleset = 'medokh'\nmap = { grid = 'hex', rows = ['p p p p p p p p p p p p p p'], legend.p = 'plains' }
        faction = [{ id = 'red' }]\nunit = [{ id = 1, faction = 'red', at = '0,0', troops.regiment = 4 }]";
    let notes = |world: &World| write_out(world, &Aim::default(), "c", None, Format::Scenario).unwrap().notes.concat();
    let marching = turn(&world(start), "1 standing move 13,0").world;
    assert!(notes(&marching).contains("standing orders") && !notes(&world(start)).contains("standing orders"));
}

#[test]
fn a_removed_faction_is_not_written_out() {
    let text = |first: &str| {
        format!(
            "ruleset = 'hex-and-counter'
            faction = [{first} {{ id = 'red', owns = ['0,0'], stance.blue = 'war' }}, {{ id = 'blue', owns = ['1,0'] }}]
            unit = [{{ id = 1, faction = 'blue', at = '1,0', troops.militia = 1 }}]
            map = {{ grid = 'hex', rows = ['. .'], legend = {{ '.' = 'clear' }} }}"
        )
    };
    let (never, removed) = (world(&text("")), edited(&world(&text("{ id = 'green' },")), "remove faction green"));
    let written = write_out(&removed, &Aim::default(), "c", None, Format::Scenario).unwrap();
    assert_eq!(facts(&read_back(&written, "hex-and-counter").begin(dice())), facts(&never));
}

#[test]
fn an_army_whose_battle_waits_is_written_out_where_it_came_from() {
    let start = world(
        "ruleset = 'napoleonic'
        faction = [{ id = 'red', owns = ['metz'], stance.blue = 'war' }, { id = 'blue', owns = ['mainz'] }]
        unit = [
            { id = 1, faction = 'red', at = 'metz', troops.infantry = 8 },
            { id = 2, faction = 'blue', at = 'mainz', troops.infantry = 5 },
        ]
        map.grid = 'territories'
        map.territory = [{ id = 'metz', terrain = 'land', borders = ['mainz'] }, { id = 'mainz', terrain = 'land' }]",
    );
    let job = Job::whole_turn(&start.rules().turn, commands(&start, "1 move mainz"));
    let locked = job.play_answered(start, dice(), [("1-battle-mainz".into(), "later".into())].into()).unwrap().world;
    let written = write_out(&locked, &Aim::default(), "c", None, Format::Scenario).unwrap();
    let again = read_back(&written, "napoleonic").begin(dice());
    assert_eq!([&locked, &again].map(|world| world.board().name(unit(world, "1").at)), ["mainz", "metz"]);
}
