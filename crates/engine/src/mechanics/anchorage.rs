//! An anchored ship makes the connected water within its allowance count as its faction's own.

use super::order_pool::pay_one_order;
use super::prelude::*;

pub const ANCHOR: &Verb =
    &Verb::new("anchor", Phase::Muster).usage("UNIT anchor", "let land units cross the water around it");

pub struct Anchorage {
    pub rule: RuleId,
    pub ships: When,
    pub tag: Tags,
    pub water: Words,
}

causes! {
    enum Why {
        NoAnchor { unit: UnitId } = "{unit} has no anchor.",
        Anchored { unit: UnitId } = "{unit} is at anchor.",
    }
}

impl Mechanic for Anchorage {
    const KEY: &str = "anchorage";
    const RULEBOOK: &[(&str, &str)] = &[("ships", "a unit can anchor if {}"), ("trait", "it then has the trait `{}`")];
    const VERBS: &[(&Verb, CarryOut<Self>)] = &[(ANCHOR, Self::anchor)];
    const HOOKS: &[Hook<Self>] = hooks![StepRule, MarchRule];

    fn read(params: &Params<'_>) -> Self {
        Self {
            rule: params.rule("rule"),
            ships: params.who("ships"),
            tag: params.tags("trait", TagKind::UnitTrait),
            water: params.terrain("water"),
        }
    }

    fn provide(&self, rules: &mut Ruleset) {
        rules.features.indexed_traits |= self.tag;
    }

    fn offer(&self, menu: &mut Menu<'_>, unit: UnitId) {
        if !menu.lens.world().unit(unit).traits.meets(self.tag) {
            menu.offer(ANCHOR.order());
        }
    }
}

impl Anchorage {
    fn anchor(&self, stage: &mut Stage, command: &Command) -> Result<Ruling, Refusal> {
        let unit = stage.at_rest(stage.subject(command)?)?;
        if !Profile::of(&stage.world, unit).is(&self.ships) {
            return stage.lens().refuse(Reason::Unfit, &self.rule, Why::NoAnchor { unit });
        }
        let traits = stage.world.unit(unit).traits;
        if !traits.meets(self.tag) {
            pay_one_order(stage, unit)?;
            stage.set_traits(unit, traits | self.tag, &self.rule, Reason::Ordered);
        }
        Ok(stage.done(Why::Anchored { unit }))
    }
}

impl StepRule for Anchorage {
    /// Only the faction's other ships count, since one that moves weighs its own anchor first.
    fn prepare(&self, world: &World, mover: &mut Mover) {
        let board = world.remembered_board(mover.faction);
        let is_water = |place: &_| board.terrain(*place).meets(self.water);
        let is_anchored = |ship: &UnitId| *ship != mover.unit && world.unit(*ship).traits.meets(self.tag);
        for ship in world.with_indexed_traits(mover.faction).iter().copied().filter(is_anchored) {
            let (profile, mut own) = (Profile::of(world, ship), PlaceSet::default());
            let mut ring =
                Vec::from_iter(Some(world.unit(ship).at).filter(|at| profile.is(&self.ships) && is_water(at)));
            for _ in 0..=(profile.allowance.0 / world.rules().scale).min(64) {
                ring.sort_unstable();
                ring.dedup();
                ring.retain(|place| !own.contains(*place));
                ring.iter().for_each(|place| own.insert(*place));
                ring = ring.iter().flat_map(|place| board.neighbours(*place)).filter(is_water).collect();
            }
            mover.covered.add_all(&own);
        }
    }
}

impl MarchRule for Anchorage {
    fn sets_out(&self, stage: &mut Stage, unit: UnitId) {
        let traits = stage.world.unit(unit).traits;
        if traits.meets(self.tag) {
            stage.set_traits(unit, traits.without(self.tag), &self.rule, Reason::Marched);
        }
    }
}
