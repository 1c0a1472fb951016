//! Rulesets made of random mixes of mechanics. A scenario names one as `mix-SEED`.

use daymarch_formats::{Defect, Source, ruleset};
use fastrand::Rng;

use super::games::{Game, LIVE};

/// What every mix has. No line of it may be refused.
const FRAME: &str = r#"id = "mix"
boards = ["flat-hex", "square", "territories"]
clause = [{ id = "M", says = "Anything." }]
terrain = [{ required = true, words = { grass = {}, wood = {}, sea = {} } }, { words = { town = {} } }]
traits = [{ of = "unit", words = ["routing", "anchored", "flying"] }, { of = "unit", words = ["dug-in"], chosen = true }]
values.unit = { hp = { default = 10 }, morale = { default = 100 }, tired = {}, strain = {}, rout = {}, stores = { default = 1 }, hunger = {}, power = { default = 50 } }
values.faction = { treasury = {}, resolve = {}, orders = { default = 9 } }
values.place = { siege = {}, neutrals = {} }
season = [{ word = "winter", turns = ["2..3"], every = 4 }]
troops.foot = { element = "land", class = "foot", moves = 3, attack = 2, defence = 3, «weight = 1» «price = 3» «toughness = 2» «stamina = 2» «hits = ["land", "air"]» }
troops.horse = { element = "land", class = "horse", moves = 5, attack = 3, defence = 2, «weight = 2» «price = 5» «stamina = 3» }
troops.ship = { element = "sea", class = "ship", moves = 4, attack = 2, defence = 2, «carries = 9» «price = 8» «hits = "sea"» }
troops.plane = { element = "air", class = "plane", moves = 6, attack = 4, defence = 1, «carries = 4» «price = 9» }
"#;

/// Each is taken or left by chance. So is what stands in « », and of what stands in ‹ › one choice is taken.
const MECHANICS: &str = r#"mixes = [["land", "air"]]
pace = [{ word = "walk", rule = "M", «fatigue = 5» }, { word = "run", rule = "M", percent = 150, «fatigue = 20» }]
occupancy = { rule = "M", closed-by = ‹"enemy"|["enemy", "neutral"]|["enemy", "neutral", "ally"]›, «crossed-by = [{ mover = "air" }]» }
stacking = { rule = "M", limit = ‹2|3›, «crossed-by = []» }
contact = { rule = "M" }
swaps = { rule = "M" }
zones = { rule = "M", exerted-by = [‹|{ mover = "land" }|{ trait = "dug-in" }›], «ignored-by = [{ class = "horse" }]» «bars = false» «across-rivers = true» «water = "sea"» }
blockade = { rule = "M", pin-rule = "M", stops = [{ mover = "land" }], walls = "town", garrison = "dug-in", strength = 5 }
flanking = { rule = "M", posts = "town", post-strength = 2, chance = 50, huge = 3, huge-chance = 80 }
pursuit = { rule = "M", chase-rule = "M", pace = "run", range = 4, evasion = 25 }
order-pool = { rule = "M", orders = "orders", fatigue-rule = "M", forced-rule = "M", forced-stock = "treasury", forced-price = 5, forced-orders = 2 }
groups = { rule = "M", leaders = [{ class = "horse" }], members = [{ mover = "land" }], bonus = 1 }
changes = { rule = "M", cost = 10, fixed = "dug-in", fixed-cost = 25 }
teleport = { rule = "M", casters = [], targets = [{ mover = "land" }], power = "power", troops-a-point = 5, chance = 80, closed = [] }
carriage = { rule = "M", landing-rule = "M", carriers = [{ mover = "sea" }], passengers = [{ mover = "land" }], cost = ‹0|1›, «assault = 60» «limit = 4, limit-rule = "M"» }
airlift = { rule = "M", carriers = [{ mover = "air" }], passengers = [{ mover = "land" }], needs = 1, landing-rule = "M", lands = [], drop-rule = "M", droppable = "foot" }
aircraft = { rule = "M", fliers = [{ not = { mover = ["land", "sea"] } }], «decks = { ship = 1 }, deck-users = "plane"» }
attack = { rule = "M", «strikers = [{ mover = "air" }], strike-rule = "M"» «needs-points = false» «once-a-place = true» «enters = true» «ends-moves = true» «advance = ‹"always"|"optional"›» «beaten = ‹"stay"|"withdraw"|"destroyed"›» }
encounters = { rule = "M", «range = 0» «beaten = ‹"retreat"|"withdraw"›» «advance = "always"» }
pitched = { rule = "M", «losses = 40» «table-above = 10» «sea = "sea"» «beaten = "retreat"» }
combat = { rule = "M", rounds = 4, lethality = 20, breaks-at = 40, annihilation = ‹0|80›, «morale = "morale"» «fatigue = "tired"» }
duel = { rule = "M", health = "hp", damage = 4, «answer = 50» }
odds-table = { rule = "M", «settles = ‹"attack"|"encounter"›» columns = { "1:2" = ["AE", "AR", "NE"], "2:1" = ["EX", "DR", "DE"] }, results = { NE = {}, AE = { attacker-loses = 100 }, AR = { attacker-retreats = 1 }, EX = { defender-loses = 100, exchange = true }, DR = { defender-retreats = 2 }, DE = { defender-loses = 50 } } }
troop-dice = { rule = "M", sides = 8, «rounds = 2» «first = "horse"» «morale = "morale"» }
support = { rule = "M", by = "horse", for = "foot", attack = 1, defence = 1 }
losses = { rule = "M", order = ‹"weakest"|"listed"›, chosen = true }
ambush = { rule = "M", strength = 30, losses = 20, shock = 20 }
rout = { rule = "M", trait = "routing", turns = "rout", heavy = 50, desertion = 10, «attacks = 30» }
retreat = { rule = "M", refuge-rule = "M", harry-rule = "M", cavalry = "horse", harry = 20 }
siege = { rule = "M", fortress = "town", value = "siege", turns = 2 }
neutrals = { rule = "M", meeting-rule = "M", value = "neutrals", troop = "foot" }
holding = { rule = "M", loss-rule = "M", land = ["grass", "wood"] }
conquest = { rule = "M", settlements = "town" }
occupation = { rule = "M", takes = [{ mover = "land" }], strength = 4, «cities = "town", radius = 2» }
building = { rule = "M", treasury = "treasury", income = { town = 2 }, «waits = true» «upkeep = 10» }
supply = { rule = "M", hunger-rule = "M", sources = "town", closed = "sea", range = 5, forage = 2, stores = "stores", hunger = "hunger", desertion = 20 }
fatigue = { rule = "M", value = "tired", strain = "strain", rest = 10 }
scouting = { rule = "M", by-distance = [100, 80, 50], limit = 8, per-observer-size = 1, per-target-size = 2, per-skill = 1, least = 5, most = 95 }
boon = { rule = "M", at = [{ terrain = "town" }], ‹faction-value = "orders"|place-value = "siege"|value = "power"›, amount = 2 }
works = { rule = "M", kinds = [{ terrain = ‹"town"|"wood"›, «at = [{ mover = "land" }]» }] }
market = { rule = "M", wares = [{ ‹trait = ["anchored", "flying"]|value = "power", amount = 5|faction-value = "orders", amount = 1›, price = { treasury = 20 } }] }
defeat = { rule = "M", bases = "town", «turns = 2, value = "resolve"» }"#;

const BASIC_RULES: &str = r#"when = [{ mover = "land" }], base = { grass = 1, wood = 2 }
when = [{ mover = "sea" }], base = { sea = 1 }
when = [{ mover = "air" }, { not = { mover = "land" } }], override = 1
sight = 2"#;

const RULES: &str = r#"when = [{ mover = "air" }, { terrain = "sea" }], no-stop = "CANNOT_STOP"
when = [{ mover = "land" }, { owner = ["enemy", "nobody"] }], captures = true
when = [{ mover = "land" }, { edge = "river" }], extra = 1
when = [{ zone = "in" }], ‹halts = true|surcharge = 1|no-stop = "CANNOT_STOP"›
when = [{ zone = "from" }], surcharge = 1
when = [{ terrain = "town" }, { not = { owner = "own" } }], halts = true
when = [{ season = "winter" }, { mover = "land" }], scale = 2
when = [{ not = { season = "winter" } }], sight = 3
when = [{ ‹terrain = "wood"|edge = "river"|owner = "own"› }], ‹defence = 200|attack = 50|exposure = 150›
when = [{ terrain = "wood" }], hides = 30"#;

const PHASES: &str = "income build muster load airlift march «attack march» unload attack naval-battle retreat neutrals \
                      battle capture supply upkeep scouting";

/// Makes the choices that a text leaves open. `after` follows each optional part that is kept.
fn choose(rng: &mut Rng, text: &str, after: &str) -> String {
    let mut text = text.to_owned();
    for (open, close) in [('‹', '›'), ('«', '»')] {
        while let Some((before, rest)) = text.split_once(open) {
            let (inner, rest) = rest.split_once(close).unwrap();
            let chosen = match open {
                '‹' => rng.choice(Vec::from_iter(inner.split('|'))).unwrap().to_owned(),
                _ if rng.bool() => format!("{inner}{after}"),
                _ => String::new(),
            };
            text = [before, &chosen, rest].concat();
        }
    }
    text
}

/// A mix as first written, with each thing that might be refused on a line of its own.
fn draft(seed: u64) -> Vec<String> {
    let rng = &mut Rng::with_seed(seed);
    let mut text = choose(rng, &FRAME.replace('«', "\n«").replace('»', "»\n"), ",");
    text += &choose(rng, "turn.mode = ‹\"sealed\"|\"sealed\"|\"together\"|\"in-sequence\"›\n", "");
    text +=
        &choose(rng, "movement = { rule = \"M\", «shortfall = ‹\"enter-if-any-left\"|\"enter-if-unmoved\"›» }\n", "");
    let density = rng.u8(3..7);
    for mechanic in MECHANICS.lines() {
        if rng.u8(..10) < density {
            text += &(choose(rng, mechanic, ",") + "\n");
        }
    }
    let phases: String = choose(rng, PHASES, "").split_whitespace().map(|phase| format!("\"{phase}\",\n")).collect();
    let optional: Vec<_> = RULES.lines().filter(|_| rng.bool()).collect();
    let rule = |rule| format!("{{ id = \"M\", says = \"\", {} }},\n", choose(rng, rule, ""));
    let rules: String = BASIC_RULES.lines().chain(optional).map(rule).collect();
    format!("{text}turn.phases = [\n{phases}]\nrule = [\n{rules}]").lines().map(str::to_owned).collect()
}

/// A mix that is valid, and all that was refused on the way there. As a designer might, it strikes out each line that
/// `validate` names, until none is named.
pub fn mix(seed: u64) -> (Source, Vec<Defect>) {
    let (mut lines, mut refusals) = (draft(seed), Vec::new());
    loop {
        let source = Source::new(format!("mix-{seed}"), &lines.join("\n"));
        let Err(defects) = ruleset::read(&source) else { return (source, refusals) };
        for defect in &defects.0 {
            assert!(defect.line > 0 && !defect.message.contains("TOML"), "{defect}\n{}", source.text);
            lines[defect.line as usize - 1].clear();
        }
        assert_ne!(lines.join("\n"), source.text, "{defects}");
        refusals.extend(defects.0);
    }
}

impl Game {
    /// The worlds and orders for a [mix].
    pub fn mix(seed: u64) -> Self {
        Self {
            ruleset: format!("mix-{seed}").leak(),
            terrain: &["grass", "grass", "grass", "grass", "wood", "grass town", "sea", "sea"],
            units: &["foot = 3", "foot = 6, horse = 2", "horse = 2", "foot = 1", "ship = 2", "plane = 2"],
            traits: &["", "", "", "'dug-in'", "'routing'"],
            verbs: &[
                "attack FOE",
                "attack FOE",
                "attack FOE with FRIEND",
                "attack FOE with FRIEND break-off=1",
                "advance",
                "lose horse",
                "retreat",
                "sally",
                "force-march",
                "buy flying",
                "buy power",
                "buy orders",
                "construct town",
                "construct wood",
                "set dug-in",
                "group UNIT",
                "merge UNIT",
                "split a foot=1",
                "move PLACE pace=run",
                "pursue FRIEND",
                "cast teleport UNIT PLACE",
            ],
            grid: ["hex", "hex", "square", "territories"][seed as usize % 4],
            ..LIVE
        }
    }
}
