//! The step function: whether a unit may enter the next place, and at what cost.

use super::Profile;
use super::pool::covered_water;
use crate::board::{Edge, Link};
use crate::fog::PlaceSet;
use crate::rules::mechanics::{Flanking, Shortfall};
use crate::rules::{Ban, Mechanics, PaceId, Relation, When};
use crate::{FactionId, Lens, Place, Points, Reason, Refusal, RuleId, UnitId, World};

static ORDERS: RuleId = RuleId::ORDERS;

/// A unit that is about to move.
#[derive(Clone, Debug)]
pub struct Mover {
    pub unit: UnitId,
    pub faction: FactionId,
    pub profile: Profile,
    /// Whether it may end its move where it cannot survive.
    pub reckless: bool,
    /// Water that counts as its faction's own.
    covered: PlaceSet,
    /// Whether the rules let its own faction's units be in its way.
    minds_its_own: bool,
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

impl Step<'_> {
    /// Whether it runs the mover ashore, which any points that are left will pay for.
    pub fn strands(&self) -> bool {
        self.halts.is_some_and(|halt| halt.by.reason == Reason::Beached)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Halt<'w> {
    pub by: Obstacle<'w>,
    /// Whether the only way out is the way in.
    pub corners: bool,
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
    pub fn explain(&self, start: impl std::fmt::Display) -> Refusal {
        Refusal::new(self.reason, self.rule, format!("{start}: {}.", self.reason.meaning()))
    }
}

impl Mover {
    pub fn new(world: &World, unit: UnitId, pace: Option<PaceId>) -> Self {
        let (faction, profile) = (world.unit(unit).faction, Profile::at_pace(world, unit, pace).led(world, unit));
        let Mechanics { occupancy, stacking, .. } = &world.rules().mechanics;
        let minds_its_own =
            stacking.is_some() || occupancy.as_ref().is_some_and(|rules| rules.closed_by.contains(&Relation::Own));
        Self { unit, faction, profile, reckless: false, covered: covered_water(world, unit), minds_its_own }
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
        let lenient = match lens.rules().mechanics.movement.shortfall {
            Shortfall::Halt => false,
            Shortfall::EnterIfAnyLeft => true,
            Shortfall::EnterIfUnmoved => left == self.profile.allowance,
        };
        cost <= left || left > Points::ZERO && (lenient || strands)
    }

    /// Whether it may matter to a step that it is made from this place. `has_company` is whether any place beside
    /// it [may have company](Self::may_have_company).
    #[inline(always)]
    pub(super) fn is_awkward(&self, lens: Lens<'_>, from: Place, has_company: bool) -> bool {
        let world = lens.world();
        self.profile.tariff.heeds_links() && self.link_ends(lens, from) != 0
            || has_company && self.is_bound(lens, from)
            || !world.ties().exits.is_empty() && from == world.unit(self.unit).at
    }

    /// If not, a place has nothing that meets, flanks or hems in a unit beside it. It goes by the truth, so it may
    /// spare a question to the lens, but never answer one.
    #[inline]
    pub(super) fn may_have_company(&self, lens: Lens<'_>, place: Place) -> bool {
        let is_post = |rules: &Flanking| lens.board().terrain(place).meets(rules.posts);
        lens.world().has_strangers(self.faction, place) | lens.rules().mechanics.flanking.as_ref().is_some_and(is_post)
    }

    /// A word of the places that count as its faction's own.
    pub(super) fn covered_word(&self, word: u32) -> u64 {
        self.covered.word(word)
    }

    /// What a place's owner counts as.
    pub(super) fn tenure(&self, lens: Lens<'_>, place: Place) -> Relation {
        if self.covered.contains(place) { Relation::Own } else { lens.tenure(self.faction, place) }
    }

    /// Being set down in a place, with no border crossed.
    pub fn alight<'w>(&self, lens: Lens<'w>, at: Place) -> Result<Step<'w>, Obstacle<'w>> {
        let step = self.step(lens, Link::onto(at))?;
        step.no_stop.map_or(Ok(step), Err)
    }

    /// The first half of a step: what terrain, border and owner say.
    #[inline(always)]
    pub(crate) fn over_ground<'w>(
        &self,
        lens: Lens<'w>,
        link: Link,
        owner: Relation,
    ) -> Result<Step<'w>, Obstacle<'w>> {
        let (rules, tariff) = (lens.rules(), &self.profile.tariff);
        if !lens.knows(link.to) {
            let unexplored = Obstacle::general(Reason::Unexplored);
            let cost = tariff.blind.ok_or(unexplored)?;
            return Ok(Step { to: link.to, cost, no_stop: Some(unexplored), captures: None, halts: None });
        }
        let owner = if self.covered.contains(link.to) { Relation::Own } else { owner };
        let toll = tariff.linked_toll(lens.board().kind(link.to), link.edge, owner, self.links(lens, link));
        let obstacle = |ban: Ban| Obstacle { reason: ban.reason, rule: rules.clause_of(ban.rule) };
        Ok(Step {
            to: link.to,
            cost: toll.cost.map_err(obstacle)?,
            no_stop: toll.no_stop.filter(|ban| !(self.reckless && ban.reason == Reason::Fatal)).map(obstacle),
            halts: toll
                .strands
                .map(|rule| Halt { by: obstacle(Ban { rule: Some(rule), reason: Reason::Beached }), corners: true }),
            captures: toll.captures.filter(|_| owner != Relation::Own).map(|rule| rules.clause_of(Some(rule))),
        })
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

    /// The second half of a step: what the units that stand there and around say.
    #[inline(always)]
    pub(crate) fn among_units<'w>(
        &self,
        lens: Lens<'w>,
        link: Link,
        mut step: Step<'w>,
    ) -> Result<Step<'w>, Obstacle<'w>> {
        self.finds_room(lens, &mut step)?;
        if link.from != link.to {
            self.leaves_corner(lens, link)?;
            self.clears_zones(lens, link)?;
            self.meets_blockade(lens, &mut step);
        }
        Ok(step)
    }

    /// The same for a step from a place that is not [awkward](Self::is_awkward).
    #[inline(always)]
    pub(super) fn among_units_at<'w>(&self, lens: Lens<'w>, mut step: Step<'w>) -> Result<Step<'w>, Obstacle<'w>> {
        self.finds_room(lens, &mut step)?;
        self.meets_blockade(lens, &mut step);
        Ok(step)
    }

    #[inline(always)]
    fn meets_blockade<'w>(&self, lens: Lens<'w>, step: &mut Step<'w>) {
        if step.halts.is_none()
            && let Some(halt) = self.blockade(lens, step.to)
        {
            step.halts = Some(halt);
        }
    }

    #[inline(always)]
    fn finds_room<'w>(&self, lens: Lens<'w>, step: &mut Step<'w>) -> Result<(), Obstacle<'w>> {
        let world = lens.world();
        if (world.has_strangers(self.faction, step.to) || self.minds_its_own && world.is_occupied(step.to))
            && let Some(crowding) = self.crowding(lens, step.to)?
        {
            step.no_stop.get_or_insert(crowding);
        }
        Ok(())
    }

    /// What the units in a place have against staying there, if they let the mover in at all.
    fn crowding<'w>(&self, lens: Lens<'w>, to: Place) -> Result<Option<Obstacle<'w>>, Obstacle<'w>> {
        let (world, mechanics, mut no_stop) = (lens.world(), &lens.rules().mechanics, None);
        let others = || lens.standing(to).filter(|(id, _)| *id != self.unit).map(|(_, unit)| unit.faction);
        let is_another = |faction| faction != self.faction || others().any(|other| other == faction);
        let mut bar = |reason, rule, crossed_by: &Option<When>| {
            let obstacle = Obstacle { reason, rule };
            no_stop.get_or_insert(obstacle);
            if crossed_by.as_ref().is_some_and(|who| self.profile.is(who)) { Ok(()) } else { Err(obstacle) }
        };
        if let Some(occupancy) = &mechanics.occupancy
            && lens.sees_any(to, |other| {
                occupancy.closed_by.contains(&world.relation(self.faction, Some(other))) && is_another(other)
            })
        {
            bar(Reason::Occupied, &occupancy.rule, &occupancy.crossed_by)?;
        }
        if let Some(stacking) = &mechanics.stacking
            && others().take(stacking.limit).count() >= stacking.limit
        {
            bar(Reason::StackFull, &stacking.rule, &stacking.crossed_by)?;
        }
        Ok(no_stop)
    }

    /// What ends a march that has arrived at a place, however many points are left.
    pub fn arrival<'w>(&self, lens: Lens<'w>, at: Place) -> Option<Obstacle<'w>> {
        let contact = lens.rules().mechanics.contact.as_ref()?;
        let met = lens.board().around(at).iter().chain([&at]).any(|place| lens.sees_enemy(self.faction, *place));
        met.then_some(Obstacle { reason: Reason::EnemyContact, rule: &contact.rule })
    }
}
