//! The game master's corrections: edits of the world, new rulesets, and the results of battles that have waited.

use daymarch_api::Failure;
use daymarch_api::internal::{CommitRequest, CorrectReply, CorrectRequest, Entry, EntryHeader};
use daymarch_api::v1::Defect;
use daymarch_chassis::blocking;
use daymarch_chassis::log::Log;
use daymarch_convert::shown;
use daymarch_engine::state::witnesses;
use daymarch_engine::turn::{Played, enter_result};
use daymarch_engine::{Dice, World};
use daymarch_formats::Source;
use daymarch_formats::edits::{self, Edited};
use daymarch_formats::wording::Worded;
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
    let header = EntryHeader { parent, key, basis, phase: PHASE.into(), publishes: ends_job, ..EntryHeader::default() };
    let entry =
        |events, rolls| key.map(|_| Entry { header: Some(header), body: LogEntry::body(events, Vec::new(), rolls) });
    if !correction.battle.is_empty() {
        return Ok(match enter_result(before.clone(), &correction.battle, &correction.text, Dice::from_key(seed)) {
            Ok(played) => (result(before, &played), entry(played.events, played.rolls)),
            Err(why) => {
                let defects = vec![Defect { file: correction.battle, line: 1, message: why.words() }];
                (CorrectReply { defects, ..CorrectReply::default() }, None)
            }
        });
    }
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
    Ok((CorrectReply { summary, ..reply(&world) }, entry(events, Vec::new())))
}

/// What came of a battle: for the game master, and for each faction that was in it.
fn result(before: World, Played { world, events, .. }: &Played) -> CorrectReply {
    let fought = events.iter().take(1).flat_map(|resumed| witnesses(&before, resumed));
    let sides: Vec<_> = fought.map(|(faction, _)| faction).collect();
    let mut sentences = shown::outcome(before, events);
    let mut of = |reader| sentences.remove(&reader).unwrap_or_default();
    let told = sides.into_iter().map(|side| (world.faction(side).id.to_string(), of(Some(side)).join("\n"))).collect();
    CorrectReply { told, summary: of(None), ..reply(world) }
}

/// What the orchestrator keeps of the world after any correction.
fn reply(world: &World) -> CorrectReply {
    CorrectReply {
        factions: world.factions().map(|faction| world.faction(faction).id.to_string()).collect(),
        ruleset: world.rules().id.clone(),
        phases: world.rules().turn.phases.iter().map(|phase| phase.word().into()).collect(),
        ..CorrectReply::default()
    }
}
