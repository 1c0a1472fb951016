//! A check that also says how the turn is expected to leave a faction, and what may be a mistake.

use super::check::{expect, sort_out};
use super::warnings::{Warning, clashes, idle};
use crate::model::{Command, FactionId, Id, Place, Verdict};
use crate::play::standing;
use crate::state::World;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Forecast {
    /// One for each order, as [`check`](super::check) gives them.
    pub verdicts: Vec<Verdict>,
    /// One for each standing order that is still to be carried out this turn.
    pub standing: Vec<Verdict>,
    /// By faction, and then by id.
    pub positions: Vec<Position>,
    pub warnings: Vec<Warning>,
}

/// Where a unit is expected to be when the marching is over, as far as its way is known.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Position {
    pub unit: Id,
    /// Where it is now. A unit that the orders create is nowhere yet.
    pub from: Option<Place>,
    pub at: Place,
    pub aboard: Option<Id>,
}

/// The forecast for every faction that has orders here, and for the `caller` even if it has none.
/// Only the units that the caller `commands` are reported idle.
pub fn forecast(
    world: &World,
    caller: Option<FactionId>,
    orders: Vec<Command>,
    commands: impl Fn(&Id) -> bool,
) -> Forecast {
    let (mut by_faction, verdicts) = sort_out(world, orders);
    caller.into_iter().for_each(|faction| _ = by_faction.entry(faction).or_default());
    let mut forecast = Forecast { verdicts, ..Forecast::default() };
    for (faction, orders) in by_faction {
        let expected = expect(world, faction, &orders, &standing::commands(world, world.units_of(faction)));
        let (standing, verdicts): (Vec<_>, Vec<_>) =
            expected.verdicts.into_iter().partition(|verdict| verdict.origin.is_standing());

        let mut judged: Vec<_> = orders.iter().collect();
        judged.sort_by_key(|command| command.origin.ordinal);
        let judged: Vec<_> = judged.into_iter().zip(&verdicts).collect();
        forecast.warnings.extend(clashes(world, faction, &judged));
        forecast.warnings.extend(idle(world, &expected.world, faction, &judged, &commands));
        forecast.positions.extend(positions(world, &expected.world, faction));
        forecast.verdicts.extend(verdicts);
        forecast.standing.extend(standing);
    }
    forecast.verdicts.sort_by_key(|verdict| verdict.origin.ordinal);
    forecast
}

fn positions(now: &World, then: &World, faction: FactionId) -> impl Iterator<Item = Position> {
    then.by_id(then.units_of(faction)).into_iter().map(|slot| (slot, then.unit(slot))).map(|(slot, unit)| Position {
        unit: unit.id.clone(),
        from: now.has_slot(slot).then(|| now.unit(slot).at),
        at: unit.at,
        aboard: unit.carrier.map(|carrier| then.unit(carrier).id.clone()),
    })
}
