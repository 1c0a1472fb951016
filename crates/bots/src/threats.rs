//! What the enemies that are seen could do next turn.

use daymarch_engine::mechanics::order_pool::OrderPool;
use daymarch_engine::model::Edge;
use daymarch_engine::{Lens, Place};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::kind::{Kind, Role, TURN};

/// The farthest that a foe is taken to march, on territories and on a grid.
const FARTHEST: [u32; 2] = [2, 6];

/// What the enemies in one place could do to another.
struct Threat {
    foe: Place,
    attack: u64,
    /// Whether it is worth keeping clear of. On a grid nearly every place is within some enemy's march, so that goes only
    /// for a foe's neighbours, unless the foe is too strong for all who are near it.
    is_pressing: bool,
}

#[derive(Default)]
pub struct Threats(FxHashMap<Place, SmallVec<[Threat; 2]>>);

/// About how many steps such troops could march in a turn, going by the ground around them.
pub fn stride(lens: Lens<'_>, kind: &Kind, from: Place) -> u32 {
    let rules = lens.rules();
    let around = lens.board().neighbours(from).chain([from]).filter(|place| lens.knows(*place));
    let times = around.filter_map(|place| kind.time(rules, kind.toll(lens, place, Edge::default())));
    let (time, steps) = times.fold((0, 0), |(time, steps), step| (time + step, steps + 1));
    let stamina = kind.troops.iter().map(|(troop, _)| rules.vocabulary.troop(troop).stamina).min();
    let moves = rules.get::<OrderPool>().and(stamina).unwrap_or(1).min(FARTHEST[1]);
    (moves * TURN * steps).checked_div(time).unwrap_or(0).min(FARTHEST[usize::from(lens.board().grid().is_some())])
}

impl Threats {
    pub fn add(&mut self, lens: Lens<'_>, from: Place, kind: &Kind, is_overwhelming: bool) {
        let (vocabulary, stride) = (&lens.rules().vocabulary, stride(lens, kind, from).max(1));
        let (range, pressing) = match lens.board().grid() {
            Some(_) if is_overwhelming => (stride + 1, stride + 1),
            Some(_) => (stride + 1, 1),
            None => (stride, stride),
        };
        let attack = kind.troops.total(vocabulary, |troop| troop.attack);
        // Cargo does not show, so a transport is taken to be full.
        let cargo = kind.troops.total(vocabulary, |troop| troop.carries) * u64::from(kind.role == Role::Transport);
        for (place, distance) in lens.board().disc(from, range + u32::from(cargo > 0)) {
            let (attack, lift) = match lens.knows(place) && kind.can_touch(lens, place) {
                true if distance > range => continue,
                // Aircraft take no ground, and are seldom risked alone.
                true if kind.role == Role::Wing => (attack / 2, 0),
                true => (attack, 0),
                false => (cargo, 1),
            };
            if attack > 0 {
                self.0.entry(place).or_default().push(Threat {
                    foe: from,
                    attack,
                    is_pressing: distance <= pressing + lift,
                });
            }
        }
    }

    fn sum(&self, place: Place, counts: impl Fn(&Threat) -> bool) -> u64 {
        let threats = self.0.get(&place).into_iter().flatten();
        threats.filter(|threat| counts(threat)).map(|threat| threat.attack).fold(0, u64::saturating_add)
    }

    /// The attack on a place that is worth keeping clear of.
    pub fn at(&self, place: Place) -> u64 {
        self.sum(place, |threat| threat.is_pressing)
    }

    /// All the attack that could fall on a place, from the foes whose places pass a test.
    pub fn from(&self, place: Place, counts: impl Fn(Place) -> bool) -> u64 {
        self.sum(place, |threat| counts(threat.foe))
    }

    /// What could fall on it from next door, but for the strongest foe there.
    pub fn but_worst(&self, lens: Lens<'_>, place: Place) -> u64 {
        let is_beside = |foe| lens.board().link(place, foe).is_some();
        let beside = lens.board().neighbours(place).map(|foe| self.from(place, |other| other == foe));
        let is_near = |foe| lens.board().grid().is_none() || is_beside(foe);
        self.from(place, is_near).saturating_sub(beside.max().unwrap_or(0))
    }
}
