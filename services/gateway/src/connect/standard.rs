//! gRPC's own services, health and reflection, in the Connect protocol. `buf curl` asks for the schema that way.

use axum::body::{Body, to_bytes};
use axum::extract::Request;
use axum::response::Response;
use daymarch_chassis::Port;
use futures::{StreamExt, TryStreamExt};
use http::HeaderValue;
use http::header::{CONTENT_LENGTH, CONTENT_TYPE};
use tonic::{Code, Status, Streaming};

use super::{Connect, Kind, only, stream_of, unsupported};
use crate::framing::{PLAIN, RawDecoder, framed};
use crate::intake::Codec;
use crate::response::whole_body;
use crate::{grpc, limits};

/// A request for a service's health has only its name.
const LARGEST_CHECK: usize = 4 << 10;

/// tonic serves them, so such a call is put into gRPC, and its answer back.
pub async fn serve_standard_services(request: Request, port: &Port) -> Response {
    let is_standard = request.uri().path().starts_with("/grpc.");
    let Some(connect @ Connect(kind)) = is_standard.then(|| Connect::of(request.headers())).flatten() else {
        return port.answer(request).await;
    };
    match kind.filter(|(_, form)| form.codec == Codec::Binary) {
        Some(kind) => Box::pin(answer(kind, request, port)).await.unwrap_or_else(|error| connect.failure(error)),
        None => unsupported(|form| form.codec == Codec::Binary),
    }
}

async fn answer(kind @ (name, form): Kind, request: Request, port: &Port) -> Result<Response, Status> {
    let (mut head, mut body) = request.into_parts();
    if !form.is_framed {
        body = framed(PLAIN, &to_bytes(body, LARGEST_CHECK).await.map_err(|_| limits::too_large())?).into();
    }
    if let Some(encoding) = head.headers.remove(form.encoding) {
        head.headers.insert(grpc::FORM.encoding, encoding);
    }
    head.headers.remove(CONTENT_LENGTH);
    head.headers.insert(CONTENT_TYPE, HeaderValue::from_static("application/grpc"));

    let (head, body) = port.answer(Request::<Body>::from_parts(head, body)).await.into_parts();
    if let Some(error) = Status::from_header_map(&head.headers).filter(|status| status.code() != Code::Ok) {
        return Err(error);
    }
    let messages = Streaming::new_response(RawDecoder, body, head.status, None, None);
    match form.is_framed {
        true => Ok(stream_of(kind, None, messages.map_ok(|message| framed(PLAIN, &message)).boxed())),
        false => whole_body(name, only(messages.take(1).boxed()).await?, None, None).await,
    }
}
