//! Boarding a carrier, and landing from it, against an enemy if need be.

use super::{Berth, burden, capacity, has_room, weight};
use crate::board::Link;
use crate::event::Means;
use crate::event::Tally;
use crate::movement::Obstacle;
use crate::movement::{Mover, Profile, at_rest};
use crate::order::Action;
use crate::rules::Relation;
use crate::rules::mechanics::Carriage;
use crate::stage::Stage;
use crate::verdict::Ruling;
use crate::{Command, Fact, Lens, Place, Reason, Refusal, UnitId};
use crate::{Id, Points, RuleId};

fn rules_for<'w>(lens: Lens<'w>, carrier: UnitId) -> Result<&'w Carriage, Refusal> {
    let rules = lens.rules().mechanics.carriage.as_ref().ok_or_else(|| Refusal::not_in_ruleset("loading"))?;
    if !Profile::of(lens.world(), carrier).is(&rules.carriers) {
        let message = format!("{} cannot take units aboard.", lens.world().unit(carrier).id);
        return Err(Refusal::new(Reason::NotACarrier, &rules.rule, message));
    }
    Ok(rules)
}

fn within(lens: Lens<'_>, rules: &Carriage, ship: Place, shore: Place) -> bool {
    ship == shore || rules.range > 0 && lens.board().link(ship, shore).is_some()
}

fn at_quay(lens: Lens<'_>, rules: &Carriage, carrier: UnitId) -> Result<(), Refusal> {
    let ship = lens.world().unit(carrier);
    if rules.quays.holds(&super::situation(lens, carrier, ship.at)) {
        return Ok(());
    }
    Err(Refusal::new(Reason::BadDestination, &rules.rule, format!("{} cannot load or unload where it is.", ship.id)))
}

/// Leaves both with the lower of their shares of their points.
fn share_points(stage: &mut Stage, units: [UnitId; 2], rule: &RuleId) {
    let [a, b] = units.map(|unit| Profile::of(&stage.world, unit).share());
    units.into_iter().for_each(|unit| stage.leave_share(unit, a.least(b), rule));
}

pub(super) fn may_board<'w>(lens: Lens<'w>, carrier: UnitId, passenger: UnitId) -> Result<&'w Carriage, Refusal> {
    let (world, rules) = (lens.world(), rules_for(lens, carrier)?);
    let (ship, unit, profile) = (world.unit(carrier), world.unit(passenger), Profile::of(world, passenger));
    let refuse = |reason, message| Err(Refusal::new(reason, &rules.rule, message));
    lens.ashore(passenger)?;
    if passenger == carrier || !profile.is(&rules.passengers) || world.cargo(passenger).next().is_some() {
        return refuse(Reason::NotAPassenger, format!("{} cannot be taken aboard.", unit.id));
    }
    if !within(lens, rules, ship.at, unit.at) {
        return refuse(Reason::NotAdjacent, format!("{} is too far from {} to board.", unit.id, ship.id));
    }
    at_quay(lens, rules, carrier)?;
    if profile.left < rules.cost {
        return refuse(
            Reason::OutOfPoints,
            format!("{} needs {} left to board.", unit.id, lens.rules().show(rules.cost)),
        );
    }
    has_room(world, carrier, passenger, &rules.rule).map(|()| rules)
}

pub(crate) fn load(stage: &mut Stage, command: &Command) -> Result<Ruling, Refusal> {
    let (carrier, passenger) = match stage.subject(command)? {
        (carrier, Action::Load { passenger }) => (carrier, passenger),
        (unit, Action::Transfer { goods, amount }) => return super::stowage::transfer(stage, unit, goods, *amount),
        _ => return Err(Refusal::not_in_ruleset("such order for loading")),
    };
    let lens = Lens::of(&stage.world, stage.world.unit(carrier).faction);
    let unit = lens.own_unit(passenger)?;
    at_rest(stage, unit)?;
    let Carriage { rule, cost, shares, .. } = may_board(lens, carrier, unit)?.clone();
    let party: Vec<_> = stage.world.by_id(stage.world.members(unit)).into_iter().chain([unit]).collect();
    if party.iter().map(|unit| weight(&stage.world, *unit)).fold(0, u64::saturating_add)
        > capacity(&stage.world, carrier).saturating_sub(burden(&stage.world, carrier))
    {
        return Err(Refusal::new(
            Reason::OverCapacity,
            &rule,
            format!("There is no room for the whole group of {passenger}."),
        ));
    }
    for unit in party {
        if cost > Points::ZERO {
            stage.record(Fact::Spent { unit, spent: stage.world.unit(unit).spent + cost }, &rule, Reason::Ordered);
        }
        if shares {
            share_points(stage, [unit, carrier], &rule);
        }
        stage.record(Fact::Boarded { unit, carrier }, &rule, Reason::Ordered);
    }
    Ok(Ruling::done(format!("{} boards {}.", stage.world.unit(unit).id, stage.world.unit(carrier).id)))
}

/// What awaits a passenger ashore.
pub(super) enum Shore {
    Clear(Berth),
    Defended,
}

pub(super) fn may_land(lens: Lens<'_>, carrier: UnitId, passenger: UnitId, at: Place) -> Result<Shore, Refusal> {
    let (world, rules) = (lens.world(), rules_for(lens, carrier)?);
    let rule = &rules.landing_rule;
    let (ship, unit, name) = (world.unit(carrier), world.unit(passenger), lens.board().name(at));
    if unit.carrier != Some(carrier) {
        return Err(Refusal::new(Reason::NotAboard, rule, format!("{} is not aboard {}.", unit.id, ship.id)));
    }
    if !within(lens, rules, ship.at, at) {
        return Err(Refusal::new(Reason::NotAdjacent, rule, format!("{name} is too far from {}.", ship.id)));
    }
    at_quay(lens, rules, carrier)?;
    if let Some((able, rule)) = &rules.beachhead
        && lens.tenure(unit.faction, at) != Relation::Own
        && !Profile::of(world, passenger).by_type(world, passenger, able).all(|able| able)
        && !is_led(lens, passenger, at)
    {
        return Err(
            Obstacle { reason: Reason::NoBeachhead, rule }.explain(format_args!("{} cannot land at {name}", unit.id))
        );
    }
    let mut mover = Mover::new(world, passenger, None);
    mover.profile = mover.profile.carried(world);
    let shore = if rules.assault.is_some() && lens.enemies_at(mover.faction, at).next().is_some() {
        let beach = Link::onto(at);
        mover.over_ground(lens, beach, lens.tenure(mover.faction, at)).map(|_| Shore::Defended)
    } else {
        mover.alight(lens, at).map(|step| Shore::Clear(step.into()))
    };
    shore.map_err(|obstacle| obstacle.explain(format_args!("{} cannot land at {name}", unit.id)))
}

/// Whether the passenger is a leader, who takes its group along, or finds one of its faction's ashore.
fn is_led(lens: Lens<'_>, passenger: UnitId, at: Place) -> bool {
    let (world, Some(groups)) = (lens.world(), &lens.rules().mechanics.groups) else { return false };
    let leads = |unit: UnitId| {
        world.unit(unit).faction == world.unit(passenger).faction && Profile::of(world, unit).is(&groups.leaders)
    };
    world.standing(at).chain([passenger]).any(leads)
}

/// The part of a passenger that may still land at a place this turn, split off if it is not the whole.
fn within_limit(stage: &mut Stage, unit: UnitId, at: Place, (limit, rule): &(u32, RuleId)) -> Result<UnitId, Refusal> {
    let (world, whole) = (&stage.world, stage.world.unit(unit));
    let ours = world.standing(at).filter(|other| world.unit(*other).faction == whole.faction);
    let room = ours.map(|other| world.tally(other, Tally::Landed)).fold(*limit, u32::saturating_sub);
    if whole.troops.size() <= room.into() {
        return Ok(unit);
    }
    let troops = whole.troops.first(room.into());
    let stem = format!("{}-landed{}", whole.id, world.turn());
    let mut ids = [Id::new(&stem)].into_iter().chain((2..).map(|nth| Id::new(&format!("{stem}-{nth}"))));
    let id = ids.find(|id| !world.is_taken(whole.faction, id)).unwrap_or_default();
    if troops.is_empty() || !id.is_well_formed() {
        return Err(Obstacle { reason: Reason::LandingLimit, rule }.explain(format_args!("{} stays aboard", whole.id)));
    }
    stage.record(Fact::Split { unit, id: id.clone(), troops, traits: whole.traits }, rule, Reason::LandingLimit);
    Ok(stage.world.find_unit(&id).unwrap_or(unit))
}

/// Lands a passenger, or begins its assault, in which case [`land`] gives the ruling.
pub(crate) fn unload(stage: &mut Stage, command: &Command) -> Result<Option<Ruling>, Refusal> {
    if let Some(ruling) = crate::theatre::thwarted_landing(&stage.world, command) {
        return Ok(Some(ruling));
    }
    let (carrier, Action::Unload { passenger, to }) = stage.subject(command)? else {
        return Err(Refusal::not_in_ruleset("such order for unloading"));
    };
    let ship = stage.world.unit(carrier);
    let known = Lens::of(&stage.world, ship.faction);
    let Carriage { landing_rule: rule, shares, limit, .. } = rules_for(known, carrier)?.clone();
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
    let (whole, unit) = match limit.as_ref().map_or(Ok(unit), |limit| within_limit(stage, unit, at, limit)) {
        Ok(part) => (unit, part),
        Err(full) => return Ok(Some(Ruling::partial(full))),
    };
    let party: Vec<_> = stage.world.by_id(stage.world.members(unit)).into_iter().chain([unit]).collect();
    for &unit in &party {
        if shares { share_points(stage, [unit, carrier], &rule) } else { stage.exhaust(unit, &rule) }
    }
    let (id, name) = (stage.world.unit(unit).id.clone(), stage.world.board().name(at));
    Ok(match shore {
        Shore::Clear(berth) => {
            for unit in party {
                berth.clone().set_down(stage, unit, Means::Landing, &rule, Reason::Ordered);
            }
            let ruling = Ruling::done(format!("{id} lands at {name}."));
            let Some((_, rule)) = limit else { return Ok(Some(ruling.ending_at(name))) };
            stage.tally(unit, Tally::Landed, stage.world.unit(unit).troops.size() as u32, &rule);
            let part = Refusal::new(Reason::LandingLimit, &rule, format!("{} The rest stay aboard.", ruling.message));
            Some(if unit == whole { ruling } else { Ruling::partial(part) }.ending_at(name))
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
