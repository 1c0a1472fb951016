//! Seats, and their tokens.

use daymarch_api::v1::{Attendance, GetCallerResponse, Occupant, Role, Seat};

use super::{counted, table};

/// What sets a seat apart from a faction's first.
fn part(seat: &Seat) -> String {
    match seat.role() {
        Role::GameMaster => "game master".into(),
        Role::Watcher => format!("watches {}", seat.faction),
        _ if !seat.units.is_empty() => format!("commands {} of {}", seat.units.join(" "), seat.faction),
        _ if seat.id != seat.faction => format!("commands {}", seat.faction),
        _ => String::new(),
    }
}

fn absence(seat: &Seat) -> Option<&'static str> {
    match seat.occupant() {
        Occupant::Bot => Some("a bot"),
        Occupant::Nobody => Some("open"),
        _ => None,
    }
}

/// Who is in, missing or in error. `own` is the caller's seat.
pub(super) fn attendance(seats: &[Seat], own: &str) -> Vec<String> {
    table(seats.iter().map(|seat| {
        let standing = seat.out.then_some("out").or(absence(seat)).unwrap_or(match (seat.attendance(), seat.ready) {
            _ if seat.role() != Role::Player => "",
            (Attendance::InError, true) => "in error, ready",
            (Attendance::InError, false) => "in error",
            (Attendance::In, true) => "in, ready",
            (Attendance::In, false) => "in",
            (_, true) => "ready",
            (Attendance::Missing, false) => "missing",
            (Attendance::Unspecified, false) => "not ready",
        });
        let missed = Some(seat.missed as usize).filter(|missed| *missed > 0);
        let missed = missed.map(|missed| format!("has missed {}", counted(missed, "deadline"))).unwrap_or_default();
        [seat.id.clone(), standing.into(), missed, part(seat), if seat.id == own { "(you)" } else { "" }.into()]
    }))
}

pub(super) fn tokens(seats: &[Seat]) -> Vec<String> {
    table(seats.iter().map(|seat| {
        let instead = absence(seat).or(seat.token.is_empty().then_some("its token is in use, and stays"));
        [seat.id.clone(), instead.map_or(seat.token.clone(), |why| format!("({why})")), part(seat)]
    }))
}

pub fn seat(seat: Option<&Seat>) -> Vec<String> {
    match seat {
        None => vec!["The seat has been removed since.".into()],
        Some(seat) if seat.token.is_empty() => attendance(std::slice::from_ref(seat), ""),
        Some(seat) => {
            [vec!["Give them this token now: the server keeps no copy.".into()], tokens(std::slice::from_ref(seat))]
                .concat()
        }
    }
}

pub fn caller(GetCallerResponse { campaign, seat, .. }: &GetCallerResponse) -> Vec<String> {
    let Some(seat) = seat else { return vec!["The host, and game master of every campaign.".into()] };
    let part = Some(part(seat)).filter(|part| !part.is_empty()).unwrap_or_else(|| format!("commands {}", seat.faction));
    vec![format!("The seat {} in {campaign}: {part}.", seat.id)]
}
