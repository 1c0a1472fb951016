//! Real processes again, with any number of instances of each service.

use std::collections::BTreeMap;
use std::path::PathBuf;

use daymarch_chassis::Service;
use tempfile::TempDir;

use super::processes::daymarch;
use super::{Api, Nats, Process, Shell, eventually, http_get};

/// An instance is named after its service: `map`, `map-2`. A further orchestrator is an annex.
pub struct Fleet {
    instances: BTreeMap<String, Instance>,
    pub nats: Vec<Nats>,
    urls: String,
    data: TempDir,
}

pub struct Instance {
    pub process: Process,
    /// Empty until it has said where it listens.
    address: String,
    metrics: String,
}

impl Fleet {
    pub const SECRET: &str = "a secret for tests";

    /// With nothing running yet, not even the NATS servers at these addresses.
    pub fn empty(urls: String) -> Self {
        Self { instances: BTreeMap::new(), nats: Vec::new(), urls, data: TempDir::new().unwrap() }
    }

    /// One of each service, and these.
    pub async fn start(nats: Vec<Nats>, more: &[&str]) -> Self {
        let urls = nats.iter().map(|nats| nats.url.as_str()).collect::<Vec<_>>().join(",");
        let mut fleet = Self { nats, ..Self::empty(urls) };
        Service::ALL.map(Service::name).iter().chain(more).for_each(|name| fleet.launch(name));
        fleet.settle().await;
        fleet
    }

    pub fn launch(&mut self, name: &str) {
        self.spawn(name);
        self.hear_addresses();
    }

    /// Starts an instance, which gets no further than to wait for NATS if that is away.
    pub fn spawn(&mut self, name: &str) {
        let (mut command, service) = (daymarch(), name.split('-').next().unwrap());
        command.args(["serve", service, "--nats", &self.urls, "--listen", "127.0.0.1:0", "--metrics", "127.0.0.1:0"]);
        command.args(name.starts_with("orchestrator-").then_some("--annex"));
        command.arg("--data").arg(self.data.path().join(name)).env("DAYMARCH_CLUSTER_SECRET", Self::SECRET);
        let mut process = Process::spawn(command);
        let metrics = process.wait_for("Metrics are at ");
        self.instances.insert(name.into(), Instance { process, address: String::new(), metrics });
    }

    /// Waits until every instance listens.
    pub fn hear_addresses(&mut self) {
        for instance in self.instances.values_mut().filter(|instance| instance.address.is_empty()) {
            instance.address = instance.process.wait_for("listening on ");
        }
    }

    /// That of an instance, or for `nats` of the first server.
    pub fn process(&self, name: &str) -> &Process {
        if name == "nats" { &self.nats[0].process } else { &self.instances[name].process }
    }

    pub fn address(&self, name: &str) -> &str {
        &self.instances[name].address
    }

    /// That of a service's first instance.
    pub fn store(&self, service: &str) -> PathBuf {
        self.data.path().join(format!("{service}/{service}.redb"))
    }

    /// It is killed if it is dropped.
    pub fn take(&mut self, name: &str) -> Instance {
        self.instances.remove(name).unwrap()
    }

    /// Waits until every instance is known.
    pub async fn settle(&self) {
        eventually("every instance", async || {
            let known = self.host().instances().await.ok()?;
            let is_known = |own: &Instance| known.iter().any(|one| own.address == format!("http://{}", one.address));
            let is_ready = || http_get(&self.instances["gateway"].address, "/readyz").0 == 200;
            (self.instances.values().all(is_known) && is_ready()).then_some(())
        })
        .await;
    }

    pub async fn id(&self, name: &str) -> String {
        let mut known = self.host().instances().await.unwrap().into_iter();
        known.find(|one| self.instances[name].address == format!("http://{}", one.address)).unwrap().id
    }

    pub fn count(&self, instance: &str, name: &str, words: &str) -> u64 {
        metric(&self.instances[instance].metrics, name, words)
    }

    pub fn token(&self) -> String {
        std::fs::read_to_string(self.data.path().join("orchestrator/admin.token")).unwrap()
    }

    pub fn host(&self) -> Api {
        Api::new(&self.instances["gateway"].address, self.token().trim())
    }

    pub fn shell(&self) -> Shell {
        let shell = Shell { server: self.instances["gateway"].address.clone(), ..Shell::new() };
        shell.write("data/admin.token", self.token());
        shell
    }
}

/// The sum of a metric's series whose labels have these words, on the page at an address.
pub fn metric(url: &str, name: &str, words: &str) -> u64 {
    let page = http_get(url.trim_end_matches("/metrics"), "/metrics").1;
    let series = page.lines().filter(|line| line.starts_with(&format!("{name}{{")) && line.contains(words));
    series.map(|line| line.rsplit(' ').next().unwrap().parse::<u64>().unwrap()).sum()
}
