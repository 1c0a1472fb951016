//! Following `extends` from a ruleset to its first ancestor.

use std::path::Path;

use crate::defect::excerpt;
use crate::document::{self, Node};
use crate::games::{Game, find_ruleset};
use crate::limits::{LINEAGE, RULESET_BYTES};
use crate::{Defects, Source};

/// The ruleset's ancestors, the eldest first, and then itself.
pub(crate) fn trace(source: &Source) -> Result<Vec<Source>, Defects> {
    check_size(&source.name, &source.text)?;
    let mut lineage = vec![source.clone()];
    while let (Some(parent), _) =
        document::read(&lineage[0], |root| match root.entries().into_iter().find(|entry| entry.key == "extends") {
            Some(extends) => parent(extends, &lineage).map(Some),
            None => Some(None),
        })?
    {
        check_size(&parent.name, &parent.text)?;
        lineage.insert(0, parent);
    }
    Ok(lineage)
}

pub(super) fn check_size(name: &str, text: &str) -> Result<(), Defects> {
    let message = format!("A ruleset may have {} MiB at most, with all that it extends.", RULESET_BYTES >> 20);
    if text.len() > RULESET_BYTES { Err(Defects::one(name, 0, message)) } else { Ok(()) }
}

/// What the first of `heirs` extends.
fn parent(extends: Node<'_>, heirs: &[Source]) -> Option<Source> {
    let name = extends.text()?;
    let found = match heirs[0].path.as_deref() {
        Some(path) => find_ruleset(name, path.parent().unwrap_or(path)),
        None => Game::find(name).map(Game::ruleset).map_err(|not_built_in| {
            format!("{not_built_in} A ruleset that is sent as text cannot extend a file: merge the two first.")
        }),
    };
    let parent = found.map_or_else(|why| extends.fail(why), Some)?;
    if let Some(again) = heirs.iter().position(|heir| is_same_file(heir, &parent)) {
        let round: Vec<_> = heirs[..=again].iter().rev().chain([&heirs[again]]).map(|heir| &*heir.name).collect();
        return extends.fail(format!("`extends` goes round in a loop: {}.", round.join(" extends ")));
    }
    if heirs.len() == LINEAGE {
        return extends.fail(format!("With `{}`, the chain has more than {LINEAGE} rulesets.", excerpt(name)));
    }
    Some(parent)
}

fn is_same_file(a: &Source, b: &Source) -> bool {
    let real = |source: &Source| source.path.as_deref().map(Path::canonicalize).and_then(Result::ok);
    real(a).is_some_and(|path| Some(path) == real(b))
}
