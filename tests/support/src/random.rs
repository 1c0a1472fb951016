//! Small, crowded worlds and plausible orders, drawn from a seed.

use daymarch_engine::transport::{LiftKind, offers};
use daymarch_engine::{Lens, Place, UnitId, World};
use fastrand::Rng;

use crate::playing::{self, turn};

pub struct Game {
    pub ruleset: &'static str,
    /// Repeated for weight.
    terrain: &'static [&'static str],
    units: &'static [&'static str],
    traits: &'static [&'static str],
    paces: &'static [&'static str],
    /// Every faction's.
    values: &'static str,
    /// How many units start in one place.
    stack: usize,
    /// The game's own orders.
    /// `UNIT` stands for a unit in the same place, and `PLACE` for a place nearby.
    verbs: &'static [&'static str],
    grid: &'static str,
    /// Every unit's.
    unit_values: &'static str,
}

pub const LIVE: Game = Game {
    ruleset: "peoples-tactics",
    terrain: &["grass", "grass", "grass", "town", "town", "forest", "swamp", "mountain", "sea", "sea"],
    units: &[
        "infantry = 30",
        "paratrooper = 10",
        "infantry = 10, artillery = 2, truck = 2",
        "tank = 3",
        "transporter = 4, fighter = 2",
        "bomber = 3",
        "cargoship = 2, destroyer = 1",
        "light-carrier = 1",
    ],
    traits: &["", "", "", "", "", "'thq'", "'shq'"],
    paces: &[""],
    values: "treasury = 100",
    stack: 2,
    verbs: &[],
    grid: "hex",
    unit_values: "",
};

pub const SEALED: Game = Game {
    ruleset: "medokh",
    terrain: &["plains", "plains", "plains", "forest", "hills", "mountains", "lake", "plains town", "hills fort"],
    units: &["regiment = 2", "regiment = 6", "regiment = 40"],
    traits: &["", "", "", "'routing'", "'concealed'", "'master-ranger'"],
    paces: &["", " pace=cautious", " pace=forced"],
    ..LIVE
};

pub const SEALED_WITH_CARRIERS: Game = Game {
    ruleset: "convoys.toml",
    terrain: &["grass", "grass", "town", "sea"],
    units: &["foot = 8", "foot = 10", "ship = 2", "plane = 2"],
    traits: &[""],
    values: "",
    ..LIVE
};

pub const HYBRID: Game = Game {
    ruleset: "../../hybrid/ruleset.toml",
    units: &["regiment = 2", "regiment = 6", "regiment = 40", "eagle = 4"],
    ..SEALED
};

pub const POOLED: Game = Game {
    ruleset: "old-world",
    terrain: &[
        "flat",
        "flat",
        "flat road",
        "hill road",
        "hill",
        "flat forest",
        "hill scrub",
        "mountain",
        "coast",
        "ocean",
    ],
    units: &[
        "warrior = 1",
        "slinger = 1",
        "worker = 1",
        "battering-ram = 1",
        "horseman = 1",
        "scout = 1",
        "bireme = 1",
    ],
    traits: &["", "", "", "'anchored'"],
    paces: &[""],
    values: "orders = 14, training = 300, treasury = 900",
    stack: 1,
    verbs: &["anchor", "force-march"],
    ..LIVE
};

pub const PERCENTAGES: Game = Game {
    ruleset: "../../conquer/ruleset.toml",
    terrain: &[
        "flat good",
        "flat good",
        "flat good road",
        "hill forest",
        "flat good wall",
        "flat barren harbor supply-center",
        "peak ice",
        "water",
        "water",
        "water bridge",
    ],
    units: &[
        "infantry = 100",
        "infantry = 300",
        "marines = 50",
        "king = 10",
        "rocs = 20",
        "wagons = 5",
        "heavy-warship = 2",
    ],
    traits: &["", "", "", "'fast'", "'garrison'", "'attack'", "'flying'"],
    values: "movement = 8, treasury = 9000",
    verbs: &[
        "set fast",
        "set slow",
        "set attack",
        "group UNIT",
        "group UNIT",
        "merge UNIT",
        "steer ne",
        "steer s",
        "stop",
        "cast flight UNIT",
        "cast teleport UNIT PLACE",
        "move PLACE anyway",
        "split a infantry=40",
    ],
    grid: "square",
    unit_values: "spell-points = 40",
    ..LIVE
};

pub const TERRITORIES: Game = Game {
    ruleset: "../../napoleonic/ruleset.toml",
    terrain: &["land", "land", "land", "land fortress", "sea"],
    units: &["infantry = 2", "infantry = 5, cavalry = 3", "artillery = 1", "warship = 2, transport = 2"],
    traits: &[""],
    verbs: &["retreat", "retreat PLACE", "merge UNIT", "split a infantry=1"],
    grid: "territories",
    ..LIVE
};

pub const GAMES: &[&Game] = &[&LIVE, &SEALED, &SEALED_WITH_CARRIERS, &HYBRID, &POOLED, &PERCENTAGES, &TERRITORIES];

const WIDTH: usize = 12;
const HEIGHT: usize = 6;
const FACTIONS: [&str; 3] = ["red", "blue", "green"];

fn pick<T: Copy>(rng: &mut Rng, items: &[T]) -> T {
    items[rng.usize(..items.len())]
}

impl Game {
    /// Each faction has a third of the columns, and its units start there in stacks.
    pub fn scenario(&self, rng: &mut Rng, fog: bool) -> String {
        let mut text = format!("ruleset = '{}'\nfog = {fog}\n", self.ruleset);
        let (mut id, band) = (0, WIDTH / FACTIONS.len());
        for (index, faction) in FACTIONS.into_iter().enumerate() {
            let (west, next) = (index * band, FACTIONS[(index + 1) % FACTIONS.len()]);
            let (east, stance) = (west + band - 2, pick(rng, &["war", "war", "war", "neutral", "allied"]));
            let owns: Vec<_> =
                (west..=east).flat_map(|column| (0..HEIGHT).map(move |row| self.place(column, row))).collect();
            text += &format!("[[faction]]\nid = '{faction}'\nowns = {owns:?}\n");
            if self.verbs.contains(&"cast flight UNIT") {
                text += "traits = ['air', 'sending']\n";
            }
            text += &format!("stance = {{ {next} = '{stance}' }}\nvalues = {{ {} }}\n", self.values);
            for row in 1..HEIGHT - 1 {
                let column = west + rng.usize(..band);
                for _ in 0..self.stack {
                    id += 1;
                    let (troops, traits) = (pick(rng, self.units), pick(rng, self.traits));
                    text +=
                        &format!("[[unit]]\nid = '{id}'\nfaction = '{faction}'\nat = '{}'\n", self.place(column, row));
                    text +=
                        &format!("troops = {{ {troops} }}\ntraits = [{traits}]\nvalues = {{ {} }}\n", self.unit_values);
                }
            }
        }
        text + &if self.grid == "territories" { self.territories(rng) } else { self.map(rng) }
    }

    fn place(&self, column: usize, row: usize) -> String {
        if self.grid == "territories" { format!("t{column}-{row}") } else { format!("{column},{row}") }
    }

    fn territories(&self, rng: &mut Rng) -> String {
        let mut text = "[map]\ngrid = 'territories'\n".to_owned();
        for (column, row) in (0..WIDTH).flat_map(|column| (0..HEIGHT).map(move |row| (column, row))) {
            let borders = [self.place((column + 1) % WIDTH, row), self.place(column, (row + 1) % HEIGHT)];
            let (id, terrain, value) = (self.place(column, row), pick(rng, self.terrain), rng.u8(..3));
            text += &format!(
                "[[map.territory]]\nid = '{id}'\nterrain = '{terrain}'\nvalue = {value}\nborders = {borders:?}\n"
            );
        }
        text
    }

    fn map(&self, rng: &mut Rng) -> String {
        let mut text =
            format!("[map]\ngrid = '{}'\nwrap = '{}'\nrows = [\n", self.grid, pick(rng, &["none", "east-west"]));
        for _ in 0..HEIGHT {
            let symbols: Vec<_> = (0..WIDTH).map(|_| rng.usize(..self.terrain.len()).to_string()).collect();
            text += &format!("'{}',\n", symbols.join(" "));
        }
        text += "]\n";
        for key in ["roads", "rivers"] {
            let edges = (0..10).map(|_| {
                let (column, row) = (rng.usize(1..WIDTH), rng.usize(..HEIGHT));
                format!("['{},{row}', '{column},{row}']", column - 1)
            });
            text += &format!("{key} = [{}]\n", edges.collect::<Vec<_>>().join(", "));
        }
        text += "[map.legend]\n";
        text.extend(self.terrain.iter().enumerate().map(|(symbol, words)| format!("{symbol} = '{words}'\n")));
        text
    }

    /// One order for each unit but most that have a standing order, after its `faction` line; a stance; and a build.
    pub fn orders(&self, rng: &mut Rng, world: &World) -> Vec<String> {
        let mut orders = Vec::new();
        for (unit, _) in world.units() {
            if !world.ties().standing.contains_key(&unit) || rng.u8(..4) == 0 {
                orders.push(self.order(rng, world, unit));
            }
        }
        let (faction, toward) = (pick(rng, &FACTIONS), pick(rng, &FACTIONS));
        orders.push(format!("faction {faction}\nstance {toward} {}\n", pick(rng, &["war", "neutral", "allied"])));
        if world.rules().mechanics.building.is_some() {
            let is_own =
                |place: &Place| world.owner(*place).is_some_and(|owner| world.faction(owner).id.as_str() == faction);
            let site = rng.choice(world.board().places().filter(is_own).collect::<Vec<_>>()).unwrap_or(Place(0));
            let troops = pick(rng, self.units).replace(" = ", "=");
            orders.push(format!("faction {faction}\nbuild {} {troops}\n", world.board().name(site)));
        }
        rng.shuffle(&mut orders);
        orders
    }

    fn order(&self, rng: &mut Rng, world: &World, id: UnitId) -> String {
        let (unit, board) = (world.unit(id), world.board());
        let near = |rng: &mut Rng, radius| pick(rng, &board.disc(unit.at, radius)).0;
        let other = |rng: &mut Rng, radius| {
            let around = board.disc(unit.at, radius).into_iter().flat_map(|(place, _)| world.standing(place));
            world.unit(pick(rng, &around.chain([id]).collect::<Vec<_>>()))
        };
        let lifts = offers(Lens::of(world, unit.faction), id);
        let action = match rng.u8(..12) {
            0..8 if !lifts.is_empty() => {
                let lift = &lifts[rng.usize(..lifts.len())];
                let (passenger, to): (_, Place) = (&world.unit(lift.passenger).id, pick(rng, &lift.places));
                match lift.kind {
                    LiftKind::Load => format!("load {passenger}"),
                    LiftKind::Unload | LiftKind::Assault => format!("unload {passenger} {}", board.name(to)),
                    LiftKind::Airlift => format!("airlift {passenger} {}", board.name(to)),
                    LiftKind::Airdrop => format!("airdrop {passenger} {}", board.name(to)),
                }
            }
            0 => format!("standing move {}{}", board.name(near(rng, 9)), pick(rng, self.paces)),
            1 if rng.bool() => format!("standing pursue {}", other(rng, 3).id),
            1..3 => format!("move {}{}", board.name(near(rng, 4)), pick(rng, self.paces)),
            3..6 if board.grid().is_none() => format!("go {}", board.name(near(rng, 1))),
            3..6 => {
                let steps: Vec<_> = (0..rng.usize(1..6)).map(|_| pick(rng, board.directions()).word()).collect();
                format!("go {}{}", steps.join(" "), pick(rng, self.paces))
            }
            roll if (8..11).contains(&roll) && !self.verbs.is_empty() => pick(rng, self.verbs)
                .replace("UNIT", other(rng, 0).id.as_str())
                .replace("PLACE", &board.name(near(rng, 2))),
            6..9 if world.rules().mechanics.pursuit.is_some() => format!("pursue {}", other(rng, 5).id),
            6..9 => format!("attack {}", board.name(other(rng, 2).at)),

            9 => format!("merge {}", other(rng, 0).id),
            10 => {
                let troop = pick(rng, &unit.troops.iter().collect::<Vec<_>>()).0;
                format!("split {} {}=1", rng.lowercase(), world.rules().vocabulary.troop(troop).word)
            }
            _ => format!("unload {} {}", other(rng, 1).id, board.name(near(rng, 1))),
        };
        format!("faction {}\n{} {action}\n", world.faction(unit.faction).id, unit.id)
    }

    /// Plays random campaigns, and shows `inspect` each turn's world and orders before they meet.
    pub fn campaigns(&self, seeds: u64, fog: bool, mut inspect: impl FnMut(&mut Rng, &World, &[String])) {
        for seed in 0..seeds {
            println!("{}, seed {seed}", self.ruleset);
            let mut rng = Rng::with_seed(seed);
            let mut world = playing::world(&self.scenario(&mut rng, fog));
            for _ in 0..5 {
                let orders = self.orders(&mut rng, &world);
                inspect(&mut rng, &world, &orders);
                world = turn(&world, &orders.concat()).world;
            }
        }
    }
}
