//! An anchored ship makes the connected water within its allowance count as its faction's own.

use std::ops::RangeInclusive;
use std::sync::{Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashSet;

use super::order_pool::pay_one_order;
use super::prelude::*;

pub const ANCHOR: &Verb =
    &Verb::new("anchor", Phase::Muster).usage("UNIT anchor", "let land units cross the water around it");

/// The farthest that a ship covers.
const FARTHEST: u32 = 64;
/// The side of the squares of a grid in which cover is worked out at a time, and the most steps across one.
const TILE: u32 = 8;
const ACROSS_A_TILE: u32 = 11;
const EVERYWHERE: RangeInclusive<Place> = Place(0)..=Place(u32::MAX);

pub struct Anchorage {
    pub rule: RuleId,
    pub ships: When,
    pub tag: Tags,
    pub water: Words,
}

causes! {
    enum Why {
        NoAnchor { unit: UnitId } = "{unit} has no anchor.",
        Anchored { unit: UnitId } = "{unit} is at anchor.",
    }
}

impl Mechanic for Anchorage {
    const KEY: &str = "anchorage";
    const RULEBOOK: &[(&str, &str)] = &[("ships", "a unit can anchor if {}"), ("trait", "it then has the trait `{}`")];
    const VERBS: &[(&Verb, CarryOut<Self>)] = &[(ANCHOR, Self::anchor)];
    const HOOKS: &[Hook<Self>] = hooks![StepRule, MarchRule];

    fn read(params: &Params<'_>) -> Self {
        Self {
            rule: params.rule("rule"),
            ships: params.who("ships"),
            tag: params.tags("trait", TagKind::UnitTrait),
            water: params.terrain("water"),
        }
    }

    fn provide(&self, rules: &mut Ruleset) {
        rules.features.indexed_traits |= self.tag;
    }

    fn offer(&self, menu: &mut Menu<'_>, unit: UnitId) {
        if !menu.lens.world().unit(unit).traits.meets(self.tag) {
            menu.offer(ANCHOR.order());
        }
    }
}

impl Anchorage {
    fn anchor(&self, stage: &mut Stage, command: &Command) -> Result<Ruling, Refusal> {
        let unit = stage.at_rest(stage.subject(command)?)?;
        if !Profile::of(&stage.world, unit).is(&self.ships) {
            return stage.lens().refuse(Reason::Unfit, &self.rule, Why::NoAnchor { unit });
        }
        let traits = stage.world.unit(unit).traits;
        if !traits.meets(self.tag) {
            pay_one_order(stage, unit)?;
            stage.set_traits(unit, traits | self.tag, &self.rule, Reason::Ordered);
        }
        Ok(stage.done(Why::Anchored { unit }))
    }

    /// Only the other ships of a mover's faction count, since one that moves weighs its own anchor first.
    fn anchored(&self, world: &World, mover: UnitId, places: RangeInclusive<Place>) -> impl Iterator<Item = UnitId> {
        let ships = world.with_indexed_traits(world.unit(mover).faction, places);
        ships.filter(move |ship| *ship != mover && world.unit(*ship).traits.meets(self.tag))
    }
}

impl StepRule for Anchorage {
    fn prepare(&self, world: &World, mover: &mut Mover) {
        let Mover { unit, faction, .. } = *mover;
        if self.anchored(world, unit, EVERYWHERE).next().is_some() {
            let (world, water, found) = (world.clone(), self.water, Mutex::default());
            mover.cover = Some(Arc::new(Waters { world, water, unit, faction, found }));
        }
    }
}

/// The water that is covered for one mover. It is worked out near the places that the mover asks about, so that ships
/// elsewhere cost nothing.
struct Waters {
    /// As it was when the mover set out.
    world: World,
    water: Words,
    unit: UnitId,
    faction: FactionId,
    found: Mutex<Found>,
}

#[derive(Default)]
struct Found {
    covered: PlaceSet,
    /// Those whose water that is.
    ships: FxHashSet<UnitId>,
    /// Where no other ship reaches.
    tiles: FxHashSet<(u32, u32)>,
    is_whole: bool,
}

impl Waters {
    fn is_water(&self, place: Place) -> bool {
        self.world.remembered_board(self.faction).terrain(place).meets(self.water)
    }

    /// What is found once every ship is counted that may reach a place, or with none any place.
    fn near(&self, place: Option<Place>) -> MutexGuard<'_, Found> {
        let (world, mut found) = (&self.world, self.found.lock().unwrap_or_else(PoisonError::into_inner));
        let near = world.board().grid().zip(place);
        let tile = near.map(|(grid, place)| grid.coordinates(place)).map(|(column, row)| (column / TILE, row / TILE));
        if found.is_whole || tile.is_some_and(|tile| !found.tiles.insert(tile)) {
            return found;
        }
        found.is_whole = near.is_none();
        let Some(anchorage) = world.rules().get::<Anchorage>() else { return found };
        let rows = near.filter(|(grid, _)| grid.wrap != Wrap::Both).map_or(EVERYWHERE, |(grid, Place(middle))| {
            let margin = (FARTHEST + TILE + 1).saturating_mul(grid.width);
            Place(middle.saturating_sub(margin))..=Place(middle.saturating_add(margin))
        });
        for ship in anchorage.anchored(world, self.unit, rows) {
            let at = world.unit(ship).at;
            let distance = near.map_or(0, |(grid, place)| grid.distance(at, place).saturating_sub(ACROSS_A_TILE));
            let Some(profile) = (distance <= FARTHEST).then(|| Profile::of(world, ship)) else { continue };
            let reach = (profile.allowance.0 / world.rules().scale).min(FARTHEST);
            if distance <= reach && profile.is(&anchorage.ships) && found.ships.insert(ship) {
                found.covered.add_all(&self.flood(at, reach));
            }
        }
        found
    }

    fn flood(&self, from: Place, steps: u32) -> PlaceSet {
        let (board, mut reached) = (self.world.remembered_board(self.faction), PlaceSet::default());
        let mut ring = vec![from];
        for _ in 0..=steps {
            ring.retain(|&place| {
                let is_new = !reached.contains(place) && self.is_water(place);
                is_new.then(|| reached.insert(place)).is_some()
            });
            ring = ring.iter().flat_map(|place| board.neighbours(*place)).collect();
        }
        reached
    }
}

impl Cover for Waters {
    fn contains(&self, place: Place) -> bool {
        self.is_water(place) && self.near(Some(place)).covered.contains(place)
    }

    fn word(&self, word: u32) -> u64 {
        self.near(None).covered.word(word)
    }
}

impl std::fmt::Debug for Waters {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Waters").field("unit", &self.unit).finish_non_exhaustive()
    }
}

impl MarchRule for Anchorage {
    fn sets_out(&self, stage: &mut Stage, unit: UnitId) {
        let traits = stage.world.unit(unit).traits;
        if traits.meets(self.tag) {
            stage.set_traits(unit, traits.without(self.tag), &self.rule, Reason::Marched);
        }
    }
}
