//! Battles: the record of one that was fought, and the sides of one that is to be.

use daymarch_api::v1::Battle;
use daymarch_api::v1::battle::Fighter;

use super::{cited, section, table};
use crate::battle::{account, has_strengths, modifier, wound};
use crate::phrases::{counted, points, troops};

pub fn record(battle: &Battle) -> Vec<String> {
    let fighter = |side: &str, one: &Fighter| {
        let Fighter { unit, faction, troops: had, lost, .. } = one;
        let suffered = wound(one).map_or_else(|| format!("lost {}", troops(lost)), |wound| format!("took {wound}"));
        let mut line = format!("      {side} {unit} of {faction} had {}, and {suffered}.", troops(had));
        if one.destroyed {
            line += " It was destroyed.";
        }
        if has_strengths(battle) {
            line += &format!(" Strength {}.", strength(one));
        }
        line
    };
    let attackers = battle.attackers.iter().map(|one| fighter("attacker", one));
    let defenders = battle.defenders.iter().map(|one| fighter("defender", one));
    let account = account(battle).into_iter().map(|sentence| format!("      {sentence}"));
    let heading = format!("  {}{}", heading(battle), cited(&battle.rule));
    [heading].into_iter().chain(attackers).chain(defenders).chain(account).collect()
}

fn heading(Battle { at, winner, kind, defenders, rounds, .. }: &Battle) -> String {
    let result = match (winner.as_str(), &defenders[..]) {
        ("", [Fighter { unit, damage, health: Some(_), .. }]) => format!("The {kind} at {at} hits {unit} for {damage}"),
        ("", _) => format!("Neither side wins the {kind} at {at}"),
        _ => format!("{winner} wins the {kind} at {at}"),
    };
    if rounds.is_empty() {
        return result;
    }
    let rolls: Vec<_> = rounds.iter().map(|round| format!("{}:{}", round.attacker, round.defender)).collect();
    format!("{result} in {}, on rolls of {}", counted(rounds.len(), "round"), rolls.join(" "))
}

/// `6, with defence 150% [HC-7]`.
fn strength(Fighter { strength, modifiers, .. }: &Fighter) -> String {
    let modifiers: Vec<_> = modifiers.iter().map(|one| modifier(one) + &cited(&one.rule)).collect();
    let with = if modifiers.is_empty() { "" } else { ", with " };
    format!("{}{with}{}", points(*strength), modifiers.join(", "))
}

/// Who would fight, and how strong each is.
pub fn sides(sheet: &Battle) -> Vec<String> {
    let if_known = |words: String| if has_strengths(sheet) { words } else { String::new() };
    let side = |name: &str, fighters: &[Fighter], total: f64| {
        let rows = fighters.iter().map(|one| {
            [
                one.unit.clone(),
                one.faction.clone(),
                troops(&one.troops),
                if_known(format!("strength {}", strength(one))),
            ]
        });
        section(&format!("{name}{}", if_known(format!(", of strength {}", points(total)))), table(rows))
    };
    [side("Attackers", &sheet.attackers, sheet.attack), side("Defenders", &sheet.defenders, sheet.defence)].concat()
}

#[cfg(test)]
mod tests {
    use daymarch_api::v1::battle::{Modifier, Round};

    use super::*;

    fn fighter(unit: &str, faction: &str) -> Fighter {
        Fighter {
            unit: unit.into(),
            faction: faction.into(),
            troops: [("foot".into(), 1)].into(),
            ..Fighter::default()
        }
    }

    fn attack(attacker: Fighter, defender: Fighter) -> Battle {
        let (at, kind, rule) = ("3,1".into(), "attack".into(), "X-1".into());
        Battle { at, kind, rule, attackers: vec![attacker], defenders: vec![defender], ..Battle::default() }
    }

    #[test]
    fn a_record_with_no_strengths_claims_none() {
        let rounds = vec![Round { attacker: 120, defender: 70 }];
        let battle = Battle { winner: "red".into(), rounds, ..attack(fighter("1", "red"), fighter("9", "blue")) };
        assert_eq!(
            record(&battle),
            [
                "  red wins the attack at 3,1 in 1 round, on rolls of 120:70 [X-1]",
                "      attacker 1 of red had foot=1, and lost nothing.",
                "      defender 9 of blue had foot=1, and lost nothing."
            ]
        );
        assert!(!sides(&battle).concat().contains("strength"));
    }

    #[test]
    fn a_wound_is_told_with_the_strengths_behind_it() {
        let modifiers = vec![Modifier { kind: "defence".into(), rule: "X-2".into(), percent: 150 }];
        let target = Fighter { strength: 6.0, modifiers, damage: 7, health: Some(13), ..fighter("9", "blue") };
        let battle =
            Battle { attack: 7.0, defence: 6.0, ..attack(Fighter { strength: 7.0, ..fighter("1", "red") }, target) };
        assert_eq!(
            record(&battle),
            [
                "  The attack at 3,1 hits 9 for 7 [X-1]",
                "      attacker 1 of red had foot=1, and lost nothing. Strength 7.",
                "      defender 9 of blue had foot=1, and took 7 damage, leaving 13. Strength 6, with defence 150% [X-2].",
                "      Strength 7 against 6."
            ]
        );
    }
}
