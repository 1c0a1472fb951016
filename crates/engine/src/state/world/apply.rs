//! Folding facts into the world: the only way in which it changes.

use std::sync::Arc;

use super::{TurnState, World};
use crate::model::{
    BattleKind, Fact, Faction, FactionId, Means, Notes, Place, Points, Stance, Tally, Unit, UnitId, Victor,
};
use crate::state::knowledge::Knowledge;

impl World {
    /// Applies a fact that a phase produced from this very world. Nothing is judged again.
    pub fn apply(&mut self, fact: &Fact) {
        match fact {
            Fact::Moved { unit, from, path, cost, means } => {
                self.sparse.exits.remove(unit);
                if self.rules().features.origins {
                    self.this_turn.origins.entry(*unit).or_insert(*from);
                }
                let moved = &mut self.units[unit.index()];
                moved.spent += *cost;
                let carrier = moved.carrier.filter(|_| *means != Means::Landing);
                let to = path.last().copied().unwrap_or(moved.at);
                self.put(*unit, to, carrier);
            }
            Fact::Spent { unit, spent } => self.units[unit.index()].spent = *spent,
            Fact::Paced { unit, pace } => self.units[unit.index()].pace = Some(*pace),
            Fact::Boarded { unit, carrier } => self.put(*unit, self.unit(*carrier).at, Some(*carrier)),
            Fact::Captured { place, faction } => self.capture(*place, Some(*faction)),
            Fact::Abandoned { place } => self.capture(*place, None),
            Fact::Tallied { unit, tally, more } => {
                self.set_tally(*unit, *tally, self.tally(*unit, *tally).saturating_add(*more));
                if *tally == Tally::Orders {
                    *self.this_turn.orders_used.entry(self.unit(*unit).faction).or_default() += more;
                }
            }
            Fact::Grouped { unit, leader } => self.set_leader(*unit, *leader),
            Fact::StandingSet { unit, order: Some(order) } => _ = self.sparse.standing.insert(*unit, *order),
            Fact::StandingSet { unit, order: None } => _ = self.sparse.standing.remove(unit),
            Fact::Cornered { unit, exit } => _ = self.sparse.exits.insert(*unit, *exit),
            Fact::Reinforced { unit, troops } => self.units[unit.index()].troops = self.unit(*unit).troops.plus(troops),
            Fact::Raised { id, faction, at, troops } => {
                let slot = self.add(Unit::new(self.rules(), id.clone(), *faction, *at, troops.clone()));
                self.give_alias(slot);
            }
            Fact::FactionValueSet { faction, value, to } => {
                Arc::make_mut(&mut self.factions[faction.index()]).values[value.index()] = *to
            }
            Fact::Paid { faction, to, value, amount } => {
                let most = self.rules().vocabulary.faction_values[value.index()].max;
                for (faction, more) in [(faction, -amount), (to, *amount)] {
                    let figure = &mut Arc::make_mut(&mut self.factions[faction.index()]).values[value.index()];
                    *figure = figure.saturating_add(more).min(most);
                }
            }
            Fact::PlaceValueSet { place, value, to: 0 } => _ = self.sparse.stocks.remove(&(*place, *value)),
            Fact::PlaceValueSet { place, value, to } => _ = self.sparse.stocks.insert((*place, *value), *to),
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
                let part = Unit { id, name: None, notes: Notes::NONE, troops, traits: *traits, ..parent.clone() };
                let slot = self.add(part);
                self.give_alias(slot);
                // A part is as cornered as the whole was.
                self.sparse.exits.extend(self.sparse.exits.get(unit).map(|exit| (slot, *exit)));
                self.sparse.losses.extend(self.sparse.losses.get(unit).map(|troops| (slot, troops.clone())));
                self.pass_on_deeds(*unit, slot);
            }
            Fact::Merged { unit, into } => {
                self.remove(*unit);
                let troops = std::mem::take(&mut self.units[unit.index()].troops);
                let notes = std::mem::take(&mut self.units[unit.index()].notes);
                let host = &mut self.units[into.index()];
                host.troops = host.troops.plus(&troops);
                host.notes = host.notes.merged_with(&notes);
                self.this_turn.merged.insert(*unit, *into);
                self.pass_on_deeds(*unit, *into);
            }
            Fact::ValueSet { unit, value, to } => self.units[unit.index()].values[value.index()] = *to,
            Fact::TraitsSet { unit, traits } => {
                self.unindex_traits(*unit);
                self.units[unit.index()].traits = *traits;
                self.index_traits(*unit);
            }
            Fact::Declared { faction, toward, stance } => self.declare(*faction, *toward, *stance),
            Fact::Met { unit, at } => {
                self.this_turn.meetings.push_back((*at, *unit));
            }
            Fact::AssaultBegan { unit, at, order } => {
                self.this_turn.assaults.insert(*unit, (*at, *order));
            }
            Fact::AssaultEnded { unit } => {
                self.this_turn.assaults.remove(unit);
            }
            Fact::Fought(battle) => {
                *self.this_turn.battles.entry(battle.at).or_default() += 1;
                self.this_turn.victors.extend(battle.winners().iter().map(|fighter| fighter.unit));
                self.this_turn.beaten.extend(battle.losers().iter().map(|fighter| fighter.unit));
                // Attackers that draw on the table are driven off like any loser.
                if (battle.kind, battle.victor) == (BattleKind::Table, Victor::Neither) {
                    self.this_turn.beaten.extend(battle.attackers.iter().map(|fighter| fighter.unit));
                }
            }
            Fact::PutOff(battle) => self.sparse.waiting.insert(battle),
            Fact::Resumed { at } => self.resume(*at),
            Fact::Settled { units } => self.settle(units),
            Fact::Looked { faction, patches } => {
                let (turn, mode) = (self.turn, self.rules().turn.mode);
                self.knowledge_mut(*faction).look(patches, turn, mode);
                patches.iter().for_each(|patch| self.index_explorer(*faction, patch.word));
                self.rebuild_remembered_board(*faction);
            }
            Fact::Scouted { faction, sightings } => self.knowledge_mut(*faction).scout(sightings.clone()),
            Fact::Shared { faction, with, shares: true } => _ = self.sparse.shares.insert((*faction, *with)),
            Fact::Shared { faction, with, shares: false } => _ = self.sparse.shares.remove(&(*faction, *with)),
            Fact::Briefed { faction, units } => self.knowledge_mut(*faction).briefed = units.clone(),
            Fact::UnitAdded(unit) => {
                self.sparse.due.remove(&unit.id);
                self.add(unit.as_ref().clone());
            }
            Fact::Halted { unit, reason, rule } => _ = self.this_turn.halts.insert(*unit, (*reason, rule.clone())),
            Fact::Attacked { unit, at } => {
                self.this_turn.attacks.insert(*unit, *at);
                self.this_turn.attacked.insert((self.unit(*unit).faction, *at));
            }
            Fact::LossesChosen { unit, troops } if troops.is_empty() => _ = self.sparse.losses.remove(unit),
            Fact::LossesChosen { unit, troops } => _ = self.sparse.losses.insert(*unit, troops.clone()),
            Fact::Rescouted { unit, faction, sightings } => {
                let kept = self
                    .knowledge(*faction)
                    .sightings()
                    .iter()
                    .filter(|seen| seen.observer != *unit && seen.target != *unit);
                let mut all: Vec<_> = kept.chain(sightings).copied().collect();
                all.sort();
                self.knowledge_mut(*faction).scout(all.into());
            }
            Fact::Placed { unit, at, carrier } => {
                self.sparse.exits.remove(unit);
                self.put(*unit, *at, *carrier);
            }
            Fact::Named { unit, name } => self.amend(*unit, |unit| unit.name = name.clone()),
            Fact::UnitAnnotated { unit, notes } => self.units[unit.index()].notes = notes.clone(),
            Fact::PlaceAnnotated { place, notes } if notes.is_empty() => _ = self.sparse.notes.remove(place),
            Fact::PlaceAnnotated { place, notes } => _ = self.sparse.notes.insert(*place, notes.clone()),
            Fact::Positioned { place, position } => self.amend_territory(*place, |own| own.position = Some(*position)),
            Fact::Coloured { faction, colour } => Arc::make_mut(&mut self.factions[faction.index()]).colour = *colour,
            Fact::Reassigned { unit, faction, id } => {
                id.iter().for_each(|id| self.rename(*unit, id));
                self.amend(*unit, |unit| (unit.faction, unit.notes) = (*faction, unit.notes.handed_over()));
            }
            Fact::Renamed { unit, id } => self.rename(*unit, id),
            Fact::TerrainSet { places, terrain } => self.set_terrain(places, *terrain),
            Fact::BorderSet { between, edge } => self.set_border(*between, *edge),
            Fact::Adjoined { between, adjoin } => self.adjoin(*between, *adjoin),
            Fact::Valued { place, value } => self.amend_territory(*place, |own| own.value = *value),
            Fact::FactionAdded(faction) => self.add_faction(faction.as_ref().clone()),
            Fact::FactionNamed { faction, name } => {
                Arc::make_mut(&mut self.factions[faction.index()]).name.clone_from(name);
            }
            Fact::FactionRemoved { faction } => self.remove_faction(*faction),
            Fact::Protected { faction, through } => {
                Arc::make_mut(&mut self.factions[faction.index()]).protected_through = *through;
                self.factions().for_each(|other| self.relate(*faction, other));
            }
            Fact::HeldBack { places, is_held } => {
                let held = Arc::make_mut(&mut self.sparse.held_back);
                places.iter().for_each(|place| if *is_held { held.insert(*place) } else { held.remove(*place) });
            }
            Fact::FactionTraitsSet { faction, traits } => {
                Arc::make_mut(&mut self.factions[faction.index()]).traits = *traits;
            }
            Fact::Revised(revision) => self.revise(revision),
            Fact::Noted { .. } => {}
            Fact::TurnEnded => self.end_turn(),
        }
    }

    fn add(&mut self, unit: Unit) -> UnitId {
        let slot = self.next_slot();
        self.indexes.later_units.insert(unit.id.clone(), slot);
        self.units.push(unit);
        self.index_unit(slot);
        slot
    }

    pub(super) fn set_tally(&mut self, unit: UnitId, tally: Tally, count: u32) {
        let is_counted = tally == Tally::Landed;
        if is_counted {
            self.count_landed(unit, -1);
        }
        self.this_turn.tallies.insert((unit, tally), count);
        if is_counted {
            self.count_landed(unit, 1);
        }
    }

    /// Regrouping frees no troops from a halt, and gives none a second attack.
    fn pass_on_deeds(&mut self, from: UnitId, to: UnitId) {
        let TurnState { halts, attacks, .. } = &mut self.this_turn;
        halts.extend(halts.get(&from).map(|halt| (to, halt.clone())));
        attacks.extend(attacks.get(&from).map(|at| (to, *at)));
    }

    /// Changes what the indexes go by.
    fn amend(&mut self, unit: UnitId, change: impl FnOnce(&mut Unit)) {
        self.unindex_unit(unit);
        change(&mut self.units[unit.index()]);
        self.index_unit(unit);
    }

    fn add_faction(&mut self, faction: Faction) {
        let next = FactionId(self.factions.len() as u16);
        Arc::make_mut(&mut self.setting).factions.insert(faction.id.folded(), next);
        self.factions.push(Arc::new(faction));
        self.knowledge.push(Arc::default());
        self.indexes.rosters.push(Arc::default());
        self.indexes.relations.push(Arc::default());
    }

    fn remove_faction(&mut self, faction: FactionId) {
        for other in self.factions() {
            for (one, toward) in [(faction, other), (other, faction)] {
                self.sparse.shares.remove(&(one, toward));
                if self.faction(one).stances.contains_key(&toward) {
                    self.declare(one, toward, Stance::Neutral);
                }
            }
        }
        self.sparse.due = self.sparse.due.clone().into_iter().filter(|(_, due)| due.unit.faction != faction).collect();
        Arc::make_mut(&mut self.factions[faction.index()]).is_removed = true;
    }

    fn declare(&mut self, faction: FactionId, toward: FactionId, stance: Stance) {
        let stances = &mut Arc::make_mut(&mut self.factions[faction.index()]).stances;
        match stance {
            Stance::Neutral => stances.remove(&toward),
            _ => stances.insert(toward, stance),
        };
        self.relate(faction, toward);
    }

    pub(super) fn knowledge_mut(&mut self, faction: FactionId) -> &mut Knowledge {
        Arc::make_mut(&mut self.knowledge[faction.index()])
    }

    fn remove(&mut self, unit: UnitId) {
        self.unindex_unit(unit);
        self.units[unit.index()].carrier = None;
        self.set_leader(unit, None);
        self.sparse.exits.remove(&unit);
        self.sparse.standing.remove(&unit);
        self.sparse.losses.remove(&unit);
    }

    fn capture(&mut self, place: Place, captor: Option<FactionId>) {
        let loser = std::mem::replace(&mut self.owners[place.index()], captor);
        if loser.is_some() != captor.is_some() {
            self.indexes.owned[place.index() / 64] ^= 1 << (place.0 % 64);
        }
        if loser != captor && self.sparse.notes.contains_key(&place) {
            self.sparse.notes.insert(place, self.notes(place).handed_over());
        }
        if let Some(chart) = &mut self.sparse.chart {
            chart.old_owners.entry(place).or_insert(loser);
        }
        // In a sealed turn nobody watches: what a faction sees is as old as its last report.
        let watched = self.rules().turn.mode.is_live();
        for faction in self.indexes.explorers[place.index() / 64].clone() {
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
        self.units.change_where(
            |unit| unit.spent != Points::ZERO || unit.pace.is_some(),
            |unit| (unit.spent, unit.pace) = (Points::ZERO, None),
        );
        self.this_turn = TurnState::default();
        self.turn += 1;
    }
}
