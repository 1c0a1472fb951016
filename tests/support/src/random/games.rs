//! What each game's random worlds and orders are made of.

pub struct Game {
    pub ruleset: &'static str,
    /// Repeated for weight.
    pub(super) terrain: &'static [&'static str],
    pub(super) units: &'static [&'static str],
    pub(super) traits: &'static [&'static str],
    pub(super) paces: &'static [&'static str],
    /// Every faction's.
    pub(super) values: &'static str,
    /// How many units start in one place.
    pub(super) stack: usize,
    /// The game's own orders.
    /// `UNIT` stands for a unit in the same place, `FRIEND` for one of its faction nearby, `PLACE` for a place nearby,
    /// and `FOE` for the nearest with an enemy.
    pub(super) verbs: &'static [&'static str],
    pub(super) grid: &'static str,
    /// Every unit's.
    pub(super) unit_values: &'static str,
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
        "construct road",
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

pub const COUNTERS: Game = Game {
    ruleset: "hex-and-counter",
    terrain: &["clear", "clear", "clear", "woods", "hills", "town", "marsh", "water"],
    units: &["infantry = 1", "militia = 1", "cavalry = 1", "armour = 1"],
    traits: &[""],
    values: "",
    verbs: &["attack FOE", "attack FOE with FRIEND", "advance"],
    ..LIVE
};

pub const FORCES: Game = Game {
    ruleset: "world-war",
    terrain: &["land", "land", "land factory", "sea", "sea"],
    units: &[
        "infantry = 2",
        "infantry = 2, artillery = 1, armour = 1",
        "fighter = 2",
        "bomber = 1",
        "armour = 2, fighter = 1",
        "transport = 2, destroyer = 1",
        "carrier = 1, submarine = 2",
    ],
    traits: &[""],
    verbs: &["attack FOE", "attack FOE with FRIEND", "attack FOE break-off=1", "lose armour", "merge UNIT"],
    grid: "territories",
    ..LIVE
};

pub const GAMES: &[&Game] =
    &[&LIVE, &SEALED, &SEALED_WITH_CARRIERS, &HYBRID, &POOLED, &PERCENTAGES, &TERRITORIES, &COUNTERS, &FORCES];

pub(super) const FACTIONS: [&str; 3] = ["red", "blue", "green"];
