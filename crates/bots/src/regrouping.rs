//! Joining like units, and splitting off the part that a task needs.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use daymarch_engine::mechanics::changes::fixed_traits;
use daymarch_engine::mechanics::flight::Flight;
use daymarch_engine::mechanics::regrouping::{MERGE, SPLIT};
use daymarch_engine::model::{Tags, Troop, Troops};
use daymarch_engine::play::Profile;
use daymarch_engine::{Id, Points, Unit, UnitId};

use crate::draft::Draft;
use crate::fitness::must_go_home;
use crate::kind::{Kind, Role, worth};

const LONG_ID: usize = 12;

/// Frees aircraft from the armies that would slow them, and joins the units in each place that have one role and speed.
/// Aircraft on a deck join their ship, so that it cannot sail without them.
pub fn muster(draft: &mut Draft) {
    if draft.world().rules().movement.indivisible {
        return;
    }
    for unit in draft.free_units() {
        let kind = draft.kind(unit);
        let flies =
            |line: &_| Kind::of_troops(draft.lens(), draft.faction, Troops::from_iter([*line])).role == Role::Wing;
        let aircraft: Troops = kind.troops.iter().filter(flies).collect();
        if kind.role == Role::Army && !aircraft.is_empty() {
            split(draft, unit, &aircraft);
        }
    }

    let mut units = draft.free_units();
    let rules = draft.world().rules();
    let (fixed, winged) = (fixed_traits(rules), rules.get::<Flight>().map_or(Tags::NONE, |flight| flight.tag));
    units.retain(|unit| !draft.world().unit(*unit).traits.meets(fixed) && !must_go_home(draft.world(), *unit));
    // Short ids stay with the main body, so that those of its parts do not grow without end. In a sealed turn only the
    // host's own troops can be split off, so there the largest is the host unless its id is long.
    let short = if rules.turn.mode.is_live() { 0 } else { LONG_ID };
    units.sort_by_cached_key(|unit| {
        let Unit { id, name, troops, .. } = draft.world().unit(*unit);
        (name.is_none(), id.as_str().len().max(short), Reverse(troops.size()))
    });
    let (mut hosts, mut on_deck) = (BTreeMap::new(), Vec::new());
    for unit in units {
        let (kind, at) = (draft.kind(unit), draft.at(unit));
        if kind.role == Role::Wing && !kind.can_stay(draft.lens(), at) {
            on_deck.push(unit);
            continue;
        }
        let host = *hosts
            .entry((
                at,
                kind.role,
                kind.allowance,
                kind.tags & winged,
                kind.troops.elements(&draft.world().rules().vocabulary),
            ))
            .or_insert(unit);
        if host != unit {
            merge(draft, host, unit);
        }
    }
    for wing in on_deck {
        let is_ship = |unit: &UnitId| draft.kind(*unit).role == Role::Warship;
        if let [ship] = draft.free_at(draft.at(wing)).into_iter().filter(is_ship).collect::<Vec<_>>()[..] {
            merge(draft, ship, wing);
        }
    }
}

fn merge(draft: &mut Draft, host: UnitId, guest: UnitId) {
    let troops = draft.world().unit(guest).troops.clone();
    if draft.command(host, MERGE.with("other", draft.unit_ref(guest))) && !draft.world().rules().turn.mode.is_live() {
        let absorbed = draft.absorbed.entry(host).or_default();
        *absorbed = absorbed.plus(&troops);
    }
}

fn split(draft: &mut Draft, unit: UnitId, part: &Troops) -> Option<UnitId> {
    let (world, absorbed) = (draft.world(), draft.absorbed.get(&unit).cloned().unwrap_or_default());
    let own = world.unit(unit).troops.minus(&absorbed);
    let is_fixed = Profile::of(world, unit).allowance == Points::ZERO
        || world.unit(unit).traits.meets(fixed_traits(world.rules()));
    if world.rules().movement.indivisible || is_fixed || !part.minus(&own).is_empty() || own.minus(part).is_empty() {
        return None;
    }
    let is_new =
        |suffix: &String| !world.is_taken(draft.faction, &Id::new(&format!("{}-{suffix}", world.unit(unit).id)));
    let (slot, suffix) =
        (world.next_slot(), ('a'..='z').map(|letter| format!("{letter}{}", world.turn())).find(is_new)?);
    let order = SPLIT.with("suffix", suffix).with("troops", part.named(&world.rules().vocabulary));
    (draft.command(unit, order) && draft.world().has_slot(slot)).then_some(slot)
}

/// The cheapest part of a unit that has `wanted` of some figure, or else the whole unit.
pub fn at_least(draft: &mut Draft, unit: UnitId, wanted: u64, figure: impl Fn(&Troop) -> u32) -> UnitId {
    let part = pick(draft, unit, wanted, &figure, u64::div_ceil, |troop| worth(troop).into());
    split(draft, unit, &part).unwrap_or(unit)
}

/// The strongest troops of a unit that fit into some room, if any do.
pub fn that_fit(draft: &Draft, unit: UnitId, room: u64) -> Troops {
    match draft.total(unit, |troop| troop.weight) <= room {
        true => draft.world().unit(unit).troops.clone(),
        false => pick(draft, unit, room, |troop| troop.weight, |a, b| a / b, |troop| -i64::from(troop.attack)),
    }
}

/// A unit of just these troops: the unit itself, or a part that is split off.
pub fn detach(draft: &mut Draft, unit: UnitId, part: &Troops) -> Option<UnitId> {
    if *part == draft.world().unit(unit).troops { Some(unit) } else { split(draft, unit, part) }
}

/// Troops in the sequence of their `rank`, up to an `amount` of some figure. `divide` rounds up or down.
fn pick(
    draft: &Draft,
    unit: UnitId,
    mut amount: u64,
    figure: impl Fn(&Troop) -> u32,
    divide: fn(u64, u64) -> u64,
    rank: impl Fn(&Troop) -> i64,
) -> Troops {
    let vocabulary = &draft.world().rules().vocabulary;
    let mut lines: Vec<_> = draft.world().unit(unit).troops.iter().collect();
    lines.retain(|(troop, _)| figure(vocabulary.troop(*troop)) > 0);
    lines.sort_by_key(|(troop, _)| rank(vocabulary.troop(*troop)));
    let picked = lines.into_iter().map(|(troop, count)| {
        let each = u64::from(figure(vocabulary.troop(troop)));
        let taken = divide(amount, each).min(count.into());
        amount = amount.saturating_sub(taken * each);
        (troop, taken as u32)
    });
    picked.collect()
}
