//! Decoded configs. One may have thousands of seats, and every submission and every check of a token needs it.
//!
//! A config is used again only while the store has the same bytes, so no writer has to know of this.

use std::collections::HashMap;
use std::sync::Arc;

use daymarch_api::internal::CampaignConfig;
use daymarch_chassis::store::{Key, Rows};
use parking_lot::Mutex;
use prost::Message;
use prost::bytes::Bytes;
use tonic::Status;

use crate::campaign::{Shared, seats};
use crate::error::Error;
use crate::tables::CONFIGS;

pub struct Decoded {
    pub config: Shared<CampaignConfig>,
    /// Of all in it that a grant is made from.
    pub digest: blake3::Hash,
    stored: Bytes,
}

/// By campaign id.
#[derive(Default)]
pub struct Configs(Mutex<HashMap<String, Arc<Decoded>>>);

impl Configs {
    pub fn load(&self, rows: &impl Rows, campaign: &str) -> Result<Arc<Decoded>, Status> {
        let key = Key::of(campaign);
        let stored = rows.encoded(CONFIGS.name, &key, &key, 1)?.pop().ok_or(Error::Deleted)?;
        let known = self.0.lock().get(campaign).cloned();
        if let Some(known) = known.filter(|known| known.stored == stored) {
            return Ok(known);
        }
        let config: CampaignConfig = daymarch_api::decode(stored.clone())?;
        let mut granting = config.clone();
        seats::forget_use(&mut granting);
        let digest = blake3::hash(&granting.encode_to_vec());
        let decoded = Arc::new(Decoded { config: config.into(), digest, stored });
        self.0.lock().insert(campaign.into(), decoded.clone());
        Ok(decoded)
    }

    pub fn clear(&self) {
        self.0.lock().clear();
    }
}
