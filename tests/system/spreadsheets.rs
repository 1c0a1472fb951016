//! Spreadsheets into a hosted campaign, and out again.

use serde_json::{Value, json};

use crate::rig::{Curl, Embedded, Method, Shell, root};

const SHEETS: [&str; 3] = ["territories.csv", "forces.csv", "treasuries.csv"];

fn club(name: &str) -> Vec<u8> {
    std::fs::read(root().join("crates/formats/tests/club").join(name)).unwrap()
}

#[test]
fn a_clubs_campaign_goes_in_and_after_a_turn_comes_out_and_goes_in_again() {
    let shell = Shell::with_server();
    SHEETS.into_iter().chain(["map.png"]).for_each(|name| shell.write(&format!("club/{name}"), club(name)));
    let files = "club/forces.csv club/map.png club/territories.csv club/treasuries.csv";
    let imported = shell.run(&format!("import {files} --ruleset napoleonic --turn 7 --known -o c.toml")).expect(0);
    assert!(imported.err.contains("club/forces.csv:1: The column `Commander` is passed over"), "{imported:?}");
    shell.run("import club/territories.csv --ruleset napoleonic -o club/territories.csv").fails_with("written over");

    let seats = shell.create(&shell.read("c.toml"), "");
    shell.submit(&seats[0], "1 move brest\nbuild nantes infantry=2").expect(0);
    shell.host("campaign resolve c --defaults").expect(0);
    shell.run_as(&seats[0], "campaign write c -o mine.xlsx").fails_with("NOT_ALLOWED");
    shell.host("campaign write c -o c.csv").fails_with(".xlsx");

    shell.write("out/c-map.png", "another picture");
    shell.host("campaign write c -o out/now.xlsx").fails_with("is in the way");
    assert!(shell.host("campaign write c -o now.xlsx").expect(0).out.contains("Left out: orders"));
    shell.host("campaign write c -o now.toml").expect(0);
    assert_eq!(std::fs::read(shell.folder.path().join("c-map.png")).unwrap(), club("map.png"));
    assert!(!shell.read("now.toml").contains("seed"));
    shell.run("import now.xlsx c-map.png --ruleset napoleonic -o again.toml").expect(0);
    assert_eq!(shell.read("again.toml"), shell.read("now.toml"));

    shell.host("campaign create again.toml --name again").expect(0);
    let [first, second] = ["c", "again"].map(|name| shell.host(&format!("view {name} --json")).json(0));
    let units = |view: &Value| {
        let told = |unit: &Value| ["id", "name", "faction", "at", "troops"].map(|field| unit[field].to_string());
        let mut units: Vec<_> = view["units"].as_array().unwrap().iter().map(told).collect();
        units.sort();
        units
    };
    assert_eq!((&second["turn"], &second["places"], units(&second)), (&json!(8), &first["places"], units(&first)));
    assert!(units(&second).iter().any(|[id, ..]| id == "\"france-7-1\""));
}

#[tokio::test(flavor = "multi_thread")]
async fn the_api_makes_a_scenario_of_sheets_or_lists_their_defects() {
    let services = Embedded::start().await;
    let host = Curl::host(&services);
    let sheets = SHEETS.map(|name| json!({"name": name, "text": String::from_utf8(club(name)).unwrap()}));
    let read = host.must("ConvertSheets", json!({"sheets": sheets, "game": "napoleonic", "firstTurn": 7})).await;
    assert!(read["warnings"].as_array().unwrap().iter().any(|warning| warning["file"] == "treasuries.csv"));
    let lines: Vec<_> = read["lines"].as_array().unwrap().iter().map(|line| line.as_str().unwrap()).collect();
    let created = host.must("CreateCampaign", json!({"name": "c", "scenario": {"text": lines.join("\n")}})).await;
    assert_eq!(created["seats"].as_array().unwrap().len(), 8);
    assert_eq!(host.must("GetCampaign", json!({})).await["status"]["turn"], 7);

    let astray = json!([{"name": "a.csv", "text": "Territory,Borders\nMetz,Tool\nToul,Mets"}]);
    let refused = host.call(Method::named("ConvertSheets"), json!({"sheets": astray, "game": "napoleonic"})).await;
    assert_eq!(refused.reason(), "BAD_SCENARIO");
    assert!(refused.text.contains("`Tool`") && refused.text.contains("`Mets`"), "{}", refused.text);
    for request in [json!({"game": "napoleonic"}), json!({"sheets": astray}), json!({"sheets": astray, "game": "../x"})]
    {
        assert_eq!(host.call(Method::named("ConvertSheets"), request).await.reason(), "BAD_REQUEST");
    }
    services.finish().await;
}
