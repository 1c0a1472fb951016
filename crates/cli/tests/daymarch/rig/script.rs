//! A game written out beforehand: a demo, and the orders that bots gave in it offline.

use daymarch_engine::{Fact, bot};
use daymarch_formats::games::Game;
use daymarch_formats::{Scenario, Source};

pub struct Script {
    pub scenario: String,
    pub live: bool,
    pub turns: Vec<Turn>,
}

pub struct Turn {
    /// Each faction's order text, in the sequence of their goes.
    pub orders: Vec<String>,
    pub hash: String,
    pub battles: usize,
}

impl Script {
    pub fn of(game: &Game, seed: u64, turns: usize) -> Self {
        let text = format!("seed = {seed}\n{}", game.demo().text);
        let scenario = Scenario::read(&Source::new("demo", &text), &|_| Ok(game.ruleset())).unwrap();
        let (dice, live) = (scenario.dice(None), scenario.rules().turn.mode.is_live());
        let mut world = scenario.begin(dice);
        let turns = (1..=turns).map(|turn| {
            let played = bot::play_turn(world.clone(), dice);
            world = played.world;
            let orders = world.factions().map(|faction| {
                let id = &world.faction(faction).id;
                let own = played.verdicts.iter().filter(|verdict| verdict.faction.as_ref() == Some(id));
                own.fold(format!("turn {turn}\nfaction {id}\n"), |text, verdict| text + &verdict.text + "\n")
            });
            let battles = played.events.iter().filter(|event| matches!(event.fact, Fact::Fought(_))).count();
            Turn { orders: orders.collect(), hash: world.hash(), battles }
        });
        Self { turns: turns.collect(), scenario: text, live }
    }
}
