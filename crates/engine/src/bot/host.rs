//! Campaigning where enemies that meet must fight: flight, rest, pursuit and the choice of pace.

use super::army::way_forward;
use super::force::Force;
use super::staff::Staff;
use super::ways::Stop;
use crate::movement::Profile;
use crate::order::Action;
use crate::rules::{Pace, PaceId, ValueId};
use crate::{Lens, Place, Unit, UnitId};

/// The fatigue up to which an army will hurry, up to which it will pursue, and at which it rests.
const FRESH: i32 = 12;
const GAME: i32 = 36;
const WORN_OUT: i32 = 48;
/// The part of its usual morale, in percent, below which an army rests.
const SHAKEN: i32 = 80;
/// How near an enemy must be for an army to go carefully.
const WARY: u32 = 4;

pub(super) fn campaign(staff: &mut Staff<'_>, unit: UnitId) {
    let (lens, at) = (staff.lens(), staff.at(unit));
    let army = lens.world().unit(unit);
    if must_go_home(lens, army) {
        let way = staff.pathfinder(unit).approach(refuge(staff, at));
        let pace = hurry(lens, unit, &way).filter(|_| fatigue(lens, army) < WORN_OUT);
        staff.march(unit, &way, pace);
    } else if needs_rest(lens, army) && !staff.chart.is_perilous(at, Force::of(lens, unit)) {
        staff.give(unit, Action::Hold);
    } else if !pursue(staff, unit) {
        let way = way_forward(staff, unit);
        staff.march(unit, &way, pace(staff, unit, &way));
    }
}

fn fatigue(lens: Lens<'_>, army: &Unit) -> i32 {
    lens.rules().mechanics.fatigue.as_ref().map_or(0, |rules| army.value(rules.value))
}

fn must_go_home(lens: Lens<'_>, army: &Unit) -> bool {
    let mechanics = &lens.rules().mechanics;
    mechanics.rout.as_ref().is_some_and(|rules| army.traits.meets(rules.tag))
        || mechanics.supply.as_ref().is_some_and(|rules| army.value(rules.stores) == 0)
}

/// The nearest of the faction's settlements that no enemy threatens, if there is such a one.
fn refuge(staff: &Staff<'_>, from: Place) -> Place {
    let mut homes: Vec<_> = staff.chart.homes.iter().collect();
    homes.sort_by_key(|home| staff.distance(from, *home));
    homes.iter().find(|home| !is_threatened(staff, **home)).or(homes.first()).copied().unwrap_or(from)
}

fn is_threatened(staff: &Staff<'_>, place: Place) -> bool {
    staff.lens().board().disc(place, WARY).iter().any(|(at, _)| staff.chart.foe(*at).is_some())
}

fn needs_rest(lens: Lens<'_>, army: &Unit) -> bool {
    let usual = |value: ValueId| lens.rules().vocabulary.unit_values[value.index()].default;
    let restored = lens.rules().mechanics.fatigue.as_ref().and_then(|rules| rules.restores);
    let shaken = restored.is_some_and(|(value, _)| army.value(value) < usual(value).saturating_mul(SHAKEN) / 100);
    shaken || fatigue(lens, army) >= WORN_OUT
}

/// Goes after the nearest enemy that the army can beat and has scouted, and says whether it does.
fn pursue(staff: &mut Staff<'_>, unit: UnitId) -> bool {
    let (lens, finder) = (staff.lens(), staff.pathfinder(unit));
    let Some(rules) = &lens.rules().mechanics.pursuit else { return false };
    if fatigue(lens, lens.world().unit(unit)) > GAME {
        return false;
    }
    let mut prey = lens.board().disc(finder.start, rules.range);
    prey.retain(|(at, _)| staff.chart.foe(*at).is_some_and(|foe| foe.is_prey_to(finder.force)));
    let Some((at, distance)) = prey.into_iter().min_by_key(|(at, distance)| (*distance, *at)) else { return false };

    // A pursuer makes no detours.
    let way = finder.approach(at);
    let end = way.last().map_or(finder.start, |stop| stop.place);
    if staff.distance(end, at) > 1 || way.len() >= distance as usize {
        return false;
    }
    // A plan names no alias, so that it is the same whatever the campaign's secret. An army that has one is marched on.
    let targets = lens.by_id(lens.enemies_at(staff.faction, at).filter(|enemy| !lens.world().has_alias(*enemy)));
    // The rehearsal turns down any that the army's own scouts missed.
    targets.first().is_some_and(|target| staff.give(unit, Action::Pursue { target: staff.unit_ref(*target) }))
}

/// Near an enemy, a slow pace if that gets there; far from any, a hard one if the army is fresh.
fn pace(staff: &Staff<'_>, unit: UnitId, way: &[Stop]) -> Option<PaceId> {
    let (lens, end) = (staff.lens(), way.last()?);
    if is_threatened(staff, staff.at(unit)) {
        let slow = find_pace(lens, |pace| pace.percent < 100);
        return slow.filter(|_| end.cost <= Profile::at_pace(lens.world(), unit, slow).left);
    }
    hurry(lens, unit, way).filter(|_| fatigue(lens, lens.world().unit(unit)) < FRESH)
}

/// A fast pace, if the way is too long for the normal one.
fn hurry(lens: Lens<'_>, unit: UnitId, way: &[Stop]) -> Option<PaceId> {
    let is_long = way.last()?.cost > Profile::of(lens.world(), unit).left;
    find_pace(lens, |pace| pace.percent > 100).filter(|_| is_long)
}

fn find_pace(lens: Lens<'_>, fits: impl Fn(&Pace) -> bool) -> Option<PaceId> {
    lens.rules().vocabulary.paces.iter().position(fits).map(|at| PaceId(at as u8))
}
