//! Noticing that the home orchestrator has lost its folder, which to itself looks like a first start.

use daymarch_api::internal::Presence;
use daymarch_chassis::store::{Key, Rows, Table};
use daymarch_chassis::{Peers, Service, Store, Target};
use futures::StreamExt;
use tonic::Status;

/// The home orchestrator that this map has last worked with.
const HOME: Table<Presence> = Table::new("home");

pub async fn watch(store: Store, peers: Peers) {
    let mut changes = peers.changes();
    loop {
        if let Some(home) = peers.choose(Target::HOME).filter(|_| peers.count(Service::Orchestrator) == 1) {
            // The store has logged any error, and the next change brings another try.
            _ = note(&store, home).await;
        }
        changes.next().await;
    }
}

async fn note(store: &Store, instance: String) -> Result<(), Status> {
    match store.read(|rows| rows.get(&HOME, &Key::default())).await? {
        Some(known) if known.instance == instance => return Ok(()),
        Some(known) => tracing::error!(
            was = known.instance,
            is = instance,
            "the home orchestrator has another orchestrator.redb than before, without the campaigns of the old one: \
             unless that is meant, stop it, and give it its old folder or restore a backup"
        ),
        None => {}
    }
    store.write(move |rows| rows.put(&HOME, &Key::default(), &Presence { instance, ..Presence::default() })).await
}
