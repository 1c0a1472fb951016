//! Kinds of landscape that belong to no game, and to no map format.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Landscape {
    Open,
    Forest,
    Hills,
    WoodedHills,
    Mountain,
    Swamp,
    Desert,
    Snow,
    Cave,
    Ford,
    Shallows,
    Sea,
    Lava,
    Impassable,
    Bridge,
    Village,
    Castle,
    Keep,
    Shrine,
    Mine,
    Tower,
    /// Where a faction starts.
    Capital,
}

impl Landscape {
    /// The keys of a setup's `[landscape]`, in the sequence of the variants.
    pub const KEYS: [&str; 22] = [
        "open",
        "forest",
        "hills",
        "wooded-hills",
        "mountain",
        "swamp",
        "desert",
        "snow",
        "cave",
        "ford",
        "shallows",
        "sea",
        "lava",
        "impassable",
        "bridge",
        "village",
        "castle",
        "keep",
        "shrine",
        "mine",
        "tower",
        "capital",
    ];

    pub fn is_water(self) -> bool {
        matches!(self, Self::Shallows | Self::Sea)
    }

    pub fn is_settlement(self) -> bool {
        use Landscape::*;
        matches!(self, Village | Castle | Keep | Shrine | Mine | Tower | Capital)
    }
}
