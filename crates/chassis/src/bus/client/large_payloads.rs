//! Bodies that are too large for the bus wait here, until their receiver fetches them over gRPC.
//!
//! The gRPC method calls such a body a parcel.

use std::collections::HashMap;
use std::sync::Arc;

use bytes::{Bytes, BytesMut};
use daymarch_api::Failure;
use daymarch_api::internal::parcel_service_client::ParcelServiceClient;
use daymarch_api::internal::parcel_service_server::ParcelService;
use daymarch_api::internal::{FetchParcelRequest, FetchParcelResponse};
use futures::StreamExt;
use parking_lot::Mutex;
use tonic::{Request, Response, Status};

use crate::grpc::{Link, Pieces, Streamed, frames};
use crate::random_id;

#[derive(Clone, Default)]
pub(crate) struct LargePayloads(Arc<Mutex<HashMap<String, Bytes>>>);

/// Keeps a payload available until it is dropped.
pub(super) struct Lease {
    pub id: String,
    payloads: LargePayloads,
}

impl LargePayloads {
    pub(super) fn put(&self, body: Bytes) -> Lease {
        let id = random_id();
        self.0.lock().insert(id.clone(), body);
        Lease { id, payloads: self.clone() }
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.payloads.0.lock().remove(&self.id);
    }
}

#[tonic::async_trait]
impl ParcelService for LargePayloads {
    type FetchParcelStream = Pieces<FetchParcelResponse>;

    async fn fetch_parcel(&self, request: Request<FetchParcelRequest>) -> Streamed<FetchParcelResponse> {
        let body = self.0.lock().get(&request.get_ref().id).cloned();
        let body = body.ok_or_else(|| Failure::Unavailable.because("The large payload is no longer held."))?;
        Ok(Response::new(
            futures::stream::iter(frames(body).map(|(frame, _)| Ok(FetchParcelResponse { frame }))).boxed(),
        ))
    }
}

/// Any failure counts as the sender being unavailable: asking again offers the payload anew.
pub(super) async fn fetch(link: Link, id: String) -> Result<Bytes, Status> {
    let fetch = async {
        let mut frames = ParcelServiceClient::new(link).fetch_parcel(FetchParcelRequest { id }).await?.into_inner();
        let mut body = BytesMut::new();
        while let Some(FetchParcelResponse { frame }) = frames.message().await? {
            body.extend_from_slice(&frame);
        }
        Ok(body.freeze())
    };
    fetch.await.map_err(|error: Status| {
        Failure::Unavailable.because(format_args!("A large payload was lost: {}", error.message()))
    })
}
