//! A failed call in JSON: `{"error": {"code", "message", "reason", "metadata"}, "partial"}`.

use axum::response::{IntoResponse, Response};
use daymarch_api::{Failure, code_name};
use http::header::{CONTENT_TYPE, WWW_AUTHENTICATE};
use http::{HeaderValue, StatusCode};
use serde_json::{Value, json};
use tonic::{Code, Status};
use tonic_types::StatusExt;

/// `partial` is the JSON of what the call had answered before it failed.
pub fn failure(error: &Status, partial: Option<String>) -> Response {
    let mut response = (http_status(error), [(CONTENT_TYPE, super::JSON)], text(error, partial) + "\n").into_response();
    if error.code() == Code::Unauthenticated {
        response.headers_mut().insert(WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
    }
    // This is where tonic keeps an error, and where refusals are counted.
    response.extensions_mut().insert(error.clone());
    response
}

pub fn text(error: &Status, partial: Option<String>) -> String {
    let mut fields = json!({"code": code_name(error.code()), "message": error.message()});
    if let Some(info) = error.get_details_error_info() {
        fields["reason"] = info.reason.into();
        if !info.metadata.is_empty() {
            fields["metadata"] = Value::from_iter(info.metadata);
        }
    }
    fields.sort_all_objects();
    match partial {
        Some(partial) => format!(r#"{{"error":{fields},"partial":{partial}}}"#),
        None => format!(r#"{{"error":{fields}}}"#),
    }
}

/// For some reasons HTTP has a better status than the one that goes with their code.
fn http_status(error: &Status) -> StatusCode {
    match error.code() {
        _ if Failure::TooLarge.is(error) => StatusCode::PAYLOAD_TOO_LARGE,
        _ if Failure::UnknownMethod.is(error) => StatusCode::NOT_FOUND,
        _ if Failure::UnknownEncoding.is(error) => StatusCode::UNSUPPORTED_MEDIA_TYPE,
        code => http_status_of(code),
    }
}

/// As in `google.rpc.Code`, whose 499 is no status of HTTP's own.
pub fn http_status_of(code: Code) -> StatusCode {
    match code {
        Code::Ok => StatusCode::OK,
        Code::InvalidArgument | Code::FailedPrecondition | Code::OutOfRange => StatusCode::BAD_REQUEST,
        Code::Unauthenticated => StatusCode::UNAUTHORIZED,
        Code::PermissionDenied => StatusCode::FORBIDDEN,
        Code::NotFound => StatusCode::NOT_FOUND,
        Code::Cancelled => StatusCode::REQUEST_TIMEOUT,
        Code::AlreadyExists | Code::Aborted => StatusCode::CONFLICT,
        Code::ResourceExhausted => StatusCode::TOO_MANY_REQUESTS,
        Code::Unknown | Code::Internal | Code::DataLoss => StatusCode::INTERNAL_SERVER_ERROR,
        Code::Unimplemented => StatusCode::NOT_IMPLEMENTED,
        Code::Unavailable => StatusCode::SERVICE_UNAVAILABLE,
        Code::DeadlineExceeded => StatusCode::GATEWAY_TIMEOUT,
    }
}
