//! Filing sealed orders: a submission replaces the seat's last one, in whole or in part.

use std::collections::{BTreeMap, BTreeSet};

use daymarch_api::internal::input::{Kind, Orders};
use daymarch_api::internal::{Receipt, Ruling, Submission};
use daymarch_api::v1::{Attendance, Mode, ReportMessage, Verdict};
use daymarch_chassis::Retry;
use daymarch_chassis::store::Key;
use daymarch_convert::orders::in_sequence;
use daymarch_engine::Id;
use tonic::Status;

use super::{Desk, Sender};
use crate::filed::{Filed, Scope, on_file};
use crate::roster::{faction, subject};
use crate::store::{self, MESSAGES, SUBMISSIONS};

/// What a faction's report says of orders that a correction has undone.
fn word_of_fall(verdicts: &[&Verdict]) -> String {
    const MOST: usize = 20;
    let lines = verdicts.iter().take(MOST).map(|Verdict { text, message, .. }| format!("\n{text}: {message}"));
    let more = (verdicts.len() > MOST).then(|| format!("\nand {} more.", verdicts.len() - MOST));
    format!("After a correction, these orders can no longer be carried out:{}", String::from_iter(lines.chain(more)))
}

impl Desk {
    pub(super) async fn file(&mut self, sender: &Sender, orders: Orders, patience: Retry) -> Result<u64, Status> {
        let scope = Scope { commanders: self.roster().commanders(), amend: orders.amend };
        let factions: BTreeSet<_> = orders.commands.iter().map(faction).collect();
        let (earlier, fallen) = self.on_file(factions.iter().map(|faction| self.shelf(faction)).collect()).await?;

        let renumbered = self.make_way(&earlier, &scope, &orders.commands, patience).await?;
        let is_renumbered = renumbered.is_some();
        let (earlier, displaced) = renumbered.unwrap_or((earlier, Vec::new()));

        let all = scope.named(&orders.commands);
        let (mut replaced, kept) = scope.part(&earlier, &all);
        let (mut kept, mut new) = self.judge(kept, orders.commands.clone(), patience).await?;
        // An order that turns out to be refused replaces nothing, so what it would have replaced comes back.
        let standing: Vec<_> = new.iter().filter(|filed| filed.stands()).map(|filed| filed.command.clone()).collect();
        let valid = scope.named(&standing);
        if valid != all {
            let again;
            (replaced, kept) = scope.part(&earlier, &valid);
            (kept, again) = self.judge(kept, standing, patience).await?;
            new.retain(|filed| !filed.stands());
            new.extend(again);
        }

        let (kept, lapsed): (Vec<_>, Vec<_>) = kept.into_iter().chain(displaced).partition(Filed::stands);
        if is_renumbered {
            let warning = "Earlier builds now have other ids, since units are numbered by their builds' text. The orders on file have followed them.";
            new.iter_mut().filter(|filed| filed.builds()).for_each(|filed| filed.verdict.warnings.push(warning.into()));
        }
        let repeated =
            new.iter().filter(|filed| filed.stands()).map(|filed| (&filed.verdict.faction, &filed.verdict.text));
        let repeated: BTreeSet<_> = repeated.collect();
        let dropped = replaced.iter().chain(&lapsed).map(|filed| &filed.verdict);
        let dropped =
            dropped.filter(|verdict| !repeated.contains(&(&verdict.faction, &verdict.text))).cloned().collect();
        let rulings =
            new.iter().map(|filed| Ruling { ordinal: filed.command.ordinal, verdict: Some(filed.verdict.clone()) });
        let verdicts = in_sequence(rulings.chain(orders.refused.clone()).collect());

        self.attend(&orders.seats, &verdicts);
        let (others, (_, fallen)) = (self.fall_for_others(lapsed, &orders.seats), scope.part(&fallen, &valid));
        self.shelve(factions, kept.into_iter().chain(new).filter(Filed::stands).chain(fallen).chain(others));
        let receipt = Receipt {
            turn: self.progress.turn,
            orders: verdicts,
            dropped,
            revision: orders.revision,
            ..Receipt::default()
        };
        let input = self.record(sender, Kind::File(orders));
        self.put_receipt(input, receipt);
        Ok(input)
    }

    /// Has the orders on file checked again once an input's change of the world is complete.
    pub(super) fn doubt_orders(&mut self, input: u64) {
        if self.charter.mode() == Mode::Sealed && self.progress.unchecked == 0 {
            self.progress.unchecked = input;
        }
    }

    /// Those that fall are added to that input's receipt, and to their factions' reports.
    pub(super) async fn check_again(&mut self) -> Result<(), Status> {
        let input = std::mem::take(&mut self.progress.unchecked);
        let (earlier, fallen_before) = self.on_file(vec![self.key().number(self.progress.turn)]).await?;
        let (earlier, displaced) = self.follow_rerun(earlier).await?;
        let (judged, _) = self.judge(earlier, Vec::new(), Retry::Endless).await?;
        let (kept, lapsed): (Vec<_>, Vec<_>) = judged.into_iter().chain(displaced).partition(Filed::stands);
        let fallen = self.fall_for_others(lapsed, &[]);
        let dropped: Vec<_> = fallen.iter().map(|filed| filed.verdict.clone()).collect();
        let mut by_faction = BTreeMap::<_, Vec<_>>::new();
        dropped.iter().for_each(|verdict| by_faction.entry(&verdict.faction).or_default().push(verdict));
        for (faction, verdicts) in by_faction {
            let (faction, turn) = (self.roster().faction(faction)?.to_owned(), self.progress.turn);
            let key = store::of_faction(&self.campaign.id, turn, &faction).number(input);
            self.put(MESSAGES, key, ReportMessage { turn, text: word_of_fall(&verdicts) });
            *self.progress.submissions.entry(faction).or_default() += 1;
        }
        self.put_receipt(input, Receipt { dropped, ..self.receipt(input).await?.unwrap_or_default() });
        self.shelve(BTreeSet::new(), kept.into_iter().chain(fallen_before).chain(fallen));
        Ok(())
    }

    /// Of orders that have lapsed, gives those whose seats were not `told` in an answer, and puts those seats in error.
    pub(super) fn fall_for_others(&mut self, mut lapsed: Vec<Filed>, told: &[String]) -> Vec<Filed> {
        let commanders = self.roster().commanders();
        lapsed.retain(|filed| !told.iter().any(|seat| seat == commanders.of(&filed.command)));
        let seats: BTreeSet<_> = lapsed.iter().map(|filed| commanders.of(&filed.command).to_owned()).collect();
        self.progress.ready.retain(|seat| !seats.contains(seat));
        self.progress.attendance.extend(seats.into_iter().map(|seat| (seat, Attendance::InError.into())));
        lapsed
    }

    /// What a faction's orders on file are about.
    pub(super) async fn subjects_on_file(&self, faction: &str) -> Result<BTreeSet<Id>, Status> {
        let (filed, _) = self.on_file(vec![self.shelf(&Id::new(faction))]).await?;
        Ok(filed.iter().map(|filed| subject(&filed.command)).collect())
    }

    pub(super) fn shelf(&self, faction: &Id) -> Key {
        store::of_faction(&self.campaign.id, self.progress.turn, faction.as_str()).number(0u64)
    }

    /// Replaces the submissions of these factions, and of the orders'. Orders that have fallen must come last.
    pub(super) fn shelve(&mut self, factions: BTreeSet<Id>, orders: impl IntoIterator<Item = Filed>) {
        let mut submissions: BTreeMap<_, _> =
            factions.into_iter().map(|faction| (faction, Submission::default())).collect();
        for filed in orders {
            let Submission { commands, fallen, verdicts } = submissions.entry(faction(&filed.command)).or_default();
            if filed.stands() { commands } else { fallen }.push(filed.command);
            verdicts.push(filed.verdict);
        }
        for (faction, submission) in submissions {
            self.put(SUBMISSIONS, self.shelf(&faction), submission);
        }
    }

    /// The orders that stand, and those that have fallen.
    pub(super) async fn on_file(&self, prefixes: Vec<Key>) -> Result<(Vec<Filed>, Vec<Filed>), Status> {
        self.read(move |rows, _| Ok(on_file(rows, prefixes)?.into_iter().partition(Filed::stands))).await
    }
}
