//! The secret that a campaign's aliases are drawn with. It is part of the first snapshot, and so of every replica's
//! world, of every export and of every move. It owes nothing to the seed, which a scenario may fix.

use daymarch_api::internal::{Checkpoint, LogState, Snapshot};
use daymarch_api::stored;
use daymarch_chassis::store::{Key, Rows, Writer};
use daymarch_chassis::{Store, checkpoints, random_bytes};
use prost::Message;
use prost::bytes::Bytes;
use tonic::Status;

use crate::store::STATES;

/// A snapshot, of which only the secret is decoded.
#[derive(Message)]
struct Secret {
    #[prost(bytes = "bytes", tag = 16)]
    secret: Bytes,
}

/// The snapshot with a secret: its own, if it has one.
pub fn add(snapshot: Bytes) -> Result<Bytes, Status> {
    if !stored::decode::<Secret>(snapshot.clone())?.secret.is_empty() {
        return Ok(snapshot);
    }
    // Messages that are joined are read as one.
    let secret = Snapshot { secret: random_bytes::<32>().to_vec().into(), ..Snapshot::default() };
    Ok([&snapshot[..], &secret.encode_to_vec()].concat().into())
}

/// Gives one to each stored campaign that has none.
pub async fn add_to_stored(store: &Store) -> Result<(), Status> {
    let lacking = store.read(|rows| {
        let mut lacking = Vec::new();
        rows.each(STATES.name, &Key::default(), |key, state| {
            let LogState { has_secret, released, .. } = stored::decode(&state[..])?;
            lacking.extend((!has_secret && !released).then(|| Key::first_text(key)));
            Ok(())
        })?;
        Ok(lacking)
    });
    for campaign in lacking.await? {
        store.write(move |rows| add_to(rows, &campaign)).await?;
    }
    Ok(())
}

/// The later checkpoints have no aliases, and are made again as the log is followed.
fn add_to(rows: &mut Writer, campaign: &str) -> Result<(), Status> {
    let first = checkpoints::get(rows, campaign, 0)?;
    checkpoints::clear(rows, campaign)?;
    checkpoints::put(rows, campaign, &Checkpoint { snapshot: add(first.snapshot.clone())?, ..first })?;
    let key = Key::of(campaign);
    rows.put(&STATES, &key, &LogState { has_secret: true, ..rows.need(&STATES, &key)? })
}
