//! The commands: the API's methods that change a campaign.
//!
//! A command's logic is a synchronous function of a [`Campaign`], which returns an [`Error`] and is tested beside it.
//! If it needs nothing else, [`apply`] runs it. Otherwise the same file has an async handler, which fetches what the
//! logic needs, commits, and makes the response. [`handle`] runs that.

pub mod answer_question;
pub mod articles;
pub mod corrections;
pub mod extend_deadline;
pub mod joining;
pub mod letters;
pub mod lifecycle;
pub mod mark_ready;
pub mod petitions;
pub mod propose_result;
pub mod queue;
mod quota;
pub mod rerun_turn;
pub mod resolve_turn;
pub mod review;
pub mod rulings;
pub mod seats;
pub mod send_message;
pub mod set_picture;
pub mod submit_orders;
pub mod update_mail;
pub mod update_settings;
pub mod webhooks;
pub mod withdraw_orders;

use daymarch_api::v1::*;
use daymarch_chassis::Caller;
use tonic::{Request, Status};

use crate::campaign::{Campaign, Sender};
use crate::error::Error;
use crate::transaction::Transaction;
use crate::{Orchestrator, duties, queries};

/// What a handler returns: an [`Error`], or a failure of the store or of another service, becomes its `Status`.
type Reply<T> = Result<T, Status>;

/// A request that says how it may be repeated, and what it expects of the campaign.
pub trait CommandRequest: Send + 'static {
    fn sender(&self, caller: Caller) -> Sender;
}

macro_rules! command_requests {
    ($($request:ty,)*) => {
        $(impl CommandRequest for $request {
            fn sender(&self, caller: Caller) -> Sender {
                // The type's name is part of the stored key of each request.
                let (method, request_id) = (stringify!($request), self.request_id.clone());
                Sender { caller, method, request_id, turn: self.turn, revision: self.revision }
            }
        })*
    };
}

command_requests! {
    SetPictureRequest, UpdateCampaignRequest, PauseCampaignRequest, ResumeCampaignRequest, ExtendDeadlineRequest, EndCampaignRequest,
    ArchiveCampaignRequest, DeleteCampaignRequest, SubmitOrdersRequest, WithdrawOrdersRequest, MarkReadyRequest,
    AnswerQuestionRequest, ResolveTurnRequest, CreateSeatRequest, UpdateSeatRequest, DeleteSeatRequest,
    PublishTurnRequest, DiscardTurnRequest, RerunTurnRequest, EditWorldRequest, ReviseRulesRequest, SendMessageRequest,
    CreateWebhookRequest, DeleteWebhookRequest,
    ProposeResultRequest,
    SendLetterRequest, MarkLettersRequest, SubmitPetitionRequest, WithdrawPetitionRequest, RollForPetitionRequest,
    RuleOnPetitionRequest, DecideApplicantRequest, SubmitArticleRequest, RemoveArticleRequest, UpdateMailRequest,
}

/// Runs a command that is logic alone, and returns the campaign's status after it.
pub async fn apply<M: CommandRequest>(
    cx: &Orchestrator,
    request: Request<M>,
    command: fn(&mut Campaign, &Sender, M) -> Result<(), Error>,
) -> Reply<Option<CampaignStatus>> {
    let handler = move |mut tx, sender, request| async move {
        once(&mut tx, &sender, |campaign| command(campaign, &sender, request)).await?;
        status(&tx, sender).await
    };
    handle(cx, request, handler).await
}

/// Runs a command's handler in a transaction.
pub async fn handle<M: CommandRequest, T: Send + 'static, F: Future<Output = Reply<T>> + Send>(
    cx: &Orchestrator,
    request: Request<M>,
    handler: impl FnOnce(Transaction, Sender, M) -> F + Send + 'static,
) -> Reply<T> {
    let (sender, request) = parts(request)?;
    transact(cx, &sender.caller.clone(), move |tx| handler(tx, sender, request)).await
}

/// Waits in the queue of the caller's campaign, and does some work to its end even if the caller gives up.
///
/// A game master waits for the bots that are due, and so never changes a turn that they are in the middle of.
pub async fn transact<T: Send + 'static, F: Future<Output = Reply<T>> + Send>(
    cx: &Orchestrator,
    caller: &Caller,
    work: impl FnOnce(Transaction) -> F + Send + 'static,
) -> Reply<T> {
    let (own, campaign, is_master) = (cx.clone(), caller.campaign()?.clone(), caller.is_game_master());
    let ticket = cx.queues.join(&campaign.id)?;
    let done = cx.tasks.run_to_completion(async move {
        let _ticket = ticket;
        let tx = match is_master {
            true => duties::begin(&own, &campaign).await?,
            false => duties::begin_ahead(&own, &campaign, own.campaign_locks.lock(&campaign.id).await).await?,
        };
        work(tx).await
    });
    done.await
}

fn parts<M: CommandRequest>(request: Request<M>) -> Reply<(Sender, M)> {
    let sender = request.get_ref().sender(Caller::of(&request)?);
    at_most(128, "A request id", sender.request_id.len())?;
    Ok((sender, request.into_inner()))
}

/// Unless the request is a repeat, applies a command, commits, and does what follows. Returns the request's input,
/// which must be the last that the command records.
async fn once(
    tx: &mut Transaction,
    sender: &Sender,
    command: impl FnOnce(&mut Campaign) -> Result<(), Error>,
) -> Reply<u64> {
    if let Some(input) = tx.repeat(sender).await? {
        return Ok(input);
    }
    command(tx)?;
    let input = tx.progress.last_input;
    duties::commit_and_run(tx).await.map(|()| input)
}

async fn status(tx: &Transaction, Sender { caller, .. }: Sender) -> Reply<Option<CampaignStatus>> {
    tx.read(move |rows, _| queries::status(rows, &caller).map(Some)).await
}

fn at_most(most: usize, what: &'static str, bytes: usize) -> Result<(), Error> {
    if bytes > most { Err(Error::TooLong { what, most }) } else { Ok(()) }
}
