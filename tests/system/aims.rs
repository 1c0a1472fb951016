//! Briefings, victory, standings, and factions that are out.

use daymarch_api::pieces::next_update;
use daymarch_api::v1::CampaignState;
use serde_json::{Value, json};

use crate::news::assert_says;
use crate::records::export;
use crate::rig::{Embedded, PLAINS, Shell};

/// Three factions with a unit each.
const THREE: &str = "ruleset = 'hex-and-counter'
    seed = 1
    faction = [{ id = 'red', stance.blue = 'war' }, { id = 'blue' }, { id = 'green' }]
    unit = [
      { id = 1, faction = 'red', at = '0,0', troops.armour = 1 },
      { id = 2, faction = 'blue', at = '4,0', troops.militia = 1 },
      { id = 3, faction = 'green', at = '9,0', troops.militia = 1 },
    ]
    map = { grid = 'hex', rows = ['. . . . . . . . . .'], legend = { '.' = 'clear' } }";

fn briefed() -> String {
    let own = PLAINS.replace("id = \"blue\",", "id = \"blue\", briefing = 'Wait for winter.',");
    format!("briefing = 'Hold the plain.'\nvictory = ['conquest', 'last-turn=2']\n{own}")
}

#[test]
fn a_factions_briefing_is_its_own_and_outlasts_an_export() {
    let (here, there) = (Shell::with_server(), Shell::with_server());
    let seats = here.create(&briefed(), "");
    for command in ["campaign status c", "campaign status c --json", "report c", "report c --html"] {
        for (seat, is_blue) in seats.iter().zip([false, true]) {
            let told = here.run_as(seat, command).expect(0).out;
            assert!(told.contains("Hold the plain.") && told.contains("when turn 2 ends"), "{told}");
            assert_eq!(told.contains("Wait for winter."), is_blue, "{command}");
        }
    }
    there.write("c.export", export(&here));
    there.host("campaign import c.export").expect(0);
    let status = there.status();
    assert_eq!(status["briefing"], "Hold the plain.");
    assert_eq!(status["factionBriefings"], json!({"blue": "Wait for winter."}));
}

#[test]
fn a_scenarios_victory_ends_play_unless_it_is_overridden() {
    for (option, last) in [("", Some(2)), ("--victory last-turn=1", Some(1)), ("--victory none", None)] {
        let shell = Shell::with_server();
        shell.create(&briefed(), option);
        (0..last.unwrap_or(3)).for_each(|_| _ = shell.host("campaign resolve c").expect(0));
        assert_eq!(shell.host("campaign status c --json").json(0)["ending"]["turn"], json!(last));
        let simulate = format!("simulate c.toml --turns 3 {option}");
        let played = shell.run(&format!("{simulate} --json")).json(0);
        assert_eq!((&played["turns"], &played["ending"]["turn"]), (&json!(last.unwrap_or(3)), &json!(last)));
        assert_eq!(played["ending"]["winners"].is_array(), last.is_some());
        assert_eq!(shell.run(&simulate).expect(0).out.contains("The game is over."), last.is_some());
    }
}

#[test]
fn a_bad_condition_is_a_defect() {
    let shell = Shell::new();
    for (condition, words) in [("glory", "no condition of victory"), ("own=99,9", "99,9")] {
        shell.write("s.toml", format!("victory = ['{condition}']\n{PLAINS}"));
        shell.run("validate s.toml").fails_with(words);
    }
}

#[test]
fn standings_count_what_the_caller_knows_now_and_knew_after_each_turn() {
    let shell = Shell::with_server();
    let seats = shell.create(&PLAINS.replace("at = \"6,1\"", "at = \"11,1\""), "");
    shell.host("campaign resolve c").expect(0);
    let red = json!({"faction": "red", "rank": 1, "places": 1, "bases": 1, "income": "5", "units": 2, "troops": "15"});
    let blue =
        json!({"faction": "blue", "rank": 2, "places": 1, "bases": 1, "income": "5", "units": 1, "troops": "10"});
    assert_eq!(shell.host("standings c --json").json(0)["standings"], json!([red, blue]));
    let known = shell.run_as(&seats[0], "standings c --json").json(0);
    assert_eq!(
        known["standings"],
        json!([red, {"faction": "blue", "rank": 2, "bases": 0, "income": "0", "partial": true}])
    );
    assert_eq!(known["history"], json!([{"standings": [red]}, {"turn": 1, "standings": [red]}]));
    assert_says(
        &shell.run_as(&seats[0], "standings c").expect(0).out,
        &["Bases  Income", "as you knew them then", "red 1/15"],
    );

    shell.host("campaign end c").expect(0);
    let unveiled = shell.run_as(&seats[0], "standings c --json").json(0);
    assert_eq!([&unveiled["standings"], &unveiled["history"][1]["standings"]], [&json!([red, blue]); 2]);
}

#[test]
fn a_faction_that_is_out_is_told_so_and_loses_its_go() {
    let shell = Shell::with_server();
    let seats = shell.create(THREE, "--goes in-sequence");
    shell.write("fall.edits", "remove unit 2");
    shell.host("campaign edit c fall.edits").expect(0);
    assert_eq!(shell.run_as(&seats[0], "ready c --json").json(0)["go"], "green");
    assert_eq!(shell.run_as(&seats[1], "ready c --json").json(0)["go"], "green");
    shell.run_as(&seats[2], "ready c").expect(0);
    let status = shell.status();
    assert_eq!((&status["turn"], &status["out"], &status["ending"]), (&json!(2), &json!(["blue"]), &Value::Null));
    for command in ["campaign status c", "report c", "report c --html"] {
        let told = |seat: &str| shell.run_as(seat, command).expect(0).out.contains("Your faction is out");
        assert_eq!((told(&seats[0]), told(&seats[1])), (false, true), "{command}");
    }
    for command in ["report c", "report c --html"] {
        let told = shell.run_as(&seats[2], command).expect(0).out;
        assert_eq!(told.matches("The faction blue is out of the game.").count(), 1, "{told}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_turn_after_the_last_is_never_shown_as_open() {
    let services = Embedded::start().await;
    let host = services.host();
    host.create(&format!("victory = ['last-turn=1']\n{PLAINS}")).await.unwrap();
    let mut updates = host.watch(&host.snapshot(None).await.unwrap().cursor).await.unwrap();
    host.resolve(1).await.unwrap();
    loop {
        let Some(status) = next_update(&mut updates).await.unwrap().status else { continue };
        assert_ne!((status.turn, status.state()), (2, CampaignState::Open));
        if status.ending.is_some() {
            break;
        }
    }
    services.finish().await;
}
