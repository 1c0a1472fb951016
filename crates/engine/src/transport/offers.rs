//! What a carrier could do now, judged by the same checks as the orders themselves.

use super::airlift::Flight;
use super::carriage::{Shore, may_board, may_land};
use crate::{Lens, Place, UnitId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LiftKind {
    Load,
    Unload,
    /// Unloading against an enemy.
    Assault,
    Airlift,
    Airdrop,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Offer {
    pub kind: LiftKind,
    pub passenger: UnitId,
    /// Where the passenger can be put, sorted; for loading, the carrier's place.
    pub places: Vec<Place>,
}

pub fn offers(lens: Lens<'_>, carrier: UnitId) -> Vec<Offer> {
    let (world, own) = (lens.world(), lens.world().unit(carrier));
    let around: Vec<_> = lens.board().neighbours(own.at).chain([own.at]).collect();
    let mut offers = Vec::new();
    let mut offer = |kind, passenger, mut places: Vec<Place>| {
        places.sort_unstable();
        offers.extend((!places.is_empty()).then_some(Offer { kind, passenger, places }));
    };

    let nearby = around.iter().flat_map(|place| lens.standing(*place)).filter(|(_, unit)| unit.faction == own.faction);
    for passenger in world.by_id(nearby.map(|(id, _)| id)) {
        if may_board(lens, carrier, passenger).is_ok() {
            offer(LiftKind::Load, passenger, vec![own.at]);
        }
        if let Ok(flight) = Flight::new(lens, carrier, passenger) {
            for (kind, dropping) in [(LiftKind::Airlift, false), (LiftKind::Airdrop, true)] {
                offer(kind, passenger, flight.range().filter(|to| flight.berth(lens, *to, dropping).is_ok()).collect());
            }
        }
    }
    for passenger in world.by_id(world.cargo(carrier)) {
        let shores = around.iter().filter_map(|at| Some((*at, may_land(lens, carrier, passenger, *at).ok()?)));
        let (defended, clear): (Vec<_>, Vec<_>) = shores.partition(|(_, shore)| matches!(shore, Shore::Defended));
        for (kind, shores) in [(LiftKind::Unload, clear), (LiftKind::Assault, defended)] {
            offer(kind, passenger, shores.into_iter().map(|(at, _)| at).collect());
        }
    }
    offers
}
