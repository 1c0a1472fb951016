//! What a service is started with.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;

use crate::bus::Bus;
use crate::{Allowlist, Clock, ClusterSecret, Disk, Memory, Quotas, Timing, tls};

#[derive(Clone)]
pub struct Settings {
    pub bus: Arc<dyn Bus>,
    pub secret: ClusterSecret,
    /// The folder for the service's store. Services may share one.
    pub data: PathBuf,
    pub disk: Disk,
    pub listen: SocketAddr,
    /// The host by which the others reach this instance, if not that of `listen`.
    pub advertise: Option<String>,
    /// For the gateway: where its clients reach it, with no final slash, if the host has said.
    pub public_url: Option<String>,
    /// For the gateway. The other services' ports are never encrypted.
    pub tls: Option<tls::Acceptor>,
    /// Whether an orchestrator leaves the host's token and the directory to another, the home one.
    pub annex: bool,
    pub allowlist: Allowlist,
    pub quotas: Quotas,
    /// Services in one process share it.
    pub memory: Memory,
    pub timing: Timing,
    pub clock: Clock,
}
