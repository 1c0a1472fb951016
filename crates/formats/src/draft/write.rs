//! Writing a populated sketch as scenario TOML.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Display};

use daymarch_engine::Place;
use daymarch_engine::board::Grid;
use daymarch_engine::rules::{Tags, Vocabulary, Words};

use super::populate::Side;
use super::{Edges, Setup, Sketch, neighbours};
use crate::buffer::Buffer;

/// The ids of the first factions. Pictures draw each in the colour that it names.
const COLOURS: [&str; 8] = ["red", "blue", "yellow", "purple", "green", "orange", "cyan", "black"];
/// How many items of a long list go on a line.
const LINE: usize = 8;

pub(super) fn scenario(sketch: &Sketch, setup: &Setup, sides: &[Side<'_>]) -> String {
    let (vocabulary, grid) = (&setup.rules.vocabulary, &sketch.grid);
    let mut out = Buffer::default();
    writeln!(out, "ruleset = {}\n", quoted(&setup.rules.id));
    map(&mut out, sketch, setup);

    for (index, (side, start)) in sides.iter().zip(&sketch.starts).enumerate() {
        writeln!(out, "\n[[faction]]\nid = \"{}\"", faction_id(index));
        if let Some(name) = &start.name {
            writeln!(out, "name = {}", quoted(name));
        }
        let dealt = setup.faction_traits.get(index % setup.faction_traits.len().max(1));
        traits(&mut out, vocabulary, dealt.copied().unwrap_or_default());
        if !side.enemies.is_empty() {
            let wars = side.enemies.iter().map(|enemy| format!("{} = \"war\"", faction_id(*enemy)));
            writeln!(out, "stance = {{ {} }}", joined(wars));
        }
        list(&mut out, "owns", LINE, runs(grid, &side.owns));
    }

    let mut id = 0;
    for (index, side) in sides.iter().enumerate() {
        let faction = faction_id(index);
        for unit in &side.units {
            id += 1;
            let troops = unit.recruit.troops.iter().map(|(troop, n)| format!("{} = {n}", vocabulary.troop(troop).word));
            writeln!(out, "\n[[unit]]\nid = \"{id}\"\nfaction = \"{faction}\"\nat = \"{}\"", At(grid, unit.at));
            writeln!(out, "troops = {{ {} }}", joined(troops));
            traits(&mut out, vocabulary, unit.recruit.traits);
        }
    }
    out.0
}

fn faction_id(index: usize) -> String {
    COLOURS.get(index).map_or_else(|| format!("side-{}", index + 1), |colour| (*colour).to_owned())
}

fn map(out: &mut Buffer, sketch: &Sketch, setup: &Setup) {
    let (vocabulary, grid) = (&setup.rules.vocabulary, &sketch.grid);
    let legend = legend(&sketch.terrain, vocabulary);
    let widest = legend.values().map(|symbol| symbol.chars().count()).max().unwrap_or(1);
    writeln!(out, "[map]\ngrid = \"hex\"\nlayout = \"{}\"\nrows = [", grid.tiling.word());
    for row in sketch.terrain.chunks(grid.width as usize) {
        let mut line = Buffer::default();
        row.iter().for_each(|terrain| write!(line, "{:widest$} ", legend[terrain]));
        writeln!(out, "  {},", quoted(line.0.trim_end()));
    }
    writeln!(out, "]");

    let chain = |places: &[Place]| format!("[{}]", joined(places.iter().map(|at| format!("\"{}\"", At(grid, *at)))));
    if setup.roads {
        list(out, "roads", 1, chains(grid, &sketch.roads).iter().map(|road| chain(road)));
    }
    if setup.rivers {
        list(out, "rivers", LINE / 2, sketch.rivers.0.iter().map(|(a, b)| chain(&[*a, *b])));
    }

    writeln!(out, "\n[map.legend]");
    for (terrain, symbol) in &legend {
        let words = terrain.map_or(vec!["void"], |words| vocabulary.terrain_words(words).collect());
        writeln!(out, "{} = \"{}\"", quoted(symbol), words.join(" "));
    }
}

/// A symbol for each terrain that is used: the ruleset's own for its words, side by side.
fn legend(terrain: &[Option<Words>], vocabulary: &Vocabulary) -> BTreeMap<Option<Words>, String> {
    let (mut legend, mut taken) = (BTreeMap::new(), BTreeSet::new());
    for terrain in terrain {
        legend.entry(*terrain).or_insert_with(|| {
            let symbols = |words: Words| words.indexes().map(|word| vocabulary.terrain[word].symbol).collect();
            let mut symbol: String = terrain.map_or("_".into(), symbols);
            while !taken.insert(symbol.clone()) {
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

/// Sorted places, with those that follow each other in a row as one rectangle.
fn runs(grid: &Grid, places: &[Place]) -> impl Iterator<Item = String> {
    places.chunk_by(|a, b| a.0 + 1 == b.0 && !b.0.is_multiple_of(grid.width)).map(|run| match *run {
        [first, .., last] => format!("\"{}..{}\"", At(grid, first), At(grid, last)),
        _ => format!("\"{}\"", At(grid, run[0])),
    })
}

/// Writes nothing for an empty list.
fn list(out: &mut Buffer, key: &str, per_line: usize, items: impl Iterator<Item = String>) {
    let items: Vec<_> = items.collect();
    if items.len() > per_line {
        writeln!(out, "{key} = [");
        items.chunks(per_line).for_each(|line| writeln!(out, "  {},", line.join(", ")));
        writeln!(out, "]");
    } else if !items.is_empty() {
        writeln!(out, "{key} = [{}]", items.join(", "));
    }
}

fn traits(out: &mut Buffer, vocabulary: &Vocabulary, traits: Tags) {
    list(out, "traits", LINE, vocabulary.tag_words(traits).map(quoted));
}

fn joined(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace(char::is_control, " "))
}

struct At<'g>(&'g Grid, Place);

impl Display for At<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (column, row) = self.0.coordinates(self.1);
        write!(f, "{column},{row}")
    }
}
