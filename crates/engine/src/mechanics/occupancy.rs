//! Units that close the place where they stand.

use super::contact::{Contact, contested};
use super::prelude::*;

pub struct Occupancy {
    pub rule: RuleId,
    pub closed_by: Vec<Relation>,
    /// Who may cross such a place, though not stay there.
    pub crossed_by: Option<When>,
}

impl Mechanic for Occupancy {
    const KEY: &str = "occupancy";
    const RULEBOOK: &[(&str, &str)] = &[("closed-by", "a place is closed by units that are: {}")];
    const KEY_NEEDS: &[(&str, Need)] = &[(
        "",
        Need::That(
            |rules| rules.get::<Self>().is_some_and(|own| own.closed_by.iter().any(|by| *by != Relation::Nobody)),
            "some relation in `closed-by`",
        ),
    )];
    const HOOKS: &[Hook<Self>] = hooks![StepRule, MarchRule];

    fn read(params: &Params<'_>) -> Self {
        Self {
            rule: params.rule("rule"),
            closed_by: params.list("closed-by", |relation| relation.choice(&Relation::WORDS)),
            crossed_by: params.maybe_who("crossed-by"),
        }
    }
}

impl StepRule for Occupancy {
    fn prepare(&self, _: &World, mover: &mut Mover) {
        mover.scope.own_units |= self.closed_by.contains(&Relation::Own);
    }

    fn enter<'w>(&'w self, lens: Lens<'w>, mover: &Mover, step: &mut Step<'w>) -> Result<(), Obstacle<'w>> {
        let has_friend = || lens.standing(step.to).any(|(id, unit)| id != mover.unit && unit.faction == mover.faction);
        let closes = |other| {
            self.closed_by.contains(&lens.world().relation(mover.faction, Some(other)))
                && (other != mover.faction || has_friend())
        };
        if !lens.sees_any(step.to, closes) {
            return Ok(());
        }
        step.close(Obstacle { reason: Reason::Occupied, rule: &self.rule }, mover, self.crossed_by.as_ref())
    }
}

impl MarchRule for Occupancy {
    /// Of those who would close a place to each other, none gets there first.
    fn clashes(&self, stage: &mut Stage, field: &World, step: Advance, crowd: &Crowd) -> Option<Refusal> {
        let closes = |other: &FactionId| match field.relation(step.faction, Some(*other)) {
            Relation::Own => self.closed_by.contains(&Relation::Own) && field.factions_at(step.to).contains(other),
            Relation::Enemy if field.rules().get::<Contact>().is_some() => false,
            relation => self.closed_by.contains(&relation),
        };
        (step.can_stop && crowd.stopping.iter().any(closes)).then(|| contested(stage, step, &self.rule))
    }
}

/// What a mechanic needs that acts only where enemies have come into one place.
pub(super) const ENEMIES_MEET: Need = Need::That(
    |rules| rules.get::<Occupancy>().is_none_or(|occupancy| !occupancy.closed_by.contains(&Relation::Enemy)),
    "enemies that can enter each other's place, which `[occupancy]` forbids",
);
