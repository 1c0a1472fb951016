//! The game master's notes on units and places, gathered for a report or a view.

use daymarch_api::v1::{Faction, Place, Unit};

use crate::names::Names;
use crate::outline::reinforcements;

pub struct Remark<'r> {
    /// What the unit or the place is called.
    pub about: String,
    pub text: &'r str,
    pub is_secret: bool,
}

/// Those of the units, of the factions' reinforcements, and of the places.
pub fn of<'r>(units: &'r [Unit], factions: &'r [Faction], places: &'r [Place], names: &Names) -> Vec<Remark<'r>> {
    let mut remarks = Vec::new();
    let mut add = |about: &str, note: &'r str, secret: &'r str| {
        let written = [(note, false), (secret, true)].into_iter().filter(|(text, _)| !text.is_empty());
        remarks.extend(written.map(|(text, is_secret)| Remark { about: about.into(), text, is_secret }));
    };
    let due = reinforcements(factions).into_iter().map(|(_, unit)| unit);
    units.iter().chain(due).for_each(|unit| add(&unit.title, &unit.note, &unit.secret_note));
    places.iter().for_each(|place| add(names.place(&place.id), &place.note, &place.secret_note));
    remarks
}
