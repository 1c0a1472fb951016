//! Maps that are drawn in a spreadsheet, with the name of a terrain in each cell.

mod rows;

use std::collections::BTreeMap;

use daymarch_engine::model::BoardKind;
use daymarch_engine::model::{Grid, Tiling, Words, Wrap};

use self::rows::{Name, Rows, key};
use super::tiles::{self, Meaning};
use super::{guess, some_of, wesnoth};
use crate::buffer::Buffer;
use crate::defect::excerpt;
use crate::document::{self, Node};
use crate::draft::{Edges, Landscape, Setup, Sketch, places, quoted};
use crate::limits::TITLE_ROWS;
use crate::spreadsheet::Sheet;
use crate::{Defect, Defects, Source};

const NO_MAP: &str = "This is not a Tiled, TripleA or Wesnoth map, nor a table with headings such as \
    `Territory,Borders`, nor rows of terrain names such as `Sea,Hill,Wood`";

/// What the names of terrain mean.
pub(super) struct Legend<'s> {
    pub setup: &'s Setup,
    /// The game master's table, by the [`key`] of each name.
    given: BTreeMap<String, Meaning>,
    /// Whether names are the ruleset's words alone, and say all there is to say of a place.
    pub is_exact: bool,
}

impl<'s> Legend<'s> {
    pub fn read(table: Option<&Source>, setup: &'s Setup) -> Result<Self, Defects> {
        let entry = |node: Node<'_>| Some((key(node.key), Meaning::read(node, setup)?));
        let read = |table| document::read(table, |root| Some(root.entries().into_iter().filter_map(entry).collect()));
        let given = table.map(read).transpose()?.map(|(entries, _)| entries).unwrap_or_default();
        Ok(Self { setup, given, is_exact: false })
    }

    pub fn meaning(&self, name: &str) -> Option<Meaning> {
        let own = || match name {
            "" => None,
            "void" => Some(None),
            "-" => Some(Some(Words::NONE)),
            _ => name
                .split_whitespace()
                .map(|word| self.setup.rules.vocabulary.word(word))
                .collect::<Option<_>>()
                .map(Some),
        };
        self.given.get(&key(name)).copied().or_else(|| match self.is_exact {
            true => own().map(|terrain| Meaning { terrain, road: false }),
            false => guess::wholly(name, self.setup),
        })
    }

    /// Whether most of the cells at the top of a sheet are terrain.
    pub fn is_map(&self, sheet: Sheet<'_>) -> bool {
        let (mut known, mut filled) = (0, 0);
        for (_, row) in sheet.rows().take(TITLE_ROWS) {
            for name in row.iter().map(str::trim).filter(|name| !name.is_empty()).take(TITLE_ROWS) {
                (known, filled) = (known + usize::from(self.meaning(name).is_some()), filled + 1);
            }
        }
        2 * known > filled
    }
}

/// With the table of what each name was taken for. With no `layout`, the board is the game's usual one.
pub(super) fn sketch(
    sheet: Sheet<'_>,
    legend: &Legend<'_>,
    layout: Option<Tiling>,
) -> Result<(Sketch, String), Defects> {
    let (setup, rows) = (legend.setup, Rows::read(sheet)?);
    let refuse = |message: &str| Err(Defects::one(sheet.name(), 0, message));
    if rows.names.iter().filter(|name| wesnoth::is_code(&name.text)).map(|name| name.count).sum::<usize>() * 2
        > rows.cells.len()
    {
        return refuse("These are Wesnoth's codes, which need commas between them, and no quotation marks.");
    }
    if rows.width < if legend.is_exact { 1 } else { 2 } {
        return refuse(&format!("{NO_MAP}."));
    }
    let meaning = |name: &Name| legend.meaning(&name.text);
    let Some(meanings) = rows.names.iter().map(meaning).collect::<Option<Vec<_>>>() else {
        let unknown = rows.names.iter().filter(|name| meaning(name).is_none()).collect();
        return Err(refusal(sheet.name(), setup, &rows, unknown));
    };

    let tiling = layout.unwrap_or(match setup.board {
        BoardKind::Square => Tiling::Square,
        BoardKind::PointyHex => Tiling::OddR,
        BoardKind::FlatHex | BoardKind::Territories => Tiling::OddQ,
    });
    let [width, height] = [rows.width, rows.cells.len() / rows.width].map(|length| length as u32);
    let grid = Grid { tiling, wrap: Wrap::None, width, height };
    let cells = rows.cells.iter().map(|name| meanings[*name]);
    let sketch = if legend.is_exact {
        let terrain = cells.map(|meaning| meaning.terrain).collect();
        Sketch { grid, terrain, roads: Edges::default(), rivers: Edges::default(), starts: Vec::new() }
    } else {
        tiles::sketch(grid, setup, places(&grid).zip(cells))
    };
    Ok((sketch, table(setup, &rows.names, &meanings)))
}

fn refusal(file: &str, setup: &Setup, rows: &Rows, unknown: Vec<&Name>) -> Defects {
    let open = setup.spell(Some(setup.words(Landscape::Open)));
    let advice = |name: &Name| {
        format!("give `--terrain` a table with a line such as `{} = \"{open}\"`", quoted(&excerpt(&name.text)))
    };
    let written = || unknown.iter().filter(|name| !name.text.is_empty());
    if written().count() > rows.names.len() - unknown.len()
        && let Some(first) = written().next()
    {
        let names = some_of(written().map(|name| format!("`{}`", excerpt(&name.text))));
        let message = format!("{NO_MAP}. No terrain is known for {names}. If these are terrain, {}.", advice(first));
        return Defects::one(file, first.line, message);
    }
    let defect = |name: &&Name| {
        let message = match name.text.as_str() {
            "" => format!("This row is short, or has an empty cell. Write `void` for a hole, or {}.", advice(name)),
            text => format!("Unknown terrain `{}`. Take out a title or a heading, or {}.", excerpt(text), advice(name)),
        };
        Defect { file: file.into(), line: name.line, message }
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
