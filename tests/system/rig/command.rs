//! Running the `daymarch` command in a folder of its own.

use serde_json::Value;
use tempfile::TempDir;

use super::{Process, daymarch};

pub struct Shell {
    pub folder: TempDir,
    pub server: String,
    /// The server of [`with_server`](Self::with_server).
    pub up: Option<Process>,
}

#[derive(Debug)]
pub struct Ran {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Shell {
    pub fn new() -> Self {
        Self { folder: TempDir::new().unwrap(), server: String::new(), up: None }
    }

    /// A shell with `daymarch up` running in it.
    pub fn with_server() -> Self {
        let mut shell = Self::new();
        shell.start("");
        shell
    }

    pub fn start(&mut self, more: &str) -> &mut Process {
        let mut command = daymarch();
        command
            .current_dir(&self.folder)
            .args("up --data data --listen 127.0.0.1:0".split(' '))
            .args(more.split_whitespace());
        let up = self.up.insert(Process::spawn(command));
        self.server = up.wait_for("listening on ");
        up
    }

    /// Kills the server, and starts it again at the same address.
    pub fn restart(&mut self) {
        self.up = None;
        let mut command = daymarch();
        command.current_dir(&self.folder).args(["up", "--data", "data", "--listen"]);
        command.arg(self.server.trim_start_matches("http://"));
        self.up.insert(Process::spawn(command)).wait_for("listening on ");
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.folder.path().join(name)).unwrap()
    }

    /// Runs a command with no token. Arguments have spaces between, and `~` stands for a space within one.
    pub fn run(&self, arguments: &str) -> Ran {
        self.run_as("", arguments)
    }

    pub fn host(&self, arguments: &str) -> Ran {
        self.run_as(self.read("data/admin.token").trim(), arguments)
    }

    pub fn run_as(&self, token: &str, arguments: &str) -> Ran {
        let mut command = daymarch();
        command.current_dir(&self.folder).args(arguments.split_whitespace().map(|word| word.replace('~', " ")));
        command.env("DAYMARCH_SERVER", &self.server).env("DAYMARCH_TOKEN", token).output().unwrap().into()
    }

    /// Starts a command that goes on running.
    pub fn spawn_as(&self, token: &str, arguments: &str) -> Process {
        let mut command = daymarch();
        command.args(arguments.split_whitespace()).env("DAYMARCH_SERVER", &self.server).env("DAYMARCH_TOKEN", token);
        Process::spawn(command)
    }

    /// Hands in orders to the campaign `c`.
    pub fn submit(&self, token: &str, orders: &str) -> Ran {
        self.write("sent.orders", orders);
        self.run_as(token, "orders submit c sent.orders --json")
    }

    /// The campaign `c` as its game master sees it, once all that is due has been done.
    pub fn status(&self) -> Value {
        self.host("campaign set c --json").json(0)
    }

    /// Creates the campaign `c`, and gives the seats' tokens.
    pub fn create(&self, scenario: &str, more: &str) -> Vec<String> {
        self.write("c.toml", scenario);
        let created = self.host(&format!("campaign create c.toml --name c --json {more}")).json(0);
        created["seats"]
            .as_array()
            .unwrap()
            .iter()
            .map(|seat| seat["token"].as_str().unwrap_or_default().into())
            .collect()
    }
}

impl From<std::process::Output> for Ran {
    fn from(output: std::process::Output) -> Self {
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { code: output.status.code().unwrap(), out, err }
    }
}

impl Ran {
    #[track_caller]
    pub fn expect(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{self:#?}");
        self
    }

    #[track_caller]
    pub fn json(self, code: i32) -> Value {
        serde_json::from_str(&self.expect(code).out).unwrap()
    }

    /// Asserts that it failed, and said this.
    #[track_caller]
    pub fn fails_with(self, words: &str) {
        assert!(self.code == 1 && self.err.contains(words), "{self:#?}");
    }
}
