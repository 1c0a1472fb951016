//! What a mechanic declares, and how a ruleset comes to have one.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::menu::Menu;
use super::params::Params;
use super::stage::Stage;
use crate::model::{Command, Hooks, Phase, Refusal, Ruleset, Ruling, TagKind, TroopId, UnitId, Verb};

/// A part of the rules that needs an algorithm. A game has those that its file names.
///
/// The type holds the mechanic's parameters. `CONTRIBUTING.md` walks through writing one.
pub(crate) trait Mechanic: Send + Sync + Sized + 'static {
    /// The name of its table in a ruleset file.
    const KEY: &str;
    const PRESENCE: Presence = Presence::Optional;
    /// What a ruleset that has it must have too.
    const NEEDS: &[Need] = &[];
    /// What some keys of its table need in order to have an effect. The empty key stands for the whole table. Unlike
    /// [`NEEDS`](Self::NEEDS), these do not keep a stored campaign from opening.
    const KEY_NEEDS: &[(&str, Need)] = &[];
    /// The phases in which it acts if the turn has them, though it does not need them.
    const MAY_USE: &[Phase] = &[];
    /// The keys elsewhere in a ruleset, such as `troops.stamina`, that have no effect unless a mechanic reads them.
    const READS: &[&str] = &[];
    /// Pairs of phases. It has no effect unless, in a turn that plays both, the second comes after the first.
    const SEQUENCE: &[(Phase, Phase)] = &[];
    /// The keys of its table that declare a new tag, which the ruleset's conditions may then name.
    const DECLARES: &[(&str, TagKind)] = &[];
    /// Its heading in the rulebook, if not its key.
    const TITLE: &str = "";
    /// The rulebook's words for its keys. `{}` stands for the value, and a text without it is said of a flag that is
    /// true. A key followed by a value has words for just that value, and one after `no` for its absence. The empty key
    /// has a sentence on the whole.
    const RULEBOOK: &[(&str, &str)] = &[];
    /// The orders that it carries out.
    const VERBS: &[(&Verb, CarryOut<Self>)] = &[];
    /// What it does in some phases, after their orders have been carried out.
    const PHASES: &[(Phase, Act<Self>)] = &[];
    /// The hooks that it implements, as `hooks![StepRule, Upkeep]`.
    const HOOKS: &[Hook<Self>] = &[];

    fn read(params: &Params<'_>) -> Self;

    /// Sets the [features](Ruleset::features) that it provides.
    fn provide(&self, _rules: &mut Ruleset) {}

    /// Whether, with its parameters, it does read the keys of [`READS`](Self::READS).
    fn reads(&self) -> bool {
        true
    }

    /// Whether it reads such a key of this type of troop in particular.
    fn reads_of(&self, _rules: &Ruleset, _key: &str, _troop: TroopId) -> bool {
        true
    }

    /// Whether, with its parameters, one of its verbs is of any use. If not, players are not told of it.
    fn advertises(&self, _rules: &Ruleset, _verb: &Verb) -> bool {
        true
    }

    /// Lists the orders that a unit could be given now.
    fn offer(&self, _menu: &mut Menu<'_>, _unit: UnitId) {}

    /// Lists the orders that the faction could give now.
    fn offer_faction(&self, _menu: &mut Menu<'_>) {}

    /// Completes a scenario's world, before the first turn.
    fn at_start(&self, _stage: &mut Stage) {}

    /// Follows the arrival of reinforcements, or the game master's edits, which have added, removed, moved or reassigned
    /// some units.
    fn after_edits(&self, _stage: &mut Stage, _displaced: &BTreeSet<UnitId>) {}
}

/// Judges an order and, unless it is refused, records what it does. A refusal must come before any event.
pub(crate) type CarryOut<M> = fn(&M, &mut Stage, &Command) -> Result<Ruling, Refusal>;

/// Plays a mechanic's part in a phase, whose orders it is given.
pub(crate) type Act<M> = fn(&M, &mut Stage, &[Command]);

/// Adds a mechanic to a ruleset's list for one hook.
pub(crate) type Hook<M> = fn(Arc<M>, &mut Hooks);

macro_rules! hooks {
    ($($hook:ident),*) => { &[$(|mechanic, hooks| hooks.add::<dyn $hook>(mechanic)),*] };
}

pub(crate) use hooks;

/// A hook for what happens to each unit in the `upkeep` phase.
pub(crate) trait Upkeep: Send + Sync {
    fn upkeep(&self, stage: &mut Stage, unit: UnitId);
}

/// How many tables of a mechanic's a ruleset file has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presence {
    Optional,
    Required,
    Repeated,
    /// None: every game has the mechanic, and it has no parameters.
    Implied,
}

#[derive(Clone, Copy, Debug)]
pub enum Need {
    LiveTurns,
    SealedTurns,
    Phase(Phase),
    /// Another mechanic, by its key.
    Mechanic(&'static str),
    /// Another key of the same table, which only its reader can tell.
    Key(&'static str),
    /// Anything else: a test, and what to call it.
    That(fn(&Ruleset) -> bool, &'static str),
}

pub(crate) const PRICES: Need =
    Need::That(|rules| rules.vocabulary.troops.iter().any(|troop| troop.price > 0), "a troop with a `price`");

/// What the conditions of a key need if they are asked of a faction alone.
pub(crate) const NO_UNIT: &str = "conditions that ask nothing of a unit, since none is there to ask";

impl Need {
    pub fn is_met(self, rules: &Ruleset) -> bool {
        let live = rules.turn.mode.is_live();
        match self {
            Self::LiveTurns => live,
            Self::SealedTurns => !live,
            Self::Phase(phase) => rules.turn.phases.contains(&phase) || live && phase.is_ordered(),
            Self::Mechanic(key) => rules.has(key),
            Self::Key(_) => true,
            Self::That(holds, _) => holds(rules),
        }
    }
}

/// What is known of a mechanic before any ruleset has it. The fields are those of the `Mechanic` trait.
pub struct Registration {
    pub key: &'static str,
    pub presence: Presence,
    pub needs: &'static [Need],
    pub key_needs: &'static [(&'static str, Need)],
    pub may_use: &'static [Phase],
    pub reads: &'static [&'static str],
    pub sequence: &'static [(Phase, Phase)],
    pub declares: &'static [(&'static str, TagKind)],
    pub title: &'static str,
    pub rulebook: &'static [(&'static str, &'static str)],
    pub verbs: fn() -> Vec<&'static Verb>,
    /// Reads its table, and adds it to a ruleset.
    pub install: fn(&Params<'_>, &mut Ruleset),
}

pub(crate) const fn register<M: Mechanic>() -> Registration {
    Registration {
        key: M::KEY,
        presence: M::PRESENCE,
        needs: M::NEEDS,
        key_needs: M::KEY_NEEDS,
        may_use: M::MAY_USE,
        reads: M::READS,
        sequence: M::SEQUENCE,
        declares: M::DECLARES,
        title: M::TITLE,
        rulebook: M::RULEBOOK,
        verbs: || M::VERBS.iter().map(|(verb, _)| *verb).collect(),
        install: |params, rules| install(M::read(params), rules),
    }
}

pub(crate) fn install<M: Mechanic>(mechanic: M, rules: &mut Ruleset) {
    let mechanic = Arc::new(mechanic);
    rules.hooks.add(mechanic.clone());
    rules.hooks.add::<dyn AnyMechanic>(mechanic.clone());
    M::HOOKS.iter().for_each(|add| add(mechanic.clone(), &mut rules.hooks));
    mechanic.provide(rules);
}

/// A [`Mechanic`] behind a pointer, as a turn sees it.
pub(crate) trait AnyMechanic: Send + Sync {
    fn key(&self) -> &'static str;
    fn gives_effect_to(&self, key: &str) -> bool;
    fn gives_effect_for(&self, rules: &Ruleset, key: &str, troop: TroopId) -> bool;
    fn advertised(&self, rules: &Ruleset) -> Vec<&'static Verb>;
    /// Nothing, if the order is not one of its own.
    fn carry_out(&self, stage: &mut Stage, command: &Command) -> Option<Result<Ruling, Refusal>>;
    fn act(&self, phase: Phase, stage: &mut Stage, commands: &[Command]);
    fn fill(&self, menu: &mut Menu<'_>);
    fn start(&self, stage: &mut Stage);
    fn follow_edits(&self, stage: &mut Stage, displaced: &BTreeSet<UnitId>);
}

impl<M: Mechanic> AnyMechanic for M {
    fn key(&self) -> &'static str {
        M::KEY
    }

    fn gives_effect_to(&self, key: &str) -> bool {
        M::READS.contains(&key) && self.reads()
    }

    fn gives_effect_for(&self, rules: &Ruleset, key: &str, troop: TroopId) -> bool {
        self.gives_effect_to(key) && self.reads_of(rules, key, troop)
    }

    fn advertised(&self, rules: &Ruleset) -> Vec<&'static Verb> {
        M::VERBS.iter().map(|(verb, _)| *verb).filter(|verb| self.advertises(rules, verb)).collect()
    }

    fn carry_out(&self, stage: &mut Stage, command: &Command) -> Option<Result<Ruling, Refusal>> {
        M::VERBS.iter().find(|(verb, _)| *verb == command.order.verb).map(|(_, run)| run(self, stage, command))
    }

    fn act(&self, phase: Phase, stage: &mut Stage, commands: &[Command]) {
        M::PHASES.iter().filter(|(own, _)| *own == phase).for_each(|(_, act)| act(self, stage, commands));
    }

    fn fill(&self, menu: &mut Menu<'_>) {
        match menu.unit {
            Some(unit) => self.offer(menu, unit),
            None => self.offer_faction(menu),
        }
    }

    fn start(&self, stage: &mut Stage) {
        self.at_start(stage);
    }

    fn follow_edits(&self, stage: &mut Stage, displaced: &BTreeSet<UnitId>) {
        self.after_edits(stage, displaced);
    }
}

impl Ruleset {
    /// In the sequence of the registry.
    pub(crate) fn mechanics(&self) -> impl Iterator<Item = &dyn AnyMechanic> {
        self.all::<dyn AnyMechanic>().iter().map(|mechanic| &**mechanic)
    }

    /// Whether the game has the mechanic with this key.
    pub fn has(&self, key: &str) -> bool {
        self.mechanics().any(|mechanic| mechanic.key() == key)
    }

    /// Whether any of its mechanics reads a key such as `troops.stamina`.
    pub fn reads(&self, key: &str) -> bool {
        self.mechanics().any(|mechanic| mechanic.gives_effect_to(key))
    }

    /// Whether any of them reads such a key of one type of troop.
    pub fn reads_of(&self, key: &str, troop: TroopId) -> bool {
        self.mechanics().any(|mechanic| mechanic.gives_effect_for(self, key, troop))
    }

    /// The kinds of order that the game has.
    pub fn verbs(&self) -> Vec<&'static Verb> {
        let mut verbs: Vec<_> = self.mechanics().flat_map(|mechanic| mechanic.advertised(self)).collect();
        verbs.dedup();
        verbs
    }
}
