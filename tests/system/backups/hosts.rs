//! Three hosts in network namespaces, each of which is cut off, and destroyed, in the middle of two campaigns' turns.

use std::collections::BTreeMap;
use std::process::Command;
use std::time::{Duration, Instant};

use daymarch_api::v1::ListActivitiesRequest;
use daymarch_formats::games::Game;
use tempfile::TempDir;
use tokio::time::{sleep, timeout};
use tonic::{Code, Status};

use crate::rig::{Api, Fleet, Process, S3, Script, eventually, root};

/// Each host has a NATS server and a gateway too.
const ROLES: [[&str; 2]; 3] = [["orchestrator", "movement"], ["map", "transport"], ["combat", "reporting"]];
/// The test's own address, and the bucket's.
const HUB: &str = "10.77.0.1";
/// Until a host is taken for lost, and replaced.
const NOTICED: Duration = Duration::from_secs(10);

fn run(command: &str) -> String {
    let output = Command::new("sh").args(["-c", command]).output().unwrap();
    assert!(output.status.success(), "{command}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// Dropping it ends its processes, and deletes its disk.
struct Host {
    number: usize,
    processes: BTreeMap<&'static str, Process>,
    _namespace: Process,
    disk: TempDir,
}

fn address(number: usize) -> String {
    format!("10.77.0.{}", number + 2)
}

impl Host {
    /// `others` are the numbers of the hosts whose NATS servers it joins.
    fn start(number: usize, role: [&'static str; 2], others: &[usize], s3: &S3) -> Self {
        let mut holder = Command::new("unshare");
        holder.args(["--net", "sh", "-c", "echo in $$; exec sleep infinity"]);
        let (mut namespace, own, disk) = (Process::spawn(holder), address(number), TempDir::new().unwrap());
        let id = namespace.wait_for("in ");
        run(&format!(
            "ip link add host{number} type veth peer name eth0 netns {id} && ip link set host{number} master hub up && \
             nsenter -t {id} -n sh -c 'ip address add {own}/24 dev eth0 && ip link set eth0 up && ip link set lo up'"
        ));
        let within = |program: &str, arguments: String| {
            let mut command = Command::new("nsenter");
            command.args(["-t", &id, "-n", program]).args(arguments.split(' ')).current_dir(&disk);
            command.envs(s3.variables()).env("DAYMARCH_CLUSTER_SECRET", Fleet::SECRET);
            Process::spawn(command)
        };
        let urls =
            |port| Vec::from_iter(others.iter().chain([&number]).map(|one| format!("nats://{}:{port}", address(*one))));
        let (routes, nats) = (urls(6222).join(","), urls(4222).join(","));
        let server = run(&root().join("scripts/nats-server").display().to_string());
        let joining = format!("-a {own} -l nats.log --cluster_name test --cluster nats://{own}:6222 --routes {routes}");
        let mut processes = BTreeMap::from([("nats", within(server.trim(), joining))]);
        for (port, service) in (7420..).zip(["gateway", role[0], role[1]]) {
            let arguments =
                format!("serve {service} --nats {nats} --listen {own}:{port} --data . --backup {}", S3::BACKUP);
            processes.insert(service, within(env!("CARGO_BIN_EXE_daymarch"), arguments));
        }
        Self { number, processes, _namespace: namespace, disk }
    }

    /// Its packets go nowhere, and nobody is told.
    fn connect(&self, is_connected: bool) {
        run(&format!("ip link set host{} {}", self.number, if is_connected { "master hub" } else { "nomaster" }));
    }
}

/// Repeats a call until it is acknowledged, and never after that.
async fn insist<T>(call: impl AsyncFn() -> Result<T, Status>) -> T {
    eventually("an answer", async || {
        let answer = timeout(Duration::from_secs(3), call()).await.ok()?;
        answer.inspect_err(|error| assert_eq!(error.code(), Code::Unavailable, "{error:?}")).ok()
    })
    .await
}

async fn play(host: Api, script: &Script, seats: &[String], number: u32) {
    let turn = &script.turns[number as usize - 1];
    for (token, orders) in seats.iter().zip(&turn.orders) {
        insist(async || host.with(token).submit(orders).await).await;
        insist(async || host.with(token).ready(number).await).await;
    }
    assert_eq!(insist(async || host.resolve(number).await).await.hash, turn.hash, "turn {number}");
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "it needs a network namespace of its own, and takes minutes: `just failover`"]
async fn each_host_is_cut_off_and_destroyed_midway_and_nothing_is_lost() {
    assert_eq!(run("ip -oneline address"), "", "this is not a new network namespace");
    run(&format!("ip link set lo up && ip link add hub up type bridge && ip address add {HUB}/24 dev hub"));
    let s3 = S3::start(HUB);
    let mut hosts: Vec<_> = (0..3).map(|number| Host::start(number, ROLES[number], &[0, 1, 2], &s3)).collect();
    hosts.iter_mut().for_each(|host| _ = host.processes.get_mut("gateway").unwrap().wait_for("listening"));
    hosts[0].processes.get_mut("orchestrator").unwrap().wait_for("listening");
    let token = std::fs::read_to_string(hosts[0].disk.path().join("admin.token")).unwrap();
    let through = |host: &Host| Api::new(&format!("http://{}:7420", address(host.number)), token.trim());

    let games = ["medokh", "peoples-tactics"];
    let (scripts, mut seats) = (games.map(|game| Script::of(Game::find(game).unwrap(), 3, 6)), Vec::new());
    for (game, script) in games.iter().zip(&scripts) {
        seats.push(insist(async || through(&hosts[0]).create_named(game, &script.scenario).await).await.0);
    }

    for (turn, (role, is_destroyed)) in (1..).zip((0..3).flat_map(|role| [(role, false), (role, true)])) {
        let api = through(&hosts[(role + 1) % 3]);
        hosts[2].processes["combat"].pause();
        let playing = async {
            let turns = [0, 1].map(|game| play(api.about(games[game]), &scripts[game], &seats[game], turn));
            futures::future::join_all(turns).await;
            Instant::now()
        };
        let failing = async {
            eventually("the battles", async || {
                let request = ListActivitiesRequest { campaign: games[0].into(), ..Default::default() };
                let activities = api.campaigns().list_activities(request).await.ok()?.into_inner().activities;
                activities.iter().any(|activity| activity.step == "playing the battle phase").then_some(())
            })
            .await;
            hosts[role].connect(false);
            let struck = Instant::now();
            hosts[2].processes["combat"].resume();
            let old = Some(hosts.remove(role)).filter(|_| !is_destroyed);
            sleep(NOTICED).await;
            let others = Vec::from_iter(hosts.iter().map(|host| host.number));
            hosts.insert(role, Host::start(2 + turn as usize, ROLES[role], &others, &s3));
            (struck, old)
        };
        let (ended, (struck, old)) = tokio::join!(playing, failing);
        let (fate, seconds) = (if is_destroyed { "destroyed" } else { "cut off" }, (ended - struck).as_secs_f64());
        println!("The host of {:?} was {fate}, and both turns had ended {seconds:.1} s later", ROLES[role]);

        if let Some(mut old) = old.filter(|_| role < 2) {
            old.connect(true);
            assert_eq!(old.processes.remove(ROLES[role][0]).unwrap().wait(), Some(1), "it is fenced off");
        }
    }
    for game in games {
        assert!(insist(async || through(&hosts[0]).about(game).verify().await).await.verified);
    }
}
