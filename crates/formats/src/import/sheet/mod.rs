//! Maps that are drawn in a spreadsheet, with the name of a terrain in each cell.

mod rows;

use std::collections::BTreeMap;

use daymarch_engine::model::BoardKind;
use daymarch_engine::model::{Grid, Tiling, Wrap};

use self::rows::{Name, Rows, key};
use super::tiles::{self, Meaning};
use super::{Context, guess, some_of, wesnoth};
use crate::buffer::Buffer;
use crate::defect::excerpt;
use crate::document::{self, Node};
use crate::draft::{Landscape, Setup, Sketch, places, quoted};
use crate::{Defect, Defects};

pub(super) fn sketch(context: &mut Context<'_>) -> Result<Sketch, Defects> {
    let (setup, rows) = (context.setup, Rows::read(context.map)?);
    if rows.names.iter().filter(|name| wesnoth::is_code(&name.text)).map(|name| name.count).sum::<usize>() * 2
        > rows.cells.len()
    {
        return Err(
            context.refuse("These are Wesnoth's codes, which need commas between them, and no quotation marks.")
        );
    }
    if rows.width < 2 {
        return Err(context.refuse(format!("{NO_MAP}.")));
    }
    let given = given(context)?;
    let meaning = |name: &Name| given.get(&key(&name.text)).copied().or_else(|| guess::wholly(&name.text, setup));
    let Some(meanings) = rows.names.iter().map(meaning).collect::<Option<Vec<_>>>() else {
        return Err(refusal(context, &rows, rows.names.iter().filter(|name| meaning(name).is_none()).collect()));
    };

    let tiling = match setup.board {
        BoardKind::Square => Tiling::Square,
        BoardKind::PointyHex => Tiling::OddR,
        BoardKind::FlatHex | BoardKind::Territories => Tiling::OddQ,
    };
    let [width, height] = [rows.width, rows.cells.len() / rows.width].map(|length| length as u32);
    let grid = Grid { tiling, wrap: Wrap::None, width, height };
    context.guessed = Some(table(setup, &rows.names, &meanings));
    Ok(tiles::sketch(grid, setup, places(&grid).zip(rows.cells.iter().map(|name| meanings[*name]))))
}

const NO_MAP: &str = "This is not a Tiled, TripleA or Wesnoth map, nor rows of terrain names such as `Sea,Hill,Wood`";

/// The game master's table, by the [`key`] of each name.
fn given(context: &Context<'_>) -> Result<BTreeMap<String, Meaning>, Defects> {
    let Some(table) = context.table else { return Ok(BTreeMap::new()) };
    let entry = |node: Node<'_>| Some((key(node.key), Meaning::read(node, context.setup)?));
    let (entries, _) = document::read(table, |root| Some(root.entries().into_iter().filter_map(entry).collect()))?;
    Ok(entries)
}

fn refusal(context: &Context<'_>, rows: &Rows, unknown: Vec<&Name>) -> Defects {
    let open = context.setup.spell(Some(context.setup.words(Landscape::Open)));
    let advice = |name: &Name| {
        format!("give `--terrain` a table with a line such as `{} = \"{open}\"`", quoted(&excerpt(&name.text)))
    };
    let written = || unknown.iter().filter(|name| !name.text.is_empty());
    if written().count() > rows.names.len() - unknown.len()
        && let Some(first) = written().next()
    {
        let names = some_of(written().map(|name| format!("`{}`", excerpt(&name.text))));
        let message = format!("{NO_MAP}. No terrain is known for {names}. If these are terrain, {}.", advice(first));
        return Defects::one(&context.map.name, first.line, message);
    }
    let defect = |name: &&Name| {
        let message = match name.text.as_str() {
            "" => format!("This row is short, or has an empty cell. Write `void` for a hole, or {}.", advice(name)),
            text => format!("Unknown terrain `{}`. Take out a title or a heading, or {}.", excerpt(text), advice(name)),
        };
        Defect { file: context.map.name.clone(), line: name.line, message }
    };
    Defects::abridged(unknown.iter().map(defect).collect())
}

fn table(setup: &Setup, names: &[Name], meanings: &[Meaning]) -> String {
    let mut out = Buffer::default();
    writeln!(out, "# Terrain for each name on the map. Edit it, and import again with `--terrain`.");
    writeln!(out, "# \"\" is open ground, and \"void\" makes a hole.\n# Words: {}\n", Meaning::glossary(setup));
    for (name, meaning) in names.iter().zip(meanings) {
        let entry = format!("{} = \"{}\"", quoted(&name.text), meaning.spell(setup));
        writeln!(out, "{entry:32} # {} on the map", name.count);
    }
    out.0
}
