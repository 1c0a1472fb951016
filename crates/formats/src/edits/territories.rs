//! Correcting a map of territories: what each pays, and which adjoin.

use daymarch_engine::Place;
use daymarch_engine::model::Territory;

use super::line::Line;
use super::{Batch, LineError};
use crate::limits::FIGURE;

impl Batch {
    fn territory(&self, place: Place, lacking: &str) -> Result<&Territory, String> {
        self.world()
            .board()
            .territory(place)
            .ok_or_else(|| format!("Only territories have {lacking}: this map is a grid."))
    }

    pub(super) fn set_worth(&mut self, line: &mut Line, places: &[Place]) -> Result<String, LineError> {
        let (figure, mut after) = (line.figure("value", 0..=FIGURE as i32)?, 0);
        for &place in places {
            let Territory { id, value, .. } = self.territory(place, "a `value`")?;
            after = figure.applied_to(value.cast_signed()).map_err(|why| format!("At {id}, {why}"))?;
            self.editor.set_worth(place, after.cast_unsigned());
        }
        Ok(format!("has {}", figure.shown((places.len() == 1).then_some(after))))
    }

    /// Adds or removes the border between two territories.
    pub(super) fn adjoin(&mut self, line: &mut Line, adjoin: bool) -> Result<String, LineError> {
        let between @ [a, b] = [line.place(self.world())?, line.place(self.world())?];
        let (one, other) = (self.territory(a, "borders that can change")?, self.world().board().name(b));
        let names = format!("{} and {other}", one.id);
        if a == b {
            return Err("A border is between two territories.".to_owned().into());
        } else if !adjoin && !one.borders.contains(&b) {
            return Err(format!("There is no border between {names}.").into());
        }
        self.editor.adjoin(between, adjoin);
        between.into_iter().for_each(|end| self.touched.place(self.editor.world(), end, self.line));
        Ok(if adjoin {
            format!("A border between {names} is added.")
        } else {
            format!("The border between {names} is removed.")
        })
    }
}
