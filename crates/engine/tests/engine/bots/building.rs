//! How bots spend.

use super::*;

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
        let worth: u64 =
            end.units().map(|(_, unit)| unit.troops.total(&end.rules().vocabulary, |troop| troop.price)).sum();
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
