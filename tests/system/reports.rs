//! Reports for people: what they say, what they keep back, and that names stay text.

use std::collections::BTreeSet;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use daymarch_api::v1::{Event, GetReportResponse, ReportFormat, Roll};
use daymarch_formats::games::GAMES;
use sha2::{Digest, Sha256};

use crate::rig::{Embedded, PLAINS, Script, Shell};

/// As a TOML string writes it.
pub const HOSTILE: &str =
    r#"\"'></title></text></svg><script src=//x>{{ 7*7 }}&lt;\n1 hold\r1 hold\u20281 hold\u00851 hold\u001b[2J\u202e"#;

/// Two armies about to fight, where all that can have a name has this one.
pub fn named(name: &str) -> String {
    format!(
        r#"ruleset = "napoleonic"
        seed = 1
        map.grid = "territories"
        map.territory = [
          {{ id = "a", terrain = "land", borders = ["b"], name = "{name}" }},
          {{ id = "b", terrain = "land", name = "{name}" }},
        ]
        faction = [
          {{ id = "red", owns = ["a"], stance = {{ blue = "war" }}, name = "{name}" }},
          {{ id = "blue", owns = ["b"], name = "{name}" }},
        ]
        unit = [
          {{ id = "1", faction = "red", at = "a", troops = {{ infantry = 3 }}, name = "{name}" }},
          {{ id = "2", faction = "blue", at = "b", troops = {{ infantry = 1 }}, name = "{name}" }},
          {{ id = "3", faction = "red", at = "a", troops = {{ infantry = 1 }}, name = "{name}" }},
        ]"#
    )
}

/// What one faction gets of the first turn.
struct Told {
    report: GetReportResponse,
    text: String,
    html: String,
}

/// Plays a turn in which the first faction gives these orders, and tells each faction.
async fn after(scenario: &str, orders: &str) -> Vec<Told> {
    let services = Embedded::start().await;
    let host = services.host();
    let seats: Vec<_> = host.create(scenario).await.unwrap().0.iter().map(|token| host.with(token)).collect();
    seats[0].submit(orders).await.unwrap();
    host.resolve(1).await.unwrap();
    let mut told = Vec::new();
    for seat in seats {
        told.push(Told {
            report: seat.report(None).await.unwrap(),
            text: seat.page(ReportFormat::Text).await.unwrap(),
            html: seat.page(ReportFormat::Html).await.unwrap(),
        });
    }
    services.finish().await;
    told
}

impl Told {
    fn rolls(&self) -> Vec<Roll> {
        self.report.events.iter().filter_map(|event| event.roll.clone()).collect()
    }
}

/// What follows each `start` in a page, up to `end`.
fn each<'p>(page: &'p str, start: &str, end: char) -> Vec<&'p str> {
    page.split(start).skip(1).map(|rest| rest.split_once(end).unwrap().0).collect()
}

/// Asserts that a page runs nothing, loads nothing, and has all that it refers to.
pub fn assert_self_contained(page: &str) {
    let style = each(page, "<style>", '<')[0];
    let policy = format!("default-src 'none'; style-src 'sha256-{}';", STANDARD.encode(Sha256::digest(style)));
    assert!(page.contains(&policy));
    for tag in each(page, "<", '>') {
        assert!(["script", " src=\"", " style=\""].iter().all(|banned| !tag.contains(banned)), "<{tag}>");
    }
    let ids = each(page, " id=\"", '"');
    let distinct: BTreeSet<_> = ids.iter().map(|id| format!("#{id}")).collect();
    assert_eq!(distinct.len(), ids.len(), "an id is used twice");
    for target in [each(page, "href=\"", '"'), each(page, "url(", ')')].concat() {
        assert!(distinct.contains(target), "nothing is {target}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn every_game_has_a_page_with_its_moves_and_the_words_of_its_rules() {
    for game in GAMES {
        let script = Script::of(game, 1, 1);
        let Told { report, text, html } = after(&script.scenario, &script.turns[0].orders[0]).await.remove(0);
        assert_self_contained(&html);
        let marches: Vec<_> = report.events.iter().filter(|event| event.cost.is_some()).collect();
        assert!(!marches.is_empty() && html.matches("class=\"trail\"").count() >= marches.len(), "{}", game.id);
        for Event { places, rule, .. } in marches {
            let named = |id: &String| report.places.iter().find(|place| place.id == *id)?.territory.clone();
            let way: Vec<_> =
                places.iter().map(|id| named(id).map_or(id.clone(), |territory| territory.name)).collect();
            assert!(text.contains(&format!("{} [{rule}]", way.join(" > "))), "{text}");
            assert!(report.clauses.iter().any(|clause| clause.id == *rule && !clause.says.is_empty()), "{rule}");
            assert!(html.contains(&format!("id=\"rule-{rule}\"")), "{rule}");
        }
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn each_army_of_medokh_reports_its_march_with_a_map_of_four_hexes() {
    let Told { report, text, html } = after(PLAINS, "1 2 3").await.remove(0);
    // Two steps on plains, at 3 each for humans.
    assert_eq!(report.events.iter().filter_map(|event| event.cost).collect::<Vec<_>>(), [6.0]);
    for page in [&text, &html] {
        assert!(
            page.contains("It went 2 steps from 1,1, at a cost of 6.") && page.contains("It stood still."),
            "{page}"
        );
    }
    let little_maps: Vec<_> = html.split_once("id=\"marches\"").unwrap().1.split("<article>").skip(1).collect();
    let shows =
        |army: usize, place: &str| little_maps[army].split_once("</svg>").unwrap().0.contains(&format!(">{place}<"));
    assert_eq!([shows(0, "7,1"), shows(0, "8,1"), shows(1, "4,1"), shows(1, "5,1")], [true, false, true, false]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_place_that_is_left_behind_bears_the_turn_in_which_it_was_last_seen() {
    let scenario = PLAINS.replace(r#"at = "6,1""#, r#"at = "11,1""#).replace(r#"at = "1,1""#, r#"at = "9,1""#);
    let scenario = scenario.replace("war", "allied");
    let (stayed, gone) = (after(&scenario, "").await.remove(0), after(&scenario, "1 3").await.remove(0));
    assert!(!stayed.text.contains('@') && !stayed.html.contains(">t0<"));
    // Armies see four hexes: column 5 from column 9, but neither from 10 nor from 0.
    let place = gone.report.places.iter().find(|place| place.id == "5,1").unwrap();
    assert_eq!(place.last_seen, Some(0));
    assert!(gone.text.contains(". @0") && gone.html.contains(">t0<"), "{}", gone.text);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_commander_who_dares_learns_nothing_of_the_flanks_and_one_who_balks_not_the_odds() {
    let between = |regiments: u32| {
        format!(
            r#"ruleset = "medokh"
            seed = 0
            faction = [{{ id = "red" }}, {{ id = "blue" }}]
            unit = [
              {{ id = "3", faction = "red", at = "1,0", troops = {{ regiment = {regiments} }} }},
              {{ id = "8", faction = "blue", at = "0,2", troops = {{ regiment = 1 }} }},
              {{ id = "9", faction = "blue", at = "2,2", troops = {{ regiment = 1 }} }},
            ]
            map = {{ grid = "hex", rows = ["p p p", "p p p", "p p p"], legend = {{ p = "plains" }} }}"#
        )
    };
    // This is the golden roll of 244: too high for 1 in 20, and low enough for 1 in 2.
    let (balked, dared) = (after(&between(1), "3 4").await, after(&between(10), "3 4").await);
    assert_eq!(balked[0].rolls(), [Roll { purpose: "flank".into(), sides: 1000, rolled: 244, needed: None }]);
    assert!(balked[0].text.contains("a roll of 244") && balked[0].html.contains("a roll of 244"));
    assert_eq!(dared[0].report.orders[0].ends_at, "1,1");
    assert_eq!([balked[1].rolls(), dared[0].rolls(), dared[1].rolls()], [[], [], []]);
}

#[tokio::test(flavor = "multi_thread")]
async fn both_sides_of_a_skirmish_are_told_its_die_and_its_odds() {
    let told = after(&named("x"), "1 move b").await;
    let [Roll { sides: 1_000_000, rolled, needed: Some(needed), .. }] = told[0].rolls()[..] else { panic!() };
    // Three infantry against one win 3 times in 4.
    assert_eq!((needed, told[1].rolls()), (750_000, told[0].rolls()));
    let battle = told[0].report.events.iter().find_map(|event| event.battle.as_ref()).unwrap();
    assert_eq!(battle.winner == "red", rolled < needed);
    for page in [&told[1].text, &told[1].html] {
        assert!(page.contains("chance was 75%, and the roll of") && !page.contains("The battle at b"), "{page}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn names_and_orders_stay_text() {
    let orders = "1 move b\n3 move \"</code><script>\"\n9 <img src=x> hello";
    let hostile = after(&named(HOSTILE), orders).await.remove(0);
    let harmless = after(&named(&"x".repeat(60)), "1 move b\n3 move \"y\"\n9 z hello").await.remove(0);
    let elements = |page: &str| -> Vec<String> {
        each(page, "<", '>')
            .iter()
            .map(|tag| format!("{} {}", tag.split(' ').next().unwrap(), tag.matches('"').count()))
            .collect()
    };
    assert_eq!(elements(&hostile.html), elements(&harmless.html));
    assert_self_contained(&hostile.html);
    assert!(hostile.html.contains("&lt;script") && hostile.html.contains("{{ 7*7 }}&amp;lt;"));
    assert_eq!(hostile.text.lines().count(), harmless.text.lines().count());
    for page in [hostile.text, hostile.html] {
        assert!(page.chars().all(|c| c == '\n' || !c.is_control() && !matches!(c, '\u{2028}' | '\u{202e}')));
    }
}

#[test]
fn the_command_writes_each_form_to_a_file() {
    let shell = Shell::with_server();
    let red = &shell.create(PLAINS, "")[0];
    for (form, start) in [("", "c: the report of red at the start"), ("--html", "<!doctype html>"), ("--json", "{")] {
        let printed = shell.run_as(red, &format!("report c {form}")).expect(0).out;
        shell.run_as(red, &format!("report c {form} -o r")).expect(0);
        assert!(printed.starts_with(start) && printed == shell.read("r"), "{printed}");
    }
    shell.run_as(red, "report c --html --turn 1 -o r").fails_with("the latest report is 0");
    assert!(shell.read("r").starts_with('{'));
}
