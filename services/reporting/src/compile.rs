//! A report: what a faction knew at the end of a turn, and that turn's part of its feed.

use std::collections::BTreeSet;

use daymarch_api::internal::ReportContextReply;
use daymarch_api::v1::feed_item::News;
use daymarch_api::v1::{CampaignStatus, Clause, EventKind, FeedItem, GetReportResponse, ScoutReport, Sighting};
use daymarch_convert::shown;

use daymarch_engine::mechanics::defeat::is_out;
use daymarch_engine::mechanics::scouting::Scouting;
use daymarch_engine::state::PlaceSet;
use daymarch_engine::{Lens, Ruleset};
use daymarch_formats::rulebook;

/// A grid that everyone knows is listed whole up to this many places, which covers any that the text can print.
const MOST_CHARTED: usize = 96 * 96;

/// What a report has besides what every form of it shows.
#[derive(Clone, Copy, Default)]
pub struct Extras {
    /// The events that are mere bookkeeping, and the text of the clauses.
    pub details: bool,
    /// Every place, even of a large map that everyone knows.
    pub whole_map: bool,
}

/// A report that is taking in its turn's news.
pub struct Compiler {
    report: GetReportResponse,
    extras: Extras,
}

impl Compiler {
    /// `lens` is on the world as the turn left it.
    pub fn new(lens: Lens<'_>, extras: Extras) -> Self {
        Self { report: known(lens, extras.whole_map), extras }
    }

    #[inline]
    pub fn add(&mut self, FeedItem { number, news }: FeedItem) {
        self.report.feed_number = number;
        match news {
            Some(News::Order(verdict)) => self.report.orders.push(verdict),
            Some(News::Event(event))
                if event.kind() != EventKind::TurnEnded && (self.extras.details || !event.routine) =>
            {
                self.report.events.push(event);
            }
            _ => {}
        }
    }

    pub fn finish(mut self, rules: &Ruleset, context: ReportContextReply) -> GetReportResponse {
        if self.extras.details {
            self.report.clauses = cited(&self.report, rules);
        }
        with_context(self.report, context)
    }
}

/// Adds what the orchestrator knows. What is so only now has no place in an older report.
fn with_context(
    report: GetReportResponse,
    ReportContextReply { status, questions, messages, revised, letters, has_more_letters, .. }: ReportContextReply,
) -> GetReportResponse {
    let mut status = status.unwrap_or_default();
    let CampaignStatus { name, faction, turn, first_turn, deadline, settings, ending, notes, .. } = status;
    let mut report =
        GetReportResponse { campaign: name, faction, revised, messages, letters, has_more_letters, ..report };
    report.opening = report.turn + 1 == first_turn;
    if report.opening {
        report.faction_briefing = status.faction_briefings.remove(&report.faction).unwrap_or_default();
        (report.briefing, report.ways_to_win) = (status.briefing, status.ways_to_win);
    }
    if report.turn + 1 != turn {
        return report;
    }
    let schedule = settings.and_then(|settings| settings.schedule).unwrap_or_default();
    GetReportResponse { deadline, schedule, questions, ending, notes, ..report }
}

fn known(lens: Lens<'_>, whole_map: bool) -> GetReportResponse {
    let own_part = if whole_map { None } else { part_of_chart(lens) };
    let places = own_part.as_ref().map_or_else(|| lens.known_places(), |part| Box::new(part.iter()));
    GetReportResponse {
        turn: lens.world().turn() - 1,
        seasons: shown::tags(lens.rules(), lens.world().seasons()),
        out: lens.faction().is_some_and(|faction| is_out(lens.world(), faction)),
        budget: lens.faction().and_then(|faction| shown::budget(lens, faction)),
        units: shown::units(lens),
        scouts: scouts(lens).unwrap_or_default(),
        board: Some(shown::board(lens.board())),
        terrain: shown::terrain(lens.rules()),
        places: places.map(|place| shown::place(lens, place)).collect(),
        partial_map: own_part.is_some(),
        factions: shown::factions(lens),
        ..GetReportResponse::default()
    }
}

/// The places that concern a faction, if the map is a large one that it knows without having seen it.
fn part_of_chart(lens: Lens<'_>) -> Option<PlaceSet> {
    let (world, faction) = (lens.world(), lens.faction()?);
    lens.board().grid().filter(|grid| grid.cells() > MOST_CHARTED && world.has_fog() && world.is_map_known())?;
    let (range, mut part) = (lens.rules().get::<Scouting>().map_or(0, Scouting::range), PlaceSet::default());
    let units = lens.units().into_iter().map(|unit| world.unit(unit));
    let around = units.flat_map(|unit| lens.board().disc(unit.at, if unit.faction == faction { range } else { 0 }));
    lens.explored_places().chain(around.map(|(place, _)| place)).for_each(|place| part.insert(place));
    Some(part)
}

/// In the rulebook's sequence.
fn cited(report: &GetReportResponse, rules: &Ruleset) -> Vec<Clause> {
    let verdicts = report.orders.iter().map(|verdict| verdict.rule.as_str());
    let events = report.events.iter().map(|event| event.rule.as_str());
    let battles = report.events.iter().flat_map(|event| &event.battle);
    let fighters = battles.flat_map(|battle| battle.attackers.iter().chain(&battle.defenders));
    let modifiers = fighters.flat_map(|fighter| &fighter.modifiers).map(|modifier| modifier.rule.as_str());
    let mut ids = BTreeSet::new();
    ids.extend(verdicts.chain(events).chain(modifiers).filter(|rule| !rule.is_empty()));
    let clauses = rulebook::clauses(rules).into_iter().filter(|clause| ids.contains(clause.id.as_str()));
    clauses.map(shown::clause).collect()
}

fn scouts(lens: Lens<'_>) -> Option<Vec<ScoutReport>> {
    let (world, faction, range) = (lens.world(), lens.faction()?, lens.rules().get::<Scouting>()?.range());
    let reports = world.by_id(world.units_of(faction)).into_iter().map(|observer| {
        let own = world.unit(observer);
        let seen = world.knowledge(faction).sightings_by(observer).iter().map(|seen| {
            (world.board().distance(own.at, world.unit(seen.target).at), lens.id(seen.target), seen.seen_back)
        });
        let mut seen: Vec<_> = seen.collect();
        seen.sort();
        let sightings = seen.into_iter().map(|(distance, id, has_seen_us)| Sighting {
            unit: id.as_str().into(),
            distance,
            has_seen_us,
        });
        ScoutReport { unit: own.id.as_str().into(), range, sightings: sightings.collect() }
    });
    Some(reports.collect())
}
