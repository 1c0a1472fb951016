//! A whole plan that picks its battles by the engine's odds, for games in which battles are ordered.
//!
//! It [surveys](survey) the known world once, and steers every unit by shared [fields](field) of travelling time, so a
//! unit costs one search of its own reach. Each order is rehearsed on a [draft] of the turn.

mod attacks;
mod draft;
mod field;
mod garrisons;
mod kind;
mod marches;
mod production;
mod prospect;
mod regrouping;
mod routes;
mod shipping;
mod survey;

use std::collections::BTreeMap;

use daymarch_engine::mechanics::aircraft::Aircraft;
use daymarch_engine::mechanics::attack::Attack;
use daymarch_engine::mechanics::odds_table::OddsTable;
use daymarch_engine::mechanics::order_pool::OrderPool;
use daymarch_engine::mechanics::troop_dice::TroopDice;
use daymarch_engine::model::Trigger;
use daymarch_engine::{FactionId, Lens, Order, Ruleset, World};

use self::attacks::Offensive;
use self::draft::Draft;
use self::kind::Role;
use self::routes::Routes;
use self::survey::Survey;
use super::rehearsal;

/// Whether a game's attacks are of the kind that units must make together. It cannot share out a pool of orders.
pub(super) fn suits(rules: &Ruleset) -> bool {
    let rewards_massing = rules.get::<OddsTable>().is_some()
        || rules.get::<TroopDice>().is_some()
        || rules.get::<Aircraft>().is_some()
        || rules.get::<Attack>().is_some_and(|attack| attack.once_a_place || attack.advances_by_order());
    rewards_massing && rules.features.battles == Trigger::Order && rules.get::<OrderPool>().is_none()
}

pub(super) fn plan(world: &World, faction: FactionId) -> Vec<Order> {
    let survey = &Survey::new(Lens::of(world, faction), faction);
    let (routes, mut draft) = (&Routes::new(survey), Draft::new(world, faction));
    let mut posted = BTreeMap::new();

    regrouping::muster(&mut draft);
    // A garrison may sally against the worst of its threats, so it is made up again once the attacks are known.
    garrisons::keep(&mut draft, survey, &mut posted, |site| survey.threat_but_worst(site));
    shipping::embark(&mut draft, routes);
    let mut offensive = Offensive::prepare(&mut draft, survey);
    garrisons::keep(&mut draft, survey, &mut posted, |site| {
        survey.threat_from(site, |foe| !offensive.is_aimed_at(foe))
    });
    marches::seize(&mut draft, routes);
    offensive.reinforce(&mut draft);

    shipping::sail(&mut draft, routes);
    // Aircraft go last, when it is known which bases are guarded and where the decks are.
    for role in [Role::Army, Role::Warship, Role::Wing] {
        marches::advance(&mut draft, routes, role);
    }
    production::build(&mut draft, routes);
    // An attack may end all movement, and a retreat could block a march.
    offensive.launch(&mut draft, survey);
    rehearsal::in_phase(world, faction, draft.into_orders())
}
