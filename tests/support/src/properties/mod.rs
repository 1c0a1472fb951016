//! What must hold of each reader, whatever it is given. The seeded tests and the targets in `fuzz/` share this.
//!
//! An input is a text file. Where a reader needs a game or a scenario, its first line names one.

mod maps;
mod orders;
mod rulesets;
mod scenarios;

use daymarch_engine::World;
use daymarch_engine::turn::Resolution;
use daymarch_formats::{Defect, Defects, Source};

pub use self::maps::{GRID_MAP, TRIPLEA};
pub use self::orders::ORDERS;
pub use self::rulesets::RULESET;
pub use self::scenarios::{SCENARIO, play};
use crate::repository;

pub struct Target {
    /// As `cargo fuzz` knows it.
    pub name: &'static str,
    /// Good inputs, made of the repository's own files.
    pub seeds: fn() -> Vec<String>,
    /// Panics if a property does not hold. Says whether the input was accepted.
    pub check: fn(&[u8]) -> bool,
}

impl Target {
    /// Writes the seeds into the corpus from which the fuzzer starts.
    pub fn write_corpus(&self) {
        let corpus = repository::root().join("fuzz/corpus").join(self.name);
        std::fs::create_dir_all(&corpus).unwrap();
        for (number, seed) in (self.seeds)().iter().enumerate() {
            std::fs::write(corpus.join(format!("seed-{number}")), seed).unwrap();
        }
    }
}

/// What comes before the first `mark`, and what comes after it if there is one.
fn cut(input: &[u8], mark: u8) -> (&[u8], Option<&[u8]>) {
    let mut parts = input.splitn(2, |byte| *byte == mark);
    (parts.next().unwrap_or_default(), parts.next())
}

/// The choice that the first line names, or else the first, and the rest of the input.
fn headed<'c, 'i, T>(input: &'i [u8], choices: &'c [T], name: impl Fn(&T) -> &str) -> (&'c T, &'i [u8]) {
    let (heading, rest) = cut(input, b'\n');
    let named = choices.iter().find(|choice| name(choice).as_bytes() == heading);
    named.zip(rest).unwrap_or((&choices[0], input))
}

/// What was read, if it was accepted. A refusal gives a cause, at a line that its file has.
fn accepted<T>(read: Result<T, Defects>, files: &[&Source]) -> Option<T> {
    read.map_err(|Defects(defects)| {
        assert!(!defects.is_empty(), "refused for no cause");
        assert_located(&defects, files);
    })
    .ok()
}

fn assert_located(remarks: &[Defect], files: &[&Source]) {
    for remark in remarks {
        assert!(!remark.message.is_empty(), "{remark}");
        if let Some(file) = files.iter().find(|file| file.name == remark.file) {
            assert!(remark.line as usize <= line_count(file), "past the end: {remark}");
        }
    }
}

/// With the line ends of word processors, which count in a message.
fn line_count(source: &Source) -> usize {
    source.text.split(['\n', '\x0b', '\u{85}', '\u{2028}', '\u{2029}']).count()
}

/// A replica that gets only the events has the same world.
fn assert_folds(before: &World, played: &Resolution) {
    let mut replica = before.clone();
    played.events.iter().for_each(|event| replica.apply(&event.fact));
    assert_eq!(replica.hash(), played.world.hash());
}
