//! What a service is started with.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;

use futures::future::BoxFuture;

use crate::bus::Bus;
use crate::store::Location;
use crate::{Allowlist, Backup, Clock, ClusterSecret, Disk, MailAccount, Memory, Quotas, Service, Store, Timing, tls};

#[derive(Clone)]
pub struct Settings {
    pub bus: Arc<dyn Bus>,
    pub secret: ClusterSecret,
    /// The folder for the service's store. Services may share one.
    pub data: PathBuf,
    pub disk: Disk,
    /// For the stores of record.
    pub backup: Option<Backup>,
    pub listen: SocketAddr,
    /// The host by which the others reach this instance, if not that of `listen`.
    pub advertise: Option<String>,
    /// For the gateway: where its clients reach it, with no final slash, if the host has said.
    pub public_url: Option<String>,
    /// For the gateway.
    pub tls: Option<tls::Acceptor>,
    /// For the other services' ports, and for calling them.
    pub cluster_tls: Option<tls::ClusterTls>,
    /// Whether an orchestrator leaves the host's token and the directory to another, the home one.
    pub annex: bool,
    /// For an orchestrator.
    pub mail: Option<MailAccount>,
    pub allowlist: Allowlist,
    pub quotas: Quotas,
    /// Services in one process share it.
    pub memory: Memory,
    pub timing: Timing,
    pub clock: Clock,
}

impl Settings {
    pub fn open_store(&self, service: Service) -> BoxFuture<'_, anyhow::Result<Store>> {
        let location = Location { folder: self.data.clone(), service, disk: self.disk.clone() };
        Box::pin(Store::start(location, self.backup.as_ref(), &self.clock, self.timing))
    }
}
