//! The web client's files. A release build holds them; a debug build reads them from the checkout.

use std::borrow::Cow;

use axum::Router;
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use http::header::{CACHE_CONTROL, CONTENT_SECURITY_POLICY, ETAG, IF_NONE_MATCH, REFERRER_POLICY};
use http::{HeaderMap, StatusCode};
use rust_embed::Embed;

use crate::compression::Encoding;
use crate::response::whole_body;

/// Nothing inline, nothing from elsewhere, no text parsed as markup, and no other page around this one.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
    base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'";

#[derive(Embed)]
#[folder = "../../web/public"]
struct Files;

/// A route for each file, so that no path from a request is ever looked up.
pub fn routes() -> Router {
    Files::iter().fold(Router::new(), |routes, name| {
        let path = format!("/{}", if name == "index.html" { "" } else { &name });
        routes.route(&path, get(move |headers| file(name, headers)))
    })
}

async fn file(name: Cow<'static, str>, request: HeaderMap) -> Response {
    let Some(file) = Files::get(&name) else { return StatusCode::NOT_FOUND.into_response() };
    let kind = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "application/octet-stream",
    };
    // It is weak, since it stands for the file whether or not that is compressed.
    let version = format!("W/\"{}\"", hex::encode(&file.metadata.sha256_hash()[..12]));
    // A browser asks again each time, so that after an upgrade it never mixes old modules with new.
    let headers = [
        (ETAG, version.as_str()),
        (CACHE_CONTROL, "no-cache"),
        (CONTENT_SECURITY_POLICY, POLICY),
        (REFERRER_POLICY, "no-referrer"),
    ];
    if request.get(IF_NONE_MATCH).is_some_and(|known| *known == version) {
        return (StatusCode::NOT_MODIFIED, headers).into_response();
    }
    let body = whole_body(kind, file.data.into_owned().into(), Encoding::accepted(&request, "accept-encoding"), None);
    (headers, body.await.map_err(|_| StatusCode::SERVICE_UNAVAILABLE)).into_response()
}
