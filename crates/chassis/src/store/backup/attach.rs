//! A store's start: finding how it stands to its backup, and becoming that backup's writer.

use std::sync::Arc;

use anyhow::{Context, anyhow, bail, ensure};
use daymarch_api::internal::{BackupHeader, BackupRole, BackupSnapshot, BackupState};
use tokio::task::spawn_blocking;

use super::committer::Committer;
use super::history::History;
use super::ledger::{Ledger, Refusal};
use super::replay::{self, plain, state_of};
use super::settings::Backup;
use super::snapshots;
use crate::store::file::StoreFile;
use crate::store::opening::Location;
use crate::tenure::Tenure;
use crate::{Clock, Service, Timing, random_id};

const WAYS_ON: &str = "To go on from the backup, start with an empty folder. To go on from this store, give it a new \
                       --backup address";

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
            history.0.prepare()?;
            let tip = history.tip().await?;
            if let Some(tip) = tip.clone().filter(|_| !location.path("redb").exists()) {
                tracing::info!(backup = history.0.url, "there is no {service}.redb here, so it is restored");
                replay::fill(&location, &history, state_of(tip, BackupRole::Successor)).await?;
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
    let Some(state) = replay::state(file).await? else { return Ok(()) };
    tracing::warn!("{service}.redb has had a --backup, and now runs without one");
    if matches!(state.role(), BackupRole::Writer | BackupRole::Successor) {
        let detached = BackupState { role: BackupRole::Detached.into(), ..state };
        replay::apply(file, Vec::new(), detached).await.map_err(plain)?;
    }
    Ok(())
}

struct Start {
    location: Location,
    ledger: Ledger,
}

impl Start {
    /// Gives the last commit, which the file then has, and whether its generation is new.
    async fn settle(&mut self, tip: Option<BackupHeader>) -> anyhow::Result<(BackupHeader, bool)> {
        let state = replay::state(&self.ledger.file).await?.unwrap_or_default();
        let (last, generation) = (state.last.clone().unwrap_or_default(), self.ledger.history.generation().await?);
        self.ledger.order.observe(state.order);
        let next_generation = generation.max(last.generation) + 1;
        let Some(tip) = tip else { return Ok((self.found(state, next_generation, None).await?, true)) };
        ensure!(
            tip.instance == self.ledger.next.instance,
            "it is the backup of another store. A second instance of a service needs a --backup-name of its own. \
             {WAYS_ON}"
        );
        match state.role() {
            BackupRole::Writer | BackupRole::Detached if generation > last.generation => {
                bail!("another instance has taken over from this one. {WAYS_ON}")
            }
            BackupRole::Writer => {
                self.follow(&last, &tip, BackupRole::Writer).await?;
                self.ledger.next.generation = tip.generation;
                Ok((tip, false))
            }
            BackupRole::Successor => Ok((self.succeed(last, tip, next_generation).await?, true)),
            // A commit that the store never got was never acknowledged.
            BackupRole::Detached if tip == last || tip.parent == last.sequence => {
                Ok((self.found(state, next_generation, Some(tip)).await?, true))
            }
            BackupRole::Founder => Ok((self.found(state, next_generation, Some(tip)).await?, true)),
            BackupRole::Detached | BackupRole::Unspecified => bail!("it has gone on without this store. {WAYS_ON}"),
        }
    }

    /// Brings the file up to the tip, and makes the next commit follow that.
    async fn follow(&mut self, last: &BackupHeader, tip: &BackupHeader, role: BackupRole) -> anyhow::Result<()> {
        let Ledger { file, history, order, next, .. } = &mut self.ledger;
        if last != tip {
            let caught_up = replay::catch_up(&self.location, file, history, last, &state_of(tip.clone(), role)).await;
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
        let founder = BackupState { role: BackupRole::Founder.into(), ..state };
        replay::apply(file, Vec::new(), founder).await.map_err(plain)?;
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
