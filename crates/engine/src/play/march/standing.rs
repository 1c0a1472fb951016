//! Standing orders from turn to turn: taking them up again, and what ends them.

use super::standing_course::{has_caught_up, quarry};
use crate::model::{
    Cause, Command, Event, Fact, Means, Origin, Place, Reason, Ref, Refusal, RuleId, Ruling, Standing, Tally, UnitId,
};
use crate::play::profile::Profile;
use crate::play::stage::{Observer, PlayMode, Stage};
use crate::play::step::Mover;
use crate::state::{Explain, Lens, World, causes};

causes! {
    enum Why {
        Stays { unit: UnitId, at: Place, reason: Reason } = "{unit} stays at {at}: {reason}.",
        Ends { march: Cause } = "{march} Its standing order ends.",
        GoesOn { march: Cause } = "{march} Its standing order goes on.",
    }
}

/// How many places away an enemy is a danger, to a unit that sees so far.
const NEAR: u32 = 2;

/// The standing orders of some units, as if they had been given again.
pub(crate) fn commands(world: &World, units: impl Iterator<Item = UnitId>) -> Vec<Command> {
    let (orders, origin) = (&world.sparse().standing, Origin::standing());
    let commands = world.by_id(units.filter(|unit| orders.contains_key(unit))).into_iter().map(|id| {
        let unit = world.unit(id);

        Command {
            faction: Some(world.faction(unit.faction).id.clone()),
            order: orders[&id].order(Lens::of(world, unit.faction)).by(Ref::Id(unit.id.clone())),
            origin: origin.clone(),
        }
    });
    commands.collect()
}

/// Those that a phase must add to its orders. A preview is given the ones that it is about.
pub(crate) fn due(stage: &Stage) -> Vec<Command> {
    match stage.mode {
        PlayMode::Play(_) => commands(&stage.world, stage.world.sparse().standing.keys().copied()),
        PlayMode::Preview(_) => Vec::new(),
    }
}

/// The unit of one of those [commands], if its order still stands.
pub(super) fn holder(world: &World, command: &Command) -> Option<UnitId> {
    let unit = Lens::truth(world).ever_unit(command.order.unit.as_ref()?)?;
    world.sparse().standing.contains_key(&unit).then_some(unit)
}

pub(super) fn stays(world: &World, unit: UnitId, reason: Reason) -> Refusal {
    Lens::truth(world).refusal(reason, &RuleId::STANDING, Why::Stays { unit, at: world.unit(unit).at, reason })
}

/// Ends an order from an earlier turn that could not be given now.
pub(super) fn lapse(stage: &mut Stage, unit: UnitId, why: Refusal) -> Ruling {
    let why = match why.reason {
        Reason::NoTarget | Reason::TargetNotScouted => stays(&stage.world, unit, Reason::TargetLost),
        _ => why,
    };
    end(stage, unit, why.reason);
    let ruling = Ruling::partial(stage.lens().refusal(why.reason, &why.rule, Why::Ends { march: why.cause }));
    ruling.ending_at(stage.world.board().name(stage.world.unit(unit).at))
}

pub(crate) fn end(stage: &mut Stage, unit: UnitId, cause: Reason) {
    if stage.world.sparse().standing.contains_key(&unit) {
        stage.record(Fact::StandingSet { unit, order: None }, &RuleId::STANDING, cause);
    }
}

/// Whether a march that has halted for this reason is worth taking up next turn.
pub(super) fn outlasts(halt: Reason, mover: &Mover, has_moved: bool) -> bool {
    match halt {
        Reason::OutOfOrders
        | Reason::Fatigued
        | Reason::StackFull
        | Reason::Unexplored
        | Reason::Halted
        | Reason::MovesOver => true,
        Reason::OutOfPoints => has_moved || mover.profile.left < mover.profile.allowance,
        // The ground was not as it was thought to be, and the next course will go round.
        Reason::ClosedTerrain | Reason::ForeignGround | Reason::CannotStop | Reason::Fatal => has_moved,
        _ => false,
    }
}

/// Keeps an order that has been marched on, unless something `ends` it, and says which after what came of the march.
pub(super) fn conclude(stage: &mut Stage, unit: UnitId, order: Standing, ends: Option<Reason>, march: Cause) -> Cause {
    let is_new = stage.world.sparse().standing.get(&unit) != Some(&order);
    if let Some(cause) = ends {
        end(stage, unit, if is_new { Reason::Ordered } else { cause });
        return Why::Ends { march }.explain(stage.lens());
    }
    if is_new {
        stage.record(Fact::StandingSet { unit, order: Some(order) }, &RuleId::STANDING, Reason::Ordered);
    }
    if stage.world.rules().turn.marches_again() {
        stage.tally(unit, Tally::Standing, 1, &RuleId::STANDING);
    }
    Why::GoesOn { march }.explain(stage.lens())
}

/// Ends the standing orders of units that fight, or are taken somewhere else.
pub(crate) struct Interruptions;

impl Observer for Interruptions {
    fn consequences(&self, world: &World, fact: &Fact) -> Vec<Event> {
        let orders = &world.sparse().standing;
        let interrupted = match fact {
            _ if orders.is_empty() => return Vec::new(),
            Fact::Fought(battle) => battle.fighters().map(|fighter| (fighter.unit, Reason::Battle)).collect(),
            Fact::PutOff(battle) => battle.locked.iter().map(|unit| (*unit, Reason::InBattle)).collect(),
            Fact::Boarded { unit, .. } => vec![(*unit, Reason::Aboard)],
            Fact::Grouped { unit, leader: Some(_) } => vec![(*unit, Reason::Ordered)],
            Fact::Moved { means: Means::March, .. } => Vec::new(),
            Fact::Moved { unit, means: Means::Retreat, .. } => vec![(*unit, Reason::Withdrew)],
            Fact::Moved { unit, .. } => vec![(*unit, Reason::Carried)],
            _ => Vec::new(),
        };
        let ending =
            |(unit, cause)| Event { fact: Fact::StandingSet { unit, order: None }, rule: RuleId::STANDING, cause };
        interrupted.into_iter().filter(|(unit, _)| orders.contains_key(unit)).map(ending).collect()
    }
}

/// When everyone has looked around: ends the orders that their owners should think about again, so that the turn's
/// report can say so.
pub(crate) fn review(stage: &mut Stage) {
    let world = stage.world.clone();
    for unit in world.by_id(world.sparse().standing.keys().copied()) {
        let cause = end_of_chase(&world, unit).or_else(|| is_threatened(&world, unit).then_some(Reason::EnemyNear));
        cause.into_iter().for_each(|cause| end(stage, unit, cause));
    }
}

/// A friend is followed for as long as it is in sight, and an enemy until it is caught.
fn end_of_chase(world: &World, unit: UnitId) -> Option<Reason> {
    let Standing::Pursue { target } = world.sparse().standing[&unit] else { return None };
    let (lens, pursued) = (Lens::of(world, world.unit(unit).faction), world.unit(target));
    if pursued.is_gone() || quarry(lens, unit, &Ref::Id(lens.id(target).clone())).is_err() {
        return Some(Reason::TargetLost);
    }
    let is_enemy = world.are_enemies(world.unit(unit).faction, pursued.faction);
    (is_enemy && has_caught_up(lens, &Mover::new(world, unit, None), target)).then_some(Reason::CaughtUp)
}

/// Whether its faction sees an enemy close to the unit, other than one that it is leaving behind or is after.
pub(super) fn is_threatened(world: &World, unit: UnitId) -> bool {
    let (own, board) = (world.unit(unit), world.board());
    let lens = Lens::of(world, own.faction);
    let (goal, is_chase) = match world.sparse().standing[&unit] {
        Standing::Move { to, .. } => (to, false),
        Standing::Pursue { target } if lens.sees_unit(target) => (world.unit(target).at, true),
        Standing::Pursue { .. } => return false,
    };
    let around = board.disc(own.at, NEAR.min(Profile::of(world, unit).tariff.sight));
    let held = around.into_iter().filter(|(place, _)| lens.enemies_at(own.faction, *place).next().is_some());
    held.map(|(place, _)| board.distance(place, goal))
        .any(|to_go| to_go <= board.distance(own.at, goal) && !(is_chase && to_go == 0))
}
