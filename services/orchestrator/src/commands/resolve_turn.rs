//! `ResolveTurn`: the game master ends a turn, unless it has ended.

use daymarch_api::internal::Receipt;
use daymarch_api::v1::{ResolveTurnRequest, ResolveTurnResponse};
use daymarch_chassis::store::{Key, Rows};

use super::{Campaign, Error, Reply, Sender, Transaction, duties};
use crate::campaign::{petitions, waiting};
use crate::tables::TURNS;

pub async fn handle(mut tx: Transaction, sender: Sender, req: ResolveTurnRequest) -> Reply<ResolveTurnResponse> {
    let sender = sender.for_this_turn();
    let turn = match tx.recorded(&sender).await? {
        Some(input) => tx.receipt(input).await?.turn,
        None if sender.turn < tx.progress.turn => sender.turn,
        None => {
            let turn = close(&mut tx, &sender, req.take_defaults)?;
            if !tx.changes.is_empty() {
                duties::commit_and_run(&mut tx).await?;
            }
            turn
        }
    };
    let (state, open_petitions) = (tx.agenda().state().into(), petitions::count_open(&tx.progress, ""));
    let response = ResolveTurnResponse { turn, state, open_petitions, ..ResolveTurnResponse::default() };
    if tx.progress.job != 0 && tx.progress.job_turn == turn {
        return Ok(ResolveTurnResponse { questions: tx.progress.questions.clone(), ..response });
    }
    let played = tx.read(move |rows, id| rows.get(&TURNS, &Key::of(id).number(turn))).await?;
    let waiting = waiting::questions(&tx.progress).to_vec();
    Ok(ResolveTurnResponse { hash: played.unwrap_or_default().hash, waiting, ..response })
}

/// Returns the turn that is being ended: while the last one is re-run, that one.
fn close(campaign: &mut Campaign, sender: &Sender, defaults: bool) -> Result<u32, Error> {
    campaign.expect_seated(sender)?;
    campaign.expect_current(sender)?;
    campaign.expect_running()?;
    let is_under_way = campaign.progress.job != 0;
    let turn = if is_under_way { campaign.progress.job_turn } else { campaign.progress.turn };
    if defaults || !is_under_way {
        let detail = if defaults { "with every question getting its default" } else { "" };
        let input = campaign.record_audited(sender, "resolve", detail);
        campaign.put_receipt(input, Receipt { turn, ..Receipt::default() });
        campaign.release_hold();
        campaign.progress.closing |= turn == campaign.progress.turn;
        campaign.progress.defaults = defaults;
    }
    Ok(turn)
}

#[cfg(test)]
mod tests {
    use daymarch_api::v1::Mode;

    use super::*;
    use crate::campaign::fixture::{campaign, host, receipt};

    #[test]
    fn during_a_rerun_it_is_about_that_turn_and_leaves_the_open_one_open() {
        let mut campaign = campaign(Mode::Sealed);
        (campaign.progress.turn, campaign.progress.job, campaign.progress.job_turn) = (3, 9, 2);
        assert_eq!((close(&mut campaign, &host(), false), campaign.changes.len()), (Ok(2), 0));
        assert_eq!((close(&mut campaign, &host(), true), receipt(&campaign).turn), (Ok(2), 2));
        assert!(campaign.progress.defaults && !campaign.progress.closing);
    }
}
