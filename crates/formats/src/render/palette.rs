//! The factions' colours.

use daymarch_engine::model::Colour;
use daymarch_engine::{FactionId, World};

use super::markup::INK;

#[derive(Clone, Copy)]
pub(super) struct Paint {
    pub colour: Colour,
    /// For text on that colour.
    pub ink: &'static str,
}

const fn paint(rgb: u32, ink: &'static str) -> Paint {
    let [_, red, green, blue] = rgb.to_be_bytes();
    Paint { colour: Colour([red, green, blue]), ink }
}

/// Okabe and Ito's eight colours for colour-blind readers, then three of Paul Tol's, and white.
const PAINTS: [(&str, Paint); 12] = [
    ("red", paint(0xd55e00, "#fff")),
    ("blue", paint(0x0072b2, "#fff")),
    ("yellow", paint(0xf0e442, INK)),
    ("purple", paint(0xcc79a7, INK)),
    ("green", paint(0x009e73, "#fff")),
    ("orange", paint(0xe69f00, INK)),
    ("cyan", paint(0x56b4e9, INK)),
    ("black", paint(0x000000, "#fff")),
    ("wine", paint(0x882255, "#fff")),
    ("indigo", paint(0x332288, "#fff")),
    ("white", paint(0xffffff, INK)),
    ("olive", paint(0x999933, INK)),
];

impl Paint {
    /// With black or white ink, whichever has more contrast by WCAG's measure. That is always above 4.5 to 1.
    fn of(colour: Colour) -> Self {
        let linear = |channel: u8| match f64::from(channel) / 255.0 {
            dark @ ..=0.04045 => dark / 12.92,
            light => ((light + 0.055) / 1.055).powf(2.4),
        };
        let [red, green, blue] = colour.0.map(linear);
        let luminance = 0.2126 * red + 0.7152 * green + 0.0722 * blue;
        Self { colour, ink: if luminance > 0.179 { "#000" } else { "#fff" } }
    }
}

pub(super) struct Palette(Vec<Paint>);

impl Palette {
    /// A faction whose id names a colour gets it, and the rest take the others in turn. A faction's own colour then
    /// takes the place of that one, so that choosing it changes no other faction's.
    pub fn of(world: &World) -> Self {
        let named = |faction| PAINTS.iter().position(|(name, _)| world.faction(faction).id.folded() == *name);
        let claims: Vec<_> = world.factions().map(named).collect();
        let mut spare = (0..PAINTS.len()).filter(|at| !claims.contains(&Some(*at))).chain((0..PAINTS.len()).cycle());
        let dealt = claims.iter().map(|claim| PAINTS[claim.or_else(|| spare.next()).unwrap_or(0)].1);
        Self(world.factions().zip(dealt).map(|(id, dealt)| world.faction(id).colour.map_or(dealt, Paint::of)).collect())
    }

    pub fn get(&self, faction: FactionId) -> Paint {
        self.0[faction.index()]
    }
}
