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
        NoEffect { target: UnitId } = "The spell does nothing to {target}.",
        Apart { target: UnitId } = "{target} is not in the caster's place.",
        TooDear { price: u64, power: i32 } = "The spell costs {price} points, and the caster has {power}.",
        Fails { price: i32, word: &'a str } = "The spell fails, at a cost of {price} {word}.",
        MayFail { price: i32, word: &'a str, chance: Thousandths } =
            "The spell costs {price} {word}, and its chance of working is {chance}.",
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
            return known.refuse(Reason::Unfit, &self.rule, Why::NoEffect { target: unit });
        }
        if world.unit(unit).at != world.unit(caster).at {
            return known.refuse(Reason::NotAdjacent, &self.rule, Why::Apart { target: unit });
        }
        Ok((caster, stage.at_rest(unit)?))
    }

    pub(super) fn price(&self, target: &Unit) -> u64 {
        target.troops.size().div_ceil(self.troops_a_point)
    }

    /// Puts its price and its chance on an order to cast it.
    pub(super) fn quote(&self, choice: &mut Choice, world: &World, target: UnitId, by_distance: bool) {
        let power = &world.rules().vocabulary.unit_values[self.power.index()];
        choice.price.payments.push(Payment { by_distance, ..Payment::of(power, self.price(world.unit(target))) });
        choice.chance = Some(self.chance).filter(|chance| *chance < 100);
    }

    /// Pays for the spell so many times over, and rolls for whether it has its effect.
    pub(super) fn cast(
        &self,
        stage: &mut Stage,
        (caster, target): (UnitId, UnitId),
        times: u32,
        effect: impl FnOnce(&mut Stage) -> Ruling,
    ) -> Result<Ruling, Refusal> {
        let price = self.price(stage.world.unit(target)).saturating_mul(times.into());
        let (power, earlier) = (stage.world.unit(caster).value(self.power), stage.world.tally(caster, Tally::Spells));
        let Some(price) = i32::try_from(price).ok().filter(|price| *price <= power) else {
            return stage.lens().refuse(Reason::CannotAfford, &self.rule, Why::TooDear { price, power });
        };
        stage.add_value(caster, self.power, -price, &self.rule, Reason::Ordered);
        stage.tally(caster, Tally::Spells, 1, &self.rule);
        let (rules, chance) = (stage.world.shared_rules(), self.chance * 10);
        let word = &rules.vocabulary.unit_values[self.power.index()].word;
        Ok(match stage.test(Purpose::Spell, caster, earlier, chance) {
            Some(true) => effect(stage),
            Some(false) => {
                Ruling::partial(stage.lens().refusal(Reason::SpellFailed, &self.rule, Why::Fails { price, word }))
            }
            // A check goes on as if the spell had worked, so that the orders after it can be judged.
            None => {
                let caution = Why::MayFail { price, word, chance: Thousandths(chance) }.explain(stage.lens());
                Ruling { warnings: vec![caution], ..effect(stage) }
            }
        })
    }
}
