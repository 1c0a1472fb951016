//! Fitting a world to its game, which may lack a landscape or keep its units out of one.

use daymarch_engine::model::{BoardKind, Grid};

use crate::draft::Landscape::{self, *};
use crate::draft::{Edges, POND, Roads, Setup, patches};

/// Drains the seas of a game that has no water, and clears land until units can start in `needed` cells.
pub(super) fn make_room(ground: &mut [Landscape], setup: &Setup, needed: usize) {
    if setup.words(Sea) == setup.words(Open) {
        ground.iter_mut().filter(|kind| kind.is_water()).for_each(|kind| *kind = Open);
    }
    let unfit: Vec<_> = [Forest, WoodedHills, Hills, Desert, Swamp, Mountain, Shallows, Sea]
        .into_iter()
        .filter(|kind| setup.words(*kind).meets(setup.unfit))
        .collect();
    let mut firm = ground.iter().filter(|kind| !unfit.contains(kind)).count();
    for cleared in unfit {
        for kind in ground.iter_mut().filter(|kind| **kind == cleared).take(needed.saturating_sub(firm)) {
            (*kind, firm) = (Open, firm + 1);
        }
    }
}

/// In a game whose ships cannot sail on lakes, makes seas of the larger ones. A small world may have no other water.
pub(super) fn widen_lakes(grid: &Grid, ground: &mut [Landscape], setup: &Setup) {
    let is_navigable = |kind| setup.words(kind).meets(setup.navigable);
    if is_navigable(Coast) && !is_navigable(Shallows) {
        let lakes = patches(grid, |place| ground[place.index()] == Shallows);
        let least = lakes.iter().map(Vec::len).max().unwrap_or(0).min(POND);
        lakes.iter().filter(|lake| lake.len() >= least).flatten().for_each(|place| ground[place.index()] = Sea);
    }
}

/// Levels the closed ground along the roads, unless a road opens it.
pub(super) fn open_passes(ground: &mut [Landscape], setup: &Setup, roads: &Edges) {
    let (mobility, has_links) =
        (setup.mobility(), setup.roads == Roads::Links && setup.board != BoardKind::Territories);
    let is_barred = |kind: &Landscape| {
        let words = setup.words(*kind);
        words.meets(setup.closed) && !(has_links && mobility.passes_by_road(setup.mainstay(), words))
    };
    let barred: Vec<_> = [Forest, WoodedHills, Hills, Desert, Swamp, Mountain].into_iter().filter(is_barred).collect();
    for place in roads.ends() {
        let kind = &mut ground[place.index()];
        if *kind == Mountain && (barred.contains(kind) || matches!(setup.roads, Roads::Paved(_))) {
            *kind = Hills;
        }
        if barred.contains(kind) {
            *kind = Open;
        }
    }
}
