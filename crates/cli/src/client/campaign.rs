//! Creating a campaign, and running its turns.

use std::path::Path;

use daymarch_api::time;
use daymarch_api::v1::extend_deadline_request::Extension;
use daymarch_api::v1::map_service_client::MapServiceClient;
use daymarch_api::v1::{
    ActivityKind, CampaignStatus, CreateCampaignRequest, CreateCampaignResponse, File, ListCampaignsRequest, Mode,
};
use daymarch_formats::games::{self, Game};
use daymarch_formats::{Defects, Scenario, Source, ruleset};

use super::progress::follow;
use super::server::{about, change, flawless, unary, whole};
use super::{Server, corrections, keeping, read};
use crate::args::{Campaign, Goes};
use crate::output::{self, Output};
use crate::text;

pub async fn run(command: Campaign, server: &Server, out: Output) -> anyhow::Result<()> {
    let campaigns = || server.campaigns();
    let status = match command {
        Campaign::Create { scenario, name, bots, goes, settings } => {
            let mode = match goes {
                None => Mode::Unspecified,
                Some(Goes::InSequence) => Mode::InSequence,
                Some(Goes::Together) => Mode::Together,
            };
            let (scenario, ruleset) = files(server, &scenario).await?;
            let (scenario, settings, request_id) = (Some(scenario), Some(settings.into()), server.change_id());
            let request = CreateCampaignRequest {
                name,
                scenario,
                ruleset,
                bots,
                mode: mode.into(),
                settings,
                request_id,
                ..Default::default()
            };
            let created = follow(server, ActivityKind::Create, &request.name.clone(), create(server, request)).await?;
            created.warnings.iter().cloned().map(daymarch_convert::read_defect).for_each(output::warn);
            return out.show(&created, text::created);
        }
        Campaign::List { archived } => {
            let list =
                whole(ListCampaignsRequest { archived }, async |request| campaigns().list_campaigns(request).await);
            return out.show(&list.await?, text::campaigns);
        }
        Campaign::Resolve { name, turn, defaults } => {
            let server = &server.at_turn(&name, turn).await?;
            let request = change!(server, name.clone(), ResolveTurnRequest { take_defaults: defaults });
            let resolved = unary(request, async |request| server.turns().resolve_turn(request).await);
            return out.show(&follow(server, ActivityKind::Play, &name, resolved).await?, text::resolved);
        }
        Campaign::Status { name } => return out.show(&status(server, name).await?, text::status),
        Campaign::Rules { name } => {
            let request = about!(server, name, GetRulesRequest {});
            let rules = unary(request, async |request| MapServiceClient::new(server.link()).get_rules(request).await);
            return out.show(&rules.await?, text::rules);
        }
        Campaign::Correction(command) => return corrections::run(command, server, out).await,
        Campaign::Keeping(command) => return keeping::run(command, server, out).await,

        Campaign::Set { name, reset, settings } => {
            let reset = reset.iter().map(|option| option.replace('-', "_")).collect();
            let request = change!(server, name, UpdateCampaignRequest { settings: Some(settings.into()), reset });
            unary(request, async |request| campaigns().update_campaign(request).await).await?.status
        }
        Campaign::Pause { name } => {
            let request = change!(server, name, PauseCampaignRequest {});
            unary(request, async |request| campaigns().pause_campaign(request).await).await?.status
        }
        Campaign::Resume { name } => {
            let request = change!(server, name, ResumeCampaignRequest {});
            unary(request, async |request| campaigns().resume_campaign(request).await).await?.status
        }
        Campaign::Extend { name, by, until } => {
            let extension = by.map(time::duration).map(Extension::By).or(until.map(time::stamp).map(Extension::Until));
            let request = change!(server, name, ExtendDeadlineRequest { extension });
            unary(request, async |request| campaigns().extend_deadline(request).await).await?.status
        }
    };
    out.show(&status.unwrap_or_default(), text::headline)
}

pub async fn status(server: &Server, name: String) -> anyhow::Result<CampaignStatus> {
    let answer = unary(about!(server, name, GetCampaignRequest {}), async |request| {
        server.campaigns().get_campaign(request).await
    });
    Ok(answer.await?.status.unwrap_or_default())
}

/// The scenario, and its ruleset if that is a file, flattened, since the server reads no paths.
async fn files(server: &Server, path: &Path) -> anyhow::Result<(File, Option<File>)> {
    let (name, data) = (path.display().to_string(), read(path)?);
    let own = Scenario::ruleset_name(&Source::decode(&name, &data)).filter(|ruleset| Game::find(ruleset).is_err());
    let ruleset = match own.map(|ruleset| games::find_ruleset(&ruleset, path.parent().unwrap_or(path))) {
        None => None,
        Some(Ok(source)) => {
            let flattened = ruleset::read(&source)?.source;
            Some(server.file("", source.name, flattened.into()).await?)
        }
        // Reading the scenario here says the same, with the line.
        Some(Err(why)) => return Err(Scenario::open(path).err().unwrap_or(Defects::one(&name, 0, why)).into()),
    };
    Ok((server.file("", name, data).await?, ruleset))
}

pub async fn create(server: &Server, request: CreateCampaignRequest) -> anyhow::Result<CreateCampaignResponse> {
    flawless(request, async |request| server.campaigns().create_campaign(request).await, |created| &created.defects)
        .await
}
