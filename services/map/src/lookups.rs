//! What the orchestrator, which holds no world, needs to know of the published one.

use daymarch_api::internal::standings_reply::Standing;
use daymarch_api::internal::{
    CommandedRequest, Count, IdentifyReply, IdentifyRequest, StandingsReply, StandingsRequest,
};
use daymarch_chassis::{Caller, blocking};
use daymarch_convert::orders::reference;
use daymarch_convert::refused;
use daymarch_engine::model::{Ref, Relation};
use daymarch_engine::{Id, Lens, Place, Reason, World};
use daymarch_worker::{CallerExt, Replica};
use tonic::Status;

pub async fn identify(replica: Replica, request: IdentifyRequest) -> Result<IdentifyReply, Status> {
    let IdentifyRequest { campaign, head, faction, units, may_be_new } = request;
    let world = replica.published(&campaign.unwrap_or_default(), head).await?;
    blocking(move || {
        let lens = world.find_faction(&Id::new(&faction)).map(|faction| Lens::of(&world, faction));
        let mut reply = IdentifyReply::default();
        for asked in units {
            let (Some(lens), Ok(unit)) = (lens, reference(&asked)) else { continue };
            match (lens.own_unit(&unit), unit) {
                (Ok(own), _) => _ = reply.ids.insert(asked, world.unit(own).id.to_string()),
                (Err(why), _) if why.reason == Reason::AmbiguousName => reply.ambiguous.push(asked),
                (_, Ref::Id(id)) => {
                    // A seat can be given a reinforcement before it arrives.
                    let due = world.sparse().due.get(&id).filter(|due| Some(due.unit.faction) == lens.faction());
                    reply.ids.extend(due.map(|due| (asked, due.unit.id.to_string())));
                }
                (_, Ref::Name(id)) if may_be_new && Id::new(&id).is_well_formed() => _ = reply.ids.insert(asked, id),
                _ => {}
            }
        }
        Ok(reply)
    })
    .await
}

/// A game master's are all that there are.
pub async fn commanded(replica: Replica, request: CommandedRequest) -> Result<Count, Status> {
    let caller = Caller(request.grant.unwrap_or_default());
    let world = replica.world_of(&caller).await?;
    blocking(move || {
        let count = match caller.lens(&world)?.faction() {
            Some(faction) => world.units_of(faction).filter(|unit| caller.commands(&world.unit(*unit).id)).count(),
            None => world.units().count(),
        };
        Ok(Count { number: count as u64 })
    })
    .await
}

pub async fn standings(replica: Replica, request: StandingsRequest) -> Result<StandingsReply, Status> {
    let world = replica.published(&request.campaign.unwrap_or_default(), request.head).await?;
    blocking(move || {
        let places = request.key_places.iter().map(|place| Lens::truth(&world).find_place(&reference(place)?));
        let places: Vec<_> = places.collect::<Result<_, _>>().map_err(refused)?;
        Ok(StandingsReply { standings: count(&world, &places) })
    })
    .await
}

fn count(world: &World, key_places: &[Place]) -> Vec<Standing> {
    let id = |faction| world.faction(faction).id.to_string();
    let standings = world.factions().map(|faction| {
        let declared = world.faction(faction).stances.keys().copied();
        Standing {
            faction: id(faction),
            places: 0,
            has_units: world.units_of(faction).next().is_some(),
            has_key_places: key_places.iter().all(|place| world.owner(*place) == Some(faction)),
            allies: declared.filter(|other| world.relation(faction, Some(*other)) == Relation::Ally).map(id).collect(),
        }
    });
    let mut standings: Vec<_> = standings.collect();
    for owner in world.board().places().filter_map(|place| world.owner(place)) {
        standings[owner.index()].places += 1;
    }
    // A faction is not beaten while its reinforcements are still to come.
    for due in world.sparse().due.values() {
        standings[due.unit.faction.index()].has_units = true;
    }
    standings
}
