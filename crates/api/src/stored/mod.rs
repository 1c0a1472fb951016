//! Events and worlds as the log and its snapshots hold them.

mod events;
mod snapshot;

use daymarch_engine::fog::Sighting;
use daymarch_engine::rules::{PaceId, TroopId};
use daymarch_engine::world::{Standing, Troops};
use daymarch_engine::{FactionId, Place, UnitId};
use prost::Message;
use tonic::Status;

use crate::internal::standing::Order;
use crate::{Failure, internal};

/// Decodes what a service stored or sent.
pub fn decode<M: Message + Default>(bytes: impl prost::bytes::Buf) -> Result<M, Status> {
    M::decode(bytes).map_err(|error| Failure::Damaged.because(format_args!("A record cannot be read: {error}")))
}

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

impl From<&Troops> for internal::Troops {
    fn from(troops: &Troops) -> Self {
        Self { pairs: troops.iter().flat_map(|(troop, count)| [troop.0.into(), count]).collect() }
    }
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

impl From<&[Sighting]> for internal::Sightings {
    fn from(sightings: &[Sighting]) -> Self {
        Self {
            observers: sightings.iter().map(|sighting| sighting.observer.0).collect(),
            targets: sightings.iter().map(|sighting| sighting.target.0).collect(),
            seen_back: sightings.iter().map(|sighting| sighting.seen_back).collect(),
        }
    }
}

fn sightings(stored: Option<internal::Sightings>) -> std::sync::Arc<[Sighting]> {
    let internal::Sightings { observers, targets, seen_back } = stored.unwrap_or_default();
    let sighting =
        |((observer, target), seen_back)| Sighting { observer: UnitId(observer), target: UnitId(target), seen_back };
    observers.into_iter().zip(targets).zip(seen_back).map(sighting).collect()
}

impl From<Standing> for internal::Standing {
    fn from(standing: Standing) -> Self {
        match standing {
            Standing::Move { to, pace } => {
                Self { order: Some(Order::MoveTo(to.0)), pace: pace.map(|pace| pace.0.into()) }
            }
            Standing::Pursue { target } => Self { order: Some(Order::Pursue(target.0)), pace: None },
        }
    }
}

fn standing(stored: internal::Standing) -> Option<Standing> {
    Some(match stored.order? {
        Order::MoveTo(to) => Standing::Move { to: Place(to), pace: stored.pace.map(|pace| PaceId(pace as u8)) },
        Order::Pursue(target) => Standing::Pursue { target: UnitId(target) },
    })
}

impl internal::Cursor {
    /// Whether it is this entry. With no digest to go by, the number must do.
    pub fn is(&self, entry: &internal::EntryHeader) -> bool {
        self.sequence == entry.sequence && (self.digest.is_empty() || self.digest == entry.digest)
    }
}
