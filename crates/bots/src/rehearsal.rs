//! Trying orders out on what a faction knows, before they are given.

use daymarch_engine::model::Origin;
use daymarch_engine::turn::{Resolution, rehearse};
use daymarch_engine::{Command, FactionId, Order, Outcome, World};

/// What is expected of an order, unless it would be refused.
pub fn try_out(world: &World, faction: FactionId, order: &Order) -> Option<Resolution> {
    let expected = rehearse_all(world, faction, std::slice::from_ref(order));
    expected.verdicts.iter().all(|verdict| verdict.ruling.outcome != Outcome::Refused).then_some(expected)
}

/// A sealed turn runs orders by phase, and not in the sequence in which they were tried out. This drops those that
/// would then be refused.
pub fn in_phase(world: &World, faction: FactionId, orders: Vec<Order>) -> Vec<Order> {
    if world.rules().turn.mode.is_live() {
        return orders;
    }
    let verdicts = rehearse_all(world, faction, &orders).verdicts;
    let refused = verdicts.iter().filter(|verdict| verdict.ruling.outcome == Outcome::Refused);
    let refused: Vec<_> = refused.map(|verdict| verdict.origin.ordinal).collect();
    (0..).zip(orders).filter(|(ordinal, _)| refused.binary_search(ordinal).is_err()).map(|(_, order)| order).collect()
}

fn rehearse_all(world: &World, faction: FactionId, orders: &[Order]) -> Resolution {
    let commands = (0..).zip(orders).map(|(ordinal, order)| Command {
        faction: Some(world.faction(faction).id.clone()),
        order: order.clone(),
        origin: Origin { ordinal, ..Origin::default() },
    });
    rehearse(world.clone(), faction, commands.collect())
}
