//! The orchestrator's tables. All but the first four have keys that start with a campaign's id.

use std::collections::BTreeSet;

use daymarch_api::internal::{
    CampaignConfig, CampaignRef, Census, Chronicle, Count, DirectoryEntry, Heartbeat, Hook, InboxCursor, Input,
    Listing, Move, Nothing, PetitionId, PictureFile, PlayedTurn, Progress, Receipt, StoreRole, Submission,
};
use daymarch_api::moved;
use daymarch_api::v1::{Article, AuditEntry, Petition, PublicSummary, ReportMessage};
use daymarch_chassis::store::{Key, Reader, Rows, Table, Writer};
use daymarch_engine::Id;
use tonic::Status;

use crate::campaign::sealed::{Filed, OnFile};
use crate::campaign::{Change, RequestKey};
use crate::error::Error;
use crate::{contacts, mailboxes};

/// By folded name. Only the home orchestrator has any.
pub const DIRECTORY: Table<DirectoryEntry> = Table::new("directory");
pub const ROLE: Table<StoreRole> = Table::new("rank");
pub const HEARTBEAT: Table<Heartbeat> = Table::new("pulse");
pub const INBOX: Table<InboxCursor> = Table::new("mail-inbox");

/// Of every campaign that has been here, and at home of all the others too.
pub const LISTINGS: Table<Listing> = Table::new("listings");
/// By the epoch that they lead to.
pub const MOVES: Table<Move> = Table::new("moves");
/// The campaigns whose rows are here only for a move, in or out, with where that move leads.
pub const STAGED: Table<CampaignRef> = Table::new("lodgers");
/// Campaigns that are half made or half deleted. A start removes whatever there is of them.
pub const UNLISTED: Table<CampaignRef> = Table::new("unlisted");
pub const CONFIGS: Table<CampaignConfig> = Table::new("charters");
pub const PROGRESS: Table<Progress> = Table::new("progress");
/// The file of the config's picture.
pub const PICTURES: Table<PictureFile> = Table::new("pictures");
/// By input number.
pub const INPUTS: Table<Input> = Table::new("inputs");
/// By input number.
pub const RECEIPTS: Table<Receipt> = Table::new("receipts");
/// The input of each request, or the serial of its letter: by holder, faction, method and request id.
pub const REQUESTS: Table<Count> = Table::new("requests");
/// The inputs whose jobs were published in the course of a turn: by turn and input number.
pub const JOBS: Table<Count> = Table::new("jobs");
/// By turn, folded faction and input number. In a sealed turn a faction has one, under input 0.
pub const SUBMISSIONS: Table<Submission> = Table::new("submissions");
/// By turn.
pub const TURNS: Table<PlayedTurn> = Table::new("turns");
/// By turn, folded faction and input number.
pub const MESSAGES: Table<ReportMessage> = Table::new("messages");
/// By folded id.
pub const PETITIONS: Table<Petition> = Table::new("petitions");
/// By a number that counts the petitions of all factions.
pub const PETITION_IDS: Table<PetitionId> = Table::new("petition-ids");
/// By number.
pub const AUDIT: Table<AuditEntry> = Table::new("audit");
pub const AUDIT_LENGTH: Table<Count> = Table::new("audit-length");
/// The times that a game master has acted as a faction, which are audited once each: by turn, faction and actor.
pub const LOOKS: Table<Nothing> = Table::new("looks");
/// By seat and id.
pub const HOOKS: Table<Hook> = Table::new("hooks");
/// By turn. Only the last two censuses are kept.
pub const CHRONICLES: Table<Chronicle> = Table::new("chronicles");
pub const CENSUSES: Table<Census> = Table::new("censuses");
/// By turn and id.
pub const ARTICLES: Table<Article> = Table::new("articles");
/// Of the campaigns that are on the public list, so that the list reads nothing of the others.
pub const PUBLIC: Table<PublicSummary> = Table::new("public");

/// What an export holds of a campaign.
pub const EXPORTED: [&str; 20] = [
    CONFIGS.name,
    PROGRESS.name,
    PICTURES.name,
    INPUTS.name,
    JOBS.name,
    SUBMISSIONS.name,
    TURNS.name,
    MESSAGES.name,
    PETITIONS.name,
    PETITION_IDS.name,
    mailboxes::LETTERS.name,
    mailboxes::COPIES.name,
    mailboxes::COPIES_BY_SERIAL.name,
    mailboxes::LENGTHS.name,
    mailboxes::MARKS.name,
    AUDIT.name,
    AUDIT_LENGTH.name,
    CHRONICLES.name,
    CENSUSES.name,
    ARTICLES.name,
];
/// What belongs to this server or its tokens, and stays behind, as all of [`contacts`] does.
pub const NOT_EXPORTED: [&str; 5] = [RECEIPTS.name, REQUESTS.name, LOOKS.name, HOOKS.name, PUBLIC.name];

/// What is written without the campaign's lock.
pub fn unlocked() -> impl Iterator<Item = &'static str> {
    [AUDIT.name, AUDIT_LENGTH.name, LOOKS.name, HOOKS.name].into_iter().chain(contacts::TABLES)
}

/// All the tables of a campaign's own rows.
pub fn all() -> impl Iterator<Item = &'static str> {
    EXPORTED.into_iter().chain(NOT_EXPORTED).chain(contacts::TABLES)
}

pub fn clear(rows: &mut Writer, campaign: &str) -> Result<(), Status> {
    all().try_for_each(|table| rows.remove(table, &Key::of(campaign)))
}

pub fn of_name(name: &str) -> Key {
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

/// The start of the keys of a seat's hooks.
pub fn of_seat(campaign: &str, seat: &str) -> Key {
    Key::of(campaign).text(seat)
}

pub fn of_petition(campaign: &str, id: &str) -> Key {
    Key::of(campaign).text(&Id::new(id).folded())
}

pub fn request(campaign: &str, request: &RequestKey) -> Key {
    request.iter().fold(Key::of(campaign), |key, part| key.text(part))
}

pub fn load(rows: &impl Rows, campaign: &str) -> Result<(CampaignConfig, Progress), Status> {
    Ok((rows.get(&CONFIGS, &Key::of(campaign))?.ok_or(Error::Deleted)?, rows.need(&PROGRESS, &Key::of(campaign))?))
}

/// Some factions' sealed orders in a turn, or everyone's.
pub fn on_file(rows: &Reader, campaign: &str, turn: u32, factions: Option<BTreeSet<Id>>) -> Result<OnFile, Status> {
    let own = factions.map(|factions| factions.iter().map(|one| of_faction(campaign, turn, one.as_str())).collect());
    let mut filed = Vec::new();
    for prefix in own.unwrap_or(vec![Key::of(campaign).number(turn)]) {
        for Submission { commands, fallen, verdicts } in rows.all(&SUBMISSIONS, &prefix)? {
            let all = commands.into_iter().chain(fallen).zip(verdicts);
            filed.extend(all.map(|(command, verdict)| Filed { command, verdict }));
        }
    }
    Ok(filed.into_iter().partition(Filed::stands))
}

pub fn apply(rows: &mut Writer, campaign: &str, change: Change) -> Result<(), Status> {
    let key = Key::of(campaign);
    match change {
        Change::Input(number, input) => rows.put(&INPUTS, &key.number(number), &input),
        Change::Request(id, number) => rows.put(&REQUESTS, &request(campaign, &id), &Count { number }),
        Change::Receipt(input, receipt) => rows.put(&RECEIPTS, &key.number(input), &receipt),
        Change::Audit(entry) => {
            let number = rows.get(&AUDIT_LENGTH, &key)?.unwrap_or_default().number + 1;
            rows.put(&AUDIT_LENGTH, &key, &Count { number })?;
            rows.put(&AUDIT, &key.number(number), &AuditEntry { number, ..entry })
        }
        Change::Job { turn, input } => rows.put(&JOBS, &key.number(turn).number(input), &Count { number: input }),
        Change::Submission { turn, faction, input, submission } => {
            rows.put(&SUBMISSIONS, &of_faction(campaign, turn, faction.as_str()).number(input), &submission)
        }
        Change::Message { faction, input, message } => {
            rows.put(&MESSAGES, &of_faction(campaign, message.turn, &faction).number(input), &message)
        }
        Change::Picture(Some(file)) => rows.put(&PICTURES, &key, &file),
        Change::Picture(None) => rows.remove(PICTURES.name, &key),
        Change::Turn(played) => rows.put(&TURNS, &key.number(played.turn), &played),
        Change::Hook(hook) => rows.put(&HOOKS, &of_seat(campaign, &hook.seat).text(&hook.id), &hook),
        Change::Mail { contact, event, now } => contacts::apply(rows, campaign, &contact, event, now),
        Change::Letter { written, seat } => mailboxes::post(rows, campaign, &written, &seat),
        Change::DeliverLetters { after } => mailboxes::deliver(rows, campaign, after),
        Change::MarkLetters { faction, seat, ids, is_read } => {
            mailboxes::mark(rows, campaign, [&faction, &seat], &ids, is_read)
        }
        Change::HideLetters { faction, seat } => mailboxes::hide_from(rows, campaign, [&faction, &seat]),
        Change::Petition(petition) => rows.put(&PETITIONS, &of_petition(campaign, &petition.id), &petition),
        Change::PetitionNumber { number, id } => rows.put(&PETITION_IDS, &key.number(number), &PetitionId { id }),
        Change::Chronicle { turn, chronicle, census } => {
            turn.checked_sub(2).map_or(Ok(()), |old| rows.remove(CENSUSES.name, &key.clone().number(old)))?;
            rows.put(&CENSUSES, &key.clone().number(turn), &census)?;
            rows.put(&CHRONICLES, &key.number(turn), &chronicle)
        }
        Change::Article(article) => rows.put(&ARTICLES, &key.number(article.turn).text(&article.id), &article),
        Change::RemoveArticle(article) => rows.remove(ARTICLES.name, &key.number(article.turn).text(&article.id)),
        Change::RemoveJobs { turn } => rows.remove(JOBS.name, &key.number(turn)),
        Change::RemoveSubmissions { turn } => rows.remove(SUBMISSIONS.name, &key.number(turn)),
        Change::RemoveHook(hook) => rows.remove(HOOKS.name, &of_seat(campaign, &hook.seat).text(&hook.id)),
        Change::RemoveHooks { seat } => rows.remove(HOOKS.name, &of_seat(campaign, &seat)),
    }
}
