//! `JoinCampaign` and `DecideApplicant`.

use daymarch_api::internal::ApplicantRecord;
use daymarch_api::time;
use daymarch_api::v1::*;
use daymarch_chassis::{Caller, Retry};
use daymarch_engine::Id;
use daymarch_text::did_you_mean;
use prost::Message;
use prost::bytes::Bytes;

use super::{Campaign, Error, Reply, Sender, Transaction, at_most, duties, transact};
use crate::campaign::mail::{self, MailEvent};
use crate::campaign::{joining, seats, view};
use crate::duties::open_world;
use crate::{Orchestrator, contacts, tokens};

pub async fn join(cx: &Orchestrator, visitor: Caller, req: JoinCampaignRequest) -> Reply<JoinCampaignResponse> {
    visitor.visited()?;
    at_most(1024, "A request to join", req.encoded_len())?;
    let address = visitor.0.holder.clone();
    transact(cx, &visitor, move |tx| apply(tx, address, req)).await
}

async fn apply(mut tx: Transaction, address: String, req: JoinCampaignRequest) -> Reply<JoinCampaignResponse> {
    // All visitors share the ids of requests, so a repeat must match in everything else too.
    let id = if req.request_id.is_empty() { tokens::new_secret() } else { address.clone() };
    let request = blake3::Hasher::new().update(&req.encode_length_delimited_to_vec()).update(id.as_bytes()).finalize();
    let request = Bytes::copy_from_slice(request.as_bytes());
    let mut token = Caller::seat_token(&tx.id, &tokens::new_secret());
    let token_hash = Bytes::copy_from_slice(tokens::hash(&token).as_bytes());

    if let Some(at) = tx.config.applicants.iter().position(|applicant| applicant.request == request) {
        tx.config.applicants[at].token_hash = token_hash;
    } else if let Some(at) = tx.config.seats.iter().position(|seat| seat.join_request == request) {
        if tx.config.seats[at].token_unused { seats::set_token(&mut tx, at, Some(&token)) } else { token.clear() }
    } else {
        expect_welcome(&tx, &req)?;
        joining::count_request(&mut tx, &address)?;
        joining::drop_unconfirmed(&mut tx);
        let applicant = applicant(&tx, &req).await?;
        let applicant = with_address(&mut tx, applicant, &req)?;
        joining::add(&mut tx, ApplicantRecord { token_hash, request: request.clone(), ..applicant })?;
    }
    duties::commit_and_run(&mut tx).await?;

    if let Some(waiting) = tx.config.applicants.iter().find(|applicant| applicant.request == request) {
        let (id, role) = (waiting.faction.clone(), Role::Player.into());
        let seat = Seat { faction: id.clone(), id, role, token, ..Seat::default() };
        return Ok(JoinCampaignResponse {
            seat: Some(seat),
            waits_for: joining::waits_for(&tx.config, waiting).into(),
        });
    }
    let seat = tx.config.seats.iter().find(|seat| seat.join_request == request).ok_or(Error::NotAbandoned)?;
    let seat = Seat { token, ..view::seat(tx.agenda(), tx.agenda().go(), seat) };
    Ok(JoinCampaignResponse { seat: Some(seat), waits_for: String::new() })
}

fn expect_welcome(campaign: &Campaign, req: &JoinCampaignRequest) -> Result<(), Error> {
    let settings = campaign.settings();
    campaign.expect_running()?;
    // How long it takes to compare hashes says nothing about the code.
    let has_code = tokens::hash(req.invitation_code.trim()) == tokens::hash(&settings.invitation_code);
    match (settings.open, settings.invitation_code.is_empty() || has_code) {
        (false, _) => Err(Error::NotOpen),
        (_, false) => Err(Error::WrongCode),
        _ => Ok(()),
    }
}

async fn applicant(tx: &Transaction, req: &JoinCampaignRequest) -> Reply<ApplicantRecord> {
    match (req.name.is_empty(), req.take_over.is_empty()) {
        (true, false) => return Ok(joining::for_takeover(tx, &req.take_over)?),
        (false, false) => return Err(Error::NameAndTakeover.into()),
        (_, true) => {}
    }
    let census = tx.ask_map(tx.judgement(None), Retry::Limited).await?.census.unwrap_or_default();
    let applicant = joining::for_new_faction(tx, &req.name, &census.factions)?;
    let start = open_world::start_for(tx, &applicant, Retry::Limited).await?;
    Ok(start.map(|_| applicant).ok_or(Error::NoStart)?)
}

fn with_address(
    tx: &mut Transaction,
    applicant: ApplicantRecord,
    req: &JoinCampaignRequest,
) -> Result<ApplicantRecord, Error> {
    let is_needed = tx.settings().confirm_address;
    if req.address.trim().is_empty() {
        return if is_needed { Err(Error::AddressNeeded) } else { Ok(applicant) };
    }
    let (address, contact) = (tx.cx.mail.recipient(&req.address)?, contacts::new_id(&tx.id, &applicant.faction));
    mail::change(tx, &contact, [MailEvent::Ask(address), MailEvent::OnlyLinks(req.only_links)]);
    Ok(ApplicantRecord { contact, unconfirmed_since: is_needed.then(|| time::stamp(tx.now())), ..applicant })
}

pub fn decide(campaign: &mut Campaign, sender: &Sender, req: DecideApplicantRequest) -> Result<(), Error> {
    campaign.expect_running()?;
    let ids = || campaign.config.applicants.iter().map(|applicant| &applicant.faction);
    let unknown = || Error::UnknownApplicant { id: req.faction.clone(), hint: did_you_mean(&req.faction, ids()) };
    let at = ids().position(|id| Id::new(id) == Id::new(&req.faction)).ok_or_else(unknown)?;
    let faction = campaign.config.applicants[at].faction.clone();
    if req.approve {
        campaign.config.applicants[at].approved = true;
    } else {
        joining::turn_away(campaign, at);
    }
    campaign.record_audited(sender, if req.approve { "approve" } else { "decline" }, faction);
    Ok(())
}
