//! Who learns of an event, and how much of it. No match has a default, so each new fact must be decided.

#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

use smallvec::{SmallVec, smallvec};

use super::lens::Lens;
use super::world::World;
use crate::model::{Event, Fact, FactionId, Place, UnitId};

/// What one faction learns.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Notice<'e> {
    /// The whole event: it befell the faction, its units or its land.
    Whole(&'e Event),
    /// A foreign unit passed through these places, and perhaps others that were not in sight.
    Passing { unit: UnitId, places: Vec<Place> },
}

/// Projects an event through the fog of the world that it is about to be applied to.
pub fn witnesses<'e>(world: &World, event: &'e Event) -> Vec<(FactionId, Notice<'e>)> {
    let owner = |unit: UnitId| world.unit(unit).faction;
    let mut told: SmallVec<[FactionId; 8]> = match &event.fact {
        Fact::Moved { unit, .. }
        | Fact::Boarded { unit, .. }
        | Fact::Lost { unit, .. }
        | Fact::Split { unit, .. }
        | Fact::Merged { unit, .. }
        | Fact::ValueSet { unit, .. }
        | Fact::TraitsSet { unit, .. }
        | Fact::Grouped { unit, .. }
        | Fact::Cornered { unit, .. }
        | Fact::Reinforced { unit, .. }
        | Fact::StandingSet { unit, .. }
        | Fact::Placed { unit, .. }
        | Fact::Named { unit, .. }
        | Fact::Renamed { unit, .. }
        | Fact::Noted { unit } => smallvec![owner(*unit)],
        Fact::UnitAdded(unit) => smallvec![unit.faction],
        Fact::Reassigned { unit, faction, .. } => smallvec![owner(*unit), *faction],
        // ALL-9: however they came to fight.
        Fact::Fought(battle) => battle.fighters().map(|fighter| owner(fighter.unit)).collect(),
        Fact::PutOff(battle) => battle.engagement.units().map(owner).collect(),
        Fact::Resumed { at } => {
            world.waiting_at(*at).into_iter().flat_map(|battle| battle.engagement.units()).map(owner).collect()
        }

        Fact::Captured { place, faction } => world.owner(*place).into_iter().chain([*faction]).collect(),
        Fact::Abandoned { place } | Fact::Valued { place, .. } => world.owner(*place).into_iter().collect(),
        Fact::PlaceValueSet { place, .. } => {
            world.factions_at(*place).iter().copied().chain(world.owner(*place)).collect()
        }
        Fact::TerrainSet { places, .. } => places.first().and_then(|place| world.owner(*place)).into_iter().collect(),
        Fact::BorderSet { between, .. } | Fact::Adjoined { between, .. } => {
            let knows_both = |faction: &FactionId| between.iter().all(|end| Lens::of(world, *faction).knows(*end));
            between.iter().filter_map(|end| world.owner(*end)).filter(knows_both).collect()
        }

        Fact::Raised { faction, .. }
        | Fact::FactionValueSet { faction, .. }
        | Fact::Protected { faction, .. }
        | Fact::FactionTraitsSet { faction, .. } => {
            smallvec![*faction]
        }
        Fact::Declared { faction, toward, .. } => smallvec![*faction, *toward],
        Fact::Shared { faction, with, .. } => smallvec![*faction, *with],
        Fact::Paid { faction, to, .. } => smallvec![*faction, *to],
        Fact::FactionNamed { .. } | Fact::FactionRemoved { .. } | Fact::Revised(_) | Fact::TurnEnded => {
            world.factions().collect()
        }

        // Bookkeeping, and what shows in a faction's view by itself.
        Fact::Spent { .. }
        | Fact::Paced { .. }
        | Fact::Tallied { .. }
        | Fact::Met { .. }
        | Fact::Halted { .. }
        | Fact::Attacked { .. }
        | Fact::LossesChosen { .. }
        | Fact::Rescouted { .. }
        | Fact::AssaultBegan { .. }
        | Fact::AssaultEnded { .. }
        | Fact::Settled { .. }
        | Fact::Looked { .. }
        | Fact::UnitAnnotated { .. }
        | Fact::PlaceAnnotated { .. }
        | Fact::Positioned { .. }
        | Fact::Coloured { .. }
        | Fact::HeldBack { .. }
        | Fact::Scouted { .. }
        | Fact::Briefed { .. }
        | Fact::FactionAdded(_) => SmallVec::new(),
    };
    told.sort_unstable();
    told.dedup();
    let mut notices: Vec<_> = told.into_iter().map(|faction| (faction, Notice::Whole(event))).collect();

    // Sealed marches have no onlookers, and scouts report only on where a march has ended.
    if let Fact::Moved { unit, from, path, .. } = &event.fact
        && world.rules().turn.mode.is_live()
        && !(world.has_fog() && world.rules().features.reported_units)
    {
        // Cargo is hidden, so its way begins where it is set down.
        let start = world.unit(*unit).carrier.is_none().then_some(from);
        let mut onlookers: Vec<_> = match world.has_fog() {
            true => start.into_iter().chain(path).flat_map(|place| world.explorers(*place)).copied().collect(),
            false => world.factions().collect(),
        };
        onlookers.sort_unstable();
        onlookers.dedup();
        for faction in onlookers.into_iter().filter(|faction| *faction != owner(*unit)) {
            let lens = Lens::of(world, faction);
            let places: Vec<_> = start.into_iter().chain(path).copied().filter(|place| lens.sees(*place)).collect();
            if !places.is_empty() {
                notices.push((faction, Notice::Passing { unit: *unit, places }));
            }
        }
    }
    notices
}
