//! The game master's corrections.

use std::path::Path;

use daymarch_api::v1::ActivityKind;
use daymarch_formats::{games, ruleset};

use super::progress::with_progress;
use super::retry::{streamed, unary, unless_defective};
use super::server::{Server, about, change};
use super::upload::{attach, attach_path};
use crate::args::Correction;
use crate::output::Output;
use crate::{input, text};

pub async fn run(command: Correction, server: &Server, out: Output) -> anyhow::Result<()> {
    match command {
        Correction::Review { name } => {
            let request = about!(server, name, ReviewTurnRequest {});
            out.show(&streamed!(server.corrections().review_turn(request)).await?, text::review)
        }
        Correction::Publish { name } => {
            let request = change!(server, name, PublishTurnRequest {});
            out.show(&unary!(server.corrections().publish_turn(request)).await?, text::published)
        }
        Correction::Discard { name } => {
            let request = change!(server, name, DiscardTurnRequest {});
            let status = unary!(server.corrections().discard_turn(request)).await?.status;
            out.show(&status.unwrap_or_default(), text::headline)
        }
        Correction::Rerun { name, file, amend, ask_again, check } => {
            let server = &server.at_turn(&name, None).await?;
            let file = match file {
                Some(path) => attach_path(server, &name, &path).await?,
                None => None,
            };
            let request = change!(
                server,
                name.clone(),
                RerunTurnRequest { file, orders: Vec::new(), amend, ask_again, validate_only: check }
            );
            let rerun = streamed!(server.corrections().rerun_turn(request));
            out.show(&with_progress(server, ActivityKind::Play, &name, rerun).await?, |rerun| text::rerun(rerun, check))
        }
        Correction::Edit { name, file, check } => {
            let file = attach_path(server, &name, &file).await?;
            let request = change!(server, name.clone(), EditWorldRequest { file, validate_only: check });
            let edited = unless_defective!(server.corrections().edit_world(request)).await?;
            out.show(&edited, |edited| text::edited(edited, check))?;
            server.invite(out, &name, &edited.seats).await
        }
        Correction::Revise { name, ruleset, withdraw, from_turn } => {
            let ruleset = match ruleset {
                Some(ruleset) => {
                    let source = games::find_ruleset(&ruleset, Path::new("")).map_err(anyhow::Error::msg)?;
                    let flattened = ruleset::read(&source)?.source;
                    Some(attach(server, &name, source.name, flattened.into()).await?)
                }
                None => None,
            };
            let request = change!(server, name, ReviseRulesRequest { ruleset, from_turn: from_turn.unwrap_or(0) });
            let revised = unless_defective!(server.corrections().revise_rules(request));
            let which = if withdraw { "No new" } else { "The new" };
            out.show(&revised.await?, |revised| vec![format!("{which} rules hold from turn {}.", revised.from_turn)])
        }
        Correction::Message { name, text, to } => {
            let request = change!(server, name, SendMessageRequest { factions: to, text: input::text(text)? });
            let sent = unary!(server.corrections().send_message(request)).await?;
            let turn = sent.message.as_ref().map_or(0, |message| message.turn);
            out.show(&sent, |_| vec![format!("The message can be read now, and stays in the report of turn {turn}.")])
        }
    }
}
