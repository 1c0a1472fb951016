//! Walls and garrisons, which stop whoever enters. Strength is the sum of the troops' attack.

use super::occupancy::{ENEMIES_MEET, Occupancy};
use super::prelude::*;

pub struct Blockade {
    pub rule: RuleId,
    /// Cited when a garrison of half the mover's strength keeps it from going on.
    pub pin_rule: RuleId,
    pub stops: When,
    pub walls: Words,
    pub garrison: Tags,
    pub strength: u64,
    /// What a unit's attack is divided by, rounding down, to give its strength.
    pub per: u64,
}

const GARRISONS: [&str; 4] = ["garrison", "strength", "per", "pin-rule"];

const MEETS_GARRISONS: Need = Need::That(
    |rules| ENEMIES_MEET.is_met(rules) || rules.get::<Occupancy>().is_some_and(|closed| closed.crossed_by.is_some()),
    "units that can enter an enemy's place, which `[occupancy]` forbids",
);

impl Mechanic for Blockade {
    const KEY: &str = "blockade";
    const RULEBOOK: &[(&str, &str)] = &[
        ("pin-rule", "clause on being pinned: {}"),
        ("stops", "a unit can be stopped if {}"),
        ("walls", "an enemy's {} stops it"),
        ("garrison", "so do enemies with the trait `{}`"),
        ("strength", "if their strength adds up to {}"),
        ("per", "a unit's strength is its attack divided by {}"),
    ];
    const KEY_NEEDS: &[(&str, Need)] = &[
        ("", Need::That(|rules| rules.get::<Self>().is_some_and(Self::has_obstacles), "`walls` or a `garrison`")),
        ("garrison", MEETS_GARRISONS),
        ("strength", MEETS_GARRISONS),
        ("per", MEETS_GARRISONS),
        ("pin-rule", MEETS_GARRISONS),
    ];
    const HOOKS: &[Hook<Self>] = hooks![StepRule];

    fn read(params: &Params<'_>) -> Self {
        let has_garrisons = GARRISONS.map(|key| params.has(key)).contains(&true);
        Self {
            rule: params.rule("rule"),
            pin_rule: params.rule_or("pin-rule", "rule"),
            stops: params.who("stops"),
            walls: params.maybe_terrain("walls"),
            garrison: if has_garrisons { params.tags("garrison", TagKind::UnitTrait) } else { Tags::NONE },
            strength: if has_garrisons { params.number("strength", 1, 1_000_000_000) } else { 1 },
            per: params.maybe_number("per", 1, 1_000_000).unwrap_or(1),
        }
    }

    fn provide(&self, rules: &mut Ruleset) {
        rules.features.shown_traits |= self.garrison;
        rules.features.indexed_traits |= self.garrison;
    }
}

impl StepRule for Blockade {
    fn prepare(&self, _: &World, mover: &mut Mover) {
        (mover.scope.stops, mover.scope.pins) = (true, true);
        mover.scope.terrain |= self.walls;
    }

    fn enter<'w>(&'w self, lens: Lens<'w>, mover: &Mover, step: &mut Step<'w>) -> Result<(), Obstacle<'w>> {
        if step.halts.is_none() && lens.knows(step.to) {
            step.halts = self.halt(lens, mover, step.to);
        }
        Ok(())
    }
}

impl Blockade {
    fn has_obstacles(&self) -> bool {
        self.walls != Words::NONE || self.garrison != Tags::NONE
    }

    fn halt(&self, lens: Lens<'_>, mover: &Mover, at: Place) -> Option<Halt<'_>> {
        let world = lens.world();
        let strength =
            |unit: &Unit| u128::from(unit.troops.total(&lens.rules().vocabulary, |troop| troop.attack) / self.per);
        let posted =
            world.enemies_present(mover.faction, at).flat_map(|enemy| world.with_indexed_traits(enemy, at..=at));
        let seen = posted.filter(|unit| lens.sees_unit(*unit)).map(|unit| world.unit(unit));
        let mut guards = seen.filter(|unit| unit.carrier.is_none() && unit.traits.meets(self.garrison)).map(strength);
        // Only as much of a garrison is counted as it takes to decide.
        let mut counted = 0;
        let mut garrison_has = |least: u128| {
            while counted < least
                && let Some(more) = guards.next()
            {
                counted += more;
            }
            counted >= least
        };
        let walled = lens.board().terrain(at).meets(self.walls) && lens.tenure(mover.faction, at) == Relation::Enemy;
        let party = || world.members(mover.unit).chain([mover.unit]);
        if !walled && !garrison_has(self.strength.into())
            || !party().flat_map(|unit| mover.profile.by_type(world, unit, &self.stops)).any(|stopped| stopped)
        {
            return None;
        }
        let is_pinned = garrison_has(party().map(|unit| strength(world.unit(unit))).sum::<u128>().div_ceil(2).max(1));
        Some(Halt {
            by: Obstacle { reason: Reason::Blockaded, rule: &self.rule },
            corners: is_pinned.then_some(&self.pin_rule),
        })
    }
}
