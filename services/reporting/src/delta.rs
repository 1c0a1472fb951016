//! How a view has changed: the candidates of two worlds, compared as the viewer is shown them.

use daymarch_api::shown;
use daymarch_api::v1::{Faction, Place, Unit, WatchResponse};
use daymarch_engine::world::Changes;
use daymarch_engine::{FactionId, Lens, UnitId};

/// Whether a faction's view has changed at all.
pub fn shows(changes: &Changes<'_>, viewer: FactionId) -> bool {
    let viewer = Some(viewer);
    changes.new_rules()
        || units(changes, viewer).next().is_some()
        || places(changes, viewer).next().is_some()
        || factions(changes, viewer).next().is_some()
}

/// The part of an update that is about the world.
pub fn of(changes: &Changes<'_>, viewer: Option<FactionId>) -> WatchResponse {
    let mut update = WatchResponse {
        rules_revised: changes.new_rules(),
        factions: factions(changes, viewer).collect(),
        places: places(changes, viewer).collect(),
        ..WatchResponse::default()
    };
    let world = changes.lenses(viewer).1.world();
    for (slot, unit) in units(changes, viewer) {
        match unit {
            Some(unit) => update.units.push(unit),
            None => update.vanished_units.push(world.unit(slot).id.to_string()),
        }
    }
    update
}

/// Each as it is shown now, if it is. They come by id, since slots follow what is hidden too.
fn units(changes: &Changes<'_>, viewer: Option<FactionId>) -> impl Iterator<Item = (UnitId, Option<Unit>)> {
    let (before, after) = changes.lenses(viewer);
    let show =
        |lens: Lens<'_>, slot| (lens.world().has_slot(slot) && lens.sees_unit(slot)).then(|| shown::unit(lens, slot));
    let now = after.world().by_id(changes.units(viewer)).into_iter().map(move |slot| (slot, show(after, slot)));
    now.filter(move |(slot, unit)| *unit != show(before, *slot))
}

fn places(changes: &Changes<'_>, viewer: Option<FactionId>) -> impl Iterator<Item = Place> {
    let (before, after) = changes.lenses(viewer);
    changes.places(viewer).into_iter().filter_map(move |place| {
        let now = shown::place(after, place);
        (!before.knows(place) || shown::place(before, place) != now).then_some(now)
    })
}

fn factions(changes: &Changes<'_>, viewer: Option<FactionId>) -> impl Iterator<Item = Faction> {
    let (before, after) = changes.lenses(viewer);
    changes.factions().into_iter().filter_map(move |faction| {
        let (now, is_new) = (shown::faction(after, faction), faction.index() >= before.world().factions().len());
        (is_new || shown::faction(before, faction) != now).then_some(now)
    })
}
