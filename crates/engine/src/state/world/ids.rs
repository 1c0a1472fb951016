//! Units' ids: finding them, changing them, and whose play can make which.
//!
//! A split of `12` makes `12-SUFFIX`, and a build `FACTION-TURN-N`. Under fog no unit may have an id that another
//! faction could make, or that faction would learn of the unit by trying.

use super::World;
use crate::model::{FactionId, Id, Unit, UnitId};

/// How a faction could come to make an id.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Claim {
    /// By splitting this unit, or a part of it.
    Split(UnitId),
    /// By a build, or by splitting what it has built.
    Build(FactionId),
}

impl World {
    /// The unit that has this id, or had it when it was destroyed.
    pub fn find_unit(&self, id: &Id) -> Option<UnitId> {
        let (first, abridged) = (&self.setting.first_units, id.abridged());
        let from = first.partition_point(|(other, _)| *other < abridged);
        let alike = match &first[from..] {
            [_, (next, _), ..] if *next == abridged => first[from..].partition_point(|(other, _)| *other == abridged),
            [(only, _), ..] => usize::from(*only == abridged),
            [] => 0,
        };
        let found = first[from..from + alike].binary_search_by(|(_, unit)| self.first_id(*unit).cmp(id));
        let found = found.ok().map(|at| first[from + at].1).filter(|unit| self.has_first_id(*unit));
        found.or_else(|| self.indexes.later_units.get(id).copied())
    }

    /// Sorts units by their true ids, the only sequence that an outcome may depend on.
    pub fn by_id(&self, units: impl IntoIterator<Item = UnitId>) -> Vec<UnitId> {
        let mut units: Vec<_> = units.into_iter().collect();
        units.sort_by_cached_key(|unit| self.unit(*unit).id.sort_key());
        units
    }

    /// Whether a faction cannot give this id to a new unit. Under fog only its own units count.
    pub fn is_taken(&self, faction: FactionId, id: &Id) -> bool {
        self.bearer(id).is_some_and(|unit| !self.has_fog() || unit.faction == faction)
    }

    /// The unit that has this id, had it, or is due to arrive with it.
    pub fn bearer(&self, id: &Id) -> Option<&Unit> {
        self.find_unit(id).map(|unit| self.unit(unit)).or_else(|| self.sparse.due.get(id).map(|due| &due.unit))
    }

    /// The first `FACTION-TURN-N` that is free. Numbers are given out in sequence, so doubling and halving find it.
    pub(crate) fn next_id(&self, faction: FactionId, is_taken: impl Fn(&Id) -> bool) -> Id {
        let prefix = self.build_prefix(faction);
        let id = |number: u64| Id::new(&format!("{prefix}-{}-{number}", self.turn));
        let (mut taken, mut free) = (0, 1);
        while is_taken(&id(free)) {
            (taken, free) = (free, 2 * free);
        }
        while free - taken > 1 {
            let middle = u64::midpoint(taken, free);
            *(if is_taken(&id(middle)) { &mut taken } else { &mut free }) = middle;
        }
        id(free)
    }

    /// A new id for a unit of this faction, which no unit has.
    pub(crate) fn spare_id(&self, faction: FactionId) -> Id {
        self.next_id(faction, |id| self.bearer(id).is_some())
    }

    /// What a faction's builds begin with. A long id would leave no room for the rest, or for the unit's parts.
    pub fn build_prefix(&self, faction: FactionId) -> Id {
        match &self.faction(faction).id {
            id if id.as_str().chars().count() <= Id::MAX_CHARS / 2 => id.clone(),
            _ => Id::new(&format!("faction{}", faction.index() + 1)),
        }
    }

    /// The faction whose builds have ids like this one.
    pub(crate) fn builder(&self, id: &Id) -> Option<FactionId> {
        let (folded, is_number) = (id.folded(), |word: &str| word.parse::<u64>().is_ok());
        let mut words = folded.rsplitn(3, '-');
        let (number, turn, prefix) = (words.next()?, words.next()?, words.next()?);
        let numbered = prefix.strip_prefix("faction").and_then(|nth| nth.parse::<usize>().ok()?.checked_sub(1));
        let prefix = Id::new(prefix);
        let candidates = self.find_faction(&prefix).into_iter().chain(numbered.and_then(|at| self.factions().nth(at)));
        candidates
            .filter(|_| is_number(turn) && is_number(number))
            .find(|faction| self.build_prefix(*faction) == prefix)
    }

    /// How another faction could make the id of one of this faction's units. Without fog that would betray nothing.
    pub fn foreign_claim(&self, faction: FactionId, id: &Id) -> Option<Claim> {
        if !self.has_fog() || !id.as_str().contains('-') {
            return None;
        }
        let stems = || id.as_str().match_indices('-').map(|(at, _)| Id::new(&id.as_str()[..at]));
        let whole = stems().filter_map(|stem| self.find_unit(&stem)).find(|unit| self.unit(*unit).faction != faction);
        let builder = || stems().chain([id.clone()]).filter_map(|id| self.builder(&id)).find(|other| *other != faction);
        whole.map(Claim::Split).or_else(|| builder().map(Claim::Build))
    }

    /// A unit of another faction whose id this faction could make, if it had a unit with this one.
    pub fn foreign_part(&self, faction: FactionId, id: &Id) -> Option<UnitId> {
        self.has_fog().then(|| self.named_after(id).find(|part| self.unit(*part).faction != faction)).flatten()
    }

    /// The units whose ids begin with this one and a hyphen, those that are gone included.
    pub fn named_after(&self, stem: &Id) -> impl Iterator<Item = UnitId> + use<'_> {
        let (start, first) = (Id::new(&format!("{stem}-")), &self.setting.first_units);
        let (prefix, from) = (start.folded(), first.partition_point(|(_, unit)| *self.first_id(*unit) < start));
        let begins = move |id: &Id| id.folded().starts_with(prefix.as_str());
        let later = self.indexes.later_units.range(start..).take_while({
            let begins = begins.clone();
            move |(id, _)| begins(id)
        });
        let first = first[from..].iter().map(|(_, unit)| *unit).take_while(move |unit| begins(self.first_id(*unit)));
        first.filter(|unit| self.has_first_id(*unit)).chain(later.map(|(_, unit)| *unit))
    }

    /// Whether a unit that passed to a faction would betray something by the id that it has.
    pub(crate) fn needs_new_id(&self, unit: UnitId, faction: FactionId) -> bool {
        let id = &self.unit(unit).id;
        self.has_alias(unit) || self.foreign_claim(faction, id).is_some() || self.foreign_part(faction, id).is_some()
    }

    pub(super) fn rename(&mut self, unit: UnitId, id: &Id) {
        let former = std::mem::replace(&mut self.units[unit.index()].id, id.clone());
        if self.indexes.later_units.remove(&former).is_none() {
            self.indexes.first_ids.insert(unit, former.clone());
        }
        self.indexes.later_units.insert(id.clone(), unit);
        self.this_turn.former_ids.insert(former, (self.unit(unit).faction, unit));
        self.give_alias(unit);
    }

    /// The id by which one of the first units is sorted.
    fn first_id(&self, unit: UnitId) -> &Id {
        self.indexes.first_ids.get(&unit).unwrap_or(&self.unit(unit).id)
    }

    fn has_first_id(&self, unit: UnitId) -> bool {
        !self.indexes.first_ids.contains_key(&unit)
    }
}
