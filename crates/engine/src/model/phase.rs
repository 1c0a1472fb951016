//! The kinds of phase.

use super::worded::worded;

worded! {
    pub enum Phase {
        /// Stances, splits, merges and chosen traits.
        Muster = "muster",
        March = "march",
        Load = "load",
        Unload = "unload",
        Airlift = "airlift",
        Attack = "attack",
        /// The battles of enemies that are in touch.
        Battle = "battle",
        Capture = "capture",
        Supply = "supply",
        Upkeep = "upkeep",
        Scouting = "scouting",
        /// Follows [`Unload`](Self::Unload) where a shore is defended.
        Assault = "assault",
        /// Follows [`Assault`](Self::Assault).
        Landing = "landing",
        /// Ends every turn.
        Close = "close",
        Build = "build",
        /// The marches of fleets, where they go before the others.
        Sail = "sail",
        NavalBattle = "naval-battle",
        Retreat = "retreat",
        Neutrals = "neutrals",
        Magic = "magic",
        Income = "income",
        /// Begins the end of a live turn: units go on with their standing orders.
        Standing = "standing",
        /// Comes last in a sealed turn, so that nothing in that turn undoes a gift.
        Gifts = "gifts",
    }
}

impl Phase {
    /// Whether a ruleset lists it. The others come by themselves.
    pub fn is_listed(self) -> bool {
        !matches!(self, Self::Assault | Self::Landing | Self::Standing | Self::Gifts | Self::Close)
    }

    /// Whether it does nothing but carry out orders.
    pub fn is_ordered(self) -> bool {
        matches!(
            self,
            Self::Muster
                | Self::March
                | Self::Sail
                | Self::Load
                | Self::Unload
                | Self::Airlift
                | Self::Attack
                | Self::Magic
                | Self::Build
                | Self::Gifts
        )
    }
}
