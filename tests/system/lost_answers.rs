//! Commands that show a token once, when their answer does not arrive.

use serde_json::{Value, json};

use crate::rig::{Fleet, Nats, PLAINS, Shell, eventually};

fn token(seat: &Value) -> &str {
    seat["token"].as_str().unwrap()
}

#[tokio::test(flavor = "multi_thread")]
async fn an_import_that_outlives_its_gateway_says_how_to_get_its_tokens() {
    let mut fleet = Fleet::start(vec![Nats::start()], &[]).await;
    let shell = fleet.shell();
    shell.create(PLAINS, "");
    shell.host("campaign export c -o c.export").expect(0);

    fleet.process("map").pause();
    let import = tokio::task::spawn_blocking(move || (shell.host("campaign import c.export --name d"), shell));
    let has_arrived = || fleet.count("orchestrator", "daymarch_queue_depth", "foundings") > 0;
    eventually("the import to begin", async || has_arrived().then_some(())).await;
    drop(fleet.take("gateway"));
    fleet.process("map").resume();
    let (lost, mut shell) = import.await.unwrap();
    fleet.launch("gateway");
    fleet.settle().await;
    shell.server = fleet.address("gateway").into();
    eventually("the import to end", async || fleet.host().about("d").status().await.ok()).await;

    let by_hand = shell.host("campaign import c.export --name d").expect(1).err;
    assert!(by_hand.contains("`d`, imported on 20") && by_hand.contains("seat replace d SEAT"), "{by_hand}");
    let advice = lost.expect(1).err;
    let id = advice.split_once("--request-id ").unwrap().1.split_once('`').unwrap().0;
    let found = shell.host(&format!("campaign import c.export --name d --request-id {id} --json")).json(0);
    assert_eq!(shell.run_as(token(&found["seats"][0]), "whoami --json").json(0)["campaign"], "d");
}

#[test]
fn a_repeat_replaces_only_the_tokens_that_nobody_has_used() {
    let mut shell = Shell::with_server();
    let seats = shell.create(PLAINS, "--request-id once");
    shell.run_as(&seats[0], "view c").expect(0);
    let invite = |shell: &Shell| shell.host("seat invite c umpire --game-master --request-id once --json").json(0);
    let umpire = invite(&shell)["seat"].take();
    shell.run_as(token(&umpire), "whoami").expect(0);
    shell.restart();

    let again = shell.create(PLAINS, "--request-id once");
    assert_eq!((again[0].as_str(), &invite(&shell)["seat"]["token"]), ("", &json!(null)));
    for working in [&seats[0], &again[1], token(&umpire)] {
        shell.run_as(working, "whoami").expect(0);
    }
    shell.run_as(&seats[1], "whoami").fails_with("BAD_TOKEN");

    shell.host("campaign create c.toml --name c").fails_with("`c`, created on 20");
    shell.host("seat invite c umpire --game-master").fails_with("`daymarch seat replace c umpire`");
}
