//! How two worlds differ, for the game master who reviews or re-runs a turn.

use std::collections::BTreeSet;

use daymarch_api::internal::log_item::Item;
use daymarch_api::internal::{CompareRequest, ReadLogRequest};
use daymarch_api::v1::change::{FactionChange, OwnerChange, Subject, UnitChange};
use daymarch_api::v1::{self, Change, ReviewTurnResponse};
use daymarch_chassis::blocking;
use daymarch_chassis::log::Log;
use daymarch_convert::{orders, shown};
use daymarch_engine::{Fact, Id, Lens, Place, World};
use daymarch_worker::{LogEntry, Replica};
use futures::TryStreamExt;
use tonic::Status;

pub async fn compare(replica: Replica, log: impl Log, request: CompareRequest) -> Result<ReviewTurnResponse, Status> {
    let CompareRequest { campaign, before, after, since } = request;
    let (campaign, mut review) = (campaign.unwrap_or_default(), ReviewTurnResponse::default());
    if let Some(since) = since {
        let world = replica.past(&campaign, since).await?;
        let request = ReadLogRequest {
            campaign: Some(campaign.clone()),
            have: Some(since),
            want: after,
            every_entry: true,
            held: Vec::new(),
        };
        let items = log.read(request).await?.try_collect().await?;
        review = blocking(move || verdicts_and_battles(world, items)).await?;
    }
    let (before, after) = (replica.past(&campaign, before).await?, replica.past(&campaign, after).await?);
    blocking(move || {
        Ok(ReviewTurnResponse { changes: changes(&before, &after), places: places(&before, &after), ..review })
    })
    .await
}

fn verdicts_and_battles(mut world: World, items: Vec<Item>) -> Result<ReviewTurnResponse, Status> {
    let mut review = ReviewTurnResponse { turn: world.turn(), ..ReviewTurnResponse::default() };
    for item in items {
        let Item::Entry(entry) = item else { continue };
        let entry = LogEntry::try_from(entry)?;
        entry.replay(&mut world, |world, event| {
            if let Fact::Fought(battle) = &event.fact {
                review.battles.push(shown::battle(Lens::truth(world), battle, &event.rule));
            }
        })?;
        review.orders.extend(orders::in_sequence(entry.rulings()?));
    }
    Ok(review)
}

fn changes(before: &World, after: &World) -> Vec<Change> {
    let ids: BTreeSet<_> = before.units().chain(after.units()).map(|(_, unit)| &unit.id).collect();
    let units = ids.into_iter().map(|id| UnitChange { before: unit(before, id), after: unit(after, id) });
    let units = units.filter(|unit| unit.before != unit.after).map(Subject::Unit);

    let owners = after.board().places().filter(|place| owner(before, *place) != owner(after, *place)).map(|place| {
        let (before, now) = (owner(before, place).into(), owner(after, place).into());
        Subject::Owner(OwnerChange { place: after.board().name(place).into(), before, after: now })
    });
    let mut earlier = shown::factions(Lens::truth(before)).into_iter();
    let factions = shown::factions(Lens::truth(after))
        .into_iter()
        .map(|now| FactionChange { before: earlier.next(), after: Some(now) });
    let factions = factions.filter(|faction| faction.before != faction.after).map(Subject::Faction);
    units.chain(owners).chain(factions).map(|subject| Change { subject: Some(subject) }).collect()
}

fn places(before: &World, after: &World) -> Vec<v1::Place> {
    let both = after.board().places().map(|place| [before, after].map(|world| shown::place(Lens::truth(world), place)));
    both.filter(|[before, after]| before != after).map(|[_, after]| after).collect()
}

/// Points are left out, since every turn renews them.
fn unit(world: &World, id: &Id) -> Option<v1::Unit> {
    let unit = world.find_unit(id).filter(|unit| !world.unit(*unit).is_gone())?;
    Some(v1::Unit { points: None, exact_points: 0, ..shown::unit(Lens::truth(world), unit) })
}

fn owner(world: &World, place: Place) -> &str {
    world.owner(place).map_or("", |faction| world.faction(faction).id.as_str())
}
