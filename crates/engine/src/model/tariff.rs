//! Rules compiled into tables, so that the inner loop of a search only looks costs up.

use smallvec::SmallVec;

use super::board::Edge;
use super::points::Points;
use super::reason::Reason;
use super::rule::{Condition, Effect, Relation, Rule, Situation, USUAL_SIGHT};
use super::ruleset::Ruleset;
use super::vocabulary::{Tags, Words, ZoneEnd};

/// What forbids something: a rule by its position in the ruleset, or none if no rule prices a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ban {
    pub rule: Option<u16>,
    pub reason: Reason,
}

/// What the rules say of one step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Toll {
    pub cost: Result<Points, Ban>,
    pub no_stop: Option<Ban>,
    /// The rule by which the mover takes the place.
    pub captures: Option<u16>,
    /// The rule by which the mover is stranded there.
    pub strands: Option<u16>,
    /// The rule by which it moves no further in this turn.
    pub halts: Option<u16>,
}

/// What the rules say of a unit that stands on some terrain.
#[derive(Clone, Copy, Debug)]
pub struct Footing {
    pub sees: i32,
    pub hides: i32,
    /// In percent, against an attack over a bare border.
    pub defence: u32,
}

/// All that the rules say of one profile on one board.
#[derive(Debug)]
pub struct Tariff {
    tolls: Vec<Toll>,
    /// How many combinations of [`Situation::links`] it tells apart: a power of two.
    pub(crate) linkings: usize,
    /// Those of their bits that are about zones, and make a difference to the profile.
    pub(crate) zones: u8,
    /// Whether any step ends the unit's movement.
    pub(crate) may_halt: bool,
    /// For each terrain, edge and owner: the kinds of link that such a place can be an end of, as bits.
    /// It has only the kinds that make a difference to the profile, and is empty if none does.
    ends: Vec<u8>,
    footings: Vec<Footing>,
    pub allowance: Option<Points>,
    pub sight: u32,
    pub daring: u32,
    /// No step costs less. It comes from the rules alone, so it tells nothing of unseen terrain.
    pub cheapest: Points,
    /// The cost of every step, if the ground makes no difference: such a unit needs no map.
    pub blind: Option<Points>,
}

impl Tariff {
    /// `moves` are the points of the unit's slowest troop.
    pub fn compile(ruleset: &Ruleset, palette: &[Words], tags: Tags, moves: Points) -> Self {
        let rules: Vec<_> = (0..).zip(&ruleset.rules).filter(|(_, rule)| rule.when.admits(tags)).collect();
        let (rates, kinds) = (Rates { moves, whole: ruleset.scale }, ruleset.vocabulary.links.len());
        let has_zones =
            rules.iter().any(|(_, rule)| rule.when.asks(|condition| matches!(condition, Condition::Zone(_))));
        let bits = kinds + if has_zones { ZoneEnd::WORDS.len() } else { 0 };
        let linkings = 1 << bits;
        let anywhere = Situation::of(tags);
        let mut tariff = Self {
            tolls: Vec::new(),
            linkings,
            zones: 0,
            may_halt: rules.iter().any(|(_, rule)| matches!(rule.effect, Effect::Halts)),
            ends: Vec::new(),
            footings: Vec::new(),
            allowance: None,
            sight: rules.iter().filter_map(|(_, rule)| rule.effect.sight()).max().unwrap_or(USUAL_SIGHT),
            daring: 100,
            cheapest: cheapest(&rules, rates),
            blind: toll(&rules, &anywhere, rates).cost.ok().filter(|_| ignores_ground(&rules)),
        };
        for &terrain in palette {
            tariff
                .footings
                .extend(Relation::WORDS.map(|(_, owner)| footing(&rules, &Situation { terrain, owner, ..anywhere })));
            for edge in Edge::ALL {
                for (_, owner) in Relation::WORDS {
                    let situations =
                        (0..linkings as u8).map(|links| Situation { terrain, edge, links, owner, ..anywhere });
                    tariff.tolls.extend(situations.map(|situation| toll(&rules, &situation, rates)));
                    let end = Situation { terrain, edge, links: 0, owner, ..anywhere };
                    let kinds = (0..).zip(&ruleset.links).filter(|(_, both)| both.holds(&end));
                    tariff.ends.push(kinds.map(|(bit, _)| 1 << bit).sum());
                }
            }
        }
        let matters = |bit: &usize| tariff.tolls.iter().enumerate().any(|(at, toll)| *toll != tariff.tolls[at ^ bit]);
        let heeded: usize = (0..bits).map(|bit| 1 << bit).filter(matters).sum();
        let links = heeded as u8 & ((1 << kinds) - 1);
        tariff.ends = tariff.ends.iter().filter(|_| links != 0).map(|kinds| kinds & links).collect();
        tariff.zones = heeded as u8 & !links;
        if heeded == 0 {
            (tariff.tolls, tariff.linkings) = (tariff.tolls.iter().step_by(linkings).copied().collect(), 1);
        }
        tariff.tolls.shrink_to_fit();
        for (_, rule) in &rules {
            match rule.effect {
                Effect::Allowance(points) => tariff.allowance = Some(points),

                Effect::Daring(percent) => tariff.daring = tariff.daring.saturating_mul(percent) / 100,
                _ => {}
            }
        }
        tariff
    }

    /// The toll for entering terrain of this palette index.
    pub fn toll(&self, kind: usize, edge: Edge, owner: Relation) -> &Toll {
        self.linked_toll(kind, edge, owner, 0)
    }

    #[inline]
    pub fn linked_toll(&self, kind: usize, edge: Edge, owner: Relation, links: u8) -> &Toll {
        &self.tolls[row(kind, edge, owner) * self.linkings + (usize::from(links) & (self.linkings - 1))]
    }

    /// The least that it can cost to enter terrain of this palette index over an edge, whoever and whatever is there.
    pub fn least(&self, kind: usize, edge: Edge) -> Option<Points> {
        let of_owner = |(_, owner)| &self.tolls[row(kind, edge, owner) * self.linkings..][..self.linkings];
        Relation::WORDS.into_iter().flat_map(of_owner).filter_map(|toll| toll.cost.ok()).min()
    }

    pub(crate) fn heeds_links(&self) -> bool {
        !self.ends.is_empty()
    }

    /// `edge` is all that lies on the place's borders. Ask only if the profile [heeds links](Self::heeds_links).
    pub(crate) fn link_ends(&self, kind: usize, edge: Edge, owner: Relation) -> u8 {
        self.ends[row(kind, edge, owner)]
    }

    pub fn footing(&self, kind: usize, owner: Relation) -> Footing {
        self.footings[kind * Relation::WORDS.len() + owner as usize]
    }
}

#[inline]
fn row(kind: usize, edge: Edge, owner: Relation) -> usize {
    (kind * Edge::ALL.len() + edge.number()) * Relation::WORDS.len() + owner as usize
}

/// What costs that are not plain figures are worked out from.
#[derive(Clone, Copy)]
struct Rates {
    moves: Points,
    /// One of the game's own points.
    whole: u32,
}

impl Rates {
    fn scaled(self, cost: Points, times: u32, over: u32) -> Points {
        Points(cost.fraction(times, over * self.whole).0.saturating_mul(self.whole))
    }

    fn share(self, times: u32, over: u32) -> Points {
        self.moves.fraction(times, over)
    }
}

fn toll(rules: &[(u16, &Rule)], situation: &Situation, rates: Rates) -> Toll {
    let holding: SmallVec<[_; 16]> = rules.iter().filter(|(_, rule)| rule.when.holds(situation)).collect();
    let lifted = |rule: &Rule| holding.iter().any(|(_, other)| other.lifts.contains(&rule.id));
    let (mut base, mut extra, mut surcharge) = (None, Points::ZERO, Points::ZERO);
    let (mut replaced, mut forbidden, mut no_stop, mut captures) = (None::<Points>, None, None, None);
    let (mut strands, mut halts) = (None, None);
    let mut replace = |points: Points| replaced = Some(replaced.map_or(points, |other| other.min(points)));
    for &&(index, rule) in &holding {
        let ban = |reason| (!lifted(rule)).then_some(Ban { rule: Some(index), reason });
        match &rule.effect {
            Effect::Base(figures) => {
                for (_, figure) in figures.iter().filter(|(word, _)| situation.terrain.meets(*word)) {
                    *base.get_or_insert(Points::ZERO) += *figure;
                }
            }
            Effect::Extra(points) => extra += *points,
            Effect::Extras(figures) => {
                figures
                    .iter()
                    .filter(|(word, _)| situation.terrain.meets(*word))
                    .for_each(|(_, figure)| extra += *figure);
            }
            Effect::Override(points) => replace(*points),
            Effect::Share { times, over } => replace(rates.share(*times, *over)),
            Effect::Strands => strands = Some(index),
            Effect::Halts => halts = halts.or(Some(index).filter(|_| !lifted(rule))),
            Effect::Surcharge(points) => surcharge += *points,
            Effect::Forbid(reason) => forbidden = forbidden.or(ban(*reason)),
            Effect::NoStop(reason) => no_stop = no_stop.or(ban(*reason)),
            Effect::Captures => captures = Some(index),
            _ => {}
        }
    }
    let mut cost = replaced.or(base.map(|base| base + extra));
    for (_, rule) in &holding {
        if let Effect::Scale { times, over, floor } = rule.effect {
            cost = cost.map(|cost| rates.scaled(cost, times, over).max(floor));
        }
    }
    let cost = match (forbidden, cost) {
        (None, Some(cost)) => Ok((cost + surcharge).max(Points(1))),
        (ban, _) => Err(ban.unwrap_or(Ban { rule: None, reason: Reason::ClosedTerrain })),
    };
    Toll { cost, no_stop, captures, strands, halts }
}

fn footing(rules: &[(u16, &Rule)], situation: &Situation) -> Footing {
    let mut footing = Footing { sees: 0, hides: 0, defence: 100 };
    for (_, rule) in rules.iter().filter(|(_, rule)| rule.when.holds(situation)) {
        match rule.effect {
            Effect::Sees(points) => footing.sees += points,
            Effect::Hides(points) => footing.hides += points,
            Effect::Defence(percent) => footing.defence = footing.defence.saturating_mul(percent) / 100,
            _ => {}
        }
    }
    footing
}

fn cheapest(rules: &[(u16, &Rule)], rates: Rates) -> Points {
    let figures = rules.iter().filter_map(|(_, rule)| match &rule.effect {
        Effect::Base(figures) => figures.iter().map(|(_, figure)| *figure).min(),
        Effect::Override(points) => Some(*points),
        Effect::Share { times, over } => Some(rates.share(*times, *over)),
        _ => None,
    });
    let discounted = rules.iter().fold(figures.min().unwrap_or_default(), |cost, (_, rule)| match rule.effect {
        Effect::Scale { times, over, .. } => cost.min(rates.scaled(cost, times, over)),
        _ => cost,
    });
    discounted.max(Points(1))
}

fn ignores_ground(rules: &[(u16, &Rule)]) -> bool {
    rules.iter().all(|(_, rule)| match rule.effect {
        Effect::Base(_) | Effect::Strands => false,
        Effect::Share { .. } => rule.when.is_about_unit(),
        Effect::Override(_) | Effect::Scale { .. } | Effect::Surcharge(_) | Effect::Forbid(_) => {
            rule.when.is_about_unit()
        }
        _ => true,
    })
}
