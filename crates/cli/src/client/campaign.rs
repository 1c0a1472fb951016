//! `campaign create`, `list`, `status` and `resolve`.

use std::path::Path;

use daymarch_api::pieces::{join, join_into};
use daymarch_api::v1::{
    self, CreateCampaignRequest, CreateCampaignResponse, File, GetCampaignRequest, ListCampaignsRequest, Mode,
    ResolveTurnRequest,
};
use daymarch_chassis::random_id;
use daymarch_formats::games::{self, Game};
use daymarch_formats::{Defect, Defects, Scenario, Source, ruleset};

use super::{Server, persist, read};
use crate::args::{Campaign, Goes};
use crate::output::{self, Output};
use crate::text;

pub async fn run(command: Campaign, server: &Server, out: Output) -> anyhow::Result<()> {
    let as_faction = server.as_faction.clone();
    match command {
        Campaign::Create { scenario, name, bots, goes, resolve_when_ready, table_above } => {
            let mode = match goes {
                None => Mode::Unspecified,
                Some(Goes::InSequence) => Mode::InSequence,
                Some(Goes::Together) => Mode::Together,
            };
            let (scenario, ruleset) = files(server, &scenario).await?;
            let (scenario, mode, request_id) = (Some(scenario), mode.into(), random_id());
            let created = create(
                server,
                CreateCampaignRequest {
                    name,
                    scenario,
                    ruleset,
                    bots,
                    mode,
                    resolve_when_ready,
                    request_id,
                    table_above,
                },
            )
            .await?;
            created.warnings.iter().cloned().map(defect).for_each(output::warn);
            out.show(&created, text::created)
        }
        Campaign::List => {
            let list = persist(async || join(server.campaigns().list_campaigns(ListCampaignsRequest {}).await?).await);
            out.show(&list.await?, |list| list.names.clone())
        }
        Campaign::Status { name } => {
            let request = GetCampaignRequest { campaign: name, as_faction };
            out.show(
                persist(async || server.campaigns().get_campaign(request.clone()).await).await?.get_ref(),
                text::status,
            )
        }
        Campaign::Resolve { name, turn, defaults } => {
            let request = ResolveTurnRequest {
                campaign: name,
                as_faction,
                turn: turn.unwrap_or(0),
                take_defaults: defaults,
                request_id: random_id(),
            };
            out.show(
                persist(async || server.campaigns().resolve_turn(request.clone()).await).await?.get_ref(),
                text::resolved,
            )
        }
    }
}

fn defect(v1::Defect { file, line, message }: v1::Defect) -> Defect {
    Defect { file, line, message }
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
    let answer = persist(async || {
        let mut answer = CreateCampaignResponse::default();
        let ended =
            join_into(&mut answer, server.campaigns().create_campaign(request.clone()).await?.into_inner()).await;
        if answer.defects.is_empty() { ended.map(|()| answer) } else { Ok(answer) }
    });
    match answer.await? {
        answer if answer.defects.is_empty() => Ok(answer),
        answer => Err(Defects(answer.defects.into_iter().map(defect).collect()).into()),
    }
}
