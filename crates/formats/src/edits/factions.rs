//! Adding, changing and removing factions.

use std::collections::BTreeMap;

use daymarch_engine::model::{TagKind, Tags};
use daymarch_engine::state::Claim;
use daymarch_engine::{Faction, FactionId, Unit};

use super::line::{Line, shown_traits};
use super::{Batch, LineError, Mode, listed};
use crate::defect::excerpt;
use crate::english::counted;
use crate::limits::FACTIONS;
use crate::orders::Token;
use crate::scenario::soundness;

const KEYS: &[&str] = &["name", "traits", "values", "stance", "colour", "protected_for"];

impl Batch {
    pub(super) fn add_faction(&mut self, line: &mut Line) -> Result<String, LineError> {
        let (id, vocabulary) = (line.words.id("the new faction's id")?, &self.world().rules().vocabulary);
        soundness::id(&id)?;
        match self.world().find_faction(&id).map(|faction| self.world().faction(faction).is_removed) {
            Some(true) => return Err(format!("The faction `{id}` was removed, and an id is never used again.").into()),
            Some(false) => return Err(format!("There is already a faction `{id}`.").into()),
            None => {}
        }
        if self.world().factions().len() == FACTIONS {
            return Err(format!("A campaign may have {FACTIONS} factions at most.").into());
        }
        let is_name = |token: &mut Token| matches!(token, Token::Word(word) if word.eq_ignore_ascii_case("name"));
        let name = line.words.0.pop_front_if(is_name).map(|_| line.name()).transpose();

        // It is added whatever else is wrong, so that the lines that name it are not wrong too.
        let faction = Faction {
            id: id.clone(),
            name: name.as_ref().ok().cloned().flatten().unwrap_or_default(),
            colour: None,
            traits: soundness::traits(vocabulary, TagKind::FactionTrait, Tags::NONE).0,
            values: vocabulary.faction_values.iter().map(|value| value.default).collect(),
            stances: BTreeMap::new(),
            is_removed: false,
            protected_through: None,
        };
        let faction = self.editor.add_faction(faction);
        self.check_builds(faction)?;
        let mut clauses = Vec::from_iter(name?.map(|name| format!("is named \"{name}\"")));
        while !line.is_over() {
            clauses.push(self.faction_clause(line, faction)?);
        }
        Ok(match clauses[..] {
            [] => format!("Faction {id} is added."),
            _ => format!("Faction {id} is added: it {}.", listed(&clauses)),
        })
    }

    /// No unit may be named like what a new faction will build.
    fn check_builds(&self, faction: FactionId) -> Result<(), String> {
        let world = self.world();
        let is_like = |unit: &&Unit| world.foreign_claim(unit.faction, &unit.id) == Some(Claim::Build(faction));
        match world.named_after(&world.build_prefix(faction)).map(|unit| world.unit(unit)).find(is_like) {
            Some(Unit { id, .. }) if self.mode == Mode::Submitted => Err(format!(
                "The unit `{id}` is named like those that this faction would build: give the faction another id."
            )),
            _ => Ok(()),
        }
    }

    pub(super) fn change_faction(&mut self, line: &mut Line) -> Result<String, LineError> {
        let (faction, mut clauses) = (line.faction(self.world())?, Vec::new());
        while clauses.is_empty() || !line.is_over() {
            clauses.push(self.faction_clause(line, faction)?);
        }
        Ok(format!("Faction {} {}.", self.world().faction(faction).id, listed(&clauses)))
    }

    pub(super) fn remove_faction(&mut self, line: &mut Line) -> Result<String, LineError> {
        let (faction, world) = (line.faction(self.world())?, self.world());
        if world.factions().all(|other| other == faction || world.faction(other).is_removed) {
            return Err("A campaign needs one faction at least.".to_owned().into());
        }
        let units = counted(world.units_of(faction).count() as u64, "unit");
        let held = world.board().places().filter(|place| world.owner(*place) == Some(faction));
        let (id, places) = (world.faction(faction).id.clone(), counted(held.count() as u64, "place"));
        self.editor.remove_faction(faction);
        Ok(format!("Faction {id} is removed, with {units}. It leaves {places} to nobody."))
    }

    fn faction_clause(&mut self, line: &mut Line, faction: FactionId) -> Result<String, LineError> {
        let (world, vocabulary) = (self.world(), &self.world().rules().vocabulary);
        match line.key("key", KEYS)? {
            "name" => {
                let name = line.name()?;
                let clause = if name.is_empty() { "has no name".into() } else { format!("is named \"{name}\"") };
                self.editor.set_faction_name(faction, name);
                Ok(clause)
            }
            "traits" => {
                let traits = line.traits(KEYS, vocabulary, TagKind::FactionTrait, world.faction(faction).traits)?;
                let (clause, units) = (shown_traits(vocabulary, traits), Vec::from_iter(world.units_of(faction)));
                self.editor.set_faction_traits(faction, traits);
                units.into_iter().for_each(|unit| self.touch(unit));
                Ok(clause)
            }
            "protected_for" => {
                let turns = line.words.word("a number of turns")?;
                let turns: u16 = turns.parse().map_err(|_| format!("`{}` is no number of turns.", excerpt(&turns)))?;
                let through = turns.checked_sub(1).map(|more| world.turn().saturating_add(more.into()));
                self.editor.protect(faction, through);
                Ok(through.map_or("is not protected".into(), |last| format!("is protected until turn {last} ends")))
            }
            "colour" => self.set_colour(line, faction),
            "values" => {
                let mut shown = Vec::new();
                for (value, figure) in line.values(&vocabulary.faction_values)? {
                    let after = figure.applied_to(self.world().faction(faction).values[value.index()])?;
                    self.editor.set_faction_value(faction, value, after);
                    shown.push(figure.shown(Some(after)));
                }
                Ok(format!("has {}", shown.join(" ")))
            }
            _ => {
                let (toward, stance) = (line.faction(world)?, line.words.stance()?);
                if toward == faction {
                    return Err("A stance is toward another faction.".to_owned().into());
                }
                let clause = format!("has the stance {} toward {}", stance.word(), world.faction(toward).id);
                self.editor.set_stance(faction, toward, stance);
                Ok(clause)
            }
        }
    }
}
