//! Where a phase does its work: a world of its own, and the events and verdicts so far.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::profile::{Profile, Share};
use super::sight_changes::SightChanges;
use crate::model::{
    Answers, CERTAIN, Cause, Command, Dice, Event, Fact, FactionId, Id, Phase, Place, Points, Purpose, Question,
    Reason, Refusal, Roll, RuleId, Ruling, Stance, Tags, Tally, Throw, Troops, UnitId, ValueId, Verdict, WaitingBattle,
};
use crate::state::{Explain, Lens, World, causes};

causes! {
    enum Why {
        NoFactionLine = "Put a `faction` line before this order, to say whose it is.",
        NeedsUnit = "This order needs a unit.",
        Steered { unit: UnitId } = "{unit} is being steered: `stop` it first.",
    }
}

/// A hook for what follows by itself from any fact.
pub(crate) trait Observer: Send + Sync {
    /// The events to record next. `world` already has the fact.
    fn consequences(&self, world: &World, fact: &Fact) -> Vec<Event>;
}

/// Whether orders meet the true world, or only what one faction knows of it.
#[derive(Clone, Copy)]
pub(crate) enum PlayMode {
    Play(Dice),
    /// No die is rolled and nothing new is seen, so nothing hidden can show in a verdict.
    Preview(FactionId),
}

pub(crate) struct Stage {
    pub world: World,
    pub mode: PlayMode,
    pub events: Vec<Event>,
    pub verdicts: Vec<Verdict>,
    pub rolls: Vec<Roll>,
    pub sight_changes: SightChanges,
    pub answers: Answers,
    /// What must be answered before the phase counts.
    pub questions: Vec<Question>,
    /// The places of the units whose battle is among those questions.
    pub awaiting: BTreeSet<Place>,
    /// The battle whose result is being entered, if this is no phase of a turn.
    pub resumed: Option<Arc<WaitingBattle>>,
    /// A phase that must run next, with the same orders.
    pub then: Option<Phase>,
}

impl Stage {
    pub fn new(world: World, mode: PlayMode) -> Self {
        let (events, verdicts, rolls, sight_changes, answers, questions, awaiting, resumed, then) = Default::default();
        Self { world, mode, events, verdicts, rolls, sight_changes, answers, questions, awaiting, resumed, then }
    }

    /// What orders run into.
    pub fn lens(&self) -> Lens<'_> {
        self.mode.on(&self.world)
    }

    /// What a unit's faction knows. An order is refused only for what shows here.
    pub fn known(&self, unit: UnitId) -> Lens<'_> {
        Lens::of(&self.world, self.world.unit(unit).faction)
    }

    /// The dice, unless this is a preview.
    pub fn dice(&self) -> Option<Dice> {
        match self.mode {
            PlayMode::Play(dice) => Some(dice),
            PlayMode::Preview(_) => None,
        }
    }

    pub fn record(&mut self, fact: Fact, rule: &RuleId, cause: Reason) {
        match &fact {
            Fact::Split { id, .. } | Fact::Raised { id, .. } => self.free(id),
            Fact::UnitAdded(unit) => self.free(&unit.id),
            Fact::Declared { faction, stance: Stance::War, .. } => self.end_protection(*faction, cause),
            Fact::Captured { place, faction } if !matches!(cause, Reason::Edited | Reason::Given) => {
                match self.world.owner(*place).filter(|owner| owner != faction) {
                    Some(owner) if self.world.is_protected(owner) => return,
                    Some(_) => self.end_protection(*faction, cause),
                    None => {}
                }
            }
            _ => {}
        }
        if let PlayMode::Play(_) = self.mode {
            self.sight_changes.note(&self.world, &fact);
        }
        self.world.apply(&fact);
        let observers = self.world.rules().all::<dyn Observer>().iter();
        let mut consequences = Vec::new();
        observers.for_each(|observer| consequences.append(&mut observer.consequences(&self.world, &fact)));
        self.events.push(Event { fact, rule: rule.clone(), cause });
        consequences.into_iter().for_each(|event| self.record(event.fact, &event.rule, event.cause));
    }

    /// A stored campaign may have a unit with an id that another faction can make. To refuse the order that makes it
    /// would betray the unit, so the unit takes another.
    fn free(&mut self, id: &Id) {
        if let Some(unit) = self.world.find_unit(id) {
            let id = self.world.spare_id(self.world.unit(unit).faction);
            self.record(Fact::Renamed { unit, id }, &RuleId::ORDERS, Reason::IdTaken);
        }
    }

    pub fn end_protection(&mut self, faction: FactionId, cause: Reason) {
        if self.world.is_protected(faction) {
            self.record(Fact::Protected { faction, through: None }, &RuleId::STANCES, cause);
        }
    }

    /// Splits some troops off a unit without an order, as `UNIT-WORD7` in turn 7. Nothing, if that id would be too long.
    pub fn detach(&mut self, unit: UnitId, troops: Troops, word: &str, rule: &RuleId, cause: Reason) -> Option<UnitId> {
        let (whole, part) = (self.world.unit(unit), self.world.next_slot());
        let stem = format!("{}-{word}{}", whole.id, self.world.turn());
        let mut ids = [Id::new(&stem)].into_iter().chain((2..).map(|nth| Id::new(&format!("{stem}-{nth}"))));
        let id = ids.find(|id| !self.world.is_taken(whole.faction, id)).filter(Id::is_well_formed)?;
        self.record(Fact::Split { unit, id, troops, traits: whole.traits }, rule, cause);
        Some(part)
    }

    /// Makes a unit and its cargo another faction's. Standing orders end first, so that the new owner never reads them.
    /// Gives each of the units, with the id that it had.
    pub fn hand_over(&mut self, unit: UnitId, faction: FactionId, rule: &RuleId, cause: Reason) -> Vec<(UnitId, Id)> {
        let party = self.world.by_id(self.world.cargo(unit)).into_iter().chain([unit]);
        let party: Vec<_> = party.map(|unit| (unit, self.world.unit(unit).id.clone())).collect();
        for &(unit, _) in &party {
            if self.world.sparse().standing.contains_key(&unit) {
                self.record(Fact::StandingSet { unit, order: None }, rule, cause);
            }
            let id = self.world.needs_new_id(unit, faction).then(|| self.world.spare_id(faction));
            self.record(Fact::Reassigned { unit, faction, id }, rule, cause);
        }
        party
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

    /// The faction that gives an order that has no unit.
    pub fn commander(&self, command: &Command) -> Result<FactionId, Refusal> {
        let needed = || self.lens().refusal(Reason::FactionNeeded, &RuleId::ORDERS, Why::NoFactionLine);
        self.lens().find_party(command.faction.as_ref().ok_or_else(needed)?)
    }

    pub fn set_traits(&mut self, unit: UnitId, traits: Tags, rule: &RuleId, cause: Reason) {
        self.record(Fact::TraitsSet { unit, traits }, rule, cause);
    }

    pub fn leave_group(&mut self, unit: UnitId, rule: &RuleId, cause: Reason) {
        if self.world.sparse().leaders.contains_key(&unit) {
            self.record(Fact::Grouped { unit, leader: None }, rule, cause);
        }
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

    /// The unit that an order is for.
    pub fn subject(&self, command: &Command) -> Result<UnitId, Refusal> {
        let unit = self.subject_or_cargo(command)?;
        self.lens().ashore(unit).map(|()| unit)
    }

    pub fn subject_or_cargo(&self, command: &Command) -> Result<UnitId, Refusal> {
        let lens = self.lens();
        let Some(unit) = &command.order.unit else {
            return lens.refuse(Reason::Unreadable, &RuleId::ORDERS, Why::NeedsUnit);
        };
        let commander = command.faction.as_ref().map(|id| lens.find_faction(id)).transpose()?;
        let unit = Lens::new(&self.world, commander).own_unit(unit)?;
        if command.order.verb.phase != Phase::March && self.world.is_steered(unit) {
            return lens.refuse(Reason::Steering, &RuleId::ORDERS, Why::Steered { unit });
        }
        if !command.order.verb.is_idle {
            lens.unlocked(unit)?;
        }
        Ok(unit)
    }

    /// Refuses a unit that is locked in a battle, or is in the middle of a move, its own or its leader's.
    pub fn at_rest(&self, unit: UnitId) -> Result<UnitId, Refusal> {
        self.lens().unlocked(unit)?;
        match self.world.leader_of(unit).into_iter().chain([unit]).find(|unit| self.world.is_steered(*unit)) {
            Some(unit) => self.lens().refuse(Reason::Steering, &RuleId::ORDERS, Why::Steered { unit }),
            None => Ok(unit),
        }
    }

    /// Whether the rules of capture may give a place to another owner now. A result decides only its own field.
    pub fn is_claimable(&self, place: Place) -> bool {
        !self.world.is_battlefield(place) && self.resumed.as_ref().is_none_or(|battle| battle.field.contains(&place))
    }

    pub fn done(&self, what: impl Explain) -> Ruling {
        self.lens().done(what)
    }

    /// The answer, as `read` understands it. Without one that will do the question is noted, and
    /// the phase goes on with the default, so that all its questions come out together.
    pub fn ask<T>(&mut self, question: Question, read: impl Fn(&str) -> Result<T, Cause>) -> Option<T> {
        let objection = match self.answers.given.get(&question.id).map(|answer| read(answer.trim())) {
            Some(Ok(answer)) => return Some(answer),
            Some(Err(objection)) => Some(objection),
            None => None,
        };
        let default = question.choices.first().and_then(|choice| read(choice).ok());
        self.questions.push(Question { objection, ..question });
        default
    }

    pub fn question_id(&self, kind: &str, about: &str) -> String {
        format!("{}-{kind}-{}", self.world.turn(), Id::new(about).folded())
    }

    pub fn rule_on(&mut self, command: &Command, ruling: Result<Ruling, Refusal>) {
        let world = &self.world;
        let faction = match &command.faction {
            Some(id) => Some(world.find_faction(id).map_or(id, |faction| &world.faction(faction).id)),
            None => command
                .order
                .unit
                .as_ref()
                .and_then(|unit| Lens::truth(world).ever_unit(unit))
                .map(|unit| &world.faction(world.unit(unit).faction).id),
        };
        let verdict = Verdict::on(command, ruling.unwrap_or_else(Ruling::from));
        self.verdicts.push(Verdict { faction: faction.cloned(), ..verdict });
    }
}

impl PlayMode {
    pub fn on(self, world: &World) -> Lens<'_> {
        match self {
            Self::Play(_) => Lens::truth(world),
            Self::Preview(faction) => Lens::of(world, faction),
        }
    }
}
