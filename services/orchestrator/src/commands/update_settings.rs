//! `UpdateCampaign`: new settings, and the deadlines that follow from them.

use daymarch_api::v1::{Settings, UpdateCampaignRequest, UpdateCampaignResponse};
use daymarch_chassis::Retry;

use super::{Campaign, Reply, Sender, Transaction, duties, status};
use crate::campaign::deadline::Awaited;
use crate::campaign::{settings, timing};

pub async fn handle(mut tx: Transaction, sender: Sender, req: UpdateCampaignRequest) -> Reply<UpdateCampaignResponse> {
    if tx.repeat(&sender).await?.is_none() {
        tx.expect_running()?;
        let given = req.settings.unwrap_or_default();
        settings::check(&given)?;
        let new = settings::changed(tx.config.settings.clone().unwrap_or_default(), given.clone(), &req.reset)?;
        if let Some(victory) = &given.victory {
            // The map refuses places that it does not have.
            tx.ask_map(tx.judgement(Some(victory.clone())), Retry::Limited).await?;
        }
        update(&mut tx, &sender, new, settings::describe(&given, &req.reset));
        duties::commit_and_run(&mut tx).await?;
    }
    Ok(UpdateCampaignResponse { status: status(&tx, sender).await? })
}

fn update(campaign: &mut Campaign, sender: &Sender, new: Settings, description: String) {
    let input = campaign.record_audited(sender, "settings", description);
    let old = campaign.config.settings.replace(new.clone()).unwrap_or_default();
    match (old.open_letters(), new.open_letters()) {
        (false, true) => {
            campaign.tell(Vec::new(), input, "The game master can read the letters that are written from now on.")
        }
        (true, false) => {
            campaign.tell(Vec::new(), input, "The game master cannot read the letters that are written from now on.")
        }
        _ => {}
    }
    let is_rescheduled = new.schedule() != old.schedule();
    if is_rescheduled {
        timing::start_schedule(campaign);
    } else if new.reminder != old.reminder {
        timing::set_reminder(campaign);
    }
    let players_are_asked = campaign.progress.questions.iter().any(|question| !question.faction.is_empty());
    if players_are_asked && (is_rescheduled || new.answer_within != old.answer_within) {
        timing::reschedule(campaign, Awaited::Answers, campaign.settings().deadline(Awaited::Answers, campaign.now()));
    }
}

#[cfg(test)]
mod tests {
    use daymarch_api::v1::Mode;
    use jiff::Timestamp;

    use super::*;
    use crate::campaign::fixture::{campaign, host};

    #[test]
    fn only_a_new_schedule_moves_the_deadline() {
        let mut campaign = campaign(Mode::Sealed);
        let mut deadline_after = |second, schedule: &str| {
            campaign.clock.set(Timestamp::from_second(second).unwrap());
            update(
                &mut campaign,
                &host(),
                Settings { schedule: Some(schedule.into()), ..Default::default() },
                "".into(),
            );
            campaign.agenda().deadline().map(Timestamp::as_second)
        };
        assert_eq!(deadline_after(0, "every 1h"), Some(3600));
        assert_eq!(deadline_after(10, "every 1h"), Some(3600));
        assert_eq!(deadline_after(20, "every 2h"), Some(7220));
        assert_eq!(deadline_after(30, ""), None);
    }
}
