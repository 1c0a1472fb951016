//! One turn is one trace, across gRPC and NATS, as an OTLP receiver of the test's own sees it.

use std::collections::BTreeSet;

use daymarch_api::v1::ListActivitiesRequest;
use daymarch_chassis::Service;
use opentelemetry_proto::tonic::trace::v1::status::StatusCode;

use crate::rig::{CROSSING, CROSSING_ORDERS, Cluster, Collector, PLAINS, http_get};

impl Collector {
    /// The phases of the one trace that a call to this method started, as `service phase`.
    fn phases_under(&self, method: &str) -> BTreeSet<String> {
        let spans = self.spans.lock();
        let roots: Vec<_> =
            spans.iter().filter(|(_, span)| span.name.ends_with(method) && span.parent_span_id.is_empty()).collect();
        let [(service, root)] = roots[..] else { panic!("{} traces start at {method}", roots.len()) };
        assert_eq!(service, "daymarch-gateway");
        let trace: Vec<_> = spans.iter().filter(|(_, span)| span.trace_id == root.trace_id).collect();
        for (_, span) in trace.iter().filter(|(_, span)| span != root) {
            assert!(
                trace.iter().any(|(_, parent)| parent.span_id == span.parent_span_id),
                "{} has lost its parent",
                span.name
            );
        }
        assert!(trace.iter().any(|(service, span)| service == "daymarch-orchestrator" && span.name.ends_with(method)));
        let phases = trace.iter().filter_map(|(service, span)| {
            Some((service.strip_prefix("daymarch-")?, span.name.strip_prefix("phase ")?))
        });
        phases.map(|(service, phase)| format!("{service} {phase}")).collect()
    }
}

fn set(phases: &str) -> BTreeSet<String> {
    phases.split(", ").map(Into::into).collect()
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_sealed_turn_is_one_trace_exported_over_grpc() {
    let receiver = Collector::default();
    let mut cluster =
        Cluster::start(&[("OTEL_EXPORTER_OTLP_ENDPOINT", &receiver.listen()), ("OTEL_EXPORTER_OTLP_PROTOCOL", "grpc")])
            .await;
    cluster.host().create(PLAINS).await.unwrap();
    cluster.host().submit("faction red\n1 split a regiment=2\n1 3 2").await.unwrap();
    cluster.host().resolve(1).await.unwrap();
    cluster.terminate();

    let phases = "map income, map muster, movement march, combat battle, combat capture, movement supply, movement upkeep, reporting scouting, map close";
    assert_eq!(receiver.phases_under("/ResolveTurn"), set(phases));
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn an_amphibious_assault_is_one_trace_exported_over_http() {
    let receiver = Collector::default();
    let mut cluster = Cluster::start(&[("OTEL_EXPORTER_OTLP_ENDPOINT", &receiver.listen())]).await;
    let defended = CROSSING
        .replace("unit = [", r#"unit = [{ id = "9", faction = "blue", at = "3,1", troops = { infantry = 1 } },"#);
    cluster.host().create(&defended).await.unwrap();
    cluster.host().submit(CROSSING_ORDERS).await.unwrap();
    cluster.terminate();

    let phases = "movement march, transport load, transport unload, combat assault, transport landing";
    assert_eq!(receiver.phases_under("/SubmitOrders"), set(phases));
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn watching_probing_and_polling_leave_no_traces_of_their_own() {
    let receiver = Collector::default();
    let mut cluster = Cluster::start(&[("OTEL_EXPORTER_OTLP_ENDPOINT", &receiver.listen())]).await;
    let host = cluster.host();
    host.create(PLAINS).await.unwrap();
    let mut watch = host.watch(&host.snapshot(None).await.unwrap().cursor).await.unwrap();
    watch.message().await.unwrap();
    // Long enough for the gateway to check the token again, and for reporting to ask for the status.
    tokio::time::sleep(std::time::Duration::from_secs(6)).await;
    http_get(cluster.address(Service::Gateway), "/readyz");
    let poll = ListActivitiesRequest { campaign: "c".into(), ..Default::default() };
    host.campaigns().list_activities(poll).await.unwrap();
    drop(watch);
    cluster.terminate();

    let spans = receiver.spans.lock();
    let roots = spans.iter().filter(|(_, span)| span.parent_span_id.is_empty());
    let mut roots: Vec<_> = roots.map(|(_, span)| span.name.rsplit('/').next().unwrap()).collect();
    roots.sort_unstable();
    assert_eq!(roots, ["CreateCampaign", "GetSnapshot", "Watch", "duties"]);
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_span_has_its_calls_status_code_and_is_an_error_if_the_server_has_failed() {
    let receiver = Collector::default();
    let mut cluster = Cluster::start(&[("OTEL_EXPORTER_OTLP_ENDPOINT", &receiver.listen())]).await;
    let host = cluster.host();
    host.create(PLAINS).await.unwrap();
    host.about("none").status().await.unwrap_err();
    cluster.kill(Service::Movement);
    host.reach("1").await.unwrap_err();
    cluster.terminate();

    let spans = receiver.spans.lock();
    let outcome = |method: &str| {
        let at_gateway = spans.iter().filter(|(service, _)| service == "daymarch-gateway");
        let span = at_gateway.map(|(_, span)| span).find(|span| span.name.ends_with(method)).unwrap();
        let code = Collector::text(&span.attributes, "rpc.response.status_code").unwrap();
        (code, span.status.clone().unwrap_or_default().code())
    };
    assert_eq!(outcome("/CreateCampaign"), ("OK", StatusCode::Unset));
    assert_eq!(outcome("/GetCampaign"), ("NOT_FOUND", StatusCode::Unset));
    assert_eq!(outcome("/GetReach"), ("UNAVAILABLE", StatusCode::Error));
}
