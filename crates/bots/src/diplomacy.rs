//! Making war on a neighbour, when there is no enemy at hand.

use std::collections::BTreeMap;

use daymarch_engine::mechanics::diplomacy::STANCE;
use daymarch_engine::model::{Relation, Stance};

use crate::draft::Draft;
use crate::field::Field;
use crate::kind::{Role, TURN, Time};
use crate::survey::Survey;

/// The first turn in which a bot declares war, so that players have time to settle in.
const TRUCE: u32 = 10;
/// An enemy is at hand if the main army could march to it in this time.
const AT_HAND: Time = 8 * TURN;

/// It picks the neutral whose known forces are weakest, and spares any to whom it has offered an alliance.
pub fn pick_a_quarrel(draft: &mut Draft, survey: &Survey<'_>) {
    let (lens, world, faction) = (survey.lens, survey.lens.world(), survey.faction);
    let is_fair_game = |other| {
        world.relation(faction, Some(other)) == Relation::Neutral
            && world.faction(faction).stance(other) == Stance::Neutral
    };
    if world.turn() < TRUCE || !world.factions().any(is_fair_game) || has_enemy_at_hand(draft, survey) {
        return;
    }
    let mut known: BTreeMap<_, u64> = lens.known_places().filter_map(|place| Some((lens.owner(place)?, 0))).collect();
    for unit in lens.units().into_iter().map(|unit| world.unit(unit)) {
        let defence = known.entry(unit.faction).or_default();
        *defence = defence.saturating_add(unit.troops.total(&lens.rules().vocabulary, |troop| troop.defence));
    }
    let rivals = known.into_iter().filter(|(other, _)| is_fair_game(*other));
    if let Some((_, id)) = rivals.map(|(other, defence)| (defence, &world.faction(other).id)).min() {
        draft.give(STANCE.with("toward", id.to_string()).with("stance", Stance::War));
    }
}

/// A faction with no army is taken to have enough on its hands.
fn has_enemy_at_hand(draft: &Draft, survey: &Survey<'_>) -> bool {
    let armies = draft.units().into_iter().filter(|unit| draft.kind(*unit).role == Role::Army);
    let Some(army) = armies.max_by_key(|army| draft.attack(*army)) else { return true };
    let (lens, kind) = (survey.lens, draft.kind(army));
    let held = survey.prizes.iter().filter(|place| lens.owner(**place).is_some() && survey.is_rich(**place));
    let targets = held.chain(survey.foes.keys()).filter(|place| kind.can_touch(lens, **place));
    Field::new(survey, &kind, targets.map(|place| (*place, 0))).time(draft.at(army)).is_some_and(|time| time <= AT_HAND)
}
