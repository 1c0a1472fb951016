//! Drawing the map of a running campaign.

use daymarch_api::Failure;
use daymarch_api::v1::{RenderMapResponse, RenderPublicMapResponse};
use daymarch_chassis::Caller;
use daymarch_chassis::grpc::{Streamed, in_pieces};
use daymarch_chassis::store::Reader;
use daymarch_engine::Lens;
use daymarch_formats::picture::Picture;
use daymarch_formats::render;
use daymarch_worker::CallerExt;
use tonic::Status;

use crate::Reports;
use crate::feeds::end_of;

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

/// The truth after a turn. A drawn map has no notes, and this one no picture.
pub async fn public_map(service: &Reports, visitor: Caller, turn: u32) -> Streamed<RenderPublicMapResponse> {
    let (campaign, opening) = (visitor.visited()?.clone(), visitor.0.opening_turn);
    if visitor.0.maps_through.is_none_or(|last| !(opening..=last).contains(&turn)) {
        return Err(Failure::UnknownTurn.because(format_args!("The map of turn {turn} is not public.")));
    }
    let id = campaign.id.clone();
    let end = move |rows: &Reader, _| if turn == opening { Ok(0) } else { end_of(rows, &id, turn) };
    let end = service.replica.read_model(&campaign, visitor.0.head, end).await?;
    let world = service.replica.past(&campaign, end).await?;
    let draw = move |_| {
        let lines = render::svg(Lens::truth(&world), None).lines().map(Into::into).collect();
        in_pieces(RenderPublicMapResponse { lines })
    };
    service.replica.query(visitor, draw).await
}

/// The picture whose file a context has, if it has one.
pub fn picture(file: &[u8]) -> Result<Option<Picture>, Status> {
    (!file.is_empty()).then(|| Picture::read(file)).transpose().map_err(|why| Failure::Damaged.because(why))
}
