//! Real processes: nats-server, and the seven services.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::LazyLock;

use daymarch_chassis::Service;
use nix::sys::signal::{Signal, kill};
use nix::sys::wait::{WaitPidFlag, WaitStatus, waitpid};
use nix::unistd::Pid;
use tempfile::TempDir;

use super::{Api, eventually, root};

/// The binary, with nothing in its environment that the test did not put there.
pub fn daymarch() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_daymarch"));
    command.env_clear();
    command
}

/// A child that is killed when this is dropped.
pub struct Process {
    child: Child,
    output: BufReader<ChildStdout>,
}

impl Process {
    pub fn spawn(mut command: Command) -> Self {
        let mut child = command.env("RUST_LOG", "error").stdout(Stdio::piped()).spawn().unwrap();
        Self { output: BufReader::new(child.stdout.take().unwrap()), child }
    }

    /// Reads its output up to some words, and gives the rest of that line.
    pub fn wait_for(&mut self, words: &str) -> String {
        let mut lines = self.output.by_ref().lines().map(Result::unwrap);
        let rest = lines.find_map(|line| Some(line.split_once(words)?.1.to_owned()));
        rest.unwrap_or_else(|| panic!("the process ended without saying `{words}`"))
    }

    fn id(&self) -> Pid {
        Pid::from_raw(self.child.id().cast_signed())
    }

    /// The most memory that it has had, in MiB.
    pub fn peak_memory(&self) -> usize {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.id())).unwrap();
        let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
        line.trim_end_matches("kB").trim().parse::<usize>().unwrap() >> 10
    }

    /// When this returns it has stopped running.
    pub fn pause(&self) {
        kill(self.id(), Signal::SIGSTOP).unwrap();
        assert_eq!(
            waitpid(self.id(), Some(WaitPidFlag::WUNTRACED)),
            Ok(WaitStatus::Stopped(self.id(), Signal::SIGSTOP))
        );
    }

    pub fn resume(&self) {
        kill(self.id(), Signal::SIGCONT).unwrap();
    }

    pub fn ask_to_stop(&self) {
        kill(self.id(), Signal::SIGTERM).unwrap();
    }

    /// Waits until it has ended, and gives its status.
    pub fn wait(mut self) -> Option<i32> {
        self.child.wait().unwrap().code()
    }

    pub fn assert_ends_cleanly(self) {
        assert_eq!(self.wait(), Some(0));
    }

    /// Asks it to stop, and asserts that it does so cleanly.
    pub fn terminate(self) {
        self.ask_to_stop();
        self.assert_ends_cleanly();
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

pub struct Nats {
    pub url: String,
    pub(super) process: Process,
}

impl Nats {
    pub fn start() -> Self {
        Self::with(&[])
    }

    /// Servers that are joined into one cluster.
    pub fn cluster(size: usize) -> Vec<Self> {
        let joining = ["--cluster_name", "test", "--cluster", "nats://127.0.0.1:-1"];
        let mut first = Self::with(&joining);
        let route = format!("nats://{}", first.process.wait_for("route connections on "));
        let others = (1..size).map(|_| Self::with(&[&joining[..], &["--routes", &route]].concat()));
        [first].into_iter().chain(others).collect()
    }

    pub(super) fn with(arguments: &[&str]) -> Self {
        static PROGRAM: LazyLock<String> = LazyLock::new(|| {
            let found = Command::new(root().join("scripts/nats-server")).stderr(Stdio::inherit()).output().unwrap();
            assert!(found.status.success(), "Install nats-server (https://nats.io/download/), and put it on the PATH.");
            String::from_utf8(found.stdout).unwrap().trim().to_owned()
        });
        let mut command = Command::new("sh");
        command.args(["-c", r#"exec "$0" --addr 127.0.0.1 --port -1 "$@" 2>&1"#, &PROGRAM]).args(arguments);
        let mut process = Process::spawn(command);
        Self { url: format!("nats://{}", process.wait_for("client connections on ")), process }
    }
}

/// nats-server and the seven services, each with a folder of its own.
pub struct Cluster {
    /// Each service's process and gRPC address.
    services: BTreeMap<Service, (Process, String)>,
    nats: Nats,
    pub data: TempDir,
    environment: Vec<(String, String)>,
}

impl Cluster {
    pub async fn start(environment: &[(&str, &str)]) -> Self {
        let environment = environment.iter().map(|(name, value)| (name.to_string(), value.to_string())).collect();
        let mut cluster =
            Self { services: BTreeMap::new(), nats: Nats::start(), data: TempDir::new().unwrap(), environment };
        cluster.start_services().await;
        cluster
    }

    /// Those that depend on others go first, to show that the sequence does not matter.
    async fn start_services(&mut self) {
        for service in Service::ALL.into_iter().rev() {
            let mut command = daymarch();
            command.args(["serve", service.name(), "--nats", &self.nats.url, "--listen", "127.0.0.1:0", "--data"]);
            command.arg(self.data.path().join(service.name())).env("DAYMARCH_CLUSTER_SECRET", "a secret for tests");
            command.envs(self.environment.clone());
            let mut process = Process::spawn(command);
            let address = process.wait_for("listening on ");
            self.services.insert(service, (process, address));
        }
        eventually("readiness", async || (http_get(self.address(Service::Gateway), "/readyz").0 == 200).then_some(()))
            .await;
    }

    pub fn address(&self, service: Service) -> &str {
        &self.services[&service].1
    }

    pub fn host(&self) -> Api {
        let token = std::fs::read_to_string(self.data.path().join("orchestrator/admin.token")).unwrap();
        Api::new(self.address(Service::Gateway), token.trim())
    }

    pub fn kill(&mut self, service: Service) {
        self.services.remove(&service);
    }

    pub fn terminate(&mut self) {
        std::mem::take(&mut self.services).into_values().for_each(|(process, _)| process.terminate());
    }

    /// Kills whatever still runs, NATS included, and starts everything again on new ports.
    pub async fn restart(&mut self) {
        self.services.clear();
        self.nats = Nats::start();
        self.start_services().await;
    }
}

/// The status and body of a plain HTTP request.
pub fn http_get(server: &str, path: &str) -> (u16, String) {
    let mut stream = TcpStream::connect(server.trim_start_matches("http://")).unwrap();
    stream.write_all(format!("GET {path} HTTP/1.1\r\nhost: test\r\nconnection: close\r\n\r\n").as_bytes()).unwrap();
    let mut response = String::new();
    stream.read_to_string(&mut response).unwrap();
    (response[9..12].parse().unwrap(), response.split_once("\r\n\r\n").unwrap().1.to_owned())
}
