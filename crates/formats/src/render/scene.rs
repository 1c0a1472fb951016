//! What pictures are made of: the scene that all those of one world share, and the crop of each.

use std::collections::{BTreeMap, BTreeSet};

use daymarch_engine::{Lens, Place, UnitId};

use super::marks::Marks;
use super::palette::Palette;
use super::window::Window;
use crate::picture::Picture;

pub(super) struct Scene<'w> {
    pub lens: Lens<'w>,
    pub palette: Palette,
    pub picture: Option<&'w Picture>,
    /// The units that are seen, cargo left out.
    pub stacks: BTreeMap<Place, Vec<UnitId>>,
}

impl<'w> Scene<'w> {
    pub fn of(lens: Lens<'w>, picture: Option<&'w Picture>) -> Self {
        let mut stacks = BTreeMap::<Place, Vec<UnitId>>::new();
        for id in lens.units().into_iter().filter(|id| lens.world().unit(*id).carrier.is_none()) {
            stacks.entry(lens.world().unit(id).at).or_default().push(id);
        }
        Self { lens, picture, palette: Palette::of(lens.world()), stacks }
    }
}

/// What one picture is to show.
pub(super) struct Crop<'c> {
    /// Keeps the ids of its elements apart from those of other pictures in the page.
    pub name: &'c str,
    pub window: Window,
    /// With none, all the places in the window.
    pub only: Option<BTreeSet<Place>>,
    /// The place that the picture is about.
    pub focus: Option<Place>,
    pub marks: &'c Marks,
    /// Whether each place bears its coordinates, and the turn in which it was last seen.
    pub is_labelled: bool,
}

impl Crop<'_> {
    pub fn admits(&self, place: Place) -> bool {
        self.only.as_ref().is_none_or(|only| only.contains(&place))
    }
}
