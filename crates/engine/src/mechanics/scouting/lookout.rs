//! The chance that one unit sees another.

use smol_str::SmolStr;

use super::Scouting;
use crate::mechanics::prelude::*;

/// A unit's two sides of the scouting formula, in percentage points.
pub(super) struct Lookout {
    pub id: SmolStr,
    pub faction: FactionId,
    sees: i32,
    hides: i32,
    /// The turn whose dice it rolls.
    turn: u32,
}

impl Lookout {
    pub fn of(world: &World, rules: &Scouting, id: UnitId, turn: u32) -> Self {
        let unit = world.unit(id);
        let (tariff, kind) = (Profile::of(world, id).tariff, world.board().kind(unit.at));
        let footing = tariff.footing(kind, world.relation(unit.faction, world.owner(unit.at)));
        let ground = tariff.toll(kind, Edge::default(), Relation::Own).cost.unwrap_or(tariff.cheapest);
        let clumsiness = (ground.0 / world.rules().scale).min(1000).cast_signed() * rules.per_skill;
        let command =
            rules.commander.map_or(0, |(value, bonus)| unit.value(value).clamp(-1_000_000, 1_000_000) * bonus);
        let doublings = unit.troops.size().max(1).ilog2().cast_signed();
        Self {
            id: unit.id.folded(),
            faction: unit.faction,
            turn,
            sees: footing.sees + command - clumsiness + doublings * rules.per_observer_size,
            hides: footing.hides + command - clumsiness - doublings * rules.per_target_size,
        }
    }

    /// Allies do not hide from each other.
    pub fn cannot_miss(&self, target: &Self, world: &World) -> bool {
        !world.has_fog() || world.relation(self.faction, Some(target.faction)).is_friendly()
    }

    pub fn makes_out(&self, target: &Self, distance: u32, rules: &Scouting, roll: u32) -> bool {
        let base = rules.by_distance[distance.min(rules.range()) as usize];
        roll.cast_signed() < (base + self.sees - target.hides).clamp(rules.least, rules.most)
    }

    pub fn throw<'t>(&'t self, purpose: &'t str) -> Throw<'t> {
        Throw { turn: self.turn, purpose, subject: &self.id, object: "", attempt: 0 }
    }
}
