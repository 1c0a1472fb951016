//! An unopposed force takes the unowned or enemy place where it ends the turn.

use std::collections::BTreeMap;

use super::prelude::*;

pub struct Occupation {
    pub rule: RuleId,
    pub takes: When,
    pub strength: u64,
}

impl Mechanic for Occupation {
    const KEY: &str = "occupation";
    const RULEBOOK: &[(&str, &str)] =
        &[("takes", "a force takes a place if {}"), ("strength", "attack that it needs in all: {}")];
    const NEEDS: &[Need] = &[Need::Phase(Phase::Capture)];
    const PHASES: &[(Phase, Act<Self>)] = &[(Phase::Capture, Self::occupy)];

    fn read(params: &Params<'_>) -> Self {
        Self {
            rule: params.rule("rule"),
            takes: params.when("takes"),
            strength: params.number("strength", 0, 1_000_000_000),
        }
    }
}

impl Occupation {
    /// Gives each unowned or enemy place to the strongest force that is alone with friends there.
    fn occupy(&self, stage: &mut Stage, _: &[Command]) {
        let world = stage.world.clone();
        let mut forces = BTreeMap::<_, u64>::new();
        for (id, unit) in world.units().filter(|(_, unit)| unit.carrier.is_none()) {
            let (terrain, owner) = (world.board().terrain(unit.at), world.relation(unit.faction, world.owner(unit.at)));
            let situation = Situation { terrain, owner, ..Situation::of(Profile::of(&world, id).tags) };
            if matches!(owner, Relation::Nobody | Relation::Enemy) && self.takes.holds(&situation) {
                let force = forces.entry((unit.at, &world.faction(unit.faction).id, unit.faction)).or_default();
                *force = force.saturating_add(unit.troops.total(&world.rules().vocabulary, |troop| troop.attack));
            }
        }
        let mut forces: Vec<_> = forces.into_iter().filter(|(_, strength)| *strength >= self.strength).collect();
        forces.sort_by_key(|(_, strength)| std::cmp::Reverse(*strength));
        for ((place, _, faction), _) in forces {
            if !stage.lens().sees_enemy(faction, place) && stage.world.owner(place) == world.owner(place) {
                stage.record(Fact::Captured { place, faction }, &self.rule, Reason::Undefended);
            }
        }
    }
}
