//! A game master's own table from Wesnoth's codes to terrain words.

use daymarch_engine::model::Words;

use super::rows::is_layer;
use crate::defect::excerpt;
use crate::document::{self, Node};
use crate::draft::{Setup, terrain_words};
use crate::{Defects, Source};

/// Terrain words, or `None` for a hole.
type Terrain = Option<Words>;

#[derive(Default)]
pub(super) struct TerrainTable {
    entries: Vec<Entry>,
}

struct Entry {
    base: Option<Pattern>,
    overlay: Option<Pattern>,
    terrain: Terrain,
}

/// A base or an overlay, or with a `*` the beginning of one.
struct Pattern {
    text: String,
    is_prefix: bool,
}

impl Pattern {
    fn read(written: &str) -> Option<Self> {
        let text = written.strip_suffix('*').unwrap_or(written);
        (written == "*" || is_layer(text)).then(|| Self { text: text.to_owned(), is_prefix: text != written })
    }

    /// How closely it fits, if it does: the longer prefix is closer, and no prefix is as close as the code itself.
    fn fit(&self, layer: &str) -> Option<usize> {
        let fits = if self.is_prefix { !layer.is_empty() && layer.starts_with(&self.text) } else { layer == self.text };
        fits.then(|| 2 * self.text.len() + usize::from(!self.is_prefix))
    }
}

impl TerrainTable {
    pub fn read(source: &Source, setup: &Setup) -> Result<Self, Defects> {
        let entries = |root: Node<'_>| Some(root.entries().into_iter().filter_map(|node| entry(node, setup)).collect());
        document::read(source, entries).map(|(entries, _)| Self { entries })
    }

    pub fn whole(&self, base: &str, overlay: &str) -> Option<Terrain> {
        self.closest(|entry| Some(entry.base.as_ref()?.fit(base)? + entry.overlay.as_ref()?.fit(overlay)?))
    }

    pub fn base(&self, base: &str) -> Option<Terrain> {
        self.closest(|entry| entry.base.as_ref().filter(|_| entry.overlay.is_none())?.fit(base))
    }

    pub fn overlay(&self, overlay: &str) -> Option<Terrain> {
        self.closest(|entry| entry.overlay.as_ref().filter(|_| entry.base.is_none())?.fit(overlay))
    }

    fn closest(&self, fit: impl Fn(&Entry) -> Option<usize>) -> Option<Terrain> {
        let fitting = self.entries.iter().filter_map(|entry| Some((fit(entry)?, entry.terrain)));
        fitting.max_by_key(|(fit, _)| *fit).map(|(_, terrain)| terrain)
    }
}

fn entry(node: Node<'_>, setup: &Setup) -> Option<Entry> {
    let patterns = match node.key.split_once('^') {
        None => Pattern::read(node.key).map(|base| (Some(base), None)),
        Some(("" | "*", overlay)) => Pattern::read(overlay).map(|overlay| (None, Some(overlay))),
        Some((base, overlay)) => Pattern::read(base).zip(Pattern::read(overlay)).map(|(b, o)| (Some(b), Some(o))),
    };
    let key = excerpt(node.key);
    if patterns.is_none() {
        node.defect(format!("`{key}` is no terrain code. Keys look like `Gg`, `Gs^Fp`, `^Vh` or `G*`."));
    }
    let text = node.text()?.trim();
    let is_void = text.eq_ignore_ascii_case("void");
    let terrain = if is_void { None } else { Some(terrain_words(node, &setup.rules.vocabulary)?) };
    let (base, overlay) = patterns?;
    if text.is_empty() && base.is_some() {
        return node.fail(format!("`{key}` needs terrain words, or `void`."));
    }
    Some(Entry { base, overlay, terrain })
}
