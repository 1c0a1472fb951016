//! The sealed orders on file. A submission replaces the seat's last one, in whole or in part.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};

use daymarch_api::internal::input::{Kind, Orders};
use daymarch_api::internal::{Command, Receipt, Ruling, Submission};
use daymarch_api::v1::{Attendance, Mode, Outcome, Verdict};
use daymarch_convert::orders::in_sequence;
use daymarch_engine::Id;

use super::orders::{faction, is_build, subject};
use super::roster::Commanders;
use super::{Campaign, Change, Sender, seats};
use crate::error::Error;

/// An order with the verdict that it last had.
#[derive(Clone)]
pub struct Filed {
    pub command: Command,
    pub verdict: Verdict,
}

impl Filed {
    pub fn stands(&self) -> bool {
        self.verdict.outcome() != Outcome::Refused
    }

    pub fn builds(&self) -> bool {
        is_build(&self.command)
    }
}

/// The orders that stand, and those that no longer do.
pub type OnFile = (Vec<Filed>, Vec<Filed>);

/// Orders with the verdicts that a check has just given them.
#[derive(Default)]
pub struct Checked {
    /// Those on file that still stand.
    pub kept: Vec<Filed>,
    /// Those on file that no longer do.
    pub lapsed: Vec<Filed>,
    /// Those submitted, refused or not.
    pub new: Vec<Filed>,
    /// Those on file that the new ones replace.
    pub replaced: Vec<Filed>,
    /// Those that had lapsed before, and are still shown to their seats.
    pub fallen: Vec<Filed>,
}

/// What new orders replace: all of their seat's, or in an amendment those about the same thing.
pub struct Scope {
    pub commanders: Commanders,
    pub amend: bool,
}

type Named<'s> = BTreeSet<(&'s str, Option<Id>)>;

impl Scope {
    fn of(&self, command: &Command) -> (&str, Option<Id>) {
        (self.commanders.of(command), self.amend.then(|| subject(command)))
    }

    pub fn named<'c>(&self, commands: impl IntoIterator<Item = &'c Command>) -> Named<'_> {
        // Inserting is quicker than sorting them all, since most have the same scope.
        let mut named = Named::new();
        named.extend(commands.into_iter().map(|command| self.of(command)));
        named
    }

    /// The orders that are replaced, and those that are kept.
    pub fn partition(&self, earlier: &[Filed], named: &Named<'_>) -> (Vec<Filed>, Vec<Filed>) {
        earlier.iter().cloned().partition(|filed| named.contains(&self.of(&filed.command)))
    }
}

/// The verdicts of the `old` orders that are not among the `new` ones that stand.
fn unrepeated<'f>(old: impl Iterator<Item = &'f Filed>, new: &'f [Filed]) -> Vec<Verdict> {
    let gist = |filed: &'f Filed| (&filed.verdict.faction, &filed.verdict.text);
    // A turn's first submission has no old ones.
    let repeated = LazyCell::new(|| new.iter().filter(|filed| filed.stands()).map(gist).collect::<BTreeSet<_>>());
    old.filter(|filed| !repeated.contains(&gist(filed))).map(|filed| filed.verdict.clone()).collect()
}

/// Records a submission that has been checked.
pub fn file(campaign: &mut Campaign, sender: &Sender, orders: Orders, checked: Checked) -> u64 {
    let Checked { kept, lapsed, new, replaced, fallen } = checked;
    let dropped = unrepeated(replaced.iter().chain(&lapsed), &new);
    let rulings = new.iter().map(|one| Ruling { ordinal: one.command.ordinal, verdict: Some(one.verdict.clone()) });
    let verdicts = in_sequence(rulings.chain(orders.refused.clone()).collect());

    seats::attend(campaign, &orders.seats, &verdicts);
    let others = flag_lapsed(campaign, lapsed, &orders.seats);
    let factions = orders.commands.iter().map(faction).collect();
    replace(campaign, factions, kept.into_iter().chain(new).filter(Filed::stands).chain(fallen).chain(others));
    let (turn, revision) = (campaign.progress.turn, orders.revision);
    let input = campaign.record(sender, Kind::File(orders));
    campaign.put_receipt(input, Receipt { turn, orders: verdicts, dropped, revision, ..Receipt::default() });
    input
}

/// Has the orders on file checked again once an input's change of the world is complete.
pub fn request_recheck(campaign: &mut Campaign, input: u64) {
    if campaign.config.mode() == Mode::Sealed && campaign.progress.unchecked == 0 {
        campaign.progress.unchecked = input;
    }
}

/// Adds the orders that have lapsed to that input's `receipt`, and to their factions' reports.
pub fn finish_recheck(campaign: &mut Campaign, checked: Checked, receipt: Receipt) -> Result<(), Error> {
    const MOST: usize = 20;
    let input = std::mem::take(&mut campaign.progress.unchecked);
    campaign.progress.replaced = None;
    let lapsed = flag_lapsed(campaign, checked.lapsed, &[]);
    let dropped: Vec<_> = lapsed.iter().map(|filed| filed.verdict.clone()).collect();
    let mut by_faction = BTreeMap::<_, Vec<_>>::new();
    dropped.iter().for_each(|verdict| by_faction.entry(&verdict.faction).or_default().push(verdict));
    for (faction, verdicts) in by_faction {
        let mut text = String::from("After a correction, these orders can no longer be carried out:");
        text.extend(verdicts.iter().take(MOST).map(|Verdict { text, message, .. }| format!("\n{text}: {message}")));
        text.extend((verdicts.len() > MOST).then(|| format!("\nand {} more.", verdicts.len() - MOST)));
        let faction = campaign.roster().faction(faction)?.to_owned();
        *campaign.progress.submissions.entry(faction.clone()).or_default() += 1;
        campaign.tell(vec![faction], input, &text);
    }
    campaign.put_receipt(input, Receipt { dropped, ..receipt });
    replace(campaign, BTreeSet::new(), checked.kept.into_iter().chain(checked.fallen).chain(lapsed));
    Ok(())
}

/// Returns the lapsed orders whose seats are not `told` in a response, and marks those seats as in error.
pub fn flag_lapsed(campaign: &mut Campaign, mut lapsed: Vec<Filed>, told: &[String]) -> Vec<Filed> {
    let commanders = campaign.roster().commanders_of(lapsed.iter().map(|filed| &filed.command));
    lapsed.retain(|filed| !told.iter().any(|seat| seat == commanders.of(&filed.command)));
    let seats: BTreeSet<_> = lapsed.iter().map(|filed| commanders.of(&filed.command).to_owned()).collect();
    campaign.progress.ready.retain(|seat| !seats.contains(seat));
    campaign.progress.attendance.extend(seats.into_iter().map(|seat| (seat, Attendance::InError.into())));
    lapsed
}

/// Replaces what is on file for these factions, and for those of the orders. Orders that have fallen must come last.
pub fn replace(campaign: &mut Campaign, factions: BTreeSet<Id>, orders: impl IntoIterator<Item = Filed>) {
    let mut submissions: BTreeMap<_, _> = factions.into_iter().map(|id| (id, Submission::default())).collect();
    for filed in orders {
        let Submission { commands, fallen, verdicts } = submissions.entry(faction(&filed.command)).or_default();
        if filed.stands() { commands } else { fallen }.push(filed.command);
        verdicts.push(filed.verdict);
    }
    for (faction, submission) in submissions {
        campaign.changes.push(Change::Submission { turn: campaign.progress.turn, faction, input: 0, submission });
    }
}
