//! What the orchestrator does without being asked: recorded jobs, bots' goes, deadlines, the end of a turn.
//!
//! [`Agenda::duty`](crate::campaign::agenda::Agenda::duty) says what is due, from the stored records alone. Every
//! command first does what is due, and an alarm does so when nobody calls, so a restart needs no other recovery.
//! Only the bots are left to others, by a request that [goes ahead](begin_ahead) of them.

pub mod alarms;
mod bots;
mod driver;
pub mod jobs;
pub mod open_world;

use std::time::Duration;

use daymarch_api::internal::input::Kind;
use daymarch_api::internal::{CampaignRef, JudgeReply, JudgeRequest, SeatRecord};
use daymarch_api::v1::Defect;
use daymarch_api::{Failure, has_moved};
use daymarch_chassis::Retry;
use daymarch_chassis::telemetry::traced;
use tonic::{Code, Status};

use crate::campaign::agenda::Duty;
use crate::campaign::{self, Sender, missed_deadline, questions, sealed, timing, victory, waiting};
use crate::locks::Lock;
use crate::transaction::Transaction;
use crate::{Orchestrator, checking, outages};

/// How long a duty waits when a store or a service cannot be used.
const RETRY: Duration = Duration::from_secs(5);

/// Waits for the campaign's lock, begins a transaction, and does whatever is due.
pub async fn begin(cx: &Orchestrator, place: &CampaignRef) -> Result<Transaction, Status> {
    let mut tx = Transaction::begin(cx, place, cx.campaign_locks.lock(&place.id).await).await?;
    run(&mut tx).await.map(|()| tx)
}

/// The same for a player, who does not wait for the bots that are due already.
pub async fn begin_ahead(cx: &Orchestrator, place: &CampaignRef, lock: Lock) -> Result<Transaction, Status> {
    let mut tx = Transaction::begin(cx, place, lock).await?;
    tx.leaves_bots = run_until_bot(&mut tx).await?.is_some();
    if tx.leaves_bots {
        leave_bots(&tx);
    }
    Ok(tx)
}

/// Does each duty that is due. Other transactions may come between, while bots play.
pub async fn run(tx: &mut Transaction) -> Result<(), Status> {
    match run_until_bot(tx).await? {
        Some(_) if tx.leaves_bots => leave_bots(tx),
        Some(_) => bots::play_all(tx).await?,
        None => {}
    }
    Ok(())
}

/// A task that is playing the bots stops only under the campaign's lock, so it will see this transaction's changes.
fn leave_bots(tx: &Transaction) {
    if !tx.cx.bot_locks.is_locked(&tx.id) {
        run_later(&tx.cx, tx.place.clone());
    }
}

/// Commits after each duty. Gives the seat whose bot is due, or else sets the alarm for the next duty.
async fn run_until_bot(tx: &mut Transaction) -> Result<Option<SeatRecord>, Status> {
    while let Some(duty) = tx.agenda().duty(tx.now()) {
        match duty {
            Duty::Finish => jobs::finish(tx).await?,
            Duty::Publish => jobs::publish_draft(tx).await?,
            Duty::Answer(answers) => _ = questions::record_answers(tx, &Sender::server(), answers),
            Duty::Judge => judge(tx).await?,
            Duty::Revise => apply_ruleset(tx).await?,
            Duty::Check => recheck_orders(tx).await?,
            Duty::HoldLand(is_held) => open_world::hold_land(tx, is_held).await?,
            Duty::Fade => open_world::fade(tx).await?,
            Duty::Admit(at) => open_world::admit(tx, at).await?,
            Duty::Bot(seat) => return Ok(Some(seat)),
            Duty::Resolve => campaign::jobs::begin_turn_end(tx),
            Duty::Retime => timing::retime(tx),
            Duty::Remind(deadline) => timing::remind(tx, deadline),
            Duty::Deadline(deadline) => match outages::excuses(&tx.cx, &tx.place, deadline, tx.settings().grace) {
                true => missed_deadline::excuse(tx, deadline),
                false => enforce_deadline(tx).await,
            },
        }
        tx.commit().await?;
    }
    alarms::set(&tx.cx, &tx.place, tx.agenda().alarm(tx.now()));
    Ok(None)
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

async fn enforce_deadline(tx: &mut Transaction) {
    if tx.roster().people().any(|seat| !seat.contact.is_empty()) && tx.cx.mail.is_away(&tx.cx.bus).await {
        missed_deadline::excuse_mail(tx);
    }
    missed_deadline::enforce(tx);
}

/// Victory is judged only between turns, and again while it waits for battles.
async fn judge(tx: &mut Transaction) -> Result<(), Status> {
    let conditions = tx.settings().victory.filter(|_| tx.progress.unjudged || tx.progress.victory_waits);
    let (with_census, is_new_turn) = (tx.agenda().lacks_chronicle(), tx.progress.unjudged);
    let request = JudgeRequest { with_census, ..tx.judgement(conditions) };
    let JudgeReply { out, ending, waiting: battles, census, .. } = tx.ask_map(request, Retry::Endless).await?;
    if let Some(census) = census.filter(|_| with_census) {
        open_world::chronicle(tx, census, is_new_turn).await?;
    }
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
