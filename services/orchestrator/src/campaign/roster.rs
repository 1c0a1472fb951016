//! A campaign's seats: finding one, and which of them gives an order.

use std::collections::{BTreeMap, BTreeSet};

use daymarch_api::internal::{Command, SeatRecord};
use daymarch_api::v1::{Occupant, Role};
use daymarch_engine::Id;
use daymarch_text::did_you_mean;
use daymarch_worker::listed;

use super::orders::{faction, partners};
use crate::error::Error;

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

    pub fn position(self, id: &str) -> Result<usize, Error> {
        let (wanted, ids) = (Id::new(id), || self.0.iter().map(|seat| &seat.id));
        let unknown = || Error::UnknownSeat { id: id.into(), hint: did_you_mean(id, ids()) };
        let exact = ids().position(|seat| seat == id);
        exact.or_else(|| ids().position(|seat| Id::new(seat) == wanted)).ok_or_else(unknown)
    }

    /// A faction's id as the scenario spells it.
    pub fn faction(self, id: &str) -> Result<&'c str, Error> {
        let (wanted, factions) = (Id::new(id), || self.players().map(|seat| seat.faction.as_str()));
        let unknown = || Error::UnknownFaction { id: id.into(), hint: did_you_mean(id, factions()) };
        factions().find(|faction| Id::new(faction) == wanted).ok_or_else(unknown)
    }

    pub fn factions(self, ids: &[String]) -> Result<Vec<String>, Error> {
        ids.iter().map(|id| self.faction(id).map(str::to_owned)).collect()
    }

    /// The units that a faction's seats list, by folded id.
    pub fn listed_units(self, faction: &str) -> BTreeMap<String, &'c SeatRecord> {
        let seats = self.0.iter().filter(|seat| seat.faction == faction);
        seats.flat_map(|seat| seat.units.iter().map(move |unit| (Id::new(unit).folded().into(), seat))).collect()
    }

    pub fn commanders(self) -> Commanders {
        Commanders::among(self.players())
    }

    /// The same for the factions of some orders alone, which in a large campaign is far less work.
    pub fn commanders_of<'o>(self, orders: impl IntoIterator<Item = &'o Command>) -> Commanders {
        let factions: BTreeSet<_> = orders.into_iter().map(faction).collect();
        Commanders::among(
            self.players().filter(|seat| !factions.is_empty() && factions.contains(&Id::new(&seat.faction))),
        )
    }
}

/// Who commands what, by faction.
pub struct Commanders(BTreeMap<Id, FactionSeats>);

#[derive(Default)]
struct FactionSeats {
    first: String,
    listed: BTreeMap<String, String>,
}

impl Commanders {
    fn among<'c>(players: impl Iterator<Item = &'c SeatRecord>) -> Self {
        let mut factions = BTreeMap::<Id, FactionSeats>::new();
        for seat in players {
            let seats = factions.entry(Id::new(&seat.faction)).or_default();
            seats.listed.extend(seat.units.iter().map(|unit| (Id::new(unit).folded().into(), seat.id.clone())));
            if is_first(seat) {
                seats.first = seat.id.clone();
            }
        }
        Self(factions)
    }

    /// The seat whose order it is; empty if there is no such faction.
    pub fn of(&self, command: &Command) -> &str {
        let Some(seats) = self.0.get(&faction(command)) else { return "" };
        let unit = command.order.as_ref().filter(|_| !seats.listed.is_empty()).map(|order| Id::new(&order.unit));
        unit.and_then(|unit| listed(&seats.listed, &unit)).unwrap_or(&seats.first)
    }

    /// Whether the order would merge away a unit of another seat's, or take one into battle.
    pub fn takes_from_another(&self, command: &Command) -> bool {
        let Some(seats) = self.0.get(&faction(command)) else { return false };
        partners(command).iter().any(|unit| listed(&seats.listed, unit).unwrap_or(&seats.first) != self.of(command))
    }
}

#[cfg(test)]
mod tests {
    use daymarch_api::v1::Order;
    use daymarch_api::v1::order::{Attack, Kind};

    use super::*;

    #[test]
    fn an_attack_takes_from_another_seat_if_any_partner_is_that_seats() {
        let seat = |id: &str, units: Vec<String>| {
            let (id, faction, role) = (id.into(), "red".into(), Role::Player.into());
            SeatRecord { id, faction, role, units, ..SeatRecord::default() }
        };
        let commanders = Roster(&[seat("red", Vec::new()), seat("guard", vec!["3".into()])]).commanders();
        let takes = |partner: &str| {
            let attack = Attack { at: "2,1".into(), with: vec!["2".into(), partner.into()], ..Attack::default() };
            let (faction, unit, kind) = ("red".into(), "1".into(), Some(Kind::Attack(attack)));
            let order = Some(Order { faction, unit, kind, ..Order::default() });
            commanders.takes_from_another(&Command { order, ..Command::default() })
        };
        assert_eq!(["4", "3", "3-a"].map(takes), [false, true, true]);
    }
}
