//! Games of TripleA: their territories, players and owners.

mod attachments;
mod board;
mod centres;
mod players;
mod table;
mod variables;

use daymarch_engine::rules::BoardKind;

use self::attachments::Attachments;
use self::board::Board;
use super::naming::Ids;
use super::xml::Element;
use super::{Job, some_of};
use crate::Defects;
use crate::defect::excerpt;
use crate::draft::{Atlas, Landscape, Territory};
use crate::limits::NAME_CHARS;
use crate::source::encoding::is_garbled;

pub(super) fn scenario(job: &mut Job<'_>, game: Element<'_>) -> Result<String, Defects> {
    let board = Board::read(job, game)?;
    job.need_board(BoardKind::Territories)?;
    let garbled = board.territories.iter().map(|territory| territory.name).filter(|name| is_garbled(name));
    remark(job, "Save the file as UTF-8, or declare its encoding, for these names cannot be read", garbled);
    let attached = Attachments::read(job, game, &board)?;
    let terrain = table::terrain(job, &board, &landscapes(game, &board, &attached))?;
    let positions = centres::read(job, &board);

    let mut ids = Ids::default();
    let territories = board.territories.iter().enumerate().map(|(at, territory)| Territory {
        id: ids.coin(territory.name, "territory"),
        name: Some(kept(territory.name)),
        terrain: terrain[at],
        value: attached.territories[at].production,
        position: positions[at],
        borders: territory.borders.clone(),
    });
    let mut atlas = Atlas { territories: territories.collect() };
    let powers = players::powers(job, game, &board, &attached, &mut atlas)?;
    Ok(atlas.into_scenario(job.setup, powers))
}

/// What the file tells of each territory's terrain. It has no word for a fortress but a unit's name.
fn landscapes(game: Element<'_>, board: &Board<'_>, attached: &Attachments) -> Vec<Landscape> {
    let mut kinds = vec![Landscape::Open; board.territories.len()];
    let is_fort = |unit: &Element<'_>| unit.get("unitType").is_some_and(|kind| kind.to_lowercase().contains("fort"));
    for place in game.within("unitPlacement").filter(is_fort).filter_map(|fort| board.find(fort.get("territory")?)) {
        kinds[place.index()] = Landscape::Keep;
    }
    attached.capitals.values().for_each(|capital| kinds[capital.index()] = Landscape::Capital);
    for (at, kind) in kinds.iter_mut().enumerate() {
        if board.territories[at].is_water {
            *kind = Landscape::Sea;
        } else if attached.territories[at].is_impassable {
            *kind = Landscape::Impassable;
        }
    }
    kinds
}

/// As much of a name as a scenario can hold.
fn kept(name: &str) -> String {
    crate::composed(name).chars().take(NAME_CHARS).collect()
}

/// Warns of some names, if there are any.
fn remark<'n>(job: &mut Job<'_>, what: &str, names: impl IntoIterator<Item = &'n str>) {
    let names = some_of(names.into_iter().map(|name| format!("`{}`", excerpt(name))));
    if !names.is_empty() {
        job.warn(format!("{what}: {names}."));
    }
}
