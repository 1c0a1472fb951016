//! Stores that are put back from a backup. No mix of two histories is served, or played on.

use std::collections::BTreeMap;
use std::fs;

use daymarch_api::pieces::next_update;
use daymarch_api::v1::Stale;
use daymarch_chassis::Service;
use serde_json::Value;

use crate::rig::{BORDER, CROSSING, CROSSING_ORDERS, Embedded, PLAINS, Ran, Shell, reason};

const RECORDS: [Service; 2] = [Service::Orchestrator, Service::Map];

/// The two records, as they were at one moment.
struct Backup(BTreeMap<Service, Vec<u8>>);

impl Backup {
    fn take(shell: &mut Shell) -> Self {
        shell.up.take().unwrap().terminate();
        let read = |service| (service, fs::read(shell.folder.path().join(format!("data/{service}.redb"))).unwrap());
        let backup = Self(RECORDS.map(read).into());
        shell.start("");
        backup
    }

    fn put_back(&self, shell: &mut Shell, services: &[Service]) {
        shell.up.take().unwrap().terminate();
        services.iter().for_each(|service| shell.write(&format!("data/{service}.redb"), &self.0[service]));
        shell.start("");
    }
}

#[track_caller]
fn assert_refused(ran: Ran) {
    let words = ["STORES_DISAGREE", "orchestrator.redb", "map.redb", "restore both"];
    assert!(ran.code == 1 && words.iter().all(|word| ran.err.contains(word)), "{ran:#?}");
}

#[test]
fn with_either_record_from_before_a_turn_the_campaign_is_refused_until_the_right_one_is_back() {
    let mut shell = Shell::with_server();
    let red = shell.create(PLAINS, "").remove(0);
    shell.host("campaign create c.toml --name idle").expect(0);
    let early = Backup::take(&mut shell);
    shell.submit(&red, "1 3 2").expect(0);
    let hash = shell.host("campaign resolve c --json").json(0)["hash"].take();
    let late = shell.host("campaign create c.toml --name late --json").json(0)["seats"][0]["token"].take();
    let now = Backup::take(&mut shell);

    for service in RECORDS {
        early.put_back(&mut shell, &[service]);
        assert_refused(shell.submit(&red, "1 hold"));
        assert_refused(shell.run_as(&red, "view c"));
        assert_refused(shell.run_as(late.as_str().unwrap(), "view late"));
        assert_refused(shell.host("campaign resolve c"));
        assert_refused(shell.host("campaign export c -o c.export"));
        assert!(!shell.folder.path().join("c.export").exists());
        shell.host("view idle").expect(0);

        now.put_back(&mut shell, &[service]);
        assert_eq!(shell.status()["hash"], hash);
    }
    shell.host("campaign verify c").expect(0);
}

#[test]
fn records_one_live_order_apart_are_refused_and_an_export_can_take_their_place() {
    let mut shell = Shell::with_server();
    let seats = shell.create(CROSSING, "");
    shell.host("campaign export c -o c.export").expect(0);
    let early = Backup::take(&mut shell);
    shell.submit(&seats[0], CROSSING_ORDERS).expect(0);
    early.put_back(&mut shell, &[Service::Orchestrator]);

    assert_refused(shell.submit(&seats[1], "stance red neutral"));
    assert_eq!(shell.host("campaign list --json").json(0)["campaigns"][0]["turn"], Value::Null);
    shell.run_as(&seats[0], "campaign delete c").expect(1);
    shell.host("campaign delete c").expect(0);
    shell.host("campaign import c.export").expect(0);
    shell.host("campaign resolve c").expect(0);
}

/// The two histories have the same number of inputs and of entries, under the same keys.
#[test]
fn records_of_two_histories_that_differ_in_one_answer_are_refused() {
    let mut shell = Shell::with_server();
    let seats = shell.create(BORDER, "--table-above 100 --review");
    shell.submit(&seats[0], "1 move poland").expect(0);
    shell.host("campaign resolve c").expect(0);
    let waiting = Backup::take(&mut shell);
    shell.run_as(&seats[1], "answer c 1-retreat-2 stand").expect(0);
    let stood = Backup::take(&mut shell);

    waiting.put_back(&mut shell, &[Service::Orchestrator]);
    assert_refused(shell.run_as(&seats[1], "answer c 1-retreat-2 lithuania"));
    waiting.put_back(&mut shell, &RECORDS);
    shell.run_as(&seats[1], "answer c 1-retreat-2 lithuania").expect(0);
    stood.put_back(&mut shell, &[Service::Map]);
    assert_refused(shell.host("campaign publish c"));
}

/// What a server shows that plays these turns of red's, and nothing else.
async fn straight(turns: &[&str]) -> (String, String) {
    let services = Embedded::start().await;
    let red = services.host().create(PLAINS).await.unwrap().0.remove(0);
    let shown = play(&services, &red, 1, turns).await;
    services.finish().await;
    shown
}

/// Gives the last hash, and all that red is then shown.
async fn play(services: &Embedded, red: &str, first: u32, turns: &[&str]) -> (String, String) {
    let (host, red, mut hash) = (services.host(), services.host().with(red), String::new());
    for (turn, orders) in (first..).zip(turns) {
        red.submit(&format!("turn {turn}\n{orders}")).await.unwrap();
        hash = host.resolve(turn).await.unwrap().hash;
    }
    let shown = (red.report(None).await.unwrap(), red.feed(0).await.unwrap(), red.reach("1").await.unwrap());
    (hash, format!("{shown:?} {:?}", red.battles().await.unwrap()))
}

#[tokio::test(flavor = "multi_thread")]
async fn what_was_derived_from_an_abandoned_history_is_rebuilt_whether_it_was_on_disk_or_in_memory() {
    // Enough for a checkpoint.
    let (abandoned, kept) = (["1 3 2"; 6], ["2 3", "1 hold", "1 hold", "1 hold", "1 hold", "1 hold"]);
    for (restarted, turns) in [(&Service::ALL[..], 6), (&RECORDS[..], 6), (&RECORDS[..], 1)] {
        let mut services = Embedded::start().await;
        let red = services.host().create(PLAINS).await.unwrap().0.remove(0);
        let mut backup = Vec::new();
        for service in RECORDS {
            services.stop(service).await;
            backup.push(services.store(service));
            services.resume(service).await;
        }
        play(&services, &red, 1, &abandoned).await;
        let cursor = services.host().with(&red).snapshot(None).await.unwrap().cursor;

        for service in restarted {
            services.stop(*service).await;
        }
        RECORDS.iter().zip(&backup).for_each(|(service, file)| services.put_store(*service, file));
        for service in restarted {
            services.resume(*service).await;
        }
        assert_eq!(play(&services, &red, 1, &kept[..turns]).await, straight(&kept[..turns]).await, "{restarted:?}");
        let mut watch = services.host().with(&red).watch(&cursor).await.unwrap();
        assert_eq!(next_update(&mut watch).await.unwrap().stale(), Stale::Unknown);
        services.finish().await;
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_map_that_is_put_back_under_a_running_orchestrator_is_found_out() {
    let mut services = Embedded::start().await;
    let red = services.host().create(PLAINS).await.unwrap().0.remove(0);
    services.stop(Service::Map).await;
    let early = services.store(Service::Map);
    services.resume(Service::Map).await;
    play(&services, &red, 1, &["1 3 2"]).await;

    services.stop(Service::Map).await;
    services.put_store(Service::Map, &early);
    services.resume(Service::Map).await;
    assert_eq!(reason(services.host().view(None).await), "STORES_DISAGREE");
    assert_eq!(reason(services.host().resolve(2).await), "STORES_DISAGREE");
    services.finish().await;
}
