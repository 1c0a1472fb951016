//! Events as a faction is told of them. The lens is always on the world before the event.

use daymarch_api::v1::{self, EventKind};
use daymarch_engine::model::{Edge, Means, Tags};
use daymarch_engine::state::Notice;
use daymarch_engine::{Event, Fact, Lens, Place, Reason, UnitId, World};

use super::battles::{battle, headline};
use super::{faction_id, points, tags, troops};

fn id(lens: Lens<'_>, unit: UnitId) -> String {
    lens.id(unit).to_string()
}

fn names(world: &World, places: impl IntoIterator<Item = Place>) -> Vec<String> {
    places.into_iter().map(|place| world.board().name(place).into()).collect()
}

/// Such as "now routing, no longer concealed".
fn trait_changes(world: &World, before: Tags, after: Tags) -> Option<String> {
    let changes = [("now", after.without(before)), ("no longer", before.without(after))];
    let changes = changes
        .iter()
        .flat_map(|(how, set)| tags(world.rules(), *set).into_iter().map(move |word| format!("{how} {word}")));
    changes.reduce(|a, b| format!("{a}, {b}"))
}

/// Nothing, if the event is mere bookkeeping.
pub fn notice(lens: Lens<'_>, notice: &Notice<'_>) -> Option<v1::Event> {
    let world = lens.world();
    match notice {
        Notice::Whole(whole) => event(lens, whole),
        Notice::Passing { unit, places } => {
            let (faction, unit) = (faction_id(world, world.unit(*unit).faction), id(lens, *unit));
            let places = names(world, places.iter().copied());
            Some(v1::Event {
                kind: EventKind::Sighted.into(),
                turn: world.turn(),
                message: format!("{unit} of {faction} is seen on the move at {}.", places.join(" ")),
                reason: Reason::Watch.code().into(),
                faction,
                unit,
                places,
                ..Default::default()
            })
        }
    }
}

/// The whole of an event, for those who may know it. Nothing, if it is mere bookkeeping.
pub fn event(lens: Lens<'_>, Event { fact, rule, cause }: &Event) -> Option<v1::Event> {
    let world = lens.world();
    let mut told =
        v1::Event { turn: world.turn(), rule: rule.to_string(), reason: cause.code().into(), ..Default::default() };
    if let Some(unit) = fact.subject() {
        (told.unit, told.faction) = (id(lens, unit), faction_id(world, world.unit(unit).faction));
        told.places = names(world, [world.unit(unit).at]);
    }
    let (who, why, vocabulary) = (told.unit.clone(), cause.meaning(), &world.rules().vocabulary);
    let (kind, message) = match fact {
        Fact::Moved { unit, path, cost, means, .. } => {
            told.cost = matches!(means, Means::March | Means::Flight).then(|| points(world.rules(), *cost));
            told.places.extend(names(world, path.iter().copied()));
            let (kind, verb, carrier) = match *means {
                Means::March => (EventKind::Marched, "moves", None),
                Means::Advance => (EventKind::Marched, "advances", None),
                Means::Flight => (EventKind::Marched, "flies", None),
                Means::Retreat => (EventKind::Retreated, "retreats", None),
                Means::Landing => (EventKind::Landed, "lands", world.unit(*unit).carrier),
                Means::Airlift { by } => (EventKind::Airlifted, "is flown", Some(by)),
                Means::Teleport { by } => (EventKind::Teleported, "is sent", Some(by)),
                Means::Airdrop { by } => (EventKind::Airdropped, "is dropped", Some(by)),
            };
            told.other_unit = carrier.map(|carrier| id(lens, carrier)).unwrap_or_default();
            (kind, format!("{who} {verb} from {} to {}.", told.places.first()?, told.places.last()?))
        }
        Fact::Boarded { carrier, .. } => {
            told.other_unit = id(lens, *carrier);
            (EventKind::Boarded, format!("{who} boards {}.", told.other_unit))
        }
        Fact::Captured { place, faction } => {
            (told.faction, told.places) = (faction_id(world, *faction), names(world, [*place]));
            let message = match *cause == Reason::Edited {
                true => format!("{} goes to {}: {why}.", told.places[0], told.faction),
                false => format!("{} takes {}.", told.faction, told.places[0]),
            };
            (EventKind::Captured, message)
        }
        Fact::Lost { unit, troops: lost } => {
            told.troops = troops(world, lost);
            match world.unit(*unit).troops == *lost {
                true if *cause == Reason::Edited => (EventKind::Destroyed, format!("{who} is removed: {why}.")),
                true => (EventKind::Destroyed, format!("{who} is destroyed: {why}.")),
                false => (EventKind::Losses, format!("{who} loses {}: {why}.", lost.show(vocabulary))),
            }
        }
        Fact::Split { id, troops: part, .. } => {
            (told.other_unit, told.troops) = (id.to_string(), troops(world, part));
            (EventKind::Split, format!("{id} splits from {who}, with {}.", part.show(vocabulary)))
        }
        Fact::Merged { into, .. } => {
            told.other_unit = id(lens, *into);
            (EventKind::Merged, format!("{who} joins {}.", told.other_unit))
        }
        Fact::ValueSet { unit, value, to } => {
            let (word, from) = (&vocabulary.unit_values[value.index()].word, world.unit(*unit).value(*value));
            told.values.insert(word.clone(), *to);
            (EventKind::ValueChanged, format!("{who} goes from {word} {from} to {to}: {why}."))
        }
        Fact::TraitsSet { unit, traits } => {
            let changes = trait_changes(world, world.unit(*unit).traits, *traits)?;
            (EventKind::TraitsChanged, format!("{who} is {changes}: {why}."))
        }
        Fact::Declared { faction, toward, stance } => {
            told.faction = faction_id(world, *faction);
            (
                EventKind::Stance,
                format!("The stance of {} toward {} is {}.", told.faction, faction_id(world, *toward), stance.word()),
            )
        }
        Fact::Fought(fought) => {
            let record = told.battle.insert(battle(lens, fought, rule));
            told.places = vec![record.at.clone()];
            (EventKind::Battle, headline(record))
        }
        Fact::Grouped { leader, .. } => {
            told.other_unit = leader.map(|leader| id(lens, leader)).unwrap_or_default();
            (
                EventKind::Grouped,
                leader.map_or(format!("{who} leaves its group."), |_| format!("{who} follows {}.", told.other_unit)),
            )
        }
        Fact::Cornered { exit, .. } => {
            (EventKind::Notice, format!("{who} can leave only for {}: {why}.", world.board().name(*exit)))
        }
        Fact::Reinforced { troops: more, .. } => {
            told.troops = troops(world, more);
            (EventKind::Reinforced, format!("{who} gains {}: {why}.", more.show(vocabulary)))
        }
        Fact::Raised { id, faction, at, troops: new } => {
            (told.unit, told.faction, told.places, told.troops) =
                (id.to_string(), faction_id(world, *faction), names(world, [*at]), troops(world, new));
            (EventKind::Built, format!("{id} is built at {}, with {}.", told.places[0], new.show(vocabulary)))
        }
        Fact::Abandoned { place } => {
            told.places = names(world, [*place]);
            (EventKind::Abandoned, format!("{} is lost: {why}.", told.places[0]))
        }
        Fact::FactionValueSet { faction, value, to } => {
            let word = &vocabulary.faction_values[value.index()].word;
            (told.faction, told.values) = (faction_id(world, *faction), [(word.clone(), *to)].into());
            (EventKind::ValueChanged, format!("{} has {word} {to}: {why}.", told.faction))
        }
        Fact::PlaceValueSet { place, value, to } => {
            let word = &vocabulary.place_values[value.index()].word;
            (told.places, told.values) = (names(world, [*place]), [(word.clone(), *to)].into());
            (EventKind::ValueChanged, format!("{} has {word} {to}: {why}.", told.places[0]))
        }
        Fact::StandingSet { unit, order: None } if *cause != Reason::Ordered => {
            let ended = world.sparse().standing.get(unit)?.order(lens);
            (EventKind::StandingEnded, format!("{who} ends its `{ended}`: {why}."))
        }
        Fact::Shared { faction, with, shares } => {
            told.faction = faction_id(world, *faction);
            let verb = if *shares { "offers" } else { "no longer offers" };
            (EventKind::Sharing, format!("{} {verb} its sight to {}.", told.faction, faction_id(world, *with)))
        }
        Fact::UnitAdded(unit) => {
            (told.unit, told.faction) = (unit.id.to_string(), faction_id(world, unit.faction));
            (told.places, told.troops) = (names(world, [unit.at]), troops(world, &unit.troops));
            told.other_unit = unit.carrier.map(|carrier| id(lens, carrier)).unwrap_or_default();
            let (at, troops) = (&told.places[0], unit.troops.show(vocabulary));
            match *cause == Reason::Reinforcement {
                true => (EventKind::Reinforced, format!("{} arrives at {at}, with {troops}.", unit.id)),
                false => (EventKind::Edited, format!("{} appears at {at}, with {troops}: {why}.", unit.id)),
            }
        }
        Fact::Placed { at, carrier, .. } => {
            told.places.extend(names(world, [*at]));
            told.other_unit = carrier.map(|carrier| id(lens, carrier)).unwrap_or_default();
            let aboard = carrier.map(|_| format!(" aboard {}", told.other_unit)).unwrap_or_default();
            (EventKind::Edited, format!("{who} is now{aboard} at {}: {why}.", told.places[1]))
        }
        Fact::Named { name: Some(name), .. } => (EventKind::Edited, format!("{who} is now named \"{name}\": {why}.")),
        Fact::Named { name: None, .. } => (EventKind::Edited, format!("{who} no longer has a name: {why}.")),
        Fact::Reassigned { faction, id, .. } => {
            let from = std::mem::replace(&mut told.faction, faction_id(world, *faction));
            // Each of the two is told only its own id for the unit.
            let id = id.as_ref().filter(|_| lens.is_privy_to(*faction));
            told.other_unit = id.map(ToString::to_string).unwrap_or_default();
            let renamed = id.map(|id| format!(", as {id}")).unwrap_or_default();
            (EventKind::Edited, format!("{who} passes from {from} to {}{renamed}: {why}.", told.faction))
        }
        Fact::Renamed { unit, .. } if world.unit(*unit).is_gone() => return None,
        Fact::Renamed { id, .. } => {
            told.other_unit = id.to_string();
            (EventKind::Notice, format!("{who} has the new id {id}. Write that in its orders from the next turn on."))
        }
        Fact::TerrainSet { places, terrain } => {
            told.places = names(world, places.iter().copied());
            let what = match &told.places[..] {
                [only] => format!("{only} is"),
                several => format!("{} places are", several.len()),
            };
            let words: Vec<_> = vocabulary.terrain_words(*terrain).collect();
            (EventKind::Edited, format!("{what} now {}: {why}.", words.join(" ")))
        }
        Fact::BorderSet { between, edge } => {
            told.places = names(world, *between);
            let what = match edge {
                Edge { road: true, river: true } => "a road and a river",
                Edge { road: true, river: false } => "a road and no river",
                Edge { road: false, river: true } => "a river and no road",
                Edge { road: false, river: false } => "no road and no river",
            };
            (EventKind::Edited, format!("Between {} there is now {what}: {why}.", told.places.join(" and ")))
        }
        Fact::FactionAdded(faction) => {
            told.faction = faction.id.to_string();
            (EventKind::Edited, format!("{} joins the campaign: {why}.", faction.id))
        }
        Fact::FactionTraitsSet { faction, traits } => {
            told.faction = faction_id(world, *faction);
            let changes = trait_changes(world, world.faction(*faction).traits, *traits)?;
            (EventKind::TraitsChanged, format!("{} is {changes}: {why}.", told.faction))
        }
        Fact::Revised(_) => (EventKind::RulesRevised, "The game master has revised the rules.".into()),
        Fact::StandingSet { .. } | Fact::Tallied { .. } | Fact::Briefed { .. } => return None,
        Fact::Noted { .. } => (EventKind::Notice, format!("{who} reports that {why}.")),
        Fact::TurnEnded => (EventKind::TurnEnded, format!("Turn {} is over.", world.turn())),
        Fact::Spent { .. } | Fact::Paced { .. } | Fact::Met { .. } | Fact::Looked { .. } | Fact::Scouted { .. } => {
            return None;
        }
        Fact::AssaultBegan { .. }
        | Fact::AssaultEnded { .. }
        | Fact::Attacked { .. }
        | Fact::Halted { .. }
        | Fact::LossesChosen { .. }
        | Fact::Rescouted { .. } => return None,
    };
    Some(v1::Event { kind: kind.into(), message, ..told })
}
