//! Where each kind of unit is headed. A field is worked out when a unit first needs it, and then shared.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use daymarch_engine::mechanics::building::Building;
use daymarch_engine::mechanics::carriage::Carriage;
use daymarch_engine::mechanics::holding::Holding;
use daymarch_engine::mechanics::occupation::Occupation;
use daymarch_engine::mechanics::stacking::Stacking;
use daymarch_engine::model::{Edge, Relation, Tags};
use daymarch_engine::{Id, Place, Points};

use super::field::Field;
use super::kind::{Kind, Role, TURN, Time};
use super::survey::{Foe, Survey};
use crate::leads::Leads;

// The handicaps of goals, which rank them.
/// A foe that is too strong for the units near it. They had better join the main effort, above all if they cannot wait
/// for new troops.
const STRONG_FOE: Time = 2 * TURN;
const STRONG_FOE_FOR_GOOD: Time = 12 * TURN;
const NO_ROOM: Time = 3 * TURN;
const UNEXPLORED: Time = 4 * TURN;
const BARE_GROUND: Time = 14 * TURN;

/// How many times a foe's defence the units near it need, to be left to deal with it.
const SUPERIORITY: u64 = 3;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Purpose {
    Front,
    Search,
    /// For such passengers, and shores with no more than this defence.
    Landing((Tags, Points), u64),
}

type Key = (Purpose, (Tags, Points));

pub(super) struct Routes<'s> {
    pub survey: &'s Survey<'s>,
    /// Where the enemy may be, on a grid.
    lead: Option<Place>,
    fields: RefCell<BTreeMap<Key, Rc<Field>>>,
}

impl<'s> Routes<'s> {
    pub fn new(survey: &'s Survey<'s>) -> Self {
        let (lens, world) = (survey.lens, survey.lens.world());
        let camps: Vec<_> = world.units_of(survey.faction).map(|unit| world.unit(unit).at).collect();
        let lead = lens.board().grid().and_then(|_| Leads::guess(lens, &camps, &[]).of(&Id::default()));
        Self { survey, lead, fields: RefCell::default() }
    }

    fn shared(&self, purpose: Purpose, kind: &Kind, goals: impl FnOnce() -> Vec<(Place, Time)>) -> Rc<Field> {
        let key = (purpose, kind.key());
        let known = self.fields.borrow().get(&key).cloned();
        known.unwrap_or_else(|| {
            let field = Rc::new(Field::new(self.survey.lens, kind, goals().into_iter()));
            self.fields.borrow_mut().insert(key, field.clone());
            field
        })
    }

    /// The way to foes that it can hit, ground that it can take, and the unexplored.
    pub fn front(&self, kind: &Kind) -> Rc<Field> {
        self.shared(Purpose::Front, kind, || {
            let prizes = self.survey.prizes.iter().filter(|place| self.can_take(kind, **place));
            let prizes = prizes.map(|place| (*place, if self.survey.revenue(*place) > 0 { 0 } else { BARE_GROUND }));
            let prizes = prizes.filter(|(place, _)| !self.survey.foes.contains_key(place));
            self.foes(kind)
                .into_iter()
                .flat_map(|foe| self.posts(kind, foe))
                .chain(prizes)
                .chain(self.frontier())
                .collect()
        })
    }

    /// The way to where an enemy may be hiding, for a unit that has nothing else to do.
    pub fn search(&self, kind: &Kind) -> Rc<Field> {
        let Survey { lens, stale, .. } = self.survey;
        let places = stale.iter().filter(|place| kind.can_enter(*lens, **place));
        self.shared(Purpose::Search, kind, || places.map(|place| (*place, 0)).collect())
    }

    /// The way by which a ship brings a passenger to its front soonest, landing against no more than this `defence`.
    pub fn landing(&self, ship: &Kind, passenger: &Kind, defence: u64) -> Rc<Field> {
        let (lens, foes) = (self.survey.lens, &self.survey.foes);
        // Rounded down, so that few fields are needed.
        let defence = defence.checked_ilog2().map_or(0, |bits| defence & (7 << bits.saturating_sub(2)));
        self.shared(Purpose::Landing(passenger.key(), defence), ship, || {
            let front = self.front(passenger);
            let is_beach =
                |place| passenger.can_stay(lens, place) && foes.get(&place).is_none_or(|foe| foe.defence <= defence);
            let beaches = front.iter().filter(|(place, _)| is_beach(*place));
            let waters = beaches.flat_map(|(beach, time)| self.within_lift(beach).map(move |water| (water, time)));
            let waters = waters.filter(|(water, _)| ship.can_stay(lens, *water) && !foes.contains_key(water));
            waters.chain(self.frontier()).collect()
        })
    }

    /// The places between which and this one a passenger can board or land.
    pub fn within_lift(&self, place: Place) -> impl Iterator<Item = Place> + use<> {
        let is_ranged = self.survey.lens.rules().get::<Carriage>().is_some_and(|carriage| carriage.range > 0);
        self.survey.lens.board().neighbours(place).filter(move |_| is_ranged).chain([place])
    }

    pub fn can_take(&self, kind: &Kind, place: Place) -> bool {
        let (lens, rules) = (self.survey.lens, self.survey.lens.rules());
        let by_standing = || rules.get::<Holding>().is_some() || rules.get::<Occupation>().is_some();
        kind.role == Role::Army
            && kind.can_stay(lens, place)
            && (kind.toll(lens, place, Edge::default()).captures.is_some() || by_standing())
    }

    /// The main effort is against the foe that is nearest to being beaten. A restless bot looks for easier ones.
    fn foes(&self, kind: &Kind) -> Vec<(Place, Time)> {
        let (lens, rules) = (self.survey.lens, self.survey.lens.rules());
        let is_target = |(at, foe): &(&Place, &Foe)| kind.can_enter(lens, **at) && kind.can_hit(rules, &foe.troops);
        let ratio = |foe: &Foe| foe.opposed_by.saturating_mul(100) / foe.defence.max(1);
        let targets = self.survey.foes.iter().filter(is_target);
        let enough = targets.clone().map(|(_, foe)| ratio(foe)).max().unwrap_or(0).min(SUPERIORITY * 100);
        let strong = if rules.get::<Building>().is_some() { STRONG_FOE } else { STRONG_FOE_FOR_GOOD };
        let targets = targets.filter(|(_, foe)| !self.survey.is_restless() || ratio(foe) >= SUPERIORITY * 100);
        targets.map(|(at, foe)| (*at, if ratio(foe) >= enough { 0 } else { strong })).collect()
    }

    /// Where places fill up, units make for those beside a foe that have room, and so come at it from all sides.
    fn posts(&self, kind: &Kind, (foe, handicap): (Place, Time)) -> Vec<(Place, Time)> {
        let lens = self.survey.lens;
        let Some(stacking) = lens.rules().get::<Stacking>() else { return vec![(foe, handicap)] };
        let has_room =
            |post: &Place| lens.standing(*post).count() < stacking.limit && !self.survey.foes.contains_key(post);
        let posts = lens.board().neighbours(foe).filter(|post| kind.can_stay(lens, *post) && has_room(post));
        posts.map(|post| (post, handicap)).chain([(foe, handicap + NO_ROOM)]).collect()
    }

    /// On a grid the unexplored is best beside an enemy's ground, and then toward the lead.
    fn frontier(&self) -> impl Iterator<Item = (Place, Time)> {
        let Survey { lens, faction, frontier, .. } = self.survey;
        let off_lead = |place: &Place| self.lead.map_or(0, |lead| lens.board().distance(*place, lead));
        let least = frontier.iter().map(off_lead).min().unwrap_or(0);
        frontier.iter().map(move |place| {
            let is_hostile = lens.board().neighbours(*place).any(|next| lens.tenure(*faction, next) == Relation::Enemy);
            (
                *place,
                UNEXPLORED
                    + if is_hostile { 0 } else { (off_lead(place) - least).saturating_mul(TURN).min(BARE_GROUND) },
            )
        })
    }
}
