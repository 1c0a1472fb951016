//! `SetPicture`: the picture under the map. It is no part of the world, so no snapshot or view has a copy.

use daymarch_api::Failure;
use daymarch_api::internal::PictureFile;
use daymarch_api::v1::{File, SetPictureRequest, SetPictureResponse};
use daymarch_chassis::{Caller, Retry, blocking};
use daymarch_convert::shown;
use daymarch_formats::picture::Picture;
use prost::bytes::Bytes;

use super::{Campaign, Reply, Sender, Transaction, status};
use crate::Orchestrator;
use crate::campaign::Change;

pub async fn handle(mut tx: Transaction, sender: Sender, req: SetPictureRequest) -> Reply<SetPictureResponse> {
    if tx.repeat(&sender).await?.is_none() {
        tx.expect_running()?;
        let picture = read(&tx.cx, &sender.caller, req.file).await?;
        let for_all = req.for_all || tx.ask_map(tx.judgement(None), Retry::Limited).await?.is_map_known;
        let detail = picture.as_ref().map(Picture::size).map_or("removed".into(), |[width, height]| {
            format!("{width} by {height} pixels, for {}", if for_all { "everyone" } else { "the game master" })
        });
        set(&mut tx, picture.as_ref(), for_all);
        tx.record_audited(&sender, "picture", detail);
        tx.commit().await?;
    }
    Ok(SetPictureResponse { status: status(&tx, sender).await? })
}

/// The picture of a request, if it has one.
pub async fn read(cx: &Orchestrator, caller: &Caller, file: Option<File>) -> Reply<Option<Picture>> {
    let Some(File { content, .. }) = file else { return Ok(None) };
    Picture::check_length(cx.requests().size(caller, &content).await?).map_err(|why| Failure::TooLarge.because(why))?;
    let (data, _charge) = cx.requests().data(caller, content).await?;
    blocking(move || Picture::read(&data).map(Some).map_err(|why| Failure::BadRequest.because(why))).await
}

pub fn set(campaign: &mut Campaign, picture: Option<&Picture>, for_all: bool) {
    campaign.config.picture = picture.map(|picture| shown::picture(picture, for_all));
    let file = picture.map(|picture| PictureFile { data: Bytes::copy_from_slice(picture.data()) });
    campaign.changes.push(Change::Picture(file));
}
