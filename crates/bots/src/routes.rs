//! Where each kind of unit is headed. A field is worked out when a unit first needs it, and then shared.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use daymarch_engine::Place;
use daymarch_engine::mechanics::building::Building;
use daymarch_engine::mechanics::carriage::Carriage;
use daymarch_engine::mechanics::stacking::Stacking;
use daymarch_engine::mechanics::supply::Supply;
use daymarch_engine::model::{Relation, Words};

use crate::field::Field;
use crate::ground::{can_take, revenue};
use crate::kind::{Key, Kind, TURN, Time};
use crate::leads::lead;
use crate::survey::{Foe, Mood, Survey};

// The handicaps of goals, which rank them.
/// A foe that is too strong for the units near it. They had better join the main effort, above all if they cannot wait
/// for new troops.
const STRONG_FOE: Time = 2 * TURN;
const STRONG_FOE_FOR_GOOD: Time = 12 * TURN;
/// Where losses are made good, a war is won by taking ground. So an army goes round a foe if it can, and a raider that
/// a detachment can deal with does not hold it up.
const FOE_IN_THE_FIELD: Time = TURN;
const PETTY_FOE: Time = 8 * TURN;
const NO_ROOM: Time = 3 * TURN;
const UNEXPLORED: Time = 4 * TURN;
const POOR_GROUND: Time = 8 * TURN;
const BARE_GROUND: Time = 14 * TURN;

/// How many times a foe's defence the units near it need, to be left to deal with it, and for most of them to be spared.
const SUPERIORITY: u64 = 3;
const OVERKILL: u64 = 10;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Purpose {
    Front,
    Search,
    Home,
    /// For such passengers, and shores with no more than this defence.
    Landing(Key, u64),
}

pub struct Routes<'s> {
    pub survey: &'s Survey<'s>,
    /// The unexplored, with its handicaps.
    frontier: Vec<(Place, Time)>,
    /// The ground that is there for the taking, with its handicaps, and what sort it is in the atlas.
    prizes: Vec<((Place, Time), u16)>,
    fields: RefCell<BTreeMap<(Purpose, Key), Rc<Field>>>,
}

impl<'s> Routes<'s> {
    pub fn new(survey: &'s Survey<'s>) -> Self {
        Self { survey, frontier: frontier(survey), prizes: prizes(survey), fields: RefCell::default() }
    }

    fn shared(&self, purpose: Purpose, kind: &Kind, goals: impl FnOnce() -> Vec<(Place, Time)>) -> Rc<Field> {
        let key = (purpose, kind.key());
        let known = self.fields.borrow().get(&key).cloned();
        known.unwrap_or_else(|| {
            let field = Rc::new(Field::new(self.survey, kind, goals().into_iter()));
            self.fields.borrow_mut().insert(key, field.clone());
            field
        })
    }

    /// The way to foes that it can hit, ground that it can take, and the unexplored.
    pub fn front(&self, kind: &Kind) -> Rc<Field> {
        let survey = self.survey;
        self.shared(Purpose::Front, kind, || {
            let can_take: Vec<_> =
                survey.atlas.samples.iter().map(|place| can_take(survey.lens, kind, *place)).collect();
            let prizes = self.prizes.iter().filter(|(_, ground)| can_take[usize::from(*ground)]).map(|(goal, _)| *goal);
            let posts = self.foes(kind).into_iter().flat_map(|foe| self.posts(kind, foe));
            posts.chain(prizes).chain(self.frontier.iter().copied()).collect()
        })
    }

    /// The way to where an enemy may be hiding, for a unit that has nothing else to do.
    pub fn search(&self, kind: &Kind) -> Rc<Field> {
        let Survey { lens, stale, .. } = self.survey;
        let places = stale.iter().filter(|place| kind.can_stay(*lens, **place));
        self.shared(Purpose::Search, kind, || places.map(|place| (*place, 0)).collect())
    }

    /// The way to the faction's bases and sources of supply. Those that are threatened come last.
    pub fn home(&self, kind: &Kind) -> Rc<Field> {
        let Survey { lens, faction, bases, threats, .. } = self.survey;
        self.shared(Purpose::Home, kind, || {
            let feeds = lens.rules().get::<Supply>().map_or(Words::NONE, |supply| supply.sources);
            let own = lens.known_places().filter(|place| lens.owner(*place) == Some(*faction));
            let homes = own.filter(|place| lens.board().terrain(*place).meets(feeds)).chain(bases.iter().copied());
            homes.map(|home| (home, if threats.at(home) > 0 { STRONG_FOE } else { 0 })).collect()
        })
    }

    /// The way by which a ship brings a passenger to its front soonest, landing against no more than this `defence`.
    pub fn landing(&self, ship: &Kind, passenger: &Kind, defence: u64) -> Rc<Field> {
        let (survey, lens, atlas) = (self.survey, self.survey.lens, &self.survey.atlas);
        // Rounded down, so that few fields are needed.
        let defence = defence.checked_ilog2().map_or(0, |bits| defence & (7 << bits.saturating_sub(2)));
        self.shared(Purpose::Landing(passenger.key(), defence), ship, || {
            let front = self.front(passenger);
            // A shore is found from the water, of which the known world has far less than of land.
            let of_ground =
                |test: &dyn Fn(Place) -> bool| Vec::from_iter(atlas.samples.iter().map(|place| test(*place)));
            let floats = of_ground(&|place| ship.can_stay(lens, place));
            let lands = of_ground(&|place| self.can_land(passenger, place));
            let is_weak = |place| !survey.has_foe(place) || survey.foes[&place].defence <= defence;
            let is_beach = |place: &Place| {
                atlas.ground(*place).is_some_and(|ground| lands[usize::from(ground)]) && is_weak(*place)
            };
            let waters =
                atlas.nodes.iter().filter(|node| node.ground.is_some_and(|ground| floats[usize::from(ground)]));
            let clear = waters
                .map(|node| node.place)
                .filter(|water| !survey.has_foe(*water) || passenger.can_stay(lens, *water));
            let onward = |water| self.within_lift(water).filter(is_beach).filter_map(|beach| front.time(beach)).min();
            let waters = clear.filter_map(|water| Some((water, onward(water)?)));
            waters.chain(self.frontier.iter().copied()).collect()
        })
    }

    pub fn can_land(&self, passenger: &Kind, place: Place) -> bool {
        let Survey { lens, faction, .. } = self.survey;
        let beachhead = lens.rules().get::<Carriage>().and_then(|carriage| carriage.beachhead.as_ref());
        passenger.can_stay(*lens, place)
            && beachhead.is_none_or(|(able, _)| passenger.is(able) || lens.owner(place) == Some(*faction))
    }

    /// The places between which and this one a passenger can board or land.
    pub fn within_lift(&self, place: Place) -> impl Iterator<Item = Place> + use<> {
        let is_ranged = self.survey.lens.rules().get::<Carriage>().is_some_and(|carriage| carriage.range > 0);
        self.survey.lens.board().neighbours(place).filter(move |_| is_ranged).chain([place])
    }

    /// The main effort is against the foe that is nearest to being beaten.
    fn foes(&self, kind: &Kind) -> Vec<(Place, Time)> {
        let (survey, lens, rules) = (self.survey, self.survey.lens, self.survey.lens.rules());
        let is_target = |(at, foe): &(&Place, &Foe)| kind.can_touch(lens, **at) && kind.can_hit(rules, &foe.troops);
        let ratio = |foe: &Foe| foe.opposed_by.saturating_mul(100) / foe.defence.max(1);
        let targets = survey.foes.iter().filter(is_target);
        let enough = targets.clone().map(|(_, foe)| ratio(foe)).max().unwrap_or(0).min(SUPERIORITY * 100);
        let builds = rules.get::<Building>().is_some();
        let handicap = |at: Place, foe: &Foe| match ratio(foe) {
            ratio if ratio < enough && builds => STRONG_FOE,
            ratio if ratio < enough => STRONG_FOE_FOR_GOOD,
            _ if !builds || survey.is_prize(at) && survey.is_rich(at) => 0,
            ratio if ratio >= OVERKILL * 100 => PETTY_FOE,
            _ => FOE_IN_THE_FIELD,
        };
        let targets = targets.filter(|(_, foe)| survey.mood() != Mood::Roving || ratio(foe) >= SUPERIORITY * 100);
        targets.map(|(at, foe)| (*at, handicap(*at, foe))).collect()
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
}

fn prizes(survey: &Survey<'_>) -> Vec<((Place, Time), u16)> {
    let handicap = |place| match revenue(survey.lens, place) {
        _ if survey.is_rich(place) => 0,
        0 => BARE_GROUND,
        _ => POOR_GROUND,
    };
    let open = survey.prizes.iter().copied().filter(|place| !survey.has_foe(*place));
    open.filter_map(|place| Some(((place, handicap(place)), survey.atlas.ground(place)?))).collect()
}

/// On a grid the unexplored is best beside an enemy's ground, and then toward the lead.
fn frontier(Survey { lens, faction, frontier, .. }: &Survey<'_>) -> Vec<(Place, Time)> {
    let lead = lead(*lens, *faction);
    let off_lead = |place: &Place| lead.map_or(0, |lead| lens.board().distance(*place, lead));
    let least = frontier.iter().map(off_lead).min().unwrap_or(0);
    let handicap = |place: &Place| match lens
        .board()
        .neighbours(*place)
        .any(|next| lens.tenure(*faction, next) == Relation::Enemy)
    {
        true => UNEXPLORED,
        false => UNEXPLORED + (off_lead(place) - least).saturating_mul(TURN).min(BARE_GROUND),
    };
    frontier.iter().map(|place| (*place, handicap(place))).collect()
}
