//! Filing sealed orders: a submission replaces the seat's last one, in whole or in part.

use std::collections::{BTreeMap, BTreeSet};

use daymarch_api::internal::input::{Kind, Orders};
use daymarch_api::internal::{CheckRequest, Command, Progress, Receipt, Ruling, Submission};
use daymarch_api::orders::in_sequence;
use daymarch_api::v1::{Outcome, Verdict, order};
use daymarch_chassis::store::{Key, Rows, Writer};
use daymarch_chassis::{Patience, Service, Target};
use daymarch_engine::Id;
use tonic::Status;

use super::{Desk, Sender};
use crate::store::{RECEIPTS, SUBMISSIONS};

/// An order with the verdict that it last had.
#[derive(Clone)]
struct Filed {
    command: Command,
    verdict: Verdict,
}

impl Filed {
    fn stands(&self) -> bool {
        self.verdict.outcome() != Outcome::Refused
    }
}

fn faction(command: &Command) -> Id {
    Id::new(command.order.as_ref().map_or("", |order| &order.faction))
}

/// What an amendment replaces by: the faction, and the unit, or the faction that a stance is toward.
fn subject(command: &Command) -> (Id, Id) {
    let named = command.order.as_ref().map(|order| match &order.kind {
        Some(order::Kind::Stance(stance)) => format!("stance {}", stance.toward),
        _ => order.unit.clone(),
    });
    (faction(command), Id::new(&named.unwrap_or_default()))
}

/// What one submission makes of the orders on file.
struct Filing {
    /// The earlier orders that it keeps, judged again.
    kept: Vec<Filed>,
    new: Vec<Filed>,
    replaced: Vec<Filed>,
}

impl Desk {
    pub(super) async fn file(
        &mut self,
        sender: &Sender,
        orders: Orders,
        progress: Progress,
        patience: Patience,
    ) -> Result<u64, Status> {
        let seats = self.submission_keys(orders.commands.iter().map(faction).collect());
        let earlier = self.on_file(seats.values().cloned().collect()).await?;

        // An order that turns out to be refused replaces nothing, so what it would have replaced comes back.
        let named = |commands: &mut dyn Iterator<Item = &Command>| -> BTreeSet<_> {
            commands
                .map(|command| if orders.amend { subject(command) } else { (faction(command), Id::default()) })
                .collect()
        };
        let all = named(&mut orders.commands.iter());
        let mut filing = self.judge(&earlier, &all, &orders, patience).await?;
        let valid = named(&mut filing.new.iter().filter(|filed| filed.stands()).map(|filed| &filed.command));
        if valid != all {
            let standing = filing.new.iter().filter(|filed| filed.stands()).map(|filed| filed.command.clone());
            let standing = Orders { commands: standing.collect(), refused: Vec::new(), amend: orders.amend };
            let again = self.judge(&earlier, &valid, &standing, patience).await?;
            filing.new.retain(|filed| !filed.stands());
            filing = Filing { new: [filing.new, again.new].concat(), ..again };
        }

        let Filing { kept, new, replaced } = filing;
        let (kept, lapsed): (Vec<_>, Vec<_>) = kept.into_iter().partition(Filed::stands);
        let repeated: BTreeSet<_> = new
            .iter()
            .filter(|filed| filed.stands())
            .map(|filed| (&filed.verdict.faction, &filed.verdict.text))
            .collect();
        let dropped = replaced.into_iter().chain(lapsed).map(|filed| filed.verdict);
        let dropped = dropped.filter(|verdict| !repeated.contains(&(&verdict.faction, &verdict.text))).collect();
        let rulings =
            new.iter().map(|filed| Ruling { ordinal: filed.command.ordinal, verdict: Some(filed.verdict.clone()) });
        let receipt = Receipt {
            turn: progress.turn,
            orders: in_sequence(rulings.chain(orders.refused.clone()).collect()),
            dropped,
        };

        let mut submissions = BTreeMap::<_, Submission>::new();
        for Filed { command, verdict } in kept.into_iter().chain(new).filter(Filed::stands) {
            let submission = submissions.entry(faction(&command)).or_default();
            submission.commands.push(command);
            submission.verdicts.push(verdict);
        }
        let write = move |rows: &mut Writer, input: Key| {
            seats.iter().try_for_each(|(faction, key)| {
                rows.put(&SUBMISSIONS, key, &submissions.remove(faction).unwrap_or_default())
            })?;
            rows.put(&RECEIPTS, &input, &receipt)
        };
        self.record(sender, Kind::File(orders), progress, write).await
    }

    /// Where the submissions of these factions' seats are kept this turn.
    fn submission_keys(&self, factions: BTreeSet<Id>) -> BTreeMap<Id, Key> {
        let seats = self.charter.seats.iter().map(|seat| (Id::new(&seat.faction), seat));
        let key = |seat: &str| self.key().number(self.progress.turn).text(seat).number(0u64);
        seats
            .filter(|(faction, _)| factions.contains(faction))
            .map(|(faction, seat)| (faction, key(&seat.id)))
            .collect()
    }

    async fn on_file(&self, keys: Vec<Key>) -> Result<Vec<Filed>, Status> {
        let read = self.orchestrator.store.read(move |rows| {
            let mut filed = Vec::new();
            for key in keys {
                let Submission { commands, verdicts } = rows.get(&SUBMISSIONS, &key)?.unwrap_or_default();
                filed.extend(commands.into_iter().zip(verdicts).map(|(command, verdict)| Filed { command, verdict }));
            }
            Ok(filed)
        });
        read.await
    }

    /// Has movement check the new orders, after those of the earlier ones that are not `named`.
    async fn judge(
        &self,
        earlier: &[Filed],
        named: &BTreeSet<(Id, Id)>,
        orders: &Orders,
        patience: Patience,
    ) -> Result<Filing, Status> {
        let is_named = |filed: &Filed| {
            named.contains(&(faction(&filed.command), Id::default())) || named.contains(&subject(&filed.command))
        };
        let (replaced, kept): (Vec<_>, Vec<_>) = earlier.iter().cloned().partition(is_named);
        let commands: Vec<_> = kept.iter().map(|filed| &filed.command).chain(&orders.commands).cloned().collect();
        let numbered = (0..).zip(&commands).map(|(ordinal, command)| Command { ordinal, ..command.clone() }).collect();
        let request =
            CheckRequest { campaign: Some(self.campaign.clone()), head: self.progress.head, commands: numbered };
        let checked = self.orchestrator.courier.call(Target::Any(Service::Movement), request, patience).await?;

        let mut judged: Vec<_> = commands
            .into_iter()
            .zip(in_sequence(checked.rulings))
            .map(|(command, verdict)| Filed { command, verdict })
            .collect();
        let new = judged.split_off(kept.len());
        Ok(Filing { kept: judged, new, replaced })
    }
}
