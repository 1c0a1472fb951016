//! What a seat adds to the record stays there, so it may add only so much in a turn.

use daymarch_api::internal::Grant;
use daymarch_api::v1::{Mode, Role};
use daymarch_chassis::Caller;
use daymarch_worker::order_quota;
use tonic::Status;

use super::{Desk, Sender};

/// Sealed orders are sent again whole each time that they change, and only the last are played.
const SEALED_DRAFTS: usize = 10;

impl Desk {
    /// Counts a change of so many lines and bytes against its seat's allowance, or refuses it. Call this before
    /// anything is staged. What a turn needs in order to end, such as saying ready, is never counted.
    pub(super) async fn spend(
        &mut self,
        Sender { caller, .. }: &Sender,
        lines: usize,
        bytes: usize,
    ) -> Result<(), Status> {
        if caller.0.role() == Role::GameMaster {
            return Ok(());
        }
        let mut spending = self.progress.spending.get(&caller.0.seat).copied().unwrap_or_default();
        let drafts = if self.charter.mode() == Mode::Sealed { SEALED_DRAFTS } else { 1 };
        spending.lines += lines.max(bytes / order_quota::LINE_BYTES).max(1) as u64;
        if spending.lines > spending.allowed.max((order_quota::LEAST * drafts) as u64) {
            let now = Caller(Grant { campaign: self.reference(), head: self.progress.head, ..caller.0.clone() });
            let allowed = order_quota::of(&self.orchestrator.bus, &now).await? * drafts;
            if spending.lines > allowed as u64 {
                return Err(order_quota::exceeded(allowed, "in a turn"));
            }
            spending.allowed = allowed as u64;
        }
        self.progress.spending.insert(caller.0.seat.clone(), spending);
        Ok(())
    }
}
