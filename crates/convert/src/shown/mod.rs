//! The public messages about a world. Each is made through a lens, and holds no more than it shows.
//!
//! A unit's id comes from [`Lens::id`]. No match has a default, so each new fact or roll must be decided.

#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

mod actions;
mod battles;
mod events;
mod news;
mod planning;
mod previews;
mod prices;
mod questions;
mod rolls;
mod standings;

use std::collections::BTreeMap;

use daymarch_api::v1;
use daymarch_engine::mechanics::building::Building;
use daymarch_engine::mechanics::defeat::Defeat;
use daymarch_engine::model::{Clause, Edge, Mode, Tags, Tiling, Title, Troops, Value, ValueId, Words};
use daymarch_engine::play::{Mover, Profile};
use daymarch_engine::state::Reinforcement;
use daymarch_engine::{Board, FactionId, Lens, Place, Points, Ruleset, UnitId, World};
use daymarch_formats::picture::Picture;
use daymarch_formats::wording::Worded;

pub use self::actions::actions;
pub use self::battles::{battle, found_no_retreat, odds, result};
pub use self::events::{event, falls, notice};
pub use self::planning::{forecast, prospects, route_odds};
pub use self::previews::{own_unit, reach, reach_within, route, steps};
pub use self::questions::{copies, outcome, question, waiting};
pub use self::rolls::rolls;
pub use self::standings::Ranking;

/// Exact points as a number in the game's own.
pub fn points(rules: &Ruleset, points: Points) -> f64 {
    f64::from(points.0) / f64::from(rules.scale)
}

pub fn tags(rules: &Ruleset, tags: Tags) -> Vec<String> {
    rules.vocabulary.tag_words(tags).map(Into::into).collect()
}

fn troops(world: &World, troops: &Troops) -> BTreeMap<String, u32> {
    by_word(troops.iter().map(|(troop, count)| (&world.rules().vocabulary.troop(troop).word, count)))
}

fn values(declared: &[Value], values: &[i32]) -> BTreeMap<String, i32> {
    by_word(declared.iter().map(|value| &value.word).zip(values.iter().copied()))
}

/// For a few entries. Collecting would first sort them in a vector.
fn by_word<'w, T>(entries: impl Iterator<Item = (&'w String, T)>) -> BTreeMap<String, T> {
    let mut map = BTreeMap::new();
    map.extend(entries.map(|(word, figure)| (word.clone(), figure)));
    map
}

fn faction_id(world: &World, faction: FactionId) -> String {
    world.faction(faction).id.as_str().into()
}

pub fn board(board: &Board) -> v1::Board {
    let Some(grid) = board.grid() else { return v1::Board { grid: "territories".into(), ..Default::default() } };
    let (kind, layout) = if grid.tiling == Tiling::Square { ("square", "") } else { ("hex", grid.tiling.word()) };
    v1::Board {
        grid: kind.into(),
        layout: layout.into(),
        wrap: grid.wrap.word().into(),
        width: grid.width,
        height: grid.height,
    }
}

pub fn terrain(rules: &Ruleset) -> Vec<v1::Terrain> {
    let terrain = rules.vocabulary.terrain.iter().enumerate().map(|(index, terrain)| v1::Terrain {
        word: terrain.word.clone(),
        symbol: terrain.symbol.into(),
        colour: terrain.colour.clone(),
        derived: rules.vocabulary.derived().meets(Words::only(index)),
    });
    terrain.collect()
}

pub fn picture(picture: &Picture, for_all: bool) -> v1::Picture {
    let [width, height] = picture.size();
    v1::Picture { digest: picture.digest(), media_type: picture.media_type().into(), width, height, for_all }
}

pub fn clause(Clause { id, house, says, house_part }: Clause) -> v1::Clause {
    v1::Clause { id: id.to_string(), says, house, house_part }
}

/// A place that the lens knows.
pub fn place(lens: Lens<'_>, place: Place) -> v1::Place {
    let (board, links) = (lens.board(), lens.board().links(place));
    let (stocks, declared) = (
        lens.world().sparse().stocks.range((place, ValueId(0))..=(place, ValueId(u8::MAX))),
        &lens.rules().vocabulary.place_values,
    );
    let across = |has: fn(Edge) -> bool| {
        links
            .iter()
            .filter(|link| has(link.edge) && lens.knows(link.to))
            .map(|link| board.name(link.to).into())
            .collect()
    };
    let (note, secret_note) = lens.notes(lens.world().notes(place), lens.world().owner(place));
    v1::Place {
        id: board.name(place).into(),
        terrain: lens.rules().vocabulary.terrain_words(board.terrain(place)).map(Into::into).collect(),
        owner: lens.owner(place).map(|owner| faction_id(lens.world(), owner)).unwrap_or_default(),
        seen: lens.sees(place),
        held_back: lens.world().sparse().held_back.contains(place),
        last_seen: lens.last_seen(place),
        note: note.into(),
        secret_note: secret_note.into(),
        roads: across(|edge| edge.road),
        rivers: across(|edge| edge.river),
        values: stocks
            .filter(|_| lens.sees(place))
            .map(|((_, value), figure)| (declared[value.index()].word.clone(), *figure))
            .collect(),
        territory: board.territory(place).map(|territory| v1::Territory {
            name: territory.name.clone(),
            value: territory.value,
            borders: territory.borders.iter().map(|border| board.name(*border).into()).collect(),
            position: territory.position.into_iter().flatten().collect(),
            outline: territory.outline.iter().map(|one| v1::territory::Polygon { corners: one.concat() }).collect(),
        }),
    }
}

/// The places that the lens knows within a viewport; with none, or on a board of territories, all.
pub fn known_places(lens: Lens<'_>, viewport: Option<v1::Viewport>) -> Vec<Place> {
    let board = lens.board();
    let Some((v1::Viewport { west, north, east, south }, grid)) = viewport.zip(board.grid()) else {
        return lens.known_places().collect();
    };
    let (columns, rows) = (west..=east.min(grid.width - 1), north..=south.min(grid.height - 1));
    let cells = rows.flat_map(|row| columns.clone().filter_map(move |column| grid.at(column, row)));
    cells.filter(|place| board.contains(*place) && lens.knows(*place)).collect()
}

pub fn faction(lens: Lens<'_>, id: FactionId) -> v1::Faction {
    let (world, rules, faction) = (lens.world(), lens.rules(), lens.world().faction(id));
    let stances = lens.stances(id).map(|(toward, stance)| (faction_id(world, toward), stance.word().into())).collect();
    let shares = lens.shares(id).map(|with| faction_id(world, with)).collect();
    let colour = faction.colour.map(|colour| colour.to_string()).unwrap_or_default();
    let public = v1::Faction {
        id: faction.id.to_string(),
        name: faction.name.clone(),
        colour,
        stances,
        shares,
        removed: faction.is_removed,
        protected_through: faction.protected_through,
        ..Default::default()
    };
    if !lens.is_privy_to(id) {
        return public;
    }
    v1::Faction {
        traits: tags(rules, faction.traits),
        values: values(&rules.vocabulary.faction_values, &faction.values),
        turns_left: rules.get::<Defeat>().and_then(|defeat| defeat.turns_left(world, id)),
        reinforcements: world
            .sparse()
            .due
            .values()
            .filter(|due| due.unit.faction == id)
            .map(|due| reinforcement(lens, due))
            .collect(),
        ..public
    }
}

/// Of a faction that the lens is privy to, in a game where units can be built.
pub fn budget(lens: Lens<'_>, faction: FactionId) -> Option<v1::Budget> {
    lens.rules().get::<Building>().map(|building| v1::Budget {
        income: building.income(lens, faction),
        upkeep: building.upkeep(lens.world(), faction),
        funds: building.funds(lens, faction),
    })
}

fn reinforcement(lens: Lens<'_>, Reinforcement { turn, unit, aboard }: &Reinforcement) -> v1::Reinforcement {
    let (world, (note, secret_note)) = (lens.world(), lens.notes(&unit.notes, Some(unit.faction)));
    let unit = v1::Unit {
        note: note.into(),
        secret_note: secret_note.into(),
        id: unit.id.to_string(),
        faction: faction_id(world, unit.faction),
        at: world.board().name(unit.at).into(),
        aboard: aboard.as_ref().map(ToString::to_string).unwrap_or_default(),
        troops: troops(world, &unit.troops),
        name: unit.name.as_deref().unwrap_or_default().into(),
        title: Title::new(&unit.id, unit.name.as_ref(), &unit.troops, &world.rules().vocabulary).words(),
        traits: tags(world.rules(), unit.traits),
        values: values(&world.rules().vocabulary.unit_values, &unit.values),
        ..Default::default()
    };
    v1::Reinforcement { turn: *turn, unit: Some(unit) }
}

pub fn factions(lens: Lens<'_>) -> Vec<v1::Faction> {
    lens.world().factions().map(|id| faction(lens, id)).collect()
}

/// A unit that the lens sees.
pub fn unit(lens: Lens<'_>, id: UnitId) -> v1::Unit {
    let (world, rules, unit) = (lens.world(), lens.rules(), lens.world().unit(id));
    let public = v1::Unit {
        id: lens.id(id).as_str().into(),
        faction: faction_id(world, unit.faction),
        at: world.board().name(unit.at).into(),
        aboard: unit.carrier.map(|carrier| lens.id(carrier).to_string()).unwrap_or_default(),
        troops: troops(world, &unit.troops),
        name: unit.name.as_deref().unwrap_or_default().into(),
        title: lens.title(id).words(),
        locked: world.is_locked(id),
        traits: tags(rules, lens.traits(unit)),
        ..Default::default()
    };
    if !lens.is_privy_to(unit.faction) {
        return public;
    }
    let (left, health) = (Profile::of(world, id).left, lens.health(unit));
    let leads = rules.features.leaders && world.members(id).next().is_some();
    let (note, secret_note) = lens.notes(&unit.notes, Some(unit.faction));
    let commands_it = lens.faction().is_none_or(|faction| faction == unit.faction);
    let standing = world.sparse().standing.get(&id).filter(|_| commands_it);
    v1::Unit {
        note: note.into(),
        secret_note: secret_note.into(),
        standing: standing.map(|order| order.order(lens).to_string()).unwrap_or_default(),
        loses: world.sparse().losses.get(&id).filter(|_| commands_it).cloned().unwrap_or_default(),
        leader: world.sparse().leaders.get(&id).map(|leader| lens.id(*leader).to_string()).unwrap_or_default(),
        values: values(&rules.vocabulary.unit_values, &unit.values),
        points: Some(points(rules, left)),
        exact_points: left.0,
        group_points: leads.then(|| points(rules, Mover::new(world, id, None).profile.left)),
        health,
        full_health: health.map_or(0, |left| rules.full_health(left)),
        ..public
    }
}

pub fn units(lens: Lens<'_>) -> Vec<v1::Unit> {
    lens.units().into_iter().map(|id| unit(lens, id)).collect()
}

/// With no viewport, or on a board of territories, all that the lens knows.
pub fn view(lens: Lens<'_>, viewport: Option<v1::Viewport>) -> v1::GetViewResponse {
    let (world, places) = (lens.world(), known_places(lens, viewport));
    let units = if viewport.is_some() && lens.board().grid().is_some() {
        let standing = places.iter().flat_map(|place| lens.standing(*place));
        let with_cargo = standing.flat_map(|(unit, _)| world.cargo(unit).chain([unit]));
        lens.by_id(with_cargo.filter(|unit| lens.sees_unit(*unit)))
    } else {
        lens.units()
    };
    v1::GetViewResponse {
        turn: world.turn(),
        seasons: tags(world.rules(), world.seasons()),
        board: Some(board(lens.board())),
        factions: factions(lens),
        places: places.into_iter().map(|id| place(lens, id)).collect(),
        units: units.into_iter().map(|id| unit(lens, id)).collect(),
    }
}

pub fn mode(mode: Mode) -> v1::Mode {
    match mode {
        Mode::InSequence => v1::Mode::InSequence,
        Mode::Together => v1::Mode::Together,
        Mode::Sealed => v1::Mode::Sealed,
    }
}
