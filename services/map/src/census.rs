//! What a gazette is written from: the orchestrator compares each turn's census with the last.

use daymarch_api::internal::Census;
use daymarch_api::internal::census::{Base, Faction};
use daymarch_convert::shown::Ranking;
use daymarch_engine::mechanics::defeat::{Defeat, is_out};
use daymarch_engine::model::Words;
use daymarch_engine::{Lens, World};

pub fn of_factions(world: &World) -> Census {
    let factions = world.factions().map(|id| {
        let faction = world.faction(id);
        let (out, removed) = (is_out(world, id), faction.is_removed);
        Faction { id: faction.id.to_string(), name: faction.name.clone(), out, removed }
    });
    Census { factions: factions.collect(), has_fog: world.has_fog(), ..Census::default() }
}

pub fn take(world: &World) -> Census {
    let (board, words) = (world.board(), world.rules().get::<Defeat>().map_or(Words::NONE, |defeat| defeat.bases));
    let bases = board.places().filter(|place| board.terrain(*place).meets(words)).filter_map(|place| {
        Some((board.name(place).into(), Base { title: board.title(place).into(), owner: world.owner(place)?.0.into() }))
    });
    let wars = world.factions().flat_map(|one| {
        world
            .enemies(one)
            .iter()
            .filter(move |other| one < **other)
            .flat_map(move |other| [one.0.into(), u32::from(other.0)])
    });
    let standings = Ranking::of(world).all(Lens::truth(world));
    Census { wars: wars.collect(), bases: bases.collect(), standings, ..of_factions(world) }
}
