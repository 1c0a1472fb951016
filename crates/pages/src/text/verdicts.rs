//! What became of orders.

use daymarch_api::v1::{Outcome, PassedOver, SubmitOrdersResponse, Verdict};

use super::section;
use crate::phrases::{counted, outcome};

pub fn verdicts(verdicts: &[Verdict]) -> Vec<String> {
    let several = verdicts.iter().any(|verdict| verdict.faction != verdicts[0].faction);
    let lines = verdicts.iter().flat_map(|verdict| {
        let Verdict { file, line, faction, reason, rule, message, text, warnings, .. } = verdict;
        let outcome = outcome(verdict);
        let whose = if several && !faction.is_empty() { format!(" ({faction})") } else { String::new() };
        let cause = if reason.is_empty() { String::new() } else { format!(" [{reason}, {rule}]") };
        let lines = [cited(file, *line, &whose, text), ["      ", &outcome, ": ", message, &cause].concat()];
        lines.into_iter().chain(warnings.iter().map(|warning| format!("      warning: {warning}")))
    });
    lines.collect()
}

/// An earlier turn's standing order has no line, and a mail's orders have no file either.
fn cited(file: &str, line: u32, whose: &str, text: &str) -> String {
    let line = if line == 0 { String::new() } else { format!(":{line}") };
    let colon = if [file, &line, whose].iter().all(|part| part.is_empty()) { "" } else { ": " };
    ["  ", file, &line, whose, colon, text].concat()
}

pub fn tally(verdicts: &[Verdict]) -> String {
    match verdicts.iter().filter(|verdict| verdict.outcome() == Outcome::Refused).count() {
        0 => counted(verdicts.len(), "order"),
        refused => format!("{}, {refused} refused", counted(verdicts.len(), "order")),
    }
}

pub fn unread(lines: &[PassedOver]) -> Vec<String> {
    let shown =
        |PassedOver { file, line, text, why }: &PassedOver| [cited(file, *line, "", text), format!("      {why}")];
    section("Passed over", lines.iter().flat_map(shown).collect())
}

pub fn submitted(
    SubmitOrdersResponse { turn, orders, dropped, passed_over, .. }: &SubmitOrdersResponse,
) -> Vec<String> {
    let dropped = dropped.iter().map(|verdict| cited(&verdict.file, verdict.line, "", &verdict.text));
    [
        vec![format!("Turn {turn}: {}.", tally(orders))],
        verdicts(orders),
        unread(passed_over),
        section("Earlier orders that no longer stand", dropped.collect()),
    ]
    .concat()
}
