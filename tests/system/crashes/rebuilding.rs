//! What a replica had, when it is lost: its store, and an answer that it was sending.

use daymarch_api::v1::ReportFormat;
use daymarch_formats::games::Game;

use super::corner;
use super::midway::{ASSAULT, BEACHHEAD, Midway};
use crate::rig::{Api, Fleet, LongAnswer, Nats, PLAINS, Script};

/// Past the fifth turn, which has a checkpoint.
const TURNS: u32 = 7;

/// What the four services with derived stores say, to a player of each campaign and to the game master.
async fn served(host: &Api, general: &str, admiral: &str) -> Vec<String> {
    let (field, beach) = (host.about("field"), host.about("beach"));
    let mut answers = Vec::new();
    for (api, last_turn) in [(field.with(general), TURNS), (beach.with(admiral), 1)] {
        for turn in 0..=last_turn {
            answers.push(format!("{:?}", api.report(Some(turn)).await.unwrap()));
        }
        answers.push(api.page(ReportFormat::Text).await.unwrap());
        answers.push(format!("{:?}", (api.feed(0).await.unwrap(), api.snapshot(None).await.unwrap())));
    }
    for api in [field.with(general), beach.with(admiral), field, beach.clone()] {
        answers.push(format!("{:?}", (api.battles().await.unwrap(), api.lifts().await.unwrap())));
    }
    answers.push(format!("{:?}", (beach.reach("4").await.unwrap(), beach.manifest("1").await.unwrap())));
    answers
}

#[tokio::test(flavor = "multi_thread")]
async fn each_derived_store_is_deleted_midway_and_serves_the_same_again() {
    let script = Script::of(Game::find("medokh").unwrap(), 11, TURNS as usize);
    let mut fleet = Fleet::start(vec![Nats::start()], &[]).await;
    let (host, [field, beach]) = (fleet.host(), ["field", "beach"].map(|name| fleet.host().about(name)));
    let seats = field.create(&script.scenario).await.unwrap().0;
    for turn in 1..=TURNS {
        field.play(&script, &seats, turn).await;
    }
    let admiral = beach.create(BEACHHEAD).await.unwrap().0.remove(0);
    beach.with(&admiral).submit(ASSAULT).await.unwrap();
    beach.resolve(1).await.unwrap();
    assert!(!beach.lifts().await.unwrap().is_empty() && !beach.battles().await.unwrap().is_empty());
    let before = served(&host, &seats[0], &admiral).await;

    for name in ["movement", "transport", "combat", "reporting"] {
        let midway = Midway::hold(&fleet, name).await;
        corner(&fleet, &midway, name).await;
        drop(fleet.take(name));
        std::fs::remove_file(fleet.store(name)).unwrap();
        fleet.launch(name);
        fleet.settle().await;
        midway.assert_ends_well(&fleet, true).await;
        assert_eq!(served(&host, &seats[0], &admiral).await, before, "without the store of {name}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_long_answer_that_has_begun_to_arrive_outlives_its_replica() {
    let mut fleet = Fleet::start(vec![Nats::start()], &[]).await;
    let red = fleet.host().create(PLAINS).await.unwrap().0.remove(0);
    let answer = LongAnswer::begin(fleet.address("gateway"), &red).await;
    drop(fleet.take("movement"));
    answer.read_on().await.unwrap();
}
