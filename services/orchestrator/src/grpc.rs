//! The orchestrator's public API.

use std::collections::BTreeSet;

use daymarch_api::internal::input::Kind;
use daymarch_api::internal::{Progress, Receipt, Role};
use daymarch_api::v1::campaign_service_server::CampaignService;
use daymarch_api::v1::*;
use daymarch_api::{Failure, orders};
use daymarch_chassis::grpc::{Caller, Pieces, in_pieces};
use daymarch_chassis::intake;
use daymarch_chassis::store::{Key, Rows};
use daymarch_engine::verdict::Ruling;
use futures::{StreamExt, stream};
use tonic::{Request, Response, Status};

use crate::Orchestrator;
use crate::desk::{self, Agenda, Sender};
use crate::store::{DIRECTORY, INPUTS, PROGRESS, SUBMISSIONS, TURNS};

const LONGEST_REQUEST_ID: usize = 128;

/// The caller and the message. `turn` 0 means the one that was open when the call arrived, so
/// that what waits at the desk while a turn ends is not taken for the next.
fn open<M>(request: Request<M>, turn: fn(&M) -> u32) -> Result<(Caller, u32, M), Status> {
    let caller = Caller::of(&request)?;
    let turn = Some(turn(request.get_ref())).filter(|turn| *turn != 0).unwrap_or(caller.0.turn);
    Ok((caller, turn, request.into_inner()))
}

fn sender(caller: &Caller, method: &'static str, request_id: String) -> Result<Sender, Status> {
    if request_id.len() > LONGEST_REQUEST_ID {
        return Err(Failure::BadRequest.because(format_args!("A request id has {LONGEST_REQUEST_ID} bytes at most.")));
    }
    Ok(Sender { seat: caller.0.seat.clone(), method, request_id })
}

fn go(agenda: Agenda<'_>) -> String {
    agenda.go().map(|seat| seat.faction.clone()).unwrap_or_default()
}

#[tonic::async_trait]
impl CampaignService for Orchestrator {
    type CreateCampaignStream = Pieces<CreateCampaignResponse>;
    type ListCampaignsStream = Pieces<ListCampaignsResponse>;
    type SubmitOrdersStream = Pieces<SubmitOrdersResponse>;
    type ListQuestionsStream = Pieces<ListQuestionsResponse>;
    type ListOrdersStream = Pieces<ListOrdersResponse>;

    async fn create_campaign(
        &self,
        request: Request<CreateCampaignRequest>,
    ) -> Result<Response<Self::CreateCampaignStream>, Status> {
        let answer = self.tasks.see_through(self.clone().create(Caller::of(&request)?, request.into_inner())).await?;
        let failure = answer.defects.first().map(|Defect { file, line, message }| {
            let count = answer.defects.len();
            Err(Failure::BadScenario
                .because(format_args!("The scenario has {count} defect(s). The first: {file}:{line}: {message}")))
        });
        Ok(in_pieces(answer)?.map(|pieces| pieces.chain(stream::iter(failure)).boxed()))
    }

    async fn list_campaigns(
        &self,
        _: Request<ListCampaignsRequest>,
    ) -> Result<Response<Self::ListCampaignsStream>, Status> {
        let listings = self.store.read(|rows| rows.all(&DIRECTORY, &Key::default())).await?;
        in_pieces(ListCampaignsResponse { names: listings.into_iter().map(|listing| listing.name).collect() })
    }

    async fn get_campaign(
        &self,
        request: Request<GetCampaignRequest>,
    ) -> Result<Response<GetCampaignResponse>, Status> {
        let caller = Caller::of(&request)?;
        let status = self.store.read(move |rows| {
            let id = &caller.campaign()?.id;
            let (charter, progress) = desk::load(rows, id)?;
            let (agenda, ready) =
                (Agenda { charter: &charter, progress: &progress }, BTreeSet::from_iter(&progress.ready));
            let last_turn =
                rows.get(&TURNS, &Key::of(id).number(progress.turn - 1))?.filter(|_| caller.faction().is_none());
            let seats = charter.seats.iter().map(|seat| Seat {
                id: seat.id.clone(),
                faction: seat.faction.clone(),
                token: String::new(),
                bot: seat.role() == Role::Bot,
                ready: ready.contains(&seat.id),
            });
            Ok(GetCampaignResponse {
                name: charter.name.clone(),
                ruleset: charter.ruleset.clone(),
                mode: charter.mode,
                turn: progress.turn,
                state: agenda.state().into(),
                go: go(agenda),
                seats: seats.collect(),
                hash: last_turn.unwrap_or_default().hash,
                faction: caller.0.faction,
            })
        });
        status.await.map(Response::new)
    }

    async fn resolve_turn(
        &self,
        request: Request<ResolveTurnRequest>,
    ) -> Result<Response<ResolveTurnResponse>, Status> {
        let (this, (caller, turn, request)) = (self.clone(), open(request, |request| request.turn)?);
        let sender = sender(&caller, "resolve", request.request_id)?;
        self.tasks
            .see_through(async move {
                this.desk(caller.campaign()?).await?.resolve(&sender, turn, request.take_defaults).await
            })
            .await
            .map(Response::new)
    }

    async fn submit_orders(
        &self,
        request: Request<SubmitOrdersRequest>,
    ) -> Result<Response<Self::SubmitOrdersStream>, Status> {
        let (this, (mut caller, turn, request)) = (self.clone(), open(request, |request| request.turn)?);
        let sender = sender(&caller, "submit", request.request_id)?;
        caller.0.turn = turn;
        let intake = intake::orders(&self.courier, &caller, request.file, request.orders).await?;
        let submit =
            async move { this.desk(caller.campaign()?).await?.submit(&sender, turn, intake, request.amend).await };
        let Receipt { turn, orders, dropped } = self.tasks.see_through(submit).await?;
        in_pieces(SubmitOrdersResponse { turn, orders, dropped })
    }

    async fn list_orders(
        &self,
        request: Request<ListOrdersRequest>,
    ) -> Result<Response<Self::ListOrdersStream>, Status> {
        let caller = Caller::of(&request)?;
        in_pieces(self.store.read(move |rows| list_orders(rows, &caller)).await?)
    }

    async fn mark_ready(&self, request: Request<MarkReadyRequest>) -> Result<Response<MarkReadyResponse>, Status> {
        let (this, (caller, turn, request)) = (self.clone(), open(request, |request| request.turn)?);
        let sender = sender(&caller, "ready", request.request_id)?;
        let ready = async move {
            let mut desk = this.desk(caller.campaign()?).await?;
            let turn = desk.mark_ready(&sender, turn).await?;
            Ok(MarkReadyResponse { turn, open_turn: desk.agenda().progress.turn, go: go(desk.agenda()) })
        };
        self.tasks.see_through(ready).await.map(Response::new)
    }

    async fn list_questions(
        &self,
        request: Request<ListQuestionsRequest>,
    ) -> Result<Response<Self::ListQuestionsStream>, Status> {
        let caller = Caller::of(&request)?;
        let key = Key::of(&caller.campaign()?.id);
        let Progress { turn, mut questions, .. } = self.store.read(move |rows| rows.need(&PROGRESS, &key)).await?;
        questions.retain(|question| desk::is_for(question, &caller.0.faction));
        in_pieces(ListQuestionsResponse { turn, questions })
    }

    async fn answer_question(
        &self,
        request: Request<AnswerQuestionRequest>,
    ) -> Result<Response<AnswerQuestionResponse>, Status> {
        let (this, caller, request) = (self.clone(), Caller::of(&request)?, request.into_inner());
        let sender = sender(&caller, "answer", request.request_id)?;
        let answer = async move {
            let mut desk = this.desk(caller.campaign()?).await?;
            let turn = desk.answer(&sender, &caller.0.faction, &request.question, request.answer).await?;
            Ok(AnswerQuestionResponse { turn, state: desk.agenda().state().into() })
        };
        self.tasks.see_through(answer).await.map(Response::new)
    }

    async fn upload(&self, request: Request<UploadRequest>) -> Result<Response<UploadResponse>, Status> {
        let upload_id = self.uploads.add(&Caller::of(&request)?, request.into_inner())?;
        Ok(Response::new(UploadResponse { upload_id }))
    }
}

/// The open turn's submissions, and then live orders that are recorded but not yet played.
fn list_orders(rows: &impl Rows, caller: &Caller) -> Result<ListOrdersResponse, Status> {
    let (campaign, own) = (Key::of(&caller.campaign()?.id), caller.faction());
    let progress = rows.need(&PROGRESS, &campaign)?;
    let all = campaign.clone().number(progress.turn);
    let submissions = rows.all(&SUBMISSIONS, &if own.is_some() { all.text(&caller.0.seat) } else { all })?;
    let mut listed: Vec<_> = submissions.into_iter().flat_map(|submission| submission.verdicts).collect();
    if progress.job != 0
        && let Some(Kind::Play(waiting)) = rows.need(&INPUTS, &campaign.number(progress.job))?.kind
    {
        let waiting =
            orders::commands(waiting.commands)?.into_iter().filter(|command| own.is_none() || command.faction == own);
        let recorded = || Ruling::accepted("It is recorded, and will be played.");
        listed.extend(waiting.map(|command| daymarch_engine::Verdict::on(&command, recorded()).into()));
    }
    Ok(ListOrdersResponse { turn: progress.turn, orders: listed })
}
