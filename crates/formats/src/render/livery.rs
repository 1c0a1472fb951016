//! The factions' colours.

use daymarch_engine::{FactionId, World};

use super::markup::INK;

#[derive(Clone, Copy)]
pub(super) struct Livery {
    name: &'static str,
    pub colour: &'static str,
    /// For text on that colour.
    pub ink: &'static str,
}

/// Okabe and Ito's eight colours for colour-blind readers, then three of Paul Tol's, and white.
const PALETTE: [Livery; 12] = [
    Livery { name: "red", colour: "#d55e00", ink: "#fff" },
    Livery { name: "blue", colour: "#0072b2", ink: "#fff" },
    Livery { name: "yellow", colour: "#f0e442", ink: INK },
    Livery { name: "purple", colour: "#cc79a7", ink: INK },
    Livery { name: "green", colour: "#009e73", ink: "#fff" },
    Livery { name: "orange", colour: "#e69f00", ink: INK },
    Livery { name: "cyan", colour: "#56b4e9", ink: INK },
    Livery { name: "black", colour: "#000000", ink: "#fff" },
    Livery { name: "wine", colour: "#882255", ink: "#fff" },
    Livery { name: "indigo", colour: "#332288", ink: "#fff" },
    Livery { name: "white", colour: "#ffffff", ink: INK },
    Livery { name: "olive", colour: "#999933", ink: INK },
];

pub(super) struct Liveries(Vec<Livery>);

impl Liveries {
    /// A faction whose id names a colour gets it. The rest take the others in turn.
    pub fn of(world: &World) -> Self {
        let named = |faction| PALETTE.iter().position(|livery| world.faction(faction).id.folded() == livery.name);
        let claims: Vec<_> = world.factions().map(named).collect();
        let mut spare = (0..PALETTE.len()).filter(|at| !claims.contains(&Some(*at))).chain((0..PALETTE.len()).cycle());
        Self(claims.iter().map(|claim| PALETTE[claim.or_else(|| spare.next()).unwrap_or(0)]).collect())
    }

    pub fn get(&self, faction: FactionId) -> Livery {
        self.0[faction.index()]
    }
}
