//! Rulesets. The first line names a demo or a case, which is played under the rules that follow.

use daymarch_formats::{Scenario, Source, rulebook, ruleset};

use super::{Target, accepted, headed, play};
use crate::repository::{SCENARIOS, is_demo, library};

pub const RULESET: Target = Target { name: "ruleset", seeds, check };

/// Each ruleset with its demo and with some of its cases. Its prose is cut, since changing that tests nothing.
fn seeds() -> Vec<String> {
    let seed = |(number, scenario): (usize, &Source)| {
        let name = (is_demo(scenario) || number % 3 == 0).then(|| Scenario::ruleset_name(scenario).unwrap())?;
        let rules = library(&name).unwrap().text;
        let lines = rules.lines().filter(|line| !line.starts_with('#')).map(|line| {
            let is_prose = line.starts_with("says = \"") && !line.contains("\"\"\"");
            if is_prose { "says = \"\"" } else { line }
        });
        Some(format!("{}\n{}\n", scenario.name, lines.collect::<Vec<_>>().join("\n")))
    };
    SCENARIOS.iter().enumerate().filter_map(seed).collect()
}

/// What is accepted has a rulebook, reads back from the text that a campaign stores, and can be played.
fn check(input: &[u8]) -> bool {
    let (scenario, text) = headed(input, SCENARIOS.as_slice(), |scenario| &scenario.name);
    let source = Source::decode("input", text);
    let Some(rules) = accepted(ruleset::read(&source), &[&source]) else { return false };
    let (book, stored) = (rulebook::write(&rules), Source::new("stored", &rules.source));
    if stored.text != source.text {
        assert_eq!(rulebook::write(&ruleset::read(&stored).unwrap()), book);
    }
    play(scenario, &|_| Ok(stored.clone()));
    true
}
