//! `campaign picture`: the picture under a campaign's map.

use std::path::Path;

use anyhow::Context;
use daymarch_api::v1::File;
use daymarch_formats::picture::Picture;

use super::retry::{streamed, unary};
use super::server::{Server, about, change};
use super::upload::upload;
use crate::input;
use crate::output::Output;
use crate::text;

/// With no file, the picture is removed.
pub async fn set(name: String, file: Option<&Path>, for_all: bool, server: &Server, out: Output) -> anyhow::Result<()> {
    let file = match file {
        Some(path) => {
            Some(send(server, &name, &Picture::read(&input::read(path)?).map_err(anyhow::Error::msg)?).await?)
        }
        None => None,
    };
    let request = change!(server, name, SetPictureRequest { file, for_all });
    let status = unary!(server.campaigns().set_picture(request)).await?.status.unwrap_or_default();
    out.show(&status, |status| vec![text::picture(status.picture.as_ref())])
}

pub async fn save(name: String, path: &Path, server: &Server, out: Output) -> anyhow::Result<()> {
    let request = about!(server, name, GetPictureRequest {});
    let answer = streamed!(server.campaigns().get_picture(request)).await?;
    let picture = answer.picture.context("the map has no picture that you may see")?;
    std::fs::write(path, answer.parts.concat()).with_context(|| format!("cannot write {}", path.display()))?;
    out.show(&picture, |picture| vec![format!("Wrote {}, which is {}.", path.display(), picture.media_type)])
}

/// It never travels in its request, which may have two other files.
pub async fn send(server: &Server, campaign: &str, picture: &Picture) -> anyhow::Result<File> {
    upload(server, campaign, "the picture".into(), picture.data().len(), picture.data()).await
}
