//! Writing a sketch's grid as the `[map]` of a scenario.

use std::collections::{BTreeMap, BTreeSet};

use daymarch_engine::Place;
use daymarch_engine::model::{Grid, Tiling, Wrap};
use daymarch_engine::model::{Vocabulary, Words};

use super::write::{LINE, Map, joined, list, quoted};
use super::{Edges, Roads, Setup, Sketch, neighbours};
use crate::buffer::Buffer;

impl Map for Sketch {
    fn write(&self, out: &mut Buffer, setup: &Setup) {
        let grid = &self.grid;
        writeln!(out, "[map]");
        let legend = write_grid(out, grid, &self.terrain, &setup.rules.vocabulary);

        let chain = |places: &[Place]| format!("[{}]", joined(places.iter().map(|at| self.label(*at))));
        if setup.roads == Roads::Links {
            list(out, "roads", 1, chains(grid, &self.roads).iter().map(|road| chain(road)));
        }
        if setup.rivers {
            list(out, "rivers", LINE / 2, self.rivers.0.iter().map(|(a, b)| chain(&[*a, *b])));
        }
        write!(out, "{legend}");
    }

    fn label(&self, place: Place) -> String {
        format!("\"{}\"", at(&self.grid, place))
    }

    /// Places that follow each other in a row are one rectangle.
    fn holdings(&self, places: &[Place]) -> impl Iterator<Item = String> {
        let grid = &self.grid;
        places.chunk_by(|a, b| a.0 + 1 == b.0 && !b.0.is_multiple_of(grid.width)).map(move |run| match *run {
            [first, .., last] => format!("\"{}..{}\"", at(grid, first), at(grid, last)),
            _ => self.label(run[0]),
        })
    }
}

/// Writes a grid's keys into the `[map]`. Gives its legend, which is a table, and so must follow any other keys.
pub(crate) fn write_grid(out: &mut Buffer, grid: &Grid, terrain: &[Option<Words>], vocabulary: &Vocabulary) -> String {
    let legend = legend(terrain, vocabulary);
    let widest = legend.values().map(|symbol| symbol.chars().count()).max().unwrap_or(1);
    match grid.tiling {
        Tiling::Square => writeln!(out, "grid = \"square\""),
        hexes => writeln!(out, "grid = \"hex\"\nlayout = \"{}\"", hexes.word()),
    }
    if grid.wrap != Wrap::None {
        writeln!(out, "wrap = \"{}\"", grid.wrap.word());
    }
    writeln!(out, "rows = [");
    for row in terrain.chunks(grid.width as usize) {
        let mut line = Buffer::default();
        row.iter().for_each(|terrain| write!(line, "{:widest$} ", legend[terrain]));
        writeln!(out, "  {},", quoted(line.0.trim_end()));
    }
    writeln!(out, "]");

    let mut table = Buffer("\n[map.legend]\n".into());
    for (terrain, symbol) in &legend {
        let words = terrain.map_or(vec!["void"], |words| vocabulary.terrain_words(words).collect());
        writeln!(table, "{} = \"{}\"", quoted(symbol), words.join(" "));
    }
    table.0
}

fn at(grid: &Grid, place: Place) -> String {
    let (column, row) = grid.coordinates(place);
    format!("{column},{row}")
}

/// A symbol for each terrain that is used: the ruleset's own for its words, side by side.
fn legend(terrain: &[Option<Words>], vocabulary: &Vocabulary) -> BTreeMap<Option<Words>, String> {
    let (mut legend, mut taken) = (BTreeMap::new(), BTreeSet::new());
    for terrain in terrain {
        legend.entry(*terrain).or_insert_with(|| {
            let symbols = |words: Words| words.indexes().map(|word| vocabulary.terrain[word].symbol).collect();
            let mut symbol: String = terrain.map_or("_".into(), symbols);
            while symbol.is_empty() || !taken.insert(symbol.clone()) {
                symbol.push('\'');
            }
            symbol
        });
    }
    legend
}

/// The links strung into chains, each link once.
fn chains(grid: &Grid, links: &Edges) -> Vec<Vec<Place>> {
    let (mut left, mut chains) = (links.0.clone(), Vec::new());
    while let Some((first, mut last)) = left.pop_first() {
        let mut chain = vec![first, last];
        while let Some(next) = neighbours(grid, last).find(|next| left.remove(&(last.min(*next), last.max(*next)))) {
            chain.push(next);
            last = next;
        }
        chains.push(chain);
    }
    chains
}
