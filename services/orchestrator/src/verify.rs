//! Checking a campaign's record against itself: its events are folded again, and its orders played again.

use daymarch_api::Failure;
use daymarch_api::internal::input::Kind;
use daymarch_api::internal::log_item::Item;
use daymarch_api::internal::{CampaignRef, Input, PlayedTurn, ReadLogRequest};
use daymarch_api::v1::verify_campaign_response::Turn;
use daymarch_api::v1::{Mode, VerifyCampaignResponse};
use daymarch_chassis::blocking;
use daymarch_chassis::log::{Items, Log};
use daymarch_chassis::store::{Key, Rows};
use daymarch_engine::model::Answers;
use daymarch_engine::turn::enter_result;
use daymarch_engine::{Dice, REVISION, World};
use daymarch_formats::wording::Worded;
use daymarch_formats::{Source, edits};
use daymarch_worker::{LogEntry, checkpoints};
use futures::TryStreamExt;
use tonic::Status;

use crate::activities::Work;
use crate::tables::{self, TURNS};
use crate::{Orchestrator, script};

/// It takes no lock, so the campaign goes on meanwhile.
pub async fn verify(cx: &Orchestrator, campaign: &CampaignRef, work: &Work) -> Result<VerifyCampaignResponse, Status> {
    let id = campaign.id.clone();
    let record = cx.store.read(move |rows| Ok((tables::load(rows, &id)?, rows.all(&TURNS, &Key::of(&id))?)));
    let ((config, progress), played) = record.await?;
    let seed = config.seed.as_ref().try_into().map_err(|_| Failure::Damaged.because("The seed is damaged."))?;
    let (dice, mode) = (Dice::from_key(seed), config.mode());

    let whole = ReadLogRequest {
        campaign: Some(campaign.clone()),
        want: progress.head,
        every_entry: true,
        ..Default::default()
    };
    let mut items = cx.log().read(whole).await?;
    let Some(Item::Checkpoint(start)) = items.try_next().await? else { return Err(broken_log(0)) };
    let (mut world, mut turns) = (blocking(move || checkpoints::restore(&start)).await?, Vec::new());
    let count = progress.turn.saturating_sub(1).saturating_sub(config.opening_turn);
    for played in played {
        work.count("replaying the turns", turns.len() as u32, count);
        let (id, input, before) = (campaign.id.clone(), played.input, world.clone());
        world = fold(world, &mut items, played.sequence).await?;
        let (script, after) = (cx.store.read(move |rows| script::read(rows, &id, input)).await?, world.clone());
        // A turn that was open during an upgrade has been played by two revisions.
        let is_ours = played.engine == REVISION && script.iter().all(|input| input.engine == REVISION);
        let judged = blocking(move || {
            let again = is_ours.then(|| replay(before, script, &played, dice, mode));
            Ok(judge(played, after, again))
        });
        turns.push(judged.await?);
    }
    if turns.len() != count as usize {
        return Err(Failure::Damaged.because("The record of a turn is missing."));
    }
    Ok(VerifyCampaignResponse { verified: turns.iter().all(|turn| turn.fault.is_empty()), turns })
}

fn broken_log(sequence: u64) -> Status {
    Failure::Damaged.because(format_args!("The published log does not lead through entry {sequence}."))
}

/// Folds the log up to an entry.
async fn fold(mut world: World, items: &mut Items, last: u64) -> Result<World, Status> {
    loop {
        let Some(Item::Entry(entry)) = items.try_next().await? else { return Err(broken_log(last)) };
        let entry = LogEntry::try_from(entry)?;
        let is_last = entry.header.sequence == last;
        world = blocking(move || entry.replay(&mut world, |_, _| {}).map(|()| world)).await?;
        if is_last {
            return Ok(world);
        }
    }
}

fn judge(played: PlayedTurn, folded: World, again: Option<Result<World, String>>) -> Turn {
    let replayed = again.is_some();
    let fault = match (folded.hash(), again.map(|world| world.map(|world| world.hash()))) {
        (hash, _) if hash != played.hash => format!("Its events give the hash {hash}."),
        (_, Some(Ok(hash))) if hash != played.hash => format!("Its orders give the hash {hash}."),
        (_, Some(Err(why))) => format!("Its orders cannot be played again: {why}"),
        _ => String::new(),
    };
    Turn { turn: played.turn, hash: played.hash, replayed, fault }
}

/// Plays a turn in this process, from the world that the last one left.
fn replay(mut world: World, script: Vec<Input>, played: &PlayedTurn, dice: Dice, mode: Mode) -> Result<World, String> {
    let mut answers = Answers { given: script::answers(&played.answered), ..Answers::default() };
    for kind in script.into_iter().filter_map(|input| input.kind) {
        match &kind {
            Kind::Correct(result) if !result.battle.is_empty() => {
                world = enter_result(world, &result.battle, &result.text, dice).map_err(|why| why.words())?.world;
                continue;
            }
            Kind::Correct(correction) => {
                let make = if correction.is_ruleset { edits::replay_revision } else { edits::replay };
                let made = make(world, &Source::new(&correction.file, &correction.text), dice);
                world = made.map_err(|defects| defects.to_string())?.world;
                continue;
            }
            Kind::Resolve(end) => {
                (answers.table_above, answers.put_off) = (end.table_above.map(Into::into), end.put_off_battles);
            }
            _ => {}
        }
        let mut job = script::job(kind, mode, std::convert::identity).map_err(|error| error.message().to_owned())?;
        while let Some(task) = job.task() {
            let outcome = task.phase.play(world, &task.commands, dice, &answers);
            if let Some(question) = outcome.questions.first() {
                return Err(format!("no answer to {} is on record.", question.id));
            }
            world = outcome.world;
            job.advance(outcome.then);
        }
    }
    Ok(world)
}
