//! What matters in the known world as the turn begins, gathered in one pass.

use std::collections::{BTreeMap, BTreeSet};

use daymarch_engine::mechanics::building::Building;
use daymarch_engine::model::{Relation, Troops};
use daymarch_engine::{FactionId, Lens, Place};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::kind::{Kind, Role};

/// How near a foe a unit must be to count as opposing it.
const SUPPORT: u32 = 4;
/// The farthest that a foe is taken to threaten, on territories.
const FARTHEST_THREAT: u32 = 2;
/// After how many turns out of sight a place is worth another look.
const STALE: u32 = 8;
/// How many turns a bot [stays restless](Survey::is_restless).
const SPELL: u32 = 10;

/// The enemies that are seen in one place.
pub(super) struct Foe {
    pub troops: Troops,
    /// With its cover.
    pub defence: u64,
    /// The attack of the faction's units near it.
    pub opposed_by: u64,
}

pub(super) struct Survey<'w> {
    pub lens: Lens<'w>,
    pub faction: FactionId,
    pub is_at_war: bool,
    pub foes: BTreeMap<Place, Foe>,
    /// Ground that is an enemy's, or that is nobody's and pays, sorted.
    pub prizes: Vec<Place>,
    /// Unexplored places beside known ones.
    pub frontier: BTreeSet<Place>,
    /// Places that have long been out of sight.
    pub stale: Vec<Place>,
    /// Where the faction can build, sorted.
    pub sites: Vec<Place>,
    /// For each place: the foes that could attack it next turn, and with what strength.
    threats: FxHashMap<Place, SmallVec<[(Place, u64); 2]>>,
}

impl<'w> Survey<'w> {
    pub fn new(lens: Lens<'w>, faction: FactionId) -> Self {
        let world = lens.world();
        let is_at_war = world.factions().any(|other| world.are_enemies(faction, other));
        let sites = lens.rules().get::<Building>().map(|building| building.sites(lens, faction)).unwrap_or_default();
        let (foes, prizes, frontier, stale, threats) = Default::default();
        let mut survey = Self { lens, faction, is_at_war, foes, prizes, frontier, stale, sites, threats };
        for place in lens.known_places() {
            match lens.tenure(faction, place) {
                Relation::Enemy => survey.prizes.push(place),
                Relation::Nobody if survey.revenue(place) > 0 => survey.prizes.push(place),
                _ => {}
            }
            if lens.sees_enemy(faction, place) {
                survey.note_foe(place);
            }
            if is_at_war && world.has_fog() {
                survey.frontier.extend(lens.board().neighbours(place).filter(|next| !lens.knows(*next)));
                survey.stale.extend(
                    lens.last_seen(place).filter(|seen| world.turn().saturating_sub(*seen) >= STALE).map(|_| place),
                );
            }
        }
        survey
    }

    fn note_foe(&mut self, at: Place) {
        let (lens, world, vocabulary) = (self.lens, self.lens.world(), &self.lens.rules().vocabulary);
        let (mut troops, mut defence) = (Troops::default(), 0u64);
        for enemy in lens.enemies_at(self.faction, at).map(|enemy| world.unit(enemy)) {
            let kind = Kind::of_troops(world, enemy.faction, enemy.troops.clone());
            let figure = enemy.troops.total(vocabulary, |troop| troop.defence);
            defence = defence.saturating_add(figure.saturating_mul(kind.cover(lens, at).into()) / 100);
            troops = troops.plus(&enemy.troops);
            self.note_threat(at, &kind);
        }
        let near = lens.board().disc(at, SUPPORT).into_iter().flat_map(|(place, _)| lens.standing(place));
        let own = near.filter(|(_, unit)| unit.faction == self.faction);
        let opposed_by = own.map(|(_, unit)| unit.troops.total(vocabulary, |troop| troop.attack));
        self.foes.insert(at, Foe { troops, defence, opposed_by: opposed_by.fold(0, u64::saturating_add) });
    }

    /// On a grid nearly every place is within some enemy's march, so only its neighbours count.
    fn note_threat(&mut self, from: Place, kind: &Kind) {
        let (lens, profile, vocabulary) = (self.lens, &kind.profile, &self.lens.rules().vocabulary);
        let steps = profile.allowance.0 / profile.tariff.cheapest.0.max(1);
        let range = if lens.board().grid().is_some() { 1 } else { steps.clamp(1, FARTHEST_THREAT) };
        let attack = kind.troops.total(vocabulary, |troop| troop.attack);
        // Cargo does not show, so a transport is taken to be full.
        let cargo = kind.troops.total(vocabulary, |troop| troop.carries) * u64::from(kind.role == Role::Transport);
        for (place, distance) in lens.board().disc(from, range + u32::from(cargo > 0)) {
            let strength = match kind.can_enter(lens, place) {
                true if distance > range => 0,
                // Aircraft take no ground, and are seldom risked alone.
                true if kind.role == Role::Wing => attack / 2,
                true => attack,
                false => cargo,
            };
            let threats = self.threats.entry(place).or_default();
            match threats.last_mut().filter(|(foe, _)| *foe == from) {
                Some((_, total)) => *total = total.saturating_add(strength),
                None => threats.push((from, strength)),
            }
        }
    }

    /// Whether it is time to try something else. Where no new troops will come, waiting never ends a stand-off, and a
    /// bot cannot remember how long it has waited. So it is restless in every third spell of some turns.
    pub fn is_restless(&self) -> bool {
        self.sites.is_empty() && self.lens.world().turn() / SPELL % 3 == 2
    }

    /// What a known place pays its owner in a turn.
    pub fn revenue(&self, place: Place) -> u64 {
        self.lens.rules().get::<Building>().map_or(0, |building| building.revenue(self.lens.board(), place))
    }

    /// The attack that could fall on a place next turn.
    pub fn threat(&self, place: Place) -> u64 {
        self.threat_from(place, |_| true)
    }

    /// The same, from the foes whose places pass a test.
    pub fn threat_from(&self, place: Place, counts: impl Fn(Place) -> bool) -> u64 {
        let threats = self.threats.get(&place).into_iter().flatten();
        threats.filter(|(foe, _)| counts(*foe)).map(|(_, strength)| *strength).fold(0, u64::saturating_add)
    }

    /// The same, without the strongest of the foes next to it.
    pub fn threat_but_worst(&self, place: Place) -> u64 {
        let threats = self.threats.get(&place).into_iter().flatten();
        let beside = threats.filter(|(foe, _)| self.lens.board().link(place, *foe).is_some());
        let worst = beside.max_by_key(|(_, strength)| *strength).map(|(foe, _)| *foe);
        self.threat_from(place, |foe| Some(foe) != worst)
    }
}
