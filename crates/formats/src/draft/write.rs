//! Writing a map and its factions as scenario TOML.

use daymarch_engine::Place;
use daymarch_engine::model::{Tags, Vocabulary};

use super::Setup;
use super::populate::Side;
use crate::buffer::Buffer;

/// How many items of a long list go on a line.
pub(crate) const LINE: usize = 8;

pub(crate) const BRIEFING: &str = "This land has room for one power. Find your rivals, take what they hold, and destroy their \
    forces. Begin by sending your fastest unit to scout, and keep the rest together.";

/// A grid or territories, as a scenario gives them.
pub(super) trait Map {
    /// Writes the `[map]`.
    fn write(&self, out: &mut Buffer, setup: &Setup);
    /// A place's id, in quotes.
    fn label(&self, place: Place) -> String;
    /// The items of an `owns` for these sorted places.
    fn holdings(&self, places: &[Place]) -> impl Iterator<Item = String>;
}

pub(super) fn scenario(map: &impl Map, setup: &Setup, sides: &[Side<'_>]) -> String {
    let vocabulary = &setup.rules.vocabulary;
    let mut out = Buffer::default();
    writeln!(out, "ruleset = {}", quoted(&setup.name));
    writeln!(out, "briefing = {}\nvictory = [\"conquest\"]\n", quoted(BRIEFING));
    map.write(&mut out, setup);

    for (index, side) in sides.iter().enumerate() {
        writeln!(out, "\n[[faction]]\nid = \"{}\"", side.id);
        if let Some(name) = &side.name {
            writeln!(out, "name = {}", quoted(name));
        }
        let dealt = setup.faction_traits.get(index % setup.faction_traits.len().max(1));
        traits(&mut out, vocabulary, dealt.copied().unwrap_or_default());
        if !side.values.is_empty() {
            let value = |(at, figure): (&usize, _)| format!("{} = {figure}", key(&vocabulary.faction_values[*at].word));
            writeln!(out, "values = {{ {} }}", joined(side.values.iter().map(value)));
        }
        let stance = |other: &usize, stance| format!("{} = \"{stance}\"", key(&sides[*other].id));
        let allies = side.allies.iter().map(|ally| stance(ally, "allied"));
        let stances = joined(allies.chain(side.enemies.iter().map(|enemy| stance(enemy, "war"))));
        if !stances.is_empty() {
            writeln!(out, "stance = {{ {stances} }}");
        }
        list(&mut out, "owns", LINE, map.holdings(&side.owns));
    }

    let mut id = 0;
    for side in sides {
        let (faction, first) = (&side.id, id + 1);
        for unit in &side.units {
            id += 1;
            let troops =
                unit.recruit.troops.iter().map(|(troop, n)| format!("{} = {n}", key(&vocabulary.troop(troop).word)));
            writeln!(out, "\n[[unit]]\nid = \"{id}\"\nfaction = \"{faction}\"");
            match unit.aboard {
                Some(carrier) => writeln!(out, "aboard = \"{}\"", first + carrier),
                None => writeln!(out, "at = {}", map.label(unit.at)),
            }
            writeln!(out, "troops = {{ {} }}", joined(troops));
            traits(&mut out, vocabulary, unit.recruit.traits);
        }
    }
    out.0
}

/// Writes nothing for an empty list.
pub(crate) fn list(out: &mut Buffer, key: &str, per_line: usize, items: impl Iterator<Item = String>) {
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

pub(crate) fn joined(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}

pub(crate) fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace(char::is_control, " "))
}

/// Text as a key: bare if it can be.
fn key(text: &str) -> String {
    if text.chars().all(|c| c.is_ascii_alphanumeric() || c == '-') { text.to_owned() } else { quoted(text) }
}
