//! Choosing battles, and bringing enough units to each.

mod candidates;
mod orders;

use std::cmp::Reverse;
use std::collections::BTreeMap;

use daymarch_engine::mechanics::attack::Attack;
use daymarch_engine::mechanics::zones::Zones;
use daymarch_engine::play::Mover;
use daymarch_engine::{Lens, Place, UnitId};

pub use self::candidates::fights_next_door;
use self::candidates::{Candidate, candidates};
use crate::draft::Draft;
use crate::ground::can_take;
use crate::kind::{Kind, Role, worth};
use crate::prospect::Prospect;
use crate::reach::Haste;
use crate::regrouping::at_least;
use crate::survey::{Foe, Survey};

/// The most units that are considered for one battle.
const MOST_ATTACKERS: usize = 16;
/// A force with twice this many times a foe's defence sends only so much, and keeps the rest for another.
const PLENTY: u64 = 4;

/// The turn's attacks, which are ordered only when all have moved.
pub struct Offensive {
    parties: BTreeMap<Place, Party>,
    /// Who could attack each place, as the turn began.
    candidates: BTreeMap<Place, Vec<Candidate>>,
}

struct Party {
    attackers: Vec<UnitId>,
    /// Who walks in afterwards, in a game whose victors do not advance.
    occupier: Option<UnitId>,
}

impl Offensive {
    /// Moves up just enough units for each battle that is worth fighting, the most promising first.
    pub fn prepare(draft: &mut Draft, survey: &Survey<'_>) -> Self {
        let (candidates, mut parties) = (candidates(draft, survey), BTreeMap::new());
        let mut targets: Vec<_> = candidates.iter().map(|(at, units)| (*at, &survey.foes[at], units)).collect();
        targets.sort_by_cached_key(|(at, foe, units)| {
            let spoils = foe.troops.total(&survey.lens.rules().vocabulary, worth).saturating_add(survey.worth(*at));
            let mut around = survey.lens.board().neighbours(*at).chain([*at]);
            let is_at_the_gates = around.any(|next| survey.bases.binary_search(&next).is_ok());
            let orders = units.iter().map(Candidate::orders).min();
            (!is_at_the_gates, orders, Reverse(spoils.saturating_mul(100) / foe.defence.max(1)))
        });
        for (at, foe, units) in targets {
            let Some((attackers, prospect)) = draft.attempt(|draft| gather(draft, survey, at, foe, units)) else {
                continue;
            };
            attackers.iter().for_each(|unit| enlist(draft, *unit));
            let occupier = prospect.is_ample().then(|| occupier(draft, survey, at, &attackers, units)).flatten();
            parties.insert(at, Party { attackers, occupier });
        }
        Self { parties, candidates }
    }

    pub fn is_aimed_at(&self, place: Place) -> bool {
        self.parties.contains_key(&place)
    }

    /// Adds the units that have found nothing else to do, since a greater force loses less.
    pub fn reinforce(&mut self, draft: &mut Draft, survey: &Survey<'_>) {
        for (&at, Party { attackers, .. }) in &mut self.parties {
            for candidate in self.candidates[&at].iter().filter(|candidate| candidate.orders() == 0) {
                let attack = attackers.iter().map(|unit| draft.attack(*unit)).fold(0, u64::saturating_add);
                let Some(lacking) =
                    plenty(&survey.foes[&at]).saturating_mul(2).checked_sub(attack).filter(|lacking| *lacking > 0)
                else {
                    break;
                };
                if let Some(unit) = draft.attempt(|draft| bring(draft, candidate, at, attackers, lacking)) {
                    attackers.push(unit);
                    enlist(draft, unit);
                }
            }
        }
    }

    pub fn launch(self, draft: &mut Draft, survey: &Survey<'_>) {
        draft.kept = 0;
        let mut occupiers = Vec::new();
        for (at, Party { attackers, occupier }) in self.parties {
            if orders::engage(draft, survey, at, attackers) {
                occupiers.extend(occupier.map(|unit| (unit, at)));
            }
        }
        for (unit, at) in occupiers {
            draft.assume_cleared(at);
            draft.march(unit, at);
        }
    }
}

fn plenty(foe: &Foe) -> u64 {
    foe.defence.max(foe.troops.size()).saturating_mul(PLENTY)
}

/// What moves a unit: its carrier, or itself.
fn bearer(draft: &Draft, unit: UnitId) -> UnitId {
    draft.world().unit(unit).carrier.unwrap_or(unit)
}

fn enlist(draft: &mut Draft, unit: UnitId) {
    draft.reserve(unit);
    draft.reserve(bearer(draft, unit));
}

/// Brings up units until the odds are ample. Nothing, if they do not even get to be good.
fn gather(
    draft: &mut Draft,
    survey: &Survey<'_>,
    at: Place,
    foe: &Foe,
    candidates: &[Candidate],
) -> Option<(Vec<UnitId>, Prospect)> {
    let free: Vec<_> = candidates.iter().filter(|one| draft.is_free(one.unit)).take(MOST_ATTACKERS).collect();
    let is_good = |draft: &Draft, party: &[UnitId], prospect: &Prospect| {
        let takes_it = party.iter().any(|unit| draft.kind(*unit).role == Role::Army);
        prospect.is_good(if takes_it { survey.worth(at) } else { 0 }, survey.mood())
    };
    let all: Vec<_> = free.iter().map(|candidate| candidate.unit).collect();
    let weigh = |draft: &Draft, party: &[UnitId], is_trapped: bool| {
        let prospect = Prospect::of(draft.lens(), party, at, &foe.troops)?;
        Some(if is_trapped { prospect.with_no_retreat(draft.lens(), &foe.troops) } else { prospect })
    };
    let may_be_trapped = survey.lens.rules().get::<Zones>().is_some();
    if all.is_empty() || !is_good(draft, &all, &weigh(draft, &all, may_be_trapped)?) {
        return None;
    }

    let (mut party, mut prospect) = (Vec::new(), None);
    for candidate in free {
        let Some(unit) = draft.attempt(|draft| bring(draft, candidate, at, &party, plenty(foe))) else { continue };
        party.push(unit);
        prospect = weigh(draft, &party, may_be_trapped && is_surrounded(draft, at, foe));
        if prospect.as_ref().is_some_and(Prospect::is_ample) {
            break;
        }
    }
    prospect.filter(|prospect| is_good(draft, &party, prospect)).map(|prospect| (party, prospect))
}

/// Whether every way out of a foe's place is closed to it, or is next to one of the faction's units.
fn is_surrounded(draft: &Draft, at: Place, foe: &Foe) -> bool {
    let (lens, board) = (draft.lens(), draft.world().board());
    let kind = Kind::of_troops(lens, draft.faction, foe.troops.clone());
    let is_watched = |exit| board.neighbours(exit).chain([exit]).any(|post| draft.own_at(post).next().is_some());
    board.neighbours(at).all(|exit| is_watched(exit) || lens.knows(exit) && !kind.can_stay(lens, exit))
}

/// Moves a candidate, or a part of it with `plenty` of attack, to where it can join a party.
fn bring(draft: &mut Draft, candidate: &Candidate, at: Place, party: &[UnitId], plenty: u64) -> Option<UnitId> {
    let (mut unit, kind) = (Some(candidate.unit).filter(|unit| draft.is_free(*unit))?, draft.kind(candidate.unit));
    if kind.role == Role::Army && draft.attack(unit) / 2 >= plenty {
        unit = at_least(draft, unit, plenty, |troop| troop.attack);
    }
    draft.spare_orders(unit).checked_sub(1)?;
    draft.kept += 1;
    let (lens, mover) = (draft.lens(), bearer(draft, unit));
    if candidate.posts.iter().all(|post| post.place != draft.at(mover)) {
        let steps = Mover::new(draft.world(), mover, None);
        let is_free = draft.is_free(mover) && party.iter().all(|other| bearer(draft, *other) != mover);
        let mut posts = candidate.posts.clone();
        posts.retain(|post| {
            is_free && post.orders <= draft.spare_orders(unit) && steps.alight(lens, post.place).is_ok()
        });
        // Attackers that stand apart leave a foe fewer ways to retreat.
        posts.sort_by_cached_key(|post| {
            let (is_tiring, place) = (post.cost > steps.profile.left, post.place);
            let cover = Reverse(kind.cover(lens, place));
            let company = lens
                .board()
                .neighbours(place)
                .chain([place])
                .flat_map(|near| draft.own_at(near))
                .filter(|other| party.contains(other));
            let (company, is_opposite) =
                (company.count(), party.iter().any(|other| is_opposite(lens, at, draft.at(*other), place)));
            (post.orders, is_tiring, !is_opposite, lens.board().edge(place, at).river, company, cover, post.cost)
        });
        let needs_order = lens.rules().get::<Attack>().is_some() || mover != unit;
        posts.into_iter().find(|post| draft.arrive(mover, post.place, needs_order))?;
    }
    orders::can_join(draft, at, party, unit).then_some(unit)
}

/// Whether two places beside a third have no other neighbour in common.
fn is_opposite(lens: Lens<'_>, middle: Place, a: Place, b: Place) -> bool {
    lens.board().neighbours(a).all(|next| next == middle || next != b && lens.board().link(next, b).is_none())
}

/// Sets aside a unit that can walk into a place which is worth it, once the enemy has been driven out. Otherwise the
/// enemy would be back before the faction's next go.
fn occupier(draft: &mut Draft, survey: &Survey<'_>, at: Place, party: &[UnitId], near: &[Candidate]) -> Option<UnitId> {
    let rules = survey.lens.rules();
    let attack =
        rules.get::<Attack>().filter(|_| rules.turn.mode.is_live() && survey.is_prize(at) && survey.is_rich(at))?;
    if attack.ends_moves.is_some() || attack.advances() {
        return None;
    }
    let others = near.iter().map(|candidate| candidate.unit).filter(|unit| draft.is_free(*unit));
    let units: Vec<_> = others.take(MOST_ATTACKERS).chain(party.iter().copied()).collect();
    let occupier = units.into_iter().find_map(|unit| {
        draft.attempt(|draft| {
            let is_able = bearer(draft, unit) == unit && can_take(survey.lens, &draft.kind(unit), at);
            let part = is_able.then(|| at_least(draft, unit, 1, |_| 1)).filter(|part| !party.contains(part))?;
            draft.kept += draft.suppose(|draft| {
                draft.assume_cleared(at);
                Some(draft.reach(part, Haste::None).into_iter().find(|stop| stop.place == at)?.orders)
            })?;
            Some(part)
        })
    })?;
    draft.reserve(occupier);
    Some(occupier)
}
