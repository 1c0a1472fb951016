//! The position of a world, as its game master sees it.

use std::collections::BTreeMap;

use daymarch_engine::mechanics::neutrals::Neutrals;
use daymarch_engine::mechanics::stacking::Stacking;
use daymarch_engine::model::{Notes, ValueId};
use daymarch_engine::{Fact, FactionId, Id, Place, Points, Unit, World};

use super::{Entry, Force, Position, Post, Settings, Side, Site, Start};
use crate::scenario::Aim;
use crate::victory::Victory;

/// With sentences on what it leaves out.
pub(super) fn position<'w>(world: &'w World, aim: &Aim, ruleset: String) -> (Position<'w>, Vec<String>) {
    let (rules, world) = (world.rules(), &disengaged(world));
    let (board, derived) = (world.board(), world.rules().vocabulary.derived());
    let terrain = |place| board.contains(place).then(|| board.terrain(place).without(derived));
    let grid = board.grid().map(|grid| (*grid, (0..board.slots() as u32).map(Place).map(terrain).collect()));

    let units = world.units().map(|(_, unit)| unit).chain(world.sparse().due.values().map(|due| &due.unit));
    let mut is_listed = vec![grid.is_none(); board.slots()];
    let stocked = world.sparse().stocks.keys().map(|(place, _)| *place).chain(world.sparse().notes.keys().copied());
    let linked = board.edges().flat_map(|(a, b, _)| [a, b]);
    let held = board.places().filter(|place| world.owner(*place).is_some() || is_cleared(world, *place).is_some());
    units.map(|unit| unit.at).chain(stocked).chain(linked).chain(held).for_each(|at| is_listed[at.index()] = true);
    let places: Vec<_> = board.places().filter(|place| is_listed[place.index()]).collect();
    let index = |place: Place| places.partition_point(|other| *other < place);

    let factions: Vec<_> = world.factions().filter(|faction| !world.faction(*faction).is_removed).collect();
    let side = |faction: FactionId| factions.partition_point(|other| *other < faction);

    let mut sites: Vec<_> = places.iter().map(|place| site(world, *place, side)).collect();
    for (a, b, edge) in board.edges() {
        sites[index(a)].roads.extend(edge.road.then(|| index(b)));
        sites[index(a)].rivers.extend(edge.river.then(|| index(b)));
    }

    let mut units = forces(world, index, side);
    let claimed = world.units().filter(|(_, unit)| world.foreign_claim(unit.faction, &unit.id).is_some());
    let renamed = Force::renumber(&mut units, claimed.map(|(_, unit)| unit.id.to_string()).collect());
    let renamed =
        renamed.iter().map(|(id, number)| format!("`{id}` is now `{number}`: another faction could make its id."));
    let notes = [omissions(world)].into_iter().chain(renamed).collect();

    let settings = Settings {
        start: Start { turn: Some(world.turn()), known: world.sparse().chart.is_some(), picture: None },
        no_fog: !world.has_fog(),
        briefing: aim.briefing.clone(),
        victory: aim.victory.as_ref().map(Victory::conditions).unwrap_or_default(),
        ..Settings::default()
    };
    let factions = factions.iter().map(|own| described(world, *own, aim, side)).collect();
    (Position { rules, ruleset, settings, grid, places: sites, factions, units }, notes)
}

/// The world with the forces that marched into a waiting battle back where they came from. No scenario can say that they
/// keep that place and may retreat to it, so left on the field they would lose both.
fn disengaged(world: &World) -> World {
    let (mut before, most) = (world.clone(), world.rules().get::<Stacking>().map_or(usize::MAX, |own| own.limit));
    for battle in world.waiting_battles() {
        for &(unit, at) in battle.origins.iter().filter(|(unit, _)| !battle.landed.contains(unit)) {
            let Unit { faction, carrier, .. } = *world.unit(unit);
            let is_open = before.standing(at).count() < most
                && before.standing(at).all(|other| !world.are_enemies(faction, world.unit(other).faction));
            if carrier.is_none() && is_open {
                before.apply(&Fact::Placed { unit, at, carrier });
            }
        }
    }
    before
}

/// The value that counts neutrals, if a new campaign would put some here although there are none.
fn is_cleared(world: &World, place: Place) -> Option<ValueId> {
    let neutrals = world.rules().get::<Neutrals>()?;
    (world.stock(place, neutrals.value) == 0 && neutrals.at_first(world, place) > 0).then_some(neutrals.value)
}

fn site(world: &World, place: Place, side: impl Fn(FactionId) -> usize) -> Site {
    let (board, territory) = (world.board(), world.board().territory(place));
    let stocks = world.sparse().stocks.range((place, ValueId(0))..=(place, ValueId(u8::MAX)));
    let stocks = stocks.map(|((_, value), stock)| (*value, *stock)).chain(is_cleared(world, place).zip(Some(0)));
    Site {
        entry: Entry {
            id: board.name(place).into(),
            name: territory.map(|territory| territory.name.clone()).unwrap_or_default(),
            values: stocks.map(|(value, stock)| (value.index(), stock)).collect(),
            ..noted(world.notes(place))
        },
        terrain: board.terrain(place).without(world.rules().vocabulary.derived()),
        value: territory.map_or(0, |territory| territory.value),
        position: territory.and_then(|territory| territory.position),
        outline: territory.map(|territory| territory.outline.clone()).unwrap_or_default(),
        owner: world.owner(place).map(side),
        borders: territory.iter().flat_map(|territory| &territory.borders).map(|beside| beside.index()).collect(),
        ..Site::default()
    }
}

fn noted(notes: &Notes) -> Entry {
    Entry { note: notes.note().into(), secret_note: notes.secret().into(), ..Entry::default() }
}

fn figures(values: &[i32]) -> BTreeMap<usize, i32> {
    values.iter().copied().enumerate().collect()
}

fn described(world: &World, own: FactionId, aim: &Aim, side: impl Fn(FactionId) -> usize) -> Side {
    let faction = world.faction(own);
    Side {
        entry: Entry {
            id: faction.id.to_string(),
            name: faction.name.clone(),
            values: figures(&faction.values),
            traits: faction.traits,
            ..Entry::default()
        },
        colour: faction.colour.map(|colour| colour.to_string()).unwrap_or_default(),
        briefing: aim.faction_briefings.get(&faction.id).cloned().unwrap_or_default(),
        stances: faction.stances.iter().map(|(toward, stance)| (side(*toward), *stance)).collect(),
        shares: world.offered_sight(own).map(&side).collect(),
    }
}

/// By id, and then the reinforcements. `site` gives a place's position among the sites, and `side` a faction's among the sides.
fn forces(world: &World, site: impl Fn(Place) -> usize, side: impl Fn(FactionId) -> usize) -> Vec<Force> {
    let force = |unit: &Unit, carrier: Option<&Id>, arrives| Force {
        entry: Entry {
            id: unit.id.to_string(),
            name: unit.name.as_deref().unwrap_or_default().into(),
            values: figures(&unit.values),
            traits: unit.traits,
            ..noted(&unit.notes)
        },
        faction: side(unit.faction),
        post: carrier.map_or_else(|| Post::At(site(unit.at)), |carrier| Post::Aboard(carrier.to_string())),
        troops: unit.troops.clone(),
        arrives,
    };
    let present = world.by_id(world.units().map(|(unit, _)| unit)).into_iter().map(|unit| world.unit(unit));
    let present = present.map(|unit| force(unit, unit.carrier.map(|carrier| &world.unit(carrier).id), None));
    // One that is overdue is waiting for room.
    let due = world.sparse().due.values();
    present.chain(due.map(|due| force(&due.unit, due.aboard.as_ref(), Some(due.turn.max(world.turn() + 1))))).collect()
}

/// What this world has that no scenario can say.
fn omissions(world: &World) -> String {
    let sparse = world.sparse();
    let omissions = [
        (true, "orders, seats, settings, letters, petitions and past turns"),
        (world.has_fog(), "what each faction has seen"),
        (world.units().any(|(_, unit)| unit.spent != Points::ZERO), "the points that units have spent in this turn"),
        (
            world.waiting_battles().next().is_some(),
            "the battles that are put off, so those who marched into one are back where they came from",
        ),
        (world.factions().any(|faction| world.is_protected(faction)), "newcomers' protection"),
        (sparse.held_back.iter().next().is_some(), "which land is held back"),
        (!sparse.standing.is_empty(), "standing orders"),
        (!sparse.leaders.is_empty(), "who follows whom"),
        (!sparse.losses.is_empty(), "the chosen sequence of losses"),
        (!sparse.exits.is_empty(), "where cornered units must leave for"),
        (!sparse.aliases.is_empty(), "the aliases that hide built and split units' ids"),
    ];
    format!("Left out: {}.", Vec::from_iter(omissions.iter().filter(|one| one.0).map(|one| one.1)).join("; "))
}
