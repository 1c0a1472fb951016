//! The files that tests read: the repository's own, and other people's.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use daymarch_formats::games::Game;
use daymarch_formats::{Source, case};

/// The rulesets that are not built in, each with the name by which a scenario calls for it.
const RULESET_FILES: [(&str, &str); 4] = [
    ("ruleset.toml", "games/hybrid/ruleset.toml"),
    ("../ruleset.toml", "games/hybrid/ruleset.toml"),
    ("convoys.toml", "games/all/cases/convoys.toml"),
    ("thirds.toml", "games/all/cases/thirds.toml"),
];

/// Every demo, and then every case but those that are played with many seeds. Each is named by its path.
pub static SCENARIOS: LazyLock<Vec<Source>> = LazyLock::new(|| {
    let games = root().join("games");
    let demos = std::fs::read_dir(&games).unwrap().map(|game| game.unwrap().path().join("demo.toml"));
    let mut paths: Vec<_> = demos.filter(|demo| demo.exists()).collect();
    paths.sort();
    paths.extend(case::find(&games).unwrap());
    let sources = paths.iter().map(|path| file(path.strip_prefix(root()).unwrap().to_str().unwrap()));
    sources.filter(|source| !is_long_to_play(source)).collect()
});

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
    match RULESET_FILES.iter().find(|(known, _)| *known == name) {
        Some((_, path)) => Ok(file(path)),
        None => Game::find(name).map(Game::ruleset),
    }
}

/// The examples on a page of the manual.
pub fn examples(page: &str) -> Vec<String> {
    let page = file(page).text;
    page.split("```").skip(1).step_by(2).filter_map(|block| Some(block.split_once('\n')?.1.to_owned())).collect()
}
