//! The types of troop that are worth building, and where.

use std::cmp::Reverse;

use daymarch_engine::Place;

use daymarch_engine::mechanics::carriage::Carriage;
use daymarch_engine::mechanics::order_pool::OrderPool;
use daymarch_engine::model::{Troop, TroopId, Troops};

use crate::bridging::Crossing;
use crate::draft::Draft;
use crate::kind::{Kind, Role, Time};
use crate::routes::Routes;
use crate::shipping::{helps, is_waiting};

/// The most types of one role that are built, and the percentage that each must give of what the best gives.
const VARIETY: usize = 3;
const EFFICIENT: u64 = 70;
/// How many turns of income a bot saves up for one unit, where a few strong ones are best.
const SAVING: u64 = 3;

pub struct Offer<'r> {
    pub id: TroopId,
    pub troop: &'r Troop,
    pub kind: Kind,
    /// The best first.
    pub sites: Vec<Place>,
}

/// The best few of each role, the best first.
pub fn offers<'r>(draft: &Draft, routes: &Routes<'r>, money: u64) -> Vec<Offer<'r>> {
    let (survey, lens) = (routes.survey, routes.survey.lens);
    // A pool of orders moves few units, so each should be as strong as can be had.
    let has_pool = lens.rules().get::<OrderPool>().is_some();
    let dearest = if has_pool { money.max(survey.income * SAVING) } else { u64::MAX };
    let troops = (0..).map(TroopId).zip(&lens.rules().vocabulary.troops);
    let priced = troops.filter(|(_, troop)| (1..=dearest).contains(&troop.price.into()) && troop.moves.0 > 0);
    let kind = |id| Kind::of_troops(lens, survey.faction, Troops::from_iter([(id, 1)]));
    let mut all: Vec<_> = priced.map(|(id, troop)| Offer { id, troop, kind: kind(id), sites: Vec::new() }).collect();
    all.sort_by_key(|offer| Reverse(offer.merit(has_pool)));

    // Where the best troops have no way to the enemy, others may fly there, or may be the ones that can land.
    let has_way = |offer: &Offer<'_>| survey.sites.iter().any(|site| routes.front(&offer.kind).time(*site).is_some());
    let is_army = |offer: &&Offer<'_>| offer.kind.role == Role::Army;
    if all.iter().find(is_army).is_some_and(|best| !has_way(best)) {
        let beachhead = lens.rules().get::<Carriage>().and_then(|carriage| carriage.beachhead.as_ref());
        let gets_there = |offer: &Offer<'_>| beachhead.is_some_and(|(able, _)| offer.kind.is(able)) || has_way(offer);
        if all.iter().filter(is_army).any(gets_there) {
            all.retain(|offer| !is_army(&offer) || gets_there(offer));
        }
    }

    let (passenger, mut offers) = (all.iter().find(is_army).map(|offer| offer.kind.clone()), Vec::<Offer<'_>>::new());
    for mut offer in all.into_iter().filter(|offer| !matches!(offer.kind.role, Role::Lifter | Role::Scout)) {
        let better = || offers.iter().filter(|other| other.kind.role == offer.kind.role);
        let is_outdone = better().any(|best| offer.merit(has_pool) * 100 < best.merit(has_pool) * EFFICIENT);
        if !is_outdone && better().count() < VARIETY {
            offer.sites = sites(draft, routes, &offer.kind, passenger.as_ref());
            offers.extend((!offer.sites.is_empty()).then_some(offer));
        }
    }
    offers
}

impl Offer<'_> {
    /// What one troop gives, or else what its price does. Four times the speed is worth twice the strength.
    fn merit(&self, per_troop: bool) -> u64 {
        let Troop { attack, defence, toughness, carries, price, moves, .. } = *self.troop;
        let figures = match self.kind.role {
            Role::Transport => u64::from(carries),
            _ if per_troop => u64::from(attack) * u64::from(defence.max(1)),
            _ => u64::from(attack.min(1)) * u64::from(2 * attack + defence + 2 * toughness),
        };
        figures * (u64::from(moves.0) * 1_000_000).isqrt() / if per_troop { 1000 } else { price.into() }
    }
}

/// Where such troops are best put: at a site, or for those that cannot stay there, such as ships, beside it.
fn sites(draft: &Draft, routes: &Routes<'_>, kind: &Kind, passenger: Option<&Kind>) -> Vec<Place> {
    let (survey, lens) = (routes.survey, routes.survey.lens);
    let station =
        (kind.role == Role::Warship).then(|| Crossing::wanted(draft, routes)?.station(survey, kind)).flatten();
    let rank = |site: Place, start: Place| match (kind.role, &station) {
        (Role::Warship, Some(station)) => station.time(start),
        (Role::Warship, None) => routes.front(kind).time(start).or_else(|| routes.search(kind).time(start)),
        (Role::Transport, _) => {
            let is_blockaded = survey.threats.from(start, |foe| kind.can_stay(lens, foe)) > draft.defence_at(start);
            let army = passenger.filter(|_| !is_blockaded)?;
            let is_awaited = draft.own_at(site).any(|unit| is_waiting(draft, routes, unit));
            let is_useful = helps(routes, (kind, start), (army, site), u64::MAX);
            routes.landing(kind, army, u64::MAX).time(start)?;
            Some(2 - Time::from(is_useful) - Time::from(is_awaited))
        }
        _ => (start == site).then(|| routes.front(kind).time_or_never(site)),
    };
    let best = |&site: &Place| match kind.can_stay(lens, site) {
        true => Some((rank(site, site)?, site)),
        false => {
            let waters = lens.board().neighbours(site).filter(|water| kind.can_stay(lens, *water));
            waters.filter_map(|water| Some((rank(site, water)?, water))).min()
        }
    };
    let mut ranked: Vec<_> = survey.sites.iter().filter_map(best).collect();
    ranked.sort_unstable();
    ranked.into_iter().map(|(_, site)| site).collect()
}
