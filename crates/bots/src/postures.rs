//! The traits that a unit may choose: one for speed while the enemy is far, and one that starts a battle.

use std::collections::BTreeMap;

use daymarch_engine::UnitId;
use daymarch_engine::mechanics::encounters::Encounters;
use daymarch_engine::mechanics::traits::SET;
use daymarch_engine::model::{Situation, Tags};
use daymarch_engine::play::Profile;
use daymarch_engine::{Order, World};

use crate::draft::Draft;
use crate::kind::{Role, TURN, Time};
use crate::routes::Routes;

/// An army that is farther than this from its goal goes as fast as it can.
const FAR: Time = 2 * TURN;

fn choices(world: &World) -> impl Iterator<Item = Tags> + use<> {
    let vocabulary = &world.rules().vocabulary;
    (vocabulary.chosen_traits() & vocabulary.unit_tags()).indexes().map(Tags::only)
}

fn set(world: &World, tag: Tags) -> Option<Order> {
    Some(SET.with("word", world.rules().vocabulary.tag_words(tag).next()?.to_owned()))
}

/// Speed may have its price in battle, so near the enemy an army goes back to the usual trait.
pub fn set_speeds(draft: &mut Draft, routes: &Routes<'_>) {
    let (vocabulary, mut quickest) = (&routes.survey.lens.rules().vocabulary, BTreeMap::new());
    if vocabulary.chosen_traits() == Tags::NONE {
        return;
    }
    for army in draft.free(Role::Army) {
        let (kind, at) = (draft.kind(army), draft.at(army));
        let Some((quick, usual)) = *quickest.entry(kind.key()).or_insert_with(|| speeds(draft, army)) else { continue };
        let is_far = routes.front(&kind).time(at).is_some_and(|time| time > FAR);
        let wanted = if is_far && routes.survey.threats.from(at, |_| true) == 0 { quick } else { usual };
        if let Some(order) = set(draft.world(), wanted).filter(|_| !draft.world().unit(army).traits.meets(wanted)) {
            draft.command(army, order);
        }
    }
}

/// The trait that gives a unit most points, and the usual one that it replaces, if it gives more than that.
fn speeds(draft: &Draft, unit: UnitId) -> Option<(Tags, Tags)> {
    let allowance = |tag| Some(Profile::of(&draft.after(unit, set(draft.world(), tag)?)?, unit).allowance);
    let groups = &draft.world().rules().vocabulary.trait_groups;
    let gains = choices(draft.world()).filter_map(|tag| {
        let usual = groups.iter().find(|group| group.exclusive && group.tags.meets(tag))?.default;
        let (with, without) = (allowance(tag)?, allowance(usual)?);
        (with > without).then_some((with - without, tag, usual))
    });
    gains.max().map(|(_, quick, usual)| (quick, usual))
}

/// Takes the trait that makes a unit start battles, if it needs one and may choose it.
pub fn take_the_offensive(draft: &mut Draft, unit: UnitId) {
    let (world, tags) = (draft.world(), Profile::of(draft.world(), unit).tags);
    let Some(starters) = world.rules().get::<Encounters>().and_then(|rules| rules.started_by.as_ref()) else { return };
    let starts = |tags| starters.holds(&Situation::of(tags));
    if let Some(order) = choices(world).find(|tag| !starts(tags) && starts(tags | *tag)).and_then(|tag| set(world, tag))
    {
        draft.command(unit, order);
    }
}
