//! Keyed dice: a roll depends on what it is for, never on how many rolls came before it.

mod lanes;

use smallvec::SmallVec;

use self::lanes::{BLOCK, LANES};
use crate::model::worded;

/// The campaign's secret seed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Dice([u8; 32]);

/// Everything that tells one roll from another.
#[derive(Clone, Copy, Debug)]
pub struct Throw<'a> {
    pub turn: u32,
    pub purpose: &'a str,
    /// The folded public id of the place or unit that the roll is for.
    pub subject: &'a str,
    /// The folded public id of a second party, or nothing.
    pub object: &'a str,
    pub attempt: u32,
}

impl Dice {
    /// The most dice that are thrown together from a [stream](Self::stream).
    pub const MOST_THROWN: u64 = 1000;

    pub const fn from_key(key: [u8; 32]) -> Self {
        Self(key)
    }

    /// The dice of a seed that a scenario or a command line fixes.
    pub fn from_seed(seed: u64) -> Self {
        Self(blake3::derive_key("daymarch dice v1", &seed.to_le_bytes()))
    }

    pub const fn key(&self) -> &[u8; 32] {
        &self.0
    }

    /// A number in `0..sides`. The encoding is part of the format: see `docs/formats.md`.
    pub fn roll(&self, throw: Throw<'_>, sides: u32) -> u32 {
        let mut input = throw.opening();
        input.extend_from_slice(throw.object.as_bytes());
        input.push(0);
        let [a, b, c, d, e, f, g, h, ..] = *blake3::keyed_hash(&self.0, &input).as_bytes();
        (u64::from_le_bytes([a, b, c, d, e, f, g, h]) % u64::from(sides)) as u32
    }

    /// Numbers in `0..sides` without end, for a throw of many dice. The first is its [roll](Self::roll).
    pub fn stream(&self, throw: Throw<'_>, sides: u32) -> impl Iterator<Item = u32> + use<> {
        let mut hasher = blake3::Hasher::new_keyed(&self.0);
        let mut output = hasher.update(&throw.opening()).update(throw.object.as_bytes()).update(&[0]).finalize_xof();
        let blocks = std::iter::repeat_with(move || {
            let mut block = [[0; 8]; BLOCK / 8];
            output.fill(block.as_flattened_mut());
            block
        });
        blocks.flatten().map(move |bytes| (u64::from_le_bytes(bytes) % u64::from(sides)) as u32)
    }

    /// Replaces `rolls` with a [roll](Self::roll) for each of some objects, in place of the throw's own.
    #[inline]
    pub(crate) fn roll_each(&self, throw: Throw<'_>, objects: &[&str], sides: u32, rolls: &mut Vec<u32>) {
        let opening = throw.opening();
        rolls.clear();
        for objects in objects.chunks(LANES) {
            if objects.len() < LANES / 2 || objects.iter().any(|object| opening.len() + object.len() >= BLOCK) {
                rolls.extend(objects.iter().map(|object| self.roll(Throw { object, ..throw }, sides)));
                continue;
            }
            let (mut block, mut lengths) = ([0; BLOCK], [0; LANES]);
            block[..opening.len()].copy_from_slice(&opening);
            let mut blocks = [block; LANES];
            for ((block, length), object) in blocks.iter_mut().zip(&mut lengths).zip(objects) {
                block[opening.len()..][..object.len()].copy_from_slice(object.as_bytes());
                *length = (opening.len() + object.len() + 1) as u32;
            }
            let hashes = lanes::keyed_hashes(&self.0, &blocks, &lengths);
            rolls.extend(hashes[..objects.len()].iter().map(|hash| (hash % u64::from(sides)) as u32));
        }
    }
}

impl Throw<'_> {
    /// What is hashed before the object.
    fn opening(&self) -> SmallVec<[u8; BLOCK]> {
        let mut bytes = SmallVec::new();
        bytes.extend_from_slice(&(u64::from(self.attempt) << 32 | u64::from(self.turn)).to_le_bytes());
        for text in [self.purpose, self.subject] {
            bytes.extend_from_slice(text.as_bytes());
            bytes.push(0);
        }
        bytes
    }
}

impl std::fmt::Debug for Dice {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Dice(secret)")
    }
}

worded! {
    /// What a [`Roll`] was for.
    pub enum Purpose {
        Battle = "battle",
        Evade = "evade",
        Flank = "flank",
        Harry = "harry",
        Neutrals = "neutrals",
        Rally = "rally",
        Spell = "spell",
        Swap = "swap",
    }
}

/// A test of chance, kept in the log for whoever audits the dice. It passed if `rolled < needed`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Roll {
    pub purpose: Purpose,
    pub subject: smol_str::SmolStr,
    pub attempt: u32,
    pub needed: u32,
    pub rolled: u32,
}

/// Chances are in thousandths.
pub const CERTAIN: u32 = 1000;
/// The sides of the die that settles a battle.
pub const MILLION: u32 = 1_000_000;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dice_that_are_rolled_together_fall_as_they_do_one_by_one() {
        let (dice, mut rolls) = (Dice::from_seed(7), Vec::new());
        let throw = Throw { turn: 3, purpose: "scout", subject: "12-a", object: "", attempt: 1 };
        // The longest of them do not fit in one block.
        let objects: Vec<_> =
            (0..60).map(|length| "0123456789".chars().cycle().take(length).collect::<String>()).collect();
        for first in 0..objects.len() {
            let objects: Vec<_> = objects[first..].iter().map(String::as_str).collect();
            dice.roll_each(throw, &objects, u32::MAX, &mut rolls);
            assert!(
                objects.iter().map(|object| dice.roll(Throw { object, ..throw }, u32::MAX)).eq(rolls.iter().copied())
            );
        }
    }
}
