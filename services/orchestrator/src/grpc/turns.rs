//! `TurnService`.

use daymarch_api::internal::Submission;
use daymarch_api::v1::turn_service_server::TurnService;
use daymarch_api::v1::*;
use daymarch_chassis::Caller;
use daymarch_chassis::grpc::{Pieces, in_pieces};
use daymarch_chassis::store::{Key, Reader, Rows};
use daymarch_convert::orders;
use daymarch_engine::verdict::Ruling;
use daymarch_worker::CallerExt;
use tonic::{Request, Status};

use super::{Answer, open};
use crate::desk::Desk;
use crate::roster::Roster;
use crate::store::{self, PROGRESS, SUBMISSIONS};
use crate::{Orchestrator, script, status};

#[tonic::async_trait]
impl TurnService for Orchestrator {
    type SubmitOrdersStream = Pieces<SubmitOrdersResponse>;
    type WithdrawOrdersStream = Pieces<WithdrawOrdersResponse>;
    type ListOrdersStream = Pieces<ListOrdersResponse>;
    type ListQuestionsStream = Pieces<ListQuestionsResponse>;

    async fn submit_orders(&self, request: Request<SubmitOrdersRequest>) -> Answer<Self::SubmitOrdersStream> {
        let (sender, SubmitOrdersRequest { file, orders, amend, .. }) = open(request)?;
        let sender = sender.for_this_turn();
        let (mut intake, charge) = self.requests.orders(&self.reads, &sender.in_turn(), file, orders).await?;
        let passed_over = intake.passed_over.drain(..).map(orders::passed_over).collect();
        let submitted = self.tasks.see_through(self.clone().submit(sender, intake, amend, charge)).await?;
        in_pieces(SubmitOrdersResponse { passed_over, ..submitted })
    }

    async fn withdraw_orders(&self, request: Request<WithdrawOrdersRequest>) -> Answer<Self::WithdrawOrdersStream> {
        in_pieces(self.change(request, Desk::withdraw_orders).await?.into_inner())
    }

    async fn list_orders(&self, request: Request<ListOrdersRequest>) -> Answer<Self::ListOrdersStream> {
        in_pieces(self.read_for(Caller::of(&request)?, list_orders).await?)
    }

    async fn mark_ready(&self, request: Request<MarkReadyRequest>) -> Answer<MarkReadyResponse> {
        self.change(request, Desk::mark_ready).await
    }

    async fn list_questions(&self, request: Request<ListQuestionsRequest>) -> Answer<Self::ListQuestionsStream> {
        in_pieces(self.read_for(Caller::of(&request)?, list_questions).await?)
    }

    async fn answer_question(&self, request: Request<AnswerQuestionRequest>) -> Answer<AnswerQuestionResponse> {
        self.change(request, Desk::answer).await
    }

    async fn resolve_turn(&self, request: Request<ResolveTurnRequest>) -> Answer<ResolveTurnResponse> {
        self.change(request, Desk::resolve).await
    }
}

/// The open turn's submissions, and then live orders that are recorded but not yet played.
fn list_orders(rows: &Reader, caller: &Caller) -> Result<ListOrdersResponse, Status> {
    let (id, own) = (&caller.campaign()?.id, caller.faction());
    let (charter, progress) = store::load(rows, id)?;
    let shelf = match &own {
        Some(faction) => store::of_faction(id, progress.turn, faction.as_str()),
        None => Key::of(id).number(progress.turn),
    };
    let (commanders, mut listed) = (Roster(&charter.seats).commanders(), Vec::new());
    for Submission { commands, fallen, mut verdicts } in rows.all(&SUBMISSIONS, &shelf)? {
        for (command, verdict) in commands.iter().chain(&fallen).zip(&mut verdicts) {
            verdict.seat = commanders.of(command).into();
        }
        listed.extend(verdicts);
    }
    if progress.job != 0 {
        let waiting = script::batch(rows, id, progress.job)?.into_iter().flat_map(|orders| orders.commands);
        let waiting = orders::commands(waiting)?.into_iter().filter(|command| own.is_none() || command.faction == own);
        let recorded = || Ruling::accepted("It is recorded, and will be played.");
        listed.extend(waiting.map(|command| orders::verdict(daymarch_engine::Verdict::on(&command, recorded()))));
    }
    Ok(ListOrdersResponse { turn: progress.turn, orders: listed, revision: status::revision(&progress, caller) })
}

fn list_questions(rows: &Reader, caller: &Caller) -> Result<ListQuestionsResponse, Status> {
    let progress = rows.need(&PROGRESS, &Key::of(&caller.campaign()?.id))?;
    let turn = if progress.questions.is_empty() { progress.turn } else { progress.job_turn };
    Ok(ListQuestionsResponse { turn, questions: status::questions(&progress, &caller.0.faction).cloned().collect() })
}
