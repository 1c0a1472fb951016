//! Tilesets, which matter only for what they call their tiles.

use std::collections::BTreeMap;

use crate::defect::excerpt;

pub(super) struct Tileset {
    /// The map's id for its first tile.
    pub first: u32,
    /// The file that it is in, unless that is the map's own.
    pub source: Option<String>,
    pub clues: Clues,
}

/// The names of each tile, by its id in the tileset.
#[derive(Default)]
pub(super) struct Clues(BTreeMap<u32, Vec<(Origin, String)>>);

/// Where a name comes from, the most telling first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Origin {
    TerrainProperty,
    Class,
    Property,
    Image,
    Brush,
}

/// The names of a tile of the map, the most telling first.
pub(super) fn names(tilesets: &[Tileset], tile: u32) -> Vec<&str> {
    let tileset = tilesets.iter().filter(|tileset| tileset.first <= tile).max_by_key(|tileset| tileset.first);
    let clues = tileset.and_then(|tileset| tileset.clues.0.get(&(tile - tileset.first)));
    let mut clues: Vec<_> = clues.into_iter().flatten().collect();
    clues.sort_by_key(|(origin, _)| *origin);
    clues.into_iter().map(|(_, name)| name.as_str()).collect()
}

impl Clues {
    pub fn class(&mut self, tile: u32, class: &str) {
        self.add(tile, Origin::Class, class);
    }

    pub fn property(&mut self, tile: u32, name: &str, value: &str) {
        let is_terrain = ["terrain", "biome"].iter().any(|key| name.to_lowercase().contains(key));
        self.add(tile, if is_terrain { Origin::TerrainProperty } else { Origin::Property }, value);
    }

    /// A property that is true, as in `water = true`.
    pub fn flag(&mut self, tile: u32, name: &str) {
        self.add(tile, Origin::Property, name);
    }

    pub fn image(&mut self, tile: u32, path: &str) {
        let file = path.rsplit(['/', '\\']).next().unwrap_or(path);
        self.add(tile, Origin::Image, file.rsplit_once('.').map_or(file, |(stem, _)| stem));
    }

    /// The terrain brushes that paint its corners and edges, of which the commonest counts.
    pub fn painted<'n>(&mut self, tile: u32, parts: impl Iterator<Item = &'n String>) {
        let parts: Vec<_> = parts.take(8).collect();
        if let Some(most) = parts.iter().max_by_key(|part| parts.iter().filter(|other| other == part).count()) {
            self.add(tile, Origin::Brush, most);
        }
    }

    fn add(&mut self, tile: u32, origin: Origin, name: &str) {
        if !name.trim().is_empty() {
            self.0.entry(tile).or_default().push((origin, excerpt(name.trim())));
        }
    }
}
