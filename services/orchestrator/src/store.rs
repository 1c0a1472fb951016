//! The orchestrator's tables. All but the first three have keys that start with a campaign's id.

use daymarch_api::internal::{
    CampaignRef, Charter, Count, Hook, Input, Listing, Move, Naming, Nothing, PlayedTurn, Progress, Pulse, Rank,
    Receipt, Submission,
};
use daymarch_api::v1::{AuditEntry, ReportMessage};
use daymarch_api::{Failure, moved};
use daymarch_chassis::store::{Key, Rows, Table, Writer};
use daymarch_engine::Id;
use tonic::Status;

/// By folded name. Only the home orchestrator has any.
pub const DIRECTORY: Table<Naming> = Table::new("directory");
pub const RANK: Table<Rank> = Table::new("rank");
pub const PULSE: Table<Pulse> = Table::new("pulse");

/// Of every campaign that has been here, and at home of all the others too.
pub const LISTINGS: Table<Listing> = Table::new("listings");
/// By the epoch that they lead to.
pub const MOVES: Table<Move> = Table::new("moves");
/// The campaigns whose rows are here only for a move, in or out, with where that move leads.
pub const LODGERS: Table<CampaignRef> = Table::new("lodgers");
/// Campaigns that are half made or half deleted. A start removes whatever there is of them.
pub const UNLISTED: Table<CampaignRef> = Table::new("unlisted");
pub const CHARTERS: Table<Charter> = Table::new("charters");
pub const PROGRESS: Table<Progress> = Table::new("progress");
/// By input number.
pub const INPUTS: Table<Input> = Table::new("inputs");
/// By input number.
pub const RECEIPTS: Table<Receipt> = Table::new("receipts");
/// The input of each request: by holder, faction, method and request id.
pub const REQUESTS: Table<Count> = Table::new("requests");
/// The inputs whose jobs were published in the course of a turn: by turn and input number.
pub const JOBS: Table<Count> = Table::new("jobs");
/// By turn, folded faction and input number. In a sealed turn a faction has one, under input 0.
pub const SUBMISSIONS: Table<Submission> = Table::new("submissions");
/// By turn.
pub const TURNS: Table<PlayedTurn> = Table::new("turns");
/// By turn, folded faction and input number.
pub const MESSAGES: Table<ReportMessage> = Table::new("messages");
/// By number.
pub const AUDIT: Table<AuditEntry> = Table::new("audit");
pub const AUDIT_LENGTH: Table<Count> = Table::new("audit-length");
/// The game masters' looks through a faction's eyes that have been audited: by turn, faction and actor.
pub const LOOKS: Table<Nothing> = Table::new("looks");
/// By seat and id.
pub const HOOKS: Table<Hook> = Table::new("hooks");

/// What an export holds of a campaign.
pub const EXPORTED: [&str; 9] = [
    CHARTERS.name,
    PROGRESS.name,
    INPUTS.name,
    JOBS.name,
    SUBMISSIONS.name,
    TURNS.name,
    MESSAGES.name,
    AUDIT.name,
    AUDIT_LENGTH.name,
];
/// What belongs to this server's tokens, and stays behind.
pub const NOT_EXPORTED: [&str; 4] = [RECEIPTS.name, REQUESTS.name, LOOKS.name, HOOKS.name];

/// What is written without the campaign's desk.
pub const OFF_DESK: [&str; 4] = [AUDIT.name, AUDIT_LENGTH.name, LOOKS.name, HOOKS.name];

/// All the tables of a campaign's own rows.
pub fn tables() -> impl Iterator<Item = &'static str> {
    EXPORTED.into_iter().chain(NOT_EXPORTED)
}

pub fn clear(rows: &mut Writer, campaign: &str) -> Result<(), Status> {
    tables().try_for_each(|table| rows.remove(table, &Key::of(campaign)))
}

pub fn naming(name: &str) -> Key {
    Key::of(&Id::new(name).folded())
}

/// Refuses what was meant for the campaign before it moved. Its rows may still be here, but are not kept up.
pub fn fence(rows: &impl Rows, campaign: &CampaignRef) -> Result<(), Status> {
    match rows.get(&LISTINGS, &Key::of(&campaign.id))?.and_then(|listing| listing.campaign) {
        Some(listed) if listed.epoch != campaign.epoch => Err(moved()),
        _ => Ok(()),
    }
}

/// The start of the keys of a faction's records of one turn.
pub fn of_faction(campaign: &str, turn: u32, faction: &str) -> Key {
    Key::of(campaign).number(turn).text(&Id::new(faction).folded())
}

pub fn load(rows: &impl Rows, campaign: &str) -> Result<(Charter, Progress), Status> {
    let charter = rows.get(&CHARTERS, &Key::of(campaign))?;
    Ok((charter.ok_or_else(deleted)?, rows.need(&PROGRESS, &Key::of(campaign))?))
}

pub fn deleted() -> Status {
    Failure::UnknownCampaign.because("The campaign has been deleted.")
}
