//! Trying orders out on what a faction knows, before they are given.

use daymarch_engine::model::Origin;
use daymarch_engine::turn::{Resolution, rehearse};
use daymarch_engine::{Command, FactionId, Order, Outcome, Verdict, World};

/// What is expected of an order.
pub fn try_out(world: World, faction: FactionId, order: Order) -> Resolution {
    rehearse_all(world, faction, [order])
}

pub fn stands(verdict: &Verdict) -> bool {
    verdict.ruling.outcome != Outcome::Refused
}

/// A sealed turn runs orders by phase, and not in the sequence in which they were tried out. This drops those that
/// would then be refused.
pub fn in_phase(world: &World, faction: FactionId, orders: Vec<Order>) -> Vec<Order> {
    if world.rules().turn.mode.is_live() {
        return orders;
    }
    let verdicts = rehearse_all(world.clone(), faction, orders.iter().cloned()).verdicts;
    let refused = verdicts.iter().filter(|verdict| !stands(verdict));
    let refused: Vec<_> = refused.map(|verdict| verdict.origin.ordinal).collect();
    (0..).zip(orders).filter(|(ordinal, _)| refused.binary_search(ordinal).is_err()).map(|(_, order)| order).collect()
}

fn rehearse_all(world: World, faction: FactionId, orders: impl IntoIterator<Item = Order>) -> Resolution {
    let commands = (0..).zip(orders).map(|(ordinal, order)| Command {
        faction: Some(world.faction(faction).id.clone()),
        order,
        origin: Origin { ordinal, ..Origin::default() },
    });
    let commands = commands.collect();
    rehearse(world, faction, commands)
}
