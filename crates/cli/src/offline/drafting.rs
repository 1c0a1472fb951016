//! `import` and `generate`.

use std::path::Path;

use daymarch_formats::generate::Recipe;
use daymarch_formats::{RulesetChoice, Source};

use super::checking;
use crate::args::Draft;
use crate::output::{self, Output};

const STDOUT: [&str; 3] = ["-", "/dev/stdout", "/dev/fd/1"];

pub fn import(map: &Path, table: Option<&Path>, draft: &Draft, out: Output) -> anyhow::Result<()> {
    let table = table.map(Source::read).transpose()?;
    let imported = daymarch_formats::import::import(&Source::read(map)?, ruleset(draft, None)?, table.as_ref())?;
    imported.warnings.iter().for_each(output::warn);
    write(&imported.scenario, draft, out)?;
    file(draft).and_then(|scenario| imported.leave_table(scenario)).iter().for_each(output::warn);
    Ok(())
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
