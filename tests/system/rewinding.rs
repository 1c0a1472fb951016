//! A re-run takes the derived stores back to where its branch parts from the old one, and no further.

use crate::rig::{Api, Shell, TWO_MARCHES, metric};

/// Ship 1 has army 2 aboard, off a shore that blue holds.
const BEACHHEAD: &str = include_str!("scenarios/beachhead.toml");
const ASSAULT: &str = "1 unload 2 1,0";
const DERIVED: [&str; 3] = ["transport", "combat", "reporting"];

/// All that the read models give to the two players and to the game master.
async fn served(shell: &Shell, seats: &[String], last_turn: u32) -> Vec<String> {
    let (host, mut answers) = (host(shell), Vec::new());
    for api in seats.iter().map(|token| host.with(token)) {
        answers.push(format!("{:?}", api.feed(0).await.unwrap()));
    }
    for api in seats.iter().map(|token| host.with(token)).chain([host.clone()]) {
        for turn in last_turn - 1..=last_turn {
            answers.push(format!("{:?}", api.report(Some(turn)).await.unwrap()));
        }
        answers.push(format!("{:?}", (api.battles().await.unwrap(), api.lifts().await.unwrap())));
        answers.push(api.snapshot(None).await.unwrap().cursor);
    }
    answers.push(shell.host("standings c --json").expect(0).out);
    answers
}

fn host(shell: &Shell) -> Api {
    Api::new(&shell.server, shell.read("data/admin.token").trim())
}

async fn rerun_after(ruleset: &str, last_turn: u32) {
    let mut shell = Shell::new();
    let up = shell.launch("--metrics 127.0.0.1:0", &[]);
    let metrics = up.wait_for("Metrics are at ");
    shell.server = up.wait_for("listening on ");
    shell.write("sealed.toml", TWO_MARCHES);
    let (seats, host) = (shell.create(&BEACHHEAD.replace("peoples-tactics", ruleset), ""), host(&shell));
    for turn in 1..last_turn {
        host.end_turn(turn, true).await.unwrap();
    }
    // The first run has a newcomer, a landing and its battle. In a sealed turn the edit comes before the fork.
    shell.write("edits", "add faction green\nadd unit 9 faction green at 5,2 troops infantry=1");
    shell.host("campaign edit c edits").expect(0);
    host.with(&seats[0]).submit(ASSAULT).await.unwrap();
    host.end_turn(last_turn, true).await.unwrap();
    served(&shell, &seats, last_turn).await;
    assert_eq!(host.battles().await.unwrap().len(), 1);

    let commits = || DERIVED.map(|service| metric(&metrics, "daymarch_store_commits_total", service));
    let before = commits();
    shell.write("mended", "faction red\n4 go e");
    shell.host("campaign rerun c mended").expect(0);
    let rewound = served(&shell, &seats, last_turn).await;
    // A read model makes one durable commit for each turn that it records.
    assert_eq!(commits(), before.map(|commits| commits + 1));
    assert!(host.battles().await.unwrap().is_empty() && host.lifts().await.unwrap().is_empty());

    shell.up = None;
    for service in DERIVED {
        std::fs::remove_file(shell.folder.path().join(format!("data/{service}.redb"))).unwrap();
    }
    shell.start("");
    assert_eq!(served(&shell, &seats, last_turn).await, rewound);
}

#[tokio::test(flavor = "multi_thread")]
async fn after_a_live_rerun_one_turn_is_recorded_and_all_is_as_if_rebuilt() {
    rerun_after("peoples-tactics", 7).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn so_it_is_when_the_branches_part_at_the_start() {
    rerun_after("peoples-tactics", 1).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn so_it_is_when_they_part_within_a_sealed_turn() {
    rerun_after("sealed.toml", 3).await;
}
