//! Taking sealed orders back.

use std::collections::BTreeSet;

use daymarch_api::Failure;
use daymarch_api::internal::input::Kind;
use daymarch_api::internal::{IdentifyRequest, Receipt};
use daymarch_api::v1::{Mode, Role, WithdrawOrdersRequest, WithdrawOrdersResponse};
use daymarch_chassis::Retry;
use daymarch_convert::refused;
use daymarch_engine::{Id, Reason, Refusal};
use daymarch_worker::CallerExt;
use tonic::Status;

use super::taking::transcript;
use super::{Desk, Sender};
use crate::filed::Filed;
use crate::roster::subject;
use crate::status;

impl Desk {
    pub async fn withdraw_orders(
        mut self,
        sender: Sender,
        request: WithdrawOrdersRequest,
    ) -> Result<WithdrawOrdersResponse, Status> {
        let sender = sender.for_this_turn();
        let input = match self.repeat(&sender).await? {
            Some(input) => input,
            None => self.withdraw(&sender, request.units).await?,
        };
        let Receipt { turn, dropped, revision, .. } = self.receipt(input).await?.unwrap_or_default();
        Ok(WithdrawOrdersResponse { turn, dropped, revision })
    }

    /// A game master who acts as a faction speaks for all of its seats.
    async fn withdraw(&mut self, sender: &Sender, units: Vec<String>) -> Result<u64, Status> {
        self.expect_open()?;
        if self.charter.mode() != Mode::Sealed {
            let why = "Live orders are played at once, and cannot be withdrawn. `UNIT hold` ends a standing order.";
            return Err(Failure::WrongState.because(why));
        }
        self.spend(sender, 1, 0).await?;
        let (grant, faction) = (&sender.caller.0, Id::new(&sender.caller.0.faction));
        let (earlier, fallen) = self.on_file(vec![self.shelf(&faction)]).await?;
        let subjects = earlier.iter().chain(&fallen).map(|filed| subject(&filed.command)).collect();
        let (units, commanders) = (self.units_meant(sender, units, &subjects).await?, self.roster().commanders());
        let is_meant = |Filed { command, .. }: &Filed| {
            (grant.role() == Role::GameMaster || commanders.of(command) == grant.seat)
                && (units.is_empty() || units.contains(&subject(command)))
        };
        let (withdrawn, kept): (Vec<_>, Vec<_>) = earlier.into_iter().partition(is_meant);
        let (cleared, fallen): (Vec<_>, Vec<_>) = fallen.into_iter().partition(is_meant);
        let (judged, _) = self.judge(kept, Vec::new(), Retry::Limited).await?;
        let (kept, lapsed): (Vec<_>, Vec<_>) = judged.into_iter().partition(Filed::stands);

        let seats = withdrawn.iter().chain(&cleared).map(|filed| commanders.of(&filed.command).to_owned());
        let own = (grant.role() == Role::Player).then(|| grant.seat.clone());
        let seats = Vec::from_iter(BTreeSet::from_iter(seats.chain(own)));
        self.progress.attendance.retain(|seat, _| !seats.contains(seat));
        self.attend(&seats, &[]);
        self.progress.ready.retain(|seat| !seats.contains(seat));
        *self.progress.submissions.entry(grant.faction.clone()).or_default() += 1;
        if grant.role() == Role::GameMaster {
            let commands: Vec<_> = withdrawn.iter().map(|filed| filed.command.clone()).collect();
            self.audit(sender.actor(), "withdraw-orders", transcript(&commands));
        }
        let dropped = withdrawn.iter().chain(&lapsed).map(|filed| filed.verdict.clone()).collect();
        let others = self.fall_for_others(lapsed, &seats);
        self.shelve([faction].into(), kept.into_iter().chain(fallen).chain(others));

        let input = self.record(sender, Kind::Mark("withdraw-orders".into()));
        let (turn, revision) = (self.progress.turn, status::revision(&self.progress, &sender.caller));
        self.put_receipt(input, Receipt { turn, dropped, revision, ..Receipt::default() });
        self.proceed().await.map(|()| input)
    }

    /// The ids of units that the sender commands. A unit that is yet to be formed is known by its orders on file.
    async fn units_meant(
        &self,
        Sender { caller, .. }: &Sender,
        units: Vec<String>,
        on_file: &BTreeSet<Id>,
    ) -> Result<BTreeSet<Id>, Status> {
        let (campaign, head, faction) = (self.reference(), self.progress.head, caller.0.faction.clone());
        let request = IdentifyRequest { campaign, head, faction, units: units.clone(), ..IdentifyRequest::default() };
        let known = self.ask_map(request, Retry::Limited).await?;
        let meant = |unit: &String| {
            let id = known.ids.get(unit).map(|id| Id::new(id)).or_else(|| on_file.get(&Id::new(unit)).cloned());
            let (reason, message) = match id {
                Some(id) if caller.commands(&id) => return Ok(id),
                Some(id) => (Reason::NotYourUnit, format!("{id} is not among this seat's units.")),
                None if known.ambiguous.contains(unit) => {
                    (Reason::AmbiguousName, format!("Several units are named {unit}: use an id."))
                }
                None => (Reason::UnknownUnit, format!("The faction has no unit {unit}.")),
            };
            Err(refused(Refusal::general(reason, message)))
        };
        units.iter().map(meant).collect()
    }
}
