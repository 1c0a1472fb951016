//! One unit following its course a step at a time, in a live move or a sealed march.

use smallvec::SmallVec;

use super::arrival::Passage;
use super::course::{Course, Leg, plot};
use super::hooks::{Intent, MarchRule, Pursuer};
use super::standing;
use super::standing_course::plot_standing;
use super::verbs::{STANDING_MOVE, STANDING_PURSUE, STEER};
use crate::model::{
    Cause, Fact, Link, Means, Order, PaceId, Place, Points, Reason, Refusal, Relation, RuleId, Ruleset, Ruling,
    Standing, UnitId,
};
use crate::play::move_price::MovePrice;
use crate::play::profile::kept_pace;
use crate::play::stage::Stage;
use crate::play::step::{Halt, Mover, Obstacle, Step};
use crate::state::{Lens, World, causes};

causes! {
    enum Why<'a> {
        Go { direction: &'a str } = "go {direction}",
        StepTo { place: Place } = "step to {place}",
        Enter { place: Place } = "enter {place}",
        Pass { place: Place } = "pass {place}",
        StopAt { place: Place } = "stop at {place}",
        TooDear { place: Place, cost: Points, left: Points } = "{place} costs {cost}, and it has {left} left",
        Doomed { unit: UnitId, at: Place } =
            "{unit} would not survive at {at}. End the order with `anyway` if that is meant.",
        CannotSetOut { unit: UnitId, at: Place, why: Cause } = "{unit} stays at {at}: {why}.",
        StopsShort { unit: UnitId, at: Place, why: Cause } = "{unit} stops at {at}: {why}.",
        Stays { unit: UnitId, at: Place } = "{unit} stays at {at}.",
        Reaches { unit: UnitId, at: Place, cost: Points } = "{unit} reaches {at}, at a cost of {cost}.",
        ReachesForOrder { unit: UnitId, at: Place, cost: Points } =
            "{unit} reaches {at}, at a cost of {cost} and 1 order.",
        ReachesForOrders { unit: UnitId, at: Place, cost: Points, orders: u32 } =
            "{unit} reaches {at}, at a cost of {cost} and {orders} orders.",
        Ventures { unit: UnitId, at: Place } = "From {at} on, the way of {unit} is unexplored.",
    }
}

/// A step that outlives the world in which it was judged.
#[derive(Clone)]
pub(super) struct Stride {
    pub to: Place,
    cost: Points,
    sequel: Option<Box<Sequel>>,
    /// Whether it is the first of a move that an order has paid for.
    opens: bool,
}

/// What comes of only a few steps.
#[derive(Clone)]
struct Sequel {
    captures: Option<RuleId>,
    no_stop: Option<Refusal>,
    /// What ends the move here, and whether it corners the unit.
    stops: Option<(Refusal, bool)>,
}

impl Stride {
    pub fn new(lens: Lens<'_>, Step { to, cost, no_stop, captures, halts }: Step<'_>) -> Self {
        let sequel = || Sequel {
            captures: captures.cloned(),
            no_stop: no_stop.map(|why| why.forbids(lens, Why::StopAt { place: to })),
            stops: halts.map(|Halt { by, corners }| (by.clause(lens), corners.is_some())),
        };
        let has_sequel = no_stop.is_some() || captures.is_some() || halts.is_some();
        Self { to, cost, sequel: has_sequel.then(|| Box::new(sequel())), opens: false }
    }

    pub fn no_stop(&self) -> Option<&Refusal> {
        self.sequel.as_ref()?.no_stop.as_ref()
    }

    pub fn captures(&self) -> Option<&RuleId> {
        self.sequel.as_ref()?.captures.as_ref()
    }

    fn stops(&self) -> Option<&(Refusal, bool)> {
        self.sequel.as_ref()?.stops.as_ref()
    }
}

#[derive(Clone)]
pub(super) struct Marcher {
    pub mover: Mover,
    pub course: Course,
    pace: Option<PaceId>,
    start: Place,
    strides: SmallVec<[Stride; 4]>,
    spent: Points,
    pub halt: Option<Refusal>,
    pub warnings: Vec<Cause>,
    /// What the moves before the current one have cost.
    earlier: Points,
    /// Whether the game has a [`MovePrice`].
    pays_for_moves: bool,
    /// The orders of its faction's that others, who march at the same time, are to pay.
    pub promised: u32,
    /// Whether the move stays open after this order.
    pub steering: bool,
    /// The order, if it is one that goes on in later turns.
    standing: Option<Standing>,
}

impl Marcher {
    pub fn new(world: &World, unit: UnitId, order: &Order) -> Result<Self, Refusal> {
        let lens = Lens::of(world, world.unit(unit).faction);
        let (standing, pace, course) = if order.verb == STANDING_MOVE || order.verb == STANDING_PURSUE {
            plot_standing(lens, unit, order).map(|(standing, pace, course)| (Some(standing), pace, course))?
        } else {
            plot(lens, unit, order).map(|(pace, course)| (None, pace, course))?
        };
        let (mut mover, steering) = (Mover::new(world, unit, pace), order.verb == STEER);
        mover.reckless = order.anyway;
        Ok(Self {
            mover,
            earlier: Points::ZERO,
            pays_for_moves: world.rules().get::<dyn MovePrice>().is_some(),
            promised: 0,
            steering,
            standing,
            course,
            pace: kept_pace(&world.rules().vocabulary, world.unit(unit), pace),
            start: world.unit(unit).at,
            strides: SmallVec::new(),
            spent: Points::ZERO,
            halt: None,
            warnings: Vec::new(),
        })
    }

    pub fn at(&self) -> Place {
        self.strides.last().map_or(self.start, |stride| stride.to)
    }

    pub fn has_moved(&self) -> bool {
        !self.strides.is_empty()
    }

    pub fn is_spent(&self) -> bool {
        self.spent >= self.mover.profile.left
    }

    /// What has ended the move at its last step, and whether it has cornered the unit.
    fn stopped(&self) -> Option<&(Refusal, bool)> {
        self.strides.last()?.stops()
    }

    /// The next place on its course, if that is full.
    pub fn blocked_at(&self, lens: Lens<'_>) -> Option<Place> {
        let Course::Legs(legs) = &self.course else { return None };
        let link = self.link(lens, *legs.get(self.strides.len())?)?;
        let obstacle = self.mover.step(lens, link).map_or_else(Some, |step| step.no_stop)?;
        (obstacle.reason == Reason::StackFull).then_some(link.to)
    }

    fn link(&self, lens: Lens<'_>, leg: Leg) -> Option<Link> {
        match leg {
            Leg::Toward(direction) => lens.board().toward(self.at(), direction),
            Leg::To(place) => lens.board().link(self.at(), place),
        }
    }

    /// Whether it has nothing left to try.
    pub fn is_done(&self) -> bool {
        self.halt.is_some() || matches!(&self.course, Course::Legs(legs) if legs.len() <= self.strides.len())
    }

    /// The place before the last step.
    fn before(&self) -> Place {
        self.strides.iter().rev().nth(1).map_or(self.start, |stride| stride.to)
    }

    /// Judges the next step, all but the commander's nerve. `breaks_away` lets it leave an enemy's side.
    pub fn intend<'w>(&mut self, stage: &mut Stage, lens: Lens<'w>, breaks_away: bool) -> Intent<'w> {
        let at = self.at();
        let ended = self.strides.last().and_then(Stride::stops);
        let stopped = |mover: &Mover| {
            if let Some((why, _)) = ended {
                return Some(Intent::Halt(why.clone()));
            }
            let obstacle = if breaks_away { None } else { mover.arrival(lens, at) }?;
            Some(Intent::Halt(obstacle.clause(lens)))
        };
        let intent = match &mut self.course {
            Course::Unknown(refusal) => return Intent::Halt(refusal.as_ref().clone()),
            Course::Pursuit(chase) => {
                let pursue = || Some(lens.rules().get::<dyn Pursuer>()?.intend(chase, stage, lens, &self.mover, at));
                stopped(&self.mover).or_else(pursue).unwrap_or(Intent::Wait)
            }
            Course::Legs(legs) => match legs.get(self.strides.len()).copied() {
                None => Intent::Wait,
                Some(leg) => stopped(&self.mover).unwrap_or_else(|| self.follow(lens, leg)),
            },
        };
        let Intent::Step(step) = intent else { return intent };
        if let Some((reason, rule)) = lens.world().halt(self.mover.unit)
            && (self.pays_for_moves || lens.world().unit(self.mover.unit).spent < self.mover.profile.allowance)
        {
            return Intent::Halt(Obstacle { reason, rule }.clause(lens));
        }
        let (budget, spent) = (self.mover.profile.left, self.spent - self.earlier);
        if let Some(price) = self.price(lens.rules()) {
            let in_move = self.strides.last().is_some() && spent > Points::ZERO;
            if !in_move {
                if let Err(why) = price.next_move(lens.world(), self.mover.unit, self.moves(), self.promised) {
                    return Intent::Halt(why.clause(lens));
                }
            } else if !self.mover.affords(lens, budget, spent, &step) {
                return self.move_again(stage, lens, breaks_away);
            }
        }
        let left = budget - spent;
        match intent {
            Intent::Step(step) if !self.mover.affords(lens, budget, spent, &step) => {
                let why = Why::TooDear { place: step.to, cost: step.cost, left };
                Intent::Halt(lens.refusal(Reason::OutOfPoints, &lens.rules().movement.rule, why))
            }
            intent => intent,
        }
    }

    fn price<'r>(&self, rules: &'r Ruleset) -> Option<&'r (dyn MovePrice + 'static)> {
        self.pays_for_moves.then(|| rules.get())?
    }

    fn moves(&self) -> u32 {
        self.strides.iter().filter(|stride| stride.opens).count() as u32
    }

    /// The orders that it will owe once it has taken the step that it intends.
    pub fn owed(&self, world: &World) -> u32 {
        let moves = self.moves() + u32::from(self.spent == self.earlier);
        self.price(world.rules()).map_or(0, |price| price.price(world, self.mover.unit, moves))
    }

    /// Ends the current move at the last place where it may, and goes on with another from there.
    fn move_again<'w>(&mut self, stage: &mut Stage, lens: Lens<'w>, breaks_away: bool) -> Intent<'w> {
        let moves = self.moves();
        self.settle();
        match self.halt.take() {
            Some(no_stop) if self.moves() < moves => Intent::Halt(no_stop),
            _ => {
                self.earlier = self.spent;
                self.intend(stage, lens, breaks_away)
            }
        }
    }

    fn follow<'w>(&self, lens: Lens<'w>, leg: Leg) -> Intent<'w> {
        let Some(link) = self.link(lens, leg) else {
            return Intent::Halt(match leg {
                Leg::Toward(to) => Obstacle::general(Reason::OffMap).forbids(lens, Why::Go { direction: to.word() }),
                Leg::To(place) => Obstacle::general(Reason::NotAdjacent).forbids(lens, Why::StepTo { place }),
            });
        };
        let taken = self.strides.iter().any(|stride| stride.to == link.to && stride.captures().is_some());
        let owner = if taken { Relation::Own } else { lens.tenure(self.mover.faction, link.to) };
        match self.mover.over_ground(lens, link, owner).and_then(|step| self.mover.among_units(lens, link, step)) {
            Ok(Step { to, halts: Some(Halt { by, .. }), .. }) if by.reason == Reason::Beached && self.shuns(to) => {
                let beach = Obstacle { reason: Reason::ClosedTerrain, ..by };
                Intent::Halt(beach.forbids(lens, Why::Pass { place: to }))
            }
            Ok(step) => Intent::Step(step),
            Err(obstacle) => Intent::Halt(obstacle.forbids(lens, Why::Enter { place: link.to })),
        }
    }

    /// A standing order may lead through the unknown, so it runs a fleet ashore nowhere but at its goal.
    fn shuns(&self, beach: Place) -> bool {
        let is_goal =
            matches!(&self.course, Course::Legs(legs) if matches!(legs.last(), Some(Leg::To(end)) if *end == beach));
        self.standing.is_some() && !is_goal
    }

    /// Whether the commander goes through with a step. If not, the march is over.
    pub fn dares(&mut self, stage: &mut Stage, lens: Lens<'_>, to: Place) -> bool {
        let hooks = if self.mover.scope.risks { lens.rules().all::<dyn MarchRule>() } else { &[] };
        for hook in hooks {
            match hook.dares(stage, lens, &self.mover, self.strides.len() as u32, to) {
                Ok(warning) => self.warnings.extend(warning),
                Err(why) => _ = self.halt.get_or_insert(why),
            }
        }
        self.halt.is_none()
    }

    pub fn take(&mut self, stride: Stride) {
        let opens = self.spent == self.earlier;
        self.spent += stride.cost;
        self.strides.push(Stride { opens, ..stride });
    }

    /// Why the last step is one that the unit would not survive, if it is.
    pub fn doom(&self, world: &World) -> Option<Refusal> {
        let fatal = self.strides.last()?.no_stop().filter(|why| why.reason == Reason::Fatal)?;
        Some(Lens::truth(world).refusal(
            fatal.reason,
            &fatal.rule,
            Why::Doomed { unit: self.mover.unit, at: self.at() },
        ))
    }

    /// Takes back the last steps, as far as the last place where the move may end.
    pub fn settle(&mut self) {
        let hovers = |why: &Refusal| self.steering && why.reason == Reason::Fatal;
        while let Some(why) = self.strides.last().and_then(Stride::no_stop).filter(|why| !hovers(why)) {
            // A place that it has not stayed in has not halted it.
            self.halt.take_if(|halt| halt.reason == Reason::Halted);
            self.halt.get_or_insert_with(|| why.clone());
            self.spent = self.spent - self.strides.pop().map_or(Points::ZERO, |stride| stride.cost);
        }
    }

    /// Nothing has cut a pursuit short that has caught up.
    pub fn end_pursuit(&mut self, lens: Lens<'_>) {
        if matches!(&self.course, Course::Pursuit(chase) if chase.has_caught_up(lens, &self.mover, self.at())) {
            self.halt = None;
        }
    }

    /// Why the unit is known not to get anywhere, if it is.
    pub fn hopeless(&self, world: &World) -> Option<Refusal> {
        let halt = self.halt.as_ref().filter(|halt| self.strides.is_empty() && !self.ventures(halt))?;
        (self.standing.is_none() || self.ending().is_some()).then(|| self.explained(world, halt))
    }

    /// What ends a standing order with this march, if anything does.
    fn ending(&self) -> Option<Reason> {
        let has_arrived = matches!(self.standing, Some(Standing::Move { to, .. }) if to == self.at());
        let has_course = !matches!(self.course, Course::Unknown(_));
        let halt = self.halt.as_ref().map(|halt| halt.reason);
        match has_arrived {
            true => Some(Reason::Arrived),
            false => halt.filter(|halt| !(has_course && standing::outlasts(*halt, &self.mover, self.has_moved()))),
        }
    }

    /// Whether a preview has halted only because the course leads on into the unknown.
    fn ventures(&self, halt: &Refusal) -> bool {
        halt.reason == Reason::Unexplored && !matches!(self.course, Course::Unknown(_))
    }

    fn explained(&self, world: &World, halt: &Refusal) -> Refusal {
        if let Course::Unknown(refusal) = &self.course {
            return refusal.as_ref().clone();
        }
        let (unit, at, why) = (self.mover.unit, self.at(), halt.cause.clone());
        let why =
            if self.has_moved() { Why::StopsShort { unit, at, why } } else { Why::CannotSetOut { unit, at, why } };
        Lens::truth(world).refusal(halt.reason, &halt.rule, why)
    }

    /// What keeps the unit from any other march in this turn. `lens` has everyone where this one has left them.
    pub fn binding(&self, lens: Lens<'_>) -> Option<(Reason, RuleId)> {
        let cited = |why: &Refusal| (why.reason, why.rule.clone());
        let is_lasting = |why: &&Refusal| matches!(why.reason, Reason::Flanked | Reason::ThrownOff | Reason::Contested);
        self.stopped().map(|(why, _)| cited(why)).or_else(|| {
            lens.rules().turn.marches_again().then_some(())?;
            let met = self.has_moved().then(|| self.mover.arrival(lens, self.at())).flatten();
            met.map(|why| (why.reason, why.rule.clone())).or(self.halt.as_ref().filter(is_lasting).map(cited))
        })
    }

    /// The places that it has taken, each with the number of the step that did.
    pub fn captures(&self) -> impl Iterator<Item = (usize, Fact, &RuleId)> {
        self.strides.iter().enumerate().filter_map(|(nth, stride)| {
            Some((nth, Fact::Captured { place: stride.to, faction: self.mover.faction }, stride.captures()?))
        })
    }

    /// Records the march as it went, but for its [captures](Self::captures), and rules on its order.
    pub fn finish(&mut self, stage: &mut Stage, binding: Option<(Reason, RuleId)>) -> Ruling {
        let (unit, rules) = (self.mover.unit, stage.world.shared_rules());
        let orders = self.price(&rules).map(|price| price.price(&stage.world, unit, self.moves()));
        if let Some(pace) = self.pace {
            stage.record(Fact::Paced { unit, pace }, &rules.vocabulary.paces[pace.index()].rule, Reason::Ordered);
        }
        if !self.strides.is_empty() {
            let path = self.strides.iter().map(|stride| stride.to).collect();

            let fact = Fact::Moved { unit, from: self.start, path, cost: self.spent, means: Means::March };
            // A wall or a beach takes all the points, where a rule that only halts leaves them for an attack.
            let takes_all = self.stopped().is_some_and(|(why, _)| why.reason != Reason::Halted);
            let passage = Passage {
                fact,
                left: self.mover.profile.left - if takes_all { Points::ALL } else { self.spent },
                allowance: self.mover.profile.allowance,
                exit: self.stopped().filter(|(_, corners)| *corners).map(|(why, _)| (self.before(), why)),
            };
            passage.record(stage, unit, &rules.movement.rule);
            if let Some(price) = self.price(&rules) {
                price.pay(stage, unit, self.moves());
            }
        }
        if let Some((reason, rule)) = binding {
            for unit in stage.world.party(unit) {
                stage.record(Fact::Halted { unit, reason, rule: rule.clone() }, &rule, reason);
            }
        }

        let (at, cost) = (self.at(), self.spent);
        let ruling = match &self.halt {
            None => stage.done(match orders {
                _ if self.strides.is_empty() => Why::Stays { unit, at },
                None => Why::Reaches { unit, at, cost },
                Some(1) => Why::ReachesForOrder { unit, at, cost },
                Some(orders) => Why::ReachesForOrders { unit, at, cost, orders },
            }),
            Some(halt) if self.ventures(halt) => stage.lens().accepted(Why::Ventures { unit, at }),
            Some(halt) => {
                let ruling = Ruling::partial(self.explained(&stage.world, halt));
                stage.record(Fact::Noted { unit }, &halt.rule, halt.reason);
                ruling
            }
        };
        let cause = match self.standing {
            Some(order) => standing::conclude(stage, unit, order, self.ending(), ruling.cause),
            None => {
                standing::end(stage, unit, Reason::Ordered);
                ruling.cause
            }
        };
        Ruling { cause, warnings: std::mem::take(&mut self.warnings), ..ruling }.ending_at(stage.world.board().name(at))
    }
}
