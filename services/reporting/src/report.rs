//! A report: what a faction knew at the end of a turn, and that turn's part of its feed.

use daymarch_api::v1::feed_item::News;
use daymarch_api::v1::{EventKind, FeedItem, GetReportRequest, GetReportResponse, ScoutReport, Sighting};
use daymarch_api::{Failure, shown};
use daymarch_chassis::grpc::{Caller, Pieces, in_pieces};
use daymarch_chassis::{Replica, blocking};
use daymarch_engine::Lens;
use tonic::{Response, Status};

use crate::feeds::{Feed, end_of};

pub async fn get(
    replica: &Replica,
    caller: Caller,
    request: GetReportRequest,
) -> Result<Response<Pieces<GetReportResponse>>, Status> {
    let (campaign, latest) = (caller.campaign()?.clone(), caller.0.turn - 1);
    let turn = request.turn.unwrap_or(latest);
    if turn > latest {
        return Err(
            Failure::UnknownTurn.because(format_args!("Turn {turn} has not ended: the latest report is {latest}."))
        );
    }
    let (id, feed) = (campaign.id.clone(), Feed::new(&campaign.id, &caller.0.faction));
    let (end, items) = replica
        .read_ledger(&campaign, caller.0.head, move |rows, _| Ok((end_of(rows, &id, turn)?, feed.turn(rows, turn)?)))
        .await?;
    let world = replica.past(&campaign, end).await?;
    blocking(move || {
        let report = compile(caller.lens(&world)?, items);
        in_pieces(GetReportResponse { campaign: caller.0.name, faction: caller.0.faction, ..report })
    })
    .await
}

/// `lens` is on the world as the turn left it.
fn compile(lens: Lens<'_>, items: Vec<FeedItem>) -> GetReportResponse {
    let mut report = GetReportResponse {
        turn: lens.world().turn() - 1,
        feed_number: items.last().map_or(0, |item| item.number),
        units: shown::units(lens),
        scouts: scouts(lens).unwrap_or_default(),
        board: Some(shown::board(lens.board())),
        terrain: shown::terrain(lens.rules()),
        places: lens.known_places().map(|place| shown::place(lens, place)).collect(),
        factions: shown::factions(lens),
        ..GetReportResponse::default()
    };
    for news in items.into_iter().filter_map(|item| item.news) {
        match news {
            News::Order(verdict) => report.orders.push(verdict),
            News::Event(event) if event.kind() == EventKind::TurnEnded => {}
            News::Event(event) => report.events.push(event),
        }
    }
    report
}

fn scouts(lens: Lens<'_>) -> Option<Vec<ScoutReport>> {
    let (world, faction, range) = (lens.world(), lens.faction()?, lens.rules().mechanics.scouting.as_ref()?.range());
    let reports = world.by_id(world.units_of(faction)).into_iter().map(|observer| {
        let own = world.unit(observer);
        let seen = world
            .knowledge(faction)
            .sightings_by(observer)
            .iter()
            .map(|seen| (world.unit(seen.target), seen.seen_back));
        let mut seen: Vec<_> =
            seen.map(|(unit, back)| (world.board().distance(own.at, unit.at), &unit.id, back)).collect();
        seen.sort();
        let sightings = seen.into_iter().map(|(distance, id, has_seen_us)| Sighting {
            unit: id.to_string(),
            distance,
            has_seen_us,
        });
        ScoutReport { unit: own.id.to_string(), range, sightings: sightings.collect() }
    });
    Some(reports.collect())
}
