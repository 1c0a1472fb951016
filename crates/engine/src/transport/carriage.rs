//! Boarding a carrier, and landing from it, against an enemy if need be.

use super::{Berth, has_room};
use crate::board::{Edge, Link};
use crate::event::Means;
use crate::movement::{Mover, Profile};
use crate::order::Action;
use crate::rules::mechanics::Carriage;
use crate::stage::Stage;
use crate::verdict::Ruling;
use crate::{Command, Fact, Lens, Place, Reason, Refusal, UnitId};

fn rules_for<'w>(lens: Lens<'w>, carrier: UnitId) -> Result<&'w Carriage, Refusal> {
    let rules = lens.rules().mechanics.carriage.as_ref().ok_or_else(|| Refusal::not_in_ruleset("loading"))?;
    if !Profile::of(lens.world(), carrier).is(&rules.carriers) {
        let message = format!("{} cannot take units aboard.", lens.world().unit(carrier).id);
        return Err(Refusal::new(Reason::NotACarrier, &rules.rule, message));
    }
    Ok(rules)
}

pub(super) fn may_board<'w>(lens: Lens<'w>, carrier: UnitId, passenger: UnitId) -> Result<&'w Carriage, Refusal> {
    let (world, rules) = (lens.world(), rules_for(lens, carrier)?);
    let (ship, unit, profile) = (world.unit(carrier), world.unit(passenger), Profile::of(world, passenger));
    let refuse = |reason, message| Err(Refusal::new(reason, &rules.rule, message));
    lens.ashore(passenger)?;
    if passenger == carrier || !profile.is(&rules.passengers) || world.cargo(passenger).next().is_some() {
        return refuse(Reason::NotAPassenger, format!("{} cannot be taken aboard.", unit.id));
    }
    if lens.board().distance(ship.at, unit.at) > 1 {
        return refuse(Reason::NotAdjacent, format!("{} is neither with {} nor next to it.", unit.id, ship.id));
    }
    if profile.left < rules.cost {
        return refuse(
            Reason::OutOfPoints,
            format!("{} needs {} left to board.", unit.id, lens.rules().show(rules.cost)),
        );
    }
    has_room(world, carrier, passenger, &rules.rule).map(|()| rules)
}

pub(crate) fn load(stage: &mut Stage, command: &Command) -> Result<Ruling, Refusal> {
    let (carrier, Action::Load { passenger }) = stage.subject(command)? else {
        return Err(Refusal::not_in_ruleset("such order for loading"));
    };
    let lens = Lens::of(&stage.world, stage.world.unit(carrier).faction);
    let unit = lens.own_unit(passenger)?;
    let Carriage { rule, cost, .. } = may_board(lens, carrier, unit)?.clone();
    stage.record(Fact::Spent { unit, spent: stage.world.unit(unit).spent + cost }, &rule, Reason::Ordered);
    stage.record(Fact::Boarded { unit, carrier }, &rule, Reason::Ordered);
    Ok(Ruling::done(format!("{} boards {}.", stage.world.unit(unit).id, stage.world.unit(carrier).id)))
}

/// What awaits a passenger ashore.
pub(super) enum Shore {
    Clear(Berth),
    Defended,
}

pub(super) fn may_land(lens: Lens<'_>, carrier: UnitId, passenger: UnitId, at: Place) -> Result<Shore, Refusal> {
    let (world, rule) = (lens.world(), &rules_for(lens, carrier)?.landing_rule);
    let (ship, unit, name) = (world.unit(carrier), world.unit(passenger), lens.board().name(at));
    if unit.carrier != Some(carrier) {
        return Err(Refusal::new(Reason::NotAboard, rule, format!("{} is not aboard {}.", unit.id, ship.id)));
    }
    if lens.board().distance(ship.at, at) > 1 {
        return Err(Refusal::new(Reason::NotAdjacent, rule, format!("{name} is not next to {}.", ship.id)));
    }
    let mover = Mover::new(world, passenger, None);
    let shore = if lens.enemies_at(mover.faction, at).next().is_some() {
        let beach = Link { to: at, direction: None, edge: Edge::default() };
        mover.over_ground(lens, beach, lens.tenure(mover.faction, at)).map(|_| Shore::Defended)
    } else {
        mover.alight(lens, at).map(|step| Shore::Clear(step.into()))
    };
    shore.map_err(|obstacle| obstacle.explain(format_args!("{} cannot land at {name}", unit.id)))
}

/// Lands a passenger, or begins its assault, in which case [`land`] gives the ruling.
pub(crate) fn unload(stage: &mut Stage, command: &Command) -> Result<Option<Ruling>, Refusal> {
    let (carrier, Action::Unload { passenger, to }) = stage.subject(command)? else {
        return Err(Refusal::not_in_ruleset("such order for unloading"));
    };
    let ship = stage.world.unit(carrier);
    let known = Lens::of(&stage.world, ship.faction);
    let rule = rules_for(known, carrier)?.landing_rule.clone();
    let (unit, at) = (known.own_unit(passenger)?, to.as_ref().map_or(Ok(ship.at), |to| known.find_place(to))?);
    if stage.world.traces.assaults.contains_key(&unit) {
        return Err(Refusal::new(Reason::NotAboard, &rule, format!("{passenger} is already storming a shore.")));
    }
    if let Some(refusal) = may_land(known, carrier, unit, at).err().filter(|why| why.reason != Reason::Unexplored) {
        return Err(refusal);
    }
    let shore = match may_land(stage.lens(), carrier, unit, at) {
        Ok(shore) => shore,
        Err(why) if why.reason == Reason::Unexplored => {
            return Ok(Some(Ruling::accepted(format!("{passenger} will try an unexplored shore."))));
        }
        Err(surprise) => return Ok(Some(Ruling::partial(surprise))),
    };
    stage.exhaust(unit, &rule);
    let (id, name) = (stage.world.unit(unit).id.clone(), stage.world.board().name(at));
    Ok(match shore {
        Shore::Clear(berth) => {
            berth.set_down(stage, unit, Means::Landing, &rule, Reason::Ordered);
            Some(Ruling::done(format!("{id} lands at {name}.")).ending_at(name))
        }
        Shore::Defended if stage.dice().is_none() => Some(Ruling::accepted(format!("{id} will storm {name}."))),
        Shore::Defended => {
            stage.record(Fact::AssaultBegan { unit, at, order: command.origin.ordinal }, &rule, Reason::Ordered);
            None
        }
    })
}

/// After the assaults have been fought: lands those who cleared their shore.
pub(crate) fn land(stage: &mut Stage, commands: &[Command]) {
    let Some(rule) = stage.world.rules().mechanics.carriage.as_ref().map(|rules| rules.landing_rule.clone()) else {
        return;
    };
    let assaults = stage.world.traces.assaults.clone();
    for unit in stage.world.by_id(assaults.keys().copied()) {
        let (at, order) = assaults[&unit];
        let (passenger, name) = (stage.world.unit(unit).clone(), stage.world.board().name(at));
        let berth = Mover::new(&stage.world, unit, None).alight(stage.lens(), at).ok().map(Berth::from);
        stage.record(Fact::AssaultEnded { unit }, &rule, Reason::Battle);
        let repulsed = |how| Ruling::partial(Refusal::new(Reason::Repulsed, &rule, format!("{} {how}.", passenger.id)));
        let ruling = match berth {
            _ if passenger.is_gone() => repulsed(format!("is destroyed in storming {name}")),
            None => repulsed(format!("does not clear {name}, and stays aboard")),
            Some(berth) => {
                berth.set_down(stage, unit, Means::Landing, &rule, Reason::Battle);
                Ruling::done(format!("{} storms {name}, and lands.", passenger.id)).ending_at(name.clone())
            }
        };
        if let Some(command) = commands.iter().find(|command| command.origin.ordinal == order) {
            stage.rule_on(command, Ok(ruling));
        }
    }
}
