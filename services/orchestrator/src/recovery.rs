//! Going on with the campaigns' duties after an interruption: a restart, a map's return, or a jump of the clock.

use daymarch_chassis::store::Key;
use daymarch_chassis::{Reading, Target};
use futures::StreamExt;
use tonic::Status;

use crate::campaign::agenda::Agenda;
use crate::duties::{self, alarms};
use crate::{Orchestrator, agreement, directory, tables};

/// Starts the duties that are due, and sets the alarms for the rest.
pub async fn resume_all(cx: &Orchestrator) -> Result<(), Status> {
    let (store, cx) = (&cx.store, cx.clone());
    let resumed = store.read(move |rows| {
        for campaign in directory::kept_by(rows, cx.store.instance())? {
            let (config, progress) = tables::load(rows, &campaign.id)?;
            let (agenda, now) = (Agenda { config: &config, progress: &progress }, cx.clock.now());
            match agenda.duty(now) {
                Some(_) => duties::run_later(&cx, campaign),
                None => alarms::set(&cx, &campaign, agenda.alarm(now)),
            }
        }
        Ok(())
    });
    resumed.await
}

/// Checks each campaign's stores as soon as its map has started, and goes on with what was waiting for that.
pub async fn watch_maps(cx: Orchestrator) {
    let mut changes = cx.peers.changes();
    loop {
        let own = cx.store.instance().to_owned();
        for campaign in cx.store.read(move |rows| directory::kept_by(rows, &own)).await.unwrap_or_default() {
            let was_asked_for = cx.agreements.was_asked_for(&campaign.id);
            let is_due = cx.peers.knows(Target::map_of(&campaign)) && agreement::known(&cx, &campaign).is_none();
            if is_due && agreement::require(&cx, &campaign).await.is_ok() && was_asked_for {
                duties::run_later(&cx, campaign);
            }
        }
        changes.next().await;
    }
}

/// Looks at every deadline and webhook again whenever the clock has jumped.
pub async fn watch_clock(cx: Orchestrator, mut seen: Reading) {
    loop {
        cx.clock.jumped(seen).await;
        seen = cx.clock.read();
        cx.outages.note_time(seen);
        tracing::warn!(now = %seen.time, "the clock has jumped");
        if let Err(error) = resume_all(&cx).await.and(cx.webhooks.resume(Key::default()).await) {
            tracing::error!(error = error.message(), "the deadlines cannot be looked at");
        }
    }
}
