//! The ways in which other servers have betrayed what a faction cannot know, each tried through the API.
//!
//! `twins` tries every call on whole games.

use daymarch_api::v1::feed_item::News;
use daymarch_api::v1::{EventKind, Outcome};
use serde_json::{Value, json};

use crate::rig::{Answer, Api, Curl, Embedded, Method, PLAINS, json_file};

/// A campaign, and red's seat in it.
struct Table {
    services: Embedded,
    host: Api,
    red: Api,
    token: String,
}

impl Table {
    async fn lay(scenario: &str) -> Self {
        let services = Embedded::start().await;
        let host = services.host();
        let token = host.create(scenario).await.unwrap().0.remove(0);
        Self { red: host.with(&token), services, host, token }
    }

    async fn edit(&self, edits: &str) {
        Curl::host(&self.services).must("EditWorld", json!({"file": json_file(edits)})).await;
    }

    async fn ask(&self, requests: &[(&str, Value)]) -> Vec<Answer> {
        let (red, mut answers) = (Curl::host(&self.services).with(&self.token), Vec::new());
        for (method, request) in requests {
            answers.push(red.call(Method::named(method), request.clone()).await);
        }
        answers
    }
}

/// Red's truck at the end of a strip, of which it sees as far as 2,0.
fn strip(owns: &str, more_units: &str) -> String {
    format!(
        r#"ruleset = "peoples-tactics"
        seed = 1
        faction = [{{ id = "red", owns = ["{owns}"], stance = {{ blue = "war" }} }}, {{ id = "blue" }}]
        unit = [{{ id = "1", faction = "red", at = "0,0", troops = {{ truck = 1, infantry = 5 }} }}, {more_units}]
        map = {{ grid = "hex", rows = ["g g g g f g g g"], legend = {{ g = "grass", f = "forest" }} }}"#
    )
}

#[tokio::test(flavor = "multi_thread")]
async fn an_unseen_enemy_changes_no_preview_or_error_but_stops_the_move() {
    let previews = [
        ("GetReach", json!({"unit": "1"})),
        ("GetReach", json!({"unit": "9"})),
        ("GetSteps", json!({"unit": "1"})),
        ("GetRoute", json!({"unit": "1", "to": "2,0"})),
        ("GetRoute", json!({"unit": "1", "to": "3,0"})),
        ("CheckOrders", json!({"file": json_file("1 go se ne se\n1 attack 3,0\n9 hold\n1 merge 9\n1 load 9")})),
        ("GetManifest", json!({"carrier": "9"})),
        ("GetOdds", json!({"unit": "1", "at": "3,0"})),
    ];
    let (mut answers, mut moves) = (Vec::new(), Vec::new());
    for enemy in ["", r#"{ id = "9", faction = "blue", at = "3,0", troops = { infantry = 5 } }"#] {
        let table = Table::lay(&strip("0,0", enemy)).await;
        answers.push(table.ask(&previews).await);
        moves.push(table.red.submit("1 go se ne se").await.unwrap().orders.remove(0));
        table.services.finish().await;
    }
    assert_eq!(answers[0], answers[1]);
    assert_eq!((moves[0].outcome(), &*moves[0].ends_at), (Outcome::Done, "3,0"));
    assert_eq!((moves[1].outcome(), &*moves[1].ends_at, &*moves[1].reason), (Outcome::Partial, "2,0", "OCCUPIED"));
}

#[tokio::test(flavor = "multi_thread")]
async fn no_estimate_betrays_an_ambusher() {
    let valley = |ambusher| {
        format!(
            r#"ruleset = "medokh"
            seed = 1
            faction = [{{ id = "red" }}, {{ id = "blue", stance = {{ red = "war" }} }}]
            unit = [{{ id = "1", faction = "red", at = "1,0", troops = {{ regiment = 2 }} }}, {ambusher}]
            map = {{ grid = "hex", rows = ["p p p", "p p p", "p p p", "p p p"], legend = {{ p = "plains" }} }}"#
        )
    };
    let estimates = [
        ("GetRoute", json!({"unit": "1", "to": "0,3"})),
        ("GetReach", json!({"unit": "1"})),
        ("CheckOrders", json!({"file": json_file("1 standing move 0,3")})),
        ("SubmitOrders", json!({"file": json_file("1 5 4")})),
    ];
    let (mut answers, mut reasons) = (Vec::new(), Vec::new());
    let ambusher = r#"{ id = "9", faction = "blue", at = "0,2", troops = { regiment = 1 }, traits = ["concealed"] }"#;
    for ambusher in ["", ambusher] {
        let table = Table::lay(&valley(ambusher)).await;
        answers.push(table.ask(&estimates).await);
        table.host.resolve(1).await.unwrap();
        reasons.push(table.red.report(None).await.unwrap().orders.remove(0).reason);
        table.services.finish().await;
    }
    assert!(answers[0].iter().all(|answer| answer.status == 200), "{answers:?}");
    assert_eq!(answers[0], answers[1]);
    assert_eq!(reasons, ["", "ENEMY_CONTACT"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_route_uses_no_road_that_was_never_seen_and_the_move_pays_the_true_cost() {
    let table =
        Table::lay(&strip("0,0..2,0", r#"{ id = "2", faction = "red", at = "2,0", troops = { transporter = 1 } }"#))
            .await;
    // With the wing gone, red only remembers the forest at 4,0.
    table.edit("remove unit 2").await;
    let previews = [
        ("GetRoute", json!({"unit": "1", "to": "4,0"})),
        ("GetReach", json!({"unit": "1"})),
        ("CheckOrders", json!({"file": json_file("1 move 4,0")})),
        ("GetView", json!({})),
    ];
    let before = table.ask(&previews).await;
    table.edit("add road 3,0 4,0").await;
    assert_eq!(table.ask(&previews).await, before);

    // Own grass costs 1, and other grass 2. The forest costs a truck 5, or by road 2.
    assert_eq!(table.red.route("1", "4,0").await.unwrap().cost, 1.0 + 1.0 + 2.0 + 5.0);
    let moved = table.red.submit("1 go se ne se ne").await.unwrap().orders.remove(0);
    assert_eq!((moved.outcome(), &*moved.ends_at), (Outcome::Done, "4,0"));
    let paid = table.red.feed(0).await.unwrap().into_iter().filter_map(|item| match item.news? {
        News::Event(event) => event.cost,
        News::Order(_) => None,
    });
    assert_eq!(paid.sum::<f64>(), 1.0 + 1.0 + 2.0 + 2.0);
    table.services.finish().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn an_army_learns_that_it_is_cut_off_and_in_no_format_by_whom_or_where() {
    let readings = [
        ("GetReport", json!({})),
        ("RenderReport", json!({"format": "REPORT_FORMAT_TEXT"})),
        ("RenderReport", json!({"format": "REPORT_FORMAT_HTML"})),
        ("ReadFeed", json!({})),
        ("GetOrderTemplate", json!({})),
    ];
    let mut answers = Vec::new();
    // Either of blue's armies bars the only way from red's city, far from red's army.
    for (id, at) in [("grenadiers", "5,1"), ("dragoons", "4,1")] {
        let scenario = PLAINS.replace(r#"at = "1,1""#, r#"at = "10,0""#).replace("6,1", at).replace("77", id);
        let one_army: Vec<_> = scenario.lines().filter(|line| !line.contains(r#"id = "2""#)).collect();
        let table = Table::lay(&one_army.join("\n")).await;
        table.host.resolve(1).await.unwrap();
        let events = table.red.report(None).await.unwrap().events;
        let notices: Vec<_> = events.iter().filter(|event| event.kind() == EventKind::Notice).collect();
        assert!(
            matches!(notices[..], [notice] if (&*notice.unit, &*notice.reason, &*notice.rule) == ("1", "CUT_OFF", "KM-17")),
            "{notices:?}"
        );
        let told = table.ask(&readings).await;
        assert!(told[..4].iter().all(|answer| answer.text.contains(&notices[0].message)), "{told:#?}");
        assert!(told.iter().all(|answer| answer.status == 200 && !answer.text.contains(id)), "{told:#?}");
        answers.push(told);
        table.services.finish().await;
    }
    assert_eq!(answers[0], answers[1]);
}

#[tokio::test(flavor = "multi_thread")]
async fn an_old_report_and_the_feed_from_its_start_show_what_was_known_then() {
    let Table { mut services, host, red, .. } = Table::lay(PLAINS).await;
    host.resolve(1).await.unwrap();
    let (start, first, early) =
        (red.report(Some(0)).await.unwrap(), red.report(None).await.unwrap(), red.feed(0).await.unwrap());
    assert!(first.units.iter().all(|unit| unit.faction == "red") && first.places.iter().all(|place| place.id != "6,1"));

    red.submit("1 3 2 3 2").await.unwrap();
    for turn in 2..=7 {
        host.resolve(turn).await.unwrap();
    }
    // History that is derived afresh must not profit from what red has learned since.
    services.restart_without_store(daymarch_chassis::Service::Reporting).await;
    assert!(red.report(Some(2)).await.unwrap().places.iter().any(|place| place.id == "6,1"));
    assert_eq!((red.report(Some(0)).await.unwrap(), red.report(Some(1)).await.unwrap()), (start, first.clone()));

    let whole = red.feed(0).await.unwrap();
    assert_eq!([early, red.feed(first.feed_number).await.unwrap()].concat(), whole);
    assert!(
        whole.iter().any(|item| matches!(&item.news, Some(News::Event(event)) if event.kind() == EventKind::Battle))
    );
    assert_eq!(red.feed(3).await.unwrap(), whole[3..]);
    services.finish().await;
}
