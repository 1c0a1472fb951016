//! `daymarch up` with variables of the test's choosing, and a log that the test can read.

use std::fs::File;
use std::process::Command;

use super::{Process, Shell};

impl Shell {
    /// Starts it, with all that it writes on standard error going to the file `log`. Nothing has been read from it yet.
    pub fn launch(&mut self, more: &str, environment: &[(&str, &str)]) -> &mut Process {
        self.up = None;
        let command = self.logged(more, environment);
        self.up.insert(Process::spawn(command))
    }

    /// Like [`launch`](Self::launch), and waits until it listens.
    pub fn start_with(&mut self, more: &str, environment: &[(&str, &str)]) {
        self.server = self.launch(more, environment).wait_for("listening on ");
    }

    /// Asserts that it does not start, and says this.
    #[track_caller]
    pub fn cannot_start(&self, more: &str, environment: &[(&str, &str)], words: &str) {
        let (status, log) = (self.logged(more, environment).status().unwrap(), self.read("log"));
        assert!(!status.success() && log.contains(words), "`{more}` did not fail with `{words}`:\n{log}");
    }

    fn logged(&self, more: &str, environment: &[(&str, &str)]) -> Command {
        // Through `env`, a test's own RUST_LOG has the last word.
        let mut command = Command::new("/usr/bin/env");
        command.env_clear().args(environment.iter().map(|(name, value)| format!("{name}={value}")));
        command.arg(env!("CARGO_BIN_EXE_daymarch")).args("up --data data --listen 127.0.0.1:0".split(' '));
        command.args(more.split_whitespace()).current_dir(&self.folder);
        command.stderr(File::create(self.folder.path().join("log")).unwrap());
        command
    }
}
