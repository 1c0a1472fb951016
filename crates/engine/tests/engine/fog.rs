//! Worlds that differ only in what a faction cannot know give it the same answers.

use daymarch_engine::mechanics::odds::{self, Matchup};
use daymarch_engine::model::Edge;
use daymarch_engine::play::{Mover, lifts, reach, route};
use daymarch_engine::state::{Notice, witnesses};
use daymarch_engine::turn::Editor;
use daymarch_engine::{Fact, FactionId, Id, Lens, Outcome, Place, Reason, UnitId, World, turn};
use daymarch_formats::{Scenario, Source};
use daymarch_test_support::playing::{at_once, commands, dice, edit, edited, place, turn, unit, world};
use daymarch_test_support::random::GAMES;
use fastrand::Rng;

const RED: FactionId = FactionId(0);

/// Every preview that red can ask for. Hidden units are given the last slots, so that slots compare.
fn previews(world: &World, orders: &str) -> Vec<String> {
    let lens = Lens::of(world, RED);
    let mut answers = vec![format!("{:?}", lens.units())];
    for unit in world.units_of(RED) {
        let mover = Mover::new(world, unit, None);
        answers.push(format!("{:?} {:?}", reach(lens, &mover), lifts(lens, unit)));
        answers.extend(world.board().places().map(|goal| format!("{:?}", route(lens, &mover, goal))));
        let matchup = |at| Matchup { attackers: vec![unit], at, break_off: None };
        answers.extend(world.board().places().map(|at| format!("{:?}", odds::odds(lens, &matchup(at), 2))));
    }
    let checked = turn::check(world, commands(world, &format!("faction red\n{orders}")));
    let standing = world.board().places().map(|goal| format!("2 standing move {}", world.board().name(goal)));
    for orders in standing.chain([orders.to_owned()]) {
        let orders = commands(world, &format!("faction red\n{orders}"));
        answers.push(format!("{:?}", turn::forecast(world, None, orders, |_| true)));
    }

    answers.extend(world.units_of(RED).map(|unit| format!("{:?}", turn::unit_choices(world, unit))));
    let draft = turn::Drafted::new(world, RED, commands(world, &format!("faction red\n{orders}")));
    let ids = world.units_of(RED).take(2).map(|unit| &world.unit(unit).id);
    answers.extend(ids.map(|unit| format!("{:?} {:?}", draft.choices(Some(unit)), draft.lifts(unit))));
    // Which factions there are is no secret.
    let choices = turn::faction_choices(world, RED)
        .into_iter()
        .filter(|choice| !["stance", "share"].contains(&choice.example.verb.name));
    answers.push(format!("{:?}", choices.collect::<Vec<_>>()));
    answers.extend(checked.iter().map(|verdict| format!("{verdict:?}")));
    answers
}

fn assert_alike(a: &World, b: &World, orders: &str) {
    for (a, b) in previews(a, orders).into_iter().zip(previews(b, orders)) {
        assert_eq!(a, b);
    }
}

/// Red has explored the first seven columns, and now sees only the first five.
fn strip(roads: &str, hidden: &str) -> World {
    let start = world(&format!(
        "ruleset = 'peoples-tactics'
        faction = [{{ id = 'red', owns = ['0,0..2,0', '9,0'] }}, {{ id = 'blue', stance = {{ red = 'war' }} }}]
        unit = [
            {{ id = 1, faction = 'red', at = '2,0', troops = {{ transporter = 1 }} }},
            {{ id = 2, faction = 'red', at = '0,0', troops = {{ paratrooper = 10 }} }},
            {{ id = 3, faction = 'red', at = '2,0', troops = {{ tank = 1 }} }},
            {{ id = 4, faction = 'red', at = '0,0', troops = {{ bomber = 1 }} }},
            {hidden}
        ]
        [map]
        grid = 'hex'
        rows = ['g g g g g g g m g t']
        legend = {{ g = 'grass', m = 'mountain', t = 'town' }}
        roads = [{roads}]"
    ));
    turn(&start, "1 move 0,0").world
}

const RAIDER: &str = "{ id = 9, faction = 'blue', at = '8,0', troops = { infantry = 5 } }";
const PROBES: &str = "4 attack 5,0\n4 attack 8,0\n1 airdrop 2 5,0\n1 airlift 2 8,0\n9 hold\n2 merge 9\n1 airlift 9 9,0\n\
    3 move 9,0\n3 move 5,0\n2 go se ne se\n4 go se ne se ne se ne se ne\n1 airlift 2 9,0";
const PASS: &str = "['6,0', '7,0', '8,0']";

#[test]
fn an_unseen_enemy_shows_in_no_preview() {
    assert_alike(&strip("", ""), &strip("", RAIDER), PROBES);
}

#[test]
fn an_unseen_road_shows_in_no_preview() {
    assert_alike(&strip("", ""), &strip(PASS, ""), PROBES);
}

#[test]
fn ground_taken_out_of_sight_shows_in_no_preview_and_no_notice() {
    let before = strip(PASS, &RAIDER.replace("infantry", "truck"));
    let raid = at_once(&before, "9 move 6,0\n9 move 5,0");
    assert_eq!(raid.world.owner(before.board().find("5,0").unwrap()), Some(FactionId(1)));
    assert_alike(&before, &raid.world, PROBES);

    let mut world = before;
    for event in &raid.events {
        assert!(witnesses(&world, event).iter().all(|(faction, _)| *faction != RED), "{event:?}");
        world.apply(&event.fact);
    }
}

#[test]
fn edits_out_of_sight_show_in_no_preview_and_no_notice() {
    let before = strip("['4,0', '5,0', '6,0']", RAIDER);
    let edits = "place 5,0 terrain sea\nplace 6,0 terrain town owner blue\nremove road 5,0 6,0\nadd river 5,0 6,0\n\
        add road 6,0 7,0\nunit 9 at 6,0\nadd faction green\nadd unit 90 faction green at 7,0 troops bomber=1";
    let after = edit(&before, edits).unwrap();
    assert_alike(&before, &after.world, PROBES);

    let mut world = before;
    for event in &after.events {
        assert!(witnesses(&world, event).iter().all(|(faction, _)| *faction != RED), "{event:?}");
        world.apply(&event.fact);
    }
}

#[test]
fn a_route_uses_the_remembered_road_and_the_move_pays_the_true_cost() {
    let paved = strip("['2,0', '3,0', '4,0', '5,0', '6,0']", "");
    let world = edited(&paved, "place 3,0..6,0 owner red");
    let world = edited(&edited(&world, "place 5,0..6,0 unowned"), "remove road 5,0 6,0\nplace 6,0 terrain swamp");
    let (lens, goal) = (Lens::of(&world, RED), place(&world, "6,0"));
    let tank = Mover::new(&world, world.find_unit(&Id::new("3")).unwrap(), None);
    // Four steps by road, and a point more for each of the two that are not red's.
    assert_eq!(route(lens, &tank, goal).unwrap().last().unwrap().cost.0, 6);

    let there = turn(&world, "3 move 5,0").world;
    assert_eq!(Lens::of(&there, RED).board().terrain(goal), there.board().terrain(goal));
    assert!(!Lens::of(&there, RED).board().edges_of(goal).road);

    // With points to spare, the tank sets out for the road's end, and finds a swamp that is closed to it.
    let moved = at_once(&edited(&world, "unit 3 troops tank=0 truck=1"), "3 move 6,0");
    assert_eq!(unit(&moved.world, "3").at, place(&world, "5,0"));
    assert_eq!(moved.verdicts[0].ruling.reason.as_ref().unwrap().0, Reason::ClosedTerrain);
}

#[test]
fn a_remembered_place_has_the_turn_in_which_it_was_last_seen() {
    let last_seen = |world: &World, id| Lens::of(world, RED).last_seen(place(world, id));
    // The transporter saw as far as 6,0 until it flew back in turn 1.
    let live = turn(&strip("", ""), "").world;
    assert_eq!(["4,0", "6,0", "7,0"].map(|id| last_seen(&live, id)), [None, Some(1), None]);
    assert_eq!(last_seen(&at_once(&live, "1 move 2,0\n1 move 0,0").world, "6,0"), Some(3));

    let start = world(&format!(
        "ruleset = 'medokh'
        faction = [{{ id = 'red' }}]
        unit = [{{ id = 1, faction = 'red', at = '1,0', troops = {{ regiment = 2 }} }}]
        map = {{ grid = 'hex', rows = ['{}'], legend = {{ p = 'plains' }} }}",
        "p ".repeat(20)
    ));
    // Report 1 was the last to show 0,0. The army marched through 2,0 in turn 2.
    let sealed = turn(&turn(&start, "").world, "1 go ne se ne se ne se").world;
    assert_eq!(["0,0", "2,0"].map(|id| last_seen(&sealed, id)), [Some(1), Some(2)]);
}

#[test]
fn a_live_order_is_refused_in_the_same_words_whatever_is_hidden() {
    let (empty, raided) = (strip("", ""), strip("", RAIDER));
    let refusals = |world: &World| {
        let verdicts = PROBES.lines().flat_map(|order| at_once(world, &format!("faction red\n{order}")).verdicts);
        verdicts.filter(|verdict| verdict.ruling.outcome == Outcome::Refused).collect::<Vec<_>>()
    };
    assert!(refusals(&empty).len() > 5);
    assert_eq!(refusals(&empty), refusals(&raided));
}

#[test]
fn a_concealed_ambusher_shows_in_no_preview_and_yet_stops_the_march() {
    let valley = |hidden: &str| {
        world(&format!(
            "ruleset = 'medokh'
            faction = [{{ id = 'red' }}, {{ id = 'blue', owns = ['2,1'], stance = {{ red = 'war' }} }}]
            unit = [{{ id = 1, faction = 'red', at = '1,0', troops = {{ regiment = 2 }} }}, {hidden}]
            map = {{ grid = 'hex', rows = ['p p p', 'p p F', 'p p p', 'p p p'], legend = {{ p = 'plains', F = 'plains fort' }} }}"
        ))
    };
    let ambusher = "{ id = 9, faction = 'blue', at = '0,2', troops = { regiment = 1 }, traits = ['concealed'] }";
    let (empty, watched) = (valley(""), valley(ambusher));
    assert_alike(&empty, &watched, "1 7 9\n1 4 4 4\n1 move 0,2\n1 move 0,3");

    let cause = |world| turn(world, "1 5 4").verdicts.remove(0).ruling.reason.map(|(reason, _)| reason);
    assert_eq!([cause(&empty), cause(&watched)], [None, Some(Reason::EnemyContact)]);
}

/// Gives how many things were changed.
pub fn assert_hidden_changes_do_not_show(rng: &mut Rng, world: &World, orders: &[String]) -> usize {
    let mut changes = 0;
    let (lens, mut other) = (Lens::of(world, RED), world.clone());
    let hidden = world.units().filter(|(id, _)| !lens.sees_unit(*id));
    let losses = hidden.map(|(unit, hidden)| Fact::Lost { unit, troops: hidden.troops.clone() });
    let unseen = world.board().places().filter(|place| !lens.sees(*place));
    for fact in losses.chain(unseen.map(|place| Fact::Captured { place, faction: FactionId(1) })) {
        other.apply(&fact);
        changes += 1;
    }
    let mut editor = Editor::new(other, dice());
    let unseen: Vec<_> = world.board().places().filter(|place| !lens.sees(*place)).collect();
    // A shore in sight would rightly show what has changed beside it.
    let is_far = |place: &Place| world.board().disc(*place, 2).iter().all(|(near, _)| !lens.sees(*near));
    for &place in unseen.iter().filter(|place| is_far(place)) {
        let like = world.board().terrain(unseen[rng.usize(..unseen.len())]);
        editor.set_terrain(&[place], like.without(world.rules().vocabulary.derived()));
    }
    for link in unseen.iter().flat_map(|place| world.board().links(*place)).filter(|link| !lens.sees(link.to)) {
        editor.set_border([link.from, link.to], Edge { road: rng.bool(), river: rng.bool() });
    }
    let other = editor.world().clone();
    let own: String = orders.iter().filter(|order| order.starts_with("faction red")).cloned().collect();
    assert_alike(world, &other, &own);
    changes
}

#[test]
fn in_random_play_changing_all_that_is_hidden_changes_no_preview() {
    let mut changes = 0;
    for game in GAMES {
        game.campaigns(4, true, |rng, world, orders| changes += assert_hidden_changes_do_not_show(rng, world, orders));
    }
    assert!(changes > 0);
}

#[test]
fn a_notice_names_a_foreign_unit_only_where_it_was_seen_or_fought() {
    let mut passings = 0;
    for game in GAMES {
        game.campaigns(10, true, |_, start, orders| {
            let mut world = start.clone();
            for event in turn(start, &orders.concat()).events {
                for (faction, notice) in witnesses(&world, &event) {
                    let is_own = |unit| world.unit(unit).faction == faction;
                    match (notice, &event.fact) {
                        (Notice::Passing { places, .. }, _) => {
                            passings += 1;
                            assert!(places.iter().all(|place| Lens::of(&world, faction).sees(*place)), "{event:?}");
                        }
                        (_, Fact::Fought(battle)) => assert!(battle.fighters().any(|fighter| is_own(fighter.unit))),
                        (_, Fact::Reassigned { unit, faction: to, .. }) => assert!(is_own(*unit) || *to == faction),
                        (_, fact) => assert!(fact.subject().is_none_or(is_own), "{event:?}"),
                    }
                }
                world.apply(&event.fact);
            }
        });
    }
    assert!(passings > 0);
}

#[test]
fn odds_betray_nothing_that_does_not_show_of_a_seen_enemy() {
    let rules = "id = 'spirited'\nname = 'Spirited'\nextends = 'peoples-tactics'
        values.unit.morale = { default = 100, max = 1000 }\ncombat.morale = 'morale'";
    let odds = |morale: u32, fog: bool| {
        let text = format!(
            "ruleset = 'spirited.toml'
            fog = {fog}
            faction = [{{ id = 'red', stance = {{ blue = 'war' }} }}, {{ id = 'blue' }}]
            unit = [
                {{ id = 1, faction = 'red', at = '0,0', troops = {{ infantry = 20 }} }},
                {{ id = 9, faction = 'blue', at = '1,0', troops = {{ infantry = 20 }}, values = {{ morale = {morale} }} }},
            ]
            map = {{ grid = 'hex', rows = ['g g'], legend = {{ g = 'grass' }} }}"
        );
        let scenario = Scenario::read(&Source::new("scenario", &text), &|_| Ok(Source::new("rules", rules)));
        let world = scenario.unwrap().begin(dice());
        odds::odds(Lens::of(&world, RED), &Matchup { attackers: vec![UnitId(0)], at: Place(1), break_off: None }, 50)
            .unwrap()
    };
    assert!(odds(10, false).wins > odds(1000, false).wins, "morale counts where it is known");
    assert_eq!([odds(10, true), odds(1000, true)], [odds(100, false), odds(100, false)]);
}
