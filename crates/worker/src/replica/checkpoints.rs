//! Worlds between turns, kept so that nobody need fold a log from its start.

use std::sync::Arc;

use bytes::Bytes;
use daymarch_api::Failure;
use daymarch_api::internal::{Checkpoint, Cursor, Snapshot};
use daymarch_chassis::store::{Batch, Key, Rows, Table, Writer};
use daymarch_convert::stored;
use daymarch_engine::World;
use daymarch_formats::{Source, ruleset};
use prost::Message;
use tonic::Status;

const CHECKPOINTS: Table<Checkpoint> = Table::new("checkpoints");
/// Which there are, so that choosing one reads none.
const INDEX: Table<Cursor> = Table::new("checkpoint-index");

pub fn snapshot(world: &World) -> Bytes {
    stored::store_world(world).encode_to_vec().into()
}

pub fn restore(checkpoint: &Checkpoint) -> Result<World, Status> {
    let snapshot: Snapshot = daymarch_api::decode(checkpoint.snapshot.clone())?;
    let rules = ruleset::read_stored(&Source::new("the campaign's ruleset", &snapshot.ruleset));
    stored::restore_world(snapshot, Arc::new(rules.map_err(|defects| Failure::Damaged.because(defects))?))
}

pub fn batch(campaign: &str, checkpoint: &Checkpoint) -> Batch {
    let (mut batch, key) = (Batch::default(), Key::of(campaign).number(checkpoint.sequence));
    batch.put(&INDEX, key.clone(), &Cursor { sequence: checkpoint.sequence, digest: checkpoint.digest.clone() });
    batch.put(&CHECKPOINTS, key, checkpoint);
    batch
}

pub fn put(rows: &mut Writer, campaign: &str, checkpoint: &Checkpoint) -> Result<(), Status> {
    rows.put_all(batch(campaign, checkpoint))
}

pub fn clear(rows: &mut Writer, campaign: &str) -> Result<(), Status> {
    [CHECKPOINTS.name, INDEX.name].into_iter().try_for_each(|table| rows.remove(table, &Key::of(campaign)))
}

/// The entries after which there is a checkpoint, in sequence.
pub fn list(rows: &impl Rows, campaign: &str) -> Result<Vec<u64>, Status> {
    Ok(rows.all(&INDEX, &Key::of(campaign))?.into_iter().map(|cursor| cursor.sequence).collect())
}

/// The entry of the latest.
pub(super) fn latest(rows: &impl Rows, campaign: &str) -> Result<Option<Cursor>, Status> {
    Ok(rows.all(&INDEX, &Key::of(campaign))?.pop())
}

/// That of the checkpoint after an entry, if there is one.
pub fn digest(rows: &impl Rows, campaign: &str, sequence: u64) -> Result<Option<Bytes>, Status> {
    Ok(rows.get(&INDEX, &Key::of(campaign).number(sequence))?.map(|entry| entry.digest))
}

pub fn get(rows: &impl Rows, campaign: &str, sequence: u64) -> Result<Checkpoint, Status> {
    rows.need(&CHECKPOINTS, &Key::of(campaign).number(sequence))
}
