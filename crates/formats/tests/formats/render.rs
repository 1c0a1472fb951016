//! Pictures of a world.

use daymarch_engine::{Dice, FactionId, Job, Lens, World};
use daymarch_formats::games::Game;
use daymarch_formats::orders::{Author, Intake};
use daymarch_formats::render::{Atlas, Marks, Sheets, svg};
use daymarch_formats::{Scenario, Source};

/// A scenario whose rules are those of People's Tactics, on any board.
fn world(scenario: &str) -> World {
    let rules = Game::find("peoples-tactics").unwrap().ruleset().text;
    let rules = rules.replace("\"pointy-hex\"]", "\"pointy-hex\", \"square\", \"territories\"]");
    let source = Source::new("a.toml", &format!("ruleset = \"any\"\n{scenario}"));
    let scenario = Scenario::read(&source, &|_| Ok(Source::new("any", &rules))).unwrap();
    scenario.begin(Dice::from_seed(0))
}

fn picture(scenario: &str, viewer: Option<u16>) -> String {
    svg(Lens::new(&world(scenario), viewer.map(FactionId)), None)
}

fn strip(far_terrain: &str, far_unit: &str, far_roads: &str) -> String {
    format!(
        r#"
        faction = [{{ id = "red" }}, {{ id = "blue", owns = ["{far_unit}"] }}]
        unit = [
          {{ id = "ship", faction = "red", at = "0,0", troops = {{ cargoship = 1 }} }},
          {{ id = "7", faction = "red", aboard = "ship", troops = {{ infantry = 1 }} }},
          {{ id = "spy", faction = "blue", at = "{far_unit}", troops = {{ infantry = 1 }} }},
        ]
        [map]
        grid = "hex"
        rows = ["s g g g g x x"]
        roads = [{far_roads}]
        legend = {{ s = "sea", g = "grass", x = "{far_terrain}" }}
        "#
    )
}

#[test]
fn what_a_faction_does_not_know_leaves_no_trace() {
    let worlds = [strip("forest", "5,0", ""), strip("town", "6,0", r#"["4,0", "5,0"]"#)];
    assert_eq!(picture(&worlds[0], Some(0)), picture(&worlds[1], Some(0)));
    assert!(picture(&worlds[0], Some(0)).contains(">unknown<"));
    let truth = picture(&worlds[0], None);
    assert!(truth.contains(">spy<") && truth.contains(">forest<") && !truth.contains(">unknown<"));
}

#[test]
fn places_left_behind_are_dimmed() {
    let before = world(
        r#"
        faction = [{ id = "red" }]
        unit = [{ id = "1", faction = "red", at = "0,0", troops = { destroyer = 1 } }]
        map = { grid = "hex", rows = ["s s s s s s s s"], legend = { s = "sea" } }
        "#,
    );
    let is_dimmed = |world: &World| svg(Lens::of(world, FactionId(0)), None).contains(r#"id="remembered""#);
    assert!(!is_dimmed(&before));
    let mut intake = Intake::new(None, before.turn(), Author::Anyone);
    intake.add_text(&Source::new("red.orders", "1 go se ne se ne"));
    assert!(is_dimmed(&Job::whole_turn(&before.rules().turn, intake.commands).play(before, Dice::from_seed(0)).world));
}

#[test]
fn a_carrier_shows_its_cargo() {
    assert!(picture(&strip("forest", "5,0", ""), None).contains(">ship[7]<"));
}

#[test]
fn each_layout_shifts_its_own_columns_or_rows() {
    let layouts = [
        (r#"grid = "hex", layout = "odd-q""#, "l36 21"),
        (r#"grid = "hex", layout = "even-q""#, "l36 -21"),
        (r#"grid = "hex", layout = "odd-r""#, "l21 36"),
        (r#"grid = "hex", layout = "even-r""#, "l-21 36"),
        (r#"grid = "square""#, "l42 0"),
    ];
    for (grid, step) in layouts {
        let roads = r#"roads = [["1,0", "0,0", "0,1"]]"#;
        let map = format!(r#"map = {{ {grid}, rows = ["g g", "g g"], legend = {{ g = "grass" }}, {roads} }}"#);
        assert!(picture(&map, None).contains(&format!("{step}\n")), "{grid}");
    }
}

#[test]
fn a_road_across_the_seam_leaves_by_one_edge_and_enters_by_the_other() {
    let map = r#"map = { grid = "square", wrap = "east-west", rows = ["g g g"], legend = { g = "grass" }, roads = [["0,0", "2,0"]] }"#;
    let drawn = picture(map, None);
    assert!(drawn.contains("l-21 0\n") && drawn.contains("l21 0\n"));
}

#[test]
fn an_even_map_costs_its_edge_and_not_its_area() {
    let rows = format!("\"{}\",", "g ".repeat(200)).repeat(200);
    let map = format!(r#"map = {{ grid = "hex", rows = [{rows}], legend = {{ g = "grass" }} }}"#);
    assert!(picture(&map, None).len() < 2 * 200 * 200);
}

#[test]
fn users_text_stays_text() {
    let scenario = r#"
        faction = [{ id = "red", name = "</text><script>\u0000&" }]
        unit = [{ id = "1", name = "\"><script>\u001b\uffff", faction = "red", at = "a", troops = { tank = 1 } }]
        map = { grid = "territories", territory = [{ id = "a", name = "<script>", terrain = "grass" }] }
    "#;
    let drawn = picture(scenario, None);
    assert!(!drawn.contains("<script") && drawn.contains("&lt;/text&gt;&lt;script&gt;\u{fffd}&amp;"));
    assert!(drawn.chars().all(|c| c == '\n' || !c.is_control() && c != '\u{ffff}'));
}

#[test]
fn territories_keep_their_positions_and_the_rest_get_room_of_their_own() {
    let scenario = r#"
        [map]
        grid = "territories"
        territory = [
          { id = "a", terrain = "grass", position = [-5, 0], borders = ["b"] },
          { id = "b", terrain = "grass", position = [5, 0] },
          { id = "c", terrain = "grass", borders = ["a", "d", "e"] },
          { id = "d", terrain = "grass", borders = ["e"] },
          { id = "e", terrain = "grass" },
          { id = "f", terrain = "sea" },
        ]
    "#;
    let drawn = picture(scenario, None);
    let centre = |line: &str| {
        let (x, y) = line.strip_prefix("<g transform=\"translate(")?.split_once(")\"><circle")?.0.split_once(' ')?;
        Some((x.parse::<i32>().ok()?, y.parse::<i32>().ok()?))
    };
    let centres: Vec<_> = drawn.lines().filter_map(centre).collect();
    assert_eq!(centres.len(), 6);
    assert!(centres[0].0 < centres[1].0 && centres[0].1 == centres[1].1);
    for (at, a) in centres.iter().enumerate() {
        assert!(centres[..at].iter().all(|b| (a.0 - b.0).abs().max((a.1 - b.1).abs()) > 60));
    }
}

#[test]
fn places_that_have_a_road_as_terrain_are_joined_without_a_mesh() {
    let rules = r#"
        id = "lanes"
        boards = ["flat-hex"]
        turn = { mode = "sealed", phases = ["march", "scouting"] }
        terrain = [{ required = true, words = { flat = {} } }, { words = { road = {} } }]
        clause = [{ id = "LN-1", says = "Every step costs 1." }]
        movement = { rule = "LN-1" }
        rule = [{ id = "LN-1", says = "Every step costs 1.", override = 1 }]
        troops = { foot = { element = "land", moves = 1 } }
    "#;
    let map = r#"
        ruleset = "lanes"
        map = { grid = "hex", rows = ["r r f r", "r f f f"], legend = { r = "flat road", f = "flat" } }
    "#;
    let scenario = Scenario::read(&Source::new("a.toml", map), &|_| Ok(Source::new("lanes", rules))).unwrap();
    let picture = svg(Lens::truth(&scenario.begin(Dice::from_seed(0))), None);
    let (before, _) = picture.split_once(r##"" stroke="#8a6742" stroke-width="2.4""##).unwrap();
    // Three places touch each other, and the fourth lies apart.
    assert_eq!(before.rsplit_once("d=\"").unwrap().1.matches('M').count(), 2);
}

/// A square grid of grass, with a unit of red's at each of these places.
fn posts(side: usize, wrap: &str, fog: bool, posts: &[&str]) -> World {
    let rows = format!("\"{}\",", "g ".repeat(side)).repeat(side);
    let unit = |(id, at)| format!(r#"{{ id = "u{id}", faction = "red", at = "{at}", troops = {{ infantry = 1 }} }},"#);
    let units: String = posts.iter().enumerate().map(unit).collect();
    world(&format!(
        r#"fog = {fog}
        faction = [{{ id = "red" }}]
        unit = [{units}]
        map = {{ grid = "square", wrap = "{wrap}", rows = [{rows}], legend = {{ g = "grass" }} }}"#
    ))
}

fn sheets(world: &World) -> Sheets {
    Atlas::new(Lens::of(world, FactionId(0)), None).sheets(&Marks::default())
}

#[test]
fn the_known_map_is_cropped_to_what_is_known_even_across_the_seam() {
    let Sheets { overview: None, sheets, left_out: 0 } = sheets(&posts(100, "east-west", true, &["0,50"])) else {
        panic!("it is in parts")
    };
    // The unit sees two places, and the margin is one more.
    let shows = |place: &str| sheets[0].contains(&format!(">{place}<"));
    assert_eq!(["97,47", "3,53", "96,50", "4,50", "0,54"].map(shows), [true, true, false, false, false]);
}

#[test]
fn a_huge_map_is_in_sheets_that_have_the_faction_s_units() {
    let Sheets { overview, sheets, left_out } = sheets(&posts(240, "none", false, &["5,5", "230,230"]));
    // Ten sheets of 24 would span it each way.
    assert_eq!((sheets.len(), left_out), (2, 98));
    assert!(sheets[0].contains(">u0<") && sheets[1].contains(">u1<"));
    assert!(overview.unwrap().contains("#sheet-2"));
}
