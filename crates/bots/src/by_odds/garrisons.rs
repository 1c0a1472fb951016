//! Keeping enough troops where the faction builds.

use std::collections::BTreeMap;

use daymarch_engine::{Place, UnitId};

use super::draft::Draft;
use super::kind::Role;
use super::regrouping::at_least;
use super::survey::Survey;

/// Holds armies at each site until their defence matches its `threat`, and calls in neighbours unless it is hopeless.
/// `posted` is the defence that each site has been given so far.
pub(super) fn keep(
    draft: &mut Draft,
    survey: &Survey<'_>,
    posted: &mut BTreeMap<Place, u64>,
    threat: impl Fn(Place) -> u64,
) {
    for &site in &survey.sites {
        let defence = |draft: &Draft, unit| draft.total(unit, |troop| troop.defence);
        let posted = posted.entry(site).or_default();
        let mut short = threat(site).saturating_sub(*posted);
        if short == 0 {
            continue;
        }
        let near = [site].into_iter().chain(survey.lens.board().neighbours(site));
        let spare =
            near.filter(|place| *place == site || survey.sites.binary_search(place).is_err() || threat(*place) == 0);
        let is_army = |unit: &UnitId| draft.kind(*unit).role == Role::Army;
        let mut armies: Vec<_> = spare.flat_map(|place| draft.free_at(place)).filter(is_army).collect();
        if armies.iter().map(|unit| defence(draft, *unit)).fold(0, u64::saturating_add) < short / 2 {
            armies.retain(|unit| draft.at(*unit) == site);
        }
        for army in armies {
            let guard = draft.attempt(|draft| {
                let guard = (short > 0).then(|| at_least(draft, army, short, |troop| troop.defence))?;
                draft.march(guard, site).then_some(guard)
            });
            if let Some(guard) = guard {
                *posted = posted.saturating_add(defence(draft, guard));
                short = threat(site).saturating_sub(*posted);
                draft.reserve(guard);
            }
        }
    }
}
