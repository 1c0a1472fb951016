//! `ProposeResult`: a side of a battle on the table puts its result forward, for the game master to confirm.

use daymarch_api::internal::Proposal;
use daymarch_api::v1::{ProposeResultRequest, ProposeResultResponse};
use daymarch_engine::Id;
use daymarch_formats::answers::plainly;

use super::{Campaign, Error, Reply, Sender, Transaction, at_most, quota};
use crate::campaign::{proposals, view};

const LONGEST: usize = 16 << 10;

pub async fn handle(mut tx: Transaction, sender: Sender, req: ProposeResultRequest) -> Reply<ProposeResultResponse> {
    at_most(LONGEST, "A proposal", req.question.len() + req.answer.len())?;
    let (id, faction) = (Id::new(&plainly(&req.question)).folded().to_string(), &sender.caller.0.faction);
    if tx.repeat(&sender).await?.is_none() {
        quota::spend(&mut tx, &sender.caller, 1, req.answer.len()).await?;
        propose(&mut tx, &sender, &id, &plainly(&req.answer))?;
        tx.commit().await?;
    }
    let mut all = view::question(&tx.progress, faction, &id).into_iter().flat_map(|question| question.proposals);
    Ok(ProposeResultResponse { proposal: all.find(|proposal| proposal.faction == *faction) })
}

/// With no answer, the faction's proposal is taken back.
fn propose(campaign: &mut Campaign, sender: &Sender, id: &str, answer: &str) -> Result<(), Error> {
    campaign.expect_running()?;
    let faction = &sender.caller.0.faction;
    let sheet = view::question(&campaign.progress, faction, id)?.sheet.ok_or(Error::NotABattle { id: id.into() })?;
    let checked = (!answer.is_empty()).then(|| proposals::check(&sheet, answer)).transpose();
    let checked = checked.map_err(|objection| Error::BadAnswer { objection })?;
    campaign.record_audited(sender, "propose", format!("{id} {}", checked.as_deref().unwrap_or("is taken back")));
    let all = &mut campaign.progress.proposals;
    all.retain(|earlier| earlier.question != id || earlier.faction != *faction);
    all.extend(checked.map(|answer| Proposal { question: id.into(), faction: faction.clone(), answer }));
    Ok(())
}
