//! What the protocols' specifications ask for, byte by byte: Connect, compression, and deadlines.
//! `scripts/test-clients` calls the same server with the protocols' own clients.

use std::io::Read;

use base64::Engine;
use base64::prelude::BASE64_STANDARD_NO_PAD;
use daymarch_api::v1::{GetRulesRequest, GetRulesResponse, GetViewRequest, GetViewResponse};
use flate2::Compression;
use flate2::read::{GzDecoder, GzEncoder, ZlibEncoder};
use prost::Message;
use reqwest::{Method, Response};
use serde_json::{Value, json};
use tonic::{Code, Status};

use crate::rig::{Embedded, PLAINS};
use crate::web::{Web, request};

const RULES: &str = "daymarch.v1.MapService/GetRules";
const VIEW: &str = "daymarch.v1.MapService/GetView";
const WATCH: &str = "daymarch.v1.ReportingService/Watch";
const CONNECT: (&str, &str) = ("connect-protocol-version", "1");
const ABOUT_C: &[u8] = br#"{"campaign": "c"}"#;
/// The flags of a compressed message, of the end of a Connect stream, and of gRPC-Web's trailers.
const COMPRESSED: u8 = 1;
const END: u8 = 2;
const TRAILERS: u8 = 0x80;

async fn start() -> (Embedded, Web) {
    let services = Embedded::start().await;
    services.host().create(PLAINS).await.unwrap();
    let host = Web::host(&services);
    (services, host)
}

async fn post(web: &Web, path: &str, kind: &str, headers: &[(&str, &str)], body: &[u8]) -> Response {
    let post = request(Method::POST, &web.server, path).bearer_auth(&web.token).header("content-type", kind);
    headers
        .iter()
        .fold(post, |post, (name, value)| post.header(*name, *value))
        .body(body.to_vec())
        .send()
        .await
        .unwrap()
}

fn all(mut reader: impl Read) -> Vec<u8> {
    let mut all = Vec::new();
    reader.read_to_end(&mut all).unwrap();
    all
}

fn gzip(plain: &[u8]) -> Vec<u8> {
    all(GzEncoder::new(plain, Compression::default()))
}

fn frame(flags: u8, message: &[u8]) -> Vec<u8> {
    [&[flags][..], &(message.len() as u32).to_be_bytes(), message].concat()
}

async fn frames(response: Response) -> Vec<(u8, Vec<u8>)> {
    assert_eq!(response.status(), 200);
    let (body, mut frames) = (response.bytes().await.unwrap(), Vec::new());
    let mut rest = &body[..];
    while let Some(([flags, length @ ..], after)) = rest.split_first_chunk::<5>() {
        let (message, after) = after.split_at(u32::from_be_bytes(*length) as usize);
        frames.push((*flags, message.to_vec()));
        rest = after;
    }
    frames
}

fn parsed(text: &[u8]) -> Value {
    serde_json::from_slice(text).unwrap()
}

async fn outcome(response: Response) -> (u16, Value) {
    (response.status().as_u16(), parsed(&response.bytes().await.unwrap()))
}

/// The error that ends a Connect stream.
async fn stream_error(response: Response) -> Value {
    let (flags, last) = frames(response).await.pop().unwrap();
    assert_eq!(flags, END);
    parsed(&last)["error"].take()
}

fn grpc_code(response: &Response) -> Code {
    Status::from_header_map(response.headers()).unwrap().code()
}

fn rules_request() -> Vec<u8> {
    GetRulesRequest { campaign: "c".into(), ..Default::default() }.encode_to_vec()
}

#[tokio::test(flavor = "multi_thread")]
async fn connect_answers_alike_in_json_and_in_binary() {
    let (services, host) = start().await;
    let binary = post(&host, RULES, "application/proto", &[], &rules_request()).await;
    assert_eq!(binary.headers()["content-type"], "application/proto");
    let rules = GetRulesResponse::decode(binary.bytes().await.unwrap()).unwrap();
    let (status, json) =
        outcome(post(&host, RULES, "application/json; charset=utf-8", &[CONNECT], ABOUT_C).await).await;
    assert_eq!((status, rules.id.as_str()), (200, "medokh"));
    assert_eq!(serde_json::from_value::<GetRulesResponse>(json).unwrap(), rules);

    let (view, end) = (services.host().view(None).await.unwrap(), (END, b"{}".to_vec()));
    let asked = GetViewRequest { campaign: "c".into(), ..Default::default() }.encode_to_vec();
    let binary = frames(post(&host, VIEW, "application/connect+proto", &[], &frame(0, &asked)).await).await;
    assert_eq!(binary, [(0, view.encode_to_vec()), end.clone()]);
    let json = frames(post(&host, VIEW, "application/connect+json", &[], &frame(0, ABOUT_C)).await).await;
    assert_eq!((serde_json::from_slice::<GetViewResponse>(&json[0].1).unwrap(), &json[1..]), (view, &[end][..]));
    services.finish().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_connect_error_has_its_code_and_reason_after_whatever_came_before_it() {
    let (services, host) = start().await;
    let (status, error) =
        outcome(post(&host, RULES, "application/json", &[CONNECT], br#"{"campaign": "d"}"#).await).await;
    assert_eq!((status, &error["code"]), (404, &json!("not_found")));
    assert_eq!(error["details"][0]["type"], "google.rpc.ErrorInfo");
    let detail = BASE64_STANDARD_NO_PAD.decode(error["details"][0]["value"].as_str().unwrap()).unwrap();
    assert_eq!(tonic_types::pb::ErrorInfo::decode(&detail[..]).unwrap().reason, "UNKNOWN_CAMPAIGN");

    let stranger = Web::new(&services, "guess");
    let (status, error) = outcome(post(&stranger, RULES, "application/proto", &[], &[]).await).await;
    assert_eq!((status, &error["code"]), (401, &json!("unauthenticated")));
    let refused = post(&stranger, VIEW, "application/connect+json", &[], &frame(0, ABOUT_C)).await;
    assert_eq!(stream_error(refused).await["code"], "unauthenticated");
    let (status, error) = outcome(post(&host, "daymarch.v1.MapService/Get", "application/proto", &[], &[]).await).await;
    assert_eq!((status, &error["code"]), (501, &json!("unimplemented")));

    let defective = json!({"name": "d", "scenario": {"name": "d.toml", "text": "ruleset = 'medok'"}}).to_string();
    let (path, body) = ("daymarch.v1.CampaignService/CreateCampaign", frame(0, defective.as_bytes()));
    let answer = frames(post(&host, path, "application/connect+json", &[], &body).await).await;
    assert_eq!(parsed(&answer[0].1)["defects"][0]["file"], "d.toml");
    assert_eq!((answer[1].0, &parsed(&answer[1].1)["error"]["code"]), (END, &json!("invalid_argument")));

    for (path, kind) in [(VIEW, "application/json"), (RULES, "application/connect+json"), (RULES, "application/xml")] {
        assert_eq!(post(&host, path, kind, &[CONNECT], ABOUT_C).await.status(), 415, "{path} in {kind}");
    }
    services.finish().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn every_protocol_takes_a_compressed_request_and_compresses_its_answer_if_asked() {
    let (services, host) = start().await;
    let plain = post(&host, RULES, "application/json", &[], ABOUT_C).await;
    assert!(!plain.headers().contains_key("content-encoding"));
    let plain = outcome(plain).await.1;
    let deflated = all(ZlibEncoder::new(ABOUT_C, Compression::default()));
    for (protocol, encoding, body) in [(CONNECT, "gzip", gzip(ABOUT_C)), (("accept", "*/*"), "deflate", deflated)] {
        let headers = [protocol, ("content-encoding", encoding), ("accept-encoding", "br, gzip")];
        let answer = post(&host, RULES, "application/json", &headers, &body).await;
        assert_eq!(answer.headers()["content-encoding"], "gzip");
        assert_eq!(parsed(&all(GzDecoder::new(&answer.bytes().await.unwrap()[..]))), plain);
    }

    let headers = [("grpc-encoding", "gzip"), ("grpc-accept-encoding", "gzip")];
    let answer =
        post(&host, RULES, "application/grpc-web", &headers, &frame(COMPRESSED, &gzip(&rules_request()))).await;
    assert_eq!(answer.headers()["grpc-encoding"], "gzip");
    let (flags, message) = frames(answer).await.remove(0);
    assert_eq!(
        (flags, GetRulesResponse::decode(&all(GzDecoder::new(&message[..]))[..]).unwrap().id),
        (1, "medokh".into())
    );

    let headers = [("connect-content-encoding", "gzip"), ("connect-accept-encoding", "gzip")];
    let answer = post(&host, VIEW, "application/connect+json", &headers, &frame(COMPRESSED, &gzip(ABOUT_C))).await;
    assert_eq!(answer.headers()["connect-content-encoding"], "gzip");
    let (flags, message) = frames(answer).await.remove(0);
    assert_eq!((flags, &parsed(&all(GzDecoder::new(&message[..])))["turn"]), (COMPRESSED, &json!(1)));
    services.finish().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_request_that_cannot_be_unpacked_gets_the_status_that_its_protocol_names() {
    let (services, host) = start().await;
    let grpc = async |encoding, body: &[u8]| {
        post(&host, RULES, "application/grpc-web", &[("grpc-encoding", encoding)], &frame(COMPRESSED, body)).await
    };
    let unknown = grpc("snappy", b"?").await;
    assert_eq!(grpc_code(&unknown), Code::Unimplemented);
    assert_eq!(unknown.headers()["grpc-accept-encoding"], "gzip,deflate");
    assert_eq!(grpc_code(&grpc("identity", &gzip(&rules_request())).await), Code::Internal);
    assert_eq!(grpc_code(&grpc("gzip", b"not gzip").await), Code::Internal);
    let bomb = gzip(&[0; 1 << 20]).repeat(1000);
    assert_eq!(grpc_code(&grpc("gzip", &bomb).await), Code::ResourceExhausted);

    let (status, error) =
        outcome(post(&host, RULES, "application/proto", &[("content-encoding", "br")], b"?").await).await;
    assert_eq!((status, &error["code"]), (501, &json!("unimplemented")));
    for (encoding, body, status, reason) in [
        ("br", ABOUT_C, 415, "UNKNOWN_ENCODING"),
        ("gzip", ABOUT_C, 400, "BAD_REQUEST"),
        ("gzip", &bomb, 413, "TOO_LARGE"),
    ] {
        let (got, answer) =
            outcome(post(&host, RULES, "application/json", &[("content-encoding", encoding)], body).await).await;
        assert_eq!((got, &answer["error"]["reason"]), (status, &json!(reason)));
    }
    services.finish().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_call_ends_as_deadline_exceeded_before_its_answer_or_in_the_middle_of_it() {
    let (services, host) = start().await;
    // Some of these pass while the call is at the map, and none may come out as anything else.
    for micros in (0..3000).step_by(30) {
        let headers = [("grpc-timeout", &*format!("{micros}u"))];
        let answer = post(&host, RULES, "application/grpc-web", &headers, &frame(0, &rules_request())).await;
        let code = Status::from_header_map(answer.headers()).map(|status| status.code());
        assert!(code == Some(Code::DeadlineExceeded) || code.is_none() && micros > 0, "{micros} µs: {code:?}");
    }
    let (status, error) =
        outcome(post(&host, RULES, "application/proto", &[("connect-timeout-ms", "0")], &[]).await).await;
    assert_eq!((status, &error["code"]), (504, &json!("deadline_exceeded")));
    assert_eq!(post(&host, RULES, "application/proto", &[("connect-timeout-ms", "soon")], &[]).await.status(), 400);

    let cursor = services.host().snapshot(None).await.unwrap().cursor;
    let asked = json!({"campaign": "c", "cursor": cursor});
    let watch = frame(0, asked.to_string().as_bytes());
    let answer = post(&host, WATCH, "application/connect+json", &[("connect-timeout-ms", "500")], &watch).await;
    assert_eq!(answer.headers()["x-accel-buffering"], "no");
    assert_eq!(stream_error(answer).await["code"], "deadline_exceeded");

    let watch = frame(0, &serde_json::from_value::<daymarch_api::v1::WatchRequest>(asked).unwrap().encode_to_vec());
    let answer = post(&host, WATCH, "application/grpc-web", &[("grpc-timeout", "500m")], &watch).await;
    let early = Status::from_header_map(answer.headers()).map(|status| status.code());
    let last = frames(answer)
        .await
        .pop()
        .map(|(flags, text)| (flags, String::from_utf8_lossy(&text).contains("grpc-status:4")));
    assert!(last == Some((TRAILERS, true)) || early == Some(Code::DeadlineExceeded), "{last:?}, {early:?}");
    services.finish().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn json_comes_a_piece_to_a_line_if_that_is_asked_for() {
    let (services, host) = start().await;
    let answer = post(&host, VIEW, "application/json", &[("accept", "application/x-ndjson")], ABOUT_C).await;
    assert_eq!(answer.headers()["content-type"], "application/x-ndjson");
    assert_eq!(outcome(answer).await, outcome(post(&host, VIEW, "application/json", &[], ABOUT_C).await).await);
    services.finish().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn openapi_has_every_method_and_every_schema_that_it_refers_to() {
    let services = Embedded::adjusted(|settings| settings.public_url = Some("https://club.example/war".into())).await;
    let host = Web::host(&services);
    let (status, document) = outcome(request(Method::GET, &host.server, "openapi.json").send().await.unwrap()).await;
    assert_eq!((status, &document["servers"]), (200, &json!([{"url": "https://club.example/war"}])));
    assert_eq!(document["paths"].as_object().unwrap().len(), crate::rig::Method::all().len());
    let (text, schemas) = (document.to_string(), &document["components"]["schemas"]);
    for name in text.split("#/components/schemas/").skip(1).map(|rest| rest.split('"').next().unwrap()) {
        assert!(schemas[name].is_object(), "{name}");
    }
    let reach = &document["paths"]["/daymarch.v1.MovementService/GetReach"]["post"];
    assert_eq!(
        reach["requestBody"]["content"]["application/json"]["schema"]["$ref"],
        "#/components/schemas/GetReachRequest"
    );
    assert_eq!(schemas["GetReachRequest"]["properties"]["asFaction"], json!({"type": "string"}));
    assert_eq!(schemas["CampaignStatus"]["properties"]["revision"]["type"], "string");
    services.finish().await;
}
