//! Battles: the record of one that was fought, and the sides of one that is to be.

use daymarch_api::v1::Battle;
use daymarch_api::v1::battle::Fighter;
use daymarch_convert::shown;
use daymarch_formats::english::{self, listed};

use super::{cited, section, table};
use crate::battle::{account, has_strengths, modifier, wound};
use crate::names::called;
use crate::phrases::{counted, points, troops};
use crate::sheet;

pub fn record(battle: &Battle) -> Vec<String> {
    let fighter = |role: &str, one: &Fighter| {
        let (who, faction) = (called(&one.title, &one.unit), called(&one.faction_name, &one.faction));
        let suffered = wound(one).map_or_else(|| format!("lost {}", losses(one)), |wound| format!("took {wound}"));
        let fate = match (shown::found_no_retreat(one), one.lost.is_empty()) {
            (true, true) => " in the fighting. It was then destroyed for want of a retreat.",
            (true, false) => " in the fighting. The rest were lost for want of a retreat.",
            _ if one.destroyed => ". It was destroyed.",
            _ => ".",
        };
        let mut line = format!("      {who} of {faction} {role}, and {suffered}{fate}");
        if has_strengths(battle) {
            line += &format!(" Strength {}.", strength(one));
        }
        line
    };
    let attackers = battle.attackers.iter().map(|one| fighter("attacked", one));
    let defenders = battle.defenders.iter().map(|one| fighter("defended", one));
    let account = account(battle).into_iter().chain(rolls(battle)).map(|sentence| format!("      {sentence}"));
    let heading = format!("  {}{}", heading(battle), cited(&battle.rule));
    [heading].into_iter().chain(attackers).chain(defenders).chain(account).collect()
}

/// `2 of its 9 infantry and none of its 3 cavalry`.
fn losses(Fighter { troops: had, lost, .. }: &Fighter) -> String {
    if lost.is_empty() && had.values().eq([&1]) {
        return "nothing".into();
    }
    let shares = had.iter().filter_map(|(word, count)| Some(english::share(*lost.get(word)?, *count, word)));
    let unhurt: Vec<_> = had.iter().filter(|(word, _)| !lost.contains_key(*word)).collect();
    listed(shares.chain((!unhurt.is_empty()).then(|| format!("none of its {}", english::troops(unhurt)))))
}

fn heading(battle: &Battle) -> String {
    let (result, rounds) = (shown::result(battle), &battle.rounds);
    if rounds.is_empty() { result } else { format!("{result} in {}", counted(rounds.len(), "round")) }
}

fn rolls(battle: &Battle) -> Option<String> {
    let rolls = listed(battle.rounds.iter().map(|round| format!("{}% against {}%", round.attacker, round.defender)));
    (!rolls.is_empty()).then(|| format!("Luck by round, the attackers' first, where 100% is average: {rolls}."))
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
                sheet::fighter(one),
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
            title: format!("Foot ({unit})"),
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
                "  red beat blue in the attack at 3,1 in 1 round [X-1]",
                "      Foot (1) of red attacked, and lost nothing.",
                "      Foot (9) of blue defended, and lost nothing.",
                "      Luck by round, the attackers' first, where 100% is average: 120% against 70%."
            ]
        );
        assert!(!sides(&battle).concat().contains("strength"));
    }

    #[test]
    fn troops_that_found_no_retreat_are_told_apart_from_those_that_fell() {
        let fate = |lost: u32| {
            let (troops, lost) =
                ([("orcs".into(), 60)].into(), (lost > 0).then(|| ("orcs".into(), lost)).into_iter().collect());
            record(&attack(fighter("1", "red"), Fighter { troops, lost, destroyed: true, ..fighter("9", "blue") }))
                .remove(2)
        };
        assert!(fate(0).ends_with("in the fighting. It was then destroyed for want of a retreat."));
        assert!(fate(30).ends_with("30 of its 60 orcs in the fighting. The rest were lost for want of a retreat."));
        assert!(fate(60).ends_with("lost all 60 of its orcs. It was destroyed."));
    }

    #[test]
    fn a_wound_is_told_with_the_strengths_behind_it() {
        let modifiers = vec![Modifier { kind: "defence".into(), rule: "X-2".into(), percent: 150 }];
        let target =
            Fighter { strength: 6.0, modifiers, damage: 7, health: Some(13), full_health: 20, ..fighter("9", "blue") };
        let battle =
            Battle { attack: 7.0, defence: 6.0, ..attack(Fighter { strength: 7.0, ..fighter("1", "red") }, target) };
        assert_eq!(
            record(&battle),
            [
                "  Foot (1) hit Foot (9) at 3,1 for 7, leaving 13 of 20 [X-1]",
                "      Foot (1) of red attacked, and lost nothing. Strength 7.",
                "      Foot (9) of blue defended, and took 7 damage, leaving 13 of 20. Strength 6, with defence 150% [X-2].",
                "      Strength 7 against 6."
            ]
        );
    }
}
