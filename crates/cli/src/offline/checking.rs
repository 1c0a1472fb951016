//! `validate` and `test`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use daymarch_api::v1::{TestRun, Validation};
use daymarch_convert::shown;
use daymarch_formats::case::{self, Case};
use daymarch_formats::{Defects, Source, ruleset};

use crate::output::Output;
use crate::text;

pub fn validate(path: &Path, out: Output) -> anyhow::Result<()> {
    let source = Source::read(path)?;
    if ruleset::is_ruleset(&source) {
        let (rules, omissions) = ruleset::read_with_omissions(&source)?;
        omissions.iter().for_each(|omission| eprintln!("{omission}"));
        let warnings = omissions.into_iter().map(daymarch_convert::defect).collect();
        let validation =
            Validation { ruleset: rules.id, clauses: rules.clauses.len() as u32, warnings, ..Validation::default() };
        return out.show(&validation, |v| {
            vec![format!("{}: the ruleset {}, with {} clauses.", source.name, v.ruleset, v.clauses)]
        });
    }

    let scenario = super::open(path)?;
    let (warnings, dice) =
        (scenario.warnings.iter().cloned().map(daymarch_convert::defect).collect(), scenario.dice(None));
    let picture = scenario.backdrop.as_ref().and_then(|own| Some(shown::picture(own.picture.as_ref()?, own.for_all)));
    let world = scenario.begin(dice);
    let (board, vocabulary) = (world.board(), &world.rules().vocabulary);
    let mut terrain = BTreeMap::new();
    for word in
        board.places().flat_map(|place| vocabulary.terrain_words(board.terrain(place).without(vocabulary.derived())))
    {
        *terrain.entry(word).or_default() += 1;
    }
    let validation = Validation {
        places: board.places().count() as u32,
        borders: (board.places().map(|place| board.links(place).len()).sum::<usize>() / 2) as u32,
        terrain: terrain.into_iter().map(|(word, count)| (word.to_owned(), count)).collect(),
        ruleset: world.rules().id.clone(),
        factions: world.factions().count() as u32,
        units: world.units().count() as u32,
        clauses: 0,
        picture,
        warnings,
    };
    out.show(&validation, |Validation { places, borders, terrain, ruleset, factions, units, picture, .. }| {
        let terrain: Vec<_> = terrain.iter().map(|(word, count)| format!("{word} {count}")).collect();
        let counts = [
            format!("{}: a scenario for {ruleset}, with {factions} factions and {units} units.", source.name),
            format!("{places} places and {borders} borders: {}.", terrain.join(", ")),
        ];
        counts.into_iter().chain(picture.as_ref().map(|picture| text::picture(Some(picture)))).collect()
    })
}

pub fn test(paths: &[PathBuf], out: Output) -> anyhow::Result<()> {
    let (mut run, mut failures) = (TestRun::default(), Vec::new());
    for path in paths {
        let files = case::find(path).with_context(|| format!("cannot read {}", path.display()))?;
        ensure!(!files.is_empty(), "{} holds no case files", path.display());
        for file in files {
            match Case::open(&file).and_then(|case| case.run()) {
                Ok(()) => run.passed += 1,
                Err(Defects(defects)) => {
                    run.failed += 1;
                    failures.extend(defects);
                }
            }
        }
    }
    run.failures = failures.iter().cloned().map(daymarch_convert::defect).collect();
    out.show(&run, |run| vec![format!("{} passed, {} failed", run.passed, run.failed)])?;
    if failures.is_empty() { Ok(()) } else { Err(Defects(failures).into()) }
}
