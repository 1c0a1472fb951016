//! Mechanics that no built-in game mixes, seasons and reinforcements, in a hosted campaign.

use serde_json::{Value, json};

use crate::offline::column;
use crate::rig::{FRONT, LIVE_SCOUTS, PLAINS, RAID, Shell, TWO_MARCHES};

/// Plays three turns through a restart, a re-run, an export and an import, and asserts that each ends as it does
/// offline. Gives what `resolve` prints after each.
fn host_as_offline(ruleset: &str, scenario: &str, turns: [&str; 3]) -> [Value; 3] {
    let mut shell = Shell::with_server();
    shell.write("rules.toml", ruleset);
    shell.create(&format!("ruleset = 'rules.toml'\n{}", scenario.split_once('\n').unwrap().1), "");
    let mut command = "resolve c.toml --json".to_owned();
    let offline = [0, 1, 2].map(|turn| {
        shell.write(&format!("{turn}.orders"), turns[turn]);
        command += &format!(" --orders {turn}.orders");
        shell.run(&command).json(0)
    });
    let resolve = |shell: &Shell, name: &str, turn: usize| {
        let resolved = shell.host(&format!("campaign resolve {name} --turn {} --json", turn + 1)).json(0);
        assert_eq!(resolved["hash"], offline[turn]["hash"], "turn {}", turn + 1);
    };

    shell.host("orders submit c 0.orders").expect(0);
    shell.restart();
    resolve(&shell, "c", 0);
    shell.host("campaign rerun c").expect(0);
    resolve(&shell, "c", 0);
    shell.host("orders submit c 1.orders").expect(0);
    shell.host("campaign export c -o c.export").expect(0);
    shell.host("campaign import c.export --name d").expect(0);
    shell.host("campaign resume d").expect(0);
    resolve(&shell, "d", 1);
    shell.host("orders submit d 2.orders").expect(0);
    resolve(&shell, "d", 2);
    shell.host("campaign verify d").expect(0);
    assert_eq!(shell.host("view d --json").json(0)["units"], offline[2]["units"]);
    offline
}

#[test]
fn a_sealed_turn_with_two_marches_and_a_reinforcement_is_hosted_as_it_is_played_offline() {
    let turns = ["1 move 1,0\n1 attack 2,1 with 2\n1 move 0,1", "3 move 1,2\n3 move 2,2", "3 move 4,2"];
    let turns = turns.map(|orders| format!("faction red\n{orders}"));
    let [first, second, _] = host_as_offline(TWO_MARCHES, RAID, turns.each_ref().map(String::as_str));
    assert_eq!(column(&first["battles"][0]["attackers"], "unit"), json!(["1", "2"]));
    assert_eq!([&first["units"][0]["at"], &second["units"][2]["at"]], ["0,1", "2,2"]);
}

#[test]
fn a_live_game_with_scouts_is_hosted_as_it_is_played_offline() {
    let turns = ["faction red\n1 move 4,1\nfaction blue\n77 move 7,1", "faction red\n1 move 6,1", "faction red\n2 1"];
    let [_, second, _] = host_as_offline(LIVE_SCOUTS, PLAINS, turns);
    assert_eq!(second["battles"][0]["at"], "7,1");
}

#[test]
fn a_faction_is_told_of_the_season_and_of_its_own_reinforcements() {
    let shell = Shell::with_server();
    let seats = shell.create(&FRONT.replace("arrives = 3", "arrives = 6"), "");
    let told = |token: &str, words: &str| {
        ["report c", "report c --html", "view c"].map(|what| shell.run_as(token, what).expect(0).out.contains(words))
    };
    assert_eq!([told(&seats[0], "Latecomers"), told(&seats[1], "Latecomers")], [[true; 3], [false; 3]]);
    let seasons = shell.run_as(&seats[1], "campaign rules c --json").json(0)["seasons"].take();
    assert_eq!(seasons, json!([{"word": "mud", "turns": [{"first": 5, "last": 6}], "every": 12}]));

    (1..=3).for_each(|_| _ = shell.host("campaign resolve c").expect(0));
    assert_eq!(told(&seats[1], "in the season"), [false; 3]);
    shell.host("campaign resolve c").expect(0);
    assert_eq!(told(&seats[1], "Turn 5 is in the season of mud."), [true; 3]);
}

#[test]
fn a_faction_whose_only_forces_are_still_due_is_not_conquered() {
    let winners = |scenario: String| {
        let shell = Shell::with_server();
        shell.create(&scenario, "--victory conquest");
        shell.host("campaign resolve c").expect(0);
        shell.host("campaign status c --json").json(0)["ending"]["winners"].take()
    };
    assert_eq!(winners(FRONT.replace("faction = \"blue\"", "faction = \"red\"")), json!(["red"]));
    assert_eq!(winners(FRONT.replace("militia = 1 }", "militia = 1 }, arrives = 4")), Value::Null);
}

#[test]
fn a_seat_attacks_with_its_own_units_alone_and_can_be_given_one_that_is_due() {
    let shell = Shell::with_server();
    shell.write("rules.toml", TWO_MARCHES);
    let scenario = RAID.replace("peoples-tactics", "rules.toml").replace("arrives = 2", "arrives = 2, name = 'Late'");
    let first = &shell.create(&scenario, "")[0];
    let invited = shell.host("seat invite c second --faction red --units 1,3 --json").json(0);
    let second = invited["seat"]["token"].as_str().unwrap();
    let refused = shell.submit(second, "1 move 1,0\n1 attack 2,1 with 2").json(1);
    assert_eq!(column(&refused["orders"], "reason"), json!([null, "NOT_YOUR_UNIT"]));

    shell.host("campaign resolve c").expect(0);
    assert_eq!(shell.submit(first, "2 attack 2,1 with \"Late\"").json(1)["orders"][0]["reason"], "NOT_YOUR_UNIT");
    shell.submit(second, "3 move 2,2\n1 attack 2,1 with \"Late\" break-off=1").expect(0);
}
