//! What a unit is, as far as the rules care: its tags, its tariff and its allowance.

use std::sync::Arc;

use super::Purse;
use crate::Unit;
use crate::rules::mechanics::{Formula, Term};
use crate::rules::{PaceId, Situation, Tags, Tariff, Vocabulary, When, mechanics::Towing};
use crate::world::Troops;
use crate::{Points, Ruleset, UnitId, World};

#[derive(Clone, Debug)]
pub struct Profile {
    pub tags: Tags,
    pub tariff: Arc<Tariff>,
    /// What it has for a whole turn.
    pub allowance: Points,
    pub left: Points,
}

impl Profile {
    /// At the pace that the unit is keeping this turn.
    pub fn of(world: &World, unit: UnitId) -> Self {
        Self::at_pace(world, unit, None)
    }

    pub fn at_pace(world: &World, unit: UnitId, pace: Option<PaceId>) -> Self {
        let mut profile = Self::alone(world, unit, pace);
        let mechanics = &world.rules().mechanics;
        if mechanics.order_pool.is_some() {
            let can_move = world.unit(unit).spent != Points::ALL
                && Purse::of(world, unit).is_none_or(|purse| purse.next_move().is_ok());
            profile.left = if can_move { profile.allowance } else { Points::ZERO };
        }
        profile
    }

    /// The share of its allowance that it has left.
    pub fn share(&self) -> Share {
        Share::new(self.left, self.allowance)
    }

    /// A leader with its group: as slow as the slowest, as tired as the most tired, and on foot
    /// if any of them is.
    pub(super) fn led(mut self, world: &World, leader: UnitId) -> Self {
        let (mechanics, mut share) = (&world.rules().mechanics, self.share());
        let Some(groups) = &mechanics.groups else { return self };
        let is_fixed = mechanics.changes.as_ref().is_some_and(|changes| self.tags.meets(changes.fixed));
        for member in world.members(leader).map(|member| Self::of(world, member)) {
            (self.allowance, share) =
                (self.allowance.min(member.allowance + groups.bonus), share.least(member.share()));
            if self.flies(world) && !member.flies(world) && !is_fixed {
                (self.tags, self.tariff) = (member.tags, member.tariff);
            }
        }
        Self { left: share.of(self.allowance), ..self }
    }

    pub(super) fn flies(&self, world: &World) -> bool {
        let flight = world.rules().mechanics.flight.as_ref();
        flight.is_some_and(|rules| self.tags.meets(rules.tag) || self.is(&rules.fliers))
    }

    /// The unit as something else moves it, which no status prevents.
    pub(crate) fn carried(self, world: &World) -> Self {
        let Some(changes) = &world.rules().mechanics.changes else { return self };
        let tags = self.tags.without(changes.fixed);
        if tags == self.tags { self } else { Self { tags, tariff: world.tariff(tags), ..self } }
    }

    /// Whether a condition holds for each of a unit's types, so that one man cannot lend his class to all.
    pub(crate) fn by_type(&self, world: &World, unit: UnitId, when: &When) -> impl Iterator<Item = bool> {
        let vocabulary = &world.rules().vocabulary;
        let classless = self.tags.without(vocabulary.tags_of(crate::rules::TagKind::Class));
        let classes = world.unit(unit).troops.iter().map(|(troop, _)| vocabulary.troop(troop).class);
        classes.map(move |class| when.holds(&Situation::of(classless | class)))
    }

    fn alone(world: &World, unit: UnitId, pace: Option<PaceId>) -> Self {
        let (rules, unit) = (world.rules(), world.unit(unit));
        let pace = pace.or(unit.pace).or(rules.vocabulary.normal_pace());
        let pace = pace.map(|pace| &rules.vocabulary.paces[pace.index()]);
        let (composition, slowest) = Self::composition(rules, &unit.troops);
        let tags = composition | unit.traits | world.faction(unit.faction).traits | pace.map_or(Tags::NONE, |p| p.tag);
        let tariff = world.tariff_at(tags, slowest);

        let mut allowance = tariff.allowance.unwrap_or(slowest);
        if let Some(formula) = rules.mechanics.formulas.iter().find(|formula| formula.when.holds(&Situation::of(tags)))
        {
            allowance = work_out(formula, allowance, world, unit, tags);
        }
        if let Some(value) = rules.mechanics.movement.scaled_by {
            allowance = allowance.percent(unit.value(value).max(0).cast_unsigned(), rules.scale);
        }
        if let Some(pace) = pace {
            allowance = allowance.percent(pace.percent, rules.scale);
        }
        Self { tags, tariff, allowance, left: allowance - unit.spent }
    }

    /// The tags that come from a unit's troops, and the points of the slowest that is not carried.
    pub fn composition(rules: &Ruleset, troops: &Troops) -> (Tags, Points) {
        let vocabulary = &rules.vocabulary;
        let types = || troops.iter().map(|(troop, _)| vocabulary.troop(troop));
        let mut tags: Tags = types().map(|troop| troop.element | troop.class).collect();
        let mut carried = Tags::NONE;
        if let Some(towing) = rules.mechanics.towing.as_ref().filter(|towing| tags.meets(towing.vehicles)) {
            carried = towed(towing, vocabulary, troops);
            if types().all(|troop| troop.class.meets(carried | towing.vehicles)) {
                tags |= towing.tag;
            }
        }
        let walking = types().filter(|troop| !troop.class.meets(carried));
        (tags, walking.map(|troop| troop.moves).min().unwrap_or_default())
    }

    pub fn is(&self, when: &When) -> bool {
        when.holds(&Situation::of(self.tags))
    }
}

/// The classes that the unit's own vehicles carry.
fn towed(towing: &Towing, vocabulary: &Vocabulary, troops: &Troops) -> Tags {
    let mut room = troops.total(vocabulary, |troop| if troop.class.meets(towing.vehicles) { troop.carries } else { 0 });
    let fits = |class: &Tags| {
        let weight = troops.total(vocabulary, |troop| if troop.class.meets(*class) { troop.weight } else { 0 });
        room.checked_sub(weight).map(|left| room = left).is_some()
    };
    towing.loads.iter().copied().take_while(fits).collect()
}

fn work_out(formula: &Formula, start: Points, world: &World, unit: &Unit, tags: Tags) -> Points {
    let (scale, figure) = (world.rules().scale, |value: i32| u64::from(value.max(0).cast_unsigned()));
    let whole = formula.terms.iter().fold(u64::from(start.0 / scale), |sum, term| match term {
        Term::TimesValue(value) => sum.saturating_mul(figure(unit.value(*value))),
        Term::TimesFactionValue(value) => sum.saturating_mul(figure(world.faction(unit.faction).values[value.index()])),
        Term::TimesTrait(figures) => {
            sum.saturating_mul(figures.iter().find(|(tag, _)| tags.meets(*tag)).map_or(1, |(_, n)| *n))
        }
        Term::Over(divisor) => sum / divisor,
        Term::AtLeast(least) => sum.max(*least),
    });
    Points(whole.min(1_000_000) as u32 * scale)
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
