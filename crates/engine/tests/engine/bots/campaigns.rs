//! Bots over many turns of whole games.

use super::*;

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

#[test]
fn a_bot_conquers_a_player_who_does_nothing_in_every_game() {
    for game in GAMES {
        // The second world has a town on an island.
        [1, 22].into_iter().for_each(|seed| _ = conquest(generated(game.id, seed), 120));
    }
}

#[test]
fn a_bot_at_peace_makes_war_on_its_weaker_neighbour_from_turn_ten_but_never_on_a_friend() {
    let declarations = |stance: &str| {
        let text = format!(
            r#"ruleset = "peoples-tactics"
            map = {{ grid = "hex", rows = [". . . . ."], legend = {{ "." = "grass" }} }}
            faction = [{{ id = "us", stance.weak = "{stance}" }}, {{ id = "weak" }}, {{ id = "strong" }}]
            unit = [
                {{ id = "1", faction = "us", at = "2,0", troops.infantry = 20 }},
                {{ id = "2", faction = "weak", at = "1,0", troops.infantry = 5 }},
                {{ id = "3", faction = "strong", at = "3,0", troops.infantry = 9 }},
            ]"#
        );
        let turns: Vec<_> = against_the_idle(read(&Source::new("peace", &text)), 1).take(10).collect();
        [&turns[..9], &turns[9..]].map(|turns| orders(turns).join("; "))
    };
    assert_eq!(declarations("neutral"), ["", "stance weak war"]);
    assert_eq!(declarations("allied"), ["", "stance strong war"]);
}
