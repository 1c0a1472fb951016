//! A year of Saturdays: twenty seats and fifty turns over real NATS, with all that befalls a campaign.

use std::sync::Arc;

use daymarch_api::v1::{CampaignState, Occupant};
use daymarch_chassis::bus::NatsBus;
use daymarch_chassis::{Clock, Timing};
use jiff::Timestamp;
use serde_json::json;

use crate::offline::column;
use crate::rig::{Api, Embedded, Nats, Shell, eventually, never_out, reason};

/// This player sleeps through a turn now and then.
const SLEEPER: usize = 3;
/// This one leaves after turn 10. A bot stands in, until a newcomer takes the seat in turn 16.
const LEAVER: usize = 7;

struct Server {
    services: Embedded,
    shell: Shell,
    tokens: Vec<String>,
    _nats: Nats,
}

impl Server {
    async fn start(now: Timestamp) -> Self {
        let nats = Nats::start();
        let bus = Arc::new(NatsBus::connect(&nats.url).await.unwrap());
        let services = Embedded::with(bus, Timing::default(), Clock::manual(now)).await;
        Self { shell: services.shell(), services, tokens: Vec::new(), _nats: nats }
    }

    /// Has those who are there send their orders, and lets the deadline come. Gives the orders and the hash.
    async fn play(&self, turn: u32) -> (String, String) {
        let (host, mut all) = (self.services.host(), String::new());
        for (seat, token) in self.tokens.iter().enumerate() {
            if !(seat == SLEEPER && turn.is_multiple_of(4) || seat == LEAVER && (11..16).contains(&turn)) {
                let text = orders(&host.with(token), turn, seat).await;
                host.with(token).submit(&text).await.unwrap();
                all += &text;
            }
        }
        let deadline = daymarch_api::time::instant(host.status().await.unwrap().deadline.unwrap());
        assert_eq!(deadline.in_tz("Europe/Berlin").unwrap().strftime("%A %H:%M").to_string(), "Saturday 21:00");
        self.services.settings.clock.set(deadline);
        let status =
            eventually("the turn", async || host.status().await.ok().filter(|status| status.turn > turn)).await;
        assert_eq!((status.turn, status.state()), (turn + 1, CampaignState::Open));
        (all, status.hash)
    }
}

/// Marches at random, and now and then a standing order or a new regiment.
async fn orders(player: &Api, turn: u32, seat: usize) -> String {
    let mut dice = fastrand::Rng::with_seed(u64::from(turn) * 100 + seat as u64);
    let (view, faction) = (player.view(None).await.unwrap(), player.status().await.unwrap().faction);
    let mut text = format!("turn {turn}\nfaction {faction}\n");
    for unit in view.units.iter().filter(|unit| unit.faction == faction && unit.standing.is_empty()) {
        text += &match dice.u8(..6) {
            0 => format!("{} standing move {}\n", unit.id, dice.choice(&view.places).unwrap().id),
            _ => format!("{} {} {} {}\n", unit.id, dice.u8(1..=6), dice.u8(1..=6), dice.u8(1..=6)),
        };
    }
    let cities = view.places.iter().filter(|place| place.owner == faction && place.terrain.contains(&"city".into()));
    text.extend(cities.filter(|_| turn.is_multiple_of(10)).map(|city| format!("build {} regiment=1\n", city.id)));
    text
}

#[tokio::test(flavor = "multi_thread")]
async fn twenty_seats_play_fifty_turns_and_the_record_verifies() {
    let mut first = Server::start("2026-01-01T12:00:00Z".parse().unwrap()).await;
    first.shell.run("generate --ruleset medokh --size 36x30 --factions 20 --units 60 --seed 4 -o world.toml").expect(0);
    let options = "--schedule Saturdays~21:00,~Europe/Berlin --fallback bot --victory last-turn=51";
    first.tokens = first.shell.create(&format!("seed = 9\n{}", never_out(&first.shell.read("world.toml"))), options);
    assert_eq!(first.tokens.len(), 20);
    let (host, mut hashes, mut offline) = (first.services.host(), Vec::new(), "resolve c.toml --json".to_owned());

    for turn in 1..=35 {
        let seats = host.status().await.unwrap().seats;
        assert_eq!(seats[SLEEPER].missed, u32::from(turn > 1 && turn % 4 == 1), "turn {turn}");
        if turn == 16 {
            assert_eq!((seats[LEAVER].missed, seats[LEAVER].occupant()), (5, Occupant::Person));
            let seat = first.shell.host(&format!("seat replace c {} --json", seats[LEAVER].id)).json(0)["seat"].take();
            let old = std::mem::replace(&mut first.tokens[LEAVER], seat["token"].as_str().unwrap().into());
            assert_eq!(reason(host.with(&old).status().await), "BAD_TOKEN");
        }
        if turn == 22 {
            let at = &host.with(&first.tokens[0]).view(None).await.unwrap().places;
            let at = &at.iter().find(|place| place.owner == seats[0].faction).unwrap().id;
            first.shell.write("e", format!("add unit relief faction {} at {at} troops regiment=4", seats[0].faction));
            first.shell.host("campaign edit c e").expect(0);
        }

        let (orders, mut hash) = first.play(turn).await;
        if turn <= 11 {
            first.shell.write(&format!("{turn}.orders"), orders);
            offline += &format!(" --orders {turn}.orders");
        }
        if turn == 11 {
            assert_eq!(first.shell.run(&offline).json(0)["hash"], hash, "until a bot stands in, offline play agrees");
        }
        if turn == 22 {
            first.shell.write("mended", format!("faction {}\nrelief split a regiment=1", seats[0].faction));
            let again = first.shell.host("campaign rerun c mended --amend --json").json(0);
            assert!(
                again["changes"].as_array().unwrap().iter().any(|change| change["unit"]["after"]["id"] == "relief-a")
            );
            hash = again["hash"].as_str().unwrap().into();
        }
        hashes.push(hash);
    }

    first.shell.host("campaign export c -o c.export").expect(0);
    let mut second = Server::start(first.services.settings.clock.now()).await;
    let file = first.shell.folder.path().join("c.export");
    let seats = second.shell.host(&format!("campaign import {} --json", file.display())).json(0)["seats"].take();
    second.tokens = seats.as_array().unwrap().iter().map(|seat| seat["token"].as_str().unwrap().into()).collect();
    second.shell.host("campaign resume c").expect(0);
    for turn in 36..=50 {
        let (orders, hash) = second.play(turn).await;
        if turn <= 38 {
            assert_eq!(first.play(turn).await, (orders, hash.clone()), "the two servers agree");
        }
        hashes.push(hash);
    }

    let verified = second.shell.host("campaign verify c --json").json(0);
    assert_eq!((&verified["verified"], column(&verified["turns"], "hash")), (&json!(true), json!(hashes)));
    assert_eq!(column(&verified["turns"], "replayed"), json!(vec![true; 50]));
    let audit = column(&second.shell.host("campaign audit c --json").json(0)["entries"], "action");
    let count = |action: &str| audit.as_array().unwrap().iter().filter(|one| *one == action).count();
    assert_eq!(
        ["deadline", "stand-in", "replace-seat", "edit", "rerun", "export", "import"].map(count),
        [50, 4, 1, 1, 1, 1, 1]
    );
    let newcomer = second.services.host().with(&second.tokens[LEAVER]);
    assert_eq!(
        newcomer.report(Some(3)).await.unwrap(),
        host.with(&first.tokens[LEAVER]).report(Some(3)).await.unwrap()
    );
    assert_eq!(second.shell.run_as(&second.tokens[0], "report c --turn 22 --json").json(0)["revised"], true);
    assert!(!second.services.host().battles().await.unwrap().is_empty());
    first.services.finish().await;
    second.services.finish().await;
}
