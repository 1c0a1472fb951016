//! Having movement judge sealed orders, so that each stays with the unit that it was given to.

use daymarch_api::internal::{CheckRequest, Command, CompareRequest};
use daymarch_api::v1::Verdict;
use daymarch_chassis::store::{Key, Rows};
use daymarch_chassis::{Retry, Service, Target};
use daymarch_convert::orders::in_sequence;
use tonic::Status;

use super::Desk;
use crate::filed::{Filed, Scope};
use crate::renumbering::{Renumbering, is_build, names_a_build};
use crate::script::numbered;
use crate::store::TURNS;

fn verdicts(orders: &[Filed]) -> impl Iterator<Item = &Verdict> {
    orders.iter().map(|filed| &filed.verdict)
}

impl Desk {
    /// Has movement check new orders after those that are kept, and gives both with their verdicts.
    pub(super) async fn judge(
        &self,
        kept: Vec<Filed>,
        new: Vec<Command>,
        patience: Retry,
    ) -> Result<(Vec<Filed>, Vec<Filed>), Status> {
        let before = if kept.iter().any(Filed::builds) { kept.clone() } else { Vec::new() };
        let (kept, new) = self.check(kept, new, patience).await?;
        let Some(renumbering) = Renumbering::between(verdicts(&before), verdicts(&kept)) else {
            return Ok((kept, new));
        };
        let (kept, lapsed) = renumbering.follow(before);
        let (kept, new) = self.check(kept, new.into_iter().map(|filed| filed.command).collect(), patience).await?;
        Ok(([kept, lapsed].concat(), new))
    }

    /// The orders on file once an amendment's builds are among them, and those that fall by that. This comes first,
    /// since the amendment's other orders name units by the ids that they then have.
    pub(super) async fn make_way(
        &self,
        earlier: &[Filed],
        scope: &Scope,
        commands: &[Command],
        patience: Retry,
    ) -> Result<Option<(Vec<Filed>, Vec<Filed>)>, Status> {
        let mut builds: Vec<_> = commands.iter().filter(|command| is_build(command)).cloned().collect();
        // The second time is without those that are refused, which replace nothing.
        for _ in 0..2 {
            if !scope.amend || builds.is_empty() || !earlier.iter().any(Filed::builds) {
                break;
            }
            let (replaced, kept) = scope.part(earlier, &scope.named(&builds));
            let (kept, new) = self.judge(kept, builds, patience).await?;
            if new.iter().all(Filed::stands) {
                let is_renumbered = Renumbering::between(verdicts(earlier), verdicts(&kept)).is_some();
                let (kept, lapsed): (Vec<_>, Vec<_>) = kept.into_iter().partition(Filed::stands);
                return Ok(is_renumbered.then(|| ([kept, replaced].concat(), lapsed)));
            }
            builds = new.into_iter().filter(Filed::stands).map(|filed| filed.command).collect();
        }
        Ok(None)
    }

    /// Has orders follow the units that a re-run of the last turn has built under other ids.
    pub(super) async fn follow_rerun(&mut self, orders: Vec<Filed>) -> Result<(Vec<Filed>, Vec<Filed>), Status> {
        let (replaced, turn) = (self.progress.replaced.take(), self.progress.turn - 1);
        let Some(replaced) = replaced.filter(|_| orders.iter().any(|filed| names_a_build(&filed.command, turn))) else {
            return Ok((orders, Vec::new()));
        };
        let since = self.read(move |rows, id| rows.need(&TURNS, &Key::of(id).number(turn))).await?.before_end;
        let run = |after| CompareRequest { campaign: self.reference(), before: after, after, since: Some(since) };
        let before = self.ask_map(run(replaced), Retry::Endless).await?.orders;
        let after = self.ask_map(run(self.progress.head), Retry::Endless).await?.orders;
        Ok(match Renumbering::between(&before, &after) {
            Some(renumbering) => renumbering.follow(orders),
            None => (orders, Vec::new()),
        })
    }

    async fn check(
        &self,
        kept: Vec<Filed>,
        new: Vec<Command>,
        patience: Retry,
    ) -> Result<(Vec<Filed>, Vec<Filed>), Status> {
        let (count, commands) =
            (kept.len(), kept.into_iter().map(|filed| filed.command).chain(new).collect::<Vec<_>>());
        let request =
            CheckRequest { campaign: self.reference(), head: self.progress.head, commands: numbered(commands.clone()) };
        let checked = self.orchestrator.bus.call(Target::Any(Service::Movement), request, patience).await?;

        let judged =
            commands.into_iter().zip(in_sequence(checked.rulings)).map(|(command, verdict)| Filed { command, verdict });
        let mut kept: Vec<_> = judged.collect();
        let new = kept.split_off(count);
        Ok((kept, new))
    }
}
