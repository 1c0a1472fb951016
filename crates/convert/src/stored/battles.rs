//! A battle's record, and a battle that waits, to and from their stored forms.

use daymarch_api::internal::{self, battle as stored};
use daymarch_engine::model::{
    Account, Battle, BattleKind, Cast, Engagement, Fighter, Modifier, ModifierKind, Round, Side, TroopId, Victor,
    WaitingBattle, Wound,
};
use daymarch_engine::{Place, RuleId, UnitId};
use tonic::Status;

use super::{store_troops, troops, word};

pub(super) fn store_battle(battle: &Battle) -> internal::Battle {
    let Account { resolver, rounds, dice, column, result, broke_off } = &battle.account;
    internal::Battle {
        at: battle.at.0,
        kind: battle.kind.word().into(),
        attackers: battle.attackers.iter().map(store_fighter).collect(),
        defenders: battle.defenders.iter().map(store_fighter).collect(),
        rolls: rounds.iter().flat_map(|round| [round.attacker, round.defender]).collect(),
        attacker_won: battle.victor == Victor::Attacker,
        drawn: battle.victor == Victor::Neither,
        resolver: resolver.to_string(),
        dice: dice.iter().map(store_cast).collect(),
        column: column.to_string(),
        result: result.to_string(),
        broke_off: *broke_off,
    }
}

pub(super) fn restore_battle(stored: internal::Battle) -> Result<Battle, Status> {
    Ok(Battle {
        at: Place(stored.at),
        kind: word("kind of battle", &BattleKind::WORDS, &stored.kind)?,
        attackers: stored.attackers.into_iter().map(restore_fighter).collect::<Result<_, _>>()?,
        defenders: stored.defenders.into_iter().map(restore_fighter).collect::<Result<_, _>>()?,
        victor: if stored.drawn { Victor::Neither } else { Victor::attacker_if(stored.attacker_won) },
        account: Account {
            resolver: stored.resolver.into(),
            rounds: stored
                .rolls
                .as_chunks()
                .0
                .iter()
                .map(|&[attacker, defender]| Round { attacker, defender })
                .collect(),
            dice: stored.dice.into_iter().map(restore_cast).collect(),
            column: stored.column.into(),
            result: stored.result.into(),
            broke_off: stored.broke_off,
        },
    })
}

pub(super) fn store_waiting(battle: &WaitingBattle) -> internal::WaitingBattle {
    let WaitingBattle { question, turn, engagement, locked, field, origins, landed } = battle;
    let Engagement { at, kind, attackers, defenders, afar, break_off, is_unanswered, rule } = engagement;
    let slots = |units: &[UnitId]| units.iter().map(|unit| unit.0).collect();
    internal::WaitingBattle {
        question: question.clone(),
        turn: *turn,
        at: at.0,
        kind: kind.word().into(),
        rule: rule.to_string(),
        attackers: slots(attackers),
        defenders: slots(defenders),
        afar: slots(afar),
        break_off: *break_off,
        is_unanswered: *is_unanswered,
        locked: slots(locked),
        field: field.iter().map(|place| place.0).collect(),
        origins: origins.iter().map(|(unit, from)| (unit.0, from.0)).collect(),
        landed: slots(landed),
    }
}

pub(super) fn restore_waiting(stored: internal::WaitingBattle) -> Result<WaitingBattle, Status> {
    let units = |slots: Vec<u32>| slots.into_iter().map(UnitId).collect();
    Ok(WaitingBattle {
        question: stored.question,
        turn: stored.turn,
        engagement: Engagement {
            at: Place(stored.at),
            kind: word("kind of battle", &BattleKind::WORDS, &stored.kind)?,
            attackers: units(stored.attackers),
            defenders: units(stored.defenders),
            afar: units(stored.afar),
            break_off: stored.break_off,
            is_unanswered: stored.is_unanswered,
            rule: RuleId::new(&stored.rule),
        },
        locked: units(stored.locked),
        field: stored.field.into_iter().map(Place).collect(),
        origins: stored.origins.into_iter().map(|(unit, from)| (UnitId(unit), Place(from))).collect(),
        landed: units(stored.landed),
    })
}

fn store_fighter(fighter: &Fighter) -> stored::Fighter {
    let modifier = |Modifier { kind, rule, percent }: &Modifier| stored::Modifier {
        kind: kind.word().into(),
        rule: rule.to_string(),
        percent: *percent,
    };
    let (damage, health) = fighter.wound.map_or((0, 0), |wound| (wound.damage, wound.left));
    stored::Fighter {
        unit: fighter.unit.0,
        troops: Some(store_troops(&fighter.troops)),
        lost: Some(store_troops(&fighter.lost)),
        strength: fighter.strength,
        modifiers: fighter.modifiers.iter().map(modifier).collect(),
        damage,
        health,
        destroyed: fighter.destroyed,
    }
}

fn restore_fighter(stored: stored::Fighter) -> Result<Fighter, Status> {
    let modifier = |stored::Modifier { kind, rule, percent }| {
        Ok(Modifier { kind: word("modifier", &ModifierKind::WORDS, &kind)?, rule: RuleId::new(&rule), percent })
    };
    Ok(Fighter {
        unit: UnitId(stored.unit),
        destroyed: stored.destroyed || stored.lost == stored.troops,
        troops: troops(stored.troops),
        lost: troops(stored.lost),
        strength: stored.strength,
        modifiers: stored.modifiers.into_iter().map(modifier).collect::<Result<_, Status>>()?,
        wound: (stored.damage > 0).then_some(Wound { damage: stored.damage, left: stored.health }),
    })
}

fn store_cast(cast: &Cast) -> stored::Cast {
    let &Cast { round, by, count, sides, needed, hits, .. } = cast;
    let (troop, by_defenders) = (by.map(|(_, troop)| troop.0.into()), matches!(by, Some((Side::Defenders, _))));
    stored::Cast { round, troop, by_defenders, count, sides, needed, faces: cast.faces.clone(), hits }
}

fn restore_cast(stored::Cast { round, troop, by_defenders, count, sides, needed, faces, hits }: stored::Cast) -> Cast {
    let by = troop.map(|troop| (Side::BOTH[usize::from(by_defenders)], TroopId(troop as u16)));
    Cast { round, by, count, sides, needed, faces, hits }
}
