//! `SubmitOrders`. Submissions wait in a queue, and whichever call gets the campaign's lock takes them. Live ones go
//! together, as one job with one set of commits.

use std::collections::BTreeSet;

use daymarch_api::internal::input::Orders;
use daymarch_api::internal::{Command, Receipt, Ruling};
use daymarch_api::v1::{Mode, Role, SubmitOrdersRequest, SubmitOrdersResponse};
use daymarch_chassis::store::{Key, Rows};
use daymarch_chassis::{Charge, Retry};
use daymarch_convert::orders::{in_sequence, passed_over, ruling, verdict, write_command};
use daymarch_engine::{Reason, Refusal, Verdict};
use daymarch_formats::orders::Intake;
use prost::Message;
use tokio::sync::oneshot;
use tonic::Request;

use super::queue::Submitted;
use super::{Campaign, Error, Reply, Sender, Transaction, parts, petitions, quota, transact};
use crate::campaign::orders::transcript;
use crate::campaign::view;
use crate::tables::RECEIPTS;
use crate::{Orchestrator, duties};

enum Taken {
    /// As this input, now or before.
    Recorded(u64),
    Refused(Box<Receipt>),
}

pub async fn handle(cx: &Orchestrator, req: Request<SubmitOrdersRequest>) -> Reply<SubmitOrdersResponse> {
    let (sender, SubmitOrdersRequest { file, orders, amend, .. }) = parts(req)?;
    let sender = sender.for_this_turn();
    let (mut intake, charge) = cx.requests().orders(&cx.reads, &sender.in_turn(sender.turn), file, orders).await?;
    let passed_over = intake.passed_over.drain(..).map(passed_over).collect();
    let response = if intake.commands.is_empty() && intake.refused.is_empty() && !intake.petitions.is_empty() {
        transact(cx, &sender.caller.clone(), move |tx| petition_only(tx, sender, intake)).await?
    } else {
        cx.tasks.run_to_completion(enqueue(cx.clone(), sender, intake, amend, charge)).await?
    };
    Ok(SubmitOrdersResponse { passed_over, ..response })
}

/// Petitions alone are no submission of orders: they wait for no go or review, and leave the seat's attendance as it is.
async fn petition_only(mut tx: Transaction, sender: Sender, intake: Intake) -> Reply<SubmitOrdersResponse> {
    if let Some(input) = tx.repeat(&sender).await? {
        return response(Some(tx.receipt(input).await?));
    }
    tx.expect_running()?;
    quota::spend(&mut tx, &sender.caller, intake.petitions.len(), petition_bytes(&intake)).await?;
    let orders = petitions::file_lines(&mut tx, &sender, &intake.petitions).into_iter().map(verdict).collect();
    let input = tx.record_action(&sender, "petition");
    let (turn, revision) = (tx.progress.turn, view::revision(&tx.progress, &sender.caller));
    let receipt = Receipt { turn, orders, revision, ..Receipt::default() };
    tx.put_receipt(input, receipt.clone());
    tx.commit().await.and_then(|()| response(Some(receipt)))
}

fn petition_bytes(intake: &Intake) -> usize {
    intake.petitions.iter().map(|petition| petition.text.len()).sum()
}

/// Others may be waiting on this future, so it must not be dropped.
async fn enqueue(
    cx: Orchestrator,
    sender: Sender,
    intake: Intake,
    amend: bool,
    _charge: Charge,
) -> Reply<SubmitOrdersResponse> {
    let (campaign, (reply, mut response)) = (sender.caller.campaign()?.clone(), oneshot::channel());
    let ticket = cx.queues.join(&campaign.id)?;
    ticket.submissions.lock().push_back(Submitted { sender, intake, amend, reply });
    loop {
        let lock = tokio::select! {
            biased;
            response = &mut response => return response.map_err(|_| Error::Abandoned)?,
            lock = cx.campaign_locks.lock(&campaign.id) => lock,
        };
        let tx = duties::begin_ahead(&cx, &campaign, lock).await;
        // A sealed submission is checked against those before it, as they are on file.
        let takes_all = tx.as_ref().is_ok_and(|tx| tx.config.mode() != Mode::Sealed);
        let batch: Vec<_> = match &mut *ticket.submissions.lock() {
            waiting if takes_all => waiting.drain(..).collect(),
            waiting => waiting.pop_front().into_iter().collect(),
        };
        match tx {
            Ok(tx) => take_batch(tx, batch).await,
            Err(error) => batch.into_iter().for_each(|one| _ = one.reply.send(Err(error.clone()))),
        }
    }
}

async fn take_batch(mut tx: Transaction, batch: Vec<Submitted>) {
    // Even orders that end a go, by putting a faction out, do not wait for the bots that come next.
    tx.leaves_bots = true;
    let mut taken = Vec::new();
    for Submitted { sender, intake, amend, reply } in batch {
        match take(&mut tx, &sender, intake, amend).await {
            Ok(one) => taken.push((one, reply)),
            Err(error) => _ = reply.send(Err(error)),
        }
    }
    let (taken, replies): (Vec<_>, Vec<_>) = taken.into_iter().unzip();
    let receipts = async {
        if !taken.is_empty() && !tx.changes.is_empty() {
            duties::commit_and_run(&mut tx).await?;
        }
        let receipts = tx.read(move |rows, id| {
            let receipt = |taken| match taken {
                Taken::Recorded(input) => rows.get(&RECEIPTS, &Key::of(id).number(input)),
                Taken::Refused(receipt) => Ok(Some(*receipt)),
            };
            taken.into_iter().map(receipt).collect::<Result<Vec<_>, _>>()
        });
        receipts.await
    };
    match receipts.await {
        Ok(receipts) => replies.into_iter().zip(receipts).for_each(|(reply, own)| _ = reply.send(response(own))),
        Err(error) => replies.into_iter().for_each(|reply| _ = reply.send(Err(error.clone()))),
    }
}

fn response(receipt: Option<Receipt>) -> Reply<SubmitOrdersResponse> {
    let Receipt { turn, orders, dropped, revision, .. } = receipt.ok_or(Error::Abandoned)?;
    Ok(SubmitOrdersResponse { turn, orders, dropped, revision, ..Default::default() })
}

/// Live orders that fail here must have changed nothing, since the rest of their batch is committed.
async fn take(tx: &mut Transaction, sender: &Sender, intake: Intake, amend: bool) -> Reply<Taken> {
    if let Some(input) = tx.repeat(sender).await? {
        return Ok(Taken::Recorded(input));
    }
    tx.expect_open()?;
    if let Err(why) = tx.expect_go(sender) {
        return Ok(Taken::Refused(Box::new(refuse_all(tx, sender, intake, &why))));
    }
    let commands: Vec<Command> = intake.commands.iter().map(write_command).collect();
    let asked = petition_bytes(&intake);
    let mut refused: Vec<Ruling> = intake.refused.into_iter().map(ruling).collect();
    let bytes: usize = commands.iter().map(Message::encoded_len).chain(refused.iter().map(Message::encoded_len)).sum();
    quota::spend(tx, &sender.caller, commands.len() + refused.len() + intake.petitions.len(), bytes + asked).await?;
    refused.extend(petitions::file_lines(tx, sender, &intake.petitions).into_iter().map(ruling));
    let orders = accept(tx, sender, Orders { commands, refused, amend, ..Orders::default() });
    duties::jobs::record_orders(tx, sender, orders, Retry::Limited).await.map(Taken::Recorded)
}

/// The receipt for orders that have come out of turn. Their petitions are filed.
fn refuse_all(campaign: &mut Campaign, sender: &Sender, mut intake: Intake, why: &Error) -> Receipt {
    intake.refused.extend(petitions::file_lines(campaign, sender, &intake.petitions));
    let refusal = Refusal::general(Reason::NotYourGo, why.to_string());
    intake.refused.extend(intake.commands.iter().map(|command| Verdict::on(command, refusal.clone().into())));
    let (turn, revision) = (campaign.progress.turn, view::revision(&campaign.progress, &sender.caller));
    let orders = in_sequence(intake.refused.into_iter().map(ruling).collect());
    Receipt { turn, orders, revision, ..Receipt::default() }
}

/// Raises the revisions of the factions that orders are from, and fills in their seats and the sender's new revision.
fn accept(campaign: &mut Campaign, sender @ Sender { caller, .. }: &Sender, orders: Orders) -> Orders {
    let seats: BTreeSet<_> = if caller.0.role() == Role::Player {
        [caller.0.seat.clone()].into()
    } else {
        campaign.audit(sender.actor(), "enter-orders", transcript(&orders.commands));
        let commanders = campaign.roster().commanders_of(&orders.commands);
        orders.commands.iter().map(|command| commanders.of(command).to_owned()).collect()
    };
    let factions = campaign.config.seats.iter().filter(|seat| seats.contains(&seat.id)).map(|seat| &seat.faction);
    for faction in factions.collect::<BTreeSet<_>>() {
        *campaign.progress.submissions.entry(faction.clone()).or_default() += 1;
    }
    campaign.progress.built_on |= campaign.config.mode() != Mode::Sealed && !orders.commands.is_empty();
    let revision = view::revision(&campaign.progress, caller) + u64::from(caller.is_game_master());
    Orders { seats: seats.into_iter().collect(), revision, ..orders }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::campaign::fixture::{audited, campaign, hold, host, player};

    fn for_red() -> Orders {
        Orders { commands: vec![hold("red", "1"), hold("red", "2")], ..Orders::default() }
    }

    #[test]
    fn a_submission_raises_only_its_own_factions_revision() {
        let mut campaign = campaign(Mode::Sealed);
        assert_eq!(accept(&mut campaign, &player("red"), for_red()).revision, 1);
        assert_eq!(view::revision(&campaign.progress, &player("blue").caller), 0);
        assert!(!campaign.progress.built_on && audited(&campaign).is_empty());
    }

    #[test]
    fn the_game_masters_orders_are_audited_and_count_as_their_seats() {
        let mut campaign = campaign(Mode::Together);
        assert_eq!(accept(&mut campaign, &host(), for_red()).seats, ["red"]);
        assert_eq!(audited(&campaign), ["enter-orders: red: 1 hold\nred: 2 hold"]);
        assert!(campaign.progress.built_on);
    }
}
