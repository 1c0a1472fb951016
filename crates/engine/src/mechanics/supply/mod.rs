//! Feeding armies, and what hunger does to one that has no line of supply.

mod lines;

use self::lines::Lines;
use super::prelude::*;

pub struct Supply {
    pub rule: RuleId,
    pub hunger_rule: RuleId,
    pub sources: Words,
    /// The settlements that protect a line, if friendly, and close their place if not.
    pub depots: Words,
    /// The settlements from which an enemy raids the places around.
    pub posts: Words,
    pub closed: Words,
    /// The most steps between two protected points.
    pub range: u32,
    /// The most troops that can live off the land.
    pub forage: u64,
    /// Who needs a line. By default all do, but those that are at home on closed terrain, and their cargo.
    needed_by: Option<When>,
    pub stores: ValueId,
    /// The value that counts turns without stores.
    pub hunger: ValueId,
    /// A value that hunger lowers, and by how much.
    pub morale: Option<(ValueId, i32)>,
    /// The part, in percent, that deserts from the second hungry turn on.
    pub desertion: u32,
}

impl Mechanic for Supply {
    const KEY: &str = "supply";
    const RULEBOOK: &[(&str, &str)] = &[
        ("hunger-rule", "clause on hunger: {}"),
        ("sources", "supply comes from: {}"),
        ("depots", "these guard a line if friendly, and close it if foreign: {}"),
        ("posts", "enemies raid from: {}"),
        ("closed", "no line crosses: {}"),
        ("range", "steps between guarded points: {} at most"),
        ("forage", "the most troops that need no line: {}"),
        ("needed-by", "a unit needs supply if {}"),
        ("stores", "stores are the value `{}`"),
        ("hunger", "turns of hunger are the value `{}`"),
    ];
    const NEEDS: &[Need] = &[Need::Phase(Phase::Supply)];
    const KEY_NEEDS: &[(&str, Need)] = &[("morale-loss", Need::Key("morale"))];
    const PHASES: &[(Phase, Act<Self>)] = &[(Phase::Supply, Self::supply)];

    fn read(params: &Params<'_>) -> Self {
        Self {
            rule: params.rule("rule"),
            hunger_rule: params.rule("hunger-rule"),
            sources: params.terrain("sources"),
            depots: params.maybe_terrain("depots"),
            posts: params.maybe_terrain("posts"),
            closed: params.maybe_terrain("closed"),
            range: params.number("range", 1, 1000),
            forage: params.number("forage", 0, 1_000_000),
            stores: params.value("stores"),
            hunger: params.value("hunger"),
            needed_by: params.maybe_who("needed-by"),
            morale: params.maybe_value("morale").map(|value| (value, params.number("morale-loss", 0, 1000))),
            desertion: params.percent("desertion"),
        }
    }
}

impl Supply {
    fn supply(&self, stage: &mut Stage, _: &[Command]) {
        let world = stage.world.clone();
        let mut lines = Lines::new(&world, self);
        for faction in world.factions() {
            for unit in world.units_of(faction).filter(|unit| !world.is_locked(*unit)) {
                if !self.needs_line(&world, unit) || lines.reach(faction, world.unit(unit).at) {
                    self.feed(stage, unit);
                } else {
                    self.starve(stage, unit);
                }
            }
        }
    }

    /// Whether a unit is at home on terrain that no line crosses, as a ship is.
    fn is_afloat(&self, world: &World, unit: UnitId) -> bool {
        let Unit { at, troops, .. } = world.unit(unit);
        world.board().terrain(*at).meets(self.closed) && is_at_home(Lens::truth(world), troops, *at)
    }

    fn needs_line(&self, world: &World, id: UnitId) -> bool {
        let unit = world.unit(id);
        unit.troops.size() > self.forage
            && self.needed_by.as_ref().map_or_else(
                || !self.is_afloat(world, unit.carrier.unwrap_or(id)),
                |who| Profile::of(world, id).is(who),
            )
    }

    fn feed(&self, stage: &mut Stage, unit: UnitId) {
        let full = stage.world.rules().vocabulary.unit_values[self.stores.index()].default;
        let stores = full.max(stage.world.unit(unit).value(self.stores));
        stage.set_value(unit, self.stores, stores, &self.rule, Reason::Supplied);
        stage.set_value(unit, self.hunger, 0, &self.rule, Reason::Supplied);
    }

    fn starve(&self, stage: &mut Stage, unit: UnitId) {
        let rule = &self.hunger_rule;
        stage.record(Fact::Noted { unit }, rule, Reason::CutOff);
        if stage.world.unit(unit).value(self.stores) > 0 {
            return stage.add_value(unit, self.stores, -1, rule, Reason::CutOff);
        }
        if let Some((morale, loss)) = self.morale {
            stage.add_value(unit, morale, -loss, rule, Reason::Starving);
        }
        if stage.world.unit(unit).value(self.hunger) > 0 {
            stage.desert(unit, self.desertion, rule, Reason::Starving);
        }
        stage.add_value(unit, self.hunger, 1, rule, Reason::Starving);
    }
}
