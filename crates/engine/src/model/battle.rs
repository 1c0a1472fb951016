//! The record of a battle.

use smol_str::SmolStr;

use super::clause::RuleId;
use super::id::{Place, UnitId};
use super::troops::Troops;
use super::vocabulary::TroopId;
use super::worded;

/// The first fighter of each side leads it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Battle {
    /// The defender's place.
    pub at: Place,
    pub kind: BattleKind,
    pub attackers: Vec<Fighter>,
    pub defenders: Vec<Fighter>,
    pub victor: Victor,
    pub account: Account,
}

/// How a battle was decided. Each resolver fills in what it has.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Account {
    /// The key of the mechanic that settled it. The game master's result has none.
    pub resolver: SmolStr,
    pub rounds: Vec<Round>,
    pub dice: Vec<Cast>,
    /// The column of an odds table, and the result that the die picked in it.
    pub column: SmolStr,
    pub result: SmolStr,
    pub broke_off: bool,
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
    pub enum Side {
        Attackers = "attackers",
        Defenders = "defenders",
    }
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Attackers, Self::Defenders];

    pub fn other(self) -> Self {
        Self::BOTH[1 - self as usize]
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
        /// Enemies ended their marches in one place, which the loser must leave.
        Skirmish = "skirmish",
        /// Fought on the table, and entered by the game master.
        Table = "table-battle",
    }
}

impl BattleKind {
    /// The kinds that a trigger starts, and that a resolver `settles`. An ambush counts as an encounter.
    pub const STARTED: [Self; 5] = [Self::Attack, Self::Strike, Self::Assault, Self::Encounter, Self::Skirmish];

    /// Whether an order starts it.
    pub fn is_ordered(self) -> bool {
        matches!(self, Self::Attack | Self::Strike | Self::Assault)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fighter {
    pub unit: UnitId,
    /// What it went in with.
    pub troops: Troops,
    pub lost: Troops,
    /// In hundredths, after its modifiers.
    pub strength: u64,
    pub modifiers: Vec<Modifier>,
    pub wound: Option<Wound>,
    /// Whether it is gone, by its losses or for want of a retreat.
    pub destroyed: bool,
}

/// Something that made a fighter stronger or weaker than its troops' figures.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Modifier {
    pub kind: ModifierKind,
    pub rule: RuleId,
    /// Of the usual. It is rounded where the true figure is a fraction.
    pub percent: u32,
}

worded! {
    /// All but two multiply strength.
    pub enum ModifierKind {
        Morale = "morale",
        Fatigue = "fatigue",
        Attack = "attack",
        Defence = "defence",
        /// It multiplies losses.
        Exposure = "exposure",
        Landing = "landing",
        /// It multiplies the first round's losses.
        Ambush = "ambush",
        /// Where the resolver has a breaking point, its percentage of troops comes off that instead.
        Shock = "shock",
        Support = "support",
        /// Some of its troops can hit none of the enemy's.
        NoTarget = "no-target",
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Wound {
    pub damage: u32,
    /// The health that it has left.
    pub left: u32,
}

/// Each side's roll in one round: its damage, in percent of the average.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Round {
    pub attacker: u32,
    pub defender: u32,
}

/// Some like dice that were thrown together.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cast {
    /// From 1.
    pub round: u32,
    /// The troops that threw one each. With none, one die was thrown for the whole battle.
    pub by: Option<(Side, TroopId)>,
    pub count: u64,
    pub sides: u32,
    /// The highest face that succeeds, in hundredths. A die that picks a row has none.
    pub needed: Option<u64>,
    /// From 1. Too many to read are left out.
    pub faces: Vec<u32>,
    pub hits: u64,
}

impl Battle {
    pub fn fighters(&self) -> impl Iterator<Item = &Fighter> {
        self.attackers.iter().chain(&self.defenders)
    }

    pub fn side(&self, side: Side) -> &[Fighter] {
        [&self.attackers, &self.defenders][side as usize]
    }

    pub fn side_mut(&mut self, side: Side) -> &mut [Fighter] {
        if side == Side::Attackers { &mut self.attackers } else { &mut self.defenders }
    }

    /// In hundredths.
    pub fn strength(&self, side: Side) -> u64 {
        self.side(side).iter().map(|fighter| fighter.strength).fold(0, u64::saturating_add)
    }

    pub fn is_wiped_out(&self, side: Side) -> bool {
        self.side(side).iter().all(|fighter| fighter.lost == fighter.troops)
    }

    pub fn winners(&self) -> &[Fighter] {
        [&self.attackers[..], &self.defenders, &[]][self.victor as usize]
    }

    pub fn losers(&self) -> &[Fighter] {
        [&self.defenders[..], &self.attackers, &[]][self.victor as usize]
    }
}
