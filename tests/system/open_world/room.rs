//! Protection, land that is held back, and factions that fade.

use serde_json::{Value, json};

use super::{create, edit, having, join, resolve};
use crate::deadlines::standing;
use crate::offline::column;
use crate::rig::{Embedded, Shell};

/// Two armies side by side, and an empty city of `blue`'s beside `red`'s army.
const NEIGHBOURS: &str = r#"ruleset = "peoples-tactics"
[map]
grid = "hex"
rows = [". . . ."]
legend = { "." = "grass" }
[[faction]]
id = "red"
owns = ["1,0"]
[[faction]]
id = "blue"
owns = ["0,0", "2,0"]
[[unit]]
id = "1"
faction = "red"
at = "1,0"
troops.infantry = 30
[[unit]]
id = "2"
faction = "blue"
at = "2,0"
troops.infantry = 30
"#;

fn verdicts(shell: &Shell, token: &str, orders: &str) -> Value {
    serde_json::from_str::<Value>(&shell.submit(token, orders).out).unwrap()["orders"].take()
}

fn world(shell: &Shell) -> Value {
    shell.host("view c --json").json(0)
}

fn protection(shell: &Shell) -> Value {
    having(&world(shell)["factions"], "id", "blue")[0]["protectedThrough"].clone()
}

#[test]
fn nobody_fights_a_protected_faction_or_takes_its_land_until_its_time_is_over() {
    let shell = Shell::with_server();
    let seats = shell.create(NEIGHBOURS, "--goes together");
    edit(&shell, "faction blue protected_for 2");
    let tried = verdicts(&shell, &seats[0], "stance blue war\n1 attack 2,0\ngive blue unit 1\n1 move 0,0");
    assert!(tried[0]["message"].as_str().unwrap().contains("until turn 2 ends"));
    assert_eq!([&tried[1]["outcome"], &tried[2]["reason"]], ["OUTCOME_REFUSED", "PROTECTED"]);
    assert_eq!(having(&world(&shell)["places"], "owner", "blue").len(), 2);
    edit(&shell, "unit 1 at 1,0");

    resolve(&shell, 1);
    assert_eq!(protection(&shell), 2);
    resolve(&shell, 1);
    assert_eq!(protection(&shell), Value::Null);
    assert_ne!(verdicts(&shell, &seats[0], "1 attack 2,0")[0]["outcome"], "OUTCOME_REFUSED");
    resolve(&shell, 1);
    shell.host("campaign verify c").expect(0);
}

#[test]
fn a_newcomer_who_declares_war_is_protected_no_longer() {
    let shell = Shell::with_server();
    let seats = shell.create(NEIGHBOURS, "--goes together");
    edit(&shell, "faction blue protected_for 10");
    assert_eq!(verdicts(&shell, &seats[1], "stance red allied")[0]["outcome"], "OUTCOME_DONE");
    assert_eq!(protection(&shell), 10);
    let attacked = verdicts(&shell, &seats[1], "stance red war\n2 attack 1,0");
    assert_eq!(attacked[0]["warnings"], json!(["This ends the faction's own protection."]));
    assert_ne!(attacked[1]["outcome"], "OUTCOME_REFUSED");
    assert_eq!(protection(&shell), Value::Null);
}

#[test]
fn no_unit_enters_land_that_is_held_back() {
    let mut shell = Shell::with_server();
    let seats = shell.create(NEIGHBOURS, "--goes together");
    edit(&shell, "place 3,0 held_back");
    // A checkpoint is made after five turns.
    resolve(&shell, 5);
    shell.restart();
    assert_eq!(verdicts(&shell, &seats[1], "2 go 3,0")[0]["reason"], "HELD_BACK");
    edit(&shell, "place 3,0 not_held_back");
    assert_eq!(verdicts(&shell, &seats[1], "2 go 3,0")[0]["outcome"], "OUTCOME_DONE");
}

#[test]
fn far_land_is_held_back_opens_for_newcomers_and_is_all_opened_when_the_campaign_closes() {
    let shell = Shell::with_server();
    create(&shell, "medokh", "--open");
    let held = || having(&world(&shell)["places"], "heldBack", true);
    let at_first = held().len();
    assert!(at_first > 70 * 70 / 2, "{at_first}");
    (1..=8).for_each(|nth| _ = join(&shell, &format!("--name Band~{nth}")));
    let (still, units) = (column(&held().into(), "id"), world(&shell)["units"].take());
    assert!(still.as_array().unwrap().len() < at_first);
    assert!(units.as_array().unwrap().iter().all(|unit| !still.as_array().unwrap().contains(&unit["at"])));
    shell.host("campaign set c --open=false").expect(0);
    assert_eq!(held(), [] as [Value; 0]);
}

#[tokio::test(flavor = "multi_thread")]
async fn an_open_world_goes_on_by_itself_while_all_its_players_leave_and_others_come() {
    let services = Embedded::at("2026-01-01T12:00:00Z").await;
    let shell = services.shell();
    create(&shell, "medokh", "--open --public --schedule daily~21:00~UTC --fade-after 2");
    let pass = |day: u32| {
        services.set_clock(&format!("2026-01-{day:02}T21:00:00Z"));
        let status = shell.status();
        assert_eq!((standing(&status).0, standing(&status).1), (u64::from(day) + 1, "OPEN"));
    };
    let factions = || shell.run("public c --json").json(0)["factions"].take();
    (1..=3).for_each(pass);
    assert_eq!(column(&factions(), "abandoned"), json!([true, true]), "both have missed three deadlines");
    pass(4);
    let (_, token) = join(&shell, "--name Ravens");
    shell.submit(&token, "ravens-1 hold").expect(0);
    assert_eq!(column(&factions(), "id"), json!(["red", "blue", "ravens"]));
    pass(5);
    assert_eq!(column(&factions(), "id"), json!(["ravens"]), "two whole turns have passed");
    assert_eq!(having(&world(&shell)["places"], "owner", "red"), [] as [Value; 0]);
    pass(6);
    assert!(shell.run("gazette c").expect(0).out.contains("red faded from the world."));
    shell.host("campaign verify c").expect(0);
    services.finish().await;
}
