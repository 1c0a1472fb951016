//! A spell that gives a trait until the unit's next move ends.

use super::prelude::*;
use super::regrouping::RegroupRule;
use super::spell::Spell;

pub const CAST_FLIGHT: &Verb = &Verb::new("cast flight", Phase::Magic)
    .takes(&[("passenger", Slot::Partner("the army that is to fly"))])
    .feature("such spell")
    .usage("CASTER cast flight UNIT", "let it fly");

pub struct Flight {
    pub spell: Spell,
    pub tag: Tags,
    /// Who flies with no spell.
    pub fliers: When,
}

causes! {
    enum Why {
        FliesAlready { target: UnitId } = "{target} flies already.",
        Flies { target: UnitId } = "{target} can fly until it lands.",
    }
}

impl Mechanic for Flight {
    const KEY: &str = "flight";
    const RULEBOOK: &[(&str, &str)] = &[
        ("chance", "chance that it works: {}%"),
        ("trait", "it gives the trait `{}`"),
        ("fliers", "a unit needs no spell if {}"),
    ];
    const NEEDS: &[Need] = &[Need::LiveTurns, Need::Phase(Phase::Magic)];
    const VERBS: &[(&Verb, CarryOut<Self>)] = &[(CAST_FLIGHT, Self::cast)];
    const HOOKS: &[Hook<Self>] = hooks![MarchRule, RegroupRule];

    fn read(params: &Params<'_>) -> Self {
        Self { spell: Spell::read(params), tag: params.tags("trait", TagKind::UnitTrait), fliers: params.who("fliers") }
    }

    fn offer(&self, menu: &mut Menu<'_>, caster: UnitId) {
        let world = menu.lens.world();
        for unit in menu.companions(caster) {
            if let Some(choice) = menu.offer(CAST_FLIGHT.with("passenger", menu.id(unit))) {
                self.spell.quote(choice, world, unit, false);
            }
        }
    }
}

impl Flight {
    pub(super) fn lifts(&self, profile: &Profile) -> bool {
        profile.tags.meets(self.tag) || profile.is(&self.fliers)
    }

    fn cast(&self, stage: &mut Stage, command: &Command) -> Result<Ruling, Refusal> {
        let (caster, unit) = self.spell.parties(stage, command)?;
        if self.lifts(&Profile::of(&stage.world, unit)) {
            return stage.lens().refuse(Reason::Unfit, &self.spell.rule, Why::FliesAlready { target: unit });
        }
        self.spell.cast(stage, (caster, unit), 1, |stage| {
            stage.set_traits(unit, stage.world.unit(unit).traits | self.tag, &self.spell.rule, Reason::Ordered);
            stage.done(Why::Flies { target: unit })
        })
    }
}

impl MarchRule for Flight {
    /// A group that came on foot is safe where it stands, though some of it could have flown.
    fn shelters_followers(&self, world: &World, leader: UnitId) -> bool {
        !self.lifts(&Mover::new(world, leader, None).profile)
    }

    fn comes_to_rest(&self, stage: &mut Stage, unit: UnitId) {
        let traits = stage.world.unit(unit).traits;
        if traits.meets(self.tag) {
            stage.set_traits(unit, traits.without(self.tag), &self.spell.rule, Reason::Grounded);
        }
    }
}

impl RegroupRule for Flight {
    fn amounts(&self) -> Vec<ValueId> {
        vec![self.spell.power]
    }

    /// A spell that was cast on a part does not lift the whole.
    fn fragile_traits(&self) -> Tags {
        self.tag
    }
}
