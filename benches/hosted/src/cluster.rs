//! nats-server and the services, on loopback, with their stores on the disk that the build is on.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, ensure};
use daymarch_chassis::grpc::{Link, Links};
use daymarch_chassis::{ClusterSecret, Service};
use tempfile::TempDir;
use tokio::time::sleep;

use crate::client::Client;
use crate::process::Process;

const SECRET: &str = "a secret for benchmarks";
/// A cluster is at rest once it uses less than this share of a core.
const AT_REST: f64 = 0.05;

pub struct Cluster {
    pub instances: Vec<Instance>,
    /// There is none if one process has all the services.
    nats: Option<Process>,
    nats_url: String,
    data: TempDir,
    binary: PathBuf,
}

pub struct Instance {
    pub service: Service,
    pub process: Process,
    pub url: String,
    metrics_url: String,
}

/// The binary that was built with this one.
pub fn daymarch() -> anyhow::Result<PathBuf> {
    Ok(std::env::current_exe()?.with_file_name("daymarch"))
}

/// The binary of the last release, if one is named to compare with. `just last-release` builds it.
pub fn release() -> Option<PathBuf> {
    std::env::var_os("DAYMARCH_RELEASE").map(PathBuf::from)
}

/// The system's folder for temporary files may be in memory, where a sync costs nothing.
pub fn data_folder() -> anyhow::Result<TempDir> {
    Ok(TempDir::new_in(daymarch()?.with_file_name(""))?)
}

impl Cluster {
    pub async fn start() -> anyhow::Result<Self> {
        Self::of(daymarch()?).await
    }

    /// `daymarch up`, which counts as the gateway's instance.
    pub fn in_one_process(binary: PathBuf) -> anyhow::Result<Self> {
        Self::up_with(binary, &[])
    }

    /// The same, with some variables.
    pub fn up_with(binary: PathBuf, variables: &[(&str, &str)]) -> anyhow::Result<Self> {
        let (data, mut command) = (data_folder()?, Command::new(&binary));
        command.envs(variables.iter().copied());
        command.args(["up", "--listen", "127.0.0.1:0", "--metrics", "127.0.0.1:0", "--data"]);
        command.arg(data.path().join("0")).env("DAYMARCH_CLUSTER_SECRET", SECRET).env("RUST_LOG", "error");
        let mut process = Process::spawn(command)?;
        let (metrics_url, url) = (process.wait_for("Metrics are at ")?, process.wait_for("listening on ")?);
        let instances = vec![Instance { service: Service::Gateway, process, url, metrics_url }];
        Ok(Self { instances, nats: None, nats_url: String::new(), data, binary })
    }

    /// A process of this binary for each service.
    pub async fn of(binary: PathBuf) -> anyhow::Result<Self> {
        let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../scripts/nats-server");
        let found = Command::new(script).stderr(Stdio::inherit()).output()?;
        ensure!(found.status.success(), "the benchmarks need nats-server");
        let mut command = Command::new("sh");
        command.args(["-c", r#"exec "$0" --addr 127.0.0.1 --port -1 2>&1"#, str::from_utf8(&found.stdout)?.trim()]);
        let mut nats = Process::spawn(command)?;
        let nats_url = format!("nats://{}", nats.wait_for("client connections on ")?);
        let mut cluster = Self { instances: Vec::new(), nats: Some(nats), nats_url, data: data_folder()?, binary };
        cluster.launch(&Service::ALL).await?;
        Ok(cluster)
    }

    /// Starts some more instances together, and waits until the cluster is ready.
    pub async fn launch(&mut self, services: &[Service]) -> anyhow::Result<()> {
        let spawn = |(number, service): (usize, &Service)| {
            let mut command = Command::new(&self.binary);
            command.args(["serve", service.name(), "--nats", &self.nats_url]);
            command.args(["--listen", "127.0.0.1:0", "--metrics", "127.0.0.1:0", "--data"]);
            command.arg(self.data.path().join(number.to_string()));
            command.env("DAYMARCH_CLUSTER_SECRET", SECRET).env("RUST_LOG", "error");
            Process::spawn(command)
        };
        let processes: Vec<_> = (self.instances.len()..).zip(services).map(spawn).collect::<Result<_, _>>()?;
        for (&service, mut process) in services.iter().zip(processes) {
            let (metrics_url, url) = (process.wait_for("Metrics are at ")?, process.wait_for("listening on ")?);
            self.instances.push(Instance { service, process, url, metrics_url });
        }
        while !reqwest::get(format!("{}/readyz", self.first(Service::Gateway)?.url)).await?.status().is_success() {
            sleep(Duration::from_millis(1)).await;
        }
        Ok(())
    }

    /// Stops the services cleanly. [`launch`](Self::launch) starts them on the same stores.
    pub fn stop(&mut self) -> anyhow::Result<()> {
        self.instances.drain(..).try_for_each(|instance| instance.process.terminate())
    }

    /// Ends them as a crash would.
    pub fn kill(&mut self) {
        self.instances.clear();
    }

    pub fn first(&self, service: Service) -> anyhow::Result<&Instance> {
        self.instances.iter().find(|instance| instance.service == service).context("a service is not running")
    }

    /// The host, at the gateway.
    pub fn host(&self) -> anyhow::Result<Client> {
        let token = std::fs::read_to_string(self.data.path().join("0/admin.token"))?;
        Client::new(&self.first(Service::Gateway)?.url, token.trim())
    }

    /// The services, and then nats-server.
    pub fn processes(&self) -> impl Iterator<Item = (&str, &Process)> {
        let services = self.instances.iter().map(|instance| (instance.service.name(), &instance.process));
        services.chain(self.nats.iter().map(|nats| ("nats", nats)))
    }

    pub fn each(&self, figure: fn(&Process) -> anyhow::Result<f64>) -> anyhow::Result<Vec<f64>> {
        self.processes().map(|(_, process)| figure(process)).collect()
    }

    pub fn total(&self, figure: fn(&Process) -> anyhow::Result<f64>) -> anyhow::Result<f64> {
        Ok(self.each(figure)?.into_iter().sum())
    }

    /// Waits until the replicas have done what they do in the background.
    pub async fn rest(&self) -> anyhow::Result<()> {
        let pause = Duration::from_millis(500);
        loop {
            let before = self.total(Process::cpu)?;
            sleep(pause).await;
            if self.total(Process::cpu)? - before < pause.as_secs_f64() * AT_REST {
                return Ok(());
            }
        }
    }

    /// The MiB that the stores take.
    pub fn disk(&self) -> anyhow::Result<f64> {
        let mut blocks = 0;
        for folder in std::fs::read_dir(&self.data)? {
            for file in std::fs::read_dir(folder?.path())? {
                blocks += file?.metadata()?.blocks();
            }
        }
        Ok(blocks as f64 / 2048.0)
    }
}

impl Instance {
    /// Its own port, as another service would call it.
    pub fn link(&self) -> anyhow::Result<Link> {
        Ok(Links::new(ClusterSecret::new(SECRET)).to(self.url.trim_start_matches("http://"))?)
    }

    /// The sum of a counter's series whose labels hold some text.
    pub async fn count(&self, metric: &str, label: &str) -> anyhow::Result<f64> {
        let page = reqwest::get(&self.metrics_url).await?.text().await?;
        let series = page.lines().filter(|line| line.starts_with(metric) && line.contains(label));
        Ok(series.filter_map(|line| line.rsplit(' ').next()?.parse::<f64>().ok()).sum())
    }
}
