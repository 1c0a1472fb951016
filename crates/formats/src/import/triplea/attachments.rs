//! The options that a game attaches to its territories, its types of unit and its kinds of relationship.

use std::collections::BTreeMap;

use daymarch_engine::Place;

use super::board::Board;
use super::variables::Variables;
use crate::Defects;
use crate::defect::excerpt;
use crate::import::xml::Element;
use crate::limits::FIGURE;

/// Those that matter, in lower case. Old games spell `isImpassible` so.
const OPTIONS: [&str; 6] = ["production", "productiononly", "isimpassable", "isimpassible", "capital", "archetype"];
const UNIT_OPTIONS: [&str; 3] = ["isfactory", "canproduceunits", "movement"];
/// The kinds that a game can use without declaring them.
const BUILT_IN_RELATIONSHIPS: [(&str, &str); 2] =
    [("default_war_relation", "war"), ("default_allied_relation", "allied")];

pub(super) struct Attachments {
    pub territories: Vec<Attached>,
    /// Each player's first capital.
    pub capitals: BTreeMap<String, Place>,
    /// Whether each kind of relationship is `war`, `allied` or `neutral`.
    pub archetypes: BTreeMap<String, String>,
    pub unit_types: BTreeMap<String, UnitType>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct UnitType {
    pub produces: bool,
    pub moves: bool,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Attached {
    pub production: u32,
    pub is_impassable: bool,
}

impl Attachments {
    /// Of two options for the same thing, the later stands.
    pub fn read(game: Element<'_>, board: &Board<'_>, with_units: bool) -> Result<Self, Defects> {
        let territories = vec![Attached::default(); board.territories.len()];
        let archetypes = BUILT_IN_RELATIONSHIPS.map(|(kind, archetype)| (kind.into(), archetype.into())).into();
        let mut all = Self { territories, capitals: BTreeMap::new(), archetypes, unit_types: BTreeMap::new() };
        let mut variables = Variables::read(game)?;
        // Old games spell it `attatchment`.
        for attachment in game.within("attachment").chain(game.within("attatchment")) {
            let kind = ["javaClass", "name"].map(|key| attachment.get(key).unwrap_or_default().to_lowercase());
            let is = |what: &str| kind.iter().any(|kind| kind.contains(what));
            let (is_territory, is_unit) = (is("territoryatta"), with_units && is("unitatta"));
            if !is_territory && !is_unit && !is("relationshiptypeatta") {
                continue;
            }
            let target = attachment.get("attatchTo").map_or_else(|| attachment.need("attachTo"), Ok)?;
            let named =
                attachment.each("option").filter_map(|option| Some((option.get("name")?.to_lowercase(), option)));
            let wanted = if is_unit { &UNIT_OPTIONS[..] } else { &OPTIONS };
            let options: Vec<_> = named.filter(|(name, _)| wanted.contains(&name.as_str())).collect();
            for round in variables.rounds(attachment, options.len())? {
                let target = variables.fill(target, &round);
                for (name, option) in &options {
                    let value = variables.fill(option.need("value")?, &round);
                    if is_unit {
                        all.unit_types.entry(target.clone()).or_default().set(name, value.trim());
                    } else if !is_territory {
                        all.archetypes.insert(target.clone(), value);
                    } else if let Some(place) = board.find(&target) {
                        all.set(place, name, value).map_err(|why| option.fail(why))?;
                    } else {
                        return Err(attachment.fail(board.unknown(&target)));
                    }
                }
            }
        }
        Ok(all)
    }

    fn set(&mut self, place: Place, option: &str, value: String) -> Result<(), String> {
        let territory = &mut self.territories[place.index()];
        match option {
            "production" | "productiononly" => {
                let number = value.trim().parse::<i64>();
                let number =
                    number.map_err(|_| format!("`production` must be a whole number; found `{}`.", excerpt(&value)))?;
                territory.production = number.clamp(0, FIGURE.into()) as u32;
            }
            "isimpassable" | "isimpassible" => territory.is_impassable = value.eq_ignore_ascii_case("true"),
            "capital" => drop(self.capitals.entry(value).or_insert(place)),
            _ => {}
        }
        Ok(())
    }
}

impl UnitType {
    fn set(&mut self, option: &str, value: &str) {
        match option {
            "movement" => self.moves = value != "0",
            _ => self.produces |= value.eq_ignore_ascii_case("true"),
        }
    }
}
