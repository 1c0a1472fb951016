//! The record of a battle.

use super::id::{Place, UnitId};
use super::troops::Troops;
use super::worded::worded;

/// The first fighter of each side leads it.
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

worded! {
    pub enum BattleKind {
        Attack = "attack",
        /// An attack from afar.
        Strike = "strike",
        /// An attack from aboard a carrier.
        Assault = "assault",
        /// Enemies ended their marches in touch.
        Encounter = "encounter",
        /// An encounter in which the attacker was not seen.
        Ambush = "ambush",
        /// Settled by one die.
        Skirmish = "skirmish",
        /// Fought on the table, and entered by the game master.
        Table = "table-battle",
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
