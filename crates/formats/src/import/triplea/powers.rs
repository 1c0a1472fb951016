//! The factions that a game's players become: two at least, each with land.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use daymarch_engine::Place;

use super::attachments::Attachments;
use super::players::Player;
use super::relations::Relations;
use super::{kept, remark};
use crate::Defects;
use crate::draft::{Landscape, Power, Setup, TerritoryMap, faction_id};
use crate::import::Context;
use crate::import::naming::Ids;
use crate::import::starts::{self, FEWEST_FACTIONS};

#[derive(Clone, Default)]
struct Side<'x> {
    /// `None` for a faction that makes up the number.
    player: Option<&'x str>,
    /// The capital first.
    holds: Vec<Place>,
    /// Whether the map gave it no land.
    is_newcomer: bool,
}

/// With `map_forces`, a power that the map gives land has no forces yet.
pub(super) fn powers(
    context: &mut Context<'_>,
    players: Vec<Player<'_>>,
    attached: &Attachments,
    relations: &Relations<'_>,
    map: &mut TerritoryMap,
    map_forces: bool,
) -> Result<Vec<Power>, Defects> {
    let setup = context.setup;
    // Where one player plays against the machine, the machine's sides are the opponents.
    let is_solitaire = players.iter().filter(|player| !player.is_bystander).count() < FEWEST_FACTIONS;
    let (mut sides, mut bystanders, mut unowned) = (Vec::new(), Vec::new(), Vec::new());
    for Player { name, is_bystander, owns: mut holds } in players {
        let closed = Vec::from_iter(holds.extract_if(.., |place| map.at(*place).terrain.meets(setup.closed)));
        unowned.extend(closed.into_iter().filter(|place| map_forces && !is_bystander && map.at(*place).value > 0));
        holds.sort_by_key(|place| (Some(place) != attached.capitals.get(name), Reverse(map.at(*place).value)));
        if is_bystander && (!is_solitaire || holds.is_empty()) {
            bystanders.push(name);
        } else {
            sides.push(Side { player: Some(name), holds, is_newcomer: false });
        }
    }
    let fewest = if sides.is_empty() { starts::factions_for(map, setup) } else { FEWEST_FACTIONS };
    sides.resize(sides.len().max(fewest), Side::default());

    let owned = sides.iter().flat_map(|side| side.holds.iter().copied()).collect();
    settle(&mut sides, map, setup, &owned, usize::MAX);
    if sides.iter().filter(|side| !side.holds.is_empty()).count() < FEWEST_FACTIONS {
        // One side has all the land, and gives up the territory that is furthest from its capital.
        let capitals = sides.iter().filter_map(|side| side.holds.first().copied()).collect();
        settle(&mut sides, map, setup, &capitals, 1);
    }
    let (sides, landless): (Vec<_>, Vec<_>) = sides.into_iter().partition(|side| !side.holds.is_empty());
    if sides.len() < FEWEST_FACTIONS {
        return Err(context.refuse("The map has no room for two factions: it needs two territories of open land."));
    }
    let unowned = unowned.iter().filter_map(|place| map.at(*place).name.as_deref());
    remark(context, "Seas and impassable territories have no owner, so nobody is paid for", unowned);
    remark(context, "Players that take no part get no faction, and their land is neutral", bystanders);
    remark(context, "Players for which no land is left get no faction", landless.iter().filter_map(|side| side.player));

    let names: Vec<_> = sides.iter().map(|side| side.player).collect();
    let mut ids = Ids::default();
    let power = |(index, Side { player, holds, is_newcomer }): (usize, Side<'_>)| {
        let stance = |other: usize| player.zip(names[other]).map_or("war", |(a, b)| relations.between(a, b));
        let toward = |wanted| (0..names.len()).filter(|other| *other != index && stance(*other) == wanted).collect();
        let id = ids.coin(player.unwrap_or(&faction_id(index)), "side");
        let (values, forces) = (setup.faction_values.clone(), (map_forces && !is_newcomer).then(Vec::new));
        Power { id, name: player.map(kept), holds, allies: toward("allied"), enemies: toward("war"), values, forces }
    };
    Ok(sides.into_iter().enumerate().map(power).collect())
}

/// Gives a capital that is not `taken` to each side that has no land, or to the first so many.
fn settle(sides: &mut [Side<'_>], map: &mut TerritoryMap, setup: &Setup, taken: &BTreeSet<Place>, most: usize) {
    let landless: Vec<_> = (0..sides.len()).filter(|side| sides[*side].holds.is_empty()).take(most).collect();
    for (capital, side) in starts::spread_over(map, setup, taken, landless.len()).into_iter().zip(landless) {
        sides.iter_mut().for_each(|other| other.holds.retain(|place| *place != capital));
        sides[side].holds.push(capital);
        sides[side].is_newcomer = true;
        let terrain = &mut map.territories[capital.index()].terrain;
        *terrain = setup.cover(*terrain, Landscape::Capital);
    }
}
