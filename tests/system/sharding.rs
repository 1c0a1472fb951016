//! Campaigns on several orchestrator, map and reporting instances, and moving between them.

use std::sync::Arc;
use std::time::Duration;

use axum::http::StatusCode;
use daymarch::hosting;
use daymarch_api::has_moved;
use daymarch_api::internal::{CommitRequest, Entry, EntryHeader, EntryKey, Grant, Head, KeptRequest, Presence};
use daymarch_api::pieces::next_update;
use daymarch_api::v1::{CampaignState, CampaignStatus};
use daymarch_chassis::bus::{Bus, LocalBus};
use daymarch_chassis::{Allowlist, Clock, Node, Retry, Service, Settings, Target, Timing};
use daymarch_formats::games::Game;
use futures::StreamExt;
use serde_json::json;
use tonic::Code;

use crate::offline::column;
use crate::rig::{
    Api, Curl, Embedded, FaultyBus, Fleet, HoldingBus, Method, Nats, PICTURE, PLAINS, Receiver, Script, UNDER_WAY,
    eventually, json_bytes, reason,
};

const KEEPERS: [&str; 3] = ["orchestrator", "map", "reporting"];
const SECOND: [&str; 3] = ["orchestrator-2", "map-2", "reporting-2"];

fn script(game: &str, turns: usize) -> Script {
    Script::of(Game::find(game).unwrap(), 7, turns)
}

/// The orchestrator, map and reporting instance that have a campaign.
async fn keepers(host: &Api, campaign: &str) -> [String; 3] {
    let mut instances = host.instances().await.unwrap();
    instances.retain(|instance| instance.campaigns.iter().any(|own| own == campaign));
    assert_eq!(instances.extract_if(.., |instance| instance.service == "movement").count(), 1);
    assert!(instances.iter().map(|instance| &instance.service).eq(KEEPERS), "{instances:?}");
    std::array::from_fn(|at| instances[at].id.clone())
}

#[tokio::test(flavor = "multi_thread")]
async fn two_of_each_on_three_nats_servers_share_campaigns_and_hand_them_over() {
    let mut fleet = Fleet::start(Nats::cluster(3), &SECOND).await;
    let (host, shell, mut games) = (fleet.host(), fleet.shell(), Vec::new());
    for game in ["medokh", "peoples-tactics"] {
        let (host, script) = (host.about(game), script(game, 8));
        let seats = host.create(&script.scenario).await.unwrap().0;
        games.push((host, script, seats));
    }
    let play = async |turns: &[u32]| {
        for (host, script, seats) in &games {
            for turn in turns {
                host.play(script, seats, *turn).await;
            }
        }
    };
    let history = async || {
        let mut history = Vec::new();
        for (host, _, seats) in &games {
            let player = host.with(&seats[0]);
            history.push((player.report(Some(1)).await.unwrap(), player.report(Some(5)).await.unwrap()));
        }
        history
    };
    let (first, second) = (keepers(&host, "medokh").await, keepers(&host, "peoples-tactics").await);
    assert!(first.iter().zip(&second).all(|(first, second)| first != second));
    play(&[1, 2, 3, 4, 5, 6]).await;
    let before = history().await;
    for name in ["reporting", "reporting-2"] {
        assert_eq!(fleet.count(name, "daymarch_requests_total", "GetReport"), 2, "each reports on one campaign");
    }

    // They change places, with a sealed order on file.
    games[0].0.with(&games[0].2[0]).submit(&games[0].1.turns[6].orders[0]).await.unwrap();
    for (name, [orchestrator, map, reporting]) in [("medokh", &second), ("peoples-tactics", &first)] {
        let command =
            format!("campaign move {name} --orchestrator {} --map {map} --reporting {reporting}", &orchestrator[..8]);
        assert!(shell.host(&command).expect(0).out.starts_with(&format!("Moved {name}")));
        assert!(shell.host(&command).expect(0).out.contains("there already"));
    }
    assert_eq!([keepers(&host, "peoples-tactics").await, keepers(&host, "medokh").await], [first, second]);
    play(&[7]).await;

    // Both go to the first instances, and do without the second ones, and without one of NATS's servers.
    let ids = [fleet.id(KEEPERS[0]).await, fleet.id(KEEPERS[1]).await, fleet.id(KEEPERS[2]).await];
    for (host, ..) in &games {
        host.move_to(&ids).await.unwrap();
    }
    SECOND.into_iter().for_each(|name| drop(fleet.take(name)));
    fleet.nats.remove(0);
    play(&[8]).await;
    assert_eq!(history().await, before);
    for name in ["medokh", "peoples-tactics"] {
        shell.host(&format!("campaign verify {name}")).expect(0);
    }
    assert_eq!(column(&shell.host("campaign list --json").json(0)["campaigns"], "turn"), json!([9, 9]));
}

/// Two sets of instances within the test, and the ids of each.
struct Pair {
    sets: [Embedded; 2],
    ids: [[String; 3]; 2],
    host: Api,
}

impl Pair {
    async fn on(bus: Arc<dyn Bus>) -> Self {
        Self::beside(Embedded::on(bus, Timing::default()).await).await
    }

    async fn beside(home: Embedded) -> Self {
        let host = home.host();
        let ids = async |count, others: &[String]| {
            let mut all = eventually("the instances", async || {
                let mut all = host.instances().await.ok()?;
                all.retain(|instance| KEEPERS.contains(&instance.service.as_str()));
                (all.len() == count).then_some(all)
            })
            .await;
            all.retain(|instance| !others.contains(&instance.id));
            std::array::from_fn(|at| all[at].id.clone())
        };
        let (first, annex) = (ids(3, &[]).await, home.annex().await);
        let second = ids(6, &first).await;
        Self { sets: [home, annex], ids: [first, second], host }
    }

    /// Repeats the request until it succeeds.
    async fn move_to(&self, set: usize) {
        eventually("the move", async || self.host.move_to(&self.ids[set]).await.ok()).await;
    }

    async fn finish(self) {
        futures::future::join_all(self.sets.map(Embedded::finish)).await;
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_move_that_is_interrupted_at_any_step_loses_nothing_and_its_late_messages_do_no_harm() {
    let steps = ["fetch-log", "relist", "lodge", "open-log", "adopt", "evict", "release-log", "lodge"];
    let (bus, script) = (HoldingBus::new(), script("medokh", steps.len()));
    let (mut pair, mut late) = (Pair::on(bus.clone()).await, Vec::new());
    let seats = pair.host.create(&script.scenario).await.unwrap().0;
    pair.move_to(0).await;
    for (turn, step) in (1..).zip(steps) {
        let (from, to) = ((turn as usize + 1) % 2, turn as usize % 2);
        let player = pair.host.with(&seats[0]);
        let filed = player.submit(&script.turns[turn as usize - 1].orders[0]).await.unwrap();

        bus.hold(step);
        let (host, ids) = (pair.host.clone(), pair.ids[to].clone());
        let moving = tokio::spawn(async move { host.move_to(&ids).await });
        bus.holds(1).await;
        pair.sets[from].stop(Service::Orchestrator).await;
        assert_eq!(reason(moving.await.unwrap()), "UNAVAILABLE", "{step}");
        late.extend(bus.release());
        pair.sets[from].resume(Service::Orchestrator).await;

        pair.move_to(to).await;
        bus.deliver(late.clone()).await;
        eventually("the directory", async || (keepers(&pair.host, "c").await == pair.ids[to]).then_some(())).await;
        assert_eq!(player.status().await.unwrap().revision, filed.revision, "{step}");
        pair.host.play(&script, &seats, turn).await;
    }
    assert_eq!(Curl::host(&pair.sets[0]).must("VerifyCampaign", json!({})).await["verified"], true);
    pair.finish().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_picture_and_a_later_first_turn_move_with_their_campaign() {
    let pair = Pair::on(Arc::new(LocalBus::default())).await;
    let (france, curl) = (pair.host.with(&pair.host.create(UNDER_WAY).await.unwrap().0[0]), Curl::host(&pair.sets[0]));
    pair.move_to(0).await;
    curl.must("SetPicture", json!({"file": json_bytes(PICTURE)})).await;
    pair.move_to(1).await;
    assert_eq!(curl.must("GetPicture", json!({})).await["parts"][0], json_bytes(PICTURE)["data"]);
    assert_eq!(france.report(Some(0)).await.unwrap().turn, 6);
    pair.finish().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn orders_that_a_move_holds_up_do_not_slip_into_the_next_turn() {
    let (bus, timing) = (HoldingBus::new(), Timing { retry_after: Duration::from_secs(3600), ..Timing::default() });
    let pair = Pair::beside(Embedded::on(bus.clone(), timing).await).await;
    let red = pair.host.with(&pair.host.create(PLAINS).await.unwrap().0[0]);
    pair.move_to(0).await;
    // A unit's name is looked up after the token is checked, and before the campaign is waited for.
    bus.hold("identify");
    let (submitted, ()) = tokio::join!(red.submit("\"The Guard\" hold"), async {
        bus.holds(1).await;
        let held = bus.release();
        pair.move_to(1).await;
        pair.host.resolve(1).await.unwrap();
        bus.deliver(held).await;
    });
    assert_eq!(reason(submitted), "WRONG_TURN");
    pair.finish().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_deadline_that_passes_while_nobody_has_the_campaign_is_put_off() {
    let (bus, clock) = (HoldingBus::new(), Clock::manual("2030-01-05T12:00:00Z".parse().unwrap()));
    let pair = Pair::beside(Embedded::with(bus.clone(), Timing::default(), clock).await).await;
    pair.sets[0].shell().create(PLAINS, "--schedule daily~21:00~UTC");
    pair.move_to(0).await;
    let deadline = pair.host.status().await.unwrap().deadline.unwrap();
    bus.hold("adopt");
    tokio::join!(pair.move_to(1), async {
        bus.holds(1).await;
        pair.sets[0].set_clock("2030-01-05T21:01:00Z");
        bus.deliver(bus.release()).await;
    });
    let is_later = |status: &CampaignStatus| status.deadline.is_none_or(|new| new.seconds > deadline.seconds);
    let status = eventually("the deadline", async || pair.host.status().await.ok().filter(is_later)).await;
    assert_eq!((status.turn, status.state()), (1, CampaignState::Open));
    pair.finish().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn no_call_fails_while_a_campaign_goes_to_and_fro() {
    let (pair, script) = (Pair::on(Arc::new(LocalBus::default())).await, script("peoples-tactics", 4));
    let seats = pair.host.create(&script.scenario).await.unwrap().0;
    pair.move_to(0).await;
    // Every combination of the two orchestrators and the two maps follows every other.
    for (turn, combinations) in (1..).zip([[1, 3, 0], [2, 3, 1], [2, 0, 3], [2, 1, 0]]) {
        let playing = async {
            pair.host.play(&script, &seats, turn).await;
            assert_eq!(pair.host.with(&seats[0]).report(None).await.unwrap().turn, turn);
        };
        let moving = async {
            for number in combinations {
                let sets: [usize; 3] = [number / 2, number % 2, number % 2];
                let ids = std::array::from_fn(|at| pair.ids[sets[at]][at].clone());
                assert!(pair.host.move_to(&ids).await.unwrap().moved);
            }
        };
        tokio::join!(playing, moving);
    }
    pair.finish().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_watcher_resumes_from_its_cursor_after_a_move_and_with_a_stand_in() {
    let mut pair = Pair::on(Arc::new(LocalBus::default())).await;
    let red = pair.host.with(&pair.host.create(PLAINS).await.unwrap().0[0]);
    pair.move_to(0).await;
    let cursor = red.snapshot(None).await.unwrap().cursor;
    let mut watch = red.watch(&cursor).await.unwrap();
    pair.move_to(1).await;
    assert_eq!(eventually("the stream to end", async || watch.message().await.err()).await.code(), Code::Unavailable);

    red.submit("1 go n").await.unwrap();
    pair.host.resolve(1).await.unwrap();
    let resumed = async || next_update(&mut red.watch(&cursor).await.unwrap()).await.unwrap();
    let update = resumed().await;
    assert_eq!(update.units.iter().find(|unit| unit.id == "1").unwrap().at, "1,0");

    pair.sets[1].stop(Service::Reporting).await;
    assert_eq!(resumed().await, update);
    pair.host.resolve(2).await.unwrap();
    assert_eq!(red.report(None).await.unwrap().turn, 2);
    pair.finish().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn moves_get_through_a_bus_that_loses_doubles_and_delays() {
    let millis = Duration::from_millis;
    let timing =
        Timing { heartbeat: millis(30), retry_after: millis(150), give_up_after: millis(60_000), beacon: millis(500) };
    let (pair, script) = (Pair::beside(Embedded::on(FaultyBus::new(1, 10), timing).await).await, script("medokh", 4));
    let seats = eventually("a campaign", async || pair.host.create(&script.scenario).await.ok()).await.0;
    for (number, turn) in (1..).zip(&script.turns) {
        for (token, orders) in seats.iter().zip(&turn.orders) {
            eventually("the orders", async || pair.host.with(token).submit(orders).await.ok()).await;
        }
        pair.move_to(number as usize % 2).await;
        assert_eq!(eventually("the turn", async || pair.host.resolve(number).await.ok()).await.hash, turn.hash);
    }
    pair.finish().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_call_to_an_address_that_another_instance_has_taken_over_may_be_tried_again() {
    let timing = Timing { beacon: Duration::from_secs(3600), ..Timing::default() };
    let pair = Pair::beside(Embedded::on(Arc::new(LocalBus::default()), timing).await).await;
    let (stranger, ghost) = (Embedded::start().await, Node::new(Service::Map, &pair.sets[0].settings, None).await);
    let (host, ghost) = (&pair.host, ghost.unwrap().bus);
    host.create(PLAINS).await.unwrap();
    pair.move_to(0).await;
    let map_is_at = async |url: String| {
        let (instance, address) = (pair.ids[0][1].clone(), url.replace("http://", ""));
        let (life, since) = (address.clone(), Some(0));
        ghost
            .announce(&Presence { service: "map".into(), instance, address, life, since, ..Presence::default() })
            .await;
    };

    let [own, annex] = &pair.sets;
    let heirs = [(annex, Service::Map), (own, Service::Combat), (own, Service::Gateway), (&stranger, Service::Map)];
    for (set, heir) in heirs {
        map_is_at(set.address(heir)).await;
        let error = eventually("the wrong address", async || host.view(None).await.err()).await;
        assert_eq!(error.code(), Code::Unavailable, "{heir}: {error:?}");
        map_is_at(own.address(Service::Map)).await;
        eventually("the right address", async || host.view(None).await.ok()).await;
    }
    stranger.finish().await;
    pair.finish().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn the_old_epoch_is_refused_by_the_old_orchestrator_and_by_both_maps() {
    let pair = Pair::on(Arc::new(LocalBus::default())).await;
    let ghost = Node::new(Service::Orchestrator, &pair.sets[0].settings, None).await.unwrap().bus;
    let mut heads = ghost.listen::<Head>().await.unwrap();
    pair.host.create(PLAINS).await.unwrap();
    let old = heads.next().await.unwrap().campaign.unwrap();
    let other = pair.ids.iter().map(|ids| &ids[1]).find(|map| **map != old.map).unwrap().clone();
    let commit = async |map: &str| {
        let key = Some(EntryKey { input: 99, run: 0, step: 0 });
        let entry =
            Entry { header: Some(EntryHeader { key, publishes: true, ..Default::default() }), ..Default::default() };
        let request = CommitRequest { campaign: Some(old.clone()), entry: Some(entry) };
        ghost.call(Target::Instance(Service::Map, map), request, Retry::Limited).await.unwrap_err()
    };

    pair.host.move_to(&[pair.ids[1][0].clone(), String::new(), String::new()]).await.unwrap();
    assert!(has_moved(&commit(&old.map).await));
    let grant = Some(Grant { campaign: Some(old.clone()), ..Default::default() });
    let asked = ghost.call(Target::orchestrator_of(&old), KeptRequest { grant, ..Default::default() }, Retry::Limited);
    assert!(has_moved(&asked.await.unwrap_err()));

    pair.host.move_to(&[String::new(), other.clone(), String::new()]).await.unwrap();
    assert!(has_moved(&commit(&old.map).await) && has_moved(&commit(&other).await));
    pair.finish().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn deadlines_webhooks_and_the_audit_log_go_along() {
    let clock = Clock::manual("2030-01-05T12:00:00Z".parse().unwrap());
    let (mut home, receiver) =
        (Embedded::with(Arc::new(LocalBus::default()), Timing::default(), clock).await, Receiver::listen());
    home.settings.allowlist = Allowlist::new(&[], &[receiver.url("/")]).unwrap();
    home.restart(Service::Orchestrator).await;
    let pair = Pair::beside(home).await;
    let (shell, curl) = (pair.sets[0].shell(), Curl::host(&pair.sets[0]));
    let seats = shell.create(PLAINS, "--schedule daily~21:00~UTC --reminder 0");
    curl.must("CreateWebhook", json!({"url": receiver.url("/flaky")})).await;
    pair.host.resolve(1).await.unwrap();
    eventually("a failed delivery", async || {
        curl.must("ListWebhooks", json!({})).await["webhooks"][0].get("lastDelivery").map(drop)
    })
    .await;
    seats.iter().for_each(|token| _ = shell.run_as(token, "ready c").expect(0));
    let deadline = shell.status()["deadline"].as_str().unwrap().to_owned();
    let audit = curl.must("ListAudit", json!({})).await["entries"].as_array().unwrap().clone();

    pair.move_to(1).await;
    let now = curl.must("ListAudit", json!({})).await["entries"].as_array().unwrap().clone();
    assert_eq!((&now[..audit.len()], &now[audit.len()]["action"]), (&audit[..], &json!("move")));

    // Nothing but the clock ends turn 2, and has turn 1's notice tried again.
    *receiver.flaky.lock() = StatusCode::OK;
    pair.sets[0].set_clock(&deadline);
    let calls = receiver.wait_for("/flaky", 3).await;
    assert_eq!(calls[0].header("webhook-id"), calls[1].header("webhook-id"));
    assert_eq!(pair.host.status().await.unwrap().turn, 3);
    pair.finish().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn an_annexs_campaign_has_its_name_and_its_tokens_like_any_other() {
    let mut pair = Pair::on(Arc::new(LocalBus::default())).await;
    let (host, shell, curl) = (pair.host.clone(), pair.sets[0].shell(), Curl::host(&pair.sets[0]));
    let outsider = curl.with(&host.create_named("first", PLAINS).await.unwrap().0[0]);
    let lost = host.create(PLAINS).await.unwrap().0;
    assert_eq!(keepers(&host, "c").await[0], pair.ids[1][0]);
    let red = host.create(PLAINS).await.unwrap().0.remove(0);
    assert_eq!(reason(host.with(&lost[0]).status().await), "BAD_TOKEN", "a repeated creation replaces the tokens");
    assert_eq!(curl.with(&red).must("GetCaller", json!({})).await["campaign"], "c");
    let about = async |campaign| outsider.call(Method::named("GetCampaign"), json!({"campaign": campaign})).await;
    assert_eq!(about("c").await.text, about("none").await.text.replace("none", "c"));
    assert_eq!(reason(host.about("first").with(&red).status().await), "NOT_ALLOWED");
    let upload = curl.with(&red).must("Upload", json!({"data": "MSBob2xk"})).await;
    assert_eq!(curl.with(&red).must("SubmitOrders", json!({"file": upload})).await["orders"][0]["text"], "1 hold");

    shell.write("c.toml", PLAINS);
    shell.host("campaign create c.toml --name C").fails_with("already a campaign `c`");
    shell.host("campaign move c --map nowhere").fails_with("No running map instance");
    assert_eq!(reason(host.move_to(&Default::default()).await), "BAD_REQUEST");

    // Its players do without the home orchestrator, and the list without the annex.
    pair.sets[0].stop(Service::Orchestrator).await;
    host.with(&red).submit("2 hold").await.unwrap();
    let flipped = Settings { annex: true, ..pair.sets[0].settings.clone() };
    let refusal = hosting::start(Service::Orchestrator, &flipped).await.err().unwrap();
    assert!(refusal.to_string().contains("without --annex"), "{refusal}");
    pair.sets[0].resume(Service::Orchestrator).await;
    pair.sets[1].stop(Service::Orchestrator).await;
    assert!(shell.host("campaign list").expect(0).out.contains("not served"));
    assert!(shell.host("instances").expect(0).out.contains("not running"));
    pair.sets[1].resume(Service::Orchestrator).await;

    for command in ["export c -o c.export", "archive c", "delete c", "import c.export"] {
        shell.host(&format!("campaign {command}")).expect(0);
    }
    assert_eq!(reason(host.with(&red).status().await), "BAD_TOKEN");
    assert_eq!(keepers(&host, "c").await[0], pair.ids[1][0]);
    pair.finish().await;
}
