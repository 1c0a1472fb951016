//! The orchestrator's public API: a file for each service, and the way of a change to its desk.

mod campaigns;
mod corrections;
mod seats;
mod turns;
mod webhooks;

use daymarch_api::Failure;
use daymarch_api::pieces::Piecewise;
use daymarch_api::v1::*;
use daymarch_chassis::Caller;
use daymarch_chassis::grpc::{Pieces, in_pieces};
use futures::{StreamExt, stream};
use tonic::{Request, Response, Status};

use crate::Orchestrator;
use crate::desk::{Desk, Sender};

const LONGEST_REQUEST_ID: usize = 128;

type Answer<M> = Result<Response<M>, Status>;

/// A request that changes a campaign, and so says how it may be repeated and what it expects.
pub trait Changing: Send + 'static {
    fn sender(&self, caller: Caller) -> Sender;
}

macro_rules! changing {
    ($($request:ty,)*) => {
        $(impl Changing for $request {
            fn sender(&self, caller: Caller) -> Sender {
                let (method, request_id) = (stringify!($request), self.request_id.clone());
                Sender { caller, method, request_id, turn: self.turn, revision: self.revision }
            }
        })*
    };
}

changing! {
    UpdateCampaignRequest, PauseCampaignRequest, ResumeCampaignRequest, ExtendDeadlineRequest, EndCampaignRequest,
    ArchiveCampaignRequest, DeleteCampaignRequest, SubmitOrdersRequest, WithdrawOrdersRequest, MarkReadyRequest, AnswerQuestionRequest, ResolveTurnRequest,
    CreateSeatRequest, UpdateSeatRequest, DeleteSeatRequest, PublishTurnRequest, DiscardTurnRequest, RerunTurnRequest,
    EditWorldRequest, ReviseRulesRequest, SendMessageRequest, CreateWebhookRequest, DeleteWebhookRequest,
}

fn open<M: Changing>(request: Request<M>) -> Result<(Sender, M), Status> {
    let sender = request.get_ref().sender(Caller::of(&request)?);
    if sender.request_id.len() > LONGEST_REQUEST_ID {
        return Err(Failure::BadRequest.because(format_args!("A request id has {LONGEST_REQUEST_ID} bytes at most.")));
    }
    Ok((sender, request.into_inner()))
}

impl Orchestrator {
    /// Does some work at the caller's campaign's desk, to its end even if the caller gives up.
    async fn at_desk<T, F>(&self, caller: &Caller, work: impl FnOnce(Desk) -> F + Send + 'static) -> Result<T, Status>
    where
        T: Send + 'static,
        F: Future<Output = Result<T, Status>> + Send,
    {
        let (orchestrator, campaign) = (self.clone(), caller.campaign()?.clone());
        let ticket = self.desks.ticket(&campaign.id)?;
        let served = self.tasks.see_through(async move {
            let _ticket = ticket;
            work(orchestrator.desk(&campaign).await?).await
        });
        served.await
    }

    async fn change<M, T, F>(&self, request: Request<M>, change: fn(Desk, Sender, M) -> F) -> Answer<T>
    where
        M: Changing,
        T: Send + 'static,
        F: Future<Output = Result<T, Status>> + Send + 'static,
    {
        let (sender, request) = open(request)?;
        self.at_desk(&sender.caller.clone(), move |desk| change(desk, sender, request)).await.map(Response::new)
    }
}

/// Streams an answer, and then if it has defects an error, so that no client takes it for success.
fn unless_defective<M: Piecewise>(answer: M, defects: fn(&M) -> &[Defect], failure: Failure) -> Answer<Pieces<M>> {
    let error = defects(&answer).first().map(|Defect { file, line, message }| {
        let count = defects(&answer).len();
        Err(failure.because(format_args!("The file has {count} defect(s). The first: {file}:{line}: {message}")))
    });
    Ok(in_pieces(answer)?.map(|pieces| pieces.chain(stream::iter(error)).boxed()))
}
