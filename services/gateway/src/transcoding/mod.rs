//! Between encoded messages and protobuf JSON. All that it knows of a message comes from the descriptors.

mod requests;
mod responses;

use bytes::Bytes;
use daymarch_chassis::blocking;
use daymarch_chassis::grpc::Pieces;
use futures::{StreamExt, TryStreamExt};
use prost_reflect::MessageDescriptor;

pub use self::requests::encode;
pub use self::responses::Merged;

/// Each message as an object of its own.
pub fn each(kind: MessageDescriptor, messages: Pieces<Bytes>) -> Pieces<String> {
    let texts = messages.and_then(move |message| {
        let whole = Merged::new(kind.clone());
        blocking(move || whole.with(message)?.into_text())
    });
    texts.boxed()
}
