//! Settlements changing hands after a sealed turn's battles.

use std::collections::BTreeMap;

use crate::movement::Profile;
use crate::rules::{Relation, Situation};
use crate::stage::Stage;
use crate::{Fact, Reason};

pub(crate) fn take_settlements(stage: &mut Stage) {
    let world = stage.world.clone();
    let Some(rules) = &world.rules().mechanics.conquest else { return };
    let is_settled = |place| world.board().terrain(place).meets(rules.settlements);
    let is_victor = |unit| world.traces.victors.contains(&unit) && !world.traces.beaten.contains(&unit);
    let is_beside_one = |at| world.board().around(at).iter().any(|place| is_settled(*place));
    let claims = |id, at| is_settled(at) || is_victor(id) && is_beside_one(at);
    let claimants = world.units().filter(|(id, unit)| unit.carrier.is_none() && claims(*id, unit.at));

    // The largest claimant comes first, and a settlement changes hands once a turn.
    let mut claimants = world.by_id(claimants.map(|(id, _)| id));
    claimants.sort_by_cached_key(|unit| std::cmp::Reverse(world.unit(*unit).troops.size()));
    for id in claimants {
        let (at, faction) = (world.unit(id).at, world.unit(id).faction);
        for place in world.board().neighbours(at).chain([at]).filter(|place| is_settled(*place)) {
            let open = match world.owner(place) {
                Some(owner) => is_victor(id) && world.are_enemies(faction, owner),
                None => place == at && !world.traces.beaten.contains(&id),
            };
            if open && !stage.lens().sees_enemy(faction, place) && stage.world.owner(place) == world.owner(place) {
                stage.record(Fact::Captured { place, faction }, &rules.rule, Reason::Undefended);
            }
        }
    }
}

/// Gives each unowned or enemy place to the strongest force that is alone with friends there.
pub(crate) fn occupy(stage: &mut Stage) {
    let world = stage.world.clone();
    let Some(rules) = &world.rules().mechanics.occupation else { return };
    let mut forces = BTreeMap::<_, u64>::new();
    for (id, unit) in world.units().filter(|(_, unit)| unit.carrier.is_none()) {
        let (terrain, owner) = (world.board().terrain(unit.at), world.relation(unit.faction, world.owner(unit.at)));
        let situation = Situation { terrain, owner, ..Situation::of(Profile::of(&world, id).tags) };
        if matches!(owner, Relation::Nobody | Relation::Enemy) && rules.takes.holds(&situation) {
            let force = forces.entry((unit.at, &world.faction(unit.faction).id, unit.faction)).or_default();
            *force = force.saturating_add(unit.troops.total(&world.rules().vocabulary, |troop| troop.attack));
        }
    }
    let mut forces: Vec<_> = forces.into_iter().filter(|(_, strength)| *strength >= rules.strength).collect();
    forces.sort_by_key(|(_, strength)| std::cmp::Reverse(*strength));
    for ((place, _, faction), _) in forces {
        if !stage.lens().sees_enemy(faction, place) && stage.world.owner(place) == world.owner(place) {
            stage.record(Fact::Captured { place, faction }, &rules.rule, Reason::Undefended);
        }
    }
}
