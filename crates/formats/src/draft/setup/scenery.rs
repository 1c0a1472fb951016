//! Choosing a ruleset's words for each landscape: by their names, as far as the rules bear them out, and then by the
//! rules alone.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use daymarch_engine::mechanics::supply::Supply;
use daymarch_engine::model::Words;

use super::ground::{is_site, landscape_of, named, paying, prized, suggested};
use super::{Mobility, Recruit, Roads, Setup};
use crate::draft::Landscape::{self, *};

/// A landscape that has no word of its own borrows from the first of these that has one.
const STAND_INS: &[(Landscape, &[Landscape])] = &[
    (Sea, &[Coast, Shallows]),
    (Coast, &[Sea]),
    (Shallows, &[Coast]),
    (Lava, &[Impassable]),
    (Mountain, &[Impassable, Hills]),
    (Capital, &[Keep, Castle, Village, Factory, Port, Tower, Shrine, Mine]),
    (Keep, &[Castle]),
    (Port, &[Village]),
    (Mine, &[Factory]),
];

/// The plainest ground on which a unit can stand, if there is any.
pub(super) fn open_ground(setup: &Setup, mobility: &Mobility, recruit: &Recruit) -> Option<Words> {
    let (rank, base) = (plainness(setup), any_ground(setup));
    let pairs = setup.each_word().flat_map(|first| setup.each_word().map(move |second| (first, second)));
    let laid: BTreeSet<_> =
        pairs.map(|(first, second)| setup.overlay(setup.overlay(setup.bare(base), first), second)).collect();
    let mut candidates = Vec::from_iter(laid);
    candidates.sort_by_key(|terrain| rank(*terrain));
    let cheapest = |equals: &[Words]| {
        equals.iter().filter_map(|terrain| Some((mobility.cost(recruit, *terrain)?, *terrain))).min()
    };
    candidates.chunk_by(|a, b| rank(*a) == rank(*b)).find_map(cheapest).map(|(_, terrain)| terrain)
}

/// Plain ground by its names alone, with a word of each group that needs one.
pub(super) fn any_ground(setup: &Setup) -> Words {
    let (rank, groups) = (plainness(setup), &setup.rules.vocabulary.terrain_groups);
    let plainest = |among: Words| among.indexes().map(Words::only).min_by_key(|word| rank(*word));
    let required = groups.iter().filter(|group| group.required).filter_map(|group| plainest(group.words));
    required.reduce(|a, b| a | b).or_else(|| plainest(setup.each_word().collect())).unwrap_or_default()
}

/// A key that is lowest for the terrain that is most like open land.
fn plainness(setup: &Setup) -> impl Fn(Words) -> (usize, bool, bool, usize) + use<> {
    let paved = if let Roads::Paved(road) = setup.roads { road } else { Words::NONE };
    let (plain, other) = (named(setup, |kind| kind == Open), named(setup, |kind| kind != Open) | paved);
    let prized = prized(&setup.rules);
    move |terrain| {
        ((terrain & other).indexes().count(), !terrain.meets(plain), terrain.meets(prized), terrain.indexes().count())
    }
}

/// Gives words to the other landscapes of a setup that has its open ground, and knows what is closed and navigable.
pub(super) fn fill(setup: &mut Setup) {
    let (mobility, open) = (setup.mobility(), setup.words(Open));
    let paved = if let Roads::Paved(road) = setup.roads { road } else { Words::NONE };
    let settled = (prized(&setup.rules) | paying(&setup.rules)).without(named(setup, |kind| !kind.is_settlement()));
    let settled = (settled | named(setup, Landscape::is_settlement)).without(setup.closed);

    let mut left = Vec::new();
    for word in setup.each_word().filter(|word| !word.meets(open | paved)) {
        match suggested(setup, word).filter(|kind| is_borne_out(setup, word, *kind) && is_vacant(setup, *kind)) {
            Some(kind) => setup.landscape[kind as usize] = landscape_of(setup, &mobility, word),
            None => left.push(word),
        }
    }
    // Ships get the sea before another closed word can.
    left.sort_by_key(|word| !word.meets(setup.navigable));
    for word in left {
        let fitting: &[_] = match word {
            _ if word.meets(setup.navigable) => &[Sea, Shallows, Coast],
            _ if word.meets(setup.closed) && setup.navigable == Words::NONE => {
                &[Sea, Mountain, Impassable, Swamp, Shallows]
            }
            _ if word.meets(setup.closed) => &[Mountain, Impassable, Swamp, Lava],
            _ if word.meets(settled) && is_site(&setup.rules, setup.upon(open, word)) => {
                &[Capital, Village, Keep, Mine, Shrine, Tower, Port]
            }
            _ if word.meets(settled) => &[Village, Keep, Mine, Shrine, Tower, Port],
            _ if word.meets(setup.unfit) => &[Swamp, Mountain, Desert, WoodedHills, Hills, Forest],
            _ => &[Forest, Hills, Desert, Swamp, WoodedHills, Mountain],
        };
        let has_water = [Coast, Shallows].iter().any(|kind| setup.own_words(*kind).meets(setup.closed));
        let is_free = |kind: &&Landscape| {
            is_vacant(setup, **kind) && (**kind != Sea || !has_water || word.meets(setup.navigable))
        };
        if let Some(kind) = fitting.iter().find(is_free) {
            setup.landscape[*kind as usize] = landscape_of(setup, &mobility, word);
        }
    }
    borrow(setup);
    equip_capital(setup);
}

fn is_vacant(setup: &Setup, kind: Landscape) -> bool {
    setup.own_words(kind) == Words::NONE
}

/// Whether the rules treat a word as such a landscape should be treated.
fn is_borne_out(setup: &Setup, word: Words, kind: Landscape) -> bool {
    match kind {
        _ if word.meets(setup.navigable) => kind.is_water(),
        Coast | Impassable => word.meets(setup.closed),
        _ if kind == Bridge || kind.is_settlement() => !word.meets(setup.closed),
        _ => true,
    }
}

/// Fills the landscapes that are still vacant from their kin.
fn borrow(setup: &mut Setup) {
    let mut offer = |kind: Landscape, words: &dyn Fn(&Setup) -> Option<Words>| {
        if is_vacant(setup, kind) {
            setup.landscape[kind as usize] = words(setup).unwrap_or_default();
        }
    };
    let first = |setup: &Setup, kin: &[Landscape], fits: &dyn Fn(Words) -> bool| {
        kin.iter().map(|kind| setup.own_words(*kind)).find(|words| *words != Words::NONE && fits(*words))
    };
    offer(WoodedHills, &|setup| Some(setup.overlay(setup.own_words(Hills), setup.own_words(Forest))));
    offer(Impassable, &|setup| {
        first(setup, &[Mountain, Lava, Sea], &|words| words.meets(setup.closed.without(setup.navigable)))
    });
    // Ships start beside the land, so the coast must be theirs even if the open sea is not.
    offer(Coast, &|setup| first(setup, &[Sea, Shallows], &|words| words.meets(setup.navigable)));
    offer(Village, &|setup| first(setup, &[Capital], &|_| true));
    for (kind, kin) in STAND_INS {
        offer(*kind, &|setup| first(setup, kin, &|_| true));
    }
}

/// Adds what it takes for a capital to build, supply and pay, and for a factory to build.
pub(super) fn equip_capital(setup: &mut Setup) {
    let (rules, open) = (setup.rules.clone(), setup.words(Open));
    let sources = rules.get::<Supply>().map_or(Words::NONE, |supply| supply.sources);
    let (mobility, paying) = (setup.mobility(), paying(&rules));
    let useful = (prized(&rules) | paying).without(setup.closed | rules.vocabulary.derived());
    let useful = useful.indexes().map(|word| landscape_of(setup, &mobility, Words::only(word)));
    let additions: Vec<_> = [Words::NONE].into_iter().chain(useful).collect();
    let best = |setup: &Setup, kind: Landscape, merit: &dyn Fn(Words) -> [bool; 3]| {
        let pairs = additions.iter().flat_map(|first| additions.iter().map(move |second| (*first, *second)));
        let laid = pairs.map(|(first, second)| setup.overlay(setup.overlay(setup.own_words(kind), second), first));
        let firm = laid.filter(|words| mobility.stands(setup.mainstay(), setup.upon(open, *words)));
        firm.min_by_key(|words| Reverse(merit(setup.upon(open, *words)))).unwrap_or_default()
    };
    setup.landscape[Capital as usize] =
        best(setup, Capital, &|terrain| [is_site(&rules, terrain), terrain.meets(sources), terrain.meets(paying)]);
    setup.landscape[Factory as usize] = best(setup, Factory, &|terrain| [is_site(&rules, terrain); 3]);
}
