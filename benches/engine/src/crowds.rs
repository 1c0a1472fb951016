//! Crowds in which each order or battle could read all the others, at two sizes ten times apart.

use std::fmt::Write;

use anyhow::{Context, ensure};
use daymarch_bench_engine::fields::commands;
use daymarch_bench_engine::figures::{Target, heading, judge, median, show};
use daymarch_engine::model::Means;
use daymarch_engine::{Dice, Fact, Job};
use daymarch_formats::games::Game;
use daymarch_formats::{Scenario, Source};

use crate::gauge::cpu;

const RUNS: usize = 5;
const SEEDS: u64 = 20;
/// A limit on landings that lets everyone land, though it has to count them.
const WIDE_BEACHES: &str =
    "id = 'wide-beaches'\nname = 'Wide beaches'\nextends = 'napoleonic'\ncarriage.limit = 1000000";

struct Crowd {
    title: &'static str,
    /// The smaller size.
    size: usize,
    write: fn(usize) -> Setup,
    /// What the turn must bring about, for half of the crowd at least.
    is_aim: fn(&Fact) -> bool,
}

const CROWDS: [Crowd; 6] = [
    Crowd { title: "Medokh factions in one hex, all at war", size: 100, write: brawl, is_aim: is_battle },
    Crowd { title: "Napoleonic factions in one territory, all at war", size: 100, write: melee, is_aim: is_battle },
    Crowd { title: "Conquer armies that enter a garrison of as many", size: 1_000, write: garrison, is_aim: is_move },
    Crowd { title: "Napoleonic armies that land among as many", size: 1_000, write: landing, is_aim: is_landing },
    Crowd {
        title: "Napoleonic armies that go back aboard one fleet",
        size: 1_000,
        write: repulse,
        is_aim: is_boarding,
    },
    Crowd {
        title: "Old World armies that cross by as many anchored ships",
        size: 300,
        write: straits,
        is_aim: is_move,
    },
];

fn is_battle(fact: &Fact) -> bool {
    matches!(fact, Fact::Fought(_))
}

fn is_move(fact: &Fact) -> bool {
    matches!(fact, Fact::Moved { .. })
}

fn is_landing(fact: &Fact) -> bool {
    matches!(fact, Fact::Moved { means: Means::Landing, .. })
}

fn is_boarding(fact: &Fact) -> bool {
    matches!(fact, Fact::Boarded { .. })
}

pub fn all() -> anyhow::Result<()> {
    for crowd in &CROWDS {
        heading(format_args!("The bare engine's turn: {}", crowd.title));
        let (small, large) = (crowd.turn(crowd.size)?, crowd.turn(crowd.size * 10)?);
        judge("time, against a tenth of the crowd", large / small, "times", Target::AtMost(15.0));
    }
    Ok(())
}

impl Crowd {
    fn turn(&self, size: usize) -> anyhow::Result<f64> {
        let Setup { scenario, orders, .. } = (self.write)(size);
        let library = |id: &str| Ok(Game::find(id).map_or_else(|_| Source::new(id, WIDE_BEACHES), Game::ruleset));
        let world = Scenario::read(&Source::new("scenario", &scenario), &library)?.begin(Dice::from_seed(1));
        let play = |dice| {
            let job = Job::whole_turn(&world.rules().turn, commands(&world, std::slice::from_ref(&orders)));
            cpu(|| job.play(world.clone(), dice))
        };
        let is_met =
            |dice: &Dice| play(*dice).0.events.iter().filter(|one| (self.is_aim)(&one.fact)).count() >= size / 2;
        let dice =
            (1..=SEEDS).map(Dice::from_seed).find(is_met).context("The turn does not do what is to be timed.")?;
        let (played, mut replica) = (play(dice).0, world.clone());
        played.events.iter().for_each(|event| replica.apply(&event.fact));
        ensure!(replica.hash() == played.world.hash(), "The events give another world than the turn did.");
        let seconds = median((0..RUNS).map(|_| play(dice).1));
        show(format_args!("{size} of them, to the hash {:.12}", replica.hash().to_string()), seconds * 1e3, "ms");
        Ok(seconds)
    }
}

/// A scenario whose factions are `f0`, `f1` and so on, and the orders of the first.
struct Setup {
    scenario: String,
    orders: String,
    units: usize,
}

impl Setup {
    /// Every faction is at war with every other, and has the keys in `extra`.
    fn new(ruleset: &str, map: &str, factions: usize, extra: &str) -> Self {
        let mut scenario = format!("ruleset = \"{ruleset}\"\n[map]\n{map}\n");
        for own in 0..factions {
            let wars: Vec<_> = (0..own).map(|other| format!("f{other} = \"war\"")).collect();
            _ = writeln!(scenario, "[[faction]]\nid = \"f{own}\"\nstance = {{ {} }}\n{extra}", wars.join(", "));
        }
        Self { scenario, orders: String::new(), units: 0 }
    }

    /// Adds a unit with some keys, and gives its id.
    fn unit(&mut self, faction: usize, keys: &str) -> usize {
        self.units += 1;
        _ = writeln!(self.scenario, "[[unit]]\nid = \"{}\"\nfaction = \"f{faction}\"\n{keys}", self.units);
        self.units
    }

    fn order(&mut self, unit: usize, order: &str) {
        _ = writeln!(self.orders, "{unit} {order}");
    }
}

const SHORE: &str = r#"grid = "territories"
territory = [
  { id = "sea", terrain = "sea", borders = ["shore"] },
  { id = "shore", terrain = "land", value = 3, borders = ["inland"] },
  { id = "inland", terrain = "land" },
]"#;

fn row(places: &str, terrain: &str) -> String {
    format!("grid = \"hex\"\nrows = [\"{places}\"]\nlegend = {{ \".\" = \"{terrain}\" }}")
}

fn brawl(factions: usize) -> Setup {
    let mut setup = Setup::new("medokh", &row(". . .", "plains"), factions, "");
    (0..factions).for_each(|faction| _ = setup.unit(faction, "at = \"1,0\"\ntroops.regiment = 10"));
    setup
}

fn melee(factions: usize) -> Setup {
    let mut setup = Setup::new("napoleonic", SHORE, factions, "");
    (0..factions).for_each(|faction| _ = setup.unit(faction, "at = \"shore\"\ntroops.infantry = 3"));
    setup
}

fn garrison(armies: usize) -> Setup {
    let mut setup = Setup::new("conquer", &row(". . .", "flat good"), 2, "");
    for _ in 0..armies {
        setup.unit(1, "at = \"1,0\"\ntroops.infantry = 100\ntraits = [\"garrison\"]");
        let army = setup.unit(0, "at = \"0,0\"\ntroops.infantry = 100");
        setup.order(army, "move 2,0");
    }
    setup
}

fn landing(armies: usize) -> Setup {
    let mut setup = Setup::new("wide-beaches", SHORE, 2, "");
    for _ in 0..armies {
        setup.unit(0, "at = \"shore\"\ntroops.infantry = 1");
    }
    embark(&mut setup, armies);
    setup
}

/// The neutrals on the shore turn them back, with one throw of the die in three.
fn repulse(armies: usize) -> Setup {
    let mut setup = Setup::new("wide-beaches", SHORE, 2, "");
    embark(&mut setup, armies);
    setup
}

fn embark(setup: &mut Setup, armies: usize) {
    for _ in 0..armies {
        let ship = setup.unit(0, "at = \"sea\"\ntroops.transport = 1");
        let army = setup.unit(0, &format!("aboard = \"{ship}\"\ntroops.infantry = 3"));
        setup.order(ship, &format!("unload {army} shore"));
    }
}

/// Each army has a strait before it, with a ship at anchor in the next row.
fn straits(armies: usize) -> Setup {
    const ABREAST: usize = 10;
    let rows = vec![format!("\"{}\"", [". - - . . . . ."; ABREAST].join(" ")); armies / ABREAST * 8].join(",\n");
    let map = format!(
        "grid = \"hex\"\nlayout = \"odd-r\"\nrows = [{rows}]\nlegend = {{ \".\" = \"flat\", \"-\" = \"coast\" }}"
    );
    let mut setup = Setup::new("old-world", &map, 1, &format!("values.orders = {}", armies * 3));
    for (x, y) in (0..armies).map(|nth| (nth % ABREAST * 8, nth / ABREAST * 8)) {
        setup.unit(0, &format!("at = \"{},{}\"\ntroops.bireme = 1\ntraits = [\"anchored\"]", x + 1, y + 1));
        let army = setup.unit(0, &format!("at = \"{x},{y}\"\ntroops.warrior = 1"));
        setup.order(army, "go e e e");
    }
    setup
}
