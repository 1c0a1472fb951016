//! What a seat adds to the record stays there, so it may add only so much in a turn.

use daymarch_api::internal::Grant;
use daymarch_api::v1::{Mode, Role};
use daymarch_chassis::Caller;
use daymarch_worker::order_quota;
use tonic::Status;

use crate::transaction::Transaction;

/// Sealed orders are sent again whole each time that they change, and only the last are played.
const SEALED_DRAFTS: usize = 10;

/// Counts a command of so many lines and bytes against its seat's quota, or refuses it. Call this before anything is
/// changed. What a turn needs in order to end, such as saying ready, is never counted.
pub async fn spend(tx: &mut Transaction, Caller(grant): &Caller, lines: usize, bytes: usize) -> Result<(), Status> {
    if grant.role() == Role::GameMaster {
        return Ok(());
    }
    let mut spending = tx.progress.spending.get(&grant.seat).copied().unwrap_or_default();
    let drafts = if tx.config.mode() == Mode::Sealed { SEALED_DRAFTS } else { 1 };
    spending.lines += lines.max(bytes / order_quota::LINE_BYTES).max(1) as u64;
    if spending.lines > spending.allowed.max((order_quota::LEAST * drafts) as u64) {
        let now = Caller(Grant { campaign: tx.reference(), head: tx.progress.head, ..grant.clone() });
        let allowed = order_quota::of(&tx.cx.bus, &now).await? * drafts;
        if spending.lines > allowed as u64 {
            return Err(order_quota::exceeded(allowed, "in a turn"));
        }
        spending.allowed = allowed as u64;
    }
    tx.progress.spending.insert(grant.seat.clone(), spending);
    Ok(())
}
