//! Battles as their sides are told of them (ALL-9), and their odds.

use std::collections::{BTreeMap, BTreeSet};

use daymarch_api::v1;
use daymarch_engine::mechanics::odds::{self, Matchup};
use daymarch_engine::model::{Battle, Cast, Fighter, Modifier, Side};
use daymarch_engine::play::Odds;
use daymarch_engine::{Lens, Refusal, RuleId};
use daymarch_formats::english;
use daymarch_formats::wording::Worded;

use super::previews::own_unit;
use super::{faction_id, troops};
use crate::orders::reference;

/// Enough for an estimated chance to be right within about a point.
pub(super) const MOST_TRIALS: u32 = 10_000;
/// The most units that one sentence names.
const MOST_NAMED: usize = 6;

fn whole(hundredths: u64) -> f64 {
    hundredths as f64 / 100.0
}

pub fn battle(lens: Lens<'_>, battle: &Battle, rule: &RuleId) -> v1::Battle {
    let (world, account) = (lens.world(), &battle.account);
    let side = |side: &[Fighter]| {
        let mut sorted: Vec<_> = side.iter().collect();
        // The engine's sequence follows the true ids. The faction that leads the side stays first.
        if side.iter().any(|one| lens.alias(one.unit).is_some()) {
            let owner = |one: &Fighter| world.unit(one.unit).faction;
            sorted.sort_by_key(|one| (owner(one) != owner(&side[0]), lens.id(one.unit)));
        }
        sorted.into_iter().map(|one| fighter(lens, one)).collect()
    };
    let rounds =
        account.rounds.iter().map(|round| v1::battle::Round { attacker: round.attacker, defender: round.defender });
    v1::Battle {
        at: world.board().name(battle.at).into(),
        result: if battle.winners().is_empty() { v1::BattleResult::Draw } else { v1::BattleResult::Victory }.into(),
        winner: battle
            .winners()
            .first()
            .map(|first| faction_id(world, world.unit(first.unit).faction))
            .unwrap_or_default(),
        turn: world.turn(),
        kind: battle.kind.word().into(),
        rule: rule.to_string(),
        attackers: side(&battle.attackers),
        defenders: side(&battle.defenders),
        rounds: rounds.collect(),
        resolver: account.resolver.to_string(),
        attack: whole(battle.strength(Side::Attackers)),
        defence: whole(battle.strength(Side::Defenders)),
        dice: account.dice.iter().map(|cast| dice(lens, cast)).collect(),
        column: account.column.to_string(),
        outcome: account.result.to_string(),
        broke_off: account.broke_off,
        place_name: world.board().territory(battle.at).map(|territory| territory.name.clone()).unwrap_or_default(),
    }
}

fn fighter(lens: Lens<'_>, fighter: &Fighter) -> v1::battle::Fighter {
    let world = lens.world();
    let modifier = |Modifier { kind, rule, percent }: &Modifier| v1::battle::Modifier {
        kind: kind.word().into(),
        rule: rule.to_string(),
        percent: *percent,
    };
    v1::battle::Fighter {
        unit: lens.id(fighter.unit).to_string(),
        faction: faction_id(world, world.unit(fighter.unit).faction),
        troops: troops(world, &fighter.troops),
        lost: troops(world, &fighter.lost),
        strength: whole(fighter.strength),
        modifiers: fighter.modifiers.iter().map(modifier).collect(),
        damage: fighter.wound.map_or(0, |wound| wound.damage),
        health: fighter.wound.map(|wound| wound.left),
        destroyed: fighter.destroyed,
        title: lens.title_with(fighter.unit, &fighter.troops).words(),
        full_health: fighter.wound.map_or(0, |wound| lens.rules().full_health(wound.left)),
        faction_name: world.faction(world.unit(fighter.unit).faction).name.clone(),
        alias: String::new(),
    }
}

fn dice(lens: Lens<'_>, cast: &Cast) -> v1::battle::Dice {
    let &Cast { round, by, count, sides, needed, hits, .. } = cast;
    let by = by.map(|(side, troop)| (side.word().into(), lens.rules().vocabulary.troop(troop).word.clone()));
    let (side, troop) = by.unwrap_or_default();
    v1::battle::Dice { round, side, troop, count, sides, needed: needed.map(whole), faces: cast.faces.clone(), hits }
}

/// The name, or else the id.
fn called<'n>(name: &'n str, id: &'n str) -> &'n str {
    if name.is_empty() { id } else { name }
}

/// The faction that leads a side.
fn leader(side: &[v1::battle::Fighter]) -> &str {
    side.first().map_or("", |first| called(&first.faction_name, &first.faction))
}

/// `for 7, leaving 13 of 20`, if the fighter was wounded.
fn blow(fighter: &v1::battle::Fighter) -> Option<String> {
    let fate = match fighter.health? {
        0 => "destroying it".to_owned(),
        left => format!("leaving {left} of {}", fighter.full_health),
    };
    Some(format!("for {}, {fate}", fighter.damage))
}

/// Who won a battle, or where battles wound who hit whom, with no full stop.
pub fn result(battle: &v1::Battle) -> String {
    let v1::Battle { winner, attackers, defenders, .. } = battle;
    let (kind, at) = (battle.kind.replace('-', " "), called(&battle.place_name, &battle.at));
    let (ours, theirs) = (leader(attackers), leader(defenders));
    if let [target] = &defenders[..]
        && let Some(blow) = blow(target)
    {
        let by = english::abridged(&Vec::from_iter(attackers.iter().map(|one| &one.title)), MOST_NAMED);
        format!("{by} hit {} at {at} {blow}", target.title)
    } else if winner.is_empty() {
        format!("Neither {ours} nor {theirs} won the {kind} at {at}")
    } else if attackers.first().is_some_and(|first| first.faction == *winner) {
        format!("{ours} beat {theirs} in the {kind} at {at}")
    } else {
        format!("{theirs} beat off {ours} in the {kind} at {at}")
    }
}

/// A battle's result, and what it cost.
pub(super) fn summary(battle: &v1::Battle) -> String {
    let (mut sentences, sides) = (vec![result(battle)], [&battle.attackers, &battle.defenders]);
    if battle.defenders.iter().any(|one| one.health.is_some()) {
        let answer = |one: &v1::battle::Fighter| Some(format!("The answer hit {} {}", one.title, blow(one)?));
        sentences.extend(battle.attackers.iter().filter_map(answer));
        let trapped = sides.into_iter().flatten().filter(|one| found_no_retreat(one));
        sentences.extend(trapped.map(|one| format!("{} was then lost for want of a retreat", one.title)));
    } else {
        sentences.push(match sides.map(|side| toll(side)) {
            [None, None] => "Neither side lost any troops".into(),
            [Some(only), None] | [None, Some(only)] => format!("{only}, and the other side nothing"),
            [Some(ours), Some(theirs)] => format!("{ours}, and {theirs}"),
        });
        let gone: Vec<_> = sides.into_iter().flatten().filter(|one| one.destroyed).map(|one| &one.title).collect();
        let were = if gone.len() == 1 { "was" } else { "were" };
        sentences.extend(gone.first().map(|_| format!("{} {were} destroyed", english::abridged(&gone, MOST_NAMED))));
    }
    sentences.join(". ") + "."
}

/// Whether a fighter outlived the fighting, and was destroyed after it. Its `lost` leaves out those last troops.
pub fn found_no_retreat(fighter: &v1::battle::Fighter) -> bool {
    fighter.destroyed && fighter.lost != fighter.troops && fighter.health != Some(0)
}

/// `France lost 2 of 14 troops`, unless it lost none.
fn toll(side: &[v1::battle::Fighter]) -> Option<String> {
    let size = |troops: &BTreeMap<String, u32>| troops.values().copied().map(u64::from).sum::<u64>();
    let had = side.iter().map(|one| size(&one.troops)).sum();
    let lost: u64 = side.iter().map(|one| size(if one.destroyed { &one.troops } else { &one.lost })).sum();
    let kinds: BTreeSet<_> = side.iter().flat_map(|one| one.troops.keys()).collect();
    let word = kinds.first().filter(|_| kinds.len() == 1).map_or("troop", |only| only.as_str());
    let after = match lost - side.iter().map(|one| size(&one.lost)).sum::<u64>().min(lost) {
        0 => String::new(),
        trapped if trapped == lost => " for want of a retreat".into(),
        trapped => format!(" ({trapped} of them for want of a retreat)"),
    };
    (lost > 0).then(|| format!("{} lost {lost} of {}{after}", leader(side), english::counted(had, word)))
}

/// The odds, as both the combat service and the offline command answer them.
pub fn odds(caller: Lens<'_>, asked: &v1::GetOddsRequest) -> Result<v1::GetOddsResponse, Refusal> {
    let (lens, unit) = own_unit(caller, &asked.unit)?;
    let mut attackers = vec![unit];
    let mut joined = BTreeSet::from([unit]);
    for partner in &asked.with {
        attackers.extend(Some(lens.own_unit(&reference(partner)?)?).filter(|partner| joined.insert(*partner)));
    }
    let (at, break_off) =
        (lens.find_place(&reference(&asked.at)?)?, Some(asked.break_off.into()).filter(|most| *most > 0));
    Ok(chances(lens, &odds::odds(lens, &Matchup { attackers, at, break_off }, MOST_TRIALS)?))
}

pub(super) fn chances(lens: Lens<'_>, odds: &Odds) -> v1::GetOddsResponse {
    let mean = |total: u128| total as f64 / odds.weight as f64;
    v1::GetOddsResponse {
        trials: odds.trials,
        win_chance: mean(odds.wins.into()),
        attacker_losses: mean(odds.losses[0]),
        defender_losses: mean(odds.losses[1]),
        exact: odds.is_exact,
        draw_chance: mean(odds.draws.into()),
        attacker_damage: mean(odds.damage[0]),
        defender_damage: mean(odds.damage[1]),
        sheet: Some(sheet(lens, &odds.sheet, &RuleId::default())),
    }
}

/// A battle that has not been fought.
pub(super) fn sheet(lens: Lens<'_>, sheet: &Battle, rule: &RuleId) -> v1::Battle {
    v1::Battle { result: v1::BattleResult::Unspecified.into(), ..battle(lens, sheet, rule) }
}
