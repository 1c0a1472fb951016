//! Whether some units can attack a place together, and the battle that they would start.

use super::Attack;
use crate::mechanics::aircraft::Aircraft;
use crate::mechanics::carriage::Carriage;
use crate::mechanics::prelude::*;

causes! {
    enum Why {
        CannotFight { unit: UnitId } = "{unit} has no troops that attack.",
        CannotHit { unit: UnitId, at: Place } = "{unit} can hit none of the enemies at {at}.",
        NoPoints { unit: UnitId } = "{unit} has no points left to attack with.",
        HasAttacked { unit: UnitId } = "{unit} has attacked already in this turn.",
        WasAttacked { at: Place } = "The faction has attacked {at} already in this turn.",
        TooFar { at: Place, unit: UnitId } = "{at} is too far for {unit} to attack.",
        TooNear { at: Place, unit: UnitId } = "{at} is too near for {unit} to attack.",
        CannotEnter { unit: UnitId, at: Place } = "{unit} cannot attack {at}",
        NoFighting { at: Place } = "Nobody can attack into or out of {at}",
        NoEnemy { at: Place } = "No enemy is seen at {at}.",
        NoRounds = "This battle is not fought in rounds, so the attack cannot break off.",
        NoAircraft = "`land` is for aircraft that fly to the battle, and this attack has none.",
    }
}

/// A way, and what it costs.
type Flight = (Vec<Place>, Points);

pub(super) struct Raid {
    pub engagement: Engagement,
    /// The aircraft among the attackers, each with its way to the battle.
    pub sorties: Vec<(UnitId, Flight)>,
}

impl Attack {
    /// The battle between some units and the enemies that are seen at a place, wherever the units are.
    pub(in crate::mechanics) fn engagement(&self, lens: Lens<'_>, attackers: &[UnitId], at: Place) -> Engagement {
        let (world, own) = (lens.world(), lens.world().unit(attackers[0]));
        let is_afar = |unit: &UnitId| {
            world.unit(*unit).carrier.is_none() && self.strikes(lens.rules(), &Profile::of(world, *unit))
        };
        let afar: Vec<_> = attackers.iter().copied().filter(is_afar).collect();
        let (kind, rule) = match afar.len() == attackers.len() {
            true => (BattleKind::Strike, &self.strike_rule),
            false => (BattleKind::Attack, &self.rule),
        };
        Engagement {
            afar,
            is_unanswered: self.unanswered && kind == BattleKind::Strike,
            ..Engagement::new(at, kind, attackers.to_vec(), world.by_id(lens.enemies_at(own.faction, at)), rule)
        }
    }

    pub(super) fn raid(
        &self,
        lens: Lens<'_>,
        attackers: &[UnitId],
        at: Place,
        break_off: Option<u64>,
        base: Option<Place>,
    ) -> Result<Raid, Refusal> {
        let (world, engagement) = (lens.world(), Engagement { break_off, ..self.engagement(lens, attackers, at) });
        let (rule, payment) = (&engagement.rule, self.may_pay(lens, attackers));
        is_armed(lens, &engagement)?;
        let mut posts = [at].into_iter().chain(attackers.iter().map(|unit| world.unit(*unit).at));
        if let Some(at) = posts.find(|place| lens.sees_battle(*place)) {
            return Err(BATTLEFIELD.explain(lens, Why::NoFighting { at }));
        }
        let mut sorties = Vec::new();
        for &unit in attackers {
            let mover = Mover::unhalted(world, unit);
            let has_points = mover.profile.left > Points::ZERO || world.unit(unit).carrier.is_some();
            if self.needs_points && payment.is_none() && !has_points {
                return lens.refuse(Reason::OutOfPoints, rule, Why::NoPoints { unit });
            }
            let flight = self.approach(lens, &engagement, &mover)?;
            let flies = lens.rules().get::<Aircraft>().is_some_and(|aircraft| mover.profile.is(&aircraft.fliers));
            sorties.extend(flight.filter(|_| flies).map(|flight| (unit, flight)));
        }
        if lens.rules().turn.mode.is_live() || !engagement.defenders.is_empty() {
            has_target(lens, &engagement)?;
        }
        payment.transpose()?;
        if let Some(&unit) = attackers.iter().find(|unit| world.attacked_by(**unit).is_some()) {
            return lens.refuse(Reason::AlreadyAttacked, &self.rule, Why::HasAttacked { unit });
        }
        if self.once_a_place && world.has_attacked(world.unit(attackers[0]).faction, at) {
            return lens.refuse(Reason::AlreadyAttacked, &self.rule, Why::WasAttacked { at });
        }
        if base.is_some() && sorties.is_empty() {
            return lens.refuse(Reason::Unfit, rule, Why::NoAircraft);
        }
        Ok(Raid { engagement, sorties })
    }

    /// Refuses a unit that cannot get at the enemy. A striker has a way there.
    fn approach(&self, lens: Lens<'_>, engagement: &Engagement, mover: &Mover) -> Result<Option<Flight>, Refusal> {
        let (unit, at, own) = (mover.unit, engagement.at, lens.world().unit(mover.unit));
        let too_far = || lens.refusal(Reason::OutOfRange, &engagement.rule, Why::TooFar { at, unit });
        if let Some(carrier) = own.carrier {
            return match lens.rules().get::<Carriage>().filter(|carriage| carriage.lets_passengers_join()) {
                Some(carriage) => carriage.may_storm(lens, carrier, unit, at).map(|()| None),
                None => lens.ashore(unit).map(|()| None),
            };
        }
        if engagement.afar.contains(&unit) {
            if let Some(range) = self.range(lens.rules(), &mover.profile) {
                return match lens.board().distance(own.at, at) {
                    distance if distance > *range.end() => Err(too_far()),
                    distance if distance < *range.start() => {
                        lens.refuse(Reason::OutOfRange, &engagement.rule, Why::TooNear { at, unit })
                    }
                    _ => Ok(None),
                };
            }
            // The enemy closes the place to a move, but not to a strike.
            let search = Search::new(lens, mover, Bounds::this_move(mover));
            let last_step = |link: Link| {
                let (inward, spent) = (Link { from: link.to, to: at, ..link }, search.cost(link.to)?);
                let step = mover.over_ground(lens, inward, lens.tenure(mover.faction, at)).ok()?;
                mover.affords(lens, mover.profile.left, spent, &step).then_some((spent + step.cost, link.to))
            };
            if own.at == at {
                return Ok(Some(Flight::default()));
            }
            let (cost, before) = lens.board().links(at).into_iter().filter_map(last_step).min().ok_or_else(too_far)?;
            return Ok(Some(([search.path(before), vec![at]].concat(), cost)));
        }
        match lens.board().link(own.at, at) {
            Some(link) if self.enters => {
                let step = mover.over_ground(lens, link, lens.tenure(mover.faction, at));
                step.map(|_| None).map_err(|obstacle| obstacle.explain(lens, Why::CannotEnter { unit, at }))
            }
            None if own.at != at => Err(too_far()),
            _ => Ok(None),
        }
    }
}

/// Refuses attackers that have nothing to attack with.
pub(in crate::mechanics) fn is_armed(lens: Lens<'_>, engagement: &Engagement) -> Result<(), Refusal> {
    match all_troops(lens.world(), engagement.attackers.iter().copied())
        .total(&lens.rules().vocabulary, |troop| troop.attack)
    {
        0 => lens.refuse(Reason::CannotFight, &engagement.rule, Why::CannotFight { unit: engagement.attackers[0] }),
        _ => Ok(()),
    }
}

/// Refuses a battle with no defender that the attackers could hit, or one that cannot be broken off as they wish.
pub(in crate::mechanics) fn has_target(lens: Lens<'_>, engagement: &Engagement) -> Result<(), Refusal> {
    let (unit, at, rule) = (engagement.attackers[0], engagement.at, &engagement.rule);
    let [ours, theirs] = Side::BOTH.map(|side| all_troops(lens.world(), engagement.side(side).iter().copied()));
    if theirs.is_empty() {
        return lens.refuse(Reason::NoTarget, rule, Why::NoEnemy { at });
    }
    let is_unarmed = ours.total(&lens.rules().vocabulary, |troop| troop.attack) == 0;
    if !is_unarmed && !any_pair(lens, &ours, &theirs, |own, other| own.attack > 0 && own.can_hit(other)) {
        return lens.refuse(Reason::CannotHit, rule, Why::CannotHit { unit, at });
    }
    if engagement.break_off.is_some()
        && !resolver(lens.rules(), engagement.kind).is_some_and(|one| one.terms().has_rounds)
    {
        return lens.refuse(Reason::NotInRuleset, rule, Why::NoRounds);
    }
    Ok(())
}
