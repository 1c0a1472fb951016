//! The step function: whether a unit may enter the next place, and at what cost.

use std::fmt::Debug;
use std::sync::Arc;

use super::profile::Profile;
use crate::model::{
    Ban, Cause, Edge, FactionId, Link, PaceId, Place, Points, Reason, Refusal, Relation, RuleId, Shortfall, UnitId,
    When, Words, ZoneEnd,
};
use crate::state::{Explain, Lens, World, causes};

static ORDERS: RuleId = RuleId::ORDERS;

causes! {
    enum Why {
        Barred { attempt: Cause, reason: Reason } = "{attempt}: {reason}.",
        Cannot { attempt: Cause, reason: Reason } = "it cannot {attempt}, because {reason}",
        Because { reason: Reason } = "{reason}",
    }
}

/// A hook for what the units and places on its way do to a step. Reach, route, checks and marches all ask it, so they
/// agree. It is asked only where the mover's [`Scope`] says that it may have something to say.
pub(crate) trait StepRule: Send + Sync {
    /// Widens a new mover's scope to all that the rule looks at. It may change the mover in other ways too.
    fn prepare(&self, _world: &World, _mover: &mut Mover) {}

    /// Judges entering a place, from whichever side.
    fn enter<'w>(&'w self, _lens: Lens<'w>, _mover: &Mover, _step: &mut Step<'w>) -> Result<(), Obstacle<'w>> {
        Ok(())
    }

    /// Whether [`leave`](Self::leave) may bar any step from a place that has foreign forces beside it.
    fn binds(&self, _lens: Lens<'_>, _mover: &Mover, _from: Place) -> bool {
        false
    }

    /// Whether a place is in an enemy's zone, for the rules whose conditions ask.
    fn is_in_zone(&self, _lens: Lens<'_>, _mover: &Mover, _place: Place) -> bool {
        false
    }

    /// Judges a step by where it comes from.
    fn leave(&self, _lens: Lens<'_>, _mover: &Mover, _link: Link) -> Result<(), Obstacle<'_>> {
        Ok(())
    }

    /// What ends a march that has arrived in or beside foreign forces, however many points are left.
    fn arrive(&self, _lens: Lens<'_>, _mover: &Mover, _at: Place) -> Option<Obstacle<'_>> {
        None
    }

    /// Whether a march may fail, by chance, to enter a place with several foreign forces beside it.
    fn is_risky(&self, _lens: Lens<'_>, _mover: &Mover, _place: Place) -> bool {
        false
    }
}

/// What a game's [step rules](StepRule) look at, besides foreign units in the place that is entered. The search's fast
/// path follows from it: a place that has none of this costs no call.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Scope {
    /// The faction's own units in the place that is entered.
    pub own_units: bool,
    /// Any of this terrain there.
    pub terrain: Words,
    /// Foreign forces in the places beside a step. Without it, only `enter` is asked.
    pub neighbours: bool,
    /// The terrain that counts as such a force.
    pub posts: Words,
    /// Whether a rule ends marches early, so that a dearer way may arrive sooner.
    pub stops: bool,
    /// Whether a rule holds a unit in a place that it was let into.
    pub pins: bool,
    /// Whether a rule makes places risky.
    pub risks: bool,
}

/// The places that count as a mover's own, whoever has them. They may be worked out only as they are asked for.
pub(crate) trait Cover: Debug + Send + Sync {
    fn contains(&self, place: Place) -> bool;

    /// Those of a word of 64 places, for a reader of the whole map.
    fn word(&self, word: u32) -> u64;
}

/// A unit that is about to move.
#[derive(Clone, Debug)]
pub struct Mover {
    pub unit: UnitId,
    pub faction: FactionId,
    pub profile: Profile,
    /// Whether it may end its move where it cannot survive.
    pub reckless: bool,
    pub(crate) cover: Option<Arc<dyn Cover>>,
    pub(crate) scope: Scope,
}

/// A step that is allowed, if it can be paid for.
#[derive(Clone, Copy, Debug)]
pub struct Step<'w> {
    pub to: Place,
    pub cost: Points,
    /// Why the move cannot end here.
    pub no_stop: Option<Obstacle<'w>>,
    /// The rule by which the mover takes the place.
    pub captures: Option<&'w RuleId>,
    /// What ends the move here, and takes all the points that are left.
    pub halts: Option<Halt<'w>>,
}

impl<'w> Step<'w> {
    /// One with nothing to it but its cost.
    #[inline]
    pub(super) fn plain(to: Place, cost: Points) -> Self {
        Self { to, cost, no_stop: None, captures: None, halts: None }
    }

    /// Closes the place, unless the mover is among those who may cross it. Even they cannot stay.
    pub(crate) fn close(
        &mut self,
        by: Obstacle<'w>,
        mover: &Mover,
        crossed_by: Option<&When>,
    ) -> Result<(), Obstacle<'w>> {
        self.no_stop.get_or_insert(by);
        if crossed_by.is_some_and(|who| mover.profile.is(who)) { Ok(()) } else { Err(by) }
    }

    /// Whether it runs the mover ashore, which any points that are left will pay for.
    pub fn strands(&self) -> bool {
        self.halts.is_some_and(|halt| halt.by.reason == Reason::Beached)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Halt<'w> {
    pub by: Obstacle<'w>,
    /// The rule by which the only way out is the way in, if it is.
    pub corners: Option<&'w RuleId>,
}

/// What stands in the way. It is cheap, since a search meets many and reports at most one.
#[derive(Clone, Copy, Debug)]
pub struct Obstacle<'w> {
    pub reason: Reason,
    pub rule: &'w RuleId,
}

impl Obstacle<'_> {
    pub fn general(reason: Reason) -> Self {
        Self { reason, rule: &ORDERS }
    }

    /// Finishes a sentence such as "12 cannot enter 3,4".
    pub(crate) fn explain(self, lens: Lens<'_>, attempt: impl Explain) -> Refusal {
        lens.refusal(self.reason, self.rule, Why::Barred { attempt: attempt.explain(lens), reason: self.reason })
    }

    /// As the clause that says why a march has halted, where it could not do something such as "enter 3,4".
    pub(crate) fn forbids(self, lens: Lens<'_>, attempt: impl Explain) -> Refusal {
        lens.refusal(self.reason, self.rule, Why::Cannot { attempt: attempt.explain(lens), reason: self.reason })
    }

    /// As a clause that gives only the reason.
    pub(crate) fn clause(self, lens: Lens<'_>) -> Refusal {
        lens.refusal(self.reason, self.rule, Why::Because { reason: self.reason })
    }
}

impl Mover {
    pub fn new(world: &World, unit: UnitId, pace: Option<PaceId>) -> Self {
        let (faction, profile) = (world.unit(unit).faction, Profile::at_pace(world, unit, pace));
        let mut mover = Self { unit, faction, profile, reckless: false, cover: None, scope: Scope::default() };
        world.rules().all::<dyn StepRule>().iter().for_each(|rule| rule.prepare(world, &mut mover));
        mover.scope.stops |= mover.profile.tariff.may_halt;
        mover
    }

    /// With the points that a halt has left it, which are good for anything but a march.
    pub(crate) fn unhalted(world: &World, unit: UnitId) -> Self {
        let mut mover = Self::new(world, unit, None);
        mover.profile.left = mover.profile.unspent;
        mover
    }

    pub fn step<'w>(&self, lens: Lens<'w>, link: Link) -> Result<Step<'w>, Obstacle<'w>> {
        self.among_units(lens, link, self.over_ground(lens, link, lens.tenure(self.faction, link.to))?)
    }

    /// Whether a step can be paid for, out of a move's `budget` of which `spent` is gone.
    #[inline]
    pub fn affords(&self, lens: Lens<'_>, budget: Points, spent: Points, step: &Step<'_>) -> bool {
        self.pays(lens, budget - spent, step.cost, step.strands())
    }

    #[inline]
    pub(super) fn pays(&self, lens: Lens<'_>, left: Points, cost: Points, strands: bool) -> bool {
        let lenient = match lens.rules().movement.shortfall {
            Shortfall::Halt => false,
            Shortfall::EnterIfAnyLeft => true,
            Shortfall::EnterIfUnmoved => left == self.profile.allowance,
        };
        cost <= left || left > Points::ZERO && (lenient || strands)
    }

    /// Whether it may matter to a step that it is made from this place. `has_force_beside` is whether any place beside
    /// it [may hold a force](Self::may_hold_force).
    #[inline(always)]
    pub(super) fn is_restricted(&self, lens: Lens<'_>, from: Place, has_force_beside: bool) -> bool {
        let world = lens.world();
        self.profile.tariff.heeds_links() && self.link_ends(lens, from) != 0
            || has_force_beside && step_rules(lens).any(|rule| rule.binds(lens, self, from))
            || !world.sparse().exits.is_empty() && from == world.unit(self.unit).at
    }

    /// Whether a place may hold a foreign force. This reads hidden state: use it only to skip a check through the lens,
    /// never to decide a result.
    #[inline]
    pub(crate) fn may_hold_force(&self, lens: Lens<'_>, place: Place) -> bool {
        lens.world().has_strangers(self.faction, place) | has_terrain(lens, place, self.scope.posts)
    }

    /// A word of the places that count as its faction's own.
    pub(super) fn covered_word(&self, word: u32) -> u64 {
        self.cover.as_ref().map_or(0, |cover| cover.word(word))
    }

    #[inline(always)]
    fn is_covered(&self, place: Place) -> bool {
        self.cover.as_ref().is_some_and(|cover| cover.contains(place))
    }

    /// What a place's owner counts as.
    pub(super) fn tenure(&self, lens: Lens<'_>, place: Place) -> Relation {
        if self.is_covered(place) { Relation::Own } else { lens.tenure(self.faction, place) }
    }

    /// Being set down in a place, with no border crossed.
    pub fn alight<'w>(&self, lens: Lens<'w>, at: Place) -> Result<Step<'w>, Obstacle<'w>> {
        let step = self.step(lens, Link::onto(at))?;
        step.no_stop.map_or(Ok(step), Err)
    }

    /// Whether the units in a place let it stay there, whatever the ground.
    pub(crate) fn finds_room(&self, lens: Lens<'_>, at: Place) -> bool {
        self.among_units_at(lens, Step::plain(at, Points::ZERO)).is_ok_and(|step| step.no_stop.is_none())
    }

    /// The first half of a step: what terrain, border and owner say.
    #[inline(always)]
    pub fn over_ground<'w>(&self, lens: Lens<'w>, link: Link, owner: Relation) -> Result<Step<'w>, Obstacle<'w>> {
        let (rules, tariff) = (lens.rules(), &self.profile.tariff);
        if !lens.knows(link.to) {
            let unexplored = Obstacle::general(Reason::Unexplored);
            let cost = tariff.blind.ok_or(unexplored)?;
            return Ok(Step { no_stop: Some(unexplored), ..Step::plain(link.to, cost) });
        }
        if lens.world().sparse().held_back.contains(link.to) {
            return Err(Obstacle::general(Reason::HeldBack));
        }
        let owner = if self.is_covered(link.to) { Relation::Own } else { owner };
        let links = self.links(lens, link) | if tariff.zones == 0 { 0 } else { self.zones(lens, link) };
        let toll = tariff.linked_toll(lens.board().kind(link.to), link.edge, owner, links);
        let obstacle = |ban: Ban| Obstacle { reason: ban.reason, rule: rules.clause_of(ban.rule) };
        Ok(Step {
            to: link.to,
            cost: toll.cost.map_err(obstacle)?,
            no_stop: toll.no_stop.filter(|ban| !(self.reckless && ban.reason == Reason::Fatal)).map(obstacle),
            halts: match (toll.strands, toll.halts) {
                (None, None) => None,
                (None, rule) => Some(Halt { by: obstacle(Ban { rule, reason: Reason::Halted }), corners: None }),
                (rule, _) => Some(Halt {
                    by: obstacle(Ban { rule, reason: Reason::Beached }),
                    corners: Some(rules.clause_of(rule)),
                }),
            },
            captures: toll.captures.filter(|_| owner != Relation::Own).map(|rule| rules.clause_of(Some(rule))),
        })
    }

    /// The ends of a step that are in an enemy's zone, as bits. Being set down comes from nowhere.
    #[inline(never)]
    fn zones(&self, lens: Lens<'_>, link: Link) -> u8 {
        let ends = [(ZoneEnd::In, Some(link.to)), (ZoneEnd::From, Some(link.from).filter(|from| *from != link.to))];
        let bits = ends.into_iter().filter_map(|(end, place)| {
            let bit = lens.rules().vocabulary.zone_bit(end) & self.profile.tariff.zones;
            place
                .filter(|place| bit != 0 && step_rules(lens).any(|rule| rule.is_in_zone(lens, self, *place)))
                .map(|_| bit)
        });
        bits.sum()
    }

    /// The kinds of link that a step is, as bits.
    #[inline(always)]
    fn links(&self, lens: Lens<'_>, link: Link) -> u8 {
        match if link.from == link.to || !self.profile.tariff.heeds_links() {
            0
        } else {
            self.link_ends(lens, link.from)
        } {
            0 => 0,
            kinds => kinds & self.link_ends(lens, link.to),
        }
    }

    /// The kinds of link that a place can be an end of, for a profile that heeds them.
    #[inline]
    fn link_ends(&self, lens: Lens<'_>, place: Place) -> u8 {
        let (tariff, board) = (&self.profile.tariff, lens.board());
        if !lens.knows(place) {
            return 0;
        }
        let mut edges = Edge::default();
        if board.may_have_edges(place) {
            // An edge shows only when the places on both its sides are known.
            for side in board.links(place).iter().filter(|side| side.edge != Edge::default() && lens.knows(side.to)) {
                edges = Edge { road: edges.road || side.edge.road, river: edges.river || side.edge.river };
            }
        }
        tariff.link_ends(board.kind(place), edges, lens.tenure(self.faction, place))
    }

    /// The second half of a step: what the [step rules](StepRule) say.
    #[inline(always)]
    pub(crate) fn among_units<'w>(&self, lens: Lens<'w>, link: Link, step: Step<'w>) -> Result<Step<'w>, Obstacle<'w>> {
        let step = self.among_units_at(lens, step)?;
        if link.from != link.to {
            self.leaves_corner(lens, link)?;
            if self.scope.neighbours {
                step_rules(lens).try_for_each(|rule| rule.leave(lens, self, link))?;
            }
        }
        Ok(step)
    }

    /// The same for a step from a place that is not [restricted](Self::is_restricted).
    #[inline(always)]
    pub(super) fn among_units_at<'w>(&self, lens: Lens<'w>, mut step: Step<'w>) -> Result<Step<'w>, Obstacle<'w>> {
        let (world, to) = (lens.world(), step.to);
        let is_held = world.has_strangers(self.faction, to) || self.scope.own_units && world.is_occupied(to);
        if is_held || has_terrain(lens, to, self.scope.terrain) {
            step_rules(lens).try_for_each(|rule| rule.enter(lens, self, &mut step))?;
        }
        Ok(step)
    }

    /// What ends a march that has arrived at a place, however many points are left.
    #[inline]
    pub fn arrival<'w>(&self, lens: Lens<'w>, at: Place) -> Option<Obstacle<'w>> {
        self.scope.stops.then(|| step_rules(lens).find_map(|rule| rule.arrive(lens, self, at)))?
    }

    /// Whether a march may fail to enter a place by chance.
    #[inline]
    pub fn is_risky(&self, lens: Lens<'_>, place: Place) -> bool {
        self.scope.risks && step_rules(lens).any(|rule| rule.is_risky(lens, self, place))
    }

    /// The rule by which a unit that was cornered where it stands is so still.
    pub(crate) fn cornered_by<'w>(&self, lens: Lens<'w>) -> Option<&'w RuleId> {
        let at = lens.world().unit(self.unit).at;
        let ground = self.over_ground(lens, Link::onto(at), lens.tenure(self.faction, at));
        let mut step = ground.unwrap_or(Step::plain(at, Points::ZERO));
        step_rules(lens).for_each(|rule| _ = rule.enter(lens, self, &mut step));
        step.halts?.corners
    }

    /// A cornered unit goes back the way that it came, for as long as what cornered it is there.
    #[inline]
    fn leaves_corner<'w>(&self, lens: Lens<'w>, link: Link) -> Result<(), Obstacle<'w>> {
        let (world, exits) = (lens.world(), &lens.world().sparse().exits);
        let came_otherwise = |unit| exits.get(&unit).is_some_and(|exit| *exit != link.to);
        if exits.is_empty()
            || link.from != world.unit(self.unit).at
            || !world.members(self.unit).chain([self.unit]).any(came_otherwise)
        {
            return Ok(());
        }
        self.cornered_by(lens).map_or(Ok(()), |rule| Err(Obstacle { reason: Reason::Pinned, rule }))
    }
}

#[inline]
fn step_rules<'w>(lens: Lens<'w>) -> impl Iterator<Item = &'w (dyn StepRule + 'static)> {
    lens.rules().all::<dyn StepRule>().iter().map(|rule| &**rule)
}

#[inline(always)]
fn has_terrain(lens: Lens<'_>, place: Place, any_of: Words) -> bool {
    any_of != Words::NONE && lens.board().terrain(place).meets(any_of)
}
