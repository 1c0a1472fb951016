//! The game master's corrections: edits of the world, and new rulesets.

use daymarch_api::Failure;
use daymarch_api::internal::{CommitRequest, CorrectReply, CorrectRequest, Entry, EntryHeader};
use daymarch_chassis::blocking;
use daymarch_chassis::log::Log;
use daymarch_engine::{Dice, World};
use daymarch_formats::Source;
use daymarch_formats::edits::{self, Edited};
use daymarch_worker::{LogEntry, Replica};
use tonic::Status;

/// What the log calls an entry that no phase has made.
const PHASE: &str = "correction";

pub async fn correct(replica: Replica, log: impl Log, request: CorrectRequest) -> Result<CorrectReply, Status> {
    let campaign = request.campaign.clone().unwrap_or_default();
    let before = replica.past(&campaign, request.parent).await?;
    let (mut reply, entry) = blocking(move || outcome(before, request)).await?;
    if entry.is_some() {
        reply.entry = log.commit(CommitRequest { campaign: Some(campaign), entry }).await?.header;
    }
    Ok(reply)
}

/// The reply, and unless this is a trial or there are defects, the entry to commit.
fn outcome(before: World, request: CorrectRequest) -> Result<(CorrectReply, Option<Entry>), Status> {
    let CorrectRequest { key, parent, correction, seed, ends_job, basis, .. } = request;
    let seed = seed.as_ref().try_into().map_err(|_| Failure::BadRequest.because("A seed has 32 bytes."))?;
    let correction = correction.unwrap_or_default();
    let make = match (correction.is_ruleset, key) {
        (true, None) => edits::revise,
        (true, Some(_)) => edits::replay_revision,
        (false, None) => edits::apply,
        (false, Some(_)) => edits::replay,
    };
    let Edited { world, events, summary } =
        match make(before, &Source::new(correction.file, &correction.text), Dice::from_key(seed)) {
            Ok(edited) => edited,
            Err(defects) => {
                let defects = defects.0.into_iter().map(daymarch_convert::defect).collect();
                return Ok((CorrectReply { defects, ..CorrectReply::default() }, None));
            }
        };
    let reply = CorrectReply {
        summary,
        factions: world.factions().map(|faction| world.faction(faction).id.to_string()).collect(),
        ruleset: world.rules().id.clone(),
        phases: world.rules().turn.phases.iter().map(|phase| phase.word().into()).collect(),
        ..CorrectReply::default()
    };
    let header = EntryHeader { parent, key, basis, phase: PHASE.into(), publishes: ends_job, ..EntryHeader::default() };
    Ok((reply, key.map(|_| Entry { header: Some(header), body: LogEntry::body(events, Vec::new(), Vec::new()) })))
}
