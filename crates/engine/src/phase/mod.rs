//! The phases of a turn. Each is a pure function of a world, some orders and the dice.

mod build;
mod income;
mod lines;
mod muster;
mod supply;
mod upkeep;

pub(crate) use self::build::{Recruit, may_build_at};
pub(crate) use self::income::{funds, income};
use crate::dice::Roll;
use crate::event::Tally;
use crate::movement::{Profile, standing};
use crate::order::Ref;
use crate::question::{Answers, Question};
use crate::spelling::name_key;
use crate::stage::{Light, Stage};
use crate::verdict::Ruling;
use crate::{Command, Dice, Event, Fact, Reason, Refusal, RuleId, Verdict, World, combat, fog, movement, transport};
use crate::{Lens, UnitId, theatre};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    /// Stances, splits, merges and chosen traits.
    Muster,
    March,
    Load,
    Unload,
    Airlift,
    Attack,
    /// The battles of enemies that are in touch.
    Battle,
    Capture,
    Supply,
    Upkeep,
    Scouting,
    /// Follows [`Unload`](Self::Unload) where a shore is defended.
    Assault,
    /// Follows [`Assault`](Self::Assault).
    Landing,
    /// Ends every turn.
    Close,
    Build,
    /// The marches of fleets, where they go before the others.
    Sail,
    NavalBattle,
    Retreat,
    Neutrals,
    Magic,
    Income,
    /// Begins the end of a live turn: units go on with their standing orders.
    Standing,
}

/// What came of a phase.
pub struct Played {
    pub world: World,
    pub events: Vec<Event>,
    pub verdicts: Vec<Verdict>,
    pub rolls: Vec<Roll>,
    /// A phase that must run next, with the same orders.
    pub then: Option<Phase>,
    /// If there are any, nothing else counts: the phase is played afresh once they are answered.
    pub questions: Vec<Question>,
}

impl Phase {
    pub const WORDS: [(&str, Self); 22] = [
        ("muster", Self::Muster),
        ("march", Self::March),
        ("load", Self::Load),
        ("unload", Self::Unload),
        ("airlift", Self::Airlift),
        ("attack", Self::Attack),
        ("battle", Self::Battle),
        ("capture", Self::Capture),
        ("supply", Self::Supply),
        ("upkeep", Self::Upkeep),
        ("scouting", Self::Scouting),
        ("assault", Self::Assault),
        ("landing", Self::Landing),
        ("close", Self::Close),
        ("build", Self::Build),
        ("sail", Self::Sail),
        ("naval-battle", Self::NavalBattle),
        ("retreat", Self::Retreat),
        ("neutrals", Self::Neutrals),
        ("magic", Self::Magic),
        ("income", Self::Income),
        ("standing", Self::Standing),
    ];

    pub const fn word(self) -> &'static str {
        Self::WORDS[self as usize].0
    }

    pub fn from_word(word: &str) -> Option<Self> {
        Self::WORDS.into_iter().find(|(known, _)| *known == word).map(|(_, phase)| phase)
    }

    /// Whether a ruleset lists it. The others come by themselves.
    pub fn is_listed(self) -> bool {
        !matches!(self, Self::Assault | Self::Landing | Self::Standing | Self::Close)
    }

    /// Whether it does nothing but carry out orders.
    pub fn is_ordered(self) -> bool {
        matches!(
            self,
            Self::Muster
                | Self::March
                | Self::Sail
                | Self::Load
                | Self::Unload
                | Self::Airlift
                | Self::Attack
                | Self::Magic
                | Self::Build
        )
    }

    pub fn play(self, world: World, commands: &[Command], dice: Dice, answers: &Answers) -> Played {
        self.run(world, commands, Light::Play(dice), answers)
    }

    pub(crate) fn run(self, world: World, commands: &[Command], light: Light, answers: &Answers) -> Played {
        let commands = &*fog::reword(&world, commands);
        let mut stage = Stage { answers: answers.clone(), ..Stage::new(world, light) };
        let mechanics = &stage.world.rules().mechanics;
        let (duels, pitched) = (mechanics.duel.is_some(), mechanics.pitched.is_some());
        let live = stage.world.rules().turn.mode.is_live();
        match self {
            Self::Muster => muster::muster(&mut stage, commands),
            Self::March if live => each(&mut stage, commands, movement::walk),
            Self::March | Self::Sail => march(&mut stage, commands, self == Self::Sail),
            Self::Standing => standing::resume(&mut stage, commands),
            Self::Magic => each(&mut stage, commands, transport::cast),
            Self::Attack if duels => each(&mut stage, commands, combat::duel),
            Self::Battle | Self::NavalBattle if pitched => theatre::fight(&mut stage, self == Self::NavalBattle),
            Self::NavalBattle => {}
            Self::Retreat => theatre::retreats(&mut stage, commands),
            Self::Neutrals => theatre::meet_neutrals(&mut stage),
            Self::Income => income::collect(&mut stage),
            Self::Build => each(&mut stage, commands, build::build),
            Self::Load => each(&mut stage, commands, transport::load),
            Self::Unload => each(&mut stage, commands, transport::unload),
            Self::Airlift => each(&mut stage, commands, transport::fly),
            Self::Attack => each(&mut stage, commands, combat::attack),
            Self::Battle => combat::fight_encounters(&mut stage),
            Self::Capture => {
                combat::take_settlements(&mut stage);
                combat::occupy(&mut stage);
                theatre::hold(&mut stage);
            }
            Self::Supply => supply::supply(&mut stage),
            Self::Upkeep => {
                movement::land_the_steered(&mut stage);
                upkeep::upkeep(&mut stage);
            }
            Self::Scouting => fog::look_around(&mut stage),
            Self::Assault => combat::storm(&mut stage),
            Self::Landing => transport::land(&mut stage, commands),
            Self::Close => {
                standing::review(&mut stage);
                stage.record(Fact::TurnEnded, &RuleId::RENEWAL, Reason::TurnOver);
            }
        }
        fog::refresh(&mut stage);
        let then = match self {
            Self::Unload if !stage.world.traces.assaults.is_empty() => Some(Self::Assault),
            Self::Assault => Some(Self::Landing),
            _ => None,
        };
        let Stage { world, events, verdicts, rolls, questions, .. } = stage;
        Played { world, events, verdicts, rolls, then, questions }
    }
}

/// Carries orders out one by one: live ones as they were given, sealed ones by their unit's id.
/// An order that yields no ruling gets it from a later phase.
fn each<R: Into<Option<Ruling>>>(
    stage: &mut Stage,
    commands: &[Command],
    carry_out: fn(&mut Stage, &Command) -> Result<R, Refusal>,
) {
    let mut commands: Vec<_> = commands.iter().collect();
    if !stage.world.rules().turn.mode.is_live() {
        commands.sort_by_cached_key(|command| muster::rank(&stage.world, command));
    }
    for command in commands {
        if let Some(ruling) = carry_out(stage, command).map(R::into).transpose() {
            stage.rule_on(command, ruling);
        }
        fog::refresh(stage);
    }
}

/// The sealed marches of the fleets, or of everyone who has not sailed. Both phases get all the orders.
fn march(stage: &mut Stage, commands: &[Command], sailing: bool) {
    let world = stage.world.clone();
    let movement = &world.rules().mechanics.movement;
    let standing = standing::due(stage);
    let commands: Vec<_> = commands.iter().chain(&standing).collect();
    let subject = |command: &Command| {
        let faction = command.faction.as_ref().map(|id| world.find_faction(id));
        let is_own = |unit: &UnitId| faction.is_none_or(|faction| faction == Some(world.unit(*unit).faction));
        let named = command.order.subject()?;
        // A fleet that has sailed and sunk no longer answers to its name, but its order has had its verdict.
        let sunk = || {
            let Ref::Name(name) = named else { return None };
            let has_name =
                |unit: &UnitId| world.unit(*unit).name.as_ref().is_some_and(|own| name_key(own) == name_key(name));
            world
                .traces
                .tallies
                .keys()
                .map(|(unit, _)| *unit)
                .filter(|unit| world.unit(*unit).is_gone())
                .filter(is_own)
                .find(has_name)
        };
        Lens::new(&world, faction.flatten()).ever_unit(named).filter(is_own).or_else(sunk)
    };
    let sails = |unit| {
        !world.unit(unit).is_gone()
            && movement.fleets.as_ref().is_some_and(|fleets| Profile::of(&world, unit).is(fleets))
    };
    let is_due = |command: &&Command| match sailing {
        true => subject(command).is_some_and(sails),
        false => subject(command).is_none_or(|unit| world.tally(unit, Tally::Sailed) == 0),
    };
    if movement.fleets.is_none() && !sailing {
        return movement::march_together(stage, &commands);
    }
    let due: Vec<_> = commands.into_iter().filter(is_due).collect();
    movement::march_together(stage, &due);
    due.into_iter()
        .filter(|_| sailing)
        .filter_map(subject)
        .for_each(|unit| stage.tally(unit, Tally::Sailed, 1, &movement.rule));
}
