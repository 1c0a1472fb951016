//! The ways between adjacent places, and the roads and rivers on them.

use std::collections::BTreeSet;
use std::sync::Arc;

use smallvec::SmallVec;

use super::direction::Direction;
use super::grid::Grid;
use super::{Board, Shape};
use crate::model::id::Place;

/// What lies on the border between two places.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Edge {
    pub road: bool,
    pub river: bool,
}

impl Edge {
    /// Every kind, by its [number](Self::number).
    pub const ALL: [Self; 4] = [Self::of(0), Self::of(1), Self::of(2), Self::of(3)];

    pub const fn number(self) -> usize {
        self.road as usize + 2 * self.river as usize
    }

    const fn of(bits: u16) -> Self {
        Self { road: bits & 1 != 0, river: bits & 2 != 0 }
    }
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

/// By parity: the offsets from an inner cell to its neighbours, in the sequence of the directions.
pub(super) type Strides = [[i32; 8]; 2];

pub(super) fn strides(grid: &Grid) -> Strides {
    [0, 1].map(|parity| {
        let ((model, centre, offset), mut strides) = (grid.model(parity, 1), [0; 8]);
        strides.iter_mut().zip(model.neighbours(centre)).for_each(|(stride, (_, next))| *stride = offset(next));
        strides
    })
}

impl Board {
    /// The cell in each direction, and how many directions there are, if all of them are places.
    #[inline(always)]
    fn inner_ring(&self, place: Place) -> Option<([Place; 8], usize)> {
        let grid = self.grid()?;
        let ring = self.strides[grid.inner_parity(place, 1)?].map(|stride| Place(place.0.wrapping_add_signed(stride)));
        let is_whole = !self.has_holes || ring.iter().all(|next| self.contains(*next));
        is_whole.then_some((ring, grid.tiling.directions().len()))
    }

    /// Where the [links](Self::links) of a place lead.
    #[inline(always)]
    pub(crate) fn around(&self, place: Place) -> SmallVec<[Place; 8]> {
        match self.inner_ring(place) {
            Some((ring, sides)) => SmallVec::from_buf_and_len(ring, sides),
            None => self.irregular_ring(place),
        }
    }

    #[inline(never)]
    fn irregular_ring(&self, place: Place) -> SmallVec<[Place; 8]> {
        match self.shape() {
            Shape::Grid(grid) => grid.neighbours(place).map(|(_, to)| to).filter(|to| self.contains(*to)).collect(),
            Shape::Territories(all) => SmallVec::from_slice(&all[place.index()].borders),
        }
    }

    pub fn neighbours(&self, place: Place) -> impl Iterator<Item = Place> + use<> {
        self.around(place).into_iter()
    }

    /// The ways out of a place: clockwise from north on a grid, else by id.
    pub fn links(&self, from: Place) -> SmallVec<[Link; 8]> {
        let Some((ring, sides)) = self.inner_ring(from) else { return self.irregular_links(from) };
        let mut links = [Link::onto(from); 8];
        for ((link, direction), to) in links.iter_mut().zip(self.directions()).zip(ring) {
            *link = self.grid_link(from, *direction, to);
        }
        SmallVec::from_buf_and_len(links, sides)
    }

    fn irregular_links(&self, from: Place) -> SmallVec<[Link; 8]> {
        match self.shape() {
            Shape::Grid(grid) => {
                let places = grid.neighbours(from).filter(|(_, to)| self.contains(*to));
                places.map(|(direction, to)| self.grid_link(from, direction, to)).collect()
            }
            Shape::Territories(all) => {
                let link = |to: &Place| Link { from, to: *to, direction: None, edge: self.edge(from, *to) };
                all[from.index()].borders.iter().map(link).collect()
            }
        }
    }

    #[inline]
    fn grid_link(&self, from: Place, direction: Direction, to: Place) -> Link {
        let edge = match self.remembered {
            None => Edge::of(self.sides[from.index()] >> (2 * direction as u16)),
            Some(_) => self.edge(from, to),
        };
        Link { from, to, direction: Some(direction), edge }
    }

    pub fn link(&self, from: Place, to: Place) -> Option<Link> {
        let Some((ring, sides)) = self.inner_ring(from) else {
            return self.irregular_links(from).iter().find(|link| link.to == to).copied();
        };
        ring[..sides].iter().position(|next| *next == to).map(|side| self.grid_link(from, self.directions()[side], to))
    }

    pub(crate) fn toward(&self, from: Place, direction: Direction) -> Option<Link> {
        let Some((ring, _)) = self.inner_ring(from) else {
            return self.irregular_links(from).iter().find(|link| link.direction == Some(direction)).copied();
        };
        let side = self.directions().iter().position(|side| *side == direction)?;
        Some(self.grid_link(from, direction, ring[side]))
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
        if self.sides[a.index()] == 0 || self.sides[b.index()] == 0 {
            return Edge::default();
        }
        self.edges.get(&(a.min(b), a.max(b))).copied().unwrap_or_default()
    }

    /// If not, nothing lies on any of a place's borders.
    #[inline]
    pub(crate) fn may_have_edges(&self, place: Place) -> bool {
        self.sides[place.index()] != 0 || self.remembered.as_ref().is_some_and(|old| !old.edges.is_empty())
    }

    /// All that lies on any of a place's borders.
    pub fn edges_of(&self, place: Place) -> Edge {
        if !self.may_have_edges(place) {
            return Edge::default();
        }
        let links = self.links(place);
        Edge { road: links.iter().any(|link| link.edge.road), river: links.iter().any(|link| link.edge.river) }
    }

    /// Adds a road or a river to the border between two adjacent places.
    pub fn lay(&mut self, a: Place, b: Place, added: Edge) {
        let Edge { road, river } = self.edge(a, b);
        self.set_edge(a, b, Edge { road: road || added.road, river: river || added.river });
    }

    pub(crate) fn set_edge(&mut self, a: Place, b: Place, edge: Edge) {
        let (edges, border) = (Arc::make_mut(&mut self.edges), (a.min(b), a.max(b)));
        if edge == Edge::default() {
            edges.remove(&border);
        } else {
            edges.insert(border, edge);
        }
        for (from, to) in [(a, b), (b, a)] {
            let sides = &mut Arc::make_mut(&mut self.sides)[from.index()];
            let Shape::Grid(grid) = &*self.shape else {
                *sides = u16::MAX;
                continue;
            };
            for (direction, _) in grid.neighbours(from).filter(|(_, next)| *next == to) {
                let shift = 2 * direction as u16;
                *sides = *sides & !(3 << shift) | (edge.number() as u16) << shift;
            }
        }
    }
}
