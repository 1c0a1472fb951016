//! Where a phase does its work: a world of its own, and the events and verdicts so far.

use crate::dice::{CERTAIN, MILLION, Purpose, Roll, Throw};
use crate::event::Tally;
use crate::fog::Stirrings;
use crate::movement::{Profile, Share, standing};
use crate::order::Action;
use crate::question::{Answers, Question};
use crate::rules::ValueId;
use crate::verdict::Ruling;
use crate::{
    Command, Dice, Event, Fact, FactionId, Lens, Order, Points, Reason, Refusal, RuleId, UnitId, Verdict, World,
};
use crate::{Id, Phase, Place};

/// Whether orders meet the true world, or only what one faction knows of it.
#[derive(Clone, Copy)]
pub(crate) enum Light {
    Play(Dice),
    /// No die is rolled and nothing new is seen, so nothing hidden can show in a verdict.
    Preview(FactionId),
}

pub(crate) struct Stage {
    pub world: World,
    pub light: Light,
    pub events: Vec<Event>,
    pub verdicts: Vec<Verdict>,
    pub rolls: Vec<Roll>,
    pub stirrings: Stirrings,
    pub answers: Answers,
    /// What must be answered before the phase counts.
    pub questions: Vec<Question>,
}

impl Stage {
    pub fn new(world: World, light: Light) -> Self {
        let (events, verdicts, rolls, stirrings, answers, questions) = Default::default();
        Self { world, light, events, verdicts, rolls, stirrings, answers, questions }
    }

    /// What orders run into.
    pub fn lens(&self) -> Lens<'_> {
        self.light.on(&self.world)
    }

    /// The dice, unless this is a preview.
    pub fn dice(&self) -> Option<Dice> {
        match self.light {
            Light::Play(dice) => Some(dice),
            Light::Preview(_) => None,
        }
    }

    pub fn record(&mut self, fact: Fact, rule: &RuleId, cause: Reason) {
        if let Fact::Split { id, .. } | Fact::Raised { id, .. } = &fact {
            self.free(id);
        }
        self.stirrings.note(&self.world, &fact);
        self.world.apply(&fact);
        let interrupted = standing::interrupted_by(&self.world, &fact);
        self.events.push(Event { fact, rule: rule.clone(), cause });
        interrupted.into_iter().for_each(|(unit, cause)| standing::end(self, unit, cause));
    }

    /// A stored campaign may have a unit with an id that another faction can make. To refuse the order that makes it
    /// would betray the unit, so the unit takes another.
    fn free(&mut self, id: &Id) {
        if let Some(unit) = self.world.find_unit(id) {
            let id = self.world.spare_id(self.world.unit(unit).faction);
            self.record(Fact::Renamed { unit, id }, &RuleId::ORDERS, Reason::IdTaken);
        }
    }

    /// Leaves a unit with no points.
    pub fn exhaust(&mut self, unit: UnitId, rule: &RuleId) {
        self.record(Fact::Spent { unit, spent: Points::ALL }, rule, Reason::Ordered);
    }

    pub fn tally(&mut self, unit: UnitId, tally: Tally, more: u32, rule: &RuleId) {
        self.record(Fact::Tallied { unit, tally, more }, rule, Reason::Ordered);
    }

    /// Leaves a unit with the same share of its allowance as `share` is of another.
    pub fn leave_share(&mut self, unit: UnitId, share: Share, rule: &RuleId) {
        let allowance = Profile::of(&self.world, unit).allowance;
        let spent = allowance - share.of(allowance);
        if spent != self.world.unit(unit).spent {
            self.record(Fact::Spent { unit, spent }, rule, Reason::Ordered);
        }
    }

    pub fn set_stock(&mut self, place: Place, value: ValueId, to: i32, rule: &RuleId, cause: Reason) {
        if to != self.world.stock(place, value) {
            self.record(Fact::PlaceValueSet { place, value, to }, rule, cause);
        }
    }

    /// A die of so many sides for a place. In a preview there is none.
    pub fn die(&mut self, purpose: Purpose, place: Place, attempt: u32, sides: u32) -> Option<u32> {
        let subject = Id::new(&self.world.board().name(place)).folded();
        let rolled = self.dice()?.roll(
            Throw { turn: self.world.turn(), purpose: purpose.word(), subject: &subject, object: "", attempt },
            sides,
        );
        self.rolls.push(Roll { purpose, subject, attempt, needed: sides, rolled });
        Some(rolled)
    }

    /// Tests the luck of a place, at `needed` millionths. In a preview there is no answer.
    pub fn test_at(&mut self, purpose: Purpose, place: Place, attempt: u32, needed: u32) -> Option<bool> {
        let rolled = self.die(purpose, place, attempt, MILLION)?;
        self.rolls.last_mut()?.needed = needed;
        Some(rolled < needed)
    }

    /// The faction that gives an order that has no unit.
    pub fn commander(&self, command: &Command) -> Result<FactionId, Refusal> {
        let needed =
            || Refusal::general(Reason::FactionNeeded, "Put a `faction` line before this order, to say whose it is.");
        self.lens().find_faction(command.faction.as_ref().ok_or_else(needed)?)
    }

    /// Sets a value, within the bounds that the ruleset declares for it.
    pub fn set_value(&mut self, unit: UnitId, value: ValueId, to: i32, rule: &RuleId, cause: Reason) {
        let declared = &self.world.rules().vocabulary.unit_values[value.index()];
        let to = to.clamp(declared.min, declared.max);
        if to != self.world.unit(unit).value(value) {
            self.record(Fact::ValueSet { unit, value, to }, rule, cause);
        }
    }

    pub fn add_value(&mut self, unit: UnitId, value: ValueId, more: i32, rule: &RuleId, cause: Reason) {
        self.set_value(unit, value, self.world.unit(unit).value(value).saturating_add(more), rule, cause);
    }

    /// Tests a unit's luck, at `needed` thousandths. In a preview there is no answer.
    pub fn test(&mut self, purpose: Purpose, unit: UnitId, attempt: u32, needed: u32) -> Option<bool> {
        let subject = self.world.unit(unit).id.folded();
        let throw = Throw { turn: self.world.turn(), purpose: purpose.word(), subject: &subject, object: "", attempt };
        let rolled = self.dice()?.roll(throw, CERTAIN);
        self.rolls.push(Roll { purpose, subject, attempt, needed, rolled });
        Some(rolled < needed)
    }

    /// The unit that an order is for, and what it is to do.
    pub fn subject<'c>(&self, command: &'c Command) -> Result<(UnitId, &'c Action), Refusal> {
        let Order::Unit { unit, action } = &command.order else {
            return Err(Refusal::general(Reason::Unreadable, "This order needs a unit."));
        };
        let commander = command.faction.as_ref().map(|id| self.lens().find_faction(id)).transpose()?;
        let unit = Lens::new(&self.world, commander).own_unit(unit)?;
        self.lens().ashore(unit)?;
        if self.world.tally(unit, Tally::Steering) % 2 == 1 && command.order.phase() != Phase::March {
            return Err(Refusal::general(
                Reason::Steering,
                format!("{} is being steered: `stop` it first.", self.world.unit(unit).id),
            ));
        }
        Ok((unit, action))
    }

    pub fn rule_on(&mut self, command: &Command, ruling: Result<Ruling, Refusal>) {
        let world = &self.world;
        let faction = match &command.faction {
            Some(id) => Some(world.find_faction(id).map_or(id, |faction| &world.faction(faction).id)),
            None => command
                .order
                .subject()
                .and_then(|unit| Lens::truth(world).ever_unit(unit))
                .map(|unit| &world.faction(world.unit(unit).faction).id),
        };
        let verdict = Verdict::on(command, ruling.unwrap_or_else(Ruling::from));
        self.verdicts.push(Verdict { faction: faction.cloned(), ..verdict });
    }
}

impl Light {
    pub fn on(self, world: &World) -> Lens<'_> {
        match self {
            Self::Play(_) => Lens::truth(world),
            Self::Preview(faction) => Lens::of(world, faction),
        }
    }
}
