//! Loads, and putting a unit somewhere without marching it there.

use super::mechanic::Need;
use super::profile::Profile;
use super::stage::Stage;
use super::step::Step;
use crate::model::{
    Condition, Fact, FactionId, Means, Place, Points, Reason, Refusal, RuleId, Ruleset, Situation, Tags, TroopId,
    Troops, UnitId, When,
};
use crate::state::{Lens, World, causes};

/// What a unit weighs as a passenger.
pub fn weight(world: &World, unit: UnitId) -> u64 {
    world.unit(unit).troops.total(&world.rules().vocabulary, |troop| troop.weight)
}

/// What a unit can carry when it is empty.
pub fn capacity(world: &World, unit: UnitId) -> u64 {
    world.unit(unit).troops.total(&world.rules().vocabulary, |troop| troop.carries)
}

/// The weight of a unit's cargo.
pub fn cargo_weight(world: &World, unit: UnitId) -> u64 {
    world.cargo(unit).map(|passenger| weight(world, passenger)).fold(0, u64::saturating_add)
}

/// A unit in a place, as conditions see it.
pub fn situation(lens: Lens<'_>, unit: UnitId, at: Place) -> Situation {
    let (terrain, owner) = (lens.board().terrain(at), lens.tenure(lens.world().unit(unit).faction, at));
    Situation { terrain, owner, ..Situation::of(Profile::of(lens.world(), unit).tags) }
}

causes! {
    enum Why {
        TooHeavy { passenger: UnitId, weight: u64, carrier: UnitId, room: u64 } =
            "{passenger} weighs {weight}, and {carrier} has room for {room}.",
    }
}

/// What a carrier can take on top of its cargo.
pub(crate) fn room(world: &World, carrier: UnitId) -> u64 {
    capacity(world, carrier).saturating_sub(cargo_weight(world, carrier))
}

pub(crate) fn has_room(lens: Lens<'_>, carrier: UnitId, passenger: UnitId, rule: &RuleId) -> Result<(), Refusal> {
    let (weight, room) = (weight(lens.world(), passenger), room(lens.world(), carrier));
    if weight > room {
        return lens.refuse(Reason::OverCapacity, rule, Why::TooHeavy { passenger, weight, carrier, room });
    }
    Ok(())
}

/// Where a unit is to be put without marching there, and the rule by which it takes the place.
pub(crate) struct Destination {
    pub at: Place,
    captures: Option<RuleId>,
    /// The rule by which it moves no further.
    halts: Option<RuleId>,
}

impl From<Step<'_>> for Destination {
    fn from(step: Step<'_>) -> Self {
        let halts = step.halts.filter(|halt| halt.by.reason == Reason::Halted).map(|halt| halt.by.rule.clone());
        Self { at: step.to, captures: step.captures.cloned(), halts }
    }
}

impl Destination {
    pub fn set_down(&self, stage: &mut Stage, unit: UnitId, means: Means, rule: &RuleId, cause: Reason) {
        let (from, faction) = (stage.world.unit(unit).at, stage.world.unit(unit).faction);
        stage.record(Fact::Moved { unit, from, path: vec![self.at], cost: Points::ZERO, means }, rule, cause);
        self.capture(stage, faction);
        // A unit that is driven back may not have had its own go yet.
        if let Some(rule) = self.halts.as_ref().filter(|_| means != Means::Retreat) {
            stage.record(Fact::Halted { unit, reason: Reason::Halted, rule: rule.clone() }, rule, Reason::Halted);
        }
    }

    /// Takes the place for a faction, if the rules say so.
    pub fn capture(&self, stage: &mut Stage, faction: FactionId) {
        if let Some(rule) = &self.captures {
            stage.record(Fact::Captured { place: self.at, faction }, rule, Reason::Entered);
        }
    }
}

/// What a way of carrying units needs.
pub(crate) const CARRIES: Need =
    Need::That(|rules| rules.vocabulary.troops.iter().any(|troop| troop.carries > 0), "a troop that `carries`");

/// Whether a unit with some of a type of troop could meet some conditions: by itself, with one other type, or with all
/// that it can be mixed with. Only what they ask of its troops counts.
pub(crate) fn may_include(rules: &Ruleset, who: &When, troop: TroopId) -> bool {
    let vocabulary = &rules.vocabulary;
    let innate: Tags = vocabulary.troops.iter().map(|troop| troop.element | troop.class).collect();
    let is_about_troops =
        |condition: &&Condition| matches!(condition.bare().0, Condition::Tagged(tags) if *tags & innate == *tags);
    let asked = When(who.0.iter().filter(is_about_troops).cloned().collect());
    let others = (0..).map(TroopId).take(vocabulary.troops.len());
    let pairs =
        others.map(|other| Troops::from_iter([(troop, 1), (other, 1)])).filter(|pair| pair.go_together(vocabulary));
    let units: Vec<_> = pairs.map(|pair| Profile::composition(rules, &pair).0).collect();
    units.iter().copied().chain([units.iter().copied().collect()]).any(|tags| asked.admits(tags))
}
