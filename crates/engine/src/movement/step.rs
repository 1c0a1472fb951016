//! The step function: whether a unit may enter the next place, and at what cost.

use super::Profile;
use crate::board::{Edge, Link};
use crate::rules::{Ban, PaceId, Relation, When};
use crate::{FactionId, Lens, Place, Points, Reason, Refusal, RuleId, UnitId, World};

static ORDERS: RuleId = RuleId::ORDERS;

/// A unit that is about to move.
#[derive(Clone, Debug)]
pub struct Mover {
    pub unit: UnitId,
    pub faction: FactionId,
    pub profile: Profile,
}

/// A step that is allowed, if it can be paid for.
#[derive(Clone, Copy, Debug)]
pub struct Step<'w> {
    pub to: Place,
    pub cost: Points,
    /// Why the move cannot end here.
    pub no_stop: Option<Obstacle<'w>>,
    /// The rule by which the mover takes the place.
    pub captures: Option<&'w RuleId>,
}

/// What stands in the way. It is cheap, since a search meets many and reports at most one.
#[derive(Clone, Copy, Debug)]
pub struct Obstacle<'w> {
    pub reason: Reason,
    pub rule: &'w RuleId,
}

impl Obstacle<'_> {
    pub fn general(reason: Reason) -> Self {
        Self { reason, rule: &ORDERS }
    }

    /// Finishes a sentence such as "12 cannot enter 3,4".
    pub fn explain(&self, start: impl std::fmt::Display) -> Refusal {
        Refusal::new(self.reason, self.rule, format!("{start}: {}.", self.reason.meaning()))
    }
}

impl Mover {
    pub fn new(world: &World, unit: UnitId, pace: Option<PaceId>) -> Self {
        Self { unit, faction: world.unit(unit).faction, profile: Profile::at_pace(world, unit, pace) }
    }

    pub fn step<'w>(&self, lens: Lens<'w>, link: Link) -> Result<Step<'w>, Obstacle<'w>> {
        self.among_units(lens, self.over_ground(lens, link, lens.tenure(self.faction, link.to))?)
    }

    /// Being set down in a place, with no border crossed.
    pub fn alight<'w>(&self, lens: Lens<'w>, at: Place) -> Result<Step<'w>, Obstacle<'w>> {
        let step = self.step(lens, Link { to: at, direction: None, edge: Edge::default() })?;
        step.no_stop.map_or(Ok(step), Err)
    }

    /// The first half of a step: what terrain, border and owner say.
    pub(crate) fn over_ground<'w>(
        &self,
        lens: Lens<'w>,
        link: Link,
        owner: Relation,
    ) -> Result<Step<'w>, Obstacle<'w>> {
        let (rules, tariff) = (lens.rules(), &self.profile.tariff);
        if !lens.knows(link.to) {
            let unexplored = Obstacle::general(Reason::Unexplored);
            let cost = tariff.blind.ok_or(unexplored)?;
            return Ok(Step { to: link.to, cost, no_stop: Some(unexplored), captures: None });
        }
        let toll = tariff.toll(lens.board().kind(link.to), link.edge, owner);
        let obstacle = |ban: Ban| Obstacle { reason: ban.reason, rule: rules.clause_of(ban.rule) };
        Ok(Step {
            to: link.to,
            cost: toll.cost.map_err(obstacle)?,
            no_stop: toll.no_stop.map(obstacle),
            captures: toll.captures.filter(|_| owner != Relation::Own).map(|rule| rules.clause_of(Some(rule))),
        })
    }

    /// The second half of a step: what the units that stand there say.
    pub(crate) fn among_units<'w>(&self, lens: Lens<'w>, mut step: Step<'w>) -> Result<Step<'w>, Obstacle<'w>> {
        let (mechanics, to) = (&lens.rules().mechanics, step.to);
        let others = || lens.standing(to).filter(|(id, _)| *id != self.unit).map(|(_, unit)| unit.faction);
        let mut bar = |reason, rule, crossed_by: &Option<When>| {
            let obstacle = Obstacle { reason, rule };
            step.no_stop.get_or_insert(obstacle);
            if crossed_by.as_ref().is_some_and(|who| self.profile.is(who)) { Ok(()) } else { Err(obstacle) }
        };
        if let Some(occupancy) = &mechanics.occupancy
            && others().any(|other| occupancy.closed_by.contains(&lens.world().relation(self.faction, Some(other))))
        {
            bar(Reason::Occupied, &occupancy.rule, &occupancy.crossed_by)?;
        }
        if let Some(stacking) = &mechanics.stacking
            && others().count() >= stacking.limit
        {
            bar(Reason::StackFull, &stacking.rule, &stacking.crossed_by)?;
        }
        Ok(step)
    }

    /// What ends a march that has arrived at a place, however many points are left.
    pub fn arrival<'w>(&self, lens: Lens<'w>, at: Place) -> Option<Obstacle<'w>> {
        let contact = lens.rules().mechanics.contact.as_ref()?;
        let mut around = lens.board().neighbours(at).chain([at]);
        let met = around.any(|place| lens.enemies_at(self.faction, place).next().is_some());
        met.then_some(Obstacle { reason: Reason::EnemyContact, rule: &contact.rule })
    }
}
