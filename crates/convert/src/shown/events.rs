//! Events as a faction is told of them. The lens is always on the world before the event.

use daymarch_api::v1::{self, EventKind};
use daymarch_engine::mechanics::defeat::{Defeat, fallen};
use daymarch_engine::model::{Means, Value, ValueId};
use daymarch_engine::state::Notice;
use daymarch_engine::{Event, Fact, Lens, Place, Reason, RuleId, UnitId, World};

use super::battles::{battle, summary};
use super::news::{Reporter, Sentence};
use super::{faction_id, points, troops};

fn id(lens: Lens<'_>, unit: UnitId) -> String {
    lens.id(unit).as_str().into()
}

fn names(world: &World, places: impl IntoIterator<Item = Place>) -> Vec<String> {
    places.into_iter().map(|place| world.board().name(place).into()).collect()
}

/// Nothing, if the event is mere bookkeeping.
pub fn notice(lens: Lens<'_>, notice: &Notice<'_>) -> Option<v1::Event> {
    let world = lens.world();
    match notice {
        Notice::Whole(whole) => event(lens, whole),
        Notice::Passing { unit, places } => Some(v1::Event {
            kind: EventKind::Sighted.into(),
            turn: world.turn(),
            message: Reporter { lens, cause: Reason::Watch, rule: &RuleId::default() }.passing(*unit, places),
            reason: Reason::Watch.code().into(),
            faction: faction_id(world, world.unit(*unit).faction),
            unit: id(lens, *unit),
            places: names(world, places.iter().copied()),
            ..Default::default()
        }),
    }
}

/// The whole of an event, for those who may know it. Nothing, if it is mere bookkeeping.
pub fn event(lens: Lens<'_>, event @ Event { fact, rule, cause }: &Event) -> Option<v1::Event> {
    let world = lens.world();
    let mut told =
        v1::Event { turn: world.turn(), rule: rule.as_str().into(), reason: cause.code().into(), ..Default::default() };
    if let Some(unit) = fact.subject() {
        (told.unit, told.faction) = (id(lens, unit), faction_id(world, world.unit(unit).faction));
        told.places = names(world, [world.unit(unit).at]);
    }
    let kind = fill(&mut told, lens, event)?;
    let Sentence { text: message, is_routine: routine, fold } = match &told.battle {
        Some(record) => summary(record).into(),
        None => Reporter { lens, cause: *cause, rule }.tell(fact)?,
    };
    (told.kind, told.message, told.routine, told.fold) = (kind.into(), message, routine, fold);
    Some(told)
}

/// That factions have gone out of the game between two worlds, which is no secret from anyone.
pub fn falls(before: &World, after: &World) -> Vec<v1::Event> {
    let fall = |faction| v1::Event {
        kind: EventKind::Out.into(),
        turn: before.turn(),
        message: format!("The faction {} is out of the game.", after.faction(faction).title()),
        rule: after.rules().get::<Defeat>().map(|defeat| defeat.rule.to_string()).unwrap_or_default(),
        faction: faction_id(after, faction),
        ..Default::default()
    };
    // A removal has been told already.
    fallen(before, after).into_iter().filter(|faction| !after.faction(*faction).is_removed).map(fall).collect()
}

/// Fills in the fields that an event has besides its unit, and gives its kind.
fn fill(told: &mut v1::Event, lens: Lens<'_>, Event { fact, rule, cause }: &Event) -> Option<EventKind> {
    let (world, vocabulary) = (lens.world(), &lens.rules().vocabulary);
    let other = |unit: Option<UnitId>| unit.map(|unit| id(lens, unit)).unwrap_or_default();
    let figure = |declared: &[Value], value: &ValueId, to: &i32| [(declared[value.index()].word.clone(), *to)].into();
    let as_gift = |told: &mut v1::Event, giver| {
        (*cause == Reason::Given).then(|| told.giver = faction_id(world, giver)).map(|()| EventKind::Given)
    };
    Some(match fact {
        Fact::Moved { unit, path, cost, means, .. } => {
            told.cost = matches!(means, Means::March | Means::Flight).then(|| points(world.rules(), *cost));
            told.places.extend(names(world, path.iter().copied()));
            let (kind, carrier) = match *means {
                Means::March | Means::Advance | Means::Flight => (EventKind::Marched, None),
                Means::Retreat => (EventKind::Retreated, None),
                Means::Landing => (EventKind::Landed, world.unit(*unit).carrier),
                Means::Airlift { by } => (EventKind::Airlifted, Some(by)),
                Means::Teleport { by } => (EventKind::Teleported, Some(by)),
                Means::Airdrop { by } => (EventKind::Airdropped, Some(by)),
            };
            told.other_unit = other(carrier);
            kind
        }
        Fact::Boarded { carrier, .. } => {
            told.other_unit = id(lens, *carrier);
            EventKind::Boarded
        }
        Fact::Captured { place, faction } => {
            (told.faction, told.places) = (faction_id(world, *faction), names(world, [*place]));
            world.owner(*place).and_then(|owner| as_gift(told, owner)).unwrap_or(EventKind::Captured)
        }
        Fact::Lost { unit, troops: lost } => {
            told.troops = troops(world, lost);
            if world.unit(*unit).troops == *lost { EventKind::Destroyed } else { EventKind::Losses }
        }
        Fact::Split { id, troops: part, .. } => {
            (told.other_unit, told.troops) = (id.to_string(), troops(world, part));
            EventKind::Split
        }
        Fact::Merged { into, .. } => {
            told.other_unit = id(lens, *into);
            EventKind::Merged
        }
        Fact::ValueSet { value, to, .. } => {
            told.values = figure(&vocabulary.unit_values, value, to);
            EventKind::ValueChanged
        }
        Fact::FactionValueSet { faction, value, to } => {
            (told.faction, told.values) = (faction_id(world, *faction), figure(&vocabulary.faction_values, value, to));
            EventKind::ValueChanged
        }
        Fact::Paid { faction, to, value, amount } => {
            (told.faction, told.values) = (faction_id(world, *to), figure(&vocabulary.faction_values, value, amount));
            as_gift(told, *faction)?
        }
        Fact::PlaceValueSet { place, value, to } => {
            (told.places, told.values) = (names(world, [*place]), figure(&vocabulary.place_values, value, to));
            EventKind::ValueChanged
        }
        Fact::TraitsSet { .. } => EventKind::TraitsChanged,
        Fact::FactionTraitsSet { faction, .. } => {
            told.faction = faction_id(world, *faction);
            EventKind::TraitsChanged
        }
        Fact::Declared { faction, .. } => {
            told.faction = faction_id(world, *faction);
            EventKind::Stance
        }
        Fact::Shared { faction, .. } => {
            told.faction = faction_id(world, *faction);
            EventKind::Sharing
        }
        Fact::Fought(fought) => {
            (told.places, told.battle) = (names(world, [fought.at]), Some(battle(lens, fought, rule)));
            EventKind::Battle
        }
        Fact::PutOff(battle) => {
            told.places = names(world, [battle.engagement.at]);
            EventKind::BattlePutOff
        }
        Fact::Resumed { at } => {
            told.places = names(world, [*at]);
            EventKind::BattleResumed
        }
        Fact::Grouped { leader, .. } => {
            told.other_unit = other(*leader);
            EventKind::Grouped
        }
        Fact::Cornered { .. } | Fact::Noted { .. } => EventKind::Notice,
        Fact::Reinforced { troops: more, .. } => {
            told.troops = troops(world, more);
            EventKind::Reinforced
        }
        Fact::Raised { id, faction, at, troops: new } => {
            (told.unit, told.faction) = (id.to_string(), faction_id(world, *faction));
            (told.places, told.troops) = (names(world, [*at]), troops(world, new));
            EventKind::Built
        }
        Fact::Abandoned { place } => {
            told.places = names(world, [*place]);
            EventKind::Abandoned
        }
        Fact::StandingSet { order: None, .. } if *cause != Reason::Ordered => EventKind::StandingEnded,
        Fact::UnitAdded(unit) => {
            (told.unit, told.faction) = (unit.id.to_string(), faction_id(world, unit.faction));
            (told.places, told.troops) = (names(world, [unit.at]), troops(world, &unit.troops));
            told.other_unit = other(unit.carrier);
            if *cause == Reason::Reinforcement { EventKind::Reinforced } else { EventKind::Edited }
        }
        Fact::Placed { at, carrier, .. } => {
            told.places.extend(names(world, [*at]));
            told.other_unit = other(*carrier);
            EventKind::Edited
        }
        Fact::Named { .. } => EventKind::Edited,
        Fact::Reassigned { unit, faction, id } => {
            // Each of the two is told only its own id for the unit.
            let id = id.as_ref().filter(|_| lens.is_privy_to(*faction));
            (told.faction, told.other_unit) =
                (faction_id(world, *faction), id.map(ToString::to_string).unwrap_or_default());
            as_gift(told, world.unit(*unit).faction).unwrap_or(EventKind::Edited)
        }
        Fact::Renamed { unit, .. } if world.unit(*unit).is_gone() => return None,
        Fact::Renamed { id, .. } => {
            told.other_unit = id.to_string();
            EventKind::Notice
        }
        Fact::TerrainSet { places, .. } => {
            told.places = names(world, places.iter().copied());
            EventKind::Edited
        }
        Fact::Valued { place, .. } => {
            told.places = names(world, [*place]);
            EventKind::Edited
        }
        Fact::Protected { faction, .. } => {
            told.faction = faction_id(world, *faction);
            EventKind::Notice
        }
        Fact::FactionNamed { faction, .. } | Fact::FactionRemoved { faction } => {
            told.faction = faction_id(world, *faction);
            EventKind::Edited
        }
        Fact::BorderSet { between, .. } | Fact::Adjoined { between, .. } => {
            told.places = names(world, *between);
            EventKind::Edited
        }
        Fact::FactionAdded(faction) => {
            told.faction = faction.id.to_string();
            EventKind::Edited
        }
        Fact::Revised(_) => EventKind::RulesRevised,
        Fact::TurnEnded => EventKind::TurnEnded,
        Fact::StandingSet { .. }
        | Fact::Tallied { .. }
        | Fact::Briefed { .. }
        | Fact::Spent { .. }
        | Fact::Paced { .. }
        | Fact::Met { .. }
        | Fact::Looked { .. }
        | Fact::UnitAnnotated { .. }
        | Fact::PlaceAnnotated { .. }
        | Fact::Positioned { .. }
        | Fact::Coloured { .. }
        | Fact::HeldBack { .. }
        | Fact::Scouted { .. }
        | Fact::AssaultBegan { .. }
        | Fact::AssaultEnded { .. }
        | Fact::Settled { .. }
        | Fact::Attacked { .. }
        | Fact::Halted { .. }
        | Fact::LossesChosen { .. }
        | Fact::Rescouted { .. } => return None,
    })
}
