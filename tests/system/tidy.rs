//! The shape of the workspace, where no compiler or lint holds it.

use std::path::{Path, PathBuf};

use daymarch_formats::games::GAMES;

use crate::rig::root;

pub fn read(path: impl AsRef<Path>) -> String {
    std::fs::read_to_string(root().join(path)).unwrap()
}

pub fn entries(folder: impl AsRef<Path>) -> Vec<PathBuf> {
    std::fs::read_dir(root().join(folder)).unwrap().map(|entry| entry.unwrap().path()).collect()
}

pub fn sources(folder: impl AsRef<Path>) -> Vec<PathBuf> {
    let found = entries(folder).into_iter().flat_map(|path| if path.is_dir() { sources(path) } else { vec![path] });
    found.filter(|path| path.extension().is_some_and(|extension| extension == "rs")).collect()
}

#[test]
fn every_module_says_what_it_is_for() {
    let silent: Vec<_> = ["crates", "services", "tests"]
        .into_iter()
        .flat_map(sources)
        .filter(|path| !read(path).starts_with("//! "))
        .collect();
    assert_eq!(silent, [] as [PathBuf; 0]);
}

/// That it does no I/O is held by its `clippy.toml`.
#[test]
fn neither_the_engine_nor_the_bots_know_a_game() {
    for path in ["crates/engine/src", "crates/bots/src"].into_iter().flat_map(sources) {
        let text = read(&path).to_lowercase();
        let code: String = text.lines().filter(|line| !line.starts_with("//!")).collect();
        for word in ["people's tactics", "old world"].into_iter().chain(GAMES.iter().map(|game| game.id)) {
            assert!(!code.contains(word), "{} has `{word}`", path.display());
        }
    }
}

/// With no default arm, a new kind does not compile until it is decided who learns of it, and in what words.
#[test]
fn whatever_shows_facts_or_rolls_has_clippy_refuse_a_default_arm() {
    let lints = "#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]";
    assert!(read("crates/convert/src/shown/mod.rs").contains(lints));
    assert!(read("crates/engine/src/state/witness.rs").contains(lints));

    let (event, witness) = (read("crates/engine/src/model/event.rs"), read("crates/engine/src/state/witness.rs"));
    let (variants, _) = event.split_once("pub enum Fact {").unwrap().1.split_once("\n}").unwrap();
    let facts = variants.lines().filter_map(|line| line.strip_prefix("    ")?.split([' ', '(', ',']).next());
    let facts: Vec<_> = facts.filter(|word| word.starts_with(char::is_uppercase)).collect();
    assert!(facts.contains(&"Moved") && facts.contains(&"TurnEnded"));
    let undecided: Vec<_> = facts.iter().filter(|fact| !witness.contains(&format!("Fact::{fact}"))).collect();
    assert!(undecided.is_empty(), "{undecided:?}");
}

#[test]
fn dependencies_point_one_way() {
    let layers = ["text", "api", "chassis", "engine", "bots", "formats", "convert", "pages", "worker"];
    let crates = layers.iter().enumerate().map(|(index, name)| (root().join("crates").join(name), &layers[..index]));
    for (folder, allowed) in crates.chain(entries("services").into_iter().map(|folder| (folder, &layers[..]))) {
        let manifest = read(folder.join("Cargo.toml"));
        let shipped = manifest.split("[dev-dependencies]").next().unwrap();
        for used in shipped.lines().filter_map(|line| line.strip_prefix("daymarch-")?.strip_suffix(".workspace = true"))
        {
            assert!(allowed.contains(&used), "{} depends on {used}", folder.display());
        }
    }
}

#[test]
fn the_gateway_is_built_without_the_engine() {
    let manifest = read("services/gateway/Cargo.toml");
    let ours: Vec<_> = manifest.lines().filter_map(|line| line.strip_prefix("daymarch-")?.split('.').next()).collect();
    assert_eq!(ours, ["api", "chassis", "text"]);
}

#[test]
fn every_phase_is_declared_by_one_service() {
    for (word, phase) in daymarch_engine::Phase::WORDS {
        assert_eq!(daymarch::hosting::PHASES.iter().filter(|(_, own)| own.contains(&phase)).count(), 1, "{word}");
    }
}
