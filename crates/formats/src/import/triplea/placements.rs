//! The units that a game starts with.

use daymarch_engine::Place;

use super::board::Board;
use super::players::{NOBODY, Player};
use crate::Defects;
use crate::defect::unknown;
use crate::import::xml::Element;

pub(super) struct Placed<'x> {
    pub unit_type: &'x str,
    pub owner: &'x str,
    pub at: Place,
    /// 1 or more.
    pub count: u32,
}

pub(super) fn read<'x>(
    game: Element<'x>,
    board: &Board<'_>,
    players: &[Player<'_>],
) -> Result<Vec<Placed<'x>>, Defects> {
    let mut placed = Vec::new();
    for entry in game.within("unitPlacement") {
        let (unit_type, territory) = (entry.need("unitType")?, entry.need("territory")?);
        let at = board.find(territory).ok_or_else(|| entry.fail(board.unknown(territory)))?;
        let owner = entry.get("owner").filter(|owner| !owner.is_empty()).unwrap_or(NOBODY);
        if owner != NOBODY && players.iter().all(|player| player.name != owner) {
            return Err(entry.fail(unknown("player", owner, players.iter().map(|player| player.name))));
        }
        match entry.get("quantity").map_or(Ok(1), |_| entry.number("quantity"))? {
            0 => {}
            count => placed.push(Placed { unit_type, owner, at, count }),
        }
    }
    Ok(placed)
}
