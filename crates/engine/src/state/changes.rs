//! Where a world differs from an earlier one, whatever the facts between them were.
//!
//! What the two share is not read, so the cost follows what changed. Worlds that share nothing,
//! such as one that was restored from a snapshot, are compared whole.

use std::collections::BTreeSet;
use std::sync::Arc;

use imbl::ordmap::DiffItem;
use imbl::{OrdMap, OrdSet, ordset};

use super::knowledge::Knowledge;
use super::lens::Lens;
use super::world::{SparseState, World};
use crate::model::{Board, FactionId, Place, UnitId};

/// Candidates for what looks different in the later world: all that does, and little else.
///
/// They come from the truth, so show none without comparing what a [`Lens`] makes of it.
pub struct Changes<'w> {
    before: &'w World,
    after: &'w World,
    new_rules: bool,
    units: BTreeSet<UnitId>,
    places: BTreeSet<Place>,
    factions: Vec<FactionId>,
    /// The factions whose every unit may have another allowance.
    rosters: BTreeSet<FactionId>,
}

impl<'w> Changes<'w> {
    /// `after` must have come of `before`.
    pub fn between(before: &'w World, after: &'w World) -> Self {
        let SparseState {
            leaders,
            exits: _,
            stocks,
            notes,
            chart: _,
            held_back,
            standing,
            shares,
            losses,
            due,
            waiting,
            aliases: _,
        } = &after.sparse;
        let mut units: BTreeSet<_> = after.units.changed_since(&before.units).map(|at| UnitId(at as u32)).collect();
        let is_renamed = |unit: &UnitId| before.has_slot(*unit) && before.unit(*unit).id != after.unit(*unit).id;
        let renamed: Vec<_> = units.iter().copied().filter(is_renamed).collect();
        if !renamed.is_empty() {
            // These may name one of them.
            units.extend(renamed.into_iter().flat_map(|unit| after.cargo(unit)));
            units.extend(leaders.keys().chain(standing.keys()));
        }
        units.extend(changed_keys(&before.sparse.leaders, leaders));
        units.extend(changed_keys(&before.sparse.standing, standing));
        units.extend(changed_keys(&before.sparse.losses, losses));
        let fields = changed_keys(&before.sparse.waiting.0, &waiting.0);
        let battles = fields.flat_map(|place| [before, after].map(|world| world.waiting_at(place))).flatten();
        units.extend(battles.flat_map(|battle| &battle.locked));
        units.extend(changed_keys(&before.this_turn.halts, &after.this_turn.halts));
        units.extend(changed_keys(&before.this_turn.tallies, &after.this_turn.tallies).map(|(unit, _)| unit));
        // A leader shows its group's points.
        let heads = units.iter().flat_map(|unit| before.sparse.leaders.get(unit).into_iter().chain(leaders.get(unit)));
        units.extend(heads.copied().collect::<Vec<_>>());

        let mut places: BTreeSet<_> = after.owners.changed_since(&before.owners).map(|at| Place(at as u32)).collect();
        places.extend(changed_keys(&before.sparse.stocks, stocks).map(|(place, _)| place));
        places.extend(changed_keys(&before.sparse.notes, notes));
        if !Arc::ptr_eq(&before.sparse.held_back, held_back) {
            places
                .extend(held_back.without(&before.sparse.held_back).chain(before.sparse.held_back.without(held_back)));
        }
        if !std::ptr::eq(before.board(), after.board()) {
            places.extend(reshaped(before.board(), after.board()));
        }

        let mut factions: BTreeSet<_> =
            after.factions.changed_since(&before.factions).map(|at| FactionId(at as u16)).collect();
        let spenders = changed_keys(&before.this_turn.orders_used, &after.this_turn.orders_used);
        let mut rosters: BTreeSet<_> = factions.iter().copied().chain(spenders).collect();
        if before.seasons() != after.seasons() {
            rosters.extend(after.factions());
        } else if after.rules().features.attacks_end_moves.is_some() {
            rosters.extend(changed_firsts(&before.this_turn.attacked, &after.this_turn.attacked));
        }
        if before.sparse.due.len() != due.len() {
            factions.extend(before.sparse.due.values().map(|due| due.unit.faction));
        }
        factions.extend(changed_firsts(&before.sparse.shares, shares));
        let new_rules = !std::ptr::eq(before.rules(), after.rules()) && before.rules().source != after.rules().source;
        Self { before, after, new_rules, units, places, factions: factions.into_iter().collect(), rosters }
    }

    /// The two worlds as a faction knows them. It must be in both.
    pub fn lenses(&self, viewer: Option<FactionId>) -> (Lens<'w>, Lens<'w>) {
        (Lens::new(self.before, viewer), Lens::new(self.after, viewer))
    }

    /// Whether the ruleset has been revised, after which anything may look different.
    pub fn new_rules(&self) -> bool {
        self.new_rules
    }

    pub fn factions(&self) -> Vec<FactionId> {
        if self.new_rules { self.after.factions().collect() } else { self.factions.clone() }
    }

    /// Of the units that the viewer saw before or sees now.
    pub fn units(&self, viewer: Option<FactionId>) -> BTreeSet<UnitId> {
        let (before, after) = self.lenses(viewer);
        if self.new_rules {
            return before.units().into_iter().chain(after.units()).collect();
        }
        let mut noticed = Vec::new();
        if let Some((old, new)) = self.learning(viewer) {
            noticed.extend(sight_changes(old, new).flat_map(|place| self.after.standing(place)));
            if !std::ptr::eq(old.spotted(), new.spotted()) {
                noticed.extend(old.spotted().iter().chain(new.spotted()));
            }
            if !Arc::ptr_eq(&old.briefed, &new.briefed) {
                noticed.extend(old.briefed.iter().chain(&*new.briefed));
            }
        }
        let privy = self.rosters.iter().filter(|faction| after.is_privy_to(**faction));
        let rosters = privy.flat_map(|faction| self.after.units_of(*faction));
        let was_seen = |unit: UnitId| self.before.has_slot(unit) && before.sees_unit(unit);
        let candidates = self.units.iter().copied().chain(noticed).chain(rosters);
        candidates.filter(|unit| was_seen(*unit) || after.sees_unit(*unit)).collect()
    }

    /// Of the places that the viewer knows now. None is ever forgotten.
    pub fn places(&self, viewer: Option<FactionId>) -> BTreeSet<Place> {
        let after = Lens::new(self.after, viewer);
        if self.new_rules {
            return after.known_places().collect();
        }
        let mut noticed = Vec::new();
        if let Some((old, new)) = self.learning(viewer) {
            noticed.extend(sight_changes(old, new));
            noticed.extend(changed_keys(&old.old_owners, &new.old_owners));
            noticed.extend(changed_keys(&old.old_ground.terrain, &new.old_ground.terrain));
            noticed.extend(changed_keys(&old.old_ground.edges, &new.old_ground.edges).map(|(place, _)| place));
            for word in changed_keys(&old.last_seen.0, &new.last_seen.0) {
                let is_redated = |place: &Place| old.last_seen.turn(*place) != new.last_seen.turn(*place);
                noticed.extend((word * 64..=word * 64 + 63).map(Place).filter(is_redated));
            }
            // A place shows its roads and rivers to the neighbours that are known.
            for place in new.explored.without(&old.explored) {
                noticed.extend(after.board().neighbours(place).chain([place]));
            }
        }
        self.places.iter().copied().chain(noticed).filter(|place| after.knows(*place)).collect()
    }

    /// What the viewer knew and knows, unless that is the same.
    fn learning(&self, viewer: Option<FactionId>) -> Option<(&'w Knowledge, &'w Knowledge)> {
        let index = viewer.filter(|_| self.after.has_fog())?.index();
        let (old, new) = (&self.before.knowledge[index], &self.after.knowledge[index]);
        (!Arc::ptr_eq(old, new)).then_some((old, new))
    }
}

/// The places that have come into sight, or gone out of it.
fn sight_changes(old: &Knowledge, new: &Knowledge) -> impl Iterator<Item = Place> {
    new.visible.without(&old.visible).chain(old.visible.without(&new.visible))
}

/// The places that have other terrain, roads or rivers, and the territories that differ in anything.
fn reshaped(before: &Board, after: &Board) -> impl Iterator<Item = Place> {
    let terrain = after.places().filter(|place| {
        (before.terrain(*place), before.territory(*place)) != (after.terrain(*place), after.territory(*place))
    });
    let edges = before.edges().chain(after.edges());
    let relaid = edges.filter(|(a, b, _)| before.link(*a, *b).map(|l| l.edge) != after.link(*a, *b).map(|l| l.edge));
    terrain.chain(relaid.flat_map(|(a, b, _)| [a, b]))
}

fn changed_keys<K: Ord + Copy, V: PartialEq>(before: &OrdMap<K, V>, after: &OrdMap<K, V>) -> impl Iterator<Item = K> {
    before.diff(after).map(|item| match item {
        DiffItem::Add(key, _) | DiffItem::Remove(key, _) | DiffItem::Update { new: (key, _), .. } => *key,
    })
}

fn changed_firsts<A: Ord + Copy, B: Ord>(before: &OrdSet<(A, B)>, after: &OrdSet<(A, B)>) -> impl Iterator<Item = A> {
    before.diff(after).map(|(ordset::DiffItem::Add((first, _)) | ordset::DiffItem::Remove((first, _)))| *first)
}
