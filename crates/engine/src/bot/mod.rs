//! Bots: orders for a faction, planned from what it knows.

use crate::{FactionId, Order, World};

/// The faction's orders for its go, or for a sealed turn.
pub fn plan(_world: &World, _faction: FactionId) -> Vec<Order> {
    Vec::new()
}
