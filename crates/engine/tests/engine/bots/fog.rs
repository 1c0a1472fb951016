//! A bot knows only what its faction knows.

use super::*;

/// A world with nothing in it that a faction does not know of: no unseen units, no morale or
/// traits of seen ones, and featureless ground wherever it has not explored.
fn as_known_to(world: &World, faction: FactionId) -> World {
    let (lens, true_board) = (Lens::of(world, faction), world.board());
    // A shore shows something of the ground near it.
    let hint = if world.rules().vocabulary.derived() == Words::NONE { 0 } else { 2 };
    let shows = |place| true_board.disc(place, hint).into_iter().any(|(near, _)| lens.knows(near));
    let ground = |place| Some(if shows(place) { true_board.terrain(place) } else { Words::only(0) });
    let terrain: Vec<_> = true_board.places().map(ground).collect();
    let mut board = Board::new(&world.rules().vocabulary, true_board.shape().clone(), &terrain);
    for (a, b, edge) in true_board.edges().filter(|(a, b, _)| lens.knows(*a) && lens.knows(*b)) {
        board.lay(a, b, edge);
    }
    let defaults = &world.rules().vocabulary.unit_values;
    let units = world.slots().map(|(id, unit)| match unit.faction == faction {
        true => unit.clone(),
        false => Unit {
            troops: if lens.sees_unit(id) { unit.troops.clone() } else { Troops::default() },
            traits: lens.traits(unit),
            values: defaults.iter().map(|value| value.default).collect(),
            ..unit.clone()
        },
    });
    let knowledge = |other| if other == faction { world.knowledge(faction).clone() } else { Default::default() };
    World::new(Parts {
        sparse: world.sparse().clone(),
        rules: Arc::new(world.rules().clone()),
        board,
        fog: true,
        turn: world.turn(),
        factions: world.factions().map(|faction| world.faction(faction).clone()).collect(),
        knowledge: world.factions().map(knowledge).collect(),
        owners: true_board.places().map(|place| lens.owner(place)).collect(),
        units: units.collect(),
    })
}

#[test]
fn what_a_faction_cannot_know_does_not_change_its_plan() {
    for Resolution { world, .. } in demo_campaigns().flatten() {
        for faction in world.factions() {
            let plan = |world| daymarch_bots::plan(world, faction).iter().map(Order::to_string).collect::<Vec<_>>();
            assert_eq!(
                plan(&as_known_to(&world, faction)),
                plan(&world),
                "{}, turn {}",
                world.rules().id,
                world.turn()
            );
        }
    }
}
