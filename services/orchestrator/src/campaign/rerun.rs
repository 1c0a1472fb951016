//! A re-run: splicing replacement orders into a turn's script, and what comes of playing it.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use daymarch_api::internal::input::{Kind, Orders, Rerun, TurnEnd};
use daymarch_api::internal::{Command, Draft, EntryHeader, Input, Receipt, Ruling};
use daymarch_api::v1::{Mode, Outcome, Verdict};
use daymarch_engine::{Id, REVISION};

use super::orders::{faction, is_build, numbered, subject, text, turn_end};
use super::renumbering::names_a_build;
use super::{Campaign, SERVER, jobs};
use crate::error::Error;

/// What a new order replaces: its faction's orders, or with `amend` its unit's.
fn scope(command: &Command, amend: bool) -> (Id, Option<Id>) {
    (faction(command), amend.then(|| subject(command)))
}

/// One scope's new orders, as they take the places of the old. In a live game the place matters, since
/// other factions' orders came in between.
#[derive(Default)]
struct Splice {
    new: VecDeque<(String, Command)>,
    /// The texts of the old ones that are still to come.
    old: VecDeque<String>,
}

impl Splice {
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
fn keep_ids(script: &mut [Input], orders: &[Command], turn: u32) -> Result<(), Error> {
    let old: Vec<&Command> = commands(script).flat_map(|commands| &*commands).collect();
    let built: BTreeSet<_> = old.iter().filter(|old| is_build(old)).map(|old| scope(old, true)).collect();
    let is_further = |new: &&Command| is_build(new) && !built.contains(&scope(new, true));
    let builders: BTreeSet<_> = orders.iter().filter(is_further).map(faction).collect();
    let replaced: BTreeSet<_> = orders.iter().map(|new| scope(new, true)).collect();
    let is_at_risk = |old: &&Command| {
        builders.contains(&faction(old)) && names_a_build(old, turn) && !replaced.contains(&scope(old, true))
    };
    old.into_iter().find(is_at_risk).map_or(Ok(()), |kept| Err(Error::RerunRenumbers { order: text(kept) }))
}

/// Puts new orders in the places of those that they replace. Those that replace none come last.
pub fn splice(script: &mut Vec<Input>, orders: &[Command], amend: bool, mode: Mode, turn: u32) -> Result<(), Error> {
    if amend {
        keep_ids(script, orders, turn)?;
    }
    let mut splices = BTreeMap::<_, Splice>::new();
    for command in orders {
        splices.entry(scope(command, amend)).or_default().new.push_back((text(command), command.clone()));
    }
    for command in commands(script).flatten() {
        splices.entry(scope(command, amend)).and_modify(|splice| splice.old.push_back(text(command)));
    }
    for commands in commands(script) {
        let or_new = |command| splices.get_mut(&scope(&command, amend)).map_or(vec![command], Splice::next);
        *commands = numbered(std::mem::take(commands).into_iter().flat_map(or_new));
    }
    let mut rest: Vec<_> = splices.into_values().flat_map(|splice| splice.new).map(|(_, command)| command).collect();
    rest.sort_by_key(|command| command.ordinal);

    let filed = &mut turn_end(script)?.commands;
    if mode == Mode::Sealed {
        *filed = numbered(std::mem::take(filed).into_iter().chain(rest));
    } else if !rest.is_empty() {
        let play = Kind::Play(Orders { commands: numbered(rest), ..Orders::default() });
        script.insert(script.len() - 1, Input { kind: Some(play), engine: REVISION, ..Input::default() });
    }
    Ok(())
}

/// Decides what becomes of a re-run that has been played to its end, `last`.
pub fn finish(campaign: &mut Campaign, rerun: &Rerun, rulings: Vec<Ruling>, last: EntryHeader) {
    // A verdict names the target of a pursuit as its faction is shown it, and the game master may not have.
    let gist = |text: &str| text.split_once(" pursue ").map_or(text, |(pursuer, _)| pursuer).to_owned();
    let new: BTreeMap<_, _> =
        rerun.replacements.iter().map(|one| ((faction(one), &one.file, one.line, gist(&text(one))), one)).collect();
    let (mut orders, mut by_scope) = (Vec::new(), BTreeMap::<_, Vec<usize>>::new());
    for verdict in rulings.into_iter().filter_map(|ruling| ruling.verdict) {
        if let Some(command) = new.get(&(Id::new(&verdict.faction), &verdict.file, verdict.line, gist(&verdict.text))) {
            by_scope.entry(scope(command, rerun.amend)).or_default().push(orders.len());
            orders.push(verdict.clone());
        }
    }
    // As in a submission, orders that are all refused replace nothing.
    let futile = by_scope.values().find(|own| own.iter().all(|at| orders[*at].outcome() == Outcome::Refused));
    if let Some(Verdict { file, line, message, .. }) = futile.map(|own| &orders[own[0]]) {
        return refuse(campaign, format!("{file}:{line}: {message}"));
    }

    orders.sort_by_key(|verdict| verdict.line);
    let stand_ins = campaign.progress.answered.iter().filter(|answered| rerun.trial && answered.is_stand_in);
    let defaulted = stand_ins.filter_map(|answered| answered.question.clone()).collect();
    let receipt = Receipt { turn: rerun.turn, orders, defaulted, entry: Some(last.clone()), ..Receipt::default() };
    campaign.put_receipt(campaign.progress.job, receipt);
    match rerun.trial {
        true => jobs::discard(campaign),
        false => campaign.progress.draft = Some(Draft { entry: Some(last), approved: !rerun.review }),
    }
}

pub fn refuse(campaign: &mut Campaign, failure: String) {
    campaign.audit(SERVER, "refuse-rerun", failure.clone());
    campaign.put_receipt(campaign.progress.job, Receipt { failure, ..Receipt::default() });
    jobs::discard(campaign);
}
