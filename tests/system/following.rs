//! A snapshot and then the stream give a client the whole state, with no gaps or doubles.

use daymarch_api::pieces::next_update;
use daymarch_api::v1::{CampaignState, Outcome, Stale, Viewport};
use daymarch_chassis::Service;
use daymarch_formats::games::GAMES;
use fastrand::Rng;
use serde_json::json;

use crate::rig::{Api, Curl, Embedded, Mirror, PLAINS, Script, Shell, json_file, reason};

/// Red's truck sees as far as 2,0. Blue's is out of its sight, and has room to drive about there.
const STRIP: &str = r#"ruleset = "peoples-tactics"
    seed = 1
    faction = [{ id = "red", owns = ["0,0"] }, { id = "blue", owns = ["3,0..9,0"] }]
    unit = [
        { id = "1", faction = "red", at = "0,0", troops = { truck = 1 } },
        { id = "9", faction = "blue", at = "5,0", troops = { truck = 1, infantry = 5 } },
    ]
    map = { grid = "hex", rows = ["g g g g g g g g g g"], legend = { g = "grass" } }"#;

/// The host, and the first faction.
async fn begin(services: &Embedded, scenario: &str) -> (Api, Api) {
    let host = services.host();
    let red = host.with(&host.create(scenario).await.unwrap().0[0]);
    (host, red)
}

/// A faction's orders for a live turn as up to three submissions, each with the two lines of heading.
fn in_parts(orders: &str) -> Vec<String> {
    let lines: Vec<_> = orders.lines().collect();
    let (heading, orders) = lines.split_at(2);
    orders.chunks(orders.len().div_ceil(3).max(1)).map(|part| [heading, part].concat().join("\n")).collect()
}

/// Each mirror either drops its connection and falls behind, or catches up.
async fn disturb(mirrors: &mut [Mirror], dice: &mut Rng) {
    for mirror in mirrors {
        match dice.u8(..4) {
            0 => mirror.disconnect(),
            _ => assert_eq!(mirror.catch_up().await, Stale::Unspecified),
        }
    }
}

async fn mirror(script: Script, seed: u64) {
    let (game, mut dice) = (&script.worlds[0].rules().id, Rng::with_seed(seed));
    let mut services = Embedded::start().await;
    let host = services.host();
    let seats: Vec<_> = host.create_scripted(&script).await.unwrap().0.iter().map(|token| host.with(token)).collect();
    let mut mirrors = Vec::new();
    for api in [&seats[0], &seats[1], &host] {
        mirrors.push(Mirror::of(api.clone()).await);
    }

    for (number, turn) in (1..).zip(&script.turns) {
        for (seat, orders) in seats.iter().zip(&turn.orders) {
            if !script.live {
                seat.submit(orders).await.unwrap();
                continue;
            }
            for part in in_parts(orders) {
                seat.submit(&part).await.unwrap();
                disturb(&mut mirrors, &mut dice).await;
            }
            seat.ready(number).await.unwrap();
        }
        host.resolve(number).await.unwrap();
        if matches!(number, 2 | 3) {
            mirrors.iter_mut().for_each(Mirror::disconnect);
        }
        match number {
            2 => services.restart(Service::Reporting).await,
            3 => services.restart_without_store(Service::Reporting).await,
            _ => {}
        }
        disturb(&mut mirrors, &mut dice).await;
    }

    for mirror in &mut mirrors {
        assert_eq!(mirror.catch_up().await, Stale::Unspecified);
        assert!(mirror.updates.iter().any(|update| !update.units.is_empty()), "{game}: nothing moved");
    }
    for (mirror, seat) in mirrors.iter().zip(&seats[..2]) {
        assert_eq!(mirror.heard, seat.feed(0).await.unwrap(), "{game}");
    }
    drop(mirrors);
    services.finish().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn in_every_game_a_copy_equals_a_fresh_snapshot_through_breaks_restarts_and_a_lost_store() {
    for (seed, game) in (1..).zip(GAMES) {
        mirror(Script::of(game, seed, 4), seed).await;
    }
    mirror(Script::hybrid(0, 4), 0).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_hidden_move_changes_no_cursor_and_a_change_without_news_is_sent() {
    let services = Embedded::start().await;
    let (host, red) = begin(&services, &STRIP.replace("3,0..9,0", "1,0..9,0")).await;
    let mut mirror = Mirror::of(red.clone()).await;
    let start = mirror.cursor().to_owned();
    mirror.catch_up().await;

    host.submit("faction blue\n9 move 4,0").await.unwrap();
    assert_eq!(red.snapshot(None).await.unwrap().cursor, start);

    host.submit("faction blue\n9 move 1,0").await.unwrap();
    mirror.catch_up().await;
    let moved = mirror.updates.iter().filter(|update| update.cursor != start);
    assert_eq!(moved.flat_map(|update| &update.units).map(|unit| &*unit.at).collect::<Vec<_>>(), ["1,0"]);

    // Nobody tells red of a split, but it sees two units where there was one.
    host.submit("faction blue\n9 split a infantry=2").await.unwrap();
    mirror.catch_up().await;
    let last = mirror.updates.iter().rfind(|update| !update.units.is_empty()).unwrap();
    assert_eq!((last.units.len(), &*last.units[0].id, last.items.len()), (2, "9", 0));

    host.resolve(1).await.unwrap();
    host.submit("faction blue\n9 move 5,0").await.unwrap();
    mirror.catch_up().await;
    assert_eq!(mirror.updates.iter().flat_map(|update| &update.vanished_units).collect::<Vec<_>>(), ["9"]);
    drop(mirror);
    services.finish().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_cursor_lasts_five_turns_and_is_good_for_its_own_faction_and_campaign_alone() {
    let services = Embedded::start().await;
    let (host, red) = begin(&services, PLAINS).await;
    let (mut punctual, mut late) = (Mirror::of(red.clone()).await, Mirror::of(red.clone()).await);
    for turn in 1..=5 {
        host.resolve(turn).await.unwrap();
    }
    assert_eq!(punctual.catch_up().await, Stale::Unspecified);
    host.resolve(6).await.unwrap();
    assert_eq!((punctual.catch_up().await, late.catch_up().await), (Stale::Unspecified, Stale::Expired));

    let elsewhere = Embedded::start().await;
    let others = Mirror::of(begin(&elsewhere, PLAINS).await.1).await;
    for cursor in [others.cursor(), &host.snapshot(None).await.unwrap().cursor, &format!("9{}", late.cursor())] {
        assert_eq!(next_update(&mut red.watch(cursor).await.unwrap()).await.unwrap().stale(), Stale::Unknown);
    }
    for nonsense in ["", "soon", "-1"] {
        assert_eq!(reason(red.watch(nonsense).await), "BAD_REQUEST");
    }
    drop(punctual);
    tokio::join!(services.finish(), elsewhere.finish());
}

#[tokio::test(flavor = "multi_thread")]
async fn a_viewport_limits_the_places_of_a_snapshot_and_nothing_else() {
    let services = Embedded::start().await;
    let (host, _) = begin(&services, STRIP).await;
    let part = host.snapshot(Some(Viewport { west: 2, north: 0, east: 3, south: 9 })).await.unwrap();
    assert_eq!(part.places.iter().map(|place| &*place.id).collect::<Vec<_>>(), ["2,0", "3,0"]);
    assert_eq!(part.units.len(), 2);
    services.finish().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_copy_follows_edits_shared_sight_standing_orders_and_new_rules() {
    let services = Embedded::start().await;
    let ((host, red), curl) = (begin(&services, STRIP).await, Curl::host(&services));
    let mut mirrors = vec![Mirror::of(red).await, Mirror::of(host.clone()).await];
    // Each is an edit, or else orders, and says whether red's view changes.
    let steps = [
        ("place 8,0 terrain forest", false),
        ("place 2,0 terrain forest", true),
        ("add road 1,0 2,0 3,0", true),
        ("unit 9 at 2,0", true),
        ("unit 9 at 6,0 faction red", true),
        ("unit 9 faction blue", true),
        ("place 7,0 terrain town", false),
        ("add road 7,0 8,0", false),
        ("add faction green\nadd unit 20 faction green at 9,0 troops infantry=1", true),
        ("faction red stance blue allied\nfaction blue stance red allied", true),
        ("#\nfaction blue\nshare red", true),
        ("#\nfaction blue\n9 move 3,0", true),
        ("#\nfaction red\n1 standing move 2,0", true),
        ("faction blue stance red neutral", true),
        ("add unit 21 faction green at 9,0 troops infantry=1", false),
        ("remove unit 20", false),
        // That puts green out, which is news to all.
        ("remove unit 21", true),
    ];
    for (text, shows) in steps {
        let before = mirrors[0].cursor().to_owned();
        if text.starts_with('#') {
            let verdict = host.submit(text).await.unwrap().orders.remove(0);
            assert_ne!(verdict.outcome(), Outcome::Refused, "{verdict:?}");
        } else {
            let edited = curl.must("EditWorld", json!({"file": json_file(text)})).await;
            if let Some(token) = edited["seats"][0]["token"].as_str() {
                mirrors.push(Mirror::of(host.with(token)).await);
            }
        }
        for mirror in &mut mirrors {
            assert_eq!(mirror.catch_up().await, Stale::Unspecified);
        }
        assert_eq!(mirrors[0].cursor() != before, shows, "{text}");
    }
    assert_eq!(mirrors.len(), 3, "the newcomer watches too");

    let slower = GAMES[0].ruleset().text.replace("moves = 6, weight = 8", "moves = 4, weight = 8");
    curl.must("ReviseRules", json!({"ruleset": json_file(&slower)})).await;
    host.resolve(1).await.unwrap();
    for mirror in &mut mirrors {
        assert_eq!(mirror.catch_up().await, Stale::Unspecified);
        assert_eq!(mirror.updates.iter().filter(|update| update.rules_revised).count(), 1);
    }
    drop(mirrors);
    services.finish().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_rerun_calls_for_a_new_snapshot_from_those_who_saw_the_first_run() {
    let mut services = Embedded::start().await;
    let ((host, red), curl) = (begin(&services, PLAINS).await, Curl::host(&services));
    host.resolve(1).await.unwrap();
    let mut unaware = Mirror::of(red.clone()).await;
    red.submit("2 3").await.unwrap();
    host.resolve(2).await.unwrap();
    let (mut connected, mut away) = (Mirror::of(red.clone()).await, Mirror::of(red.clone()).await);
    connected.catch_up().await;

    // The feed is as long as before, so only the run tells the two apart.
    curl.must("RerunTurn", json!({"file": json_file("faction red\n2 4")})).await;
    assert_eq!(connected.catch_up().await, Stale::Rerun);
    services.restart_without_store(Service::Reporting).await;
    assert_eq!((away.catch_up().await, unaware.catch_up().await), (Stale::Rerun, Stale::Unspecified));
    assert_eq!(unaware.heard, red.feed(red.report(Some(1)).await.unwrap().feed_number).await.unwrap());

    host.resolve(3).await.unwrap();
    assert_eq!((connected.catch_up().await, away.catch_up().await), (Stale::Unspecified, Stale::Unspecified));
    drop((connected, away, unaware));
    services.finish().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_turn_under_review_shows_only_as_a_state_however_often_it_is_played() {
    let services = Embedded::start().await;
    let ((host, red), curl) = (begin(&services, PLAINS).await, Curl::host(&services));
    curl.must("UpdateCampaign", json!({"settings": {"review": true}})).await;
    let mut mirror = Mirror::of(red.clone()).await;
    let start = mirror.cursor().to_owned();
    red.submit("2 3").await.unwrap();
    host.resolve(1).await.unwrap();
    curl.must("RerunTurn", json!({"file": json_file("faction red\n2 4")})).await;
    mirror.catch_up().await;
    let state = mirror.updates.iter().rev().find_map(|update| update.status.as_ref()).unwrap().state();
    assert_eq!((mirror.cursor(), state), (&*start, CampaignState::Review));

    curl.must("PublishTurn", json!({})).await;
    assert_eq!(mirror.catch_up().await, Stale::Unspecified);
    let moved = mirror.updates.iter().flat_map(|update| &update.units).filter(|unit| unit.id == "2");
    assert_eq!(moved.map(|unit| &*unit.at).collect::<Vec<_>>(), ["0,2"]);
    drop(mirror);
    services.finish().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_stream_ends_when_its_campaign_is_deleted() {
    let services = Embedded::start().await;
    let ((host, _), curl) = (begin(&services, PLAINS).await, Curl::host(&services));
    curl.must("ArchiveCampaign", json!({})).await;
    let mut stream = host.watch(&host.snapshot(None).await.unwrap().cursor).await.unwrap();
    assert_eq!(next_update(&mut stream).await.unwrap().status.unwrap().state(), CampaignState::Archived);
    curl.must("DeleteCampaign", json!({})).await;
    assert_eq!(reason(next_update(&mut stream).await), "UNKNOWN_CAMPAIGN");
    services.finish().await;
}

#[test]
fn the_watch_command_prints_news_and_resumes_when_the_server_is_back() {
    let mut shell = Shell::with_server();
    let red = shell.create(PLAINS, "").remove(0);
    let mut watch = shell.spawn_as(&red, "watch c");
    watch.wait_for("turn 1 is open");
    shell.host("campaign resolve c").expect(0);
    assert_eq!(watch.wait_for("  Turn "), "1 is over.");

    shell.restart();
    shell.host("campaign resolve c").expect(0);
    assert_eq!(watch.wait_for("  Turn "), "2 is over.");
    shell.run_as("guess", "watch c").fails_with("BAD_TOKEN");
}
