//! Making jobs of orders, and finishing the job that is pending.

use daymarch_api::internal::input::{Kind, Orders};
use daymarch_api::internal::{Command, CommitRequest, Draft, Entry, EntryHeader, EntryKey, Ruling};
use daymarch_api::v1::{Defect, Mode};
use daymarch_chassis::Retry;
use daymarch_chassis::telemetry::traced;
use tonic::Status;

use super::driver::{Played, Stop, drive, with_known_basis};
use crate::campaign::{Campaign, Sender, jobs, questions, rerun, sealed};
use crate::transaction::Transaction;
use crate::{checking, script};

/// Sealed orders are checked and filed. Live ones begin a job, or join the one that has just been recorded.
pub async fn record_orders(tx: &mut Transaction, sender: &Sender, orders: Orders, retry: Retry) -> Result<u64, Status> {
    Ok(match (tx.config.mode(), tx.progress.job, tx.progress.turn) {
        (Mode::Sealed, ..) => {
            let checked = checking::submission(tx, &orders, retry).await?;
            sealed::file(tx, sender, orders, checked)
        }
        (_, 0, turn) => jobs::begin(tx, sender, turn, Kind::Play(orders)),
        _ => tx.record(sender, Kind::Play(orders)),
    })
}

/// Drives the pending job to its end, or until it needs answers.
pub async fn finish(tx: &mut Transaction) -> Result<(), Status> {
    let (job, turn, head) = (tx.progress.job, tx.progress.job_turn, tx.progress.head);
    let span = || tracing::info_span!("turn", campaign = tx.config.name, turn);
    let ended = match tx.read(move |rows, id| script::input(rows, id, job)).await?.kind {
        Some(Kind::Play(_)) => finish_batch(tx).await?,
        Some(Kind::Rerun(mut rerun)) => {
            let script = rerun.script.drain(rerun.kept as usize..).filter_map(|input| input.kind).collect();
            let played = traced(span(), drive(tx, script, rerun.parent, rerun.run)).await?;
            played.map(|Played { rulings, last, .. }| rerun::finish(tx, &rerun, rulings, last))
        }
        Some(kind @ Kind::Resolve(_)) => match traced(span(), drive(tx, vec![kind], head, 0)).await? {
            Ok(Played { last, .. }) if last.publishes => return Ok(jobs::finish_turn(tx, last, None)?),
            played => {
                played.map(|played| tx.progress.draft = Some(Draft { entry: Some(played.last), approved: false }))
            }
        },
        correction => {
            let played = drive(tx, Vec::from_iter(correction), head, 0).await?;
            played.map(|Played { corrected, last, .. }| jobs::finish_correction(tx, corrected, &last))
        }
    };
    ended.unwrap_or_else(|stop| note_stop(tx, stop));
    Ok(())
}

/// Plays live submissions as one list of orders, which gives what playing them one by one would.
async fn finish_batch(tx: &mut Transaction) -> Result<Result<(), Stop>, Status> {
    let (job, head) = (tx.progress.job, tx.progress.head);
    let mut batch = tx.read(move |rows, id| script::batch(rows, id, job)).await?;
    // Each submission's ordinals go on from those of the one before.
    let (mut commands, mut firsts) = (Vec::<Command>::new(), Vec::new());
    for orders in &mut batch {
        let first = commands.last().map_or(0, |last| last.ordinal + 1);
        commands.extend(orders.commands.drain(..).map(|one| Command { ordinal: first + one.ordinal, ..one }));
        firsts.push(first);
    }
    let played = drive(tx, vec![Kind::Play(Orders { commands, ..Orders::default() })], head, 0).await?;
    Ok(played.map(|Played { last, rulings, has_fallen, .. }| {
        tx.progress.out_is_stale |= has_fallen;
        let mut shares = vec![Vec::new(); batch.len()];
        for ruling in rulings {
            let own = firsts.partition_point(|first| *first <= ruling.ordinal) - 1;
            shares[own].push(Ruling { ordinal: ruling.ordinal - firsts[own], ..ruling });
        }
        for ((input, orders), rulings) in (job..).zip(batch).zip(shares) {
            jobs::finish_orders(tx, input, orders, rulings, &last);
        }
    }))
}

fn note_stop(campaign: &mut Campaign, stop: Stop) {
    match stop {
        Stop::Asked(reply) => questions::wait_for(campaign, *reply),
        // Only a re-run can come to this: its new orders have left an edit or a result without its object.
        Stop::Refused(defects) => {
            let why = defects.iter().map(|Defect { file, line, message }| format!(" {file}:{line}: {message}"));
            rerun::refuse(campaign, format!("An edit of that turn would no longer apply.{}", why.collect::<String>()));
        }
    }
}

/// Appends an entry with no events, which publishes the draft that leads up to it.
pub async fn publish_draft(tx: &mut Transaction) -> Result<(), Status> {
    let EntryHeader { sequence: parent, digest: parent_digest, key, hash, .. } = jobs::draft(tx)?;
    let (key, basis) = (key.map(|key| EntryKey { step: key.step + 1, ..key }), Some(tx.basis()));
    let (phase, publishes) = ("publish".into(), true);
    let header = EntryHeader { parent, parent_digest, key, basis, phase, publishes, hash, ..EntryHeader::default() };
    let entry = Some(Entry { header: Some(header), ..Entry::default() });
    let committed = tx.ask_map(CommitRequest { campaign: tx.reference(), entry }, Retry::Endless).await?;
    let entry = with_known_basis(tx, committed.header.unwrap_or_default()).await?;
    let rerun = tx.rerun(tx.progress.job).await?;
    Ok(jobs::finish_turn(tx, entry, rerun)?)
}
