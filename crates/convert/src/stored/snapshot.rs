//! A world between two turns, to and from its stored form.

use std::collections::BTreeMap;
use std::sync::Arc;

use daymarch_api::internal::{HeldValue, LossSequence, Snapshot, snapshot as stored};
use daymarch_engine::model::{Edge, Grid, Shape, Stance, Tags, Territory, Tiling, ValueId, Words, Wrap};
use daymarch_engine::state::{Chart, Knowledge, Parts, PlaceSet, Reinforcement, SparseState};
use daymarch_engine::{Board, Dice, Faction, FactionId, Id, Place, Points, Ruleset, Unit, UnitId, World};
use tonic::Status;

use super::battles::{restore_waiting, store_waiting};
use super::{
    colour, faction, notes, sightings, standing, store_colour, store_notes, store_sightings, store_standing,
    store_troops, troops, word,
};

fn counted(owner: Option<FactionId>) -> u32 {
    owner.map_or(0, |faction| u32::from(faction.0) + 1)
}

fn owner(counted: u32) -> Option<FactionId> {
    counted.checked_sub(1).map(faction)
}

pub fn store_world(world: &World) -> Snapshot {
    let (board, sparse) = (world.board(), world.sparse());
    let slots = || (0..board.slots() as u32).map(Place);
    let territories = slots().map_while(|place| board.territory(place)).map(|territory| stored::Territory {
        id: territory.id.to_string(),
        name: territory.name.clone(),
        value: territory.value,
        position: territory.position.into_iter().flatten().collect(),
        outline: territory.outline.iter().map(|polygon| stored::Polygon { corners: polygon.concat() }).collect(),
        borders: territory.borders.iter().map(|place| place.0).collect(),
    });
    Snapshot {
        ruleset: world.rules().source.clone(),
        fog: world.has_fog(),
        turn: world.turn(),
        grid: board.grid().map(|&Grid { tiling, wrap, width, height }| stored::Grid {
            tiling: tiling.word().into(),
            wrap: wrap.word().into(),
            width,
            height,
        }),
        territories: territories.collect(),
        palette: board.palette().iter().map(|words| words.0).collect(),
        terrain: slots().map(|place| if board.contains(place) { board.kind(place) as u32 + 1 } else { 0 }).collect(),
        owners: slots().map(|place| counted(world.owner(place))).collect(),
        edges: board.edges().map(store_edge).collect(),
        factions: world.factions().map(|id| store_faction_with_knowledge(world, id)).collect(),
        units: world.slots().map(|(_, unit)| store_unit(unit)).collect(),
        notes: sparse.notes.iter().map(|(place, notes)| (place.0, store_notes(notes))).collect(),
        chart: sparse.chart.as_ref().map(|Chart { turn, old_owners }| stored::Chart {
            turn: *turn,
            old_owners: old_owners.iter().map(|(place, owner)| (place.0, counted(*owner))).collect(),
        }),
        held_back: sparse.held_back.words().collect(),
        leaders: sparse.leaders.iter().map(|(unit, leader)| (unit.0, leader.0)).collect(),
        exits: sparse.exits.iter().map(|(unit, exit)| (unit.0, exit.0)).collect(),
        standing: sparse.standing.iter().map(|(unit, order)| (unit.0, store_standing(*order))).collect(),
        secret: world.secret().map(|secret| secret.key().to_vec().into()).unwrap_or_default(),
        losses: sparse.losses.iter().map(|(unit, troops)| (unit.0, LossSequence { troops: troops.clone() })).collect(),
        due: sparse.due.values().map(store_reinforcement).collect(),
        waiting: world.waiting_battles().map(|battle| store_waiting(battle)).collect(),
        aliases: sparse.aliases.iter().map(|(unit, alias)| (unit.0, alias.to_string())).collect(),
        stocks: sparse
            .stocks
            .iter()
            .map(|((place, value), figure)| HeldValue { holder: place.0, value: value.0.into(), figure: *figure })
            .collect(),
    }
}

/// The world again, given the rules that the snapshot's `ruleset` is the text of.
pub fn restore_world(snapshot: Snapshot, rules: Arc<Ruleset>) -> Result<World, Status> {
    let shape = match snapshot.grid {
        Some(stored::Grid { tiling, wrap, width, height }) => {
            let (tiling, wrap) = (word("tiling", &Tiling::WORDS, &tiling)?, word("wrap", &Wrap::WORDS, &wrap)?);
            Shape::Grid(Grid { tiling, wrap, width, height })
        }
        None => Shape::Territories(snapshot.territories.into_iter().map(restore_territory).collect()),
    };
    let words = |counted: &u32| snapshot.palette.get(counted.checked_sub(1)? as usize).map(|words| Words(*words));
    let mut board = Board::new(&rules.vocabulary, shape, &snapshot.terrain.iter().map(words).collect::<Vec<_>>());
    snapshot.edges.into_iter().map(restore_edge).for_each(|(a, b, edge)| board.lay(a, b, edge));
    // Terrain that is no longer anywhere may still be remembered.
    snapshot.palette.iter().for_each(|words| _ = board.admit(Words(*words)));
    let offers = (0..)
        .zip(&snapshot.factions)
        .flat_map(|(giver, stored)| stored.shares.iter().map(move |receiver| (faction(giver), faction(*receiver))));
    let shares = offers.collect();
    let factions = snapshot.factions.iter().map(restore_faction).collect::<Result<_, _>>()?;
    let knowledge = snapshot.factions.into_iter().map(restore_knowledge).collect();
    let (owners, units) =
        (snapshot.owners.into_iter().map(owner).collect(), snapshot.units.into_iter().map(restore_unit).collect());
    let sparse = SparseState {
        shares,
        held_back: Arc::new(places(snapshot.held_back)),
        losses: snapshot.losses.into_iter().map(|(unit, chosen)| (UnitId(unit), chosen.troops)).collect(),
        due: snapshot.due.into_iter().map(restore_reinforcement).map(|due| (due.unit.id.clone(), due)).collect(),
        waiting: snapshot.waiting.into_iter().map(restore_waiting).collect::<Result<_, _>>()?,
        aliases: snapshot.aliases.iter().map(|(unit, alias)| (UnitId(*unit), Id::new(alias))).collect(),
        notes: snapshot.notes.into_iter().map(|(place, stored)| (Place(place), notes(Some(stored)))).collect(),
        chart: snapshot.chart.map(|stored::Chart { turn, old_owners }| Chart {
            turn,
            old_owners: old_owners.into_iter().map(|(place, counted)| (Place(place), owner(counted))).collect(),
        }),
        leaders: snapshot.leaders.into_iter().map(|(unit, leader)| (UnitId(unit), UnitId(leader))).collect(),
        exits: snapshot.exits.into_iter().map(|(unit, exit)| (UnitId(unit), Place(exit))).collect(),
        standing: snapshot
            .standing
            .into_iter()
            .filter_map(|(unit, order)| Some((UnitId(unit), standing(order)?)))
            .collect(),
        stocks: snapshot
            .stocks
            .into_iter()
            .map(|held| ((Place(held.holder), ValueId(held.value as u8)), held.figure))
            .collect(),
    };
    let world = World::new(Parts {
        sparse,
        rules,
        board,
        fog: snapshot.fog,
        turn: snapshot.turn,
        factions,
        knowledge,
        owners,
        units,
    });
    Ok(match snapshot.secret[..].try_into() {
        Ok(key) => world.with_secret(Dice::from_key(key)),
        Err(_) => world,
    })
}

fn restore_territory(stored: stored::Territory) -> Territory {
    Territory {
        id: Id::new(&stored.id),
        name: stored.name,
        value: stored.value,
        position: stored.position.try_into().ok(),
        outline: stored.outline.iter().map(|polygon| polygon.corners.as_chunks().0.to_vec()).collect(),
        borders: stored.borders.into_iter().map(Place).collect(),
    }
}

pub(super) fn store_edge((a, b, Edge { road, river }): (Place, Place, Edge)) -> stored::Edge {
    stored::Edge { a: a.0, b: b.0, road, river }
}

pub(super) fn restore_edge(stored::Edge { a, b, road, river }: stored::Edge) -> (Place, Place, Edge) {
    (Place(a), Place(b), Edge { road, river })
}

pub(super) fn store_faction(faction: &Faction) -> stored::Faction {
    stored::Faction {
        id: faction.id.to_string(),
        name: faction.name.clone(),
        colour: store_colour(faction.colour).into(),
        traits: faction.traits.0,
        values: faction.values.to_vec(),
        removed: faction.is_removed,
        protected_through: faction.protected_through,
        stances: faction.stances.iter().map(|(toward, stance)| (toward.0.into(), stance.word().into())).collect(),
        ..Default::default()
    }
}

fn store_faction_with_knowledge(world: &World, id: FactionId) -> stored::Faction {
    let knowledge = world.knowledge(id);
    let (words, places, turns) = knowledge.last_seen.notes().collect();
    stored::Faction {
        explored: knowledge.explored.words().collect(),
        visible: knowledge.visible.words().collect(),
        old_owners: knowledge.old_owners.iter().map(|(place, owner)| (place.0, counted(*owner))).collect(),
        sightings: Some(store_sightings(knowledge.sightings())),
        old_terrain: knowledge.old_ground.terrain.iter().map(|(place, words)| (place.0, words.0)).collect(),
        old_edges: knowledge.old_ground.borders().map(store_edge).collect(),
        last_seen: Some(stored::LastSeen { words, places, turns }),
        shares: world.offered_sight(id).map(|with| with.0.into()).collect(),
        briefed: knowledge.briefed.iter().map(|unit| unit.0).collect(),
        ..store_faction(world.faction(id))
    }
}

pub(super) fn restore_faction(stored: &stored::Faction) -> Result<Faction, Status> {
    let stances =
        stored.stances.iter().map(|(toward, stance)| Ok((faction(*toward), word("stance", &Stance::WORDS, stance)?)));
    Ok(Faction {
        id: Id::new(&stored.id),
        name: stored.name.clone(),
        colour: colour(&stored.colour),
        traits: Tags(stored.traits),
        values: stored.values.as_slice().into(),
        stances: stances.collect::<Result<_, Status>>()?,
        is_removed: stored.removed,
        protected_through: stored.protected_through,
    })
}

fn places(words: BTreeMap<u32, u64>) -> PlaceSet {
    let mut places = PlaceSet::default();
    words.into_iter().for_each(|(word, bits)| places.set_word(word, bits));
    places
}

fn restore_knowledge(stored: stored::Faction) -> Knowledge {
    let mut knowledge = Knowledge::default();
    knowledge.explored = places(stored.explored);
    knowledge.visible = places(stored.visible);
    knowledge.old_owners =
        stored.old_owners.into_iter().map(|(place, counted)| (Place(place), owner(counted))).collect();
    knowledge.old_ground.terrain =
        stored.old_terrain.into_iter().map(|(place, words)| (Place(place), Words(words))).collect();
    for (a, b, edge) in stored.old_edges.into_iter().map(restore_edge) {
        knowledge.old_ground.remember_edge(a, b, edge);
    }
    let stored::LastSeen { words, places, turns } = stored.last_seen.unwrap_or_default();
    for ((word, bits), turn) in words.into_iter().zip(places).zip(turns) {
        knowledge.last_seen.note(word, bits, turn);
    }
    knowledge.scout(sightings(stored.sightings));
    knowledge.briefed = stored.briefed.into_iter().map(UnitId).collect();
    knowledge
}

pub(super) fn store_unit(unit: &Unit) -> stored::Unit {
    stored::Unit {
        id: unit.id.to_string(),
        name: unit.name.as_deref().map(Into::into),
        notes: (!unit.notes.is_empty()).then(|| store_notes(&unit.notes)),
        faction: unit.faction.0.into(),
        at: unit.at.0,
        carrier: unit.carrier.map(|carrier| carrier.0),
        troops: Some(store_troops(&unit.troops)),
        traits: unit.traits.0,
        values: unit.values.to_vec(),
    }
}

pub(super) fn restore_unit(stored: stored::Unit) -> Unit {
    Unit {
        id: Id::new(&stored.id),
        name: stored.name.map(Into::into),
        notes: notes(stored.notes),
        faction: faction(stored.faction),
        at: Place(stored.at),
        carrier: stored.carrier.map(UnitId),
        troops: troops(stored.troops),
        traits: Tags(stored.traits),
        values: stored.values.as_slice().into(),
        spent: Points::ZERO,
        pace: None,
    }
}

fn store_reinforcement(Reinforcement { turn, unit, aboard }: &Reinforcement) -> stored::Reinforcement {
    stored::Reinforcement { turn: *turn, unit: Some(store_unit(unit)), aboard: aboard.as_ref().map(Id::to_string) }
}

fn restore_reinforcement(stored::Reinforcement { turn, unit, aboard }: stored::Reinforcement) -> Reinforcement {
    Reinforcement { turn, unit: restore_unit(unit.unwrap_or_default()), aboard: aboard.as_deref().map(Id::new) }
}
