//! Changing places, and the roads and rivers between them.

use std::collections::BTreeSet;

use daymarch_engine::Place;
use daymarch_engine::model::Edge;
use daymarch_engine::model::{Value, Words};

use super::line::Line;
use super::remarks::{NewNotes, only};
use super::{Batch, LineError, listed};
use crate::defect::unknown;
use crate::limits::TERRAINS;
use crate::scenario::soundness;

const KEYS: &[&str] = &[
    "owner",
    "unowned",
    "terrain",
    "values",
    "value",
    "position",
    "note",
    "secret_note",
    "held_back",
    "not_held_back",
];

impl Batch {
    pub(super) fn change_places(&mut self, line: &mut Line) -> Result<String, LineError> {
        let mut total = 0;
        let areas = line.list(KEYS, |line| {
            let area = line.area(self.world())?;
            soundness::count_listed(&mut total, &area)?;
            Ok(area)
        })?;
        let places = Vec::from_iter(areas.into_iter().flatten().collect::<BTreeSet<_>>());
        let subject = match places[..] {
            [] => return Err("The rectangle holds nothing but holes.".to_owned().into()),
            [only] => format!("Place {}", self.world().board().name(only)),
            _ => format!("Each of {} places", places.len()),
        };
        let (mut clauses, mut notes) = (Vec::new(), NewNotes::default());
        while clauses.is_empty() || !line.is_over() {
            let key = if line.is_at("value") { "value" } else { line.key("key", KEYS)? };
            clauses.push(match key {
                "value" => self.set_worth(line, &places)?,
                "terrain" => self.set_terrain(line, &places)?,
                "values" => self.set_stocks(line, &places)?,
                key @ ("held_back" | "not_held_back") => {
                    self.editor.hold_back(&places, key == "held_back");
                    format!("is {}", key.replace('_', " "))
                }
                key @ "position" => self.set_position(line, only(key, &places)?)?,
                key @ ("note" | "secret_note") => only(key, &places).map(|_| notes.read(key, line))??,
                key => {
                    let owner = (key == "owner").then(|| line.faction(self.world())).transpose()?;
                    places.iter().for_each(|place| self.editor.set_owner(*place, owner));
                    format!("belongs to {}", owner.map_or("nobody", |owner| self.world().faction(owner).id.as_str()))
                }
            });
        }
        self.editor.annotate_place(places[0], notes.over(self.world().notes(places[0])));
        Ok(format!("{subject} {}.", listed(&clauses)))
    }

    fn set_terrain(&mut self, line: &mut Line, places: &[Place]) -> Result<String, LineError> {
        let (vocabulary, board) = (&self.world().rules().vocabulary, self.world().board());
        let words = line.list(KEYS, |line| {
            let (word, known) =
                (line.words.word("a terrain word")?, vocabulary.terrain.iter().map(|terrain| &terrain.word));
            Ok(vocabulary.word(&word).ok_or_else(|| unknown("terrain", &word, known))?)
        })?;
        let terrain: Words = words.into_iter().collect();
        let shown = vocabulary.terrain_words(terrain).collect::<Vec<_>>().join(" ");
        let faults = soundness::terrain(vocabulary, terrain, Some(&shown));
        if !faults.is_empty() {
            return Err(faults.join(" ").into());
        }
        let written = board.palette().iter().map(|words| words.without(vocabulary.derived()));
        if written.chain([terrain]).collect::<BTreeSet<_>>().len() > TERRAINS {
            return Err(format!("A map may have {TERRAINS} different terrains at most.").into());
        }
        self.editor.set_terrain(places, terrain);
        places.iter().for_each(|place| self.touched.place(self.editor.world(), *place, self.line));
        Ok(format!("is {shown}"))
    }

    fn set_stocks(&mut self, line: &mut Line, places: &[Place]) -> Result<String, LineError> {
        // A place's values count up from 0, whatever else is declared.
        let declared = self.world().rules().vocabulary.place_values.iter();
        let declared: Vec<_> = declared.map(|value| Value { min: 0, ..value.clone() }).collect();
        let mut shown = Vec::new();
        for (value, figure) in line.values(&declared)? {
            for place in places {
                let after = figure.applied_to(self.world().stock(*place, value));
                let after = after.map_err(|why| format!("At {}, {why}", self.world().board().name(*place)))?;
                self.editor.set_stock(*place, value, after);
            }
            shown.push(figure.shown((places.len() == 1).then(|| self.world().stock(places[0], value))));
        }
        Ok(format!("has {}", shown.join(" ")))
    }

    /// Adds or removes a `way`, which is "road" or "river".
    pub(super) fn lay(&mut self, line: &mut Line, way: &str, laid: bool) -> Result<String, LineError> {
        let (places, is_road) = (line.list(&[], |line| line.place(self.world()))?, way == "road");
        match places.len() {
            1 if is_road => return Err("A road is a list of two or more places.".to_owned().into()),
            1 | 3.. if !is_road => return Err("A river is a pair of adjacent places.".to_owned().into()),
            _ => {}
        }
        let names: Vec<_> = places.iter().map(|place| self.world().board().name(*place).to_string()).collect();
        for (pair, names) in places.windows(2).zip(names.windows(2)) {
            let link = self.world().board().link(pair[0], pair[1]);
            let before = link.ok_or_else(|| format!("{} are not adjacent.", listed(names)))?.edge;
            let edge = if is_road { Edge { road: laid, ..before } } else { Edge { river: laid, ..before } };
            if edge == before && !laid {
                return Err(format!("There is no {way} between {}.", listed(names)).into());
            }
            self.editor.set_border([pair[0], pair[1]], edge);
        }
        let (article, verb) = if laid { ("A", "added") } else { ("The", "removed") };
        let course = if is_road { format!("along {}", names.join(" ")) } else { format!("between {}", listed(&names)) };
        Ok(format!("{article} {way} {course} is {verb}."))
    }
}
