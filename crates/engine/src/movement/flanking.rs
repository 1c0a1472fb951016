//! The between rule: commanders seldom march in between two foreign forces.

use smallvec::SmallVec;

use super::Mover;
use crate::dice::CERTAIN;
use crate::world::Stance;
use crate::{FactionId, Lens, Place};

/// No commander is sure to risk it.
const LIKELIEST: u32 = CERTAIN * 19 / 20;

impl Mover {
    /// The chance, in thousandths, that the commander enters a place, if it lies between rivals.
    pub fn daring(&self, lens: Lens<'_>, place: Place) -> Option<u32> {
        let rules = lens.rules().mechanics.flanking.as_ref()?;
        let (world, board) = (lens.world(), lens.board());
        let is_rival =
            |other: FactionId| other != self.faction && world.faction(self.faction).stance(other) != Stance::Allied;
        let strength = |at: Place| {
            let armies = lens.standing(at).filter(|(_, unit)| is_rival(unit.faction));
            let posted = lens.owner(at).is_some_and(is_rival) && board.terrain(at).meets(rules.posts);
            armies.map(|(_, unit)| unit.troops.size()).chain(posted.then_some(rules.post_strength)).reduce(|a, b| a + b)
        };
        let rivals: SmallVec<[_; 8]> = board.neighbours(place).filter_map(|at| Some((at, strength(at)?))).collect();
        let flanks = |at: Place| rivals.iter().any(|(other, _)| *other != at && board.link(at, *other).is_none());
        let flanking =
            rivals.iter().filter(|(at, _)| flanks(*at)).map(|(_, strength)| *strength).reduce(|a, b| a + b)?;

        let huge = world.unit(self.unit).troops.size() >= flanking.saturating_mul(rules.huge);
        let percent = if huge { rules.huge_chance } else { rules.chance };
        Some((percent.saturating_mul(self.profile.tariff.daring) / 10).min(LIKELIEST))
    }
}
