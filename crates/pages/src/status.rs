//! What a report says of the campaign itself, and not of the world.

use daymarch_api::time;
use daymarch_api::v1::{Ending, GetReportResponse};
use pbjson_types::Timestamp;

pub const REVISED: &str = "The game master has run this turn again. This report replaces any that you had before.";

/// In UTC, since nothing says where the reader is. The schedule may name a zone of its own.
pub fn deadline(deadline: Option<Timestamp>, schedule: &str) -> Option<String> {
    let when = time::instant(deadline?).strftime("%A %-d %B %Y, %H:%M UTC");
    Some(if schedule.is_empty() { format!("{when}.") } else { format!("{when}. The schedule is: {schedule}.") })
}

pub fn ending(report: &GetReportResponse) -> Option<String> {
    let Ending { winners, because, .. } = report.ending.as_ref()?;
    let won = match winners.as_slice() {
        [] => "Nobody has won.".into(),
        [only] => format!("The winner is {only}."),
        several => format!("The winners are {}.", several.join(", ")),
    };
    Some(format!("{won} {because}").trim_end().into())
}
