//! The phases of a turn. Each is a pure function of a world, some orders and the dice.

mod muster;
mod supply;
mod upkeep;

use crate::dice::Roll;
use crate::stage::{Light, Stage};
use crate::verdict::Ruling;
use crate::{Command, Dice, Event, Fact, Reason, Refusal, RuleId, Verdict, World, combat, fog, movement, transport};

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
}

/// What came of a phase.
pub struct Played {
    pub world: World,
    pub events: Vec<Event>,
    pub verdicts: Vec<Verdict>,
    pub rolls: Vec<Roll>,
    /// A phase that must run next, with the same orders.
    pub then: Option<Phase>,
}

impl Phase {
    pub const WORDS: [(&str, Self); 14] = [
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
    ];

    pub const fn word(self) -> &'static str {
        Self::WORDS[self as usize].0
    }

    pub fn from_word(word: &str) -> Option<Self> {
        Self::WORDS.into_iter().find(|(known, _)| *known == word).map(|(_, phase)| phase)
    }

    /// Whether a ruleset lists it. The others come by themselves.
    pub fn is_listed(self) -> bool {
        !matches!(self, Self::Assault | Self::Landing | Self::Close)
    }

    /// Whether it does nothing but carry out orders.
    pub fn is_ordered(self) -> bool {
        matches!(self, Self::Muster | Self::March | Self::Load | Self::Unload | Self::Airlift | Self::Attack)
    }

    pub fn play(self, world: World, commands: &[Command], dice: Dice) -> Played {
        self.run(world, commands, Light::Play(dice))
    }

    pub(crate) fn run(self, world: World, commands: &[Command], light: Light) -> Played {
        let mut stage = Stage::new(world, light);
        let live = stage.world.rules().turn.mode.is_live();
        match self {
            Self::Muster => muster::muster(&mut stage, commands),
            Self::March if live => each(&mut stage, commands, movement::walk),
            Self::March => movement::march_together(&mut stage, commands),
            Self::Load => each(&mut stage, commands, transport::load),
            Self::Unload => each(&mut stage, commands, transport::unload),
            Self::Airlift => each(&mut stage, commands, transport::fly),
            Self::Attack => each(&mut stage, commands, combat::attack),
            Self::Battle => combat::fight_encounters(&mut stage),
            Self::Capture => combat::take_settlements(&mut stage),
            Self::Supply => supply::supply(&mut stage),
            Self::Upkeep => upkeep::upkeep(&mut stage),
            Self::Scouting => fog::look_around(&mut stage),
            Self::Assault => combat::storm(&mut stage),
            Self::Landing => transport::land(&mut stage, commands),
            Self::Close => stage.record(Fact::TurnEnded, &RuleId::RENEWAL, Reason::TurnOver),
        }
        fog::refresh(&mut stage);
        let then = match self {
            Self::Unload if !stage.world.traces.assaults.is_empty() => Some(Self::Assault),
            Self::Assault => Some(Self::Landing),
            _ => None,
        };
        let Stage { world, events, verdicts, rolls, .. } = stage;
        Played { world, events, verdicts, rolls, then }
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
