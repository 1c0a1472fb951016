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
    /// Sea beside land.
    Coast,
    Sea,
    Lava,
    Impassable,
    Bridge,
    Village,
    /// A village by the sea.
    Port,
    Castle,
    Keep,
    Shrine,
    Mine,
    Tower,
    /// Where units are built.
    Factory,
    /// Where a faction starts.
    Capital,
}

impl Landscape {
    /// The keys of a setup's `[landscape]`, in the sequence of the variants.
    pub const KEYS: [&str; 25] = [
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
        "coast",
        "sea",
        "lava",
        "impassable",
        "bridge",
        "village",
        "port",
        "castle",
        "keep",
        "shrine",
        "mine",
        "tower",
        "factory",
        "capital",
    ];

    pub fn is_water(self) -> bool {
        matches!(self, Self::Shallows | Self::Coast | Self::Sea)
    }

    pub const SETTLEMENTS: [Self; 9] = {
        use Landscape::*;
        [Village, Port, Castle, Keep, Shrine, Mine, Tower, Factory, Capital]
    };

    pub fn is_settlement(self) -> bool {
        Self::SETTLEMENTS.contains(&self)
    }
}
