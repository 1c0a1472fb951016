//! From a request's JSON to its encoded message.

use daymarch_api::Failure;
use daymarch_text::did_you_mean;
use prost::Message;
use prost_reflect::{DynamicMessage, FieldDescriptor, Kind, MessageDescriptor};
use serde_json::Value;
use tonic::Status;

use crate::sizes::JSON_NESTING;

/// An empty body is a request with no field set.
pub fn encode(kind: MessageDescriptor, body: &[u8]) -> Result<Vec<u8>, Status> {
    let body = body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(body);
    if body.trim_ascii().is_empty() {
        return Ok(Vec::new());
    }
    let mut json = serde_json::Deserializer::from_slice(body);
    let message = DynamicMessage::deserialize(kind.clone(), &mut json).and_then(|message| json.end().map(|()| message));
    message.map(|message| message.encode_to_vec()).map_err(|error| {
        let cause = match serde_json::from_slice(body) {
            Ok(value) => unknown_field(&kind, &value),
            Err(error) => is_too_deep(&error).then(|| format!("JSON may be nested {JSON_NESTING} deep at most.")),
        };
        let cause = cause.unwrap_or_else(|| format!("The body is not a {} in JSON: {error}.", kind.name()));
        Failure::BadRequest.because(cause)
    })
}

fn is_too_deep(error: &serde_json::Error) -> bool {
    error.to_string().starts_with("recursion limit")
}

/// Looks for a field that its message lacks, to say which was meant.
fn unknown_field(kind: &MessageDescriptor, value: &Value) -> Option<String> {
    value.as_object()?.iter().find_map(|(name, value)| {
        match kind.get_field_by_json_name(name).or_else(|| kind.get_field_by_name(name)) {
            Some(field) => unknown_within(&field, value),
            None => {
                let hint = did_you_mean(name, kind.fields().map(|field| field.json_name().to_owned()));
                Some(format!("{} has no field `{name}`.{hint}", kind.name()))
            }
        }
    })
}

fn unknown_within(field: &FieldDescriptor, value: &Value) -> Option<String> {
    match (field.kind(), value) {
        (Kind::Message(kind), Value::Array(items)) => items.iter().find_map(|item| unknown_field(&kind, item)),
        (Kind::Message(kind), _) if !field.is_map() => unknown_field(&kind, value),
        _ => None,
    }
}
