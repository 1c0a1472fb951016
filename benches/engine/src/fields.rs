//! Seeded Medokh worlds in which every army has a march of four steps.

use std::fmt::Write;

use anyhow::anyhow;
use daymarch_engine::board::Link;
use daymarch_engine::movement::Mover;
use daymarch_engine::{Command, Dice, Job, Lens, Place, Points, World};
use daymarch_formats::games::Game;
use daymarch_formats::generate::{Recipe, generate};
use daymarch_formats::orders::{Author, Intake};
use daymarch_formats::{Scenario, Source};
use fastrand::Rng;

const SEED: u64 = 1;
const STEPS: usize = 4;

/// A scenario, and the orders for its first turn.
pub struct Field {
    /// It fixes the seed, so a server rolls the same dice.
    pub scenario: String,
    pub world: World,
    pub dice: Dice,
    /// Each faction's order text, in the scenario's sequence.
    pub orders: Vec<String>,
}

/// What `daymarch generate` makes, with the seed fixed.
pub fn generated(ruleset: &str, side: u32, factions: u32, units: u32) -> anyhow::Result<String> {
    let recipe = Recipe { ruleset: ruleset.into(), width: side, height: side, factions, units, seed: SEED };
    Ok(format!("seed = {SEED}\n{}", generate(&recipe).map_err(|why| anyhow!(why))?))
}

pub fn begin(scenario: &str) -> anyhow::Result<(World, Dice)> {
    let scenario = Scenario::read(&Source::new("scenario", scenario), &|id| Game::find(id).map(Game::ruleset))?;
    let dice = scenario.dice(None);
    Ok((scenario.begin(dice), dice))
}

impl Field {
    /// Each faction's armies stand around its capital, and it is at war with its neighbours.
    pub fn spread(side: u32, factions: u32, armies: u32) -> anyhow::Result<Self> {
        Self::of(generated("medokh", side, factions, armies)?)
    }

    pub fn of(scenario: String) -> anyhow::Result<Self> {
        let (world, dice) = begin(&scenario)?;
        Ok(Self { orders: marches(&world, &mut Rng::with_seed(SEED)), scenario, world, dice })
    }

    /// The whole turn, to be played without a server.
    pub fn job(&self) -> Job {
        Job::whole_turn(&self.world.rules().turn, commands(&self.world, &self.orders))
    }
}

/// Reads each faction's order text.
pub fn commands(world: &World, orders: &[String]) -> Vec<Command> {
    let mut intake = Intake::new(None, world.turn(), Author::GameMaster);
    for (faction, text) in world.factions().zip(orders) {
        intake.add_text(&Source::new("orders", &format!("faction {}\n{text}", world.faction(faction).id)));
    }
    intake.commands
}

/// By faction: a random march for each army that has four open steps. It has the points for them if any such march does.
pub fn marches(world: &World, rng: &mut Rng) -> Vec<String> {
    let mut orders = vec![String::new(); world.factions().len()];
    for (id, unit) in world.units() {
        let (mover, mut way) = (Mover::new(world, id, None), Vec::new());
        if [mover.profile.left, Points::ALL].into_iter().any(|left| wander(world, &mover, unit.at, left, &mut way, rng))
        {
            let words: Vec<_> = way.iter().filter_map(|link| link.direction).map(|side| side.word()).collect();
            _ = writeln!(orders[unit.faction.index()], "{} go {}", unit.id, words.join(" "));
        }
    }
    orders
}

/// Extends a way to its full length, and says whether that could be done.
fn wander(world: &World, mover: &Mover, at: Place, left: Points, way: &mut Vec<Link>, rng: &mut Rng) -> bool {
    if way.len() == STEPS {
        return true;
    }
    let mut links = world.board().links(at);
    rng.shuffle(&mut links);
    // Turning back is the last resort.
    links.sort_by_key(|link| way.iter().any(|earlier| earlier.from == link.to));
    links.into_iter().any(|link| {
        let Some(step) = mover.step(Lens::truth(world), link).ok().filter(|step| step.cost <= left) else {
            return false;
        };
        way.push(link);
        wander(world, mover, link.to, left - step.cost, way, rng) || way.pop().is_none()
    })
}
