//! A failed call in the Connect protocol: `{"code", "message", "details"}`.

use axum::response::{IntoResponse, Response};
use base64::Engine;
use base64::prelude::BASE64_STANDARD_NO_PAD;
use daymarch_api::code_name;
use http::StatusCode;
use http::header::{ACCEPT_ENCODING, CONTENT_TYPE, WWW_AUTHENTICATE};
use prost::Message;
use serde_json::{Value, json};
use tonic::{Code, Status};
use tonic_types::StatusExt;

use crate::compression::SUPPORTED;
use crate::json::http_status_of;

pub fn response(error: &Status) -> Response {
    let challenge = (error.code() == Code::Unauthenticated).then_some([(WWW_AUTHENTICATE, "Bearer")]);
    let status = match error.code() {
        Code::Cancelled => StatusCode::from_u16(499).unwrap_or(StatusCode::REQUEST_TIMEOUT),
        code => http_status_of(code),
    };
    let headers = ([(CONTENT_TYPE, "application/json")], [(ACCEPT_ENCODING, SUPPORTED)], challenge);
    (status, headers, described(error).to_string()).into_response()
}

pub fn described(error: &Status) -> Value {
    let code = if error.code() == Code::Cancelled { "canceled".into() } else { code_name(error.code()).to_lowercase() };
    let details = error.get_details_error_info().map(|info| {
        let info = tonic_types::pb::ErrorInfo::from(info);
        let value = BASE64_STANDARD_NO_PAD.encode(info.encode_to_vec());
        let mut debug = json!({"reason": info.reason, "domain": info.domain, "metadata": info.metadata});
        debug.sort_all_objects();
        json!({"type": "google.rpc.ErrorInfo", "value": value, "debug": debug})
    });
    json!({"code": code, "message": error.message(), "details": Vec::from_iter(details)})
}
