//! Creating a campaign, and running its turns.

use std::path::Path;

use daymarch_api::time;
use daymarch_api::v1::extend_deadline_request::Extension;
use daymarch_api::v1::{
    ActivityKind, CreateCampaignRequest, CreateCampaignResponse, File, ListCampaignsRequest, Mode, Recipe,
};
use daymarch_chassis::random_bytes;
use daymarch_formats::games::{self, Game};
use daymarch_formats::picture::Picture;
use daymarch_formats::scenario::References;
use daymarch_formats::{Defects, Scenario, Source, ruleset};

use super::progress::with_progress;
use super::retry::{streamed, unary, unless_defective};
use super::server::{Server, about, change};
use super::upload::attach;
use super::{admin, corrections, correspondence, picture};
use crate::args::Campaign;
use crate::input::read;
use crate::output::{self, Output};
use crate::text;

pub async fn run(command: Campaign, server: &Server, out: Output) -> anyhow::Result<()> {
    let status = match command {
        Campaign::Create { scenario, ruleset, size, name, bots, goes, settings } => {
            let recipe = ruleset.zip(size).map(recipe);
            let (scenario, ruleset, picture) = match scenario {
                Some(path) => {
                    files(server, &path).await.map(|(file, ruleset, picture)| (Some(file), ruleset, picture))?
                }
                None => Default::default(),
            };
            let (settings, request_id) = (Some(settings.into()), server.change_id());
            let request = CreateCampaignRequest {
                name,
                scenario,
                recipe,
                ruleset,
                picture,
                bots,
                mode: goes.map_or(Mode::Unspecified as i32, |goes| goes as i32),
                settings,
                request_id,
                ..Default::default()
            };
            let created =
                with_progress(server, ActivityKind::Create, &request.name.clone(), create(server, request)).await?;
            created.warnings.iter().cloned().map(daymarch_convert::read_defect).for_each(output::warn);
            out.show(&created, text::created)?;
            return server.invite(out, &created.name, &created.seats).await;
        }
        Campaign::List { archived } => {
            let request = ListCampaignsRequest { archived };
            return out.show(&streamed!(server.campaigns().list_campaigns(request)).await?, text::campaigns);
        }
        Campaign::Resolve { name, turn, defaults } => {
            let server = &server.at_turn(&name, turn).await?;
            let status = server.status(name.clone()).await?;
            if status.turn == server.turn && status.faction.is_empty() {
                correspondence::remind(status.open_petitions)?;
            }
            let request = change!(server, name.clone(), ResolveTurnRequest { take_defaults: defaults });
            let resolved = unary!(server.turns().resolve_turn(request));
            return out.show(&with_progress(server, ActivityKind::Play, &name, resolved).await?, text::resolved);
        }
        Campaign::Status { name } => return out.show(&server.status(name).await?, text::status),
        Campaign::Rules { name } => {
            let request = about!(server, name, GetRulesRequest {});
            let rules = unary!(server.map().get_rules(request));
            return out.show(&rules.await?, text::rules);
        }
        Campaign::Picture { name, output: Some(path), .. } => return picture::save(name, &path, server, out).await,
        Campaign::Picture { name, file, for_all, .. } => {
            return picture::set(name, file.as_deref(), for_all, server, out).await;
        }
        Campaign::Correction(command) => return corrections::run(command, server, out).await,
        Campaign::Admin(command) => return admin::run(command, server, out).await,

        Campaign::Set { name, reset, settings } => {
            let reset = reset.iter().map(|option| option.replace('-', "_")).collect();
            let request = change!(server, name, UpdateCampaignRequest { settings: Some(settings.into()), reset });
            unary!(server.campaigns().update_campaign(request)).await?.status
        }
        Campaign::Pause { name } => {
            let request = change!(server, name, PauseCampaignRequest {});
            unary!(server.campaigns().pause_campaign(request)).await?.status
        }
        Campaign::Resume { name } => {
            let request = change!(server, name, ResumeCampaignRequest {});
            unary!(server.campaigns().resume_campaign(request)).await?.status
        }
        Campaign::Extend { name, by, until } => {
            let extension = by.map(time::duration).map(Extension::By).or(until.map(time::stamp).map(Extension::Until));
            let request = change!(server, name, ExtendDeadlineRequest { extension });
            unary!(server.campaigns().extend_deadline(request)).await?.status
        }
    };
    out.show(&status.unwrap_or_default(), text::headline)
}

/// The scenario, its ruleset if that is a file, flattened, and its picture, since the server reads no paths.
async fn files(server: &Server, path: &Path) -> anyhow::Result<(File, Option<File>, Option<File>)> {
    let (name, data) = (path.display().to_string(), read(path)?);
    let (References { ruleset, picture }, folder) =
        (Scenario::references(&Source::decode(&name, &data)), path.parent().unwrap_or(path));
    // Reading the scenario here says the same, with the line.
    let located = |why: String| Scenario::open(path).err().unwrap_or(Defects::one(&name, 0, why));
    let own = ruleset.filter(|ruleset| Game::find(ruleset).is_err());
    let ruleset = match own.map(|ruleset| games::find_ruleset(&ruleset, folder)) {
        None => None,
        Some(Ok(source)) => {
            let flattened = ruleset::read(&source)?.source;
            Some(attach(server, "", source.name, flattened.into()).await?)
        }
        Some(Err(why)) => return Err(located(why).into()),
    };
    let picture = match picture {
        Some(named) => Some(picture::send(server, "", &Picture::open(folder, &named).map_err(located)?).await?),
        None => None,
    };
    Ok((attach(server, "", name, data).await?, ruleset, picture))
}

/// A world that nobody can make again, and so look at.
fn recipe((ruleset, (width, height)): (String, (u32, u32))) -> Recipe {
    Recipe { ruleset, width, height, factions: 2, units: 8, seed: u64::from_le_bytes(random_bytes()) }
}

pub async fn create(server: &Server, request: CreateCampaignRequest) -> anyhow::Result<CreateCampaignResponse> {
    unless_defective!(server.campaigns().create_campaign(request)).await
}
