//! Submissions wait in a tray, and whoever gets the desk takes them up. Live ones go together, as
//! one job with one set of commits.

use daymarch_api::Failure;
use daymarch_api::internal::Receipt;
use daymarch_api::v1::{Mode, SubmitOrdersResponse};
use daymarch_chassis::Charge;
use daymarch_chassis::store::{Key, Rows};
use daymarch_formats::orders::Intake;
use tokio::sync::oneshot;
use tonic::Status;

use super::{Desk, Sender};
use crate::Orchestrator;
use crate::store::RECEIPTS;

type Reply = oneshot::Sender<Result<SubmitOrdersResponse, Status>>;

/// A submission in the tray.
pub(super) struct Handed {
    sender: Sender,
    intake: Intake,
    amend: bool,
    reply: Reply,
}

/// What became of a submission at the desk.
pub(super) enum Taken {
    /// It is this input, now or from before.
    As(u64),
    /// It is not recorded, and this says why.
    Not(Box<Receipt>),
}

impl Orchestrator {
    /// Others may be waiting on this future, so it must not be dropped.
    pub async fn submit(
        self,
        sender: Sender,
        intake: Intake,
        amend: bool,
        _charge: Charge,
    ) -> Result<SubmitOrdersResponse, Status> {
        let (campaign, (reply, mut answer)) = (sender.caller.campaign()?.clone(), oneshot::channel());
        let ticket = self.desks.ticket(&campaign.id)?;
        ticket.tray.lock().push_back(Handed { sender, intake, amend, reply });
        loop {
            let lock = tokio::select! {
                biased;
                answer = &mut answer => return answer.unwrap_or_else(|_| Err(abandoned())),
                lock = self.desks.lock(&campaign.id) => lock,
            };
            let desk = self.sit_down(&campaign, lock).await;
            // A sealed submission is checked against those before it, as they are on file.
            let takes_all = desk.as_ref().is_ok_and(|desk| desk.charter.mode() != Mode::Sealed);
            let handed: Vec<_> = match &mut *ticket.tray.lock() {
                tray if takes_all => tray.drain(..).collect(),
                tray => tray.pop_front().into_iter().collect(),
            };
            match desk {
                Ok(desk) => desk.take_up(handed).await,
                Err(error) => handed.into_iter().for_each(|one| _ = one.reply.send(Err(error.clone()))),
            }
        }
    }
}

fn abandoned() -> Status {
    Failure::Unavailable.because("The orders were not seen through. Send them again, with the same request id.")
}

impl Desk {
    async fn take_up(mut self, handed: Vec<Handed>) {
        let (before, mut taken, mut replies) = (self.progress.last_input, Vec::new(), Vec::new());
        for Handed { sender, intake, amend, reply } in handed {
            match self.take_from(&sender, intake, amend).await {
                Ok(one) => {
                    taken.push(one);
                    replies.push(reply);
                }
                Err(error) => _ = reply.send(Err(error)),
            }
        }
        let receipts = async {
            if self.progress.last_input != before {
                self.proceed().await?;
            }
            let receipts = self.read(move |rows, id| {
                let receipt = |taken| match taken {
                    Taken::As(input) => rows.get(&RECEIPTS, &Key::of(id).number(input)),
                    Taken::Not(receipt) => Ok(Some(*receipt)),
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
}

fn response(receipt: Option<Receipt>) -> Result<SubmitOrdersResponse, Status> {
    let Receipt { turn, orders, dropped, revision, .. } = receipt.ok_or_else(abandoned)?;
    Ok(SubmitOrdersResponse { turn, orders, dropped, revision, ..Default::default() })
}
