//! Writing a position as an Excel workbook, in the tables that `import` reads.

use daymarch_engine::model::{Stance, Tags, TroopId, Vocabulary, Words};
use rust_xlsxwriter::{Format, Workbook, XlsxError};

use super::columns::{Column, Headings, Kind, setting};
use super::{Entry, Force, Position, Post, Side, Site};
use crate::limits::SHEET_CELLS;

/// In pixels.
const WIDEST_COLUMN: u32 = 400;

#[derive(PartialEq)]
enum Cell {
    Text(String),
    Number(i64),
}

const EMPTY: Cell = Cell::Text(String::new());

struct Sheet {
    name: &'static str,
    has_headings: bool,
    rows: Vec<Vec<Cell>>,
}

/// The error is a sentence on why the position does not fit.
pub(super) fn write(position: &Position<'_>) -> Result<Vec<u8>, String> {
    let refusal = |why: &str| format!("This campaign does not fit into a workbook. {why} Write it as a scenario.");
    let too_large = || refusal(&format!("That may have {SHEET_CELLS} cells at most."));
    let grid_cells = position.grid.as_ref().map_or(0, |(grid, _)| grid.cells());
    if grid_cells + position.places.len() + position.units.len() > SHEET_CELLS {
        return Err(too_large());
    }
    let tables = [places(position), factions(position), forces(position), settings(position)];
    let sheets = Vec::from_iter(map(position).into_iter().chain(tables));
    if sheets.iter().flat_map(|sheet| &sheet.rows).map(Vec::len).sum::<usize>() > SHEET_CELLS {
        return Err(too_large());
    }
    save(sheets).map_err(|error| refusal(&error.to_string()))
}

fn save(sheets: Vec<Sheet>) -> Result<Vec<u8>, XlsxError> {
    // A string is never a formula. The prefix keeps it from becoming one, or a number, when its cell is edited.
    let (mut book, text, heading) = (Workbook::new(), Format::new().set_quote_prefix(), Format::new().set_bold());
    for Sheet { name, has_headings, rows } in sheets {
        let sheet = book.add_worksheet().set_name(name)?;
        for (row, cells) in (0..).zip(rows) {
            let format = if has_headings && row == 0 { &heading } else { &text };
            for (column, cell) in (0..=u16::MAX).zip(cells).filter(|(_, cell)| *cell != EMPTY) {
                match cell {
                    Cell::Text(text) => sheet.write_string_with_format(row, column, text, format)?,
                    Cell::Number(number) => sheet.write_number(row, column, number as f64)?,
                };
            }
        }
        sheet.set_freeze_panes(has_headings.into(), 0)?.set_autofit_max_width(WIDEST_COLUMN).autofit();
    }
    book.save_to_buffer()
}

fn text(text: impl Into<String>) -> Cell {
    Cell::Text(text.into())
}

fn number(number: Option<impl Into<i64>>) -> Cell {
    number.map_or(EMPTY, |number| Cell::Number(number.into()))
}

fn list<'t>(items: impl IntoIterator<Item = &'t str>) -> Cell {
    text(Vec::from_iter(items).join("; "))
}

fn terrain(vocabulary: &Vocabulary, words: Words) -> Cell {
    text(if words == Words::NONE { "-".into() } else { Vec::from_iter(vocabulary.terrain_words(words)).join(" ") })
}

/// A sheet that is filled column by column.
struct Table<'p, T> {
    vocabulary: &'p Vocabulary,
    kind: Kind,
    headings: Headings,
    items: Vec<&'p T>,
    /// The headings, and a row for each item.
    rows: Vec<Vec<Cell>>,
}

impl<'p, T> Table<'p, T> {
    fn new(position: &'p Position<'_>, kind: Kind, items: impl IntoIterator<Item = &'p T>) -> Self {
        let (vocabulary, items) = (&position.rules.vocabulary, Vec::from_iter(items));
        let rows = (0..=items.len()).map(|_| Vec::new()).collect();
        Self { vocabulary, kind, headings: Headings::new(kind, vocabulary), items, rows }
    }

    fn headed(&mut self, heading: &str, cell: impl Fn(&'p T) -> Cell) {
        let cells = [text(heading)].into_iter().chain(self.items.iter().map(|item| cell(item)));
        self.rows.iter_mut().zip(cells).for_each(|(row, cell)| row.push(cell));
    }

    fn column(&mut self, column: Column, cell: impl Fn(&'p T) -> Cell) {
        let heading = self.headings.of(column).to_owned();
        self.headed(&heading, cell);
    }

    /// Left out if it would be empty.
    fn optional(&mut self, column: Column, cell: impl Fn(&'p T) -> Cell) {
        if self.items.iter().any(|item| cell(item) != EMPTY) {
            self.column(column, cell);
        }
    }

    fn names(&mut self, entry: fn(&T) -> &Entry) {
        self.column(Column::Id, |item| text(&entry(item).id));
        self.column(Column::Title, |item| text(&entry(item).name));
    }

    fn traits_and_values(&mut self, entry: fn(&T) -> &Entry) {
        let vocabulary = self.vocabulary;
        if self.kind.traits(vocabulary) != Tags::NONE {
            self.column(Column::Traits, |item| list(vocabulary.tag_words(entry(item).traits)));
        }
        for value in 0..self.kind.values(vocabulary).len() {
            self.column(Column::Figure(value), |item| number(entry(item).values.get(&value).copied()));
        }
    }

    fn notes(&mut self, entry: fn(&T) -> &Entry) {
        self.column(Column::Note, |item| text(&entry(item).note));
        self.column(Column::SecretNote, |item| text(&entry(item).secret_note));
    }

    fn named(self, name: &'static str) -> Sheet {
        Sheet { name, has_headings: true, rows: self.rows }
    }
}

fn map(position: &Position<'_>) -> Option<Sheet> {
    let (grid, cells) = position.grid.as_ref()?;
    let cell = |words: &Option<Words>| words.map_or(text("void"), |words| terrain(&position.rules.vocabulary, words));
    let rows = cells.chunks(grid.width as usize).map(|row| row.iter().map(cell).collect()).collect();
    Some(Sheet { name: "Map", has_headings: false, rows })
}

fn places(position: &Position<'_>) -> Sheet {
    let mut table = Table::new(position, Kind::Places, &position.places);
    let ids = |places: &[usize]| list(places.iter().map(|place| &*position.places[*place].entry.id));
    let owner = |site: &Site| site.owner.map_or(EMPTY, |owner| text(&position.factions[owner].entry.id));
    if position.grid.is_some() {
        table.headed("Place", |site| text(&site.entry.id));
        table.headed("Owner", owner);
    } else {
        table.names(|site| &site.entry);
        table.column(Column::Terrain, |site| terrain(&position.rules.vocabulary, site.terrain));
        table.column(Column::Value, |site| number(Some(site.value)));
        table.headed("Owner", owner);
        table.column(Column::Borders, |site| ids(&site.borders));
        table.column(Column::X, |site| number(site.position.map(|[x, _]| x)));
        table.column(Column::Y, |site| number(site.position.map(|[_, y]| y)));
    }
    table.optional(Column::Rivers, |site| ids(&site.rivers));
    table.optional(Column::Roads, |site| ids(&site.roads));
    table.traits_and_values(|site| &site.entry);
    table.notes(|site| &site.entry);
    table.named(if position.grid.is_some() { "Places" } else { "Territories" })
}

fn factions(position: &Position<'_>) -> Sheet {
    let all = &position.factions;
    let mut table = Table::new(position, Kind::Factions, all);
    let toward = |stance: Stance, mutual: bool| {
        move |side: &Side| {
            let answers = |other: &Side| {
                other.stances.iter().any(|(back, theirs)| *theirs == stance && all[*back].entry.id == side.entry.id)
            };
            let others = side.stances.iter().filter(|(_, own)| **own == stance).map(|(other, _)| &all[*other]);
            list(others.filter(|other| answers(other) == mutual).map(|other| &*other.entry.id))
        }
    };
    table.names(|side| &side.entry);
    table.column(Column::Colour, |side| text(&side.colour));
    table.traits_and_values(|side| &side.entry);
    table.column(Column::Wars, toward(Stance::War, true));
    table.column(Column::Alliances, toward(Stance::Allied, true));
    table.optional(Column::DeclaredWars, toward(Stance::War, false));
    table.optional(Column::OfferedAlliances, toward(Stance::Allied, false));
    table.optional(Column::Shares, |side| list(side.shares.iter().map(|with| &*all[*with].entry.id)));
    table.optional(Column::Briefing, |side| text(&side.briefing));
    table.named("Factions")
}

fn forces(position: &Position<'_>) -> Sheet {
    let mut table = Table::new(position, Kind::Forces, &position.units);
    table.names(|force| &force.entry);
    table.column(Column::Faction, |force| text(&position.factions[force.faction].entry.id));
    table.column(Column::Location, |force| match force.post {
        Post::At(place) => text(&position.places[place].entry.id),
        Post::Aboard(_) => EMPTY,
    });
    table.optional(Column::Aboard, |force| match &force.post {
        Post::At(_) => EMPTY,
        Post::Aboard(carrier) => text(carrier),
    });
    for troop in (0..position.rules.vocabulary.troops.len() as u16).map(TroopId) {
        let count = |force: &Force| number(Some(force.troops.count(troop)).filter(|count| *count > 0));
        table.column(Column::Troop(troop), count);
    }
    table.traits_and_values(|force| &force.entry);
    table.optional(Column::Arrives, |force| number(force.arrives));
    table.notes(|force| &force.entry);
    table.named("Forces")
}

fn settings(Position { ruleset, settings, grid, .. }: &Position<'_>) -> Sheet {
    let flag = |is_so| text(if is_so { "yes" } else { "no" });
    let grid = grid.as_ref().map(|(grid, _)| grid);
    let rows = [
        ("Setting", text("Value")),
        (setting::RULESET, text(ruleset)),
        (setting::TURN, number(settings.start.turn)),
        (setting::FOG, flag(!settings.no_fog)),
        (setting::KNOWN, flag(settings.start.known)),
        (setting::PICTURE, settings.start.picture.as_ref().map_or(EMPTY, text)),
        (setting::PICTURE_FOR_ALL, if settings.picture_for_all { flag(true) } else { EMPTY }),
        (setting::VICTORY, list(settings.victory.iter().map(String::as_str))),
        (setting::BRIEFING, text(&settings.briefing)),
        (setting::LAYOUT, grid.map_or(EMPTY, |grid| text(grid.tiling.word()))),
        (setting::WRAP, grid.map_or(EMPTY, |grid| text(grid.wrap.word()))),
        (setting::EXACT, flag(true)),
    ];
    let rows = rows.into_iter().filter(|(_, value)| *value != EMPTY).map(|(name, value)| vec![text(name), value]);
    Sheet { name: "Settings", has_headings: true, rows: rows.collect() }
}
