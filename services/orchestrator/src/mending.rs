//! Putting mended orders into a turn's script, for a re-run.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use daymarch_api::Failure;
use daymarch_api::internal::input::{Kind, Orders, TurnEnd};
use daymarch_api::internal::{Command, Input};
use daymarch_api::v1::Mode;
use daymarch_engine::Id;
use tonic::Status;

use crate::renumbering::{is_build, names_a_build};
use crate::roster::{faction, subject, text};
use crate::script::{end, numbered};

/// What a mended order replaces: its faction's orders, or with `amend` its unit's.
pub fn scope(command: &Command, amend: bool) -> (Id, Option<Id>) {
    (faction(command), amend.then(|| subject(command)))
}

/// Mended orders on their way into the places of the old ones. In a live game the place matters,
/// since other factions' orders came in between.
#[derive(Default)]
struct Mending {
    new: VecDeque<(String, Command)>,
    /// The texts of the old ones that are still to come.
    old: VecDeque<String>,
}

impl Mending {
    /// How far ahead an order that has not changed is looked for.
    const REACH: usize = 64;

    /// What takes the next old order's place. One that has not changed keeps its own.
    fn next(&mut self) -> Vec<Command> {
        let old = self.old.pop_front().unwrap_or_default();
        let comes_later = |(new, _): &(String, Command)| self.old.iter().take(Self::REACH).any(|old| old == new);
        let count = match self.new.iter().take(Self::REACH).position(|(new, _)| *new == old) {
            _ if self.old.is_empty() => self.new.len(),
            Some(same) => same + 1,
            None => usize::from(!self.new.front().is_none_or(comes_later)),
        };
        self.new.drain(..count).map(|(_, command)| command).collect()
    }
}

fn commands(script: &mut [Input]) -> impl Iterator<Item = &mut Vec<Command>> {
    script.iter_mut().filter_map(|input| match input.kind.as_mut()? {
        Kind::Play(Orders { commands, .. }) | Kind::Resolve(TurnEnd { commands, .. }) => Some(commands),
        _ => None,
    })
}

/// Refuses a further build while an order is kept that names one of the turn's new units, whose ids it may change.
fn keep_ids(script: &mut [Input], mended: &[Command], turn: u32) -> Result<(), Status> {
    let old: Vec<&Command> = commands(script).flat_map(|commands| &*commands).collect();
    let built: BTreeSet<_> = old.iter().filter(|old| is_build(old)).map(|old| scope(old, true)).collect();
    let is_further = |new: &&Command| is_build(new) && !built.contains(&scope(new, true));
    let builders: BTreeSet<_> = mended.iter().filter(is_further).map(faction).collect();
    let replaced: BTreeSet<_> = mended.iter().map(|new| scope(new, true)).collect();
    let is_at_risk = |old: &&Command| {
        builders.contains(&faction(old)) && names_a_build(old, turn) && !replaced.contains(&scope(old, true))
    };
    old.into_iter().find(is_at_risk).map_or(Ok(()), |kept| {
        Err(Failure::BadCorrection.because(format_args!(
            "Nothing has changed. A further build may change the ids of the turn's new units, and so the meaning of \
             `{}`. Give all of that faction's orders, without amending.",
            text(kept)
        )))
    })
}

/// Puts mended orders in the places of those that they replace. Those that replace none come last.
pub fn mend(script: &mut Vec<Input>, mended: &[Command], amend: bool, mode: Mode, turn: u32) -> Result<(), Status> {
    if amend {
        keep_ids(script, mended, turn)?;
    }
    let mut mendings = BTreeMap::<_, Mending>::new();
    for command in mended {
        mendings.entry(scope(command, amend)).or_default().new.push_back((text(command), command.clone()));
    }
    for command in commands(script).flatten() {
        mendings.entry(scope(command, amend)).and_modify(|mending| mending.old.push_back(text(command)));
    }
    for commands in commands(script) {
        let or_mended = |command| mendings.get_mut(&scope(&command, amend)).map_or(vec![command], Mending::next);
        *commands = numbered(std::mem::take(commands).into_iter().flat_map(or_mended));
    }
    let mut rest: Vec<_> = mendings.into_values().flat_map(|mending| mending.new).map(|(_, command)| command).collect();
    rest.sort_by_key(|command| command.ordinal);

    let filed = &mut end(script)?.commands;
    if mode == Mode::Sealed {
        *filed = numbered(std::mem::take(filed).into_iter().chain(rest));
    } else if !rest.is_empty() {
        let play = Kind::Play(Orders { commands: numbered(rest), ..Orders::default() });
        script.insert(
            script.len() - 1,
            Input { kind: Some(play), engine: daymarch_engine::REVISION, ..Input::default() },
        );
    }
    Ok(())
}
