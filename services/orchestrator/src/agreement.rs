//! Whether a campaign's two records are of one history. Nothing of it is served until they are known to be.
//!
//! They agree if the log has every entry that this record names, and every later entry rests on an input that this
//! record has: after a crash the map is rightly ahead. That is checked again whenever either service has restarted.

use std::collections::{BTreeMap, HashMap};

use daymarch_api::internal::{
    Agreement, CampaignRef, Cursor, EntryHeader, Progress, ReadHeadersRequest, ReadHeadersResponse,
};
use daymarch_api::{Failure, disagreement, has_moved};
use daymarch_chassis::log::Log;
use daymarch_chassis::store::{Key, Rows, Table};
use daymarch_chassis::{Target, random_id};
use jiff::Timestamp;
use parking_lot::Mutex;
use tonic::Status;

use crate::Orchestrator;
use crate::locks::Locks;
use crate::tables::{self, INPUTS, TURNS};

/// By campaign id.
#[derive(Default)]
pub struct Agreements {
    states: Mutex<HashMap<String, State>>,
    /// Held while a campaign's records are compared.
    locks: Locks,
}

#[derive(Default)]
struct State {
    finding: Option<Finding>,
    refused_since: Option<Timestamp>,
}

struct Finding {
    epoch: u64,
    map_life: String,
    /// The agreement's id.
    outcome: Result<String, Status>,
}

impl Agreements {
    pub fn forget(&self, campaign: &str) {
        self.states.lock().remove(campaign);
    }

    pub fn was_asked_for(&self, campaign: &str) -> bool {
        self.states.lock().get(campaign).is_some_and(|state| state.finding.is_some() || state.refused_since.is_some())
    }
}

/// What a request says of the records, for the map and the replicas to hold themselves to.
pub fn at_head(id: String, progress: &Progress) -> Agreement {
    Agreement { id, head: Some(Cursor { sequence: progress.head, digest: progress.head_digest.clone() }) }
}

/// The id of the records' agreement, or why the campaign cannot be served.
pub async fn require(cx: &Orchestrator, campaign: &CampaignRef) -> Result<String, Status> {
    if let Some(Ok(id)) = known(cx, campaign) {
        return Ok(id);
    }
    let outcome = find_out(cx, campaign).await;
    let (mut states, now) = (cx.agreements.states.lock(), cx.clock.read());
    if outcome.as_ref().is_err_and(|error| !has_moved(error)) {
        states.entry(campaign.id.clone()).or_default().refused_since.get_or_insert(now.time);
    } else if let Some(since) = states.get_mut(&campaign.id).and_then(|state| state.refused_since.take()) {
        cx.outages.note_arrival(campaign, Some(since), now);
    }
    outcome
}

/// What was found last, if it still holds. A map that is away has not changed, unless it is lost.
pub fn known(cx: &Orchestrator, campaign: &CampaignRef) -> Option<Result<String, Status>> {
    let life = cx.peers.life(Target::map_of(campaign));
    if let Some(loss) = cx.lost_stores.loss_of(&campaign.map) {
        return Some(Err(loss));
    }
    let states = cx.agreements.states.lock();
    let finding = states.get(&campaign.id)?.finding.as_ref().filter(|finding| finding.epoch == campaign.epoch)?;
    life.is_none_or(|life| life == finding.map_life).then(|| finding.outcome.clone())
}

async fn find_out(cx: &Orchestrator, campaign: &CampaignRef) -> Result<String, Status> {
    if known(cx, campaign).is_none() {
        cx.peers.find(Target::map_of(campaign)).await?;
    }
    let _alone = cx.agreements.locks.lock(&campaign.id).await;
    if let Some(outcome) = known(cx, campaign) {
        return outcome;
    }
    let map_life = cx.peers.life(Target::map_of(campaign)).unwrap_or_default();
    let outcome = match compare(cx, campaign).await {
        Ok(()) => Ok(random_id()),
        Err(error) if Failure::StoresDisagree.is(&error) => {
            tracing::error!(campaign = campaign.id, "{}", error.message());
            Err(error)
        }
        Err(error) => return Err(error),
    };
    let finding = Finding { epoch: campaign.epoch, map_life, outcome: outcome.clone() };
    cx.agreements.states.lock().entry(campaign.id.clone()).or_default().finding = Some(finding);
    outcome
}

/// Compares the two records. The campaign may go on meanwhile.
pub async fn compare(cx: &Orchestrator, campaign: &CampaignRef) -> Result<(), Status> {
    let campaign = CampaignRef { agreement: None, ..campaign.clone() };
    let id = campaign.id.clone();
    let claims = cx.store.read(move |rows| Claims::of(rows, &id)).await?;
    let sequences = claims.entries.iter().map(|entry| entry.sequence).chain(claims.hashes.keys().copied()).collect();
    let request = ReadHeadersRequest { campaign: Some(campaign.clone()), sequences, after: Some(claims.head) };
    let log = cx.log().headers(request).await;
    let judged = cx.store.read(move |rows| {
        tables::fence(rows, &campaign)?;
        let (_, progress) = tables::load(rows, &campaign.id)?;
        let log = match log {
            Ok(log) if log.epoch <= campaign.epoch => log,
            Err(error) if !has_moved(&error) => return Err(error),
            _ => return Err(disagreement("map.redb knows of a move that orchestrator.redb does not")),
        };
        claims.check(&log)?;
        log.later.iter().try_for_each(|entry| check_later(rows, &campaign.id, &progress, entry))
    });
    judged.await
}

/// Whether a log has entries of inputs that this record lacks. Such a log is never cleaned up.
pub async fn is_log_ahead(cx: &Orchestrator, campaign: &CampaignRef) -> Result<bool, Status> {
    let request = ReadHeadersRequest { campaign: Some(campaign.clone()), sequences: Vec::new(), after: Some(0) };
    let newest = match cx.log().headers(request).await {
        Ok(mut log) => log.later.pop(),
        Err(error) if has_moved(&error) || Failure::StoresDisagree.is(&error) => None,
        Err(error) => return Err(error),
    };
    let id = campaign.id.clone();
    cx.store.read(move |rows| newest.map_or(Ok(false), |entry| Ok(!has_basis(rows, &id, &entry)?))).await
}

/// What the orchestrator's record says that the log has.
struct Claims {
    head: u64,
    entries: Vec<Cursor>,
    /// The published hashes by entry, for a record of format 1, which has no digests.
    hashes: BTreeMap<u64, String>,
}

impl Claims {
    fn of(rows: &impl Rows, campaign: &str) -> Result<Self, Status> {
        let (_, Progress { head, head_digest, draft, shelved, .. }) = tables::load(rows, campaign)?;
        let turns = if head_digest.is_empty() { rows.all(&TURNS, &Key::of(campaign))? } else { Vec::new() };
        let drafts = shelved.into_iter().map(|shelved| shelved.draft).chain([draft]).filter_map(|draft| draft?.entry);
        let drafts = drafts.map(|EntryHeader { sequence, digest, .. }| Cursor { sequence, digest });
        Ok(Self {
            head,
            entries: drafts.chain([Cursor { sequence: head, digest: head_digest }]).collect(),
            hashes: turns.into_iter().map(|turn| (turn.sequence, turn.hash)).collect(),
        })
    }

    fn check(&self, log: &ReadHeadersResponse) -> Result<(), Status> {
        let named: BTreeMap<_, _> = log.named.iter().map(|entry| (entry.sequence, entry)).collect();
        let has =
            |sequence, is_same: &dyn Fn(&EntryHeader) -> bool| named.get(&sequence).is_some_and(|one| is_same(one));
        let agrees = self.entries.iter().all(|claimed| has(claimed.sequence, &|entry| claimed.is(entry)))
            && self.hashes.iter().all(|(sequence, hash)| has(*sequence, &|entry| entry.hash == *hash));
        agrees.then_some(()).ok_or_else(|| disagreement("map.redb lacks play that orchestrator.redb has recorded"))
    }
}

/// An entry beyond the head is a draft, or publishes the job that is being finished.
fn check_later(rows: &impl Rows, campaign: &str, progress: &Progress, entry: &EntryHeader) -> Result<(), Status> {
    let is_awaited = entry.key.unwrap_or_default().input == progress.job
        && progress.questions.is_empty()
        && progress.draft.as_ref().is_none_or(|draft| draft.approved);
    let is_in_place = !entry.publishes || entry.sequence <= progress.head || is_awaited;
    (is_in_place && has_basis(rows, campaign, entry)?).then_some(()).ok_or_else(foreign_play)
}

pub fn foreign_play() -> Status {
    disagreement("map.redb has play that orchestrator.redb has no record of")
}

/// An `Input` without its orders, which may be a million.
#[derive(prost::Message)]
struct Stamped {
    #[prost(fixed64, tag = 10)]
    stamp: u64,
}

/// Whether the record has the input that an entry rests on. For one of format 1, that is its job's, with no stamp.
pub fn has_basis(rows: &impl Rows, campaign: &str, entry: &EntryHeader) -> Result<bool, Status> {
    let (number, stamp) = entry.basis.map_or((entry.key.unwrap_or_default().input, 0), |one| (one.number, one.stamp));
    let input = rows.get(&Table::<Stamped>::new(INPUTS.name), &Key::of(campaign).number(number))?;
    Ok(input.is_some_and(|input| input.stamp == stamp))
}
