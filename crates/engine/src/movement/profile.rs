//! What a unit is, as far as the rules care: its tags, its tariff and its allowance.

use std::sync::Arc;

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
        let (rules, unit) = (world.rules(), world.unit(unit));
        let pace = pace.or(unit.pace).or(rules.vocabulary.normal_pace());
        let pace = pace.map(|pace| &rules.vocabulary.paces[pace.index()]);
        let (composition, slowest) = Self::composition(rules, &unit.troops);
        let tags = composition | unit.traits | world.faction(unit.faction).traits | pace.map_or(Tags::NONE, |p| p.tag);
        let tariff = world.tariff(tags);

        let mut allowance = tariff.allowance.unwrap_or(slowest);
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
