//! A real nats-server that wants credentials, or TLS.

use std::net::Ipv4Addr;
use std::process::Command;

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use daymarch_chassis::bus::NatsBus;
use nkeys::KeyPair;
use serde_json::{Value, json};

use crate::rig::{Authority, PLAINS, Process, Shell, root};

/// The NATS client says all that it can, so that a secret would show.
const VERBOSE: (&str, &str) = ("RUST_LOG", "daymarch=trace,async_nats=trace");

struct Guarded {
    shell: Shell,
    address: String,
    secrets: Vec<String>,
    _nats: Process,
}

impl Guarded {
    fn start(shell: Shell, configuration: &str, secrets: &[&str]) -> Self {
        shell.write("nats.conf", configuration);
        let mut command = Command::new("sh");
        command.args(["-c", r#"exec "$("$0")" --addr 127.0.0.1 --port -1 --config nats.conf 2>&1"#]);
        command.arg(root().join("scripts/nats-server")).current_dir(&shell.folder);
        let mut nats = Process::spawn(command);
        let (address, secrets) = (nats.wait_for("client connections on "), secrets.iter().map(|&s| s.into()).collect());
        Self { shell, address, secrets, _nats: nats }
    }

    /// In `options`, `HOST` stands for the server's address.
    #[track_caller]
    fn admits(&mut self, options: &str, environment: &[(&str, &str)]) {
        self.shell.start_with(&options.replace("HOST", &self.address), &[environment, &[VERBOSE]].concat());
        self.shell.create(PLAINS, "");
        self.shell.up.take().unwrap().terminate();
        std::fs::remove_dir_all(self.shell.folder.path().join("data")).unwrap();
        assert!(self.shell.read("log").contains("write operation: CONNECT"));
        self.has_kept_its_secrets();
    }

    #[track_caller]
    fn refuses(&self, options: &str, words: &str) {
        self.shell.cannot_start(&options.replace("HOST", &self.address), &[VERBOSE], words);
        self.has_kept_its_secrets();
    }

    #[track_caller]
    fn has_kept_its_secrets(&self) {
        let log = self.shell.read("log");
        assert!(self.secrets.iter().all(|secret| !log.contains(secret)), "{log}");
    }
}

#[test]
fn a_user_and_password_go_in_the_url_or_beside_it() {
    let configuration = r#"authorization { user: club, password: "sesame@/,1" }"#;
    let mut nats = Guarded::start(Shell::new(), configuration, &["sesame"]);
    nats.admits("--nats nats://club:sesame%40%2F%2C1@HOST", &[]);
    let login = [("DAYMARCH_NATS_USER", "club"), ("DAYMARCH_NATS_PASSWORD", "sesame@/,1")];
    nats.admits("--nats HOST", &login);

    nats.refuses("--nats HOST", "NATS wants credentials");
    nats.refuses("--nats nats://club:sesame@HOST", "NATS has refused the credentials");
    nats.refuses("--nats nats://club:sesame@HOST --nats-token sesame", "two different logins");
    nats.refuses("--nats http://club:sesame@HOST", "--nats takes a URL");
    nats.refuses("--nats nats://127.0.0.1:1/sesame@HOST", "--nats takes a URL");
    nats.refuses("--nats HOST --nats-password sesame", "--nats-user");
    nats.refuses("--nats-token sesame", "--nats <URL>");
}

#[test]
fn a_token_does_too() {
    let mut nats = Guarded::start(Shell::new(), "authorization { token: sesame }", &["sesame"]);
    nats.admits("--nats nats://sesame@HOST", &[]);
    nats.admits("--nats HOST", &[("DAYMARCH_NATS_TOKEN", "sesame")]);
    nats.refuses("--nats HOST --nats-token sesame2", "NATS has refused the credentials");
    nats.refuses("--nats HOST --nats-token sesame --nats-nkey file", "cannot be used with");
}

#[test]
fn an_nkey_signs_the_servers_challenge() {
    let (shell, user) = (Shell::new(), KeyPair::new_user());
    let [seed, stranger] = [&user, &KeyPair::new_user()].map(|pair| pair.seed().unwrap());
    shell.write("user.nk", format!("{seed}\n{}\n", user.public_key()));
    shell.write("stranger.nk", &stranger);
    shell.write("short.nk", &seed[..40]);
    let configuration = format!("authorization {{ users: [{{ nkey: {} }}] }}", user.public_key());
    let mut nats = Guarded::start(shell, &configuration, &[&seed[..40], &stranger]);
    nats.admits("--nats HOST --nats-nkey user.nk", &[]);
    nats.refuses("--nats HOST --nats-nkey stranger.nk", "NATS has refused the credentials");
    nats.refuses("--nats HOST --nats-nkey short.nk", "short.nk has no line with an nkey's seed");
    nats.refuses("--nats HOST --nats-creds user.nk", "user.nk is not a creds file");
}

fn jwt(issuer: &KeyPair, subject: &KeyPair, mut nats: Value) -> String {
    nats["version"] = 2.into();
    let claims = json!({"iat": 1, "iss": issuer.public_key(), "sub": subject.public_key(), "nats": nats});
    let parts = [json!({"typ": "JWT", "alg": "ed25519-nkey"}), claims];
    let signed = parts.map(|part| BASE64_URL_SAFE_NO_PAD.encode(part.to_string())).join(".");
    format!("{signed}.{}", BASE64_URL_SAFE_NO_PAD.encode(issuer.sign(signed.as_bytes()).unwrap()))
}

#[test]
fn a_creds_file_must_come_from_an_account_that_the_server_knows() {
    let (shell, operator, account, user) =
        (Shell::new(), KeyPair::new_operator(), KeyPair::new_account(), KeyPair::new_user());
    let block = |name, text: &str| format!("-----BEGIN {name}-----\n{text}\n------END {name}------\n\n");
    let (seed, rights) = (user.seed().unwrap(), json!({"type": "user", "subs": -1, "data": -1, "payload": -1}));
    let [known, unknown] = [&account, &KeyPair::new_account()].map(|issuer| jwt(issuer, &user, rights.clone()));
    for (name, jwt) in [("known.creds", &known), ("unknown.creds", &unknown)] {
        shell.write(name, block("NATS USER JWT", jwt) + &block("USER NKEY SEED", &seed));
    }
    let limits = json!({"subs": -1, "data": -1, "payload": -1, "conn": -1});
    let configuration = format!(
        "operator: {:?}\nresolver: MEMORY\nresolver_preload {{ {}: {:?} }}",
        jwt(&operator, &operator, json!({"type": "operator"})),
        account.public_key(),
        jwt(&operator, &account, json!({"type": "account", "limits": limits})),
    );
    let mut nats = Guarded::start(shell, &configuration, &[&seed, &known, &unknown]);
    nats.admits("--nats HOST --nats-creds known.creds", &[]);
    nats.refuses("--nats HOST --nats-creds unknown.creds", "NATS has refused the credentials");
    nats.refuses("--nats HOST --nats-creds absent.creds", "cannot read absent.creds");
}

fn with_tls(host: &str, more: &str) -> Guarded {
    let shell = Shell::new();
    let authority = Authority::new(&shell, "ca");
    authority.issue(&shell, "server", host);
    authority.issue(&shell, "client", "client.test");
    Authority::new(&shell, "other").issue(&shell, "stranger", "client.test");
    let key = shell.read("client.key");
    let configuration = format!("tls {{ cert_file: server.pem, key_file: server.key\n{more} }}");
    Guarded::start(shell, &configuration, &[key.lines().nth(2).unwrap()])
}

#[test]
fn the_servers_certificate_is_checked() {
    let mut nats = with_tls("127.0.0.1", "");
    nats.admits("--nats HOST --nats-ca ca.pem", &[]);
    nats.admits("--nats tls://HOST", &[("SSL_CERT_FILE", "ca.pem")]);
    nats.refuses("--nats tls://HOST", "certificate is not trusted");
    nats.refuses("--nats HOST --nats-ca other.pem", "certificate is not trusted");
    nats.refuses("--nats HOST --nats-ca client.key", "client.key has no certificate");
    with_tls("elsewhere.test", "").refuses("--nats HOST --nats-ca ca.pem", "certificate is not trusted");
}

#[test]
fn a_client_certificate_is_shown() {
    let (mut nats, trusting) = (with_tls("127.0.0.1", "ca_file: ca.pem, verify: true"), "--nats HOST --nats-ca ca.pem");
    nats.admits(&format!("{trusting} --nats-cert client.pem --nats-key client.key"), &[]);
    nats.refuses(trusting, "NATS has refused the TLS connection");
    nats.refuses(&format!("{trusting} --nats-cert stranger.pem --nats-key stranger.key"), "refused the TLS connection");
    nats.refuses(&format!("{trusting} --nats-cert stranger.pem --nats-key client.key"), "client.key is not the key");
}

#[test]
fn asking_for_tls_never_falls_back_to_plain_text() {
    let nats = Guarded::start(Shell::new(), "authorization { token: sesame }", &["sesame"]);
    Authority::new(&nats.shell, "ca");
    nats.refuses("--nats HOST --nats-token sesame --nats-ca ca.pem", "TLS");
    nats.refuses("--nats tls://sesame@HOST", "TLS");
}

#[tokio::test]
async fn an_instance_finds_the_address_that_leads_to_nats() {
    let nats = Guarded::start(Shell::new(), "max_connections: 1", &[]);
    let bus = NatsBus::connect(&nats.address).await.unwrap();
    assert_eq!(bus.own_address(Ipv4Addr::UNSPECIFIED.into()).await, Some(Ipv4Addr::LOCALHOST.into()));
}
