//! A trigger: landing on a shore that the enemy holds.

use std::collections::BTreeMap;

use super::Carriage;
use crate::mechanics::prelude::*;

causes! {
    enum Why {
        Destroyed { unit: UnitId, at: Place } = "{unit} is destroyed in storming {at}.",
        Repulsed { unit: UnitId, at: Place } = "{unit} does not clear {at}, and stays aboard.",
        Waits { unit: UnitId, at: Place } = "{unit} storms {at}, and the battle waits for the table.",
        Storms { unit: UnitId, at: Place } = "{unit} storms {at}, and lands.",
    }
}

impl BattleRule for Carriage {
    fn modify(&self, world: &World, _: &Engagement, _: Option<Dice>, [attackers, _]: &mut [Force<'_>; 2]) {
        for passenger in attackers.members.iter_mut().filter(|member| world.unit(member.unit).carrier.is_some()) {
            passenger.modify(ModifierKind::Landing, &self.landing_rule, self.assault.unwrap_or(100));
        }
    }
}

impl StartsBattles for Carriage {
    fn aftermath_of(&self, _: &Ruleset, kind: BattleKind) -> Option<Aftermath> {
        (kind == BattleKind::Assault).then(|| Aftermath::new(self.beaten, &self.landing_rule))
    }
}

impl Carriage {
    /// Whether a passenger can storm a shore as part of another unit's attack. A limit on landings needs `unload`.
    pub(in crate::mechanics) fn lets_passengers_join(&self) -> bool {
        self.assault.is_some() && self.limit.is_none()
    }

    pub(in crate::mechanics) fn may_storm(
        &self,
        lens: Lens<'_>,
        carrier: UnitId,
        unit: UnitId,
        at: Place,
    ) -> Result<(), Refusal> {
        self.may_land(lens, carrier, unit, at).map(drop)
    }

    /// Fights the assaults that unloading began.
    pub(super) fn storm(&self, stage: &mut Stage, _: &[Command]) {
        let (assaults, rule) = (stage.world.this_turn.assaults.clone(), &self.landing_rule);
        for unit in stage.world.by_id(assaults.keys().copied()) {
            let (own, (at, _)) = (stage.world.unit(unit), assaults[&unit]);
            let defenders = stage.world.by_id(stage.lens().enemies_at(own.faction, at));
            if !own.is_gone() && !defenders.is_empty() {
                let engagement = Engagement::new(at, BattleKind::Assault, vec![unit], defenders, rule);
                fight(stage, &engagement, &Aftermath::new(self.beaten, rule));
            }
        }
        stage.then = Some(Phase::Landing);
    }

    /// After the assaults have been fought: lands those who cleared their shore.
    pub(super) fn land(&self, stage: &mut Stage, commands: &[Command]) {
        let (assaults, rule) = (stage.world.this_turn.assaults.clone(), &self.landing_rule);
        let commands: BTreeMap<_, _> = commands.iter().rev().map(|command| (command.origin.ordinal, command)).collect();
        for unit in stage.world.by_id(assaults.keys().copied()) {
            let (at, order) = assaults[&unit];
            let destination = Aftermath::entry(stage.lens(), unit, at).ok();
            stage.record(Fact::AssaultEnded { unit }, rule, Reason::Battle);
            let repulsed = |why| Ruling::partial(stage.lens().refusal(Reason::Repulsed, rule, why));
            let ruling = match destination {
                _ if stage.world.unit(unit).is_gone() => repulsed(Why::Destroyed { unit, at }),
                _ if stage.world.is_locked(unit) => {
                    Ruling::partial(stage.lens().refusal(Reason::InBattle, &RuleId::WAITING, Why::Waits { unit, at }))
                }
                None => repulsed(Why::Repulsed { unit, at }),
                Some(destination) => {
                    stage.record(Fact::Attacked { unit, at }, rule, Reason::Battle);
                    destination.set_down(stage, unit, Means::Landing, rule, Reason::Battle);
                    stage.done(Why::Storms { unit, at }).ending_at(stage.world.board().name(at))
                }
            };
            if let Some(command) = commands.get(&order) {
                stage.rule_on(command, Ok(ruling));
            }
        }
    }
}
