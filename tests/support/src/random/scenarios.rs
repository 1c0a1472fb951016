//! Small, crowded scenarios. They shrink toward few units, the game's first terrain, and no roads or rivers.

use proptest::array::uniform;
use proptest::collection::vec;
use proptest::prelude::Strategy;
use proptest::sample::select;

use super::droppable;
use super::games::{FACTIONS, Game};

const WIDTH: usize = 12;
const HEIGHT: usize = 6;
/// The columns of each faction.
const BAND: usize = WIDTH / FACTIONS.len();

/// A column within the faction's band, and the troops and traits of the units that start there.
type Stack = (usize, Vec<Option<(&'static str, &'static str)>>);

impl Game {
    pub(super) fn scenarios(&self, fog: bool) -> impl Strategy<Value = String> {
        let stack = (0..BAND, vec(droppable((select(self.units), select(self.traits))), self.stack));
        let faction = (vec(stack, HEIGHT - 2), select(&["war", "war", "war", "neutral", "allied"][..]));
        let map = if self.grid == "territories" { self.territories().boxed() } else { self.grids().boxed() };
        (vec(faction, FACTIONS.len()), map).prop_map(move |(factions, map)| {
            let factions = factions.iter().enumerate().map(|(at, (stacks, stance))| self.faction(at, stance, stacks));
            format!("ruleset = '{}'\nfog = {fog}\n{}{map}", self.ruleset, factions.collect::<String>())
        })
    }

    /// It owns all its band but the last column, and has a stack in each row but the first and the last.
    fn faction(&self, index: usize, stance: &str, stacks: &[Stack]) -> String {
        let (faction, next, west) = (FACTIONS[index], FACTIONS[(index + 1) % FACTIONS.len()], index * BAND);
        let owns = cells().filter(|(column, _)| (west..west + BAND - 1).contains(column));
        let owns: Vec<_> = owns.map(|(column, row)| self.place(column, row)).collect();
        let mut text = format!("[[faction]]\nid = '{faction}'\nowns = {owns:?}\n");
        if self.verbs.contains(&"cast flight UNIT") {
            text += "traits = ['air', 'sending']\n";
        }
        text += &format!("stance = {{ {next} = '{stance}' }}\nvalues = {{ {} }}\n", self.values);
        let units = (1..)
            .zip(stacks)
            .flat_map(|(row, (column, units))| units.iter().map(move |unit| (west + column, row, unit)));
        for (id, (column, row, unit)) in (1 + index * stacks.len() * self.stack..).zip(units) {
            let Some((troops, traits)) = unit else { continue };
            text += &format!("[[unit]]\nid = '{id}'\nfaction = '{faction}'\nat = '{}'\n", self.place(column, row));
            text += &format!("troops = {{ {troops} }}\ntraits = [{traits}]\nvalues = {{ {} }}\n", self.unit_values);
        }
        text
    }

    fn place(&self, column: usize, row: usize) -> String {
        if self.grid == "territories" { territory(column, row) } else { format!("{column},{row}") }
    }

    fn territories(&self) -> impl Strategy<Value = String> + use<> {
        vec((select(self.terrain), 0..3), WIDTH * HEIGHT).prop_map(|all| {
            let entries = cells().zip(all).map(|((column, row), (terrain, value))| {
                let borders = [territory((column + 1) % WIDTH, row), territory(column, (row + 1) % HEIGHT)];
                let id = territory(column, row);
                format!(
                    "[[map.territory]]\nid = '{id}'\nterrain = '{terrain}'\nvalue = {value}\nborders = {borders:?}\n"
                )
            });
            format!("[map]\ngrid = 'territories'\n{}", entries.collect::<String>())
        })
    }

    fn grids(&self) -> impl Strategy<Value = String> + use<> {
        let legend: String = (0..).zip(self.terrain).map(|(symbol, words)| format!("{symbol} = '{words}'\n")).collect();
        let row =
            vec((0..self.terrain.len()).prop_map(|symbol| symbol.to_string()), WIDTH).prop_map(|row| row.join(" "));
        let edge = (1..WIDTH, 0..HEIGHT).prop_map(|(column, row)| [column - 1, column].map(|at| format!("{at},{row}")));
        let grid = self.grid;
        (vec(row, HEIGHT), uniform(vec(edge, 0..=20)), select(&["none", "east-west"][..])).prop_map(
            move |(rows, [roads, rivers], wrap)| {
                format!(
                    "[map]\ngrid = '{grid}'\nwrap = '{wrap}'\nrows = {rows:#?}\nroads = {roads:?}\nrivers = {rivers:?}\n\
                     [map.legend]\n{legend}"
                )
            },
        )
    }
}

fn cells() -> impl Iterator<Item = (usize, usize)> {
    (0..WIDTH).flat_map(|column| (0..HEIGHT).map(move |row| (column, row)))
}

fn territory(column: usize, row: usize) -> String {
    format!("t{column}-{row}")
}
