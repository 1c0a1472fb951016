//! Responses that can grow with the world, as streams of pieces that merge into the whole.

use std::mem::take;

use prost::Message;
use tonic::{Status, Streaming};

use crate::Failure;
use crate::v1::*;

/// Well under gRPC's usual limit of 4 MiB a message.
const PIECE: usize = 1 << 20;
/// The most that an item's tag and length add to it.
const FRAMING: usize = 5;

/// A response that is streamed. Its items are moved between pieces, and never copied.
pub trait Piecewise: Message + Default + 'static {
    /// Shows the visitor each of the repeated fields. The build script writes this.
    fn lists(visitor: &mut impl Visitor<Self>);
}

pub trait Visitor<M> {
    fn list<T: Message>(&mut self, field: fn(&mut M) -> &mut Vec<T>);
}

include!(concat!(env!("OUT_DIR"), "/piecewise.rs"));

/// Cuts a message between the items of its lists. Its other fields are in the last piece.
pub fn split<M: Piecewise>(whole: M) -> Vec<M> {
    if whole.encoded_len() <= PIECE {
        return vec![whole];
    }
    let mut cutter = Cutter { rest: whole, pieces: Vec::new(), piece: M::default(), size: 0 };
    M::lists(&mut cutter);
    let Cutter { mut rest, mut pieces, mut piece, .. } = cutter;
    M::lists(&mut Appender { from: &mut piece, to: &mut rest });
    pieces.push(rest);
    pieces
}

struct Cutter<M> {
    rest: M,
    pieces: Vec<M>,
    /// The one that is being filled, and how full it is.
    piece: M,
    size: usize,
}

impl<M: Default> Visitor<M> for Cutter<M> {
    fn list<T: Message>(&mut self, field: fn(&mut M) -> &mut Vec<T>) {
        for item in take(field(&mut self.rest)) {
            if self.size >= PIECE {
                self.pieces.push(take(&mut self.piece));
                self.size = 0;
            }
            self.size += item.encoded_len() + FRAMING;
            field(&mut self.piece).push(item);
        }
    }
}

struct Appender<'m, M> {
    from: &'m mut M,
    to: &'m mut M,
}

impl<M> Visitor<M> for Appender<'_, M> {
    fn list<T: Message>(&mut self, field: fn(&mut M) -> &mut Vec<T>) {
        field(self.to).append(field(self.from));
    }
}

fn merge<M: Piecewise>(whole: &mut M, mut piece: M) -> Result<(), Status> {
    M::lists(&mut Appender { from: &mut piece, to: whole });
    whole.merge(piece.encode_to_vec().as_slice()).map_err(|error| Failure::Internal.because(error))
}

/// Reads a stream to its end. What arrived is in `whole` even if the stream ends in an error.
pub async fn join_into<M: Piecewise>(whole: &mut M, mut pieces: Streaming<M>) -> Result<(), Status> {
    while let Some(piece) = pieces.message().await? {
        merge(whole, piece)?;
    }
    Ok(())
}

/// Reads a `Watch` up to the end of an update: a cursor, or word that a new snapshot is needed.
pub async fn next_update(pieces: &mut Streaming<WatchResponse>) -> Result<WatchResponse, Status> {
    let mut update = WatchResponse::default();
    while update.cursor.is_empty() && update.stale() == Stale::Unspecified {
        let piece = pieces.message().await?;
        merge(&mut update, piece.ok_or_else(|| Failure::Unavailable.because("The stream has broken off."))?)?;
    }
    Ok(update)
}

pub async fn join<M: Piecewise>(pieces: tonic::Response<Streaming<M>>) -> Result<M, Status> {
    let mut pieces = pieces.into_inner();
    let mut whole = pieces.message().await?.unwrap_or_default();
    join_into(&mut whole, pieces).await.map(|()| whole)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pieces_are_small_and_merge_into_the_whole() {
        let unit = |id: u32| Unit { id: id.to_string(), name: "x".repeat(100), ..Unit::default() };
        let whole = GetViewResponse { turn: 7, units: (0..50_000).map(unit).collect(), ..Default::default() };
        let pieces = split(whole.clone());

        assert!(pieces.len() > 4 && pieces.iter().all(|piece| piece.encoded_len() < PIECE + 200));
        let joined: Vec<u8> = pieces.iter().flat_map(Message::encode_to_vec).collect();
        assert_eq!(GetViewResponse::decode(joined.as_slice()).unwrap(), whole);
        let mut merged = GetViewResponse::default();
        pieces.into_iter().for_each(|piece| merge(&mut merged, piece).unwrap());
        assert_eq!(merged, whole);
    }

    #[test]
    fn only_the_last_piece_of_an_update_has_its_cursor() {
        let vanished_units = vec!["x".repeat(100); 50_000];
        let pieces = split(WatchResponse { vanished_units, cursor: "1-a".into(), ..Default::default() });
        let with_cursor = pieces.iter().position(|piece| !piece.cursor.is_empty());
        assert!(pieces.len() > 4 && with_cursor == Some(pieces.len() - 1));
    }
}
