//! The board: a graph of places with terrain, whose edges carry roads and rivers.

mod direction;
mod grid;
mod ground;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use smallvec::SmallVec;
use smol_str::{SmolStr, format_smolstr};

pub use self::direction::Direction;
pub use self::grid::{Grid, Tiling, Wrap};
pub use self::ground::OldGround;
use crate::rules::{Ruleset, Words};
use crate::{Id, Place};

/// A place of a board that is not a grid.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Territory {
    pub id: Id,
    pub name: String,
    pub value: u32,
    pub position: Option<[i32; 2]>,
    /// Sorted, and named on both sides.
    pub borders: Vec<Place>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Shape {
    Grid(Grid),
    /// Sorted by id.
    Territories(Vec<Territory>),
}

/// What lies on the border between two places.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Edge {
    pub road: bool,
    pub river: bool,
}

/// A way out of a place.
#[derive(Clone, Copy, Debug)]
pub struct Link {
    pub from: Place,
    pub to: Place,
    pub direction: Option<Direction>,
    pub edge: Edge,
}

impl Link {
    /// Being put in a place, with no border crossed.
    pub fn onto(place: Place) -> Self {
        Self { from: place, to: place, direction: None, edge: Edge::default() }
    }
}

/// The palette index of a hole in a grid.
const VOID: u16 = u16::MAX;

/// Cloning takes constant time.
#[derive(Clone, Debug)]
pub struct Board {
    shape: Arc<Shape>,
    /// Each distinct combination of terrain words that there has been. Tariffs have a row for each.
    palette: Arc<Vec<Words>>,
    terrain: Arc<[u16]>,
    /// Keyed by the lower place first.
    edges: Arc<BTreeMap<(Place, Place), Edge>>,
    /// Whether a place may touch an entry of `edges`, which spares most steps the look-up.
    edged: Arc<[bool]>,
    /// What overrides the truth, on a faction's chart.
    remembered: Option<OldGround>,
}

impl Board {
    /// The most combinations of terrain words that a board may use, derived words aside.
    pub const MAX_TERRAINS: usize = 4096;

    /// A board with no roads or rivers yet. `terrain` has an entry for each cell or territory,
    /// `None` for a hole; the words that `rules` derive from a place's neighbours are added here.
    pub fn new(rules: &Ruleset, shape: Shape, terrain: &[Option<Words>]) -> Self {
        let mut board = Self {
            shape: Arc::new(shape),
            palette: Arc::default(),
            terrain: terrain.iter().map(|words| words.map_or(VOID, |_| 0)).collect(),
            edges: Arc::default(),
            edged: vec![false; terrain.len()].into(),
            remembered: None,
        };
        let (mut kinds, mut palette) = (BTreeMap::new(), Vec::new());
        let mut kind = |place: Place| {
            let words = board.with_shores(rules, place, |place| terrain[place.index()].unwrap_or_default());
            *kinds.entry(words).or_insert_with(|| {
                palette.push(words);
                (palette.len() - 1) as u16
            })
        };
        let places = (0..terrain.len() as u32).map(Place);
        board.terrain = places.map(|place| if board.contains(place) { kind(place) } else { VOID }).collect();
        board.palette = Arc::new(palette);
        board
    }

    /// Adds a road or a river to the border between two adjacent places.
    pub fn lay(&mut self, a: Place, b: Place, added: Edge) {
        let Edge { road, river } = self.edge(a, b);
        self.set_edge(a, b, Edge { road: road || added.road, river: river || added.river });
    }

    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    pub fn grid(&self) -> Option<&Grid> {
        match self.shape() {
            Shape::Grid(grid) => Some(grid),
            Shape::Territories(_) => None,
        }
    }

    pub fn territory(&self, place: Place) -> Option<&Territory> {
        match self.shape() {
            Shape::Grid(_) => None,
            Shape::Territories(territories) => territories.get(place.index()),
        }
    }

    /// How many slots an array by place needs: holes have one too.
    pub fn slots(&self) -> usize {
        self.terrain.len()
    }

    pub fn contains(&self, place: Place) -> bool {
        self.terrain.get(place.index()).is_some_and(|kind| *kind != VOID)
    }

    pub fn places(&self) -> impl Iterator<Item = Place> {
        (0..self.slots() as u32).map(Place).filter(|place| self.contains(*place))
    }

    pub fn palette(&self) -> &[Words] {
        &self.palette
    }

    /// The place's index into the [palette](Self::palette).
    pub fn kind(&self, place: Place) -> usize {
        let remembered = self.remembered.as_ref().and_then(|old| self.kind_of(*old.terrain.get(&place)?));
        remembered.unwrap_or(self.terrain[place.index()].into())
    }

    pub fn terrain(&self, place: Place) -> Words {
        self.palette[self.kind(place)]
    }

    /// Each border that has a road or a river, the lower place first, in sequence.
    pub fn edges(&self) -> Box<dyn Iterator<Item = (Place, Place, Edge)> + '_> {
        let Some(old) = &self.remembered else {
            return Box::new(self.edges.iter().map(|(&(a, b), &edge)| (a, b, edge)));
        };
        let borders: BTreeSet<_> = self.edges.keys().chain(old.edges.keys().filter(|(a, b)| a < b)).collect();
        let edges = borders.into_iter().map(|&(a, b)| (a, b, self.edge(a, b)));
        Box::new(edges.filter(|(.., edge)| *edge != Edge::default()))
    }

    pub fn edge(&self, a: Place, b: Place) -> Edge {
        if let Some(remembered) = self.remembered.as_ref().and_then(|old| old.edges.get(&(a, b))) {
            return *remembered;
        }
        if !(self.edged[a.index()] && self.edged[b.index()]) {
            return Edge::default();
        }
        self.edges.get(&(a.min(b), a.max(b))).copied().unwrap_or_default()
    }

    /// All that lies on any of a place's borders.
    pub fn edges_of(&self, place: Place) -> Edge {
        let may_have_any = self.edged[place.index()] || self.remembered.is_some();
        let links = if may_have_any { self.links(place) } else { SmallVec::new() };
        Edge { road: links.iter().any(|link| link.edge.road), river: links.iter().any(|link| link.edge.river) }
    }

    /// The ways out of a place: clockwise from north on a grid, else by id.
    pub fn links(&self, from: Place) -> SmallVec<[Link; 8]> {
        let link = |direction, to| Link { from, to, direction, edge: self.edge(from, to) };
        match self.shape() {
            Shape::Grid(grid) => grid
                .neighbours(from)
                .filter(|(_, to)| self.contains(*to))
                .map(|(direction, to)| link(Some(direction), to))
                .collect(),
            Shape::Territories(all) => all[from.index()].borders.iter().map(|to| link(None, *to)).collect(),
        }
    }

    pub fn neighbours(&self, place: Place) -> impl Iterator<Item = Place> + use<> {
        self.links(place).into_iter().map(|link| link.to)
    }

    pub fn link(&self, from: Place, to: Place) -> Option<Link> {
        self.links(from).into_iter().find(|link| link.to == to)
    }

    pub fn directions(&self) -> &'static [Direction] {
        self.grid().map_or(&[], |grid| grid.tiling.directions())
    }

    /// Steps as the crow flies; `u32::MAX` between territories that nothing connects.
    pub fn distance(&self, a: Place, b: Place) -> u32 {
        match self.grid() {
            Some(grid) => grid.distance(a, b),
            None => self.disc(a, u32::MAX).iter().find(|(to, _)| *to == b).map_or(u32::MAX, |(_, d)| *d),
        }
    }

    /// Every place within `radius` steps, with its distance.
    pub fn disc(&self, centre: Place, radius: u32) -> Vec<(Place, u32)> {
        if let Some(grid) = self.grid() {
            let mut cells = grid.disc(centre, radius);
            cells.retain(|(place, _)| self.contains(*place));
            return cells;
        }
        let (mut found, mut seen) = (vec![(centre, 0)], BTreeSet::from([centre]));
        let mut next = 0;
        while let Some(&(place, distance)) = found.get(next).filter(|(_, distance)| *distance < radius) {
            found.extend(self.neighbours(place).filter(|to| seen.insert(*to)).map(|to| (to, distance + 1)));
            next += 1;
        }
        found
    }

    /// The place's public id.
    pub fn name(&self, place: Place) -> SmolStr {
        match self.shape() {
            Shape::Grid(grid) => {
                let (column, row) = grid.coordinates(place);
                format_smolstr!("{column},{row}")
            }
            Shape::Territories(all) => all[place.index()].id.as_str().into(),
        }
    }

    /// The place with this public id.
    pub fn find(&self, id: &str) -> Option<Place> {
        match self.shape() {
            Shape::Grid(grid) => {
                let (column, row) = id.split_once(',')?;
                let place = grid.at(column.trim().parse().ok()?, row.trim().parse().ok()?)?;
                self.contains(place).then_some(place)
            }
            Shape::Territories(all) => {
                let id = Id::new(id);
                all.binary_search_by(|territory| territory.id.cmp(&id)).ok().map(|at| Place(at as u32))
            }
        }
    }

    /// A sentence for whoever named a place that [`find`](Self::find) does not know.
    pub fn no_such_place(&self, id: &str) -> String {
        match self.shape() {
            Shape::Grid(Grid { width, height, .. }) => format!(
                "There is no place `{id}`: places run from 0,0 to {},{}, less any holes.",
                width - 1,
                height - 1
            ),
            Shape::Territories(all) => {
                let ids = all.iter().map(|territory| territory.id.as_str());
                format!("There is no territory `{id}`.{}", crate::did_you_mean(id, ids))
            }
        }
    }
}
