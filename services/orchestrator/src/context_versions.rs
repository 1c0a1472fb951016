//! Telling whose context (status, questions and messages) may have changed, without making anybody's.
//!
//! A version is a hash of the records that [`report_context`](crate::queries::report_context) reads. Any field of the
//! config or the progress counts for all, unless it is taken out here. So one that is added later can cost a needless
//! read, but cannot be missed.

use std::collections::{BTreeMap, HashMap};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::mem::take;

use daymarch_api::internal::{CampaignConfig, ContextVersionsReply, ContextVersionsRequest, Progress};
use daymarch_chassis::store::{Key, Reader, Rows};
use daymarch_engine::Id;
use prost::Message;
use tonic::Status;

use crate::campaign::seats;
use crate::tables::{self, HOOKS, MESSAGES};
use crate::{Orchestrator, agreement, mailboxes};

pub async fn serve(cx: Orchestrator, request: ContextVersionsRequest) -> Result<ContextVersionsReply, Status> {
    let campaign = request.campaign.unwrap_or_default();
    let (id, agreement) = (campaign.id.clone(), agreement::require(&cx, &campaign).await?);
    let read = move |rows: &Reader| {
        tables::fence(rows, &campaign)?;
        let (config, progress) = tables::load(rows, &campaign.id)?;
        let agreement = agreement::at_head(agreement, &progress);
        let versions = versions(rows, &campaign.id, &agreement.id, config, progress, "")?;
        Ok(ContextVersionsReply { versions, agreement: Some(agreement) })
    };
    cx.reads.read(&id, &cx.store, read).await
}

/// The versions of what a viewer knows of: a faction its own, and the game master, who has no name, all.
pub fn versions(
    rows: &Reader,
    campaign: &str,
    agreement: &str,
    mut config: CampaignConfig,
    mut progress: Progress,
    viewer: &str,
) -> Result<BTreeMap<String, u64>, Status> {
    let (mut parts, last_input) = (Parts::of_rows(rows, campaign, progress.turn, viewer)?, progress.last_input);
    let (attendance, submissions) = (take(&mut progress.attendance), take(&mut progress.submissions));
    for (faction, docket) in take(&mut progress.dockets) {
        parts.add(faction, docket.encode_to_vec());
    }
    seats::forget_use(&mut config);
    let shared = hash((agreement, config.encode_to_vec(), without_unshown(progress).encode_to_vec()));

    let mut versions = BTreeMap::new();
    let is_asked_for = |faction: &str| !faction.is_empty() && (viewer.is_empty() || faction == viewer);
    for seat in config.seats.into_iter().filter(|seat| is_asked_for(&seat.faction)) {
        let version = versions
            .entry(seat.faction)
            .or_insert_with_key(|faction: &String| hash((shared, submissions.get(faction), parts.of(faction))));
        *version = hash((*version, attendance.get(&seat.id)));
    }
    if viewer.is_empty() {
        let all = hash((shared, last_input, attendance, submissions, parts.sum()));
        versions.insert(String::new(), all);
    }
    Ok(versions)
}

/// Clears what changes with every order or letter, and is in no faction's context.
fn without_unshown(progress: Progress) -> Progress {
    let Progress { head, head_digest, last_input, last_stamp, job, job_turn, built_on, spending, post, .. } =
        Progress::default();
    Progress { head, head_digest, last_input, last_stamp, job, job_turn, built_on, spending, post, ..progress }
}

/// By folded faction, the sum of the hashes of the records that are its own.
#[derive(Default)]
struct Parts(HashMap<String, u64>);

impl Parts {
    fn of_rows(rows: &Reader, campaign: &str, turn: u32, viewer: &str) -> Result<Self, Status> {
        let (mut parts, all, viewer) = (Self::default(), Key::of(campaign), Id::new(viewer).folded());
        let by_faction = [
            (mailboxes::LENGTHS.name, all.clone()),
            (mailboxes::MARKS.name, all.clone()),
            (MESSAGES.name, all.clone().number(turn - 1)),
            (MESSAGES.name, all.clone().number(turn)),
        ];
        for (table, prefix) in by_faction {
            let prefix = if viewer.is_empty() { prefix } else { prefix.text(&viewer) };
            rows.each(table, &prefix, |key, record| {
                let faction = if viewer.is_empty() { Key::first_text(key) } else { viewer.to_string() };
                let rest = if viewer.is_empty() { &key[faction.len() + 1..] } else { key };
                parts.add(faction, (table, rest, record));
                Ok(())
            })?;
        }
        for hook in rows.all(&HOOKS, &all)?.into_iter().filter(|hook| hook.switched_off) {
            parts.add(Id::new(&hook.faction).folded().into(), hook.id);
        }
        Ok(parts)
    }

    fn add(&mut self, faction: String, record: impl Hash) {
        let sum = self.0.entry(faction).or_default();
        *sum = sum.wrapping_add(hash(record));
    }

    fn of(&self, faction: &str) -> Option<u64> {
        self.0.get(&*Id::new(faction).folded()).copied()
    }

    fn sum(&self) -> u64 {
        self.0.iter().map(hash).fold(0, u64::wrapping_add)
    }
}

fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}
