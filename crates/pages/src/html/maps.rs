//! The page's pictures, with the turn's moves and battles on them.

use std::collections::BTreeSet;

use daymarch_api::v1::{Event, EventKind};
use daymarch_engine::{Id, Lens, Place};
use daymarch_formats::picture::Picture;
use daymarch_formats::render::{Atlas, Marks, MoveKind, Sheets, Trail};
use minijinja::{Value, context};

use super::list;
use crate::outline::March;

/// Armies beyond this many get their scouts' list, and no map of their own.
const MOST_LITTLE_MAPS: usize = 100;

pub(super) struct Maps<'w> {
    lens: Lens<'w>,
    atlas: Atlas<'w>,
    marks: Marks,
}

impl<'w> Maps<'w> {
    pub fn new(lens: Lens<'w>, picture: Option<&'w Picture>, events: &[Event]) -> Self {
        let battles = events.iter().filter_map(|event| lens.board().find(&event.battle.as_ref()?.at));
        let marks = Marks {
            trails: events.iter().filter_map(|event| trail(lens, event)).collect(),
            battles: battles.chain(Marks::waiting(lens).battles).collect::<BTreeSet<Place>>().into_iter().collect(),
        };
        Self { lens, atlas: Atlas::new(lens, picture), marks }
    }

    pub fn colour(&self, faction: &str) -> Option<String> {
        self.lens.world().find_faction(&Id::new(faction)).map(|faction| self.atlas.colour(faction).to_string())
    }

    pub fn known(&self) -> Value {
        let Sheets { overview, sheets, left_out } = self.atlas.sheets(&self.marks);
        let key = self.atlas.key(&self.marks);
        context! {
            definitions => Value::from_safe_string(self.atlas.definitions()),
            overview => overview.map(Value::from_safe_string),
            sheets => list(sheets, Value::from_safe_string),
            left_out,
            key => list(key, |(sample, label)| context!(sample => Value::from_safe_string(sample), label)),
        }
    }

    /// The map around the army that has this position among the marches, with its own trail alone.
    pub fn of_march(&self, position: usize, march: &March<'_>) -> Option<Value> {
        let centre = self.lens.board().find(&march.army.at).filter(|_| position < MOST_LITTLE_MAPS)?;
        let trails = march.moves.iter().filter_map(|event| trail(self.lens, event)).collect();
        let marks = Marks { trails, battles: self.marks.battles.clone() };
        Some(Value::from_safe_string(self.atlas.around(&format!("m{position}"), centre, march.range, &marks)))
    }
}

fn trail(lens: Lens<'_>, event: &Event) -> Option<Trail> {
    let kind = match event.kind() {
        EventKind::Marched | EventKind::Landed => MoveKind::March,
        EventKind::Retreated => MoveKind::Retreat,
        EventKind::Airlifted | EventKind::Airdropped | EventKind::Teleported => MoveKind::Leap,
        EventKind::Sighted => MoveKind::Glimpsed,
        _ => return None,
    };
    let places = event.places.iter().filter_map(|place| lens.board().find(place)).collect();
    Some(Trail { faction: lens.world().find_faction(&Id::new(&event.faction))?, places, kind })
}
