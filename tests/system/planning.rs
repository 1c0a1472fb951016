//! Building, standing orders, forecasts, actions and rules as data, against a server.

use daymarch_api::v1::map_service_client::MapServiceClient;
use daymarch_api::v1::{GetRulesRequest, Mode};
use serde_json::json;

use crate::offline::column;
use crate::rig::{Curl, Embedded, PLAINS, Shell, json_file};

const TOWNS: &str = "ruleset = 'peoples-tactics'
    seed = 1
    map = { grid = 'hex', layout = 'odd-r', rows = ['t g g g g g g g g g g g'], legend = { g = 'grass', t = 'town' } }
    faction = [{ id = 'red', owns = ['0,0..11,0'], values.treasury = 10 }]
    unit = [{ id = 1, faction = 'red', at = '1,0', troops.infantry = 5 }]";

#[test]
fn standing_orders_go_on_in_a_hosted_campaign_as_they_do_offline() {
    let games = [
        (
            PLAINS,
            "faction red\n1 standing move 4,2 pace=cautious\n2 standing pursue 1\nbuild 0,1 regiment=1",
            "standing pursue 1",
        ),
        (TOWNS, "faction red\n1 standing move 11,0\nbuild 0,0 infantry=9", "standing move 11,0"),
    ];
    for (scenario, orders, standing) in games {
        let shell = Shell::with_server();
        shell.create(scenario, "");
        shell.write("first", orders);
        shell.write("second", "");
        shell.host("orders submit c first").expect(0);
        shell.host("campaign resolve c").expect(0);
        let hosted = shell.host("campaign resolve c --json").json(0);
        assert_eq!(hosted["hash"], shell.run("resolve c.toml --orders first --orders second --json").json(0)["hash"]);

        let report = shell.host("report c --as red --json").json(0);
        assert_eq!(column(&report["orders"], "file"), json!(["standing"]));
        assert!(report["orders"][0]["text"].as_str().unwrap().ends_with(standing), "{report}");
    }
}

#[test]
fn a_check_warns_and_forecasts_and_still_succeeds() {
    let shell = Shell::with_server();
    shell.create(PLAINS, "");
    shell.write("o", "1 move 3,1\n1 move 2,1");
    let checked = shell.host("orders check c o --as red --json").json(0);
    assert_eq!(column(&checked["warnings"], "code"), json!(["TWO_MARCHES", "IDLE"]));
    assert_eq!(column(&checked["positions"], "at"), json!(["2,1", "0,1"]));
    let text = shell.host("orders check c o --as red").expect(0).out;
    assert!(text.contains("1 at 2,1 (from 1,1)") && text.contains("1 unit idle, with no order: 2."), "{text}");
}

#[test]
fn actions_are_listed_for_own_units_and_for_the_faction() {
    let shell = Shell::with_server();
    shell.create(TOWNS, "");
    let listed = shell.host("actions c 1 --as red --json").json(0);
    assert_eq!(column(&listed["actions"], "kind"), json!(["move", "standing move", "hold", "go", "split"]));
    assert_eq!(listed["actions"][0]["places"], json!(["0,0", "2,0", "3,0", "4,0"]));
    let text = shell.host("actions c --as red").expect(0).out;
    assert!(
        text.starts_with("build PLACE infantry=1\n    PLACE: 0,0\n    infantry 0 to 10, paratrooper 0 to 5\n"),
        "{text}"
    );
    shell.host("actions c").fails_with("act as a faction");
    shell.host("actions c 2 --as red").fails_with("has no unit 2");
}

#[tokio::test(flavor = "multi_thread")]
async fn the_rules_tell_a_client_what_the_game_has() {
    let server = Embedded::start().await;
    let host = server.host();
    let red = host.create_named("c", PLAINS).await.unwrap().0.remove(0);
    let request = GetRulesRequest { campaign: "c".into(), ..Default::default() };
    let rules = MapServiceClient::new(host.with(&red).link()).get_rules(request).await.unwrap().into_inner();

    assert_eq!(rules.mode(), Mode::Sealed);
    let has = |kind: &str| rules.orders.iter().any(|own| own == kind);
    assert_eq!(["pursue", "build", "attack", "load"].map(has), [true, true, false, false]);
    assert_eq!(rules.paces.iter().map(|pace| pace.percent).collect::<Vec<_>>(), [100, 60, 150]);
    assert_eq!(rules.faction_traits[0].defaults, ["human"]);
    assert_eq!((rules.troops[0].price, rules.building.unwrap().income["city"]), (3, 5));
    assert!(rules.clauses.iter().any(|clause| clause.id == "ALL-8"));
    assert_eq!(rules.geometry.unwrap().directions.len(), 6);
    server.finish().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn the_rules_say_what_steps_cost_which_value_is_health_and_how_battles_start() {
    let services = Embedded::start().await;
    let host = Curl::host(&services);
    let rules = async |game: &str| {
        host.must("CreateCampaign", json!({"name": game, "demo": game})).await;
        host.must("GetRules", json!({"campaign": game})).await
    };
    let old_world = rules("old-world").await;
    assert_eq!((&old_world["health"], &old_world["orderPool"]), (&json!("hit-points"), &json!("orders")));
    assert_eq!(column(&old_world["triggers"], "order"), json!(["attack"]));
    let tolls = old_world["tariffs"][0]["tolls"].as_array().unwrap();
    let toll = |word: &str| tolls.iter().find(|toll| toll["terrain"] == json!([word])).unwrap();
    assert_eq!((&toll("hill")["cost"], &toll("mountain")["closed"]), (&json!(2.0), &json!(true)));

    let triggers = rules("world-war").await["triggers"].take();
    assert_eq!(
        (&triggers[1]["kind"], &triggers[1]["startedBy"]),
        (&json!("strike"), &json!("the mover is neither land nor sea"))
    );

    let (conquer, medokh) = (rules("conquer").await, rules("medokh").await);
    assert_eq!(
        (&conquer["triggers"][0]["traits"], &conquer["triggers"][0]["range"]),
        (&json!(["attack"]), &json!(null))
    );
    assert_eq!((&medokh["triggers"][0]["kind"], &medokh["triggers"][0]["range"]), (&json!("encounter"), &json!(1)));
    assert_eq!((&medokh["health"], &medokh["morale"]), (&json!(null), &json!("morale")));
    services.finish().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn actions_reckon_with_a_draft() {
    let services = Embedded::start().await;
    let red = Curl::host(&services).with(&services.host().create(TOWNS).await.unwrap().0[0]);
    let listed = async |unit, draft| red.must("ListActions", json!({"unit": unit, "file": json_file(draft)})).await;
    let builds = listed("", "build 0,0 infantry=4").await;
    assert_eq!((&builds["budget"]["funds"], &builds["actions"][0]["limits"][0]["most"]), (&json!("6"), &json!(6)));
    let part = listed("1-a", "1 split a infantry=2").await;
    assert_eq!(part["actions"][0]["template"], "1-a move {place}");
    services.finish().await;
}
