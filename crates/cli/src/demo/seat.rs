//! The demo player's seat. The server keeps no tokens, so this one is kept in a file beside the host's.

use std::io::Write;
use std::path::Path;

use anyhow::Context;
use daymarch_api::Failure;
use daymarch_api::v1::{CreateCampaignRequest, GetCallerRequest, Occupant};
use daymarch_text::bare_token;
use tempfile::NamedTempFile;
use tonic::Status;

use crate::args::Connection;
use crate::client::retry::unary;
use crate::client::server::Server;
use crate::client::{campaign, seats};

/// The token of the demo's first seat, once the demo exists. There is none if somebody else has that seat.
pub async fn token(address: &str, data: &Path, demo: CreateCampaignRequest) -> anyhow::Result<Option<String>> {
    let path = data.join(format!("{}.token", demo.name));
    let kept = std::fs::read(&path).ok().map(|saved| bare_token(&saved)).filter(|token| is_token(token));
    if let Some(token) = &kept
        && works(&connect(address, token).await?).await?
    {
        return Ok(kept);
    }
    let host = connect(address, &bare_token(&std::fs::read(daymarch_orchestrator::host_token_path(data))?)).await?;
    let token = new_token(&host, demo, kept.is_some()).await?;
    if let Some(token) = &token {
        keep(token, data, &path).with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(token)
}

async fn new_token(host: &Server, demo: CreateCampaignRequest, was_revoked: bool) -> anyhow::Result<Option<String>> {
    let name = demo.name.clone();
    let created = match campaign::create(host, demo).await {
        Err(error) if error.downcast_ref().is_some_and(|error| Failure::NameTaken.is(error)) => return Ok(None),
        created => created?,
    };
    if let Some(seat) = created.seats.into_iter().find(|seat| !seat.token.is_empty()) {
        return Ok(Some(seat.token));
    }
    let seat = host.status(name.clone()).await?.seats.into_iter().next().context("the demo has no seat")?;
    if was_revoked && seat.occupant() == Occupant::Person {
        return Ok(None);
    }
    Ok(seats::update(host, name, seat.id, Occupant::Person, Vec::new()).await?.seat.map(|seat| seat.token))
}

fn is_token(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_ascii_graphic())
}

async fn connect(address: &str, token: &str) -> anyhow::Result<Server> {
    Server::connect(Connection { server: address.into(), token: Some(token.into()), ..Connection::default() }).await
}

async fn works(player: &Server) -> Result<bool, Status> {
    match unary!(player.campaigns().get_caller(GetCallerRequest {})).await {
        Err(error) if Failure::BadToken.is(&error) => Ok(false),
        answer => answer.map(|_| true),
    }
}

/// A temporary file is readable by its owner alone, and stays so.
fn keep(token: &str, folder: &Path, path: &Path) -> std::io::Result<()> {
    let mut file = NamedTempFile::new_in(folder)?;
    writeln!(file, "{token}")?;
    file.as_file().sync_all()?;
    Ok(file.persist(path).map(drop)?)
}
