//! Bots: orders for a faction, planned from what it knows.
//!
//! A bot keeps nothing from turn to turn, and knows no game's words. It [surveys](survey) the known world once, and
//! steers every unit by shared [fields](field) of travelling time, so that a unit costs a few searches of its own reach.
//! It picks its battles by [the engine's odds](prospect), and rehearses each order on a [draft] of the turn.

mod atlas;
mod attacks;
mod bridging;
mod diplomacy;
mod draft;
mod field;
mod fitness;
mod garrisons;
mod ground;
mod kind;
mod leads;
mod lifts;
mod magic;
mod marches;
mod offers;
mod postures;
mod production;
mod prospect;
mod reach;
mod recovery;
mod regrouping;
mod rehearsal;
mod routes;
mod shipping;
mod survey;
mod threats;
mod timeline;
mod turn;
mod vicinity;

use daymarch_engine::{FactionId, Lens, Order, World};

use self::attacks::Offensive;
use self::draft::Draft;
use self::garrisons::Garrisons;
use self::kind::Role;
use self::routes::Routes;
use self::survey::Survey;
pub use self::turn::{play_turn, play_turn_by};

/// The faction's orders for its go, to be played in sequence, or for a sealed turn.
///
/// Each step takes the units that it needs, and leaves the others free for the next.
pub fn plan(world: &World, faction: FactionId) -> Vec<Order> {
    let survey = &Survey::new(Lens::of(world, faction), faction);
    let (routes, draft) = (&Routes::new(survey), &mut Draft::new(world, faction));
    let mut garrisons = Garrisons::default();

    lifts::fly_forward(draft, routes);
    garrisons::hold_ground(draft, survey);
    regrouping::muster(draft);
    marches::choose_the_active(draft, routes);
    recovery::withdraw(draft, routes);
    postures::set_speeds(draft, routes);
    // A garrison may sally against the worst of its threats, so it is made up again once the attacks are known.
    garrisons.keep(draft, survey, |base| survey.threats.but_worst(survey.lens, base));
    shipping::embark(draft, routes);
    let mut offensive = Offensive::prepare(draft, survey);
    // Where units can be split, one troop at least keeps raiders out.
    let sentry = u64::from(!world.rules().movement.indivisible && world.has_fog());
    garrisons.keep(draft, survey, |base| survey.threats.from(base, |foe| !offensive.is_aimed_at(foe)).max(sentry));
    marches::seize(draft, survey);
    offensive.reinforce(draft, survey);
    recovery::rest(draft, survey);

    shipping::sail(draft, routes);
    bridging::cross(draft, routes);
    // Aircraft go last, when it is known which bases are guarded and where the decks are.
    for role in [Role::Army, Role::Warship, Role::Scout, Role::Caster, Role::Wing] {
        marches::advance(draft, routes, role);
    }
    lifts::fetch(draft, routes);
    production::build(draft, routes);
    lifts::cast(draft, routes);
    recovery::give_way(draft, survey);
    recovery::sally(draft, survey);
    // An attack may end all movement, and a retreat could block a march.
    offensive.launch(draft, survey);
    diplomacy::pick_a_quarrel(draft, survey);
    rehearsal::in_phase(world, faction, draft.take_orders())
}
