//! The body of an entry. A turn's has half a million items, and every replica reads it.

use std::collections::BTreeSet;

use bytes::Bytes;
use daymarch_api::internal::{self, Entry, EntryBody, EntryHeader, Roll, Ruling};
use daymarch_api::{Failure, v1};
use daymarch_chassis::store::compression::{compress, decompress};
use daymarch_convert::{orders, shown, stored};
use daymarch_engine::{Event, Fact, FactionId, Verdict, World, model};
use prost::Message;
use tonic::Status;

/// An entry of the log, whose parts are decoded as they are asked for.
pub struct LogEntry {
    pub header: EntryHeader,
    body: EntryBody,
}

/// A `Ruling`, whose verdict is left as it is.
#[derive(Message)]
struct EncodedRuling {
    #[prost(uint32, tag = 1)]
    ordinal: u32,
    #[prost(bytes = "vec", optional, tag = 2)]
    verdict: Option<Vec<u8>>,
}

impl TryFrom<Entry> for LogEntry {
    type Error = Status;

    fn try_from(entry: Entry) -> Result<Self, Status> {
        Ok(Self { header: entry.header.unwrap_or_default(), body: daymarch_api::decode(entry.body)? })
    }
}

impl LogEntry {
    /// The body of a new entry.
    pub fn body(events: Vec<Event>, verdicts: Vec<Verdict>, rolls: Vec<model::Roll>) -> Bytes {
        let body = EntryBody {
            events: pack(events.into_iter().map(|event| stored::store_event(&event))),
            rulings: pack(verdicts.into_iter().map(orders::ruling)),
            rolls: pack(rolls.into_iter().map(stored::store_roll)),
        };
        body.encode_to_vec().into()
    }

    pub fn events(&self) -> Result<impl Iterator<Item = Result<Event, Status>>, Status> {
        Ok(unpack::<internal::Event>(&self.body.events)?.map(|event| stored::restore_event(event?)))
    }

    pub fn rulings(&self) -> Result<Vec<Ruling>, Status> {
        unpack(&self.body.rulings)?.collect()
    }

    /// The verdicts in the sequence of their orders, each still encoded.
    pub fn encoded_verdicts(&self) -> Result<impl Iterator<Item = Vec<u8>>, Status> {
        let mut rulings = unpack::<EncodedRuling>(&self.body.rulings)?.collect::<Result<Vec<_>, _>>()?;
        rulings.sort_by_key(|ruling| ruling.ordinal);
        Ok(rulings.into_iter().filter_map(|ruling| ruling.verdict))
    }

    pub fn rolls(&self) -> Result<Vec<Roll>, Status> {
        unpack(&self.body.rolls)?.collect()
    }

    /// Its rolls, each with the factions that are told of it. `world` is the one before the entry.
    pub fn told_rolls(&self, world: &World) -> Result<Vec<(BTreeSet<FactionId>, v1::Event)>, Status> {
        let rolls = self.rolls()?;
        if rolls.is_empty() {
            return Ok(Vec::new());
        }
        let is_battle =
            |event: &Result<Event, _>| !matches!(event, Ok(event) if !matches!(event.fact, Fact::Fought(_)));
        Ok(shown::rolls(world, &rolls, &self.events()?.filter(is_battle).collect::<Result<Vec<_>, _>>()?))
    }

    /// Applies the events, showing each with the world just before it.
    pub fn replay(&self, world: &mut World, mut see: impl FnMut(&World, &Event)) -> Result<(), Status> {
        for event in self.events()? {
            let event = event?;
            see(world, &event);
            world.apply(&event.fact);
        }
        Ok(())
    }
}

fn pack(items: impl Iterator<Item: Message>) -> Bytes {
    let mut list = Vec::new();
    // A vector always has room.
    items.for_each(|item| _ = item.encode_length_delimited(&mut list));
    if list.is_empty() { Bytes::new() } else { compress(&list).into() }
}

fn unpack<M: Message + Default>(packed: &[u8]) -> Result<impl Iterator<Item = Result<M, Status>> + use<M>, Status> {
    let (list, mut read) = (if packed.is_empty() { Vec::new() } else { decompress(packed)? }, 0);
    Ok(std::iter::from_fn(move || {
        let mut rest = Some(&list[read..]).filter(|rest| !rest.is_empty())?;
        let item = M::decode_length_delimited(&mut rest);
        read = list.len() - if item.is_ok() { rest.len() } else { 0 };
        Some(item.map_err(|error| Failure::Damaged.because(format_args!("An entry cannot be read: {error}"))))
    }))
}
