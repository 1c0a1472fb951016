//! Campaigning where enemies that meet must fight: flight, rest, pursuit and the choice of pace.

use super::army::way_forward;
use super::force::Force;
use super::pathfinder::Stop;
use super::planner::Planner;

use daymarch_engine::mechanics::fatigue::Fatigue;
use daymarch_engine::mechanics::pursuit::{PURSUE, Pursuit};
use daymarch_engine::mechanics::rout::Rout;
use daymarch_engine::mechanics::supply::Supply;
use daymarch_engine::model::{Pace, PaceId, ValueId};
use daymarch_engine::play::{HOLD, Profile};
use daymarch_engine::{Lens, Place, Unit, UnitId};

/// The fatigue up to which an army will hurry, up to which it will pursue, and at which it rests.
const FRESH: i32 = 12;
const WILLING: i32 = 36;
const WORN_OUT: i32 = 48;
/// The part of its usual morale, in percent, below which an army rests.
const SHAKEN: i32 = 80;
/// How near an enemy must be for an army to go carefully.
const WARY: u32 = 4;

pub(super) fn campaign(planner: &mut Planner<'_>, unit: UnitId) {
    let (lens, at) = (planner.lens(), planner.at(unit));
    let army = lens.world().unit(unit);
    if must_go_home(lens, army) {
        let way = planner.pathfinder(unit).approach(refuge(planner, at));
        let pace = hurry(lens, unit, &way).filter(|_| fatigue(lens, army) < WORN_OUT);
        planner.march(unit, &way, pace);
    } else if needs_rest(lens, army) && !planner.overview.is_dangerous(at, Force::of(lens, unit)) {
        planner.give(unit, HOLD.order());
    } else if !pursue(planner, unit) {
        let way = way_forward(planner, unit);
        planner.march(unit, &way, pace(planner, unit, &way));
    }
}

fn fatigue(lens: Lens<'_>, army: &Unit) -> i32 {
    lens.rules().get::<Fatigue>().map_or(0, |rules| army.value(rules.value))
}

fn must_go_home(lens: Lens<'_>, army: &Unit) -> bool {
    let rules = lens.rules();
    rules.get::<Rout>().is_some_and(|rules| army.traits.meets(rules.tag))
        || rules.get::<Supply>().is_some_and(|rules| army.value(rules.stores) == 0)
}

/// The nearest of the faction's settlements that no enemy threatens, if there is such a one.
fn refuge(planner: &Planner<'_>, from: Place) -> Place {
    let mut homes: Vec<_> = planner.overview.homes.iter().collect();
    homes.sort_by_key(|home| planner.distance(from, *home));
    homes.iter().find(|home| !is_threatened(planner, **home)).or(homes.first()).copied().unwrap_or(from)
}

fn is_threatened(planner: &Planner<'_>, place: Place) -> bool {
    planner.lens().board().disc(place, WARY).iter().any(|(at, _)| planner.overview.foe(*at).is_some())
}

fn needs_rest(lens: Lens<'_>, army: &Unit) -> bool {
    let usual = |value: ValueId| lens.rules().vocabulary.unit_values[value.index()].default;
    let restored = lens.rules().get::<Fatigue>().and_then(|rules| rules.restores);
    let shaken = restored.is_some_and(|(value, _)| army.value(value) < usual(value).saturating_mul(SHAKEN) / 100);
    shaken || fatigue(lens, army) >= WORN_OUT
}

/// Goes after the nearest enemy that the army can beat and has scouted, and says whether it does.
fn pursue(planner: &mut Planner<'_>, unit: UnitId) -> bool {
    let (lens, finder) = (planner.lens(), planner.pathfinder(unit));
    let Some(rules) = lens.rules().get::<Pursuit>() else { return false };
    if fatigue(lens, lens.world().unit(unit)) > WILLING {
        return false;
    }
    let mut prey = lens.board().disc(finder.start, rules.range);
    prey.retain(|(at, _)| planner.overview.foe(*at).is_some_and(|foe| foe.is_beaten_by(finder.force)));
    let Some((at, distance)) = prey.into_iter().min_by_key(|(at, distance)| (*distance, *at)) else { return false };

    // A pursuer makes no detours.
    let way = finder.approach(at);
    let end = way.last().map_or(finder.start, |stop| stop.place);
    if planner.distance(end, at) > 1 || way.len() >= distance as usize {
        return false;
    }
    // A plan names no alias, so that it is the same whatever the campaign's secret. An army that has one is marched on.
    let targets = lens.by_id(lens.enemies_at(planner.faction, at).filter(|enemy| !lens.world().has_alias(*enemy)));
    // The rehearsal turns down any that the army's own scouts missed.
    targets.first().is_some_and(|target| planner.give(unit, PURSUE.with("target", planner.unit_ref(*target))))
}

/// Near an enemy, a slow pace if that gets there; far from any, a hard one if the army is fresh.
fn pace(planner: &Planner<'_>, unit: UnitId, way: &[Stop]) -> Option<PaceId> {
    let (lens, end) = (planner.lens(), way.last()?);
    if is_threatened(planner, planner.at(unit)) {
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
