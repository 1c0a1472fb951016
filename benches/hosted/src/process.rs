//! A child process, and what Linux says that it has used.

use std::io::{BufRead, BufReader, Read};
use std::process::{Child, ChildStdout, Command, Stdio};

use anyhow::Context;
use nix::sys::signal::{Signal, kill};
use nix::time::{clock_getcpuclockid, clock_gettime};
use nix::unistd::Pid;

/// It is killed when this is dropped.
pub struct Process {
    child: Child,
    output: BufReader<ChildStdout>,
}

impl Process {
    pub fn spawn(mut command: Command) -> anyhow::Result<Self> {
        let mut child = command.stdout(Stdio::piped()).spawn().with_context(|| format!("cannot run {command:?}"))?;
        Ok(Self { output: BufReader::new(child.stdout.take().context("it has no output")?), child })
    }

    /// Reads its output up to some words, and gives the rest of that line.
    pub fn wait_for(&mut self, words: &str) -> anyhow::Result<String> {
        let mut lines = self.output.by_ref().lines().map_while(Result::ok);
        let rest = lines.find_map(|line| Some(line.split_once(words)?.1.to_owned()));
        rest.with_context(|| format!("a process ended without saying `{words}`"))
    }

    pub fn terminate(mut self) -> anyhow::Result<()> {
        kill(self.pid(), Signal::SIGTERM)?;
        Ok(self.child.wait().map(drop)?)
    }

    pub fn set_paused(&self, is_paused: bool) -> anyhow::Result<()> {
        Ok(kill(self.pid(), if is_paused { Signal::SIGSTOP } else { Signal::SIGCONT })?)
    }

    /// In seconds, its own and the kernel's for it.
    pub fn cpu(&self) -> anyhow::Result<f64> {
        Ok(std::time::Duration::from(clock_gettime(clock_getcpuclockid(self.pid())?)?).as_secs_f64())
    }

    /// Resident MiB.
    pub fn memory(&self) -> anyhow::Result<f64> {
        self.mebibytes("status", "VmRSS:")
    }

    /// Resident MiB, with pages that several processes share, such as the program's, divided among them.
    pub fn share_of_memory(&self) -> anyhow::Result<f64> {
        self.mebibytes("smaps_rollup", "Pss:")
    }

    /// Resident MiB of heap and stacks.
    pub fn own_memory(&self) -> anyhow::Result<f64> {
        self.mebibytes("status", "RssAnon:")
    }

    /// The most that [`memory`](Self::memory) has been since [`forget_peak`](Self::forget_peak).
    pub fn peak(&self) -> anyhow::Result<f64> {
        self.mebibytes("status", "VmHWM:")
    }

    pub fn forget_peak(&self) -> anyhow::Result<()> {
        Ok(std::fs::write(format!("/proc/{}/clear_refs", self.pid()), "5")?)
    }

    fn mebibytes(&self, file: &str, field: &str) -> anyhow::Result<f64> {
        let text = std::fs::read_to_string(format!("/proc/{}/{file}", self.pid()))?;
        let figure = text.lines().find_map(|line| line.strip_prefix(field)?.strip_suffix("kB"));
        Ok(figure.with_context(|| format!("{file} has no {field}"))?.trim().parse::<f64>()? / 1024.0)
    }

    fn pid(&self) -> Pid {
        Pid::from_raw(self.child.id().cast_signed())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
