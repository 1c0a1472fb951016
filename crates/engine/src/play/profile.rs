//! What a unit is, as far as the rules care: its tags, its tariff and its allowance.

use std::sync::Arc;

use crate::model::{PaceId, Points, Ruleset, Situation, TagKind, Tags, Tariff, Troops, Unit, UnitId, Vocabulary, When};
use crate::state::World;

/// A hook for what a unit's troops and circumstances make of it.
pub(crate) trait ProfileRule: Send + Sync {
    /// May add to the tags that come from some troops. Gives the classes that do not slow the unit down.
    fn compose(&self, _vocabulary: &Vocabulary, _troops: &Troops, _tags: &mut Tags) -> Tags {
        Tags::NONE
    }

    /// Replaces the usual allowance, before the pace is allowed for. The first answer counts.
    fn allowance(&self, _world: &World, _unit: &Unit, _tags: Tags, _usual: Points) -> Option<Points> {
        None
    }

    /// What a unit has left, if not the allowance less what it has spent. The first answer counts.
    fn left(&self, _world: &World, _unit: UnitId, _allowance: Points) -> Option<Points> {
        None
    }
}

#[derive(Clone, Debug)]
pub struct Profile {
    pub tags: Tags,
    pub tariff: Arc<Tariff>,
    /// What it has for a whole turn.
    pub allowance: Points,
    /// What it can still march with.
    pub left: Points,
    /// The same, but for a [halt](World::halt). These are good for anything but a march.
    pub unspent: Points,
}

impl Profile {
    /// At the pace that the unit is keeping this turn.
    pub fn of(world: &World, unit: UnitId) -> Self {
        Self::at_pace(world, unit, None)
    }

    pub fn at_pace(world: &World, id: UnitId, pace: Option<PaceId>) -> Self {
        let (rules, unit, hooks) = (world.rules(), world.unit(id), world.rules().all::<dyn ProfileRule>());
        let pace = kept_pace(&rules.vocabulary, unit, pace).map(|pace| &rules.vocabulary.paces[pace.index()]);
        let (composition, slowest) = compose(hooks, &rules.vocabulary, &unit.troops);
        let tags = composition | unit.traits | world.circumstances(unit.faction) | pace.map_or(Tags::NONE, |p| p.tag);
        let tariff = world.tariff_at(tags, slowest);
        let usual = tariff.allowance.unwrap_or(slowest);
        let mut allowance = hooks.iter().find_map(|hook| hook.allowance(world, unit, tags, usual)).unwrap_or(usual);
        if let Some(value) = rules.movement.scaled_by {
            allowance = allowance.percent(unit.value(value).max(0).cast_unsigned(), rules.scale);
        }
        if let Some(pace) = pace {
            allowance = allowance.percent(pace.percent, rules.scale);
        }
        let left = hooks.iter().find_map(|hook| hook.left(world, id, allowance)).unwrap_or(allowance - unit.spent);
        Self {
            tags,
            tariff,
            allowance,
            left: if world.halt(id).is_some() { Points::ZERO } else { left },
            unspent: left,
        }
    }

    /// The share of its allowance that it has left.
    pub fn share(&self) -> Share {
        Share::new(self.unspent, self.allowance)
    }

    /// Whether a condition holds for each of a unit's types, so that one man cannot lend his class to all.
    pub(crate) fn by_type(&self, world: &World, unit: UnitId, when: &When) -> impl Iterator<Item = bool> {
        let vocabulary = &world.rules().vocabulary;
        let classless = self.tags.without(vocabulary.tags_of(TagKind::Class));
        let classes = world.unit(unit).troops.iter().map(|(troop, _)| vocabulary.troop(troop).class);
        classes.map(move |class| when.holds(&Situation::of(classless | class)))
    }

    /// The tags that come from a unit's troops, and the points of the slowest that is not carried.
    pub fn composition(rules: &Ruleset, troops: &Troops) -> (Tags, Points) {
        compose(rules.all(), &rules.vocabulary, troops)
    }

    pub fn is(&self, when: &When) -> bool {
        when.holds(&Situation::of(self.tags))
    }
}

/// The pace of a unit that is asked for one. Once it has marched, it can change only to a faster one that tires it no
/// less, so that no later order undoes what the march has cost.
pub(crate) fn kept_pace(vocabulary: &Vocabulary, unit: &Unit, wanted: Option<PaceId>) -> Option<PaceId> {
    let is_kept = |(wanted, own): (PaceId, PaceId)| {
        let (wanted, own) = (&vocabulary.paces[wanted.index()], &vocabulary.paces[own.index()]);
        unit.spent > Points::ZERO && (wanted.percent <= own.percent || wanted.fatigue < own.fatigue)
    };
    wanted.filter(|_| !wanted.zip(unit.pace).is_some_and(is_kept)).or(unit.pace).or(vocabulary.normal_pace())
}

fn compose(hooks: &[Arc<dyn ProfileRule>], vocabulary: &Vocabulary, troops: &Troops) -> (Tags, Points) {
    let types = || troops.iter().map(|(troop, _)| vocabulary.troop(troop));
    let mut tags: Tags = types().map(|troop| troop.element | troop.class).collect();
    let carried: Tags = hooks.iter().map(|hook| hook.compose(vocabulary, troops, &mut tags)).collect();
    let walking = types().filter(|troop| !troop.class.meets(carried));
    (tags, walking.map(|troop| troop.moves).min().unwrap_or_default())
}

/// An exact fraction of an allowance. A unit with no allowance has used none of it.
#[derive(Clone, Copy, Debug)]
pub struct Share {
    left: u64,
    of: u64,
}

impl Share {
    pub(super) fn new(left: Points, of: Points) -> Self {
        if of == Points::ZERO { Self { left: 1, of: 1 } } else { Self { left: left.0.into(), of: of.0.into() } }
    }

    pub fn of(self, allowance: Points) -> Points {
        Points((u128::from(allowance.0) * u128::from(self.left) / u128::from(self.of)) as u32)
    }

    /// The nearest share, no smaller than this, that an allowance can hold exactly.
    pub(super) fn rounded_up(self, allowance: Points) -> Self {
        let left = (u128::from(allowance.0) * u128::from(self.left)).div_ceil(self.of.into());
        Self::new(Points(left as u32), allowance)
    }

    pub fn least(self, other: Self) -> Self {
        if u128::from(self.left) * u128::from(other.of) <= u128::from(other.left) * u128::from(self.of) {
            self
        } else {
            other
        }
    }

    pub fn less_percent(self, percent: u32) -> Self {
        Self { left: (self.left * 100).saturating_sub(self.of * u64::from(percent)), of: self.of * 100 }
    }
}
