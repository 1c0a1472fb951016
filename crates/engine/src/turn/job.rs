//! Which phases to run for some orders, and in what sequence. Hosted and offline play share it.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::convert::identity;

use crate::model::{Answers, Command, Dice, Event, Id, Phase, Question, Ref, Slot, TurnRules, Verdict};
use crate::play::PlayMode;
use crate::state::World;

/// A list of phases, each with its orders, that is published as a whole. Whoever only sends the orders on can
/// keep them in another form, `C`.
#[derive(Clone, Debug)]
pub struct Job<C = Command> {
    tasks: VecDeque<Task<C>>,
}

#[derive(Clone, Debug)]
pub struct Task<C = Command> {
    pub phase: Phase,
    pub commands: Vec<C>,
}

impl<C> Job<C> {
    /// The task to run now.
    pub fn task(&self) -> Option<&Task<C>> {
        self.tasks.front()
    }

    /// Whether the task to run now is the last, unless it calls for another.
    pub fn is_ending(&self) -> bool {
        self.tasks.len() == 1
    }

    /// Moves on from the current task, to the phase that it called for, if any.
    pub fn advance(&mut self, then: Option<Phase>) {
        match (self.tasks.front_mut(), then) {
            (Some(task), Some(phase)) => task.phase = phase,
            _ => drop(self.tasks.pop_front()),
        }
    }
}

/// How far into a sealed turn each unit's orders have got, where some phase comes more than once.
#[derive(Default)]
struct Progress(BTreeMap<(Option<Id>, Option<Ref>), usize>);

impl Progress {
    /// Of the tasks that have an order's phase: the first that does not come before the unit's earlier orders, or
    /// else the last. Each march takes a task to itself.
    fn pick(&mut self, command: &Command, tasks: impl DoubleEndedIterator<Item = usize> + Clone) -> Option<usize> {
        let Command { faction, order, .. } = command;
        let partners = order.references(Slot::is_commanded).cloned().map(Some);
        let units: Vec<_> = partners.chain([order.unit.clone()]).map(|unit| (faction.clone(), unit)).collect();
        let reached = units.iter().filter_map(|unit| self.0.get(unit).copied()).max().unwrap_or(0);
        let task = tasks.clone().find(|task| *task >= reached).or(tasks.clone().next_back())?;
        let reached = reached.max(task + usize::from(order.verb.phase == Phase::March));
        self.0.extend(units.into_iter().map(|unit| (unit, reached)));
        Some(task)
    }
}

/// What came of a job that was played in one process.
pub struct Resolution {
    pub world: World,
    pub events: Vec<Event>,
    /// In the sequence of their orders.
    pub verdicts: Vec<Verdict>,
    /// Those that got their default, or whose answer would not do.
    pub questions: Vec<Question>,
}

impl Resolution {
    /// Nothing played yet.
    pub fn new(world: World) -> Self {
        Self { world, events: Vec::new(), verdicts: Vec::new(), questions: Vec::new() }
    }
}

impl<C: Clone> Job<C> {
    /// Live orders, in the sequence given. Neighbours that need the same phase share a task.
    pub fn live_as(commands: impl IntoIterator<Item = Command>, keep: fn(Command) -> C) -> Self {
        let mut tasks = VecDeque::<Task<C>>::new();
        for command in commands {
            let (phase, command) = (command.order.verb.phase, keep(command));
            // Unloading may need a battle, which must be over before the next order starts.
            match tasks.back_mut().filter(|task| task.phase == phase && phase != Phase::Unload) {
                Some(task) => task.commands.push(command),
                None => tasks.push_back(Task { phase, commands: vec![command] }),
            }
        }
        Self { tasks }
    }

    /// The end of a turn, with all the sealed orders that have waited for it. A live turn has none.
    pub fn turn_end_as(rules: &TurnRules, commands: impl IntoIterator<Item = Command>, keep: fn(Command) -> C) -> Self {
        let first = if rules.mode.is_live() { Phase::Standing } else { Phase::Muster };
        let phases = [first].into_iter().chain(rules.phases.iter().copied()).chain([Phase::Gifts, Phase::Close]);
        let mut tasks: VecDeque<_> = phases.map(|phase| Task { phase, commands: Vec::new() }).collect();
        let is_repeated = |(at, phase)| rules.phases[..at].contains(phase);
        let mut progress = rules.phases.iter().enumerate().any(is_repeated).then(Progress::default);
        let sail = tasks.iter().position(|task| task.phase == Phase::Sail);
        for command in commands {
            let phase = command.order.verb.phase;
            let mut own = (1..tasks.len()).filter(|at| tasks[*at].phase == phase);
            let own = match &mut progress {
                Some(progress) => progress.pick(&command, own),
                None => own.next(),
            };
            let command = keep(command);
            if let Some(sail) = sail.filter(|_| phase == Phase::March) {
                tasks[sail].commands.push(command.clone());
            }
            // The leading muster refuses orders for which the game has no phase.
            tasks[own.unwrap_or(0)].commands.push(command);
        }
        // Only the world knows whether there are standing orders, so a sealed turn always has its marches.
        let is_march = |phase| matches!(phase, Phase::March | Phase::Sail) && !rules.mode.is_live();
        tasks.retain(|task| !task.phase.is_ordered() || is_march(task.phase) || !task.commands.is_empty());
        Self { tasks }
    }
}

impl Job {
    pub fn live(commands: Vec<Command>) -> Self {
        Self::live_as(commands, identity)
    }

    pub fn turn_end(rules: &TurnRules, commands: Vec<Command>) -> Self {
        Self::turn_end_as(rules, commands, identity)
    }

    /// A whole turn: the orders, at once or sealed as the game has it, and then its end.
    pub fn whole_turn(rules: &TurnRules, commands: Vec<Command>) -> Self {
        if !rules.mode.is_live() {
            return Self::turn_end(rules, commands);
        }
        let mut job = Self::live(commands);
        job.tasks.extend(Self::turn_end(rules, Vec::new()).tasks);
        job
    }

    /// Hands standing orders to the phases that carry them out, which in a preview do not look for any.
    pub(crate) fn with_standing(mut self, rules: &TurnRules, standing: &[Command]) -> Self {
        let phases = if rules.mode.is_live() { &[Phase::Standing][..] } else { &[Phase::Sail, Phase::March] };
        for task in self.tasks.iter_mut().filter(|task| phases.contains(&task.phase)) {
            task.commands.extend_from_slice(standing);
        }
        self
    }

    /// Ends it with the last task that has this order. The orders of that task that are to be `taken` are returned, and
    /// are no longer in any task.
    pub(crate) fn cut_at(&mut self, ordinal: u32, taken: impl Fn(&Command) -> bool) -> Vec<Command> {
        let has_it = |task: &Task| task.commands.iter().any(|command| command.origin.ordinal == ordinal);
        self.tasks.truncate(self.tasks.iter().rposition(has_it).map_or(0, |last| last + 1));
        let last = self.tasks.back().map_or(&[][..], |task| &task.commands);
        let taken: Vec<_> = last.iter().filter(|command| taken(command)).cloned().collect();
        let ordinals: BTreeSet<_> = taken.iter().map(|command| command.origin.ordinal).collect();
        self.tasks.iter_mut().for_each(|task| task.commands.retain(|one| !ordinals.contains(&one.origin.ordinal)));
        taken
    }

    /// Leaves out the phases that have no orders, but for an income that a later order may spend.
    pub(crate) fn orders_only(mut self) -> Self {
        let last_build = self.tasks.iter().rposition(|task| task.phase == Phase::Build && !task.commands.is_empty());
        let is_spent = |at, task: &Task| task.phase == Phase::Income && last_build.is_some_and(|build| at < build);
        let tasks = self.tasks.into_iter().enumerate();
        let kept = tasks.filter(|(at, task)| !task.commands.is_empty() || is_spent(*at, task));
        self.tasks = kept.map(|(_, task)| task).collect();
        self
    }

    /// Plays it with every question getting its default.
    pub fn play(self, world: World, dice: Dice) -> Resolution {
        self.run(world, PlayMode::Play(dice))
    }

    /// Plays it with some answers, and defaults for the rest. An answer that will not do is an error.
    pub fn play_answered(
        self,
        world: World,
        dice: Dice,
        given: BTreeMap<String, String>,
    ) -> Result<Resolution, Box<Question>> {
        let mut resolution =
            self.run_with(world, PlayMode::Play(dice), &Answers { given, defaults: true, ..Answers::default() });
        match resolution.questions.iter().position(|question| question.objection.is_some()) {
            Some(objected) => Err(Box::new(resolution.questions.swap_remove(objected))),
            None => Ok(resolution),
        }
    }

    pub(crate) fn run(self, world: World, mode: PlayMode) -> Resolution {
        self.run_with(world, mode, &Answers { defaults: true, ..Answers::default() })
    }

    fn run_with(mut self, world: World, mode: PlayMode, answers: &Answers) -> Resolution {
        let mut resolution = Resolution::new(world);
        while let Some(task) = self.task() {
            let played = task.phase.run(resolution.world, &task.commands, mode, answers);
            resolution.questions.extend(played.questions);
            resolution.world = played.world;
            append(&mut resolution.events, played.events);
            append(&mut resolution.verdicts, played.verdicts);
            self.advance(played.then);
        }
        resolution.verdicts.sort_by_cached_key(|verdict| verdict.origin.ordinal);
        resolution
    }
}

/// Moves the shorter of two lists, since one phase often has nearly all that a turn yields.
fn append<T>(all: &mut Vec<T>, mut more: Vec<T>) {
    if all.len() < more.len() {
        more.splice(..0, all.drain(..));
        *all = more;
    } else {
        all.append(&mut more);
    }
}
