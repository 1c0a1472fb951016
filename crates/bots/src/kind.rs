//! What some troops are for, and what the ground means to them, whether they are own, foreign or not built yet.

use std::sync::Arc;

use daymarch_engine::mechanics::airlift::Airlift;
use daymarch_engine::mechanics::attack::Attack;
use daymarch_engine::mechanics::carriage::Carriage;
use daymarch_engine::mechanics::occupation::Occupation;
use daymarch_engine::model::{
    Edge, Effect, Relation, Shortfall, Situation, Tags, Tariff, Toll, Troop, Troops, When, Words,
};
use daymarch_engine::play::Profile;
use daymarch_engine::{FactionId, Lens, Place, Points, Ruleset, UnitId, World};

use crate::magic::source_of_power;

/// Travelling time is counted in sixtieths of a turn, or of one move out of a pool.
pub type Time = u32;
pub const TURN: Time = 60;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// It takes ground.
    Army,
    /// It attacks from afar.
    Wing,
    /// It flies others.
    Lifter,
    Transport,
    /// It fights where it can go, but takes no ground.
    Warship,
    /// It can gather the power for spells.
    Caster,
    /// It is good for nothing but looking.
    Scout,
}

/// Units with the same key move alike.
pub type Key = (Tags, Points, Words);

#[derive(Clone)]
pub struct Kind {
    pub role: Role,
    pub troops: Troops,
    pub tags: Tags,
    pub tariff: Arc<Tariff>,
    /// Before whatever changes from turn to turn, such as morale or pace.
    pub allowance: Points,
    /// The terrain that is taken to be its faction's own.
    pub bridged: Words,
    faction: FactionId,
}

impl Kind {
    /// Of one of the bot's own units, but for the traits that it can choose anew.
    pub fn of_unit(world: &World, id: UnitId) -> Self {
        let (unit, vocabulary) = (world.unit(id), &world.rules().vocabulary);
        let chosen = vocabulary.chosen_traits();
        let traits = unit.traits.without(chosen) | vocabulary.usual_tags() & chosen;
        Self::new(world, unit.faction, unit.troops.clone(), traits | world.circumstances(unit.faction))
    }

    /// Of troops with no special traits, as far as those of their faction show.
    pub fn of_troops(lens: Lens<'_>, faction: FactionId, troops: Troops) -> Self {
        let (world, vocabulary) = (lens.world(), &lens.rules().vocabulary);
        let tags = match lens.is_privy_to(faction) {
            true => vocabulary.usual_tags() & vocabulary.unit_tags() | world.circumstances(faction),
            false => vocabulary.usual_tags() | world.seasons(),
        };
        Self::new(world, faction, troops, tags)
    }

    /// The same troops with one more trait.
    pub fn with(&self, world: &World, tag: Tags) -> Self {
        Self::new(world, self.faction, self.troops.clone(), self.tags | tag)
    }

    fn new(world: &World, faction: FactionId, troops: Troops, traits: Tags) -> Self {
        let (rules, vocabulary) = (world.rules(), &world.rules().vocabulary);
        let (innate, moves) = Profile::composition(rules, &troops);
        let tags = innate | traits | vocabulary.paces.first().map_or(Tags::NONE, |pace| pace.tag);
        let tariff = world.tariff_at(tags, moves);
        let allowance = tariff.allowance.unwrap_or(moves);
        let mut kind = Self { role: Role::Scout, troops, tags, tariff, allowance, bridged: Words::NONE, faction };
        kind.role = kind.role(rules);
        kind
    }

    fn role(&self, rules: &Ruleset) -> Role {
        let is_armed = self.troops.total(&rules.vocabulary, |troop| troop.attack) > 0;
        let has_room = self.troops.total(&rules.vocabulary, |troop| troop.carries) > 0;
        if is_armed && rules.get::<Attack>().is_some_and(|attack| attack.strikes(rules, &self.profile())) {
            Role::Wing
        } else if has_room && rules.get::<Airlift>().is_some_and(|airlift| self.is(&airlift.carriers)) {
            Role::Lifter
        } else if has_room && rules.get::<Carriage>().is_some_and(|carriage| self.is(&carriage.carriers)) {
            Role::Transport
        } else if source_of_power(rules)
            .is_some_and(|at| at.asks_of(rules.vocabulary.unit_tags()) && at.admits(self.tags))
        {
            Role::Caster
        } else if takes_ground(rules, self.tags, is_armed) {
            Role::Army
        } else if is_armed {
            Role::Warship
        } else {
            Role::Scout
        }
    }

    fn profile(&self) -> Profile {
        let Self { tags, allowance, .. } = *self;
        Profile { tags, tariff: self.tariff.clone(), allowance, left: allowance, unspent: allowance }
    }

    pub fn key(&self) -> Key {
        (self.tags, self.allowance, self.bridged)
    }

    pub fn is(&self, who: &When) -> bool {
        who.holds(&Situation::of(self.tags))
    }

    /// Whether it stays in the air between its bases.
    pub fn flies(&self) -> bool {
        matches!(self.role, Role::Wing | Role::Lifter)
    }

    /// These troops in a known place, as conditions see them.
    pub fn situation(&self, lens: Lens<'_>, place: Place) -> Situation {
        Situation { terrain: lens.board().terrain(place), owner: self.tenure(lens, place), ..Situation::of(self.tags) }
    }

    fn tenure(&self, lens: Lens<'_>, place: Place) -> Relation {
        if lens.board().terrain(place).meets(self.bridged) { Relation::Own } else { lens.tenure(self.faction, place) }
    }

    /// What the rules say of entering a known place.
    pub fn toll(&self, lens: Lens<'_>, place: Place, edge: Edge) -> &Toll {
        self.tariff.toll(lens.board().kind(place), edge, self.tenure(lens, place))
    }

    /// What they would say if the place were its own.
    pub fn toll_at_home(&self, lens: Lens<'_>, place: Place, edge: Edge) -> &Toll {
        self.tariff.toll(lens.board().kind(place), edge, Relation::Own)
    }

    /// How long a step with this toll takes.
    pub fn time(&self, rules: &Ruleset, toll: &Toll) -> Option<Time> {
        let cost = if toll.strands.is_some() { toll.cost.ok().map(|_| self.allowance)? } else { toll.cost.ok()? };
        let is_paid = cost <= self.allowance || rules.movement.shortfall != Shortfall::Halt;
        let time = (u64::from(cost.0) * u64::from(TURN)).checked_div(self.allowance.0.into())?;
        is_paid.then_some(time.clamp(1, TURN.into()) as Time)
    }

    /// Whether a place is known, and its ground lets these troops in by some way.
    pub fn can_enter(&self, lens: Lens<'_>, place: Place) -> bool {
        lens.knows(place) && self.toll(lens, place, Edge::default()).cost.is_ok()
    }

    /// Whether it also lets them stay, with no deck to stand on.
    pub fn can_stay(&self, lens: Lens<'_>, place: Place) -> bool {
        self.can_enter(lens, place) && self.toll(lens, place, Edge::default()).no_stop.is_none()
    }

    /// Whether they could get at what is in a known place, whoever owns it.
    pub fn can_touch(&self, lens: Lens<'_>, place: Place) -> bool {
        let toll = self.toll_at_home(lens, place, Edge::default());
        toll.cost.is_ok() && (self.flies() || toll.no_stop.is_none())
    }

    /// The defence that a known place gives, in percent.
    pub fn cover(&self, lens: Lens<'_>, place: Place) -> u32 {
        self.tariff.footing(lens.board().kind(place), lens.tenure(self.faction, place)).defence
    }

    pub fn can_hit(&self, rules: &Ruleset, enemy: &Troops) -> bool {
        let troop = |(id, _)| rules.vocabulary.troop(id);
        let has_target = |own: &Troop| own.attack > 0 && enemy.iter().map(troop).any(|other| own.can_hit(other));
        self.troops.iter().map(troop).any(has_target)
    }
}

/// Where no rule says who takes ground, it is the element that the ruleset lists first.
fn takes_ground(rules: &Ruleset, tags: Tags, is_armed: bool) -> bool {
    let captures = rules.rules.iter().filter(|rule| matches!(rule.effect, Effect::Captures));
    let by_standing = rules.get::<Occupation>().map(|own| own.takes.admits(tags) && (is_armed || own.strength == 0));
    let said = captures.map(|rule| rule.when.admits(tags)).chain(by_standing).reduce(|a, b| a || b);
    said.unwrap_or_else(|| rules.vocabulary.troops.first().is_some_and(|first| tags.meets(first.element)))
}

/// What a troop is worth, to weigh one side's losses against the other's.
pub fn worth(troop: &Troop) -> u32 {
    if troop.price > 0 { troop.price } else { (troop.attack + troop.defence).max(1) }
}
