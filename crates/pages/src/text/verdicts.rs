//! What became of orders.

use daymarch_api::v1::Verdict;

use crate::phrases::outcome;

pub fn verdicts(verdicts: &[Verdict]) -> Vec<String> {
    let several = verdicts.iter().any(|verdict| verdict.faction != verdicts[0].faction);
    let lines = verdicts.iter().flat_map(|verdict| {
        let Verdict { file, line, faction, reason, rule, message, text, warnings, .. } = verdict;
        let outcome = outcome(verdict);
        let whose = if several && !faction.is_empty() { format!(" ({faction})") } else { String::new() };
        let cause = if reason.is_empty() { String::new() } else { format!(" [{reason}, {rule}]") };
        // An earlier turn's standing order has no line.
        let line = if *line == 0 { String::new() } else { format!(":{line}") };
        let lines =
            [["  ", file, &line, &whose, ": ", text].concat(), ["      ", &outcome, ": ", message, &cause].concat()];
        lines.into_iter().chain(warnings.iter().map(|warning| format!("      warning: {warning}")))
    });
    lines.collect()
}
