//! What visitors, who have no token, are told.

use daymarch_api::internal::{CampaignConfig, JudgeRequest, Progress, PublicSummariesRequest};
use daymarch_api::time;
use daymarch_api::v1::*;
use daymarch_chassis::store::{Key, Reader, Rows};
use daymarch_chassis::{Caller, Retry, Target};
use daymarch_convert::victory;
use daymarch_engine::Id;
use tonic::Status;

use crate::campaign::agenda::Agenda;
use crate::campaign::gazette::Publicity;
use crate::campaign::joining;
use crate::campaign::settings::EffectiveSettings;
use crate::tables::{self, ARTICLES, CHRONICLES, PUBLIC};
use crate::{Orchestrator, directory};

const MOST_ISSUES: u32 = 20;

pub fn is_for_visitors(config: &CampaignConfig) -> bool {
    config.settings.as_ref().is_some_and(|settings| settings.open() || settings.public())
}

/// A campaign's line in the public list, if it has one.
pub fn listed(agenda: Agenda<'_>) -> Option<PublicSummary> {
    let is_public = agenda.config.settings.as_ref().is_some_and(Settings::public);
    (is_public && agenda.state() != CampaignState::Archived).then(|| summary(agenda))
}

fn summary(agenda @ Agenda { config, progress }: Agenda<'_>) -> PublicSummary {
    let is_running = !matches!(agenda.state(), CampaignState::Ended | CampaignState::Archived);
    PublicSummary {
        name: config.name.clone(),
        ruleset: config.ruleset.clone(),
        turn: progress.turn,
        state: agenda.state().into(),
        deadline: agenda.deadline().map(time::stamp),
        open: is_running && config.settings.as_ref().is_some_and(Settings::open),
        factions: joining::living(agenda) as u32,
    }
}

pub async fn own_list(cx: Orchestrator, _: PublicSummariesRequest) -> Result<ListPublicCampaignsResponse, Status> {
    let campaigns = cx.reads.read("", &cx.store, |rows| rows.all(&PUBLIC, &Key::default())).await?;
    Ok(ListPublicCampaignsResponse { campaigns })
}

/// Those of an annex that does not answer are left out.
pub async fn list(cx: &Orchestrator) -> Result<ListPublicCampaignsResponse, Status> {
    let told = directory::ask_annexes(cx, PublicSummariesRequest {}).await;
    let mut all = own_list(cx.clone(), PublicSummariesRequest {}).await?;
    all.campaigns.extend(told.into_iter().flat_map(|list| list.campaigns));
    all.campaigns.sort_by_cached_key(|campaign| Id::new(&campaign.name).folded());
    // One that is being moved is in two stores.
    all.campaigns.dedup_by(|one, other| one.name == other.name);
    Ok(all)
}

fn load(rows: &Reader, visitor: &Caller) -> Result<(CampaignConfig, Progress), Status> {
    Some(tables::load(rows, &visitor.visited()?.id)?)
        .filter(|(config, _)| is_for_visitors(config))
        .ok_or_else(Caller::not_public)
}

pub async fn campaign(cx: &Orchestrator, visitor: Caller) -> Result<GetPublicCampaignResponse, Status> {
    let (place, takes_address) = (visitor.visited()?, cx.mail.account.is_some());
    let request = JudgeRequest { campaign: Some(place.clone()), head: visitor.0.head, ..JudgeRequest::default() };
    let census = cx.bus.call(Target::map_of(place), request, Retry::Limited).await?.census.unwrap_or_default();
    cx.read_for(visitor, move |rows, visitor| {
        let (config, progress) = load(rows, visitor)?;
        let (agenda, settings) = (Agenda { config: &config, progress: &progress }, EffectiveSettings::of(&config));
        let (summary, publicity) = (summary(agenda), Publicity::of(agenda));
        let free = config.seats.iter().filter(|seat| summary.open && joining::is_abandoned(agenda, seat));
        let free = Vec::from_iter(free.map(|seat| &seat.faction));
        let factions = census.factions.into_iter().filter(|faction| !faction.removed).map(|faction| PublicFaction {
            abandoned: free.contains(&&faction.id),
            id: faction.id,
            name: faction.name,
            out: faction.out,
        });
        let late = publicity.late_turn(publicity.last_turn).filter(|_| settings.public);
        let key = Key::of(&visitor.visited()?.id);
        let chronicle = late.map(|turn| rows.get(&CHRONICLES, &key.number(turn))).transpose()?.flatten();
        let ranked = late.zip(chronicle.filter(|chronicle| publicity.shows_standings(chronicle)));
        let (standings_turn, chronicle) = ranked.unwrap_or_default();
        Ok(GetPublicCampaignResponse {
            factions: factions.filter(|faction| settings.public || faction.abandoned).collect(),
            summary: Some(summary),
            public: settings.public,
            briefing: config.briefing.clone(),
            schedule: config.settings.as_ref().map(Settings::schedule).unwrap_or_default().into(),
            needs_invitation_code: !settings.invitation_code.is_empty(),
            needs_approval: settings.approval,
            takes_address,
            needs_address: settings.confirm_address,
            ways_to_win: settings.victory.map(|victory| victory::read(victory).ways_to_win()).unwrap_or_default(),
            standings: chronicle.standings,
            standings_turn,
            opening_turn: config.opening_turn,
            maps_through: publicity.maps_through(),
            ending: progress.ending.clone().filter(|_| settings.public),
        })
    })
    .await
}

pub fn gazette(rows: &Reader, visitor: &Caller, request: &ReadGazetteRequest) -> Result<ReadGazetteResponse, Status> {
    let (config, progress) = load(rows, visitor)?;
    if !EffectiveSettings::of(&config).public {
        return Err(Caller::not_public());
    }
    let (publicity, id) = (Publicity::of(Agenda { config: &config, progress: &progress }), &visitor.visited()?.id);
    let (latest, at) =
        (request.from_turn.unwrap_or(u32::MAX).min(publicity.last_turn), |turn: u32| Key::of(id).number(turn));
    let mut issues = Vec::new();
    for turn in (config.opening_turn..=latest).rev().take(request.count.clamp(1, MOST_ISSUES) as usize) {
        let Some(own) = rows.get(&CHRONICLES, &at(turn))? else { continue };
        let late = publicity.late_turn(turn).map(|late| rows.get(&CHRONICLES, &at(late))).transpose()?.flatten();
        let unattributed = |article| Article { author: String::new(), ..article };
        let mut articles: Vec<_> = rows.all(&ARTICLES, &at(turn))?.into_iter().map(unattributed).collect();
        articles.sort_by_key(|article| !article.by_game_master);
        let news = publicity.news(own.news, late.unwrap_or_default().news);
        issues.push(Gazette { turn, published: own.published, news, articles });
    }
    Ok(ReadGazetteResponse { issues })
}
