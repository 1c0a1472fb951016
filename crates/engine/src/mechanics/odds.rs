//! The odds of a battle in any game. It is no mechanic, but knows the triggers.

use super::attack::{ATTACK, Attack, has_target, is_armed};
use super::prelude::*;

/// A battle that is only thought of.
#[derive(Clone, Debug)]
pub struct Matchup {
    /// There is one at least, and all are of one faction.
    pub attackers: Vec<UnitId>,
    pub at: Place,
    /// The troops after whose loss the attackers give up.
    pub break_off: Option<u64>,
}

causes! {
    enum Why {
        NoBattles = "This game has no battles.",
    }
}

/// The odds of some units against the enemies that are seen at a place, as if they fought now, however far apart they
/// are. Where dice decide, the battle is tried `most_trials` times at most.
pub fn odds(lens: Lens<'_>, matchup: &Matchup, most_trials: u32) -> Result<Odds, Refusal> {
    let is_cargo = |unit: &UnitId| lens.world().unit(*unit).carrier.is_some();
    let is_started = |kind: &BattleKind| {
        lens.rules().features.started.contains(kind)
            && (*kind != BattleKind::Assault || matchup.attackers.iter().all(is_cargo))
    };
    let kinds = [BattleKind::Assault, BattleKind::Attack, BattleKind::Encounter, BattleKind::Skirmish];
    odds_of(lens, kinds.into_iter().find(is_started).ok_or_else(|| no_battles(lens))?, matchup, most_trials)
}

fn no_battles(lens: Lens<'_>) -> Refusal {
    lens.refusal(Reason::NotInRuleset, &RuleId::ORDERS, Why::NoBattles)
}

/// The same for a given kind of battle.
pub fn odds_of(lens: Lens<'_>, kind: BattleKind, matchup: &Matchup, most_trials: u32) -> Result<Odds, Refusal> {
    let (Matchup { attackers, at, break_off }, rules, no_battles) = (matchup, lens.rules(), || no_battles(lens));
    let mut engagement = match kind {
        BattleKind::Attack => rules.get::<Attack>().ok_or_else(|| lens.lacks(ATTACK))?.engagement(lens, attackers, *at),
        _ => {
            let rule = &resolver(rules, kind).ok_or_else(no_battles)?.terms().rule;
            let defenders = lens.enemies_at(lens.world().unit(attackers[0]).faction, *at).collect();
            Engagement::new(*at, kind, attackers.clone(), defenders, rule)
        }
    };
    // The true ids of foreign units would tell which of them were built or split off first.
    (engagement.defenders, engagement.break_off) = (lens.by_id(engagement.defenders), *break_off);
    if kind == BattleKind::Attack {
        is_armed(lens, &engagement)?;
    }
    has_target(lens, &engagement)?;
    Ok(Odds::of(lens, &engagement, resolver(rules, engagement.kind).ok_or_else(no_battles)?, most_trials))
}
