//! The orders that could be added to a draft.

use daymarch_engine::model::Phase;
use daymarch_engine::play::Choice;
use daymarch_engine::turn::Drafted;
use daymarch_engine::{FactionId, Id, Outcome, World, turn};
use daymarch_test_support::playing::{commands, world};
use daymarch_test_support::random::GAMES;

const RED: FactionId = FactionId(0);

/// A galley lies beside its passenger, three hexes of sea from the other shore.
const STRAIT: &str = "ruleset = '../../variations/medokh-with-ships/ruleset.toml'
    fog = false
    faction = [{ id = 'red', owns = ['0,0'], values.treasury = 10 }]
    unit = [
      { id = 1, faction = 'red', at = '0,0', troops.regiment = 4 },
      { id = 2, faction = 'red', at = '1,0', troops.galley = 1 },
    ]
    [map]
    grid = 'hex'
    rows = ['C ~ ~ ~ . .']
    legend = { C = 'plains city', '.' = 'plains', '~' = 'sea' }";

fn drafted<'w>(world: &'w World, draft: &str) -> Drafted<'w> {
    Drafted::new(world, RED, commands(world, &format!("faction red\n{draft}")))
}

/// Those of one kind, each with its places.
fn listed(world: &World, choices: Vec<Choice>, kind: &str) -> Vec<String> {
    let shown = |choice: Choice| {
        let mut places: Vec<_> = choice.places.iter().map(|place| world.board().name(*place).to_string()).collect();
        places.sort();
        choice.template.replace("{place}", &places.join("|"))
    };
    choices.into_iter().filter(|choice| choice.example.verb.name == kind).map(shown).collect()
}

#[test]
fn loading_sailing_and_landing_are_each_offered_once_the_draft_leads_there() {
    let world = world(STRAIT);
    let offered = |draft, unit, kind| listed(&world, drafted(&world, draft).choices(Some(&Id::new(unit))), kind);
    let lifts = |draft, kind| listed(&world, drafted(&world, draft).lifts(&Id::new("1")), kind);
    assert_eq!([offered("", "2", "load"), lifts("", "load")], [["2 load 1"]; 2]);
    assert!(offered("", "2", "unload").is_empty());

    assert_eq!(offered("2 load 1", "2", "unload"), ["2 unload 1 0,0"]);
    assert!(offered("2 load 1", "2", "load").is_empty() && offered("2 load 1", "1", "move").is_empty());

    let sailing = "2 load 1\n2 move 3,0";
    assert_eq!([offered(sailing, "2", "unload"), lifts(sailing, "unload")], [["2 unload 1 4,0"]; 2]);
    // A new march replaces the old, and loading comes before either.
    assert_eq!(offered(sailing, "2", "move")[0], "2 move 2,0|3,0");
    assert_eq!(offered("2 move 3,0", "2", "load"), ["2 load 1"]);
    assert!(offered("2 load 1\n2 move 3,0\n2 unload 1 4,0", "2", "unload").is_empty());
}

#[test]
fn a_unit_that_the_draft_makes_can_be_ordered_and_builds_share_the_money() {
    let world = world(STRAIT);
    let split = drafted(&world, "1 split a regiment=1");
    assert_eq!(listed(&world, split.lifts(&Id::new("1-a")), "load"), ["2 load 1-a"]);
    assert_eq!(listed(&world, split.choices(Some(&Id::new("1-a"))), "hold"), ["1-a hold"]);

    let most = |draft| {
        let build = drafted(&world, draft).choices(None).into_iter().find(|one| one.example.verb.name == "build");
        build.unwrap().limits.into_iter().find(|limit| limit.word == "regiment").unwrap().most
    };
    assert_eq!(most("build 0,0 regiment=2"), most("") - 2);
}

#[test]
fn nothing_is_offered_that_would_undo_an_order_of_a_later_phase() {
    let world = world(&STRAIT.replace("'C ~ ~ ~ . .'", "'C ~ ~ ~ . .', '. ~ ~ ~ . .'"));
    let loads = |draft| listed(&world, drafted(&world, draft).choices(Some(&Id::new("2"))), "load");
    assert_eq!(loads("2 move 3,0"), ["2 load 1"]);
    assert!(loads("1 move 0,1").is_empty());
}

#[test]
fn whatever_is_offered_passes_a_check_at_the_end_of_the_draft() {
    for game in GAMES {
        game.campaigns(2, true, |rng, world, orders| {
            let mut draft = commands(world, &orders.concat());
            draft.retain(|command| command.faction.as_ref().is_some_and(|id| id.as_str() == "red") && rng.bool());
            let drafted = Drafted::new(world, RED, draft.clone());
            let units = world.units_of(RED).filter(|_| rng.bool()).map(|unit| &world.unit(unit).id);
            let choices = units.flat_map(|unit| [drafted.choices(Some(unit)), drafted.lifts(unit)]).flatten();
            for Choice { example, .. } in choices.chain(drafted.choices(None)) {
                let is_replaced = |phase| phase == Phase::March && !world.rules().turn.mode.is_live();
                let kept = draft.iter().map(|command| &command.order).filter(|order| {
                    !(order.unit == example.unit && is_replaced(order.verb.phase) && is_replaced(example.verb.phase))
                });
                let text: String = kept.chain([&example]).map(|order| format!("{order}\n")).collect();
                let verdicts = turn::check(world, commands(world, &format!("faction red\n{text}")));
                let last = &verdicts.last().unwrap().ruling;
                assert_ne!(last.outcome, Outcome::Refused, "{}:\n{text}{last:?}", game.ruleset);
            }
        });
    }
}
