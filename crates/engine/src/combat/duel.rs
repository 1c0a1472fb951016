//! An attack that wounds one enemy, and is not answered.

use super::{Battle, BattleKind, Fighter, Victor};
use crate::movement::Purse;
use crate::order::Action;
use crate::rules::Troop;
use crate::stage::Stage;
use crate::verdict::Ruling;
use crate::world::Troops;
use crate::{Command, Fact, Lens, Reason, Refusal, UnitId};

pub(crate) fn duel(stage: &mut Stage, command: &Command) -> Result<Ruling, Refusal> {
    let (unit, action) = stage.subject(command)?;
    let (Some(rules), Action::Attack { at }) = (stage.world.rules().mechanics.duel.clone(), action) else {
        return Err(Refusal::not_in_ruleset("such order for attacking"));
    };
    let world = stage.world.clone();
    let (attacker, known) = (world.unit(unit), Lens::of(&world, world.unit(unit).faction));
    let at = known.find_place(at)?;
    let (id, name) = (&attacker.id, world.board().name(at));
    let strength = |unit: UnitId, figure: fn(&Troop) -> u32| {
        u128::from(world.unit(unit).troops.total(&world.rules().vocabulary, figure))
    };
    let refuse = |reason, message| Err(Refusal::new(reason, &rules.rule, message));
    if strength(unit, |troop| troop.attack) == 0 {
        return refuse(Reason::CannotFight, format!("{id} has no troops that attack."));
    }
    if world.board().link(attacker.at, at).is_none() {
        return refuse(Reason::OutOfRange, format!("{name} is not next to {id}."));
    }
    let Some(&target) = world.by_id(known.enemies_at(attacker.faction, at)).first() else {
        return refuse(Reason::NoTarget, format!("No enemy is seen at {name}."));
    };
    Purse::pay_one(stage, unit)?;
    stage.exhaust(unit, &rules.rule);
    if stage.dice().is_none() {
        return Ok(Ruling::accepted(format!("{id} will attack {name}.")));
    }

    let damage = u128::from(rules.damage) * strength(unit, |troop| troop.attack)
        / strength(target, |troop| troop.defence).max(1);
    let (damage, defender) = (damage.clamp(1, 1_000_000) as i32, world.unit(target));
    let killed = damage >= defender.value(rules.health);
    let fighter = |unit, lost| vec![Fighter { unit, troops: world.unit(unit).troops.clone(), lost }];
    let (lost, victor) =
        if killed { (defender.troops.clone(), Victor::Attacker) } else { (Troops::default(), Victor::Neither) };
    let (attackers, defenders) = (fighter(unit, Troops::default()), fighter(target, lost.clone()));
    let battle = Battle { at, kind: BattleKind::Attack, attackers, defenders, rounds: Vec::new(), victor };
    stage.record(Fact::Fought(Box::new(battle)), &rules.rule, Reason::Battle);
    stage.add_value(target, rules.health, -damage, &rules.rule, Reason::Battle);
    stage.lose(target, lost, &rules.rule, Reason::Battle);
    Ok(Ruling::done(format!(
        "{id} does {damage} damage to {}{}.",
        known.id(target),
        if killed { ", and destroys it" } else { "" }
    )))
}
