//! Between encoded messages and protobuf JSON. All that it knows of a message comes from the descriptors.

mod layouts;
mod requests;
mod responses;
mod wire;

use bytes::Bytes;
use daymarch_chassis::blocking;
use daymarch_chassis::grpc::Pieces;
use futures::{StreamExt, TryStreamExt};
use tonic::Status;

pub use self::layouts::Layouts;
pub use self::requests::encode;
pub use self::responses::JsonWriter;

/// A response up to this size is written on the spot, since handing it to another thread would cost more.
const SMALL: usize = 16 << 10;

/// The pieces of a response as one object.
pub async fn merged(writer: JsonWriter, pieces: Vec<Bytes>) -> Result<String, Status> {
    if pieces.iter().map(Bytes::len).sum::<usize>() <= SMALL {
        return writer.write(&pieces);
    }
    blocking(move || writer.write(&pieces)).await
}

/// Each message as an object of its own.
pub fn each(writer: JsonWriter, messages: Pieces<Bytes>) -> Pieces<String> {
    messages.and_then(move |message| merged(writer.clone(), vec![message])).boxed()
}
