//! Reading a setup file. `docs/maps.md` is its reference.

use daymarch_engine::Ruleset;
use daymarch_engine::model::{TagKind, Tags, Troops, Vocabulary, Words};

use super::ground::Ground;
use super::{Counterpart, Detachment, Recruit, Roads, Setup, UnitTypes};
use crate::defect::{excerpt, unknown};
use crate::document::{self, Node, Table};
use crate::draft::Landscape;
use crate::ruleset::{Names, Vocab};
use crate::scenario::soundness;
use crate::{Defects, Source};

pub(crate) const UNIT_TYPES: &str = "unit-types";
pub(super) const MOST_STARTING_UNITS: usize = 100;

const KEYS: &[&str] = &[
    "board",
    "roads",
    "rivers",
    "closed",
    "avoided",
    "navigable",
    "owned",
    "garrisoned",
    "faction-traits",
    "faction-values",
    "starting-units",
    "map-forces",
    "landscape",
    "detachment",
    UNIT_TYPES,
];

/// A built-in game's file, which says everything.
pub(super) fn whole(source: &Source, rules: Ruleset) -> Result<Setup, Defects> {
    let read = |root: Node<'_>| {
        let (file, mut setup) = (root.table(KEYS)?, Setup::blank(rules));
        file.need("landscape").zip(file.need("detachment"))?;
        read_words_and_units(file, &mut setup)?;
        read_ground(file, &mut setup);
        Some(setup)
    };
    document::read(source, read).map(|(setup, _)| setup)
}

/// A user's file, which says only what differs.
pub(super) fn amend(source: &Source, mut setup: Setup) -> Result<Setup, Defects> {
    let read = |root: Node<'_>| {
        let (file, before) = (root.table(KEYS)?, Ground::survey(&setup));
        read_words_and_units(file, &mut setup)?;
        Ground::survey(&setup).apply_changes(before, &mut setup);
        read_ground(file, &mut setup);
        check_footing(file, &setup);
        Some(setup)
    };
    document::read(source, read).map(|(setup, _)| setup)
}

fn read_words_and_units(file: Table<'_>, setup: &mut Setup) -> Option<()> {
    let rules = setup.rules.clone();
    let vocabulary = &rules.vocabulary;
    let flag = |key, otherwise| file.get(key).and_then(|node| node.flag()).unwrap_or(otherwise);
    let boards: Vec<_> = rules.boards.iter().map(|board| (board.word(), *board)).collect();
    setup.board = file.get("board").and_then(|node| node.choice(&boards)).unwrap_or(setup.board);
    setup.roads = match file.get("roads") {
        None => setup.roads,
        Some(node) if node.is_text() => Roads::Paved(terrain_words(node, vocabulary).unwrap_or_default()),
        Some(_) if file.flag("roads") => Roads::Links,
        Some(_) => Roads::None,
    };
    setup.rivers = flag("rivers", setup.rivers);
    setup.garrisoned = flag("garrisoned", setup.garrisoned);
    if let Some(types) = file.get(UNIT_TYPES) {
        (setup.unit_types, setup.map_forces) = (unit_types(types, vocabulary), true);
    }
    setup.map_forces = flag("map-forces", setup.map_forces);
    if let Some(dealt) = file.get("faction-traits") {
        setup.faction_traits =
            dealt.items().into_iter().map(|node| traits(node, vocabulary, TagKind::FactionTrait)).collect();
    }
    for entry in file.entries("faction-values") {
        let Some(value) = Names::value(&vocabulary.faction_values, entry, entry.key) else { continue };
        let declared = &vocabulary.faction_values[value.index()];
        setup.faction_values.extend(entry.number(declared.min..=declared.max).map(|figure| (value.index(), figure)));
    }
    let starting_units = file.get("starting-units").and_then(|node| node.number(1..=MOST_STARTING_UNITS));
    setup.starting_units = starting_units.unwrap_or(setup.starting_units);

    if let Some(kinds) = file.get("landscape").and_then(|node| node.table(&Landscape::KEYS)) {
        let open = setup.words(Landscape::Open);
        for (key, words) in Landscape::KEYS.into_iter().zip(&mut setup.landscape) {
            *words = kinds.get(key).and_then(|node| terrain_words(node, vocabulary)).unwrap_or(*words);
        }
        setup.landscape[Landscape::Open as usize] = setup.overlay(setup.bare(open), setup.own_words(Landscape::Open));
    }
    if let Some(listed) = file.get("detachment") {
        let read: Vec<_> = listed.items().into_iter().map(|node| detachment(node, &rules)).collect();
        setup.detachments = read.into_iter().collect::<Option<_>>()?;
        if !setup.detachments.first().is_some_and(Detachment::is_single) {
            return listed.fail("The first detachment must be a single unit ashore.");
        }
    }
    Some(())
}

fn read_ground(file: Table<'_>, setup: &mut Setup) {
    let rules = setup.rules.clone();
    let set = |key, otherwise| file.get(key).map_or(otherwise, |node| rules.vocabulary.terrain_set(node));
    let avoided = set("avoided", setup.unfit.without(setup.closed));
    setup.closed = set("closed", setup.closed);
    setup.unfit = setup.closed | avoided;
    setup.navigable = set("navigable", setup.navigable);
    setup.owned = set("owned", setup.owned);
}

/// Notes what would leave the starting units nowhere to stand.
fn check_footing(file: Table<'_>, setup: &Setup) {
    let (mobility, vocabulary) = (setup.mobility(), &setup.rules.vocabulary);
    let culprit = |keys: &[&'static str]| keys.iter().find_map(|key| file.get(key));
    for (kind, key) in [(Landscape::Open, "open"), (Landscape::Capital, "capital")] {
        let (words, spelled) = (setup.words(kind), setup.spell(Some(setup.words(kind))));
        let mut ashore = setup.detachments.iter().flat_map(|detachment| &detachment.ashore);
        if let Some(lost) = ashore.find(|recruit| !mobility.stands(recruit, words))
            && let Some(node) = culprit(&["detachment", "landscape", "faction-traits"])
        {
            let troops = lost.troops.show(vocabulary);
            return node.defect(format!(
                "A unit of {troops} starts ashore, but cannot stand on `{spelled}`, which is the `{key}` landscape."
            ));
        }
        if words.meets(setup.unfit)
            && let Some(node) = culprit(&["closed", "avoided", "landscape"])
        {
            return node.defect(format!(
                "Units start on `{spelled}`, the `{key}` landscape, so it cannot be closed or avoided."
            ));
        }
    }
    let waters: Vec<_> =
        setup.navigable.indexes().map(|word| setup.upon(setup.words(Landscape::Open), Words::only(word))).collect();
    let mut afloat = setup.detachments.iter().flat_map(|detachment| &detachment.afloat);
    if let Some(lost) = afloat.find(|ship| !waters.iter().any(|water| mobility.stands(ship, *water)))
        && let Some(node) = culprit(&["detachment"])
    {
        let troops = lost.troops.show(vocabulary);
        node.defect(format!(
            "A unit of {troops} starts afloat, but no terrain is `navigable` for it and the other ships."
        ));
    }
}

/// A table from a map's types of unit to troops or terrain.
pub(crate) fn unit_types(table: Node<'_>, vocabulary: &Vocabulary) -> UnitTypes {
    let counterpart = |node: Node<'_>| match node.text()?.trim() {
        "" => Some(Counterpart::Nothing),
        text if text.split_whitespace().all(|word| vocabulary.word(word).is_some())
            && vocabulary.find_troop(text).is_none() =>
        {
            terrain_words(node, vocabulary).map(Counterpart::Building)
        }
        text => vocabulary.find_troop(text).map(Counterpart::Troop).or_else(|| {
            let troops = vocabulary.troops.iter().map(|troop| &troop.word);
            node.fail(unknown(
                "troop or terrain",
                text,
                troops.chain(vocabulary.terrain.iter().map(|terrain| &terrain.word)),
            ))
        }),
    };
    let mut types = UnitTypes::new();
    for node in table.entries() {
        let Some(read) = counterpart(node) else { continue };
        if types.insert(node.key.to_lowercase(), read).is_some_and(|earlier| earlier != read) {
            node.defect(format!("`{}` is listed twice: letter case is ignored.", excerpt(node.key)));
        }
    }
    types
}

/// Terrain words with spaces between, which can be laid over a place's own.
pub(crate) fn terrain_words(node: Node<'_>, vocabulary: &Vocabulary) -> Option<Words> {
    Some(terrain_among(node, node.text()?.split_whitespace(), vocabulary))
}

/// The same, for some of the words in a node's text.
pub(crate) fn terrain_among<'t>(
    node: Node<'_>,
    words: impl IntoIterator<Item = &'t str>,
    vocabulary: &Vocabulary,
) -> Words {
    let words: Words = words.into_iter().filter_map(|word| vocabulary.terrain_word(node, word)).collect();
    let listed = |among| vocabulary.terrain_words(words & among).collect::<Vec<_>>().join(", ");
    if words.meets(vocabulary.derived()) {
        node.defect(format!("`{}` follows from the places around, and is not written.", listed(vocabulary.derived())));
    }
    for group in vocabulary.terrain_groups.iter().filter(|group| (words & group.words).indexes().count() > 1) {
        node.defect(format!("A place can have only one of: {}.", listed(group.words)));
    }
    words
}

fn traits(node: Node<'_>, vocabulary: &Vocabulary, kind: TagKind) -> Tags {
    let traits = vocabulary.tag_set(node, kind);
    soundness::traits(vocabulary, kind, traits).1.into_iter().for_each(|fault| node.defect(fault));
    traits
}

fn detachment(node: Node<'_>, rules: &Ruleset) -> Option<Detachment> {
    let table = node.table(&["ashore", "afloat"])?;
    let [ashore, afloat] =
        ["ashore", "afloat"].map(|key| Vec::from_iter(table.each(key).into_iter().map(|node| recruit(node, rules))));
    if ashore.is_empty() && afloat.is_empty() {
        return node.fail("A detachment needs a unit, `ashore` or `afloat`.");
    }
    Some(Detachment {
        ashore: ashore.into_iter().collect::<Option<_>>()?,
        afloat: afloat.into_iter().collect::<Option<_>>()?,
    })
}

fn recruit(node: Node<'_>, rules: &Ruleset) -> Option<Recruit> {
    let (table, vocabulary) = (node.table(&["troops", "traits"])?, &rules.vocabulary);
    let traits = table.get("traits").map(|node| traits(node, vocabulary, TagKind::UnitTrait)).unwrap_or_default();
    let line = |entry: Node<'_>| vocabulary.troop_named(entry, entry.key).zip(entry.number(1..=Troops::MAX));
    let lines: Vec<_> = table.need("troops")?.entries().into_iter().map(line).collect();
    let troops = lines.into_iter().collect::<Option<_>>()?;
    node.check(soundness::troops(vocabulary, &troops))?;
    Some(Recruit { troops, traits })
}
