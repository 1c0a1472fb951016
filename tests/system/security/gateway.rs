//! TLS at the gateway, for every kind of client.

use daymarch_api::v1::GetCallerResponse;
use prost::Message;
use reqwest::{Certificate, Client};

use crate::rig::{Authority, PLAINS, Shell};

const TLS: &str = "--tls-cert gateway.pem --tls-key gateway.key";

fn with_tls() -> Shell {
    let mut shell = Shell::new();
    Authority::new(&shell, "ca").issue(&shell, "gateway", "127.0.0.1");
    shell.start_with(TLS, &[("RUST_LOG", "warn")]);
    assert!(shell.server.starts_with("https://"));
    shell
}

#[test]
fn the_command_line_plays_over_tls_if_it_trusts_the_certificate() {
    let mut shell = with_tls();
    // A client that never begins its handshake holds up nobody.
    let _silent = std::net::TcpStream::connect(shell.server.trim_start_matches("https://")).unwrap();
    shell.create(PLAINS, "--ca ca.pem");
    assert_eq!(shell.host("campaign resolve c --json --ca ca.pem").json(0)["turn"], 1);

    Authority::new(&shell, "other");
    shell.host("campaign status c --ca other.pem").fails_with("UnknownIssuer");
    shell.host("campaign status c").fails_with("--ca");
    shell.host("campaign status c --ca absent.pem").fails_with("cannot read absent.pem");
    shell.host("campaign status c --ca gateway.key").fails_with("gateway.key has no certificate");

    let address = shell.server.replace("https://", "");
    assert_eq!(shell.host(&format!("campaign status c --json --ca ca.pem --server {address}")).json(0)["turn"], 2);
    shell.server = format!("http://{address}");
    shell.host("campaign status c --ca ca.pem").fails_with("unencrypted");
    shell.host("campaign status c").expect(1);
}

#[tokio::test]
async fn json_grpc_web_and_pages_work_over_tls_in_http_1() {
    let shell = with_tls();
    daymarch_chassis::tls::prepare();
    let authority = Certificate::from_pem(shell.read("ca.pem").as_bytes()).unwrap();
    let client = Client::builder().no_proxy().http1_only().tls_certs_only([authority]).build().unwrap();
    let call = || {
        let url = format!("{}/daymarch.v1.CampaignService/GetCaller", shell.server);
        client.post(url).bearer_auth(shell.read("data/admin.token").trim())
    };
    assert_eq!(call().send().await.unwrap().text().await.unwrap(), "{\"host\":true}\n");

    let web = call().header("content-type", "application/grpc-web").body(vec![0; 5]).send().await.unwrap();
    let body = web.bytes().await.unwrap();
    assert!(GetCallerResponse::decode(&body[5..][..body[4].into()]).unwrap().host);
    assert!(body.ends_with(b"grpc-status:0\r\n"));

    let page = client.get(&shell.server).send().await.unwrap();
    assert_eq!(page.headers()["content-type"], "text/html; charset=utf-8");
    assert_eq!(client.get(format!("{}/readyz", shell.server)).send().await.unwrap().status(), 200);
    assert!(client.get(shell.server.replace("https", "http")).send().await.is_err());
}

#[test]
fn a_renewed_certificate_is_taken_up_and_a_broken_one_is_not() {
    let shell = with_tls();
    let next = Authority::new(&shell, "next");
    next.issue(&shell, "gateway", "127.0.0.1");
    shell.host("campaign list --ca next.pem").expect(0);
    shell.host("campaign list --ca ca.pem").fails_with("UnknownIssuer");

    shell.write("gateway.key", "half written");
    shell.host("campaign list --ca next.pem").expect(0);
    assert!(shell.read("log").contains("the old certificate stays in use: gateway.key has no private key"));

    next.issue(&shell, "gateway", "elsewhere.test");
    shell.host("campaign list --ca next.pem").fails_with("not valid for name");
}

#[test]
fn bad_files_are_named_before_anything_starts() {
    let shell = Shell::new();
    let authority = Authority::new(&shell, "ca");
    for name in ["gateway", "other"] {
        authority.issue(&shell, name, "127.0.0.1");
    }
    shell.write("damaged.pem", "-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n");
    for (certificate, key, words) in [
        ("absent.pem", "gateway.key", "cannot read absent.pem"),
        ("gateway.pem", "absent.key", "cannot read absent.key"),
        ("gateway.key", "gateway.pem", "gateway.key has no certificate"),
        ("damaged.pem", "gateway.key", "damaged.pem has a damaged certificate"),
        ("gateway.pem", "other.pem", "other.pem has no private key"),
        ("gateway.pem", "other.key", "other.key is not the key of the first certificate in gateway.pem"),
    ] {
        shell.cannot_start(&format!("--tls-cert {certificate} --tls-key {key}"), &[], words);
    }
    shell.cannot_start("--tls-cert gateway.pem", &[], "--tls-key");
    assert!(!shell.folder.path().join("data").exists());
    shell.run(&format!("serve map --nats unused --data data {TLS}")).fails_with("only the gateway");
}
