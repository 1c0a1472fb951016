//! Bots at play: they march, carry and fight, with orders that stand, from what they may know.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use daymarch_engine::model::Means;
use daymarch_engine::model::Troops;
use daymarch_engine::model::Words;
use daymarch_engine::state::Parts;
use daymarch_engine::turn;
use daymarch_engine::turn::Resolution;
use daymarch_engine::{Board, Dice, Fact, FactionId, Id, Lens, Order, Outcome, Unit, World};
use daymarch_formats::games::{GAMES, Game, find_ruleset};
use daymarch_formats::generate::{Recipe, generate};
use daymarch_formats::orders::{Author, Intake};
use daymarch_formats::{Scenario, Source};

const SEEDS: [u64; 5] = [1, 2, 3, 4, 5];

fn read(source: &Source) -> Scenario {
    Scenario::read(source, &|name| find_ruleset(name, Path::new("."))).unwrap_or_else(|defects| panic!("{defects}"))
}

fn demo(game: &str) -> Scenario {
    read(&Game::find(game).unwrap().demo())
}

/// The first ten turns, with bots for every faction.
fn campaign(scenario: Scenario, seed: u64) -> Vec<Resolution> {
    let dice = Dice::from_seed(seed);
    let first = daymarch_bots::play_turn(scenario.begin(dice), dice);
    std::iter::successors(Some(first), |turn| Some(daymarch_bots::play_turn(turn.world.clone(), dice)))
        .take(10)
        .collect()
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
        let world = scenario.begin(Dice::from_seed(1));
        let suggested: Vec<_> = source.text.lines().filter_map(|line| line.strip_prefix("#   ")).collect();
        let mut intake = Intake::new(None, 1, Author::Faction(world.faction(FactionId(0)).id.clone()));
        intake.add_text(&Source::new("header", &suggested.join("\n")));
        assert!(world.has_fog() && !intake.commands.is_empty() && intake.refused.is_empty());
        for verdict in turn::check(&world, intake.commands) {
            assert!(verdict.ruling.reason.is_none(), "{verdict:?}");
        }
    }
}

#[test]
fn demos_come_to_blows_early_and_nobody_is_wiped_out() {
    for turns in demo_campaigns() {
        assert_deeds(&turns[..3], &["march", "battle"]);
        assert_few_are_refused(&turns);
        let world = &turns[9].world;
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
fn bots_build_in_every_game_until_their_troops_are_worth_twenty_turns_of_income() {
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
        assert!((17 * income..=20 * income).contains(&worth), "{game}: {worth}");
    }
}

#[test]
fn bots_replace_their_losses_in_every_demo() {
    for game in GAMES {
        let dice = Dice::from_seed(1);
        let first = daymarch_bots::play_turn(demo(game.id).begin(dice), dice);
        let turns = std::iter::successors(Some(first), |turn| Some(daymarch_bots::play_turn(turn.world.clone(), dice)));
        let mut events = turns.take(20).flat_map(|turn| turn.events);
        assert!(events.any(|event| matches!(event.fact, Fact::Raised { .. })), "{}", game.id);
    }
}
