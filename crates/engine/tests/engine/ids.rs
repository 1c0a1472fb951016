//! Ids tell other factions nothing: neither the ones that play makes, nor the ones that it cannot.

use daymarch_engine::turn;
use daymarch_engine::turn::Editor;
use daymarch_engine::{Dice, FactionId, Id, Job, Lens, Outcome, Reason, Unit, Verdict, World};
use daymarch_formats::orders::{Author, Intake};
use daymarch_formats::wording::Worded;
use daymarch_formats::{Source, edits, render};
use daymarch_test_support::playing::{at_once, commands, dice, edit, edited, place, scenario, turn, unit, world};

const RED: FactionId = FactionId(0);
const BLUE: FactionId = FactionId(1);

/// Red sees as far as 3,0. `unit` is the inside of one more unit's table, at the far end.
fn front_text(unit: &str) -> String {
    format!(
        "ruleset = 'peoples-tactics'
        faction = [
            {{ id = 'red', owns = ['0,0..1,0'], values = {{ treasury = 50 }} }},
            {{ id = 'blue', owns = ['3,0..9,0'], values = {{ treasury = 50 }} }},
        ]
        unit = [
            {{ id = 1, faction = 'red', at = '1,0', troops = {{ infantry = 9 }} }},
            {{ id = 9, faction = 'blue', at = '3,0', troops = {{ infantry = 9 }} }},
            {{ {unit}, at = '8,0', troops = {{ infantry = 9 }} }},
        ]
        map = {{ grid = 'hex', layout = 'odd-r', rows = ['t g g t g g g g g t'], legend = {{ g = 'grass', t = 'town' }} }}"
    )
}

fn front() -> World {
    world(&front_text("id = 'old-guard', faction = 'blue'")).with_secret(Dice::from_seed(77))
}

fn shown(world: &World, faction: FactionId) -> Vec<String> {
    let lens = Lens::of(world, faction);
    lens.units().into_iter().map(|unit| lens.id(unit).to_string()).collect()
}

/// The verdicts on orders that red itself gives.
fn by_red(world: &World, orders: &str) -> Vec<Verdict> {
    let mut intake = Intake::new(None, world.turn(), Author::Faction(Id::new("red")));
    intake.add_text(&Source::new("orders", orders));
    Job::live(intake.commands).play(world.clone(), dice()).verdicts
}

/// As a stored campaign may be: a unit of blue's at a place has an id that no scenario or edit can give it.
fn with_stored(world: &World, id: &str, at: &str) -> World {
    let (mut editor, troops) = (Editor::new(world.clone(), dice()), unit(world, "9").troops.clone());
    editor.add_unit(Unit::new(world.rules(), Id::new(id), BLUE, place(world, at), troops));
    editor.finish().0
}

#[test]
fn what_is_built_and_split_out_of_sight_does_not_show_in_what_is_seen() {
    let once = at_once(&front(), "faction blue\nbuild 3,0 infantry=1\n9 split a infantry=1").world;
    let unseen = "build 9,0 infantry=1\nbuild 9,0 infantry=1\nold-guard split a infantry=1";
    let thrice =
        at_once(&front(), &format!("faction blue\n{unseen}\nbuild 3,0 infantry=1\n9 split c infantry=1")).world;
    assert_eq!(shown(&once, RED).len(), 4);
    assert_eq!(shown(&once, RED), shown(&thrice, RED));
    assert_eq!(render::svg(Lens::of(&once, RED), None), render::svg(Lens::of(&thrice, RED), None));
    let choices = |world: &World| turn::unit_choices(world, world.find_unit(&Id::new("1")).unwrap());
    assert_eq!(format!("{:?}", choices(&once)), format!("{:?}", choices(&thrice)));
    assert!(shown(&thrice, BLUE).contains(&"blue-1-3".into()));
}

#[test]
fn an_alias_depends_on_the_secret_and_no_result_does() {
    let play = |secret| turn(&front().with_secret(Dice::from_seed(secret)), "faction blue\nbuild 3,0 infantry=1").world;
    assert_ne!(shown(&play(1), RED), shown(&play(2), RED));
    assert_eq!(play(1).hash(), play(2).hash());
}

#[test]
fn a_faction_pursues_by_the_alias_and_the_game_master_by_either() {
    let world = at_once(&front(), "faction blue\nbuild 3,0 infantry=1").world;
    let alias = shown(&world, RED).pop().unwrap();
    let pursue = |target: &str| by_red(&world, &format!("1 standing pursue {target}")).remove(0).ruling;
    assert_eq!(pursue(&alias).outcome, Outcome::Done);
    for guess in ["blue-1-1", "BLUE-1-1", "\"blue-1-1\""] {
        assert_eq!(pursue(guess), pursue("blue-1-2"));
    }
    for target in ["blue-1-1", &alias] {
        let verdict = at_once(&world, &format!("faction red\n1 standing pursue {target}")).verdicts.remove(0);
        assert_eq!((verdict.text, verdict.ruling), (format!("1 standing pursue {alias}"), pursue(&alias)));
    }
}

#[test]
fn without_fog_every_id_is_shown_and_any_may_be_given() {
    let open = world(&format!("fog = false\n{}", front_text("id = '1-a', faction = 'blue'"))).with_secret(dice());
    let built = at_once(&open, "faction blue\nbuild 3,0 infantry=1").world;
    assert_eq!(shown(&built, RED), ["1", "1-a", "9", "blue-1-1"]);
    assert_eq!(by_red(&open, "1 split a infantry=1")[0].ruling.reason.as_ref().unwrap().0, Reason::IdTaken);
}

#[test]
fn no_scenario_or_edit_gives_a_unit_an_id_that_another_faction_could_make() {
    let claimed =
        [("1-a", "part"), ("1-A-b", "part"), ("1-landed3", "part"), ("red-2-1", "builds"), ("RED-2-1-a", "builds")];
    for (id, why) in claimed {
        let defects = scenario(&front_text(&format!("id = '{id}', faction = 'blue'"))).err().unwrap().to_string();
        assert!(defects.contains(why) && defects.contains(id), "{defects}");
        let add = format!("add unit {id} faction blue at 7,0 troops infantry=1");
        assert!(edit(&front(), &add).err().unwrap().to_string().contains(why), "{id}");
        assert!(edits::replay(front(), &Source::new("stored", &add), dice()).is_ok(), "{id}");
        assert!(scenario(&front_text(&format!("id = '{id}', faction = 'red'"))).unwrap().warnings.is_empty());
    }
    let refusal = |edits: &str| edit(&front(), edits).err().unwrap().to_string();
    assert!(refusal("add unit old faction red at 0,0 troops infantry=1").contains("`old-guard` is named like a part"));
    assert!(
        refusal("add unit green-4-1 faction red at 0,0 troops infantry=1\nadd faction green").contains("`green-4-1`")
    );
    edited(&front(), "add unit 10 faction blue at 7,0 troops infantry=1\nadd faction old");
}

#[test]
fn no_split_takes_an_id_that_is_kept_for_another_factions_builds() {
    let world = edited(&front(), "add unit blue-1 faction red at 0,0 troops infantry=2");
    let built = at_once(&world, "faction blue\nbuild 9,0 infantry=1").world;
    let orders = "blue-1 split 1 infantry=1\nblue-1 split a infantry=1";
    let outcomes: Vec<_> = by_red(&world, orders).iter().map(|verdict| verdict.ruling.outcome).collect();
    assert_eq!(outcomes, [Outcome::Refused, Outcome::Done]);
    assert_eq!(by_red(&world, orders), by_red(&built, orders));
}

#[test]
fn a_unit_that_changes_hands_gets_a_new_id_if_it_needs_one() {
    let world = at_once(&front(), "faction blue\nbuild 9,0 infantry=1\n9 split a infantry=1").world;
    let own = |world: &World| -> Vec<_> {
        world.by_id(world.units_of(RED)).into_iter().map(|unit| world.unit(unit).id.to_string()).collect()
    };
    assert_eq!(own(&edited(&world, "unit old-guard faction red")), ["1", "old-guard"]);
    for id in ["9", "9-a", "blue-1-1"] {
        let handed = edit(&world, &format!("unit {id} faction red\nunit {id} at 0,0")).unwrap();
        assert_eq!(handed.summary[0], format!("Unit {id} belongs to red and has the new id red-1-1."));
        assert_eq!(own(&handed.world), ["1", "red-1-1"]);
        assert_eq!(unit(&handed.world, "red-1-1").at, place(&world, "0,0"));
        assert!(!shown(&handed.world, BLUE).contains(&"red-1-1".into()));
        let outcomes = by_red(&handed.world, &format!("{id} hold\nred-1-1 split a infantry=1\nbuild 0,0 infantry=1"));
        assert_eq!(outcomes[0].ruling.outcome, Outcome::Refused);
        assert!(outcomes[2].ruling.cause.words().starts_with("red-1-2 is built"), "{outcomes:?}");
    }
}

#[test]
fn a_stored_unit_with_such_an_id_shows_in_no_check_and_no_verdict() {
    let orders = "1 split a infantry=2\nbuild 0,0 infantry=1\nbuild 0,0 infantry=1\n1-a move 0,0";
    let answers = |world: &World| {
        let forecast = turn::forecast(world, None, commands(world, &format!("faction red\n{orders}")), |_| true);
        let choices = turn::unit_choices(world, world.find_unit(&Id::new("1")).unwrap());
        format!("{forecast:?} {choices:?} {:?}", by_red(world, orders))
    };
    for id in ["1-a", "red-1-1", "red-1-2"] {
        let stored = with_stored(&front(), id, "7,0");
        assert_eq!(answers(&stored), answers(&front()), "{id}");
        assert_eq!(answers(&edited(&stored, &format!("remove unit {id}"))), answers(&front()), "{id}");

        // Blue's orders for the turn still find the unit.
        let played = turn(&stored, &format!("faction red\n{orders}\nfaction blue\n{id} move 6,0")).world;
        assert_eq!((unit(&played, id).faction, unit(&played, "blue-1-1").at), (RED, place(&played, "6,0")));
    }
}
