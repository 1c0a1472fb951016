//! A store's start: finding how it stands to its backup, and becoming that backup's writer.

use std::sync::Arc;

use anyhow::{Context, anyhow, bail, ensure};
use daymarch_api::internal::{BackupHeader, BackupRole, BackupSnapshot, BackupState};
use tokio::task::spawn_blocking;

use super::committer::Committer;
use super::history::History;
use super::ledger::{Ledger, Refusal};
use super::settings::Backup;
use super::state::{self, plain};
use super::{replay, snapshots};
use crate::store::file::StoreFile;
use crate::store::opening::Location;
use crate::tenure::Tenure;
use crate::{Clock, Service, Timing, random_id};

const WAYS_ON: &str = "Either may have play that the other lacks. To go on from the backup, start with a new, empty \
                       folder. To go on from this store, give it a new --backup address";

impl Backup {
    /// Gives the store's file and instance, and the way to write to it.
    pub(in crate::store) async fn attach(
        &self,
        location: Location,
        clock: &Clock,
        timing: Timing,
    ) -> anyhow::Result<(Arc<StoreFile>, String, Committer)> {
        let (service, history) = (location.service, History(self.bucket.under(&self.prefix(location.service))));
        let unusable = || format!("the {service} cannot start with its backup, {}", history.0.url);
        let restored = async {
            let tip = history.tip().await?;
            if let Some(tip) = tip.clone().filter(|_| !location.path("redb").exists()) {
                tracing::info!(backup = history.0.url, "there is no {service}.redb here, so it is restored");
                replay::fill(&location, &history, state::at(&history, tip, BackupRole::Successor)).await?;
            }
            anyhow::Ok(tip)
        };
        let tip = restored.await.with_context(unusable)?;

        let opening = location.clone();
        let (file, instance) = spawn_blocking(move || opening.open()).await??;
        let next = BackupHeader { instance: instance.clone(), life: random_id(), ..BackupHeader::default() };
        let (file, clock, order) = (Arc::new(file), clock.clone(), Default::default());
        let ledger = Ledger { file: file.clone(), history: history.clone(), clock, order, next, is_in_doubt: false };
        let mut start = Start { location, ledger };
        let (last, is_new) = start.settle(tip).await.with_context(unusable)?;

        let tenure =
            Tenure { generation: last.generation, is_new, order: start.ledger.order.clone(), ..Tenure::default() };
        tracing::info!(backup = history.0.url, generation = tenure.generation, "every commit is backed up");
        Ok((file, instance, Committer::start(service, start.ledger, last, tenure, self.keep, timing.beacon)))
    }
}

/// Notes that a store runs without the backup that it had, so that no later start takes the two for equal.
pub async fn detach(file: &Arc<StoreFile>, service: Service) -> anyhow::Result<()> {
    let (state, _) = state::read(file).await?;
    if state.role() == BackupRole::Unspecified {
        return Ok(());
    }
    tracing::warn!(backup = state.address, "{service}.redb has had a --backup, and now runs without one");
    if state.role() == BackupRole::Detached {
        return Ok(());
    }
    let detached = BackupState { role: BackupRole::Detached.into(), ..state.clone() };
    state::leave(file, state, detached).await
}

struct Start {
    location: Location,
    ledger: Ledger,
}

impl Start {
    /// Gives the last commit, which the file then has, and whether its generation is new.
    async fn settle(&mut self, tip: Option<BackupHeader>) -> anyhow::Result<(BackupHeader, bool)> {
        let ((state, left), history) = (state::read(&self.ledger.file).await?, self.ledger.history.clone());
        let (last, generation) = (state.last.clone().unwrap_or_default(), history.generation().await?);
        self.ledger.order.observe(state.order);
        let known = || left.iter().chain([&state]).filter_map(|one| Some((&one.address, one.last.as_ref()?)));
        let next_generation = known().fold(generation, |most, (_, last)| most.max(last.generation)) + 1;
        let Some(tip) = tip else {
            ensure!(
                known().all(|(address, _)| *address != history.0.url),
                "this store has been backed up there, but nothing is there now. Is its disk mounted? If that backup \
                 is lost for good, give a new --backup address"
            );
            tracing::warn!(backup = history.0.url, "there is no backup there yet, so one is begun");
            return Ok((self.found(state, next_generation, None).await?, true));
        };
        if tip.instance != self.ledger.next.instance {
            let own = Some(&state.address).filter(|own| !own.is_empty() && **own != history.0.url);
            match own {
                Some(own) => bail!(
                    "this store's backup is {own}: give the --backup, and any --backup-name or --annex, that it had"
                ),
                None => bail!(
                    "that is the backup of another store. Each server needs its own address, and each further map or \
                     annex its own --backup-name"
                ),
            }
        }
        let is_as_left = generation == tip.generation && left.iter().any(|left| state::is_as_left(left, &tip));
        match state.role() {
            role if is_as_left || role == BackupRole::Founder && state.address == history.0.url => {
                tracing::warn!(backup = history.0.url, "the backup goes on from this store, which is copied anew");
                Ok((self.found(state, next_generation, Some(tip)).await?, true))
            }
            BackupRole::Writer if generation > last.generation => {
                bail!("another instance has taken over from this one. {WAYS_ON}")
            }
            BackupRole::Writer => {
                self.follow(&last, &tip, BackupRole::Writer).await?;
                self.ledger.next.generation = tip.generation;
                Ok((tip, false))
            }
            BackupRole::Successor => Ok((self.succeed(last, tip, next_generation).await?, true)),
            _ => bail!("this store is a rehearsal's, or has run without the backup, which differs from it. {WAYS_ON}"),
        }
    }

    /// Brings the file up to the tip, and makes the next commit follow that.
    async fn follow(&mut self, last: &BackupHeader, tip: &BackupHeader, role: BackupRole) -> anyhow::Result<()> {
        let Ledger { file, history, order, next, .. } = &mut self.ledger;
        if last != tip {
            let caught_up =
                replay::catch_up(&self.location, file, history, last, &state::at(history, tip.clone(), role)).await;
            caught_up.map_err(|error| anyhow!("this store cannot catch up with it: {error:#}. {WAYS_ON}"))?;
        }
        order.observe(tip.order);
        (next.sequence, next.parent) = (tip.sequence + 1, tip.sequence);
        (next.snapshot, next.weight) = (tip.snapshot.clone(), tip.weight);
        Ok(())
    }

    /// Takes over from whoever wrote the tip, with all that they have stored.
    async fn succeed(
        &mut self,
        mut last: BackupHeader,
        mut tip: BackupHeader,
        generation: u64,
    ) -> anyhow::Result<BackupHeader> {
        self.follow(&last, &tip, BackupRole::Successor).await?;
        self.claim(generation).await?;
        loop {
            if let Some(first) = self.first_commit().await? {
                return Ok(first);
            }
            (last, tip) = (tip, self.ledger.history.tip().await?.context("it has been emptied")?);
            self.follow(&last, &tip, BackupRole::Successor).await?;
        }
    }

    /// Begins a history with a snapshot of the file as it is. An earlier one stays until it is pruned.
    async fn found(
        &mut self,
        state: BackupState,
        generation: u64,
        mut tip: Option<BackupHeader>,
    ) -> anyhow::Result<BackupHeader> {
        let Ledger { file, history, clock, .. } = &self.ledger;
        // If the start is cut short, the next one does all this again.
        let (role, address) = (BackupRole::Founder.into(), history.0.url.clone());
        let founder = BackupState { last: None, role, address, order: state.order };
        state::leave(file, state, founder).await?;
        history.0.prepare()?;
        let sequence = tip.as_ref().map_or(history.newest_snapshot().await?, |tip| tip.sequence);
        let snapshot =
            snapshots::take(file, history, &BackupHeader { sequence, ..Default::default() }, clock.now()).await?;
        self.claim(generation).await?;
        loop {
            let Ledger { order, next, .. } = &mut self.ledger;
            let (after, reading) = tip.map_or((sequence, 0), |tip| (tip.sequence, tip.order));
            order.observe(reading);
            (next.sequence, next.snapshot) = (after + 1, Some(BackupSnapshot { after, ..snapshot.clone() }));
            if let Some(first) = self.first_commit().await? {
                return Ok(first);
            }
            tip = self.ledger.history.tip().await?;
            let is_own = tip.as_ref().is_some_and(|tip| tip.instance == self.ledger.next.instance);
            ensure!(is_own, "another store has begun a backup there at the same time");
        }
    }

    async fn claim(&mut self, generation: u64) -> anyhow::Result<()> {
        self.ledger.next.generation = generation;
        self.ledger.history.claim(generation).await
    }

    /// A generation's first commit, unless the old writer has been quicker with one more.
    async fn first_commit(&mut self) -> anyhow::Result<Option<BackupHeader>> {
        match self.ledger.commit(Vec::new()).await {
            Ok(header) => Ok(Some(header)),
            Err(Refusal::Overtaken) => Ok(None),
            Err(Refusal::Superseded) => bail!("another instance is taking over at the same time"),
            Err(Refusal::Bucket(error)) => Err(error),
            Err(Refusal::File(error)) => Err(plain(error)),
        }
    }
}
