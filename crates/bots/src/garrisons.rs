//! Keeping enough troops at home.

use std::collections::BTreeMap;

use daymarch_engine::mechanics::holding::Holding;
use daymarch_engine::{Place, UnitId};

use crate::draft::Draft;
use crate::ground::revenue;
use crate::kind::Role;
use crate::regrouping::at_least;
use crate::survey::Survey;

/// Where ground is lost with its last unit, leaves one troop on all that pays.
pub fn hold_ground(draft: &mut Draft, survey: &Survey<'_>) {
    if survey.lens.rules().get::<Holding>().is_none() {
        return;
    }
    let mut smallest = BTreeMap::new();
    let mut armies = draft.free(Role::Army);
    armies.sort_by_cached_key(|army| draft.world().unit(*army).troops.size());
    armies.into_iter().for_each(|army| _ = smallest.entry(draft.at(army)).or_insert(army));
    for (place, army) in smallest {
        if survey.lens.owner(place) == Some(draft.faction) && (revenue(survey.lens, place) > 0 || survey.is_base(place))
        {
            let guard = at_least(draft, army, 1, |_| 1);
            draft.reserve(guard);
        }
    }
}

/// The defence that each base has been given so far.
#[derive(Default)]
pub struct Garrisons(BTreeMap<Place, u64>);

impl Garrisons {
    /// Holds armies at each base until their defence matches its `threat`, and calls in neighbours unless it is hopeless.
    pub fn keep(&mut self, draft: &mut Draft, survey: &Survey<'_>, threat: impl Fn(Place) -> u64) {
        for &base in &survey.bases {
            let (posted, needed) = (self.0.entry(base).or_default(), threat(base));
            if *posted >= needed {
                continue;
            }
            let near = [base].into_iter().chain(survey.lens.board().neighbours(base));
            let is_spare =
                |place: &Place| *place == base || survey.bases.binary_search(place).is_err() || threat(*place) == 0;
            let is_army = |unit: &UnitId| draft.kind(*unit).role == Role::Army;
            let mut armies: Vec<_> =
                near.filter(is_spare).flat_map(|place| draft.free_at(place)).filter(is_army).collect();
            if armies.iter().map(|unit| draft.defence(*unit)).fold(0, u64::saturating_add) < (needed - *posted) / 2 {
                armies.retain(|unit| draft.at(*unit) == base);
            }
            for army in armies {
                let cover = u64::from(draft.kind(army).cover(survey.lens, base).max(1));
                let short = needed.saturating_sub(*posted).saturating_mul(100).div_ceil(cover);
                let guard = draft.attempt(|draft| {
                    let guard = (short > 0).then(|| at_least(draft, army, short, |troop| troop.defence))?;
                    draft.arrive(guard, base, false).then_some(guard)
                });
                if let Some(guard) = guard {
                    *posted = posted.saturating_add(draft.defence(guard).saturating_mul(cover) / 100);
                    draft.reserve(guard);
                }
            }
        }
    }
}
