//! Choosing battles, and bringing enough units to each.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use daymarch_engine::mechanics::attack::{ADVANCE, ATTACK, Attack};
use daymarch_engine::mechanics::carriage::{Carriage, UNLOAD};
use daymarch_engine::play::Mover;
use daymarch_engine::{Order, Place, Points, UnitId};

use super::draft::Draft;
use super::kind::{Role, worth};
use super::prospect::Prospect;
use super::regrouping::at_least;
use super::survey::{Foe, Survey};

/// The most units that are considered for one battle.
const MOST_ATTACKERS: usize = 16;
/// A force with twice this many times a foe's defence sends only so much, and keeps the rest for another.
const PLENTY: u64 = 4;
/// How many turns of a place's revenue its capture is worth.
const PAYBACK: u64 = 3;

/// The turn's attacks, which are ordered only when all have moved.
pub(super) struct Offensive {
    /// The attackers of each place.
    parties: BTreeMap<Place, Vec<UnitId>>,
    /// Who could attack each place, as the turn began: troops on the ground, then aircraft, then passengers.
    candidates: BTreeMap<Place, Vec<Candidate>>,
}

struct Candidate {
    unit: UnitId,
    /// Where it, or its carrier, could attack from.
    posts: Vec<Place>,
}

impl Offensive {
    /// Moves up just enough units for each battle that is worth fighting, the most promising first.
    pub fn prepare(draft: &mut Draft, survey: &Survey<'_>) -> Self {
        let (candidates, mut parties) = (candidates(draft, survey), BTreeMap::new());
        let mut targets: Vec<_> = candidates.iter().map(|(at, units)| (*at, &survey.foes[at], units)).collect();
        targets.sort_by_cached_key(|(at, foe, _)| {
            let spoils = foe.troops.total(&survey.lens.rules().vocabulary, worth).saturating_add(prize(survey, *at));
            let is_at_the_gates =
                survey.lens.board().neighbours(*at).any(|next| survey.sites.binary_search(&next).is_ok());
            Reverse((is_at_the_gates, spoils.saturating_mul(100) / foe.defence.max(1)))
        });
        for (at, foe, units) in targets {
            if let Some(party) = draft.attempt(|draft| gather(draft, survey, at, foe, units)) {
                party.iter().for_each(|unit| enlist(draft, *unit));
                parties.insert(at, party);
            }
        }
        Self { parties, candidates }
    }

    pub fn is_aimed_at(&self, place: Place) -> bool {
        self.parties.contains_key(&place)
    }

    /// Adds the units that have found nothing else to do, since a greater force loses less.
    pub fn reinforce(&mut self, draft: &mut Draft) {
        for (&at, party) in &mut self.parties {
            for candidate in &self.candidates[&at] {
                if let Some(unit) = draft.attempt(|draft| bring(draft, candidate, at, party, u64::MAX)) {
                    party.push(unit);
                    enlist(draft, unit);
                }
            }
        }
    }

    pub fn launch(self, draft: &mut Draft, survey: &Survey<'_>) {
        for (at, mut party) in self.parties {
            // Ships have moved since, and an aircraft may have lost its deck.
            if !draft.is_sound(&order(draft, at, &party)) {
                party
                    .retain(|unit| draft.kind(*unit).role != Role::Wing || draft.is_sound(&order(draft, at, &[*unit])));
            }
            if party.iter().all(|unit| draft.kind(*unit).role == Role::Wing) && !stays_in_sight(draft, at) {
                continue;
            }
            let prospect =
                (!party.is_empty()).then(|| Prospect::of(draft.lens(), &party, at, &survey.foes[&at].troops));
            let Some(prospect) = prospect.flatten() else { continue };
            // `advance` is refused after a failure, and the plan is made before any die falls or sealed order shows.
            let is_certain = prospect.is_certain() && survey.lens.rules().turn.mode.is_live();
            if draft.give(order(draft, at, &party)) && is_certain {
                follow_up(draft, survey, at, &party);
            }
        }
    }
}

/// Whether a place will still be seen when all have moved. A rehearsal does not show what goes out of sight.
fn stays_in_sight(draft: &Draft, place: Place) -> bool {
    let (world, rules) = (draft.world(), draft.world().rules());
    let is_watched = |(at, distance)| draft.own_at(at).any(|unit| distance <= draft.kind(unit).profile.tariff.sight);
    !world.has_fog()
        || rules.features.reported_units
        || world.board().disc(place, rules.longest_sight()).into_iter().any(is_watched)
}

fn prize(survey: &Survey<'_>, at: Place) -> u64 {
    survey.revenue(at).saturating_mul(PAYBACK)
}

fn attack_of(draft: &Draft, unit: UnitId) -> u64 {
    draft.total(unit, |troop| troop.attack)
}

/// What moves a unit: its carrier, or itself.
fn bearer(draft: &Draft, unit: UnitId) -> UnitId {
    draft.world().unit(unit).carrier.unwrap_or(unit)
}

fn enlist(draft: &mut Draft, unit: UnitId) {
    draft.reserve(unit);
    draft.reserve(bearer(draft, unit));
}

fn candidates(draft: &Draft, survey: &Survey<'_>) -> BTreeMap<Place, Vec<Candidate>> {
    let (lens, world, rules) = (draft.lens(), draft.world(), draft.world().rules());
    let mut found = BTreeMap::<_, Vec<Candidate>>::new();
    let Some(attack) = rules.get::<Attack>().filter(|_| !survey.foes.is_empty()) else { return found };
    let storms = rules.get::<Carriage>().is_some_and(|carriage| carriage.assault.is_some());
    for mover in draft.free_units() {
        let (profile, cargo) = (draft.kind(mover).profile, world.by_id(world.cargo(mover)));
        let chances: Vec<_> = if attack.strikes(rules, &profile) {
            let range = attack.farthest_strike(rules, &profile);
            lens.board().disc(draft.at(mover), range).into_iter().map(|(at, _)| (at, draft.at(mover))).collect()
        } else {
            let keeps_points = |cost: Points| cost < profile.left || !attack.needs_points || !cargo.is_empty();
            let posts = draft.reach(mover).into_iter().filter(|(_, cost)| keeps_points(*cost));
            posts.flat_map(|(post, _)| lens.board().neighbours(post).chain([post]).map(move |at| (at, post))).collect()
        };
        // A ship is not risked in battle with troops aboard.
        for unit in if cargo.is_empty() { vec![mover] } else { cargo.into_iter().filter(|_| storms).collect() } {
            let (kind, must_enter) = (draft.kind(unit), attack.enters || unit != mover);
            for &(at, post) in &chances {
                let is_target =
                    |foe: &Foe| kind.can_hit(rules, &foe.troops) && (!must_enter || kind.can_enter(lens, at));
                if survey.foes.get(&at).is_some_and(is_target) {
                    let units = found.entry(at).or_default();
                    match units.last_mut().filter(|last| last.unit == unit) {
                        Some(candidate) => candidate.posts.push(post),
                        None => units.push(Candidate { unit, posts: vec![post] }),
                    }
                }
            }
        }
    }
    for units in found.values_mut() {
        units.sort_by_cached_key(|&Candidate { unit, ref posts }| {
            let must_march = !posts.contains(&draft.at(unit));
            (
                bearer(draft, unit) != unit,
                draft.kind(unit).role == Role::Wing,
                must_march,
                Reverse(attack_of(draft, unit)),
            )
        });
    }
    found
}

/// Brings up units until the odds are ample. Nothing, if they do not even get to be good.
fn gather(
    draft: &mut Draft,
    survey: &Survey<'_>,
    at: Place,
    foe: &Foe,
    candidates: &[Candidate],
) -> Option<Vec<UnitId>> {
    let free: Vec<_> = candidates.iter().filter(|one| draft.is_free(one.unit)).take(MOST_ATTACKERS).collect();
    let is_good = |draft: &Draft, party: &[UnitId], prospect: Prospect| {
        let takes_it = party.iter().any(|unit| draft.kind(*unit).role == Role::Army);
        prospect.is_good(if takes_it { prize(survey, at) } else { 0 }) || survey.is_restless() && prospect.is_likely()
    };
    let all: Vec<_> = free.iter().map(|candidate| candidate.unit).collect();
    if all.is_empty() || !is_good(draft, &all, Prospect::of(draft.lens(), &all, at, &foe.troops)?) {
        return None;
    }

    let (mut party, mut prospect) = (Vec::new(), None);
    let plenty = foe.defence.max(foe.troops.size()).saturating_mul(PLENTY);
    for candidate in free {
        let Some(unit) = draft.attempt(|draft| bring(draft, candidate, at, &party, plenty)) else { continue };
        party.push(unit);
        prospect = Prospect::of(draft.lens(), &party, at, &foe.troops);
        if prospect.as_ref().is_some_and(Prospect::is_ample) {
            break;
        }
    }
    is_good(draft, &party, prospect?).then_some(party)
}

/// Moves a candidate, or a part of it with `plenty` of attack, to where it can join a party.
fn bring(draft: &mut Draft, candidate: &Candidate, at: Place, party: &[UnitId], plenty: u64) -> Option<UnitId> {
    let (mut unit, kind) = (Some(candidate.unit).filter(|unit| draft.is_free(*unit))?, draft.kind(candidate.unit));
    if kind.role == Role::Army && attack_of(draft, unit) / 2 >= plenty {
        unit = at_least(draft, unit, plenty, |troop| troop.attack);
    }
    let (lens, mover) = (draft.lens(), bearer(draft, unit));
    if !candidate.posts.contains(&draft.at(mover)) {
        let steps = Mover::new(draft.world(), mover, None);
        let is_free = draft.is_free(mover) && party.iter().all(|other| bearer(draft, *other) != mover);
        let mut posts = candidate.posts.clone();
        posts.retain(|post| is_free && steps.alight(lens, *post).is_ok());
        // Attackers that stand apart leave a foe fewer ways to retreat.
        posts.sort_by_cached_key(|post| {
            (lens.board().edge(*post, at).river, draft.own_at(*post).count(), Reverse(kind.cover(lens, *post)))
        });
        posts.into_iter().find(|post| draft.march_surely(mover, *post))?;
    }
    draft.is_sound(&order(draft, at, &[party, &[unit]].concat())).then_some(unit)
}

/// There is one attacker at least.
fn order(draft: &Draft, at: Place, party: &[UnitId]) -> Order {
    let leader = party.iter().copied().find(|unit| bearer(draft, *unit) == *unit).unwrap_or(party[0]);
    if party.len() == 1 && bearer(draft, leader) != leader {
        let landing = UNLOAD.with("passenger", draft.unit_ref(leader)).with("to", draft.place_ref(at));
        return landing.by(draft.unit_ref(bearer(draft, leader)));
    }
    let others: Vec<_> = party.iter().filter(|unit| **unit != leader).map(|unit| draft.unit_ref(*unit)).collect();
    let others = Some(others).filter(|others| !others.is_empty());
    ATTACK.with("at", draft.place_ref(at)).with("with", others).by(draft.unit_ref(leader))
}

/// Advances with the unit that is last to be lost, if the place pays, or is no more dangerous than its own.
fn follow_up(draft: &mut Draft, survey: &Survey<'_>, at: Place, party: &[UnitId]) {
    let armies = party.iter().filter(|unit| draft.kind(**unit).role == Role::Army && bearer(draft, **unit) == **unit);
    let Some(&unit) = armies.max_by_key(|unit| attack_of(draft, **unit)) else { return };
    let kind = draft.kind(unit);
    let danger = |place| {
        let threat = survey.threat_from(place, |foe| foe != at);
        threat.saturating_mul(100) / u64::from(kind.cover(survey.lens, place).max(1))
    };
    if survey.revenue(at) > 0 || danger(at) <= danger(draft.at(unit)) {
        draft.command(unit, ADVANCE.order());
    }
}
