//! A turn that is played but not published: the game master looks at it, and publishes or discards it.

use daymarch_api::internal::Receipt;
use daymarch_api::internal::input::Kind;
use daymarch_api::v1::*;
use daymarch_chassis::Retry;

use super::{Campaign, Error, Reply, Sender, Transaction, once, status};
use crate::campaign::{jobs, petitions, timing};

pub async fn review(tx: Transaction) -> Reply<ReviewTurnResponse> {
    let (draft, head) = (jobs::draft(&tx)?, tx.progress.head);
    let since = tx.rerun(tx.progress.job).await?.map_or(head, |rerun| rerun.parent);
    let review = tx.compare(head, draft.sequence, Some(since), Retry::Limited).await?;
    let open_petitions = petitions::count_open(&tx.progress, "");
    Ok(ReviewTurnResponse { turn: tx.progress.job_turn, hash: draft.hash, open_petitions, ..review })
}

pub async fn publish(mut tx: Transaction, sender: Sender, _: PublishTurnRequest) -> Reply<PublishTurnResponse> {
    let input = once(&mut tx, &sender, |campaign| approve(campaign, &sender)).await?;
    let Receipt { turn, entry, .. } = tx.receipt(input).await?;
    Ok(PublishTurnResponse { turn, hash: entry.unwrap_or_default().hash, state: tx.agenda().state().into() })
}

/// Approves the draft. A duty then publishes it.
fn approve(campaign: &mut Campaign, sender: &Sender) -> Result<(), Error> {
    campaign.expect_running()?;
    let (entry, turn) = (Some(jobs::draft(campaign)?), campaign.progress.job_turn);
    let input = campaign.record_audited(sender, "publish", format!("turn {turn}"));
    campaign.put_receipt(input, Receipt { turn, entry, ..Receipt::default() });
    campaign.progress.draft.iter_mut().for_each(|draft| draft.approved = true);
    Ok(())
}

pub async fn discard(mut tx: Transaction, sender: Sender, _: DiscardTurnRequest) -> Reply<DiscardTurnResponse> {
    let job = if tx.progress.job == 0 { None } else { tx.input(tx.progress.job).await? };
    once(&mut tx, &sender, |campaign| discard_job(campaign, &sender, job)).await?;
    Ok(DiscardTurnResponse { status: status(&tx, sender).await? })
}

fn discard_job(campaign: &mut Campaign, sender: &Sender, pending: Option<Kind>) -> Result<(), Error> {
    campaign.expect_running()?;
    if matches!(pending, None | Some(Kind::Play(_))) {
        return Err(Error::NothingToDiscard);
    }
    campaign.record_audited(sender, "discard", format!("turn {}", campaign.progress.job_turn));
    jobs::discard(campaign);
    timing::renew_deadlines(campaign);
    Ok(())
}

#[cfg(test)]
mod tests {
    use daymarch_api::internal::Draft;

    use super::*;
    use crate::campaign::agenda::Duty;
    use crate::campaign::fixture::{campaign, host};

    fn under_review() -> Campaign {
        let mut campaign = campaign(Mode::Sealed);
        jobs::begin_turn_end(&mut campaign);
        campaign.progress.draft = Some(Draft { entry: Some(Default::default()), approved: false });
        campaign
    }

    #[test]
    fn only_a_draft_can_be_published() {
        assert_eq!(approve(&mut campaign(Mode::Sealed), &host()), Err(Error::NoDraft));
        let mut campaign = under_review();
        approve(&mut campaign, &host()).unwrap();
        assert_eq!(campaign.agenda().duty(campaign.now()), Some(Duty::Publish));
    }

    #[test]
    fn a_discarded_turn_is_paused_and_live_orders_cannot_be_discarded() {
        let mut campaign = under_review();
        assert_eq!(
            discard_job(&mut campaign, &host(), Some(Kind::Play(Default::default()))),
            Err(Error::NothingToDiscard)
        );
        discard_job(&mut campaign, &host(), Some(Kind::Resolve(Default::default()))).unwrap();
        assert_eq!((campaign.agenda().state(), campaign.progress.job), (CampaignState::Paused, 0));
    }
}
