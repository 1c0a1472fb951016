//! Tests of chance, as far as a faction may know of them.
//!
//! That a test was made at all can betray something hidden, and so can its odds. So a roll is told
//! only where its outcome has shown that there was one.

use std::collections::{BTreeMap, BTreeSet};

use daymarch_api::internal::Roll;
use daymarch_api::v1::{self, EventKind};
use daymarch_engine::mechanics::flanking::Flanking;
use daymarch_engine::mechanics::neutrals::Neutrals;
use daymarch_engine::mechanics::pursuit::Pursuit;
use daymarch_engine::mechanics::retreat::Retreat;
use daymarch_engine::mechanics::rout::Rout;
use daymarch_engine::model::{Battle, CERTAIN, MILLION, Purpose};
use daymarch_engine::{Event, Fact, FactionId, Id, Lens, Place, RuleId, World};
use daymarch_formats::wording::Worded;

use super::faction_id;

/// Who is told what of one phase's rolls. `world` is the one before the phase.
pub fn rolls(world: &World, rolls: &[Roll], events: &[Event]) -> Vec<Told> {
    let mut battles = Battles::new();
    for event in events {
        if let Fact::Fought(battle) = &event.fact {
            battles.entry(battle.at).or_default().push((battle, &event.rule));
        }
    }
    rolls.iter().filter_map(|roll| tell(world, roll, &battles)).collect()
}

/// A phase's battles by place, each with its clause.
type Battles<'e> = BTreeMap<Place, Vec<(&'e Battle, &'e RuleId)>>;

/// Who is told, and what.
type Told = (BTreeSet<FactionId>, v1::Event);

fn tell(world: &World, roll: &Roll, battles: &Battles<'_>) -> Option<Told> {
    let (rules, passed) = (world.rules(), roll.rolled < roll.needed);
    let (odds, secret) = (Some(roll.needed), None);
    let (rule, needed, outcome) = match Purpose::from_word(&roll.purpose)? {
        Purpose::Battle => return of_battle(world, roll, battles),
        Purpose::Neutrals => return of_neutrals(world, roll),
        // It would show its winner what the enemy had ordered.
        Purpose::Swap => return None,
        Purpose::Spell => (None, odds, if passed { "its spell works" } else { "its spell fails" }),
        // A commander who dares may never learn of the armies on his flanks. The odds depend on their strength.
        Purpose::Flank if passed => return None,
        Purpose::Flank => (Some(&rules.get::<Flanking>()?.rule), secret, "it will not march between foreign forces"),
        Purpose::Evade | Purpose::Rally | Purpose::Harry if !passed => return None,
        // The test is made only if the target has moved.
        Purpose::Evade => (Some(&rules.get::<Pursuit>()?.chase_rule), odds, "its target throws it off"),
        // The test is made only if an enemy is near, seen or not.
        Purpose::Rally => (Some(&rules.get::<Rout>()?.rule), odds, "it attacks, though it is routing"),
        // The test is made only if the enemy has more cavalry, and the odds say how much more.
        Purpose::Harry => (Some(&rules.get::<Retreat>()?.harry_rule), secret, "cavalry harries its retreat"),
    };
    let slot = world.find_unit(&Id::new(&roll.subject))?;
    let (unit, title) = (world.unit(slot), Lens::truth(world).title(slot).words());
    let event = event(world, roll, rule, CERTAIN, needed, (&title, outcome));
    let event = v1::Event { unit: unit.id.to_string(), faction: faction_id(world, unit.faction), ..event };
    Some(([unit.faction].into(), event))
}

/// The odds follow from the forces, which both sides have seen.
fn of_battle(world: &World, roll: &Roll, battles: &Battles<'_>) -> Option<Told> {
    let place = world.board().find(&roll.subject)?;
    let is_decided_by_it =
        |battle: &Battle| matches!(&battle.account.dice[..], [die] if die.faces == [roll.rolled + 1]);
    let (battle, rule) = battles.get(&place)?.iter().find(|(battle, _)| is_decided_by_it(battle))?;
    let name = world.board().name(place);
    let outcome = if roll.rolled < roll.needed { "the attackers win" } else { "the defenders win" };
    let subject = format!("The battle at {}", world.board().title(place));
    let event = event(world, roll, Some(rule), MILLION, Some(roll.needed), (&subject, outcome));
    let sides = battle.fighters().map(|fighter| world.unit(fighter.unit).faction).collect();
    Some((sides, v1::Event { places: vec![name.into()], ..event }))
}

/// Those who stand in a place have met its neutrals. The log gives a plain die's sides as what it needs.
fn of_neutrals(world: &World, roll: &Roll) -> Option<Told> {
    let (place, rules) = (world.board().find(&roll.subject)?, world.rules().get::<Neutrals>()?);
    let present: BTreeSet<_> = world.standing(place).map(|unit| world.unit(unit).faction).collect();
    let is_contested = present.iter().any(|a| present.iter().any(|b| world.are_enemies(*a, *b)));
    let outcome = match (roll.attempt, is_contested, roll.rolled) {
        (1.., ..) => "that is the most troops that beating them costs",
        (_, true, 0) => "they join the attackers",
        (_, true, 1) => "they join the defenders",
        (_, true, _) => "they keep out of it",
        (_, false, 0) => "they turn the invaders back",
        (_, false, 1) => "they fight",
        (_, false, _) => "they disband",
    };
    let (name, rule) = (world.board().name(place), if is_contested { &rules.meeting_rule } else { &rules.rule });
    let subject = format!("The neutrals of {}", world.board().title(place));
    let event = event(world, roll, Some(rule), roll.needed, None, (&subject, outcome));
    Some((present, v1::Event { places: vec![name.into()], ..event }))
}

fn event(
    world: &World,
    Roll { purpose, rolled, .. }: &Roll,
    rule: Option<&RuleId>,
    sides: u32,
    needed: Option<u32>,
    (subject, outcome): (&str, &str),
) -> v1::Event {
    let against = needed.map(|needed| {
        let side = if *rolled < needed { "below" } else { "not below" };
        format!(", {side} {needed}")
    });
    v1::Event {
        kind: EventKind::Rolled.into(),
        turn: world.turn(),
        message: format!(
            "{subject}: a roll of {rolled} (0 to {}){}: {outcome}.",
            sides - 1,
            against.unwrap_or_default()
        ),
        rule: rule.map(RuleId::to_string).unwrap_or_default(),
        roll: Some(v1::Roll { purpose: purpose.clone(), sides, rolled: *rolled, needed }),
        ..Default::default()
    }
}
