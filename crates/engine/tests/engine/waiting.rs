//! Battles that are put off, in games that bots play: what is locked stays as it is, and any battle can be fought later.

use daymarch_bots::plan;
use daymarch_engine::model::{Answers, Origin};
use daymarch_engine::turn::{check, enter_result, waiting_questions};
use daymarch_engine::{Command, FactionId, Job, Outcome, Place, Unit, World};
use daymarch_formats::games::Game;
use daymarch_formats::{Scenario, Source, edits, ruleset};
use daymarch_test_support::playing::{dice, edit, edited, unit, world};

/// Plays a job as a campaign does that puts off every battle.
fn put_off(mut world: World, mut job: Job) -> World {
    let answers = Answers { defaults: true, table_above: Some(0), put_off: true, ..Answers::default() };
    while let Some(task) = job.task() {
        let played = task.phase.play(world, &task.commands, dice(), &answers);
        world = played.world;
        job.advance(played.then);
    }
    world
}

fn bots_turn(mut world: World) -> World {
    let (rules, mut sealed) = (world.rules().turn.clone(), Vec::new());
    for faction in world.factions() {
        let id = Some(world.faction(faction).id.clone());
        let command =
            |(ordinal, order)| Command { faction: id.clone(), order, origin: Origin { ordinal, ..Origin::default() } };
        let commands: Vec<_> = (sealed.len() as u32..).zip(plan(&world, faction)).map(command).collect();
        let refused = check(&world, commands.clone()).into_iter().find(|one| one.ruling.outcome == Outcome::Refused);
        assert!(refused.is_none() || world.waiting_battles().next().is_none(), "{refused:?}");
        match rules.mode.is_live() {
            true => world = put_off(world, Job::live(commands)),
            false => sealed.extend(commands),
        }
    }
    put_off(world, Job::turn_end(&rules, sealed))
}

/// The locked units, and each place of their field with its owner.
type Held = (Vec<Unit>, Vec<(Place, Option<FactionId>)>);

fn held(world: &World, question: &str) -> Held {
    let battle = world.find_waiting(question).unwrap();
    let units = battle.locked.iter().map(|unit| world.unit(*unit).clone());
    (units.collect(), battle.field.iter().map(|place| (*place, world.owner(*place))).collect())
}

/// A built-in game's demo, with a table added if it has none.
fn demo_with_a_table(id: &str) -> World {
    let game = Game::find(id).unwrap();
    let rules = ruleset::read(&game.ruleset()).unwrap();
    let table = format!("id = 'tabled'\nextends = '{id}'\npitched = {{ rule = 'ALL-9', table-above = 0 }}");
    let source = if rules.has("pitched") { game.ruleset() } else { Source::new("tabled", &table) };
    Scenario::read(&game.demo(), &|_| Ok(source.clone())).unwrap().begin(dice())
}

#[test]
fn nothing_happens_to_what_a_waiting_battle_holds_and_bots_play_around_it() {
    for game in ["napoleonic", "medokh"] {
        let (mut world, mut fought) = (demo_with_a_table(game), 0);
        for _ in 0..12 {
            let (before, asked) = (world.clone(), waiting_questions(&world));
            assert_eq!(asked.len(), world.waiting_battles().count());
            world = bots_turn(world);
            for question in asked.iter().map(|question| &question.id) {
                assert_eq!(held(&before, question), held(&world, question), "{game}: {question}");
            }
            for question in asked.iter().map(|question| &question.id) {
                let entered = enter_result(world.clone(), question, "die", dice()).unwrap();
                entered.events.iter().for_each(|event| world.apply(&event.fact));
                assert_eq!((world.hash(), world.find_waiting(question)), (entered.world.hash(), None));
                fought += 1;
            }
        }
        assert!(fought > 0, "{game}: no battle was put off");
    }
}

/// France's 1 and Russia's 2 are locked at Mainz.
fn mainz() -> World {
    let start = world(
        "ruleset = 'napoleonic'
        map.grid = 'territories'
        map.territory = [{ id = 'metz', terrain = 'land', borders = ['mainz'] }, { id = 'mainz', terrain = 'land' }]
        faction = [{ id = 'france', stance = { russia = 'war' } }, { id = 'russia', owns = ['mainz'] }]
        unit = [
            { id = 1, faction = 'france', at = 'mainz', troops = { infantry = 8 } },
            { id = 2, faction = 'russia', at = 'mainz', troops = { infantry = 5 } },
        ]",
    );
    put_off(start.clone(), Job::turn_end(&start.rules().turn, Vec::new()))
}

#[test]
fn an_edit_can_change_a_locked_units_troops_but_not_take_it_out_of_its_battle() {
    for line in ["remove unit 1", "unit 1 at metz", "unit 1 faction russia"] {
        let defects = edit(&mainz(), &format!("unit 2 troops infantry=6\n{line}")).err().unwrap().0;
        assert_eq!((defects[0].line, defects[0].message.contains("First answer `1-battle-mainz`")), (2, true));
    }
    let reinforced = edited(&mainz(), "unit 2 troops infantry+=4");
    let world = enter_result(reinforced, "1-battle-mainz", "winner=russia 2:infantry=7", dice()).unwrap().world;
    assert_eq!(unit(&world, "2").troops.size(), 2);
}

#[test]
fn a_waiting_battle_is_in_the_hash_and_outlasts_rules_that_can_fight_it() {
    let called_off = enter_result(mainz(), "1-battle-mainz", "cancel", dice()).unwrap().world;
    assert_ne!(called_off.hash(), mainz().hash());

    let revise = |text: &str| edits::revise(mainz(), &Source::new("rules", text), dice());
    let revised = revise("id = 'guns'\nextends = 'napoleonic'\ntroops.infantry.attack = 2").ok().unwrap().world;
    let sheet = waiting_questions(&revised).remove(0).sheet.unwrap();
    assert_eq!(sheet.attackers[0].strength, 1600);
    let defects = revise(&Game::find("world-war").unwrap().ruleset().text).err().unwrap();
    assert!(defects.to_string().contains("The battle `1-battle-mainz` waits"), "{defects}");
}
