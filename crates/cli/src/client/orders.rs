//! `orders check`, `submit` and `show`.

use std::path::Path;

use daymarch_api::pieces::join;
use daymarch_api::v1::movement_service_client::MovementServiceClient;
use daymarch_api::v1::{
    CheckOrdersRequest, File, GetCampaignRequest, ListOrdersRequest, Outcome, SubmitOrdersRequest, Verdict,
};
use daymarch_chassis::random_id;
use daymarch_engine::Reason;
use daymarch_formats::{Defect, Defects};

use super::server::reassure;
use super::{Server, file_name, persist, read};
use crate::args::Orders;
use crate::output::{self, Output};
use crate::text;

const WAITING: &str = "the server is still at work, or a service is away. Orders that it has recorded are played even if \
    you stop now: look at `daymarch orders show` before you send them again.";

pub async fn run(command: Orders, server: &Server, out: Output) -> anyhow::Result<()> {
    let as_faction = server.as_faction.clone();
    match command {
        Orders::Template { name, output } => super::documents::template(name, output.as_deref(), server, out).await,
        Orders::Check { name, file } => {
            let request = CheckOrdersRequest {
                file: send(server, &name, &file).await?,
                campaign: name,
                as_faction,
                orders: Vec::new(),
            };
            let checked = persist(async || {
                join(MovementServiceClient::new(server.link()).check_orders(request.clone()).await?).await
            })
            .await?;
            out.show(&checked, text::checked)?;
            warn_of_go(server, request.campaign).await?;
            none_refused(&checked.orders)
        }
        Orders::Submit { name, file, amend } => {
            let file = send(server, &name, &file).await?;
            let request = SubmitOrdersRequest {
                campaign: name,
                as_faction,
                file,
                amend,
                request_id: random_id(),
                ..Default::default()
            };
            let submitted = reassure(
                persist(async || join(server.campaigns().submit_orders(request.clone()).await?).await),
                WAITING,
            )
            .await?;
            out.show(&submitted, text::submitted)?;
            none_refused(&submitted.orders)
        }
        Orders::Show { name } => {
            let request = ListOrdersRequest { campaign: name, as_faction };
            out.show(
                &persist(async || join(server.campaigns().list_orders(request.clone()).await?).await).await?,
                text::listed,
            )
        }
    }
}

async fn warn_of_go(server: &Server, campaign: String) -> anyhow::Result<()> {
    let request = GetCampaignRequest { campaign, as_faction: server.as_faction.clone() };
    let status = persist(async || server.campaigns().get_campaign(request.clone()).await).await?.into_inner();
    if !status.go.is_empty() && !status.faction.is_empty() && status.go != status.faction {
        output::warn(format_args!("it is the go of {}, so these orders cannot be given now.", status.go));
    }
    Ok(())
}

async fn send(server: &Server, campaign: &str, path: &Path) -> anyhow::Result<Option<File>> {
    let name = if path == Path::new("-") { "stdin".into() } else { file_name(path) };
    Ok(Some(server.file(campaign, name, read(path)?).await?))
}

/// A line that a later one replaces is a warning, and no error.
fn none_refused(verdicts: &[Verdict]) -> anyhow::Result<()> {
    let refused = verdicts
        .iter()
        .filter(|verdict| verdict.outcome() == Outcome::Refused && verdict.reason != Reason::Superseded.code());
    let defects: Vec<_> = refused
        .map(|verdict| Defect { file: verdict.file.clone(), line: verdict.line, message: verdict.message.clone() })
        .collect();
    if defects.is_empty() { Ok(()) } else { Err(Defects(defects).into()) }
}
