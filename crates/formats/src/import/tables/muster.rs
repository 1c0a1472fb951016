//! Factions and units for sheets that have no forces, so that a bare map can be played.

use std::collections::BTreeSet;

use daymarch_engine::Place;
use daymarch_engine::model::Stance;

use super::remarks::Remarks;
use crate::draft::{Deployment, Setup, Territory, TerritoryMap, faction_id};
use crate::import::starts;
use crate::position::{Entry, Force, Origin, Position, Post, Side};

pub(super) fn muster(position: &mut Position<'_>, setup: &Setup, remarks: &Remarks) {
    let origin = Origin { line: 0, ..position.settings.origin.clone() };
    if position.places.iter().all(|site| site.owner.is_none()) {
        if position.grid.is_some() {
            return remarks.defect(&origin, "Nothing says where the factions start. Give them forces, or places.");
        }
        settle(position, setup, &origin);
        remarks.warn(&origin, "No territory has an owner, so each faction is given one, far from the others.");
    }
    remarks.warn(&origin, "There is no sheet of forces, so each faction gets the game's starting units on its land.");

    let mut holdings = vec![Vec::new(); position.factions.len()];
    for (place, site) in (0..).map(Place).zip(&position.places).filter(|(_, site)| !site.terrain.meets(setup.unfit)) {
        site.owner.into_iter().for_each(|owner| holdings[owner].push(place));
    }
    let mut deployment = Deployment::new(setup, position.places.len());
    for (faction, sites) in holdings.iter().enumerate() {
        let mut units = deployment.raise(setup.starting_units, sites, &[]);
        if setup.garrisoned {
            units.extend(deployment.garrison(sites));
        }
        for unit in units {
            let id = (position.units.len() + 1).to_string();
            let entry = Entry { origin: origin.clone(), id, traits: unit.recruit.traits, ..Entry::default() };
            let (post, troops) = (Post::At(unit.at.index()), unit.recruit.troops.clone());
            position.units.push(Force { entry, faction, post, troops, arrives: None });
        }
    }
}

/// Gives each faction a territory. If there are none, it makes a few that are all at war.
fn settle(position: &mut Position<'_>, setup: &Setup, origin: &Origin) {
    let mut borders = vec![BTreeSet::new(); position.places.len()];
    for (here, site) in position.places.iter().enumerate() {
        for &there in &site.borders {
            borders[here].insert(Place(there as u32));
            borders[there].insert(Place(here as u32));
        }
    }
    let territories = position.places.iter().zip(borders).map(|(site, borders)| Territory {
        terrain: site.terrain,
        borders,
        ..Territory::default()
    });
    let map = TerritoryMap { territories: territories.collect() };
    if position.factions.is_empty() {
        let count = starts::factions_for(&map, setup);
        position.factions.extend((0..count).map(|own| Side {
            entry: Entry {
                origin: origin.clone(),
                id: faction_id(own),
                values: setup.faction_values.clone(),
                ..Entry::default()
            },
            stances: (0..count).filter(|other| *other != own).map(|other| (other, Stance::War)).collect(),
            ..Side::default()
        }));
    }
    let capitals = starts::spread_over(&map, setup, &BTreeSet::new(), position.factions.len());
    (0..).zip(capitals).for_each(|(faction, capital)| position.places[capital.index()].owner = Some(faction));
}
