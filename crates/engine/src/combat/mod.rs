//! Battles: what starts them, how they are fought, and what follows.

mod aftermath;
mod attack;
mod attrition;
mod conquest;
mod contacts;
mod duel;
mod encounter;

pub use self::attack::{Odds, odds};
pub(crate) use self::attack::{attack, storm};
pub(crate) use self::conquest::{occupy, take_settlements};
pub(crate) use self::duel::duel;
pub(crate) use self::encounter::fight_encounters;
use crate::world::Troops;
use crate::{Place, UnitId};

/// The record of a battle. The first fighter of each side leads it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Battle {
    /// The defender's place.
    pub at: Place,
    pub kind: BattleKind,
    pub attackers: Vec<Fighter>,
    pub defenders: Vec<Fighter>,
    pub rounds: Vec<Round>,
    pub victor: Victor,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Victor {
    Attacker,
    Defender,
    Neither,
}

impl Victor {
    pub fn attacker_if(won: bool) -> Self {
        if won { Self::Attacker } else { Self::Defender }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BattleKind {
    Attack,
    /// An attack from afar.
    Strike,
    /// An attack from aboard a carrier.
    Assault,
    /// Enemies ended their marches in touch.
    Encounter,
    /// An encounter in which the attacker was not seen.
    Ambush,
    /// Settled by one die.
    Skirmish,
    /// Fought on the table, and entered by the game master.
    Table,
}

impl BattleKind {
    pub const fn word(self) -> &'static str {
        ["attack", "strike", "assault", "encounter", "ambush", "skirmish", "table-battle"][self as usize]
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fighter {
    pub unit: UnitId,
    /// What it went in with.
    pub troops: Troops,
    pub lost: Troops,
}

/// Each side's roll in one round: its damage, in percent of the average.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Round {
    pub attacker: u32,
    pub defender: u32,
}

impl Battle {
    pub fn fighters(&self) -> impl Iterator<Item = &Fighter> {
        self.attackers.iter().chain(&self.defenders)
    }

    pub fn winners(&self) -> &[Fighter] {
        [&self.attackers[..], &self.defenders, &[]][self.victor as usize]
    }

    pub fn losers(&self) -> &[Fighter] {
        [&self.defenders[..], &self.attackers, &[]][self.victor as usize]
    }
}
