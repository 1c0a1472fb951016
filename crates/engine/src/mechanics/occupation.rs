//! An unopposed force takes the unowned or enemy place where it ends the turn, and a city brings its land along.

use std::collections::BTreeMap;

use super::prelude::*;

pub struct Occupation {
    pub rule: RuleId,
    pub takes: When,
    pub strength: u64,
    pub cities: Words,
    /// How far around it a city holds the land.
    radius: u32,
}

impl Mechanic for Occupation {
    const KEY: &str = "occupation";
    const RULEBOOK: &[(&str, &str)] = &[
        ("takes", "a force takes a place if {}"),
        ("strength", "attack that it needs in all: {}"),
        ("cities", "these bring the land around them along: {}"),
        ("radius", "to a distance of {}, unless another is nearer"),
    ];
    const MAY_USE: &[Phase] = &[Phase::Capture];
    const PHASES: &[(Phase, Act<Self>)] = &[(Phase::Capture, Self::occupy), (Phase::Close, Self::occupy_late)];

    fn read(params: &Params<'_>) -> Self {
        Self {
            rule: params.rule("rule"),
            takes: params.when("takes"),
            strength: params.number("strength", 0, 1_000_000_000),
            cities: if params.has("radius") { params.terrain("cities") } else { Words::NONE },
            radius: if params.has("cities") { params.number("radius", 1, 8) } else { 0 },
        }
    }
}

impl Occupation {
    fn occupy_late(&self, stage: &mut Stage, commands: &[Command]) {
        if !stage.world.rules().turn.phases.contains(&Phase::Capture) {
            self.occupy(stage, commands);
        }
    }

    /// The land that goes with a city: its owner's or nobody's, with no other city nearer.
    fn hinterland(&self, world: &World, city: Place) -> Vec<Place> {
        let (board, is_city) = (world.board(), |place| world.board().terrain(place).meets(self.cities));
        let is_held = |&(place, distance): &(Place, u32)| {
            distance > 0
                && !world.is_battlefield(place)
                && world.owner(place).is_none_or(|owner| Some(owner) == world.owner(city))
                && !board.disc(place, distance - 1).into_iter().any(|(other, _)| is_city(other))
        };
        let around = board.disc(city, if is_city(city) { self.radius } else { 0 });
        around.into_iter().filter(is_held).map(|(place, _)| place).collect()
    }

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
            if stage.is_claimable(place)
                && !stage.lens().sees_enemy(faction, place)
                && stage.world.owner(place) == world.owner(place)
            {
                for place in [place].into_iter().chain(self.hinterland(&stage.world, place)) {
                    stage.record(Fact::Captured { place, faction }, &self.rule, Reason::Undefended);
                }
            }
        }
    }
}
