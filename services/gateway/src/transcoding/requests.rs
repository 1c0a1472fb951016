//! From a request's JSON to its encoded message.

use daymarch_api::Failure;
use daymarch_text::did_you_mean;
use prost::Message;
use prost_reflect::{DynamicMessage, FieldDescriptor, Kind, MessageDescriptor};
use serde_json::{Value, json};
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
            Ok(value) => mistake(&kind, &value),
            Err(error) => is_too_deep(&error).then(|| format!("JSON may be nested {JSON_NESTING} deep at most.")),
        };
        let cause = cause.unwrap_or_else(|| format!("The body is not the JSON of {}: {error}.", kind.name()));
        Failure::BadRequest.because(cause)
    })
}

fn is_too_deep(error: &serde_json::Error) -> bool {
    error.to_string().starts_with("recursion limit")
}

/// Looks for the field that is at fault, to name it, and to say what was meant.
fn mistake(kind: &MessageDescriptor, value: &Value) -> Option<String> {
    value.as_object()?.iter().find_map(|(name, value)| {
        let Some(field) = kind.get_field_by_json_name(name).or_else(|| kind.get_field_by_name(name)) else {
            let hint = did_you_mean(name, kind.fields().map(|field| field.json_name().to_owned()));
            return Some(format!("{} has no field `{name}`.{hint}", kind.name()));
        };
        mistake_within(&field, value).or_else(|| {
            let error = DynamicMessage::deserialize(kind.clone(), json!({name: value})).err()?;
            Some(format!("The field `{name}` of {} is wrong: {error}.{}", kind.name(), spelling(&field.kind())))
        })
    })
}

fn mistake_within(field: &FieldDescriptor, value: &Value) -> Option<String> {
    match (field.kind(), value) {
        (Kind::Message(kind), Value::Array(items)) => items.iter().find_map(|item| mistake(&kind, item)),
        (Kind::Message(kind), _) if !field.is_map() => mistake(&kind, value),
        _ => None,
    }
}

/// How a type is written, if that is not plain from its name.
fn spelling(kind: &Kind) -> String {
    match kind {
        Kind::Enum(words) => {
            let words: Vec<_> = words.values().skip(1).map(|word| word.name().to_owned()).collect();
            format!(" It is one of {}.", words.join(", "))
        }
        Kind::Message(kind) if kind.name() == "Duration" => r#" Write it in seconds, as in "3600s"."#.into(),
        Kind::Message(kind) if kind.name() == "Timestamp" => r#" Write it as in "2030-05-01T21:00:00Z"."#.into(),
        Kind::Bytes => " Write it in base64.".into(),
        _ => String::new(),
    }
}
