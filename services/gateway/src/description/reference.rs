//! `docs/reference.md`: every method, message and enum. A test keeps it in step with the protos.

use prost_reflect::{DescriptorPool, EnumDescriptor, FieldDescriptor, Kind, MessageDescriptor, ServiceDescriptor};

use super::{about, comment, methods, own_name};

const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/reference.md");
const INTRODUCTION: &str = "\
# API reference

Every method and message of the package `daymarch.v1`. [Writing a client](api.md) says how to call them. In JSON, a field's
name is in lower camel case: `as_faction` is `asFaction`.

`just reference` writes this page from [the protos](../proto/daymarch/v1).
";

fn page() -> String {
    let descriptors = DescriptorPool::decode(daymarch_api::PUBLIC_DESCRIPTORS).unwrap();
    let services: String = descriptors.services().map(|api| service(&api)).collect();
    let messages = descriptors.all_messages().filter(|kind| !kind.is_map_entry());
    let messages = messages.map(|kind| (kind.full_name().to_owned(), message(&kind)));
    let enums = descriptors.all_enums().map(|kind| (kind.full_name().to_owned(), words(&kind)));
    format!("{INTRODUCTION}{services}\n## Messages\n{}\n## Enums\n{}", by_name(messages), by_name(enums))
}

fn by_name(entries: impl Iterator<Item = (String, String)>) -> String {
    let mut entries: Vec<_> = entries.collect();
    entries.sort();
    entries.iter().filter_map(|(name, text)| Some(format!("\n### {}\n{text}", own_name(name)?))).collect()
}

fn service(api: &ServiceDescriptor) -> String {
    let own = methods(api.parent_pool()).filter_map(|(method, rpc)| Some((method, rpc?)));
    let rows = own.filter(|(_, rpc)| rpc.parent_service() == api).map(|(method, rpc)| {
        let [input, output] = [rpc.input(), rpc.output()].map(|kind| name(&Kind::Message(kind)));
        let stream = if rpc.is_server_streaming() { "stream of " } else { "" };
        let (messages, says) = (format!("{input} → {stream}{output}"), comment(&api.parent_file(), rpc.path()));
        vec![format!("`{}`", rpc.name()), messages, method.callers().into(), says]
    });
    let methods = table(&["Method", "Messages", "Who may call", "Notes"], rows);
    format!("\n## {}\n{}{methods}", api.name(), paragraph(comment(&api.parent_file(), api.path())))
}

fn message(kind: &MessageDescriptor) -> String {
    let rows = kind.fields().map(|field| vec![format!("`{}`", field.name()), type_of(&field), about(&field)]);
    let fields =
        if rows.len() == 0 { paragraph("No fields.".into()) } else { table(&["Field", "Type", "Notes"], rows) };
    paragraph(comment(&kind.parent_file(), kind.path())) + &fields
}

fn words(kind: &EnumDescriptor) -> String {
    let rows =
        kind.values().map(|value| vec![format!("`{}`", value.name()), comment(&kind.parent_file(), value.path())]);
    paragraph(comment(&kind.parent_file(), kind.path())) + &table(&["Value", "Notes"], rows)
}

fn type_of(field: &FieldDescriptor) -> String {
    match field.kind() {
        Kind::Message(entry) if field.is_map() => {
            format!(
                "map of {} to {}",
                name(&entry.map_entry_key_field().kind()),
                name(&entry.map_entry_value_field().kind())
            )
        }
        kind if field.is_list() => format!("list of {}", name(&kind)),
        kind if field.field_descriptor_proto().proto3_optional() => format!("optional {}", name(&kind)),
        kind => name(&kind),
    }
}

fn name(kind: &Kind) -> String {
    let full_name = match kind {
        Kind::Message(kind) => kind.full_name(),
        Kind::Enum(kind) => kind.full_name(),
        scalar => return format!("{scalar:?}"),
    };
    own_name(full_name).map_or(full_name.into(), |name| format!("[{name}](#{})", name.replace('.', "").to_lowercase()))
}

fn paragraph(text: String) -> String {
    if text.is_empty() { text } else { format!("\n{text}\n") }
}

fn table(head: &[&str], rows: impl Iterator<Item = Vec<String>>) -> String {
    let line = |cells: Vec<String>| {
        let cells = cells.iter().map(|cell| format!(" {} |", cell.replace('\n', " ").replace('|', r"\|")));
        format!("|{}\n", cells.collect::<String>())
    };
    format!("\n| {} |\n|{}\n{}", head.join(" | "), "---|".repeat(head.len()), rows.map(line).collect::<String>())
}

#[test]
fn the_reference_is_that_of_the_protos() {
    assert!(std::fs::read_to_string(PATH).is_ok_and(|saved| saved == page()), "run `just reference`");
}

#[test]
#[ignore = "it writes docs/reference.md"]
fn write_the_reference() {
    std::fs::write(PATH, page()).unwrap();
}
