//! A fortress holds out for some turns against enemies in its place, and then surrenders, unless its garrison sallies.

use super::occupancy::ENEMIES_MEET;
use super::pitched::sides::{Sides, has_entered};
use super::pitched::{BeforeBattle, Pitched};
use super::prelude::*;

pub const SALLY: &Verb = &Verb::new("sally", Phase::Muster)
    .feature("sieges")
    .usage("UNIT sally", "fight whoever besieges the fortress where it ends this turn");

causes! {
    enum Why {
        WillSally { unit: UnitId } = "{unit} fights this turn, if it is in a fortress that is besieged.",
    }
}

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
    const VERBS: &[(&Verb, CarryOut<Self>)] = &[(SALLY, Self::sally)];
    const HOOKS: &[Hook<Self>] = hooks![BeforeBattle];

    fn read(params: &Params<'_>) -> Self {
        Self {
            rule: params.rule("rule"),
            fortress: params.terrain("fortress"),
            value: params.place_value("value"),
            turns: params.number("turns", 1, 1000),
        }
    }

    /// To a garrison, or to a force that could relieve one.
    fn offer(&self, menu: &mut Menu<'_>, unit: UnitId) {
        let (lens, faction) = (menu.lens, menu.faction);
        let is_besieged = |place| {
            lens.owner(place) == Some(faction)
                && lens.board().terrain(place).meets(self.fortress)
                && lens.sees_enemy(faction, place)
        };
        if menu.within(unit, 1).any(is_besieged) {
            menu.offer(SALLY.order());
        }
    }
}

impl Siege {
    fn sally(&self, stage: &mut Stage, command: &Command) -> Result<Ruling, Refusal> {
        let unit = stage.subject(command)?;
        stage.tally(unit, Tally::Sally, 1, &self.rule);
        Ok(stage.done(Why::WillSally { unit }))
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
        let stays_in = |unit: &UnitId| world.tally(*unit, Tally::Sally) == 0;
        let is_shut_in = |garrison: &Vec<UnitId>| garrison.iter().any(holds) && garrison.iter().all(stays_in);
        let Some(garrison) = Sides::at(world, place).map(inside).filter(is_shut_in) else {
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
