//! Fog through the API: what a faction cannot know shows in none of its answers.

use daymarch_api::v1::feed_item::News;
use daymarch_api::v1::{EventKind, Outcome, ReportFormat, Viewport};
use tonic::Status;

use crate::rig::{Api, Embedded, PLAINS};

/// A truck on a long strip of its own grass, of which it sees two hexes beyond the border.
fn strip(roads: &str, hidden: &str) -> String {
    format!(
        r#"ruleset = "peoples-tactics"
        seed = 1
        faction = [{{ id = "red", owns = ["0,0"], stance = {{ blue = "war" }} }}, {{ id = "blue" }}]
        unit = [{{ id = "1", faction = "red", at = "0,0", troops = {{ truck = 1, infantry = 5 }} }}, {hidden}]
        map = {{ grid = "hex", rows = ["g g g g g g g g"], legend = {{ g = "grass" }}, roads = [{roads}] }}"#
    )
}

fn told<T: std::fmt::Debug>(answer: Result<T, Status>) -> String {
    format!("{:?}", answer.map_err(|error| (error.code(), error.message().to_owned(), daymarch_api::reason_of(&error))))
}

async fn everything(red: &Api) -> Vec<String> {
    let area = Viewport { west: 0, north: 0, east: 99, south: 99 };
    vec![
        told(red.status().await),
        told(red.view(None).await),
        told(red.view(Some(area)).await),
        told(red.reach("1").await),
        told(red.reach("9").await),
        told(red.route("1", "2,0").await),
        told(red.route("1", "3,0").await),
        told(red.check("1 go se ne se\n1 attack 3,0\n9 hold\n1 merge 9\n1 load 9").await),
        told(red.manifest("9").await),
        told(red.odds("1", "3,0").await),
        told(red.battles().await),
        told(red.lifts().await),
        told(red.report(None).await),
        told(red.page(ReportFormat::Text).await),
        told(red.page(ReportFormat::Html).await),
        told(red.template().await),
        told(red.feed(0).await),
    ]
}

#[tokio::test(flavor = "multi_thread")]
async fn an_unseen_enemy_or_road_changes_no_answer_but_stops_the_move() {
    let enemy = r#"{ id = "9", faction = "blue", at = "4,0", troops = { infantry = 5 } }"#;
    let (mut answers, mut moves) = (Vec::new(), Vec::new());
    for scenario in [strip("", ""), strip(r#"["2,0", "3,0", "4,0"]"#, enemy)] {
        let services = Embedded::start().await;
        let host = services.host();
        let red = host.with(&host.create(&scenario).await.unwrap().0[0]);
        host.submit("faction blue\n9 go sw").await.unwrap();
        host.resolve(1).await.unwrap();
        answers.push(everything(&red).await);
        moves.push(red.submit("1 go se ne se").await.unwrap().orders.remove(0));
        services.finish().await;
    }
    assert_eq!(answers[0], answers[1]);
    assert_eq!((moves[0].outcome(), moves[0].ends_at.as_str()), (Outcome::Done, "3,0"));
    assert_eq!(
        (moves[1].outcome(), moves[1].ends_at.as_str(), moves[1].reason.as_str()),
        (Outcome::Partial, "2,0", "OCCUPIED")
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn an_army_learns_that_it_is_cut_off_and_not_by_whom() {
    // Blue's army bars the only way from red's city, five hexes from red's army.
    let scenario = PLAINS.replace(r#"at = "1,1""#, r#"at = "10,0""#).replace(r#"at = "6,1""#, r#"at = "5,1""#);
    let services = Embedded::start().await;
    let host = services.host();
    let red = host.with(&host.create(&scenario).await.unwrap().0[0]);
    host.resolve(1).await.unwrap();

    let report = red.report(None).await.unwrap();
    let notices: Vec<_> = report.events.iter().filter(|event| event.kind() == EventKind::Notice).collect();
    assert!(
        matches!(notices[..], [notice] if (&*notice.unit, &*notice.reason, &*notice.rule) == ("1", "CUT_OFF", "KM-17")),
        "{notices:?}"
    );
    let all = format!("{report:?} {:?}", red.feed(0).await.unwrap());
    assert!(!all.contains("\"77\"") && !all.contains(" 77 ") && !all.contains("\"5,1\""), "{all}");
    services.finish().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn history_shows_what_was_known_then_and_the_feed_resumes_without_gaps() {
    let services = Embedded::start().await;
    let host = services.host();
    let red = host.with(&host.create(PLAINS).await.unwrap().0[0]);
    host.resolve(1).await.unwrap();
    let (start, first, early) =
        (red.report(Some(0)).await.unwrap(), red.report(None).await.unwrap(), red.feed(0).await.unwrap());
    assert!(first.units.iter().all(|unit| unit.faction == "red") && first.places.iter().all(|place| place.id != "6,1"));

    red.submit("1 3 2 3 2").await.unwrap();
    for turn in 2..=7 {
        host.resolve(turn).await.unwrap();
    }
    assert!(red.report(Some(2)).await.unwrap().places.iter().any(|place| place.id == "6,1"));
    assert_eq!((red.report(Some(0)).await.unwrap(), red.report(Some(1)).await.unwrap()), (start, first));

    let whole = red.feed(0).await.unwrap();
    assert_eq!([early.clone(), red.feed(early.len() as u64).await.unwrap()].concat(), whole);
    assert!(
        whole.iter().any(|item| matches!(&item.news, Some(News::Event(event)) if event.kind() == EventKind::Battle))
    );
    assert_eq!(red.feed(3).await.unwrap(), whole[3..]);
    services.finish().await;
}
