//! Settlements change hands: to an unopposed unit that stands in one, or beside an enemy's that it may not enter.

use super::prelude::*;

pub struct Conquest {
    pub rule: RuleId,
    pub settlements: Words,
}

impl Mechanic for Conquest {
    const KEY: &str = "conquest";
    const RULEBOOK: &[(&str, &str)] = &[("settlements", "an unopposed unit takes: {}")];
    const NEEDS: &[Need] = &[Need::Phase(Phase::Capture)];
    const SEQUENCE: &[(Phase, Phase)] = &[(Phase::Battle, Phase::Capture), (Phase::Attack, Phase::Capture)];
    const PHASES: &[(Phase, Act<Self>)] = &[(Phase::Capture, Self::take_settlements)];

    fn read(params: &Params<'_>) -> Self {
        Self { rule: params.rule("rule"), settlements: params.terrain("settlements") }
    }
}

impl Conquest {
    fn take_settlements(&self, stage: &mut Stage, _: &[Command]) {
        let world = stage.world.clone();
        let is_uniform = all_touch(&world.rules().vocabulary);
        let is_settled = |place| world.board().terrain(place).meets(self.settlements);
        let is_victor = |unit| world.this_turn.victors.contains(&unit) && !world.this_turn.beaten.contains(&unit);
        let is_beside_one = |at| world.board().around(at).iter().any(|place| is_settled(*place));
        let is_shut_out = |id, from, to| {
            let (lens, mover) = (Lens::truth(&world), Mover::new(&world, id, None));
            let step = world.board().link(from, to).map(|link| mover.over_ground(lens, link, Relation::Enemy).err());
            step.flatten().is_some_and(|obstacle| obstacle.reason == Reason::ForeignGround)
        };
        // It takes a victory to get past an army that stands beside its settlement.
        let is_covered = |owner, place| {
            let mut beside = world.board().neighbours(place).flat_map(|next| world.standing(next));
            beside.any(|unit| world.unit(unit).faction == owner && !world.this_turn.beaten.contains(&unit))
        };
        let is_near_one = |at| is_settled(at) || is_beside_one(at);
        let claimants = world.units().filter(|(id, unit)| {
            unit.carrier.is_none()
                && is_near_one(unit.at)
                && !world.this_turn.beaten.contains(id)
                && !world.is_locked(*id)
        });

        // The largest claimant comes first, and a settlement changes hands once a turn.
        let mut claimants = world.by_id(claimants.map(|(id, _)| id));
        claimants.sort_by_cached_key(|unit| std::cmp::Reverse(world.unit(*unit).troops.size()));
        for id in claimants {
            let (at, faction) = (world.unit(id).at, world.unit(id).faction);
            for place in world.board().neighbours(at).chain([at]).filter(|place| is_settled(*place)) {
                let open = match world.owner(place) {
                    // Ships take no town that they could not enter.
                    Some(owner) => {
                        world.are_enemies(faction, owner)
                            && (place == at || is_victor(id) || is_shut_out(id, at, place) && !is_covered(owner, place))
                            && (is_uniform || is_at_home(Lens::truth(&world), &world.unit(id).troops, place))
                    }
                    None => place == at,
                };
                if open
                    && stage.is_claimable(place)
                    && !stage.lens().sees_enemy(faction, place)
                    && stage.world.owner(place) == world.owner(place)
                {
                    stage.record(Fact::Captured { place, faction }, &self.rule, Reason::Undefended);
                }
            }
        }
    }
}
