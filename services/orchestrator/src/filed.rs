//! The sealed orders on file, and which of them a new submission replaces.

use std::collections::BTreeSet;

use daymarch_api::internal::{Command, KeptReply, KeptRequest, Submission};
use daymarch_api::v1::{Outcome, Verdict};
use daymarch_chassis::Caller;
use daymarch_chassis::store::{Key, Reader, Rows};
use daymarch_engine::Id;
use daymarch_worker::CallerExt;
use tonic::Status;

use crate::Orchestrator;
use crate::renumbering::is_build;
use crate::roster::{Commanders, Roster, faction, subject};
use crate::store::{self, SUBMISSIONS};

/// An order with the verdict that it last had.
#[derive(Clone)]
pub struct Filed {
    pub command: Command,
    pub verdict: Verdict,
}

impl Filed {
    pub fn stands(&self) -> bool {
        self.verdict.outcome() != Outcome::Refused
    }

    pub fn builds(&self) -> bool {
        is_build(&self.command)
    }
}

/// What new orders replace: all of their seat's, or in an amendment those about the same thing.
pub struct Scope {
    pub commanders: Commanders,
    pub amend: bool,
}

type Named<'s> = BTreeSet<(&'s str, Option<Id>)>;

impl Scope {
    fn of(&self, command: &Command) -> (&str, Option<Id>) {
        (self.commanders.of(command), self.amend.then(|| subject(command)))
    }

    pub fn named<'c>(&self, commands: impl IntoIterator<Item = &'c Command>) -> Named<'_> {
        commands.into_iter().map(|command| self.of(command)).collect()
    }

    /// The orders that are replaced, and those that are kept.
    pub fn part(&self, earlier: &[Filed], named: &Named<'_>) -> (Vec<Filed>, Vec<Filed>) {
        earlier.iter().cloned().partition(|filed| named.contains(&self.of(&filed.command)))
    }
}

/// With those that have fallen.
pub fn on_file(rows: &Reader, prefixes: impl IntoIterator<Item = Key>) -> Result<Vec<Filed>, Status> {
    let mut filed = Vec::new();
    for prefix in prefixes {
        for Submission { commands, fallen, verdicts } in rows.all(&SUBMISSIONS, &prefix)? {
            let all = commands.into_iter().chain(fallen).zip(verdicts);
            filed.extend(all.map(|(command, verdict)| Filed { command, verdict }));
        }
    }
    Ok(filed)
}

/// For a check, which takes no desk.
pub async fn kept(
    orchestrator: Orchestrator,
    KeptRequest { grant, commands, amend }: KeptRequest,
) -> Result<KeptReply, Status> {
    let kept = orchestrator.read_for(Caller(grant.unwrap_or_default()), move |rows, caller| {
        let campaign = &caller.campaign()?.id;
        let scope = Scope { commanders: Roster(&store::load(rows, campaign)?.0.seats).commanders(), amend };
        let factions: BTreeSet<_> = commands.iter().map(faction).chain(caller.faction()).collect();
        let earlier =
            on_file(rows, factions.iter().map(|faction| store::of_faction(campaign, caller.0.turn, faction.as_str())))?;
        let (_, kept) = scope.part(&earlier, &scope.named(&commands));
        Ok(KeptReply { commands: kept.into_iter().filter(Filed::stands).map(|filed| filed.command).collect() })
    });
    kept.await
}
