//! `rules`.

use std::path::Path;

use daymarch_api::v1::Rulebook;
use daymarch_convert::shown;
use daymarch_formats::{games, rulebook, ruleset};

use crate::output::Output;

pub fn print(name: &str, out: Output) -> anyhow::Result<()> {
    let rules = ruleset::read(&games::find_ruleset(name, Path::new("")).map_err(anyhow::Error::msg)?)?;
    let clauses = rulebook::clauses(&rules).into_iter().map(shown::clause);
    let book =
        Rulebook { clauses: clauses.collect(), markdown: rulebook::write(&rules), ruleset: rules.id, name: rules.name };
    out.show(&book, |book| book.markdown.lines().map(str::to_owned).collect())
}
