//! Converting other programs' maps into playable scenarios. `docs/maps.md` is the reference.

mod starts;
mod wesnoth;

use crate::draft::{Setup, Strength};
use crate::{Defect, Defects, Source};

/// How far a faction's land reaches from its start.
const HOMELAND: u32 = 4;

#[derive(Clone, Debug)]
pub struct Imported {
    /// The scenario, as TOML.
    pub scenario: String,
    /// What had to be guessed or left out.
    pub warnings: Vec<Defect>,
}

/// Makes a scenario for a built-in ruleset. The terrain table overrides the built-in one.
pub fn import(map: &Source, ruleset: &str, terrain_table: Option<&Source>) -> Result<Imported, Defects> {
    let setup = Setup::of(ruleset).map_err(|why| Defects::one(&map.name, 0, why))?;
    if let Some(what) = other_format(&map.text) {
        let message = format!("This is {what}, not a Wesnoth map, which is rows of terrain codes such as `Gg, Hh^Fp`.");
        return Err(Defects::one(&map.name, 0, message));
    }
    let (mut sketch, mut warnings) = wesnoth::sketch(map, terrain_table, &setup)?;
    if sketch.terrain.iter().all(Option::is_none) {
        return Err(Defects::one(&map.name, 0, "The map has no places: every cell is a hole."));
    }
    if sketch.starts.is_empty() {
        sketch.starts = starts::spread(&sketch, &setup);
    }
    warnings.sort_by_key(|warning| warning.line);
    Ok(Imported { scenario: sketch.into_scenario(&setup, HOMELAND, Strength::Starting), warnings })
}

fn other_format(text: &str) -> Option<&'static str> {
    if text.chars().any(|c| c.is_control() && !c.is_whitespace()) {
        return Some("binary data");
    }
    match text.trim_start().chars().next() {
        None => Some("an empty file"),
        Some('<') => Some("XML"),
        Some('{') => Some("JSON"),
        Some('[') => Some("JSON, TOML or WML"),
        Some(_) => None,
    }
}
