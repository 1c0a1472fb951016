//! Income: what a faction's places pay into its treasury, once a turn.

use crate::rules::mechanics::Building;
use crate::stage::Stage;
use crate::{Board, Fact, FactionId, Lens, Phase, Place, Reason};

/// What a place pays its owner each turn.
fn revenue(board: &Board, rules: &Building, place: Place) -> u64 {
    let paying = rules.income.iter().filter(|(word, _)| board.terrain(place).meets(*word));
    let value = board.territory(place).map(|territory| territory.value);
    paying.map(|(_, pays)| *pays).chain(value).map(u64::from).sum()
}

/// What a faction's places pay in all.
pub(crate) fn income(lens: Lens<'_>, rules: &Building, faction: FactionId) -> u64 {
    let own = lens.known_places().filter(|place| lens.owner(*place) == Some(faction));
    own.map(|place| revenue(lens.board(), rules, place)).sum()
}

/// What a faction can spend on building this turn: in a sealed game, that may include the turn's income.
pub(crate) fn funds(lens: Lens<'_>, rules: &Building, faction: FactionId) -> u64 {
    let (turn, figure) = (&lens.rules().turn, |value: i32| u64::from(value.max(0).cast_unsigned()));
    let mut before_building = turn.phases.iter().take_while(|phase| **phase != Phase::Build);
    let is_paid_first = !turn.mode.is_live() && before_building.any(|phase| *phase == Phase::Income);
    let saved = figure(lens.world().faction(faction).values[rules.treasury.index()]);
    let most = figure(lens.rules().vocabulary.faction_values[rules.treasury.index()].max);
    (saved + if is_paid_first { income(lens, rules, faction) } else { 0 }).min(most)
}

pub(super) fn collect(stage: &mut Stage) {
    let world = stage.world.clone();
    let Some(rules) = &world.rules().mechanics.building else { return };
    let lens = stage.light.on(&world);
    let mut incomes: Vec<_> = world.factions().map(|_| 0u64).collect();
    for place in lens.known_places() {
        // A preview is of one faction's orders, so nobody else is paid.
        if let Some(owner) = lens.owner(place).filter(|owner| lens.faction().is_none_or(|own| own == *owner)) {
            incomes[owner.index()] += revenue(world.board(), rules, place);
        }
    }
    let most = world.rules().vocabulary.faction_values[rules.treasury.index()].max;
    for (faction, income) in world.factions().zip(incomes) {
        let before = world.faction(faction).values[rules.treasury.index()];
        let to = before.saturating_add_unsigned(income.try_into().unwrap_or(u32::MAX)).min(most);
        if to > before {
            stage.record(Fact::FactionValueSet { faction, value: rules.treasury, to }, &rules.rule, Reason::Income);
        }
    }
}
