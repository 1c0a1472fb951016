//! Bots play outside their campaign's transaction. A bus that holds calls back stands in for a huge plan.

use std::sync::Arc;
use std::time::Duration;

use daymarch_api::pieces::join;
use daymarch_api::v1::*;
use daymarch_chassis::{Clock, Service, Timing};
use daymarch_engine::{Dice, FactionId};
use daymarch_formats::games::Game;
use daymarch_formats::generate::{Recipe, generate};
use daymarch_formats::{Scenario, Source};

use crate::deadlines::{DAILY, START};
use crate::rig::{Api, Embedded, HoldingBus, PLAINS, eventually, reason, text_file};

/// The same position as [`PLAINS`], in a live game.
const LIVE: &str = r#"
ruleset = "peoples-tactics"
seed = 1
faction = [{ id = "red", owns = ["0,1"], stance = { blue = "war" } }, { id = "blue", owns = ["11,1"] }]
unit = [
  { id = "2", faction = "red", at = "0,1", troops = { infantry = 3 } },
  { id = "77", faction = "blue", at = "6,1", troops = { infantry = 10 } },
]
map = { grid = "hex", legend = { "." = "grass" }, rows = [". . . . . . . . . . . .", ". . . . . . . . . . . ."] }
"#;

/// Nobody asks twice, so what the bus holds back waits for the test alone.
async fn start() -> (Embedded, Arc<HoldingBus>) {
    let (bus, hour) = (HoldingBus::new(), Duration::from_secs(3600));
    let timing = Timing { retry_after: hour, beacon: hour, ..Timing::default() };
    (Embedded::with(bus.clone(), timing, Clock::manual(START.parse().unwrap())).await, bus)
}

/// Gives the host and the first seat.
async fn create(services: &Embedded, scenario: &str, mode: Mode, bot: &str) -> (Api, Api) {
    let (host, scenario, bots) = (services.host(), text_file(scenario), vec![bot.into()]);
    let request = CreateCampaignRequest { name: "c".into(), scenario, mode: mode.into(), bots, ..Default::default() };
    let seats = join(host.campaigns().create_campaign(request).await.unwrap()).await.unwrap().seats;
    let first = host.with(&seats[0].token);
    (host, first)
}

async fn place_of(host: &Api, unit: &str) -> String {
    host.view(None).await.unwrap().units.into_iter().find(|one| one.id == unit).unwrap().at
}

#[tokio::test(flavor = "multi_thread")]
async fn an_order_is_taken_while_a_bot_plans_and_both_count_in_that_turn() {
    for (scenario, mode, outcome) in [(PLAINS, Mode::Sealed, Outcome::Accepted), (LIVE, Mode::Together, Outcome::Done)]
    {
        let (services, bus) = start().await;
        let (host, red) = create(&services, scenario, mode, "blue").await;
        bus.hold("plan");
        let (resolved, ()) = tokio::join!(host.resolve(1), async {
            bus.holds(1).await;
            let submitted = red.submit("2 move 0,0").await.unwrap();
            assert_eq!((submitted.turn, submitted.orders[0].outcome()), (1, outcome));
            // A second plan would be held for ever.
            let plan = bus.release();
            bus.hold("plan");
            bus.deliver(plan).await;
        });
        assert!(!resolved.unwrap().hash.is_empty());
        assert_eq!(place_of(&host, "2").await, "0,0");
        assert!(host.view(None).await.unwrap().units.iter().any(|unit| unit.faction == "blue" && unit.at != "6,1"));
        assert!(host.verify().await.unwrap().verified);
        services.finish().await;
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn in_a_bots_go_a_player_is_refused_at_once_and_the_game_masters_order_has_it_plan_again() {
    let (services, bus) = start().await;
    let (host, red) = create(&services, LIVE, Mode::InSequence, "blue").await;
    bus.hold("plan");
    let (ready, ()) = tokio::join!(red.ready(1), async {
        bus.holds(1).await;
        assert_eq!(red.submit("2 move 0,0").await.unwrap().orders[0].reason, "NOT_YOUR_GO");
        assert_eq!(host.submit("faction red\n2 move 0,0").await.unwrap().orders[0].outcome(), Outcome::Done);

        let stale = bus.release();
        bus.hold("plan");
        bus.deliver(stale).await;
        bus.holds(1).await;
        assert_eq!(place_of(&host, "77").await, "6,1");
        bus.deliver(bus.release()).await;
    });
    let MarkReadyResponse { open_turn, go, .. } = ready.unwrap();
    assert_eq!((open_turn, go.as_str()), (2, "red"));
    services.finish().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn after_the_deadline_an_order_is_refused_at_once_and_a_restart_loses_no_bot() {
    let (mut services, bus) = start().await;
    let host = services.host();
    let red = host.with(&services.shell().create(PLAINS, &format!("{DAILY} --bot blue"))[0]);
    red.submit("1 hold").await.unwrap();
    bus.hold("plan");
    services.set_clock("2026-01-01T21:00:00Z");
    bus.holds(1).await;
    assert_eq!(reason(red.submit("2 move 0,0").await), "WRONG_TURN");

    drop(bus.release());
    services.restart(Service::Orchestrator).await;
    eventually("the turn to end", async || (host.status().await.ok()?.turn == 2).then_some(())).await;
    assert_eq!(place_of(&host, "2").await, "0,1");
    services.finish().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_live_order_is_played_between_the_parts_of_a_long_plan() {
    let recipe =
        Recipe { ruleset: "hex-and-counter".into(), width: 130, height: 130, factions: 2, units: 4000, seed: 1 };
    let scenario = generate(&recipe).unwrap();
    let read = Scenario::read(&Source::new("scenario", &scenario), &|id| Game::find(id).map(Game::ruleset));
    let (world, [person, bot]) = (read.unwrap().begin(Dice::from_seed(1)), [0, 1].map(FactionId));
    let order = format!("{} hold", world.unit(world.units_of(person).next().unwrap()).id);
    let (services, bus) = start().await;
    let (host, red) = create(&services, &scenario, Mode::Together, world.faction(bot).id.as_str()).await;

    bus.hold("phase");
    let (resolved, ()) = tokio::join!(host.resolve(1), async {
        bus.holds(1).await;
        let submission = tokio::spawn(async move { red.submit(&order).await });
        // Phases pass one by one, for as long as the order waits.
        while !submission.is_finished() {
            host.status().await.unwrap();
            let phase = bus.release();
            bus.hold("phase");
            bus.deliver(phase).await;
            bus.holds(1).await;
        }
        assert_eq!(submission.await.unwrap().unwrap().orders[0].outcome(), Outcome::Done);
        assert!(!host.status().await.unwrap().seats[1].ready);
        bus.deliver(bus.release()).await;
    });
    resolved.unwrap();
    assert!(host.verify().await.unwrap().verified);
    services.finish().await;
}
