//! What a report says of the campaign itself, and not of the world.

use daymarch_api::time;
use daymarch_api::v1::Ending;
use pbjson_types::Timestamp;

pub const REVISED: &str = "The game master has run this turn again. This report replaces any that you had before.";

pub const OUT: &str = "Your faction is out of the game. Nothing waits for you, and you can still follow the campaign.";

/// In UTC, since nothing says where the reader is. The schedule may name a zone of its own.
pub fn deadline(deadline: Option<Timestamp>, schedule: &str) -> Option<String> {
    let when = time::instant(deadline?).strftime("%A %-d %B %Y, %H:%M UTC");
    Some(if schedule.is_empty() { format!("{when}.") } else { format!("{when}. The schedule is: {schedule}.") })
}

pub fn ending(Ending { winners, because, .. }: &Ending) -> String {
    let won = match winners.as_slice() {
        [] => "Nobody has won.".into(),
        [only] => format!("The winner is {only}."),
        several => format!("The winners are {}.", several.join(", ")),
    };
    format!("{won} {because}").trim_end().into()
}
