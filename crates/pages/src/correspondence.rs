//! What people have written to a faction: the game master's messages and rulings, and other factions' letters.

use daymarch_api::v1::{GetReportResponse, Letter, PetitionRoll, ReportMessage};
use daymarch_formats::english::listed;

use crate::names::Names;

/// Someone's free text, which must be shown as a quotation, under a heading of ours.
pub struct Quotation<'t> {
    pub heading: String,
    pub text: &'t str,
}

/// A report's messages, and then its letters.
pub fn of<'r>(report: &'r GetReportResponse, names: &Names) -> Vec<Quotation<'r>> {
    let more = report.has_more_letters.then(|| Quotation {
        heading: "More letters".into(),
        text: "Earlier letters of this turn are left out. `daymarch letter list` and the web client have them.",
    });
    let letters = report.letters.iter().map(|one| Quotation { heading: letter(one, names), text: &one.text });
    report.messages.iter().flat_map(message).chain(more).chain(letters).collect()
}

/// A ruling comes after the petition that it answers.
pub fn message(ReportMessage { text, petition, .. }: &ReportMessage) -> Vec<Quotation<'_>> {
    let Some(petition) = petition else { return vec![Quotation { heading: "From the game master".into(), text }] };
    let (id, turn) = (&petition.id, petition.turn);
    let rolls: String = petition.rolls.iter().map(|one| format!(". Rolled {}", roll(one))).collect();
    vec![
        Quotation { heading: format!("The petition {id}, of turn {turn}"), text: &petition.text },
        Quotation { heading: format!("The game master's ruling on {id}{rolls}"), text },
    ]
}

/// `2d6+1: 8 (3, 4)`.
pub fn roll(PetitionRoll { dice, faces, total }: &PetitionRoll) -> String {
    format!("{dice}: {total} ({})", faces.iter().map(u32::to_string).collect::<Vec<_>>().join(", "))
}

/// A letter's heading.
pub fn letter(Letter { id, reply_to, from, to, turn, .. }: &Letter, names: &Names) -> String {
    let (from, to) = (names.faction(from), listed(to.iter().map(|faction| names.faction(faction))));
    let answers = if *reply_to == 0 { String::new() } else { format!(", in reply to {reply_to}") };
    format!("Letter {id}, from {from} to {to} in turn {turn}{answers}")
}
