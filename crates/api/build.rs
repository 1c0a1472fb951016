//! Compiles the protos with protox, so that building needs no system `protoc`.

use std::error::Error;
use std::path::{Path, PathBuf};

use prost::Message;

fn main() -> Result<(), Box<dyn Error>> {
    let root = Path::new("../../proto");
    println!("cargo::rerun-if-changed={}", root.display());
    let out = PathBuf::from(std::env::var("OUT_DIR")?);

    let public = protos(&root.join("daymarch/v1"))?;
    let internal = protos(&root.join("daymarch/internal/v1"))?;
    let all = protox::compile(public.iter().chain(&internal), [root])?;
    let public = protox::compile(&public, [root])?.encode_to_vec();
    std::fs::write(out.join("public.bin"), &public)?;
    std::fs::write(out.join("all.bin"), all.encode_to_vec())?;

    // Ordered maps, so that equal messages are equal bytes.
    tonic_prost_build::configure()
        .compile_well_known_types(true)
        .extern_path(".google.protobuf", "::pbjson_types")
        .btree_map(".")
        .bytes(".daymarch.internal")
        // These are rare and large, and would make every event as large.
        .boxed(".daymarch.internal.v1.Event.fact.unit_added")
        .boxed(".daymarch.internal.v1.Event.fact.faction_added")
        .compile_fds(all)?;
    pbjson_build::Builder::new().register_descriptors(&public)?.btree_map(["."]).build(&[".daymarch.v1"])?;
    Ok(())
}

fn protos(folder: &Path) -> std::io::Result<Vec<PathBuf>> {
    let mut files = std::fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>()?;
    files.sort();
    Ok(files)
}
