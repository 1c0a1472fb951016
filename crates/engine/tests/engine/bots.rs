//! Bots at play: they march, carry and fight, with orders that stand, from what they may know.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use daymarch_engine::mechanics::building::Building;
use daymarch_engine::mechanics::troop_dice::TroopDice;
use daymarch_engine::model::{Means, Origin, Troops, Words};
use daymarch_engine::state::Parts;
use daymarch_engine::turn::Resolution;
use daymarch_engine::{
    Board, Command, Dice, Fact, FactionId, Id, Job, Lens, Order, Outcome, Reason, Unit, World, turn,
};
use daymarch_formats::games::{GAMES, Game, find_ruleset};
use daymarch_formats::generate::{Recipe, generate};
use daymarch_formats::orders::{Author, Intake};
use daymarch_formats::{RulesetChoice, Scenario, Source};
use daymarch_test_support::repository::root;

const SEEDS: [u64; 5] = [1, 2, 3, 4, 5];

fn read(source: &Source) -> Scenario {
    Scenario::read(source, &|name| find_ruleset(name, Path::new("."))).unwrap_or_else(|defects| panic!("{defects}"))
}

fn demo(game: &str) -> Scenario {
    read(&Game::find(game).unwrap().demo())
}

/// Whether losses can be made good.
fn builds(world: &World) -> bool {
    world.rules().get::<Building>().is_some()
}

/// Turn after turn, with bots for every faction.
fn turns_of(scenario: Scenario, seed: u64) -> impl Iterator<Item = Resolution> {
    let dice = Dice::from_seed(seed);
    let first = daymarch_bots::play_turn(scenario.begin(dice), dice);
    std::iter::successors(Some(first), move |turn| Some(daymarch_bots::play_turn(turn.world.clone(), dice)))
}

/// The first ten.
fn campaign(scenario: Scenario, seed: u64) -> Vec<Resolution> {
    turns_of(scenario, seed).take(10).collect()
}

fn demo_campaigns() -> impl Iterator<Item = Vec<Resolution>> {
    GAMES.iter().flat_map(|game| SEEDS.map(|seed| campaign(demo(game.id), seed)))
}

/// The kinds of thing that happened.
fn deeds(turns: &[Resolution]) -> BTreeSet<&'static str> {
    let facts = turns.iter().flat_map(|turn| &turn.events).map(|event| &event.fact);
    let deeds = facts.flat_map(|fact| match fact {
        Fact::Moved { means: Means::March, .. } => vec!["march"],
        Fact::Moved { means: Means::Landing, .. } => vec!["landing"],
        Fact::Moved { means: Means::Airlift { .. } | Means::Airdrop { .. }, .. } => vec!["flight"],
        Fact::Moved { means: Means::Advance, .. } => vec!["advance"],
        Fact::Raised { .. } => vec!["build"],
        Fact::Boarded { .. } => vec!["load"],
        Fact::Captured { .. } => vec!["capture"],
        Fact::Fought(battle) => vec!["battle", battle.kind.word()],
        _ => vec![],
    });
    deeds.collect()
}

#[track_caller]
fn assert_deeds(turns: &[Resolution], expected: &[&str]) {
    let done = deeds(turns);
    assert!(expected.iter().all(|deed| done.contains(deed)), "expected {expected:?}, but saw {done:?}");
}

#[track_caller]
fn assert_few_are_refused(turns: &[Resolution]) {
    let verdicts: Vec<_> = turns.iter().flat_map(|turn| &turn.verdicts).collect();
    let refused: Vec<_> = verdicts.iter().filter(|verdict| verdict.ruling.outcome == Outcome::Refused).collect();
    assert!(refused.len() * 50 <= verdicts.len(), "of {} orders: {refused:#?}", verdicts.len());
}

#[test]
fn demos_are_sound_and_the_orders_that_they_suggest_stand() {
    for game in GAMES {
        let (source, scenario) = (game.demo(), demo(game.id));
        assert_eq!((&scenario.warnings[..], scenario.seed), (&[][..], None));
        let suggested: Vec<_> = source.text.lines().filter_map(|line| line.strip_prefix("#   ")).collect();
        let hint = scenario.aim.briefing.rsplit(": ").next().unwrap();
        assert!(scenario.aim.victory.is_some() && suggested.iter().any(|line| line.starts_with(&format!("{hint} "))));
        let world = scenario.begin(Dice::from_seed(1));
        let mut intake = Intake::new(None, 1, Author::Faction(world.faction(FactionId(0)).id.clone()));
        intake.add_text(&Source::new("header", &suggested.join("\n")));
        assert!(world.has_fog() && !intake.commands.is_empty() && intake.refused.is_empty());
        for verdict in turn::check(&world, intake.commands) {
            assert!(verdict.ruling.reason.is_none(), "{verdict:?}");
        }
    }
}

#[test]
fn demos_come_to_blows_early_and_nobody_is_wiped_out_soon() {
    for turns in demo_campaigns() {
        assert_deeds(&turns[..3], &["march", "battle"]);
        assert_few_are_refused(&turns);
        // A war is shorter where losses cannot be made good, or battles are fought to the last troop.
        let is_short = !builds(&turns[0].world) || turns[0].world.rules().get::<TroopDice>().is_some();
        let world = &turns[if is_short { 3 } else { 9 }].world;
        assert!(world.factions().all(|faction| world.units_of(faction).next().is_some()));
    }
}

#[test]
fn bots_cross_the_strait_by_sea_and_air() {
    for seed in SEEDS {
        assert_deeds(&campaign(demo("peoples-tactics"), seed), &["load", "landing", "flight", "strike", "capture"]);
    }
}

#[test]
fn bots_march_carry_and_fight_on_generated_worlds() {
    for (game, carrying) in
        [("peoples-tactics", &["load", "landing", "flight"][..]), ("medokh", &[]), ("old-world", &[])]
    {
        let mut all = Vec::new();
        for seed in SEEDS {
            let recipe = Recipe { ruleset: game.into(), width: 50, height: 36, factions: 4, units: 48, seed };
            let turns = campaign(read(&Source::new("generated", &generate(&recipe).unwrap())), seed);
            assert_deeds(&turns, &["march", "battle"]);
            assert_few_are_refused(&turns);
            all.extend(turns);
        }
        // Not every world has a sea worth crossing.
        assert_deeds(&all, carrying);
    }
}

#[test]
fn enemies_that_start_far_out_of_sight_find_each_other() {
    for (game, ground, troops) in [("peoples-tactics", "grass", "tank = 3"), ("medokh", "plains", "regiment = 3")] {
        let rows = vec!["g ".repeat(36); 30];
        let text = format!(
            r#"ruleset = "{game}"
            map = {{ grid = "hex", rows = {rows:?}, legend = {{ g = "{ground}" }} }}
            faction = [{{ id = "us", stance = {{ them = "war" }} }}, {{ id = "them" }}]
            unit = [
                {{ id = "1", faction = "us", at = "3,6", troops = {{ {troops} }} }},
                {{ id = "2", faction = "them", at = "33,22", troops = {{ {troops} }} }},
            ]"#
        );
        for seed in SEEDS {
            assert_deeds(&campaign(read(&Source::new("plain", &text)), seed), &["battle"]);
        }
    }
}

#[test]
fn a_turn_numbers_its_orders_by_faction_and_as_a_whole() {
    for game in GAMES {
        let verdicts = &campaign(demo(game.id), 1)[0].verdicts;
        assert!(verdicts.is_sorted_by(|a, b| a.origin.ordinal < b.origin.ordinal));
        for plan in verdicts.chunk_by(|a, b| a.faction == b.faction) {
            assert!(
                (1..).zip(plan).all(|(line, verdict)| (&*verdict.origin.file, verdict.origin.line) == ("bot", line))
            );
        }
    }
}

#[test]
fn every_planned_order_reads_back_as_itself() {
    for Resolution { world, .. } in demo_campaigns().flatten() {
        let plans: Vec<_> = world.factions().flat_map(|faction| daymarch_bots::plan(&world, faction)).collect();
        let mut intake = Intake::new(None, world.turn(), Author::Anyone);
        intake.add_text(&Source::new("bot", &plans.iter().map(Order::to_string).collect::<Vec<_>>().join("\n")));
        assert_eq!(intake.commands.into_iter().map(|command| command.order).collect::<Vec<_>>(), plans);
    }
}

/// A world with nothing in it that a faction does not know of: no unseen units, no morale or
/// traits of seen ones, and featureless ground wherever it has not explored.
fn as_known_to(world: &World, faction: FactionId) -> World {
    let (lens, true_board) = (Lens::of(world, faction), world.board());
    let ground = |place| Some(if lens.knows(place) { true_board.terrain(place) } else { Words::only(0) });
    let terrain: Vec<_> = true_board.places().map(ground).collect();
    let mut board = Board::new(&world.rules().vocabulary, true_board.shape().clone(), &terrain);
    for (a, b, edge) in true_board.edges().filter(|(a, b, _)| lens.knows(*a) && lens.knows(*b)) {
        board.lay(a, b, edge);
    }
    let defaults = &world.rules().vocabulary.unit_values;
    let units = world.slots().map(|(id, unit)| match unit.faction == faction {
        true => unit.clone(),
        false => Unit {
            troops: if lens.sees_unit(id) { unit.troops.clone() } else { Troops::default() },
            traits: lens.traits(unit),
            values: defaults.iter().map(|value| value.default).collect(),
            ..unit.clone()
        },
    });
    let knowledge = |other| if other == faction { world.knowledge(faction).clone() } else { Default::default() };
    World::new(Parts {
        sparse: world.sparse().clone(),
        rules: Arc::new(world.rules().clone()),
        board,
        fog: true,
        turn: world.turn(),
        factions: world.factions().map(|faction| world.faction(faction).clone()).collect(),
        knowledge: world.factions().map(knowledge).collect(),
        owners: true_board.places().map(|place| lens.owner(place)).collect(),
        units: units.collect(),
    })
}

#[test]
fn what_a_faction_cannot_know_does_not_change_its_plan() {
    for Resolution { world, .. } in demo_campaigns().flatten() {
        for faction in world.factions() {
            assert_eq!(
                daymarch_bots::plan(&as_known_to(&world, faction), faction),
                daymarch_bots::plan(&world, faction)
            );
        }
    }
}

/// What the bot orders unit 1 to do on a strip of land, whose first place is its faction's.
fn first_order(ruleset: &str, legend: &str, row: &str, units: &str) -> Option<String> {
    let text = format!(
        r#"ruleset = "{ruleset}"
        fog = false
        map = {{ grid = "hex", rows = ["{row}"], legend = {{ {legend} }} }}
        faction = [{{ id = "us", owns = ["0,0"], stance = {{ them = "war" }} }}, {{ id = "them" }}]
        unit = [{units}]"#
    );
    let world = read(&Source::new("strip", &text)).begin(Dice::from_seed(1));
    let plan = daymarch_bots::plan(&world, world.find_faction(&Id::new("us")).unwrap());
    plan.iter().find_map(|order| order.to_string().strip_prefix("1 ").map(String::from))
}

#[test]
fn an_army_pursues_the_weak_shuns_the_strong_flees_and_rests() {
    let order = |own: &str, enemy: u32| {
        let units = format!(
            r#"{{ id = "1", faction = "us", at = "5,0", troops = {{ regiment = 10 }}, {own} }},
            {{ id = "2", faction = "them", at = "8,0", troops = {{ regiment = {enemy} }} }}"#
        );
        first_order("medokh", r#"T = "plains town", p = "plains""#, "T p p p p p p p p", &units).unwrap()
    };
    assert_eq!(order("traits = []", 5), "pursue 2");
    assert_eq!(order("traits = []", 50), "go ne pace=cautious");
    assert_eq!(order(r#"traits = ["routing"]"#, 5), "go nw sw nw sw nw");
    assert_eq!(order("values = { fatigue = 80 }", 5), "hold");
}

#[test]
fn a_pool_of_orders_buys_several_moves_and_an_attack() {
    let plan = |orders: u32, row: &str| {
        let text = format!(
            r#"ruleset = "old-world"
            fog = false
            map = {{ grid = "hex", layout = "odd-r", rows = ["{row}"], legend = {{ g = "flat", c = "coast" }} }}
            faction = [
                {{ id = "us", owns = ["0,0..6,0"], stance.them = "war", values.orders = {orders} }},
                {{ id = "them" }},
            ]
            unit = [
                {{ id = "1", faction = "us", at = "0,0", troops.warrior = 1 }},
                {{ id = "2", faction = "them", at = "7,0", troops.warrior = 1 }},
            ]"#
        );
        let world = read(&Source::new("strip", &text)).begin(Dice::from_seed(1));
        daymarch_bots::plan(&world, FactionId(0)).iter().map(Order::to_string).collect::<Vec<_>>()
    };
    assert_eq!(plan(4, "g g g g g g g g"), ["1 go e e e e e e", "1 attack 7,0"]);
    assert_eq!(plan(2, "g g g g g g g g"), ["1 go e e e e"]);
    assert_eq!(plan(2, "g c c c c c g g"), ["1 go e e e e e e", "1 attack 7,0"]);
}

#[test]
fn a_fleet_storms_a_weak_shore_but_not_a_strong_one() {
    let order = |defenders: u32| {
        let units = format!(
            r#"{{ id = "1", faction = "us", at = "1,0", troops = {{ cargoship = 1 }} }},
            {{ id = "2", faction = "us", aboard = "1", troops = {{ infantry = 50 }} }},
            {{ id = "3", faction = "them", at = "2,0", troops = {{ infantry = {defenders} }} }}"#
        );
        first_order("peoples-tactics", r#"g = "grass", s = "sea""#, "g s g", &units).map(|action| action.to_string())
    };
    assert_eq!(order(10).as_deref(), Some("unload 2 2,0"));
    assert_ne!(order(100).as_deref(), Some("unload 2 2,0"));
}

#[test]
fn bots_build_in_every_game_until_upkeep_takes_their_income() {
    // The ground of two places, what they pay together, and the price of the troop that the bot starts with.
    let games = [
        ("peoples-tactics", "town", 10, "infantry", 1),
        ("medokh", "plains city", 10, "regiment", 3),
        ("conquer", "flat good supply-center", 520, "infantry", 10),
    ];
    for (game, ground, income, troop, price) in games {
        let text = format!(
            r#"ruleset = "{game}"
            map = {{ grid = "hex", rows = ["t t"], legend = {{ t = "{ground}" }} }}
            faction = [{{ id = "us", owns = ["0,0", "1,0"] }}]
            unit = [{{ id = "1", faction = "us", at = "0,0", troops = {{ {troop} = {} }} }}]"#,
            10 * income / price
        );
        let (start, dice) = (read(&Source::new("home", &text)).begin(Dice::from_seed(1)), Dice::from_seed(1));
        let end = (0..40).fold(start, |world, _| daymarch_bots::play_turn(world, dice).world);
        let worth: u64 = end.units().map(|(_, unit)| unit.troops.size() * price).sum();
        // At 4% of upkeep the gap to 25 turns of income shrinks by 4% a turn, from 15 to 3. Some money is still saved.
        assert!((19 * income..=25 * income).contains(&worth), "{game}: {worth}");
    }
}

#[test]
fn bots_replace_their_losses_in_every_demo_of_a_game_that_builds() {
    for game in GAMES {
        let turns: Vec<_> = turns_of(demo(game.id), 1).take(20).collect();
        assert_eq!(deeds(&turns).contains("build"), builds(&turns[0].world), "{}", game.id);
    }
}

/// The games whose bots pick their battles by the odds.
const BY_ODDS: [&str; 2] = ["hex-and-counter", "world-war"];

fn small_world(ruleset: RulesetChoice, seed: u64) -> Recipe {
    Recipe { ruleset, width: 22, height: 16, factions: 2, units: 24, seed }
}

fn generated(game: &str, seed: u64) -> Scenario {
    read(&Source::new("generated", &generate(&small_world(game.into(), seed)).unwrap()))
}

fn first_factions_plan(world: &World) -> Vec<Command> {
    let commands = (0..).zip(daymarch_bots::plan(world, FactionId(0))).map(|(ordinal, order)| Command {
        faction: Some(world.faction(FactionId(0)).id.clone()),
        order,
        origin: Origin { ordinal, ..Origin::default() },
    });
    commands.collect()
}

/// Turns in which a bot plays the first faction, and nobody else gives an order.
fn against_the_idle(scenario: Scenario, seed: u64) -> impl Iterator<Item = Resolution> {
    let dice = Dice::from_seed(seed);
    let play = move |world: World| Job::whole_turn(&world.rules().turn, first_factions_plan(&world)).play(world, dice);
    std::iter::successors(Some(play(scenario.begin(dice))), move |turn| Some(play(turn.world.clone())))
}

fn has_enemy_units(world: &World) -> bool {
    world.units().any(|(_, unit)| world.are_enemies(FactionId(0), unit.faction))
}

#[test]
fn a_bot_destroys_a_player_who_does_nothing() {
    for game in BY_ODDS {
        for scenario in [demo(game), generated(game, 1), generated(game, 2)] {
            assert!(against_the_idle(scenario, 1).take(120).any(|turn| !has_enemy_units(&turn.world)), "{game}");
        }
    }
}

#[test]
fn bots_attack_together_with_no_order_refused_and_no_aircraft_stranded() {
    for (game, seed) in BY_ODDS.into_iter().flat_map(|game| SEEDS.map(|seed| (game, seed))) {
        for turns in [campaign(demo(game), seed), campaign(generated(game, seed), seed)] {
            assert_deeds(&turns, &["march", "attack", "capture"]);
            let mut verdicts = turns.iter().flat_map(|turn| &turn.verdicts);
            assert_eq!(verdicts.find(|verdict| verdict.ruling.outcome == Outcome::Refused), None);
            let mut events = turns.iter().flat_map(|turn| &turn.events);
            assert!(events.any(|event| matches!(&event.fact, Fact::Fought(battle) if battle.attackers.len() > 1)));
            for Resolution { world, events, .. } in &turns {
                let ship = world.rules().vocabulary.find_troop("carrier");
                let sinks = |troops: &Troops| ship.is_some_and(|ship| troops.count(ship) > 0);
                let deck_is_lost =
                    events.iter().any(|event| matches!(&event.fact, Fact::Lost { troops, .. } if sinks(troops)));
                assert!(deck_is_lost || events.iter().all(|event| event.cause != Reason::NoLanding));
            }
        }
    }
}

fn plan_of(scenario: Scenario) -> Vec<String> {
    daymarch_bots::plan(&scenario.begin(Dice::from_seed(1)), FactionId(0)).iter().map(Order::to_string).collect()
}

#[test]
fn counters_move_up_and_attack_only_at_good_odds_and_advance_when_they_cannot_fail() {
    let plan = |ground: &str, second: &str| {
        let text = format!(
            r#"ruleset = "hex-and-counter"
            map = {{ grid = "hex", rows = [". . {ground}"], legend = {{ "." = "clear", m = "mountain" }} }}
            faction = [{{ id = "us", stance.them = "war" }}, {{ id = "them" }}]
            unit = [
                {{ id = "1", faction = "us", at = "1,0", troops.infantry = 1 }},
                {{ id = "2", faction = "us", at = "0,0", troops.{second} = 1 }},
                {{ id = "3", faction = "them", at = "2,0", troops.artillery = 1 }},
            ]"#
        );
        plan_of(read(&Source::new("strip", &text)))
    };
    // 12 against 2 always clears the hex, and 5 against 2 does so four times in six. 5 against 6 is 1:2.
    assert_eq!(plan(".", "armour"), ["2 go se", "1 attack 2,0 with 2", "2 advance"]);
    assert_eq!(plan(".", "militia"), ["2 go se", "1 attack 2,0 with 2"]);
    assert!(plan("m", "militia").iter().all(|order| !order.contains("attack")));
}

/// A world war on a row of territories, named from `a` on. Each is its terrain and its owner, and land pays 3.
fn row_of_territories(places: &[(&str, &str)], treasury: u32, units: &str) -> Scenario {
    let ids = || ('a'..='z').map(String::from).zip(places);
    let territories = ids().zip('b'..).enumerate().map(|(nth, ((id, (terrain, _)), next))| {
        let borders = Vec::from_iter((nth + 1 < places.len()).then(|| next.to_string()));
        let value = if *terrain == "sea" { 0 } else { 3 };
        format!(r#"{{ id = "{id}", terrain = "{terrain}", value = {value}, borders = {borders:?} }}"#)
    });
    let owns = |faction| ids().filter(|(_, (_, owner))| *owner == faction).map(|(id, _)| id).collect::<Vec<_>>();
    let text = format!(
        r#"ruleset = "world-war"
        fog = false
        map = {{ grid = "territories", territory = [{}] }}
        faction = [
            {{ id = "us", stance.them = "war", owns = {:?}, values.treasury = {treasury} }},
            {{ id = "them", owns = {:?} }},
        ]
        unit = [{units}]"#,
        territories.collect::<Vec<_>>().join(", "),
        owns("us"),
        owns("them"),
    );
    read(&Source::new("row", &text))
}

#[test]
fn aircraft_strike_only_where_they_can_land_afterwards() {
    let strikes = |seas: usize| {
        let places = [vec![("land", "us")], vec![("sea", ""); seas]].concat();
        let far = ('a'..).nth(seas).unwrap();
        let units = format!(
            r#"{{ id = "1", faction = "us", at = "a", troops.fighter = 3 }},
            {{ id = "2", faction = "them", at = "{far}", troops.transport = 1 }}"#
        );
        plan_of(row_of_territories(&places, 0, &units)).contains(&format!("1 attack {far}"))
    };
    // A fighter has four moves, for the way out and the way back.
    assert_eq!([1, 2, 3, 4].map(strikes), [true, true, false, false]);
}

#[test]
fn a_threatened_factory_keeps_a_garrison_while_one_troop_takes_empty_ground() {
    let places = [("land", "them"), ("land factory", "us"), ("land", "them")];
    let left_at_home = |infantry: u32| {
        let units = format!(
            r#"{{ id = "1", faction = "us", at = "b", troops.infantry = {infantry} }},
            {{ id = "2", faction = "them", at = "c", troops.infantry = 8 }}"#
        );
        let world = against_the_idle(row_of_territories(&places, 0, &units), 1).next().unwrap().world;
        let [empty, home] = ["a", "b"].map(|place| world.board().find(place).unwrap());
        (world.standing(home).map(|unit| world.unit(unit).troops.size()).sum::<u64>(), world.owner(empty))
    };
    // It takes four infantry to match an attack of 8.
    assert_eq!(left_at_home(4), (4, Some(FactionId(1))));
    assert_eq!(left_at_home(5), (4, Some(FactionId(0))));
}

#[test]
fn a_bot_on_an_island_builds_transports_and_storms_the_other() {
    let places = [("land factory", "us"), ("sea", ""), ("sea", ""), ("sea", ""), ("sea", ""), ("land", "them")];
    let units = r#"{ id = "1", faction = "us", at = "a", troops.infantry = 4 },
        { id = "2", faction = "them", at = "f", troops.infantry = 3 }"#;
    for seed in SEEDS {
        let turns: Vec<_> = against_the_idle(row_of_territories(&places, 60, units), seed).take(60).collect();
        assert_deeds(&turns, &["build", "load", "landing", "capture"]);
        assert!(!has_enemy_units(&turns[59].world));
    }
}

#[test]
fn a_factory_spends_its_money_on_a_mix_of_troops_and_on_no_ships_inland() {
    let places = [("land factory", "us"), ("land", "us"), ("land", "them")];
    let world = against_the_idle(row_of_territories(&places, 120, ""), 1).next().unwrap().world;
    let vocabulary = &world.rules().vocabulary;
    let built: Troops = world.units().flat_map(|(_, unit)| unit.troops.iter()).collect();
    let count = |word| built.count(vocabulary.find_troop(word).unwrap());
    assert!(["infantry", "artillery", "armour"].into_iter().all(|word| count(word) > 0), "{}", built.show(vocabulary));
    assert!(count("fighter") + count("bomber") > 0 && count("transport") == 0);
    // Less is left than the cheapest troop costs.
    assert!(built.total(vocabulary, |troop| troop.price) > 120 - 3);
}

#[test]
fn bots_play_the_variations_with_orders_that_pass_the_check() {
    for folder in std::fs::read_dir(root().join("games/variations")).unwrap() {
        let path = folder.unwrap().path().join("ruleset.toml");
        let rules = find_ruleset(path.to_str().unwrap(), root()).unwrap();
        let text = generate(&small_world(RulesetChoice::read(&rules, None).unwrap(), 1)).unwrap();
        let scenario = Scenario::read(&Source::new("generated", &text), &|_| Ok(rules.clone())).unwrap();
        let turns: Vec<_> = turns_of(scenario, 1).take(30).collect();
        assert_deeds(&turns, &["march", "battle", "build"]);
        // What the enemy does at the same time may still thwart a sealed order.
        for Resolution { world, .. } in &turns {
            let verdicts = turn::check(world, first_factions_plan(world));
            assert_eq!(verdicts.iter().find(|verdict| verdict.ruling.outcome == Outcome::Refused), None, "{path:?}");
        }
    }
}
