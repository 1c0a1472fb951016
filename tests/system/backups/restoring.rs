//! Whole servers that are lost and brought back: real processes, with a folder and with a real S3 server.

use jiff::Timestamp;
use serde_json::Value;

use crate::rig::{CROSSING, CROSSING_ORDERS, Process, Ran, S3, Shell, daymarch};

struct Club<'v> {
    shell: Shell,
    backup: String,
    variables: Vec<(&'v str, &'v str)>,
}

impl Club<'_> {
    fn command(&self, arguments: &str) -> std::process::Command {
        let mut command = daymarch();
        command.current_dir(&self.shell.folder).envs(self.variables.clone());
        command.args(arguments.split(' ').map(|word| if word == "URL" { &self.backup } else { word }));
        command
    }

    /// Starts a server, which the shell then calls.
    fn up(&mut self, arguments: &str) -> Process {
        let mut up = Process::spawn(self.command(&format!("up --listen 127.0.0.1:0 {arguments}")));
        self.shell.server = up.wait_for("listening on ");
        up
    }

    fn run(&self, arguments: &str) -> Ran {
        Ran::from(self.command(arguments).output().unwrap())
    }

    fn resolve(&self) -> Value {
        self.shell.host("campaign resolve c --defaults --json").json(0)["hash"].clone()
    }

    /// The hash after the first turn, offline.
    fn offline(&self, orders: &str) -> Value {
        self.shell.write("red.orders", orders);
        self.shell.run("resolve c.toml --orders red.orders --json").json(0)["hash"].clone()
    }
}

fn lose_restore_and_go_back(club: &mut Club<'_>) {
    // A server that has run for a while gets its first backup.
    let first = club.up("--data data");
    let red = club.shell.create(CROSSING, "").remove(0);
    first.terminate();
    club.run("restore URL --data none").fails_with("there is no backup there");
    let second = club.up("--data data --backup URL");
    let before_orders = Timestamp::now();
    club.shell.submit(&red, CROSSING_ORDERS).expect(0);

    let same_port = format!("up --listen {} --data stray --backup URL", club.shell.server.replace("http://", ""));
    club.run(&same_port).fails_with("cannot listen on");
    // A restore only reads, so it can be tried beside the live server.
    club.run("restore URL --data data").fails_with("data is not empty");
    assert_eq!(club.run("restore URL --data restored --json").json(0)["stores"][1]["service"], "map");
    assert_eq!(club.shell.read("restored/admin.token"), club.shell.read("data/admin.token"));
    let hash = club.resolve();
    assert_eq!(hash, club.offline(CROSSING_ORDERS));
    drop(second);

    // The restored folder catches up with the turn.
    let third = club.up("--data restored --backup URL");
    assert_eq!(club.shell.status()["hash"], hash);
    club.shell.run_as(&red, "report c").expect(0);
    club.run("up --listen 127.0.0.1:0 --data data --backup URL").fails_with("another instance has taken over");

    // An empty folder takes over from a server that runs, which then stops.
    let fourth = club.up("--data empty --backup URL");
    assert_eq!(third.wait(), Some(1));
    assert_eq!(club.shell.host("campaign verify c --json").json(0)["verified"], true);
    drop(fourth);

    club.run("restore URL --data early --as-of 2020-01-01T00:00Z").fails_with("reaches back only to");
    club.run(&format!("restore URL --data early --as-of {before_orders}")).expect(0);
    let fifth = club.up("--data early --backup URL");
    let hash = club.resolve();
    assert_eq!(hash, club.offline(""));
    drop(fifth);
    let _sixth = club.up("--data last --backup URL");
    assert_eq!(club.shell.status()["hash"], hash);
    club.shell.run_as(&red, "report c").expect(0);
}

#[test]
fn a_server_comes_back_from_a_folder_as_it_last_was_or_as_it_was_earlier() {
    let shell = Shell::new();
    let backup = format!("file://{}/the backup", shell.folder.path().display());
    lose_restore_and_go_back(&mut Club { shell, backup, variables: Vec::new() });
}

#[test]
fn likewise_from_s3_whose_silence_stops_changes_and_not_reads() {
    let s3 = S3::start("127.0.0.1");
    let mut club = Club { shell: Shell::new(), backup: S3::BACKUP.into(), variables: s3.variables().into() };
    lose_restore_and_go_back(&mut club);

    let _up = club.up("--data last --backup URL");
    club.shell.host("campaign status c").expect(0);
    s3.process.pause();
    club.shell.host("campaign resolve c --defaults").fails_with("BACKUP_UNAVAILABLE");
    assert_eq!(club.shell.host("campaign status c --json").json(0)["turn"], 2);
    s3.process.resume();
    while club.shell.host("campaign resolve c --defaults --if-turn 2 --request-id once").code != 0 {}
    assert_eq!(club.shell.host("campaign status c --json").json(0)["turn"], 3);

    club.variables[2].1 = "wrong";
    club.run("up --listen 127.0.0.1:0 --data other --backup URL").fails_with("answers SignatureDoesNotMatch");
    assert!(!club.shell.folder.path().join("other/orchestrator.redb").exists());
}
