//! The odds of a battle.

use daymarch_api::v1::battle::Fighter;
use daymarch_api::v1::{Battle, GetOddsResponse};
use daymarch_formats::english::listed;
use daymarch_pages::names::called;
use daymarch_pages::phrases::percent;

use super::{battles, points, section, table};

const NOT_COUNTED: &str = "Not counted: a beaten unit that must retreat, and cannot, is destroyed.";

pub fn odds(odds: &GetOddsResponse) -> Vec<String> {
    let Some(sheet) = &odds.sheet else { return outlook(odds, "") };
    [vec![matchup(sheet)], battles::sides(sheet), outlook(odds, &sheet.column)].concat()
}

/// A battle that lies ahead, in two lines.
pub(super) fn in_brief(odds: &GetOddsResponse) -> [String; 2] {
    let (ours, theirs) = (points(odds.attacker_losses), points(odds.defender_losses));
    let outlook = match odds.attacker_damage + odds.defender_damage > 0.0 {
        true => format!("Damage: {} dealt, {} taken.", points(odds.defender_damage), points(odds.attacker_damage)),
        false => {
            format!(
                "Chance to win: {}. Mean troops lost: yours {ours}, theirs {theirs}. {NOT_COUNTED}",
                percent(odds.win_chance)
            )
        }
    };
    [odds.sheet.as_ref().map(matchup).unwrap_or_default(), format!("      {outlook}")]
}

fn matchup(Battle { at, place_name, kind, attackers, defenders, .. }: &Battle) -> String {
    let titles = |side: &[Fighter]| listed(side.iter().map(|one| &one.title));
    format!("The {kind} at {}: {} against {}", called(place_name, at), titles(attackers), titles(defenders))
}

fn outlook(odds: &GetOddsResponse, column: &str) -> Vec<String> {
    let &GetOddsResponse { win_chance, draw_chance, attacker_damage, defender_damage, .. } = odds;
    let by_side = |ours, theirs| format!("{} for the attackers, {} for the defenders", points(ours), points(theirs));
    let wounds = attacker_damage + defender_damage > 0.0;
    let rows = [
        (!column.is_empty()).then(|| ("Column", column.to_owned())),
        Some(("The attackers win", percent(win_chance))),
        (draw_chance > 0.0 && !wounds).then(|| ("Neither side wins", percent(draw_chance))),
        wounds.then(|| ("Damage taken", by_side(attacker_damage, defender_damage))),
        Some(("Mean troops lost", by_side(odds.attacker_losses, odds.defender_losses))),
    ];
    let heading =
        if odds.exact { "Exact odds".into() } else { format!("Estimated from {} trial battles", odds.trials) };
    let mut lines = table(rows.into_iter().flatten().map(|(label, figure)| [label.into(), figure]));
    lines.extend((!wounds).then(|| format!("  {NOT_COUNTED}")));
    section(&heading, lines)
}
