//! Games of TripleA: their territories, players and owners.

mod attachments;
mod board;
mod centres;
mod players;
mod powers;
mod relations;
mod table;
mod variables;

use std::collections::BTreeSet;

use daymarch_engine::model::BoardKind;

use self::attachments::Attachments;
use self::board::Board;
use self::players::Player;
use self::relations::Relations;
use super::naming::Ids;
use super::xml::Element;
use super::{Context, some_of};
use crate::Defects;
use crate::defect::excerpt;
use crate::draft::{Landscape, Territory, TerritoryMap};
use crate::limits::NAME_CHARS;

pub(super) fn scenario(context: &mut Context<'_>, game: Element<'_>) -> Result<String, Defects> {
    let board = Board::read(context, game)?;
    context.need_board(BoardKind::Territories)?;
    let attached = Attachments::read(game, &board)?;
    let players = players::read(game, &board)?;
    let terrain = table::terrain(context, &board, &landscapes(game, &board, &attached, &players))?;
    let positions = centres::read(context, &board);

    let mut ids = Ids::default();
    let territories = board.territories.iter().enumerate().map(|(at, territory)| Territory {
        id: ids.coin(territory.name, "territory"),
        name: Some(kept(territory.name)),
        terrain: terrain[at],
        value: attached.territories[at].production,
        position: positions[at],
        borders: territory.borders.clone(),
    });
    let mut map = TerritoryMap { territories: territories.collect() };
    let powers = powers::powers(context, players, &attached, &Relations::read(game, &attached), &mut map)?;
    Ok(map.into_scenario(context.setup, powers))
}

/// What the file tells of each territory's terrain. It has no word for a fortress but a unit's name.
fn landscapes(game: Element<'_>, board: &Board<'_>, attached: &Attachments, players: &[Player<'_>]) -> Vec<Landscape> {
    let mut kinds = vec![Landscape::Open; board.territories.len()];
    let is_fort = |unit: &Element<'_>| unit.get("unitType").is_some_and(|kind| kind.to_lowercase().contains("fort"));
    for place in game.within("unitPlacement").filter(is_fort).filter_map(|fort| board.find(fort.get("territory")?)) {
        kinds[place.index()] = Landscape::Keep;
    }
    attached.capitals.values().for_each(|capital| kinds[capital.index()] = Landscape::Capital);
    let owned: BTreeSet<_> = players.iter().flat_map(|player| &player.owns).map(|place| place.index()).collect();
    // Where nobody owns anything, the territories are dealt out when play begins, and none is neutral.
    let are_neutrals_closed = is_set(game, "Neutrals Are Impassable") && !owned.is_empty();
    for (at, kind) in kinds.iter_mut().enumerate() {
        let is_water = board.territories[at].is_water;
        if attached.territories[at].is_impassable || are_neutrals_closed && !is_water && !owned.contains(&at) {
            *kind = Landscape::Impassable;
        } else if is_water {
            *kind = Landscape::Sea;
        }
    }
    kinds
}

/// Whether one of the game's properties is true.
fn is_set(game: Element<'_>, name: &str) -> bool {
    let properties = game.each("propertyList").flat_map(|list| list.each("property"));
    properties.filter(|property| property.get("name") == Some(name)).last().is_some_and(|property| {
        let value = property.each("value").next().map(Element::text);
        value.as_deref().or(property.get("value")).is_some_and(|value| value.trim().eq_ignore_ascii_case("true"))
    })
}

/// As much of a name as a scenario can hold.
fn kept(name: &str) -> String {
    crate::composed(name).chars().take(NAME_CHARS).collect()
}

/// Warns of some names, if there are any.
fn remark<'n>(context: &mut Context<'_>, what: &str, names: impl IntoIterator<Item = &'n str>) {
    let names = some_of(names.into_iter().map(|name| format!("`{}`", excerpt(name))));
    if !names.is_empty() {
        context.warn(format!("{what}: {names}."));
    }
}
