//! News for people: names, losses, captures and money; counters; and the final map.

use serde_json::json;

use crate::rig::{PLAINS, Shell};

/// The Old World's warriors do 6 damage to their equals, which have 20 hit points.
pub const DUEL: &str = "ruleset = 'old-world'
    seed = 1
    faction = [{ id = 'red', name = 'The West', stance.blue = 'war', values.training = 120 }, { id = 'blue' }]
    unit = [
      { id = 1, faction = 'red', at = '0,0', troops.warrior = 1, name = 'Spears', values.hit-points = 5 },
      { id = 2, faction = 'red', at = '2,0', troops.warrior = 1 },
      { id = 7, faction = 'blue', at = '1,0', troops.warrior = 1, name = 'Levy' },
    ]
    map = { grid = 'hex', layout = 'odd-r', rows = ['. . .'], legend = { '.' = 'flat' } }";

const SHIRES: &str = "ruleset = 'napoleonic'
    seed = 1
    fog = false
    faction = [
      { id = 'red', name = 'The Marches', owns = ['a'], stance.blue = 'war', values.treasury = 40 },
      { id = 'blue', name = 'Fells', owns = ['b', 'c', 'd'], values.treasury = 7 },
    ]
    unit = [
      { id = 1, faction = 'red', at = 'a', troops.infantry = 48, name = 'Home Guard' },
      { id = 2, faction = 'red', at = 'a', troops.infantry = 1, name = 'Vanguard' },
      { id = 3, faction = 'red', at = 'a', troops.infantry = 1 },
      { id = 9, faction = 'blue', at = 'd', troops.infantry = 1 },
    ]
    [map]
    grid = 'territories'
    roads = [['a', 'b']]
    rivers = [['a', 'c']]
    territory = [
      { id = 'a', name = 'Ashby', terrain = 'land', value = 6, borders = ['b', 'c'] },
      { id = 'b', name = 'Brook End', terrain = 'land' },
      { id = 'c', name = 'Crag', terrain = 'land', borders = ['d'] },
      { id = 'd', name = 'Dale', terrain = 'land' },
    ]";

#[track_caller]
pub fn assert_says(text: &str, phrases: &[&str]) {
    phrases.iter().for_each(|phrase| assert!(text.contains(phrase), "no `{phrase}` in:\n{text}"));
}

/// A campaign in which the first faction has played a turn, and the seats' tokens.
fn played(scenario: &str, orders: &str) -> (Shell, Vec<String>) {
    let shell = Shell::with_server();
    let seats = shell.create(scenario, "");
    shell.submit(&seats[0], orders).expect(0);
    shell.host("campaign resolve c --defaults").expect(0);
    (shell, seats)
}

#[test]
fn a_report_says_by_name_what_was_taken_earned_and_spent() {
    let orders = "faction red\n2 move b\n3 move c\nbuild a infantry=9";
    let (shell, seats) = played(SHIRES, orders);
    // Ashby pays 6, and 50 infantry at a price of 1 cost 4% of that.
    let news = [
        "The Marches took Brook End and Crag from Fells.",
        "The Marches took in 6 and paid 2 in upkeep, leaving 44 in the treasury.",
        "The Marches spent 9 on a new unit, leaving 35 in the treasury.",
        "Infantry (red-1-1) was built at Ashby, with 9 infantry.",
        "Vanguard (2) reaches Brook End",
    ];
    for (token, command) in
        [(&*seats[0], "report c"), (&seats[0], "report c --html"), ("", "resolve c.toml --orders sent.orders")]
    {
        assert_says(&shell.run_as(token, command).expect(0).out, &news);
    }
    let (own, theirs) = (shell.run_as(&seats[0], "report c").out, shell.run_as(&seats[1], "report c").out);
    assert!(!own.contains("treasury=") && !theirs.contains("spent"), "{own}{theirs}");
    assert_says(&theirs, &news[..1]);
}

#[test]
fn a_report_and_a_view_of_territories_list_roads_rivers_and_treasuries() {
    let shell = Shell::with_server();
    let seats = shell.create(&SHIRES.replace("fog = false", ""), "");
    let (master, player) = (shell.host("view c").expect(0).out, shell.run_as(&seats[0], "view c").expect(0).out);
    for text in [&master, &player, &shell.run_as(&seats[0], "report c").expect(0).out] {
        assert_says(text, &["borders b c; roads to b; rivers toward c", "treasury 40"]);
    }
    assert!(master.contains("treasury 7") && !player.contains("treasury 7"), "{master}{player}");
}

#[test]
fn a_hit_is_told_with_the_health_left_which_counters_show_to_their_owner() {
    let (shell, seats) = played(DUEL, "1 attack 1,0");
    for (seat, command) in seats.iter().flat_map(|seat| [(seat, "report c"), (seat, "report c --html")]) {
        let told = shell.run_as(seat, command).expect(0).out;
        assert_says(&told, &["Spears (1) hit Levy (7) at 1,0 for 6, leaving 14 of 20"]);
    }
    let units = &shell.run_as(&seats[0], "view c --json").json(0)["units"];
    assert_eq!(
        [&units[0]["health"], &units[0]["fullHealth"], &units[2]["health"]],
        [&json!(5), &json!(20), &json!(null)]
    );
    assert_eq!(units[1]["title"], "Warrior (2)");

    // A bar is 24 wide.
    shell.run("render c.toml --as red -o map.svg").expect(0);
    let bars: Vec<_> = shell
        .read("map.svg")
        .split("class=\"health\" d=\"")
        .skip(1)
        .map(|bar| bar.split(['h', '"']).nth(1).unwrap().to_owned())
        .collect();
    assert_eq!(bars[..2], ["6", "24"]);
    assert_eq!(bars.len(), 3, "the third is the legend's, and the enemy has none");
}

#[test]
fn losses_are_told_as_so_many_of_so_many() {
    let shell = Shell::with_server();
    let seats = shell.create(PLAINS, "");
    shell.write("e", "unit 1 troops regiment-=5\nremove unit 2");
    shell.host("campaign edit c e").expect(0);
    shell.host("campaign resolve c").expect(0);
    let news = ["Старая гвардия (1) lost 5 of its 12 regiments", "Regiments (2), with 3 regiments, was removed"];
    assert_says(&shell.run_as(&seats[0], "report c").expect(0).out, &news);
}

#[test]
fn built_units_have_counters_that_differ() {
    let scenario = PLAINS.replace("owns = [\"0,1\"],", "owns = [\"0,1\"], values.treasury = 6,");
    let scenario = scenario.replace("\"red\"", "\"the-marches\"");
    let (shell, seats) = played(&scenario, "build 0,1 regiment=1\nbuild 0,1 regiment=1");
    assert_says(&shell.run_as(&seats[0], "report c --html").expect(0).out, &[">1.1</text>", ">1.2</text>"]);
}

#[test]
fn bookkeeping_is_left_out_and_the_loss_of_the_last_base_is_not() {
    let scenario = "ruleset = 'conquer'
        seed = 1
        faction = [{ id = 'red', owns = ['0,0..2,0'] }]
        unit = [{ id = 1, faction = 'red', at = '0,0', troops.infantry = 100 }]
        map = { grid = 'square', rows = ['S S S .'], legend = { S = 'flat good supply-center', '.' = 'flat good' } }";
    let (shell, seats) = played(scenario, "1 hold");
    let report = shell.run_as(&seats[0], "report c --json").json(0);
    let boons: Vec<_> = report["events"].as_array().unwrap().iter().filter(|event| event["reason"] == "BOON").collect();
    let text = shell.run_as(&seats[0], "report c").expect(0).out;
    assert!(boons.iter().any(|boon| boon["routine"] == true) && !text.contains("now has"), "{text}");

    shell.write("e", "place 0,0..2,0 terrain flat good");
    shell.host("campaign edit c e").expect(0);
    shell.host("campaign resolve c").expect(0);
    // It holds out for five turns, of which one has passed.
    for command in ["report c", "report c --html"] {
        let warnings = ["unless it takes one within 4 turns", "must take a supply-center within 4 turns"];
        assert_says(&shell.run_as(&seats[0], command).expect(0).out, &warnings);
    }

    shell.write("e", "remove unit 1");
    shell.host("campaign edit c e").expect(0);
    shell.host("campaign resolve c").expect(0);
    let text = shell.run_as(&seats[0], "report c").expect(0).out;
    assert!(text.contains("Your faction is out") && !text.contains("within"), "{text}");
}

#[test]
fn a_purchase_is_priced_beforehand_and_told_as_what_it_was() {
    let scenario = "ruleset = 'conquer'
        seed = 1
        faction = [{ id = 'red', owns = ['0,0'], values.treasury = 6000 }]
        unit = [{ id = 1, faction = 'red', at = '0,0', troops.wagons = 1 }]
        map = { grid = 'square', rows = ['S .'], legend = { S = 'flat good supply-center', '.' = 'flat good' } }";
    let shell = Shell::with_server();
    let seats = shell.create(scenario, "");
    let ask = |command| shell.run_as(&seats[0], command).expect(0).out;
    let offers =
        ["1 buy materials\n    Costs 200 treasury. Gives 10000 materials.", "1 buy air\n    Costs 5000 treasury."];
    assert_says(&ask("actions c 1"), &offers);

    shell.submit(&seats[0], "1 buy materials\n1 buy air").expect(0);
    assert_says(&ask("view c"), &["What the places in sight hold", "materials 10000", "1 wagon "]);
    shell.submit(&seats[0], "1 construct road").expect(0);
    shell.host("campaign resolve c").expect(0);
    // Five powers cost 5000, so that payment alone does not say which was bought.
    let news = [
        "Wagons (1) buys 10000 materials at 0,0, for 200 treasury.",
        "red spent 200 on materials, leaving 5800 in the treasury.",
        "A purchase added 10000 materials at 0,0, making 10000.",
        "red spent 5000, leaving 800 in the treasury.",
        "red bought the trait air.",
        "constructs a road at 0,0, for 2000 materials.",
        "What the places in sight hold",
    ];
    for command in ["report c", "report c --html"] {
        assert_says(&ask(command), &news);
    }
}

#[test]
fn the_fog_lifts_when_the_campaign_ends_and_no_sooner() {
    let scenario = PLAINS.replace(r#"at = "6,1","#, r#"at = "11,1", name = "Lurkers","#);
    let (shell, seats) = played(&scenario.replace(r#"id = "red","#, r#"id = "red", name = "The Marches","#), "1 hold");
    let shows_them = |command| shell.run_as(&seats[0], command).expect(0).out.contains("Lurkers");
    shell.run_as(&seats[0], "view c --final").fails_with("WRONG_STATE");
    assert!(!shows_them("report c") && !shows_them("report c --html"));

    shell.host("campaign end c --winner red").expect(0);
    assert_says(&shell.run_as(&seats[0], "campaign status c").expect(0).out, &["Won by The Marches."]);
    for command in ["report c", "report c --html"] {
        let told = shell.run_as(&seats[0], command).expect(0).out;
        assert_says(&told, &["The winner is The Marches.", "The final map", "Lurkers"]);
    }
    assert_eq!(["view c --final", "view c", "report c --turn 0"].map(shows_them), [true, false, false]);
}

#[test]
fn a_faction_that_falls_to_a_live_order_is_out_at_once() {
    let shell = Shell::with_server();
    let seats = shell.create(&DUEL.replace("name = 'Levy'", "values.hit-points = 6"), "");
    let attacked = shell.submit(&seats[0], "1 attack 1,0").json(0);
    assert_eq!(attacked["orders"][0]["message"], "Spears (1) does 6 damage to Warrior (7), and destroys it.");
    let status = shell.run_as(&seats[1], "campaign status c --json").json(0);
    assert_eq!((&status["turn"], &status["out"]), (&json!(1), &json!(["blue"])));
    shell.host("campaign resolve c").expect(0);
    let fall = ["The faction blue is out of the game."];
    assert_says(&shell.run_as(&seats[0], "report c").expect(0).out, &fall);
    shell.write("o", "faction red\n1 attack 1,0");
    assert_says(&shell.run("resolve c.toml --orders o").expect(0).out, &fall);
}
