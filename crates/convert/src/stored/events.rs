//! Events, to and from their stored form.

use daymarch_api::Failure;
use daymarch_api::internal::event::{self as stored, Fact as Stored, moved};
use daymarch_api::internal::{self, HeldValue, Nothing};
use daymarch_engine::model::{Means, PaceId, Patch, Revision, Roll, Stance, Tags, Tally, ValueId, Words};
use daymarch_engine::{Event, Fact, Id, Place, Points, Reason, RuleId, UnitId};
use daymarch_formats::{Source, ruleset};
use tonic::Status;

use super::battles::{restore_battle, restore_waiting, store_battle, store_waiting};
use super::snapshot::{restore_edge, restore_faction, restore_unit, store_edge, store_faction, store_unit};
use super::{
    colour, faction, notes, sightings, standing, store_colour, store_notes, store_sightings, store_standing,
    store_troops, troops, unknown, word,
};

pub fn store_event(Event { fact, rule, cause }: &Event) -> internal::Event {
    let stored = match fact {
        Fact::Moved { from, path, cost, means, .. } => Stored::Moved(stored::Moved {
            from: from.0,
            path: path.iter().map(|place| place.0).collect(),
            cost: cost.0,
            means: match means {
                Means::March => None,
                Means::Retreat => Some(moved::Means::Retreat(Nothing {})),
                Means::Advance => Some(moved::Means::Advance(Nothing {})),
                Means::Flight => Some(moved::Means::Flight(Nothing {})),
                Means::Landing => Some(moved::Means::Landing(Nothing {})),
                Means::Airlift { by } => Some(moved::Means::AirliftedBy(by.0)),
                Means::Teleport { by } => Some(moved::Means::TeleportedBy(by.0)),
                Means::Airdrop { by } => Some(moved::Means::AirdroppedBy(by.0)),
            },
        }),
        Fact::Spent { spent, .. } => Stored::Spent(spent.0),
        Fact::Paced { pace, .. } => Stored::Paced(pace.0.into()),
        Fact::Boarded { carrier, .. } => Stored::Boarded(carrier.0),
        Fact::Captured { place, faction } => {
            Stored::Captured(stored::Captured { place: place.0, faction: faction.0.into() })
        }
        Fact::Lost { troops, .. } => Stored::Lost(store_troops(troops)),
        Fact::Split { id, troops, traits, .. } => {
            Stored::Split(stored::Split { id: id.to_string(), troops: Some(store_troops(troops)), traits: traits.0 })
        }
        Fact::Merged { into, .. } => Stored::MergedInto(into.0),
        Fact::ValueSet { value, to, .. } => Stored::ValueSet(stored::ValueSet { value: value.0.into(), to: *to }),
        Fact::TraitsSet { traits, .. } => Stored::TraitsSet(traits.0),
        Fact::Declared { faction, toward, stance } => Stored::Declared(stored::Declared {
            faction: faction.0.into(),
            toward: toward.0.into(),
            stance: stance.word().into(),
        }),
        Fact::Met { at, .. } => Stored::MetAt(at.0),
        Fact::AssaultBegan { at, order, .. } => Stored::AssaultBegan(stored::AssaultBegan { at: at.0, order: *order }),
        Fact::AssaultEnded { .. } => Stored::AssaultEnded(Nothing {}),
        Fact::Fought(battle) => Stored::Fought(Box::new(store_battle(battle))),
        Fact::PutOff(battle) => Stored::PutOff(Box::new(store_waiting(battle))),
        Fact::Resumed { at } => Stored::ResumedAt(at.0),
        Fact::Settled { units } => {
            Stored::Settled(stored::Settled { units: units.iter().map(|unit| unit.0).collect() })
        }
        Fact::Halted { .. } => Stored::Halted(Nothing {}),
        Fact::Attacked { at, .. } => Stored::Attacked(at.0),
        Fact::LossesChosen { troops, .. } => Stored::LossesChosen(internal::LossSequence { troops: troops.clone() }),
        Fact::Rescouted { faction, sightings, .. } => Stored::Rescouted(stored::Scouted {
            faction: faction.0.into(),
            sightings: Some(store_sightings(sightings)),
        }),
        Fact::Looked { faction, patches } => Stored::Looked(stored::Looked {
            faction: faction.0.into(),
            words: patches.iter().map(|patch| patch.word).collect(),
            visible: patches.iter().map(|patch| patch.visible).collect(),
            glimpsed: patches.iter().map(|patch| patch.glimpsed).collect(),
        }),
        Fact::Scouted { faction, sightings } => {
            Stored::Scouted(stored::Scouted { faction: faction.0.into(), sightings: Some(store_sightings(sightings)) })
        }
        Fact::Tallied { tally, more, .. } => {
            Stored::Tallied(stored::Tallied { tally: Tally::WORDS[*tally as usize].0.into(), more: *more })
        }
        Fact::Grouped { leader, .. } => {
            leader.map_or(Stored::Ungrouped(Nothing {}), |leader| Stored::GroupedUnder(leader.0))
        }
        Fact::Cornered { exit, .. } => Stored::CorneredToward(exit.0),
        Fact::Reinforced { troops, .. } => Stored::Reinforced(store_troops(troops)),
        Fact::Raised { id, faction, at, troops } => Stored::Raised(stored::Raised {
            id: id.to_string(),
            faction: faction.0.into(),
            at: at.0,
            troops: Some(store_troops(troops)),
        }),
        Fact::Abandoned { place } => Stored::Abandoned(place.0),
        Fact::FactionValueSet { faction, value, to } => {
            Stored::FactionValueSet(HeldValue { holder: faction.0.into(), value: value.0.into(), figure: *to })
        }
        Fact::PlaceValueSet { place, value, to } => {
            Stored::PlaceValueSet(HeldValue { holder: place.0, value: value.0.into(), figure: *to })
        }
        Fact::StandingSet { order, .. } => Stored::StandingSet(order.map(store_standing).unwrap_or_default()),
        Fact::Shared { faction, with, shares } => {
            Stored::Shared(stored::Shared { faction: faction.0.into(), with: with.0.into(), shares: *shares })
        }
        Fact::Briefed { faction, units } => Stored::Briefed(stored::Briefed {
            faction: faction.0.into(),
            units: units.iter().map(|unit| unit.0).collect(),
        }),
        Fact::UnitAdded(unit) => Stored::UnitAdded(Box::new(store_unit(unit))),
        Fact::Placed { at, carrier, .. } => {
            Stored::Placed(stored::Placed { at: at.0, carrier: carrier.map(|carrier| carrier.0) })
        }
        Fact::Named { name, .. } => Stored::Named(stored::Named { name: name.as_deref().map(Into::into) }),
        Fact::UnitAnnotated { notes, .. } => Stored::UnitAnnotated(store_notes(notes)),
        Fact::PlaceAnnotated { place, notes } => {
            Stored::PlaceAnnotated(stored::PlaceAnnotated { place: place.0, notes: Some(store_notes(notes)) })
        }
        &Fact::Positioned { place, position: [x, y] } => {
            Stored::Positioned(stored::Positioned { place: place.0, x, y })
        }
        Fact::Coloured { faction, colour } => {
            Stored::Coloured(stored::Coloured { faction: faction.0.into(), colour: store_colour(*colour).into() })
        }
        Fact::Reassigned { faction, id: None, .. } => Stored::ReassignedTo(faction.0.into()),
        Fact::Reassigned { faction, id: Some(id), .. } => {
            Stored::ReassignedAs(stored::Reassigned { faction: faction.0.into(), id: id.to_string() })
        }
        Fact::Renamed { id, .. } => Stored::Renamed(id.to_string()),
        Fact::TerrainSet { places, terrain } => Stored::TerrainSet(stored::TerrainSet {
            places: places.iter().map(|place| place.0).collect(),
            terrain: terrain.0,
        }),
        Fact::BorderSet { between: [a, b], edge } => Stored::BorderSet(store_edge((*a, *b, *edge))),
        Fact::Adjoined { between: [a, b], adjoin } => {
            Stored::Adjoined(stored::Adjoined { a: a.0, b: b.0, adjoin: *adjoin })
        }
        Fact::Valued { place, value } => Stored::Valued(stored::Valued { place: place.0, value: *value }),
        Fact::Paid { faction, to, value, amount } => Stored::Paid(stored::Paid {
            faction: faction.0.into(),
            to: to.0.into(),
            value: value.0.into(),
            amount: *amount,
        }),
        Fact::FactionNamed { faction, name } => {
            Stored::FactionNamed(stored::FactionNamed { faction: faction.0.into(), name: name.clone() })
        }
        Fact::FactionRemoved { faction } => Stored::FactionRemoved(faction.0.into()),
        Fact::Protected { faction, through } => {
            Stored::Protected(stored::Protected { faction: faction.0.into(), through: *through })
        }
        Fact::HeldBack { places, is_held } => Stored::HeldBack(stored::HeldBack {
            places: places.iter().map(|place| place.0).collect(),
            is_held: *is_held,
        }),
        Fact::FactionAdded(faction) => Stored::FactionAdded(Box::new(store_faction(faction))),
        Fact::FactionTraitsSet { faction, traits } => {
            Stored::FactionTraitsSet(stored::FactionTraitsSet { faction: faction.0.into(), traits: traits.0 })
        }
        Fact::Revised(Revision(rules)) => Stored::Revised(rules.source.clone()),
        Fact::Noted { .. } => Stored::Noted(Nothing {}),
        Fact::TurnEnded => Stored::TurnEnded(Nothing {}),
    };
    let unit = fact.subject().map_or(0, |unit| unit.0);
    internal::Event { rule: rule.to_string(), cause: cause.code().into(), unit, fact: Some(stored) }
}

pub fn restore_event(internal::Event { rule, cause, unit, fact }: internal::Event) -> Result<Event, Status> {
    let (unit, rule) = (UnitId(unit), RuleId::new(&rule));
    let reason = Reason::from_code(&cause).ok_or_else(|| unknown("cause", &cause))?;
    let fact = match fact.ok_or_else(|| unknown("kind of event", &cause))? {
        Stored::Moved(stored::Moved { from, path, cost, means }) => Fact::Moved {
            unit,
            from: Place(from),
            path: path.into_iter().map(Place).collect(),
            cost: Points(cost),
            means: match means {
                None => Means::March,
                Some(moved::Means::Retreat(_)) => Means::Retreat,
                Some(moved::Means::Advance(_)) => Means::Advance,
                Some(moved::Means::Flight(_)) => Means::Flight,
                Some(moved::Means::Landing(_)) => Means::Landing,
                Some(moved::Means::AirliftedBy(by)) => Means::Airlift { by: UnitId(by) },
                Some(moved::Means::TeleportedBy(by)) => Means::Teleport { by: UnitId(by) },
                Some(moved::Means::AirdroppedBy(by)) => Means::Airdrop { by: UnitId(by) },
            },
        },
        Stored::Spent(spent) => Fact::Spent { unit, spent: Points(spent) },
        Stored::Paced(pace) => Fact::Paced { unit, pace: PaceId(pace as u8) },
        Stored::Boarded(carrier) => Fact::Boarded { unit, carrier: UnitId(carrier) },
        Stored::Captured(taken) => Fact::Captured { place: Place(taken.place), faction: faction(taken.faction) },
        Stored::Lost(lost) => Fact::Lost { unit, troops: troops(Some(lost)) },
        Stored::Split(part) => {
            Fact::Split { unit, id: Id::new(&part.id), troops: troops(part.troops), traits: Tags(part.traits) }
        }
        Stored::MergedInto(into) => Fact::Merged { unit, into: UnitId(into) },
        Stored::ValueSet(set) => Fact::ValueSet { unit, value: ValueId(set.value as u8), to: set.to },
        Stored::TraitsSet(traits) => Fact::TraitsSet { unit, traits: Tags(traits) },
        Stored::Declared(declared) => Fact::Declared {
            faction: faction(declared.faction),
            toward: faction(declared.toward),
            stance: word("stance", &Stance::WORDS, &declared.stance)?,
        },
        Stored::MetAt(at) => Fact::Met { unit, at: Place(at) },
        Stored::AssaultBegan(assault) => Fact::AssaultBegan { unit, at: Place(assault.at), order: assault.order },
        Stored::AssaultEnded(_) => Fact::AssaultEnded { unit },
        Stored::Fought(fought) => Fact::Fought(Box::new(restore_battle(*fought)?)),
        Stored::PutOff(battle) => Fact::PutOff(restore_waiting(*battle)?.into()),
        Stored::ResumedAt(at) => Fact::Resumed { at: Place(at) },
        Stored::Settled(settled) => Fact::Settled { units: settled.units.into_iter().map(UnitId).collect() },
        Stored::Halted(_) => Fact::Halted { unit, reason, rule: rule.clone() },
        Stored::Attacked(at) => Fact::Attacked { unit, at: Place(at) },
        Stored::LossesChosen(chosen) => Fact::LossesChosen { unit, troops: chosen.troops },
        Stored::Rescouted(scouted) => Fact::Rescouted {
            unit,
            faction: faction(scouted.faction),
            sightings: sightings(scouted.sightings).to_vec(),
        },
        Stored::Looked(looked) => {
            let patches = looked.words.into_iter().zip(looked.visible).zip(looked.glimpsed);
            let patches = patches.map(|((word, visible), glimpsed)| Patch { word, visible, glimpsed });
            Fact::Looked { faction: faction(looked.faction), patches: patches.collect() }
        }
        Stored::Scouted(scouted) => {
            Fact::Scouted { faction: faction(scouted.faction), sightings: sightings(scouted.sightings) }
        }
        Stored::Tallied(tallied) => {
            Fact::Tallied { unit, tally: word("tally", &Tally::WORDS, &tallied.tally)?, more: tallied.more }
        }
        Stored::GroupedUnder(leader) => Fact::Grouped { unit, leader: Some(UnitId(leader)) },
        Stored::Ungrouped(_) => Fact::Grouped { unit, leader: None },
        Stored::CorneredToward(exit) => Fact::Cornered { unit, exit: Place(exit) },
        Stored::Reinforced(more) => Fact::Reinforced { unit, troops: troops(Some(more)) },
        Stored::Raised(new) => Fact::Raised {
            id: Id::new(&new.id),
            faction: faction(new.faction),
            at: Place(new.at),
            troops: troops(new.troops),
        },
        Stored::Abandoned(place) => Fact::Abandoned { place: Place(place) },
        Stored::FactionValueSet(set) => {
            Fact::FactionValueSet { faction: faction(set.holder), value: ValueId(set.value as u8), to: set.figure }
        }
        Stored::PlaceValueSet(set) => {
            Fact::PlaceValueSet { place: Place(set.holder), value: ValueId(set.value as u8), to: set.figure }
        }
        Stored::StandingSet(order) => Fact::StandingSet { unit, order: standing(order) },
        Stored::Shared(offer) => {
            Fact::Shared { faction: faction(offer.faction), with: faction(offer.with), shares: offer.shares }
        }
        Stored::Briefed(briefed) => {
            Fact::Briefed { faction: faction(briefed.faction), units: briefed.units.into_iter().map(UnitId).collect() }
        }
        Stored::UnitAdded(added) => Fact::UnitAdded(Box::new(restore_unit(*added))),
        Stored::Placed(placed) => Fact::Placed { unit, at: Place(placed.at), carrier: placed.carrier.map(UnitId) },
        Stored::Named(named) => Fact::Named { unit, name: named.name.map(Into::into) },
        Stored::UnitAnnotated(stored) => Fact::UnitAnnotated { unit, notes: notes(Some(stored)) },
        Stored::PlaceAnnotated(set) => Fact::PlaceAnnotated { place: Place(set.place), notes: notes(set.notes) },
        Stored::Positioned(set) => Fact::Positioned { place: Place(set.place), position: [set.x, set.y] },
        Stored::Coloured(set) => Fact::Coloured { faction: faction(set.faction), colour: colour(&set.colour) },
        Stored::ReassignedTo(to) => Fact::Reassigned { unit, faction: faction(to), id: None },
        Stored::ReassignedAs(to) => Fact::Reassigned { unit, faction: faction(to.faction), id: Some(Id::new(&to.id)) },
        Stored::Renamed(id) => Fact::Renamed { unit, id: Id::new(&id) },
        Stored::TerrainSet(set) => {
            Fact::TerrainSet { places: set.places.into_iter().map(Place).collect(), terrain: Words(set.terrain) }
        }
        Stored::BorderSet(border) => {
            let (a, b, edge) = restore_edge(border);
            Fact::BorderSet { between: [a, b], edge }
        }
        Stored::Adjoined(stored::Adjoined { a, b, adjoin }) => Fact::Adjoined { between: [Place(a), Place(b)], adjoin },
        Stored::Valued(stored::Valued { place, value }) => Fact::Valued { place: Place(place), value },
        Stored::Paid(paid) => Fact::Paid {
            faction: faction(paid.faction),
            to: faction(paid.to),
            value: ValueId(paid.value as u8),
            amount: paid.amount,
        },
        Stored::FactionNamed(named) => Fact::FactionNamed { faction: faction(named.faction), name: named.name },
        Stored::FactionRemoved(removed) => Fact::FactionRemoved { faction: faction(removed) },
        Stored::Protected(set) => Fact::Protected { faction: faction(set.faction), through: set.through },
        Stored::HeldBack(stored::HeldBack { places, is_held }) => {
            Fact::HeldBack { places: places.into_iter().map(Place).collect(), is_held }
        }
        Stored::FactionAdded(added) => Fact::FactionAdded(Box::new(restore_faction(&added)?)),
        Stored::FactionTraitsSet(set) => {
            Fact::FactionTraitsSet { faction: faction(set.faction), traits: Tags(set.traits) }
        }
        Stored::Revised(text) => Fact::Revised(revision(&text)?),
        Stored::Noted(_) => Fact::Noted { unit },
        Stored::TurnEnded(_) => Fact::TurnEnded,
    };
    Ok(Event { fact, rule, cause: reason })
}

fn revision(text: &str) -> Result<Revision, Status> {
    let rules = ruleset::read_stored(&Source::new("the revised ruleset", text));
    rules.map(|rules| Revision(rules.into())).map_err(|defects| Failure::Damaged.because(defects))
}

pub fn store_roll(Roll { purpose, subject, attempt, needed, rolled }: Roll) -> internal::Roll {
    internal::Roll { purpose: purpose.word().into(), subject: subject.into(), attempt, needed, rolled }
}
