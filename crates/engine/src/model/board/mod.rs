//! The board: a graph of places with terrain, whose edges carry roads and rivers.

mod direction;
mod discs;
mod grid;
mod ground;
mod links;

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use rustc_hash::FxHashSet;
use smol_str::SmolStr;

use self::links::Strides;
use super::cause::{Cause, CauseKind, Detail};
use super::id::{Id, Place, nearest};
use super::vocabulary::{Vocabulary, Words, bitmap};

pub use self::direction::Direction;
pub(crate) use self::discs::Discs;
pub use self::grid::{Grid, Tiling, Wrap};
pub use self::ground::OldGround;
pub use self::links::{Edge, Link};

/// The corners of a closed shape.
pub type Polygon = Vec<[i32; 2]>;

/// A place of a board that is not a grid.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Territory {
    pub id: Id,
    pub name: String,
    pub value: u32,
    pub position: Option<[i32; 2]>,
    /// The polygons that it is drawn as, in the coordinates of `position`. Most maps have none.
    pub outline: Arc<[Polygon]>,
    /// Sorted, and named on both sides.
    pub borders: Vec<Place>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Shape {
    Grid(Grid),
    /// Sorted by id.
    Territories(Vec<Territory>),
}

const OFF_GRID: CauseKind = CauseKind {
    name: "OffGrid",
    fields: &["id", "last"],
    pattern: "There is no place `{id}`: places run from 0,0 to {last}, less any holes.",
};
const NO_TERRITORY: CauseKind =
    CauseKind { name: "NoTerritory", fields: &["id", "hint"], pattern: "There is no territory `{id}`.{hint}" };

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
    /// On a grid, each place's edges again, two bits for each direction. Else 0 for a place that never had one.
    sides: Arc<[u16]>,
    strides: Strides,
    has_holes: bool,
    /// What overrides the truth, on the board that a faction remembers.
    remembered: Option<OldGround>,
}

impl Board {
    /// The most combinations of terrain words that a board may use, derived words aside.
    pub const MAX_TERRAINS: usize = 4096;

    /// A board with no roads or rivers yet. `terrain` has an entry for each cell or territory,
    /// `None` for a hole; the words that `vocabulary` derives from a place's neighbours are added here.
    pub fn new(vocabulary: &Vocabulary, shape: Shape, terrain: &[Option<Words>]) -> Self {
        let mut board = Self {
            strides: match &shape {
                Shape::Grid(grid) => links::strides(grid),
                Shape::Territories(_) => Strides::default(),
            },
            has_holes: terrain.contains(&None),
            shape: Arc::new(shape),
            palette: Arc::default(),
            terrain: terrain.iter().map(|words| words.map_or(VOID, |_| 0)).collect(),
            edges: Arc::default(),
            sides: vec![0; terrain.len()].into(),
            remembered: None,
        };
        let (mut kinds, mut palette) = (BTreeMap::new(), Vec::new());
        let mut kind = |place: Place| {
            let words = board.with_shores(vocabulary, place, |place| terrain[place.index()].unwrap_or_default());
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

    /// Those of a word of 64 places whose true kind of terrain is flagged.
    pub(crate) fn flagged(&self, word: u32, kinds: &[bool]) -> u64 {
        bitmap(&self.terrain[word as usize * 64..], |kind| kinds.get(usize::from(*kind)) == Some(&true))
    }

    /// Those of a word that are places, and no holes.
    pub(crate) fn outline(&self, word: u32) -> u64 {
        bitmap(&self.terrain[word as usize * 64..], |kind| *kind != VOID)
    }

    /// Those of a word that truly have, on some border, any of what an edge has.
    pub(crate) fn edged(&self, word: u32, any_of: Edge) -> u64 {
        match any_of.number() as u16 * 0x5555 {
            0 => 0,
            in_any_direction => bitmap(&self.sides[word as usize * 64..], |sides| sides & in_any_direction != 0),
        }
    }

    /// The place's index into the [palette](Self::palette).
    #[inline]
    pub fn kind(&self, place: Place) -> usize {
        let remembered = self.remembered.as_ref().and_then(|old| self.kind_of(*old.terrain.get(&place)?));
        remembered.unwrap_or(self.terrain[place.index()].into())
    }

    #[inline]
    pub fn terrain(&self, place: Place) -> Words {
        self.palette[self.kind(place)]
    }

    pub fn directions(&self) -> &'static [Direction] {
        self.grid().map_or(&[], |grid| grid.tiling.directions())
    }

    /// Steps as the crow flies; `u32::MAX` between territories that nothing connects.
    pub fn distance(&self, a: Place, b: Place) -> u32 {
        match self.grid() {
            Some(grid) => grid.distance(a, b),
            None => self.outward(a, u32::MAX).find(|(to, _)| *to == b).map_or(u32::MAX, |(_, distance)| distance),
        }
    }

    /// Every place within `radius` steps, with its distance.
    pub fn disc(&self, centre: Place, radius: u32) -> Vec<(Place, u32)> {
        if let Some(grid) = self.grid() {
            let mut cells = grid.disc(centre, radius);
            cells.retain(|(place, _)| self.contains(*place));
            return cells;
        }
        self.outward(centre, radius).collect()
    }

    /// The places within `radius` steps, the nearest first. Only as many are looked at as are asked for.
    fn outward(&self, centre: Place, radius: u32) -> impl Iterator<Item = (Place, u32)> {
        let (mut queue, mut seen) = (VecDeque::from([(centre, 0)]), FxHashSet::from_iter([centre]));
        std::iter::from_fn(move || {
            let (place, distance) = queue.pop_front()?;
            if distance < radius {
                queue.extend(self.neighbours(place).filter(|to| seen.insert(*to)).map(|to| (to, distance + 1)));
            }
            Some((place, distance))
        })
    }

    /// The place's public id.
    pub fn name(&self, place: Place) -> SmolStr {
        match self.shape() {
            Shape::Grid(grid) => {
                let (column, row) = grid.coordinates(place);
                [itoa::Buffer::new().format(column), ",", itoa::Buffer::new().format(row)].into_iter().collect()
            }
            Shape::Territories(all) => all[place.index()].id.as_str().into(),
        }
    }

    /// A territory's name, or else the place's id.
    pub fn title(&self, place: Place) -> SmolStr {
        let named = self.territory(place).filter(|territory| !territory.name.is_empty());
        named.map_or_else(|| self.name(place), |territory| territory.name.as_str().into())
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

    /// Why [`find`](Self::find) does not know a place.
    pub fn no_such_place(&self, id: &str) -> Cause {
        let (kind, detail) = match self.shape() {
            Shape::Grid(grid) => (&OFF_GRID, Detail::Place(self.name(Place(grid.cells() as u32 - 1)))),
            Shape::Territories(all) => {
                (&NO_TERRITORY, Detail::Nearest(nearest(id, all.iter().map(|one| one.id.as_str()))))
            }
        };
        Cause { kind, details: [Detail::Text(id.into()), detail].into() }
    }
}
