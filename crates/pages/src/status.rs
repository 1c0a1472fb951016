//! What a report says of the campaign and of the faction's fortunes as a whole.

use daymarch_api::time;
use daymarch_api::v1::{Budget, Ending};
use daymarch_formats::english::{counted, listed};
use pbjson_types::Timestamp;

use crate::names::Names;

pub const REVISED: &str = "The game master has run this turn again. This report replaces any that you had before.";

pub const OUT: &str = "Your faction is out of the game. Nothing waits for you, and you can still follow the campaign.";

/// In UTC, since nothing says where the reader is. The schedule may name a zone of its own.
pub fn deadline(deadline: Option<Timestamp>, schedule: &str) -> Option<String> {
    let when = time::instant(deadline?).strftime("%A %-d %B %Y, %H:%M UTC");
    Some(if schedule.is_empty() { format!("{when}.") } else { format!("{when}. The schedule is: {schedule}.") })
}

pub fn no_base(turns_left: u32) -> String {
    let turns = counted(turns_left.into(), "turn");
    format!("Your faction has lost its last base. It surrenders unless it takes one within {turns}.")
}

pub fn budget(&Budget { income, upkeep, funds }: &Budget) -> String {
    let flow = match upkeep {
        0 => format!("Its places pay {income} a turn."),
        _ if upkeep >= income => {
            format!("Its places pay {income} a turn, and its troops' upkeep of {upkeep} takes it all.")
        }
        _ => format!("Its places pay {income} a turn, and its troops cost {upkeep} in upkeep."),
    };
    format!("{flow} It has {funds} to build with.")
}

/// By name, as far as the ending or `names` has those.
pub fn winners<'e>(Ending { winners, winner_names, .. }: &'e Ending, names: &'e Names) -> Vec<&'e str> {
    let name = |(nth, id): (usize, &'e String)| winner_names.get(nth).map_or(names.faction(id), String::as_str);
    winners.iter().enumerate().map(name).collect()
}

pub fn ending(ending: &Ending, names: &Names) -> String {
    let won = match &winners(ending, names)[..] {
        [] => "Nobody has won.".into(),
        [only] => format!("The winner is {only}."),
        several => format!("The winners are {}.", listed(several)),
    };
    format!("{won} {}", ending.because).trim_end().into()
}
