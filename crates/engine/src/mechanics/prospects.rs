//! The battles that orders would bring about, if the enemies in sight stayed where they are. It is no mechanic, but
//! knows the triggers.

use super::attack::ATTACK;
use super::carriage::UNLOAD;
use super::encounters::Encounters;
use super::odds::Matchup;
use super::pitched::Pitched;
use super::prelude::*;

pub type Prospect = (BattleKind, Matchup);

/// Those of an order that has not been refused. `lens` is its faction's, on the world that the faction expects after
/// all of its orders.
pub fn of_order(lens: Lens<'_>, order: &Order) -> Vec<Prospect> {
    let own = |unit: &Ref| lens.own_unit(unit).ok();
    let passenger = order.references(|slot| matches!(slot, Slot::Partner(_))).next();
    let Some(unit) = passenger.or(order.unit.as_ref()).and_then(own) else { return Vec::new() };
    let (here, place) = (lens.world().unit(unit), |slot| lens.find_place(order.maybe_reference(slot)?).ok());
    if order.verb == ATTACK {
        let mut attackers = vec![unit];
        for partner in order.references_in("with").iter().filter_map(own) {
            attackers.extend(Some(partner).filter(|partner| !attackers.contains(partner)));
        }
        let break_off = order.maybe_number("break_off").map(i64::cast_unsigned);
        Vec::from_iter(place("at").map(|at| (BattleKind::Attack, Matchup { attackers, at, break_off })))
    } else if order.verb == UNLOAD && here.carrier.is_some() {
        let matchup = Matchup { attackers: vec![unit], at: place("to").unwrap_or(here.at), break_off: None };
        let storms = lens.rules().features.started.contains(&BattleKind::Assault);
        Vec::from_iter(storms.then_some((BattleKind::Assault, matchup)))
    } else {
        of_position(lens, unit)
    }
}

/// Those that a unit would start by staying where it is, with the others of its faction that touch the same enemy.
pub fn of_position(lens: Lens<'_>, unit: UnitId) -> Vec<Prospect> {
    let (world, own, encounters) = (lens.world(), lens.world().unit(unit), lens.rules().get::<Encounters>());
    let prospect = |(at, distance): (Place, u32)| {
        let theirs = all_troops(world, lens.enemies_at(own.faction, at));
        let joins = |id: &UnitId| {
            let friend = world.unit(*id);
            friend.faction == own.faction && are_in_touch(lens, (&friend.troops, friend.at), (&theirs, at))
        };
        let (kind, range, started_by) = match distance == 0 && lens.rules().has(Pitched::KEY) {
            true => (BattleKind::Skirmish, 0, None),
            false => encounters.map(|rules| (BattleKind::Encounter, rules.range, rules.started_by.as_ref()))?,
        };
        let first = Some(unit).filter(joins)?;
        let near = lens.board().disc(at, range).into_iter().flat_map(|(place, _)| world.standing(place));
        let attackers = [vec![first], world.by_id(near.filter(|other| *other != first).filter(joins))].concat();
        let is_willing = started_by.is_none_or(|who| attackers.iter().any(|unit| Profile::of(world, *unit).is(who)));
        is_willing.then_some((kind, Matchup { attackers, at, break_off: None }))
    };
    let around = lens.board().disc(own.at, encounters.map_or(0, |rules| rules.range)).into_iter();
    around.filter(|(at, _)| own.carrier.is_none() && lens.sees_enemy(own.faction, *at)).filter_map(prospect).collect()
}
