//! What a scenario tells its players, and how it is won.

use std::collections::BTreeMap;

use daymarch_engine::{Board, Id};

use super::map::place;
use crate::document::{Node, Table};
use crate::limits::{BRIEFING_BYTES, KEY_PLACES};
use crate::victory::Victory;

#[derive(Clone, Default)]
pub struct Aim {
    /// For everyone.
    pub briefing: String,
    /// Each is for that faction and the game master alone.
    pub faction_briefings: BTreeMap<Id, String>,
    pub victory: Option<Victory>,
}

/// `briefings` are the factions' own.
pub(super) fn read(file: Table<'_>, turn: u32, board: Option<&Board>, briefings: Vec<(Id, Node<'_>)>) -> Aim {
    let mut bytes = 0;
    let mut text = |node: Node<'_>| {
        let (text, before) = (node.text()?.trim(), bytes);
        bytes += text.len();
        if before <= BRIEFING_BYTES && bytes > BRIEFING_BYTES {
            node.defect(format!("A scenario's briefings may have {} KiB together.", BRIEFING_BYTES >> 10));
        }
        Some(text.to_owned()).filter(|text| !text.is_empty())
    };
    Aim {
        briefing: file.get("briefing").and_then(&mut text).unwrap_or_default(),
        faction_briefings: briefings.into_iter().filter_map(|(id, node)| Some((id, text(node)?))).collect(),
        victory: file.get("victory").and_then(|node| victory(node, turn, board)),
    }
}

fn victory(list: Node<'_>, turn: u32, board: Option<&Board>) -> Option<Victory> {
    let condition = |node: Node<'_>| {
        let read = node.text()?.parse::<Victory>();
        let condition = node.check(read.map_err(|advice| format!("That is no condition of victory: {advice}.")))?;
        node.check(condition.check_begins_in_time(turn));
        if let Some(board) = board {
            condition.own.iter().for_each(|id| _ = place(board, node, id));
        }
        Some(condition)
    };
    let victory = list.items().into_iter().filter_map(condition).reduce(Victory::with)?;
    if victory.own.len() > KEY_PLACES {
        list.defect(format!("A victory can name {KEY_PLACES} places at most."));
    }
    Some(victory)
}
