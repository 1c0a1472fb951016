//! Playing one phase: a pure function of a world, some orders and the dice.

use std::collections::BTreeSet;

use super::aliasing::with_aliases;
use crate::model::{
    Answers, Command, Dice, Event, Fact, Outcome, Phase, Question, Reason, Ref, Refusal, Roll, RuleId, Ruleset, Ruling,
    Verdict,
};
use crate::play::{
    PlayMode, Stage, Upkeep, bring_on, look_ahead, look_everywhere, march_sealed, refresh_sight, resume_standing,
};
use crate::state::{Lens, Parts, World};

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
    pub fn play(self, world: World, commands: &[Command], dice: Dice, answers: &Answers) -> Played {
        self.run(world, commands, PlayMode::Play(dice), answers)
    }

    pub(crate) fn run(self, world: World, commands: &[Command], mode: PlayMode, answers: &Answers) -> Played {
        let (commands, rules) = (&*with_aliases(&world, commands), world.shared_rules());
        let mut stage = Stage { answers: answers.clone(), ..Stage::new(world, mode) };
        // What the end of a turn brings about is left to its `scouting` phase.
        if rules.turn.mode.is_live() && rules.features.reported_units && (self.is_ordered() || !self.is_listed()) {
            stage.sight_changes.units = Some(BTreeSet::new());
        }
        match self {
            Self::March | Self::Sail if !rules.turn.mode.is_live() => {
                march_sealed(&mut stage, commands, self == Self::Sail)
            }
            Self::Standing => resume_standing(&mut stage, commands),
            Self::Scouting => look_everywhere(&mut stage),
            Self::Close => reinforce(&mut stage, &rules),
            _ if self.is_listed() || self.is_ordered() => self.carry_out_all(&mut stage, &rules, commands),
            _ => {}
        }
        rules.mechanics().for_each(|mechanic| mechanic.act(self, &mut stage, commands));
        if self == Self::Upkeep {
            let free = stage.world.units().map(|(unit, _)| unit).filter(|unit| !stage.world.is_locked(*unit));
            let (units, hooks) = (Vec::from_iter(free), rules.all::<dyn Upkeep>());
            units.into_iter().for_each(|unit| hooks.iter().for_each(|hook| hook.upkeep(&mut stage, unit)));
        } else if self == Self::Close {
            let is_over =
                |id: &_| stage.world.faction(*id).protected_through.is_some_and(|last| last <= stage.world.turn());
            let over = Vec::from_iter(stage.world.factions().filter(is_over));
            over.into_iter().for_each(|faction| stage.end_protection(faction, Reason::TurnOver));
            refresh_sight(&mut stage);
            look_ahead(&mut stage);
            stage.record(Fact::TurnEnded, &RuleId::RENEWAL, Reason::TurnOver);
        }
        refresh_sight(&mut stage);
        let Stage { world, events, verdicts, rolls, then, questions, .. } = stage;
        Played { world, events, verdicts, rolls, then, questions }
    }

    /// One by one: live orders as they were given, sealed ones by [rank](Verb::rank).
    fn carry_out_all(self, stage: &mut Stage, rules: &Ruleset, commands: &[Command]) {
        let mut commands: Vec<_> = commands.iter().collect();
        if !rules.turn.mode.is_live() {
            commands.sort_by_cached_key(|command| rank(&stage.world, command));
        }
        for command in commands {
            let ruling = self.carry_out(stage, rules, command);
            // An order that has called for another phase gets its verdict there.
            if !(stage.then.is_some() && ruling.as_ref().is_ok_and(|ruling| ruling.outcome == Outcome::Accepted)) {
                stage.rule_on(command, ruling);
            }
            refresh_sight(stage);
        }
    }

    fn carry_out(self, stage: &mut Stage, rules: &Ruleset, command: &Command) -> Result<Ruling, Refusal> {
        let verb = command.order.verb;
        if verb.phase == self
            && let Some(ruling) = rules.mechanics().find_map(|mechanic| mechanic.carry_out(stage, command))
        {
            return ruling;
        }
        if verb.has_unit {
            stage.subject(command)?;
        }
        Err(if verb.phase == self { stage.lens().lacks(verb) } else { stage.lens().lacks_phase_of(verb) })
    }
}

/// Brings on the next turn's reinforcements, which see and are seen at once.
fn reinforce(stage: &mut Stage, rules: &Ruleset) {
    let arrived = if stage.dice().is_some() { bring_on(stage) } else { BTreeSet::new() };
    if !arrived.is_empty() {
        look_everywhere(stage);
        rules.mechanics().for_each(|mechanic| mechanic.follow_edits(stage, &arrived));
    }
}

/// Where a sealed order comes in its phase, whatever line it was on.
fn rank(world: &World, Command { faction, order, .. }: &Command) -> (u8, Option<Ref>, String) {
    let lens = Lens::new(world, faction.as_ref().and_then(|id| world.find_faction(id)));
    let holder = match &order.unit {
        Some(unit) => Some(lens.ever_unit(unit).map_or(unit.clone(), |unit| Ref::Id(world.unit(unit).id.clone()))),
        None => faction.clone().map(Ref::Id).filter(|_| !order.verb.keeps_sequence),
    };
    let text = if order.verb.keeps_sequence { String::new() } else { order.action().to_string().to_lowercase() };
    (order.verb.rank, holder, text)
}

/// A scenario's world as if the turn before its first had just been reported: everyone has looked around.
pub fn begin(parts: Parts, dice: Dice) -> World {
    let rules = parts.rules.clone();
    let mut stage = Stage::new(World::new(Parts { turn: parts.turn - 1, ..parts }), PlayMode::Play(dice));
    rules.mechanics().for_each(|mechanic| mechanic.start(&mut stage));
    // A scenario's 0 has kept a mechanic from filling the place in. A world stores none.
    for ((place, value), to) in stage.world.sparse().stocks.clone().into_iter().filter(|(_, stock)| *stock == 0) {
        stage.world.apply(&Fact::PlaceValueSet { place, value, to });
    }
    let mut world = Phase::Scouting.play(stage.world, &[], dice, &Answers::default()).world;
    world.apply(&Fact::TurnEnded);
    world
}
