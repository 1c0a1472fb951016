//! Getting units out of trouble: home when they are beaten, starving or badly hurt, and at rest when they are worn out.

use daymarch_engine::mechanics::boons::Boon;
use daymarch_engine::mechanics::duel::Duel;
use daymarch_engine::mechanics::fatigue::Fatigue;
use daymarch_engine::mechanics::retreat::{RETREAT, Retreat};
use daymarch_engine::mechanics::rout::Rout;
use daymarch_engine::mechanics::supply::Supply;
use daymarch_engine::model::ValueId;
use daymarch_engine::{UnitId, World};

use crate::draft::Draft;
use crate::kind::Role;
use crate::marches::{follow, is_dangerous};
use crate::routes::Routes;
use crate::survey::Survey;

/// The fatigue up to which an army will hurry, and at which it rests.
const FRESH: i32 = 12;
const WORN_OUT: i32 = 36;
/// The percentages of its usual morale below which an army rests, and of its health below which it goes to be healed.
const SHAKEN: i64 = 80;
const HURT: i64 = 35;
/// An army gives up its ground to a threat of this many times its defence.
const HOPELESS: u64 = 3;

fn fatigue(world: &World, unit: UnitId) -> i32 {
    world.rules().get::<Fatigue>().map_or(0, |rules| world.unit(unit).value(rules.value))
}

pub fn is_fresh(world: &World, unit: UnitId) -> bool {
    fatigue(world, unit) < FRESH
}

fn is_below(world: &World, unit: UnitId, value: ValueId, percent: i64) -> bool {
    let usual = world.rules().vocabulary.unit_values[value.index()].default;
    i64::from(world.unit(unit).value(value)) * 100 < i64::from(usual) * percent
}

pub fn must_go_home(world: &World, id: UnitId) -> bool {
    let (rules, unit) = (world.rules(), world.unit(id));
    let is_healed = |health| rules.all::<Boon>().iter().any(|boon| boon.raises(health).is_some());
    rules.get::<Rout>().is_some_and(|rout| unit.traits.meets(rout.tag))
        || rules
            .get::<Supply>()
            .is_some_and(|supply| unit.value(supply.hunger) > 0 || is_below(world, id, supply.stores, 1))
        || rules.get::<Duel>().is_some_and(|duel| is_healed(duel.health) && is_below(world, id, duel.health, HURT))
}

pub fn withdraw(draft: &mut Draft, routes: &Routes<'_>) {
    for unit in draft.free(Role::Army) {
        let home = must_go_home(draft.world(), unit).then(|| routes.home(&draft.kind(unit)));
        if let Some(home) = home.filter(|home| home.time(draft.at(unit)).is_some()) {
            follow(draft, routes.survey, unit, &home);
        }
    }
}

pub fn rest(draft: &mut Draft, survey: &Survey<'_>) {
    let Some(rules) = survey.lens.rules().get::<Fatigue>().filter(|rules| rules.rest > 0) else { return };
    for unit in draft.free_units() {
        let is_shaken = |(value, gain)| gain > 0 && is_below(draft.world(), unit, value, SHAKEN);
        let is_tired = fatigue(draft.world(), unit) >= WORN_OUT || rules.restores.is_some_and(is_shaken);
        if is_tired && !is_dangerous(draft, survey, (unit, &draft.kind(unit)), draft.at(unit)) {
            draft.reserve(unit);
        }
    }
}

/// Tells the armies that stay within reach of a far stronger enemy to retreat if it comes, where they have a refuge.
pub fn give_way(draft: &mut Draft, survey: &Survey<'_>) {
    if survey.lens.rules().get::<Retreat>().is_none() {
        return;
    }
    for unit in draft.units() {
        let (at, start) = (draft.at(unit), survey.lens.world());
        let stays = start.has_slot(unit) && start.unit(unit).at == at && !survey.foes.contains_key(&at);
        let is_worth_saving = draft.world().unit(unit).troops.size() > 1;
        if stays && is_worth_saving && survey.threats.at(at) > draft.defence_at(at).saturating_mul(HOPELESS) {
            let order = RETREAT.order().by(draft.unit_ref(unit));
            _ = draft.is_sound(&order) && draft.give(order);
        }
    }
}
