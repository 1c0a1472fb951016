//! The framing of one message, which gRPC and Connect's streams share.

use bytes::{Buf, Bytes};
use daymarch_api::Failure;
use tonic::Status;
use tonic::codec::{BufferSettings, DecodeBuf, Decoder};

/// gRPC's usual limit on a message.
pub const LARGEST_MESSAGE: usize = 4 << 20;
/// The flags, and the message's length.
pub const PREFIX: usize = 5;
pub const PLAIN: u8 = 0;
pub const COMPRESSED: u8 = 1;

pub fn framed(flags: u8, message: &[u8]) -> Bytes {
    [&[flags][..], &(message.len() as u32).to_be_bytes(), message].concat().into()
}

/// The message, and whether it is compressed.
pub fn unframed(body: &Bytes) -> Result<(Bytes, bool), Status> {
    match body.split_first_chunk::<PREFIX>() {
        Some(([flags @ (PLAIN | COMPRESSED), length @ ..], message))
            if u32::from_be_bytes(*length) as usize == message.len() =>
        {
            Ok((body.slice(PREFIX..), *flags == COMPRESSED))
        }
        _ => Err(Failure::BadRequest.because("The request must be one message, after its flags and its length.")),
    }
}

/// Takes a stream's messages as bytes.
pub struct RawDecoder;

impl Decoder for RawDecoder {
    type Item = Bytes;
    type Error = Status;

    fn decode(&mut self, message: &mut DecodeBuf<'_>) -> Result<Option<Bytes>, Status> {
        Ok(Some(message.copy_to_bytes(message.remaining())))
    }

    /// The buffer grows to fit a message. tonic's own starts at 8 KiB, for every call and open stream.
    fn buffer_settings(&self) -> BufferSettings {
        BufferSettings::new(64, usize::MAX)
    }
}
