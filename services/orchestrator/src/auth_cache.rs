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
use crate::campaign::Shared;
use crate::campaign::agenda::Agenda;
use crate::campaign::gazette::Publicity;
use crate::configs::Configs;
use crate::tables::{LISTINGS, PROGRESS};

/// Everything is forgotten this often, so that an idle campaign holds no memory.
const LIFE: Duration = Duration::from_secs(15);

pub struct Cached {
    pub campaign: CampaignRef,
    pub config: Shared<CampaignConfig>,
    /// With no id yet.
    pub agreement: Agreement,
    pub head: u64,
    pub turn: u32,
    pub has_ended: bool,
    /// The last turn whose map is public.
    pub maps_through: Option<u32>,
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

#[derive(Default)]
pub struct AuthCache {
    /// By campaign id. One that is being committed to has `None`, and is read from the store each time.
    found: Mutex<HashMap<String, Option<Arc<OnceCell<Found>>>>>,
    pub configs: Arc<Configs>,
}

/// Keeps a campaign out of the cache, so that no grant is older than what the store shows.
pub struct Bypass<'g>(&'g AuthCache, &'g str);

impl Drop for Bypass<'_> {
    fn drop(&mut self) {
        self.0.found.lock().remove(self.1);
    }
}

impl AuthCache {
    pub async fn find(&self, store: &Store, id: &str) -> Result<Found, Status> {
        let cell =
            self.found.lock().entry(id.into()).or_insert_with(|| Some(Arc::default())).clone().unwrap_or_default();
        let read = || {
            let (id, own, configs) = (id.to_owned(), store.instance().to_owned(), self.configs.clone());
            store.read(move |rows| read(rows, &configs, &id, &own))
        };
        let found = cell.get_or_try_init(read).await.cloned();
        // Only this orchestrator's own campaigns change by a commit alone.
        if !matches!(found, Ok(Found::Here(_))) {
            let mut all = self.found.lock();
            if all.get(id).is_some_and(Option::is_some) {
                all.remove(id);
            }
        }
        found
    }

    /// For the holder of the campaign's lock.
    pub fn bypass<'g>(&'g self, id: &'g str) -> Bypass<'g> {
        self.found.lock().insert(id.into(), None);
        Bypass(self, id)
    }

    pub async fn expire(self: Arc<Self>) {
        loop {
            tokio::time::sleep(LIFE).await;
            self.found.lock().retain(|_, cell| cell.is_none());
            self.configs.clear();
        }
    }
}

fn read(rows: &impl Rows, configs: &Configs, id: &str, own: &str) -> Result<Found, Status> {
    let Some(Listing { campaign: Some(campaign), name }) = rows.get(&LISTINGS, &Key::of(id))? else {
        return Ok(Found::Unknown);
    };
    if name.is_empty() {
        return Ok(Found::Deleted);
    }
    if campaign.orchestrator != own {
        return Ok(Found::Elsewhere(campaign));
    }
    let (decoded, progress) = (configs.load(rows, id)?, rows.need(&PROGRESS, &Key::of(id))?);
    let has_ended = progress.ending.is_some();
    let mut digest = blake3::Hasher::new();
    digest.update(&progress.turn.to_le_bytes()).update(&[has_ended.into()]);
    digest.update(&campaign.encode_length_delimited_to_vec()).update(decoded.digest.as_bytes());
    Ok(Found::Here(Arc::new(Cached {
        campaign,
        config: decoded.config.clone(),
        agreement: agreement::at_head(String::new(), &progress),
        head: progress.head,
        turn: progress.turn,
        has_ended,
        maps_through: Publicity::of(Agenda { config: &decoded.config, progress: &progress }).maps_through(),
        digest: digest.finalize(),
        used: Mutex::default(),
    })))
}
