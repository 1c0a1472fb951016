//! `EditWorld` and `ReviseRules`: the map tries the game master's file, and then it is recorded.

use daymarch_api::Failure;
use daymarch_api::internal::input::Kind;
use daymarch_api::internal::{Correction, Receipt};
use daymarch_api::v1::*;
use daymarch_chassis::{Charge, Retry};
use daymarch_formats::limits;
use daymarch_worker::requests;

use super::{Campaign, Error, Reply, Sender, Transaction, duties};
use crate::campaign::{jobs, seats};

/// A ruleset that waits for its turn is kept with the progress.
const LONGEST_RULESET: usize = 1 << 20;
const MOST_WAITING: usize = 8;

pub(super) async fn read(
    tx: &Transaction,
    sender: &Sender,
    file: File,
    is_ruleset: bool,
) -> Reply<(Correction, Charge)> {
    let (source, mut charge) = tx.cx.requests().source(&sender.caller, file).await?;
    // Once it is text, nothing tells that a line of a ruleset did not decode.
    if is_ruleset {
        source.check_text().map_err(|defect| Failure::BadCorrection.because(defect))?;
    }
    // A file of more lines than any may have is refused unread.
    charge.add(Some(source.line_count()).filter(|lines| *lines <= limits::LINES).unwrap_or(0) * requests::LINE)?;
    Ok((Correction { file: source.name, text: source.text, is_ruleset, ..Correction::default() }, charge))
}

pub async fn edit(mut tx: Transaction, sender: Sender, req: EditWorldRequest) -> Reply<EditWorldResponse> {
    let input = match tx.repeat(&sender).await? {
        Some(input) => input,
        None => {
            tx.expect_open()?;
            let (correction, _charge) = read(&tx, &sender, req.file.ok_or(Error::NoFile)?, false).await?;
            let tried = tx.ask_map(tx.trial(correction.clone()), Retry::Limited).await?;
            if req.validate_only || tried.summary.is_empty() {
                return Ok(EditWorldResponse { edits: tried.summary, defects: tried.defects, ..Default::default() });
            }
            let input = begin_edit(&mut tx, &sender, correction, &tried.summary);
            duties::commit_and_run(&mut tx).await.map(|()| input)?
        }
    };
    let Receipt { summary: edits, dropped, .. } = tx.receipt(input).await?;
    let seats = seats::issue_tokens(&mut tx, input);
    tx.commit().await.map(|()| EditWorldResponse { edits, dropped, seats, defects: Vec::new() })
}

pub(super) fn begin_edit(campaign: &mut Campaign, sender: &Sender, correction: Correction, summary: &[String]) -> u64 {
    campaign.audit(sender.actor(), "edit", summary.join("\n"));
    campaign.progress.built_on = true;
    jobs::begin(campaign, sender, campaign.progress.turn, Kind::Correct(correction))
}

pub async fn revise(mut tx: Transaction, sender: Sender, req: ReviseRulesRequest) -> Reply<ReviseRulesResponse> {
    let first = |open| if req.from_turn == 0 { open } else { req.from_turn };
    if let Some(input) = tx.repeat(&sender).await? {
        return Ok(ReviseRulesResponse { from_turn: first(tx.receipt(input).await?.turn), defects: Vec::new() });
    }
    tx.expect_open()?;
    let (open, from_turn) = (tx.progress.turn, first(tx.progress.turn));
    if from_turn < open {
        return Err(Error::TurnPlayed { turn: from_turn, open }.into());
    }
    let Some(file) = req.ruleset else {
        withdraw_ruleset(&mut tx, &sender, from_turn)?;
        return tx.commit().await.map(|()| ReviseRulesResponse { from_turn, defects: Vec::new() });
    };
    let (ruleset, _charge) = read(&tx, &sender, file, true).await?;
    expect_room(&tx, &ruleset, from_turn)?;
    let defects = tx.ask_map(tx.trial(ruleset.clone()), Retry::Limited).await?.defects;
    if defects.is_empty() {
        add_ruleset(&mut tx, &sender, ruleset, from_turn);
        duties::commit_and_run(&mut tx).await?;
    }
    Ok(ReviseRulesResponse { from_turn, defects })
}

fn expect_room(campaign: &Campaign, ruleset: &Correction, from_turn: u32) -> Result<(), Error> {
    let others = campaign.progress.rulesets.keys().filter(|turn| **turn != from_turn).count();
    if ruleset.text.len() > LONGEST_RULESET {
        return Err(Error::RulesetTooLarge);
    }
    (others < MOST_WAITING).then_some(()).ok_or(Error::TooManyRulesets { most: MOST_WAITING })
}

/// A duty applies it when its turn is open.
fn add_ruleset(campaign: &mut Campaign, sender: &Sender, ruleset: Correction, from_turn: u32) {
    let Correction { file, text, .. } = &ruleset;
    campaign.record_audited(sender, "revise-rules", format!("{file}, from turn {from_turn}\n{text}"));
    campaign.progress.rulesets.insert(from_turn, ruleset);
    campaign.progress.revised &= from_turn != campaign.progress.turn;
}

fn withdraw_ruleset(campaign: &mut Campaign, sender: &Sender, turn: u32) -> Result<(), Error> {
    if turn == campaign.progress.turn || campaign.progress.rulesets.remove(&turn).is_none() {
        return Err(Error::NoRulesetWaits { turn });
    }
    campaign.record_audited(sender, "withdraw-rules", format!("from turn {turn}"));
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::campaign::fixture::{campaign, host};

    #[test]
    fn eight_rulesets_can_wait_and_all_but_the_open_turns_can_be_withdrawn() {
        let (mut campaign, ruleset) = (campaign(Mode::Sealed), Correction::default());
        (1..=8).for_each(|turn| add_ruleset(&mut campaign, &host(), ruleset.clone(), turn));
        assert_eq!(expect_room(&campaign, &ruleset, 8), Ok(()));
        assert_eq!(expect_room(&campaign, &ruleset, 9), Err(Error::TooManyRulesets { most: 8 }));
        assert_eq!(withdraw_ruleset(&mut campaign, &host(), 1), Err(Error::NoRulesetWaits { turn: 1 }));
        withdraw_ruleset(&mut campaign, &host(), 2).unwrap();
        assert_eq!(expect_room(&campaign, &ruleset, 9), Ok(()));
    }
}
