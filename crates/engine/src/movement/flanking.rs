//! The between rule: commanders seldom march in between two foreign forces.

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
        let is_posted = |at: Place| board.terrain(at).meets(rules.posts) && lens.owner(at).is_some_and(is_rival);
        let mut rivals = board.around(place);
        if rivals.iter().filter(|at| self.may_have_company(lens, **at)).count() < 2 {
            return None;
        }
        rivals.retain(|at| lens.sees_any(*at, is_rival) || is_posted(*at));
        if rivals.len() < 2 {
            return None;
        }
        let flanks = |at: &Place| {
            let beside = board.around(*at);
            rivals.iter().any(|other| other != at && !beside.contains(other))
        };
        let mut flanking = rivals.iter().copied().filter(flanks).peekable();
        flanking.peek()?;

        // Counting stops once the rivals are too many, however large their stacks are.
        let (size, mut strength) = (world.unit(self.unit).troops.size(), 0u64);
        let mut forces = flanking.flat_map(|at| {
            let armies = lens.standing(at).filter(|(_, unit)| is_rival(unit.faction));
            armies.map(|(_, unit)| unit.troops.size()).chain(is_posted(at).then_some(rules.post_strength))
        });
        let huge = forces.all(|force| {
            strength += force;
            size >= strength.saturating_mul(rules.huge)
        });
        let percent = if huge { rules.huge_chance } else { rules.chance };
        Some((percent.saturating_mul(self.profile.tariff.daring) / 10).min(LIKELIEST))
    }
}
