//! A campaign that is under way: its first turn, a map that everyone knows, notes and colours.

use daymarch_engine::model::Notes;
use daymarch_engine::{FactionId, Id, Lens, World};
use daymarch_formats::{case, render};
use daymarch_test_support::playing::{edit, edited, place, scenario, turn, unit, world};

pub const UNDER_WAY: &str = include_str!("../../../../tests/system/scenarios/under-way/scenario.toml");
const FRANCE: FactionId = FactionId(0);
const BRITAIN: FactionId = FactionId(1);

fn defects(text: &str) -> String {
    scenario(text).err().unwrap().to_string()
}

fn refusal(edits: &str) -> String {
    edit(&world(UNDER_WAY), edits).err().unwrap().to_string()
}

#[test]
fn a_campaign_begins_with_the_turn_that_its_scenario_names() {
    let start = world(&UNDER_WAY.replace("troops.infantry = 1 },", "troops.infantry = 1, arrives = 3 },"));
    assert_eq!(start.turn(), 7);
    let has = |world: &World, id| world.find_unit(&Id::new(id)).is_some();
    let eighth = turn(&start, "faction france\nbuild brest infantry=1").world;
    assert!(has(&start, "2") && has(&eighth, "france-7-1") && !has(&eighth, "4"));
    assert!(has(&turn(&eighth, "").world, "4"));

    assert!(defects(&UNDER_WAY.replace("turn = 7", "turn = 0")).contains("`turn` must be from 1 to 1000000"));
    let over = UNDER_WAY.replace("turn = 7", "turn = 7\nvictory = 'last-turn=6'");
    assert!(defects(&over).contains("The last turn is 6, but the campaign begins with turn 7."));
    assert!(scenario(&over.replace("last-turn=6", "last-turn=7")).is_ok());
}

#[test]
fn a_scenario_with_a_first_turn_is_not_taken_for_a_case() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("club.toml"), UNDER_WAY).unwrap();
    assert!(case::find(folder.path()).unwrap().is_empty());
}

#[test]
fn a_known_map_shows_the_geography_and_the_first_owners_but_no_forces() {
    let (start, dark) = (world(UNDER_WAY), world(&UNDER_WAY.replace("known = true", "")));
    let (kent, lens) = (place(&start, "kent"), Lens::of(&start, FRANCE));
    assert!(!Lens::of(&dark, FRANCE).knows(kent) && dark.hash() != start.hash());
    assert_eq!((lens.known_places().count(), lens.owner(kent), lens.last_seen(kent)), (5, Some(BRITAIN), Some(6)));
    assert!(!lens.sees(kent) && lens.units().iter().all(|seen| start.unit(*seen).faction == FRANCE));

    let later = edited(&start, "add faction spain\nplace kent owner spain terrain land\nplace ghent owner britain");
    let (ghent, lens) = (place(&later, "ghent"), Lens::of(&later, FRANCE));
    assert_eq!((lens.owner(kent), lens.owner(ghent)), (Some(BRITAIN), None));
    assert_eq!(lens.board().terrain(kent), start.board().terrain(kent));
    // What has never been seen is remembered once for all, and not by each faction.
    assert!(later.knowledge(FRANCE).old_owners.is_empty() && !later.knowledge(FRANCE).explored.contains(kent));
    let newcomer = Lens::of(&later, FactionId(2));
    assert_eq!((newcomer.known_places().count(), newcomer.owner(place(&later, "brest"))), (5, Some(FRANCE)));

    let near = edited(&later, "unit 1 at lille");
    assert_eq!(Lens::of(&near, FRANCE).owner(ghent), Some(BRITAIN));
}

#[test]
fn a_note_is_for_the_owner_and_a_secret_note_for_no_faction_whatever_the_fog() {
    for fog in ["fog = true", "fog = false"] {
        let world = world(&format!("{fog}\n{UNDER_WAY}"));
        let notes = &unit(&world, "1").notes;
        assert_eq!(Lens::truth(&world).notes(notes, Some(FRANCE)), ("Unpaid <b>since</b> May.", "Will mutiny."));
        for (reader, note) in [(FRANCE, "Unpaid <b>since</b> May."), (BRITAIN, "")] {
            let lens = Lens::of(&world, reader);
            assert_eq!([lens, lens.unveiled()].map(|lens| lens.notes(notes, Some(FRANCE))), [(note, ""); 2]);
        }
    }
}

#[test]
fn a_note_becomes_secret_when_its_unit_or_place_changes_hands() {
    let world = edited(&world(UNDER_WAY), "unit 1 faction britain\nplace brest owner britain");
    assert_eq!(unit(&world, "1").notes, Notes::new("", "Will mutiny.\nUnpaid <b>since</b> May."));
    assert_eq!(*world.notes(place(&world, "brest")), Notes::new("", "The arsenal is full."));

    let world = edited(&world, "unit 3 note \"Yours now.\" faction france\nplace kent note \"Hold it.\" owner france");
    assert_eq!(unit(&world, "3").notes, Notes::new("Yours now.", "Sworn to the king."));
    assert_eq!(*world.notes(place(&world, "kent")), Notes::new("Hold it.", "The gate is rotten."));
}

#[test]
fn a_part_has_no_notes_and_a_merged_unit_has_both() {
    let start = edited(&world(UNDER_WAY), "add unit 5 faction france at brest troops infantry=2 note \"Raw.\"");
    let split = turn(&start, "1 split a infantry=1").world;
    assert_eq!((&unit(&split, "1").notes, &unit(&split, "1-a").notes), (&unit(&start, "1").notes, &Notes::NONE));
    let merged = turn(&start, "1 merge 5").world;
    let (_, left) = merged.units().find(|(_, unit)| unit.at == place(&merged, "brest")).unwrap();
    let mut lines: Vec<_> = left.notes.note().lines().collect();
    lines.sort_unstable();
    assert_eq!((lines, left.notes.secret()), (vec!["Raw.", "Unpaid <b>since</b> May."], "Will mutiny."));
}

#[test]
fn notes_colours_and_positions_are_edited_without_changing_the_hash() {
    let (start, long) = (world(UNDER_WAY), "é".repeat(2000));
    let edits = format!(
        "unit 1 note \"\" secret_note \"No. #2 says \"\"go\"\".\"  # a comment
        place lille position 283,-77 secret_note \"{long}\"
        faction britain colour \"#C8202F\"
        faction france colour \"\""
    );
    let made = edit(&start, &edits).unwrap();
    let (world, lille) = (&made.world, place(&start, "lille"));
    assert_eq!(unit(world, "1").notes, Notes::new("", "No. #2 says \"go\"."));
    assert_eq!(
        (world.notes(lille).secret(), world.board().territory(lille).unwrap().position),
        (&*long, Some([283, -77]))
    );
    assert_eq!([FRANCE, BRITAIN].map(|id| world.faction(id).colour.map(|own| own.0)), [None, Some([200, 32, 47])]);
    assert_eq!(world.hash(), start.hash());
    assert_eq!(made.summary[0], "Unit 1 has no note and has a new secret note.");

    assert!(refusal(&format!("unit 1 note \"{long}x\"")).contains("A note has 2000 characters at most."));
    assert!(refusal("unit 1 note unpaid").contains("a note in quotation marks"));
    assert!(refusal("place lille ghent note \"x\"").contains("`note` is for one place"));
    assert!(refusal("place lille position 283").contains("a position, such as 283,77"));
    assert!(refusal("faction france colour #1f4e9e").contains("a bare # starts a comment"));
    assert!(refusal("faction france colour \"blue\"").contains("red, green and blue in hexadecimal"));
    assert!(defects(&UNDER_WAY.replace("Will mutiny.", &format!("{long}x"))).contains("2000 characters"));
    assert!(defects(&UNDER_WAY.replace("#fdd", "#fd'/>")).contains("hexadecimal"));
}

#[test]
fn a_cell_of_a_grid_has_notes_but_no_position() {
    let world = world(
        "ruleset = 'medokh'
        faction = [{ id = 'red', owns = ['1,0'] }]
        map = { grid = 'hex', rows = ['p p'], legend.p = 'plains', notes.'1,0' = { note = 'A well.', secret_note = 'Dry.' } }",
    );
    assert_eq!(*world.notes(place(&world, "1,0")), Notes::new("A well.", "Dry."));
    assert!(edit(&world, "place 1,0 position 3,4").err().unwrap().to_string().contains("Only a territory"));
}

#[test]
fn a_counter_has_its_factions_colour_with_ink_that_shows_on_it() {
    let svg = render::svg(Lens::truth(&world(UNDER_WAY)), None);
    for (colour, ink) in [("#1f4e9e", "#fff"), ("#ffdddd", "#000")] {
        let (_, text) = svg.split_once(&format!(r#"fill="{colour}"/><text"#)).unwrap();
        assert!(text.split_once('>').unwrap().0.contains(&format!(r#"fill="{ink}""#)), "{colour}");
    }
}
