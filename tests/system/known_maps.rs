//! Reports on a large map that everyone knows: they go by the faction, and not by the world.

use std::collections::BTreeSet;

use daymarch_api::pieces::join;
use daymarch_api::v1::reporting_service_client::ReportingServiceClient;
use daymarch_api::v1::{GetReportRequest, GetReportResponse, ReportFormat};

use crate::rig::{Api, Embedded};

/// Red has an army at 10,10 and a town far from it. Blue's road is in the north-east corner.
fn plain(side: usize) -> String {
    let (rows, last) = (vec![". ".repeat(side); side], side - 1);
    format!(
        r#"ruleset = "medokh"
        seed = 1
        faction = [{{ id = "red", owns = ["50,50"] }}, {{ id = "blue", owns = ["{last},0"] }}]
        unit = [
          {{ id = "1", faction = "red", at = "10,10", troops = {{ regiment = 5 }} }},
          {{ id = "2", faction = "blue", at = "{last},0", troops = {{ regiment = 5 }} }},
        ]
        map = {{ grid = "hex", known = true, rows = {rows:?}, legend = {{ "." = "plains" }}, roads = [["{last},0", "{last},1"]] }}"#
    )
}

async fn red(services: &Embedded, side: usize) -> Api {
    let name = format!("side-{side}");
    let seats = services.host().create_named(&name, &plain(side)).await.unwrap().0;
    services.host().about(&name).with(&seats[0])
}

fn ids(report: &GetReportResponse) -> BTreeSet<&str> {
    report.places.iter().map(|place| place.id.as_str()).collect()
}

#[tokio::test(flavor = "multi_thread")]
async fn a_large_known_map_is_reported_only_where_it_concerns_the_faction_unless_all_is_asked_for() {
    let services = Embedded::start().await;
    let (printable, large, larger) = (red(&services, 96).await, red(&services, 97).await, red(&services, 200).await);
    let whole = printable.report(None).await.unwrap();
    assert_eq!((whole.places.len(), whole.partial_map), (96 * 96, false));

    let (part, same) = (large.report(None).await.unwrap(), larger.report(None).await.unwrap());
    // The scouts' map has the 61 hexes within four steps, and the town sees itself.
    assert_eq!((part.places.len(), part.partial_map), (62, true));
    assert!(["10,10", "10,14", "50,50"].iter().all(|place| ids(&part).contains(place)));
    assert_eq!((&part.places, part.budget), (&same.places, whole.budget));

    let request = GetReportRequest { campaign: "side-97".into(), whole_map: true, ..Default::default() };
    let asked = join(ReportingServiceClient::new(large.link()).get_report(request).await.unwrap()).await.unwrap();
    assert_eq!((asked.places.len(), asked.partial_map), (97 * 97, false));
    assert!(part.places.iter().all(|place| asked.places.contains(place)));

    let march = |text: &str| text.split("\n\n").find(|part| part.starts_with("March report")).unwrap().to_owned();
    let (all, own) = (printable.page(ReportFormat::Text).await.unwrap(), large.page(ReportFormat::Text).await.unwrap());
    assert_eq!(march(&own), march(&all));
    assert!(all.contains("Roads: 95,0-95,1") && !own.contains("Roads:") && own.contains("`daymarch view --area`"));
    services.finish().await;
}
