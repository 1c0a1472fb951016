//! Standing orders from turn to turn: taking them up again, and what ends them.

use super::bearing::{has_caught_up, quarry};
use super::{Mover, Profile, walk};
use crate::event::{Means, Tally};
use crate::order::{Action, Origin, Ref};
use crate::stage::{Light, Stage};
use crate::verdict::Ruling;
use crate::world::Standing;
use crate::{Command, Fact, Lens, Order, Reason, Refusal, RuleId, UnitId, World, fog};

/// How many places away an enemy is a danger, to a unit that sees so far.
const NEAR: u32 = 2;

/// The standing orders of some units, as if they had been given again.
pub(crate) fn commands(world: &World, units: impl Iterator<Item = UnitId>) -> Vec<Command> {
    let (orders, origin) = (&world.ties().standing, Origin::standing());
    let commands = world.by_id(units.filter(|unit| orders.contains_key(unit))).into_iter().map(|id| {
        let unit = world.unit(id);
        let action = Action::Standing(Box::new(orders[&id].action(Lens::of(world, unit.faction))));
        Command {
            faction: Some(world.faction(unit.faction).id.clone()),
            order: Order::Unit { unit: Ref::Id(unit.id.clone()), action },
            origin: origin.clone(),
        }
    });
    commands.collect()
}

/// Those that a phase must add to its orders. A preview is given the ones that it is about.
pub(crate) fn due(stage: &Stage) -> Vec<Command> {
    match stage.light {
        Light::Play(_) => commands(&stage.world, stage.world.ties().standing.keys().copied()),
        Light::Preview(_) => Vec::new(),
    }
}

/// The unit of one of those [commands], if its order still stands.
pub(super) fn holder(world: &World, command: &Command) -> Option<UnitId> {
    let unit = Lens::truth(world).ever_unit(command.order.subject()?)?;
    world.ties().standing.contains_key(&unit).then_some(unit)
}

/// As a live turn ends, units go on with the orders that they were given in earlier turns.
pub(crate) fn resume(stage: &mut Stage, given: &[Command]) {
    for command in given.iter().chain(&due(stage)) {
        let Some(unit) = holder(&stage.world, command) else { continue };
        if stage.world.tally(unit, Tally::Standing) > 0 {
            continue;
        }
        let walked = match is_threatened(&stage.world, unit) {
            true => Err(stays(&stage.world, unit, Reason::EnemyNear)),
            false => walk(stage, command),
        };
        let ruling = walked.unwrap_or_else(|refusal| lapse(stage, unit, refusal));
        stage.rule_on(command, Ok(ruling));
        fog::refresh(stage);
    }
}

fn stays(world: &World, unit: UnitId, reason: Reason) -> Refusal {
    let (id, at) = (&world.unit(unit).id, world.board().name(world.unit(unit).at));
    Refusal::new(reason, &RuleId::STANDING, format!("{id} stays at {at}: {}.", reason.meaning()))
}

/// Ends an order from an earlier turn that could not be given now.
pub(super) fn lapse(stage: &mut Stage, unit: UnitId, why: Refusal) -> Ruling {
    let why = match why.reason {
        Reason::NoTarget | Reason::TargetNotScouted => stays(&stage.world, unit, Reason::TargetLost),
        _ => why,
    };
    end(stage, unit, why.reason);
    let ruling = Ruling::partial(Refusal { message: format!("{} Its standing order ends.", why.message), ..why });
    ruling.ending_at(stage.world.board().name(stage.world.unit(unit).at))
}

pub(crate) fn end(stage: &mut Stage, unit: UnitId, cause: Reason) {
    if stage.world.ties().standing.contains_key(&unit) {
        stage.record(Fact::StandingSet { unit, order: None }, &RuleId::STANDING, cause);
    }
}

/// Whether a march that has halted for this reason is worth taking up next turn.
pub(super) fn outlasts(halt: Reason, mover: &Mover, has_moved: bool) -> bool {
    match halt {
        Reason::OutOfOrders | Reason::Fatigued | Reason::StackFull | Reason::Unexplored => true,
        Reason::OutOfPoints => has_moved || mover.profile.left < mover.profile.allowance,
        // The ground was not as it was thought to be, and the next course will go round.
        Reason::ClosedTerrain | Reason::ForeignGround | Reason::CannotStop | Reason::Fatal => has_moved,
        _ => false,
    }
}

/// Keeps an order that has been marched on, unless something `ends` it, and says which in its ruling.
pub(super) fn conclude(stage: &mut Stage, unit: UnitId, order: Standing, ends: Option<Reason>, ruling: &mut Ruling) {
    let is_new = stage.world.ties().standing.get(&unit) != Some(&order);
    if let Some(cause) = ends {
        ruling.message += " Its standing order ends.";
        return end(stage, unit, if is_new { Reason::Ordered } else { cause });
    }
    ruling.message += " Its standing order goes on.";
    if is_new {
        stage.record(Fact::StandingSet { unit, order: Some(order) }, &RuleId::STANDING, Reason::Ordered);
    }
    if stage.world.rules().turn.mode.is_live() {
        stage.tally(unit, Tally::Standing, 1, &RuleId::STANDING);
    }
}

/// The units whose standing orders a fact puts an end to, and why.
pub(crate) fn interrupted_by(world: &World, fact: &Fact) -> Vec<(UnitId, Reason)> {
    match fact {
        _ if world.ties().standing.is_empty() => Vec::new(),
        Fact::Fought(battle) => battle.fighters().map(|fighter| (fighter.unit, Reason::Battle)).collect(),
        Fact::Boarded { unit, .. } => vec![(*unit, Reason::Aboard)],
        Fact::Grouped { unit, leader: Some(_) } => vec![(*unit, Reason::Ordered)],
        Fact::Moved { means: Means::March, .. } => Vec::new(),
        Fact::Moved { unit, means: Means::Retreat, .. } => vec![(*unit, Reason::Withdrew)],
        Fact::Moved { unit, .. } => vec![(*unit, Reason::Carried)],
        _ => Vec::new(),
    }
}

/// When everyone has looked around: ends the orders that their owners should think about again, so that the turn's
/// report can say so.
pub(crate) fn review(stage: &mut Stage) {
    let world = stage.world.clone();
    for unit in world.by_id(world.ties().standing.keys().copied()) {
        let cause = end_of_chase(&world, unit).or_else(|| is_threatened(&world, unit).then_some(Reason::EnemyNear));
        cause.into_iter().for_each(|cause| end(stage, unit, cause));
    }
}

/// A friend is followed for as long as it is in sight, and an enemy until it is caught.
fn end_of_chase(world: &World, unit: UnitId) -> Option<Reason> {
    let Standing::Pursue { target } = world.ties().standing[&unit] else { return None };
    let (lens, pursued) = (Lens::of(world, world.unit(unit).faction), world.unit(target));
    if pursued.is_gone() || quarry(lens, unit, &Ref::Id(lens.id(target).clone())).is_err() {
        return Some(Reason::TargetLost);
    }
    let is_enemy = world.are_enemies(world.unit(unit).faction, pursued.faction);
    (is_enemy && has_caught_up(lens, &Mover::new(world, unit, None), target)).then_some(Reason::CaughtUp)
}

/// Whether its faction sees an enemy close to the unit, other than one that it is leaving behind or is after.
fn is_threatened(world: &World, unit: UnitId) -> bool {
    let (own, board) = (world.unit(unit), world.board());
    let lens = Lens::of(world, own.faction);
    let (goal, is_chase) = match world.ties().standing[&unit] {
        Standing::Move { to, .. } => (to, false),
        Standing::Pursue { target } if lens.sees_unit(target) => (world.unit(target).at, true),
        Standing::Pursue { .. } => return false,
    };
    let around = board.disc(own.at, NEAR.min(Profile::of(world, unit).tariff.sight));
    let held = around.into_iter().filter(|(place, _)| lens.enemies_at(own.faction, *place).next().is_some());
    held.map(|(place, _)| board.distance(place, goal))
        .any(|to_go| to_go <= board.distance(own.at, goal) && !(is_chase && to_go == 0))
}
