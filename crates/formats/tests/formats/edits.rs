//! The game master's edits.

use daymarch_engine::model::Sighting;
use daymarch_engine::state::witnesses;
use daymarch_engine::{FactionId, Lens, Outcome, Reason, World};
use daymarch_formats::{Source, edits};
use daymarch_test_support::playing::{at_once, dice, edit, edited, place, turn, unit, world};

const RED: FactionId = FactionId(0);
const BLUE: FactionId = FactionId(1);

const COAST: &str = "ruleset = 'peoples-tactics'
    faction = [{ id = 'red', owns = ['0,0..1,1'] }, { id = 'blue', owns = ['9,0'] }]
    unit = [
        { id = 1, faction = 'red', at = '0,0', troops = { infantry = 20 }, name = 'Old Guard' },
        { id = 2, faction = 'red', at = '0,2', troops = { cargoship = 1 } },
        { id = 3, faction = 'red', aboard = 2, troops = { infantry = 60 } },
        { id = 9, faction = 'blue', at = '9,0', troops = { tank = 2 } },
    ]
    [map]
    grid = 'hex'
    rows = ['g t g g g g g g g t', 'g g g g g g g g g g', 's s s s s s s s s s']
    legend = { g = 'grass', t = 'town', s = 'sea' }
    roads = [['0,0', '1,0']]";

fn defects(edits: &str) -> Vec<String> {
    edit(&world(COAST), edits).err().unwrap().0.iter().map(ToString::to_string).collect()
}

fn terrain(world: &World, id: &str) -> Vec<String> {
    world.rules().vocabulary.terrain_words(world.board().terrain(place(world, id))).map(Into::into).collect()
}

#[test]
fn edits_make_the_world_that_a_scenario_would() {
    let dark = COAST.replace("ruleset =", "fog = false\nruleset =");
    let edits = "add faction green name \"The Greens\" stance red war
        add unit 5 faction green at 5,1 troops tank=1 traits thq
        unit \"old guard\" at 2,0 troops infantry=0 truck=2 traits shq
        unit 3 at 0,1
        unit 9 faction green
        place 0,0..0,1 unowned
        place 9,0 owner green terrain forest
        faction blue values resolve=0
        remove road 1,0 0,0
        add road 2,0 3,0 4,0
        add river 3,0 4,0";
    let written = world(
        "fog = false
        ruleset = 'peoples-tactics'
        faction = [
            { id = 'red', owns = ['1,0', '1,1'] }, { id = 'blue' }, { id = 'green', owns = ['9,0'], stance = { red = 'war' } },
        ]
        unit = [
            { id = 1, faction = 'red', at = '2,0', troops = { truck = 2 }, traits = ['shq'] },
            { id = 2, faction = 'red', at = '0,2', troops = { cargoship = 1 } },
            { id = 3, faction = 'red', at = '0,1', troops = { infantry = 60 } },
            { id = 5, faction = 'green', at = '5,1', troops = { tank = 1 }, traits = ['thq'] },
            { id = 9, faction = 'green', at = '9,0', troops = { tank = 2 } },
        ]
        [map]
        grid = 'hex'
        rows = ['g t g g g g g g g f', 'g g g g g g g g g g', 's s s s s s s s s s']
        legend = { g = 'grass', t = 'town', s = 'sea', f = 'forest' }
        roads = [['2,0', '3,0', '4,0']]
        rivers = [['3,0', '4,0']]",
    );
    assert_eq!(edited(&world(&dark), edits).hash(), written.hash());
}

#[test]
fn the_manuals_example_is_told_back_a_sentence_a_line() {
    let example = include_str!("../../../../docs/edits.md").split("```").nth(1).unwrap();
    let plain = world(&format!(
        "ruleset = 'peoples-tactics'
        faction = [{{ id = 'red' }}]
        unit = [
            {{ id = 12, faction = 'red', at = '0,0', troops = {{ infantry = 20, tank = 1 }} }},
            {{ id = 13, faction = 'red', at = '0,0', troops = {{ tank = 1 }} }},
        ]
        map = {{ grid = 'hex', rows = [{}], legend = {{ g = 'grass' }} }}",
        "'g g g g g g g g',".repeat(8)
    ));
    let sentences = [
        "Faction green is added: it is named \"The Green League\" and has the stance war toward red.",
        "Each of 9 places belongs to green.",
        "Unit 40 is added: it belongs to green, stands at 5,1, has infantry=20 truck=2 and is named \"Home Guard\".",
        "Unit 12 stands at 4,7 and has infantry=30 tank=1.",
        "Unit 13 is removed.",
        "Each of 2 places is forest.",
        "A road along 3,3 3,4 3,5 is added.",
    ];
    assert_eq!(edit(&plain, example).unwrap().summary, sentences);
}

#[test]
fn cargo_goes_along_when_the_game_master_moves_its_carrier_and_down_when_it_is_removed() {
    let moved = edited(&world(COAST), "unit 2 at 5,2");
    assert_eq!(unit(&moved, "3").at, place(&moved, "5,2"));
    assert_eq!(at_once(&moved, "2 unload 3 5,1").verdicts[0].ruling.outcome, Outcome::Done);

    assert_eq!(unit(&edited(&moved, "unit 2 faction blue"), "3").faction, BLUE);
    let sunk = edit(&moved, "remove unit 2").unwrap();
    assert!(unit(&sunk.world, "3").is_gone());
    assert_eq!(sunk.summary, ["Unit 2 is removed, with its cargo: 3."]);
}

#[test]
fn every_defect_is_listed_with_its_line() {
    let lines = [
        ("unti 1 at 1,1", "Did you mean `unit`?"),
        ("unit 1 troops infantri=2", "Did you mean `infantry`?"),
        ("unit 1 troops infantry=0", "needs some troops"),
        ("unit 1 troops bomber=1", "cannot be a mix"),
        ("unit 1 troops infantry=-1", "must be from 0 to 1000000000"),
        ("unit 1 at 10,0", "There is no place `10,0`"),
        ("unit 1 aboard 3", "is itself aboard"),
        ("unit 1 aboard 1", "aboard itself"),
        ("unit 2 aboard 1", "has cargo"),
        ("unit 9 aboard 2", "another faction"),
        ("unit 3 faction blue", "another faction"),
        ("unit 1 ashore", "aboard nothing"),
        ("unit 1", "the line ends"),
        ("unit 1 name \"open", "not closed"),
        ("add unit 9 faction red at 1,1 troops tank=1", "never used again"),
        ("add unit turn faction red at 1,1 troops tank=1", "cannot be an id"),
        ("add unit 7 faction red troops tank=1", "either `at` or `aboard`"),
        ("unit 7 traits thq", "see line 17"),
        ("add unit 8 faction red aboard 2 troops infantry=41", "weighs 101, and it carries 100"),
        ("add faction RED", "already a faction"),
        ("faction rde stance blue war", "Did you mean `red`?"),
        ("faction red stance red war", "another faction"),
        ("place 1,1 terrain grass forest", "only one of"),
        ("place 1,1 terrain town port", "is not written"),
        ("place 1,1..10,1 unowned", "There is no place `10,1`"),
        ("add road 1,1 5,1", "not adjacent"),
        ("remove river 0,0 1,0", "There is no river"),
        ("remove unit 9 now", "found `now`"),
    ];
    let found = defects(&lines.map(|(line, _)| line).join("\n"));
    assert_eq!(found.len(), lines.len(), "{found:#?}");
    for ((number, (_, expected)), found) in (1..).zip(lines).zip(found) {
        assert!(found.starts_with(&format!("edits:{number}: ")) && found.contains(expected), "{found}");
    }
    assert_eq!(defects("# nothing\n"), ["edits: The file has no edits."]);
}

#[test]
fn crowding_is_judged_when_all_the_edits_are_made() {
    let crowd = ["a", "b", "c"].map(|id| format!("add unit {id} faction red at 0,0 troops tank=1\n")).concat();
    assert_eq!(defects(&crowd), ["edits:3: More than 3 units stand at 0,0 (PT-10)."]);
    assert!(edit(&world(COAST), &format!("{crowd}unit 1 at 1,0")).is_ok());
}

#[test]
fn a_unit_left_where_it_could_not_go_draws_a_warning() {
    let summary = edit(&world(COAST), "place 0,2 terrain grass").unwrap().summary;
    assert_eq!(summary[0], "Place 0,2 is grass.");
    assert!(summary[1].starts_with("Warning: `2` stands at 0,2"), "{summary:?}");
}

#[test]
fn a_phones_punctuation_and_encoding_are_understood() {
    let typed =
        "\u{feff}PLACE (2, 0)…(3, 1)\u{a0}Owner Blue # east\r\nUnit “Old Guard” troops Infantry = 5, tank=1\r\n";
    let bytes: Vec<_> = typed.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let read = edits::apply(world(COAST), &Source::decode("phone", &bytes), dice()).unwrap();
    let plain = edited(&world(COAST), "place 2,0..3,1 owner blue\nunit 1 troops infantry=5 tank=1");
    assert_eq!(read.world.hash(), plain.hash());
}

#[test]
fn derived_terrain_follows_its_neighbours() {
    let flooded = edited(&world(COAST), "place 2,0 terrain sea");
    assert_eq!(terrain(&flooded, "1,0"), ["town", "port"]);
    assert_eq!(terrain(&edited(&flooded, "place 2,0 terrain swamp"), "1,0"), ["town"]);
}

#[test]
fn in_the_middle_of_a_live_turn_a_unit_keeps_what_it_has_spent_and_meets_the_new_ground() {
    // Infantry has 3 points. The road costs 1, and forest in its own land 2.
    let marched = at_once(&world(COAST), "1 go 1,0").world;
    let changed = edited(&marched, "unit 1 at 0,1\nplace 1,1 terrain forest");
    let last = at_once(&changed, "1 go 1,1 1,0");
    assert_eq!(unit(&last.world, "1").at, place(&changed, "1,1"));
    assert_eq!(last.verdicts[0].ruling.reason.as_ref().unwrap().0, Reason::OutOfPoints);
}

#[test]
fn a_standing_order_outlasts_a_move_but_not_a_change_of_sides() {
    let ordered = at_once(&world(COAST), "1 standing move 4,0").world;
    let standing = |edits| edited(&ordered, edits).sparse().standing.len();
    assert_eq!(["unit 1 at 0,1", "unit 1 faction blue", "remove unit 1"].map(standing), [1, 0, 0]);
}

#[test]
fn a_new_faction_sees_its_surroundings_and_plays() {
    let joined = edited(&world(COAST), "add faction green\nadd unit 5 faction green at 8,0 troops tank=1");
    let lens = Lens::of(&joined, FactionId(2));
    let seen: Vec<_> = lens.units().into_iter().map(|unit| joined.unit(unit).id.to_string()).collect();
    assert_eq!(seen, ["5", "9"]);
    assert!(!lens.knows(place(&joined, "0,0")));
    assert_eq!(turn(&joined, "faction green\n5 move 7,0").verdicts[0].ruling.outcome, Outcome::Done);
}

#[test]
fn scouts_report_afresh_only_on_the_units_that_changed() {
    let armies = (0..8).map(|n| {
        format!("{{ id = {n}, faction = '{}', at = '{n},0', troops = {{ regiment = 9 }} }},", ["red", "blue"][n % 2])
    });
    let valley = world(&format!(
        "ruleset = 'medokh'
        faction = [{{ id = 'red' }}, {{ id = 'blue' }}]
        unit = [{}]
        map = {{ grid = 'hex', rows = ['{}'], legend = {{ p = 'plains' }} }}",
        armies.collect::<String>(),
        "p ".repeat(30),
    ));
    let before = turn(&valley, "").world;
    let after = edited(
        &before,
        "unit 1 at 29,0\nadd faction green stance red allied\nfaction red stance green allied\nadd unit 8 faction green at 0,0 troops regiment=1",
    );
    let sightings = |world: &World, faction| {
        let pair = |seen: &Sighting| [seen.observer, seen.target].map(|unit| world.unit(unit).id.to_string());
        world.knowledge(faction).sightings().iter().map(pair).collect::<Vec<_>>()
    };
    let mut kept = sightings(&before, RED);
    assert!(kept.iter().any(|[_, target]| target == "1"));
    kept.retain(|[_, target]| target != "1");
    let (newcomer, others): (Vec<_>, Vec<_>) =
        sightings(&after, RED).into_iter().partition(|[_, target]| target == "8");
    assert_eq!(others, kept);
    // Allies do not hide from each other.
    assert!(!newcomer.is_empty() && sightings(&after, FactionId(2)).contains(&["8".into(), "0".into()]));
}

#[test]
fn a_faction_is_told_only_of_its_own_units_and_land() {
    let told = |edits: &str| {
        let (mut world, mut told) = (world(COAST), Vec::new());
        for event in edit(&world, edits).unwrap().events {
            told.extend(witnesses(&world, &event).into_iter().map(|(faction, _)| (faction, event.cause)));
            world.apply(&event.fact);
        }
        told.retain(|(_, cause)| *cause != Reason::Watch);
        told
    };
    let (red, blue) = ((RED, Reason::Edited), (BLUE, Reason::Edited));
    assert_eq!(told("unit 9 at 2,0"), [blue]);
    assert_eq!(told("place 1,0..9,0 terrain swamp"), [red, blue]);
    assert_eq!(told("place 2,0 terrain swamp\nadd road 2,0 3,0\nadd faction green"), []);
    assert_eq!(told("unit 1 faction blue at 5,0 name \"Turncoats\""), [red, blue, blue, blue]);
}

const SHIRES: &str = "ruleset = 'napoleonic'
    fog = false
    faction = [{ id = 'red', owns = ['a'], stance.blue = 'war' }, { id = 'blue', owns = ['b'] }]
    unit = [
        { id = 1, faction = 'red', at = 'a', troops.infantry = 2 },
        { id = 2, faction = 'blue', at = 'b', troops.infantry = 2 },
        { id = 3, faction = 'blue', at = 'b', troops.infantry = 2, arrives = 3 },
    ]
    map.grid = 'territories'
    map.rivers = [['a', 'b']]
    map.territory = [
        { id = 'a', terrain = 'land', value = 2, borders = ['b'] }, { id = 'b', terrain = 'land' }, { id = 's', terrain = 'sea' },
    ]";

#[test]
fn a_territorys_value_and_borders_change_to_what_a_scenario_would_have() {
    let written =
        SHIRES.replace("value = 2, borders = ['b']", "value = 5, borders = ['s']").replace("[['a', 'b']]", "[]");
    for value in ["value 5", "value=5", "VALUE += 3", "value+=4 value-=1"] {
        let edits = format!("remove border b a\nadd border a s\nplace a {value}");
        assert_eq!(edited(&world(SHIRES), &edits).hash(), world(&written).hash(), "{value}");
    }
    let defect = |scenario, edits| edit(&world(scenario), edits).err().unwrap().0.remove(0).message;
    assert_eq!(
        defect(SHIRES, "place a value-=3"),
        "At a, `value` must be from 0 to 1000000; it is 2, and would be -1."
    );
    assert_eq!(defect(SHIRES, "remove border a s"), "There is no border between a and s.");
    assert_eq!(defect(SHIRES, "add border a a"), "A border is between two territories.");
    assert_eq!(defect(COAST, "place 0,0 value 1"), "Only territories have a `value`: this map is a grid.");
}

#[test]
fn a_removed_faction_leaves_nothing_and_cannot_be_named_again() {
    let after = edited(&world(SHIRES), "remove faction blue");
    assert_eq!((after.units_of(BLUE).count(), after.owner(place(&after, "b"))), (0, None));
    assert!(after.sparse().due.is_empty() && after.faction(RED).stances.is_empty());
    let defect = |edits| edit(&after, edits).err().unwrap().0.remove(0).message;
    assert_eq!(defect("place b owner blue"), "blue has been removed from the campaign.");
    assert_eq!(defect("add faction blue"), "The faction `blue` was removed, and an id is never used again.");
    assert_eq!(defect("remove faction red"), "A campaign needs one faction at least.");
}
