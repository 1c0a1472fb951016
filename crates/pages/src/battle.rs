//! What decided a battle, in the words that text and HTML have in common.
//!
//! A record from an earlier release has only its troops, losses and rounds. Nothing here speaks of what it lacks.

use daymarch_api::v1::Battle;
use daymarch_api::v1::battle::{Dice, Fighter, Modifier};
use daymarch_formats::english;

use crate::phrases::{counted, percent, points};

pub fn has_strengths(battle: &Battle) -> bool {
    !battle.resolver.is_empty() || battle.attack + battle.defence > 0.0
}

/// `morale 90%`.
pub fn modifier(Modifier { kind, percent, .. }: &Modifier) -> String {
    match kind.as_str() {
        "exposure" => format!("losses {percent}%"),
        "ambush" => format!("first round's losses {percent}%"),
        "no-target" => format!("{percent}% for want of targets"),
        _ => format!("{kind} {percent}%"),
    }
}

/// `7 damage, leaving 13 of 20`, where battles wound.
pub fn wound(Fighter { damage, health, full_health, .. }: &Fighter) -> Option<String> {
    health.map(|left| format!("{damage} damage, leaving {left} of {full_health}"))
}

/// Sentences on the two strengths, the battle's own dice, and any breaking off.
pub fn account(battle: &Battle) -> Vec<String> {
    let strengths = format!("Strength {} against {}.", points(battle.attack), points(battle.defence));
    let throws = battle.dice.chunk_by(|a, b| (a.round, &a.side) == (b.round, &b.side));
    let throws = throws.map(|dice| match dice {
        [die] if die.side.is_empty() => deciding_die(battle, die),
        _ => volley(dice),
    });
    let strengths = has_strengths(battle).then_some(strengths);
    strengths.into_iter().chain(throws).chain(battle.broke_off.then(|| "The attackers broke off.".into())).collect()
}

fn deciding_die(Battle { column, outcome, .. }: &Battle, die: &Dice) -> String {
    let (face, sides) = (die.faces.first().copied().unwrap_or_default(), die.sides);
    let Some(needed) = die.needed else {
        return format!("In the column {column}, a roll of {face} (1 to {sides}) gives {outcome}.");
    };
    let [chance, roll] = [needed, face.into()].map(|faces| percent(faces / f64::from(sides)));
    let falls = if die.hits > 0 { "within" } else { "beyond" };
    format!("The attackers' chance was {chance}, and the roll of {roll} is {falls} it.")
}

/// The dice that one side threw together.
fn volley(dice: &[Dice]) -> String {
    let throws = dice.iter().map(|Dice { troop, count, needed, faces, hits, .. }| {
        let shown = match faces.len() as u64 == *count {
            true => faces.iter().map(u32::to_string).collect::<Vec<_>>().join(" "),
            false => counted(*hits as usize, "hit"),
        };
        format!("{} at {} ({shown})", english::counted(*count, troop), points(needed.unwrap_or_default()))
    });
    let (Dice { round, side, .. }, hits) = (&dice[0], dice.iter().map(|like| like.hits as usize).sum());
    format!("Round {round}, {side}: {} from {}.", counted(hits, "hit"), throws.collect::<Vec<_>>().join(", "))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn told(battle: Battle) -> Vec<String> {
        account(&Battle { attack: 7.5, defence: 2.0, ..battle })
    }

    #[test]
    fn one_die_is_told_by_its_column_or_as_percentages() {
        let dice = vec![Dice { count: 1, sides: 6, faces: vec![4], ..Dice::default() }];
        assert_eq!(
            told(Battle { dice, column: "3:1".into(), outcome: "DR".into(), ..Battle::default() }),
            ["Strength 7.5 against 2.", "In the column 3:1, a roll of 4 (1 to 6) gives DR."]
        );
        let die = Dice { count: 1, sides: 1_000_000, needed: Some(789_473.0), faces: vec![900_000], ..Dice::default() };
        assert_eq!(
            told(Battle { dice: vec![die], ..Battle::default() })[1],
            "The attackers' chance was 78.95%, and the roll of 90% is beyond it."
        );
    }

    #[test]
    fn each_side_has_a_line_for_each_round() {
        let like = |side: &str, troop: &str, count, faces: &[u32], hits| {
            let (side, troop, faces) = (side.into(), troop.into(), faces.into());
            Dice { round: 1, side, troop, count, sides: 6, needed: Some(2.0), faces, hits }
        };
        let dice = vec![
            like("attackers", "foot", 2, &[5, 1], 1),
            like("attackers", "guns", 60, &[], 19),
            like("defenders", "foot", 1, &[2], 1),
        ];
        assert_eq!(
            told(Battle { dice, broke_off: true, ..Battle::default() })[1..],
            [
                "Round 1, attackers: 20 hits from 2 foot at 2 (5 1), 60 guns at 2 (19 hits).",
                "Round 1, defenders: 1 hit from 1 foot at 2 (2).",
                "The attackers broke off."
            ]
        );
    }
}
