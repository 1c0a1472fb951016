//! Bots: orders for a faction, planned from what it knows.
//!
//! A bot keeps nothing from turn to turn. It makes an [overview](overview::Overview) in one pass over the
//! known world, and then each unit makes a few [bounded searches](pathfinder::Ways) of its own. What a
//! unit does follows from what starts a battle and from the mechanics that apply to it, never from a game's words.
//!
//! Two kinds of game have a whole plan of their own: those whose attacks are picked [by the odds](by_odds), and those
//! whose enemies [share a place](shared_place).

mod army;
mod by_odds;
mod contact;
mod fleet;
mod force;
mod leads;
mod melee;
mod overview;
mod pathfinder;
mod planner;
mod pool;
mod recruiting;
mod rehearsal;
mod shared_place;
mod turn;
mod wing;

use daymarch_engine::mechanics::order_pool::OrderPool;
use daymarch_engine::model::Trigger;
use daymarch_engine::{FactionId, Lens, Order, UnitId, World};

use self::force::Arm;
use self::overview::Overview;
use self::planner::{Planner, orders_interlock};
pub use self::turn::{play_turn, play_turn_of};

/// What a unit may do with its turn, if nothing earlier has taken it up.
type Task = fn(&mut Planner<'_>, UnitId);

/// The faction's orders for its go, to be played in sequence, or for a sealed turn.
pub fn plan(world: &World, faction: FactionId) -> Vec<Order> {
    if by_odds::suits(world.rules()) {
        return by_odds::plan(world, faction);
    }
    let lens = Lens::of(world, faction);
    let march: Task = match lens.rules().features.battles {
        Trigger::Order => army::advance,
        Trigger::Contact { range: 0 } => melee::close_in,
        Trigger::Contact { .. } => contact::campaign,
        Trigger::SharedPlace { sea } => return shared_place::plan(lens, faction, sea),
    };
    let ferry: Task = if melee::ships_beach(lens) { melee::raid } else { fleet::ferry };
    // Carriers reserve their passengers before those march off, and wings strike what is left.
    let tasks: [(Arm, Task); 7] = [
        (Arm::Wing, wing::fly),
        (Arm::Wing, wing::fetch),
        (Arm::Fleet, ferry),
        (Arm::Fleet, fleet::patrol),
        (Arm::Army, march),
        (Arm::Wing, wing::strike),
        (Arm::Wing, wing::rebase),
    ];

    let overview = Overview::new(lens, faction);
    let mut planner = Planner::new(world, faction, &overview);
    let units = world.by_id(world.units_of(faction));
    // A sealed turn builds before its marches, which must then allow for the new units.
    let builds_first = !lens.rules().turn.mode.is_live() && orders_interlock(lens.rules());
    if builds_first {
        recruiting::recruit(&mut planner);
    }
    if lens.rules().get::<OrderPool>().is_some() {
        let ashore: Vec<_> = units.into_iter().filter(|unit| planner.is_free(*unit)).collect();
        pool::spend(&mut planner, &ashore);
    } else {
        for (arm, task) in tasks {
            for &unit in units.iter().filter(|unit| Arm::of(lens, **unit) == arm) {
                if planner.is_free(unit) {
                    task(&mut planner, unit);
                }
            }
        }
    }
    // Otherwise last, when those who stood at the sites have marched off.
    if !builds_first {
        recruiting::recruit(&mut planner);
    }
    planner.into_orders()
}
