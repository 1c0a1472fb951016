//! The arguments of `up`, `serve` and `restore`.

use std::net::{SocketAddr, ToSocketAddrs};
use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, bail};
use clap::builder::{PossibleValuesParser, RangedU64ValueParser, TypedValueParser};
use clap::{Args, Subcommand, value_parser};
use daymarch_chassis::bus::{NatsAccess, NatsLogin};
use daymarch_chassis::tls::{ClusterTls, Identity};
use daymarch_chassis::{Backup, MailAccount, Memory, Quotas, Service, public_url};
use daymarch_formats::games::GAMES;
use jiff::Timestamp;

use super::PUBLIC_ADDRESS;
use super::settings::moment;

#[derive(Subcommand)]
pub enum Hosting {
    /// Run every service in one process
    Up(Box<Up>),
    /// Run one service on NATS; all instances need the same DAYMARCH_CLUSTER_SECRET
    Serve(Box<Serve>),
}

#[derive(Args)]
pub struct Up {
    /// The folder for the stores and the host's token
    #[arg(long, default_value = "daymarch-data", value_name = "DIR")]
    pub data: PathBuf,
    /// The public address
    #[arg(long, default_value = PUBLIC_ADDRESS, value_name = "ADDR", value_parser = address)]
    pub listen: SocketAddr,
    /// Use this NATS server instead of the bus within the process
    #[arg(long, env = "DAYMARCH_NATS", hide_env_values = true, value_name = "URL")]
    pub nats: Option<String>,
    /// Start a campaign against bots, and say how to play it
    #[arg(long, value_name = "RULESET", num_args = 0..=1, default_missing_value = GAMES[0].id)]
    #[arg(value_parser = PossibleValuesParser::new(GAMES.iter().map(|game| game.id)), conflicts_with = "tls_cert")]
    pub demo: Option<String>,
    #[command(flatten)]
    pub options: ServerOptions,
}

#[derive(Args)]
pub struct Serve {
    #[arg(value_parser = service())]
    pub service: Service,
    /// The NATS server, or several with commas between
    #[arg(long, env = "DAYMARCH_NATS", hide_env_values = true, value_name = "URL")]
    pub nats: String,
    /// The folder for the service's store
    #[arg(long, value_name = "DIR")]
    pub data: PathBuf,
    /// Its gRPC address [default: 127.0.0.1:7420 for the gateway, else a free loopback port]
    #[arg(long, value_name = "ADDR", value_parser = address)]
    pub listen: Option<SocketAddr>,
    /// The host by which the other services reach this one [default: that of --listen, or for 0.0.0.0 the address
    /// that leads to NATS]
    #[arg(long, env = "DAYMARCH_ADVERTISE", value_name = "HOST")]
    pub advertise: Option<String>,
    /// For every orchestrator but the first: keep campaigns, and leave the host's token and the directory to it
    #[arg(long)]
    pub annex: bool,
    #[command(flatten)]
    pub options: ServerOptions,
}

#[derive(Args)]
pub struct Restore {
    /// What the server had as --backup
    #[arg(value_name = "URL")]
    pub backup: String,
    /// The folder to fill, which must be empty
    #[arg(long, default_value = "daymarch-data", value_name = "DIR")]
    pub data: PathBuf,
    /// As it was at this time, such as "2027-01-09 21:00" in your own zone, or 2027-01-09T20:00Z [default: as it
    /// last was]
    #[arg(long, value_name = "TIME", value_parser = moment)]
    pub as_of: Option<Timestamp>,
    /// Make a copy to look at, which can never take over from the live server
    #[arg(long)]
    pub rehearsal: bool,
}

#[derive(Args)]
pub struct ServerOptions {
    /// Where players reach the gateway, such as https://club.example/daymarch, for links in invitations and mail
    #[arg(long, env = "DAYMARCH_PUBLIC_URL", value_name = "URL")]
    public_url: Option<String>,
    /// Let pages from this origin, such as https://play.example.org, call the gateway; may be repeated
    #[arg(long = "allow-origin", env = "DAYMARCH_ALLOW_ORIGIN", value_name = "ORIGIN", value_delimiter = ',')]
    pub origins: Vec<String>,
    /// Let the orchestrator call webhooks under this prefix, such as https://discord.com/api/webhooks; may be repeated
    #[arg(long = "allow-webhook", env = "DAYMARCH_ALLOW_WEBHOOK", value_name = "URL-PREFIX", value_delimiter = ',')]
    #[arg(hide_env_values = true)]
    pub webhooks: Vec<String>,
    /// Serve /metrics for Prometheus here, to anyone who can reach it
    #[arg(long, env = "DAYMARCH_METRICS", value_name = "ADDR", value_parser = address)]
    pub metrics: Option<SocketAddr>,
    /// Have the gateway speak TLS, with this certificate and any intermediate ones, in PEM
    #[arg(long, env = "DAYMARCH_TLS_CERT", value_name = "FILE", requires = "tls_key")]
    tls_cert: Option<PathBuf>,
    /// That certificate's private key, in PEM
    #[arg(long, env = "DAYMARCH_TLS_KEY", value_name = "FILE", requires = "tls_cert")]
    tls_key: Option<PathBuf>,
    #[command(flatten)]
    backup_options: BackupOptions,
    #[command(flatten)]
    mail_options: MailOptions,
    #[command(flatten)]
    cluster_tls: ClusterTlsOptions,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    nats_options: NatsOptions,
}

#[derive(Args)]
#[command(next_help_heading = "Options of the backup, for an orchestrator or a map")]
struct BackupOptions {
    /// Acknowledge nothing until it is stored here too: file:///FOLDER or s3://BUCKET/PREFIX. With no store in its
    /// folder, a service restores itself from here, and takes over
    #[arg(long, env = "DAYMARCH_BACKUP", hide_env_values = true, value_name = "URL")]
    backup: Option<String>,
    /// What tells this instance from its service's others there [default: none, or `annex` with --annex]
    #[arg(long, env = "DAYMARCH_BACKUP_NAME", value_name = "NAME", requires = "backup")]
    backup_name: Option<String>,
    /// How far back `daymarch restore --as-of` can go; older objects are pruned
    #[arg(long, env = "DAYMARCH_BACKUP_KEEP", value_name = "DAYS", value_parser = value_parser!(u64).range(1..=36_500))]
    #[arg(default_value_t = Backup::DEFAULT_KEEP.as_secs() / DAY)]
    backup_keep: u64,
}

#[derive(Args)]
#[command(next_help_heading = "Options of mail, for every orchestrator")]
struct MailOptions {
    /// Send reports and links through this account: smtps://USER:PASSWORD@HOST, or smtp://… for STARTTLS. The variable
    /// keeps the password out of the list of processes
    #[arg(long, env = "DAYMARCH_SMTP", hide_env_values = true, value_name = "URL")]
    smtp: Option<String>,
    /// Take orders from that account's inbox: imaps://USER:PASSWORD@HOST, or imap://… for STARTTLS
    #[arg(long, env = "DAYMARCH_IMAP", hide_env_values = true, value_name = "URL")]
    imap: Option<String>,
    /// The account's address [default: its user]
    #[arg(long, env = "DAYMARCH_MAIL_FROM", value_name = "ADDRESS")]
    mail_from: Option<String>,
}

const DAY: u64 = 24 * 60 * 60;

#[derive(Args)]
#[command(next_help_heading = "Options of TLS between the services")]
struct ClusterTlsOptions {
    /// Call the other services over TLS, and trust these authorities, in PEM; for every instance or none
    #[arg(long, env = "DAYMARCH_CLUSTER_CA", value_name = "FILE")]
    cluster_ca: Option<PathBuf>,
    /// The certificate of the service's own port, for the name `daymarch`, in PEM; the gateway needs none
    #[arg(long, env = "DAYMARCH_CLUSTER_CERT", value_name = "FILE", requires_all = ["cluster_key", "cluster_ca"])]
    cluster_cert: Option<PathBuf>,
    /// That certificate's private key, in PEM
    #[arg(long, env = "DAYMARCH_CLUSTER_KEY", value_name = "FILE", requires = "cluster_cert")]
    cluster_key: Option<PathBuf>,
}

#[derive(Args)]
#[command(next_help_heading = "Limits on clients")]
struct Limits {
    /// Calls a second with one token
    #[arg(long, env = "DAYMARCH_MAX_RATE", value_name = "N", default_value_t = Quotas::DEFAULT.rate)]
    max_rate: NonZero<u32>,
    /// Calls a second from one address that have no good token
    #[arg(long, env = "DAYMARCH_MAX_ANONYMOUS_RATE", value_name = "N", default_value_t = Quotas::DEFAULT.anonymous_rate)]
    max_anonymous_rate: NonZero<u32>,
    /// Open connections
    #[arg(long, env = "DAYMARCH_MAX_CONNECTIONS", value_name = "N", default_value_t = Quotas::DEFAULT.connections)]
    #[arg(value_parser = count())]
    max_connections: usize,
    /// Open Watch calls of one campaign; all together may have four times as many
    #[arg(long, env = "DAYMARCH_MAX_STREAMS", value_name = "N", default_value_t = Quotas::DEFAULT.streams)]
    #[arg(value_parser = count())]
    max_streams: usize,
    /// How long a client may send nothing of a request, take nothing of an answer, or leave a connection unused
    #[arg(long, env = "DAYMARCH_MAX_STALL", value_name = "SECONDS", default_value_t = Quotas::DEFAULT.stall.as_secs())]
    #[arg(value_parser = value_parser!(u64).range(1..=3600))]
    max_stall: u64,
    /// The size of a file from the host, such as an export; for the home orchestrator, which holds it in memory
    #[arg(long, env = "DAYMARCH_MAX_UPLOAD", value_name = "MIB", default_value_t = Quotas::DEFAULT.upload >> 20)]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(1..=16 << 10))]
    max_upload: usize,
    /// The memory that all requests together may take in this process [default: half of what the process may use]
    #[arg(long, env = "DAYMARCH_MAX_MEMORY", value_name = "MIB")]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(128..=16 << 20))]
    max_memory: Option<usize>,
}

#[derive(Args)]
#[command(next_help_heading = "Options of the connection to NATS")]
#[group(requires = "nats")]
struct NatsOptions {
    /// Log in as this user
    #[arg(long, env = "DAYMARCH_NATS_USER", value_name = "NAME", group = "login", requires = "nats_password")]
    nats_user: Option<String>,
    /// That user's password; the variable keeps it out of the list of processes
    #[arg(long, env = "DAYMARCH_NATS_PASSWORD", hide_env_values = true, value_name = "TEXT", requires = "nats_user")]
    #[arg(allow_hyphen_values = true)]
    nats_password: Option<String>,
    /// Log in with this token
    #[arg(long, env = "DAYMARCH_NATS_TOKEN", hide_env_values = true, value_name = "TEXT", group = "login")]
    #[arg(allow_hyphen_values = true)]
    nats_token: Option<String>,
    /// Log in with the JWT and seed in this .creds file
    #[arg(long, env = "DAYMARCH_NATS_CREDS", value_name = "FILE", group = "login")]
    nats_creds: Option<PathBuf>,
    /// Log in with the nkey whose seed is in this file
    #[arg(long, env = "DAYMARCH_NATS_NKEY", value_name = "FILE", group = "login")]
    nats_nkey: Option<PathBuf>,
    /// Insist on TLS, and trust these authorities instead of the system's, in PEM
    #[arg(long, env = "DAYMARCH_NATS_CA", value_name = "FILE")]
    nats_ca: Option<PathBuf>,
    /// Insist on TLS, and show this client certificate, in PEM
    #[arg(long, env = "DAYMARCH_NATS_CERT", value_name = "FILE", requires = "nats_key")]
    nats_cert: Option<PathBuf>,
    /// That certificate's private key, in PEM
    #[arg(long, env = "DAYMARCH_NATS_KEY", value_name = "FILE", requires = "nats_cert")]
    nats_key: Option<PathBuf>,
}

impl ServerOptions {
    /// An empty variable gives none.
    pub fn public_url(&self) -> anyhow::Result<Option<String>> {
        let given = self.public_url.as_deref().filter(|text| !text.trim().is_empty());
        given.map(|text| public_url(text).with_context(|| format!("`{text}` cannot be the --public-url"))).transpose()
    }

    pub fn gateway_identity(&self) -> Option<Identity> {
        identity(&self.tls_cert, &self.tls_key)
    }

    pub fn cluster_tls(&self) -> anyhow::Result<Option<ClusterTls>> {
        let ClusterTlsOptions { cluster_ca, cluster_cert, cluster_key } = &self.cluster_tls;
        cluster_ca.as_ref().map(|trusted| ClusterTls::new(trusted, identity(cluster_cert, cluster_key))).transpose()
    }

    pub fn backup(&self, annex: bool) -> anyhow::Result<Option<Backup>> {
        let BackupOptions { backup: Some(url), backup_name, backup_keep } = &self.backup_options else {
            return Ok(None);
        };
        let mut backup = Backup::at(url).context("--backup, or DAYMARCH_BACKUP, cannot be used")?;
        backup.keep = Duration::from_secs(backup_keep * DAY);
        match backup_name.as_deref().or(annex.then_some("annex")) {
            Some(name) => backup.named(name).map(Some),
            None => Ok(Some(backup)),
        }
    }

    /// Empty variables give none.
    pub fn mail(&self) -> anyhow::Result<Option<MailAccount>> {
        let MailOptions { smtp, imap, mail_from } = &self.mail_options;
        match [smtp, imap, mail_from].map(|given| given.as_deref().filter(|text| !text.trim().is_empty())) {
            [Some(smtp), imap, address] => MailAccount::new(smtp, imap, address).map(Some),
            [None, None, None] => Ok(None),
            _ => bail!("--imap and --mail-from need --smtp, by which addresses are confirmed and receipts are sent"),
        }
    }

    pub fn quotas(&self) -> Quotas {
        let given = &self.limits;
        Quotas {
            rate: given.max_rate,
            anonymous_rate: given.max_anonymous_rate,
            connections: given.max_connections,
            streams: given.max_streams,
            stall: Duration::from_secs(given.max_stall),
            upload: given.max_upload.saturating_mul(1 << 20),
        }
    }

    pub fn memory(&self) -> Memory {
        self.limits.max_memory.map_or_else(Memory::default, |size| Memory::of(size.saturating_mul(1 << 20)))
    }

    pub fn nats_access(&self) -> NatsAccess {
        let given = &self.nats_options;
        let password = given.nats_user.clone().zip(given.nats_password.clone());
        let login = password
            .map(|(user, password)| NatsLogin::Password { user, password })
            .or(given.nats_token.clone().map(NatsLogin::Token))
            .or(given.nats_creds.clone().map(NatsLogin::Creds))
            .or(given.nats_nkey.clone().map(NatsLogin::Nkey));
        NatsAccess { login, authorities: given.nats_ca.clone(), identity: identity(&given.nats_cert, &given.nats_key) }
    }
}

fn identity(certificate: &Option<PathBuf>, key: &Option<PathBuf>) -> Option<Identity> {
    Some(Identity { certificate: certificate.clone()?, key: key.clone()? })
}

fn count() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=10_000_000)
}

fn service() -> impl TypedValueParser<Value = Service> {
    PossibleValuesParser::new(Service::ALL.map(Service::name))
        .try_map(|name| Service::from_name(&name).ok_or("no such service"))
}

fn address(text: &str) -> Result<SocketAddr, &'static str> {
    text.to_socket_addrs()
        .ok()
        .and_then(|mut found| found.next())
        .ok_or("write a host and a port, such as 127.0.0.1:7420")
}
