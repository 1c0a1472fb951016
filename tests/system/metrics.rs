//! Metrics and logs, over OTLP and for Prometheus. `scripts/test-deploy` has a real Prometheus scrape them.

use daymarch_api::v1::GetReachRequest;
use opentelemetry_proto::tonic::metrics::v1::{metric::Data, number_data_point::Value};
use tonic_health::pb::HealthCheckRequest;
use tonic_health::pb::health_client::HealthClient;

use crate::rig::{Api, Authority, Collector, PLAINS, Shell, eventually, http_get, reason};

const REACH: &str = "daymarch.v1.MovementService/GetReach";
const NAME: &str = "a-name-for-no-label";

/// The sum of a metric's series that have these labels.
fn sum(page: &str, metric: &str, labels: &[(&str, &str)]) -> f64 {
    let series = page.lines().filter_map(|line| line.strip_prefix(metric)?.strip_prefix('{')?.split_once("} "));
    let fits = |all: &str| labels.iter().all(|(name, value)| all.contains(&format!(r#"{name}="{value}""#)));
    series.filter(|(all, _)| fits(all)).map(|(_, value)| value.parse::<f64>().unwrap()).sum()
}

fn host(shell: &Shell) -> Api {
    Api::new(&shell.server, shell.read("data/admin.token").trim())
}

/// Starts a server, and gives a way to read its page.
fn scraped(shell: &mut Shell) -> impl Fn() -> String + use<> {
    let up = shell.launch("", &[("DAYMARCH_METRICS", "127.0.0.1:0")]);
    let url = up.wait_for("Metrics are at ");
    shell.server = up.wait_for("listening on ");
    move || http_get(url.strip_suffix("/metrics").unwrap(), "/metrics").1
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn calls_and_refusals_are_counted_under_labels_that_no_caller_chooses() {
    let mut shell = Shell::new();
    let (scrape, host) = (scraped(&mut shell), host(&shell));
    host.create_named(NAME, PLAINS).await.unwrap();
    host.create(PLAINS).await.unwrap();
    for _ in 0..3 {
        host.reach("1").await.unwrap();
    }
    assert_eq!(reason(host.reach("404").await), "UNKNOWN_UNIT");
    assert_eq!(reason(host.with("guess").reach("1").await), "BAD_TOKEN");
    // This one fails in its trailers, after a message that lists the defects.
    assert_eq!(reason(host.create_named("d", "ruleset = 1").await.map(drop)), "BAD_SCENARIO");
    HealthClient::new(host.link()).check(HealthCheckRequest::default()).await.unwrap();

    daymarch_chassis::tls::prepare();
    let web = reqwest::Client::builder().no_proxy().tls_certs_only([]).build().unwrap();
    let body = serde_json::to_string(&GetReachRequest { campaign: NAME.into(), ..Default::default() }).unwrap();
    for (path, status) in [(REACH, 401), (NAME, 404), (&format!("daymarch.v1.MapService/{NAME}"), 404)] {
        let response = web.post(format!("{}/{path}", shell.server)).body(body.clone()).send().await.unwrap();
        assert_eq!(response.status(), status);
    }
    assert_eq!(http_get(&shell.server, "/").0, 200);

    let page = scrape();
    let calls = |service, method| sum(&page, "daymarch_requests_total", &[("service", service), ("method", method)]);
    assert_eq!([calls("gateway", REACH), calls("movement", REACH)], [6.0, 4.0]);
    assert_eq!([calls("gateway", "grpc.health.v1.Health/Check"), calls("gateway", "unknown")], [1.0, 2.0]);
    let refusals = |service, reason| sum(&page, "daymarch_refusals_total", &[("service", service), ("reason", reason)]);
    let at_gateway =
        ["UNKNOWN_UNIT", "BAD_TOKEN", "BAD_SCENARIO", "UNKNOWN_METHOD"].map(|why| refusals("gateway", why));
    assert_eq!(at_gateway, [1.0, 2.0, 1.0, 2.0]);
    assert_eq!([refusals("movement", "UNKNOWN_UNIT"), refusals("orchestrator", "BAD_SCENARIO")], [1.0, 1.0]);
    assert!(!page.contains(NAME), "{page}");
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn turns_leave_phase_times_commits_lag_and_empty_queues() {
    let mut shell = Shell::new();
    let (scrape, host) = (scraped(&mut shell), host(&shell));
    host.create(PLAINS).await.unwrap();
    let commits = |page: &str| sum(page, "daymarch_store_commits_total", &[("service", "map")]);
    let before = commits(&scrape());
    for turn in 1..=2 {
        host.submit(&format!("faction red\n1 3 # {turn}")).await.unwrap();
        host.resolve(turn).await.unwrap();
    }

    let page = scrape();
    for (service, phase) in [("movement", "march"), ("map", "close")] {
        assert_eq!(sum(&page, "daymarch_phase_duration_seconds_count", &[("service", service), ("phase", phase)]), 2.0);
    }
    assert!(commits(&page) >= before + 2.0, "{page}");
    assert!(page.contains("daymarch_queue_depth{"), "{page}");
    eventually("replicas to follow, and queues to empty", async || {
        let page = scrape();
        let has_followed = sum(&page, "daymarch_replica_lag_seconds_count", &[("service", "reporting")]) > 0.0;
        (has_followed && sum(&page, "daymarch_queue_depth", &[]) == 0.0).then_some(())
    })
    .await;
}

#[test]
fn a_taken_metrics_port_is_an_error() {
    let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let address = taken.local_addr().unwrap();
    Shell::new().cannot_start(&format!("--metrics {address}"), &[], &format!("cannot serve metrics on {address}"));
}

/// Plays a turn and stops. Gives every token that the server has seen.
async fn play_and_stop(shell: &mut Shell, environment: &[(&str, &str)]) -> Vec<String> {
    // With exports an hour apart, all that arrives has been sent at the stop.
    let rarely = ["OTEL_METRIC_EXPORT_INTERVAL", "OTEL_BSP_SCHEDULE_DELAY", "OTEL_BLRP_SCHEDULE_DELAY"];
    let environment = [environment, &rarely.map(|name| (name, "3600000")), &[("RUST_LOG", "debug")]].concat();
    shell.start_with("", &environment);
    let (host, wrong) = (host(shell), "a-token-with-a-typo");
    let mut tokens = host.create(PLAINS).await.unwrap().0;
    host.with(&tokens[0]).submit("1 3").await.unwrap();
    assert_eq!(reason(host.with(wrong).status().await), "BAD_TOKEN");
    host.resolve(1).await.unwrap();
    shell.up.take().unwrap().terminate();
    tokens.extend([wrong.into(), shell.read("data/admin.token").trim().into()]);
    tokens
}

impl Collector {
    fn counted(&self, metric: &str, key: &str, value: &str) -> Vec<i64> {
        let metrics = self.metrics.lock();
        let sums = metrics.iter().filter(|(_, one)| one.name == metric).filter_map(|(_, one)| match &one.data {
            Some(Data::Sum(sum)) => Some(&sum.data_points),
            _ => None,
        });
        let points = sums.flatten().filter(|point| Self::text(&point.attributes, key) == Some(value));
        points.filter_map(|point| if let Value::AsInt(count) = point.value? { Some(count) } else { None }).collect()
    }

    fn has_the_turn_without(&self, tokens: &[String]) {
        // Once at the gateway, and once at the orchestrator.
        assert_eq!(self.counted("daymarch.requests", "method", "daymarch.v1.TurnService/ResolveTurn"), [1, 1]);
        assert_eq!(self.counted("daymarch.refusals", "reason", "BAD_TOKEN"), [1, 1]);

        let (spans, logs) = (self.spans.lock(), self.logs.lock());
        let (_, turn) = spans.iter().find(|(_, span)| span.name.ends_with("/ResolveTurn")).unwrap();
        let (_, record) = logs.iter().find(|(_, record)| record.trace_id == turn.trace_id).unwrap();
        assert_eq!(Self::text(&record.attributes, "campaign"), Some("c"));

        let everything = format!("{spans:?} {logs:?} {:?}", self.metrics.lock());
        assert!(tokens.iter().all(|token| !everything.contains(token)));
    }
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn metrics_and_logs_go_out_over_http_with_no_token() {
    let (mut shell, collector) = (Shell::new(), Collector::default());
    let environment = [("OTEL_EXPORTER_OTLP_ENDPOINT", &*collector.listen()), ("OTEL_SERVICE_NAME", "Club")];
    let tokens = play_and_stop(&mut shell, &environment).await;
    collector.has_the_turn_without(&tokens);
    assert!(collector.logs.lock().iter().all(|(service, _)| service == "Club"));
    assert!(tokens.iter().all(|token| !shell.read("log").contains(token)));
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn they_go_out_over_grpc_with_tls_too() {
    let (mut shell, collector) = (Shell::new(), Collector::default());
    Authority::new(&shell, "ca").issue(&shell, "collector", "127.0.0.1");
    let address = collector.listen_with_tls(&shell.read("collector.pem"), &shell.read("collector.key"));
    let environment = [
        ("OTEL_EXPORTER_OTLP_ENDPOINT", &*address),
        ("OTEL_EXPORTER_OTLP_PROTOCOL", "grpc"),
        ("SSL_CERT_FILE", "ca.pem"),
    ];
    collector.has_the_turn_without(&play_and_stop(&mut shell, &environment).await);
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn each_signal_can_be_turned_off() {
    let (mut shell, collector) = (Shell::new(), Collector::default());
    let address = collector.listen();
    let environment = [
        ("OTEL_EXPORTER_OTLP_ENDPOINT", &*address),
        ("OTEL_TRACES_EXPORTER", "none"),
        ("OTEL_METRICS_EXPORTER", "none"),
    ];
    play_and_stop(&mut shell, &environment).await;
    let is_empty =
        [collector.spans.lock().is_empty(), collector.metrics.lock().is_empty(), collector.logs.lock().is_empty()];
    assert_eq!(is_empty, [true, true, false]);
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn an_export_that_fails_is_reported_while_the_server_runs() {
    let (mut shell, collector) = (Shell::new(), Collector::default());
    Authority::new(&shell, "unknown").issue(&shell, "collector", "127.0.0.1");
    Authority::new(&shell, "trusted");
    let address = collector.listen_with_tls(&shell.read("collector.pem"), &shell.read("collector.key"));
    let environment = [
        ("OTEL_EXPORTER_OTLP_ENDPOINT", &*address),
        ("OTEL_BSP_SCHEDULE_DELAY", "50"),
        ("SSL_CERT_FILE", "trusted.pem"),
    ];
    shell.start_with("", &environment);
    host(&shell).create(PLAINS).await.unwrap();
    eventually("the error", async || shell.read("log").contains("BatchSpanProcessor.ExportError").then_some(())).await;
    host(&shell).resolve(1).await.unwrap();
    assert!(collector.spans.lock().is_empty());
}
