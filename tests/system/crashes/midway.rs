//! A sealed turn and an amphibious assault, both held halfway by a combat service that is paused.

use std::sync::LazyLock;

use daymarch_api::v1::{ListActivitiesRequest, Outcome};
use daymarch_formats::games::Game;
use tokio::task::JoinHandle;
use tonic::Status;

use crate::rig::{Api, Fleet, Script, Shell, eventually};

/// Ship 1 has army 2 aboard, off a shore that blue holds. Army 4 has a road of five steps before it.
pub const BEACHHEAD: &str = include_str!("../scenarios/beachhead.toml");
/// Army 4 goes a step further for each order that is carried out twice.
const APPROACH: &str = "4 go e\n";
pub const ASSAULT: &str = "4 go e\n1 unload 2 1,0\n4 go e\n";

static SCRIPT: LazyLock<Script> = LazyLock::new(|| Script::of(Game::find("medokh").unwrap(), 3, 2));
static HASH_AFTER_ASSAULT: LazyLock<String> = LazyLock::new(|| {
    let shell = Shell::new();
    shell.write("game.toml", BEACHHEAD);
    shell.write("red.orders", [APPROACH, ASSAULT].concat());
    shell.run("resolve game.toml --orders red.orders --json").json(0)["hash"].as_str().unwrap().into()
});

pub struct Midway {
    /// The two campaigns.
    names: [String; 2],
    seats: Vec<String>,
    attacker: String,
    /// Those that began the turn and the assault.
    calls: [JoinHandle<Result<(), Status>>; 2],
}

impl Midway {
    /// When this returns the marches and the unloading are in the log, and the battles have been asked for.
    pub async fn hold(fleet: &Fleet, name: &str) -> Self {
        let names = ["turn", "assault"].map(|kind| format!("{kind}-{name}"));
        let [field, beach] = names.each_ref().map(|name| fleet.host().about(name));
        let seats = field.create(&SCRIPT.scenario).await.unwrap().0;
        for (token, orders) in seats.iter().zip(&SCRIPT.turns[0].orders) {
            field.with(token).submit(orders).await.unwrap();
        }
        let attacker = beach.create(BEACHHEAD).await.unwrap().0.remove(0);
        let red = beach.with(&attacker);
        red.submit(APPROACH).await.unwrap();

        fleet.process("combat").pause();
        let calls = [
            tokio::spawn(async move { field.resolve(1).await.map(drop) }),
            tokio::spawn(async move { red.submit(ASSAULT).await.map(drop) }),
        ];
        let midway = Self { names, seats, attacker, calls };
        midway.waits_in(fleet, [Some("battle"), Some("assault")]).await;
        midway
    }

    /// Waits until the turn, and the assault, have come to these phases.
    pub async fn waits_in(&self, fleet: &Fleet, phases: [Option<&str>; 2]) {
        let host = fleet.host();
        for ((name, call), phase) in self.names.iter().zip(&self.calls).zip(phases) {
            let Some(step) = phase.map(|phase| format!("playing the {phase} phase")) else { continue };
            eventually(&format!("{name} to be {step}"), async || {
                assert!(!call.is_finished(), "{name} is past {step}");
                let request = ListActivitiesRequest { campaign: name.clone(), ..Default::default() };
                let activities = host.campaigns().list_activities(request).await.ok()?.into_inner().activities;
                activities.iter().any(|activity| activity.step == step).then_some(())
            })
            .await;
        }
    }

    /// Asserts that both go on by themselves to end as they do offline, and that asking again changes nothing.
    pub async fn assert_ends_well(self, fleet: &Fleet, calls_survive: bool) {
        let [field, beach] = self.names.each_ref().map(|name| fleet.host().about(name));
        let [turn, assault] = &self.names;
        for (name, call) in self.names.iter().zip(self.calls) {
            let answer = call.await.unwrap();
            assert_eq!(answer.is_ok(), calls_survive, "{name}: {answer:?}");
        }

        let status = eventually(turn, async || field.status().await.ok().filter(|status| status.turn > 1)).await;
        assert_eq!((status.turn, &status.hash), (2, &SCRIPT.turns[0].hash), "{turn}");
        assert_eq!(field.resolve(1).await.unwrap().hash, status.hash, "{turn}");
        field.play(&SCRIPT, &self.seats, 2).await;

        eventually(assault, async || has_landed(&beach).await.then_some(())).await;
        let verdicts = beach.with(&self.attacker).submit(ASSAULT).await.unwrap().orders;
        assert_eq!(Vec::from_iter(verdicts.iter().map(|verdict| verdict.outcome())), [Outcome::Done; 3], "{assault}");
        assert_eq!(beach.resolve(1).await.unwrap().hash, *HASH_AFTER_ASSAULT, "{assault}");
        assert_eq!(beach.battles().await.unwrap().len(), 1, "{assault}");
    }
}

async fn has_landed(beach: &Api) -> bool {
    beach.manifest("1").await.is_ok_and(|manifest| manifest.cargo.is_empty())
}
