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

    pub fn add_unit(&mut self, unit: Unit) -> UnitId {
        let slot = self.world().next_slot();
        self.record(Fact::UnitAdded(Box::new(unit)));
        self.displaced.insert(slot);
        slot
    }

    pub fn remove_unit(&mut self, unit: UnitId) {
        for unit in self.world().by_id(self.world().cargo(unit)).into_iter().chain([unit]) {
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

    /// Cargo changes sides with its carrier. Gives each id that had to change, and the new one.
    pub fn reassign(&mut self, unit: UnitId, faction: FactionId) -> Vec<(Id, Id)> {
        if self.world().unit(unit).faction == faction {
            return Vec::new();
        }
        let party = self.stage.hand_over(unit, faction, &RuleId::default(), self.cause);
        self.displaced.extend(party.iter().map(|(unit, _)| *unit));
        let ids = party.into_iter().map(|(unit, former)| (former, self.world().unit(unit).id.clone()));
        ids.filter(|(former, new)| former != new).collect()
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

    /// Of two territories. A border that goes takes its road and its river along.
    pub fn adjoin(&mut self, between @ [a, b]: [Place; 2], adjoin: bool) {
        if self.world().board().link(a, b).is_some() != adjoin {
            self.set_border(between, Edge::default());
            self.record(Fact::Adjoined { between, adjoin });
        }
    }

    pub fn set_worth(&mut self, place: Place, value: u32) {
        if self.world().board().territory(place).is_some_and(|territory| territory.value != value) {
            self.record(Fact::Valued { place, value });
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

    pub fn set_faction_name(&mut self, faction: FactionId, name: String) {
        if self.world().faction(faction).name != name {
            self.record(Fact::FactionNamed { faction, name });
        }
    }

    /// Its units go, and its places become nobody's.
    pub fn remove_faction(&mut self, faction: FactionId) {
        let world = self.world().clone();
        let ashore = world.units_of(faction).filter(|unit| world.unit(*unit).carrier.is_none());
        world.by_id(ashore).into_iter().for_each(|unit| self.remove_unit(unit));
        let held = world.board().places().filter(|place| world.owner(*place) == Some(faction));
        held.for_each(|place| self.set_owner(place, None));
        self.protect(faction, None);
        self.record(Fact::FactionRemoved { faction });
    }

    /// With no turn, its protection ends.
    pub fn protect(&mut self, faction: FactionId, through: Option<u32>) {
        if self.world().faction(faction).protected_through != through {
            self.record(Fact::Protected { faction, through });
        }
    }

    pub fn hold_back(&mut self, places: &[Place], is_held: bool) {
        let held = &self.world().sparse().held_back;
        let places = Vec::from_iter(places.iter().copied().filter(|place| held.contains(*place) != is_held));
        if !places.is_empty() {
            self.record(Fact::HeldBack { places, is_held });
        }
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
