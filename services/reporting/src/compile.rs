//! A report: what a faction knew at the end of a turn, and that turn's part of its feed.

use std::collections::BTreeSet;

use daymarch_api::internal::ReportContextReply;
use daymarch_api::v1::feed_item::News;
use daymarch_api::v1::{CampaignStatus, Clause, EventKind, FeedItem, GetReportResponse, ScoutReport, Sighting};
use daymarch_convert::shown;

use daymarch_engine::mechanics::defeat::is_out;
use daymarch_engine::mechanics::scouting::Scouting;
use daymarch_engine::{Lens, Ruleset};
use daymarch_formats::rulebook;

/// `lens` is on the world as the turn left it.
pub fn report(lens: Lens<'_>, items: Vec<FeedItem>, context: ReportContextReply) -> GetReportResponse {
    with_context(known(lens, items), context)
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

fn known(lens: Lens<'_>, items: Vec<FeedItem>) -> GetReportResponse {
    let mut report = GetReportResponse {
        turn: lens.world().turn() - 1,
        seasons: shown::tags(lens.rules(), lens.world().seasons()),
        out: lens.faction().is_some_and(|faction| is_out(lens.world(), faction)),
        budget: lens.faction().and_then(|faction| shown::budget(lens, faction)),
        feed_number: items.last().map_or(0, |item| item.number),
        units: shown::units(lens),
        scouts: scouts(lens).unwrap_or_default(),
        board: Some(shown::board(lens.board())),
        terrain: shown::terrain(lens.rules()),
        places: lens.known_places().map(|place| shown::place(lens, place)).collect(),
        factions: shown::factions(lens),
        ..GetReportResponse::default()
    };
    for news in items.into_iter().filter_map(|item| item.news) {
        match news {
            News::Order(verdict) => report.orders.push(verdict),
            News::Event(event) if event.kind() == EventKind::TurnEnded => {}
            News::Event(event) => report.events.push(event),
        }
    }
    report.clauses = cited(&report, lens.rules());
    report
}

/// In the rulebook's sequence.
fn cited(report: &GetReportResponse, rules: &Ruleset) -> Vec<Clause> {
    let verdicts = report.orders.iter().map(|verdict| verdict.rule.as_str());
    let events = report.events.iter().map(|event| event.rule.as_str());
    let battles = report.events.iter().flat_map(|event| &event.battle);
    let fighters = battles.flat_map(|battle| battle.attackers.iter().chain(&battle.defenders));
    let modifiers = fighters.flat_map(|fighter| &fighter.modifiers).map(|modifier| modifier.rule.as_str());
    let ids: BTreeSet<_> = verdicts.chain(events).chain(modifiers).collect();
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
            unit: id.to_string(),
            distance,
            has_seen_us,
        });
        ScoutReport { unit: own.id.to_string(), range, sightings: sightings.collect() }
    });
    Some(reports.collect())
}
