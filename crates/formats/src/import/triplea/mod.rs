//! Games of TripleA: their territories, players, owners and forces.

mod attachments;
mod board;
mod centres;
mod counterparts;
mod forces;
mod money;
mod omissions;
mod placements;
mod players;
mod polygons;
mod powers;
mod relations;
mod table;
mod variables;

use std::collections::BTreeSet;

use daymarch_engine::model::BoardKind;

use self::attachments::Attachments;
use self::board::Board;
use self::counterparts::Counterparts;
use self::omissions::Omissions;
use self::players::Player;
use self::relations::Relations;
use self::table::Table;
use super::naming::Ids;
use super::xml::Element;
use super::{Context, some_of};
use crate::Defects;
use crate::defect::excerpt;
use crate::draft::{Landscape, Setup, Territory, TerritoryMap};
use crate::limits::NAME_CHARS;

pub(super) fn scenario(context: &mut Context<'_>, game: Element<'_>) -> Result<String, Defects> {
    let board = Board::read(context, game)?;
    context.need_board(BoardKind::Territories)?;
    let (setup, table) = (context.setup, Table::read(context, &board)?);
    let map_forces = setup.map_forces || !table.unit_types.is_empty();
    let attached = Attachments::read(game, &board, map_forces)?;
    let players = players::read(game, &board)?;
    let placed = if map_forces { placements::read(game, &board, &players)? } else { Vec::new() };
    let counterparts = Counterparts::find(setup, &table.unit_types, &attached, &placed);

    let mut kinds = landscapes(game, &board, &attached, &players);
    if counterparts.has_factories {
        leave_building_to_factories(setup, &mut kinds);
    }
    let terrain = table.terrain(context, &board, &kinds, &counterparts);
    let positions = centres::read(context, &board);
    let mut outlines = polygons::read(context, &board);

    let mut ids = Ids::default();
    let territories = board.territories.iter().enumerate().map(|(at, territory)| Territory {
        id: ids.coin(territory.name, "territory"),
        name: Some(kept(territory.name)),
        terrain: terrain[at],
        value: attached.territories[at].production,
        position: positions[at],
        outline: std::mem::take(&mut outlines[at]),
        borders: territory.borders.clone(),
    });
    let mut map = TerritoryMap { territories: territories.collect() };
    let mut powers =
        powers::powers(context, players, &attached, &Relations::read(game, &attached), &mut map, map_forces)?;
    if map_forces {
        let mut omissions = Omissions::default();
        forces::place(setup, &placed, &counterparts, &mut map, &mut powers, &mut omissions);
        money::pay(game, setup, &mut powers, &mut omissions)?;
        counterparts.report(context);
        omissions.report(context, game);
        if powers.iter().all(|power| power.forces.as_ref().is_none_or(Vec::is_empty)) {
            context.warn("The map places no unit that the game has, so each faction gets the game's usual ones.");
            powers.iter_mut().for_each(|power| power.forces = None);
        }
    }
    Ok(map.into_scenario(setup, &powers))
}

/// A map that places its factories means them to be the only ones, though the game's word for a capital or a keep may
/// be the same.
fn leave_building_to_factories(setup: &Setup, kinds: &mut [Landscape]) {
    let is_factory = |kind: &Landscape| kind.is_settlement() && setup.words(*kind) == setup.words(Landscape::Factory);
    kinds.iter_mut().filter(|kind| is_factory(kind)).for_each(|kind| *kind = Landscape::Open);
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
