//! What the orchestrator does without being asked: recorded jobs, bots' goes, deadlines, the end of a turn.
//!
//! [`Agenda::duty`](crate::campaign::agenda::Agenda::duty) says what is due, from the stored records alone. Every
//! command first does what is due, and an alarm does so when nobody calls, so a restart needs no other recovery.

pub mod alarms;
mod driver;
pub mod jobs;

use std::collections::BTreeSet;
use std::time::Duration;

use daymarch_api::internal::input::{Kind, Orders};
use daymarch_api::internal::{CampaignRef, Command, JudgeReply, PlanRequest, SeatRecord};
use daymarch_api::v1;
use daymarch_api::v1::{Defect, Mode};
use daymarch_api::{Failure, has_moved};
use daymarch_chassis::Retry;
use daymarch_chassis::telemetry::traced;
use daymarch_engine::Id;
use tonic::{Code, Status};

use crate::campaign::agenda::Duty;
use crate::campaign::orders::{partners, subject};
use crate::campaign::{self, Sender, missed_deadline, questions, sealed, timing, victory, waiting};
use crate::locks::Lock;
use crate::transaction::Transaction;
use crate::{Orchestrator, checking, outages};

/// How long a duty waits when a store or a service cannot be used.
const RETRY: Duration = Duration::from_secs(5);

/// Waits for the campaign's lock, begins a transaction, and does whatever is due.
pub async fn begin(cx: &Orchestrator, place: &CampaignRef) -> Result<Transaction, Status> {
    begin_locked(cx, place, cx.campaign_locks.lock(&place.id).await).await
}

pub async fn begin_locked(cx: &Orchestrator, place: &CampaignRef, lock: Lock) -> Result<Transaction, Status> {
    let mut tx = Transaction::begin(cx, place, lock).await?;
    run(&mut tx).await.map(|()| tx)
}

/// Does each duty that is due, with a commit after each, and sets the alarm for the next.
pub async fn run(tx: &mut Transaction) -> Result<(), Status> {
    while let Some(duty) = tx.agenda().duty(tx.now()) {
        match duty {
            Duty::Finish => jobs::finish(tx).await?,
            Duty::Publish => jobs::publish_draft(tx).await?,
            Duty::Answer(answers) => _ = questions::record_answers(tx, &Sender::server(), answers),
            Duty::Judge => judge(tx).await?,
            Duty::Revise => apply_ruleset(tx).await?,
            Duty::Check => recheck_orders(tx).await?,
            Duty::Bot(seat) => play_bot(tx, seat).await?,
            Duty::Resolve => campaign::jobs::begin_turn_end(tx),
            Duty::Retime => timing::retime(tx),
            Duty::Remind(deadline) => timing::remind(tx, deadline),
            Duty::Deadline(deadline) => match outages::excuses(&tx.cx, &tx.place, deadline, tx.settings().grace) {
                true => missed_deadline::excuse(tx, deadline),
                false => missed_deadline::enforce(tx),
            },
        }
        tx.commit().await?;
    }
    alarms::set(&tx.cx, &tx.place, tx.agenda().alarm(tx.now()));
    Ok(())
}

/// Commits, and does what follows. If a disk or a service is unavailable, that is retried in the background.
pub async fn commit_and_run(tx: &mut Transaction) -> Result<(), Status> {
    let committed = tx.commit().await;
    let done = if committed.is_ok() { run(tx).await } else { committed };
    if done.as_ref().is_err_and(|error| error.code() == Code::Unavailable) {
        run_later(&tx.cx, tx.place.clone());
    }
    done
}

pub fn run_later(cx: &Orchestrator, campaign: CampaignRef) {
    cx.spawn(|cx| async move {
        let span = || tracing::info_span!("duties", campaign = campaign.id);
        while let Err(error) = traced(span(), begin(&cx, &campaign)).await.map(drop)
            && !has_moved(&error)
            && !Failure::UnknownCampaign.is(&error)
        {
            tracing::error!(campaign = campaign.id, error = error.message(), "what is due cannot be done");
            if error.code() != Code::Unavailable {
                break;
            }
            tokio::time::sleep(RETRY).await;
        }
    });
}

/// Victory is judged only between turns, and again while it waits for battles.
async fn judge(tx: &mut Transaction) -> Result<(), Status> {
    let conditions = tx.settings().victory.filter(|_| tx.progress.unjudged || tx.progress.victory_waits);
    let JudgeReply { out, ending, waiting: battles, .. } = tx.ask_map(tx.judgement(conditions), Retry::Endless).await?;
    victory::set_out(tx, out);
    (tx.progress.unjudged, tx.progress.out_is_stale) = (false, false);
    waiting::set(tx, battles.unwrap_or_default());
    victory::judged(tx, ending);
    Ok(())
}

/// The ruleset is tried again, since the world may have changed since it was submitted.
async fn apply_ruleset(tx: &mut Transaction) -> Result<(), Status> {
    let turn = tx.progress.turn;
    let correction = tx.progress.rulesets.get(&turn).cloned().unwrap_or_default();
    tx.progress.revised = true;
    match tx.ask_map(tx.trial(correction.clone()), Retry::Endless).await?.defects.first() {
        None => _ = campaign::jobs::begin(tx, &Sender::server(), turn, Kind::Correct(correction)),
        Some(Defect { message, .. }) => {
            tx.hold(format!("The ruleset for turn {turn} no longer fits, so the old one stays. {message}"))
        }
    }
    Ok(())
}

async fn recheck_orders(tx: &mut Transaction) -> Result<(), Status> {
    let (checked, receipt) = (checking::all_on_file(tx).await?, tx.receipt(tx.progress.unchecked).await?);
    Ok(sealed::finish_recheck(tx, checked, receipt)?)
}

/// What the bot decides is recorded like anyone's orders, so that no replay runs it again.
async fn play_bot(tx: &mut Transaction, seat: SeatRecord) -> Result<(), Status> {
    let request = PlanRequest { campaign: tx.reference(), head: tx.progress.head, faction: seat.faction.clone() };
    let mut commands = tx.ask_movement(request, Retry::Endless).await?.commands;
    // Sealed orders that a person has entered stand, and the bot gives the rest.
    let (filed, _) = checking::on_file(tx, Some([Id::new(&seat.faction)].into())).await?;
    let concerned = |command: &Command| partners(command).into_iter().chain([subject(command)]);
    let entered: BTreeSet<_> = filed.iter().flat_map(|filed| concerned(&filed.command)).collect();
    let commanders = tx.roster().commanders();
    commands.retain(|command| commanders.of(command) == seat.id && !commanders.takes_from_another(command));
    commands.retain(|command| entered.is_empty() || !concerned(command).any(|unit| entered.contains(&unit)));
    // A bot that only stands in for a person starts no war in their name.
    let declares = |command: &Command| {
        matches!(command.order.as_ref().and_then(|order| order.kind.as_ref()), Some(v1::order::Kind::Stance(_)))
    };
    commands.retain(|command| seat.occupant() == v1::Occupant::Bot || !declares(command));
    tx.progress.ready.push(seat.id);
    tx.progress.out_is_stale |= tx.config.mode() != Mode::Sealed;
    let orders = Orders { commands, amend: true, ..Orders::default() };
    jobs::record_orders(tx, &Sender::server(), orders, Retry::Endless).await.map(drop)
}
