//! The known part of the board as a compact graph, over which every [field](crate::field) of a plan spreads.

use daymarch_engine::mechanics::zones::Zones;
use daymarch_engine::model::Edge;
use daymarch_engine::{FactionId, Lens, Place};
use rustc_hash::FxHashMap;

const PAGE: usize = 64;

/// The known places, and the unexplored ones beside them.
pub struct Atlas {
    /// By number. The known places come first, in the board's sequence.
    pub nodes: Vec<Node>,
    /// One place with each [`Node::ground`]. The rules say the same of all the others.
    pub samples: Vec<Place>,
    /// The known neighbours of each node in turn, by number.
    links: Vec<(u32, Edge)>,
    /// By page of places: where it begins in `numbers`. All pages with no node share the first.
    pages: Vec<u32>,
    numbers: Vec<Option<u32>>,
}

pub struct Node {
    pub place: Place,
    /// Its terrain and whose it is, as an index of the samples. The unexplored has none.
    pub ground: Option<u16>,
    /// Whether an enemy is seen there, or holds a zone over it.
    pub is_blocked: bool,
    links: [u32; 2],
}

impl Atlas {
    pub fn new(lens: Lens<'_>, faction: FactionId) -> Self {
        let (board, (nodes, samples, links)) = (lens.board(), Default::default());
        let mut atlas =
            Self { nodes, samples, links, pages: vec![0; board.slots().div_ceil(PAGE)], numbers: vec![None; PAGE] };
        let (mut grounds, mut held) = (FxHashMap::default(), Vec::new());
        for place in lens.known_places().filter(|place| !lens.world().sparse().held_back.contains(*place)) {
            let ground = grounds.entry((board.kind(place), lens.tenure(faction, place) as u8)).or_insert_with(|| {
                atlas.samples.push(place);
                (atlas.samples.len() - 1) as u16
            });
            atlas.add(place, Some(*ground));
        }
        let (known, mut number) = (atlas.nodes.len(), 0);
        while let Some(&Node { place, .. }) = atlas.nodes.get(number) {
            let first = atlas.links.len() as u32;
            for link in board.links(place) {
                match atlas.number(link.to) {
                    Some(next) if next < known => atlas.links.push((next as u32, link.edge)),
                    None if number < known && !lens.knows(link.to) => atlas.add(link.to, None),
                    _ => {}
                }
            }
            held.extend(lens.sees_enemy(faction, place).then_some(place));
            atlas.nodes[number].links = [first, atlas.links.len() as u32];
            number += 1;
        }
        let has_zones = lens.rules().get::<Zones>().is_some();
        for place in held.into_iter().flat_map(|post| board.neighbours(post).filter(|_| has_zones).chain([post])) {
            if let Some(number) = atlas.number(place) {
                atlas.nodes[number].is_blocked = true;
            }
        }
        atlas
    }

    fn add(&mut self, place: Place, ground: Option<u16>) {
        let page = &mut self.pages[place.index() / PAGE];
        if *page == 0 {
            *page = self.numbers.len() as u32;
            self.numbers.extend([None; PAGE]);
        }
        self.numbers[*page as usize + place.index() % PAGE] = Some(self.nodes.len() as u32);
        self.nodes.push(Node { place, ground, is_blocked: false, links: [0; 2] });
    }

    pub fn ground(&self, place: Place) -> Option<u16> {
        self.nodes[self.number(place)?].ground
    }

    pub fn unexplored(&self) -> impl Iterator<Item = Place> {
        self.nodes.iter().rev().take_while(|node| node.ground.is_none()).map(|node| node.place)
    }

    #[inline]
    pub fn number(&self, place: Place) -> Option<usize> {
        Some(self.numbers[self.pages[place.index() / PAGE] as usize + place.index() % PAGE]? as usize)
    }

    #[inline]
    pub fn links(&self, Node { links: [first, end], .. }: &Node) -> &[(u32, Edge)] {
        &self.links[*first as usize..*end as usize]
    }
}
