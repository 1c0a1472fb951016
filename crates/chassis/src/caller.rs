//! Who a public call is from, and what they may know and command.

use std::collections::BTreeMap;

use daymarch_api::internal::{CampaignRef, Grant};
use daymarch_api::v1::Role;
use daymarch_api::{Failure, stored};
use daymarch_engine::order::{Action, Ref};
use daymarch_engine::{Id, Lens, Order, Reason, Refusal, World};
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
        stored::decode(grant.ok_or_else(|| Failure::BadToken.because("Call this service through the gateway."))?)
            .map(Self)
    }

    /// The metadata from which [`of`](Self::of) reads it back.
    pub fn metadata(&self) -> MetadataMap {
        let mut metadata = MetadataMap::new();
        metadata.insert_bin(GRANT_HEADER, MetadataValue::from_bytes(&self.0.encode_to_vec()));
        metadata
    }

    pub fn campaign(&self) -> Result<&CampaignRef, Status> {
        self.0.campaign.as_ref().ok_or_else(|| Failure::BadRequest.because("Name a campaign."))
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

    /// Whether one of the faction's units is the caller's to command, and not another seat's.
    pub fn commands(&self, unit: &Id) -> bool {
        listed(&self.0.listed_units, unit).copied().unwrap_or(!self.0.only_listed)
    }

    /// Whether several seats divide the faction's units among them.
    pub fn shares_faction(&self) -> bool {
        !self.0.listed_units.is_empty()
    }

    /// Refuses an order that is for another of the faction's seats to give. Names must have been replaced by ids.
    pub fn may_give(&self, order: &Order) -> Result<(), Refusal> {
        let foreign = commanded(order).find(|unit| matches!(unit, Ref::Id(id) if !self.commands(id)));
        let message = match foreign {
            Some(unit) => format!("{unit} is not among this seat's units."),
            None if order.subject().is_none() && self.0.only_listed => {
                "That is for the faction's first seat to order.".into()
            }
            None => return Ok(()),
        };
        Err(Refusal::general(Reason::NotYourUnit, message))
    }

    /// Nothing for the game master.
    pub fn faction(&self) -> Option<Id> {
        (!self.0.faction.is_empty()).then(|| Id::new(&self.0.faction))
    }

    /// The world as the caller may know it.
    pub fn lens<'w>(&self, world: &'w World) -> Result<Lens<'w>, Status> {
        let faction = self.faction().map(|id| Lens::truth(world).find_faction(&id)).transpose();
        Ok(Lens::new(world, faction.map_err(daymarch_api::refused)?))
    }
}

/// The units that a seat must command to give an order. A carrier may take another seat's unit aboard, but no
/// seat can merge one away.
pub(crate) fn commanded(order: &Order) -> impl Iterator<Item = &Ref> {
    let merged = if let Order::Unit { action: Action::Merge { other }, .. } = order { Some(other) } else { None };
    order.subject().into_iter().chain(merged)
}

/// What a list by folded id says of a unit, or else of the nearest that it has split from.
pub fn listed<'l, T>(list: &'l BTreeMap<String, T>, unit: &Id) -> Option<&'l T> {
    lineage(&unit.folded()).find_map(|id| list.get(id))
}

/// A unit's id, and then those of the units that it would have split from.
pub fn lineage(id: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(id), |id| id.rsplit_once('-').map(|(parent, _)| parent))
}
