//! Which battles bots fight, with what, and how they get out of them.

use super::*;

#[test]
fn bots_attack_together_with_no_order_refused_and_no_aircraft_stranded() {
    for (game, seed) in ["hex-and-counter", "world-war"].into_iter().flat_map(|game| SEEDS.map(|seed| (game, seed))) {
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
fn an_army_marches_on_the_weak_shuns_the_strong_flees_and_rests() {
    let column = |own: &str, enemy: u32| {
        let units = [&*format!("us 5,0 regiment = 10, {own}"), &format!("them 8,0 regiment = {enemy}")];
        let scenario =
            field("medokh", "T = 'plains town', p = 'plains'", &["T p p p p p p p p"], ["owns = '0,0'", ""], &units);
        let world = against_the_idle(scenario, 1).next().unwrap().world;
        world.board().name(world.unit(world.find_unit(&Id::new("1")).unwrap()).at).to_string()
    };
    assert_eq!(column("traits = []", 5), "7,0");
    assert!(column("traits = []", 50).as_str() < "7,0");
    assert_eq!(column("traits = ['routing']", 5), "0,0");
    // Worn out, it still takes a battle that it cannot lose, but not one at the odds that it would have had fresh.
    assert_eq!(column("values.fatigue = 90", 9), "5,0");
}

#[test]
fn a_fresh_army_hurries_to_a_battle_that_is_out_of_its_usual_reach() {
    // Nine hexes of plains cost 27, and a forced march has 30.
    let units = ["us 0,0 regiment = 12", "them 10,0 regiment = 6"];
    let plan = plan_of(field("medokh", "p = 'plains'", &["p p p p p p p p p p p"], ["", ""], &units));
    assert!(matches!(&plan[..], [march] if march.ends_with("pace=forced")), "{plan:?}");
}

#[test]
fn training_buys_the_move_that_brings_a_unit_to_its_foe() {
    // Three moves of two tiles leave a warrior one short.
    let plan = |training: u32| {
        let (values, units) = (format!("values.training = {training}"), ["us 0,0 warrior = 1", "them 8,0 warrior = 1"]);
        plan_of(field("old-world", "f = 'flat'", &["f f f f f f f f f"], [&values, ""], &units))
    };
    assert_eq!([plan(100).remove(0), plan(100).remove(2)], ["1 force-march", "1 attack 8,0"]);
    assert!(plan(99).iter().all(|order| order.starts_with("1 go")));
}

#[test]
fn armies_that_are_too_weak_one_by_one_wait_for_each_other() {
    let units = ["us 6,0 infantry = 30", "us 0,0 infantry = 30", "them 9,0 infantry = 40"];
    let scenario = field("peoples-tactics", "g = 'grass'", &["g g g g g g g g g g"], ["owns = '0,0..8,0'", ""], &units);
    let turns = conquest(scenario, 20);
    let mut facts = turns.iter().flat_map(|turn| &turn.events).map(|event| &event.fact);
    let first = facts.find_map(|fact| if let Fact::Fought(battle) = fact { Some(battle) } else { None }).unwrap();
    assert_eq!(first.attackers.iter().map(|fighter| fighter.troops.size()).sum::<u64>(), 60);
}

#[test]
fn a_town_is_entered_in_the_go_that_clears_it() {
    let units = ["us 0,0 infantry = 100", "them 1,0 infantry = 10"];
    let scenario = field("peoples-tactics", "g = 'grass', T = 'town'", &["g T g"], ["", "owns = '1,0..2,0'"], &units);
    let world = against_the_idle(scenario, 1).next().unwrap().world;
    assert_eq!(world.owner(world.board().find("1,0").unwrap()), Some(FactionId(0)));
}

fn border(terrain: &str, [ours, theirs]: [u32; 2]) -> Scenario {
    let text = format!(
        r#"ruleset = "napoleonic"
        fog = false
        map = {{ grid = "territories", territory = [
            {{ id = "rear", terrain = "land", borders = ["front"] }},
            {{ id = "front", terrain = "land", value = 1, borders = ["abroad"] }},
            {{ id = "abroad", terrain = "{terrain}" }},
        ] }}
        faction = [{{ id = "us", stance.them = "war", owns = ["rear", "front"] }}, {{ id = "them", owns = ["abroad"] }}]
        unit = [
            {{ id = "1", faction = "us", at = "front", troops.infantry = {ours} }},
            {{ id = "2", faction = "them", at = "abroad", troops.infantry = {theirs} }},
            {{ id = "3", faction = "us", at = "rear", troops.infantry = 1 }},
        ]"#
    );
    read(&Source::new("border", &text))
}

#[test]
fn a_siege_is_seen_through() {
    let turns = conquest(border("land fortress", [9, 6]), 3);
    assert!(turns[2].events.iter().any(|event| event.cause == Reason::Surrendered));
}

#[test]
fn a_weak_force_gives_way_to_a_far_stronger_one() {
    let plan = plan_of(border("land", [3, 30]));
    assert!(plan.iter().any(|order| order == "1 go rear" || order == "1 retreat"), "{plan:?}");
}
