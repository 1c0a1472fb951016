//! The hash of a world between two turns. `docs/formats.md` specifies the encoding.

use imbl::OrdMap;
use smallvec::SmallVec;
use smol_str::SmolStr;

use super::{Reinforcement, SparseState, World};
use crate::model::{Edge, Engagement, FactionId, Id, Place, Shape, Standing, Tags, Unit, UnitId, Value, WaitingBattle};
use crate::state::knowledge::Knowledge;
use crate::state::place_set::PlaceSet;

const VERSION: &str = "daymarch world v1";
/// BLAKE3 is fast only on long inputs that are a power of two.
const BATCH: usize = 1 << 16;

impl World {
    /// BLAKE3 of the world's state, in hex. It depends on public ids and words alone.
    pub fn hash(&self) -> String {
        let (factions, units) = (self.factions_by_id(), self.by_id(self.slots().map(|(unit, _)| unit)));
        let mut ranks = vec![0; units.len()];
        (0..).zip(&units).for_each(|(rank, unit)| ranks[unit.index()] = rank);
        let ids: Vec<_> = units.iter().map(|unit| self.unit(*unit).id.folded()).collect();
        let mut out =
            Encoder { world: self, ranks: &ranks, ids: &ids, hasher: blake3::Hasher::new(), buffer: Vec::new() };
        out.text(VERSION);
        out.number(self.turn);
        out.number(self.has_fog());
        out.board();
        out.list(factions.iter().copied(), Encoder::faction);
        out.list(units.into_iter().map(|unit| self.unit(unit)), Encoder::unit);
        // No result depends on an alias, and offline play has no secret to draw the same ones with.
        let SparseState {
            leaders,
            exits,
            stocks,
            notes: _,
            chart,
            held_back,
            standing,
            shares,
            losses,
            due,
            waiting: _,
            aliases: _,
        } = &self.sparse;
        if !(leaders.is_empty() && exits.is_empty() && stocks.is_empty()) {
            out.sparse();
        }
        out.section("standing", self.by_id(standing.keys().copied()), Encoder::standing);
        let id = |faction: FactionId| &self.faction(faction).id;
        let shares = sorted(shares.iter().map(|(giver, receiver)| [id(*giver), id(*receiver)]));
        out.section("shares", shares.into_vec(), |out, ids| ids.into_iter().for_each(|id| out.id(Some(id))));
        let factions_with = |has: fn(&Knowledge) -> bool| {
            factions.iter().copied().filter(|faction| has(self.knowledge(*faction))).collect()
        };
        out.section("briefed", factions_with(|knowledge| !knowledge.briefed.is_empty()), Encoder::briefing);
        out.section("remembered", factions_with(|knowledge| !knowledge.old_ground.is_empty()), Encoder::old_ground);
        out.section("known", chart.iter().collect(), |out, chart| out.old_owners(&chart.old_owners));
        out.section("losses", self.by_id(losses.keys().copied()), Encoder::losses);
        out.section("due", due.values().collect(), Encoder::reinforcement);
        out.section("waiting", self.waiting_battles().map(|battle| &**battle).collect(), Encoder::waiting);
        let removed = factions.iter().copied().filter(|faction| self.faction(*faction).is_removed);
        out.section("removed", removed.map(Some).collect(), Encoder::owner);
        let protected = factions.iter().filter_map(|id| Some((*id, self.faction(*id).protected_through?)));
        out.section("protected", protected.collect(), |out, (faction, through)| {
            out.owner(Some(faction));
            out.number(through);
        });
        out.section("held back", held_back.runs().collect(), Encoder::run);
        out.hasher.update(&out.buffer).finalize().to_hex().to_string()
    }
}

struct Encoder<'w> {
    world: &'w World,
    /// By slot: where each unit comes in the order of ids.
    ranks: &'w [u32],
    /// Folded, and in that order.
    ids: &'w [SmolStr],
    hasher: blake3::Hasher,
    buffer: Vec<u8>,
}

impl Encoder<'_> {
    #[inline]
    fn bytes(&mut self, bytes: &[u8]) {
        self.buffer.extend_from_slice(bytes);
    }

    fn number(&mut self, number: impl Into<u32>) {
        self.bytes(&number.into().to_le_bytes());
    }

    fn text(&mut self, text: &str) {
        self.number(text.len() as u32);
        self.bytes(text.as_bytes());
    }

    fn id(&mut self, id: Option<&Id>) {
        self.text(&id.map(Id::folded).unwrap_or_default());
    }

    /// A 1 before each item, and a 0 after the last.
    fn list<T>(&mut self, items: impl IntoIterator<Item = T>, mut item: impl FnMut(&mut Self, T)) {
        for next in items {
            self.bytes(&[1]);
            item(self, next);
            if self.buffer.len() >= BATCH {
                let whole = self.buffer.len() / BATCH * BATCH;
                self.hasher.update(self.buffer.drain(..whole).as_slice());
            }
        }
        self.bytes(&[0]);
    }

    /// A named list that is left out when it is empty, so that new state does not change old hashes.
    fn section<T>(&mut self, name: &str, items: Vec<T>, item: impl FnMut(&mut Self, T)) {
        if !items.is_empty() {
            self.text(name);
            self.list(items, item);
        }
    }

    fn figures<'a>(&mut self, figures: impl Iterator<Item = (&'a str, u32)>) {
        self.list(sorted(figures), |out, (word, figure)| {
            out.text(word);
            out.number(figure);
        });
    }

    fn traits(&mut self, traits: Tags) {
        self.list(sorted(self.world.rules().vocabulary.tag_words(traits)), Self::text);
    }

    /// Defaults are left out, so that a ruleset can gain a value without changing old hashes.
    fn values(&mut self, declared: &[Value], values: &[i32]) {
        let changed = declared.iter().zip(values).filter(|(value, figure)| value.default != **figure);
        self.figures(changed.map(|(value, figure)| (value.word.as_str(), figure.cast_unsigned())));
    }

    fn owner(&mut self, owner: Option<FactionId>) {
        self.id(owner.map(|faction| &self.world.faction(faction).id));
    }

    fn old_owners(&mut self, owners: &OrdMap<Place, Option<FactionId>>) {
        self.list(owners, |out, (place, owner)| {
            out.number(place.0);
            out.owner(*owner);
        });
    }

    fn places(&mut self, places: &PlaceSet) {
        self.list(places.runs(), Self::run);
    }

    fn run(&mut self, (first, length): (Place, u32)) {
        self.number(first.0);
        self.number(length);
    }

    fn board(&mut self) {
        let (world, board) = (self.world, self.world.board());
        match board.shape() {
            Shape::Grid(grid) => {
                self.text(grid.tiling.word());
                self.text(grid.wrap.word());
                self.number(grid.width);
                self.number(grid.height);
            }
            Shape::Territories(territories) => {
                self.text("territories");
                self.list(territories, |out, territory| {
                    out.id(Some(&territory.id));
                    out.number(territory.value);
                    out.list(&territory.borders, |out, border| out.number(border.0));
                });
            }
        }
        let vocabulary = &world.rules().vocabulary;
        let written = board.palette().iter().map(|words| words.without(vocabulary.derived()));
        let terrains: Vec<_> = written.map(|words| sorted(vocabulary.terrain_words(words)).join(" ")).collect();
        self.list(board.places(), |out, place| {
            out.number(place.0);
            out.text(&terrains[board.kind(place)]);
            out.owner(world.owner(place));
        });
        self.list(board.edges(), Self::border);
    }

    fn border(&mut self, (a, b, edge): (Place, Place, Edge)) {
        self.number(a.0);
        self.number(b.0);
        self.number(edge.number() as u32);
    }

    fn old_ground(&mut self, faction: FactionId) {
        let (old, vocabulary) = (&self.world.knowledge(faction).old_ground, &self.world.rules().vocabulary);
        self.owner(Some(faction));
        self.list(&old.terrain, |out, (place, words)| {
            out.number(place.0);
            out.text(&sorted(vocabulary.terrain_words(*words)).join(" "));
        });
        self.list(old.borders(), Self::border);
    }

    fn briefing(&mut self, faction: FactionId) {
        let world = self.world;
        self.owner(Some(faction));
        let units = world.by_id(world.knowledge(faction).briefed.iter().copied());
        self.list(units, |out, unit| out.id(Some(&world.unit(unit).id)));
    }

    fn faction(&mut self, id: FactionId) {
        let world = self.world;
        let (faction, knowledge) = (world.faction(id), world.knowledge(id));
        self.id(Some(&faction.id));
        self.traits(faction.traits);
        self.values(&world.rules().vocabulary.faction_values, &faction.values);
        let stances = faction.stances.iter().map(|(other, stance)| (&world.faction(*other).id, stance.word()));
        self.list(sorted(stances), |out, (other, stance)| {
            out.id(Some(other));
            out.text(stance);
        });
        self.places(&knowledge.explored);
        self.places(&knowledge.visible);
        self.old_owners(&knowledge.old_owners);
        let (rank, ids) = (|unit: UnitId| self.ranks[unit.index()], self.ids);
        let sightings =
            knowledge.sightings().iter().map(|seen| (rank(seen.observer), rank(seen.target), seen.seen_back));
        self.list(sorted(sightings), |out, (observer, target, seen_back)| {
            out.text(&ids[observer as usize]);
            out.text(&ids[target as usize]);
            out.number(seen_back);
        });
    }

    fn sparse(&mut self) {
        let (world, id) = (self.world, |unit: &UnitId| &self.world.unit(*unit).id);
        let leaders = sorted(world.sparse.leaders.iter().map(|(unit, leader)| (id(unit), id(leader))));
        let exits = sorted(world.sparse.exits.iter().map(|(unit, exit)| (id(unit), exit.0)));
        self.list(leaders, |out, (unit, leader)| [unit, leader].into_iter().for_each(|id| out.id(Some(id))));
        self.list(exits, |out, (unit, exit)| {
            out.id(Some(unit));
            out.number(exit);
        });
        let declared = &world.rules().vocabulary.place_values;
        let stocks = world
            .sparse
            .stocks
            .iter()
            .map(|((place, value), figure)| (place.0, &declared[value.index()].word, *figure));
        self.list(sorted(stocks), |out, (place, word, figure)| {
            out.number(place);
            out.text(word);
            out.number(figure.cast_unsigned());
        });
    }

    fn standing(&mut self, unit: UnitId) {
        let world = self.world;
        self.id(Some(&world.unit(unit).id));
        match world.sparse.standing[&unit] {
            Standing::Move { to, pace } => {
                self.text("move");
                self.number(to.0);
                self.text(pace.map_or("", |pace| &world.rules().vocabulary.paces[pace.index()].word));
            }
            Standing::Pursue { target } => {
                self.text("pursue");
                self.id(Some(&world.unit(target).id));
            }
        }
    }

    fn losses(&mut self, unit: UnitId) {
        let world = self.world;
        self.id(Some(&world.unit(unit).id));
        self.list(&world.sparse.losses[&unit], |out, word| out.text(word));
    }

    fn reinforcement(&mut self, Reinforcement { turn, unit, aboard }: &Reinforcement) {
        self.number(*turn);
        self.unit(unit);
        self.id(aboard.as_ref());
    }

    /// Its field follows from where its locked units stand.
    fn waiting(&mut self, battle: &WaitingBattle) {
        let WaitingBattle { question, turn, engagement, locked, field: _, origins, landed } = battle;
        let Engagement { at, kind, attackers, defenders, afar, break_off, is_unanswered, rule: _ } = engagement;
        let world = self.world;
        self.text(question);
        self.number(*turn);
        self.number(at.0);
        self.text(kind.word());
        self.text(&break_off.map(|most| most.to_string()).unwrap_or_default());
        self.number(*is_unanswered);
        let sets = [afar, locked, landed].map(|units| world.by_id(units.iter().copied()));
        for units in [attackers, defenders].into_iter().chain(&sets) {
            self.list(units, |out, unit| out.id(Some(&world.unit(*unit).id)));
        }
        self.list(sorted(origins.iter().map(|(unit, from)| (&world.unit(*unit).id, from.0))), |out, (unit, from)| {
            out.id(Some(unit));
            out.number(from);
        });
    }

    fn unit(&mut self, unit: &Unit) {
        let (world, vocabulary) = (self.world, &self.world.rules().vocabulary);
        self.id(Some(&unit.id));
        self.figures(unit.troops.iter().map(|(troop, count)| (vocabulary.troop(troop).word.as_str(), count)));
        if !unit.is_gone() {
            self.owner(Some(unit.faction));
            self.number(unit.at.0);
            self.id(unit.carrier.map(|carrier| &world.unit(carrier).id));
            self.traits(unit.traits);
            self.values(&vocabulary.unit_values, &unit.values);
        }
    }
}

fn sorted<T: Ord>(items: impl Iterator<Item = T>) -> SmallVec<[T; 4]> {
    let mut items: SmallVec<_> = items.collect();
    items.sort();
    items
}
