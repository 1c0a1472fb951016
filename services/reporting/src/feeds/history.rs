//! The standings after each turn, as each faction knew them then.

use daymarch_api::v1::TurnStandings;
use daymarch_chassis::store::{Batch, Rows, Table};
use daymarch_convert::shown::Ranking;
use daymarch_engine::{Lens, World};
use tonic::Status;

use super::Feed;

/// By turn. Without fog, everyone reads the game master's.
pub(super) const STANDINGS: Table<TurnStandings> = Table::new("standings");

/// `world` is as a turn has left it, or as the campaign began.
pub(super) fn record(batch: &mut Batch, campaign: &str, world: &World) {
    let (ranking, turn) = (Ranking::of(world), world.turn() - 1);
    for faction in world.factions().filter(|_| world.has_fog()).map(Some).chain([None]) {
        let feed = Feed::new(campaign, faction.map_or("", |faction| world.faction(faction).id.as_str()));
        let standings = ranking.known(Lens::new(world, faction));
        batch.put(&STANDINGS, feed.at(turn.into()), &TurnStandings { turn, standings });
    }
}

/// With no faction, the game master's.
pub fn read(rows: &impl Rows, campaign: &str, world: &World, faction: &str) -> Result<Vec<TurnStandings>, Status> {
    rows.all(&STANDINGS, &Feed::new(campaign, if world.has_fog() { faction } else { "" }).0)
}
