//! Adding, changing and removing units.

use daymarch_engine::model::{Ref, TagKind, ValueId};
use daymarch_engine::{FactionId, Id, Lens, Place, Unit, UnitId};

use super::line::{Line, shown_traits};
use super::remarks::NewNotes;
use super::{Batch, LineError, Mode, listed};
use crate::limits::UNITS;
use crate::scenario::soundness;

const KEYS: &[&str] =
    &["faction", "at", "aboard", "ashore", "troops", "traits", "values", "name", "note", "secret_note"];

/// What a line says of a unit: its keys, and a clause for each.
struct Described {
    keys: Vec<&'static str>,
    clauses: Vec<String>,
    notes: NewNotes,
}

impl Batch {
    pub(super) fn add_unit(&mut self, line: &mut Line) -> Result<String, LineError> {
        let id = line.words.id("the new unit's id")?;
        if self.world().bearer(&id).is_some() || self.world().find_alias(&id).is_some() {
            return Err(format!("The id `{id}` has been used, and an id is never used again.").into());
        }
        if self.world().next_slot().index() >= UNITS {
            return Err(format!("A campaign may have {UNITS} units at most, with those that are gone.").into());
        }
        let (unit, clauses) =
            self.new_unit(line, &id).inspect_err(|_| _ = self.failed_adds.insert(id.clone(), self.line))?;
        let unit = self.editor.add_unit(unit);
        self.touch(unit);
        Ok(format!("Unit {id} is added: it {}.", listed(&clauses)))
    }

    fn new_unit(&self, line: &mut Line, id: &Id) -> Result<(Unit, Vec<String>), LineError> {
        soundness::id(id)?;
        let mut unit = Unit::new(self.world().rules(), id.clone(), FactionId(0), Place(0), Default::default());
        let Described { keys, clauses, notes } = self.describe(line, &mut unit)?;
        unit.notes = notes.over(&unit.notes);
        let has = |key| keys.contains(&key);
        if !(has("faction") && has("troops") && has("at") != has("aboard")) {
            return Err("A new unit needs `faction`, `troops`, and either `at` or `aboard`.".to_owned().into());
        }
        self.check_carrier(&unit)?;
        if self.mode == Mode::Submitted {
            soundness::unclaimed(self.world(), unit.faction, id)?;
            if let Some(part) = self.world().foreign_part(unit.faction, id) {
                return Err(soundness::like_a_part(&self.world().unit(part).id, id).into());
            }
        }
        Ok((unit, clauses))
    }

    pub(super) fn change_unit(&mut self, line: &mut Line) -> Result<String, LineError> {
        let id = self.unit(line)?;
        let mut unit = self.world().unit(id).clone();
        let Described { mut clauses, notes, .. } = self.describe(line, &mut unit)?;
        self.check_carrier(&unit)?;
        if unit.carrier.is_some() && self.world().cargo(id).next().is_some() {
            return Err(format!("`{}` has cargo, so it cannot go aboard.", unit.id).into());
        }

        // The side changes first, so that the old owner is not told what becomes of the unit.
        let renamed = self.editor.reassign(id, unit.faction);
        clauses.extend(renamed.into_iter().map(|(former, new)| match former == unit.id {
            true => format!("has the new id {new}"),
            false => format!("carries {former} under the new id {new}"),
        }));
        self.editor.put(id, unit.at, unit.carrier);
        self.editor.set_troops(id, &unit.troops);
        self.editor.set_traits(id, unit.traits);
        for (value, to) in (0..=u8::MAX).map(ValueId).zip(&unit.values) {
            if *to != self.world().unit(id).value(value) {
                self.editor.set_value(id, value, *to);
            }
        }
        self.editor.set_name(id, unit.name);
        self.editor.annotate_unit(id, notes.over(&self.world().unit(id).notes));
        self.touch(id);
        Ok(format!("Unit {} {}.", unit.id, listed(&clauses)))
    }

    pub(super) fn remove_unit(&mut self, line: &mut Line) -> Result<String, LineError> {
        let unit = self.unit(line)?;
        let world = self.world();
        let id = |unit| world.unit(unit).id.to_string();
        let sentence = match world.by_id(world.cargo(unit)).into_iter().map(id).collect::<Vec<_>>()[..] {
            [] => format!("Unit {} is removed.", id(unit)),
            ref cargo => format!("Unit {} is removed, with its cargo: {}.", id(unit), listed(cargo)),
        };
        self.editor.remove_unit(unit);
        self.touch(unit);
        Ok(sentence)
    }

    fn unit(&self, line: &mut Line) -> Result<UnitId, LineError> {
        let named = line.words.unit("a unit")?;
        Lens::truth(self.world()).own_unit(&named).map_err(|refusal| match &named {
            Ref::Id(id) if let Some(line) = self.failed_adds.get(id) => {
                format!("`{id}` was not added: see line {line}.").into()
            }
            _ => refusal.into(),
        })
    }

    /// Makes a unit as the rest of the line describes it.
    fn describe(&self, line: &mut Line, unit: &mut Unit) -> Result<Described, LineError> {
        let (mut keys, mut clauses, mut notes) = (Vec::new(), Vec::new(), NewNotes::default());
        while keys.is_empty() || !line.is_over() {
            let key = line.key("key", KEYS)?;
            clauses.push(match key {
                "note" | "secret_note" => notes.read(key, line)?,
                _ => self.clause(key, line, unit)?,
            });
            keys.push(key);
        }
        Ok(Described { keys, clauses, notes })
    }

    fn clause(&self, key: &str, line: &mut Line, unit: &mut Unit) -> Result<String, LineError> {
        let (world, vocabulary) = (self.world(), &self.world().rules().vocabulary);
        Ok(match key {
            "faction" => {
                unit.faction = line.faction(world)?;
                format!("belongs to {}", world.faction(unit.faction).id)
            }
            "at" => {
                (unit.at, unit.carrier) = (line.place(world)?, None);
                format!("stands at {}", world.board().name(unit.at))
            }
            "aboard" => {
                let carrier = self.unit(line)?;
                (unit.at, unit.carrier) = (world.unit(carrier).at, Some(carrier));
                format!("is aboard {}", world.unit(carrier).id)
            }
            "ashore" => {
                unit.carrier.take().ok_or_else(|| format!("`{}` is aboard nothing.", unit.id))?;
                format!("is ashore at {}", world.board().name(unit.at))
            }
            "troops" => {
                unit.troops = line.troops(vocabulary, &unit.troops)?;
                format!("has {}", unit.troops.show(vocabulary))
            }
            "traits" => {
                unit.traits = line.traits(KEYS, vocabulary, TagKind::UnitTrait, unit.traits)?;
                shown_traits(vocabulary, unit.traits)
            }
            "values" => {
                let mut shown = Vec::new();
                for (value, figure) in line.values(&vocabulary.unit_values)? {
                    let after = figure.applied_to(unit.values[value.index()])?;
                    unit.values[value.index()] = after;
                    shown.push(figure.shown(Some(after)));
                }
                format!("has {}", shown.join(" "))
            }
            _ => {
                unit.name = Some(line.name()?).filter(|name| !name.is_empty()).map(Into::into);
                unit.name.as_ref().map_or("has no name".into(), |name| format!("is named \"{name}\""))
            }
        })
    }

    /// What no world can hold even for a moment. The rest is checked when all the edits are made.
    fn check_carrier(&self, unit: &Unit) -> Result<(), String> {
        let Some(carrier) = unit.carrier.map(|carrier| self.world().unit(carrier)) else { return Ok(()) };
        let (id, ship) = (&unit.id, &carrier.id);
        if id == ship {
            Err(format!("`{id}` cannot go aboard itself."))
        } else if carrier.carrier.is_some() {
            Err(format!("`{ship}` is itself aboard, so it can carry nothing."))
        } else if carrier.faction != unit.faction {
            Err(format!("`{id}` cannot be aboard `{ship}`, which belongs to another faction."))
        } else {
            Ok(())
        }
    }

    pub(super) fn touch(&mut self, unit: UnitId) {
        self.touched.unit(self.editor.world(), unit, self.line);
    }
}
