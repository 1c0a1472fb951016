//! A small campaign and its senders, for unit tests.

use daymarch_api::internal::{CampaignConfig, Command, Grant, Progress, Receipt, SeatRecord};
use daymarch_api::v1::{Mode, Occupant, Order, Role, order};
use daymarch_chassis::{Caller, Clock};
use jiff::Timestamp;

use super::{Campaign, Change, Sender};

/// In turn 1, with people in the seats `red` and `blue`, and a clock that stands at the Unix epoch.
pub fn campaign(mode: Mode) -> Campaign {
    let (role, occupant) = (Role::Player.into(), Occupant::Person.into());
    let seat = |id: &str| SeatRecord { id: id.into(), faction: id.into(), role, occupant, ..SeatRecord::default() };
    Campaign {
        id: "c".into(),
        config: CampaignConfig { mode: mode.into(), seats: vec![seat("red"), seat("blue")], ..Default::default() }
            .into(),
        progress: Progress { turn: 1, ..Progress::default() },
        clock: Clock::manual(Timestamp::UNIX_EPOCH),
        ..Campaign::default()
    }
}

pub fn player(seat: &str) -> Sender {
    let (holder, role) = (format!("c/{seat}/0"), Role::Player.into());
    Sender::of(Caller(Grant { holder, seat: seat.into(), faction: seat.into(), role, ..Grant::default() }))
}

pub fn host() -> Sender {
    Sender::of(Caller(Grant { holder: Caller::HOST.into(), role: Role::GameMaster.into(), ..Grant::default() }))
}

/// An order for a unit to hold.
pub fn hold(faction: &str, unit: &str) -> Command {
    let kind = Some(order::Kind::Hold(Default::default()));
    let order = Order { faction: faction.into(), unit: unit.into(), kind, ..Order::default() };
    Command { order: Some(order), ..Command::default() }
}

/// The new entries of the audit log, each as `action: detail`.
pub fn audited(campaign: &Campaign) -> Vec<String> {
    let entries =
        campaign.changes.iter().filter_map(|one| if let Change::Audit(entry) = one { Some(entry) } else { None });
    entries.map(|entry| format!("{}: {}", entry.action, entry.detail)).collect()
}

/// The receipt that was put last.
pub fn receipt(campaign: &Campaign) -> &Receipt {
    let mut latest = campaign.changes.iter().rev();
    latest.find_map(|one| if let Change::Receipt(_, receipt) = one { Some(receipt) } else { None }).unwrap()
}
