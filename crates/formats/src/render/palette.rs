//! The factions' colours.

use daymarch_engine::{FactionId, World};

use super::markup::INK;

#[derive(Clone, Copy)]
pub(super) struct Paint {
    name: &'static str,
    pub colour: &'static str,
    /// For text on that colour.
    pub ink: &'static str,
}

/// Okabe and Ito's eight colours for colour-blind readers, then three of Paul Tol's, and white.
const PAINTS: [Paint; 12] = [
    Paint { name: "red", colour: "#d55e00", ink: "#fff" },
    Paint { name: "blue", colour: "#0072b2", ink: "#fff" },
    Paint { name: "yellow", colour: "#f0e442", ink: INK },
    Paint { name: "purple", colour: "#cc79a7", ink: INK },
    Paint { name: "green", colour: "#009e73", ink: "#fff" },
    Paint { name: "orange", colour: "#e69f00", ink: INK },
    Paint { name: "cyan", colour: "#56b4e9", ink: INK },
    Paint { name: "black", colour: "#000000", ink: "#fff" },
    Paint { name: "wine", colour: "#882255", ink: "#fff" },
    Paint { name: "indigo", colour: "#332288", ink: "#fff" },
    Paint { name: "white", colour: "#ffffff", ink: INK },
    Paint { name: "olive", colour: "#999933", ink: INK },
];

pub(super) struct Palette(Vec<Paint>);

impl Palette {
    /// A faction whose id names a colour gets it. The rest take the others in turn.
    pub fn of(world: &World) -> Self {
        let named = |faction| PAINTS.iter().position(|paint| world.faction(faction).id.folded() == paint.name);
        let claims: Vec<_> = world.factions().map(named).collect();
        let mut spare = (0..PAINTS.len()).filter(|at| !claims.contains(&Some(*at))).chain((0..PAINTS.len()).cycle());
        Self(claims.iter().map(|claim| PAINTS[claim.or_else(|| spare.next()).unwrap_or(0)]).collect())
    }

    pub fn get(&self, faction: FactionId) -> Paint {
        self.0[faction.index()]
    }
}
