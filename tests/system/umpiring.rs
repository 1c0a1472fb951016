//! Gifts as both sides are told of them, an umpire's corrections of the map and the factions, and the whole turn's report.

use serde_json::{Value, json};

use crate::offline::column;
use crate::rig::{BORDER, Shell};

/// The sentences of a report's events that have this reason.
fn told(shell: &Shell, token: &str, reason: &str) -> Vec<String> {
    let report = shell.run_as(token, "report c --json").json(0);
    let events = report["events"].as_array().into_iter().flatten().filter(|event| event["reason"] == reason);
    events.map(|event| event["message"].as_str().unwrap().to_owned()).collect()
}

fn edit(shell: &Shell, edits: &str) -> Value {
    shell.write("e", edits);
    shell.host("campaign edit c e --json").json(0)
}

#[test]
fn gifts_are_told_to_the_two_and_to_the_game_master_alone() {
    let shell = Shell::with_server();
    let [france, russia, austria] = shell.create(BORDER, "").try_into().unwrap();
    edit(&shell, "faction russia values treasury=7\nfaction austria values treasury=1");
    shell.submit(&russia, "give austria treasury=2\ngive austria unit 3\ngive austria place lithuania").expect(0);
    // An amendment replaces the like gift, and no other.
    shell.write("o", "give austria treasury=5");
    shell.run_as(&russia, "orders submit c o --amend").expect(0);
    shell.submit(&france, "1 hold").expect(0);
    shell.host("campaign resolve c").expect(0);

    let both = ["russia ceded lithuania to austria.", "russia gave Infantry (3) to austria, with 1 infantry."];
    for (token, money) in [(&russia, "leaving 2"), (&austria, "making 6")] {
        let money = format!("russia gave austria 5, {money} in the treasury.");
        assert_eq!(told(&shell, token, "GIVEN"), [both[0], &money, both[1]]);
    }
    assert_eq!(told(&shell, &france, "GIVEN"), [""; 0]);

    let whole = shell.host("report c --json").json(0);
    assert_eq!(column(&whole["units"], "faction"), json!(["france", "russia", "austria", "austria"]));
    assert_eq!(whole["orders"].as_array().unwrap().len(), 4);
    for format in ["", " --html"] {
        let page = shell.host(&format!("report c{format}")).expect(0).out;
        for words in ["the game master", "All orders", "1 hold", "russia gave austria 5 from its treasury.", both[0]] {
            assert!(page.contains(words), "{words}: {page}");
        }
    }
    assert_eq!(shell.host("report c --turn 0 --json").json(0)["orders"], json!(null));
    shell.host("campaign verify c").expect(0);
}

#[test]
fn an_umpire_corrects_the_map_and_renames_and_removes_factions() {
    let mut shell = Shell::with_server();
    let [france, russia, austria] = shell.create(BORDER, "--resolve-when-ready").try_into().unwrap();
    shell.submit(&france, "1 move poland\nstance austria allied").expect(0);
    let edits = "remove border warsaw poland\nadd border warsaw lithuania\nplace warsaw value 4\n\
        faction france name \"The Empire\"\nremove faction austria";
    let dropped = edit(&shell, edits)["dropped"].take();
    assert_eq!(column(&dropped, "text"), json!(["stance austria allied"]));
    shell.submit(&austria, "stance france war").expect(1);
    shell.restart();

    // The turn waits for nobody else.
    shell.submit(&france, "1 move vienna").expect(0);
    for token in [&france, &russia] {
        shell.run_as(token, "ready c").expect(0);
    }
    let report = shell.run_as(&france, "report c --turn 1 --json").json(0);
    let warsaw = report["places"].as_array().unwrap().iter().find(|place| place["id"] == "warsaw").unwrap();
    assert_eq!(warsaw["territory"], json!({"value": 4, "borders": ["lithuania", "vienna"]}));
    assert_eq!(
        told(&shell, &russia, "EDITED"),
        [
            "warsaw and poland no longer border on each other: the world was edited.",
            "warsaw and lithuania now border on each other: the world was edited.",
            "The faction france is now called The Empire.",
            "The faction austria has been removed from the campaign.",
        ]
    );
    let standings = shell.host("standings c --json").json(0)["standings"].take();
    assert_eq!(column(&standings, "faction"), json!(["russia", "france"]));
    shell.host("campaign verify c").expect(0);
}
