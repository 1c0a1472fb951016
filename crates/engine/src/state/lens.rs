//! The projection through which previews, bots, views and reports read the world.

use std::collections::BTreeSet;

use super::knowledge::Knowledge;
use super::world::World;
use crate::model::{Board, FactionId, Id, Notes, Place, Relation, Ruleset, Stance, Tags, Title, Troops, Unit, UnitId};

/// The world as one faction knows it, or as it is.
///
/// Two worlds that differ only in what the faction cannot know give the same answers. A grid's
/// size is no secret. A place's terrain is, and so is all of a territory: ask [`knows`](Self::knows) before reading them.
#[derive(Clone, Copy)]
pub struct Lens<'w> {
    pub(super) world: &'w World,
    pub(super) faction: Option<FactionId>,
    /// Whose notes it shows. It is the faction, until the fog is lifted.
    reader: Option<FactionId>,
    board: &'w Board,
    /// Nothing, if everything is known.
    knowledge: Option<&'w Knowledge>,
}

impl<'w> Lens<'w> {
    pub fn new(world: &'w World, faction: Option<FactionId>) -> Self {
        let board = faction.map_or(world.board(), |faction| world.remembered_board(faction));
        let knowledge = faction.filter(|_| world.has_fog()).map(|faction| world.knowledge(faction));
        Self { world, faction, reader: faction, board, knowledge }
    }

    pub fn of(world: &'w World, faction: FactionId) -> Self {
        Self::new(world, Some(faction))
    }

    /// The game master's view.
    pub fn truth(world: &'w World) -> Self {
        Self::new(world, None)
    }

    /// With the fog lifted, as at the end of a campaign. Notes stay private.
    pub fn unveiled(&self) -> Self {
        Self { reader: self.reader, ..Self::truth(self.world) }
    }

    /// The world behind the lens, for reading what the lens has shown to be known.
    pub fn world(&self) -> &'w World {
        self.world
    }

    pub fn rules(&self) -> &'w Ruleset {
        self.world.rules()
    }

    /// The board, with its terrain, roads and rivers as last seen.
    pub fn board(&self) -> &'w Board {
        self.board
    }

    pub fn faction(&self) -> Option<FactionId> {
        self.faction
    }

    #[inline]
    pub fn knows(&self, place: Place) -> bool {
        self.knowledge.is_none_or(|knowledge| knowledge.explored.contains(place) || self.world.sparse.chart.is_some())
    }

    /// Of a word of 64 places: those that are known, and those of them that may not be as they are remembered.
    pub(crate) fn known_word(&self, word: u32) -> (u64, u64) {
        match (self.knowledge, &self.world.sparse.chart) {
            (None, _) => (u64::MAX, 0),
            (Some(knowledge), None) => (knowledge.explored.word(word), knowledge.outdated(word)),
            (Some(knowledge), Some(chart)) => (u64::MAX, knowledge.outdated(word) | chart.outdated(word)),
        }
    }

    pub fn sees(&self, place: Place) -> bool {
        self.knowledge.is_none_or(|knowledge| knowledge.visible.contains(place))
    }

    /// The last turn in which a place was seen, if it is known and not in sight.
    pub fn last_seen(&self, place: Place) -> Option<u32> {
        let seen = self.knowledge.filter(|_| !self.sees(place))?.last_seen.turn(place);
        seen.or(self.world.sparse.chart.as_ref().map(|chart| chart.turn))
    }

    pub fn known_places(&self) -> Box<dyn Iterator<Item = Place> + 'w> {
        match self.knowledge.filter(|_| !self.world.is_map_known()) {
            Some(knowledge) => Box::new(knowledge.explored.iter()),
            None => Box::new(self.board().places()),
        }
    }

    /// Those of the known places that are or have been in sight, as all of a faction's own have. Even on a map that
    /// everyone knows, their number goes by the faction and not by the world.
    pub fn explored_places(&self) -> Box<dyn Iterator<Item = Place> + 'w> {
        match self.knowledge {
            Some(knowledge) => Box::new(knowledge.explored.iter()),
            None => Box::new(self.board().places()),
        }
    }

    /// The owner as last seen.
    #[inline(always)]
    pub fn owner(&self, place: Place) -> Option<FactionId> {
        match self.knowledge {
            Some(knowledge) if !knowledge.explored.contains(place) => {
                self.world.sparse.chart.as_ref()?.old_owners.get(&place).copied().unwrap_or(self.world.owner(place))
            }
            Some(Knowledge { old_owners, .. }) if !old_owners.is_empty() => {
                old_owners.get(&place).copied().unwrap_or(self.world.owner(place))
            }
            _ => self.world.owner(place),
        }
    }

    /// What the place's owner, as last seen, is to a faction.
    #[inline(always)]
    pub fn tenure(&self, faction: FactionId, place: Place) -> Relation {
        self.world.relation(faction, self.owner(place))
    }

    /// Whether a faction's traits and values, and those of its units, may be shown.
    pub fn is_privy_to(&self, faction: FactionId) -> bool {
        self.knowledge.is_none() || self.faction == Some(faction)
    }

    /// The note and the secret note, each empty unless it may be read. Fog makes no difference.
    pub fn notes<'n>(&self, notes: &'n Notes, owner: Option<FactionId>) -> (&'n str, &'n str) {
        match self.reader {
            None => (notes.note(), notes.secret()),
            reader if reader == owner => (notes.note(), ""),
            Some(_) => ("", ""),
        }
    }

    /// A declaration is known to the one who made it and the one it is about.
    pub fn stances(&self, faction: FactionId) -> impl Iterator<Item = (FactionId, Stance)> {
        let declared = self.world.faction(faction).stances.iter().map(|(toward, stance)| (*toward, *stance));
        declared.filter(move |(toward, _)| self.is_privy_to(faction) || self.is_privy_to(*toward))
    }

    /// Likewise an offer of sight.
    pub fn shares(&self, faction: FactionId) -> impl Iterator<Item = FactionId> {
        self.world.offered_sight(faction).filter(move |with| self.is_privy_to(faction) || self.is_privy_to(*with))
    }

    pub fn sees_unit(&self, id: UnitId) -> bool {
        let unit = self.world.unit(id);
        match self.knowledge {
            _ if unit.is_gone() => false,
            Some(_) if self.faction == Some(unit.faction) => true,
            Some(_) if unit.carrier.is_some() => false,
            Some(knowledge) if self.rules().features.reported_units => knowledge.has_report_of(id),
            Some(knowledge) => knowledge.visible.contains(unit.at),
            None => true,
        }
    }

    /// The units seen at a place, cargo left out.
    pub fn standing(&self, place: Place) -> impl Iterator<Item = (UnitId, &'w Unit)> + use<'w> {
        let lens = *self;
        lens.world.standing(place).filter(move |id| lens.sees_unit(*id)).map(move |id| (id, lens.world.unit(id)))
    }

    /// Whether any unit is seen at a place whose faction passes a test.
    pub(crate) fn sees_any(&self, place: Place, test: impl Fn(FactionId) -> bool) -> bool {
        self.world.factions_at(place).iter().any(|faction| test(*faction)) && self.sees_those_present(place, test)
    }

    /// The same, where such a unit is known to stand.
    fn sees_those_present(&self, place: Place, test: impl Fn(FactionId) -> bool) -> bool {
        let (present, Some(knowledge)) = (self.world.factions_at(place), self.knowledge) else { return true };
        if self.faction.is_some_and(|own| present.binary_search(&own).is_ok() && test(own)) {
            return true;
        }
        match self.rules().features.reported_units {
            true => {
                self.world.standing(place).any(|id| knowledge.has_report_of(id) && test(self.world.unit(id).faction))
            }
            false => knowledge.visible.contains(place),
        }
    }

    #[inline(always)]
    pub fn sees_enemy(&self, faction: FactionId, place: Place) -> bool {
        self.world.has_strangers(faction, place) && self.sees_enemy_among_strangers(faction, place)
    }

    fn sees_enemy_among_strangers(&self, faction: FactionId, place: Place) -> bool {
        self.world.enemies_present(faction, place).next().is_some()
            && self.sees_those_present(place, |other| self.world.are_enemies(faction, other))
    }

    /// Whether a place is seen to be a [battlefield](World::is_battlefield), by a locked unit that is seen there.
    pub fn sees_battle(&self, place: Place) -> bool {
        self.world.is_battlefield(place) && self.standing(place).any(|(unit, _)| self.world.is_locked(unit))
    }

    pub fn enemies_at(&self, faction: FactionId, place: Place) -> impl Iterator<Item = UnitId> + use<'w> {
        let world = self.world;
        let seen = self.sees_enemy(faction, place).then(|| self.standing(place)).into_iter().flatten();
        seen.filter(move |(_, unit)| world.are_enemies(faction, unit.faction)).map(|(id, _)| id)
    }

    /// A unit's id as it may be shown. The id of any unit that could be another faction's must come from here.
    pub fn id(&self, unit: UnitId) -> &'w Id {
        self.alias(unit).unwrap_or(&self.world.unit(unit).id)
    }

    /// What a sentence calls a unit that is seen.
    pub fn title(&self, unit: UnitId) -> Title {
        self.title_with(unit, &self.world.unit(unit).troops)
    }

    /// The same for a unit as it was when it had these troops.
    pub fn title_with(&self, unit: UnitId, troops: &Troops) -> Title {
        Title::new(self.id(unit), self.world.unit(unit).name.as_ref(), troops, &self.rules().vocabulary)
    }

    /// The health that a unit has left, where battles wound and it may be shown.
    pub fn health(&self, unit: &Unit) -> Option<u32> {
        let health = self.rules().features.health.filter(|_| self.is_privy_to(unit.faction))?;
        Some(unit.value(health).max(0).cast_unsigned())
    }

    /// What is shown in place of a unit's id, if anything is.
    pub fn alias(&self, unit: UnitId) -> Option<&'w Id> {
        let is_hidden = !self.is_privy_to(self.world.unit(unit).faction) && self.world.secret().is_some();
        is_hidden.then(|| self.world.sparse().aliases.get(&unit)).flatten()
    }

    /// The alias of a unit whose true id is shown: what other factions call it.
    pub fn own_alias(&self, unit: UnitId) -> Option<&'w Id> {
        let is_shown = self.is_privy_to(self.world.unit(unit).faction) && self.world.secret().is_some();
        is_shown.then(|| self.world.sparse().aliases.get(&unit)).flatten()
    }

    /// Sorts units by the [ids that are shown](Self::id), so that their sequence tells no more than those do.
    pub fn by_id(&self, units: impl IntoIterator<Item = UnitId>) -> Vec<UnitId> {
        let mut units: Vec<_> = units.into_iter().collect();
        units.sort_by_cached_key(|unit| self.id(*unit).sort_key());
        units
    }

    /// Every unit that is seen, by id.
    pub fn units(&self) -> Vec<UnitId> {
        let (Some(knowledge), Some(faction)) = (self.knowledge, self.faction) else {
            return self.by_id(self.world.units().map(|(id, _)| id));
        };
        let candidates: Vec<_> = match self.rules().features.reported_units {
            true => BTreeSet::from_iter(knowledge.spotted().iter().chain(&*knowledge.briefed))
                .into_iter()
                .copied()
                .collect(),
            false => knowledge.visible.iter().flat_map(|place| self.world.standing(place)).collect(),
        };
        let foreign =
            candidates.into_iter().filter(|id| self.sees_unit(*id) && self.world.unit(*id).faction != faction);
        self.by_id(self.world.units_of(faction).chain(foreign))
    }

    /// The traits of a seen unit, as far as they show.
    pub fn traits(&self, unit: &Unit) -> Tags {
        if self.is_privy_to(unit.faction) { unit.traits } else { unit.traits & self.rules().features.shown_traits }
    }
}
