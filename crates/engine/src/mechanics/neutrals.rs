//! Each unowned territory starts with as many neutral troops as its value, and each cell of a grid with as many as it
//! pays in income. They are a value of the place, and never move.

use super::building::Building;
use super::carriage::Berths;
use super::holding::{Holding, Resistance};
use super::pitched::sides::{Sides, has_entered, occupied};
use super::pitched::{Pitched, refuge_clause};
use super::prelude::*;

pub struct Neutrals {
    pub rule: RuleId,
    /// Cited when two enemies meet where there are neutrals.
    pub meeting_rule: RuleId,
    pub value: ValueId,
    /// What they are when they join a side.
    pub troop: TroopId,
}

impl Mechanic for Neutrals {
    const KEY: &str = "neutrals";
    const RULEBOOK: &[(&str, &str)] = &[
        ("meeting-rule", "clause on two invaders: {}"),
        ("value", "a place's neutrals are the value `{}`"),
        ("troop", "they join a side as {}"),
    ];
    const NEEDS: &[Need] = &[
        Need::That(
            |rules| {
                rules.boards == [BoardKind::Territories]
                    || rules.get::<Building>().is_some_and(|building| !building.income.is_empty())
            },
            "`building.income` on a grid, whose cells have as many neutrals as they pay",
        ),
        Need::Mechanic(Pitched::KEY),
        Need::Mechanic(Holding::KEY),
        Need::Phase(Phase::Neutrals),
    ];
    const SEQUENCE: &[(Phase, Phase)] = &[(Phase::March, Phase::Neutrals)];
    const PHASES: &[(Phase, Act<Self>)] = &[(Phase::Neutrals, Self::meet)];

    fn read(params: &Params<'_>) -> Self {
        Self {
            rule: params.rule("rule"),
            meeting_rule: params.rule("meeting-rule"),
            value: params.place_value("value"),
            troop: params.need("troop").and_then(|troop| troop.troop(troop.text()?)).unwrap_or(TroopId(0)),
        }
    }

    fn provide(&self, rules: &mut Ruleset) {
        rules.hooks.add(Arc::new(Resistance(self.value)));
    }

    /// What the scenario gives stands, even if that is 0.
    fn at_start(&self, stage: &mut Stage) {
        let world = stage.world.clone();
        for place in world.board().places().filter(|place| !world.sparse().stocks.contains_key(&(*place, self.value))) {
            stage.set_stock(place, self.value, self.at_first(&world, place), &self.rule, Reason::Neutrals);
        }
    }
}

impl Neutrals {
    /// How many a place starts with. One where a unit stands has been cleared.
    pub fn at_first(&self, world: &World, place: Place) -> i32 {
        let (board, rules) = (world.board(), world.rules());
        let is_land = rules.get::<Holding>().is_some_and(|holding| board.terrain(place).meets(holding.land));
        if !is_land || world.owner(place).is_some() || world.is_occupied(place) {
            return 0;
        }
        let income = || rules.get::<Building>().map_or(0, |building| building.revenue(board, place));
        board.territory(place).map_or_else(income, |territory| territory.value.into()) as i32
    }

    fn meet(&self, stage: &mut Stage, _: &[Command]) {
        let world = stage.world.clone();
        for place in occupied(&world).into_iter().filter(|place| !world.is_battlefield(*place)) {
            let count = world.stock(place, self.value).max(0).cast_unsigned();
            let Some(die) = (count > 0).then(|| stage.die(Purpose::Neutrals, place, 0, 3)).flatten() else { continue };
            if let Some(Sides { attackers, defenders }) = Sides::at(&world, place) {
                if let Some(&unit) = [attackers[0], defenders[0]].get(die as usize) {
                    let troops = Troops::from_iter([(self.troop, count)]);
                    stage.record(Fact::Reinforced { unit, troops }, &self.meeting_rule, Reason::Joined);
                    stage.set_stock(place, self.value, 0, &self.meeting_rule, Reason::Joined);
                }
                continue;
            }
            let invaders = world.by_id(world.standing(place));
            match die {
                0 => {
                    let mut berths = Berths::default();
                    let entered = invaders.into_iter().filter(|unit| has_entered(&world, *unit));
                    entered.for_each(|unit| self.turn_back(stage, unit, &mut berths));
                }
                1 => {
                    stage.set_stock(place, self.value, 0, &self.rule, Reason::Battle);
                    let cost = stage.die(Purpose::Neutrals, place, 1, count + 2).unwrap_or(0);
                    stage.lose_among(&invaders, cost.into(), &self.rule, Reason::Neutrals);
                }
                _ => stage.set_stock(place, self.value, 0, &self.rule, Reason::Disbanded),
            }
        }
    }

    /// Sends an invader to where it came from, or back aboard a carrier there, or else to any refuge.
    fn turn_back(&self, stage: &mut Stage, unit: UnitId, berths: &mut Berths) {
        let (world, origin) = (&stage.world, stage.world.this_turn.origins[&unit]);
        berths.note_move(world, unit);
        if Mover::new(world, unit, None).alight(stage.lens(), origin).is_ok() {
            withdraw(stage, unit, origin, &self.rule, Reason::Neutrals);
        } else if let Some(carrier) = berths.book(world, origin, unit) {
            stage.record(Fact::Boarded { unit, carrier }, &self.rule, Reason::Neutrals);
        } else {
            let rule = refuge_clause(world.rules());
            fall_back(stage, unit, &refuges(stage.lens(), unit), None, &rule, Reason::Neutrals);
        }
    }
}
