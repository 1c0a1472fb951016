//! Reach and route, as both the movement service and the offline commands answer them.

use daymarch_api::v1;
use daymarch_engine::mechanics::flanking::Flanking;
use daymarch_engine::mechanics::order_pool::OrderPool;
use daymarch_engine::mechanics::zones::Zones;
use daymarch_engine::model::CERTAIN;
use daymarch_engine::play;
use daymarch_engine::play::{Heading, Mover, Waypoint};
use daymarch_engine::{Lens, Points, Refusal, UnitId};
use daymarch_formats::wording::Worded;

use super::points;
use crate::orders::reference;

/// How far around a unit zones of control are listed.
const ZONES_WITHIN: u32 = 16;

/// A unit that the caller may ask about, and the lens of its faction: a preview for the game
/// master is the one that the player would get.
pub fn own_unit<'w>(caller: Lens<'w>, unit: &str) -> Result<(Lens<'w>, UnitId), Refusal> {
    let unit = caller.own_unit(&reference(unit)?)?;
    Ok((Lens::of(caller.world(), caller.world().unit(unit).faction), unit))
}

fn mover<'w>(caller: Lens<'w>, unit: &str, pace: &str) -> Result<(Lens<'w>, Mover), Refusal> {
    let (lens, unit) = own_unit(caller, unit)?;
    let pace = lens.find_pace(Some(pace).filter(|pace| !pace.is_empty()))?;
    Ok((lens, Mover::new(lens.world(), unit, pace)))
}

fn waypoints(lens: Lens<'_>, way: Vec<Waypoint>) -> Vec<v1::Waypoint> {
    let rules = lens.rules();
    let waypoint = |Waypoint { place, cost, flanked, orders }| v1::Waypoint {
        place: lens.board().name(place).into(),
        cost: points(rules, cost),
        exact_cost: cost.0,
        orders,
        flanked,
        chance: None,
    };
    way.into_iter().map(waypoint).collect()
}

pub fn reach(caller: Lens<'_>, unit: &str, pace: &str) -> Result<v1::GetReachResponse, Refusal> {
    reach_within(caller, unit, pace, usize::MAX).map(Option::unwrap_or_default)
}

/// A reach, unless it has `most` places or more.
pub fn reach_within(
    caller: Lens<'_>,
    unit: &str,
    pace: &str,
    most: usize,
) -> Result<Option<v1::GetReachResponse>, Refusal> {
    let (lens, mover) = mover(caller, unit, pace)?;
    let found = play::reach_within(lens, &mover, most);
    let (scale, hindrance) = (lens.rules().scale, hindrance(lens, mover.unit));
    Ok(found.map(|places| v1::GetReachResponse { places: waypoints(lens, places), scale, hindrance }))
}

pub(super) fn hindrance(lens: Lens<'_>, unit: UnitId) -> Option<v1::Hindrance> {
    let Refusal { reason, rule, cause } = lens.unlocked(unit).err()?;
    Some(v1::Hindrance { reason: reason.code().into(), rule: rule.to_string(), message: cause.words() })
}

pub fn route(caller: Lens<'_>, unit: &str, to: &str, pace: &str) -> Result<v1::GetRouteResponse, Refusal> {
    let (lens, mover) = mover(caller, unit, pace)?;
    let way = play::route(lens, &mover, lens.find_place(&reference(to)?)?)?;
    let (mut steps, mut chance) = (waypoints(lens, way.clone()), 1.0);
    for (step, stop) in steps.iter_mut().zip(way).filter(|(_, stop)| stop.flanked) {
        let daring = lens.rules().get::<Flanking>().and_then(|flanking| flanking.daring(lens, &mover, stop.place));
        chance *= daring.map_or(1.0, |daring| f64::from(daring) / f64::from(CERTAIN));
        step.chance = Some(chance);
    }
    let (cost, exact_cost) = steps.last().map(|end| (end.cost, end.exact_cost)).unwrap_or_default();
    Ok(v1::GetRouteResponse { steps, cost, exact_cost, scale: lens.rules().scale, battles: Vec::new() })
}

pub fn steps(caller: Lens<'_>, unit: &str) -> Result<v1::GetStepsResponse, Refusal> {
    use v1::get_steps_response::Step;
    let (lens, mover) = mover(caller, unit, "")?;
    lens.ashore(mover.unit)?;
    let percent = |part: Points| f64::from(part.0) * 100.0 / f64::from(mover.profile.allowance.0.max(1));
    let steps = play::headings(lens, &mover).into_iter().map(|Heading { link, cost }| {
        let direction = link.direction.map_or("", |direction| direction.word()).into();
        let step = Step { place: lens.board().name(link.to).into(), direction, ..Step::default() };
        match cost {
            Ok(cost) => Step { cost: points(lens.rules(), cost), percent: percent(cost), ..step },
            Err(Refusal { reason, rule, cause }) => {
                Step { reason: reason.code().into(), rule: rule.to_string(), message: cause.words(), ..step }
            }
        }
    });
    let (world, pool, zones) = (lens.world(), lens.rules().get::<OrderPool>(), lens.rules().get::<Zones>());
    let zoned = zones.iter().flat_map(|zones| zones.around(lens, &mover, ZONES_WITHIN));
    Ok(v1::GetStepsResponse {
        percent_left: percent(mover.profile.left),
        steps: steps.collect(),
        orders_left: pool.map_or(0, |pool| pool.orders_left(world, mover.unit)),
        moves_left: pool.map_or(0, |pool| pool.moves_left(world, mover.unit)),
        zones: zoned.map(|place| lens.board().name(place).into()).collect(),
        zone_rule: zones.iter().map(|zones| zones.rule.to_string()).collect(),
    })
}
