//! A snapshot and then the stream give a client the whole state, with no gaps or doubles.

use daymarch_api::pieces::next_update;
use daymarch_api::v1::{Stale, Viewport};
use daymarch_chassis::Service;
use daymarch_formats::games::GAMES;
use fastrand::Rng;

use crate::rig::{Api, Embedded, Mirror, PLAINS, Script, Shell, reason};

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
async fn stir(mirrors: &mut [Mirror], dice: &mut Rng) {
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
                stir(&mut mirrors, &mut dice).await;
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
        stir(&mut mirrors, &mut dice).await;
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
    let last = mirror.updates.last().unwrap();
    assert_eq!((last.units.iter().map(|unit| &*unit.id).collect::<Vec<_>>(), last.items.len()), (vec!["9", "9-a"], 0));

    host.resolve(1).await.unwrap();
    host.submit("faction blue\n9 move 5,0").await.unwrap();
    mirror.catch_up().await;
    assert_eq!(mirror.updates.last().unwrap().vanished_units, ["9"]);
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

#[test]
fn the_watch_command_prints_news_and_resumes_when_the_server_is_back() {
    let mut shell = Shell::with_server();
    let red = shell.create(PLAINS, "").remove(0);
    let mut watch = shell.spawn_as(&red, "watch c");
    watch.wait_for("Watching turn 1");
    shell.host("campaign resolve c").expect(0);
    assert_eq!(watch.wait_for("  Turn "), "1 is over.");

    shell.restart();
    shell.host("campaign resolve c").expect(0);
    assert_eq!(watch.wait_for("  Turn "), "2 is over.");
    shell.run_as("guess", "watch c").fails_with("BAD_TOKEN");
}
