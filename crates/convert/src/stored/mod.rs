//! Events and worlds as the log and its snapshots hold them.

mod battles;
mod events;
mod snapshot;

use daymarch_api::internal::standing::Order;
use daymarch_api::{Failure, internal};
use daymarch_engine::model::{Colour, Notes, PaceId, Sighting, Standing, TroopId, Troops};
use daymarch_engine::{FactionId, Place, UnitId};
use tonic::Status;

pub use self::events::{restore_event, store_event, store_roll};
pub use self::snapshot::{restore_world, store_world};

fn unknown(what: &str, word: &str) -> Status {
    Failure::Damaged
        .because(format_args!("A record has the unknown {what} `{word}`; a newer Daymarch may have written it."))
}

fn word<T: Copy>(what: &str, words: &[(&str, T)], word: &str) -> Result<T, Status> {
    words.iter().find(|(known, _)| *known == word).map(|(_, value)| *value).ok_or_else(|| unknown(what, word))
}

fn faction(id: u32) -> FactionId {
    FactionId(id as u16)
}

fn store_troops(troops: &Troops) -> internal::Troops {
    internal::Troops { pairs: troops.iter().flat_map(|(troop, count)| [troop.0.into(), count]).collect() }
}

fn troops(stored: Option<internal::Troops>) -> Troops {
    stored
        .unwrap_or_default()
        .pairs
        .as_chunks()
        .0
        .iter()
        .map(|&[troop, count]| (TroopId(troop as u16), count))
        .collect()
}

fn store_notes(notes: &Notes) -> internal::Notes {
    internal::Notes { note: notes.note().into(), secret: notes.secret().into() }
}

fn notes(stored: Option<internal::Notes>) -> Notes {
    stored.map_or(Notes::NONE, |internal::Notes { note, secret }| Notes::new(&note, &secret))
}

fn store_colour(colour: Option<Colour>) -> Vec<u8> {
    colour.map(|Colour(channels)| channels.into()).unwrap_or_default()
}

fn colour(stored: &[u8]) -> Option<Colour> {
    stored.try_into().ok().map(Colour)
}

fn store_sightings(sightings: &[Sighting]) -> internal::Sightings {
    internal::Sightings {
        observers: sightings.iter().map(|sighting| sighting.observer.0).collect(),
        targets: sightings.iter().map(|sighting| sighting.target.0).collect(),
        seen_back: sightings.iter().map(|sighting| sighting.seen_back).collect(),
    }
}

fn sightings(stored: Option<internal::Sightings>) -> std::sync::Arc<[Sighting]> {
    let internal::Sightings { observers, targets, seen_back } = stored.unwrap_or_default();
    let sighting =
        |((observer, target), seen_back)| Sighting { observer: UnitId(observer), target: UnitId(target), seen_back };
    observers.into_iter().zip(targets).zip(seen_back).map(sighting).collect()
}

fn store_standing(standing: Standing) -> internal::Standing {
    match standing {
        Standing::Move { to, pace } => {
            internal::Standing { order: Some(Order::MoveTo(to.0)), pace: pace.map(|pace| pace.0.into()) }
        }
        Standing::Pursue { target } => internal::Standing { order: Some(Order::Pursue(target.0)), pace: None },
    }
}

fn standing(stored: internal::Standing) -> Option<Standing> {
    Some(match stored.order? {
        Order::MoveTo(to) => Standing::Move { to: Place(to), pace: stored.pace.map(|pace| PaceId(pace as u8)) },
        Order::Pursue(target) => Standing::Pursue { target: UnitId(target) },
    })
}
