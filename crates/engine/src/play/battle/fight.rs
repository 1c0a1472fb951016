//! Fighting a battle on the stage, from its engagement to the end of its aftermath.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::aftermath::Aftermath;
use super::modifiers::BattleRule;
use super::resolver::{Clash, Decision, Luck, resolver};
use super::umpire::{Call, Meeting, Umpire};
use crate::model::{
    Battle, Cast, Engagement, Fact, Id, Purpose, Reason, Roll, RuleId, Tally, Throw, UnitId, WaitingBattle,
};
use crate::play::stage::Stage;
use crate::state::World;

/// Fights a battle, and records it with all that follows. There is none in a preview, nor if it is put off, nor while
/// one of its units stands where another waits for the game master's result.
pub(crate) fn fight(stage: &mut Stage, engagement: &Engagement, aftermath: &Aftermath) -> Option<Battle> {
    let (dice, rules) = (stage.dice()?, stage.world.shared_rules());
    let resolver = resolver(&rules, engagement.kind)?;
    let mut posts = engagement.units().map(|unit| stage.world.unit(unit).at);
    if posts.any(|at| stage.awaiting.contains(&at) || stage.world.is_battlefield(at)) {
        return None;
    }

    let attempt = stage.world.this_turn.battles.get(&engagement.at).copied().unwrap_or(0);
    let subject = Id::new(&stage.world.board().name(engagement.at)).folded();
    let throw = Throw { turn: stage.world.turn(), purpose: "", subject: &subject, object: "", attempt };
    let clash = Clash::new(stage.lens(), engagement, resolver, Some(dice));
    let (sheet, umpire) = (clash.sheet(engagement), rules.get::<dyn Umpire>());
    let blank = umpire.map(|_| sheet.battle.clone());
    let mut decision = clash.decide(resolver, Luck { dice, throw, face: None }, sheet);
    drop(clash);

    let open = stage.questions.len();
    let call = umpire
        .zip(blank)
        .and_then(|(umpire, sheet)| umpire.ask(stage, Meeting { engagement, sheet: &sheet, aftermath }, attempt));
    let entered = match call {
        Some(Call::Later { question }) => {
            let waiting = as_it_waits(&stage.world, engagement, question);
            stage.record(Fact::PutOff(Arc::new(waiting)), &RuleId::WAITING, Reason::InBattle);
            return None;
        }
        Some(Call::Entered(entered)) => Some(entered),
        None => None,
    };
    if stage.questions.len() > open && !stage.answers.defaults {
        let places: Vec<_> = engagement.units().map(|unit| stage.world.unit(unit).at).collect();
        stage.awaiting.extend(places);
    }
    let (mut rule, mut loss_rule, mut retreat_to) = (&engagement.rule, &resolver.terms().rule, None);
    if let Some(entered) = &entered {
        decision = Decision { battle: entered.battle.clone(), retreats: [0; 2] };
        (rule, loss_rule, retreat_to) = (&entered.rule, &entered.rule, entered.retreat_to);
    }
    let Decision { mut battle, retreats } = decision;
    if let [Cast { by: None, needed: Some(needed), faces, .. }] = &battle.account.dice[..] {
        let (needed, rolled) = ((needed / 100) as u32, faces[0] - 1);
        stage.rolls.push(Roll { purpose: Purpose::Battle, subject, attempt, needed, rolled });
    }

    let recorded = stage.events.len();
    stage.record(Fact::Fought(Box::new(battle.clone())), rule, Reason::Battle);
    for fighter in battle.fighters() {
        if let Some((wound, health)) = fighter.wound.zip(resolver.terms().health) {
            stage.add_value(fighter.unit, health, -wound.damage.cast_signed(), loss_rule, Reason::Battle);
        }
        stage.lose(fighter.unit, fighter.lost.clone(), loss_rule, Reason::Battle);
    }
    aftermath.drive_off(stage, engagement, &battle, retreats, retreat_to);
    rules.all::<dyn BattleRule>().iter().for_each(|rule| rule.after_battle(stage, &battle));
    aftermath.press_on(stage, engagement, &battle);

    // The record comes before what follows from it, but only now is it known who had nowhere to go.
    if let Fact::Fought(logged) = &mut stage.events[recorded].fact {
        for record in [&mut battle, logged] {
            let fighters = record.attackers.iter_mut().chain(&mut record.defenders);
            fighters.for_each(|fighter| fighter.destroyed = stage.world.unit(fighter.unit).is_gone());
        }
    }
    Some(battle)
}

/// It locks the fighters, whoever could take one of them away, and whoever one of those carries.
fn as_it_waits(world: &World, engagement: &Engagement, question: String) -> WaitingBattle {
    let fighters: BTreeSet<UnitId> = engagement.units().collect();
    let mut locked = fighters.clone();
    locked.extend(Vec::from_iter(locked.iter().filter_map(|unit| world.unit(*unit).carrier)));
    locked.extend(Vec::from_iter(locked.iter().filter_map(|unit| world.leader_of(*unit))));
    locked.extend(Vec::from_iter(locked.iter().flat_map(|unit| world.cargo(*unit))));
    let field: BTreeSet<_> = locked.iter().map(|unit| world.unit(*unit).at).chain([engagement.at]).collect();
    WaitingBattle {
        question,
        turn: world.turn(),
        engagement: engagement.clone(),
        field: field.into_iter().collect(),
        origins: fighters.iter().filter_map(|unit| Some((*unit, *world.this_turn.origins.get(unit)?))).collect(),
        landed: fighters.into_iter().filter(|unit| world.tally(*unit, Tally::Landed) > 0).collect(),
        locked: locked.into_iter().collect(),
    }
}
