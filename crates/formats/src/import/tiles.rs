//! What a tile or a named cell means, and the map that such meanings make.

use daymarch_engine::Place;
use daymarch_engine::model::Grid;
use daymarch_engine::model::Words;

use crate::document::Node;
use crate::draft::{Edges, Landscape, Roads, Setup, Sketch, neighbours, places, terrain_among};

/// In a game whose roads are links, the word that links a tile to the like beside it.
const ROAD: &str = "road";

#[derive(Clone, Copy)]
pub(super) struct Meaning {
    /// `None` is a hole. With no words the tile changes nothing.
    pub terrain: Option<Words>,
    pub road: bool,
}

impl Meaning {
    /// The value of an entry in a game master's table.
    pub fn read(node: Node<'_>, setup: &Setup) -> Option<Self> {
        let text = node.text()?;
        let is_link = |word: &&str| setup.roads == Roads::Links && word.eq_ignore_ascii_case(ROAD);
        let (links, words): (Vec<_>, Vec<_>) = text.split_whitespace().partition(is_link);
        let is_void = text.trim().eq_ignore_ascii_case("void");
        let terrain = (!is_void).then(|| terrain_among(node, words, &setup.rules.vocabulary));
        Some(Self { terrain, road: !links.is_empty() })
    }

    pub fn spell(self, setup: &Setup) -> String {
        format!("{} {}", setup.spell(self.terrain), if self.road { ROAD } else { "" }).trim().to_owned()
    }

    /// Every word that [`Self::read`] takes.
    pub fn glossary(setup: &Setup) -> String {
        format!("{}{}", setup.glossary(), if setup.roads == Roads::Links { " road" } else { "" })
    }
}

/// The map that these tiles make, the lowest first. A place that gets none is a hole.
pub(super) fn sketch(grid: Grid, setup: &Setup, tiles: impl Iterator<Item = (Place, Meaning)>) -> Sketch {
    let (mut terrain, mut paved) = (vec![None; grid.cells()], vec![false; grid.cells()]);
    for (place, Meaning { terrain: upper, road }) in tiles {
        let at = place.index();
        terrain[at] = upper.map(|upper| lay(setup, terrain[at], upper, road));
        paved[at] = terrain[at].is_some_and(|words| !words.meets(setup.closed)) && (road || paved[at]);
    }
    Sketch { grid, terrain, roads: roads(&grid, &paved), rivers: Edges::default(), starts: Vec::new() }
}

/// A tile over what lower layers made. One that names its ground hides them, and any other adds to them.
fn lay(setup: &Setup, lower: Option<Words>, upper: Words, is_road: bool) -> Words {
    let is_built = is_road || upper != Words::NONE;
    let lower = lower.filter(|lower| !(is_built && lower.meets(setup.closed)));
    setup.upon(lower.unwrap_or(setup.words(Landscape::Open)), upper)
}

/// Links between the road tiles that touch.
fn roads(grid: &Grid, paved: &[bool]) -> Edges {
    let mut roads = Edges::default();
    for from in places(grid).filter(|place| paved[place.index()]) {
        neighbours(grid, from).filter(|to| paved[to.index()]).for_each(|to| roads.insert_unless_near(grid, from, to));
    }
    roads
}
