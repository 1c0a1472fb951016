//! The API over plain HTTP: JSON, gRPC-Web and CORS.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use daymarch_api::v1::{GetViewRequest, GetViewResponse};
use daymarch_chassis::Service;
use prost::Message;
use reqwest::{Method, RequestBuilder, Response};
use serde_json::{Value, json};

use crate::rig::{Embedded, PLAINS, Shell};

const VIEW: &str = "daymarch.v1.MapService/GetView";
const CREATE: &str = "daymarch.v1.CampaignService/CreateCampaign";
const OPEN_STREAM: &str = "daymarch.v1.ReportingService/Watch";

pub fn request(method: Method, server: &str, path: &str) -> RequestBuilder {
    daymarch_chassis::tls::prepare();
    let client = reqwest::Client::builder().no_proxy().tls_certs_only([]).build().unwrap();
    client.request(method, format!("{server}/{path}"))
}

/// A token at a gateway.
pub struct Web {
    pub server: String,
    pub token: String,
}

impl Web {
    pub fn new(services: &Embedded, token: &str) -> Self {
        Self { server: services.address(Service::Gateway), token: token.trim().into() }
    }

    pub fn host(services: &Embedded) -> Self {
        Self::new(services, &std::fs::read_to_string(services.settings.data.join("admin.token")).unwrap())
    }

    async fn post(&self, path: &str, kind: &str, body: impl Into<reqwest::Body>) -> Response {
        let post = request(Method::POST, &self.server, path).bearer_auth(&self.token).header("content-type", kind);
        let response = post.body(body).send().await.unwrap();
        assert_eq!(response.headers()["x-content-type-options"], "nosniff");
        response
    }

    /// As `curl -d` sends it.
    async fn curl(&self, path: &str, body: impl ToString) -> (u16, Value) {
        let response = self.post(path, "application/x-www-form-urlencoded", body.to_string()).await;
        assert_eq!(response.headers()["content-type"], "application/json");
        (response.status().as_u16(), serde_json::from_slice(&response.bytes().await.unwrap()).unwrap())
    }
}

fn creation(scenario: &str) -> Value {
    json!({"name": "c", "scenario": {"name": "c.toml", "text": scenario}})
}

fn framed(message: &impl Message) -> Vec<u8> {
    [&[0][..], &(message.encoded_len() as u32).to_be_bytes(), &message.encode_to_vec()].concat()
}

/// The merged messages of a gRPC-Web body, and its trailers.
fn unframed<M: Message + Default>(mut body: &[u8]) -> (M, String) {
    let mut whole = M::default();
    loop {
        let ([flag, length @ ..], rest) = body.split_first_chunk::<5>().unwrap();
        let (frame, rest) = rest.split_at(u32::from_be_bytes(*length) as usize);
        if *flag == 0x80 {
            return (whole, String::from_utf8(frame.into()).unwrap());
        }
        whole.merge(frame).unwrap();
        body = rest;
    }
}

/// The next line of a response that is still open.
async fn line(response: &mut Response, unread: &mut Vec<u8>) -> Option<Value> {
    while !unread.contains(&b'\n') {
        unread.extend(response.chunk().await.unwrap()?);
    }
    let end = unread.iter().position(|byte| *byte == b'\n')?;
    Some(serde_json::from_slice(&Vec::from_iter(unread.drain(..=end))).unwrap())
}

#[tokio::test(flavor = "multi_thread")]
async fn json_and_grpc_web_answer_as_grpc_does() {
    let services = Embedded::start().await;
    let host = Web::host(&services);
    assert_eq!(host.curl("daymarch.v1.CampaignService/ListCampaigns", "").await, (200, json!({})));
    let (_, created) = host.curl(CREATE, creation(PLAINS)).await;
    let red = Web::new(&services, created["seats"][0]["token"].as_str().unwrap());
    let expected = services.host().with(&red.token).view(None).await.unwrap();
    assert_eq!(expected.units.len(), 2);

    let (status, view) = red.curl(VIEW, json!({"campaign": "c"})).await;
    assert_eq!((status, view), (200, serde_json::to_value(&expected).unwrap()));

    let asked = framed(&GetViewRequest { campaign: "c".into(), ..Default::default() });
    let binary = red.post(VIEW, "application/grpc-web+proto", asked.clone()).await.bytes().await.unwrap();
    assert_eq!(unframed::<GetViewResponse>(&binary), (expected, "grpc-status:0\r\n".into()));

    // Each frame is padded by itself, so the text is decoded four characters at a time.
    let text = red.post(VIEW, "application/grpc-web-text", BASE64_STANDARD.encode(&asked)).await.bytes().await.unwrap();
    assert_eq!(Vec::from_iter(text.chunks(4).flat_map(|four| BASE64_STANDARD.decode(four).unwrap())), binary);

    let refused = Web::new(&services, "guess").post(VIEW, "application/grpc-web", asked).await;
    assert_eq!(reason(&tonic::Status::from_header_map(refused.headers()).unwrap()), "BAD_TOKEN");
    let garbled = red.post(VIEW, "application/grpc-web-text", "not base64!!").await;
    assert_eq!(reason(&tonic::Status::from_header_map(garbled.headers()).unwrap()), "BAD_REQUEST");
    services.finish().await;
}

fn reason(error: &tonic::Status) -> String {
    daymarch_api::reason_of(error).unwrap()
}

#[tokio::test(flavor = "multi_thread")]
async fn an_error_in_json_has_a_status_a_code_a_reason_and_what_came_before_it() {
    let services = Embedded::start().await;
    let host = Web::host(&services);
    let (status, failed) = host.curl(CREATE, creation(&PLAINS.replace("medokh", "medok"))).await;
    assert_eq!((status, &failed["error"]["code"]), (400, &json!("INVALID_ARGUMENT")));
    assert_eq!(failed["error"]["reason"], "BAD_SCENARIO");
    assert_eq!(failed["partial"]["defects"][0]["file"], "c.toml");

    let red = Web::new(&services, &services.host().create(PLAINS).await.unwrap().0[0]);
    let (stranger, large) = (Web::new(&services, "guess"), format!(r#"{{"campaign": "{}"}}"#, "c".repeat(5 << 20)));
    for (web, path, body, status, reason, words) in [
        (&stranger, VIEW, r#"{"campaign": "c"}"#, 401, "BAD_TOKEN", "token"),
        (&red, VIEW, r#"{"campaign": "c", "as_faction": "blue"}"#, 403, "NOT_ALLOWED", "game master"),
        (&host, VIEW, r#"{"campaign": "d"}"#, 404, "UNKNOWN_CAMPAIGN", "`d`"),
        (&host, VIEW, "", 400, "BAD_REQUEST", "campaign"),
        (&red, VIEW, r#"{"campain": "c"}"#, 400, "BAD_REQUEST", "no field `campain`. Did you mean `campaign`?"),
        (&red, VIEW, r#"{"viewport": {"wes": 1}}"#, 400, "BAD_REQUEST", "Viewport has no field `wes`. Did you mean"),
        (&red, VIEW, "{\n\"campaign\": 7}", 400, "BAD_REQUEST", "field `campaign` of GetViewRequest"),
        (&red, VIEW, "{\n\"campaign\" 7}", 400, "BAD_REQUEST", "line 2"),
        (&host, CREATE, r#"{"mode": "SEALED"}"#, 400, "BAD_REQUEST", "one of MODE_IN_SEQUENCE, MODE_TOGETHER"),
        (&host, CREATE, r#"{"settings": {"grace": "1h"}}"#, 400, "BAD_REQUEST", "in seconds"),
        (
            &host,
            CREATE,
            &json!({"name": "d", "scenario": {"text": PLAINS.replace("medokh", "mine.toml")}}).to_string(),
            400,
            "BAD_SCENARIO",
            "`ruleset` of the request",
        ),
        (&red, VIEW, r#"{"campaign": "c"} {}"#, 400, "BAD_REQUEST", "trailing"),
        (&red, VIEW, &large, 413, "TOO_LARGE", "Upload"),
        (&red, &format!("{VIEW}?campaign=c"), "", 400, "BAD_REQUEST", "query string"),
        (&red, "daymarch.v1.MapService/GetVeiw", "", 404, "UNKNOWN_METHOD", VIEW),
    ] {
        let (got, answer) = web.curl(path, body).await;
        assert_eq!((got, &answer["error"]["reason"]), (status, &json!(reason)), "{answer}");
        assert!(answer["error"]["message"].as_str().unwrap().contains(words), "{answer}");
    }
    assert_eq!(request(Method::GET, &red.server, VIEW).send().await.unwrap().status(), 405);
    services.finish().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn an_open_stream_comes_line_by_line_until_its_token_stops() {
    let services = Embedded::start().await;
    let host = services.host();
    let red = Web::new(&services, &host.create(PLAINS).await.unwrap().0[0]);
    let cursor = host.with(&red.token).snapshot(None).await.unwrap().cursor;
    let asked = json!({"campaign": "c", "cursor": cursor}).to_string();
    let (mut stream, mut unread) = (red.post(OPEN_STREAM, "application/json", asked).await, Vec::new());
    assert_eq!(stream.headers()["content-type"], "application/x-ndjson");

    host.with(&red.token).submit("1 hold # before").await.unwrap();
    host.resolve(1).await.unwrap();
    while !line(&mut stream, &mut unread).await.unwrap().to_string().contains("1 hold") {}

    let replaced = services.shell().host("seat replace c red --json").json(0);
    let successor = host.with(replaced["seat"]["token"].as_str().unwrap());
    successor.submit("2 hold").await.unwrap();
    host.resolve(2).await.unwrap();
    let mut rest = Vec::new();
    while let Some(line) = line(&mut stream, &mut unread).await {
        rest.push(line);
    }
    assert_eq!(rest.last().unwrap()["error"]["reason"], "BAD_TOKEN");
    assert!(!rest.iter().any(|line| line.to_string().contains("2 hold")), "{rest:?}");
    services.finish().await;
}

#[tokio::test]
async fn only_the_origins_that_the_host_names_are_allowed() {
    const PAGE: &str = "http://localhost:5173";
    let ask = async |shell: &Shell, method, origin| {
        let request = request(method, &shell.server, VIEW).header("origin", origin);
        request.header("access-control-request-method", "POST").send().await.unwrap().headers().clone()
    };
    let mut shell = Shell::with_server();
    assert!(!ask(&shell, Method::OPTIONS, PAGE).await.contains_key("access-control-allow-origin"));

    shell.up = None;
    shell.start(&format!("--allow-origin http://localhost:1 --allow-origin {PAGE}/"));
    let preflight = ask(&shell, Method::OPTIONS, PAGE).await;
    assert_eq!(preflight["access-control-allow-origin"], PAGE);
    let sendable = preflight["access-control-allow-headers"].to_str().unwrap();
    assert!(
        ["authorization", "content-type", "x-grpc-web", "connect-protocol-version"]
            .iter()
            .all(|name| sendable.contains(name))
    );
    let call = ask(&shell, Method::POST, PAGE).await;
    assert_eq!(call["access-control-allow-origin"], PAGE);
    assert!(call["access-control-expose-headers"].to_str().unwrap().contains("grpc-status-details-bin"));
    assert!(!ask(&shell, Method::POST, "http://localhost:5174").await.contains_key("access-control-allow-origin"));

    shell.run("up --listen 127.0.0.1:0 --allow-origin localhost").fails_with("cannot allow the origin `localhost`");
}
