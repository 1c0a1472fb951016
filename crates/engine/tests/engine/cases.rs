//! The case files under `games/`: they pass, and they leave no clause or rule untested.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use daymarch_engine::RuleId;
use daymarch_engine::model::{Rule, USUAL_SIGHT};
use daymarch_formats::case::{self, Case};
use daymarch_formats::games::GAMES;
use daymarch_formats::{Source, ruleset};

static CASES: LazyLock<Vec<(PathBuf, Case)>> = LazyLock::new(|| {
    let games = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../games");
    let open = |path: PathBuf| (path.clone(), Case::open(&path).unwrap_or_else(|defects| panic!("{defects}")));
    case::find(&games).unwrap().into_iter().map(open).collect()
});

#[test]
fn every_case_passes() {
    let failures: Vec<_> = CASES.iter().filter_map(|(_, case)| Some(case.run().err()?.to_string())).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn every_clause_has_a_case() {
    let own = GAMES.iter().flat_map(|game| ruleset::read(&game.ruleset()).unwrap().clauses).map(|clause| clause.id);
    let clauses = own.chain(RuleId::COMMON.map(RuleId::new));
    let untested: Vec<_> = clauses.filter(|id| !CASES.iter().any(|(_, case)| case.clauses.contains(id))).collect();
    assert!(untested.is_empty(), "no case cites {untested:?}");
}

#[test]
fn taking_any_rule_out_fails_a_case_of_its_clause() {
    let mut untested = Vec::new();
    for game in GAMES {
        let text = game.ruleset().text;
        let rules = ruleset::read(&game.ruleset()).unwrap().rules;
        let starts: Vec<_> = text.match_indices("\n[[rule]]").map(|(at, _)| at).collect();
        assert_eq!(starts.len(), rules.len());
        // A rule may put the usual sight into the rulebook.
        let is_usual = |rule: &Rule| rule.when.0.is_empty() && rule.effect.sight() == Some(USUAL_SIGHT);
        for (rule, start) in rules.iter().zip(starts).filter(|(rule, _)| !is_usual(rule)) {
            let end = text[start + 1..].find("\n[[").map_or(text.len(), |length| start + 1 + length);
            let without = Source::new(game.id, &[&text[..start], &text[end..]].concat());
            let mut own =
                CASES.iter().filter(|(_, case)| case.ruleset_id() == game.id && case.clauses.contains(&rule.id));
            let fails = |(path, _): &(PathBuf, Case)| {
                Case::read(&Source::read(path).unwrap(), &|_| Ok(without.clone())).and_then(|case| case.run()).is_err()
            };
            if !own.any(fails) {
                untested.push(text[start..end].to_owned());
            }
        }
        assert!(untested.is_empty(), "no case of {} misses these rules:\n{}", game.id, untested.concat());
    }
}
