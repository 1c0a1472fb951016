//! Running services: all in one process, or one by itself.

use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;

use anyhow::Context;
use daymarch_chassis::bus::{Bus, LocalBus, NatsBus};
use daymarch_chassis::telemetry::Telemetry;
use daymarch_chassis::{Allowed, Clock, ClusterSecret, Running, Service, Settings, Timing};

use crate::args::{Hosting, PUBLIC_ADDRESS};
use crate::{demo, output};

const SECRET: &str = "DAYMARCH_CLUSTER_SECRET";
const ANY_LOOPBACK_PORT: SocketAddr = SocketAddr::new(std::net::IpAddr::V4(Ipv4Addr::LOCALHOST), 0);

pub async fn start(service: Service, settings: &Settings) -> anyhow::Result<Running> {
    match service {
        Service::Orchestrator => daymarch_orchestrator::start(settings).await,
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
    let telemetry = Telemetry::start(&match &command {
        Hosting::Up { .. } => "daymarch".to_owned(),
        Hosting::Serve { service, .. } => format!("daymarch-{service}"),
    })?;
    let (stop, mut running) = (stop_signal()?, Vec::new());
    let serving = async {
        launch(command, &mut running).await?;
        std::future::pending().await
    };
    let done = tokio::select! {
        () = stop => Ok(()),
        failed = serving => failed,
    };
    futures::future::join_all(running.into_iter().map(Running::stop)).await;
    telemetry.finish().await;
    done
}

async fn launch(command: Hosting, running: &mut Vec<Running>) -> anyhow::Result<()> {
    let secret =
        std::env::var(SECRET).ok().filter(|secret| !secret.is_empty()).map(|secret| ClusterSecret::new(&secret));
    let (timing, clock, advertise) = (Timing::default(), Clock::default(), None);
    let (Hosting::Up { allow, .. } | Hosting::Serve { allow, .. }) = &command;
    let allowed = Allowed::new(&allow.origins, &allow.webhooks)?;
    match command {
        Hosting::Up { data, listen, nats, demo, .. } => {
            let bus: Arc<dyn Bus> = match nats {
                Some(url) => Arc::new(NatsBus::connect(&url).await?),
                None => Arc::new(LocalBus::default()),
            };
            let settings = Settings {
                bus,
                secret: secret.unwrap_or_else(ClusterSecret::random),
                data,
                listen,
                advertise,
                annex: false,
                allowed,
                timing,
                clock,
            };
            for service in Service::ALL.into_iter().filter(|service| *service != Service::Gateway) {
                running.push(start(service, &Settings { listen: ANY_LOOPBACK_PORT, ..settings.clone() }).await?);
            }
            let gateway = start(Service::Gateway, &settings).await?;
            let (server, token) = (url(gateway.address), daymarch_orchestrator::host_token_path(&settings.data));
            running.push(gateway);
            output::print_lines([
                format!("Daymarch is listening on {server}"),
                format!("The host's token is in {}; that address is also the web client's", token.display()),
            ])?;
            match demo {
                Some(ruleset) => demo::begin(&ruleset, server, &settings.data).await,
                None => Ok(()),
            }
        }
        Hosting::Serve { service, nats, data, listen, advertise, annex, .. } => {
            anyhow::ensure!(!annex || service == Service::Orchestrator, "only an orchestrator can be an --annex");
            let secret =
                secret.with_context(|| format!("set {SECRET} to a long random text, the same for every service"))?;
            let listen =
                listen.unwrap_or(if service == Service::Gateway { PUBLIC_ADDRESS.parse()? } else { ANY_LOOPBACK_PORT });
            std::fs::create_dir_all(&data).with_context(|| format!("cannot create {}", data.display()))?;
            if listen.ip().is_unspecified() && advertise.is_none() && service != Service::Gateway {
                output::warn("with no --advertise, only services on this machine can reach this one");
            }
            let bus = Arc::new(NatsBus::connect(&nats).await?);
            let instance =
                start(service, &Settings { bus, secret, data, listen, advertise, annex, allowed, timing, clock })
                    .await?;
            let address = url(instance.address);
            running.push(instance);
            output::print_lines([format!("The {service} service is listening on {address}")])
        }
    }
}

fn url(address: SocketAddr) -> String {
    format!("http://{address}")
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
