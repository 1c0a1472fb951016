//! Serving the standings.

use daymarch_api::v1::{GetStandingsResponse, TurnStandings};
use daymarch_chassis::Caller;
use daymarch_chassis::grpc::{Streamed, in_pieces};
use daymarch_convert::shown::Ranking;
use daymarch_engine::Lens;
use daymarch_worker::CallerExt;

use crate::Reports;
use crate::feeds::history;

pub async fn get(service: &Reports, caller: Caller) -> Streamed<GetStandingsResponse> {
    let campaign = caller.campaign()?.clone();
    let ending = service.contexts.ask(&caller, None).await?.status.and_then(|status| status.ending);
    // An ending lifts the fog from the past too.
    let (id, faction) = (campaign.id.clone(), if ending.is_some() { String::new() } else { caller.0.faction.clone() });
    let read = service.replica.read_model(&campaign, caller.0.head, move |rows, world| {
        Ok((history::read(rows, &id, &world, &faction)?, world))
    });
    let (mut history, world) = read.await?;

    let answer = service.replica.query(caller, move |caller| {
        let (lens, ranking, turn) = (caller.lens(&world)?, Ranking::of(&world), world.turn());
        let lens = if ending.is_some() { Lens::truth(&world) } else { lens };
        // The start is recorded with the first job, which may be one that the caller must not learn of.
        if turn == caller.0.opening_turn + 1 && history.is_empty() {
            history.push(TurnStandings { turn: turn - 1, standings: ranking.known(lens) });
        }

        in_pieces(GetStandingsResponse { turn, standings: ranking.all(lens), history, ending })
    });
    answer.await
}
