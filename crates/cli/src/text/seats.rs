//! Seats, and their tokens.

use daymarch_api::v1::{Attendance, CampaignStatus, GetCallerResponse, Occupant, Role, Seat};

use super::{counted, section, table};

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

/// Who is in, missing or in error, as far as the campaign's status goes.
pub(super) fn attendance(seats: &[Seat], CampaignStatus { seat: own, go, ending, .. }: &CampaignStatus) -> Vec<String> {
    table(seats.iter().map(|seat| {
        let standing = seat.out.then_some("out").or(absence(seat)).unwrap_or(match (seat.attendance(), seat.ready) {
            _ if seat.role() != Role::Player || ending.is_some() => "",
            (Attendance::InError, true) => "in error, ready",
            (Attendance::InError, false) => "in error",
            (Attendance::In, true) => "in, ready",
            (Attendance::In, false) => "in",
            (_, true) => "ready",
            _ if !go.is_empty() && *go != seat.faction => "its go is to come",
            (Attendance::Missing, false) => "missing",
            (Attendance::Unspecified, false) => "not ready",
        });
        let missed = Some(seat.missed as usize).filter(|missed| *missed > 0);
        let missed = missed.map(|missed| format!("has missed {}", counted(missed, "deadline"))).unwrap_or_default();
        [seat.id.clone(), standing.into(), missed, part(seat), if seat.id == *own { "(you)" } else { "" }.into()]
    }))
}

pub fn invitation(page: &str, campaign: &str, token: &str) -> String {
    format!("{page}/#campaign={campaign}&token={token}")
}

/// The links that sign these seats in to the web client at `page`.
pub fn invitations(page: &str, campaign: &str, seats: &[Seat]) -> Vec<String> {
    let new = seats.iter().filter(|seat| !seat.token.is_empty());
    let links = table(new.map(|seat| [format!("{}:", seat.id), invitation(page, campaign, &seat.token)]));
    section("Or give them a link, to play in a browser", links)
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
        Some(seat) if seat.token.is_empty() => attendance(std::slice::from_ref(seat), &CampaignStatus::default()),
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
