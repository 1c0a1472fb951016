//! What all spells share: who casts them, on whom, and at what price. It is no mechanic by itself.

use super::prelude::*;

pub struct Spell {
    pub rule: RuleId,
    pub casters: When,
    pub targets: When,
    /// The caster's value that pays, a point for so many troops.
    pub power: ValueId,
    pub troops_a_point: u64,
    /// In percent.
    pub chance: u32,
}

causes! {
    enum Why<'a> {
        NoCaster { caster: UnitId } = "{caster} and its faction lack the power for this spell.",
        NoEffect { target: &'a Ref } = "The spell does nothing to {target}.",
        Apart { target: &'a Ref } = "{target} is not in the caster's place.",
        TooDear { price: u64, power: i32 } = "The spell costs {price} points, and the caster has {power}.",
        Fails { price: i32 } = "The spell fails, at a cost of {price}.",
    }
}

impl Spell {
    pub(super) fn read(params: &Params<'_>) -> Self {
        Self {
            rule: params.rule("rule"),
            casters: params.who("casters"),
            targets: params.who("targets"),
            power: params.value("power"),
            troops_a_point: params.number("troops-a-point", 1, 1_000_000),
            chance: params.percent("chance"),
        }
    }

    /// The caster of an order, and the unit that it is cast on.
    pub(super) fn parties(&self, stage: &Stage, command: &Command) -> Result<(UnitId, UnitId), Refusal> {
        let (caster, target) = (stage.at_rest(stage.subject(command)?)?, command.order.reference("passenger"));
        let (world, known) = (&stage.world, stage.known(caster));
        let unit = known.own_unit(target)?;
        known.ashore(unit)?;
        if !Profile::of(world, caster).is(&self.casters) {
            return known.refuse(Reason::Unfit, &self.rule, Why::NoCaster { caster });
        }
        if !Profile::of(world, unit).is(&self.targets) {
            return known.refuse(Reason::Unfit, &self.rule, Why::NoEffect { target });
        }
        if world.unit(unit).at != world.unit(caster).at {
            return known.refuse(Reason::NotAdjacent, &self.rule, Why::Apart { target });
        }
        Ok((caster, stage.at_rest(unit)?))
    }

    pub(super) fn price(&self, target: &Unit) -> u64 {
        target.troops.size().div_ceil(self.troops_a_point)
    }

    /// Pays for the spell so many times over, and rolls. Gives the ruling if it fails.
    pub(super) fn fails(
        &self,
        stage: &mut Stage,
        caster: UnitId,
        target: UnitId,
        times: u32,
    ) -> Result<Option<Ruling>, Refusal> {
        let price = self.price(stage.world.unit(target)).saturating_mul(times.into());
        let (power, earlier) = (stage.world.unit(caster).value(self.power), stage.world.tally(caster, Tally::Spells));
        let Some(price) = i32::try_from(price).ok().filter(|price| *price <= power) else {
            return stage.lens().refuse(Reason::CannotAfford, &self.rule, Why::TooDear { price, power });
        };
        stage.add_value(caster, self.power, -price, &self.rule, Reason::Ordered);
        stage.tally(caster, Tally::Spells, 1, &self.rule);
        // A check goes on as if the spell had worked, so that the orders after it can be judged.
        let fails = stage.test(Purpose::Spell, caster, earlier, self.chance * 10) == Some(false);
        Ok(fails.then(|| Ruling::partial(stage.lens().refusal(Reason::SpellFailed, &self.rule, Why::Fails { price }))))
    }
}
