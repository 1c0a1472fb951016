//! A player who keeps all its troops in one stack, spends all that it has on more, and marches on the nearest prize.
//! It finds its way by the true map, which a bot may not.

use std::cmp::Reverse;
use std::collections::VecDeque;

use daymarch_engine::mechanics::attack::ATTACK;
use daymarch_engine::mechanics::building::{BUILD, Building};
use daymarch_engine::mechanics::defeat::Defeat;
use daymarch_engine::mechanics::regrouping::MERGE;
use daymarch_engine::mechanics::traits::SET;
use daymarch_engine::model::{Link, Ref, Relation, Words};
use daymarch_engine::play::{MOVE, Mover, reach};
use daymarch_engine::{FactionId, Lens, Order, Place, UnitId, World};

/// How many steps from the stack its stragglers may be, where a place cannot hold them all.
const CLOSE: u32 = 2;

pub fn plan(world: &World, faction: FactionId) -> Vec<Order> {
    let (rules, board, vocabulary) = (world.rules(), world.board(), &world.rules().vocabulary);
    let (id, name) = (|unit| Ref::Id(world.unit(unit).id.clone()), |place| Ref::id(&board.name(place)));
    let attack = |unit: UnitId| world.unit(unit).troops.total(vocabulary, |troop| troop.attack);
    let marches = |unit: &UnitId| world.unit(*unit).troops.elements(vocabulary) == vocabulary.troops[0].element;
    let mut armies = world.by_id(world.units_of(faction).filter(marches));
    armies.retain(|unit| world.unit(*unit).carrier.is_none());
    armies.sort_by_key(|unit| Reverse(attack(*unit)));
    let Some((&stack, others)) = armies.split_first() else { return Vec::new() };
    let here = world.unit(stack).at;

    let (joining, mut straggling): (Vec<UnitId>, Vec<_>) =
        others.iter().partition(|unit| world.unit(**unit).at == here && !rules.movement.indivisible);
    let mut orders: Vec<_> = joining.into_iter().map(|unit| MERGE.with("other", id(unit)).by(id(stack))).collect();
    // It sets out once most of its strength is together.
    let is_close =
        |unit: &UnitId| board.distance(world.unit(*unit).at, here) <= CLOSE * u32::from(rules.movement.indivisible);
    let [near, all] = [true, false]
        .map(|near| armies.iter().filter(|unit| !near || is_close(unit)).map(|unit| attack(*unit)).sum::<u64>());
    let target = match near * 3 >= all * 2 {
        true => nearer(world, stack, &steps(world, stack, prizes(world, faction))),
        false => here,
    };
    straggling.insert(0, stack);
    let to_the_stack = steps(world, stack, [target].into_iter());
    let mut posts = Vec::new();
    for unit in straggling {
        let to = if unit == stack { target } else { nearer_and_free(world, unit, &to_the_stack, &posts) };
        orders.extend((to != world.unit(unit).at).then(|| MOVE.with("to", name(to)).by(id(unit))));
        posts.push((unit, to));
    }

    // What the game does not have is refused.
    orders.push(SET.with("word", "attack".to_owned()).by(id(stack)));
    for foe in board.neighbours(target).filter(|next| Lens::truth(world).sees_enemy(faction, *next)) {
        let beside = posts[1..].iter().filter(|(_, post)| board.distance(*post, foe) == 1).map(|(unit, _)| id(*unit));
        let with = Some(Vec::from_iter(beside)).filter(|with| !with.is_empty());
        orders.push(ATTACK.with("at", name(foe)).with("with", with).by(id(stack)));
        orders.push(ATTACK.with("at", name(foe)).by(id(stack)));
    }
    orders.extend(recruits(world, faction, stack));
    orders
}

/// The bases of others, and where there are none, their units.
fn prizes(world: &World, faction: FactionId) -> impl Iterator<Item = Place> {
    let (truth, bases) = (Lens::truth(world), world.rules().get::<Defeat>().map_or(Words::NONE, |defeat| defeat.bases));
    world.board().places().filter(move |&place| match bases {
        Words::NONE => truth.sees_enemy(faction, place),
        _ => world.board().terrain(place).meets(bases) && truth.tenure(faction, place) != Relation::Own,
    })
}

/// For each place, how many steps it is from the nearest goal.
fn steps(world: &World, unit: UnitId, goals: impl Iterator<Item = Place>) -> Vec<u32> {
    let (truth, mover) = (Lens::truth(world), Mover::new(world, unit, None));
    let is_open = |place| mover.over_ground(truth, Link::onto(place), Relation::Nobody).is_ok();
    let (mut steps, mut queue) = (vec![u32::MAX; world.board().slots()], VecDeque::from_iter(goals));
    queue.iter().for_each(|goal| steps[goal.index()] = 0);
    while let Some(from) = queue.pop_front() {
        for next in world.board().neighbours(from) {
            if steps[next.index()] == u32::MAX && is_open(next) {
                steps[next.index()] = steps[from.index()] + 1;
                queue.push_back(next);
            }
        }
    }
    steps
}

fn nearer(world: &World, unit: UnitId, steps: &[u32]) -> Place {
    nearer_and_free(world, unit, steps, &[])
}

/// Where units cannot merge, each takes a post of its own.
fn nearer_and_free(world: &World, unit: UnitId, steps: &[u32], posts: &[(UnitId, Place)]) -> Place {
    let (own, may_share) = (world.unit(unit), !world.rules().movement.indivisible);
    let ends = reach(Lens::of(world, own.faction), &Mover::new(world, unit, None)).into_iter().map(|end| end.place);
    let free = ends.filter(|end| may_share || posts.iter().all(|(_, post)| post != end));
    [own.at].into_iter().chain(free).min_by_key(|end| steps[end.index()]).unwrap_or(own.at)
}

/// More of the stack's main troop, at the site nearest to it.
fn recruits(world: &World, faction: FactionId, stack: UnitId) -> Option<Order> {
    let (lens, building, own) = (Lens::of(world, faction), world.rules().get::<Building>()?, world.unit(stack));
    let troop = world.rules().vocabulary.troop(own.troops.iter().max_by_key(|(_, count)| *count)?.0);
    let count = building.funds(lens, faction).checked_div(troop.price.into())?.min(building.most.into());
    let sites = building
        .sites(lens, faction)
        .into_iter()
        .filter(|site| building.most > 1 || lens.standing(*site).next().is_none());
    let site = sites.min_by_key(|site| world.board().distance(*site, own.at)).filter(|_| count > 0)?;
    Some(BUILD.with("at", Ref::id(&world.board().name(site))).with("troops", vec![(troop.word.clone(), count as u32)]))
}
