//! A game written out beforehand: a demo, and the orders that bots gave in it offline.

use daymarch_engine::World;
use daymarch_formats::games::Game;
use daymarch_formats::{Scenario, Source, ruleset};

use super::root;

pub struct Script {
    pub scenario: String,
    /// Its ruleset, flattened, if that is not built in.
    pub ruleset: Option<String>,
    pub live: bool,
    /// The world before the first turn, and after each.
    pub worlds: Vec<World>,
    pub turns: Vec<Turn>,
}

pub struct Turn {
    /// Each faction's order text, in the sequence of their goes.
    pub orders: Vec<String>,
    pub hash: String,
}

impl Script {
    pub fn of(game: &Game, seed: u64, turns: usize) -> Self {
        Self::play(&game.demo(), &game.ruleset(), seed, turns)
    }

    /// The game that is made of data alone, and is not built in.
    pub fn hybrid(seed: u64, turns: usize) -> Self {
        let read = |file| Source::read(&root().join("games/hybrid").join(file)).unwrap();
        Self::under(&read("ruleset.toml"), &read("demo.toml"), seed, turns)
    }

    /// The demo must name no built-in ruleset, or a server would take that one.
    pub fn under(ruleset: &Source, demo: &Source, seed: u64, turns: usize) -> Self {
        let flattened = ruleset::read(ruleset).unwrap().source;
        let script = Self::play(demo, &Source::new("flattened", &flattened), seed, turns);
        Self { ruleset: Some(flattened), ..script }
    }

    fn play(demo: &Source, ruleset: &Source, seed: u64, turns: usize) -> Self {
        let text = format!("seed = {seed}\n{}", demo.text);
        let scenario = Scenario::read(&Source::new("demo", &text), &|_| Ok(ruleset.clone())).unwrap();
        let (dice, live) = (scenario.dice(None), scenario.rules().turn.mode.is_live());
        let mut world = scenario.begin(dice);
        let mut worlds = vec![world.clone()];
        let turns = (1..=turns).map(|turn| {
            let played = daymarch_bots::play_turn(world.clone(), dice);
            world = played.world;
            worlds.push(world.clone());
            let orders = world.factions().map(|faction| {
                let id = &world.faction(faction).id;
                let own = played.verdicts.iter().filter(|verdict| verdict.faction.as_ref() == Some(id));
                own.fold(format!("turn {turn}\nfaction {id}\n"), |text, verdict| text + &verdict.text + "\n")
            });
            Turn { orders: orders.collect(), hash: world.hash() }
        });
        Self { turns: turns.collect(), scenario: text, ruleset: None, live, worlds }
    }
}

/// Gives each faction of a generated world a reinforcement that is due in turn 60, so that none is out before then.
pub fn never_out(world: &str) -> String {
    let [at, troops] = ["at = ", "troops"].map(|key| world.lines().find(|line| line.starts_with(key)).unwrap());
    let ids = world.split("[[faction]]\nid = ").skip(1).map(|rest| rest.lines().next().unwrap());
    (900..).zip(ids).fold(world.to_owned(), |text, (unit, faction)| {
        format!("{text}\n[[unit]]\nid = {unit}\nfaction = {faction}\n{at}\n{troops}\narrives = 60\n")
    })
}
