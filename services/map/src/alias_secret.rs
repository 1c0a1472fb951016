//! The secret that a campaign's aliases are drawn with. It is part of the first snapshot, and so of every replica's
//! world, of every export and of every move. It is independent of the seed, which a scenario may fix.

use daymarch_api::internal::Snapshot;
use daymarch_chassis::random_bytes;
use prost::Message;
use prost::bytes::Bytes;
use tonic::Status;

/// A snapshot, of which only the secret is decoded.
#[derive(Message)]
struct Secret {
    #[prost(bytes = "bytes", tag = 16)]
    secret: Bytes,
}

/// The snapshot with a secret: its own, if it has one.
pub fn add(snapshot: Bytes) -> Result<Bytes, Status> {
    if !daymarch_api::decode::<Secret>(snapshot.clone())?.secret.is_empty() {
        return Ok(snapshot);
    }
    // Messages that are joined are read as one.
    let secret = Snapshot { secret: random_bytes::<32>().to_vec().into(), ..Snapshot::default() };
    Ok([&snapshot[..], &secret.encode_to_vec()].concat().into())
}
