//! The neutral troops of unowned territories. They are a value of the place, and never move.

use super::retreat::refuges;
use super::{Sides, has_entered, occupied};
use crate::dice::Purpose;
use crate::movement::Mover;
use crate::stage::Stage;
use crate::{Fact, Reason, World};

/// The neutrals that a world starts with. A territory where a unit stands has been cleared.
pub(crate) fn first_neutrals(world: &World) -> Vec<Fact> {
    let (mechanics, board) = (&world.rules().mechanics, world.board());
    let (Some(rules), Some(holding)) = (&mechanics.neutrals, &mechanics.holding) else { return Vec::new() };
    let free = board.places().filter(|place| world.owner(*place).is_none() && world.standing(*place).next().is_none());
    let free = free.filter(|place| board.terrain(*place).meets(holding.land) && world.stock(*place, rules.value) == 0);
    free.filter_map(|place| {
        Some(Fact::PlaceValueSet { place, value: rules.value, to: board.territory(place)?.value.cast_signed() })
    })
    .collect()
}

pub(crate) fn meet_neutrals(stage: &mut Stage) {
    let world = stage.world.clone();
    let Some(rules) = &world.rules().mechanics.neutrals else { return };
    for place in occupied(&world) {
        let count = world.stock(place, rules.value).max(0).cast_unsigned();
        let Some(die) = (count > 0).then(|| stage.die(Purpose::Neutrals, place, 0, 3)).flatten() else { continue };
        if let Some(Sides { attackers, defenders }) = Sides::at(&world, place) {
            if let Some(&unit) = [attackers[0], defenders[0]].get(die as usize) {
                stage.record(
                    Fact::Reinforced { unit, troops: [(rules.troop, count)].into_iter().collect() },
                    &rules.meeting_rule,
                    Reason::Joined,
                );
                stage.set_stock(place, rules.value, 0, &rules.meeting_rule, Reason::Joined);
            }
            continue;
        }
        let invaders = world.by_id(world.standing(place));
        match die {
            0 => {
                for unit in invaders.into_iter().filter(|unit| has_entered(&world, *unit)) {
                    let origin = world.traces.origins[&unit];
                    let mover = Mover::new(&stage.world, unit, None);
                    if mover.alight(stage.lens(), origin).is_ok() {
                        stage.withdraw(unit, origin, &rules.rule, Reason::Neutrals);
                    } else if !stage.re_embark(unit, &rules.rule, Reason::Neutrals) {
                        stage.fall_back(unit, &refuges(stage.lens(), unit), None, Reason::Neutrals);
                    }
                }
            }
            1 => {
                stage.set_stock(place, rules.value, 0, &rules.rule, Reason::Battle);
                let cost = stage.die(Purpose::Neutrals, place, 1, count + 2).unwrap_or(0);
                stage.take_toll(&invaders, cost.into(), &rules.rule, Reason::Neutrals);
            }
            _ => stage.set_stock(place, rules.value, 0, &rules.rule, Reason::Disbanded),
        }
    }
}
