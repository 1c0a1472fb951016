//! The order file that a player is given to fill in.

use daymarch_formats::games::{GAMES, Game};

use crate::reports::{HOSTILE, named};
use crate::rig::{Embedded, PLAINS, Shell};

fn uncommented(template: &str) -> Vec<&str> {
    // Whatever a reader might take for the end of a line.
    let lines = template.split(['\n', '\r', '\u{b}', '\u{c}', '\u{85}', '\u{2028}', '\u{2029}']);
    lines.filter(|line| !line.is_empty() && !line.starts_with('#')).collect()
}

#[tokio::test(flavor = "multi_thread")]
async fn in_every_game_it_lists_each_own_unit_and_orders_nothing() {
    for game in GAMES {
        let services = Embedded::start().await;
        let host = services.host();
        let first = host.with(&host.create(&game.demo().text).await.unwrap().0[0]);
        let (template, report) = (first.template().await.unwrap(), first.report(None).await.unwrap());
        assert_eq!(uncommented(&template), ["campaign c", "turn 1", &format!("faction {}", report.faction)]);
        for unit in &report.units {
            assert_eq!(template.contains(&format!("\n# {} ", unit.id)), unit.faction == report.faction, "{template}");
        }
        let before = first.view(None).await.unwrap();
        assert_eq!(first.submit(&template).await.unwrap().orders, []);
        assert_eq!(first.view(None).await.unwrap(), before);
        services.finish().await;
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn it_tells_of_a_way_to_fight_only_in_the_games_that_have_it() {
    let services = Embedded::start().await;
    let ways = ["with UNIT", "break-off=", "land=", "UNIT advance", "UNIT lose"];
    for (game, expected) in [
        ("medokh", [false; 5]),
        ("old-world", [true, false, false, false, false]),
        ("hex-and-counter", [true, false, false, true, false]),
        ("world-war", [true, true, true, false, true]),
    ] {
        let host = services.host().about(game);
        let seats = host.create(&Game::find(game).unwrap().demo().text).await.unwrap().0;
        let template = host.with(&seats[0]).template().await.unwrap();
        assert_eq!(ways.map(|way| template.contains(way)), expected, "{template}");
    }
    services.finish().await;
}

#[test]
fn no_name_leaves_its_comment() {
    let shell = Shell::with_server();
    let red = &shell.create(&named(HOSTILE), "")[0];
    let template = shell.run_as(red, "orders template c").expect(0).out;
    assert!(template.contains("1 hold"), "{template}");
    assert_eq!(uncommented(&template), ["campaign c", "turn 1", "faction red"]);
}

#[test]
fn it_is_filled_in_and_submitted_and_never_written_over() {
    let shell = Shell::with_server();
    let red = &shell.create(PLAINS, "")[0];
    shell.run_as(red, "orders template c -o o").expect(0);
    let template = shell.read("o");
    // Plains cost a human army 3, and 3 on a turncard is south-east.
    assert!(template.contains("3=se 2,2: costs 3") && !template.contains("airlift"), "{template}");
    let filled = template.replace("#1 move PLACE", "1 move 2,2");
    shell.write("o", &filled);
    shell.run_as(red, "orders template c -o o").fails_with("may hold your orders");
    assert_eq!(shell.read("o"), filled);
    assert_eq!(shell.run_as(red, "orders submit c o --json").json(0)["orders"][0]["endsAt"], "2,2");

    shell.host("campaign resolve c").expect(0);
    shell.run_as(red, "orders submit c o").fails_with("turn 2 is open");
}

#[test]
fn a_seat_gets_its_own_units_alone_and_their_standing_orders_go_on() {
    let shell = Shell::with_server();
    let red = &shell.create(&PLAINS.replace("war", "allied"), "")[0];
    let invited = shell.host("seat invite c second --faction red --units 2 --json").json(0);
    let second = invited["seat"]["token"].as_str().unwrap();
    // A cautious march crosses four plains in a turn, and this is five away.
    shell.write("o", "2 standing move 5,0 pace=cautious");
    shell.run_as(second, "orders submit c o").expect(0);
    shell.host("campaign resolve c").expect(0);

    let [first, other] = [red, second].map(|seat| shell.run_as(seat, "orders template c").expect(0).out);
    assert!(first.contains("#1 move") && !first.contains("#2 move"), "{first}");
    assert!(other.contains("#2 move") && !other.contains("#1 move"), "{other}");
    assert!(other.contains("`standing move 5,0 pace=cautious` goes on"), "{other}");
    shell.write("o", other);
    shell.run_as(second, "orders submit c o").expect(0);
    shell.host("campaign resolve c").expect(0);
    assert_eq!(shell.run_as(second, "report c --json").json(0)["units"][1]["at"], "5,0");
}
