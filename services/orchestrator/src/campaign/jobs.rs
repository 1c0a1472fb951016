//! The pending job: beginning it, dropping it, and recording what came of it.

use std::collections::BTreeMap;
use std::mem::take;

use daymarch_api::internal::input::{Kind, Orders, Rerun, TurnEnd};
use daymarch_api::internal::{
    CorrectReply, EntryHeader, Halt, PlayedTurn, Progress, Receipt, Ruling, Shelved, Submission,
};
use daymarch_api::v1::Mode;
use daymarch_convert::orders::in_sequence;
use daymarch_engine::{Id, REVISION};

use super::notification::Notification;
use super::settings::EffectiveSettings;
use super::{Campaign, Change, Sender, joining, letters, orders, questions, sealed, seats, timing, waiting};
use crate::error::Error;

/// Records a job for a turn, to be finished next.
pub fn begin(campaign: &mut Campaign, sender: &Sender, turn: u32, kind: Kind) -> u64 {
    (campaign.progress.job, campaign.progress.job_turn) = (campaign.record(sender, kind), turn);
    campaign.progress.job
}

pub fn begin_turn_end(campaign: &mut Campaign) {
    let EffectiveSettings { table_above, put_off_battles, review, .. } = campaign.settings();
    let end =
        TurnEnd { phases: campaign.config.phases.clone(), table_above, put_off_battles, review, commands: Vec::new() };
    campaign.progress.closing = true;
    begin(campaign, &Sender::server(), campaign.progress.turn, Kind::Resolve(end));
}

/// The last entry of the turn that is under review.
pub fn draft(campaign: &Campaign) -> Result<EntryHeader, Error> {
    campaign.progress.draft.as_ref().and_then(|draft| draft.entry.clone()).ok_or(Error::NoDraft)
}

/// Leaves the pending job's draft unpublished, and goes back to the state before it.
pub fn discard(campaign: &mut Campaign) {
    let progress = &mut campaign.progress;
    questions::forget(progress);
    let Shelved { job, draft, answered } = progress.shelved.pop().unwrap_or_default();
    (progress.job, progress.draft, progress.answered) = (job, draft, answered);
    // A turn that had closed is paused, or it would close again at once.
    if job == 0 && take(&mut progress.closing) {
        let absent = take(&mut progress.stood_in_for);
        if campaign.config.mode() != Mode::InSequence {
            progress.ready.retain(|seat| !absent.contains(seat));
        }
        campaign.set_halt(Halt::Paused);
    }
}

/// Records how one live submission was played. `head` has published it.
pub fn finish_orders(campaign: &mut Campaign, input: u64, orders: Orders, rulings: Vec<Ruling>, head: &EntryHeader) {
    let (turn, verdicts) = (campaign.progress.turn, in_sequence([rulings, orders.refused].concat()));
    let mut by_faction = BTreeMap::<_, Submission>::new();
    for verdict in &verdicts {
        by_faction.entry(Id::new(&verdict.faction)).or_default().verdicts.push(verdict.clone());
    }
    for (faction, submission) in by_faction {
        campaign.changes.push(Change::Submission { turn, faction, input, submission });
    }
    seats::attend(campaign, &orders.seats, &verdicts);
    campaign.put_receipt(input, Receipt { turn, orders: verdicts, revision: orders.revision, ..Receipt::default() });
    advance(campaign, input, head);
}

pub fn finish_correction(campaign: &mut Campaign, corrected: CorrectReply, head: &EntryHeader) {
    let (input, turn) = (campaign.progress.job, campaign.progress.turn);
    seats::add_new_factions(campaign, &corrected.factions, input);
    joining::seat_newcomer(campaign, input);
    sealed::request_recheck(campaign, input);
    waiting::tell_sides(campaign, corrected.told);
    campaign.progress.out_is_stale = true;
    (campaign.config.ruleset, campaign.config.phases) = (corrected.ruleset, corrected.phases);
    campaign.put_receipt(input, Receipt { turn, summary: corrected.summary, ..Receipt::default() });
    advance(campaign, input, head);
}

/// Adds an input, whose job is published, to the open turn's script.
fn advance(Campaign { progress, changes, .. }: &mut Campaign, input: u64, head: &EntryHeader) {
    changes.push(Change::Job { turn: progress.turn, input });
    (progress.job, progress.head, progress.head_digest) = (0, head.sequence, head.digest.clone());
}

/// Records the turn that `entry` has published, and opens the next. `rerun` is the pending job, if that is one.
pub fn finish_turn(campaign: &mut Campaign, entry: EntryHeader, mut rerun: Option<Rerun>) -> Result<(), Error> {
    if let Some(Rerun { script, .. }) = &mut rerun {
        campaign.config.phases = take(&mut orders::turn_end(script)?.phases);
    }
    let (old, EntryHeader { sequence, digest, hash, .. }) = (take(&mut campaign.progress), entry);
    let (turn, revised, engine) = (old.job_turn, old.job_turn < old.turn, REVISION);
    let (input, answered, before_end) = (old.job, old.answered, rerun.map_or(old.head, |rerun| rerun.parent));
    let played = PlayedTurn { turn, sequence, before_end, hash, input, answered, engine, revised };
    campaign.changes.push(Change::Turn(played));
    campaign.progress = Progress {
        turn: turn + 1,
        head: sequence,
        head_digest: digest,
        last_input: old.last_input,
        last_stamp: old.last_stamp,
        reruns: old.reruns,
        publications: old.publications + 1,
        submissions: old.submissions,
        halt: old.halt,
        held_because: old.held_because,
        rulesets: old.rulesets.into_iter().filter(|(first, _)| *first > turn).collect(),
        out: old.out,
        waiting: old.waiting,
        proposals: old.proposals,
        post: old.post,
        dockets: old.dockets,
        holds_land: old.holds_land,
        joins: old.joins,
        chronicled: old.chronicled,
        unjudged: true,
        ..Progress::default()
    };

    if revised {
        // The open turn begins again: whatever bots have played in it is left on the old branch.
        campaign.changes.push(Change::RemoveJobs { turn: turn + 1 });
        timing::note_go(campaign);
        (campaign.progress.deadline, campaign.progress.deadline_origin) = (old.deadline, old.deadline_origin);
        campaign.progress.counted = old.counted;
        timing::renew_deadlines(campaign);
        sealed::request_recheck(campaign, input);
        if campaign.config.mode() == Mode::Sealed {
            (campaign.progress.attendance, campaign.progress.replaced) = (old.attendance, Some(old.head));
        } else {
            campaign.changes.push(Change::RemoveSubmissions { turn: turn + 1 });
        }
    } else {
        timing::start_go(campaign);
        letters::deliver(campaign);
    }
    campaign.notifications.push(Notification::TurnPublished { turn, revised, deadline: campaign.agenda().deadline() });
    Ok(())
}
