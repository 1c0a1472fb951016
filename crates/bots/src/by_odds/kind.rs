//! What some troops are for, and what the ground means to them, whether they are own, foreign or not built yet.

use daymarch_engine::mechanics::attack::Attack;
use daymarch_engine::mechanics::carriage::Carriage;
use daymarch_engine::model::{Edge, Effect, Shortfall, Tags, Toll, Troop, Troops};
use daymarch_engine::play::Profile;
use daymarch_engine::{FactionId, Lens, Place, Points, Ruleset, UnitId, World};

/// Travelling time is counted in sixtieths of a turn.
pub(super) type Time = u32;
pub(super) const TURN: Time = 60;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    /// It takes ground.
    Army,
    /// It attacks from afar.
    Wing,
    Transport,
    /// It fights where it can go, but takes no ground.
    Warship,
}

#[derive(Clone)]
pub(super) struct Kind {
    pub role: Role,
    pub troops: Troops,
    pub profile: Profile,
    faction: FactionId,
}

impl Kind {
    /// Of one of the bot's own units.
    pub fn of_unit(world: &World, id: UnitId) -> Self {
        let unit = world.unit(id);
        Self::new(world.rules(), unit.faction, unit.troops.clone(), Profile::of(world, id))
    }

    /// Of troops with no special traits.
    pub fn of_troops(world: &World, faction: FactionId, troops: Troops) -> Self {
        let (tags, moves) = Profile::composition(world.rules(), &troops);
        let tags = tags | world.rules().vocabulary.usual_tags() | world.seasons();
        let tariff = world.tariff_at(tags, moves);
        let allowance = tariff.allowance.unwrap_or(moves);
        Self::new(
            world.rules(),
            faction,
            troops,
            Profile { tags, tariff, allowance, left: allowance, unspent: allowance },
        )
    }

    fn new(rules: &Ruleset, faction: FactionId, troops: Troops, profile: Profile) -> Self {
        let has_room = troops.total(&rules.vocabulary, |troop| troop.carries) > 0;
        let role = if rules.get::<Attack>().is_some_and(|attack| attack.strikes(rules, &profile)) {
            Role::Wing
        } else if has_room && rules.get::<Carriage>().is_some_and(|carriage| profile.is(&carriage.carriers)) {
            Role::Transport
        } else if takes_ground(rules, profile.tags) {
            Role::Army
        } else {
            Role::Warship
        };
        Self { role, troops, profile, faction }
    }

    /// Units with the same key move alike.
    pub fn key(&self) -> (Tags, Points) {
        (self.profile.tags, self.profile.allowance)
    }

    /// What the rules say of entering a known place.
    pub fn toll(&self, lens: Lens<'_>, place: Place, edge: Edge) -> &Toll {
        self.profile.tariff.toll(lens.board().kind(place), edge, lens.tenure(self.faction, place))
    }

    /// How long a step into a known place takes, whoever stands there.
    pub fn step(&self, lens: Lens<'_>, place: Place, edge: Edge) -> Option<Time> {
        let (cost, allowance) = (self.toll(lens, place, edge).cost.ok()?, self.profile.allowance);
        let is_paid = cost <= allowance || lens.rules().movement.shortfall != Shortfall::Halt;
        let time = (u64::from(cost.0) * u64::from(TURN)).checked_div(allowance.0.into())?;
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

    /// The defence that a known place gives, in percent.
    pub fn cover(&self, lens: Lens<'_>, place: Place) -> u32 {
        self.profile.tariff.footing(lens.board().kind(place), lens.tenure(self.faction, place)).defence
    }

    pub fn can_hit(&self, rules: &Ruleset, enemy: &Troops) -> bool {
        let troop = |(id, _)| rules.vocabulary.troop(id);
        let has_target = |own: &Troop| own.attack > 0 && enemy.iter().map(troop).any(|other| own.can_hit(other));
        self.troops.iter().map(troop).any(has_target)
    }
}

/// Where no rule says who captures, it is the element that the ruleset lists first.
fn takes_ground(rules: &Ruleset, tags: Tags) -> bool {
    let mut captures = rules.rules.iter().filter(|rule| matches!(rule.effect, Effect::Captures)).peekable();
    match captures.peek() {
        Some(_) => captures.any(|rule| rule.when.admits(tags)),
        None => rules.vocabulary.troops.first().is_some_and(|first| tags.meets(first.element)),
    }
}

/// What a troop is worth, to weigh one side's losses against the other's.
pub(super) fn worth(troop: &Troop) -> u32 {
    if troop.price > 0 { troop.price } else { (troop.attack + troop.defence).max(1) }
}
