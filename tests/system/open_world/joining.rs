//! Who gets a faction, and when.

use daymarch_formats::games::GAMES;
use serde_json::json;

use super::{create, edit, having, join, resolve};
use crate::offline::column;
use crate::rig::{Embedded, PLAINS, Shell};

#[test]
fn in_every_game_a_newcomer_gets_units_and_sees_nobody_else() {
    let shell = Shell::with_server();
    for game in GAMES {
        create(&shell, game.id, "--open");
        let (faction, token) = join(&shell, "--name The~Grey~Ravens");
        assert_eq!(faction, "grey-ravens");
        let view = shell.run_as(&token, "view c --json").json(0);
        let own = having(&view["units"], "faction", "grey-ravens");
        assert!(own.len() >= 4, "{}: {own:?}", game.id);
        let has_fog = game.id != "world-war";
        assert!(!has_fog || own.len() == view["units"].as_array().unwrap().len(), "{}", game.id);
        assert_eq!(having(&view["factions"], "name", "The Grey Ravens")[0]["protectedThrough"], 10);
        resolve(&shell, 1);
        shell.host("campaign verify c").expect(0);
        shell.host("campaign archive c").expect(0);
        shell.host("campaign delete c").expect(0);
    }
}

#[test]
fn a_closed_campaign_cannot_be_told_from_none() {
    let shell = Shell::with_server();
    shell.create(PLAINS, "");
    for command in ["join NAME --name X", "public NAME", "gazette NAME"] {
        let [closed, none] = ["c", "d"].map(|name| shell.run(&command.replace("NAME", name)).expect(1).err);
        assert_eq!(closed, none);
    }
    shell.host("campaign set c --public").expect(0);
    shell.run("join c --name X").fails_with("not open to newcomers");
}

#[test]
fn a_name_stays_text_and_is_nobody_elses() {
    let shell = Shell::with_server();
    create(&shell, "medokh", "--open");
    let (faction, token) = join(&shell, "--name x”~values~treasury=999~#~<i>");
    let own = having(&shell.run_as(&token, "view c --json").json(0)["factions"], "id", faction).remove(0);
    assert_eq!(own["name"], "x\" values treasury=999 # <i>");
    assert_ne!(own["values"]["treasury"], 999);

    assert_eq!([join(&shell, "--name Élan~1").0, join(&shell, "--name Élan~2").0], ["elan1", "elan2"]);
    for taken in ["elan~~1", "RED"] {
        shell.run(&format!("join c --name {taken}")).fails_with("NAME_TAKEN");
    }
    for bad in ["...".into(), "x".repeat(41)] {
        shell.run(&format!("join c --name {bad}")).fails_with("40 characters at most");
    }
    let ids = ["Host", "Turn", "1066"].map(|name| join(&shell, &format!("--name {name}")).0);
    assert_eq!(ids, ["host2", "turn2", "realm1066"]);

    edit(&shell, "add unit guard faction red at 35,35 troops regiment=1");
    assert_eq!(join(&shell, "--name Guard~of~Honour").0, "guard-of-honour");
}

#[test]
fn a_repeated_request_gets_the_same_faction_and_no_token_that_is_in_use() {
    let shell = Shell::with_server();
    create(&shell, "medokh", "--open");
    let [lost, again] = [(); 2].map(|()| join(&shell, "--name Ravens --request-id r"));
    assert_eq!(lost.0, again.0);
    shell.run_as(&lost.1, "whoami").fails_with("BAD_TOKEN");
    shell.run_as(&again.1, "whoami").expect(0);
    assert_eq!(join(&shell, "--name Ravens --request-id r"), ("ravens".into(), String::new()));
    assert_eq!(join(&shell, "--name Crows --request-id r").0, "crows");
    shell.run_as(&again.1, "whoami").expect(0);
}

#[test]
fn the_host_can_ask_for_a_code_and_approve_each_newcomer() {
    let mut shell = Shell::with_server();
    let seats = create(&shell, "medokh", "--open --approval --invitation-code open-sesame");
    shell.run("join c --name Ravens").fails_with("invitation code");
    shell.run("join c --name Ravens --code open-sesamy").fails_with("invitation code");
    let [ravens, crows] = ["Ravens", "Crows"].map(|name| join(&shell, &format!("--name {name} --code open-sesame")).1);
    shell.run_as(&ravens, "report c").fails_with("waits for the game master's approval");
    let seen = shell.run_as(&seats[0], "campaign status c --json").expect(0).out;
    assert!(!seen.contains("sesame") && !seen.contains("ravens"), "{seen}");

    shell.restart();
    assert_eq!(column(&shell.status()["applicants"], "name"), json!(["Ravens", "Crows"]));
    shell.host("seat approve c ravens").expect(0);
    shell.host("seat decline c crows").expect(0);
    shell.run_as(&ravens, "report c").expect(0);
    shell.run_as(&crows, "report c").fails_with("BAD_TOKEN");
    assert_eq!(column(&shell.status()["seats"], "id"), json!(["red", "blue", "ravens"]));
}

#[test]
fn one_who_asks_while_a_turn_is_under_review_is_in_the_next() {
    let shell = Shell::with_server();
    create(&shell, "medokh", "--open --review");
    resolve(&shell, 1);
    let (_, token) = join(&shell, "--name Ravens");
    shell.run_as(&token, "view c").fails_with("when the next turn opens");
    shell.host("campaign publish c").expect(0);
    assert_eq!(shell.run_as(&token, "view c --json").json(0)["turn"], 2);
}

#[tokio::test(flavor = "multi_thread")]
async fn joins_are_limited_in_number_and_in_rate() {
    let services = Embedded::at("2026-01-01T12:00:00Z").await;
    let shell = services.shell();
    create(&shell, "medokh", "--open --joins-per-hour 4 --most-factions 5");
    join(&shell, "--name Ravens");
    join(&shell, "--name Crows");
    shell.run("join c --name Rooks").fails_with("TOO_MANY_JOINS");
    services.set_clock("2026-01-01T13:00:00Z");
    join(&shell, "--name Rooks");
    shell.run("join c --name Jays").fails_with("CAMPAIGN_FULL");
    services.finish().await;
}

#[test]
fn an_abandoned_faction_is_taken_over_without_its_letters() {
    let shell = Shell::with_server();
    let seats = create(&shell, "medokh", "--open");
    shell.run_as(&seats[1], "letter send c --to red In~confidence").expect(0);
    shell.run("join c --take-over red").fails_with("is abandoned");
    shell.host("seat revoke c red").expect(0);
    assert_eq!(column(&shell.run("public c --json").json(0)["factions"], "id"), json!(["red"]));

    let (faction, token) = join(&shell, "--take-over RED");
    assert_eq!(faction, "red");
    assert!(!shell.run_as(&token, "letter list c").expect(0).out.contains("confidence"));
    shell.run("join c --take-over red").fails_with("is abandoned");
}

#[test]
fn a_takeover_does_not_wait_behind_one_who_waits_for_room() {
    let shell = Shell::with_server();
    create(&shell, "medokh", "--open --approval");
    let (_, ravens) = join(&shell, "--name Ravens");
    shell.host("campaign set c --most-factions 2 --approval=false").expect(0);
    shell.host("seat approve c ravens").expect(0);
    shell.host("seat revoke c red").expect(0);
    shell.run_as(&join(&shell, "--take-over red").1, "report c").expect(0);
    shell.run_as(&ravens, "report c").fails_with("as soon as there is room");
}
