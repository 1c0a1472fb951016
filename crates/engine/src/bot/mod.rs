//! Bots: orders for a faction, planned from what it knows.
//!
//! A bot keeps nothing from turn to turn. It draws a [chart](chart::Chart) in one pass over the
//! known world, and then each unit makes a few [bounded searches](ways::Ways) of its own. What a
//! unit does follows from the mechanics that apply to it, never from a game's words.

mod army;
mod chart;
mod fleet;
mod force;
mod host;
mod leads;
mod levy;
mod marshal;
mod melee;
mod pool;
mod staff;
mod turn;
mod ways;
mod wing;

use self::chart::Chart;
use self::force::Arm;
use self::staff::Staff;
pub use self::turn::play_turn;
use crate::{FactionId, Lens, Order, UnitId, World};

/// What a unit may do with its turn, if nothing earlier has taken it up.
type Duty = fn(&mut Staff<'_>, UnitId);

/// The faction's orders for its go, to be played in sequence, or for a sealed turn.
pub fn plan(world: &World, faction: FactionId) -> Vec<Order> {
    let lens = Lens::of(world, faction);
    if let Some(rules) = &lens.rules().mechanics.pitched {
        return marshal::plan(lens, faction, rules);
    }
    let march: Duty = if lens.rules().mechanics.encounters.is_some() { host::campaign } else { army::advance };
    let march = if melee::is_fought(lens) { melee::close_in } else { march };
    let ferry: Duty = if melee::ships_beach(lens) { melee::raid } else { fleet::ferry };
    // Carriers book their passengers before those march off, and wings strike what is left.
    let duties: [(Arm, Duty); 7] = [
        (Arm::Wing, wing::fly),
        (Arm::Wing, wing::fetch),
        (Arm::Fleet, ferry),
        (Arm::Fleet, fleet::patrol),
        (Arm::Army, march),
        (Arm::Wing, wing::strike),
        (Arm::Wing, wing::rebase),
    ];

    let chart = Chart::draw(lens, faction);
    let mut staff = Staff::new(world, faction, &chart);
    let units = world.by_id(world.units_of(faction));
    if lens.rules().mechanics.order_pool.is_some() {
        let ashore: Vec<_> = units.into_iter().filter(|unit| staff.is_free(*unit)).collect();
        pool::spend(&mut staff, &ashore);
    } else {
        for (arm, duty) in duties {
            for &unit in units.iter().filter(|unit| Arm::of(lens, **unit) == arm) {
                if staff.is_free(unit) {
                    duty(&mut staff, unit);
                }
            }
        }
    }
    // Last, when those who stood at the sites have marched off.
    levy::recruit(&mut staff);
    staff.into_orders()
}
