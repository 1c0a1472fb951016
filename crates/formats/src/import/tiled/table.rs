//! What each tile means: as the game master's table says, or else as guessed.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use daymarch_engine::model::Words;

use super::tileset::{self, Tileset};
use crate::Defects;
use crate::buffer::Buffer;
use crate::defect::excerpt;
use crate::document::{self, Node};
use crate::draft::{Landscape, Setup};
use crate::import::guess::guess;
use crate::import::tiles::Meaning;
use crate::import::{Context, some_of};

struct Entry {
    key: Key,
    meaning: Meaning,
}

enum Key {
    Ids(RangeInclusive<u32>),
    Name(String),
}

/// The meaning of each tile that the map uses so many times.
pub(super) fn meanings(
    context: &mut Context<'_>,
    counts: &BTreeMap<u32, usize>,
    tilesets: &[Tileset],
) -> Result<BTreeMap<u32, Meaning>, Defects> {
    let setup = context.setup;
    let names: BTreeMap<_, _> = counts.keys().map(|tile| (*tile, tileset::names(tilesets, *tile))).collect();
    let read =
        |root: Node<'_>| Some(root.entries().into_iter().filter_map(|node| entry(node, &names, setup)).collect());
    let (entries, warnings): (Vec<_>, _) =
        context.table.map(|table| document::read(table, read)).transpose()?.unwrap_or_default();
    context.warnings.extend(warnings);

    let (mut meanings, mut guessed, mut unknown) = (BTreeMap::new(), BTreeMap::<_, Vec<_>>::new(), Vec::new());
    let mut table = heading(setup);
    for (&tile, names) in &names {
        let given = entries.iter().filter_map(|entry| Some((entry.key.looseness(tile, names)?, entry.meaning)));
        if let Some((_, meaning)) = given.min_by_key(|(looseness, _)| *looseness) {
            meanings.insert(tile, meaning);
            continue;
        }
        let found = names.iter().find_map(|name| Some((*name, guess(name, setup)?)));
        let meaning = found.map_or(Meaning { terrain: Some(Words::NONE), road: false }, |(_, meaning)| meaning);
        let (said, name) = (meaning.spell(setup), found.map(|(name, _)| name).or(names.first().copied()));
        let called = name.map(|name| format!(" ({name})")).unwrap_or_default();
        writeln!(table, "{:32} # {} on the map{called}", format!("{tile} = \"{said}\""), counts[&tile]);
        if said.is_empty() { &mut unknown } else { guessed.entry(said).or_default() }.push(format!("{tile}{called}"));
        meanings.insert(tile, meaning);
    }
    for (said, tiles) in guessed {
        context.warn(format!("Guessed `{said}` for {}.", listed(tiles)));
    }
    if !unknown.is_empty() {
        let open = setup.spell(Some(setup.words(Landscape::Open)));
        context.warn(format!(
            "No terrain is known for {}: taken as `{open}`, or as what a lower layer has.",
            listed(unknown)
        ));
    }
    context.guessed = Some(table.0);
    Ok(meanings)
}

fn listed(tiles: Vec<String>) -> String {
    format!("{} {}", if tiles.len() == 1 { "tile" } else { "tiles" }, some_of(tiles))
}

fn heading(setup: &Setup) -> Buffer {
    let mut out = Buffer::default();
    writeln!(out, "# Terrain for each tile id of the map. Edit it, and import again with `--terrain`.");
    writeln!(out, "# \"\" keeps what a lower layer has, or else is open ground. \"void\" makes a hole.");
    writeln!(out, "# Words: {}\n", Meaning::glossary(setup));
    out
}

impl Key {
    /// How loosely it fits, if it does: one id is closest, then a name, then the shorter range.
    fn looseness(&self, tile: u32, names: &[&str]) -> Option<u64> {
        match self {
            Self::Ids(ids) => ids.contains(&tile).then(|| 2 * u64::from(ids.end() - ids.start())),
            Self::Name(key) => names.iter().any(|name| name.to_lowercase() == *key).then_some(1),
        }
    }
}

fn entry(node: Node<'_>, names: &BTreeMap<u32, Vec<&str>>, setup: &Setup) -> Option<Entry> {
    let (first, last) = node.key.split_once('-').unwrap_or((node.key, node.key));
    let key = match (first.parse::<u32>(), last.parse::<u32>()) {
        (Ok(first), Ok(last)) => Key::Ids(first.min(last)..=first.max(last)),
        _ => Key::Name(node.key.to_lowercase()),
    };
    if matches!(key, Key::Name(_)) && names.iter().all(|(tile, names)| key.looseness(*tile, names).is_none()) {
        node.warn(format!("No tile on the map is called `{}`.", excerpt(node.key)));
    }
    Some(Entry { key, meaning: Meaning::read(node, setup)? })
}
