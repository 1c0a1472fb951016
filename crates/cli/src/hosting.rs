//! Running services: all in one process, or one by itself.

use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, ensure};
use daymarch_chassis::bus::{LocalBus, NatsBus};
use daymarch_chassis::telemetry::Telemetry;
use daymarch_chassis::tls::Acceptor;
use daymarch_chassis::{
    Allowlist, Clock, ClusterSecret, Disk, Running, SHORTEST_SECRET, Service, Settings, Timing, is_guessable,
};
use daymarch_engine::Phase;

use crate::args::{Hosting, PUBLIC_ADDRESS, Serve, ServerOptions, Up};
use crate::{demo, output};

const SECRET: &str = "DAYMARCH_CLUSTER_SECRET";
const ANY_LOOPBACK_PORT: SocketAddr = SocketAddr::new(std::net::IpAddr::V4(Ipv4Addr::LOCALHOST), 0);

/// The phases that each service declares.
pub const PHASES: [(Service, &[Phase]); 5] = [
    (Service::Map, daymarch_map::PHASES),
    (Service::Movement, daymarch_movement::PHASES),
    (Service::Transport, daymarch_transport::PHASES),
    (Service::Combat, daymarch_combat::PHASES),
    (Service::Reporting, daymarch_reporting::PHASES),
];

/// For the orchestrator, which depends on no other service.
fn service_playing(phase: Phase) -> Service {
    PHASES.iter().find(|(_, phases)| phases.contains(&phase)).expect("a service declares every phase").0
}

pub async fn start(service: Service, settings: &Settings) -> anyhow::Result<Running> {
    match service {
        Service::Orchestrator => daymarch_orchestrator::start(settings, service_playing).await,
        Service::Map => daymarch_map::start(settings).await,
        Service::Movement => daymarch_movement::start(settings).await,
        Service::Transport => daymarch_transport::start(settings).await,
        Service::Combat => daymarch_combat::start(settings).await,
        Service::Reporting => daymarch_reporting::start(settings).await,
        Service::Gateway => daymarch_gateway::start(settings).await,
    }
}

/// Serves until the process is told to stop.
pub(crate) async fn run(command: Hosting) -> anyhow::Result<()> {
    let (name, options) = match &command {
        Hosting::Up(up) => ("daymarch".to_owned(), &up.options),
        Hosting::Serve(serve) => (format!("daymarch-{}", serve.service), &serve.options),
    };
    let (stop, mut running) = (stop_signal()?, Vec::new());
    let telemetry = Telemetry::start(&name, options.metrics)?;
    output::print_lines(telemetry.metrics_address.map(|address| format!("Metrics are at http://{address}/metrics")))?;
    let serving = async {
        match command {
            Hosting::Up(command) => up(*command, &mut running).await?,
            Hosting::Serve(command) => serve(*command, &mut running).await?,
        }
        Err(futures::future::select_all(running.iter().map(|instance| Box::pin(instance.displaced()))).await.0)
    };
    let done = tokio::select! {
        () = stop => Ok(()),
        failed = serving => failed,
    };
    // The gateway, which is the last to start, needs the others to answer its calls.
    if let Some(last) = running.pop() {
        last.drain().await;
    }
    futures::future::join_all(running.into_iter().map(Running::stop)).await;
    telemetry.finish().await;
    done
}

async fn up(Up { data, listen, nats, demo, options }: Up, running: &mut Vec<Running>) -> anyhow::Result<()> {
    let mut settings = settings(&options, secret()?.unwrap_or_else(ClusterSecret::random), data, listen)?;
    settings.backup = options.backup(false)?;
    if let Some(urls) = nats {
        settings.bus = Arc::new(NatsBus::connect_with(&urls, options.nats_access()).await?);
    }
    for service in Service::ALL.into_iter().filter(|service| *service != Service::Gateway) {
        running.push(start(service, &Settings { listen: ANY_LOOPBACK_PORT, ..settings.clone() }).await?);
    }
    let gateway = start(Service::Gateway, &settings).await?;
    let (server, token) =
        (url(Service::Gateway, &gateway, &settings), daymarch_orchestrator::host_token_path(&settings.data));
    running.push(gateway);
    output::print_lines([
        format!("Daymarch is listening on {server}"),
        format!("The host's token is in {}; that address is also the web client's", token.display()),
    ])?;
    output::print_lines(settings.public_url.iter().map(|url| format!("Invitation links lead to {url}")))?;
    output::print_lines(settings.mail.iter().map(|account| format!("Mail comes from {}", account.address)))?;
    if settings.mail.is_some() && settings.public_url.is_none() {
        output::warn(format_args!("with no --public-url, the links in mail lead to {server}"));
    }
    match demo {
        Some(ruleset) => demo::begin(&ruleset, server, &settings).await,
        None => Ok(()),
    }
}

async fn serve(command: Serve, running: &mut Vec<Running>) -> anyhow::Result<()> {
    let Serve { service, nats, data, listen, mut advertise, annex, options } = command;
    let is_gateway = service == Service::Gateway;
    ensure!(!annex || service == Service::Orchestrator, "only an orchestrator can be an --annex");
    ensure!(
        is_gateway || options.gateway_identity().is_none(),
        "only the gateway takes --tls-cert; see --cluster-cert"
    );
    let secret =
        secret()?.with_context(|| format!("set {SECRET} to a long random text, the same for every service"))?;
    let listen = listen.unwrap_or(if is_gateway { PUBLIC_ADDRESS.parse()? } else { ANY_LOOPBACK_PORT });
    std::fs::create_dir_all(&data).with_context(|| format!("cannot create {}", data.display()))?;
    let backup = if service.keeps_record() { options.backup(annex)? } else { None };
    let settings = Settings { backup, ..settings(&options, secret, data, listen)? };

    let bus = NatsBus::connect_with(&nats, options.nats_access()).await?;
    if listen.ip().is_unspecified() && advertise.is_none() && !is_gateway {
        let own =
            bus.own_address(listen.ip()).await.context("this machine's address is not known: give --advertise")?;
        if own.is_loopback() {
            output::warn("with NATS on loopback and no --advertise, only services on this machine can reach this one");
        }
        advertise = Some(own.to_string());
    }
    let settings = Settings { bus: Arc::new(bus), advertise, annex, ..settings };
    let instance = start(service, &settings).await?;
    let address = url(service, &instance, &settings);
    running.push(instance);
    output::print_lines([format!("The {service} service is listening on {address}")])
}

fn secret() -> anyhow::Result<Option<ClusterSecret>> {
    let Some(secret) = std::env::var(SECRET).ok().filter(|secret| !secret.is_empty()) else { return Ok(None) };
    ensure!(
        !is_guessable(&secret),
        "{SECRET} is too easy to guess: give every service the same {SHORTEST_SECRET} or more random characters, such \
         as `openssl rand -hex 24` prints"
    );
    Ok(Some(ClusterSecret::new(&secret)))
}

/// They start with the bus within the process, so that a mistake in them shows before any wait for NATS.
fn settings(
    options: &ServerOptions,
    secret: ClusterSecret,
    data: PathBuf,
    listen: SocketAddr,
) -> anyhow::Result<Settings> {
    // A start that is bound to fail must not first take over from the server that has the port.
    TcpListener::bind(listen).with_context(|| format!("cannot listen on {listen}"))?;
    Ok(Settings {
        bus: Arc::new(LocalBus::default()),
        secret,
        data,
        disk: Disk::default(),
        backup: None,
        listen,
        advertise: None,
        public_url: options.public_url()?,
        tls: options.gateway_identity().map(Acceptor::new).transpose()?,
        cluster_tls: options.cluster_tls()?,
        annex: false,
        mail: options.mail()?,
        allowlist: Allowlist::new(&options.origins, &options.webhooks)?,
        quotas: options.quotas(),
        memory: options.memory(),
        timing: Timing::default(),
        clock: Clock::default(),
    })
}

fn url(service: Service, instance: &Running, settings: &Settings) -> String {
    let has_tls = if service == Service::Gateway { settings.tls.is_some() } else { settings.cluster_tls.is_some() };
    format!("{}://{}", if has_tls { "https" } else { "http" }, instance.address)
}

/// The handlers are in place when this returns, so no signal can come too early.
#[cfg(unix)]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

#[cfg(not(unix))]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    Ok(async { _ = tokio::signal::ctrl_c().await })
}
