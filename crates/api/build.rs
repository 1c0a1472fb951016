//! Compiles the protos with protox, so that building needs no system `protoc`.

use std::error::Error;
use std::path::{Path, PathBuf};

use prost::Message;
use prost_types::field_descriptor_proto::{Label, Type};
use prost_types::{DescriptorProto, FileDescriptorSet};

fn main() -> Result<(), Box<dyn Error>> {
    let root = Path::new("../../proto");
    println!("cargo::rerun-if-changed={}", root.display());
    let out = PathBuf::from(std::env::var("OUT_DIR")?);

    let public = protos(&root.join("daymarch/v1"))?;
    let internal = protos(&root.join("daymarch/internal/v1"))?;
    let mut all = protox::compile(public.iter().chain(&internal), [root])?;
    let public = protox::compile(&public, [root])?;
    std::fs::write(out.join("piecewise.rs"), streamed(&public).map(piecewise).collect::<String>())?;
    std::fs::write(out.join("order_kinds.rs"), order_kinds(&public).ok_or("the protos have no Order")?)?;
    let public = public.encode_to_vec();
    std::fs::write(out.join("public.bin"), &public)?;
    std::fs::write(out.join("all.bin"), all.encode_to_vec())?;

    // A turn may have a million orders, which take far less room while they are encoded.
    keep_encoded(&mut all, "PhaseRequest", "commands").ok_or("the protos have no PhaseRequest.commands")?;
    // Ordered maps, so that equal messages are equal bytes.
    tonic_prost_build::configure()
        .compile_well_known_types(true)
        .extern_path(".google.protobuf", "::pbjson_types")
        .btree_map(".")
        .bytes(".daymarch.internal")
        // These are rare and large, and would make every event as large.
        .boxed(".daymarch.internal.v1.Event.fact.fought")
        .boxed(".daymarch.internal.v1.Event.fact.put_off")
        .boxed(".daymarch.internal.v1.Event.fact.unit_added")
        .boxed(".daymarch.internal.v1.Event.fact.faction_added")
        .compile_fds(all)?;
    pbjson_build::Builder::new().register_descriptors(&public)?.btree_map(["."]).build(&[".daymarch.v1"])?;
    Ok(())
}

/// Has a field of messages generated as one of bytes, which is the same on the wire.
fn keep_encoded(set: &mut FileDescriptorSet, message: &str, field: &str) -> Option<()> {
    let message = set.file.iter_mut().flat_map(|file| &mut file.message_type).find(|one| one.name() == message)?;
    let field = message.field.iter_mut().find(|one| one.name() == field)?;
    (field.r#type, field.type_name) = (Some(Type::Bytes.into()), None);
    Some(())
}

/// The responses that come in pieces.
fn streamed(set: &FileDescriptorSet) -> impl Iterator<Item = &DescriptorProto> {
    let methods = || set.file.iter().flat_map(|file| &file.service).flat_map(|service| &service.method);
    set.file.iter().flat_map(|file| &file.message_type).filter(move |message| {
        methods().any(|rpc| rpc.server_streaming() && rpc.output_type() == format!(".daymarch.v1.{}", message.name()))
    })
}

/// An implementation of `pieces::Piecewise`.
fn piecewise(message: &DescriptorProto) -> String {
    let lists = message.field.iter().filter(|field| field.label() == Label::Repeated);
    let visits: Vec<_> =
        lists.map(|field| format!("_visitor.list(|message| &mut message.r#{});", field.name())).collect();
    let (name, visits) = (message.name(), visits.concat());
    format!("impl Piecewise for {name} {{ fn lists(_visitor: &mut impl Visitor<Self>) {{ {visits} }} }}\n")
}

/// A macro that hands another the kinds of `Order`: each one's variant, field, message, and that message's fields.
fn order_kinds(set: &FileDescriptorSet) -> Option<String> {
    let order = set.file.iter().flat_map(|file| &file.message_type).find(|message| message.name() == "Order")?;
    let kinds = order.field.iter().filter(|field| field.oneof_index.is_some()).map(|kind| {
        let message =
            order.nested_type.iter().find(|message| kind.type_name().rsplit('.').next() == Some(message.name()))?;
        let fields: String = message.field.iter().map(|field| format!(" {}", field.name())).collect();
        let variant = kind.json_name()[..1].to_uppercase() + &kind.json_name()[1..];
        Some(format!("{variant} {:?} {} {{{fields} }}\n", kind.name(), message.name()))
    });
    let kinds = kinds.collect::<Option<String>>()?;
    Some(format!("#[macro_export] macro_rules! with_order_kinds {{ ($macro:ident) => {{ $macro! {{ {kinds} }} }}; }}"))
}

fn protos(folder: &Path) -> std::io::Result<Vec<PathBuf>> {
    let mut files = std::fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>()?;
    files.sort();
    Ok(files)
}
