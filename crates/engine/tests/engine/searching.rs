//! Reach and route against a plain search that asks the step function about every link.

use std::collections::{BTreeMap, BTreeSet};

use daymarch_engine::mechanics::blockade::Blockade;
use daymarch_engine::mechanics::contact::Contact;
use daymarch_engine::mechanics::order_pool::OrderPool;
use daymarch_engine::model::{Effect, Patch};
use daymarch_engine::play::{Mover, reach, route};
use daymarch_engine::{Fact, FactionId, Lens, Place, Points, Reason, UnitId, World};
use daymarch_test_support::playing::{place, world};
use daymarch_test_support::random::GAMES;
use fastrand::Rng;

#[derive(Clone, Copy)]
struct Reached {
    cost: Points,
    can_stop: bool,
    ends: bool,
    flanked: bool,
}

fn dijkstra(lens: Lens<'_>, mover: &Mover, start: Place, budget: Points, one_move: bool) -> BTreeMap<Place, Reached> {
    let mut best =
        BTreeMap::from([(start, Reached { cost: Points::ZERO, can_stop: true, ends: false, flanked: false })]);
    let mut queue = BTreeSet::from([(Points::ZERO, start)]);
    while let Some((spent, from)) = queue.pop_first() {
        let here = best[&from];
        if spent > here.cost || here.ends || one_move && from != start && mover.arrival(lens, from).is_some() {
            continue;
        }
        for step in lens.board().links(from).into_iter().flat_map(|link| mover.step(lens, link)) {
            let cost = if one_move && step.strands() { budget } else { spent + step.cost };
            if mover.affords(lens, mover.profile.allowance, Points::ZERO, &step)
                && mover.affords(lens, budget, spent, &step)
                && best.get(&step.to).is_none_or(|known| cost < known.cost)
            {
                let ends = step.halts.is_some_and(|halt| one_move || halt.corners.is_some());
                let flanked = here.flanked || mover.is_risky(lens, step.to);
                best.insert(step.to, Reached { cost, can_stop: step.no_stop.is_none(), ends, flanked });
                queue.insert((cost, step.to));
            }
        }
    }
    best
}

/// The cost of each place by whole moves from stop to stop: the fewest, if they are paid for in orders.
fn by_stages(lens: Lens<'_>, mover: &Mover, start: Place) -> BTreeMap<Place, Points> {
    let each = u32::from(lens.rules().get::<OrderPool>().is_some());
    let (mut best, mut queue) = (BTreeMap::new(), BTreeSet::from([(0, Points::ZERO, start)]));
    while let Some((moves, spent, from)) = queue.pop_first() {
        if !best.contains_key(&from) {
            let stops = dijkstra(lens, mover, from, mover.profile.allowance, false).into_iter();
            queue.extend(
                stops.filter(|(_, stop)| stop.can_stop).map(|(to, stop)| (moves + each, spent + stop.cost, to)),
            );
        }
        best.entry(from).or_insert(spent);
    }
    best
}

pub fn assert_reach_is_plainly_found(lens: Lens<'_>, mover: &Mover) {
    let start = lens.world().unit(mover.unit).at;
    let stops = dijkstra(lens, mover, start, mover.profile.left, true)
        .into_iter()
        .filter(|(place, stop)| stop.can_stop && *place != start);
    let expected: BTreeSet<_> = stops.map(|(place, stop)| (stop.cost, place, stop.flanked)).collect();
    assert!(reach(lens, mover).iter().map(|stop| (stop.cost, stop.place, stop.flanked)).eq(expected), "{mover:?}");
}

/// Gives how many routes there were.
fn assert_as_plainly_found(lens: Lens<'_>, mover: &Mover) -> usize {
    let (start, rules) = (lens.world().unit(mover.unit).at, lens.rules());
    let stops = |budget, one_move| {
        let mut stops = dijkstra(lens, mover, start, budget, one_move);
        stops.retain(|place, stop| stop.can_stop && *place != start);
        stops
    };
    let (near, far, staged) =
        (stops(mover.profile.left, true), stops(Points::ALL, false), by_stages(lens, mover, start));
    assert_reach_is_plainly_found(lens, mover);

    let halts = rules.rules.iter().any(|rule| matches!(rule.effect, Effect::Halts));
    let may_be_stopped = halts || rules.get::<Contact>().is_some() || rules.get::<Blockade>().is_some();
    let is_routed = |goal: &Place| {
        let way = route(lens, mover, *goal).unwrap_or_default();
        let places: Vec<_> = [start].into_iter().chain(way.iter().map(|step| step.place)).collect();
        let is_step = |pair: &[Place]| mover.step(lens, lens.board().link(pair[0], pair[1]).unwrap()).is_ok();
        assert!(places.windows(2).all(is_step) && (way.is_empty() || places.ends_with(&[*goal])), "{way:?}");

        let (cost, plain) = (way.last().map(|end| end.cost), far.get(goal).map(|stop| stop.cost));
        match near.get(goal).filter(|_| may_be_stopped) {
            Some(at_once) => assert_eq!(cost, Some(at_once.cost)),
            None if plain.is_none() => assert_eq!(cost, None),
            None if rules.get::<OrderPool>().is_some() => assert_eq!(cost, staged.get(goal).copied()),
            // The cheapest way stands, unless it goes too far with nowhere to stop.
            None => assert!(cost == plain || cost == staged.get(goal).copied(), "{way:?}"),
        }
        cost.is_some()
    };
    lens.board().places().filter(|goal| *goal != start).filter(is_routed).count()
}

#[test]
fn reach_and_route_are_what_a_plain_search_finds_in_every_game() {
    for game in GAMES {
        let mut routes = 0;
        for fog in [false, true] {
            game.campaigns(3, fog, |rng, world, _| {
                for (id, unit) in world.units().filter(|(_, unit)| unit.carrier.is_none() && rng.u8(..4) == 0) {
                    routes += assert_as_plainly_found(Lens::of(world, unit.faction), &Mover::new(world, id, None));
                }
            });
        }
        assert!(routes > 100, "{}", game.ruleset);
    }
}

fn lone_unit(ruleset: &str, troops: &str, fog: bool, map: &str, rows: impl Iterator<Item = String>) -> World {
    world(&format!(
        "ruleset = '{ruleset}'\nfog = {fog}\nfaction = [{{ id = 'red' }}]
        unit = [{{ id = 1, faction = 'red', at = '5,5', troops = {{ {troops} }} }}]
        [map]\n{map}\nrows = {:?}",
        rows.collect::<Vec<_>>()
    ))
}

/// Walls part the map in four, with a few gaps. The unit's quarter is large enough for a search to doubt its goal.
#[test]
fn a_goal_is_called_cut_off_only_where_no_known_way_leads() {
    let hexes = ["odd-q", "even-q", "odd-r", "even-r"].map(|layout| format!("grid = 'hex'\nlayout = '{layout}'"));
    let (mut rng, mut outcomes) = (Rng::with_seed(1), BTreeSet::new());
    for (number, grid) in hexes.iter().map(String::as_str).chain(["grid = 'square'"]).cycle().take(15).enumerate() {
        let (wrap, fog) = (["none", "east-west", "both"][number % 3], number % 2 == 1);
        // Only where the unit has much room is the ground flooded from the goal too.
        let (side, walls) = if number % 7 == 0 { (250, [0, 220]) } else { (140, [0, 108]) };
        let gaps: Vec<_> = (0..3).map(|_| (rng.choice(walls).unwrap(), rng.usize(..side), rng.bool())).collect();
        let gaps: Vec<_> =
            gaps.into_iter().map(|(wall, at, turned)| if turned { (at, wall) } else { (wall, at) }).collect();
        let mut cell = |column, row| {
            let is_wall = walls.contains(&column) || walls.contains(&row) || rng.u8(..10) == 0;
            if is_wall && !gaps.contains(&(column, row)) && (column, row) != (5, 5) { "w " } else { "h " }
        };
        let rows = (0..side).map(|row| (0..side).map(|column| cell(column, row)).collect());
        let map = format!("{grid}\nwrap = '{wrap}'\nlegend = {{ w = 'water', h = 'hill forest' }}");
        let mut world = lone_unit("conquer", "infantry = 100", fog, &map, rows);
        if fog {
            // The faction has seen nearly all, and has missed that the gaps have been flooded since.
            let patch = |word| Patch { word, visible: 0, glimpsed: !(1 << rng.u8(..64)) };
            world.apply(&Fact::Looked {
                faction: FactionId(0),
                patches: (0..(side * side / 64) as u32).map(patch).collect(),
            });
            let places = gaps.iter().map(|(column, row)| place(&world, &format!("{column},{row}"))).collect();
            world.apply(&Fact::TerrainSet { places, terrain: world.rules().vocabulary.word("water").unwrap() });
        }

        let (lens, mover) = (Lens::of(&world, FactionId(0)), Mover::new(&world, UnitId(0), None));
        let plain = dijkstra(lens, &mover, place(&world, "5,5"), Points::ALL, false);
        for goal in (0..16).map(|_| place(&world, &format!("{},{}", rng.usize(walls[1] - 8..side), rng.usize(..side))))
        {
            let found = route(lens, &mover, goal).map(|way| way.last().unwrap().cost).map_err(|why| why.reason);
            assert_eq!(found.ok(), plain.get(&goal).map(|stop| stop.cost), "{map}");
            outcomes.insert((fog, found.err().map(Reason::code)));
        }
    }
    for fog in [false, true] {
        assert!(outcomes.contains(&(fog, None)) && outcomes.contains(&(fog, Some("NO_ROUTE"))), "{outcomes:?}");
    }
}

#[test]
fn a_search_that_gives_up_says_so() {
    let rows = std::iter::repeat_n("f ".repeat(400), 400);
    let world = lone_unit("old-world", "scout = 1", false, "grid = 'hex'\nlegend = { f = 'flat' }", rows);
    let refusal =
        route(Lens::truth(&world), &Mover::new(&world, UnitId(0), None), place(&world, "399,399")).unwrap_err();
    assert_eq!(refusal.reason, Reason::SearchGaveUp);
}
