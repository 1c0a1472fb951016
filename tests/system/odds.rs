//! `daymarch odds`, and the record of the battle that follows.

use daymarch_api::v1::GetOddsRequest;
use daymarch_convert::shown;
use daymarch_engine::Lens;
use daymarch_formats::games::GAMES;
use daymarch_formats::{Scenario, Source};

use crate::reports::assert_self_contained;
use crate::rig::{BORDER, FRONT, Shell};

#[test]
fn in_every_game_a_campaign_gives_the_odds_that_its_scenario_does() {
    let shell = Shell::with_server();
    for game in GAMES {
        let (id, text) = (game.id, format!("fog = false\nseed = 1\n{}", game.demo().text));
        let scenario = Scenario::read(&Source::new("demo", &text), &|_| Ok(game.ruleset())).unwrap();
        let dice = scenario.dice(None);
        let world = scenario.begin(dice);
        let units = shown::units(Lens::truth(&world));
        let mut matchups = units.iter().flat_map(|own| units.iter().map(|other| (own.id.clone(), other.at.clone())));
        let could_fight = |(unit, at): &(String, String)| {
            let asked = GetOddsRequest { unit: unit.clone(), at: at.clone(), ..Default::default() };
            shown::odds(Lens::truth(&world), &asked).is_ok()
        };
        let (unit, at) = matchups.find(could_fight).unwrap_or_else(|| panic!("{id} gives no odds"));

        shell.write("demo.toml", text);
        shell.host(&format!("campaign create demo.toml --name {id}")).expect(0);
        let offline = shell.run(&format!("odds demo.toml {unit} {at} --json")).json(0);
        assert_eq!(shell.host(&format!("odds {id} {unit} {at} --json")).json(0), offline, "{id}");
        let is_estimated = ["combat", "troop-dice"].contains(&offline["sheet"]["resolver"].as_str().unwrap());
        assert_eq!(offline["exact"] != true, is_estimated, "{id}");
        let said = shell.run(&format!("odds demo.toml {unit} {at}")).expect(0).out;
        assert!(said.contains(if is_estimated { "Estimated from" } else { "Exact odds" }), "{said}");
    }
}

/// Whether a text has all these phrases, however its columns are spaced.
#[track_caller]
fn assert_says(text: &str, phrases: &[&str]) {
    let flat = text.split_whitespace().collect::<Vec<_>>().join(" ");
    for phrase in phrases {
        assert!(flat.contains(phrase), "no `{phrase}` in:\n{text}");
    }
}

#[test]
fn the_odds_and_the_record_name_the_strengths_the_modifiers_and_the_column() {
    let shell = Shell::with_server();
    let seats = shell.create(FRONT, "");
    let odds = shell.run_as(&seats[0], "odds c 1 2,1 --with 2").expect(0).out;
    assert_eq!(shell.run("odds c.toml 1 2,1 --with 2").expect(0).out, odds);
    // 8 and 4 against a 2 that the town doubles. That column has AR, EX, three DR and DE.
    assert_says(
        &odds,
        &[
            "Armour (1) and Infantry (2) against Militia (9)",
            "strength 4, with defence 200% [HC-7]",
            "Column 3:1",
            "win 83.33%",
        ],
    );
    assert_says(&odds, &["0.17 for the attackers, 0.33 for the defenders"]);
    shell.run_as(&seats[0], "odds c 1 2,1 --break-off 1").fails_with("not fought in rounds");
    shell.run_as(&seats[0], "odds c 1 2,1 --with 9").fails_with("9");
    shell.run("odds c.toml 1 4,2").fails_with("No enemy is seen at 4,2.");

    shell.submit(&seats[0], "1 attack 2,1 with 2").expect(0);
    shell.host("campaign resolve c").expect(0);
    let [text, html] =
        ["", "--html"].map(|format| shell.run_as(&seats[1], &format!("report c {format}")).expect(0).out);
    for page in [&text, &html] {
        assert_says(page, &["Strength 12 against 4.", "defence 200%", "In the column 3:1, a roll of"]);
    }
    assert_self_contained(&html);
    assert_says(&html, &["id=\"rule-HC-7\""]);
}

#[test]
fn the_sheet_of_a_table_battle_has_its_strengths() {
    let shell = Shell::with_server();
    let seats = shell.create(BORDER, "");
    shell.submit(&seats[0], "1 move poland").expect(0);
    let asked = shell.host("campaign resolve c --json").json(0)["questions"][0]["id"].take();
    shell.host(&format!("answer c {} stand", asked.as_str().unwrap())).expect(0);
    let sheet = shell.run_as(&seats[0], "battle sheet c poland").expect(0).out;
    assert_says(
        &sheet,
        &["Attackers, of strength", "(1) france 9 infantry strength", "(2) russia 8 infantry strength"],
    );
}
