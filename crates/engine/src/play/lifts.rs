//! What a carrier could do now, judged by the same checks as the orders themselves.

use crate::model::{Place, UnitId};
use crate::state::Lens;

/// A hook for a way of carrying units.
pub(crate) trait Carrier: Send + Sync {
    fn lifts(&self, lens: Lens<'_>, carrier: UnitId) -> Vec<Lift>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum LiftKind {
    Load,
    Unload,
    /// Unloading against an enemy.
    Assault,
    Airlift,
    Airdrop,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lift {
    pub kind: LiftKind,
    pub passenger: UnitId,
    /// Where the passenger can be put, sorted; for loading, the carrier's place.
    pub places: Vec<Place>,
}

impl Lift {
    /// Nothing, if there are no places.
    pub(crate) fn to(kind: LiftKind, passenger: UnitId, places: impl IntoIterator<Item = Place>) -> Option<Self> {
        let mut places = Vec::from_iter(places);
        places.sort_unstable();
        (!places.is_empty()).then_some(Self { kind, passenger, places })
    }
}

/// By passenger: those that could be picked up, and then those that are aboard.
pub fn lifts(lens: Lens<'_>, carrier: UnitId) -> Vec<Lift> {
    let mut lifts: Vec<_> = lens.rules().all::<dyn Carrier>().iter().flat_map(|way| way.lifts(lens, carrier)).collect();
    lifts.sort_by_key(|lift| {
        let passenger = lens.world().unit(lift.passenger);
        (passenger.carrier.is_some(), &passenger.id, lift.kind)
    });
    lifts
}
