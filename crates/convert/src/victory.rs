//! The conditions of victory, and what comes of them, as the API has them.

use daymarch_api::v1;
use daymarch_engine::{Lens, Place, Refusal, World};
use daymarch_formats::victory::{Ending, Victory};

use crate::orders::reference;

pub fn write(Victory { conquest, places, own, last_turn }: Victory) -> v1::Victory {
    v1::Victory { conquest, places, own, last_turn }
}

pub fn read(v1::Victory { conquest, places, own, last_turn }: v1::Victory) -> Victory {
    Victory { conquest, places, own, last_turn }
}

/// The places that `own` names.
pub fn key_places(world: &World, own: &[String]) -> Result<Vec<Place>, Refusal> {
    own.iter().map(|place| Lens::truth(world).find_place(&reference(place)?)).collect()
}

/// How the turn that has just ended ends the campaign, if it does.
pub fn ending(world: &World, victory: &Victory) -> Result<Option<v1::Ending>, Refusal> {
    Ok(victory.judge(world, &key_places(world, &victory.own)?).map(|Ending { winners, because }| {
        let winners = || winners.iter().map(|winner| world.faction(*winner));
        let has_names = winners().any(|winner| !winner.name.is_empty());
        v1::Ending {
            turn: world.turn() - 1,
            winners: winners().map(|winner| winner.id.to_string()).collect(),
            winner_names: winners().filter(|_| has_names).map(|winner| winner.title().into()).collect(),
            because,
        }
    }))
}
