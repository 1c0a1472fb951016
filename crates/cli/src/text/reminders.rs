//! What waits for the caller: unread letters, and petitions that have no ruling.

use daymarch_api::v1::CampaignStatus;

use super::counted;

/// A reminder, if there are any.
pub fn open_petitions(open: u32) -> Option<String> {
    let verb = if open == 1 { "waits" } else { "wait" };
    (open > 0).then(|| format!("{} {verb} for a ruling: see `daymarch petitions`.", counted(open as usize, "petition")))
}

/// What waits for the caller, for a status.
pub(super) fn waiting(status: &CampaignStatus) -> Vec<String> {
    let unread = status.mailbox.as_ref().map(|mailbox| mailbox.unread as usize).filter(|unread| *unread > 0);
    let unread =
        unread.map(|unread| format!("You have {}: see `daymarch letter read`.", counted(unread, "unread letter")));
    unread.into_iter().chain(open_petitions(status.open_petitions)).collect()
}
