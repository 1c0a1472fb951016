//! What matters in the known world as the turn begins, gathered in one pass.

use std::collections::BTreeMap;
use std::rc::Rc;

use daymarch_engine::mechanics::building::Building;
use daymarch_engine::model::{Relation, Troops};
use daymarch_engine::{FactionId, Lens, Place};

use crate::atlas::Atlas;
use crate::ground::{bases, is_settlement, revenue};
use crate::kind::Kind;
use crate::threats::{Threats, stride};

/// How near a foe a unit must be to count as opposing it, at least.
const SUPPORT: u32 = 4;
/// After how many turns out of sight a place is worth another look.
const STALE: u32 = 8;
/// How many turns a bot stays in one [`Mood`].
const SPELL: u32 = 10;
/// How many turns of its revenue a place is worth, and a base.
const PAYBACK: u64 = 3;
const PAYBACK_OF_A_BASE: u64 = 10;
/// On a grid, a place that pays less than the richest by this factor is not worth a march.
const POOR: u64 = 4;

/// The enemies that are seen in one place.
pub struct Foe {
    pub troops: Troops,
    /// With its cover.
    pub defence: u64,
    /// The attack of the faction's units near it.
    pub opposed_by: u64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mood {
    Patient,
    /// It leaves strong foes alone, and looks for weaker ones.
    Roving,
    /// It takes an even exchange.
    Bold,
    /// It takes an even chance, whatever it may lose.
    Rash,
}

pub struct Survey<'w> {
    pub lens: Lens<'w>,
    pub faction: FactionId,
    pub atlas: Rc<Atlas>,
    pub foes: BTreeMap<Place, Foe>,
    pub threats: Threats,
    /// Ground that is an enemy's, or that is nobody's and of some use, sorted.
    pub prizes: Vec<Place>,
    /// Unexplored places beside known ones.
    pub frontier: Vec<Place>,
    /// Places that have long been out of sight.
    pub stale: Vec<Place>,
    /// Where the faction can build, sorted.
    pub sites: Vec<Place>,
    /// Its places that are worth a guard, sorted.
    pub bases: Vec<Place>,
    pub income: u64,
    upkeep: u64,
    /// The most that a known place pays.
    richest: u64,
}

impl<'w> Survey<'w> {
    pub fn new(lens: Lens<'w>, faction: FactionId) -> Self {
        let (world, building) = (lens.world(), lens.rules().get::<Building>());
        let has_rivals = world.factions().any(|other| !world.relation(faction, Some(other)).is_friendly());
        let sites = building.map(|building| building.sites(lens, faction)).unwrap_or_default();
        let upkeep = building.map_or(0, |building| building.upkeep(world, faction));
        let (foes, threats, prizes, frontier, stale, bases, income, richest) = Default::default();
        let atlas = Rc::new(Atlas::new(lens, faction));
        let mut survey = Self {
            lens,
            faction,
            atlas,
            foes,
            threats,
            prizes,
            frontier,
            stale,
            sites,
            bases,
            income,
            upkeep,
            richest,
        };
        let mut owned = 0;
        for place in lens.known_places() {
            let revenue = building.map_or(0, |building| building.revenue(lens.board(), place));
            survey.richest = survey.richest.max(revenue);
            // Nothing can be taken or attacked where a battle waits.
            let is_open = !lens.sees_battle(place);
            match lens.tenure(faction, place) {
                Relation::Enemy | Relation::Nobody if !is_open => {}
                Relation::Enemy => survey.prizes.push(place),
                Relation::Nobody if revenue > 0 || survey.is_rich(place) => survey.prizes.push(place),
                Relation::Own => {
                    (survey.income, owned) = (survey.income + revenue, owned + 1);
                    survey.bases.extend(survey.is_base(place).then_some(place));
                }
                _ => {}
            }
            if is_open && lens.sees_enemy(faction, place) {
                survey.note_foe(place);
            }
            if has_rivals && world.has_fog() {
                let is_stale = lens.last_seen(place).is_some_and(|seen| world.turn().saturating_sub(seen) >= STALE);
                survey.stale.extend(is_stale.then_some(place));
            }
        }
        if has_rivals {
            survey.frontier = survey.atlas.unexplored().collect();
        }
        if survey.bases.is_empty() && survey.sites.len() * 2 <= owned {
            survey.bases = survey.sites.clone();
        }
        survey
    }

    fn note_foe(&mut self, at: Place) {
        let (lens, world, vocabulary) = (self.lens, self.lens.world(), &self.lens.rules().vocabulary);
        let enemies = lens.enemies_at(self.faction, at).map(|enemy| world.unit(enemy));
        let kinds: Vec<_> = enemies.map(|enemy| Kind::of_troops(lens, enemy.faction, enemy.troops.clone())).collect();
        let troops: Troops = kinds.iter().flat_map(|kind| kind.troops.iter()).collect();
        let covered = |kind: &Kind| {
            kind.troops.total(vocabulary, |troop| troop.defence).saturating_mul(kind.cover(lens, at).into()) / 100
        };
        let defence = kinds.iter().map(covered).fold(0, u64::saturating_add);

        let radius = kinds.iter().map(|kind| stride(lens, kind, at) + 2).fold(SUPPORT, u32::max);
        let near = lens.board().disc(at, radius).into_iter().flat_map(|(place, _)| lens.standing(place));
        let own = near.filter(|(_, unit)| unit.faction == self.faction);
        let opposed_by = own.map(|(_, unit)| unit.troops.total(vocabulary, |troop| troop.attack));
        let opposed_by = opposed_by.fold(0, u64::saturating_add);
        let is_overwhelming = troops.total(vocabulary, |troop| troop.attack) > opposed_by;
        kinds.iter().for_each(|kind| self.threats.add(lens, at, kind, is_overwhelming));
        self.foes.insert(at, Foe { troops, defence, opposed_by });
    }

    /// Waiting does not end a stand-off, least of all where no more troops will come, and a bot cannot remember how long it has waited.
    /// So its mood goes by the turn, in spells.
    pub fn mood(&self) -> Mood {
        let (spell, is_growing) =
            (self.lens.world().turn() / SPELL, !self.sites.is_empty() && self.upkeep * 3 < self.income * 2);
        match spell % 4 {
            2 if !is_growing || spell > 2 => Mood::Roving,
            3 if !is_growing => {
                if spell < 8 {
                    Mood::Bold
                } else {
                    Mood::Rash
                }
            }
            _ => Mood::Patient,
        }
    }

    /// Most places have nobody, which the world tells sooner than the `foes` do.
    #[inline]
    pub fn has_foe(&self, place: Place) -> bool {
        self.lens.sees_enemy(self.faction, place) && self.foes.contains_key(&place)
    }

    pub fn is_base(&self, place: Place) -> bool {
        self.lens.board().terrain(place).meets(bases(self.lens.rules()))
    }

    /// Whether a known place is worth a march.
    pub fn is_rich(&self, place: Place) -> bool {
        let revenue = revenue(self.lens, place);
        let pays_well = revenue > 0 && (self.lens.board().grid().is_none() || revenue * POOR > self.richest);
        self.is_base(place) || is_settlement(self.lens, place) || pays_well
    }

    pub fn is_prize(&self, place: Place) -> bool {
        self.prizes.binary_search(&place).is_ok()
    }

    /// What taking a place is worth, in the price of troops.
    pub fn worth(&self, place: Place) -> u64 {
        match revenue(self.lens, place) {
            _ if !self.is_prize(place) => 0,
            revenue if self.is_base(place) => (revenue * PAYBACK_OF_A_BASE).max(self.income),
            revenue => revenue * PAYBACK,
        }
    }
}
