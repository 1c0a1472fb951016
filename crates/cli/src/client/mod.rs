//! The commands that call a server. They use nothing but the public API.

pub mod campaign;
mod corrections;
mod documents;
mod keeping;
mod orders;
mod progress;
mod questions;
pub mod seats;
mod server;
mod watch;
mod webhooks;

use std::path::Path;

use anyhow::Context;
use daymarch_api::pieces::join;
use daymarch_api::v1::map_service_client::MapServiceClient;
use daymarch_api::v1::movement_service_client::MovementServiceClient;
use daymarch_api::v1::{
    File, GetCallerRequest, GetRulesRequest, GetStepsRequest, GetViewRequest, ListInstancesRequest,
};
use daymarch_formats::files;

pub use self::server::{Server, persist};
use self::server::{change, unary, whole};
use crate::args::{Battle, Client, Connection};
use crate::output::{self, Output};
use crate::text;

pub async fn run(command: Client, connection: Connection, out: Output) -> anyhow::Result<()> {
    let server = Server::connect(connection).await?;
    call(command, server.clone(), out).await.inspect_err(|error| {
        if server.may_have_changed(error) {
            output::warn(format_args!(
                "no answer came, so the change may have been made. Repeat the command with `--request-id {}`: that \
                 makes nothing twice, and prints what was lost, tokens included.",
                server.request_id
            ));
        }
    })
}

async fn call(command: Client, server: Server, out: Output) -> anyhow::Result<()> {
    let as_faction = server.as_faction.clone();
    match command {
        Client::Campaign(command) => campaign::run(command, &server, out).await,
        Client::Orders(command) => orders::run(command, &server, out).await,
        Client::Seat(command) => seats::run(command, &server, out).await,
        Client::Webhook(command) => webhooks::run(command, &server, out).await,
        Client::Instances => {
            let list = whole(ListInstancesRequest {}, async |request| server.campaigns().list_instances(request).await);
            out.show(&list.await?, text::instances)
        }
        Client::Whoami => out.show(
            &unary(GetCallerRequest {}, async |request| server.campaigns().get_caller(request).await).await?,
            text::caller,
        ),
        Client::Ready { name, undo } => {
            let server = server.at_turn(&name, None).await?;
            let request = change!(server, name, MarkReadyRequest { undo });
            let marked = unary(request, async |request| server.turns().mark_ready(request).await).await?;
            out.show(&marked, |marked| text::ready(marked, undo))
        }
        Client::Questions { name } => out.show(&questions::list(&server, name).await?, text::questions),
        Client::Answer { name, question, answer } => {
            out.show(&questions::answer(&server, name, question, answer.join(" ")).await?, text::answered)
        }
        Client::Battle(Battle::Sheet { name, battle }) => {
            out.show(&questions::sheet(&server, name, &battle).await?, text::sheet)
        }
        Client::Actions { name, unit } => out.show(&orders::actions(&server, name, unit).await?, text::actions),
        Client::Steps { name, unit } => {
            let request = GetStepsRequest { campaign: name, as_faction, unit };
            out.show(
                persist(async || MovementServiceClient::new(server.link()).get_steps(request.clone()).await)
                    .await?
                    .get_ref(),
                text::steps,
            )
        }
        Client::Report(report) => documents::report(report, &server, out).await,
        Client::Watch { name } => watch::run(&server, name, out).await,
        Client::View { name, area } => {
            let (map, asked) = (
                || MapServiceClient::new(server.link()),
                GetRulesRequest { campaign: name.clone(), as_faction: as_faction.clone() },
            );
            let request = GetViewRequest { campaign: name, as_faction, viewport: area };
            let view = persist(async || join(map().get_view(request.clone()).await?).await).await?;
            let rules = persist(async || map().get_rules(asked.clone()).await).await?.into_inner();
            out.show(&view, |view| text::view(view, &rules.terrain))
        }
    }
}

/// What verdicts call a file: its name, without the folders that only its author has.
pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

/// A file's name for messages, and its bytes.
pub fn named(path: &Path) -> anyhow::Result<(String, Vec<u8>)> {
    Ok((if path == Path::new("-") { "stdin".into() } else { file_name(path) }, read(path)?))
}

/// A file for a request about a campaign, or with no name about none.
async fn send(server: &Server, campaign: &str, path: &Path) -> anyhow::Result<Option<File>> {
    let (name, data) = named(path)?;
    Ok(Some(server.file(campaign, name, data).await?))
}

/// A file's bytes; `-` is standard input.
fn read(path: &Path) -> anyhow::Result<Vec<u8>> {
    if path != Path::new("-") {
        return files::read(path).with_context(|| format!("cannot read {}", path.display()));
    }
    files::read_to_end(std::io::stdin()).context("cannot read standard input")
}
