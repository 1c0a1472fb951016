//! Responses that can grow with the world, as streams of pieces that merge into the whole.

use prost::encoding::{DecodeContext, decode_key, skip_field};
use prost::{DecodeError, Message};
use tonic::{Status, Streaming};

use crate::Failure;
use crate::v1::{Stale, WatchResponse};

/// Well under gRPC's usual limit of 4 MiB a message.
const PIECE: usize = 1 << 20;

/// Cuts a message between its top-level fields, and between the items of repeated ones.
pub fn split<M: Message + Default>(whole: M) -> Result<Vec<M>, DecodeError> {
    if whole.encoded_len() <= PIECE {
        return Ok(vec![whole]);
    }
    let encoded = whole.encode_to_vec();
    drop(whole);
    let (mut start, mut rest, mut pieces) = (encoded.as_slice(), encoded.as_slice(), Vec::new());
    while !rest.is_empty() {
        let (tag, wire_type) = decode_key(&mut rest)?;
        skip_field(wire_type, tag, &mut rest, DecodeContext::default())?;
        let length = start.len() - rest.len();
        if length >= PIECE || rest.is_empty() {
            pieces.push(M::decode(&start[..length])?);
            start = rest;
        }
    }
    Ok(pieces)
}

/// Reads a stream to its end. What arrived is in `whole` even if the stream ends in an error.
pub async fn join_into<M: Message>(whole: &mut M, mut pieces: Streaming<M>) -> Result<(), Status> {
    while let Some(piece) = pieces.message().await? {
        merge(whole, &piece)?;
    }
    Ok(())
}

fn merge<M: Message>(whole: &mut M, piece: &M) -> Result<(), Status> {
    whole.merge(piece.encode_to_vec().as_slice()).map_err(|error| Failure::Internal.because(error))
}

/// Reads a `Watch` up to the end of an update: a cursor, or word that a new snapshot is needed.
pub async fn next_update(pieces: &mut Streaming<WatchResponse>) -> Result<WatchResponse, Status> {
    let mut update = WatchResponse::default();
    while update.cursor.is_empty() && update.stale() == Stale::Unspecified {
        let piece = pieces.message().await?;
        merge(&mut update, &piece.ok_or_else(|| Failure::Unavailable.because("The stream has broken off."))?)?;
    }
    Ok(update)
}

pub async fn join<M: Message + Default>(pieces: tonic::Response<Streaming<M>>) -> Result<M, Status> {
    let mut whole = M::default();
    join_into(&mut whole, pieces.into_inner()).await.map(|()| whole)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::v1::{GetViewResponse, Unit};

    #[test]
    fn pieces_are_small_and_merge_into_the_whole() {
        let unit = |id: u32| Unit { id: id.to_string(), name: "x".repeat(100), ..Unit::default() };
        let whole = GetViewResponse { turn: 7, units: (0..50_000).map(unit).collect(), ..Default::default() };
        let pieces = split(whole.clone()).unwrap();

        assert!(pieces.len() > 4 && pieces.iter().all(|piece| piece.encoded_len() < PIECE + 200));
        let joined: Vec<u8> = pieces.iter().flat_map(Message::encode_to_vec).collect();
        assert_eq!(GetViewResponse::decode(joined.as_slice()).unwrap(), whole);
    }

    #[test]
    fn only_the_last_piece_of_an_update_has_its_cursor() {
        let vanished_units = vec!["x".repeat(100); 50_000];
        let pieces = split(WatchResponse { vanished_units, cursor: "1-a".into(), ..Default::default() }).unwrap();
        let with_cursor = pieces.iter().position(|piece| !piece.cursor.is_empty());
        assert!(pieces.len() > 4 && with_cursor == Some(pieces.len() - 1));
    }
}
