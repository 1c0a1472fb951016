//! The game master's changes to a world, as facts. Whether the result is a sound world is for the caller to check.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::model::{
    Colour, Dice, Edge, Event, Fact, Faction, FactionId, Id, Notes, Place, Reason, Revision, RuleId, Stance, Tags,
    Troops, Unit, UnitId, ValueId, Words,
};
use crate::play::{PlayMode, Stage, look_everywhere};
use crate::state::World;

/// Makes edits one after another. One that would change nothing leaves no event.
pub struct Editor {
    stage: Stage,
    cause: Reason,
    /// The units that have come, gone, moved or changed sides, of which scouts must report afresh.
    displaced: BTreeSet<UnitId>,
}

impl Editor {
    pub fn new(world: World, dice: Dice) -> Self {
        Self { stage: Stage::new(world, PlayMode::Play(dice)), cause: Reason::Edited, displaced: BTreeSet::new() }
    }

    /// The world with the edits so far. Nobody has looked around in it yet.
    pub fn world(&self) -> &World {
        &self.stage.world
    }

    /// An edit follows from no clause of the rulebook.
    fn record(&mut self, fact: Fact) {
        self.stage.record(fact, &RuleId::default(), self.cause);
    }

    /// A unit's cargo by id, and then the unit.
    fn with_cargo(&self, unit: UnitId) -> Vec<UnitId> {
        let mut party = self.world().by_id(self.world().cargo(unit));
        party.push(unit);
        party
    }

    pub fn add_unit(&mut self, unit: Unit) -> UnitId {
        let slot = self.world().next_slot();
        self.record(Fact::UnitAdded(Box::new(unit)));
        self.displaced.insert(slot);
        slot
    }

    pub fn remove_unit(&mut self, unit: UnitId) {
        for unit in self.with_cargo(unit) {
            self.record(Fact::Lost { unit, troops: self.world().unit(unit).troops.clone() });
            self.displaced.insert(unit);
        }
    }

    /// Puts a unit ashore with its cargo, or aboard a carrier that is at that place.
    pub fn put(&mut self, unit: UnitId, at: Place, carrier: Option<UnitId>) {
        let before = self.world().unit(unit);
        if (before.at, before.carrier) != (at, carrier) {
            self.record(Fact::Placed { unit, at, carrier });
            self.displaced.insert(unit);
        }
    }

    /// Cargo changes sides with its carrier. Standing orders end first, so that the new owner never reads them.
    /// Gives each id that had to change, and the new one.
    pub fn reassign(&mut self, unit: UnitId, faction: FactionId) -> Vec<(Id, Id)> {
        let mut renamed = Vec::new();
        if self.world().unit(unit).faction == faction {
            return renamed;
        }
        for unit in self.with_cargo(unit) {
            if self.world().sparse().standing.contains_key(&unit) {
                self.record(Fact::StandingSet { unit, order: None });
            }
            let id = self.world().needs_new_id(unit, faction).then(|| self.world().spare_id(faction));
            renamed.extend(id.clone().map(|id| (self.world().unit(unit).id.clone(), id)));
            self.record(Fact::Reassigned { unit, faction, id });
            self.displaced.insert(unit);
        }
        renamed
    }

    /// `troops` must not be empty.
    pub fn set_troops(&mut self, unit: UnitId, troops: &Troops) {
        let before = &self.world().unit(unit).troops;
        let (gained, lost) = (troops.minus(before), before.minus(troops));
        // Gains come first, since a unit that has no troops for a moment is gone.
        if !gained.is_empty() {
            self.record(Fact::Reinforced { unit, troops: gained });
        }
        if !lost.is_empty() {
            self.record(Fact::Lost { unit, troops: lost });
        }
    }

    pub fn set_traits(&mut self, unit: UnitId, traits: Tags) {
        if self.world().unit(unit).traits != traits {
            self.record(Fact::TraitsSet { unit, traits });
        }
    }

    pub fn set_value(&mut self, unit: UnitId, value: ValueId, to: i32) {
        self.stage.set_value(unit, value, to, &RuleId::default(), self.cause);
    }

    pub fn set_name(&mut self, unit: UnitId, name: Option<Arc<str>>) {
        if self.world().unit(unit).name != name {
            self.record(Fact::Named { unit, name });
        }
    }

    pub fn annotate_unit(&mut self, unit: UnitId, notes: Notes) {
        if self.world().unit(unit).notes != notes {
            self.record(Fact::UnitAnnotated { unit, notes });
        }
    }

    pub fn annotate_place(&mut self, place: Place, notes: Notes) {
        if *self.world().notes(place) != notes {
            self.record(Fact::PlaceAnnotated { place, notes });
        }
    }

    pub fn set_position(&mut self, place: Place, position: [i32; 2]) {
        if self.world().board().territory(place).is_some_and(|territory| territory.position != Some(position)) {
            self.record(Fact::Positioned { place, position });
        }
    }

    pub fn set_colour(&mut self, faction: FactionId, colour: Option<Colour>) {
        if self.world().faction(faction).colour != colour {
            self.record(Fact::Coloured { faction, colour });
        }
    }

    pub fn set_owner(&mut self, place: Place, owner: Option<FactionId>) {
        if self.world().owner(place) != owner {
            self.record(owner.map_or(Fact::Abandoned { place }, |faction| Fact::Captured { place, faction }));
        }
    }

    /// There is a fact for each owner, who is told of its own places alone.
    pub fn set_terrain(&mut self, places: &[Place], terrain: Words) {
        let (world, derived) = (self.world(), self.world().rules().vocabulary.derived());
        let mut by_owner = BTreeMap::<_, Vec<_>>::new();
        for &place in places.iter().filter(|place| world.board().terrain(**place).without(derived) != terrain) {
            by_owner.entry(world.owner(place)).or_default().push(place);
        }
        by_owner.into_values().for_each(|places| self.record(Fact::TerrainSet { places, terrain }));
    }

    pub fn set_border(&mut self, between @ [a, b]: [Place; 2], edge: Edge) {
        if self.world().board().edge(a, b) != edge {
            self.record(Fact::BorderSet { between, edge });
        }
    }

    pub fn set_stock(&mut self, place: Place, value: ValueId, to: i32) {
        self.stage.set_stock(place, value, to, &RuleId::default(), self.cause);
    }

    pub fn add_faction(&mut self, faction: Faction) -> FactionId {
        let next = FactionId(self.world().factions().len() as u16);
        self.record(Fact::FactionAdded(Box::new(faction)));
        next
    }

    pub fn set_faction_traits(&mut self, faction: FactionId, traits: Tags) {
        if self.world().faction(faction).traits != traits {
            self.record(Fact::FactionTraitsSet { faction, traits });
        }
    }

    pub fn set_faction_value(&mut self, faction: FactionId, value: ValueId, to: i32) {
        if self.world().faction(faction).values[value.index()] != to {
            self.record(Fact::FactionValueSet { faction, value, to });
        }
    }

    pub fn set_stance(&mut self, faction: FactionId, toward: FactionId, stance: Stance) {
        if self.world().faction(faction).stance(toward) != stance {
            self.record(Fact::Declared { faction, toward, stance });
        }
    }

    /// The revision must miss no word that the world uses.
    pub fn revise(&mut self, revision: Revision) {
        if !self.world().rules().features.reported_units {
            self.displaced.extend(self.stage.world.units().map(|(unit, _)| unit));
        }
        self.cause = Reason::Revised;
        self.record(Fact::Revised(revision));
    }

    /// Ends the groups that the edits have broken, and lets every faction look around.
    pub fn finish(mut self) -> (World, Vec<Event>) {
        let world = self.world();
        let is_broken = |(unit, leader): &(&UnitId, &UnitId)| {
            let is_parted =
                world.unit(**unit).faction != world.unit(**leader).faction || world.leader_of(**unit).is_none();
            let is_touched = self.displaced.contains(unit) || self.displaced.contains(leader);
            is_touched && is_parted || !world.rules().features.leaders
        };
        for unit in world.by_id(world.sparse().leaders.iter().filter(is_broken).map(|(unit, _)| *unit)) {
            self.record(Fact::Grouped { unit, leader: None });
        }
        look_everywhere(&mut self.stage);
        let rules = self.world().shared_rules();
        if !rules.features.reported_units {
            self.forget_reports();
        }
        rules.mechanics().for_each(|mechanic| mechanic.follow_edits(&mut self.stage, &self.displaced));
        (self.stage.world, self.stage.events)
    }

    /// Drops the reports that were made under rules which have been revised.
    fn forget_reports(&mut self) {
        let world = self.world().clone();
        let scouted = world.factions().filter(|faction| !world.knowledge(*faction).sightings().is_empty());
        let briefed = world.factions().filter(|faction| !world.knowledge(*faction).briefed.is_empty());
        let scouted = scouted.map(|faction| Fact::Scouted { faction, sightings: Arc::default() });
        for fact in scouted.chain(briefed.map(|faction| Fact::Briefed { faction, units: Arc::default() })) {
            self.stage.record(fact, &RuleId::ORDERS, Reason::Watch);
        }
    }
}
