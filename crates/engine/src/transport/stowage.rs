//! Goods and people: between a unit and its place, and from place to place.

use super::situation;
use crate::order::Ref;
use crate::rules::{Relation, Situation, ValueId};
use crate::stage::Stage;
use crate::verdict::Ruling;
use crate::{FactionId, Lens, Place, Reason, Refusal, RuleId, UnitId, World, did_you_mean};

/// What a place's value would be after a change, if the place has and can hold so much.
fn restocked(world: &World, place: Place, value: ValueId, change: i64, rule: &RuleId) -> Result<i32, Refusal> {
    let (declared, held) = (&world.rules().vocabulary.place_values[value.index()], world.stock(place, value));
    let message = || {
        format!("{} has {} {held}, and can have from 0 to {}.", world.board().name(place), declared.word, declared.max)
    };
    let reason = if change < 0 { Reason::CannotAfford } else { Reason::OverCapacity };
    i32::try_from(i64::from(held) + change)
        .ok()
        .filter(|to| (0..=declared.max).contains(to))
        .ok_or_else(|| Refusal::new(reason, rule, message()))
}

pub(super) fn transfer(stage: &mut Stage, unit: UnitId, word: &str, amount: i32) -> Result<Ruling, Refusal> {
    let world = stage.world.clone();
    let rules = world.rules().mechanics.stowage.as_ref().ok_or_else(|| Refusal::not_in_ruleset("`transfer` order"))?;
    let (own, declared) = (world.unit(unit), |value: ValueId| &world.rules().vocabulary.unit_values[value.index()]);
    let goods =
        rules.goods.iter().find(|goods| declared(goods.carried).word == word.to_lowercase()).ok_or_else(|| {
            let hint = did_you_mean(word, rules.goods.iter().map(|goods| &declared(goods.carried).word));
            Refusal::general(Reason::UnknownWord, format!("This game has no goods `{word}`.{hint}"))
        })?;
    let (here, name) = (situation(Lens::of(&world, own.faction), unit, own.at), world.board().name(own.at));
    if let Some((_, rule)) = goods.barred.as_ref().filter(|(barred, _)| barred.holds(&here)) {
        return Err(Refusal::new(
            Reason::BadDestination,
            rule,
            format!("{} cannot transfer {word} at {name}.", own.id),
        ));
    }
    if here.owner != Relation::Own {
        let rule = goods.barred.as_ref().map_or(&rules.rule, |(_, rule)| rule);
        return Err(Refusal::new(Reason::NotOwned, rule, format!("{name} is not the faction's own.")));
    }
    let room: u64 = goods.holds.iter().map(|(troop, holds)| u64::from(own.troops.count(*troop)) * holds).sum();
    let (carried, room) =
        (own.value(goods.carried), room.min(declared(goods.carried).max.cast_unsigned().into()) as i64);
    let to = i64::from(carried) + i64::from(amount);
    if to < 0 || amount > 0 && to > room {
        let reason = if to < 0 { Reason::CannotAfford } else { Reason::OverCapacity };
        return Err(Refusal::new(
            reason,
            &rules.rule,
            format!("{} carries {word} {carried}, and has room for {room} in all.", own.id),
        ));
    }
    let stock = restocked(&world, own.at, goods.stored, -i64::from(amount), &rules.rule)?;
    stage.set_stock(own.at, goods.stored, stock, &rules.rule, Reason::Ordered);
    stage.set_value(unit, goods.carried, to as i32, &rules.rule, Reason::Ordered);
    Ok(Ruling::done(format!("{} now carries {word} {to}, and {name} has {stock}.", own.id)))
}

pub(crate) fn move_people(
    stage: &mut Stage,
    faction: FactionId,
    from: &Ref,
    to: &Ref,
    count: u32,
) -> Result<Ruling, Refusal> {
    let world = stage.world.clone();
    let rules =
        world.rules().mechanics.migration.as_ref().ok_or_else(|| Refusal::not_in_ruleset("`move-people` order"))?;
    let (lens, board) = (Lens::of(&world, faction), world.chart(faction));
    let (from, to) = (lens.find_place(from)?, lens.find_place(to)?);
    let refuse = |reason, message| Err(Refusal::new(reason, &rules.rule, message));
    if let Some(foreign) = [from, to].into_iter().find(|place| lens.tenure(faction, *place) != Relation::Own) {
        return refuse(Reason::NotOwned, format!("{} is not the faction's own.", board.name(foreign)));
    }
    if from == to || board.distance(from, to) > rules.range {
        return refuse(Reason::OutOfRange, format!("People move from 1 to {} places.", rules.range));
    }
    let is_open = |place: &Place| {
        let ground = Situation {
            terrain: board.terrain(*place),
            owner: lens.tenure(faction, *place),
            ..Situation::of(world.faction(faction).traits)
        };
        lens.knows(*place) && !rules.closed.iter().any(|closed| closed.holds(&ground))
    };
    let spread = |reached: Vec<Place>, _| {
        let mut next: Vec<_> =
            reached.iter().flat_map(|place| board.neighbours(*place)).filter(is_open).chain(reached.clone()).collect();
        next.sort_unstable();
        next.dedup();
        next
    };
    if !(0..rules.range).fold(vec![from], spread).contains(&to) {
        return refuse(Reason::NoRoute, format!("People cannot get from {} to {}.", board.name(from), board.name(to)));
    }
    let stocks = [
        restocked(&world, from, rules.value, -i64::from(count), &rules.rule)?,
        restocked(&world, to, rules.value, count.into(), &rules.rule)?,
    ];
    [from, to]
        .into_iter()
        .zip(stocks)
        .for_each(|(place, stock)| stage.set_stock(place, rules.value, stock, &rules.rule, Reason::Ordered));
    Ok(Ruling::done(format!("{count} people move from {} to {}.", board.name(from), board.name(to))))
}
