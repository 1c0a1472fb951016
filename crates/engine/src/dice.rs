//! Keyed dice: a roll depends on what it is for, never on how many rolls came before it.

use smallvec::SmallVec;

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
        let mut input = SmallVec::<[u8; 64]>::new();
        input.extend_from_slice(&(u64::from(throw.attempt) << 32 | u64::from(throw.turn)).to_le_bytes());
        for text in [throw.purpose, throw.subject, throw.object] {
            input.extend_from_slice(text.as_bytes());
            input.push(0);
        }
        let [a, b, c, d, e, f, g, h, ..] = *blake3::keyed_hash(&self.0, &input).as_bytes();
        (u64::from_le_bytes([a, b, c, d, e, f, g, h]) % u64::from(sides)) as u32
    }
}

impl std::fmt::Debug for Dice {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Dice(secret)")
    }
}

/// A test of chance, kept in the log for whoever audits the dice. It passed if `rolled < needed`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Roll {
    pub purpose: &'static str,
    pub subject: smol_str::SmolStr,
    pub attempt: u32,
    pub needed: u32,
    pub rolled: u32,
}

/// Chances are in thousandths.
pub const CERTAIN: u32 = 1000;
/// The sides of the die that settles a battle.
pub const MILLION: u32 = 1_000_000;
