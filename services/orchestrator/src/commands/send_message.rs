//! `SendMessage`: the game master writes to factions, in their next reports.

use daymarch_api::internal::{Halt, Receipt};
use daymarch_api::v1::{ReportMessage, SendMessageRequest, SendMessageResponse};

use super::{Campaign, Error, Reply, Sender, Transaction};

const LONGEST: usize = 16 << 10;

pub async fn handle(mut tx: Transaction, sender: Sender, req: SendMessageRequest) -> Reply<SendMessageResponse> {
    let turn = match tx.repeat(&sender).await? {
        Some(input) => tx.receipt(input).await?.turn,
        None => {
            let turn = send(&mut tx, &sender, &req.factions, &req.text)?;
            tx.commit().await.map(|()| turn)?
        }
    };
    Ok(SendMessageResponse { message: Some(ReportMessage { turn, text: req.text, petition: None }) })
}

/// With no factions named, it goes to all. Returns the turn whose report has it.
fn send(campaign: &mut Campaign, sender: &Sender, factions: &[String], text: &str) -> Result<u32, Error> {
    if campaign.progress.halt() == Halt::Archived {
        return Err(Error::Archived);
    }
    if text.trim().is_empty() || text.len() > LONGEST {
        return Err(Error::BadMessage { most: LONGEST });
    }
    let to = campaign.roster().factions(factions)?;
    let whom = if to.is_empty() { "everyone".into() } else { to.join(", ") };
    let input = campaign.record_audited(sender, "message", format!("To {whom}: {text}"));
    let turn = campaign.report_turn();
    campaign.put_receipt(input, Receipt { turn, ..Receipt::default() });
    campaign.tell(to, input, text);
    Ok(turn)
}

#[cfg(test)]
mod tests {
    use daymarch_api::v1::{Ending, Mode};

    use super::*;
    use crate::campaign::Change;
    use crate::campaign::fixture::{campaign, host};

    #[test]
    fn a_message_to_no_faction_goes_to_each() {
        let mut campaign = campaign(Mode::Sealed);
        assert_eq!(send(&mut campaign, &host(), &[], " "), Err(Error::BadMessage { most: 16_384 }));
        assert_eq!(send(&mut campaign, &host(), &[], "Rain."), Ok(1));
        assert_eq!(campaign.changes.iter().filter(|change| matches!(change, Change::Message { .. })).count(), 2);
    }

    #[test]
    fn after_the_end_it_goes_in_the_last_report() {
        let mut campaign = campaign(Mode::Sealed);
        (campaign.progress.turn, campaign.progress.ending) = (5, Some(Ending::default()));
        assert_eq!(send(&mut campaign, &host(), &["red".into()], "Well played."), Ok(4));
    }
}
