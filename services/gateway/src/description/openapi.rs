//! The JSON calls as an OpenAPI document. It is of version 3.0, which more generators read than 3.1.

use daymarch_api::Failure;
use prost_reflect::{DescriptorPool, EnumDescriptor, FieldDescriptor, Kind, MessageDescriptor, MethodDescriptor};
use serde_json::{Map, Value, json};

use super::{about, comment, methods, own_name};
use crate::json::{JSON, LINES};
use crate::policy::Method;

const INTRODUCTION: &str = "Daymarch hosts turn-based strategy campaigns. Each call is a POST of protobuf JSON. A \
    response leaves out the fields that have their default value. The server merges a streamed response into one \
    object, except that of Watch.";

pub fn of(descriptors: &DescriptorPool, public_url: Option<&str>) -> Value {
    let paths = methods(descriptors).filter_map(|(method, rpc)| Some((method.path(), operation(method, &rpc?))));
    let messages = descriptors.all_messages().filter(|kind| !kind.is_map_entry());
    let messages = messages.filter_map(|kind| Some((own_name(kind.full_name())?.to_owned(), message(&kind))));
    let enums = descriptors.all_enums().filter_map(|kind| Some((own_name(kind.full_name())?.to_owned(), words(&kind))));
    let schemas = messages.chain(enums).chain([("ErrorResponse".to_owned(), error())]);
    let tags = descriptors
        .services()
        .map(|api| json!({"name": api.name(), "description": comment(&api.parent_file(), api.path())}));
    let mut document = json!({
        "openapi": "3.0.3",
        "info": {"title": "Daymarch", "version": env!("CARGO_PKG_VERSION"), "description": INTRODUCTION},
        "servers": [{"url": public_url.unwrap_or("/")}],
        "security": [{"token": []}],
        "tags": Vec::from_iter(tags),
        "paths": Map::from_iter(paths),
        "components": {
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer", "description": "The host's or a seat's."}},
            "schemas": Map::from_iter(schemas),
        },
    });
    document.sort_all_objects();
    document
}

fn operation(method: &Method, rpc: &MethodDescriptor) -> Value {
    let content = |kind: &str, schema: Value| json!({kind: {"schema": schema}});
    let (kind, answer) = match method.stays_open() {
        true => (LINES, "One object to a line, for as long as the call is open. An ErrorResponse is the last line."),
        false => (JSON, "The whole response."),
    };
    let description = format!("{}\n\nWho may call: {}.", comment(&rpc.parent_file(), rpc.path()), method.callers());
    let mut operation = json!({
        "operationId": rpc.name(),
        "summary": rpc.name(),
        "description": description.trim_start(),
        "tags": [rpc.parent_service().name()],
        "requestBody": {"required": true, "content": content(JSON, schema(&Kind::Message(rpc.input())))},
        "responses": {
            "200": {"description": answer, "content": content(kind, schema(&Kind::Message(rpc.output())))},
            "default": {"description": "The call has failed.", "content": content(JSON, reference("ErrorResponse"))},
        },
    });
    if !method.needs_token() {
        operation["security"] = json!([]);
    }
    json!({"post": operation})
}

fn message(kind: &MessageDescriptor) -> Value {
    let fields = kind.fields().map(|one| (one.json_name().to_owned(), described(field(&one), about(&one))));
    described(
        json!({"type": "object", "properties": Map::from_iter(fields)}),
        comment(&kind.parent_file(), kind.path()),
    )
}

fn words(kind: &EnumDescriptor) -> Value {
    let meanings = kind.values().map(|value| (value.name().to_owned(), comment(&kind.parent_file(), value.path())));
    let (names, meanings): (Vec<_>, Vec<_>) = meanings.unzip();
    let listed = names.iter().zip(meanings).filter(|(_, meaning)| !meaning.is_empty());
    let listed: String =
        listed.map(|(name, meaning)| format!("\n- `{name}`: {}", meaning.replace('\n', " "))).collect();
    let description = format!("{}\n{listed}", comment(&kind.parent_file(), kind.path()));
    described(json!({"type": "string", "enum": names}), description.trim().into())
}

fn field(field: &FieldDescriptor) -> Value {
    match field.kind() {
        Kind::Message(entry) if field.is_map() => {
            json!({"type": "object", "additionalProperties": schema(&entry.map_entry_value_field().kind())})
        }
        kind if field.is_list() => json!({"type": "array", "items": schema(&kind)}),
        kind => schema(&kind),
    }
}

fn schema(kind: &Kind) -> Value {
    match kind {
        Kind::Double | Kind::Float => json!({"type": "number", "format": "double"}),
        Kind::Int32 | Kind::Sint32 | Kind::Sfixed32 => json!({"type": "integer", "format": "int32"}),
        Kind::Uint32 | Kind::Fixed32 => {
            json!({"type": "integer", "format": "int64", "minimum": 0, "maximum": u32::MAX})
        }
        Kind::Int64 | Kind::Sint64 | Kind::Sfixed64 => json!({"type": "string", "pattern": "^-?[0-9]+$"}),
        Kind::Uint64 | Kind::Fixed64 => json!({"type": "string", "pattern": "^[0-9]+$"}),
        Kind::Bool => json!({"type": "boolean"}),
        Kind::String => json!({"type": "string"}),
        Kind::Bytes => json!({"type": "string", "format": "byte"}),
        Kind::Enum(kind) => own_name(kind.full_name()).map_or_else(|| json!({"type": "string"}), reference),
        Kind::Message(kind) => match kind.full_name() {
            "google.protobuf.Timestamp" => json!({"type": "string", "format": "date-time"}),
            "google.protobuf.Duration" => {
                json!({"type": "string", "pattern": r"^-?[0-9]+(\.[0-9]+)?s$", "example": "90s"})
            }
            name => own_name(name).map_or_else(|| json!({}), reference),
        },
    }
}

fn error() -> Value {
    let text = |description: &str| json!({"type": "string", "description": description});
    let reasons = Vec::from_iter(Failure::ALL.iter().map(|failure| failure.reason())).join(", ");
    let fields = json!({
        "code": text("The name of a google.rpc.Code, such as NOT_FOUND."),
        "message": text("For people."),
        "reason": text(&format!("Stable, for programs: a verdict's reason if the rules refuse a preview, or one of {reasons}.")),
        "metadata": {"type": "object", "additionalProperties": {"type": "string"}},
    });
    json!({"type": "object", "required": ["error"], "properties": {
        "error": {"type": "object", "required": ["code", "message"], "properties": fields},
        "partial": {
            "type": "object",
            "additionalProperties": true,
            "description": "What the call had answered before it failed, such as a scenario's defects.",
        },
    }})
}

fn reference(name: &str) -> Value {
    json!({"$ref": format!("#/components/schemas/{name}")})
}

/// Whatever stands beside a `$ref` is ignored, so one that is described goes into a list of its own.
fn described(mut schema: Value, description: String) -> Value {
    if description.is_empty() {
        return schema;
    }
    if schema.get("$ref").is_some() {
        schema = json!({"allOf": [schema]});
    }
    schema["description"] = description.into();
    schema
}
