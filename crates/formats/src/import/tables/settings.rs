//! The table of settings, which a campaign that was written out has.

use daymarch_engine::model::{Tiling, Wrap};

use super::record::Cell;
use super::table::Table;
use crate::defect::excerpt;
use crate::draft::Setup;
use crate::limits::FIGURE;
use crate::position::columns::{Column, key, setting};
use crate::position::{Origin, Settings, Start};

/// How to read the map.
#[derive(Default)]
pub(super) struct Cartography {
    pub layout: Option<Tiling>,
    pub wrap: Option<Wrap>,
    /// Whether terrain is in the ruleset's words alone, to which nothing is added.
    pub is_exact: bool,
}

/// What is `chosen` comes before what the table says.
pub(super) fn read(tables: &[Table<'_>], chosen: &Start, origin: Origin, setup: &Setup) -> (Settings, Cartography) {
    let origin = tables.first().map_or(origin, |table| table.origin.clone());
    let (mut settings, mut map) = (Settings { origin, ..Settings::default() }, Cartography::default());
    for record in tables.iter().flat_map(|table| &table.records) {
        let Some((name, value)) = record.get(Column::Setting).zip(record.get(Column::Value)) else { continue };
        let value = Cell { heading: excerpt(&name.text).into(), ..value.clone() };
        let (text, warn) = (excerpt(&value.text), |message: String| value.remarks.warn(&value.origin, message));
        match setting::ALL.into_iter().find(|known| key(known) == key(&name.text)) {
            Some(setting::RULESET) if !setup.name.ends_with(&value.text) && setup.rules.id != value.text => {
                warn(format!("These sheets name the ruleset `{text}`, and are imported under `{}`.", setup.name));
            }
            Some(setting::PICTURE) if chosen.picture.is_none() => {
                warn(format!("The picture `{text}` is passed over. To keep it, import it with the sheets."));
            }
            Some(setting::TURN) => settings.start.turn = value.whole(1..=FIGURE),
            Some(setting::FOG) => settings.no_fog = value.flag() == Some(false),
            Some(setting::KNOWN) => settings.start.known = value.flag() == Some(true),
            Some(setting::PICTURE_FOR_ALL) => settings.picture_for_all = value.flag() == Some(true),
            Some(setting::BRIEFING) => settings.briefing = value.text.clone(),
            Some(setting::VICTORY) => {
                settings.victory.extend(value.items(&[';', '\n']).into_iter().map(|one| one.text))
            }
            Some(setting::LAYOUT) => map.layout = value.choice("layout", Tiling::WORDS),
            Some(setting::WRAP) => map.wrap = value.choice("wrap", Wrap::WORDS),
            Some(setting::EXACT) => map.is_exact = value.flag() == Some(true),
            Some(_) => {}
            None => warn(format!("The setting `{}` is not known, and is passed over.", value.heading)),
        }
    }
    let Start { turn, known, .. } = settings.start;
    settings.start =
        Start { turn: chosen.turn.or(turn), known: chosen.known || known, picture: chosen.picture.clone() };
    (settings, map)
}
