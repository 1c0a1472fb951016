//! The calls that only read. They take no lock, and show each caller only what they may know.

use std::collections::{BTreeMap, BTreeSet};

use daymarch_api::internal::{
    CampaignRef, KeptReply, KeptRequest, ReportContextReply, ReportContextRequest, Submission, SummariesRequest,
};
use daymarch_api::time;
use daymarch_api::v1::list_campaigns_response::Summary;
use daymarch_api::v1::{
    CampaignState, CampaignStatus, GetPictureResponse, ListCampaignsResponse, ListLettersRequest, ListLettersResponse,
    ListOrdersResponse, ListQuestionsResponse,
};
use daymarch_chassis::store::{Key, Reader, Rows};
use daymarch_chassis::{Caller, Retry, Service, Target};
use daymarch_convert::{orders, victory};
use daymarch_engine::model::Ruling;
use daymarch_worker::CallerExt;
use futures::future::join_all;
use prost::bytes::Bytes;
use tonic::Status;

use crate::campaign::agenda::{Agenda, must_confirm};
use crate::campaign::orders::faction;
use crate::campaign::roster::Roster;
use crate::campaign::sealed::Scope;
use crate::campaign::settings::{EffectiveSettings, without_secrets};
use crate::campaign::{missed_deadline, petitions, view};
use crate::mailboxes::Inbox;
use crate::paging::Page;
use crate::tables::{self, MESSAGES, PICTURES, PROGRESS, SUBMISSIONS, TURNS};
use crate::{Orchestrator, agreement, context_versions, directory, script, webhooks};

pub fn status(rows: &Reader, caller: &Caller) -> Result<CampaignStatus, Status> {
    let (config, progress) = tables::load(rows, &caller.campaign()?.id)?;
    status_of(rows, caller, Agenda { config: &config, progress: &progress })
}

fn status_of(rows: &Reader, caller: &Caller, agenda: Agenda<'_>) -> Result<CampaignStatus, Status> {
    let Agenda { config, progress } = agenda;
    let settings = EffectiveSettings::of(config);
    // The last turn has been played, and its winners are about to be found.
    let last_turn = settings.victory.as_ref().map_or(0, |victory| victory.last_turn);
    let is_over = progress.unjudged && (1..progress.turn).contains(&last_turn) && agenda.state() == CampaignState::Open;
    let status = CampaignStatus {
        name: config.name.clone(),
        ruleset: config.ruleset.clone(),
        mode: config.mode,
        turn: progress.turn,
        first_turn: config.opening_turn + 1,
        picture: view::picture(config, progress, caller).cloned(),
        state: if is_over { CampaignState::Resolving } else { agenda.state() }.into(),
        go: agenda.go().filter(|_| !is_over).unwrap_or_default().into(),
        faction: caller.0.faction.clone(),
        seat: caller.0.seat.clone(),
        revision: view::revision(progress, caller),
        deadline: agenda.deadline().map(time::stamp),
        seats: view::seats(agenda, caller),
        settings: config.settings.clone().map(without_secrets),
        seed: Some(view::seed_proof(config, progress.ending.is_some())),
        ending: progress.ending.clone(),
        new_rules_from: progress.rulesets.keys().copied().filter(|first| *first > progress.turn).collect(),
        notes: settings
            .note()
            .into_iter()
            .chain(missed_deadline::warning(agenda, &settings, &caller.0.seat))
            .chain(webhooks::notes(rows, caller)?)
            .collect(),
        briefing: config.briefing.clone(),
        faction_briefings: view::faction_briefings(config, caller),
        ways_to_win: settings.victory.map(|victory| victory::read(victory).ways_to_win()).unwrap_or_default(),
        out: progress.out.clone(),
        mailbox: Some(Inbox::open(rows, caller)?.summary(config)),
        petitions: petitions::submitted(progress, &caller.0.faction),
        open_petitions: petitions::count_open(progress, &caller.0.faction),
        ..CampaignStatus::default()
    };
    if !caller.is_game_master() {
        return Ok(status);
    }
    let last = rows.get(&TURNS, &Key::of(&caller.campaign()?.id).number(progress.turn - 1))?;
    let applicants = config.applicants.iter().map(|one| daymarch_api::v1::Applicant {
        faction: one.faction.clone(),
        name: one.name.clone(),
        approved: one.approved,
        unconfirmed: must_confirm(config, one),
    });
    Ok(CampaignStatus {
        hash: last.unwrap_or_default().hash,
        held_because: progress.held_because.clone(),
        settings: config.settings.clone(),
        applicants: applicants.collect(),
        ..status
    })
}

pub fn picture(rows: &Reader, caller: &Caller) -> Result<GetPictureResponse, Status> {
    const PART: usize = 512 << 10;
    let id = &caller.campaign()?.id;
    let (config, progress) = tables::load(rows, id)?;
    let Some(picture) = view::picture(&config, &progress, caller) else { return Ok(GetPictureResponse::default()) };
    let parts = rows.need(&PICTURES, &Key::of(id))?.data.chunks(PART).map(Into::into).collect();
    Ok(GetPictureResponse { picture: Some(picture.clone()), parts })
}

/// The open turn's submissions, and then live orders that are recorded but not yet played.
pub fn list_orders(rows: &Reader, caller: &Caller) -> Result<ListOrdersResponse, Status> {
    let (id, own) = (&caller.campaign()?.id, caller.faction());
    let (config, progress) = tables::load(rows, id)?;
    let prefix = match &own {
        Some(faction) => tables::of_faction(id, progress.turn, faction.as_str()),
        None => Key::of(id).number(progress.turn),
    };
    let (commanders, mut listed) = (Roster(&config.seats).commanders(), Vec::new());
    for Submission { commands, fallen, mut verdicts } in rows.all(&SUBMISSIONS, &prefix)? {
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
    Ok(ListOrdersResponse { turn: progress.turn, orders: listed, revision: view::revision(&progress, caller) })
}

pub fn list_questions(rows: &Reader, caller: &Caller) -> Result<ListQuestionsResponse, Status> {
    let progress = rows.need(&PROGRESS, &Key::of(&caller.campaign()?.id))?;
    let turn = if progress.questions.is_empty() { progress.turn } else { progress.job_turn };
    Ok(ListQuestionsResponse { turn, questions: view::questions(&progress, &caller.0.faction) })
}

pub fn list_letters(
    rows: &Reader,
    caller: &Caller,
    request: &ListLettersRequest,
) -> Result<ListLettersResponse, Status> {
    let (inbox, (config, _)) = (Inbox::open(rows, caller)?, tables::load(rows, &caller.campaign()?.id)?);
    let Page { items: letters, next_before } = inbox.list(request)?;
    Ok(ListLettersResponse { letters, next_before, mailbox: Some(inbox.summary(&config)) })
}

/// What reporting needs for a report, besides the world. Each table that it reads must be in [`context_versions`].
pub async fn report_context(cx: Orchestrator, request: ReportContextRequest) -> Result<ReportContextReply, Status> {
    let (caller, turn, with_picture) = (Caller(request.grant.unwrap_or_default()), request.turn, request.with_picture);
    let (with_version, agreement) = (request.with_version, agreement::require(&cx, caller.campaign()?).await?);
    let context = cx.read_for(caller, move |rows, caller| {
        let (campaign, faction) = (&caller.campaign()?.id, &caller.0.faction);
        let (config, progress) = tables::load(rows, campaign)?;
        let (latest, messages_of) =
            (progress.turn - 1, |turn| rows.all(&MESSAGES, &tables::of_faction(campaign, turn, faction)));
        let turns = turn.map(|turn| turn..=if turn == latest { progress.turn } else { turn });
        let letters = turns.map(|turns| Inbox::open(rows, caller)?.for_report(turns)).transpose()?;
        let turn = turn.unwrap_or(latest);
        let since = if turn == latest { messages_of(progress.turn)? } else { Vec::new() };
        let mut reply = ReportContextReply {
            status: Some(status_of(rows, caller, Agenda { config: &config, progress: &progress })?),
            questions: view::questions(&progress, faction),
            messages: [messages_of(turn)?, since].concat(),
            revised: rows.get(&TURNS, &Key::of(campaign).number(turn))?.is_some_and(|played| played.revised),
            picture: match with_picture && view::picture(&config, &progress, caller).is_some() {
                true => rows.need(&PICTURES, &Key::of(campaign))?.data,
                false => Bytes::new(),
            },
            head: progress.head,
            has_more_letters: letters.as_ref().is_some_and(|page| page.next_before != 0),
            letters: letters.map(|page| page.items).unwrap_or_default(),
            agreement: Some(agreement::at_head(agreement.clone(), &progress)),
            version: 0,
        };
        if with_version {
            let versions = context_versions::versions(rows, campaign, &agreement, config, progress, caller.viewer())?;
            reply.version = versions.get(caller.viewer()).copied().unwrap_or_default();
        }
        Ok(reply)
    });
    context.await
}

/// The orders on file that a submission would leave, for movement to check it with.
pub async fn kept_orders(cx: Orchestrator, request: KeptRequest) -> Result<KeptReply, Status> {
    let KeptRequest { grant, commands, amend } = request;
    let kept = cx.read_for(Caller(grant.unwrap_or_default()), move |rows, caller| {
        let (id, turn) = (&caller.campaign()?.id, caller.0.turn);
        let scope = Scope { commanders: Roster(&tables::load(rows, id)?.0.seats).commanders(), amend };
        let factions: BTreeSet<_> = commands.iter().map(faction).chain(caller.faction()).collect();
        let (earlier, _) = tables::on_file(rows, id, turn, Some(factions))?;
        let (_, kept) = scope.partition(&earlier, &scope.named(&commands));
        Ok(KeptReply { commands: kept.into_iter().map(|filed| filed.command).collect() })
    });
    kept.await
}

pub async fn own_summaries(cx: Orchestrator, _: SummariesRequest) -> Result<ListCampaignsResponse, Status> {
    let store = cx.store.clone();
    let campaigns = store.read(move |rows| {
        let is_served = |one: &&CampaignRef| agreement::known(&cx, one).is_none_or(|outcome| outcome.is_ok());
        directory::kept_by(rows, cx.store.instance())?.iter().filter(is_served).map(|one| summary(rows, one)).collect()
    });
    Ok(ListCampaignsResponse { campaigns: campaigns.await? })
}

/// Of every campaign. One that is not served, or whose annex does not answer, has only its name.
pub async fn summaries(cx: &Orchestrator) -> Result<Vec<Summary>, Status> {
    let all = cx.store.read(directory::all).await?;
    let keepers = BTreeSet::from_iter(all.iter().map(|(_, campaign)| campaign.orchestrator.as_str()));
    let mut asked = Vec::new();
    for annex in keepers.into_iter().filter(|keeper| *keeper != cx.store.instance()) {
        let annex = Some(Target::Instance(Service::Orchestrator, annex)).filter(|annex| cx.peers.knows(*annex));
        asked.extend(annex.map(|annex| cx.bus.call(annex, SummariesRequest {}, Retry::Limited)));
    }
    let own = own_summaries(cx.clone(), SummariesRequest {}).await?;
    let told = join_all(asked).await.into_iter().flatten().chain([own]).flat_map(|list| list.campaigns);
    let mut told: BTreeMap<_, _> = told.map(|summary| (summary.name.clone(), summary)).collect();
    Ok(all.into_iter().map(|(name, _)| told.remove(&name).unwrap_or(Summary { name, ..Summary::default() })).collect())
}

fn summary(rows: &impl Rows, campaign: &CampaignRef) -> Result<Summary, Status> {
    let (config, progress) = tables::load(rows, &campaign.id)?;
    let agenda = Agenda { config: &config, progress: &progress };
    let (state, deadline) = (agenda.state().into(), agenda.deadline().map(time::stamp));
    Ok(Summary { name: config.name, ruleset: config.ruleset, turn: progress.turn, state, deadline })
}
