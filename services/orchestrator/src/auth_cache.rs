//! What checking a token needs of a campaign, kept in memory from one commit to the next.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use daymarch_api::internal::{Agreement, CampaignConfig, CampaignRef, Listing};
use daymarch_chassis::Store;
use daymarch_chassis::store::{Key, Rows};
use parking_lot::Mutex;
use prost::Message;
use prost::bytes::Bytes;
use tokio::sync::OnceCell;
use tonic::Status;

use crate::agreement;
use crate::campaign::seats;
use crate::tables::{self, LISTINGS};

/// Everything is forgotten this often, so that an idle campaign holds no memory.
const LIFE: Duration = Duration::from_secs(15);

pub struct Cached {
    pub campaign: CampaignRef,
    pub config: CampaignConfig,
    /// With no id yet.
    pub agreement: Agreement,
    pub head: u64,
    pub turn: u32,
    pub has_ended: bool,
    /// The hashes of the tokens that have had their first use since the config was read, and whether that is stored.
    pub used: Mutex<HashMap<blake3::Hash, bool>>,
    /// Of all that a grant is made from, but for the head.
    digest: blake3::Hash,
}

impl Cached {
    /// While this stays the same, so does every grant but for its head. An agreement lasts until a restart at most,
    /// so this covers the host's token too.
    pub fn version(&self, agreement: &str) -> Bytes {
        Bytes::copy_from_slice(blake3::keyed_hash(self.digest.as_bytes(), agreement.as_bytes()).as_bytes())
    }
}

#[derive(Clone)]
pub enum Found {
    Here(Arc<Cached>),
    Elsewhere(CampaignRef),
    Deleted,
    Unknown,
}

/// By campaign id. One that is being committed to has `None`, and is read from the store each time.
#[derive(Default)]
pub struct AuthCache(Mutex<HashMap<String, Option<Arc<OnceCell<Found>>>>>);

/// Keeps a campaign out of the cache, so that no grant is older than what the store shows.
pub struct Bypass<'g>(&'g AuthCache, &'g str);

impl Drop for Bypass<'_> {
    fn drop(&mut self) {
        self.0.0.lock().remove(self.1);
    }
}

impl AuthCache {
    pub async fn find(&self, store: &Store, id: &str) -> Result<Found, Status> {
        let cell = self.0.lock().entry(id.into()).or_insert_with(|| Some(Arc::default())).clone().unwrap_or_default();
        let read = || {
            let (id, own) = (id.to_owned(), store.instance().to_owned());
            store.read(move |rows| read(rows, &id, &own))
        };
        let found = cell.get_or_try_init(read).await.cloned();
        // Only this orchestrator's own campaigns change by a commit alone.
        if !matches!(found, Ok(Found::Here(_))) {
            let mut all = self.0.lock();
            if all.get(id).is_some_and(Option::is_some) {
                all.remove(id);
            }
        }
        found
    }

    /// For the holder of the campaign's lock.
    pub fn bypass<'g>(&'g self, id: &'g str) -> Bypass<'g> {
        self.0.lock().insert(id.into(), None);
        Bypass(self, id)
    }

    pub async fn expire(self: Arc<Self>) {
        loop {
            tokio::time::sleep(LIFE).await;
            self.0.lock().retain(|_, cell| cell.is_none());
        }
    }
}

fn read(rows: &impl Rows, id: &str, own: &str) -> Result<Found, Status> {
    let Some(Listing { campaign: Some(campaign), name }) = rows.get(&LISTINGS, &Key::of(id))? else {
        return Ok(Found::Unknown);
    };
    if name.is_empty() {
        return Ok(Found::Deleted);
    }
    if campaign.orchestrator != own {
        return Ok(Found::Elsewhere(campaign));
    }
    let (config, progress) = tables::load(rows, id)?;
    let (mut granting, has_ended) = (config.clone(), progress.ending.is_some());
    seats::forget_use(&mut granting);
    let mut digest = blake3::Hasher::new();
    digest.update(&progress.turn.to_le_bytes()).update(&[has_ended.into()]);
    digest.update(&campaign.encode_length_delimited_to_vec()).update(&granting.encode_to_vec());
    Ok(Found::Here(Arc::new(Cached {
        campaign,
        config,
        agreement: agreement::at_head(String::new(), &progress),
        head: progress.head,
        turn: progress.turn,
        has_ended,
        digest: digest.finalize(),
        used: Mutex::default(),
    })))
}
