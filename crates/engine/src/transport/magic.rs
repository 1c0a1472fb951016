//! Spells that move an army: flight and teleport.

use super::{Berth, situation};
use crate::dice::Purpose;
use crate::event::{Means, Tally};
use crate::movement::{Mover, Profile, at_rest};
use crate::order::{Action, Ref};
use crate::rules::mechanics::{Spell, Teleport};
use crate::stage::Stage;
use crate::verdict::Ruling;
use crate::{Command, Fact, Lens, Place, Reason, Refusal, UnitId};

pub(crate) fn cast(stage: &mut Stage, command: &Command) -> Result<Ruling, Refusal> {
    let (caster, action) = stage.subject(command)?;
    let world = stage.world.clone();
    at_rest(stage, caster)?;
    let (mechanics, known) = (&world.rules().mechanics, Lens::of(&world, world.unit(caster).faction));
    match (action, &mechanics.flight, &mechanics.teleport) {
        (Action::CastFlight { target }, Some(flight), _) => {
            let unit = find_target(known, &flight.spell, caster, target)?;
            at_rest(stage, unit)?;
            if world.unit(unit).traits.meets(flight.tag) || Profile::of(&world, unit).is(&flight.fliers) {
                return Err(Refusal::new(Reason::Unfit, &flight.spell.rule, format!("{target} flies already.")));
            }
            Ok(attempt(stage, &flight.spell, caster, unit, 1)?.unwrap_or_else(|| {
                stage.record(
                    Fact::TraitsSet { unit, traits: world.unit(unit).traits | flight.tag },
                    &flight.spell.rule,
                    Reason::Ordered,
                );
                Ruling::done(format!("{target} can fly until it lands."))
            }))
        }
        (Action::CastTeleport { target, to }, _, Some(teleport)) => {
            let (unit, to, rule) =
                (find_target(known, &teleport.spell, caster, target)?, known.find_place(to)?, &teleport.spell.rule);
            let (from, name) = (world.unit(unit).at, world.board().name(to));
            at_rest(stage, unit)?;
            let berth = teleport_berth(known, teleport, unit, to)?;
            Ok(attempt(stage, &teleport.spell, caster, unit, world.board().distance(from, to))?.unwrap_or_else(|| {
                // The spell is paid for one unit, so its group stays behind.
                let party = world.by_id(world.members(unit)).into_iter().chain([unit]);
                for unit in party.filter(|unit| world.ties().leaders.contains_key(unit)) {
                    stage.record(Fact::Grouped { unit, leader: None }, rule, Reason::Ordered);
                }
                berth.set_down(stage, unit, Means::Teleport { by: caster }, rule, Reason::Ordered);
                Ruling::done(format!("{target} is sent to {name}.")).ending_at(name)
            }))
        }
        _ => Err(Refusal::not_in_ruleset("such spell")),
    }
}

pub(crate) fn teleport_berth(lens: Lens<'_>, rules: &Teleport, unit: UnitId, to: Place) -> Result<Berth, Refusal> {
    let (world, name, rule) = (lens.world(), lens.board().name(to), &rules.spell.rule);
    if !lens.sees(to) {
        return Err(Refusal::new(Reason::NotSeen, rule, format!("{name} is not in sight.")));
    }
    let is_closed =
        to == world.unit(unit).at || rules.closed.iter().any(|closed| closed.holds(&situation(lens, unit, to)));
    let mut mover = Mover::new(world, unit, None);
    mover.profile = Profile::of(world, unit).carried(world);
    match mover.alight(lens, to) {
        Ok(step) if !is_closed => Ok(step.into()),
        _ => Err(Refusal::new(
            Reason::BadDestination,
            rule,
            format!("{} cannot be sent to {name}.", world.unit(unit).id),
        )),
    }
}

fn find_target(lens: Lens<'_>, spell: &Spell, caster: UnitId, target: &Ref) -> Result<UnitId, Refusal> {
    let (world, unit) = (lens.world(), lens.own_unit(target)?);
    let refuse = |reason, message| Err(Refusal::new(reason, &spell.rule, message));
    lens.ashore(unit)?;
    if !Profile::of(world, caster).is(&spell.casters) {
        return refuse(
            Reason::Unfit,
            format!("{} and its faction lack the power for this spell.", world.unit(caster).id),
        );
    }
    if !Profile::of(world, unit).is(&spell.targets) {
        return refuse(Reason::Unfit, format!("The spell does nothing to {target}."));
    }
    if world.unit(unit).at != world.unit(caster).at {
        return refuse(Reason::NotAdjacent, format!("{target} is not in the caster's place."));
    }
    Ok(unit)
}

/// Pays for a spell, and rolls. Gives the ruling, unless the spell has worked.
fn attempt(
    stage: &mut Stage,
    spell: &Spell,
    caster: UnitId,
    target: UnitId,
    times: u32,
) -> Result<Option<Ruling>, Refusal> {
    let price = stage.world.unit(target).troops.size().div_ceil(spell.troops_a_point).saturating_mul(times.into());
    let power = stage.world.unit(caster).value(spell.power);
    let Some(price) = i32::try_from(price).ok().filter(|price| *price <= power) else {
        return Err(Refusal::new(
            Reason::CannotAfford,
            &spell.rule,
            format!("The spell costs {price} points, and the caster has {power}."),
        ));
    };
    let earlier = stage.world.tally(caster, Tally::Spells);
    stage.add_value(caster, spell.power, -price, &spell.rule, Reason::Ordered);
    stage.tally(caster, Tally::Spells, 1, &spell.rule);
    // A check goes on as if the spell had worked, so that the orders after it can be judged.
    Ok(match stage.test(Purpose::Spell, caster, earlier, spell.chance * 10) {
        Some(false) => Some(Ruling::partial(Refusal::new(
            Reason::SpellFailed,
            &spell.rule,
            format!("The spell fails, at a cost of {price}."),
        ))),
        Some(true) | None => None,
    })
}
