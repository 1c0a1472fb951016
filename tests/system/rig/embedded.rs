//! The real services within the test's own process, on a bus of the test's choosing.

use std::collections::BTreeMap;
use std::sync::Arc;

use daymarch::hosting;
use daymarch_chassis::bus::{Bus, LocalBus};
use daymarch_chassis::{Clock, ClusterSecret, Running, Service, Settings, Timing};
use tempfile::TempDir;

use super::{Api, Shell};

pub struct Embedded {
    pub settings: Settings,
    running: BTreeMap<Service, Running>,
    _data: TempDir,
}

impl Embedded {
    pub async fn start() -> Self {
        Self::on(Arc::new(LocalBus::default()), Timing::default()).await
    }

    /// With a clock that stands still until the test sets it.
    pub async fn at(time: &str) -> Self {
        Self::with(Arc::new(LocalBus::default()), Timing::default(), Clock::manual(time.parse().unwrap())).await
    }

    pub async fn on(bus: Arc<dyn Bus>, timing: Timing) -> Self {
        Self::with(bus, timing, Clock::default()).await
    }

    pub async fn with(bus: Arc<dyn Bus>, timing: Timing, clock: Clock) -> Self {
        Self::adjusted(|settings| (settings.bus, settings.timing, settings.clock) = (bus, timing, clock)).await
    }

    /// `adjust` may also put files in the data folder.
    pub async fn adjusted(adjust: impl FnOnce(&mut Settings)) -> Self {
        let (data, listen) = (TempDir::new().unwrap(), "127.0.0.1:0".parse().unwrap());
        let mut settings = Settings {
            bus: Arc::new(LocalBus::default()),
            secret: ClusterSecret::random(),
            data: data.path().into(),
            disk: Default::default(),
            backup: None,
            listen,
            advertise: None,
            public_url: None,
            tls: None,
            cluster_tls: None,
            annex: false,
            mail: None,
            allowlist: Default::default(),
            quotas: Default::default(),
            memory: Default::default(),
            timing: Timing::default(),
            clock: Clock::default(),
        };
        adjust(&mut settings);
        let mut embedded = Self { settings, running: BTreeMap::new(), _data: data };
        for service in Service::ALL {
            embedded.resume(service).await;
        }
        embedded
    }

    /// An annex, a map and a reporting instance beside these, with stores of their own.
    pub async fn annex(&self) -> Self {
        let data = TempDir::new().unwrap();
        let backup = self.settings.backup.clone().map(|backup| backup.named("annex").unwrap());
        let settings = Settings { data: data.path().into(), annex: true, backup, ..self.settings.clone() };
        let mut annex = Self { settings, running: BTreeMap::new(), _data: data };
        for service in [Service::Orchestrator, Service::Map, Service::Reporting] {
            annex.resume(service).await;
        }
        annex
    }

    pub async fn stop(&mut self, service: Service) {
        self.running.remove(&service).unwrap().stop().await;
    }

    pub async fn resume(&mut self, service: Service) {
        self.running.insert(service, hosting::start(service, &self.settings).await.unwrap());
    }

    /// Starts it again until it starts, as a supervisor would while a bucket fails.
    pub async fn insist_on(&mut self, service: Service) {
        let running = loop {
            match hosting::start(service, &self.settings).await {
                Ok(running) => break running,
                Err(error) => {
                    let why = format!("{error:#}");
                    assert!(
                        self.settings.backup.is_some()
                            && ["connection broke", "cannot be written", "is missing"]
                                .iter()
                                .any(|one| why.contains(one)),
                        "{why}"
                    );
                    // The old instance has pruned what a half-restored store needs.
                    if why.contains("cannot catch up") {
                        self.lose_volume(service);
                    }
                }
            }
            tokio::time::sleep(self.settings.timing.beacon).await;
        };
        self.running.insert(service, running);
    }

    /// Leaves an instance running, and gives a second one of its service an empty folder.
    pub async fn replace(&mut self, service: Service) -> Running {
        let old = self.running.remove(&service).unwrap();
        self.lose_volume(service);
        self.insist_on(service).await;
        old
    }

    /// Removes all that a service has in the folder. One that runs keeps the files that it has open.
    pub fn lose_volume(&self, service: Service) {
        let token = (service == Service::Orchestrator).then(|| "admin.token".to_owned());
        for name in ["redb", "id", "seal"].map(|ending| format!("{service}.{ending}")).into_iter().chain(token) {
            _ = std::fs::remove_file(self.settings.data.join(name));
        }
    }

    pub async fn restart(&mut self, service: Service) {
        self.stop(service).await;
        self.resume(service).await;
    }

    pub async fn restart_without_store(&mut self, service: Service) {
        self.stop(service).await;
        self.delete_store(service);
        self.resume(service).await;
    }

    pub fn delete_store(&self, service: Service) {
        std::fs::remove_file(self.settings.data.join(format!("{service}.redb"))).unwrap();
    }

    /// The file of a service that is stopped.
    pub fn store(&self, service: Service) -> Vec<u8> {
        std::fs::read(self.settings.data.join(format!("{service}.redb"))).unwrap()
    }

    pub fn put_store(&self, service: Service, file: &[u8]) {
        std::fs::write(self.settings.data.join(format!("{service}.redb")), file).unwrap();
    }

    pub fn address(&self, service: Service) -> String {
        format!("http://{}", self.running[&service].address)
    }

    pub fn host(&self) -> Api {
        let token = std::fs::read_to_string(self.settings.data.join("admin.token")).unwrap();
        Api::new(&self.address(Service::Gateway), token.trim())
    }

    /// A shell whose commands call these services. They block, so the test needs several threads.
    pub fn shell(&self) -> Shell {
        let shell = Shell { server: self.address(Service::Gateway), ..Shell::new() };
        shell.write("data/admin.token", std::fs::read(self.settings.data.join("admin.token")).unwrap());
        shell
    }

    pub fn set_clock(&self, time: &str) {
        self.settings.clock.set(time.parse().unwrap());
    }

    pub async fn finish(self) {
        futures::future::join_all(self.running.into_values().map(Running::stop)).await;
    }
}
