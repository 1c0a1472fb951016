//! The server's limits, against a real process with a cap on its memory. Each refusal names its limit.

mod clients;
mod memory;
mod references;
mod sizes;

use std::process::Command;
use std::time::Duration;

use tonic::{Code, Status};

use crate::rig::{Api, PLAINS, Process, Shell};

/// Only turns a hang into a failure.
const TIME: Duration = Duration::from_secs(120);

/// `daymarch up` under a cap of 1 GiB, with the campaign `c`.
struct Capped {
    shell: Shell,
    metrics: String,
    host: Api,
    seats: Vec<String>,
}

impl Capped {
    async fn start(options: &str) -> Self {
        let (mut shell, mut command) = (Shell::new(), Command::new("/bin/sh"));
        let up = "up --data data --listen 127.0.0.1:0 --metrics 127.0.0.1:0";
        let line = format!(r#"ulimit -d {} && exec "$0" {up} {options}"#, 1 << 20);
        // Every thread's stack counts, so the cap must not depend on the machine's cores.
        command.env_clear().env("TOKIO_WORKER_THREADS", "2").current_dir(&shell.folder);
        command.args(["-c", &line, env!("CARGO_BIN_EXE_daymarch")]);
        let up = shell.up.insert(Process::spawn(command));
        let metrics = up.wait_for("Metrics are at ");
        shell.server = up.wait_for("listening on ");
        let host = Api::new(&shell.server, shell.read("data/admin.token").trim());
        let seats = host.create(PLAINS).await.unwrap().0;
        Self { shell, metrics, host, seats }
    }

    fn address(&self) -> &str {
        self.shell.server.trim_start_matches("http://")
    }

    async fn assert_plays_on(&self) {
        assert!(!self.host.resolve(1).await.unwrap().hash.is_empty());
    }
}

async fn in_time<T>(work: impl Future<Output = T>) -> T {
    tokio::time::timeout(TIME, work).await.expect("it ends in time")
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(answer: Result<T, Status>, code: Code, words: &str) {
    let error = answer.unwrap_err();
    assert!(error.code() == code && error.message().contains(words), "{error:?}");
}
