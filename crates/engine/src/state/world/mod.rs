//! The world: everything that a turn can change, and the indexes that make it quick to ask about.

mod aliases;
mod apply;
mod chunked;
mod ground;
mod hash;
mod ids;
mod indexes;
mod relations;
mod revision;
mod stack;
mod unit_set;
mod waiting;

use self::chunked::Chunked;
use self::indexes::Indexes;
use self::unit_set::UnitSet;
use super::chart::Chart;
use super::knowledge::Knowledge;
use super::place_set::PlaceSet;
use crate::model::{
    Board, Dice, Faction, FactionId, Id, Notes, Place, Points, Reason, Relation, RuleId, Ruleset, Standing, Tags,
    Tally, Tariff, Unit, UnitId, ValueId, name_key,
};

pub use self::ids::Claim;
pub use self::waiting::WaitingBattles;

use std::ops::RangeInclusive;
use std::sync::{Arc, PoisonError, RwLock};

use imbl::{OrdMap, OrdSet, Vector};
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

/// A world between two turns, without its indexes: what a scenario or a snapshot holds.
#[derive(Clone)]
pub struct Parts {
    pub rules: Arc<Ruleset>,
    pub board: Board,
    pub fog: bool,
    /// The open one.
    pub turn: u32,
    pub factions: Vec<Faction>,
    /// By faction; may be left empty.
    pub knowledge: Vec<Knowledge>,
    /// By place.
    pub owners: Vec<Option<FactionId>>,
    pub units: Vec<Unit>,
    pub sparse: SparseState,
}

/// What only a few units and places have, in only some games.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SparseState {
    pub leaders: OrdMap<UnitId, UnitId>,
    /// The only place that a cornered unit may leave for.
    pub exits: OrdMap<UnitId, Place>,
    /// The places' values that are not 0.
    pub stocks: OrdMap<(Place, ValueId), i32>,
    /// Of the places that have any.
    pub notes: OrdMap<Place, Notes>,
    /// Set if every faction knows the map in spite of the fog.
    pub chart: Option<Chart>,
    /// The land that is kept for newcomers, which nobody can enter. Whoever knows a place knows whether it is.
    pub held_back: Arc<PlaceSet>,
    pub standing: OrdMap<UnitId, Standing>,
    /// A faction, and one to which it offers its sight.
    pub shares: OrdSet<(FactionId, FactionId)>,
    /// What other factions call the units whose ids were made in play.
    pub aliases: OrdMap<UnitId, Id>,
    /// The types of troop that a unit's side is to lose first. They go by word, so a revision leaves them be.
    pub losses: OrdMap<UnitId, Vec<String>>,
    /// The units that are not in the world yet, by id.
    pub due: OrdMap<Id, Reinforcement>,
    pub waiting: WaitingBattles,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reinforcement {
    /// The first turn in which it may take orders.
    pub turn: u32,
    /// It has no carrier until it arrives.
    pub unit: Unit,
    /// Another reinforcement, with which it comes.
    pub aboard: Option<Id>,
}

/// What only the game master can change.
#[derive(Clone)]
struct Setting {
    rules: Arc<Ruleset>,
    board: Board,
    fog: bool,
    /// What aliases are drawn with.
    secret: Option<Dice>,
    /// By folded id.
    factions: FxHashMap<SmolStr, FactionId>,
    /// The units that the world was built with, sorted by id, each with that id abridged.
    first_units: Arc<[(u64, UnitId)]>,
    tariffs: Arc<Tariffs>,
}

/// A memo, for one ruleset and one palette: profiles are too many to compile ahead, and few are ever met.
type Tariffs = RwLock<FxHashMap<(u64, u32), Arc<Tariff>>>;

/// What one phase leaves for a later one. It is empty between turns.
#[derive(Clone, Default)]
pub(crate) struct TurnState {
    /// Passengers that are storming a shore, with the place and the ordinal of their order.
    pub assaults: OrdMap<UnitId, (Place, u32)>,
    /// Units that stopped short of a place because an enemy made for it too.
    pub meetings: Vector<(Place, UnitId)>,
    pub battles: OrdMap<Place, u32>,
    pub victors: UnitSet,
    pub beaten: UnitSet,
    /// Units that have joined another, and which.
    pub merged: OrdMap<UnitId, UnitId>,
    pub tallies: OrdMap<(UnitId, Tally), u32>,
    /// The sums of [`Tally::Landed`] over the units that stand in each place.
    landed: OrdMap<(FactionId, Place), i64>,
    pub orders_used: OrdMap<FactionId, u32>,
    /// What has ended a unit's movement.
    pub halts: OrdMap<UnitId, (Reason, RuleId)>,
    /// The place that each unit has attacked, and all that each faction has.
    pub attacks: OrdMap<UnitId, Place>,
    pub attacked: OrdSet<(FactionId, Place)>,
    /// Where each unit that has moved began the turn, in a game in which it may have to go back.
    pub origins: OrdMap<UnitId, Place>,
    pub aliases_drawn: OrdMap<(FactionId, Place), u32>,
    /// The ids that units have given up, each with the faction whose orders may still use it.
    pub former_ids: OrdMap<Id, (FactionId, UnitId)>,
}

/// Cloning takes constant time, and a clone shares all that it does not change.
#[derive(Clone)]
pub struct World {
    setting: Arc<Setting>,
    turn: u32,
    pub(super) factions: Chunked<Arc<Faction>>,
    pub(super) knowledge: Chunked<Arc<Knowledge>>,
    /// The board as it is remembered, by each faction that has missed a change to it.
    remembered_boards: OrdMap<FactionId, Board>,
    pub(super) owners: Chunked<Option<FactionId>>,
    pub(super) units: Chunked<Unit>,
    indexes: Indexes,
    pub(super) sparse: SparseState,
    pub(crate) this_turn: TurnState,
}

impl World {
    /// Indexes the parts, whose references to each other must be sound.
    pub fn new(parts: Parts) -> Self {
        let Parts { rules, board, fog, turn, factions, mut knowledge, owners, units, sparse } = parts;
        knowledge.resize_with(factions.len(), Knowledge::default);
        let mut first_units: Vec<_> = units.iter().map(|unit| unit.id.sort_key()).zip((0..).map(UnitId)).collect();
        first_units.sort_unstable();
        let first_units = first_units.into_iter().map(|((abridged, _), unit)| (abridged, unit)).collect();
        let by_id = (0..factions.len()).map(|at| (factions[at].id.folded(), FactionId(at as u16))).collect();
        let indexes = Indexes::new(board.slots(), &owners, factions.len());
        let mut world = Self {
            remembered_boards: OrdMap::new(),
            indexes,
            setting: Arc::new(Setting {
                rules,
                board,
                fog,
                secret: None,
                factions: by_id,
                first_units,
                tariffs: Arc::default(),
            }),
            turn,
            factions: factions.into_iter().map(Arc::new).collect(),
            knowledge: knowledge.into_iter().map(Arc::new).collect(),
            owners: owners.into_iter().collect(),
            units: units.into_iter().collect(),
            sparse,
            this_turn: TurnState::default(),
        };
        world.index();
        world.rebuild_remembered_boards();
        world
    }

    pub fn rules(&self) -> &Ruleset {
        &self.setting.rules
    }

    /// The rules, to be read while the world changes.
    pub(crate) fn shared_rules(&self) -> Arc<Ruleset> {
        self.setting.rules.clone()
    }

    pub fn board(&self) -> &Board {
        &self.setting.board
    }

    pub fn has_fog(&self) -> bool {
        self.setting.fog
    }

    /// Whether every faction knows all the geography.
    pub fn is_map_known(&self) -> bool {
        !self.has_fog() || self.sparse.chart.is_some()
    }

    /// The open turn, counted from 1.
    pub fn turn(&self) -> u32 {
        self.turn
    }

    /// In the scenario's sequence.
    pub fn factions(&self) -> impl ExactSizeIterator<Item = FactionId> + use<> {
        (0..self.factions.len()).map(|at| FactionId(at as u16))
    }

    pub fn faction(&self, faction: FactionId) -> &Faction {
        &self.factions[faction.index()]
    }

    pub fn find_faction(&self, id: &Id) -> Option<FactionId> {
        self.setting.factions.get(&id.folded()).copied()
    }

    pub(crate) fn factions_by_id(&self) -> Vec<FactionId> {
        let mut factions: Vec<_> = self.factions().collect();
        factions.sort_by_cached_key(|faction| self.faction(*faction).id.sort_key());
        factions
    }

    /// All the factions that know a place, and some that know only others near it. Sorted.
    pub(crate) fn explorers(&self, place: Place) -> &[FactionId] {
        &self.indexes.explorers[place.index() / 64]
    }

    pub fn knowledge(&self, faction: FactionId) -> &Knowledge {
        &self.knowledge[faction.index()]
    }

    /// The allies that share their sight with a faction.
    pub fn sight_givers(&self, faction: FactionId) -> impl Iterator<Item = FactionId> {
        self.allies(faction).iter().copied().filter(move |ally| self.sparse.shares.contains(&(*ally, faction)))
    }

    /// The allies with which a faction shares its sight.
    pub fn sight_receivers(&self, faction: FactionId) -> impl Iterator<Item = FactionId> {
        self.offered_sight(faction).filter(move |ally| self.informs(faction, *ally))
    }

    /// Those to which a faction offers its sight, allied or not.
    pub fn offered_sight(&self, faction: FactionId) -> impl Iterator<Item = FactionId> {
        self.sparse.shares.range((faction, FactionId(0))..=(faction, FactionId(u16::MAX))).map(|(_, with)| *with)
    }

    fn informs(&self, giver: FactionId, receiver: FactionId) -> bool {
        self.sparse.shares.contains(&(giver, receiver)) && self.relation(giver, Some(receiver)) == Relation::Ally
    }

    #[inline]
    pub fn owner(&self, place: Place) -> Option<FactionId> {
        self.owners[place.index()]
    }

    #[inline]
    pub fn unit(&self, unit: UnitId) -> &Unit {
        &self.units[unit.index()]
    }

    /// Whether the unit that a later world has in this slot had been made yet.
    pub fn has_slot(&self, unit: UnitId) -> bool {
        unit.index() < self.units.len()
    }

    /// Every unit that there has been, by slot.
    pub fn slots(&self) -> impl Iterator<Item = (UnitId, &Unit)> {
        (0..).map(UnitId).zip(self.units.iter())
    }

    pub fn next_slot(&self) -> UnitId {
        UnitId(self.units.len() as u32)
    }

    /// The units that there are now, by slot.
    pub fn units(&self) -> impl Iterator<Item = (UnitId, &Unit)> {
        self.slots().filter(|(_, unit)| !unit.is_gone())
    }

    pub fn units_of(&self, faction: FactionId) -> impl Iterator<Item = UnitId> {
        self.indexes.rosters[faction.index()].iter().copied()
    }

    /// The units that have this name, whatever its case and accents.
    pub(crate) fn named(&self, name: &str) -> &[UnitId] {
        self.indexes.by_name.get(&name_key(name))
    }

    /// A faction's units in a run of places, cargo too, that have any of the
    /// [indexed traits](crate::model::Features::indexed_traits).
    pub(crate) fn with_indexed_traits(
        &self,
        faction: FactionId,
        places: RangeInclusive<Place>,
    ) -> impl Iterator<Item = UnitId> {
        let (first, last) = ((faction, *places.start(), UnitId(0)), (faction, *places.end(), UnitId(u32::MAX)));
        // Even an empty range costs an allocation.
        let found = (!self.indexes.by_traits.is_empty()).then(|| self.indexes.by_traits.range(first..=last));
        found.into_iter().flatten().map(|(_, _, unit)| *unit)
    }

    /// The troops that have landed in this turn, of a faction's units that stand at a place.
    pub(crate) fn landed_at(&self, faction: FactionId, place: Place) -> u32 {
        self.this_turn.landed.get(&(faction, place)).map_or(0, |troops| u32::try_from(*troops).unwrap_or(u32::MAX))
    }

    /// The units at a place that are not cargo, by slot.
    #[inline]
    pub fn standing(&self, place: Place) -> impl ExactSizeIterator<Item = UnitId> {
        self.indexes.stacks[place.index()].units().iter().copied()
    }

    /// The factions of those units, sorted.
    #[inline]
    pub(crate) fn factions_at(&self, place: Place) -> &[FactionId] {
        self.indexes.stacks[place.index()].factions()
    }

    #[inline]
    pub(crate) fn is_occupied(&self, place: Place) -> bool {
        !self.factions_at(place).is_empty()
    }

    /// Whether any unit of another faction stands at a place.
    #[inline]
    pub(crate) fn has_strangers(&self, faction: FactionId, place: Place) -> bool {
        self.indexes.stacks[place.index()].has_other_than(faction)
    }

    /// Those of a word of 64 places that have an owner.
    pub(crate) fn owned(&self, word: u32) -> u64 {
        self.indexes.owned[word as usize]
    }

    pub fn cargo(&self, carrier: UnitId) -> impl Iterator<Item = UnitId> {
        self.indexes.cargo.get(&carrier).iter().copied()
    }

    pub fn sparse(&self) -> &SparseState {
        &self.sparse
    }

    /// The leader that a unit would follow now.
    pub fn leader_of(&self, unit: UnitId) -> Option<UnitId> {
        let leader = *self.sparse.leaders.get(&unit)?;
        let (own, head) = (self.unit(unit), self.unit(leader));
        (!head.is_gone() && (own.at, own.carrier) == (head.at, head.carrier)).then_some(leader)
    }

    /// A leader's followers by id, and then the leader.
    pub fn party(&self, leader: UnitId) -> Vec<UnitId> {
        self.by_id(self.members(leader)).into_iter().chain([leader]).collect()
    }

    /// The units that go where a leader goes: those under it that are with it.
    pub fn members(&self, leader: UnitId) -> impl Iterator<Item = UnitId> {
        let position = move |unit| (self.unit(unit).at, self.unit(unit).carrier);
        self.indexes.followers.get(&leader).iter().copied().filter(move |unit| position(*unit) == position(leader))
    }

    pub fn stock(&self, place: Place, value: ValueId) -> i32 {
        self.sparse.stocks.get(&(place, value)).copied().unwrap_or(0)
    }

    pub fn notes(&self, place: Place) -> &Notes {
        static NONE: Notes = Notes::NONE;
        self.sparse.notes.get(&place).unwrap_or(&NONE)
    }

    pub fn tally(&self, unit: UnitId, tally: Tally) -> u32 {
        self.this_turn.tallies.get(&(unit, tally)).copied().unwrap_or(0)
    }

    /// The seasons that the open turn is in.
    pub fn seasons(&self) -> Tags {
        self.rules().vocabulary.seasons_of(self.turn)
    }

    /// The tags that all of a faction's units have now.
    pub fn circumstances(&self, faction: FactionId) -> Tags {
        self.faction(faction).traits | self.seasons()
    }

    /// What has ended a unit's movement for the turn, if anything has.
    #[inline]
    pub fn halt(&self, unit: UnitId) -> Option<(Reason, &RuleId)> {
        static WAITING: RuleId = RuleId::WAITING;
        if self.is_locked(unit) {
            return Some((Reason::InBattle, &WAITING));
        }
        let TurnState { halts, attacked, .. } = &self.this_turn;
        if halts.is_empty() && attacked.is_empty() {
            return None;
        }
        halts.get(&unit).map(|(reason, rule)| (*reason, rule)).or_else(|| {
            let (rule, faction) = (self.rules().features.attacks_end_moves.as_ref()?, self.unit(unit).faction);
            attacked.range((faction, Place(0))..=(faction, Place(u32::MAX))).next().map(|_| (Reason::MovesOver, rule))
        })
    }

    /// The place that a unit has attacked in this turn.
    pub fn attacked_by(&self, unit: UnitId) -> Option<Place> {
        self.this_turn.attacks.get(&unit).copied()
    }

    pub fn has_attacked(&self, faction: FactionId, place: Place) -> bool {
        self.this_turn.attacked.contains(&(faction, place))
    }

    /// Whether a unit is in the middle of a move that is steered step by step.
    pub fn is_steered(&self, unit: UnitId) -> bool {
        self.tally(unit, Tally::Steering) % 2 == 1
    }

    /// The tariff of a profile, for all but the costs that are a share of a unit's points.
    pub fn tariff(&self, tags: Tags) -> Arc<Tariff> {
        self.tariff_at(tags, Points::ZERO)
    }

    pub fn tariff_at(&self, tags: Tags, moves: Points) -> Arc<Tariff> {
        let tariffs = &self.setting.tariffs;
        if let Some(tariff) = tariffs.read().unwrap_or_else(PoisonError::into_inner).get(&(tags.0, moves.0)) {
            return tariff.clone();
        }
        let tariff = Arc::new(Tariff::compile(self.rules(), self.board().palette(), tags, moves));
        tariffs.write().unwrap_or_else(PoisonError::into_inner).insert((tags.0, moves.0), tariff.clone());
        tariff
    }
}
