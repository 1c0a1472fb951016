//! The odds of a battle.

use daymarch_api::v1::battle::Fighter;
use daymarch_api::v1::{Battle, GetOddsResponse};
use daymarch_pages::phrases::percent;

use super::{battles, points, section, table};

pub fn odds(odds: &GetOddsResponse) -> Vec<String> {
    let Some(sheet @ Battle { at, kind, column, .. }) = &odds.sheet else { return outlook(odds, "") };
    let ids = |side: &[Fighter]| side.iter().map(|one| one.unit.as_str()).collect::<Vec<_>>().join(", ");
    let heading = format!("The {kind} at {at}: {} against {}", ids(&sheet.attackers), ids(&sheet.defenders));
    [vec![heading], battles::sides(sheet), outlook(odds, column)].concat()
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
    section(&heading, table(rows.into_iter().flatten().map(|(label, figure)| [label.into(), figure])))
}
