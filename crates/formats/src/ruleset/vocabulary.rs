//! The part of a ruleset file that declares words.

use daymarch_engine::model::{
    Clause, Pace, Season, Shore, Tag, TagKind, Tags, Terrain, TerrainGroup, TraitGroup, Troop, Value, Vocabulary, Words,
};
use daymarch_engine::play::Registration;
use daymarch_engine::{Id, mechanics};

use super::{Names, Vocab};
use crate::defect::excerpt;
use crate::document::{Node, Table};
use crate::limits::{DECLARATIONS, FIGURE, LINK_KINDS};

pub(super) fn read(file: Table<'_>, clauses: &[Clause], scale: u32) -> Vocabulary {
    let mut vocabulary = Vocabulary::default();
    let empty = Vocabulary::default();
    let names = Names { vocabulary: &empty, clauses, scale };
    for group in file.need("terrain").map(|groups| groups.items()).unwrap_or_default() {
        terrain_group(&mut vocabulary, group);
    }
    for node in file.each("shore") {
        shore(&mut vocabulary, node);
    }
    for group in file.each("traits") {
        trait_group(&mut vocabulary, group);
    }
    let counts_moves =
        |mechanic: &Registration| mechanic.reads.contains(&"troops.stamina") && file.get(mechanic.key).is_some();
    let (usual_stamina, mut hits) = (u32::from(mechanics::ALL.iter().any(counts_moves)), Vec::new());
    for node in bounded(file.need("troops").map(|troops| troops.entries()).unwrap_or_default()) {
        if let Some(troop) = troop(&mut vocabulary, node, names, usual_stamina) {
            hits.push(node.entries().into_iter().find(|entry| entry.key == "hits"));
            vocabulary.troops.push(troop);
        }
    }
    // A troop may hit what a later one declares.
    for (at, node) in hits.into_iter().enumerate() {
        vocabulary.troops[at].hits = node.map(|node| targets(&vocabulary, node));
    }
    for mix in bounded(file.each("mixes")) {
        if mix.items().len() < 2 {
            mix.defect("`mixes` is a list of lists of elements, such as [[\"land\", \"air\"]].");
        }
        let elements = vocabulary.tag_set(mix, TagKind::Mover);
        vocabulary.mixes.push(elements);
    }
    for node in bounded(file.each("season")) {
        let season = season(&mut vocabulary, node);
        vocabulary.seasons.extend(season);
    }
    for node in bounded(file.each("pace")) {
        let pace = pace(&mut vocabulary, node, names);
        vocabulary.paces.extend(pace);
    }
    if let Some(values) = file.get("values").and_then(|values| values.table(&["unit", "faction", "place"])) {
        vocabulary.unit_values = bounded(values.entries("unit")).filter_map(value).collect();
        vocabulary.place_values = bounded(values.entries("place")).filter_map(value).collect();
        vocabulary.faction_values = bounded(values.entries("faction")).filter_map(value).collect();
    }
    for (count, link) in file.each("link").into_iter().enumerate() {
        match link.table(&["word", "both"]).and_then(|table| table.need("word")?.text()) {
            _ if count >= LINK_KINDS => link.defect(format!("A ruleset may have {LINK_KINDS} kinds of link at most.")),
            word => vocabulary.links.push(declared(link, word.unwrap_or("link"))),
        }
    }
    for (mechanic, (key, kind)) in
        mechanics::ALL.iter().flat_map(|mechanic| mechanic.declares.iter().map(|one| (mechanic.key, one)))
    {
        if let Some(node) = file.entries(mechanic).into_iter().find(|entry| entry.key == *key) {
            node.text().and_then(|word| tag(&mut vocabulary, node, *kind, word));
        }
    }
    vocabulary
}

fn bounded(nodes: Vec<Node<'_>>) -> impl Iterator<Item = Node<'_>> {
    if let Some(surplus) = nodes.get(DECLARATIONS) {
        surplus.defect(format!("A ruleset may declare {DECLARATIONS} of these at most."));
    }
    nodes.into_iter().take(DECLARATIONS)
}

fn declared(node: Node<'_>, word: &str) -> String {
    if !Id::new(word).is_well_formed() || word != word.to_lowercase() || word == "void" {
        node.defect(format!("`{}` cannot be declared: use lower-case letters, digits and hyphens.", excerpt(word)));
    }
    word.to_owned()
}

/// The tag of this word, which is declared now if it is new.
fn tag(vocabulary: &mut Vocabulary, node: Node<'_>, kind: TagKind, word: &str) -> Option<Tags> {
    vocabulary.tag(kind, word).or_else(|| {
        if vocabulary.tags.len() == Tags::CAPACITY {
            return node.fail(format!(
                "A ruleset may have {} elements, classes, traits, paces and seasons in all.",
                Tags::CAPACITY
            ));
        }
        vocabulary.tags.push(Tag { word: declared(node, word), kind });
        Some(Tags::only(vocabulary.tags.len() - 1))
    })
}

fn terrain(vocabulary: &mut Vocabulary, node: Node<'_>, terrain: Terrain) -> Option<Words> {
    if vocabulary.word(&terrain.word).is_some() {
        return node.fail(format!("The terrain `{}` is declared twice.", terrain.word));
    }
    if vocabulary.terrain.len() == Words::CAPACITY {
        return node.fail(format!("A ruleset may have {} terrain words.", Words::CAPACITY));
    }
    vocabulary.terrain.push(terrain);
    Some(Words::only(vocabulary.terrain.len() - 1))
}

fn look(word: String, look: Option<Table<'_>>) -> Terrain {
    let symbol =
        look.and_then(|look| look.get("symbol")).and_then(|node| match node.text()?.chars().collect::<Vec<_>>()[..] {
            [symbol] if !symbol.is_whitespace() && !symbol.is_control() => Some(symbol),
            _ => node.fail("`symbol` must be one character."),
        });
    let colour = look.and_then(|look| look.get("colour")).and_then(|node| {
        let is_colour =
            |text: &&str| text.len() == 7 && text.starts_with('#') && text[1..].chars().all(|c| c.is_ascii_hexdigit());
        Some(node.text()?).filter(is_colour).or_else(|| node.fail("`colour` must be like \"#88aa44\"."))
    });
    Terrain {
        symbol: symbol.or(word.chars().next()).unwrap_or('?'),
        colour: colour.unwrap_or("#b8b8a8").to_owned(),
        word,
    }
}

fn terrain_group(vocabulary: &mut Vocabulary, node: Node<'_>) -> Option<()> {
    let group = node.table(&["required", "words"])?;
    let words = group.need("words")?.entries().into_iter().filter_map(|entry| {
        terrain(vocabulary, entry, look(declared(entry, entry.key), entry.table(&["symbol", "colour"])))
    });
    let group = TerrainGroup { words: words.collect(), required: group.flag("required") };
    vocabulary.terrain_groups.push(group);
    Some(())
}

fn shore(vocabulary: &mut Vocabulary, node: Node<'_>) -> Option<()> {
    let shore = node.table(&["word", "terrain", "beside", "within", "counts"])?;
    let [on, beside] = ["terrain", "beside"].map(|key| shore.need(key).map(|words| vocabulary.terrain_set(words)));
    let word = terrain(vocabulary, node, look(declared(node, shore.need("word")?.text()?), None))?;
    let within = shore.get("within").and_then(|within| within.number(1..=3)).unwrap_or(1);
    let counts = shore.get("counts").and_then(|counts| counts.table(&["hex", "square"]));
    let counts = counts.map(|counts| {
        ["hex", "square"].map(|key| counts.each(key).iter().filter_map(|count| count.number(0..=48)).collect())
    });
    vocabulary.shores.push(Shore { word, terrain: on?, beside: beside?, within, counts });
    Some(())
}

fn trait_group(vocabulary: &mut Vocabulary, node: Node<'_>) -> Option<()> {
    let group = node.table(&["of", "words", "exclusive", "default", "shared", "chosen"])?;
    let kind = group.need("of")?.choice(&[("unit", TagKind::UnitTrait), ("faction", TagKind::FactionTrait)])?;
    let tags = group.need("words")?.items().into_iter().filter_map(|node| match node.text()? {
        word if vocabulary.tag(kind, word).is_some() => node.fail(format!("The trait `{word}` is declared twice.")),
        word => tag(vocabulary, node, kind, word),
    });
    let tags: Tags = tags.collect();
    let default = group.get("default").and_then(|node| {
        let word = node.text()?;
        let default = vocabulary.tag(kind, word).filter(|tag| tags.meets(*tag));
        default.or_else(|| node.unknown("trait", word, vocabulary.tag_words(tags)))
    });
    let [exclusive, shared, chosen] = ["exclusive", "shared", "chosen"].map(|key| group.flag(key));
    vocabulary.trait_groups.push(TraitGroup { tags, exclusive, default: default.unwrap_or_default(), shared, chosen });
    Some(())
}

fn troop(vocabulary: &mut Vocabulary, node: Node<'_>, names: Names<'_>, usual_stamina: u32) -> Option<Troop> {
    let troop = node.table(&[
        "element",
        "class",
        "moves",
        "weight",
        "carries",
        "attack",
        "defence",
        "toughness",
        "stamina",
        "price",
        "hits",
    ])?;
    let mut tagged = |node: Option<Node<'_>>, kind| node.and_then(|node| tag(vocabulary, node, kind, node.text()?));
    let figure = |key, least| troop.get(key).and_then(|figure| figure.number(least..=FIGURE)).unwrap_or(least);
    Some(Troop {
        word: declared(node, node.key),
        element: tagged(troop.need("element"), TagKind::Mover).unwrap_or_default(),
        class: troop.each("class").into_iter().filter_map(|class| tagged(Some(class), TagKind::Class)).collect(),
        moves: troop.need("moves").and_then(|moves| names.points(moves)).unwrap_or_default(),
        weight: figure("weight", 0),
        carries: figure("carries", 0),
        attack: figure("attack", 0),
        defence: figure("defence", 0),
        toughness: figure("toughness", 1),
        stamina: if troop.get("stamina").is_some() { figure("stamina", 0) } else { usual_stamina },
        price: figure("price", 0),
        hits: None,
    })
}

/// A list of elements and classes.
pub(super) fn targets(vocabulary: &Vocabulary, list: Node<'_>) -> Tags {
    let declared: Tags = vocabulary.troops.iter().map(|troop| troop.element | troop.class).collect();
    let target = |node: Node<'_>| {
        let word = node.text()?;
        let found: Tags =
            [TagKind::Mover, TagKind::Class].into_iter().filter_map(|kind| vocabulary.tag(kind, word)).collect();
        Some(found)
            .filter(|found| found.meets(declared))
            .or_else(|| node.unknown("element or class", word, vocabulary.tag_words(declared)))
    };
    list.items().into_iter().filter_map(target).collect()
}

fn season(vocabulary: &mut Vocabulary, node: Node<'_>) -> Option<Season> {
    let season = node.table(&["word", "turns", "every"])?;
    let word = season.need("word")?.text()?;
    if vocabulary.tag(TagKind::Season, word).is_some() {
        return node.fail(format!("The season `{word}` is declared twice."));
    }
    let every = season.get("every").and_then(|every| every.number(2..=FIGURE));
    let span = |node: Node<'_>| {
        let (text, last_turn) = (node.label()?, every.unwrap_or(u32::MAX));
        let (first, last) = text.split_once("..").or_else(|| text.split_once(['-', '–'])).unwrap_or((text, text));
        let last = if last.trim().is_empty() { Some(last_turn) } else { last.trim().parse().ok() };
        match first.trim().parse().ok().zip(last) {
            Some((first, last)) if (1..=last).contains(&first) && last <= last_turn => Some(first..=last),
            Some((first, last)) if (1..=last).contains(&first) => {
                node.fail(format!("A year has {last_turn} turns, so it has no turn {last}."))
            }
            _ => node.fail("Turns are written 3, \"3..5\", or \"3..\" for all from the third on. The first turn is 1."),
        }
    };
    let turns = season.need("turns")?.items();
    if turns.is_empty() {
        node.defect("A season needs some `turns`.");
    }
    let turns = turns.into_iter().filter_map(span).collect();
    Some(Season { tag: tag(vocabulary, node, TagKind::Season, word)?, turns, every })
}

fn pace(vocabulary: &mut Vocabulary, node: Node<'_>, names: Names<'_>) -> Option<Pace> {
    let pace = node.table(&["word", "rule", "turncard", "percent", "fatigue", "hard"])?;
    let word = pace.need("word")?.text()?;
    if vocabulary.find_pace(word).is_some() {
        return node.fail(format!("The pace `{word}` is declared twice."));
    }
    Some(Pace {
        word: word.to_owned(),
        rule: pace.need("rule").and_then(|rule| names.clause(rule)).unwrap_or_default(),
        tag: tag(vocabulary, node, TagKind::Pace, word)?,
        turncard: pace.get("turncard").and_then(|digit| digit.number(8..=9)),
        percent: pace.get("percent").and_then(|percent| percent.number(0..=1000)).unwrap_or(100),
        fatigue: pace.get("fatigue").and_then(|fatigue| fatigue.number(-1000..=1000)).unwrap_or(0),
        hard: pace.flag("hard"),
    })
}

fn value(node: Node<'_>) -> Option<Value> {
    let (value, largest) = (node.table(&["default", "min", "max"])?, FIGURE.cast_signed());
    let figure = |key, range| value.get(key).and_then(|figure| figure.number(range));
    let min = figure("min", -largest..=largest).unwrap_or(0);
    let max = figure("max", min..=1000 * largest).unwrap_or(largest);
    let default = figure("default", min..=max).unwrap_or(0.clamp(min, max));
    Some(Value { word: declared(node, node.key), default, min, max })
}
