//! A map of territories.

use std::collections::BTreeSet;

use daymarch_engine::Place;
use daymarch_engine::rules::Words;

use super::Setup;
use super::write::{self, Map, joined, list, quoted};
use crate::buffer::Buffer;

/// A [`Place`] is an index into the territories.
pub(crate) struct Atlas {
    pub territories: Vec<Territory>,
}

pub(crate) struct Territory {
    pub id: String,
    pub name: Option<String>,
    pub terrain: Words,
    pub value: u32,
    pub position: Option<[i32; 2]>,
    /// Each border is listed on both of its sides.
    pub borders: BTreeSet<Place>,
}

impl Atlas {
    pub fn places(&self) -> impl Iterator<Item = Place> + use<> {
        (0..self.territories.len() as u32).map(Place)
    }

    pub fn at(&self, place: Place) -> &Territory {
        &self.territories[place.index()]
    }
}

impl Map for Atlas {
    fn write(&self, out: &mut Buffer, setup: &Setup) {
        writeln!(out, "[map]\ngrid = \"territories\"");
        for (place, territory) in self.places().zip(&self.territories) {
            writeln!(out, "\n[[map.territory]]\nid = {}", quoted(&territory.id));
            if let Some(name) = &territory.name {
                writeln!(out, "name = {}", quoted(name));
            }
            writeln!(out, "terrain = \"{}\"", setup.spell(Some(territory.terrain)));
            if territory.value > 0 {
                writeln!(out, "value = {}", territory.value);
            }
            if let Some(position) = territory.position {
                writeln!(out, "position = [{}]", joined(position.iter().map(i32::to_string)));
            }
            // One side is enough, and leaves one line to edit for each border.
            list(out, "borders", write::LINE, territory.borders.range(place..).map(|beside| self.label(*beside)));
        }
    }

    fn label(&self, place: Place) -> String {
        quoted(&self.at(place).id)
    }

    fn holdings(&self, places: &[Place]) -> impl Iterator<Item = String> {
        places.iter().map(|place| self.label(*place))
    }
}
