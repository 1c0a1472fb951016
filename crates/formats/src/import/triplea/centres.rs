//! Positions, from the `centers.txt` that comes with a game.

use super::board::Board;
use super::remark;
use crate::import::Context;
use crate::scenario::outlines::corner;

/// Beside the game's file, or above its `games` folder.
const PATHS: [&str; 2] = ["centers.txt", "../centers.txt"];

pub(super) fn read(context: &mut Context<'_>, board: &Board<'_>) -> Vec<Option<[i32; 2]>> {
    let mut positions = vec![None; board.territories.len()];
    let Some(file) = PATHS.into_iter().find_map(|path| context.beside(path).ok()) else {
        context.warn("There is no `centers.txt` beside the map or a folder up, so the territories have no positions.");
        return positions;
    };
    for (name, position) in file.text.lines().filter_map(centre) {
        if let Some(place) = board.find(name) {
            positions[place.index()] = Some(position);
        }
    }
    let lost = board.territories.iter().zip(&positions).filter(|(_, position)| position.is_none());
    remark(context, "`centers.txt` has no position for", lost.map(|(territory, _)| territory.name));
    positions
}

/// A line such as `Gulf (North)  (120,45)`.
fn centre(line: &str) -> Option<(&str, [i32; 2])> {
    let (name, pair) = line.trim_end().strip_suffix(')')?.rsplit_once('(')?;
    Some((name.trim(), corner(pair)?))
}
