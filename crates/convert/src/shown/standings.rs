//! The factions by rank.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use daymarch_api::v1;
use daymarch_engine::mechanics::building::Building;
use daymarch_engine::mechanics::defeat::{Defeat, is_out};
use daymarch_engine::model::Words;
use daymarch_engine::state::PlaceSet;
use daymarch_engine::{FactionId, Lens, Place, World};

/// Ranks the factions by what a lens shows of them. Who is out is no secret, since they lose their go.
pub struct Ranking {
    /// By faction.
    out: Vec<bool>,
    /// On a map that everyone knows under fog: the places that a faction may take for owned without having seen them.
    charted: PlaceSet,
}

impl Ranking {
    pub fn of(world: &World) -> Self {
        let charted = world.sparse().chart.as_ref().map(|chart| {
            let (mut charted, owned) = (PlaceSet::default(), |place: &Place| world.owner(*place).is_some());
            let places = world.board().places().filter(owned).chain(chart.old_owners.keys().copied());
            places.for_each(|place| charted.insert(place));
            charted
        });
        Self {
            out: world.factions().map(|faction| is_out(world, faction)).collect(),
            charted: charted.unwrap_or_default(),
        }
    }

    pub fn all(&self, lens: Lens<'_>) -> Vec<v1::Standing> {
        self.ranked(lens, lens.world().factions().map(|faction| (faction, v1::Standing::default())).collect())
    }

    /// Only the factions of which a place or a unit is known.
    pub fn known(&self, lens: Lens<'_>) -> Vec<v1::Standing> {
        self.ranked(lens, BTreeMap::new())
    }

    fn ranked(&self, lens: Lens<'_>, mut counts: BTreeMap<FactionId, v1::Standing>) -> Vec<v1::Standing> {
        let world = lens.world();
        let (board, building) = (lens.board(), lens.rules().get::<Building>());
        let bases = lens.rules().get::<Defeat>().map(|defeat| defeat.bases).filter(|bases| *bases != Words::NONE);
        let mut places = self.charted.clone();
        lens.explored_places().filter(|place| lens.owner(*place).is_some()).for_each(|place| places.insert(place));
        for (place, owner) in places.iter().filter_map(|place| Some((place, lens.owner(place)?))) {
            let count = counts.entry(owner).or_default();
            count.places += 1;
            count.bases = bases.map(|bases| count.bases() + u32::from(board.terrain(place).meets(bases)));
            count.income = building.map(|building| count.income() + building.revenue(board, place));
        }
        for unit in lens.units().into_iter().map(|unit| world.unit(unit)) {
            let count = counts.entry(unit.faction).or_default();
            count.units += 1;
            count.troops = count.troops.saturating_add(unit.troops.size());
        }
        counts.retain(|faction, _| !world.faction(*faction).is_removed);
        let standings = counts.into_iter().map(|(faction, count)| v1::Standing {
            faction: world.faction(faction).id.to_string(),
            name: world.faction(faction).name.clone(),
            out: self.out[faction.index()],
            partial: !lens.is_privy_to(faction),
            bases: bases.map(|_| count.bases()),
            income: building.map(|_| count.income()),
            ..count
        });
        let mut standings: Vec<_> = standings.collect();
        let merit = |one: &v1::Standing| (one.out, Reverse((one.places, one.troops)));
        standings.sort_by_key(merit);
        let mut rank = 1;
        for equals in standings.chunk_by_mut(|one, next| merit(one) == merit(next)) {
            equals.iter_mut().for_each(|one| one.rank = rank);
            rank += equals.len() as u32;
        }
        standings
    }
}
