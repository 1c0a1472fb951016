//! The commands that call a server. They use nothing but the public API.

mod admin;
pub mod campaign;
mod corrections;
mod correspondence;
mod documents;
mod mail;
mod open_world;
mod orders;
mod picture;
mod position;
mod progress;
mod questions;
pub mod retry;
pub mod seats;
pub mod server;
mod transport;
mod upload;
mod watch;
mod webhooks;

use daymarch_api::v1::{GetCallerRequest, ListInstancesRequest};

use self::retry::{streamed, unary};
use self::server::{Server, about, change};
use crate::args::{Client, Connection, Mail};
use crate::output::{self, Output};
use crate::text;

pub async fn run(command: Client, connection: Connection, out: Output) -> anyhow::Result<()> {
    let server = match command {
        Client::Visit(_) | Client::Mail(Mail::Confirm { .. } | Mail::Link { .. } | Mail::UseLink { .. }) => {
            Server::visit(connection).await?
        }
        _ => Server::connect(connection).await?,
    };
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
    match command {
        Client::Campaign(command) => campaign::run(*command, &server, out).await,
        Client::Orders(command) => orders::run(command, &server, out).await,
        Client::Seat(command) => seats::run(command, &server, out).await,
        Client::Mail(command) => mail::run(command, &server, out).await,
        Client::Webhook(command) => webhooks::run(command, &server, out).await,
        Client::Correspondence(command) => correspondence::run(command, &server, out).await,
        Client::Visit(command) => open_world::visit(command, &server, out).await,
        Client::Article(command) => open_world::article(command, &server, out).await,
        Client::Instances => {
            out.show(&streamed!(server.campaigns().list_instances(ListInstancesRequest {})).await?, text::instances)
        }
        Client::Whoami => out.show(&unary!(server.campaigns().get_caller(GetCallerRequest {})).await?, text::caller),
        Client::Ready { name, undo } => {
            let server = server.at_turn(&name, None).await?;
            let request = change!(server, name, MarkReadyRequest { undo });
            let marked = unary!(server.turns().mark_ready(request)).await?;
            out.show(&marked, |marked| text::ready(marked, undo))
        }
        Client::Questions { name } => out.show(&questions::list(&server, name).await?, text::questions),
        Client::Answer { name, question, answer } => {
            let request = change!(server, name, AnswerQuestionRequest { question, answer: answer.join(" ") });
            out.show(&unary!(server.turns().answer_question(request)).await?, text::answered)
        }
        Client::Battle(command) => questions::battle(command, &server, out).await,
        Client::Actions { name, unit } => {
            let request =
                about!(server, name, ListActionsRequest { unit: unit.unwrap_or_default(), ..Default::default() });
            out.show(&streamed!(server.movement().list_actions(request)).await?, text::actions)
        }
        Client::Steps { name, unit } => {
            let request = about!(server, name, GetStepsRequest { unit });
            out.show(&unary!(server.movement().get_steps(request)).await?, text::steps)
        }
        Client::Report(report) => documents::report(report, &server, out).await,
        Client::Standings { name } => {
            let request = about!(server, name, GetStandingsRequest {});
            out.show(&streamed!(server.reporting().get_standings(request)).await?, text::standings)
        }
        Client::Watch { name } => watch::run(&server, name, out).await,
        Client::View { name, area, final_map } => {
            let request = about!(server, name.clone(), GetViewRequest { viewport: area, final_map });
            let view = streamed!(server.map().get_view(request)).await?;
            let request = about!(server, name, GetRulesRequest {});
            let rules = unary!(server.map().get_rules(request)).await?;
            out.show(&view, |view| text::view(view, &rules.terrain))
        }
    }
}
