//! Who a public call is from.

use daymarch_api::Failure;
use daymarch_api::internal::{CampaignRef, Grant};
use daymarch_api::v1::Role;
use prost::Message;
use tonic::metadata::{MetadataMap, MetadataValue};
use tonic::{Request, Status};

const GRANT_HEADER: &str = "daymarch-grant-bin";

/// Who a public call is from, as the gateway found.
#[derive(Clone, Debug)]
pub struct Caller(pub Grant);

impl Caller {
    /// The holder of the host's token. No seat's holder is spelled so.
    pub const HOST: &str = "host";

    /// A seat's token starts with its campaign's id, which says whom to ask about it.
    pub fn seat_token(campaign_id: &str, secret: &str) -> String {
        format!("{campaign_id}_{secret}")
    }

    /// The id of the campaign that a token claims a seat in.
    pub fn claimed_campaign(token: &str) -> Option<&str> {
        token.split_once('_').map(|(campaign_id, _)| campaign_id)
    }

    pub fn of<M>(request: &Request<M>) -> Result<Self, Status> {
        let grant = request.metadata().get_bin(GRANT_HEADER).and_then(|grant| grant.to_bytes().ok());
        daymarch_api::decode(grant.ok_or_else(|| Failure::BadToken.because("Call this service through the gateway."))?)
            .map(Self)
    }

    /// The metadata from which [`of`](Self::of) reads it back.
    pub fn metadata(&self) -> MetadataMap {
        let (mut metadata, mut grant) =
            (MetadataMap::with_capacity(8), MetadataValue::from_bytes(&self.0.encode_to_vec()));
        // That also keeps it out of HTTP/2's table of headers, from which it would push those that do repeat.
        grant.set_sensitive(true);
        metadata.insert_bin(GRANT_HEADER, grant);
        metadata
    }

    pub fn campaign(&self) -> Result<&CampaignRef, Status> {
        self.0.campaign.as_ref().ok_or_else(|| Failure::BadRequest.because("Name a campaign."))
    }

    /// The campaign of a visitor's call. One that is not for the public cannot be told from one that does not exist.
    pub fn visited(&self) -> Result<&CampaignRef, Status> {
        self.0.campaign.as_ref().ok_or_else(Self::not_public)
    }

    pub fn not_public() -> Status {
        Failure::UnknownCampaign.because("There is no such campaign, or it is not for the public.")
    }

    pub fn is_host(&self) -> bool {
        self.0.holder == Self::HOST
    }

    /// What the audit log calls the caller.
    pub fn actor(&self) -> &str {
        if self.is_host() { Self::HOST } else { &self.0.seat }
    }

    /// Whether the caller runs the campaign, and is not acting as a faction.
    pub fn is_game_master(&self) -> bool {
        self.0.role() == Role::GameMaster && self.0.faction.is_empty()
    }

    /// Whose records the caller is shown: a faction's, or with no name all that a game master has, whoever they act as.
    pub fn viewer(&self) -> &str {
        if self.0.role() == Role::GameMaster { "" } else { &self.0.faction }
    }

    /// Whether several seats divide the faction's units among them.
    pub fn shares_faction(&self) -> bool {
        !self.0.listed_units.is_empty()
    }
}
