//! What people call the things that the API gives by id.

use daymarch_api::v1::battle::Fighter;
use daymarch_api::v1::{Battle, Faction, Place, Unit};
use rustc_hash::FxHashMap;

/// The names that a reader has been shown. Anything else is called by its id.
#[derive(Default)]
pub struct Names {
    factions: FxHashMap<String, String>,
    places: FxHashMap<String, String>,
    units: FxHashMap<String, String>,
}

/// The name, or else the id.
pub fn called<'n>(name: &'n str, id: &'n str) -> &'n str {
    if name.is_empty() { id } else { name }
}

impl Names {
    pub fn of(factions: &[Faction], places: &[Place], units: &[Unit]) -> Self {
        let units = units.iter().map(|unit| (unit.id.clone(), unit.title.clone())).collect();
        let mut names = Self { units, ..Self::default() };
        names.learn(factions, places);
        names
    }

    pub fn learn(&mut self, factions: &[Faction], places: &[Place]) {
        self.factions.extend(factions.iter().map(|faction| (faction.id.clone(), faction.name.clone())));
        let territory = |place: &Place| Some((place.id.clone(), place.territory.as_ref()?.name.clone()));
        self.places.extend(places.iter().filter_map(territory));
    }

    /// Adds those who have fought, and are gone or out of sight.
    pub fn remember(&mut self, battle: &Battle) {
        for Fighter { unit, title, .. } in battle.attackers.iter().chain(&battle.defenders) {
            self.units.entry(unit.clone()).or_insert_with(|| title.clone());
        }
    }

    pub fn faction<'n>(&'n self, id: &'n str) -> &'n str {
        find(&self.factions, id)
    }

    pub fn place<'n>(&'n self, id: &'n str) -> &'n str {
        find(&self.places, id)
    }

    pub fn unit<'n>(&'n self, id: &'n str) -> &'n str {
        find(&self.units, id)
    }

    pub fn way<'n>(&'n self, places: &'n [String]) -> Vec<&'n str> {
        places.iter().map(|place| self.place(place)).collect()
    }
}

fn find<'n>(names: &'n FxHashMap<String, String>, id: &'n str) -> &'n str {
    names.get(id).map_or(id, |name| called(name, id))
}
