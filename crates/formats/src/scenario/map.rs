//! The `[map]` of a scenario.

use std::collections::{BTreeMap, BTreeSet};

use daymarch_engine::model::{BoardKind, Vocabulary, Words};
use daymarch_engine::model::{Edge, Grid, Shape, Territory, Tiling, Wrap};
use daymarch_engine::{Board, Id, Place, Ruleset};

use super::{name, new_id, notes, outlines, soundness};
use crate::composed;
use crate::defect::excerpt;
use crate::document::{Node, Table};
use crate::limits::{CELLS, FIGURE, TERRAINS};
use crate::ruleset::{Names, Vocab};
use crate::wording::Worded;
use daymarch_engine::state::SparseState;

pub(super) const KEYS: &[&str] = &[
    "grid",
    "layout",
    "wrap",
    "rows",
    "legend",
    "roads",
    "rivers",
    "territory",
    "values",
    "notes",
    "known",
    "picture",
    "picture_for_all",
];
const TERRITORY_KEYS: &[&str] =
    &["id", "terrain", "name", "value", "borders", "position", "outline", "note", "secret_note"];

#[derive(Clone, Copy, PartialEq)]
enum GridKind {
    Hex,
    Square,
    Territories,
}

/// A board even where terrain words are wrong, so that the rest of the file can be checked.
pub(super) fn read(map: Table<'_>, rules: &Ruleset) -> Option<Board> {
    let chosen = map.need("grid")?;
    let form = chosen.choice(&[
        ("hex", GridKind::Hex),
        ("square", GridKind::Square),
        ("territories", GridKind::Territories),
    ])?;
    let foreign: &[_] = match form {
        GridKind::Hex => &["territory"],
        GridKind::Square => &["territory", "layout"],
        GridKind::Territories => &["layout", "wrap", "rows", "legend", "notes"],
    };
    for stray in foreign.iter().filter_map(|key| map.get(key)) {
        stray.defect(format!("`{}` does not go with `grid = \"{}\"`.", stray.key, map.text("grid")));
    }

    let (shape, terrain) = match form {
        GridKind::Territories => territories(map, &rules.vocabulary)?,
        _ => grid(map, form, &rules.vocabulary)?,
    };
    map.get("layout").unwrap_or(chosen).check(soundness::board_kind(rules, BoardKind::of(&shape)));
    if terrain.iter().collect::<BTreeSet<_>>().len() > TERRAINS {
        return map.node.fail(format!("A map may have {TERRAINS} different terrains at most."));
    }
    let mut board = Board::new(&rules.vocabulary, shape, &terrain);
    for road in map.get("roads").map(|roads| roads.list()).unwrap_or_default() {
        lay(&mut board, road, Edge { road: true, river: false });
    }
    for river in map.get("rivers").map(|rivers| rivers.list()).unwrap_or_default() {
        lay(&mut board, river, Edge { road: false, river: true });
    }
    Some(board)
}

pub(crate) fn place(board: &Board, node: Node<'_>, id: &str) -> Option<Place> {
    board.find(&composed(id)).or_else(|| node.fail_with(|| board.no_such_place(&excerpt(id)).words()))
}

/// The values of places, such as their people, and the notes on them.
pub(super) fn contents(map: Table<'_>, rules: &Ruleset, board: &Board) -> SparseState {
    let (mut sparse, declared) = (SparseState::default(), &rules.vocabulary.place_values);
    for held in map.entries("values") {
        let at = place(board, held, held.key);
        for entry in held.entries() {
            let figure = Names::value(declared, entry, entry.key)
                .and_then(|value| Some((value, entry.number(0..=declared[value.index()].max)?)));
            sparse.stocks.extend(at.zip(figure).map(|(at, (value, figure))| ((at, value), figure)));
        }
    }
    let cells = map
        .entries("notes")
        .into_iter()
        .filter_map(|cell| Some((place(board, cell, cell.key)?, cell.table(&["note", "secret_note"])?)));
    // A territory's keys have been checked, and the same defect is listed once.
    let territories = map.each("territory").into_iter().filter(Node::is_table).filter_map(|node| {
        let table = node.table(TERRITORY_KEYS)?;
        Some((board.find(&composed(table.get("id")?.label()?))?, table))
    });
    let noted = cells.chain(territories).map(|(place, table)| (place, notes(table)));
    sparse.notes = noted.filter(|(_, notes)| !notes.is_empty()).collect();
    sparse
}

fn lay(board: &mut Board, chain: Node<'_>, edge: Edge) {
    let nodes = chain.list();
    if edge.river && nodes.len() != 2 {
        chain.defect("A river is a pair of adjacent places.");
    } else if nodes.len() < 2 {
        chain.defect("A road is a list of two or more places.");
    }
    let places: Vec<_> = nodes.iter().map(|node| place(board, *node, &node.place()?)).collect();
    for (pair, node) in places.windows(2).zip(nodes.iter().skip(1)) {
        match *pair {
            [Some(a), Some(b)] if board.link(a, b).is_some() => board.lay(a, b, edge),
            [Some(a), Some(b)] => node.defect(format!("{} and {} are not adjacent.", board.name(a), board.name(b))),
            _ => {}
        }
    }
}

/// Terrain words with spaces between, checked against the ruleset's groups.
fn words(node: Node<'_>, vocabulary: &Vocabulary) -> Words {
    let Some(text) = node.text() else { return Words::NONE };
    let found: Vec<_> = text.split_whitespace().map(|word| vocabulary.terrain_word(node, word)).collect();
    let words: Words = found.iter().flatten().copied().collect();
    let understood = (!found.contains(&None)).then_some(text);
    soundness::terrain(vocabulary, words, understood).into_iter().for_each(|fault| node.defect(fault));
    words
}

fn grid(map: Table<'_>, form: GridKind, vocabulary: &Vocabulary) -> Option<(Shape, Vec<Option<Words>>)> {
    let layout = map.get("layout").and_then(|layout| layout.choice(&Tiling::WORDS[..4]));
    let tiling = if form == GridKind::Square { Tiling::Square } else { layout.unwrap_or(Tiling::OddQ) };
    let mut wrap = map.get("wrap").and_then(|wrap| wrap.choice(&Wrap::WORDS)).unwrap_or(Wrap::None);
    let entries = map.need("legend").map(|legend| legend.entries()).unwrap_or_default();
    let is_void =
        |entry: &Node<'_>| entry.is_text() && entry.text().is_some_and(|text| text.trim().eq_ignore_ascii_case("void"));
    let legend: BTreeMap<_, _> =
        entries.iter().map(|entry| (entry.key, (!is_void(entry)).then(|| words(*entry, vocabulary)))).collect();

    let all = map.need("rows")?;
    let rows = all.list();
    let lengths: Vec<_> = rows.iter().map(|row| row.text().unwrap_or_default().split_whitespace().count()).collect();
    let width = commonest(&lengths);
    if width == 0 || (width * rows.len()).max(lengths.iter().sum()) > CELLS {
        return all.fail(format!("`rows` must hold from 1 to {CELLS} places."));
    }
    let mut terrain = Vec::with_capacity(width * rows.len());
    for (number, (row, length)) in rows.iter().zip(lengths).enumerate() {
        if length != width {
            row.defect(format!("Row {number} has {length} symbols, where other rows have {width}."));
        }
        let mut unknown = BTreeSet::new();
        for symbol in row.text().unwrap_or_default().split_whitespace() {
            let known = legend.get(symbol).copied();
            if known.is_none() && map.get("legend").is_some() && unknown.insert(symbol) {
                row.unknown::<(), _>("map symbol", symbol, legend.keys());
            }
            terrain.push(known.unwrap_or(Some(Words::NONE)));
        }
        terrain.resize(width * (number + 1), Some(Words::NONE));
    }
    if terrain.iter().all(Option::is_none) {
        all.defect("The map has no places: every cell is `void`.");
    }

    // Shifted columns or rows meet their like across the seam only if they come in pairs.
    let pairs = (matches!(tiling, Tiling::OddQ | Tiling::EvenQ), matches!(tiling, Tiling::OddR | Tiling::EvenR));
    let seams = [(wrap != Wrap::None, "columns", width, pairs.0), (wrap == Wrap::Both, "rows", rows.len(), pairs.1)];
    for (_, lines, count, paired) in seams.into_iter().filter(|(wraps, ..)| *wraps) {
        if count < 3 || paired && count % 2 == 1 {
            let needed = if paired { "an even number of" } else { "three or more" };
            map.get("wrap")?
                .defect(format!("To wrap, this map needs {needed} {lines}, and more than two; it has {count}."));
            wrap = Wrap::None;
        }
    }
    Some((Shape::Grid(Grid { tiling, wrap, width: width as u32, height: rows.len() as u32 }), terrain))
}

/// The length that most rows have, so that the odd row out is the one reported.
fn commonest(lengths: &[usize]) -> usize {
    let mut counts = BTreeMap::<usize, usize>::new();
    lengths.iter().for_each(|length| *counts.entry(*length).or_default() += 1);
    lengths.iter().rev().max_by_key(|length| counts[length]).copied().unwrap_or(0)
}

fn territories(map: Table<'_>, vocabulary: &Vocabulary) -> Option<(Shape, Vec<Option<Words>>)> {
    let (listed, mut tables) = (map.need("territory")?.list(), BTreeMap::new());
    for node in listed {
        let Some(table) = node.table(TERRITORY_KEYS) else { continue };
        if let Some(id) = new_id(table)
            && tables.insert(id.clone(), table).is_some()
        {
            node.defect(format!("There is already a territory `{id}`."));
        }
    }
    let ids: Vec<_> = tables.keys().cloned().collect();
    let mut borders = vec![BTreeSet::new(); ids.len()];
    for (here, table) in tables.values().enumerate() {
        for node in table.each("borders") {
            let Some(id) = node.label() else { continue };
            match ids.binary_search(&Id::new(&composed(id))) {
                Ok(there) if there == here => node.defect("A territory cannot border itself."),
                Ok(there) => {
                    borders[here].insert(Place(there as u32));
                    borders[there].insert(Place(here as u32));
                }
                Err(_) => drop(node.unknown::<(), _>("territory", id, ids.iter().map(Id::as_str))),
            }
        }
    }
    let terrain =
        tables.values().map(|table| Some(table.need("terrain").map_or(Words::NONE, |node| words(node, vocabulary))));
    let (terrain, mut corners) = (terrain.collect(), 0);
    let territories = tables.into_iter().zip(borders).map(|((id, table), borders)| Territory {
        id,
        name: name(table).unwrap_or_default(),
        value: table.get("value").and_then(|value| value.number(0..=FIGURE)).unwrap_or(0),
        position: table.get("position").and_then(position),
        outline: outlines::read(table, &mut corners),
        borders: borders.into_iter().collect(),
    });
    Some((Shape::Territories(territories.collect()), terrain))
}

fn position(node: Node<'_>) -> Option<[i32; 2]> {
    let [x, y] = node.list()[..] else { return node.fail("`position` must be [x, y].") };
    Some([x.rounded(FIGURE.cast_signed())?, y.rounded(FIGURE.cast_signed())?])
}
