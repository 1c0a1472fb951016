//! The game master's side of a petition: `RollForPetition` and `RuleOnPetition`.

use daymarch_api::internal::{Halt, Receipt};
use daymarch_api::v1::*;
use daymarch_chassis::Retry;

use super::petitions::find;
use super::{Campaign, Error, Reply, Sender, Transaction, at_most, corrections, duties};
use crate::campaign::notification::Notification;
use crate::campaign::rolls::{self, Notation};
use crate::campaign::{Change, petitions, seats};

const LONGEST: usize = 16 << 10;

pub async fn roll(mut tx: Transaction, sender: Sender, req: RollForPetitionRequest) -> Reply<RollForPetitionResponse> {
    if tx.repeat(&sender).await?.is_none() {
        let mut petition = open(&tx, &sender, &req.petition).await?;
        rolls::roll(&mut tx, &sender, &mut petition, &req.dice.parse::<Notation>()?)?;
        tx.record_action(&sender, "roll");
        petitions::update(&mut tx, petition);
        tx.commit().await?;
    }
    Ok(RollForPetitionResponse { petition: Some(find(&tx, &sender, &req.petition).await?) })
}

pub async fn rule(mut tx: Transaction, sender: Sender, req: RuleOnPetitionRequest) -> Reply<RuleOnPetitionResponse> {
    let input = match tx.repeat(&sender).await? {
        Some(input) => input,
        None => {
            let mut petition = open(&tx, &sender, &req.petition).await?;
            if req.text.trim().is_empty() {
                return Err(Error::NoText { what: "A ruling" }.into());
            }
            at_most(LONGEST, "A ruling", req.text.len())?;
            let dice = (!req.dice.is_empty()).then(|| req.dice.parse::<Notation>()).transpose()?;

            let (mut edit, mut edits, mut defects) = (None, Vec::new(), Vec::new());
            if let Some(file) = req.edits {
                tx.expect_open()?;
                let (correction, charge) = corrections::read(&tx, &sender, file, false).await?;
                let tried = tx.ask_map(tx.trial(correction.clone()), Retry::Limited).await?;
                edit = (!tried.summary.is_empty()).then_some((correction, charge));
                (edits, defects) = (tried.summary, tried.defects);
            }
            if req.validate_only || !defects.is_empty() {
                return Ok(RuleOnPetitionResponse { petition: Some(petition), edits, defects, ..Default::default() });
            }

            if let Some(dice) = dice {
                rolls::roll(&mut tx, &sender, &mut petition, &dice)?;
            }
            let petition = Petition { ruling: req.text, edits: edits.clone(), ..petition };
            let input = match edit {
                None => answer(&mut tx, &sender, petition),
                // The request is known by its last input, which is then the edits'.
                Some((correction, _charge)) => {
                    answer(&mut tx, &Sender::of(sender.caller.clone()), petition);
                    corrections::begin_edit(&mut tx, &sender, correction, &edits)
                }
            };
            duties::commit_and_run(&mut tx).await.map(|()| input)?
        }
    };
    let Receipt { summary: edits, dropped, .. } = tx.receipt(input).await?;
    let (petition, seats) = (Some(find(&tx, &sender, &req.petition).await?), seats::issue_tokens(&mut tx, input));
    if !seats.is_empty() {
        tx.commit().await?;
    }
    Ok(RuleOnPetitionResponse { petition, edits, seats, defects: Vec::new(), dropped })
}

/// One can be ruled on after the end too, so that none need be left without an answer.
async fn open(tx: &Transaction, sender: &Sender, id: &str) -> Reply<Petition> {
    if tx.progress.halt() == Halt::Archived {
        return Err(Error::Archived.into());
    }
    let petition = find(tx, sender, id).await?;
    Ok(petitions::expect_open(&petition).map(|()| petition)?)
}

/// Closes a petition with its ruling, which goes to its faction as a message, and into the game master's report. Returns the input.
fn answer(campaign: &mut Campaign, sender: &Sender, mut petition: Petition) -> u64 {
    // Everyone can read the audit log after the end, so it has neither text.
    let input = campaign.record_audited(sender, "ruling", &petition.id);
    let (faction, turn) = (petition.faction.clone(), campaign.report_turn());
    petition.set_state(PetitionState::Ruled);
    petition.ruled_in = turn;
    for (faction, shown) in
        [(faction.clone(), petitions::for_faction(petition.clone())), (String::new(), petition.clone())]
    {
        let message = ReportMessage { turn, text: petition.ruling.clone(), petition: Some(shown) };
        campaign.changes.push(Change::Message { faction, input, message });
    }
    campaign.notifications.push(Notification::PetitionRuled { faction });
    petitions::update(campaign, petition);
    input
}
