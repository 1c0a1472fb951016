//! A fortress holds out for some turns against enemies in its place, and then surrenders.

use super::occupancy::ENEMIES_MEET;
use super::pitched::sides::{Sides, has_entered};
use super::pitched::{BeforeBattle, Pitched};
use super::prelude::*;

pub struct Siege {
    pub rule: RuleId,
    pub fortress: Words,
    /// The place's value that counts the turns.
    pub value: ValueId,
    pub turns: i32,
}

impl Mechanic for Siege {
    const KEY: &str = "siege";
    const RULEBOOK: &[(&str, &str)] = &[
        ("fortress", "a fortress is: {}"),
        ("value", "turns of siege are the value `{}`"),
        ("turns", "it falls after {} turns"),
    ];
    const NEEDS: &[Need] = &[Need::Mechanic(Pitched::KEY)];
    const KEY_NEEDS: &[(&str, Need)] = &[("", ENEMIES_MEET)];
    const HOOKS: &[Hook<Self>] = hooks![BeforeBattle];

    fn read(params: &Params<'_>) -> Self {
        Self {
            rule: params.rule("rule"),
            fortress: params.terrain("fortress"),
            value: params.place_value("value"),
            turns: params.number("turns", 1, 1000),
        }
    }
}

impl BeforeBattle for Siege {
    fn postpones(&self, stage: &mut Stage, place: Place) -> bool {
        if !stage.world.board().terrain(place).meets(self.fortress) {
            return false;
        }
        let world = &stage.world;
        // The owner's side has the walls, even if its besiegers have been there longer than its troops.
        let owns = |unit: &UnitId| world.owner(place) == Some(world.unit(*unit).faction);
        let holds = |unit: &UnitId| owns(unit) || !has_entered(world, *unit);
        let inside = |Sides { attackers, defenders }| if attackers.iter().any(owns) { attackers } else { defenders };
        let Some(garrison) = Sides::at(world, place).map(inside).filter(|garrison| garrison.iter().any(holds)) else {
            stage.set_stock(place, self.value, 0, &self.rule, Reason::Rallied);
            return false;
        };
        if garrison.iter().any(|unit| world.tally(*unit, Tally::Besieged) > 0) {
            return true;
        }
        let turns = world.stock(place, self.value) + 1;
        if turns < self.turns {
            garrison.into_iter().for_each(|unit| stage.tally(unit, Tally::Besieged, 1, &self.rule));
            stage.set_stock(place, self.value, turns, &self.rule, Reason::Siege);
            return true;
        }
        stage.set_stock(place, self.value, 0, &self.rule, Reason::Surrendered);
        garrison.into_iter().for_each(|unit| stage.destroy(unit, &self.rule, Reason::Surrendered));
        false
    }
}
