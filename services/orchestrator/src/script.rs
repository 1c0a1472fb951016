//! A turn's script: the jobs that made it, in sequence, from which it can be played again.

use std::collections::BTreeMap;

use daymarch_api::Failure;
use daymarch_api::internal::input::{Kind, Orders, TurnEnd};
use daymarch_api::internal::{Answered, Command, Input};
use daymarch_api::v1::Mode;
use daymarch_chassis::store::{Key, Rows, Table};
use daymarch_convert::orders;
use daymarch_engine::model::{self, TurnRules};
use daymarch_engine::{Job, Phase};
use tonic::Status;

use crate::campaign::orders::numbered;
use crate::tables::{INPUTS, JOBS, SUBMISSIONS};

/// A `Submission` without its verdicts, which are most of it.
#[derive(prost::Message)]
struct Commands {
    #[prost(message, repeated, tag = 1)]
    commands: Vec<Command>,
}

/// An input, and if it ends a turn, with the sealed orders that have waited for it.
pub fn input(rows: &impl Rows, campaign: &str, number: u64) -> Result<Input, Status> {
    let mut input = rows.need(&INPUTS, &Key::of(campaign).number(number))?;
    if let Some(Kind::Resolve(end)) = &mut input.kind {
        let filed = rows.all(&Table::<Commands>::new(SUBMISSIONS.name), &Key::of(campaign).number(input.turn))?;
        let mut all = Vec::with_capacity(filed.iter().map(|submission| submission.commands.len()).sum());
        all.extend(filed.into_iter().flat_map(|submission| submission.commands));
        end.commands = numbered(all);
    }
    Ok(input)
}

/// The live submissions that make up a job: its own input, and those that were recorded with it.
/// No other can follow them until the job is finished.
pub fn batch(rows: &impl Rows, campaign: &str, job: u64) -> Result<Vec<Orders>, Status> {
    let inputs = rows.page(&INPUTS, &Key::of(campaign), &Key::of(campaign).number(job), usize::MAX)?;
    Ok(inputs
        .into_iter()
        .map_while(|input| if let Some(Kind::Play(orders)) = input.kind { Some(orders) } else { None })
        .collect())
}

/// The script of the turn that an input ended, or re-ran.
pub fn read(rows: &impl Rows, campaign: &str, last: u64) -> Result<Vec<Input>, Status> {
    let end = input(rows, campaign, last)?;
    if let Some(Kind::Rerun(rerun)) = end.kind {
        return Ok(rerun.script);
    }
    let jobs = rows.all(&JOBS, &Key::of(campaign).number(end.turn))?;
    jobs.into_iter().map(|job| input(rows, campaign, job.number)).chain([Ok(end)]).collect()
}

/// By question.
pub fn answers(answered: &[Answered]) -> BTreeMap<String, String> {
    answered.iter().filter_map(|one| Some((one.question.as_ref()?.id.clone(), one.answer.clone()))).collect()
}

pub fn phase(word: &str) -> Result<Phase, Status> {
    Phase::from_word(word).ok_or_else(|| Failure::Damaged.because(format_args!("There is no phase `{word}`.")))
}

/// The phases of live orders, or of a turn's end. Each order is made into what is kept as soon as it is read.
pub fn job<C: Clone>(kind: Kind, mode: Mode, keep: fn(daymarch_engine::Command) -> C) -> Result<Job<C>, Status> {
    let (mut read, mut outcome) = (orders::reader(), Ok(()));
    let read = |command| read(command).map_err(|fault| outcome = Err(fault)).ok();
    let job = match kind {
        Kind::Play(Orders { commands, .. }) => Job::live_as(commands.into_iter().map_while(read), keep),
        Kind::Resolve(TurnEnd { phases, commands, .. }) => {
            let phases = phases.iter().map(|word| phase(word)).collect::<Result<_, _>>()?;
            let mode = match mode {
                Mode::InSequence => model::Mode::InSequence,
                Mode::Together => model::Mode::Together,
                Mode::Sealed | Mode::Unspecified => model::Mode::Sealed,
            };
            Job::turn_end_as(&TurnRules { mode, phases }, commands.into_iter().map_while(read), keep)
        }
        _ => return Err(Failure::Damaged.because("An input is not the job that it should be.")),
    };
    outcome.map(|()| job)
}
