//! The rulebook's table of what a step costs, as data.

use daymarch_api::v1::Tariff;
use daymarch_api::v1::tariff::Toll;
use daymarch_convert::shown;
use daymarch_engine::Ruleset;
use daymarch_formats::rulebook::costs::{Cost, Costs, Step};

/// Keeps the rules within one message, whatever the game.
const MOST_TOLLS: usize = 20_000;

/// Those for the default traits come first, so that a game with too many loses only some of the others.
pub(super) fn of(rules: &Ruleset) -> Vec<Tariff> {
    let Costs { steps, kinds } = Costs::of(rules);
    let usual = kinds.iter().flat_map(|kind| kind.columns.iter().take(1).map(move |(_, costs)| (kind, "", costs)));
    let others =
        kinds.iter().flat_map(|kind| kind.columns.iter().skip(1).map(move |(word, costs)| (kind, &**word, costs)));
    let tariffs = usual.chain(others).map(|(kind, with_trait, costs)| {
        let telling =
            steps.iter().zip(costs).filter(|(step, cost)| step.variant_of.is_none_or(|of| costs[of] != **cost));
        Tariff {
            troops: kind.troops.iter().copied().map(Into::into).collect(),
            with_trait: with_trait.into(),
            tolls: telling.map(|(step, cost)| toll(rules, step, *cost)).collect(),
        }
    });
    let mut tolls = 0;
    let fits = |tariff: &Tariff| {
        tolls += tariff.tolls.len();
        tolls <= MOST_TOLLS
    };
    tariffs.take_while(fits).collect()
}

fn toll(rules: &Ruleset, step: &Step, cost: Option<Cost>) -> Toll {
    Toll {
        terrain: rules.vocabulary.terrain_words(step.terrain).map(Into::into).collect(),
        road: step.edge.road,
        river: step.edge.river,
        closed: cost.is_none(),
        cost: cost.map_or(0.0, |cost| shown::points(rules, cost.points)),
        exact_cost: cost.map_or(0, |cost| cost.points.0),
        no_stop: cost.is_some_and(|cost| cost.no_stop),
    }
}
