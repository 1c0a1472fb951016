//! Verdicts on orders, and previews of moves.

use daymarch_api::v1::{
    GetReachResponse, GetRouteResponse, GetStepsResponse, Hindrance, ListOrdersResponse, Waypoint,
    WithdrawOrdersResponse,
};
use daymarch_pages::phrases::percent;
use daymarch_pages::text::tally;

use super::odds::in_brief;
use super::{counted, points, section, table, verdicts};

pub fn withdrawn(WithdrawOrdersResponse { turn, dropped, .. }: &WithdrawOrdersResponse) -> Vec<String> {
    let lines = dropped.iter().map(|verdict| format!("  {}", verdict.text));
    [format!("Turn {turn}: {} withdrawn.", counted(dropped.len(), "order"))].into_iter().chain(lines).collect()
}

pub fn listed(ListOrdersResponse { turn, orders, .. }: &ListOrdersResponse) -> Vec<String> {
    [vec![format!("Turn {turn}: {}.", tally(orders))], verdicts(orders)].concat()
}

fn waypoints(way: &[Waypoint]) -> Vec<String> {
    table(way.iter().map(|stop| {
        let orders = if stop.orders == 0 { String::new() } else { counted(stop.orders as usize, "order") };
        let warning = if stop.flanked { "between foreign forces: the commander may refuse" } else { "" };
        let chance = stop.chance.map(|chance| format!("chance to get here: {}", percent(chance)));
        [stop.place.clone(), points(stop.cost), orders, warning.into(), chance.unwrap_or_default()]
    }))
}

pub(super) fn hindrance(Hindrance { reason, rule, message }: &Hindrance) -> String {
    format!("{message} [{reason} {rule}]")
}

pub fn reach(reach: &GetReachResponse) -> Vec<String> {
    if reach.places.is_empty() {
        return vec![reach.hindrance.as_ref().map_or("No movement is possible.".into(), hindrance)];
    }
    [vec![format!("{} within reach, by cost:", counted(reach.places.len(), "place"))], waypoints(&reach.places)]
        .concat()
}

pub fn route(route: &GetRouteResponse) -> Vec<String> {
    let heading = format!("{}, at a total cost of {}:", counted(route.steps.len(), "step"), points(route.cost));
    let battles = route.battles.iter().map(in_brief).flat_map(|[matchup, outlook]| [format!("  {matchup}"), outlook]);
    [vec![heading], waypoints(&route.steps), section("Battles at its end, if the enemy stays", battles.collect())]
        .concat()
}

pub fn steps(GetStepsResponse { percent_left, steps, orders_left, moves_left, .. }: &GetStepsResponse) -> Vec<String> {
    let rows = steps.iter().map(|step| {
        let cost = match step.reason.is_empty() {
            true => format!("{} ({:.0}%)", points(step.cost), step.percent),
            false => format!("{} [{}, {}]", step.message, step.reason, step.rule),
        };
        [step.direction.clone(), step.place.clone(), cost]
    });
    let pool = (orders_left + moves_left > 0)
        .then(|| format!("Orders left: {orders_left}. Moves before it is fatigued: {moves_left}."));
    [format!("Movement left: {percent_left:.0}%.")].into_iter().chain(pool).chain(table(rows)).collect()
}
