//! What the orchestrator, which holds no world, needs to know of the published one.

use daymarch_api::internal::{CommandedRequest, Count, IdentifyReply, IdentifyRequest, JudgeReply, JudgeRequest};
use daymarch_chassis::{Caller, blocking};
use daymarch_convert::orders::reference;
use daymarch_convert::{refused, shown, victory};
use daymarch_engine::model::Ref;
use daymarch_engine::{Id, Lens, Reason};
use daymarch_worker::{CallerExt, Replica};
use tonic::Status;

use crate::census;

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

pub async fn judge(replica: Replica, request: JudgeRequest) -> Result<JudgeReply, Status> {
    let world = replica.published(&request.campaign.unwrap_or_default(), request.head).await?;
    blocking(move || {
        let census = if request.with_census { census::take(&world) } else { census::of_factions(&world) };
        let ending = request.victory.map(|conditions| victory::ending(&world, &victory::read(conditions)));
        let named = world.factions().map(|faction| world.faction(faction)).filter(|faction| !faction.name.is_empty());
        Ok(JudgeReply {
            is_map_known: world.is_map_known(),
            waiting: Some(shown::waiting(&world)),
            names: named.map(|faction| (faction.id.to_string(), faction.name.clone())).collect(),
            out: census.factions.iter().filter(|faction| faction.out).map(|faction| faction.id.clone()).collect(),
            census: Some(census),
            ending: ending.transpose().map_err(refused)?.flatten(),
        })
    })
    .await
}
