//! gRPC's framing of one message.

use bytes::Bytes;
use daymarch_api::Failure;
use tonic::Status;

/// gRPC's usual limit on a message.
pub const LARGEST_MESSAGE: usize = 4 << 20;
/// A flag for compression, and the message's length.
pub const PREFIX: usize = 5;

pub fn framed(message: &[u8]) -> Bytes {
    [&[0][..], &(message.len() as u32).to_be_bytes(), message].concat().into()
}

pub fn unframed(body: &Bytes) -> Result<Bytes, Status> {
    match body.split_first_chunk::<PREFIX>() {
        Some(([0, length @ ..], message)) if u32::from_be_bytes(*length) as usize == message.len() => {
            Ok(body.slice(PREFIX..))
        }
        _ => Err(Failure::BadRequest.because("The request must be one uncompressed gRPC message.")),
    }
}
