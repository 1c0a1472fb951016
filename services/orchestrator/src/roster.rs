//! A campaign's seats: finding one, and which of them gives an order. No I/O.

use std::collections::BTreeMap;

use daymarch_api::Failure;
use daymarch_api::internal::{Command, SeatRecord};
use daymarch_api::v1::order::Kind;
use daymarch_api::v1::{Occupant, Order, Role};
use daymarch_convert::orders;
use daymarch_engine::{Id, did_you_mean};
use daymarch_worker::listed;
use tonic::Status;

#[derive(Clone, Copy)]
pub struct Roster<'c>(pub &'c [SeatRecord]);

/// Whether it is the seat that commands all of a faction's units that no other does.
pub fn is_first(seat: &SeatRecord) -> bool {
    seat.role() == Role::Player && seat.units.is_empty()
}

/// Tells a seat's occupant from those before and after.
pub fn holder(campaign: &str, seat: &SeatRecord) -> String {
    format!("{campaign}/{}/{}", seat.id, seat.since)
}

impl<'c> Roster<'c> {
    /// The seats that give orders, in the sequence of their goes.
    pub fn players(self) -> impl Iterator<Item = &'c SeatRecord> {
        self.0.iter().filter(|seat| seat.role() == Role::Player)
    }

    /// Those of them that a person has.
    pub fn people(self) -> impl Iterator<Item = &'c SeatRecord> {
        self.players().filter(|seat| seat.occupant() == Occupant::Person)
    }

    pub fn position(self, id: &str) -> Result<usize, Status> {
        let wanted = Id::new(id);
        self.0.iter().position(|seat| Id::new(&seat.id) == wanted).ok_or_else(|| {
            let hint = did_you_mean(id, self.0.iter().map(|seat| &seat.id));
            Failure::UnknownSeat.because(format_args!("There is no seat `{id}`.{hint}"))
        })
    }

    /// A faction's id as the scenario spells it.
    pub fn faction(self, id: &str) -> Result<&'c str, Status> {
        let (wanted, factions) = (Id::new(id), || self.players().map(|seat| seat.faction.as_str()));
        factions().find(|faction| Id::new(faction) == wanted).ok_or_else(|| {
            Failure::UnknownFaction.because(format_args!("There is no faction `{id}`.{}", did_you_mean(id, factions())))
        })
    }

    /// The units that a faction's seats list, by folded id.
    pub fn listed_units(self, faction: &str) -> BTreeMap<String, &'c SeatRecord> {
        let seats = self.0.iter().filter(|seat| seat.faction == faction);
        seats.flat_map(|seat| seat.units.iter().map(move |unit| (Id::new(unit).folded().into(), seat))).collect()
    }

    pub fn commanders(self) -> Commanders {
        let mut factions = BTreeMap::<Id, Staff>::new();
        for seat in self.players() {
            let staff = factions.entry(Id::new(&seat.faction)).or_default();
            staff.listed.extend(seat.units.iter().map(|unit| (Id::new(unit).folded().into(), seat.id.clone())));
            if is_first(seat) {
                staff.first = seat.id.clone();
            }
        }
        Commanders(factions)
    }
}

/// Who commands what, by faction.
pub struct Commanders(BTreeMap<Id, Staff>);

#[derive(Default)]
struct Staff {
    first: String,
    listed: BTreeMap<String, String>,
}

impl Commanders {
    /// The seat whose order it is; empty if there is no such faction.
    pub fn of(&self, command: &Command) -> &str {
        let Some(staff) = self.0.get(&faction(command)) else { return "" };
        let unit = command.order.as_ref().filter(|_| !staff.listed.is_empty()).map(|order| Id::new(&order.unit));
        unit.and_then(|unit| listed(&staff.listed, &unit)).unwrap_or(&staff.first)
    }

    /// Whether the order would merge away a unit of another seat's.
    pub fn takes_from_another(&self, command: &Command) -> bool {
        let Some(order @ Order { kind: Some(Kind::Merge(merge)), .. }) = &command.order else { return false };
        let other = Command { order: Some(Order { unit: merge.other.clone(), ..order.clone() }), ..Command::default() };
        self.of(&other) != self.of(command)
    }
}

pub fn faction(command: &Command) -> Id {
    Id::new(command.order.as_ref().map_or("", |order| &order.faction))
}

/// The order as a line of text.
pub fn text(command: &Command) -> String {
    let read = orders::commands([command.clone()]).unwrap_or_default();
    read.first().map(|command| command.order.to_string()).unwrap_or_default()
}

/// What an amendment replaces by: the unit, or for an order with none its first two words.
pub fn subject(command: &Command) -> Id {
    match command.order.as_ref().map_or("", |order| &order.unit) {
        "" => {
            Id::new(&text(command).replacen("unshare ", "share ", 1).split(' ').take(2).collect::<Vec<_>>().join(" "))
        }
        unit => Id::new(unit),
    }
}
