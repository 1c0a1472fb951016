//! Seeded Medokh worlds in which every army has a march of four steps.

use std::fmt::Write;

use anyhow::anyhow;
use daymarch_engine::model::Relation;
use daymarch_engine::model::{Edge, Link};
use daymarch_engine::play::Mover;
use daymarch_engine::{Command, Dice, Job, Lens, Place, Points, UnitId, World};
use daymarch_formats::games::{GAMES, Game};
use daymarch_formats::generate::{Recipe, generate};
use daymarch_formats::orders::{Author, Intake};
use daymarch_formats::{Scenario, Source};
use fastrand::Rng;

const SEED: u64 = 1;
const STEPS: usize = 4;

/// The standard field: the side of its map, its factions, and their armies.
pub const SIDE: u32 = 548;
pub const FACTIONS: u32 = 100;
pub const ARMIES: u32 = 100_000;
/// In a crowd, so many armies of a faction camp together, and every third hex has a camp.
const CAMP: usize = 4;
const HEXES_PER_CAMP: usize = 3;
const HEAP: u32 = 1_000;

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

/// A generated world with five places for each unit, which leaves room in every game.
pub fn roomy(ruleset: &str, factions: u32, units: u32) -> anyhow::Result<String> {
    generated(ruleset, (units * 5).isqrt(), factions, units)
}

/// Every built-in game, or the one that `BENCH_GAME` names.
pub fn chosen_games() -> impl Iterator<Item = &'static str> {
    let only = std::env::var("BENCH_GAME").ok();
    GAMES.iter().map(|game| game.id).filter(move |id| only.as_ref().is_none_or(|only| only == id))
}

/// How many units their worlds have: 20,000, or `BENCH_UNITS`.
pub fn chosen_units() -> anyhow::Result<u32> {
    Ok(std::env::var("BENCH_UNITS").map_or(Ok(20_000), |units| units.parse())?)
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

    /// The standard armies, all at war, in camps that are dealt at random over the middle of the map.
    /// They stand four to three hexes, where spread out they stand one to three.
    pub fn crowded() -> anyhow::Result<Self> {
        let scenario = generated("medokh", SIDE, FACTIONS, ARMIES)?;
        let (world, _) = begin(&scenario)?;
        let mut camps = open_ground(&world);
        camps.truncate(ARMIES as usize / CAMP * HEXES_PER_CAMP);
        Rng::with_seed(SEED).shuffle(&mut camps);
        Self::of(at_war(&scenario, &world, |army| camps.get(army / CAMP).copied()))
    }

    /// The standard field with all at war, and a thousand armies, ten of each faction, in its middle hex.
    pub fn heaped() -> anyhow::Result<Self> {
        let scenario = generated("medokh", SIDE, FACTIONS, ARMIES)?;
        let (world, _) = begin(&scenario)?;
        let heap = open_ground(&world).first().copied();
        Self::of(at_war(&scenario, &world, |army| heap.filter(|_| army % (ARMIES / HEAP) as usize == 0)))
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

/// The places where an army can stand and that have no settlement, from the middle of the map outward.
fn open_ground(world: &World) -> Vec<Place> {
    let (board, mover) = (world.board(), Mover::new(world, UnitId(0), None));
    // What is closed to a neutral's armies is either impassable or a settlement.
    let is_open =
        |place: &Place| mover.profile.tariff.toll(board.kind(*place), Edge::default(), Relation::Neutral).cost.is_ok();
    let mut places: Vec<_> = board.places().filter(is_open).collect();
    places.sort_by_cached_key(|place| board.distance(Place(SIDE / 2 * SIDE + SIDE / 2), *place));
    places
}

/// A generated scenario, with every faction at war with every other, and the armies that `post` has a place for there.
fn at_war(scenario: &str, world: &World, post: impl Fn(usize) -> Option<Place>) -> String {
    let (mut text, mut factions, mut armies) = (String::new(), world.factions(), 0..);
    for line in scenario.lines().filter(|line| !line.starts_with("stance = ")) {
        let moved = line.starts_with("at = ").then(|| post(armies.next()?)).flatten();
        _ = match moved {
            Some(place) => writeln!(text, "at = \"{}\"", world.board().name(place)),
            None => writeln!(text, "{line}"),
        };
        if line == "[[faction]]" {
            let own = factions.next();
            let others = world.factions().filter(|other| Some(*other) != own);
            let wars: Vec<_> = others.map(|other| format!("{} = \"war\"", world.faction(other).id)).collect();
            _ = writeln!(text, "stance = {{ {} }}", wars.join(", "));
        }
    }
    text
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
