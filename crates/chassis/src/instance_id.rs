//! An instance's id is its store's, so a copy of the store has it too. Only one of the two may run.
//!
//! A running instance subscribes to a subject of its id's, so the bus can say at once that an id is free. Otherwise
//! the new instance asks. Only an answer that names the asker's own life counts, since no late message can be one. Two
//! that have started apart, as on either side of a broken network, find each other by their announcements.
//!
//! A store that has taken over from its backup asks nobody: whoever had its id before is superseded.

use std::sync::Arc;

use anyhow::anyhow;
use daymarch_api::internal::Presence;
use futures::stream::BoxStream;
use futures::{FutureExt, StreamExt, future};
use jiff::Timestamp;
use tokio::sync::watch;
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;

use crate::tenure::Tenure;
use crate::{BusClient, Settings, Tasks};

/// An instance's hold on its id.
#[derive(Clone)]
pub(crate) struct IdClaim {
    own: Arc<watch::Sender<Presence>>,
    /// The running instance that has the better right to the id.
    rival: Arc<watch::Sender<Option<Presence>>>,
    superseded: CancellationToken,
}

impl IdClaim {
    /// Fails, with nothing done, if a running instance has the id. If one turns up later, the younger stops its tasks.
    pub async fn new(
        own: Presence,
        tenure: &Tenure,
        bus: &BusClient,
        tasks: &Tasks,
        settings: &Settings,
    ) -> anyhow::Result<Self> {
        let subject = settings.secret.subject(format_args!("instance.{}", own.instance));
        let (superseded, doomed) = (tenure.superseded.clone(), tasks.clone());
        let claim = Self { own: Arc::new(watch::Sender::new(own)), rival: Arc::default(), superseded };
        tasks.spawn(claim.superseded.clone().cancelled_owned().map(move |()| doomed.abort()));
        tasks.spawn(claim.clone().settle_conflicts(bus.listen().await?, bus.clone(), tasks.clone()));
        let asking = async {
            let pause = settings.timing.heartbeat;
            while !tenure.is_new
                && !matches!(timeout(pause, settings.bus.has_no_subscribers(&subject)).await, Ok(Ok(true)))
            {
                bus.announce(&claim.presence()).await;
                sleep(pause).await;
            }
        };
        tokio::select! {
            biased;
            error = claim.lost() => return Err(error),
            // A subscription can outlive a machine that has died, so silence ends the wait too.
            _ = timeout(settings.timing.give_up_after, asking) => {}
        }
        tasks.spawn(settings.bus.subscribe(&subject, None).await?.for_each(|_| future::ready(())));
        claim.own.send_modify(|own| own.since = Some(Timestamp::now().as_millisecond()));
        Ok(claim)
    }

    pub fn presence(&self) -> Presence {
        self.own.borrow().clone()
    }

    /// Waits until the id turns out to be another's, and says so.
    pub async fn lost(&self) -> anyhow::Error {
        let mut rival = self.rival.subscribe();
        let Some(rival) = self.superseded.run_until_cancelled(rival.wait_for(Option::is_some)).await else {
            let service = self.presence().service;
            return anyhow!("another {service} has taken over from this one, with the same --backup");
        };
        let rival = rival.ok().and_then(|rival| rival.clone());
        let Presence { service, instance, address, .. } = rival.unwrap_or_default();
        anyhow!(
            "the {service} instance {instance} is already running, at {address}, and this {service}.redb is a copy \
             of its store. To run a copy, give it another DAYMARCH_CLUSTER_SECRET; to add an instance, give it an \
             empty folder"
        )
    }

    async fn settle_conflicts(self, mut heard: BoxStream<'static, Presence>, bus: BusClient, tasks: Tasks) {
        let seniority = |one: &Presence| (one.since.unwrap_or(i64::MAX), one.life.clone());
        while let Some(other) = heard.next().await {
            let own = self.presence();
            if other.instance != own.instance || other.life == own.life || other.leaving {
                continue;
            }
            if other.rival.is_empty() {
                bus.announce(&Presence { rival: other.life, ..own }).await;
            } else if other.rival == own.life && seniority(&other) < seniority(&own) {
                self.rival.send_replace(Some(other));
                return tasks.abort();
            }
        }
    }
}
