//! The API described from its protos and its policy: as OpenAPI for programs, and as a reference for people.

mod openapi;
#[cfg(test)]
mod reference;

use std::sync::{Arc, OnceLock};

use axum::routing::{MethodRouter, get};
use bytes::Bytes;
use http::HeaderMap;
use prost_reflect::{DescriptorPool, FieldDescriptor, FileDescriptor, MethodDescriptor};

use crate::compression::Encoding;
use crate::json;
use crate::policy::{METHODS, Method};
use crate::response::whole_body;

const PACKAGE: &str = "daymarch.v1";

/// Serves the OpenAPI document, which is made when it is first asked for.
pub fn route(descriptors: DescriptorPool, public_url: Option<String>) -> MethodRouter {
    let made = Arc::new(OnceLock::<Bytes>::new());
    get(async move |headers: HeaderMap| {
        let text = made.get_or_init(|| format!("{:#}\n", openapi::of(&descriptors, public_url.as_deref())).into());
        let answer = whole_body(json::JSON, text.clone(), Encoding::accepted(&headers, "accept-encoding"), None);
        answer.await.unwrap_or_else(|error| json::failure(&error, None))
    })
}

/// Every public method, with what the protos say of it.
pub fn methods(descriptors: &DescriptorPool) -> impl Iterator<Item = (&'static Method, Option<MethodDescriptor>)> {
    METHODS.iter().map(|method| {
        let path = method.path();
        let described = path[1..].split_once('/').and_then(|(service, name)| {
            descriptors.get_service_by_name(service)?.methods().find(|method| method.name() == name)
        });
        (method, described)
    })
}

/// The comment above the part of a file that has this path.
fn comment(file: &FileDescriptor, path: &[i32]) -> String {
    let locations = file.file_descriptor_proto().source_code_info.iter().flat_map(|info| &info.location);
    let text = locations.filter(|location| location.path == path).find_map(|one| one.leading_comments.as_deref());
    let lines = text.unwrap_or_default().lines().map(|line| line.strip_prefix(' ').unwrap_or(line));
    lines.collect::<Vec<_>>().join("\n")
}

/// A field's comment, and what its declaration says besides its type.
fn about(field: &FieldDescriptor) -> String {
    let choice = field.containing_oneof().filter(|oneof| !oneof.is_synthetic());
    let choice = choice.map(|oneof| format!("At most one field of the group `{}` is set.", oneof.name()));
    let comment = Some(comment(&field.parent_file(), field.path())).filter(|comment| !comment.is_empty());
    comment.into_iter().chain(choice).collect::<Vec<_>>().join(" ")
}

/// A type's name within the package, unless it is another package's.
fn own_name(full_name: &str) -> Option<&str> {
    full_name.strip_prefix(PACKAGE)?.strip_prefix('.')
}
