//! Battles between enemies in one place, settled by one die or on the table.

pub(super) mod refuge;
pub(super) mod sides;
mod table;

use std::collections::BTreeSet;

use self::refuge::{fall_back, refuges};
use self::sides::{Sides, is_landing, occupied};
use self::table::Entered;
use super::prelude::*;

pub struct Pitched {
    pub rule: RuleId,
    pub table_rule: RuleId,
    /// The most troops, both sides together, for which the game master is not asked.
    pub table_above: u64,
    /// The part of its troops, in percent and rounding up, that the loser of a die loses.
    pub losses: u32,
    pub landing_rule: RuleId,
    /// A defender's strength against a landing, in percent.
    pub against_landing: u32,
    /// Where battles are naval, and nobody owns anything.
    pub sea: Words,
}

/// A hook for what may keep enemies in one place from fighting.
pub(super) trait BeforeBattle: Send + Sync {
    /// Comes once a turn for each place that has units or values. Says whether no battle is fought there.
    fn postpones(&self, stage: &mut Stage, place: Place) -> bool;
}

causes! {
    enum Why<'a> {
        DoesNotLand { passenger: &'a Ref } = "{passenger} does not land",
    }
}

impl Mechanic for Pitched {
    const KEY: &str = "pitched";
    const TITLE: &str = "Battles by die or on the table";
    const RULEBOOK: &[(&str, &str)] = &[
        ("table-rule", "clause on the table: {}"),
        ("table-above", "a die settles battles of up to {} troops"),
        ("losses", "the loser of a die loses {}%"),
        ("against-landing", "a defender's strength against a landing: {}%"),
        ("sea", "battles are naval on: {}"),
    ];
    const NEEDS: &[Need] = &[Need::SealedTurns, Need::Phase(Phase::Battle)];
    const PHASES: &[(Phase, Act<Self>)] = &[
        (Phase::NavalBattle, |pitched, stage, _| pitched.fight(stage, true)),
        (Phase::Battle, |pitched, stage, _| pitched.fight(stage, false)),
    ];

    fn read(params: &Params<'_>) -> Self {
        Self {
            rule: params.rule("rule"),
            table_rule: params.rule("table-rule"),
            table_above: params.number("table-above", 0, 1_000_000_000),
            losses: params.percent("losses"),
            landing_rule: params.rule("landing-rule"),
            against_landing: params.number("against-landing", 1, 1000),
            sea: params.terrain("sea"),
        }
    }

    fn provide(&self, rules: &mut Ruleset) {
        (rules.features.battles, rules.features.origins) = (Trigger::SharedPlace { sea: self.sea }, true);
    }
}

impl Pitched {
    /// Fights every battle at sea, or every one on land.
    fn fight(&self, stage: &mut Stage, at_sea: bool) {
        let (world, Some(_)) = (stage.world.clone(), stage.dice()) else { return };
        let stocked = world.sparse().stocks.keys().map(|(place, _)| *place);
        let places: BTreeSet<_> = occupied(&world).into_iter().chain(stocked).collect();
        for place in places.into_iter().filter(|place| world.board().terrain(*place).meets(self.sea) == at_sea) {
            if world.rules().all::<dyn BeforeBattle>().iter().any(|hook| hook.postpones(stage, place)) {
                continue;
            }
            // With three enemies in a place the victor fights again. A later battle waits for the table.
            let open = stage.questions.len();
            for attempt in 0.. {
                let waiting = !stage.answers.defaults && stage.questions.len() > open;
                let Some(sides) = Sides::at(&stage.world, place).filter(|_| !waiting) else { break };
                self.settle(stage, place, &sides, attempt);
            }
        }
    }

    /// After it, one side has left the place or is gone.
    fn settle(&self, stage: &mut Stage, at: Place, sides: &Sides, attempt: u32) {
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
            > stage.answers.table_above.unwrap_or(self.table_above);
        let (Entered { battle, retreat_to }, rule) =
            match is_large.then(|| table::ask(stage, &battle, attempt)).flatten() {
                Some(entered) => (entered, &self.table_rule),
                None => (Entered { battle: self.roll(stage, battle, attempt), retreat_to: None }, &self.rule),
            };

        stage.record(Fact::Fought(Box::new(battle.clone())), rule, Reason::Battle);
        battle.fighters().for_each(|fighter| stage.lose(fighter.unit, fighter.lost.clone(), rule, Reason::Battle));
        for &Fighter { unit, .. } in table::leaving(&battle) {
            if !stage.world.unit(unit).is_gone() {
                fall_back(stage, unit, &refuges(stage.lens(), unit), retreat_to, Reason::Defeat);
            }
        }
    }

    /// The attacker wins with the chance A ÷ (A + D).
    fn roll(&self, stage: &mut Stage, mut battle: Battle, attempt: u32) -> Battle {
        let world = &stage.world;
        let strength = |side: &[Fighter], figure: fn(&Troop) -> u32| -> u128 {
            side.iter().map(|fighter| u128::from(fighter.troops.total(&world.rules().vocabulary, figure))).sum()
        };
        let attack = strength(&battle.attackers, |troop| troop.attack) * 100;
        let defence = strength(&battle.defenders, |troop| troop.defence)
            * u128::from(if is_landing(world, &battle) { self.against_landing } else { 100 });
        let chance = (attack * u128::from(MILLION)).checked_div(attack + defence).unwrap_or((MILLION / 2).into());
        let won = stage.test_at(Purpose::Battle, battle.at, attempt, chance as u32) == Some(true);

        let losers = if won { &mut battle.defenders } else { &mut battle.attackers };
        let size: u64 = losers.iter().map(|fighter| fighter.troops.size()).sum();
        let mut owed = size.saturating_mul(self.losses.into()).div_ceil(100);
        for fighter in losers {
            fighter.lost = fighter.troops.first(owed);
            owed -= fighter.lost.size();
        }
        Battle { kind: BattleKind::Skirmish, victor: Victor::attacker_if(won), ..battle }
    }

    /// The ruling on an order to land a passenger, if a battle at sea has overtaken it.
    pub(super) fn thwarted_landing(&self, world: &World, command: &Command, passenger: &Ref) -> Option<Ruling> {
        let carrier = Lens::truth(world).ever_unit(command.order.unit.as_ref()?)?;
        let faction = world.unit(carrier).faction;
        if command.faction.as_ref().is_some_and(|id| world.find_faction(id) != Some(faction)) {
            return None;
        }
        let is_sunk = |id: UnitId| {
            let (unit, turn) = (world.unit(id), &world.this_turn);
            unit.faction == faction
                && unit.is_gone()
                && turn.battles.contains_key(&unit.at)
                && !turn.merged.contains_key(&id)
        };
        let (lens, driven_off) =
            (Lens::of(world, faction), Obstacle { reason: Reason::DrivenOff, rule: &self.landing_rule });
        (world.this_turn.beaten.contains(&carrier)
            || is_sunk(carrier)
            || lens.ever_unit(passenger).is_some_and(is_sunk))
        .then(|| Ruling::partial(driven_off.explain(lens, Why::DoesNotLand { passenger })))
    }
}
