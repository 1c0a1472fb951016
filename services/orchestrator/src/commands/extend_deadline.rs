//! `ExtendDeadline`: more time for orders, or for answers if the turn is waiting for those.

use daymarch_api::time;
use daymarch_api::v1::extend_deadline_request::Extension;
use daymarch_api::v1::{CampaignState, ExtendDeadlineRequest};

use super::{Campaign, Error, Sender};
use crate::campaign::deadline::Deadline;
use crate::campaign::schedule::LONGEST;
use crate::campaign::timing;

pub fn extend(campaign: &mut Campaign, sender: &Sender, req: ExtendDeadlineRequest) -> Result<(), Error> {
    campaign.expect_running()?;
    if campaign.agenda().state() == CampaignState::Review {
        return Err(Error::UnderReview);
    }
    let (now, awaited) = (campaign.now(), campaign.agenda().waits_for());
    let from = awaited.deadline(&campaign.progress).map_or(now, |current| current.due.max(now));
    let until = match req.extension {
        Some(Extension::Until(until)) => Some(time::instant(until)),
        Some(Extension::By(by)) if by.seconds > 0 => from.checked_add(time::length(by)).ok(),
        _ => None,
    };
    let until =
        until.filter(|until| *until > now && until.duration_since(now) <= LONGEST).ok_or(Error::BadExtension)?;
    campaign.release_hold();
    timing::set_deadline(campaign, awaited, Some(Deadline::extended(until, now)));
    campaign.record_audited(sender, "extend", format!("until {until:.0}"));
    Ok(())
}

#[cfg(test)]
mod tests {
    use daymarch_api::v1::Mode;
    use jiff::SignedDuration;

    use super::*;
    use crate::campaign::fixture::{campaign, host};

    #[test]
    fn extensions_add_up_to_a_year_at_most_and_release_a_hold() {
        let mut campaign = campaign(Mode::Sealed);
        campaign.hold("Too many are missing.".into());
        let mut by = |hours| {
            let extension = Some(Extension::By(time::duration(SignedDuration::from_hours(hours))));
            extend(&mut campaign, &host(), ExtendDeadlineRequest { extension, ..Default::default() })
        };
        assert_eq!(
            [by(1), by(2), by(0), by(366 * 24)],
            [Ok(()), Ok(()), Err(Error::BadExtension), Err(Error::BadExtension)]
        );
        assert_eq!(campaign.agenda().deadline().unwrap().as_second(), 3 * 3600);
    }
}
