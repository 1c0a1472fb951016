//! The worlds that are in this process's memory. Services that run together make and hold each of them only once.
//!
//! A world is known by its entry's digest, which stands for its whole history. So none can be taken for another,
//! whichever log it came from.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock, Weak};

use bytes::Bytes;
use daymarch_api::Failure;
use daymarch_api::internal::log_item::Item;
use daymarch_api::internal::{Cursor, Entry, EntryHeader};
use daymarch_engine::World;
use parking_lot::Mutex;
use tonic::Status;

use super::{LogEntry, checkpoints};

static BY_CAMPAIGN: Mutex<BTreeMap<String, Weak<List>>> = Mutex::new(BTreeMap::new());

type List = Mutex<Vec<(Cursor, Weak<Shared>)>>;

#[derive(Default)]
struct Shared {
    world: OnceLock<World>,
    /// Locked by whoever is making the world, so that the others wait for it.
    making: Mutex<()>,
}

/// A world, and the entry of the log that it is the outcome of.
#[derive(Clone)]
pub(crate) struct Version {
    pub sequence: u64,
    pub digest: Bytes,
    pub world: World,
    /// Others can find the world for as long as some version has this.
    _shared: Arc<Shared>,
}

impl Version {
    fn of(Cursor { sequence, digest }: Cursor, shared: Arc<Shared>) -> Option<Self> {
        Some(Self { sequence, digest, world: shared.world.get()?.clone(), _shared: shared })
    }

    pub fn cursor(&self) -> Cursor {
        Cursor { sequence: self.sequence, digest: self.digest.clone() }
    }

    /// If nobody else has this version, the world can then be changed in place.
    pub fn into_world(self) -> World {
        self.world
    }

    /// The world, for an entry to be folded into it. No entry is folded into a world of another history.
    pub fn into_parent_of(self, entry: &EntryHeader) -> Result<World, Status> {
        let replaced = || Failure::Unavailable.because("The map's log has been replaced. Try again.");
        (entry.parent_digest == self.digest).then_some(self.world).ok_or_else(replaced)
    }
}

/// Those of one campaign. It keeps none of them in memory.
#[derive(Clone, Default)]
pub(super) struct Worlds(Arc<List>);

impl Worlds {
    pub fn of(campaign: &str) -> Self {
        let mut all = BY_CAMPAIGN.lock();
        let known = all.entry(campaign.into()).or_default();
        let list = known.upgrade().unwrap_or_default();
        *known = Arc::downgrade(&list);
        Self(list)
    }

    /// Forgets the campaigns that no replica has in memory any more.
    pub fn forget_unused() {
        BY_CAMPAIGN.lock().retain(|_, list| list.strong_count() > 0);
    }

    /// One for each number of an entry up to `last`. They may be of any branch or history.
    pub fn up_to(&self, last: u64) -> BTreeMap<u64, Version> {
        let listed: Vec<_> = self.0.lock().iter().filter(|(entry, _)| entry.sequence <= last).cloned().collect();
        let versions = listed.into_iter().filter_map(|(entry, shared)| Version::of(entry, shared.upgrade()?));
        versions.map(|version| (version.sequence, version)).collect()
    }

    /// Takes in the world after an entry, or gives the like one that is here already.
    pub fn keep(&self, entry: &EntryHeader, world: World) -> Version {
        let (entry, shared) = self.find(entry.sequence, &entry.digest);
        Self::fill(entry, shared, world)
    }

    /// The world that an item of the log leads to.
    pub fn after(&self, before: Option<Version>, item: Item) -> Result<Version, Status> {
        match item {
            Item::Checkpoint(kept) => self.make(kept.sequence, &kept.digest, || checkpoints::restore(&kept)),
            Item::Entry(entry) => {
                let entry = LogEntry::try_from(entry)?;
                let mut world = before.ok_or_else(log_truncated)?.into_parent_of(&entry.header)?;
                let replay = || entry.replay(&mut world, |_, _| {}).map(|()| world);
                self.make(entry.header.sequence, &entry.header.digest, replay)
            }
        }
    }

    /// The world after some entries. As many of them as have been played or folded here are passed over.
    pub fn after_all(&self, before: Version, entries: Vec<Entry>) -> Result<Version, Status> {
        let mut headers = entries.iter().flat_map(|entry| &entry.header).rev();
        let start = headers.find_map(|header| {
            let (entry, shared) = self.find(header.sequence, &header.digest);
            Version::of(entry, shared)
        });
        let start = start.unwrap_or(before);
        let folded = Some(start.sequence);
        let mut rest = entries.into_iter().skip_while(|entry| entry.header.as_ref().map(|own| own.sequence) <= folded);
        rest.try_fold(start, |version, entry| self.after(Some(version), Item::Entry(entry)))
    }

    fn make(
        &self,
        sequence: u64,
        digest: &[u8],
        make: impl FnOnce() -> Result<World, Status>,
    ) -> Result<Version, Status> {
        let (entry, shared) = self.find(sequence, digest);
        let _making = shared.making.lock();
        let world = shared.world.get().cloned().map_or_else(make, Ok)?;
        Ok(Self::fill(entry, shared.clone(), world))
    }

    fn fill(Cursor { sequence, digest }: Cursor, shared: Arc<Shared>, world: World) -> Version {
        Version { sequence, digest, world: shared.world.get_or_init(|| world).clone(), _shared: shared }
    }

    /// The place for the world after an entry, which may be empty.
    fn find(&self, sequence: u64, digest: &[u8]) -> (Cursor, Arc<Shared>) {
        // A slice of the message that the digest came in would keep all of that in memory.
        let entry = Cursor { sequence, digest: Bytes::copy_from_slice(digest) };
        let mut list = self.0.lock();
        list.retain(|(_, shared)| shared.strong_count() > 0);
        let known = list.iter().filter(|(listed, _)| *listed == entry).find_map(|(_, shared)| shared.upgrade());
        let shared = known.unwrap_or_else(|| {
            let shared = Arc::default();
            list.push((entry.clone(), Arc::downgrade(&shared)));
            shared
        });
        (entry, shared)
    }
}

pub(super) fn log_truncated() -> Status {
    Failure::Unavailable.because("The map's log was cut short. Try again.")
}

#[cfg(test)]
mod tests {
    use daymarch_api::internal::Checkpoint;
    use daymarch_formats::Scenario;
    use daymarch_formats::games::Game;

    use super::*;

    fn checkpoint(digest: &'static str, snapshot: Bytes) -> Item {
        Item::Checkpoint(Checkpoint { sequence: 7, digest: digest.into(), snapshot })
    }

    #[test]
    fn a_world_is_made_once_for_its_digest_and_is_gone_with_its_last_version() {
        let game = Game::find("medokh").unwrap();
        let scenario = Scenario::read(&game.demo(), &|_| Ok(game.ruleset())).unwrap();
        let dice = scenario.dice(Some(1));
        let world = scenario.begin(dice);
        let (one, other, unreadable) = (Worlds::of("c"), Worlds::of("c"), Bytes::from("no snapshot"));

        let made = one.after(None, checkpoint("ours", checkpoints::snapshot(&world))).unwrap();
        let found = other.after(None, checkpoint("ours", unreadable.clone())).unwrap();
        assert_eq!(found.world.hash(), world.hash());
        assert!(other.after(None, checkpoint("theirs", unreadable)).is_err());
        assert_eq!([6, 7].map(|last| other.up_to(last).len()), [0, 1]);
        assert!(Worlds::of("d").up_to(7).is_empty());

        drop((made, found));
        assert!(other.up_to(7).is_empty());
    }
}
