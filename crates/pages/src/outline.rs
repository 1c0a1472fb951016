//! A report sorted for reading, the same way in text and in HTML.

use std::collections::{BTreeMap, VecDeque};

use daymarch_api::v1::{Battle, Event, EventKind, Faction, GetReportResponse, ScoutReport, Unit};
use daymarch_engine::Reason;
use rustc_hash::FxHashMap;

use crate::names::Names;
use crate::news::{is_untold, means, sentences};
use crate::phrases::{self, counted, points};
use crate::status;

pub struct Outline<'r> {
    pub report: &'r GetReportResponse,
    pub names: Names,
    pub own: Vec<&'r Unit>,
    pub foreign: Vec<&'r Unit>,
    /// The faction's own.
    pub moves: Vec<&'r Event>,
    pub battles: Vec<Fight<'r>>,
    /// Those that belong to no battle.
    pub rolls: Vec<Line<'r>>,
    /// What no other part of the report says.
    pub news: Vec<Line<'r>>,
    units: FxHashMap<&'r str, &'r Unit>,
}

pub struct Headings {
    pub orders: &'static str,
    pub units: &'static str,
    pub due: &'static str,
    pub faction: &'static str,
    pub map: &'static str,
}

/// A sentence, and the clause behind it, if any.
pub struct Line<'r> {
    pub says: String,
    pub rule: &'r str,
}

pub struct Fight<'r> {
    pub battle: &'r Battle,
    /// Its die, if the record lacks it, and what it did to the faction's units besides their losses.
    pub course: Vec<Line<'r>>,
}

/// An army, the ways that it went, and what its scouts saw.
pub struct March<'r> {
    pub army: &'r Unit,
    pub moves: Vec<&'r Event>,
    pub range: u32,
    /// A sentence for each army, or one that says that there was none.
    pub sightings: Vec<String>,
}

impl<'r> From<&'r Event> for Line<'r> {
    fn from(event: &'r Event) -> Self {
        Self { says: event.message.clone(), rule: &event.rule }
    }
}

impl<'r> Outline<'r> {
    pub fn of(report: &'r GetReportResponse) -> Self {
        let (mut own, foreign): (Vec<_>, _) = report.units.iter().partition(|unit| is_own(report, &unit.faction));
        own.sort_by_key(|unit| &unit.faction);
        let (battles, rest) = fights(&report.events);
        let mut names = Names::of(&report.factions, &report.places, &report.units);
        battles.iter().for_each(|fight| names.remember(fight.battle));
        Self {
            report,
            names,
            own,
            foreign,
            moves: report.events.iter().filter(|event| means(event).is_some()).collect(),
            battles,
            rolls: rest.iter().copied().filter(|event| event.roll.is_some()).map(Line::from).collect(),
            news: lines(rest.into_iter().filter(|event| is_untold(event))),
            units: report.units.iter().map(|unit| (unit.id.as_str(), unit)).collect(),
        }
    }

    pub fn faction(&self) -> Option<&'r Faction> {
        self.report.factions.iter().find(|faction| faction.id == self.report.faction)
    }

    /// Whether it is the game master's, to whom every faction is as its own.
    pub fn is_whole(&self) -> bool {
        self.report.faction.is_empty()
    }

    /// The reader's own factions.
    pub fn factions(&self) -> impl Iterator<Item = &'r Faction> + use<'r> {
        let report = self.report;
        report.factions.iter().filter(|faction| is_own(report, &faction.id) && !faction.removed)
    }

    /// The headings that differ between a faction's report and the game master's.
    pub fn headings(&self) -> Headings {
        match self.is_whole() {
            true => Headings {
                orders: "All orders",
                units: "All units, with their points for the next turn",
                due: "Reinforcements",
                faction: "The factions",
                map: "The map",
            },
            false => Headings {
                orders: "Your orders",
                units: "Your units, with their points for the next turn",
                due: "Your reinforcements",
                faction: "Your faction",
                map: "The map as you know it",
            },
        }
    }

    /// The warning to a faction that has lost its last base.
    pub fn alarm(&self) -> Option<String> {
        self.faction()?.turns_left.filter(|_| self.report.ending.is_none() && !self.report.out).map(status::no_base)
    }

    /// Each stance and offer of sight that is known, by the faction that made it, and each newcomer's protection.
    pub fn stances(&self) -> impl Iterator<Item = (&'r str, String)> {
        self.report.factions.iter().filter_map(|faction| {
            let stances = faction
                .stances
                .iter()
                .map(|(toward, stance)| format!("{stance} toward {}", self.names.faction(toward)));
            let offers = faction.shares.iter().map(|with| format!("offers its sight to {}", self.names.faction(with)));
            let protection = faction.protected_through.map(|last| format!("protected until turn {last} ends"));
            let said: Vec<_> = protection.into_iter().chain(stances).chain(offers).collect();
            (!said.is_empty()).then(|| (faction.id.as_str(), said.join(", ")))
        })
    }

    pub fn marches(&self) -> Vec<March<'r>> {
        let (mut moves, mut described) = (FxHashMap::<_, Vec<_>>::default(), FxHashMap::default());
        for event in &self.moves {
            moves.entry(&event.unit).or_default().push(*event);
        }
        let march = |scouts: &'r ScoutReport| {
            Some(March {
                army: self.units.get(scouts.unit.as_str())?,
                moves: moves.remove(&scouts.unit).unwrap_or_default(),
                range: scouts.range,
                sightings: self.sightings(scouts, &mut described),
            })
        };
        self.report.scouts.iter().filter_map(march).collect()
    }

    /// Many scouts see the same unit, so what is said of it before and after its distance is kept in `described`.
    fn sightings(
        &self,
        scouts: &'r ScoutReport,
        described: &mut FxHashMap<&'r str, Option<[String; 2]>>,
    ) -> Vec<String> {
        if scouts.sightings.is_empty() {
            return vec!["Scouts saw no foreign army.".into()];
        }
        let describe = |unit: &str| {
            let Unit { title, faction, at, troops, .. } = self.units.get(unit)?;
            let (faction, at, troops) = (self.names.faction(faction), self.names.place(at), phrases::troops(troops));
            Some([format!("Scouts saw {title} of {faction} at {at}, "), format!(" away, with {troops}. It ")])
        };
        let sightings = scouts.sightings.iter().filter_map(|sighting| {
            let [before, after] =
                described.entry(&sighting.unit).or_insert_with(|| describe(&sighting.unit)).as_ref()?;
            let noticed = if sighting.has_seen_us { "has seen us." } else { "has not seen us." };
            Some([before, itoa::Buffer::new().format(sighting.distance), after, noticed].concat())
        });
        sightings.collect()
    }
}

impl March<'_> {
    /// How far it went, and what it has for the next turn.
    pub fn summary(&self, names: &Names) -> String {
        let steps = self.moves.iter().map(|event| event.places.len().saturating_sub(1)).sum();
        let cost = points(self.moves.iter().filter_map(|event| event.cost).sum());
        let went = match self.moves.first().and_then(|first| first.places.first()) {
            Some(start) => {
                ["It went ", &counted(steps, "step"), " from ", names.place(start), ", at a cost of ", &cost, "."]
                    .concat()
            }
            None => "It stood still.".into(),
        };
        [&went, " It has ", &points(self.army.points.unwrap_or_default()), " points for the next turn."].concat()
    }
}

/// The factions' units that have yet to arrive, each with its turn, the earliest first.
pub fn reinforcements<'f>(factions: impl IntoIterator<Item = &'f Faction>) -> Vec<(u32, &'f Unit)> {
    let due = factions.into_iter().flat_map(|faction| &faction.reinforcements);
    let mut due: Vec<_> = due.filter_map(|due| Some((due.turn, due.unit.as_ref()?))).collect();
    due.sort_by_key(|(turn, _)| *turn);
    due
}

pub fn is_own(report: &GetReportResponse, faction: &str) -> bool {
    report.faction.is_empty() || report.faction == faction
}

fn cause(event: &Event) -> Option<Reason> {
    Reason::from_code(&event.reason)
}

/// Takes out the battles, each with what belongs to it, and gives the other events too.
fn fights(events: &[Event]) -> (Vec<Fight<'_>>, Vec<&Event>) {
    let (mut fights, mut rest) = (Vec::<Fight<'_>>::new(), Vec::new());
    // A die is told before its battle, and a unit's wounds after its latest one.
    let (mut dice, mut latest) = (BTreeMap::<&str, VecDeque<&Event>>::new(), BTreeMap::<&str, usize>::new());
    for event in events.iter().filter(|event| !event.routine) {
        let is_wound =
            matches!(event.kind(), EventKind::ValueChanged | EventKind::TraitsChanged | EventKind::Destroyed)
                && matches!(cause(event), Some(Reason::Battle | Reason::Defeat | Reason::NoRetreat));
        match (&event.battle, &event.roll, latest.get(event.unit.as_str()), event.places.first()) {
            (Some(battle), ..) => {
                let fighters = battle.attackers.iter().chain(&battle.defenders);
                latest.extend(fighters.map(|fighter| (fighter.unit.as_str(), fights.len())));
                let waiting = dice.get_mut(battle.at.as_str());
                let die = waiting.and_then(|waiting| waiting.pop_front_if(|die| die.rule == battle.rule));
                let course = die.filter(|_| battle.dice.is_empty()).into_iter().map(Line::from).collect();
                fights.push(Fight { battle, course });
            }
            (_, Some(roll), _, Some(at)) if roll.purpose == "battle" => dice.entry(at).or_default().push_back(event),
            // The record says who fell in the fighting itself.
            (_, _, Some(_), _) if event.kind() == EventKind::Destroyed && cause(event) == Some(Reason::Battle) => {}
            (_, _, Some(fight), _) if is_wound => fights[*fight].course.push(event.into()),
            _ => rest.push(event),
        }
    }
    (fights, rest)
}

fn lines<'r>(events: impl IntoIterator<Item = &'r Event>) -> Vec<Line<'r>> {
    let events: Vec<_> = events.into_iter().collect();
    let told = events.iter().zip(sentences(&events));
    told.filter_map(|(event, says)| Some(Line { says: says?, rule: &event.rule })).collect()
}
