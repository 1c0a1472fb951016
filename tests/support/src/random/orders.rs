//! Plausible orders.
//!
//! An order depends on the world as play has left it, so it is generated as a seed. Shrinking drops it or keeps it.

use daymarch_engine::mechanics::building::Building;
use daymarch_engine::mechanics::pursuit::Pursuit;
use daymarch_engine::play::{LiftKind, lifts};
use daymarch_engine::{Lens, Place, Unit, UnitId, World};
use fastrand::Rng;
use proptest::collection::vec;
use proptest::prelude::{Strategy, any};

use super::droppable;
use super::games::{FACTIONS, Game};

/// More than a world has units, as a rule.
const SLOTS: usize = 40;

/// The seeds of one turn's orders.
#[derive(Clone, Debug)]
pub(super) struct Seeds {
    units: Vec<Option<u64>>,
    stance: Option<u64>,
    build: Option<u64>,
    gift: Option<u64>,
}

pub(super) fn seeds() -> impl Strategy<Value = Seeds> {
    let seed = || droppable(any::<u64>().no_shrink());
    (vec(seed(), SLOTS), seed(), seed(), seed()).prop_map(|(units, stance, build, gift)| Seeds {
        units,
        stance,
        build,
        gift,
    })
}

fn pick<T: Copy>(rng: &mut Rng, items: &[T]) -> T {
    items[rng.usize(..items.len())]
}

/// A unit, the place where it stands, or money.
fn gift(rng: &mut Rng, world: &World) -> Option<String> {
    let unit = rng.choice(world.units().map(|(_, unit)| unit).collect::<Vec<_>>())?;
    let what = [format!("unit {}", unit.id), format!("place {}", world.board().name(unit.at)), "treasury=3".into()];
    Some(format!("faction {}\ngive {} {}\n", world.faction(unit.faction).id, pick(rng, &FACTIONS), rng.choice(what)?))
}

impl Game {
    /// One order for each unit but most that have a standing order, after its `faction` line; a stance; a build; and a gift.
    /// They are sorted by their seeds, which is a shuffle that survives dropping some.
    pub(super) fn orders(&self, seeds: &Seeds, world: &World) -> Vec<String> {
        let mut orders = Vec::new();
        let mut add = |seed: Option<u64>, order: &dyn Fn(&mut Rng) -> Option<String>| {
            orders.extend(seed.and_then(|seed| Some((seed, order(&mut Rng::with_seed(seed))?))));
        };
        for (id, unit) in world.units() {
            // A scenario's unit keeps its slot when others are dropped. Those that play makes count from the end.
            let slot = unit.id.as_str().parse().unwrap_or(SLOTS - 1 - id.index() % (SLOTS / 3));
            let is_free = !world.sparse().standing.contains_key(&id);
            add(seeds.units[slot], &|rng| (is_free || rng.u8(..4) == 0).then(|| self.order(rng, world, id)));
        }
        add(seeds.stance, &|rng| {
            let (faction, toward) = (pick(rng, &FACTIONS), pick(rng, &FACTIONS));
            Some(format!("faction {faction}\nstance {toward} {}\n", pick(rng, &["war", "neutral", "allied"])))
        });
        add(seeds.build, &|rng| world.rules().get::<Building>().is_some().then(|| self.build(rng, world)));
        add(seeds.gift, &|rng| gift(rng, world));
        orders.sort();
        orders.into_iter().map(|(_, order)| order).collect()
    }

    fn build(&self, rng: &mut Rng, world: &World) -> String {
        let faction = pick(rng, &FACTIONS);
        let is_own =
            |place: &Place| world.owner(*place).is_some_and(|owner| world.faction(owner).id.as_str() == faction);
        let site = rng.choice(world.board().places().filter(is_own).collect::<Vec<_>>()).unwrap_or(Place(0));
        let troops = pick(rng, self.units).replace(" = ", "=");
        format!("faction {faction}\nbuild {} {troops}\n", world.board().name(site))
    }

    fn order(&self, rng: &mut Rng, world: &World, id: UnitId) -> String {
        let (unit, board) = (world.unit(id), world.board());
        let near = |rng: &mut Rng, radius| pick(rng, &board.disc(unit.at, radius)).0;
        let other = |rng: &mut Rng, radius| {
            let around = board.disc(unit.at, radius).into_iter().flat_map(|(place, _)| world.standing(place));
            world.unit(pick(rng, &around.chain([id]).collect::<Vec<_>>()))
        };
        let nearest = |is_wanted: &dyn Fn(&Unit) -> bool| {
            let wanted = world.units().map(|(_, other)| other).filter(|other| is_wanted(other));
            wanted
                .min_by_key(|other| {
                    board.disc(unit.at, 3).iter().find(|(at, _)| *at == other.at).map_or(4, |(_, far)| *far)
                })
                .unwrap_or(unit)
        };
        let lifts = lifts(Lens::of(world, unit.faction), id);
        let action = match rng.u8(..12) {
            0..8 if !lifts.is_empty() => {
                let lift = &lifts[rng.usize(..lifts.len())];
                let (passenger, to): (_, Place) = (&world.unit(lift.passenger).id, pick(rng, &lift.places));
                match lift.kind {
                    LiftKind::Load => format!("load {passenger}"),
                    LiftKind::Unload | LiftKind::Assault => format!("unload {passenger} {}", board.name(to)),
                    LiftKind::Airlift => format!("airlift {passenger} {}", board.name(to)),
                    LiftKind::Airdrop => format!("airdrop {passenger} {}", board.name(to)),
                }
            }
            0 => format!("standing move {}{}", board.name(near(rng, 9)), pick(rng, self.paces)),
            1 if rng.bool() => format!("standing pursue {}", other(rng, 3).id),
            1..3 => format!("move {}{}", board.name(near(rng, 4)), pick(rng, self.paces)),
            3..6 if board.grid().is_none() => format!("go {}", board.name(near(rng, 1))),
            3..6 => {
                let steps: Vec<_> = (0..rng.usize(1..6)).map(|_| pick(rng, board.directions()).word()).collect();
                format!("go {}{}", steps.join(" "), pick(rng, self.paces))
            }
            roll if (8..11).contains(&roll) && !self.verbs.is_empty() => pick(rng, self.verbs)
                .replace("UNIT", other(rng, 0).id.as_str())
                .replace("PLACE", &board.name(near(rng, 2)))
                .replace("FOE", &board.name(nearest(&|other| world.are_enemies(unit.faction, other.faction)).at))
                .replace("FRIEND", nearest(&|other| other.faction == unit.faction && other.id != unit.id).id.as_str()),
            6..9 if world.rules().get::<Pursuit>().is_some() => format!("pursue {}", other(rng, 5).id),
            6..9 => format!("attack {}", board.name(other(rng, 2).at)),
            9 => format!("merge {}", other(rng, 0).id),
            10 => {
                let troop = pick(rng, &unit.troops.iter().collect::<Vec<_>>()).0;
                format!("split {} {}=1", rng.lowercase(), world.rules().vocabulary.troop(troop).word)
            }
            _ => format!("unload {} {}", other(rng, 1).id, board.name(near(rng, 1))),
        };
        format!("faction {}\n{} {action}\n", world.faction(unit.faction).id, unit.id)
    }
}
