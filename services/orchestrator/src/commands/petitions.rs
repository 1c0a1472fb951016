//! A faction's side of a petition: `SubmitPetition`, the `petition` lines of `SubmitOrders`, and `WithdrawPetition`.

use daymarch_api::internal::Receipt;
use daymarch_api::v1::*;
use daymarch_engine::{Reason, Refusal, Verdict};
use daymarch_formats::orders;

use super::{Campaign, Error, Reply, Sender, Transaction, quota};
use crate::campaign::petitions;
use crate::dockets;

pub async fn submit(mut tx: Transaction, sender: Sender, req: SubmitPetitionRequest) -> Reply<SubmitPetitionResponse> {
    let id = match tx.repeat(&sender).await? {
        Some(input) => tx.receipt(input).await?.summary.concat(),
        None => {
            tx.expect_running()?;
            let (faction, text) = (&sender.caller.0.faction, req.text.trim());
            let id = match petitions::repeated(&tx.progress, faction, text) {
                Some(earlier) if earlier.state() != PetitionState::Withdrawn => earlier.id.clone(),
                _ => petitions::file(&mut tx, &sender, faction, text)?,
            };
            quota::spend(&mut tx, &sender.caller, 1, req.text.len()).await?;
            let (input, turn) = (tx.record_action(&sender, "petition"), tx.progress.turn);
            tx.put_receipt(input, Receipt { turn, summary: vec![id.clone()], ..Receipt::default() });
            tx.commit().await.map(|()| id)?
        }
    };
    Ok(SubmitPetitionResponse { petition: Some(find(&tx, &sender, &id).await?) })
}

/// Files the petitions of some order text, and gives their verdicts.
pub(super) fn file_lines(campaign: &mut Campaign, sender: &Sender, lines: &[orders::Petition]) -> Vec<Verdict> {
    let verdict = |line: &orders::Petition| {
        let faction = line.faction.clone().unwrap_or_default();
        // The line stays in a file that is corrected and sent again, even after its petition has been withdrawn.
        if let Some(earlier) = petitions::repeated(&campaign.progress, faction.as_str(), &line.text) {
            let fate =
                if earlier.state() == PetitionState::Withdrawn { "which stays withdrawn" } else { "and counts once" };
            return line.accepted(&format!("It repeats petition {}, {fate}.", earlier.id));
        }
        match petitions::file(campaign, sender, faction.as_str(), &line.text) {
            Ok(id) => line.accepted(&format!("The game master has it, as petition {id}.")),
            Err(why @ Error::UnknownFaction { .. }) => {
                line.refused(Refusal::general(Reason::UnknownFaction, why.to_string()))
            }
            Err(why) => line.refused(Refusal::general(Reason::TooManyPetitions, why.to_string())),
        }
    };
    lines.iter().map(verdict).collect()
}

pub async fn withdraw(
    mut tx: Transaction,
    sender: Sender,
    req: WithdrawPetitionRequest,
) -> Reply<WithdrawPetitionResponse> {
    if tx.repeat(&sender).await?.is_none() {
        tx.expect_running()?;
        let (caller, id) = (sender.caller.clone(), req.petition.clone());
        let mut petition = tx.read(move |rows, _| dockets::whole(rows, &caller, &id)).await?;
        petitions::expect_open(&petition)?;
        petition.set_state(PetitionState::Withdrawn);
        if sender.caller.0.role() == Role::GameMaster {
            tx.audit(sender.actor(), "withdraw-petition", &petition.id);
        }
        tx.record_action(&sender, "withdraw-petition");
        petitions::update(&mut tx, petition);
        tx.commit().await?;
    }
    Ok(WithdrawPetitionResponse { petition: Some(find(&tx, &sender, &req.petition).await?) })
}

/// As the sender may know it.
pub(super) async fn find(tx: &Transaction, sender: &Sender, id: &str) -> Reply<Petition> {
    let (caller, id) = (sender.caller.clone(), id.to_owned());
    tx.read(move |rows, _| dockets::shown(rows, &caller, &id)).await
}
