//! Choosing a faction's units, and spreading them over its land and along its coast.

use daymarch_engine::Place;

use super::setup::{Detachment, Recruit, Setup};

/// A unit, and where it starts.
pub(crate) struct Placement<'s> {
    pub at: Place,
    pub recruit: &'s Recruit,
    /// Its carrier, by its position among the faction's units.
    pub aboard: Option<usize>,
}

/// A place on the coast, and the water beside it.
pub(crate) struct Berth {
    pub quay: Place,
    pub water: Place,
}

pub(crate) struct Deployment<'s> {
    setup: &'s Setup,
    /// How many units stand in each cell so far.
    standing: Vec<u32>,
}

impl<'s> Deployment<'s> {
    pub fn new(setup: &'s Setup, cells: usize) -> Self {
        Self { setup, standing: vec![0; cells] }
    }

    /// Exactly `quota` units, if the sites can hold so many. The first stands at the first site.
    pub fn raise(&mut self, quota: usize, sites: &[Place], berths: &[Berth]) -> Vec<Placement<'s>> {
        let plan = self.plan(quota, !berths.is_empty());
        let fleets = plan.iter().filter(|detachment| !detachment.afloat.is_empty()).count();
        let (mut inland, mut coast) = (evenly(sites, plan.len() - fleets), evenly(berths, fleets));
        let mut units = Vec::with_capacity(quota);
        for Detachment { ashore, afloat } in plan {
            let spot = match afloat[..] {
                [] => inland.next().map(|site| (*site, *site)),
                _ => coast.next().map(|berth| (berth.quay, berth.water)),
            };
            if let Some((land, water)) = spot
                && self.room(land) >= ashore.len()
                && self.room(water) >= afloat.len()
            {
                units.extend(ashore.iter().map(|recruit| self.post(recruit, land)));
                units.extend(afloat.iter().map(|recruit| self.post(recruit, water)));
            }
        }

        // In a crowded region, single units make up for the detachments that found no room.
        for site in sites {
            while units.len() < quota && self.room(*site) > 0 {
                units.push(self.post(self.setup.mainstay(), *site));
            }
        }
        units
    }

    /// A single unit for each of the sites that has none.
    pub fn garrison(&mut self, sites: &[Place]) -> Vec<Placement<'s>> {
        let empty: Vec<_> = sites.iter().filter(|site| self.standing[site.index()] == 0).collect();
        empty.into_iter().map(|site| self.post(self.setup.mainstay(), *site)).collect()
    }

    /// The game's detachments in turn, less those that would pass the quota or have no water.
    fn plan(&self, quota: usize, has_coast: bool) -> Vec<&'s Detachment> {
        let (mut plan, mut wanted) = (Vec::new(), quota);
        for detachment in self.setup.detachments.iter().cycle() {
            if wanted == 0 {
                break;
            }
            if detachment.size() <= wanted && (has_coast || detachment.afloat.is_empty()) {
                wanted -= detachment.size();
                plan.push(detachment);
            }
        }
        plan
    }

    fn room(&self, place: Place) -> usize {
        self.setup.stack() - self.standing[place.index()] as usize
    }

    pub fn post(&mut self, recruit: &'s Recruit, at: Place) -> Placement<'s> {
        self.standing[at.index()] += 1;
        Placement { at, recruit, aboard: None }
    }
}

/// So many of the items, at even intervals, and with repeats if there are too few.
fn evenly<T>(items: &[T], count: usize) -> impl Iterator<Item = &T> {
    (0..count).filter_map(move |pick| items.get(pick * items.len() / count))
}
