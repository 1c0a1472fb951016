//! When a faction is beaten, and the surrender of one that has lost its last base.

use super::building::Building;
use super::prelude::*;

pub struct Defeat {
    pub rule: RuleId,
    /// The terrain whose owner is not beaten.
    pub bases: Words,
    /// The units whose faction is not beaten.
    armies: When,
    /// How many turns a faction holds out without a base, and its value that counts them down.
    holds_out: Option<(i32, ValueId)>,
}

impl Mechanic for Defeat {
    const KEY: &str = "defeat";
    const RULEBOOK: &[(&str, &str)] = &[
        ("", "A faction with no army and no base is defeated."),
        ("bases", "a base is: {}"),
        ("armies", "a unit is an army if {}"),
        ("turns", "a faction that has lost its last base surrenders after {} turns"),
        ("value", "the turns that it has left are the value `{}`"),
    ];
    const KEY_NEEDS: &[(&str, Need)] = &[("turns", Need::Key("bases")), ("value", Need::Key("turns"))];
    const PHASES: &[(Phase, Act<Self>)] = &[(Phase::Close, |defeat, stage, _| defeat.count_down(stage, 1))];

    fn read(params: &Params<'_>) -> Self {
        let turns = params.maybe_number("turns", 1, 1000);
        Self {
            rule: params.rule("rule"),
            bases: params.maybe_terrain("bases"),
            armies: params.maybe_who("armies").unwrap_or_default(),
            holds_out: (params.has("value") || turns.is_some())
                .then(|| (turns.unwrap_or(1), params.faction_value("value"))),
        }
    }

    fn at_start(&self, stage: &mut Stage) {
        self.count_down(stage, 0);
    }
}

impl Defeat {
    /// The turns in which a faction that has lost its last base must take one.
    pub fn turns_left(&self, world: &World, faction: FactionId) -> Option<u32> {
        let (turns, value) = self.countdown(world)?;
        let left = world.faction(faction).values[value.index()];
        (1..turns).contains(&left).then(|| left.cast_unsigned())
    }

    fn countdown(&self, world: &World) -> Option<(i32, ValueId)> {
        let (turns, value) = self.holds_out?;
        Some((turns.min(world.rules().vocabulary.faction_values[value.index()].max), value))
    }

    /// Takes the turns that have `passed` off those with no base. One that has never had any has nothing to lose.
    fn count_down(&self, stage: &mut Stage, passed: i32) {
        let Some((turns, value)) = self.countdown(&stage.world) else { return };
        let world = stage.world.clone();
        let mut has_base = vec![false; world.factions().len()];
        let bases = world.board().places().filter(|place| world.board().terrain(*place).meets(self.bases));
        bases.filter_map(|place| world.owner(place)).for_each(|owner| has_base[owner.index()] = true);
        for faction in world.factions_by_id() {
            let left = world.faction(faction).values[value.index()];
            let (to, cause) = match has_base[faction.index()] {
                true => (turns, Reason::Based),
                // Its last turn lasts until its battles have been fought.
                false => ((left - passed).max((left > 0 && world.has_locked_units(faction)).into()), Reason::NoBase),
            };
            if to != left {
                stage.record(Fact::FactionValueSet { faction, value, to }, &self.rule, cause);
            }
            if to == 0 && left > 0 {
                self.surrender(stage, faction);
            }
        }
    }

    fn surrender(&self, stage: &mut Stage, faction: FactionId) {
        let world = stage.world.clone();
        for unit in world.by_id(world.units_of(faction)) {
            // Cargo has gone with its carrier.
            if !stage.world.unit(unit).is_gone() {
                stage.destroy(unit, &self.rule, Reason::NoBase);
            }
        }
        for place in holdings(&world, faction) {
            stage.record(Fact::Abandoned { place }, &self.rule, Reason::NoBase);
        }
    }
}

fn holdings(world: &World, faction: FactionId) -> impl Iterator<Item = Place> {
    world.board().places().filter(move |place| world.owner(*place) == Some(faction))
}

/// Whether a faction no longer stands in the way of a victory by conquest. It may still have ships, or ground that
/// nobody can take. In a game with no `[defeat]`, every unit is an army and every place is a base.
pub fn is_defeated(world: &World, faction: FactionId) -> bool {
    let defeat = world.rules().get::<Defeat>();
    let is_army = |unit| defeat.is_none_or(|defeat| Profile::of(world, unit).is(&defeat.armies));
    let is_base = |place| defeat.is_none_or(|defeat| world.board().terrain(place).meets(defeat.bases));
    !world.units_of(faction).any(is_army)
        && !world.sparse().due.values().any(|due| due.unit.faction == faction)
        && !holdings(world, faction).any(is_base)
}

/// Whether a faction [is defeated](is_defeated), and has no unit to command and nowhere to build one. Nothing need
/// wait for it. The victory condition `conquest` asks `is_defeated` instead.
pub fn is_out(world: &World, faction: FactionId) -> bool {
    let can_build = |building: &Building| !building.sites(Lens::truth(world), faction).is_empty();
    // An open world has hundreds that were removed, and each would cost a pass over the map.
    world.faction(faction).is_removed
        || world.units_of(faction).next().is_none()
            && is_defeated(world, faction)
            && !world.rules().get().is_some_and(can_build)
}

/// Whether some events have cost a faction with no unit left its last one, or a place. It spares asking [`is_out`],
/// which may look at every place, after each live order.
pub fn may_have_fallen(before: &World, events: &[Event], after: &World) -> bool {
    let mut losers = events.iter().filter_map(|event| match event.fact {
        Fact::Lost { unit, .. } => Some(after.unit(unit).faction),
        Fact::Reassigned { unit, .. } if before.has_slot(unit) => Some(before.unit(unit).faction),
        Fact::Captured { place, .. } => before.owner(place),
        _ => None,
    });
    losers.any(|faction| after.units_of(faction).next().is_none())
}

/// The factions that [are out](is_out) in one world, and were not in an earlier one.
pub fn fallen(before: &World, after: &World) -> Vec<FactionId> {
    before.factions().filter(|faction| is_out(after, *faction) && !is_out(before, *faction)).collect()
}

/// Whether an event that is about to happen makes it worth asking who has [`fallen`].
pub fn may_fell(world: &World, event: &Event) -> bool {
    match event.fact {
        _ if matches!(event.cause, Reason::Edited | Reason::Revised) => true,
        Fact::Lost { unit, .. } | Fact::Reassigned { unit, .. } => {
            world.units_of(world.unit(unit).faction).nth(1).is_none()
        }
        Fact::Captured { place, .. } => world.owner(place).is_some_and(|owner| world.units_of(owner).next().is_none()),
        Fact::TurnEnded => true,
        _ => false,
    }
}
