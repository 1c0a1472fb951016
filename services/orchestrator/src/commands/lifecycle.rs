//! Pausing, resuming, ending, archiving and deleting a campaign.

use std::collections::BTreeMap;

use daymarch_api::internal::Halt;
use daymarch_api::v1::*;
use daymarch_chassis::Retry;

use super::{Campaign, Error, Reply, Sender, Transaction, at_most, once, status};
use crate::campaign::{timing, victory};
use crate::deletion;

pub fn pause(campaign: &mut Campaign, sender: &Sender, _: PauseCampaignRequest) -> Result<(), Error> {
    campaign.expect_running()?;
    campaign.set_halt(Halt::Paused);
    campaign.record_audited(sender, "pause", "");
    Ok(())
}

pub fn resume(campaign: &mut Campaign, sender: &Sender, _: ResumeCampaignRequest) -> Result<(), Error> {
    if campaign.progress.halt() != Halt::Archived {
        campaign.expect_running()?;
    }
    if campaign.progress.halt() != Halt::Unspecified {
        campaign.set_halt(Halt::Unspecified);
        timing::renew_deadlines(campaign);
    }
    campaign.record_audited(sender, "resume", "");
    Ok(())
}

pub async fn end(mut tx: Transaction, sender: Sender, req: EndCampaignRequest) -> Reply<Option<CampaignStatus>> {
    let names = match tx.expect_open() {
        // A campaign whose map is lost can still be ended, with its winners called by their ids.
        Ok(()) => tx.ask_map(tx.judgement(None), Retry::Limited).await.unwrap_or_default().names,
        Err(_) => BTreeMap::new(),
    };
    once(&mut tx, &sender, |campaign| declare_winners(campaign, &sender, req, &names)).await?;
    status(&tx, sender).await
}

fn declare_winners(
    campaign: &mut Campaign,
    sender: &Sender,
    req: EndCampaignRequest,
    names: &BTreeMap<String, String>,
) -> Result<(), Error> {
    campaign.expect_open()?;
    at_most(2000, "A reason", req.because.len())?;
    let mut winners = campaign.roster().factions(&req.winners)?;
    winners.sort();
    winners.dedup();
    let because = if req.because.is_empty() { "The game master has ended it.".into() } else { req.because };
    let has_names = winners.iter().any(|id| names.contains_key(id));
    let winner_names = winners.iter().filter(|_| has_names).map(|id| names.get(id).unwrap_or(id).clone()).collect();
    victory::end(campaign, sender, Ending { turn: campaign.progress.turn - 1, winners, because, winner_names });
    Ok(())
}

pub fn archive(campaign: &mut Campaign, sender: &Sender, _: ArchiveCampaignRequest) -> Result<(), Error> {
    campaign.set_halt(Halt::Archived);
    campaign.record_audited(sender, "archive", "");
    Ok(())
}

pub async fn delete(tx: Transaction, sender: Sender, _: DeleteCampaignRequest) -> Reply<()> {
    tx.repeat(&sender).await?;
    tx.expect_running().err().ok_or(Error::StillRunning)?;
    deletion::delete(tx.cx.clone(), tx.place.clone()).await
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::campaign::fixture::{audited, campaign, host};

    #[test]
    fn an_archived_campaign_can_be_resumed_but_not_paused() {
        let mut campaign = campaign(Mode::Sealed);
        archive(&mut campaign, &host(), Default::default()).unwrap();
        assert_eq!(pause(&mut campaign, &host(), Default::default()), Err(Error::Archived));
        resume(&mut campaign, &host(), Default::default()).unwrap();
        assert_eq!(campaign.agenda().state(), CampaignState::Open);
    }

    #[test]
    fn an_ending_names_each_winner_once_and_is_final() {
        let mut campaign = campaign(Mode::Sealed);
        let winners = ["RED", "blue", "red"].map(String::from).into();
        let names = [("red".into(), "The Marches".into())].into();
        declare_winners(&mut campaign, &host(), EndCampaignRequest { winners, ..Default::default() }, &names).unwrap();
        assert_eq!(campaign.progress.ending.as_ref().unwrap().winner_names, ["blue", "The Marches"]);
        assert_eq!(audited(&campaign), ["end: Won by blue, red. The game master has ended it."]);
        assert_eq!(resume(&mut campaign, &host(), Default::default()), Err(Error::Ended));
    }
}
