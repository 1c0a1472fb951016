//! The muster: declaring stances, splitting and merging units, and choosing traits.

use super::each;
use crate::movement::{Mover, Profile};
use crate::order::{Action, Ref};
use crate::rules::Vocabulary;
use crate::rules::mechanics::Changes;
use crate::rules::{TagKind, Tags, ValueId};
use crate::stage::Stage;
use crate::transport::burden;
use crate::verdict::Ruling;
use crate::world::{Stance, Troops};
use crate::{Command, Fact, Id, Lens, Order, Points, Reason, Refusal, RuleId, UnitId, World, did_you_mean};
use crate::{FactionId, movement, transport};

const RULE: RuleId = RuleId::ORDERS;

pub(super) fn muster(stage: &mut Stage, commands: &[Command]) {
    each(stage, commands, |stage, command| {
        match &command.order {
            Order::Stance { toward, stance } => return declare(stage, stage.commander(command)?, toward, *stance),
            Order::Share { with, shares } => return share(stage, stage.commander(command)?, with, *shares),
            Order::MovePeople { from, to, count } => {
                return transport::move_people(stage, stage.commander(command)?, from, to, *count);
            }
            Order::Build { .. } => return Err(Refusal::not_in_ruleset("`build` order")),
            Order::Unit { .. } => {}
        }
        if let Some(host) = absorbed_host(stage, command) {
            return host;
        }
        let subject = stage.subject(command)?;
        movement::at_rest(stage, subject.0)?;
        match subject {
            (_, Action::Split { .. } | Action::Merge { .. }) if stage.world.rules().mechanics.movement.indivisible => {
                Err(Refusal::not_in_ruleset("splitting or merging"))
            }
            (unit, Action::ForceMarch) => movement::force_march(stage, unit),
            (unit, Action::Anchor) => movement::anchor(stage, unit),
            (unit, Action::Group { leader }) => group(stage, unit, leader),
            (unit, Action::Split { suffix, troops }) => split(stage, unit, suffix, troops),
            (unit, Action::Merge { other }) => merge(stage, unit, other),
            (unit, Action::Set { word }) => set(stage, unit, word),
            (_, action) => Err(Refusal::not_in_ruleset(&format!("`{}` order", action.kind()))),
        }
    });
}

/// Where a sealed order comes in its phase, whatever line it was on. Splits come first, parents
/// before their parts. Stances and traits keep the sequence given, so that the later one stands.
pub(super) fn rank(world: &World, command: &Command) -> (u8, Option<Ref>, String) {
    let (unit, action) = match &command.order {
        Order::Unit { unit, action } => (unit, action),
        Order::Stance { .. } | Order::Share { .. } => return (0, None, String::new()),
        order => return (0, command.faction.clone().map(Ref::Id), order.to_string().to_lowercase()),
    };
    let lens = Lens::new(world, command.faction.as_ref().and_then(|id| world.find_faction(id)));
    let unit = lens.ever_unit(unit).map_or(unit.clone(), |unit| Ref::Id(world.unit(unit).id.clone()));
    match action {
        Action::Split { .. } => (1, Some(unit), action.to_string().to_lowercase()),
        Action::Set { .. } => (3, Some(unit), String::new()),
        _ => (2, Some(unit), action.to_string().to_lowercase()),
    }
}

/// In a sealed turn `1 merge 2` and `2 merge 3` join all three, whichever runs first.
fn absorbed_host(stage: &mut Stage, command: &Command) -> Option<Result<Ruling, Refusal>> {
    let Order::Unit { unit, action: Action::Merge { other } } = &command.order else { return None };
    let mut host = Lens::truth(&stage.world).ever_unit(unit).filter(|_| !stage.world.rules().turn.mode.is_live())?;
    let faction = &stage.world.faction(stage.world.unit(host).faction).id;
    if !stage.world.traces.merged.contains_key(&host) || command.faction.as_ref().is_some_and(|id| id != faction) {
        return None;
    }
    while let Some(into) = stage.world.traces.merged.get(&host) {
        host = *into;
    }
    Some(merge(stage, host, other))
}

fn declare(stage: &mut Stage, faction: FactionId, toward: &Id, stance: Stance) -> Result<Ruling, Refusal> {
    let other = stage.lens().find_faction(toward)?;
    if faction == other {
        return Err(Refusal::new(Reason::UnknownFaction, &RuleId::STANCES, "A stance is toward another faction."));
    }
    stage.record(Fact::Declared { faction, toward: other, stance }, &RuleId::STANCES, Reason::Ordered);
    Ok(Ruling::done(format!("The stance toward {toward} is {}.", stance.word())))
}

fn share(stage: &mut Stage, faction: FactionId, id: &Id, shares: bool) -> Result<Ruling, Refusal> {
    let with = stage.lens().find_faction(id)?;
    if faction == with {
        return Err(Refusal::new(
            Reason::UnknownFaction,
            &RuleId::STANCES,
            "A faction cannot share its sight with itself.",
        ));
    }
    if stage.world.ties().shares.contains(&(faction, with)) != shares {
        stage.record(Fact::Shared { faction, with, shares }, &RuleId::STANCES, Reason::Ordered);
    }
    Ok(Ruling::done(match shares {
        true => format!("Sight is shared with {id} whenever the two are allied."),
        false => format!("Sight is not shared with {id}."),
    }))
}

pub(super) fn troops_named(vocabulary: &Vocabulary, wanted: &[(String, u32)]) -> Result<Troops, Refusal> {
    let lines = wanted.iter().map(|(word, count)| {
        let troop = vocabulary.find_troop(word).ok_or_else(|| {
            let hint = did_you_mean(word, vocabulary.troops.iter().map(|troop| &troop.word));
            Refusal::general(Reason::UnknownWord, format!("This game has no troop `{word}`.{hint}"))
        })?;
        Ok((troop, *count))
    });
    lines.collect()
}

fn split(stage: &mut Stage, unit: UnitId, suffix: &str, wanted: &[(String, u32)]) -> Result<Ruling, Refusal> {
    let (world, vocabulary) = (&stage.world, &stage.world.rules().vocabulary);
    let (parent, bad) = (world.unit(unit), |message: String| Err(Refusal::general(Reason::BadSplit, message)));
    let troops = troops_named(vocabulary, wanted)?;
    let (id, rest) = (Id::new(&format!("{}-{suffix}", parent.id)), parent.troops.minus(&troops));

    if suffix.is_empty() || suffix.contains('-') || !id.is_well_formed() {
        return bad(format!("A new part's name is letters and digits, and its id has {} at most.", Id::MAX_CHARS));
    }
    if world.is_taken(parent.faction, &id) {
        return Err(Refusal::general(Reason::IdTaken, format!("The id {id} has been used.")));
    }
    if let Some(builder) = world.builder(&id).filter(|builder| world.has_fog() && *builder != parent.faction) {
        let message = format!("Ids like {id} are kept for what {} builds. Use a letter.", world.faction(builder).id);
        return Err(Refusal::general(Reason::IdTaken, message));
    }
    if troops.is_empty() || rest.is_empty() || !troops.minus(&parent.troops).is_empty() {
        return bad(format!("{} has {}, and each part needs some of them.", parent.id, parent.troops.show(vocabulary)));
    }
    if rest.total(vocabulary, |troop| troop.carries) < burden(world, unit) {
        let message = format!("What is left of {} could not carry its cargo.", parent.id);
        return Err(Refusal::new(Reason::OverCapacity, &RuleId::CARGO, message));
    }
    let mut goods = world.rules().mechanics.stowage.iter().flat_map(|rules| &rules.goods);
    if goods.any(|goods| {
        let room = |troops: &Troops| {
            goods.holds.iter().map(|(troop, holds)| u64::from(troops.count(*troop)) * holds).sum::<u64>()
        };
        room(&rest) < room(&parent.troops).min(parent.value(goods.carried).max(0).cast_unsigned().into())
    }) {
        let message = format!("What is left of {} could not carry its goods.", parent.id);
        return Err(Refusal::new(Reason::OverCapacity, &RuleId::CARGO, message));
    }
    if let Some(stacking) = &world.rules().mechanics.stacking
        && stage.lens().standing(parent.at).count() >= stacking.limit
    {
        let message = format!("{} has no room for another unit.", world.board().name(parent.at));
        return Err(Refusal::new(Reason::StackFull, &stacking.rule, message));
    }

    let shared: Tags = vocabulary.trait_groups.iter().filter(|group| group.shared).map(|group| group.tags).collect();
    let kept = parent.traits & shared;
    let defaults = vocabulary.trait_groups.iter().filter(|group| !kept.meets(group.tags)).map(|group| group.default);
    let traits = kept | defaults.collect::<Tags>() & vocabulary.tags_of(TagKind::UnitTrait);
    let (left, message) = (left_if_moved(world, unit), format!("{id} is formed, with {}.", troops.show(vocabulary)));
    stage.record(Fact::Split { unit, id: id.clone(), troops, traits }, &RULE, Reason::Ordered);
    // What is carried or stored up stays with the parent.
    for (part, value) in stage
        .world
        .find_unit(&id)
        .into_iter()
        .flat_map(|part| stored_values(&stage.world).into_iter().map(move |value| (part, value)))
        .collect::<Vec<_>>()
    {
        stage.set_value(part, value, 0, &RULE, Reason::Ordered);
    }
    for part in stage.world.find_unit(&id).into_iter().chain([unit]) {
        cap_points(stage, part, left);
    }
    Ok(Ruling::done(message))
}

fn merge(stage: &mut Stage, into: UnitId, other: &Ref) -> Result<Ruling, Refusal> {
    let (world, vocabulary) = (&stage.world, &stage.world.rules().vocabulary);
    let lens = Lens::of(world, world.unit(into).faction);
    let unit = lens.own_unit(other)?;
    lens.ashore(unit)?;
    movement::at_rest(stage, unit)?;
    let (host, guest) = (world.unit(into).clone(), world.unit(unit).clone());
    let bad = |why| Err(Refusal::general(Reason::BadMerge, format!("{} cannot join {}: {why}.", guest.id, host.id)));
    let joined = host.troops.plus(&guest.troops);
    if unit == into {
        return bad("they are one unit");
    }
    if host.at != guest.at {
        return bad("they are not in the same place");
    }
    if joined.iter().map(|(troop, _)| vocabulary.troop(troop).element).collect::<Tags>().indexes().count() > 1 {
        return bad("their troops do not move in the same way");
    }
    if joined.iter().any(|(_, count)| count > Troops::MAX) {
        return bad("the unit would be too large");
    }
    let corner = |unit| {
        let exit = *world.ties().exits.get(&unit)?;
        let mut mover = Mover::new(world, unit, None);
        mover.profile = mover.profile.carried(world);
        Some((exit, mover.cornered_by(lens)?.clone()))
    };
    let (held, brought) = (corner(into), corner(unit));
    if held.as_ref().zip(brought.as_ref()).is_some_and(|(ours, theirs)| ours.0 != theirs.0) {
        return bad("they must leave by different ways");
    }

    // A spell that was cast on a part does not lift the whole.
    let spell = world.rules().mechanics.flight.as_ref().map_or(Tags::NONE, |flight| flight.tag);
    let broken = spell.without(host.traits & guest.traits);
    let exclusive = vocabulary.trait_groups.iter().filter(|group| group.exclusive && host.traits.meets(group.tags));
    let traits = (host.traits | guest.traits.without(exclusive.map(|group| group.tags).collect())).without(broken);
    let left = left_if_moved(world, into).min(left_if_moved(world, unit));
    for passenger in world.by_id(world.cargo(unit)) {
        stage.record(Fact::Boarded { unit: passenger, carrier: into }, &RuleId::CARGO, Reason::Ordered);
    }
    stage.record(Fact::Merged { unit, into }, &RULE, Reason::Ordered);
    if let Some((exit, rule)) = brought.filter(|_| held.is_none()) {
        stage.record(Fact::Cornered { unit: into, exit }, &rule, Reason::Pinned);
    }
    if traits != host.traits {
        stage.record(Fact::TraitsSet { unit: into, traits }, &RULE, Reason::Ordered);
    }
    let sizes = [&host, &guest].map(|unit| i128::from(unit.troops.size()));
    for (index, (ours, theirs)) in host.values.iter().zip(&guest.values).enumerate() {
        let (sum, size) = (i128::from(*ours) * sizes[0] + i128::from(*theirs) * sizes[1], sizes[0] + sizes[1]);
        let mean = match stored_values(&stage.world).contains(&ValueId(index as u8)) {
            true => ours.saturating_add(*theirs),
            false => (2 * sum + size).div_euclid(2 * size) as i32,
        };
        stage.set_value(into, ValueId(index as u8), mean, &RULE, Reason::Ordered);
    }
    cap_points(stage, into, left);
    Ok(Ruling::done(format!("{} joins {}.", guest.id, host.id)))
}

fn set(stage: &mut Stage, unit: UnitId, word: &str) -> Result<Ruling, Refusal> {
    let vocabulary = &stage.world.rules().vocabulary;
    let choices = || vocabulary.trait_groups.iter().filter(|group| group.chosen);
    let tag = vocabulary.tag(TagKind::UnitTrait, word).unwrap_or_default();
    let group = choices().find(|group| group.tags.meets(tag)).ok_or_else(|| {
        let hint = did_you_mean(word, vocabulary.tag_words(choices().map(|group| group.tags).collect()));
        Refusal::general(Reason::UnknownWord, format!("`{word}` is no trait that a player may set.{hint}"))
    })?;
    let replaced = if group.exclusive { group.tags } else { Tags::NONE };
    let (traits, left) = (stage.world.unit(unit).traits.without(replaced) | tag, left_if_moved(&stage.world, unit));
    let (changes, share) = (stage.world.rules().mechanics.changes.clone(), Profile::of(&stage.world, unit).share());
    if traits != stage.world.unit(unit).traits {
        stage.record(
            Fact::TraitsSet { unit, traits },
            changes.as_ref().map_or(&RULE, |changes| &changes.rule),
            Reason::Ordered,
        );
        match changes {
            None => cap_points(stage, unit, left),
            Some(Changes { rule, cost, fixed, fixed_cost }) => {
                stage.leave_share(unit, share.less_percent(if tag.meets(fixed) { fixed_cost } else { cost }), &rule);
                if tag.meets(fixed) && stage.world.ties().leaders.contains_key(&unit) {
                    stage.record(Fact::Grouped { unit, leader: None }, &rule, Reason::Immobile);
                }
            }
        }
    }
    Ok(Ruling::done(format!("{} is {word}.", stage.world.unit(unit).id)))
}

fn group(stage: &mut Stage, unit: UnitId, leader: &Ref) -> Result<Ruling, Refusal> {
    let (world, mechanics) = (&stage.world, &stage.world.rules().mechanics);
    let rules = mechanics.groups.clone().ok_or_else(|| Refusal::not_in_ruleset("groups"))?;
    let lens = Lens::of(world, world.unit(unit).faction);
    let leader = lens.own_unit(leader)?;
    lens.ashore(leader)?;
    movement::at_rest(stage, leader)?;
    let (own, head) = (world.unit(unit), world.unit(leader));
    let refuse =
        |reason, why| Err(Refusal::new(reason, &rules.rule, format!("{} cannot follow {}: {why}.", own.id, head.id)));
    if unit == leader || !Profile::of(world, leader).is(&rules.leaders) || movement::leader_of(world, leader).is_some()
    {
        return refuse(Reason::Unfit, "that is no free leader");
    }
    if !Profile::of(world, unit).is(&rules.members) || world.members(unit).next().is_some() {
        return refuse(Reason::Unfit, "it cannot be led");
    }
    if mechanics.changes.as_ref().is_some_and(|changes| own.traits.meets(changes.fixed)) {
        return refuse(Reason::Immobile, Reason::Immobile.meaning());
    }
    if own.at != head.at {
        return refuse(Reason::NotAdjacent, "they are not in the same place");
    }
    let message = format!("{} follows {}.", own.id, head.id);
    stage.record(Fact::Grouped { unit, leader: Some(leader) }, &rules.rule, Reason::Ordered);
    Ok(Ruling::done(message))
}

/// The values that are amounts of something, which regrouping must neither make nor lose.
fn stored_values(world: &World) -> Vec<ValueId> {
    let mechanics = &world.rules().mechanics;
    let spells = mechanics
        .flight
        .iter()
        .map(|flight| &flight.spell)
        .chain(mechanics.teleport.iter().map(|teleport| &teleport.spell));
    mechanics
        .stowage
        .iter()
        .flat_map(|rules| &rules.goods)
        .map(|goods| goods.carried)
        .chain(spells.map(|spell| spell.power))
        .collect()
}

fn left_if_moved(world: &World, unit: UnitId) -> Points {
    if world.unit(unit).spent == Points::ZERO { Points::ALL } else { Profile::of(world, unit).left }
}

/// Regrouping wins back no points: troops that have moved keep no more than they had left.
fn cap_points(stage: &mut Stage, unit: UnitId, left: Points) {
    if left != Points::ALL {
        let spent = (Profile::of(&stage.world, unit).allowance - left).max(stage.world.unit(unit).spent).max(Points(1));
        stage.record(Fact::Spent { unit, spent }, &RULE, Reason::Ordered);
    }
}
