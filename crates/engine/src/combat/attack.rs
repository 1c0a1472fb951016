//! Battles that a player orders: attacks, strikes from afar, and assaults from the sea.

use super::attrition::{Engagement, strength};
use super::{BattleKind, Victor};
use crate::movement::{Bounds, Mover, Survey};
use crate::order::Action;
use crate::rules::mechanics::Attack;
use crate::rules::{Tags, ValueId};
use crate::stage::Stage;
use crate::verdict::Ruling;
use crate::{Command, Dice, Fact, Id, Lens, Place, Points, Reason, Refusal, RuleId, Unit, UnitId, World};

/// The battle that an attack would start, as far as the lens shows, and the rule that allows it.
fn engage<'w>(lens: Lens<'w>, unit: UnitId, at: Place) -> Result<(Engagement, &'w RuleId), Refusal> {
    let rules = lens.rules().mechanics.attack.as_ref().ok_or_else(|| Refusal::not_in_ruleset("attack order"))?;
    let (world, name) = (lens.world(), lens.board().name(at));
    let (attacker, mover) = (world.unit(unit), Mover::new(world, unit, None));
    let (kind, rule) = match &rules.strikers {
        _ if attacker.carrier.is_some() => (BattleKind::Assault, &rules.rule),
        Some(strikers) if mover.profile.is(strikers) => (BattleKind::Strike, &rules.strike_rule),
        _ => (BattleKind::Attack, &rules.rule),
    };
    let refuse = |reason, message| Err(Refusal::new(reason, rule, message));
    if kind != BattleKind::Assault {
        if strength(world, unit, |troop| troop.attack) == 0 {
            return refuse(Reason::CannotFight, format!("{} has no troops that attack.", attacker.id));
        }
        if mover.profile.left == Points::ZERO {
            return refuse(Reason::OutOfPoints, format!("{} has no points left to attack with.", attacker.id));
        }
    }
    let in_range = match kind {
        BattleKind::Strike => Survey::new(lens, &mover, Bounds::this_move(&mover)).cost(at).is_some(),
        _ => lens.board().distance(attacker.at, at) <= 1,
    };
    if !in_range {
        return refuse(Reason::OutOfRange, format!("{name} is too far for {} to attack.", attacker.id));
    }
    let defenders = world.by_id(lens.enemies_at(attacker.faction, at));
    if defenders.is_empty() {
        return refuse(Reason::NoTarget, format!("No enemy is seen at {name}."));
    }
    Ok((Engagement { at, kind, attackers: vec![unit], defenders }, rule))
}

/// Fights the battle, and drives off beaten defenders. Says whether the attacker won.
fn press(stage: &mut Stage, engagement: &Engagement, rule: &RuleId) -> Option<bool> {
    let from = stage.world.unit(engagement.attackers[0]).at;
    let Attack { rule: retreat_rule, .. } = stage.world.rules().mechanics.attack.clone()?;
    let battle = stage.give_battle(engagement, rule)?;
    if battle.victor == Victor::Attacker {
        engagement.defenders.iter().for_each(|unit| stage.retreat(*unit, from, &retreat_rule));
    }
    Some(battle.victor == Victor::Attacker)
}

pub(crate) fn attack(stage: &mut Stage, command: &Command) -> Result<Ruling, Refusal> {
    let (unit, Action::Attack { at }) = stage.subject(command)? else {
        return Err(Refusal::not_in_ruleset("such order for attacking"));
    };
    let known = Lens::of(&stage.world, stage.world.unit(unit).faction);
    let at = known.find_place(at)?;
    engage(known, unit, at)?;
    let (engagement, rule) = engage(stage.lens(), unit, at).map(|(engagement, rule)| (engagement, rule.clone()))?;
    stage.exhaust(unit, &rule);
    let (id, name) = (stage.world.unit(unit).id.clone(), stage.world.board().name(at));
    Ok(match press(stage, &engagement, &rule) {
        Some(true) => Ruling::done(format!("{id} attacks {name}, and wins.")),
        Some(false) => Ruling::done(format!("{id} attacks {name}, and is beaten off.")),
        None => Ruling::accepted(format!("{id} will attack {name}.")),
    })
}

/// Fights the assaults that unloading began.
pub(crate) fn storm(stage: &mut Stage) {
    let Some(rule) = stage.world.rules().mechanics.carriage.as_ref().map(|rules| rules.landing_rule.clone()) else {
        return;
    };
    let assaults = stage.world.traces.assaults.clone();
    for unit in stage.world.by_id(assaults.keys().copied()) {
        if !stage.world.unit(unit).is_gone()
            && let Ok((engagement, _)) = engage(stage.lens(), unit, assaults[&unit].0)
        {
            press(stage, &engagement, &rule);
        }
    }
}

/// How an attack is likely to go, from trials with dice that are not the campaign's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Odds {
    pub trials: u32,
    pub wins: u32,
    /// Troops lost, summed over all trials.
    pub attacker_losses: u64,
    pub defender_losses: u64,
}

/// The odds of an attack, or of an assault if the unit is cargo, against the enemies that are seen.
pub fn odds(lens: Lens<'_>, unit: UnitId, at: Place, trials: u32) -> Result<Odds, Refusal> {
    let (engagement, _) = engage(lens, unit, at)?;
    let rules = lens.rules().mechanics.combat.as_ref().ok_or_else(|| Refusal::not_in_ruleset("combat"))?;
    let world = as_they_look(lens, &engagement.defenders);
    let mut odds = Odds { trials, ..Odds::default() };
    for trial in 0..trials {
        // Keyed apart from every seed, so that no trial is the roll that the campaign will make.
        let dice = Dice::from_key(blake3::derive_key("daymarch odds v1", &trial.to_le_bytes()));
        let battle = engagement.fight(&world, rules, dice, 0);
        odds.wins += u32::from(battle.victor == Victor::Attacker);
        odds.attacker_losses += battle.attackers.iter().map(|fighter| fighter.lost.size()).sum::<u64>();
        odds.defender_losses += battle.defenders.iter().map(|fighter| fighter.lost.size()).sum::<u64>();
    }
    Ok(odds)
}

/// The world with the defaults in place of all that does not show of some units, such as their morale.
fn as_they_look(lens: Lens<'_>, units: &[UnitId]) -> World {
    let mut world = lens.world().clone();
    for &unit in units {
        let seen = lens.world().unit(unit);
        if lens.is_privy_to(seen.faction) {
            continue;
        }
        let plain = Unit::new(lens.rules(), seen.id.clone(), seen.faction, seen.at, seen.troops.clone());
        // A unit's losses are rolled by its id, which the means of known dice would give away.
        if world.has_alias(unit) {
            world.apply(&Fact::Renamed { unit, id: Id::default() });
        }
        world.apply(&Fact::FactionTraitsSet { faction: seen.faction, traits: Tags::NONE });
        world.apply(&Fact::TraitsSet { unit, traits: plain.traits | lens.traits(seen) });
        for (value, to) in (0..=u8::MAX).map(ValueId).zip(plain.values) {
            world.apply(&Fact::ValueSet { unit, value, to });
        }
    }
    world
}
