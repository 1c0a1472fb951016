//! `RerunTurn`: the last turn is played again, with some orders replaced.

use daymarch_api::internal::input::{Kind, Rerun};
use daymarch_api::internal::{Command, Input, PlayedTurn, Receipt, Shelved};
use daymarch_api::v1::{CampaignState, Mode, PassedOver, RerunTurnRequest, RerunTurnResponse, ReviewTurnResponse};
use daymarch_chassis::Retry;
use daymarch_chassis::store::{Key, Rows};
use daymarch_convert::orders::{passed_over, write_command};
use daymarch_engine::Verdict;
use daymarch_formats::orders::Intake;
use daymarch_formats::wording::Worded;

use super::{Campaign, Error, Reply, Sender, Transaction};
use crate::campaign::{jobs, orders, questions, rerun};
use crate::tables::{RECEIPTS, TURNS};
use crate::{duties, script};

/// The run that is to be replaced.
struct LastRun {
    played: PlayedTurn,
    script: Vec<Input>,
    /// The entry that its turn started from.
    start: u64,
}

pub async fn handle(mut tx: Transaction, sender: Sender, req: RerunTurnRequest) -> Reply<RerunTurnResponse> {
    let sender = sender.for_this_turn();
    let (input, passed_over) = match tx.repeat(&sender).await? {
        Some(input) => (input, Vec::new()),
        None => play(&mut tx, &sender, req).await?,
    };
    let Rerun { turn, replaces, .. } = tx.rerun(input).await?.ok_or(Error::NotARerun)?;
    let response = RerunTurnResponse { turn, state: tx.agenda().state().into(), passed_over, ..Default::default() };
    let receipt = tx.read(move |rows, id| rows.get(&RECEIPTS, &Key::of(id).number(input))).await?;
    let Some(Receipt { entry, failure, orders, dropped, defaulted, .. }) = receipt else {
        return Ok(RerunTurnResponse { questions: tx.progress.questions.clone(), ..response });
    };
    let entry = entry.ok_or(Error::RerunFailed { why: failure })?;
    let ReviewTurnResponse { changes, places, .. } = tx.compare(replaces, entry.sequence, None, Retry::Limited).await?;
    Ok(RerunTurnResponse { hash: entry.hash, orders, changes, places, dropped, defaulted, ..response })
}

/// Returns the re-run's input, and the lines of the file that were passed over.
async fn play(tx: &mut Transaction, sender: &Sender, mut req: RerunTurnRequest) -> Reply<(u64, Vec<PassedOver>)> {
    let played = last_played(tx).await?;
    let (turn, input, has_file) = (played.turn, played.input, req.file.is_some());
    let (file, orders) = (req.file.take(), std::mem::take(&mut req.orders));
    let (mut intake, _charge) = tx.cx.requests().orders(&tx.cx.reads, &sender.in_turn(turn), file, orders).await?;
    intake.pass_over_petitions("A re-run files no petitions.");
    let replacements = replacements(tx, &intake, has_file)?;
    let last = tx.read(move |rows, id| {
        let start = rows.get(&TURNS, &Key::of(id).number(turn - 1))?.unwrap_or_default().sequence;
        Ok(LastRun { played, script: script::read(rows, id, input)?, start })
    });
    let last = last.await?;
    let input = begin(tx, sender, &req, last, replacements)?;
    duties::commit_and_run(tx).await.map(|()| (input, intake.passed_over.into_iter().map(passed_over).collect()))
}

/// The run under review, or else the last that was published.
async fn last_played(tx: &Transaction) -> Reply<PlayedTurn> {
    let (open, input) = (tx.progress.turn, tx.progress.job);
    if tx.agenda().state() == CampaignState::Review {
        let before_end = tx.rerun(input).await?.map_or(tx.progress.head, |rerun| rerun.parent);
        let (turn, sequence, answered) =
            (tx.progress.job_turn, jobs::draft(tx)?.sequence, tx.progress.answered.clone());
        return Ok(PlayedTurn { turn, sequence, before_end, input, answered, ..PlayedTurn::default() });
    }
    tx.expect_open()?;
    if tx.progress.built_on {
        return Err(Error::BuiltOn { open, last: open - 1 }.into());
    }
    Ok(tx.read(move |rows, id| rows.get(&TURNS, &Key::of(id).number(open - 1))).await?.ok_or(Error::NoTurnPlayed)?)
}

fn replacements(campaign: &Campaign, intake: &Intake, has_file: bool) -> Result<Vec<Command>, Error> {
    if let Some(Verdict { origin, ruling, .. }) = intake.refused.first() {
        let (file, line, why) = (origin.file.to_string(), origin.line, ruling.cause.words());
        return Err(Error::BadRerunOrder { file, line, why });
    }
    if has_file && intake.commands.is_empty() {
        return Err(Error::NoRerunOrders);
    }
    let commands = intake.commands.iter().map(write_command);
    commands.map(|one| campaign.roster().faction(orders::faction(&one).as_str()).map(|_| one)).collect()
}

fn begin(
    campaign: &mut Campaign,
    sender: &Sender,
    &RerunTurnRequest { amend, ask_again, validate_only: trial, .. }: &RerunTurnRequest,
    LastRun { played, mut script, start }: LastRun,
    replacements: Vec<Command>,
) -> Result<u64, Error> {
    let (turn, mode) = (played.turn, campaign.config.mode());
    rerun::splice(&mut script, &replacements, amend, mode, turn)?;
    // It is played as a draft in any case, so that it can still be refused.
    orders::turn_end(&mut script)?.review = true;
    // In a sealed turn no order comes before its end.
    let (kept, parent) = if mode == Mode::Sealed { (script.len() as u32 - 1, played.before_end) } else { (0, start) };

    let review = campaign.settings().review || campaign.progress.draft.is_some();
    if !trial {
        let detail = format!("turn {turn}\n{}", orders::transcript(&replacements));
        campaign.audit(sender.actor(), "rerun", detail.trim_end());
    }
    let progress = &mut campaign.progress;
    if let draft @ Some(_) = progress.draft.take() {
        progress.shelved.push(Shelved { job: played.input, draft, answered: played.answered.clone() });
    }
    questions::forget(progress);
    progress.precedents = if ask_again { Vec::new() } else { played.answered };
    progress.defaults = trial;
    progress.reruns += 1;
    let (run, replaces) = (progress.reruns, played.sequence);
    let rerun = Rerun { turn, script, kept, parent, run, replaces, replacements, amend, review, trial };
    Ok(jobs::begin(campaign, sender, turn, Kind::Rerun(rerun)))
}

#[cfg(test)]
mod tests {
    use daymarch_api::internal::input::TurnEnd;

    use super::*;
    use crate::campaign::Change;
    use crate::campaign::fixture::{campaign, hold, host};

    /// The units that have orders once red's 2 gets one, in a turn that had orders for red's 1 and blue's 3.
    fn units_after(amend: bool) -> Vec<String> {
        let end = Kind::Resolve(TurnEnd { commands: vec![hold("red", "1"), hold("blue", "3")], ..TurnEnd::default() });
        let (mut campaign, script) = (campaign(Mode::Sealed), vec![Input { kind: Some(end), ..Input::default() }]);
        let last = LastRun { played: PlayedTurn { before_end: 7, ..PlayedTurn::default() }, script, start: 4 };
        let request = RerunTurnRequest { amend, ..Default::default() };
        begin(&mut campaign, &host(), &request, last, vec![hold("red", "2")]).unwrap();
        let Some(Change::Input(_, Input { kind: Some(Kind::Rerun(mut rerun)), .. })) = campaign.changes.pop() else {
            panic!("no re-run is recorded")
        };
        assert_eq!((rerun.parent, rerun.run), (7, 1));
        orders::turn_end(&mut rerun.script)
            .unwrap()
            .commands
            .iter()
            .map(|one| orders::subject(one).to_string())
            .collect()
    }

    #[test]
    fn new_orders_replace_all_of_their_factions_or_in_an_amendment_only_their_units() {
        assert_eq!(units_after(false), ["2", "3"]);
        assert_eq!(units_after(true), ["1", "3", "2"]);
    }
}
