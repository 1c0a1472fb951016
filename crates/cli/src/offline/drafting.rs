//! `import` and `generate`.

use std::path::{Path, PathBuf};

use anyhow::ensure;
use daymarch_formats::generate::Recipe;
use daymarch_formats::import::Files;
use daymarch_formats::picture::Picture;
use daymarch_formats::{Defects, RulesetChoice, Source, files, position};

use super::checking;
use crate::args::{Draft, Start};
use crate::output::{self, Output};

/// With some that a map cannot have, so that the refusal speaks of pictures.
const PICTURES: [&str; 9] = ["png", "jpg", "jpeg", "webp", "gif", "svg", "bmp", "tif", "tiff"];
const STDOUT: [&str; 3] = ["-", "/dev/stdout", "/dev/fd/1"];

pub fn import(paths: &[PathBuf], table: Option<&Path>, start: Start, draft: &Draft, out: Output) -> anyhow::Result<()> {
    let (mut pictures, paths): (Vec<_>, Vec<_>) = paths.iter().partition(|path| is_picture(path));
    pictures.extend(&start.picture);
    pictures.dedup();
    ensure!(pictures.len() < 2, "a map has one picture, and {} are given", pictures.len());
    ensure!(!paths.is_empty(), "a picture is no map by itself: give a sheet of territories with it");
    let picture = pictures.first().map(|path| picture(path, draft)).transpose()?;

    let (mut sources, output) = (Files::default(), file(draft).and_then(|output| output.canonicalize().ok()));
    for path in paths {
        let name = path.display().to_string();
        ensure!(output.is_none() || path.canonicalize().ok() != output, "the scenario would be written over {name}");
        let unreadable = |error| Defects::one(&name, 0, format!("The file cannot be read: {error}."));
        sources.add(&name, &files::read(path).map_err(unreadable)?, Some(path));
    }
    let (table, Start { turn, known, .. }) = (table.map(Source::read).transpose()?, start);
    let imported = sources.import(ruleset(draft, None)?, table.as_ref(), &position::Start { turn, known, picture })?;
    imported.warnings.iter().for_each(output::warn);
    write(&imported.scenario, draft, out)?;
    file(draft).and_then(|scenario| imported.leave_table(scenario)).iter().for_each(output::warn);
    Ok(())
}

fn is_picture(path: &Path) -> bool {
    path.extension().is_some_and(|ending| PICTURES.iter().any(|picture| ending.eq_ignore_ascii_case(picture)))
}

/// The path by which the scenario names it.
fn picture(path: &Path, draft: &Draft) -> anyhow::Result<String> {
    Picture::open(Path::new(""), &path.to_string_lossy())
        .map_err(|why| Defects::one(&path.display().to_string(), 0, why))?;
    files::reference(path, file(draft)).map_err(anyhow::Error::msg)
}

pub fn generate(recipe: &Recipe, draft: &Draft, out: Output) -> anyhow::Result<()> {
    write(&daymarch_formats::generate::generate(recipe).map_err(anyhow::Error::msg)?, draft, out)
}

pub fn ruleset(draft: &Draft, board: Option<&str>) -> anyhow::Result<RulesetChoice> {
    let setup = draft.setup.as_deref().map(Source::read).transpose()?;
    Ok(RulesetChoice::open(&draft.ruleset, setup.as_ref(), board, file(draft))?)
}

fn is_stdout(path: &Path) -> bool {
    STDOUT.iter().any(|name| path == Path::new(name))
}

/// Where the scenario will lie. That is not known if it goes to a pipe or a device, or through a link.
fn file(draft: &Draft) -> Option<&Path> {
    let is_plain = draft.output.symlink_metadata().ok().is_none_or(|existing| existing.is_file());
    (is_plain && !is_stdout(&draft.output)).then_some(&draft.output)
}

/// With `--json` it prints what `validate` would, unless the scenario itself is printed.
fn write(scenario: &str, draft: &Draft, out: Output) -> anyhow::Result<()> {
    let path = &draft.output;
    if is_stdout(path) {
        return output::print(scenario);
    }
    output::save(path, scenario)?;
    if out.json { checking::validate(path, out) } else { out.wrote(path) }
}
