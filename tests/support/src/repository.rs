//! The files that tests read: the repository's own, and other people's.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use daymarch_formats::games::{Game, find_ruleset};
use daymarch_formats::{Scenario, Source, case, ruleset};

/// Every demo, and then every case but those that are played with many seeds. Each is named by its path, and calls a
/// ruleset file by its path from the root.
pub static SCENARIOS: LazyLock<Vec<Source>> = LazyLock::new(|| {
    let games = root().join("games");
    let demos = std::fs::read_dir(&games).unwrap().map(|game| game.unwrap().path().join("demo.toml"));
    let mut paths: Vec<_> = demos.filter(|demo| demo.exists()).collect();
    paths.sort();
    paths.extend(case::find(&games).unwrap());
    paths.iter().map(|path| rooted(path)).filter(|source| !is_long_to_play(source)).collect()
});

/// The ruleset files that those call for, each merged with what it extends.
static RULESETS: LazyLock<BTreeMap<String, Source>> = LazyLock::new(|| {
    let names = SCENARIOS.iter().map(|scenario| Scenario::ruleset_name(scenario).unwrap());
    let names: BTreeSet<_> = names.filter(|name| Game::find(name).is_err()).collect();
    let merged = |name: &str| ruleset::read(&find_ruleset(name, root()).unwrap()).unwrap().source;
    names.into_iter().map(|name| (name.clone(), Source::new(&name, &merged(&name)))).collect()
});

fn rooted(scenario: &Path) -> Source {
    let from_root = |path: &Path| path.strip_prefix(root()).unwrap().to_str().unwrap().to_owned();
    let source = file(&from_root(scenario));
    let name = Scenario::ruleset_name(&source).unwrap();
    let Ok(ruleset) = scenario.with_file_name(&name).canonicalize() else { return source };
    let line = |name: &str| format!("ruleset = \"{name}\"");
    Source::new(&source.name, &source.text.replacen(&line(&name), &line(&from_root(&ruleset)), 1))
}

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().find(|folder| folder.join("games").is_dir()).unwrap()
}

/// The folder of other people's maps and figures. A test that needs it is `#[ignore]`d and in a module whose name
/// starts with `outside_`, by which `tests/run` finds it.
pub fn outside_data() -> PathBuf {
    std::env::var_os("DAYMARCH_OUTSIDE_DATA").expect("DAYMARCH_OUTSIDE_DATA names a folder").into()
}

/// A file as if it had been uploaded, so that no change to it can make a reader open another.
pub fn file(path: &str) -> Source {
    Source::new(path, &std::fs::read_to_string(root().join(path)).unwrap())
}

pub fn is_demo(source: &Source) -> bool {
    source.name.ends_with("demo.toml")
}

pub fn is_long_to_play(case: &Source) -> bool {
    case.text.contains("seeds")
}

/// Finds the repository's rulesets, and no other file.
pub fn library(name: &str) -> Result<Source, String> {
    Game::find(name).map(Game::ruleset).or_else(|why| RULESETS.get(name).cloned().ok_or(why))
}

/// The examples on a page of the manual.
pub fn examples(page: &str) -> Vec<String> {
    let page = file(page).text;
    page.split("```").skip(1).step_by(2).filter_map(|block| Some(block.split_once('\n')?.1.to_owned())).collect()
}
