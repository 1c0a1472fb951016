//! What a faction knows that matters to its plan, gathered in one pass over the known world.

use std::collections::BTreeMap;

use smallvec::SmallVec;

use super::force::{Arm, Foe, Force};
use super::leads::Leads;

use daymarch_engine::mechanics::airlift::Airlift;
use daymarch_engine::mechanics::conquest::Conquest;
use daymarch_engine::mechanics::defeat::Defeat;
use daymarch_engine::mechanics::occupation::Occupation;
use daymarch_engine::model::{Relation, Situation, Words};
use daymarch_engine::{FactionId, Lens, Place, UnitId};

/// How near a foe a unit must be to count as opposing it.
const SUPPORT: u32 = 3;
/// How much nearer bare enemy ground must be, to be preferred to an enemy or a settlement.
const BARE_GROUND: u32 = 6;

pub(super) struct Overview {
    foes: BTreeMap<Place, Foe>,
    /// For each place, the foes that are next to it.
    beside: BTreeMap<Place, SmallVec<[Place; 2]>>,
    /// Enemies on land, and settlements that can be taken from them by marching in.
    fronts: Landmarks,
    /// Other ground that can be taken from them so.
    marches: Landmarks,
    /// The faction's own settlements.
    pub homes: Landmarks,
    /// A faction at peace has none, and stays where it is.
    leads: Option<Leads>,
}

impl Overview {
    pub fn new(lens: Lens<'_>, faction: FactionId) -> Self {
        let (world, board) = (lens.world(), lens.board());
        let (mut foes, mut beside) = (BTreeMap::new(), BTreeMap::<_, SmallVec<_>>::new());
        let [mut fronts, mut marches, mut homes, mut hinterlands] = [const { Vec::new() }; 4];
        let has_cities = lens.rules().get::<Occupation>().is_some_and(|rules| rules.cities != Words::NONE);
        let only_settlements_fall = has_cities || lens.rules().get::<Conquest>().is_some();
        for place in lens.known_places() {
            match (lens.tenure(faction, place), is_settlement(lens, place)) {
                (Relation::Own, true) => homes.push(place),
                (Relation::Enemy, true) => fronts.push(place),
                (Relation::Nobody, true) if only_settlements_fall => fronts.push(place),
                (Relation::Enemy, false) if only_settlements_fall => hinterlands.push(place),
                (Relation::Enemy, false) => marches.push(place),
                _ => {}
            }
            let enemies = || lens.enemies_at(faction, place);
            if enemies().next().is_none() {
                continue;
            }
            let near = board.disc(place, SUPPORT).into_iter().flat_map(|(at, _)| lens.standing(at));
            let ours: Force = near.filter(|(_, unit)| unit.faction == faction).map(|(id, _)| Force::of(lens, id)).sum();
            let force = enemies().map(|enemy| Force::of(lens, enemy)).sum();
            foes.insert(place, Foe { force, opposed_by: ours.attack });
            board.neighbours(place).for_each(|next| beside.entry(next).or_default().push(place));
            if enemies().any(|enemy| Arm::of(lens, enemy) != Arm::Fleet) {
                fronts.push(place);
            }
        }

        let camps: Vec<_> = world.units_of(faction).map(|unit| world.unit(unit).at).collect();
        let at_war = world.factions().any(|other| world.are_enemies(faction, other));
        let leads = at_war.then(|| Leads::guess(lens, if homes.is_empty() { &camps } else { &homes }, &hinterlands));
        let [fronts, marches, homes] = [fronts, marches, homes].map(Landmarks::new);
        Self { foes, beside, fronts, marches, homes, leads }
    }

    pub fn foe(&self, at: Place) -> Option<&Foe> {
        self.foes.get(&at)
    }

    pub fn foes_beside(&self, place: Place) -> impl Iterator<Item = (Place, &Foe)> {
        self.beside.get(&place).into_iter().flatten().map(|at| (*at, &self.foes[at]))
    }

    /// Whether a force would be next to an enemy that it should avoid.
    pub fn is_dangerous(&self, place: Place, force: Force) -> bool {
        self.foes_beside(place).any(|(_, foe)| foe.threatens(force))
    }

    /// Where a unit is headed in the long run: for the enemy, or for where one may be.
    pub fn goal(&self, lens: Lens<'_>, unit: UnitId) -> Place {
        let unit = lens.world().unit(unit);
        let weighed = [(&self.fronts, 0), (&self.marches, BARE_GROUND)].into_iter().filter_map(|(landmarks, extra)| {
            let place = landmarks.nearest(lens, unit.at)?;
            Some((lens.board().distance(unit.at, place).saturating_add(extra), place))
        });
        weighed.min().map(|(_, place)| place).or_else(|| self.leads.as_ref()?.of(&unit.id)).unwrap_or(unit.at)
    }
}

/// Whether a known place is one that the mechanics make worth holding.
pub(super) fn is_settlement(lens: Lens<'_>, place: Place) -> bool {
    let (rules, terrain) = (lens.rules(), lens.board().terrain(place));
    let held = Situation { terrain, owner: Relation::Own, ..Situation::of(Default::default()) };
    rules.get::<Conquest>().is_some_and(|rules| terrain.meets(rules.settlements))
        || rules.get::<Occupation>().is_some_and(|rules| terrain.meets(rules.cities))
        || rules.get::<Defeat>().is_some_and(|rules| terrain.meets(rules.bases))
        || rules.get::<Airlift>().is_some_and(|rules| rules.lands.holds(&held))
}

/// Places to steer by from afar: an even sample, few enough for every unit to look through.
pub(super) struct Landmarks(Vec<Place>);

impl Landmarks {
    const MOST: usize = 256;

    fn new(places: Vec<Place>) -> Self {
        let stride = places.len().div_ceil(Self::MOST).max(1);
        Self(places.into_iter().step_by(stride).collect())
    }

    pub fn iter(&self) -> impl Iterator<Item = Place> {
        self.0.iter().copied()
    }

    pub fn nearest(&self, lens: Lens<'_>, from: Place) -> Option<Place> {
        self.iter().min_by_key(|place| (lens.board().distance(from, *place), *place))
    }
}
