//! What follows from a unit's having moved: for its group, its anchor, and a flier's landing.

use super::{Mover, Profile, Share};
use crate::event::Tally;
use crate::stage::Stage;
use crate::{Fact, Place, Points, Reason, Refusal, RuleId, UnitId, World};

/// A unit's march, and what it is left with.
pub(super) struct Passage<'m> {
    pub fact: Fact,
    pub left: Points,
    pub allowance: Points,
    /// The only way out of where it has got to, and why.
    pub exit: Option<(Place, &'m Refusal)>,
}

impl Passage<'_> {
    pub fn record(self, stage: &mut Stage, unit: UnitId, rule: &RuleId) {
        let Fact::Moved { from, path, cost, means, .. } = self.fact else { return };
        let (world, mechanics) = (&stage.world, &stage.world.rules().mechanics);
        let members = world.by_id(world.members(unit));
        let weighed = mechanics.anchorage.clone().filter(|rules| world.unit(unit).traits.meets(rules.tag));
        let strays = mechanics
            .groups
            .as_ref()
            .filter(|_| world.ties().leaders.contains_key(&unit))
            .map(|rules| rules.rule.clone());
        let keeps_shares = mechanics.order_pool.is_none()
            && (!members.is_empty() || self.left == Points::ZERO || mechanics.movement.stopping > 0);

        if let Some(rule) = strays {
            stage.record(Fact::Grouped { unit, leader: None }, &rule, Reason::Marched);
        }
        if let Some(rules) = weighed {
            stage.record(
                Fact::TraitsSet { unit, traits: stage.world.unit(unit).traits.without(rules.tag) },
                &rules.rule,
                Reason::Marched,
            );
        }
        let paths = std::iter::repeat_n(path, 1 + members.len());
        for (unit, path) in [unit].into_iter().chain(members).zip(paths) {
            stage.record(Fact::Moved { unit, from, path, cost, means }, rule, Reason::Ordered);
            if keeps_shares {
                // Rounding up here, and down when the group's points are next worked out, loses nothing.
                let share = Share::new(self.left, self.allowance).rounded_up(Profile::of(&stage.world, unit).allowance);
                stage.leave_share(unit, share, rule);
            }
            if let Some((exit, why)) = self.exit {
                stage.record(Fact::Cornered { unit, exit }, &why.rule, why.reason);
            }
        }
    }
}

pub(crate) fn is_steered(world: &World, unit: UnitId) -> bool {
    world.tally(unit, Tally::Steering) % 2 == 1
}

/// The leader that the unit would follow now.
pub(crate) fn leader_of(world: &World, unit: UnitId) -> Option<UnitId> {
    let leader = *world.ties().leaders.get(&unit)?;
    let (own, head) = (world.unit(unit), world.unit(leader));
    (!head.is_gone() && (own.at, own.carrier) == (head.at, head.carrier)).then_some(leader)
}

/// Refuses to do anything else with a unit that is in the middle of a move, its own or its leader's.
pub(crate) fn at_rest(stage: &Stage, unit: UnitId) -> Result<(), Refusal> {
    let steered = leader_of(&stage.world, unit).into_iter().chain([unit]).find(|unit| is_steered(&stage.world, *unit));
    steered.map_or(Ok(()), |unit| {
        let message = format!("{} is being steered: `stop` it first.", stage.world.unit(unit).id);
        Err(Refusal::general(Reason::Steering, message))
    })
}

/// Why the unit cannot survive where it is, if it cannot.
pub(super) fn peril(stage: &Stage, unit: UnitId) -> Option<RuleId> {
    let obstacle = Mover::new(&stage.world, unit, None).alight(stage.lens(), stage.world.unit(unit).at).err()?;
    (obstacle.reason == Reason::Fatal).then(|| obstacle.rule.clone())
}

/// Ends a live move: the unit and its group pay for stopping, and come down to the ground.
pub(super) fn come_to_rest(stage: &mut Stage, leader: UnitId) {
    let mechanics = &stage.world.rules().mechanics;
    let (rule, stopping, flight) =
        (mechanics.movement.rule.clone(), mechanics.movement.stopping, mechanics.flight.clone());
    if is_steered(&stage.world, leader) {
        stage.tally(leader, Tally::Steering, 1, &rule);
    }
    // A group that came on foot is safe where it stands, though some of it could have flown.
    let walked = flight.is_some() && !Mover::new(&stage.world, leader, None).profile.flies(&stage.world);
    let party = stage.world.by_id(stage.world.members(leader)).into_iter().chain([leader]);
    let fates: Vec<_> = party.map(|unit| (unit, peril(stage, unit).filter(|_| unit == leader || !walked))).collect();
    for (unit, fate) in fates {
        let own = stage.world.unit(unit).clone();
        if let Some(rule) = fate {
            stage.lose(unit, own.troops, &rule, Reason::Fatal);
            continue;
        }
        if stopping > 0 {
            stage.leave_share(unit, Profile::of(&stage.world, unit).share().less_percent(stopping), &rule);
        }
        if let Some(flight) = flight.as_ref().filter(|flight| own.traits.meets(flight.tag)) {
            stage.record(
                Fact::TraitsSet { unit, traits: own.traits.without(flight.tag) },
                &flight.spell.rule,
                Reason::Grounded,
            );
        }
    }
}

/// At the turn's end every move is over, wherever its unit is.
pub(crate) fn land_the_steered(stage: &mut Stage) {
    let steered =
        stage.world.traces.tallies.keys().filter(|(_, tally)| *tally == Tally::Steering).map(|(unit, _)| *unit);
    for unit in stage.world.by_id(steered) {
        if is_steered(&stage.world, unit) && !stage.world.unit(unit).is_gone() {
            come_to_rest(stage, unit);
        }
    }
}
