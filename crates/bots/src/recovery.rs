//! Getting units out of trouble: home when they are beaten, starving or badly hurt, and at rest when they are worn out.

use daymarch_engine::mechanics::retreat::{RETREAT, Retreat};
use daymarch_engine::mechanics::siege::{SALLY, Siege};

use crate::draft::Draft;
use crate::fitness::{must_go_home, needs_rest};
use crate::kind::Role;
use crate::marches::{follow, is_dangerous};
use crate::prospect::Prospect;
use crate::routes::Routes;
use crate::survey::{Mood, Survey};

/// An army gives up its ground to a threat of this many times its defence.
const HOPELESS: u64 = 3;

pub fn withdraw(draft: &mut Draft, routes: &Routes<'_>) {
    for unit in draft.free(Role::Army) {
        let home = must_go_home(draft.world(), unit).then(|| routes.home(&draft.kind(unit)));
        if let Some(home) = home.filter(|home| home.time(draft.at(unit)).is_some()) {
            follow(draft, routes.survey, unit, &home);
        }
    }
}

pub fn rest(draft: &mut Draft, survey: &Survey<'_>) {
    for unit in draft.free_units() {
        if needs_rest(draft.world(), unit) && !is_dangerous(draft, survey, (unit, &draft.kind(unit)), draft.at(unit)) {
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

/// A garrison that stays until its fortress falls is lost, so it fights at even odds, or at any in the last turn.
pub fn sally(draft: &mut Draft, survey: &Survey<'_>) {
    let Some(siege) = survey.lens.rules().get::<Siege>() else { return };
    for (&at, foe) in &survey.foes {
        let is_besieged =
            survey.lens.owner(at) == Some(draft.faction) && survey.lens.board().terrain(at).meets(siege.fortress);
        let garrison = draft.world().by_id(draft.own_at(at).filter(|_| is_besieged));
        let is_last_turn = survey.lens.world().stock(at, siege.value) + 1 >= siege.turns;
        if let Some(&first) = garrison.first()
            && (is_last_turn
                || Prospect::of(draft.lens(), &garrison, at, &foe.troops)
                    .is_some_and(|odds| odds.is_good(survey.income, Mood::Rash)))
        {
            draft.command(first, SALLY.order());
        }
    }
}
