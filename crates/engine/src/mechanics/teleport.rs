//! A spell that moves a unit at once, for its price times the distance.

use super::changes::carried;
use super::prelude::*;
use super::regrouping::RegroupRule;
use super::spell::Spell;

pub const CAST_TELEPORT: &Verb = &Verb::new("cast teleport", Phase::Magic)
    .takes(&[("passenger", Slot::Partner("the army to send")), ("to", Slot::Destination)])
    .feature("such spell")
    .usage("CASTER cast teleport UNIT PLACE", "send it there");

pub struct Teleport {
    pub spell: Spell,
    pub closed: Vec<When>,
}

causes! {
    enum Why {
        NotSeen { to: Place } = "{to} is not in sight.",
        Closed { unit: UnitId, to: Place } = "{unit} cannot be sent to {to}.",
        Sent { unit: UnitId, to: Place } = "{unit} is sent to {to}.",
    }
}

impl Mechanic for Teleport {
    const KEY: &str = "teleport";
    const RULEBOOK: &[(&str, &str)] = &[("chance", "chance that it works: {}%")];
    const NEEDS: &[Need] = &[Need::LiveTurns, Need::Phase(Phase::Magic)];
    const VERBS: &[(&Verb, CarryOut<Self>)] = &[(CAST_TELEPORT, Self::cast)];
    const HOOKS: &[Hook<Self>] = hooks![RegroupRule];

    fn read(params: &Params<'_>) -> Self {
        Self { spell: Spell::read(params), closed: params.any("closed") }
    }

    fn offer(&self, menu: &mut Menu<'_>, caster: UnitId) {
        let (lens, world) = (menu.lens, menu.lens.world());
        let power = u64::from(world.unit(caster).value(self.spell.power).max(0).cast_unsigned());
        for unit in menu.companions(caster) {
            let (range, target) = ((power / self.spell.price(world.unit(unit))) as u32, menu.id(unit));
            let places =
                menu.within(caster, range.min(FARTHEST)).filter(|to| self.destination(lens, unit, *to).is_ok());
            let order = |to| CAST_TELEPORT.with("passenger", target.clone()).with("to", to);
            if let Some(choice) = menu.offer_at(places.collect(), order) {
                self.spell.quote(choice, world, unit, true);
            }
        }
    }
}

impl Teleport {
    fn destination(&self, lens: Lens<'_>, unit: UnitId, to: Place) -> Result<Destination, Refusal> {
        let (world, rule) = (lens.world(), &self.spell.rule);
        if !lens.sees(to) {
            return lens.refuse(Reason::NotSeen, rule, Why::NotSeen { to });
        }
        let is_closed =
            to == world.unit(unit).at || self.closed.iter().any(|closed| closed.holds(&situation(lens, unit, to)));
        let alone = Mover { profile: Profile::of(world, unit), ..Mover::new(world, unit, None) };
        match carried(world, alone).alight(lens, to) {
            Ok(step) if !is_closed => Ok(step.into()),
            _ => lens.refuse(Reason::BadDestination, rule, Why::Closed { unit, to }),
        }
    }

    fn cast(&self, stage: &mut Stage, command: &Command) -> Result<Ruling, Refusal> {
        let ((by, unit), order, rule) = (self.spell.parties(stage, command)?, &command.order, &self.spell.rule);
        let to = stage.known(by).find_place(order.reference("to"))?;
        let destination = self.destination(stage.known(by), unit, to)?;
        if let Err(surprise) = self.destination(stage.lens(), unit, to) {
            return Ok(Ruling::partial(surprise));
        }
        let distance = stage.world.board().distance(stage.world.unit(unit).at, to);
        self.spell.cast(stage, (by, unit), distance, |stage| {
            // The spell is paid for one unit, so its group stays behind.
            stage.world.party(unit).into_iter().for_each(|unit| stage.leave_group(unit, rule, Reason::Ordered));
            destination.set_down(stage, unit, Means::Teleport { by }, rule, Reason::Ordered);
            stage.done(Why::Sent { unit, to }).ending_at(stage.world.board().name(to))
        })
    }
}

impl RegroupRule for Teleport {
    fn amounts(&self) -> Vec<ValueId> {
        vec![self.spell.power]
    }
}
