//! What the orchestrator asks of movement, besides its phases.

use daymarch_api::internal::{CheckReply, CheckRequest, PlanReply, PlanRequest};
use daymarch_chassis::FairQueue;
use daymarch_convert::{orders, refused};
use daymarch_engine::turn;
use daymarch_engine::{Id, Lens};
use daymarch_formats::orders::{Author, Intake};
use daymarch_worker::Replica;
use tonic::Status;

pub async fn check(
    replica: Replica,
    CheckRequest { campaign, head, commands }: CheckRequest,
) -> Result<CheckReply, Status> {
    let campaign = campaign.unwrap_or_default();
    let world = replica.published(&campaign, head).await?;
    replica
        .phases()
        .run(&campaign.id, move || {
            let verdicts = turn::check(&world, orders::commands(commands)?);
            Ok(CheckReply { rulings: verdicts.into_iter().map(orders::ruling).collect() })
        })
        .await
}

/// Plans have a queue of their own, so that no order's check or phase waits behind them.
pub async fn plan(
    (replica, plans): (Replica, FairQueue),
    PlanRequest { campaign, head, faction }: PlanRequest,
) -> Result<PlanReply, Status> {
    let campaign = campaign.unwrap_or_default();
    let world = replica.published(&campaign, head).await?;
    plans
        .run(&campaign.id, move || {
            let faction = Id::new(&faction);
            let orders = daymarch_bots::plan(&world, Lens::truth(&world).find_faction(&faction).map_err(refused)?);
            let mut intake = Intake::new(None, world.turn(), Author::Faction(faction));
            intake.add_orders("bot", orders.into_iter().map(|order| (None, Ok(order))));
            Ok(PlanReply { commands: intake.commands.iter().map(orders::write_command).collect() })
        })
        .await
}
