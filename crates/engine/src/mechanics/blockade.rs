//! Walls and garrisons, which stop whoever enters. Strength is the sum of the troops' attack.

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
    const HOOKS: &[Hook<Self>] = hooks![StepRule];

    fn read(params: &Params<'_>) -> Self {
        Self {
            rule: params.rule("rule"),
            pin_rule: params.rule("pin-rule"),
            stops: params.who("stops"),
            walls: params.terrain("walls"),
            garrison: params.tags("garrison", TagKind::UnitTrait),
            strength: params.number("strength", 1, 1_000_000_000),
            per: params.maybe_number("per", 1, 1_000_000).unwrap_or(1),
        }
    }

    fn provide(&self, rules: &mut Ruleset) {
        rules.features.shown_traits |= self.garrison;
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
    fn halt(&self, lens: Lens<'_>, mover: &Mover, at: Place) -> Option<Halt<'_>> {
        let world = lens.world();
        let strength =
            |unit: &Unit| u128::from(unit.troops.total(&lens.rules().vocabulary, |troop| troop.attack) / self.per);
        let enemies = lens.enemies_at(mover.faction, at).map(|unit| world.unit(unit));
        let garrison: u128 = enemies.filter(|unit| lens.traits(unit).meets(self.garrison)).map(strength).sum();
        let walled = lens.board().terrain(at).meets(self.walls) && lens.tenure(mover.faction, at) == Relation::Enemy;
        let party = || world.members(mover.unit).chain([mover.unit]);
        if !walled && garrison < self.strength.into()
            || !party().flat_map(|unit| mover.profile.by_type(world, unit, &self.stops)).any(|stopped| stopped)
        {
            return None;
        }
        let is_pinned = garrison > 0 && 2 * garrison >= party().map(|unit| strength(world.unit(unit))).sum();
        Some(Halt {
            by: Obstacle { reason: Reason::Blockaded, rule: &self.rule },
            corners: is_pinned.then_some(&self.pin_rule),
        })
    }
}
