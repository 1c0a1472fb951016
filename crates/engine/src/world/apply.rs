//! Folding facts into the world: the only way in which it changes.

use std::sync::Arc;

use super::{Faction, Stance, Traces, Unit, World};
use crate::combat::{BattleKind, Victor};
use crate::event::{Fact, Means, Tally};
use crate::fog::Knowledge;
use crate::rules::Points;
use crate::{FactionId, Place, UnitId};

impl World {
    /// Applies a fact that a phase produced from this very world. Nothing is judged again.
    pub fn apply(&mut self, fact: &Fact) {
        match fact {
            Fact::Moved { unit, from, path, cost, means } => {
                self.ties.exits.remove(unit);
                if self.rules().mechanics.pitched.is_some() {
                    self.traces.origins.entry(*unit).or_insert(*from);
                }
                let moved = &mut self.units[unit.index()];
                moved.spent += *cost;
                if *means == Means::Landing {
                    moved.carrier = None;
                }
                if let Some(to) = path.last() {
                    self.relocate(*unit, *to);
                }
            }
            Fact::Spent { unit, spent } => self.units[unit.index()].spent = *spent,
            Fact::Paced { unit, pace } => self.units[unit.index()].pace = Some(*pace),
            Fact::Boarded { unit, carrier } => {
                self.relocate(*unit, self.unit(*carrier).at);
                self.units[unit.index()].carrier = Some(*carrier);
            }
            Fact::Captured { place, faction } => self.capture(*place, Some(*faction)),
            Fact::Abandoned { place } => self.capture(*place, None),
            Fact::Tallied { unit, tally, more } => {
                *self.traces.tallies.entry((*unit, *tally)).or_default() += more;
                if *tally == Tally::Orders {
                    *self.traces.orders_used.entry(self.unit(*unit).faction).or_default() += more;
                }
            }
            Fact::Grouped { unit, leader: Some(leader) } => _ = self.ties.leaders.insert(*unit, *leader),
            Fact::Grouped { unit, leader: None } => _ = self.ties.leaders.remove(unit),
            Fact::StandingSet { unit, order: Some(order) } => _ = self.ties.standing.insert(*unit, *order),
            Fact::StandingSet { unit, order: None } => _ = self.ties.standing.remove(unit),
            Fact::Cornered { unit, exit } => _ = self.ties.exits.insert(*unit, *exit),
            Fact::Reinforced { unit, troops } => self.units[unit.index()].troops = self.unit(*unit).troops.plus(troops),
            Fact::Raised { id, faction, at, troops } => {
                self.add(Unit::new(self.rules(), id.clone(), *faction, *at, troops.clone()))
            }
            Fact::FactionValueSet { faction, value, to } => {
                Arc::make_mut(&mut self.factions[faction.index()]).values[value.index()] = *to
            }
            Fact::PlaceValueSet { place, value, to: 0 } => _ = self.ties.stocks.remove(&(*place, *value)),
            Fact::PlaceValueSet { place, value, to } => _ = self.ties.stocks.insert((*place, *value), *to),
            Fact::Lost { unit, troops } => {
                let left = self.unit(*unit).troops.minus(troops);
                if left.is_empty() {
                    self.remove(*unit);
                }
                self.units[unit.index()].troops = left;
            }
            Fact::Split { unit, id, troops, traits } => {
                let parent = &mut self.units[unit.index()];
                parent.troops = parent.troops.minus(troops);
                let (id, troops) = (id.clone(), troops.clone());
                let part = Unit { id, name: None, troops, traits: *traits, ..parent.clone() };
                let slot = self.next_slot();
                self.add(part);
                // A part is as cornered as the whole was.
                self.ties.exits.extend(self.ties.exits.get(unit).map(|exit| (slot, *exit)));
            }
            Fact::Merged { unit, into } => {
                self.remove(*unit);
                let troops = std::mem::take(&mut self.units[unit.index()].troops);
                let host = &mut self.units[into.index()];
                host.troops = host.troops.plus(&troops);
                self.traces.merged.insert(*unit, *into);
            }
            Fact::ValueSet { unit, value, to } => self.units[unit.index()].values[value.index()] = *to,
            Fact::TraitsSet { unit, traits } => self.units[unit.index()].traits = *traits,
            Fact::Declared { faction, toward, stance } => {
                let stances = &mut Arc::make_mut(&mut self.factions[faction.index()]).stances;
                match stance {
                    Stance::Neutral => stances.remove(toward),
                    _ => stances.insert(*toward, *stance),
                };
            }
            Fact::Met { unit, at } => {
                self.traces.meetings.insert((*at, *unit));
            }
            Fact::AssaultBegan { unit, at, order } => {
                self.traces.assaults.insert(*unit, (*at, *order));
            }
            Fact::AssaultEnded { unit } => {
                self.traces.assaults.remove(unit);
            }
            Fact::Fought(battle) => {
                *self.traces.battles.entry(battle.at).or_default() += 1;
                self.traces.victors.extend(battle.winners().iter().map(|fighter| fighter.unit));
                self.traces.beaten.extend(battle.losers().iter().map(|fighter| fighter.unit));
                // Attackers that draw on the table are driven off like any loser.
                if (battle.kind, battle.victor) == (BattleKind::Table, Victor::Neither) {
                    self.traces.beaten.extend(battle.attackers.iter().map(|fighter| fighter.unit));
                }
            }
            Fact::Looked { faction, patches } => {
                let (turn, mode) = (self.turn, self.rules().turn.mode);
                self.knowledge_mut(*faction).look(patches, turn, mode);
                self.draw_chart(*faction);
            }
            Fact::Scouted { faction, sightings } => self.knowledge_mut(*faction).scout(sightings.clone()),
            Fact::Shared { faction, with, shares: true } => _ = self.ties.shares.insert((*faction, *with)),
            Fact::Shared { faction, with, shares: false } => _ = self.ties.shares.remove(&(*faction, *with)),
            Fact::Briefed { faction, units } => self.knowledge_mut(*faction).briefed = units.clone(),
            Fact::UnitAdded(unit) => self.add(unit.as_ref().clone()),
            Fact::Placed { unit, at, carrier } => {
                self.ties.exits.remove(unit);
                self.relocate(*unit, *at);
                self.units[unit.index()].carrier = *carrier;
            }
            Fact::Named { unit, name } => self.units[unit.index()].name = name.clone(),
            Fact::Reassigned { unit, faction } => self.reassign(*unit, *faction),
            Fact::TerrainSet { places, terrain } => self.set_terrain(places, *terrain),
            Fact::BorderSet { between, edge } => self.set_border(*between, *edge),
            Fact::FactionAdded(faction) => self.add_faction(faction.as_ref().clone()),
            Fact::FactionTraitsSet { faction, traits } => {
                Arc::make_mut(&mut self.factions[faction.index()]).traits = *traits;
            }
            Fact::Revised(revision) => self.revise(revision),
            Fact::Noted { .. } => {}
            Fact::TurnEnded => self.end_turn(),
        }
    }

    /// Moves a unit, and its cargo with it.
    pub(crate) fn relocate(&mut self, unit: UnitId, to: Place) {
        let cargo: Vec<_> = self.cargo(unit).collect();
        for moved in cargo.into_iter().chain([unit]) {
            self.unstack(moved);
            self.units[moved.index()].at = to;
            let stack = &mut self.stacks[to.index()];
            stack.insert(stack.partition_point(|other| *other < moved), moved);
        }
    }

    fn unstack(&mut self, unit: UnitId) {
        let place = self.unit(unit).at;
        let stack = &mut self.stacks[place.index()];
        if let Ok(at) = stack.binary_search(&unit) {
            stack.remove(at);
        }
    }

    fn add(&mut self, unit: Unit) {
        let slot = self.next_slot();
        self.stacks[unit.at.index()].push(slot);
        self.rosters[unit.faction.index()].push_back(slot);
        self.later_units.insert(unit.id.clone(), slot);
        self.units.push(unit);
    }

    fn add_faction(&mut self, faction: Faction) {
        let next = FactionId(self.factions.len() as u16);
        Arc::make_mut(&mut self.setting).factions.insert(faction.id.clone(), next);
        self.factions.push(Arc::new(faction));
        self.knowledge.push(Arc::default());
        self.rosters.push(Default::default());
    }

    /// Rosters stay sorted by slot, as they are in a world that was restored from a snapshot.
    fn reassign(&mut self, unit: UnitId, to: FactionId) {
        let from = std::mem::replace(&mut self.units[unit.index()].faction, to);
        if let Ok(at) = self.rosters[from.index()].binary_search(&unit) {
            self.rosters[from.index()].remove(at);
        }
        self.rosters[to.index()].insert_ord(unit);
    }

    pub(super) fn knowledge_mut(&mut self, faction: FactionId) -> &mut Knowledge {
        Arc::make_mut(&mut self.knowledge[faction.index()])
    }

    fn remove(&mut self, unit: UnitId) {
        self.unstack(unit);
        self.units[unit.index()].carrier = None;
        self.ties.leaders.remove(&unit);
        self.ties.exits.remove(&unit);
        self.ties.standing.remove(&unit);
    }

    fn capture(&mut self, place: Place, captor: Option<FactionId>) {
        let loser = std::mem::replace(&mut self.owners[place.index()], captor);
        // In a sealed turn nobody watches: what a faction sees is as old as its last report.
        let watched = self.rules().turn.mode.is_live();
        for faction in self.factions() {
            let knowledge = self.knowledge(faction);
            if !knowledge.explored.contains(place) {
                continue;
            }
            let told =
                Some(faction) == captor || Some(faction) == loser || watched && knowledge.visible.contains(place);
            let misled = &mut self.knowledge_mut(faction).old_owners;
            if told {
                misled.remove(&place);
            } else {
                misled.entry(place).or_insert(loser);
            }
        }
    }

    fn end_turn(&mut self) {
        for slot in 0..self.units.len() {
            if self.units[slot].spent != Points::ZERO || self.units[slot].pace.is_some() {
                let unit = &mut self.units[slot];
                (unit.spent, unit.pace) = (Points::ZERO, None);
            }
        }
        self.traces = Traces::default();
        self.turn += 1;
    }
}
