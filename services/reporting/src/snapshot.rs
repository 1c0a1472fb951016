//! A snapshot: the campaign as the caller knows it now, and the cursor to watch it from.

use daymarch_api::internal::ReportContextReply;
use daymarch_api::v1::{GetSnapshotResponse, Viewport};
use daymarch_chassis::Caller;
use daymarch_convert::shown;
use daymarch_worker::CallerExt;
use tonic::Status;

use crate::Reports;
use crate::cursor::Cursors;

pub async fn take(service: &Reports, caller: Caller, area: Option<Viewport>) -> Result<GetSnapshotResponse, Status> {
    let Reports { replica, contexts, .. } = service;
    let campaign = caller.campaign()?;
    let ReportContextReply { status, questions, messages, head, .. } = contexts.ask(&caller, None).await?;
    let cursors = Cursors::new(&campaign.id, &caller.0.faction);
    let read = replica.read_model(campaign, head, move |rows, world| {
        let feed = cursors.feed();
        let mark = feed.latest(rows)?;
        let items = feed.between(rows, feed.items_by(rows, world.turn() - 1)?, mark.items)?;
        Ok((world, items, cursors.at(mark)))
    });
    let (world, items, cursor) = read.await?;
    let snapshot = replica.query(caller, move |caller| {
        let lens = caller.lens(&world)?;
        Ok(GetSnapshotResponse {
            turn: world.turn(),
            seasons: shown::tags(world.rules(), world.seasons()),
            board: Some(shown::board(world.board())),
            factions: shown::factions(lens),
            places: shown::known_places(lens, area).into_iter().map(|place| shown::place(lens, place)).collect(),
            units: shown::units(lens),
            items,
            status,
            questions,
            messages,
            cursor,
        })
    });
    snapshot.await
}
