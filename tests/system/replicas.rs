//! Movement replicas that join and leave under load, as real processes.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use daymarch_convert::shown;
use daymarch_engine::{Lens, World};
use daymarch_formats::games::Game;
use futures::future::join_all;
use tokio::task::block_in_place;

use crate::rig::{Api, Fleet, Nats, PLAINS, Script, eventually};

const ALL: [&str; 4] = ["movement", "movement-2", "movement-3", "movement-4"];

enum Change {
    Join(&'static str),
    Terminate(&'static str),
    Kill(&'static str),
}

/// Asks for the reach of every unit at once.
async fn assert_fresh(host: &Api, world: &World) {
    let lens = Lens::truth(world);
    let checks = lens.units().into_iter().map(|unit| world.unit(unit).id.to_string()).map(async |id| {
        let expected = shown::reach(lens, &id, "").map_err(|refusal| Some(refusal.reason.code().to_owned()));
        let answer = host.reach(&id).await.map_err(|error| daymarch_api::reason_of(&error));
        assert_eq!(answer, expected, "unit {id} in turn {}", world.turn());
    });
    join_all(checks).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn replicas_join_and_leave_under_load_with_no_failed_call_and_no_stale_answer() {
    let changes = [
        Change::Join("movement-2"),
        Change::Terminate("movement"),
        Change::Join("movement-3"),
        Change::Kill("movement-2"),
        // These two come back with their stores, which are behind.
        Change::Join("movement"),
        Change::Kill("movement-3"),
        Change::Join("movement-2"),
        Change::Terminate("movement"),
    ];
    let script = Script::of(Game::find("medokh").unwrap(), 5, changes.len());
    let mut fleet = Fleet::start(vec![Nats::start()], &[]).await;
    let (host, still, done) = (fleet.host(), fleet.host().about("still"), Arc::new(AtomicBool::new(false)));
    let seats = host.create(&script.scenario).await.unwrap().0;
    let red = still.with(&still.create(PLAINS).await.unwrap().0[0]);
    let reach = red.reach("1").await.unwrap();
    // Enough calls in flight for the campaign to be given every replica.
    let load = [(); 16].map(|()| {
        let (red, reach, done) = (red.clone(), reach.clone(), done.clone());
        tokio::spawn(async move {
            while !done.load(Ordering::Relaxed) {
                assert_eq!(red.reach("1").await.unwrap(), reach);
            }
        })
    });

    let script = Arc::new(script);
    for (number, change) in (1..).zip(changes) {
        let (host, script, seats) = (host.clone(), script.clone(), seats.clone());
        let turn = tokio::spawn(async move {
            host.play(&script, &seats, number).await;
            assert_fresh(&host, &script.worlds[number as usize]).await;
        });
        match change {
            Change::Join(name) => {
                block_in_place(|| fleet.launch(name));
                let is_asked = async || (fleet.count(name, "daymarch_requests_total", "GetReach") > 0).then_some(());
                eventually("the newcomer to be asked", is_asked).await;
            }
            Change::Terminate(name) => block_in_place(|| fleet.take(name).process.terminate()),
            Change::Kill(name) => drop(fleet.take(name)),
        }
        turn.await.unwrap();
    }
    done.store(true, Ordering::Relaxed);
    join_all(load).await.into_iter().for_each(Result::unwrap);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_quiet_campaign_has_one_replica_for_everything_and_a_busy_one_has_all() {
    let fleet = Fleet::start(vec![Nats::start()], &ALL[1..]).await;
    let host = fleet.host();
    let red = host.with(&host.create(PLAINS).await.unwrap().0[0]);
    let counts = |metric, words| ALL.map(|name| fleet.count(name, metric, words));
    let queries = || counts("daymarch_requests_total", "GetReach");
    for turn in 1..=2 {
        red.submit(&format!("{turn} hold")).await.unwrap();
        host.resolve(turn).await.unwrap();
        for _ in 0..4 {
            red.reach("1").await.unwrap();
        }
    }
    let is_asked = queries().map(|count| count > 0);
    assert_eq!(is_asked.iter().filter(|is_asked| **is_asked).count(), 1);
    assert_eq!(counts("daymarch_phase_duration_seconds_count", "").map(|count| count > 0), is_asked);
    let following = || counts("daymarch_replica_lag_seconds_count", "").map(|count| count > 0);
    eventually("that one alone to follow the log", async || (following() == is_asked).then_some(())).await;

    eventually("every replica to be asked", async || {
        for answer in join_all((0..200).map(|_| red.reach("1"))).await {
            answer.unwrap();
        }
        (!queries().contains(&0)).then_some(())
    })
    .await;
}
