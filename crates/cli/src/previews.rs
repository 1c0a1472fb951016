//! `reach`, `route`, `odds` and `render`, in a scenario or in a hosted campaign.

use std::path::Path;

use daymarch_api::v1::{GetOddsRequest, GetRouteResponse};
use daymarch_api::{Failure, reason_of};
use daymarch_convert::shown;
use daymarch_engine::Id;
use daymarch_formats::render;
use tonic::Status;

use crate::args::{Connection, Preview};
use crate::client::retry::{streamed, unary};
use crate::client::server::{Server, about};
use crate::output::{self, Output};
use crate::{block_on, offline, text};

pub fn run(command: Preview, connection: Connection, out: Output) -> anyhow::Result<()> {
    match campaign_name(command.world()) {
        Some(name) => block_on(hosted(name, command, connection, out)),
        None => in_scenario(command, connection.as_faction.as_deref(), out),
    }
}

/// A folder is no scenario, and a player may well keep one that is named after the campaign.
fn campaign_name(path: &Path) -> Option<String> {
    let is_file = path.exists() && !path.is_dir();
    path.to_str().filter(|name| !is_file && Id::new(name).is_well_formed()).map(Into::into)
}

fn in_scenario(command: Preview, as_faction: Option<&str>, out: Output) -> anyhow::Result<()> {
    let (world, backdrop) = offline::initial_world(command.world())?;
    let lens = offline::lens(&world, as_faction)?;
    match command {
        Preview::Reach { unit, pace, .. } => {
            out.show(&shown::reach(lens, &unit, &pace.unwrap_or_default()).map_err(offline::refused)?, text::reach)
        }
        Preview::Route { unit, place, pace, .. } => {
            let route = shown::route(lens, &unit, &place, &pace.unwrap_or_default()).map_err(offline::refused)?;
            let battles = shown::route_odds(lens, &unit, &place).map_err(offline::refused)?;
            out.show(&GetRouteResponse { battles, ..route }, text::route)
        }
        Preview::Odds { unit, place: at, with, break_off, .. } => {
            let asked = GetOddsRequest { unit, at, with, break_off: break_off.unwrap_or(0), ..Default::default() };
            out.show(&shown::odds(lens, &asked).map_err(offline::refused)?, text::odds)
        }
        Preview::Render { output: path, .. } => {
            let picture = backdrop.filter(|own| own.for_all || as_faction.is_none()).and_then(|own| own.picture);
            output::save(&path, &render::svg(lens, picture.as_ref()))?;
            out.wrote(&path)
        }
    }
}

async fn hosted(campaign: String, command: Preview, connection: Connection, out: Output) -> anyhow::Result<()> {
    // Whoever has mistyped a file's name would make nothing of an error about tokens or servers.
    let explain = || output::warn(format_args!("there is no file `{campaign}`, so it is taken for a campaign's name."));
    let server = Server::connect(connection).await.inspect_err(|_| explain())?;
    ask(&server, campaign.clone(), command, out).await.inspect_err(|error| {
        let reason = error.downcast_ref::<Status>().and_then(reason_of);
        let denials = [Failure::UnknownCampaign, Failure::BadToken, Failure::NotAllowed];
        if denials.iter().any(|failure| reason.as_deref() == Some(failure.reason())) {
            explain();
        }
    })
}

async fn ask(server: &Server, campaign: String, command: Preview, out: Output) -> anyhow::Result<()> {
    match command {
        Preview::Reach { unit, pace, .. } => {
            let request = about!(server, campaign, GetReachRequest { unit, pace: pace.unwrap_or_default() });
            out.show(&streamed!(server.movement().get_reach(request)).await?, text::reach)
        }
        Preview::Route { unit, place, pace, .. } => {
            let pace = pace.unwrap_or_default();
            let request = about!(server, campaign, GetRouteRequest { unit, to: place, pace, with_odds: true });
            out.show(&streamed!(server.movement().get_route(request)).await?, text::route)
        }
        Preview::Odds { unit, place: at, with, break_off, .. } => {
            let request =
                about!(server, campaign, GetOddsRequest { unit, at, with, break_off: break_off.unwrap_or(0) });
            out.show(&unary!(server.combat().get_odds(request)).await?, text::odds)
        }
        Preview::Render { output: path, .. } => {
            let request = about!(server, campaign, RenderMapRequest {});
            output::save(&path, &(streamed!(server.reporting().render_map(request)).await?.lines.join("\n") + "\n"))?;
            out.wrote(&path)
        }
    }
}
