//! A table battle that is put off while the campaign goes on.

use serde_json::json;

use crate::offline::column;
use crate::records::export;
use crate::rig::{BORDER, Shell};

/// France has marched on Poland in turn 1, and Russia has stood. Gives the seats' tokens.
fn invasion(options: &str) -> (Shell, Vec<String>) {
    let shell = Shell::with_server();
    let seats = shell.create(BORDER, options);
    shell.submit(&seats[0], "1 move poland").expect(0);
    shell.host("campaign resolve c").expect(0);
    shell.run_as(&seats[1], "answer c 1-retreat-2 stand").expect(0);
    (shell, seats)
}

#[test]
fn a_battle_waits_over_turns_and_restarts_and_its_result_replays() {
    let (mut shell, seats) = invasion("");
    let [france, russia, austria] = &seats[..] else { unreachable!() };
    shell.run_as(russia, "battle propose c poland winner=russia").expect(0);
    assert_eq!(shell.host("answer c 1-battle-poland later --json").json(0)["state"], "CAMPAIGN_STATE_OPEN");
    assert_eq!(shell.submit(france, "1 move warsaw").json(1)["orders"][0]["reason"], "IN_BATTLE");
    assert!(shell.run_as(france, "actions c 1").expect(0).out.contains("IN_BATTLE"));
    shell.host("campaign resolve c --defaults").expect(0);
    shell.host("campaign resolve c").expect(0);
    shell.restart();

    let waiting = shell.host("questions c --json").json(0)["questions"].take();
    assert_eq!((column(&waiting, "id"), &waiting[0]["putOff"]), (json!(["1-battle-poland"]), &json!(true)));
    assert_eq!(column(&waiting[0]["retreats"], "places"), json!([["lithuania"], ["warsaw"], ["warsaw"]]));
    assert_eq!(shell.run_as(austria, "questions c --json").json(0), json!({"turn": 4}));
    assert!(shell.run_as(france, "battle sheet c poland").expect(0).out.contains("russia proposes that russia wins"));
    assert!(shell.run_as(france, "report c --html").expect(0).out.contains("The battle of poland, turn 1"));

    let result = "winner=france 1:infantry=2 2:infantry=5";
    shell.run_as(france, &format!("battle propose c poland {result}")).expect(0);
    shell.run_as(france, "battle confirm c poland --from france").fails_with("NOT_ALLOWED");
    shell.host("battle confirm c poland").fails_with("the proposals differ");
    shell.host("answer c 1-battle-poland winner=france retreat=warsaw").fails_with("NP-9 leaves it only: lithuania");
    assert!(shell.host("battle confirm c poland --from france").expect(0).out.contains("france beat russia"));
    let units = shell.host("view c --json").json(0)["units"].take();
    assert_eq!(column(&units, "at"), json!(["poland", "lithuania", "lithuania", "vienna"]));
    assert!(shell.run_as(russia, "report c").expect(0).out.contains("france beat russia"));
    shell.host("answer c 1-battle-poland die").fails_with("UNKNOWN_QUESTION");
    shell.host("campaign rerun c").fails_with("a battle's result");

    shell.submit(france, "1 move warsaw").expect(0);
    let hash = shell.host("campaign resolve c --json").json(0)["hash"].take();
    assert_eq!(shell.host("campaign rerun c --json").json(0)["hash"], hash);
    for side in [france, russia] {
        let events = shell.run_as(side, "report c --json").json(0)["events"].take();
        assert!(events.as_array().unwrap().iter().any(|event| event["battle"]["winner"] == "france"), "{events}");
    }
    assert_eq!(column(&shell.host("campaign verify c --json").json(0)["turns"], "replayed"), json!(vec![true; 4]));
    export(&shell);
    shell.host("campaign import c.export --name copy").expect(0);

    ["1 move poland", "", "", "1 move warsaw"]
        .iter()
        .zip(1..)
        .for_each(|(orders, turn)| shell.write(&format!("o{turn}"), orders));
    shell.write("a", format!("1-battle-poland later\n1-battle-poland turn=4 {result}"));
    let offline = shell.run("resolve c.toml --orders o1 --orders o2 --orders o3 --orders o4 --answers a --json");
    assert_eq!(offline.json(0)["hash"], hash);
}

#[test]
fn with_the_setting_no_turn_stops_and_a_victory_waits_for_the_battle() {
    let (shell, _) = invasion("--put-off-battles --victory last-turn=2");
    assert_eq!(shell.host("campaign rerun c --json").json(0)["state"], "CAMPAIGN_STATE_OPEN");
    export(&shell);
    shell.host("campaign import c.export --name copy").expect(0);
    assert!(shell.host("answer copy 1-battle-poland die").expect(0).out.contains("in the skirmish at poland"));

    let resolved = shell.host("campaign resolve c --json").json(0);
    assert_eq!(
        (&resolved["state"], column(&resolved["waiting"], "id")),
        (&json!("CAMPAIGN_STATE_HELD"), json!(["1-battle-poland"]))
    );
    // Russia has two places to France's one, until it loses Poland.
    shell.host("answer c 1-battle-poland winner=france").expect(0);
    assert_eq!(shell.host("campaign status c --json").json(0)["ending"]["winners"], json!(["france"]));
}
