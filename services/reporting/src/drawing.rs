//! Drawing the map of a running campaign.

use daymarch_api::Failure;
use daymarch_api::v1::RenderMapResponse;
use daymarch_chassis::Caller;
use daymarch_chassis::grpc::{Streamed, in_pieces};
use daymarch_formats::picture::Picture;
use daymarch_formats::render;
use daymarch_worker::CallerExt;
use tonic::Status;

use crate::Reports;

pub async fn map(service: &Reports, caller: Caller) -> Streamed<RenderMapResponse> {
    let world = service.replica.world_of(&caller).await?;
    let file = service.contexts.ask_for(&caller, None, true).await?.picture;
    let drawn = service.replica.query(caller, move |caller| {
        let lens = caller.lens(&world)?;
        let svg = render::svg(if caller.0.has_ended { lens.unveiled() } else { lens }, picture(&file)?.as_ref());
        in_pieces(RenderMapResponse { lines: svg.lines().map(Into::into).collect() })
    });
    drawn.await
}

/// The picture whose file a context has, if it has one.
pub fn picture(file: &[u8]) -> Result<Option<Picture>, Status> {
    (!file.is_empty()).then(|| Picture::read(file)).transpose().map_err(|why| Failure::Damaged.because(why))
}
