//! A grid in characters.

use std::collections::{BTreeMap, BTreeSet};

use daymarch_api::v1::{Board, Faction, Place, Terrain, Unit};
use daymarch_engine::model::{Grid, Tiling, Wrap};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{pad, table};
use crate::names::Names;

/// The width of a cell: terrain, owner, and a label for the units.
const CELL: usize = EMPTY.len();
const EMPTY: &str = "      ";
const HELD_BACK: &str = "##";
/// A wider map is printed in bands of this many columns.
const BAND: usize = 16;
/// A map with a longer side is not printed whole.
pub(super) const LONGEST_SIDE: u32 = 96;

pub(super) struct TextMap<'m> {
    grid: Option<Grid>,
    places: &'m [Place],
    /// By column and row, at their full width. Each is made once, since many armies' maps may show it.
    cells: FxHashMap<(u32, u32), String>,
    /// The terrain that some place is shown as: its symbol, by its word.
    symbols: BTreeMap<&'m str, &'m str>,
    names: &'m Names,
    /// A letter for each faction that owns a known place.
    owners: BTreeMap<&'m str, char>,
}

/// As much of an id's end as fits beside a mark.
fn tail(id: &str) -> String {
    let end: Vec<_> = id.chars().rev().filter(|c| *c != '-').take(CELL - 4).collect();
    end.into_iter().rev().collect()
}

/// `units` is the id of the first that stands there, and whether there are more.
fn cell(symbol: &str, owner: char, place: &Place, units: Option<(&str, bool)>) -> String {
    let mut cell = String::with_capacity(CELL);
    cell.push_str(symbol);
    cell.push(owner);
    match (units, place.last_seen) {
        (None, _) if place.held_back => cell.push_str(HELD_BACK),
        (None, None) => {}
        (None, Some(turn)) => cell.extend(["@", itoa::Buffer::new().format(turn)]),
        (Some((only, false)), _) if only.chars().count() < CELL - 2 => cell.push_str(only),
        // Long ids, such as those of built units, differ at their ends.
        (Some((only, false)), _) => cell.extend(["'", &tail(only)]),
        (Some((first, true)), _) => cell.extend([&tail(first), "+"]),
    }
    let lacking = CELL.saturating_sub(cell.chars().count());
    pad(&mut cell, lacking);
    cell
}

fn owner(place: &Place) -> Option<&str> {
    Some(place.owner.as_str()).filter(|owner| !owner.is_empty())
}

fn symbol<'t>(terrain: &'t [Terrain], place: &Place) -> Option<&'t Terrain> {
    // The last word is the most telling, but for one that only follows from the neighbours.
    let written = |word: &String| terrain.iter().find(|terrain| terrain.word == *word && !terrain.derived);
    place.terrain.iter().rev().find_map(written)
}

fn cell_of(id: &str) -> Option<(u32, u32)> {
    id.split_once(',').and_then(|(column, row)| column.parse().ok().zip(row.parse().ok()))
}

fn grid(board: &Board) -> Option<Grid> {
    let tiling = Tiling::WORDS.into_iter().find(|(word, _)| *word == board.layout || *word == board.grid)?.1;
    let wrap = Wrap::WORDS.into_iter().find(|(word, _)| *word == board.wrap)?.1;
    Some(Grid { tiling, wrap, width: board.width, height: board.height })
}

impl<'m> TextMap<'m> {
    pub fn new(
        board: Option<&Board>,
        terrain: &'m [Terrain],
        factions: &'m [Faction],
        places: &'m [Place],
        all: &'m [Unit],
        names: &'m Names,
    ) -> Self {
        let mut units = FxHashMap::<&str, (&str, bool)>::default();
        for unit in all.iter().filter(|unit| unit.aboard.is_empty()) {
            units.entry(&unit.at).and_modify(|(_, has_more)| *has_more = true).or_insert((&unit.id, false));
        }
        let owning: FxHashSet<_> = places.iter().filter_map(owner).collect();
        let mut owners = BTreeMap::new();
        let mut free: BTreeSet<_> = ('a'..='z').collect();
        for id in factions.iter().map(|faction| faction.id.as_str()).filter(|id| owning.contains(id)) {
            let letter = id.to_lowercase().chars().find(|letter| free.contains(letter)).or(free.first().copied());
            owners.insert(id, letter.and_then(|letter| free.take(&letter)).unwrap_or('?'));
        }
        let (mut cells, mut symbols) = (FxHashMap::default(), BTreeMap::new());
        cells.reserve(places.len());
        for (at, place) in places.iter().filter_map(|place| Some((cell_of(&place.id)?, place))) {
            let shown = symbol(terrain, place).map(|terrain| (terrain.word.as_str(), terrain.symbol.as_str()));
            symbols.extend(shown);
            let owner = owner(place).and_then(|owner| owners.get(owner)).copied().unwrap_or(' ');
            let units = units.get(place.id.as_str()).copied();
            cells.insert(at, cell(shown.map_or("?", |(_, symbol)| symbol), owner, place, units));
        }
        Self { grid: board.and_then(grid), places, cells, symbols, names, owners }
    }

    /// Everything that is known, with its legend.
    pub fn whole(&self) -> Vec<String> {
        let Some(grid) = self.grid else { return self.territories() };
        let span = |axis: fn(&(u32, u32)) -> u32| {
            Some(self.cells.keys().map(axis).min()?..=self.cells.keys().map(axis).max()?)
        };
        let Some((columns, rows)) = span(|cell| cell.0).zip(span(|cell| cell.1)) else { return Vec::new() };
        if (columns.end() - columns.start()).max(rows.end() - rows.start()) >= LONGEST_SIDE {
            let area = format!("{},{}..{},{}", columns.start(), rows.start(), columns.end(), rows.end());
            let advice = format!("  {area} is too large to print: look at a part with `daymarch view --area`.");
            return [vec![advice], self.legend()].concat();
        }
        let (columns, rows): (Vec<_>, Vec<_>) = (columns.collect(), rows.collect());
        let mut lines = Vec::new();
        for band in columns.chunks(BAND) {
            self.draw(grid, band, &rows, |_| true, &mut lines);
            lines.push(String::new());
        }
        lines.extend(self.legend());
        lines
    }

    /// Adds a map of the places within `range` of one.
    pub fn around(&self, centre: &str, range: u32, lines: &mut Vec<String>) {
        let Some((grid, (column, row))) = self.grid.zip(cell_of(centre)) else { return };
        let axis = |middle: u32, length: u32, wraps: bool| {
            let most = if wraps { length as usize } else { usize::MAX };
            let lines = (i64::from(middle) - i64::from(range)..=i64::from(middle + range)).take(most);
            let lines = lines.map(|line| if wraps { line.rem_euclid(length.into()) } else { line });
            lines.filter_map(|line| u32::try_from(line).ok().filter(|line| *line < length)).collect::<Vec<_>>()
        };
        let distance = grid.distance_from_cell((column, row));
        let columns = axis(column, grid.width, grid.wrap != Wrap::None);
        self.draw(
            grid,
            &columns,
            &axis(row, grid.height, grid.wrap == Wrap::Both),
            |cell| distance(cell) <= range,
            lines,
        );
    }

    /// Flat-topped hexes take two lines a row, so that every other column can lie half a row lower.
    fn draw(
        &self,
        grid: Grid,
        columns: &[u32],
        rows: &[u32],
        shown: impl Fn((u32, u32)) -> bool,
        lines: &mut Vec<String>,
    ) {
        let flat = matches!(grid.tiling, Tiling::OddQ | Tiling::EvenQ);
        let shifted = |line: u32| match grid.tiling {
            Tiling::OddQ | Tiling::OddR => line % 2 == 1,
            Tiling::EvenQ | Tiling::EvenR => line.is_multiple_of(2),
            Tiling::Square => false,
        };
        let (blank, mut digits) = (|| String::with_capacity((columns.len() + 2) * CELL), itoa::Buffer::new());
        let mut heading = blank() + EMPTY;
        for column in columns {
            let number = digits.format(*column);
            heading.extend([number, EMPTY.get(number.len()..).unwrap_or_default()]);
        }
        lines.push(heading);
        for &row in rows {
            for &lower in if flat { &[false, true][..] } else { &[false] } {
                let (mut line, label) = (blank(), if lower { "" } else { digits.format(row) });
                pad(&mut line, 4usize.saturating_sub(label.len()));
                line.push_str(label);
                pad(&mut line, if !flat && shifted(row) { 2 + CELL / 2 } else { 2 });
                let mut end = line.len();
                for &column in columns {
                    let here = (!flat || shifted(column) == lower) && shown((column, row));
                    let Some(cell) = here.then(|| self.cells.get(&(column, row))).flatten() else {
                        line.push_str(EMPTY);
                        continue;
                    };
                    // A copy whose length is known takes no call.
                    if cell.len() == CELL {
                        line.push_str(&cell[..CELL])
                    } else {
                        line.push_str(cell)
                    }
                    end = line.len();
                }
                line.truncate(end);
                lines.push(line);
            }
        }
    }

    fn legend(&self) -> Vec<String> {
        let terrain: Vec<_> = self.symbols.iter().map(|(word, symbol)| format!("{symbol} {word}")).collect();
        let owners: Vec<_> =
            self.owners.iter().map(|(id, letter)| format!("{letter} {}", self.names.faction(id))).collect();
        let edges = |name: &str, across: fn(&Place) -> &Vec<String>| {
            let pairs = self
                .places
                .iter()
                .flat_map(|place| across(place).iter().map(|to| (cell_of(&place.id), cell_of(to), &place.id, to)));
            let pairs: BTreeSet<_> = pairs.filter(|(from, to, ..)| from < to).collect();
            let pairs: Vec<_> = pairs.into_iter().map(|(_, _, from, to)| format!("{from}-{to}")).collect();
            pairs.chunks(8).map(|line| format!("  {name}: {}", line.join("  "))).collect::<Vec<_>>()
        };
        let key = vec![
            "  Each place shows its terrain, its owner's letter, and a unit's id: + if there are more, ' if it is cut short.".into(),
            format!("  Terrain: {}", terrain.join("   ")),
        ];
        let has_remembered = self.places.iter().any(|place| place.last_seen.is_some());
        let remembered =
            has_remembered.then(|| "  @3 marks a place that is out of sight, and was last seen in turn 3.".into());
        let has_held = self.places.iter().any(|place| place.held_back);
        let held = has_held
            .then(|| format!("  {HELD_BACK} marks land that is held back for newcomers. No unit can enter it."));
        let owners = Vec::from_iter((!owners.is_empty()).then(|| format!("  Owners: {}", owners.join("   "))));
        let (roads, rivers) = (edges("Roads", |place| &place.roads), edges("Rivers", |place| &place.rivers));
        [key, Vec::from_iter(remembered.into_iter().chain(held)), owners, roads, rivers].concat()
    }

    fn territories(&self) -> Vec<String> {
        let by_id: BTreeMap<_, _> = self.places.iter().map(|place| (&place.id, place)).collect();
        table(by_id.values().map(|place| {
            let territory = place.territory.clone().unwrap_or_default();
            let values: String = place.values.iter().map(|(word, n)| format!(", {word} {n}")).collect();
            let values =
                format!("value {}{values}{}", territory.value, if place.held_back { ", held back" } else { "" });
            let seen = place.last_seen.map(|turn| format!("last seen in turn {turn}")).unwrap_or_default();
            let lists = [("borders", &territory.borders), ("roads to", &place.roads), ("rivers toward", &place.rivers)];
            let lists = lists.iter().filter(|(_, places)| !places.is_empty());
            let borders = Vec::from_iter(lists.map(|(what, places)| format!("{what} {}", places.join(" ")))).join("; ");
            [
                place.id.clone(),
                territory.name,
                place.terrain.join(" "),
                self.names.faction(&place.owner).into(),
                values,
                seen,
                borders,
            ]
        }))
    }
}
