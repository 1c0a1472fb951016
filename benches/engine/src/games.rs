//! Whole turns of every built-in game, at two sizes: as bots play them, and as people would who sent the same orders.

use std::fmt::Write;

use anyhow::ensure;
use daymarch_bench_engine::fields::{begin, chosen_games, chosen_units, roomy};
use daymarch_bench_engine::figures::{Target, heading, judge};
use daymarch_engine::turn::{Resolution, check};
use daymarch_engine::{Command, Dice, Fact, FactionId, Job, Order, World};
use daymarch_formats::Source;
use daymarch_formats::orders::{Author, Intake};

use crate::gauge::cpu;

const FACTIONS: u32 = 4;
/// In the first the bots join up their units, and by the last they fight.
const TURNS: u32 = 4;
/// Ten times the world does not fit the processor's caches as well.
const TENFOLD: Target = Target::AtMost(15.0);

/// Seconds of CPU, and what was done in them.
#[derive(Default)]
struct Cost {
    planning: f64,
    reading: f64,
    checking: f64,
    playing: f64,
    orders: usize,
    battles: usize,
}

impl Cost {
    fn of_people(&self) -> f64 {
        self.reading + self.checking + self.playing
    }

    /// A server checks a bot's orders like anyone's, but has no text to read.
    fn of_bots(&self) -> f64 {
        self.planning + self.checking + self.playing
    }
}

pub fn all() -> anyhow::Result<()> {
    let units = chosen_units()?;
    for game in chosen_games() {
        heading(format_args!("The bare engine: {TURNS} turns of {game}, in ms a turn"));
        println!("    units factions   orders  battles     plan     read    check     play  hash");
        let small = play(game, units / 10, FACTIONS)?;
        let large = [("larger", play(game, units, FACTIONS)?), ("more", play(game, units, FACTIONS * 10)?)];
        for (how, cost) in large {
            let (people, bots) = (cost.of_people(), cost.of_bots());
            judge(format_args!("{how} factions: bots against people"), bots / people, "times", Target::AtMost(3.0));
            judge("  people, against a tenth of the world", people / small.of_people(), "times", TENFOLD);
            judge("  bots, against a tenth of the world", bots / small.of_bots(), "times", TENFOLD);
        }
    }
    Ok(())
}

fn play(game: &str, units: u32, factions: u32) -> anyhow::Result<Cost> {
    let (mut world, dice) = begin(&roomy(game, factions, units)?)?;
    let mut table = Table { replica: world.clone(), dice, cost: Cost::default() };
    for _ in 0..TURNS {
        world = table.turn(world)?;
    }
    let (Cost { planning, reading, checking, playing, orders, battles }, hash) = (&table.cost, world.hash());
    ensure!(table.replica.hash() == hash, "In {game}, the events give another world than the turns did.");
    let times = [planning, reading, checking, playing].map(|all| format!("{:8.1}", all * 1e3 / f64::from(TURNS)));
    let [orders, battles] = [orders, battles].map(|all| all / TURNS as usize);
    println!(" {units:8} {factions:8} {orders:8} {battles:8} {}  {:.12}", times.join(" "), hash.to_string());
    Ok(table.cost)
}

struct Table {
    /// The world as its events have left it.
    replica: World,
    dice: Dice,
    cost: Cost,
}

impl Table {
    /// Does what a server does: it checks sealed orders as they come, and plays live ones.
    fn turn(&mut self, mut world: World) -> anyhow::Result<World> {
        let (rules, mut sealed) = (world.rules().turn.clone(), Vec::new());
        for faction in world.factions() {
            let (orders, planning) = cpu(|| daymarch_bots::plan(&world, faction));
            self.cost.planning += planning;
            let commands = self.read(&world, faction, &orders)?;
            if rules.mode.is_live() {
                world = self.play(world, || Job::live(commands));
            } else {
                let submitted = commands.clone();
                self.cost.checking += cpu(|| check(&world, submitted).len()).1;
                sealed.extend(commands);
            }
        }
        (0..).zip(&mut sealed).for_each(|(ordinal, command)| command.origin.ordinal = ordinal);
        Ok(self.play(world, || Job::turn_end(&rules, sealed)))
    }

    /// Writes orders down, and reads them as a person's.
    fn read(&mut self, world: &World, faction: FactionId, orders: &[Order]) -> anyhow::Result<Vec<Command>> {
        let mut text = String::new();
        orders.iter().try_for_each(|order| writeln!(text, "{order}"))?;
        let mut intake = Intake::new(None, world.turn(), Author::Faction(world.faction(faction).id.clone()));
        self.cost.reading += cpu(|| intake.add_text(&Source::new("orders", &text))).1;
        ensure!(intake.commands.len() == orders.len(), "Some of a bot's orders cannot be read.");
        self.cost.orders += orders.len();
        Ok(intake.commands)
    }

    fn play(&mut self, world: World, job: impl FnOnce() -> Job) -> World {
        let (Resolution { world, events, .. }, playing) = cpu(|| job().play(world, self.dice));
        self.cost.playing += playing;
        self.cost.battles += events.iter().filter(|event| matches!(event.fact, Fact::Fought(_))).count();
        events.iter().for_each(|event| self.replica.apply(&event.fact));
        world
    }
}
