//! How a view has changed: the candidates of two worlds, compared as the viewer is shown them.

use std::collections::BTreeSet;

use daymarch_api::v1::{Faction, Place, Unit, WatchResponse};
use daymarch_convert::shown;
use daymarch_engine::state::Changes;
use daymarch_engine::{FactionId, Id, Lens};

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
    let mut former_ids = Vec::new();
    for (before, now) in units(changes, viewer) {
        former_ids.extend(before.map(|unit| unit.id));
        update.units.extend(now);
    }
    let present: BTreeSet<_> = update.units.iter().map(|unit| &unit.id).collect();
    update.vanished_units = former_ids.into_iter().filter(|id| !present.contains(id)).collect();
    update.vanished_units.sort_by_cached_key(|id| Id::new(id));
    update
}

/// Each as it was shown and as it is, which may be under another id.
/// They come by id, since slots follow what is hidden too.
fn units(changes: &Changes<'_>, viewer: Option<FactionId>) -> impl Iterator<Item = (Option<Unit>, Option<Unit>)> {
    let (before, after) = changes.lenses(viewer);
    let show =
        |lens: Lens<'_>, slot| (lens.world().has_slot(slot) && lens.sees_unit(slot)).then(|| shown::unit(lens, slot));
    let both = after.by_id(changes.units(viewer)).into_iter().map(move |slot| (show(before, slot), show(after, slot)));
    both.filter(|(before, now)| before != now)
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
