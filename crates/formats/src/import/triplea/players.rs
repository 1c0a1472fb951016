//! A game's players: who takes part, and what each owns.

use std::collections::{BTreeMap, BTreeSet};

use daymarch_engine::Place;

use super::board::Board;
use crate::Defects;
use crate::defect::unknown;
use crate::import::xml::Element;
use crate::limits::TRIPLEA_PLAYERS;

/// TripleA's name for the owner of what nobody owns.
pub(super) const NOBODY: &str = "Neutral";

pub(super) struct Player<'x> {
    pub name: &'x str,
    /// Whether it only stands for neutral land or scenery: it is hidden, does nothing, or never gets a turn.
    pub is_bystander: bool,
    pub owns: Vec<Place>,
}

pub(super) fn read<'x>(game: Element<'x>, board: &Board<'_>) -> Result<Vec<Player<'x>>, Defects> {
    let steps = game.each("gamePlay").flat_map(|play| play.within("step"));
    let movers: BTreeSet<_> = steps.filter_map(|step| step.get("player")).collect();
    let mut players = Vec::<Player<'_>>::new();
    for player in game.each("playerList").flat_map(|list| list.each("player")) {
        let name = player.need("name")?;
        if players.len() == TRIPLEA_PLAYERS {
            return Err(player.fail(format!("A game may have {TRIPLEA_PLAYERS} players at most.")));
        } else if players.iter().all(|other| other.name != name) {
            let is_bystander = player.get("isHidden").is_some_and(|hidden| hidden.eq_ignore_ascii_case("true"))
                || player.get("defaultType") == Some("DoesNothing")
                || name == NOBODY
                || !movers.is_empty() && !movers.contains(name);
            players.push(Player { name, is_bystander, owns: Vec::new() });
        }
    }

    // Of two owners for one territory, the later stands.
    let mut owners = BTreeMap::new();
    for entry in game.within("territoryOwner") {
        let (territory, owner) = (entry.need("territory")?, entry.need("owner")?);
        let place = board.find(territory).ok_or_else(|| entry.fail(board.unknown(territory)))?;
        match players.iter().position(|player| player.name == owner) {
            Some(player) => owners.insert(place, player),
            None if owner == NOBODY => owners.remove(&place),
            None => return Err(entry.fail(unknown("player", owner, players.iter().map(|player| player.name)))),
        };
    }
    owners.into_iter().for_each(|(place, player)| players[player].owns.push(place));
    Ok(players)
}
