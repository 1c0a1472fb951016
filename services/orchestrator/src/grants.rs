//! Making grants, which say who a caller is in a campaign.

use daymarch_api::Failure;
use daymarch_api::internal::{Agreement, CampaignConfig, CampaignRef, Grant, Nothing, Scope, SeatRecord};
use daymarch_api::v1::Role;
use daymarch_chassis::Caller;
use daymarch_chassis::store::Rows;
use daymarch_engine::Id;
use daymarch_worker::CallerExt;
use tonic::Status;

use crate::auth_cache::Cached;
use crate::campaign::roster::{self, Roster};
use crate::campaign::{Change, audit_entry};
use crate::tables::{self, LOOKS};
use crate::{Orchestrator, agreement};

/// What a token's holder is in a campaign, as the faction that they ask to act as.
pub async fn grant(
    cx: &Orchestrator,
    cached: &Cached,
    id: String,
    mut holder: Grant,
    scope: &Scope,
) -> Result<Grant, Status> {
    let as_faction = &scope.as_faction;
    match holder.role() {
        _ if as_faction.is_empty() => {}
        Role::GameMaster => holder.faction = Roster(&cached.config.seats).faction(as_faction)?.into(),
        _ if Id::new(as_faction) == Id::new(&holder.faction) => {}
        _ => return Err(Failure::NotAllowed.because("Only the game master can act as another faction.")),
    }
    let agreement = Some(Agreement { id, ..cached.agreement.clone() });
    let (campaign, name) = (Some(CampaignRef { agreement, ..cached.campaign.clone() }), cached.config.name.clone());
    let caller = Caller(Grant {
        campaign,
        name,
        head: cached.head,
        turn: cached.turn,
        opening_turn: cached.config.opening_turn,
        has_ended: cached.has_ended,
        ..holder
    });
    audit_acting(cx, &caller).await.map(|()| caller.0)
}

/// The part of a grant that comes from a seat.
pub fn holder_of(campaign: &str, config: &CampaignConfig, seat: &SeatRecord) -> Grant {
    let listed = Roster(&config.seats).listed_units(&seat.faction).into_iter().filter(|_| seat.role() == Role::Player);
    Grant {
        holder: roster::holder(campaign, seat),
        seat: seat.id.clone(),
        role: seat.role,
        faction: seat.faction.clone(),
        listed_units: listed.map(|(unit, commander)| (unit, commander.id == seat.id)).collect(),
        only_listed: !seat.units.is_empty(),
        ..Grant::default()
    }
}

/// A seat's occupant, as if they had called with their token.
pub async fn for_seat(cx: &Orchestrator, cached: &Cached, seat: &SeatRecord) -> Result<Caller, Status> {
    let (agreement, holder) =
        (agreement::require(cx, &cached.campaign).await?, holder_of(&cached.campaign.id, &cached.config, seat));
    grant(cx, cached, agreement, holder, &Scope::default()).await.map(Caller)
}

/// Notes that a game master acts as a faction, once a turn.
async fn audit_acting(cx: &Orchestrator, caller: &Caller) -> Result<(), Status> {
    if caller.0.role() != Role::GameMaster || caller.faction().is_none() {
        return Ok(());
    }
    let (Grant { turn, faction, .. }, campaign) = (&caller.0, caller.campaign()?.clone());
    let look = tables::of_faction(&campaign.id, *turn, faction).text(caller.actor());
    let known = look.clone();
    if cx.store.read(move |rows| rows.get(&LOOKS, &known)).await?.is_some() {
        return Ok(());
    }
    let entry = audit_entry(cx.clock.now(), *turn, caller.actor(), "act-as", faction.clone());
    let note = cx.store.write(move |rows| match rows.get(&LOOKS, &look)? {
        Some(_) => Ok(()),
        None => {
            tables::fence(rows, &campaign)?;
            rows.put(&LOOKS, &look, &Nothing {})?;
            tables::apply(rows, &campaign.id, Change::Audit(entry))
        }
    });
    note.await
}
