//! Battles between enemies in one place, and sieges.

use super::retreat::refuges;
use super::sheet::{self, Entered};
use super::{Sides, has_entered, occupied};
use crate::combat::{Battle, BattleKind, Fighter, Victor};
use crate::dice::{MILLION, Purpose};
use crate::event::Tally;
use crate::movement::Obstacle;
use crate::order::Action;
use crate::rules::Troop;
use crate::rules::mechanics::Pitched;
use crate::stage::Stage;
use crate::verdict::Ruling;
use crate::world::Troops;
use crate::{Command, Fact, Lens, Order, Place, Reason, UnitId, World};

/// Fights every battle at sea, or every one on land.
pub(crate) fn fight(stage: &mut Stage, at_sea: bool) {
    let world = stage.world.clone();
    let (Some(rules), Some(_)) = (&world.rules().mechanics.pitched, stage.dice()) else { return };
    let besieged = world.ties().stocks.keys().map(|(place, _)| *place);
    let places: std::collections::BTreeSet<_> = occupied(&world).into_iter().chain(besieged).collect();
    for place in places.into_iter().filter(|place| world.board().terrain(*place).meets(rules.sea) == at_sea) {
        if besiege(stage, place) {
            continue;
        }
        // With three enemies in a place the victor fights again. A later battle waits for the table.
        let open = stage.questions.len();
        for attempt in 0.. {
            let waiting = !stage.answers.defaults && stage.questions.len() > open;
            let Some(sides) = Sides::at(&stage.world, place).filter(|_| !waiting) else { break };
            settle(stage, rules, place, &sides, attempt);
        }
    }
}

/// The ruling on an order to land that a battle at sea has overtaken.
pub(crate) fn thwarted_landing(world: &World, command: &Command) -> Option<Ruling> {
    let rules = world.rules().mechanics.pitched.as_ref()?;
    let Order::Unit { unit, action: Action::Unload { passenger, .. } } = &command.order else { return None };
    let carrier = Lens::truth(world).ever_unit(unit)?;
    let faction = world.unit(carrier).faction;
    if command.faction.as_ref().is_some_and(|id| world.find_faction(id) != Some(faction)) {
        return None;
    }
    let is_sunk = |id: UnitId| {
        let unit = world.unit(id);
        unit.faction == faction
            && unit.is_gone()
            && world.traces.battles.contains_key(&unit.at)
            && !world.traces.merged.contains_key(&id)
    };
    let drowned = Lens::of(world, faction).ever_unit(passenger).is_some_and(is_sunk);
    let driven_off = Obstacle { reason: Reason::DrivenOff, rule: &rules.landing_rule };
    (world.traces.beaten.contains(&carrier) || is_sunk(carrier) || drowned)
        .then(|| Ruling::partial(driven_off.explain(format_args!("{passenger} does not land"))))
}

/// Whether all the attackers have just come ashore.
pub(super) fn is_landing(world: &World, battle: &Battle) -> bool {
    battle.attackers.iter().all(|fighter| world.tally(fighter.unit, Tally::Landed) > 0)
}

/// Keeps the count of a fortress's siege, and says whether the fortress still stands against one.
fn besiege(stage: &mut Stage, place: Place) -> bool {
    let world = stage.world.clone();
    let Some(rules) =
        world.rules().mechanics.siege.as_ref().filter(|rules| world.board().terrain(place).meets(rules.fortress))
    else {
        return false;
    };
    // The owner's side has the walls, even if its besiegers have been there longer than its troops.
    let owns = |unit: &UnitId| world.owner(place) == Some(world.unit(*unit).faction);
    let holds = |unit: &UnitId| owns(unit) || !has_entered(&world, *unit);
    let inside = |Sides { attackers, defenders }| if attackers.iter().any(owns) { attackers } else { defenders };
    let Some(garrison) = Sides::at(&world, place).map(inside).filter(|garrison| garrison.iter().any(holds)) else {
        stage.set_stock(place, rules.value, 0, &rules.rule, Reason::Rallied);
        return false;
    };
    let turns = world.stock(place, rules.value) + 1;
    if turns < rules.turns {
        stage.set_stock(place, rules.value, turns, &rules.rule, Reason::Siege);
        return true;
    }
    stage.set_stock(place, rules.value, 0, &rules.rule, Reason::Surrendered);
    garrison
        .into_iter()
        .for_each(|unit| stage.lose(unit, world.unit(unit).troops.clone(), &rules.rule, Reason::Surrendered));
    false
}

/// After it, one side has left the place or is gone.
fn settle(stage: &mut Stage, rules: &Pitched, at: Place, sides: &Sides, attempt: u32) {
    let fighters = |units: &[UnitId]| {
        units
            .iter()
            .map(|&unit| Fighter { unit, troops: stage.world.unit(unit).troops.clone(), lost: Troops::default() })
            .collect()
    };
    let (attackers, defenders) = (fighters(&sides.attackers), fighters(&sides.defenders));
    let battle =
        Battle { at, kind: BattleKind::Table, attackers, defenders, rounds: Vec::new(), victor: Victor::Neither };
    let is_large = battle.fighters().map(|fighter| fighter.troops.size()).sum::<u64>()
        > stage.answers.table_above.unwrap_or(rules.table_above);
    let (Entered { battle, retreat_to }, rule) = match is_large.then(|| sheet::ask(stage, &battle, attempt)).flatten() {
        Some(entered) => (entered, &rules.table_rule),
        None => (Entered { battle: roll(stage, rules, battle, attempt), retreat_to: None }, &rules.rule),
    };

    stage.record(Fact::Fought(Box::new(battle.clone())), rule, Reason::Battle);
    battle.fighters().for_each(|fighter| stage.lose(fighter.unit, fighter.lost.clone(), rule, Reason::Battle));
    for &Fighter { unit, .. } in sheet::leaving(&battle) {
        if !stage.world.unit(unit).is_gone() {
            stage.fall_back(unit, &refuges(stage.lens(), unit), retreat_to, Reason::Defeat);
        }
    }
}

/// The attacker wins with the chance A ÷ (A + D).
fn roll(stage: &mut Stage, rules: &Pitched, mut battle: Battle, attempt: u32) -> Battle {
    let world = &stage.world;
    let strength = |side: &[Fighter], figure: fn(&Troop) -> u32| -> u128 {
        side.iter().map(|fighter| u128::from(fighter.troops.total(&world.rules().vocabulary, figure))).sum()
    };
    let attack = strength(&battle.attackers, |troop| troop.attack) * 100;
    let defence = strength(&battle.defenders, |troop| troop.defence)
        * u128::from(if is_landing(world, &battle) { rules.against_landing } else { 100 });
    let chance = (attack * u128::from(MILLION)).checked_div(attack + defence).unwrap_or((MILLION / 2).into());
    let won = stage.test_at(Purpose::Battle, battle.at, attempt, chance as u32) == Some(true);

    let losers = if won { &mut battle.defenders } else { &mut battle.attackers };
    let size: u64 = losers.iter().map(|fighter| fighter.troops.size()).sum();
    let mut toll = size.saturating_mul(rules.losses.into()).div_ceil(100);
    for fighter in losers {
        fighter.lost = fighter.troops.first(toll);
        toll -= fighter.lost.size();
    }
    Battle { kind: BattleKind::Skirmish, victor: Victor::attacker_if(won), ..battle }
}
