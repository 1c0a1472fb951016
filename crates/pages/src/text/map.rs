//! A grid in characters.

use std::collections::{BTreeMap, BTreeSet};

use daymarch_api::v1::{Board, Faction, Place, Terrain, Unit};
use daymarch_engine::model::{Grid, Tiling, Wrap};

use super::table;
use crate::names::Names;

/// The width of a cell: terrain, owner, and a label for the units.
const CELL: usize = 6;
/// A wider map is printed in bands of this many columns.
const BAND: usize = 16;
/// A map with a longer side is not printed whole.
pub(super) const LONGEST_SIDE: u32 = 96;

pub(super) struct TextMap<'m> {
    grid: Option<Grid>,
    places: BTreeMap<&'m str, &'m Place>,
    units: BTreeMap<&'m str, Vec<&'m Unit>>,
    terrain: &'m [Terrain],
    names: &'m Names,
    /// A letter for each faction that owns a known place.
    owners: BTreeMap<&'m str, char>,
}

/// As much of an id's end as fits beside a mark.
fn tail(id: &str) -> String {
    let end: Vec<_> = id.chars().rev().filter(|c| *c != '-').take(CELL - 4).collect();
    end.into_iter().rev().collect()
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
        let mut units = BTreeMap::<_, Vec<_>>::new();
        all.iter()
            .filter(|unit| unit.aboard.is_empty())
            .for_each(|unit| units.entry(unit.at.as_str()).or_default().push(unit));
        let (owning, mut owners) =
            (places.iter().map(|place| place.owner.as_str()).collect::<BTreeSet<_>>(), BTreeMap::new());
        let mut free: BTreeSet<_> = ('a'..='z').collect();
        for id in factions.iter().map(|faction| faction.id.as_str()).filter(|id| owning.contains(id)) {
            let letter = id.to_lowercase().chars().find(|letter| free.contains(letter)).or(free.first().copied());
            owners.insert(id, letter.and_then(|letter| free.take(&letter)).unwrap_or('?'));
        }
        Self {
            grid: board.and_then(grid),
            places: places.iter().map(|place| (place.id.as_str(), place)).collect(),
            units,
            terrain,
            names,
            owners,
        }
    }

    /// Everything that is known, with its legend.
    pub fn whole(&self) -> Vec<String> {
        let Some(grid) = self.grid else { return self.territories() };
        let cells: Vec<_> = self.places.keys().filter_map(|id| cell_of(id)).collect();
        let span = |axis: fn(&(u32, u32)) -> u32| Some(cells.iter().map(axis).min()?..=cells.iter().map(axis).max()?);
        let Some((columns, rows)) = span(|cell| cell.0).zip(span(|cell| cell.1)) else { return Vec::new() };
        if (columns.end() - columns.start()).max(rows.end() - rows.start()) >= LONGEST_SIDE {
            let area = format!("{},{}..{},{}", columns.start(), rows.start(), columns.end(), rows.end());
            let advice = format!("  {area} is too large to print: look at a part with `daymarch view --area`.");
            return [vec![advice], self.legend()].concat();
        }
        let (columns, rows): (Vec<_>, Vec<_>) = (columns.collect(), rows.collect());
        let bands = columns
            .chunks(BAND)
            .flat_map(|band| [self.draw(grid, band, &rows, |_| true), vec![String::new()]].concat());
        bands.chain(self.legend()).collect()
    }

    /// The places within `range` of one.
    pub fn around(&self, centre: &str, range: u32) -> Vec<String> {
        let Some((grid, (column, row))) = self.grid.zip(cell_of(centre)) else { return Vec::new() };
        let axis = |middle: u32, length: u32, wraps: bool| {
            let most = if wraps { length as usize } else { usize::MAX };
            let lines = (i64::from(middle) - i64::from(range)..=i64::from(middle + range)).take(most);
            let lines = lines.map(|line| if wraps { line.rem_euclid(length.into()) } else { line });
            lines.filter_map(|line| u32::try_from(line).ok().filter(|line| *line < length)).collect::<Vec<_>>()
        };
        let near = |(c, r)| grid.at(c, r).zip(grid.at(column, row)).is_some_and(|(a, b)| grid.distance(a, b) <= range);
        let columns = axis(column, grid.width, grid.wrap != Wrap::None);
        self.draw(grid, &columns, &axis(row, grid.height, grid.wrap == Wrap::Both), near)
    }

    /// Flat-topped hexes take two lines a row, so that every other column can lie half a row lower.
    fn draw(&self, grid: Grid, columns: &[u32], rows: &[u32], shown: impl Fn((u32, u32)) -> bool) -> Vec<String> {
        let flat = matches!(grid.tiling, Tiling::OddQ | Tiling::EvenQ);
        let shifted = |line: u32| match grid.tiling {
            Tiling::OddQ | Tiling::OddR => line % 2 == 1,
            Tiling::EvenQ | Tiling::EvenR => line.is_multiple_of(2),
            Tiling::Square => false,
        };
        let mut lines =
            vec![format!("{:6}{}", "", columns.iter().map(|column| format!("{column:<CELL$}")).collect::<String>())];
        for &row in rows {
            for &lower in if flat { &[false, true][..] } else { &[false] } {
                let cell = |&column: &u32| {
                    let here = (!flat || shifted(column) == lower) && shown((column, row));
                    format!("{:CELL$}", if here { self.cell(&format!("{column},{row}")) } else { String::new() })
                };
                let label = if lower { String::new() } else { row.to_string() };
                let indent = if !flat && shifted(row) { CELL / 2 } else { 0 };
                lines.push(format!("{label:>4}  {:indent$}{}", "", columns.iter().map(cell).collect::<String>()));
            }
        }
        lines
    }

    fn symbol(&self, place: &Place) -> Option<&'m Terrain> {
        // The last word is the most telling, but for one that only follows from the neighbours.
        let written = |word: &String| self.terrain.iter().find(|terrain| terrain.word == *word && !terrain.derived);
        place.terrain.iter().rev().find_map(written)
    }

    fn cell(&self, id: &str) -> String {
        let Some(place) = self.places.get(id) else { return String::new() };
        let label = match self.units.get(id).map(Vec::as_slice).unwrap_or_default() {
            [] => place.last_seen.map(|turn| format!("@{turn}")).unwrap_or_default(),
            [only] if only.id.chars().count() < CELL - 2 => only.id.clone(),
            // Long ids, such as those of built units, differ at their ends.
            [only] => format!("'{}", tail(&only.id)),
            [first, ..] => format!("{}+", tail(&first.id)),
        };
        let owner = self.owners.get(place.owner.as_str()).copied().unwrap_or(' ');
        format!("{}{owner}{label}", self.symbol(place).map_or("?", |terrain| &terrain.symbol))
    }

    fn legend(&self) -> Vec<String> {
        let used: BTreeMap<_, _> =
            self.places.values().filter_map(|place| self.symbol(place)).map(|t| (&t.word, &t.symbol)).collect();
        let terrain: Vec<_> = used.iter().map(|(word, symbol)| format!("{symbol} {word}")).collect();
        let owners: Vec<_> =
            self.owners.iter().map(|(id, letter)| format!("{letter} {}", self.names.faction(id))).collect();
        let edges = |name: &str, across: fn(&Place) -> &Vec<String>| {
            let pairs = self
                .places
                .values()
                .flat_map(|place| across(place).iter().map(|to| (cell_of(&place.id), cell_of(to), &place.id, to)));
            let pairs: BTreeSet<_> = pairs.filter(|(from, to, ..)| from < to).collect();
            let pairs: Vec<_> = pairs.into_iter().map(|(_, _, from, to)| format!("{from}-{to}")).collect();
            pairs.chunks(8).map(|line| format!("  {name}: {}", line.join("  "))).collect::<Vec<_>>()
        };
        let key = vec![
            "  Each place shows its terrain, its owner's letter, and a unit's id: + if there are more, ' if it is cut short.".into(),
            format!("  Terrain: {}", terrain.join("   ")),
        ];
        let has_remembered = self.places.values().any(|place| place.last_seen.is_some());
        let remembered =
            has_remembered.then(|| "  @3 marks a place that is out of sight, and was last seen in turn 3.".into());
        let owners = Vec::from_iter((!owners.is_empty()).then(|| format!("  Owners: {}", owners.join("   "))));
        let (roads, rivers) = (edges("Roads", |place| &place.roads), edges("Rivers", |place| &place.rivers));
        [key, Vec::from_iter(remembered), owners, roads, rivers].concat()
    }

    fn territories(&self) -> Vec<String> {
        table(self.places.values().map(|place| {
            let territory = place.territory.clone().unwrap_or_default();
            let values: String = place.values.iter().map(|(word, n)| format!(", {word} {n}")).collect();
            let values = format!("value {}{values}", territory.value);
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
