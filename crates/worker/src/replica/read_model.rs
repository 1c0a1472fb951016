//! What a service derives from the published log, and keeps in its own store.

use std::collections::BTreeMap;

use daymarch_api::internal::{Entry, EntryHeader};
use daymarch_chassis::Caller;
use daymarch_chassis::store::{Batch, Key, Reader, Rows, Table, Writer};
use daymarch_engine::state::{Notice, witnesses};
use daymarch_engine::{Event, Lens, World};
use prost::Message;
use tonic::Status;

use super::{LogEntry, Replica};

/// The entries of one job, which are published together.
pub struct Publication(pub(super) Vec<Entry>);

impl Publication {
    fn headers(&self) -> impl Iterator<Item = &EntryHeader> {
        self.0.iter().flat_map(|entry| &entry.header)
    }

    pub(super) fn first(&self) -> EntryHeader {
        self.headers().next().cloned().unwrap_or_default()
    }

    /// The entry that publishes it.
    pub fn last(&self) -> EntryHeader {
        self.headers().last().cloned().unwrap_or_default()
    }

    /// 0 unless it is a re-run.
    pub fn run(&self) -> u32 {
        self.headers().filter_map(|header| header.key).map(|key| key.run).max().unwrap_or(0)
    }

    pub(super) fn ends_turn(&self) -> bool {
        self.headers().any(|header| !header.hash.is_empty())
    }

    /// Decodes one at a time.
    pub fn entries(self) -> impl Iterator<Item = Result<LogEntry, Status>> {
        self.0.into_iter().map(LogEntry::try_from)
    }
}

/// Where a re-run has parted from the branch that a read model is on.
pub struct Fork {
    /// The last published entry that both have, and the turn that was open after it.
    pub sequence: u64,
    pub turn: u32,
    /// The id of each faction that either has had, and an empty one for the game master.
    pub readers: Vec<String>,
}

impl Fork {
    /// A world never loses a faction, so the branch that is `left` has all of them.
    pub(super) fn between(sequence: u64, common: &World, left: &World) -> Self {
        let factions = left.factions().map(|faction| left.faction(faction).id.to_string());
        Self { sequence, turn: common.turn(), readers: factions.chain([String::new()]).collect() }
    }
}

/// Removes the records whose keys start with `prefix`, from the key `first` on.
pub fn remove_from(rows: &mut Writer, table: &'static str, prefix: &Key, first: &Key) -> Result<(), Status> {
    let mut keys = Vec::new();
    rows.scan(table, prefix, first, usize::MAX, |key, _| {
        keys.push(Key::default().rest(key));
        Ok(())
    })?;
    keys.iter().try_for_each(|key| rows.remove(table, key))
}

/// A function of the published log: it can be deleted, and comes back the same.
pub trait ReadModel: Send + Sync {
    /// Its tables, whose keys all start with the campaign's id.
    fn tables(&self) -> Vec<&'static str>;

    /// What it keeps of a job, whose entries it must [replay](LogEntry::replay) on the world.
    fn record(&self, rows: &Reader, campaign: &str, job: Publication, world: &mut World) -> Result<Batch, Status>;

    /// Undoes all that it has recorded after a fork, at a cost that does not grow with what came before.
    fn rewind(&self, rows: &mut Writer, campaign: &str, fork: &Fork) -> Result<(), Status>;
}

/// A read model of some kind of event, by turn, for each faction that witnessed it and for the game master.
pub struct EventIndex<M> {
    pub table: Table<M>,
    /// A list of just this event, if it is of the kind. Lists are joined by merging.
    pub entry: fn(Lens<'_>, &Event) -> Option<M>,
}

impl<M: Message + Default + 'static> EventIndex<M> {
    /// The caller's part of one turn, or with 0 of all.
    pub async fn read(&self, replica: &Replica, caller: &Caller, turn: u32) -> Result<M, Status> {
        let campaign = caller.campaign()?;
        let (table, own) = (self.table.name, Key::of(&campaign.id).text(&caller.0.faction));
        let prefix = if turn == 0 { own } else { own.number(turn) };
        let lists = replica.read_model(campaign, caller.0.head, move |rows, _| {
            daymarch_api::decode(rows.encoded(table, &prefix, &prefix, usize::MAX)?.concat().as_slice())
        });
        lists.await
    }
}

impl<M: Message> ReadModel for EventIndex<M> {
    fn tables(&self) -> Vec<&'static str> {
        vec![self.table.name]
    }

    fn record(&self, _: &Reader, campaign: &str, job: Publication, world: &mut World) -> Result<Batch, Status> {
        let mut batch = Batch::default();
        job.entries().try_for_each(|entry| self.record_entry(&mut batch, campaign, &entry?, world)).map(|()| batch)
    }

    fn rewind(&self, rows: &mut Writer, campaign: &str, fork: &Fork) -> Result<(), Status> {
        fork.readers.iter().map(|reader| Key::of(campaign).text(reader)).try_for_each(|own| {
            remove_from(rows, self.table.name, &own, &own.clone().number(fork.turn).number(fork.sequence + 1))
        })
    }
}

impl<M: Message> EventIndex<M> {
    fn record_entry(
        &self,
        batch: &mut Batch,
        campaign: &str,
        entry: &LogEntry,
        world: &mut World,
    ) -> Result<(), Status> {
        let (turn, mut lists) = (world.turn(), BTreeMap::<_, Vec<u8>>::new());
        entry.replay(world, |world, event| {
            let Some(whole) = (self.entry)(Lens::truth(world), event) else { return };
            lists.entry(None).or_default().extend(whole.encode_to_vec());
            let told = witnesses(world, event).into_iter().filter(|(_, notice)| matches!(notice, Notice::Whole(_)));
            for (reader, _) in told {
                let item = (self.entry)(Lens::of(world, reader), event);
                lists.entry(Some(reader)).or_default().extend(item.iter().flat_map(M::encode_to_vec));
            }
        })?;
        for (reader, list) in lists {
            let reader = reader.map_or("", |faction| world.faction(faction).id.as_str());
            let key = Key::of(campaign).text(reader).number(turn).number(entry.header.sequence);
            batch.put_encoded(&self.table, key, &list);
        }
        Ok(())
    }
}
