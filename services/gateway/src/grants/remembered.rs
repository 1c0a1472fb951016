//! The grants that have been given, each with the version of its campaign under which it holds.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use daymarch_api::internal::{AuthorizeRequest, Grant};
use parking_lot::Mutex;
use prost::Message;

/// A grant that has gone unused for a whole period is forgotten.
const PERIOD: Duration = Duration::from_secs(15);
/// Beyond so many bytes, all are.
const MOST_BYTES: usize = 64 << 20;
/// The memory of a grant, and of each unit that it lists.
const GRANT: usize = 1 << 10;
const LISTED_UNIT: usize = 128;

/// The hash of a token together with what it was shown for.
#[derive(PartialEq, Eq, Hash)]
pub struct Key(blake3::Hash);

impl Key {
    pub fn of(claim: &AuthorizeRequest) -> Self {
        Self(blake3::hash(&claim.encode_to_vec()))
    }
}

pub struct Versioned {
    pub grant: Grant,
    pub version: Vec<u8>,
}

impl Versioned {
    fn size(&self) -> usize {
        GRANT + self.grant.listed_units.len() * LISTED_UNIT
    }
}

#[derive(Default)]
pub struct Remembered(Mutex<Entries>);

#[derive(Default)]
struct Entries {
    /// Each with whether it has been used in this period.
    by_key: HashMap<Key, (Arc<Versioned>, bool)>,
    /// Of those that this period began with, and those added since.
    bytes: usize,
}

impl Remembered {
    pub fn get(&self, key: &Key) -> Option<Arc<Versioned>> {
        let mut entries = self.0.lock();
        let (known, is_used) = entries.by_key.get_mut(key)?;
        *is_used = true;
        Some(known.clone())
    }

    pub fn insert(&self, key: Key, grant: &Grant, version: &[u8]) {
        let (known, mut entries) = (Versioned { grant: grant.clone(), version: version.into() }, self.0.lock());
        if entries.bytes >= MOST_BYTES {
            *entries = Entries::default();
        }
        entries.bytes += known.size();
        entries.by_key.insert(key, (Arc::new(known), true));
    }

    pub fn forget(&self, key: &Key) {
        self.0.lock().by_key.remove(key);
    }

    pub async fn expire(self: Arc<Self>) {
        loop {
            tokio::time::sleep(PERIOD).await;
            let mut entries = self.0.lock();
            entries.by_key.retain(|_, (_, is_used)| std::mem::take(is_used));
            entries.bytes = entries.by_key.values().map(|(known, _)| known.size()).sum();
        }
    }
}
