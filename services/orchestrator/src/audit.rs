//! The audit log: who has done what to a campaign. It is only appended to.

use daymarch_api::internal::Count;
use daymarch_api::time;
use daymarch_api::v1::AuditEntry;
use daymarch_chassis::store::{Key, Rows, Writer};
use jiff::Timestamp;
use tonic::Status;

use crate::store::{AUDIT, AUDIT_LENGTH};

/// The actor of what happens by itself.
pub const SERVER: &str = "server";
/// A longer detail is cut. The input itself is kept whole, and is in the export.
const LONGEST_DETAIL: usize = 64 << 10;

pub fn entry(now: Timestamp, turn: u32, actor: &str, action: &str, mut detail: String) -> AuditEntry {
    if detail.len() > LONGEST_DETAIL {
        detail.truncate(detail.floor_char_boundary(LONGEST_DETAIL));
        detail.push('…');
    }
    AuditEntry { number: 0, time: Some(time::stamp(now)), turn, actor: actor.into(), action: action.into(), detail }
}

pub fn append(rows: &mut Writer, campaign: &str, entry: AuditEntry) -> Result<(), Status> {
    let key = Key::of(campaign);
    let number = rows.get(&AUDIT_LENGTH, &key)?.unwrap_or_default().number + 1;
    rows.put(&AUDIT_LENGTH, &key, &Count { number })?;
    rows.put(&AUDIT, &key.number(number), &AuditEntry { number, ..entry })
}
