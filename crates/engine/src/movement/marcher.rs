//! One unit following its course a step at a time, in a live move or a sealed march.

use smallvec::SmallVec;

use super::arrival::Passage;
use super::course::{Course, Leg, plot};
use super::step::Halt;
use super::{Mover, Obstacle, Purse, Step, bearing, standing};
use crate::dice::Purpose;
use crate::event::Means;
use crate::order::Action;
use crate::rules::{PaceId, Relation};
use crate::stage::Stage;
use crate::verdict::Ruling;
use crate::world::Standing;
use crate::{Fact, Lens, Place, Points, Reason, Refusal, RuleId, UnitId, World};

/// What a marcher wants to do in a round.
pub(super) enum Intent<'w> {
    Step(Step<'w>),
    /// Nothing for now: it has arrived, or is as near its target as it wants to be.
    Wait,
    /// The message is a clause, which the verdict puts after where the unit stopped.
    Halt(Refusal),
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
            no_stop: no_stop.map(|why| why.clause(format_args!("stop at {}", lens.board().name(to)))),
            stops: halts.map(|Halt { by, corners }| (Refusal::new(by.reason, by.rule, by.reason.meaning()), corners)),
        };
        let has_sequel = no_stop.is_some() || captures.is_some() || halts.is_some();
        Self { to, cost, sequel: has_sequel.then(|| Box::new(sequel())), opens: false }
    }

    pub fn no_stop(&self) -> Option<&Refusal> {
        self.sequel.as_ref()?.no_stop.as_ref()
    }

    fn captures(&self) -> Option<&RuleId> {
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
    pub warnings: Vec<String>,
    /// What the moves before the current one have cost.
    earlier: Points,
    purse: Option<Box<Purse>>,
    /// Whether the move stays open after this order.
    pub steering: bool,
    /// The order, if it is one that goes on in later turns.
    standing: Option<Standing>,
}

impl Obstacle<'_> {
    fn clause(&self, doing: impl std::fmt::Display) -> Refusal {
        Refusal::new(self.reason, self.rule, format!("it cannot {doing}, because {}", self.reason.meaning()))
    }
}

impl Marcher {
    pub fn new(world: &World, unit: UnitId, action: &Action) -> Result<Self, Refusal> {
        let (action, reckless) = match action {
            Action::Anyway(action) => (action.as_ref(), true),
            action => (action, false),
        };
        let lens = Lens::of(world, world.unit(unit).faction);
        let (standing, pace, course) = match action {
            Action::Standing(action) => {
                bearing::plot(lens, unit, action).map(|(order, pace, course)| (Some(order), pace, course))?
            }
            action => plot(lens, unit, action, reckless).map(|(pace, course)| (None, pace, course))?,
        };
        let (mut mover, steering) = (Mover::new(world, unit, pace), matches!(action, Action::Steer { .. }));
        mover.reckless = reckless;
        Ok(Self {
            mover,
            earlier: Points::ZERO,
            purse: Purse::of(world, unit).map(Box::new),
            steering,
            standing,
            course,
            pace,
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
            Some(Intent::Halt(Refusal::new(obstacle.reason, obstacle.rule, obstacle.reason.meaning())))
        };
        let intent = match &mut self.course {
            Course::Unknown(refusal) => return Intent::Halt(refusal.as_ref().clone()),
            Course::Pursuit(chase) => {
                stopped(&self.mover).unwrap_or_else(|| chase.intend(stage, lens, &self.mover, at))
            }
            Course::Legs(legs) => match legs.get(self.strides.len()).copied() {
                None => Intent::Wait,
                Some(leg) => stopped(&self.mover).unwrap_or_else(|| self.follow(lens, leg)),
            },
        };
        let Intent::Step(step) = intent else { return intent };
        let (budget, spent) = (self.mover.profile.left, self.spent - self.earlier);
        if let Some(purse) = &self.purse {
            let in_move = self.strides.last().is_some() && spent > Points::ZERO;
            if !in_move {
                if let Err(why) = purse.after(self.moves()).next_move() {
                    return Intent::Halt(why);
                }
            } else if !self.mover.affords(lens, budget, spent, &step) {
                return self.move_again(stage, lens, breaks_away);
            }
        }
        let left = budget - spent;
        match intent {
            Intent::Step(step) if !self.mover.affords(lens, budget, spent, &step) => {
                let (rules, to) = (lens.rules(), lens.board().name(step.to));
                let clause = format!("{to} costs {}, and it has {} left", rules.show(step.cost), rules.show(left));
                Intent::Halt(Refusal::new(Reason::OutOfPoints, &rules.mechanics.movement.rule, clause))
            }
            intent => intent,
        }
    }

    fn moves(&self) -> u32 {
        self.strides.iter().filter(|stride| stride.opens).count() as u32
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
        let (board, at) = (lens.board(), self.at());
        let link = match leg {
            Leg::Toward(direction) => board.toward(at, direction),
            Leg::To(place) => board.link(at, place),
        };
        let Some(link) = link else {
            return Intent::Halt(match leg {
                Leg::Toward(to) => Obstacle::general(Reason::OffMap).clause(format_args!("go {}", to.word())),
                Leg::To(to) => {
                    Obstacle::general(Reason::NotAdjacent).clause(format_args!("step to {}", board.name(to)))
                }
            });
        };
        let taken = self.strides.iter().any(|stride| stride.to == link.to && stride.captures().is_some());
        let owner = if taken { Relation::Own } else { lens.tenure(self.mover.faction, link.to) };
        match self.mover.over_ground(lens, link, owner).and_then(|step| self.mover.among_units(lens, link, step)) {
            Ok(Step { to, halts: Some(Halt { by, .. }), .. }) if by.reason == Reason::Beached && self.shuns(to) => {
                let beach = Obstacle { reason: Reason::ClosedTerrain, ..by };
                Intent::Halt(beach.clause(format_args!("pass {}", board.name(to))))
            }
            Ok(step) => Intent::Step(step),
            Err(obstacle) => Intent::Halt(obstacle.clause(format_args!("enter {}", board.name(link.to)))),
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
        let (Some(rules), Some(chance)) = (&lens.rules().mechanics.flanking, self.mover.daring(lens, to)) else {
            return true;
        };
        let (name, rule) = (lens.board().name(to), &rules.rule);
        match stage.test(Purpose::Flank, self.mover.unit, self.strides.len() as u32, chance) {
            Some(true) => {}
            Some(false) => {
                self.halt = Some(Obstacle { reason: Reason::Flanked, rule }.clause(format_args!("enter {name}")));
            }
            None => {
                self.warnings
                    .push(format!("{name} lies between foreign forces: the commander may not enter ({rule})."));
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
        let (id, at) = (&world.unit(self.mover.unit).id, world.board().name(self.at()));
        let message = format!("{id} would not survive at {at}. End the order with `anyway` if that is meant.");
        Some(Refusal { message, ..fatal.clone() })
    }

    /// Takes back the last steps, as far as the last place where the move may end.
    pub fn settle(&mut self) {
        let hovers = |why: &Refusal| self.steering && why.reason == Reason::Fatal;
        while let Some(why) = self.strides.last().and_then(Stride::no_stop).filter(|why| !hovers(why)) {
            self.halt.get_or_insert_with(|| why.clone());
            self.spent = self.spent - self.strides.pop().map_or(Points::ZERO, |stride| stride.cost);
        }
    }

    /// Why the unit is known not to get anywhere, if it is.
    pub fn hopeless(&self, world: &World) -> Option<Refusal> {
        let halt = self.halt.as_ref().filter(|halt| self.strides.is_empty() && !self.ventures(halt))?;
        (self.standing.is_none() || self.ending().is_some()).then(|| self.worded(world, halt))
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

    fn worded(&self, world: &World, halt: &Refusal) -> Refusal {
        if let Course::Unknown(refusal) = &self.course {
            return refusal.as_ref().clone();
        }
        let (id, at) = (&world.unit(self.mover.unit).id, world.board().name(self.at()));
        let verb = if self.strides.is_empty() { "stays" } else { "stops" };
        Refusal { message: format!("{id} {verb} at {at}: {}.", halt.message), ..halt.clone() }
    }

    /// Records the march as it went, and rules on its order.
    pub fn finish(&mut self, stage: &mut Stage) -> Ruling {
        let (unit, faction) = (self.mover.unit, self.mover.faction);
        if let Some(pace) = self.pace {
            let rule = stage.world.rules().vocabulary.paces[pace.index()].rule.clone();
            stage.record(Fact::Paced { unit, pace }, &rule, Reason::Ordered);
        }
        if !self.strides.is_empty() {
            let path = self.strides.iter().map(|stride| stride.to).collect();
            let rule = stage.world.rules().mechanics.movement.rule.clone();
            let fact = Fact::Moved { unit, from: self.start, path, cost: self.spent, means: Means::March };
            let passage = Passage {
                fact,
                left: self.mover.profile.left - if self.stopped().is_some() { Points::ALL } else { self.spent },
                allowance: self.mover.profile.allowance,
                exit: self.stopped().filter(|(_, corners)| *corners).map(|(why, _)| (self.before(), why)),
            };
            passage.record(stage, unit, &rule);
            if let Some(purse) = &self.purse {
                purse.pay_for_moves(stage, self.moves());
            }
        }
        for stride in &self.strides {
            if let Some(rule) = stride.captures() {
                stage.record(Fact::Captured { place: stride.to, faction }, rule, Reason::Entered);
            }
        }

        let (world, at) = (&stage.world, stage.world.board().name(self.at()));
        let id = &world.unit(unit).id;
        let orders = match self.purse.as_ref().map(|purse| purse.price(self.moves())) {
            None => String::new(),
            Some(1) => " and 1 order".to_owned(),
            Some(orders) => format!(" and {orders} orders"),
        };
        let mut ruling = match &self.halt {
            None if self.strides.is_empty() => Ruling::done(format!("{id} stays at {at}.")),
            None => {
                Ruling::done(format!("{id} reaches {at}, at a cost of {}{orders}.", world.rules().show(self.spent)))
            }
            Some(halt) if self.ventures(halt) => {
                Ruling::accepted(format!("From {at} on, the way of {id} is unexplored."))
            }
            Some(halt) => {
                let ruling = Ruling::partial(self.worded(world, halt));
                stage.record(Fact::Noted { unit }, &halt.rule, halt.reason);
                ruling
            }
        };
        match self.standing {
            Some(order) => standing::conclude(stage, unit, order, self.ending(), &mut ruling),
            None => standing::end(stage, unit, Reason::Ordered),
        }
        Ruling { warnings: std::mem::take(&mut self.warnings), ..ruling }.ending_at(at)
    }
}
