//! A report: what a faction knew at the end of a turn, and that turn's part of its feed.

use std::collections::BTreeSet;

use daymarch_api::internal::{BriefReply, BriefRequest};
use daymarch_api::v1::feed_item::News;
use daymarch_api::v1::{
    CampaignStatus, Clause, EventKind, FeedItem, GetOrderTemplateResponse, GetReportResponse, RenderReportResponse,
    ReportFormat, ScoutReport, Sighting,
};
use daymarch_api::{Failure, shown};
use daymarch_chassis::grpc::{Caller, Pieces, in_pieces};
use daymarch_chassis::{Patience, Target};
use daymarch_engine::{Lens, Ruleset};
use daymarch_formats::rulebook;
use daymarch_pages::template::template;
use daymarch_pages::{html, text};
use tonic::{Response, Status};

use crate::feeds::{Feed, end_of};
use crate::grpc::Reports;

type Answer<M> = Result<Response<Pieces<M>>, Status>;

pub async fn get(service: &Reports, caller: Caller, turn: Option<u32>) -> Answer<GetReportResponse> {
    with_report(service, caller, turn, |report, _| in_pieces(report)).await
}

pub async fn render(service: &Reports, caller: Caller, turn: Option<u32>, format: i32) -> Answer<RenderReportResponse> {
    let unknown = |_| Failure::BadRequest.because("A report's format is REPORT_FORMAT_TEXT or REPORT_FORMAT_HTML.");
    let format = ReportFormat::try_from(format).map_err(unknown)?;
    let document = with_report(service, caller, turn, move |report, lens| {
        let lines = match format {
            ReportFormat::Unspecified | ReportFormat::Text => text::report(&report),
            ReportFormat::Html => html::report(&report, lens).map_err(|error| Failure::Internal.because(error))?,
        };
        in_pieces(RenderReportResponse { lines })
    });
    document.await
}

/// Of the world as it is now, which in a live game may be later than the last report.
pub async fn order_template(service: &Reports, caller: Caller) -> Answer<GetOrderTemplateResponse> {
    let world = service.replica.world_of(&caller).await?;
    let status = brief(service, &caller, None).await?.status.unwrap_or_default();
    let lines = move |caller: Caller| Ok(template(caller.lens(&world)?, &status, |unit| caller.commands(unit)));
    in_pieces(GetOrderTemplateResponse { lines: service.replica.query(caller, lines).await? })
}

async fn brief(service: &Reports, caller: &Caller, turn: Option<u32>) -> Result<BriefReply, Status> {
    let request = BriefRequest { grant: Some(caller.0.clone()), turn };
    service.courier.call(Target::orchestrator_of(caller.campaign()?), request, Patience::Limited).await
}

/// Compiles a turn's report, or with none the latest, and hands it over with the lens that it was made through.
async fn with_report<T: Send + 'static>(
    service: &Reports,
    caller: Caller,
    turn: Option<u32>,
    answer: impl FnOnce(GetReportResponse, Lens<'_>) -> Result<T, Status> + Send + 'static,
) -> Result<T, Status> {
    let (campaign, latest) = (caller.campaign()?.clone(), caller.0.turn - 1);
    let turn = turn.unwrap_or(latest);
    if turn > latest {
        return Err(
            Failure::UnknownTurn.because(format_args!("Turn {turn} has not ended: the latest report is {latest}."))
        );
    }
    let (id, feed) = (campaign.id.clone(), Feed::new(&campaign.id, &caller.0.faction));
    let (end, items) = service
        .replica
        .read_ledger(&campaign, caller.0.head, move |rows, _| Ok((end_of(rows, &id, turn)?, feed.turn(rows, turn)?)))
        .await?;
    let mut world = service.replica.past(&campaign, end).await?;
    // A faction that has joined since starts from the world as it finds it.
    if caller.lens(&world).is_err() {
        if turn != latest {
            return Err(Failure::UnknownTurn.because(format_args!("The faction joined after turn {turn}.")));
        }
        world = service.replica.world_of(&caller).await?;
    }
    let brief = brief(service, &caller, Some(turn)).await?;
    let compiled = service.replica.query(caller, move |caller| {
        let lens = caller.lens(&world)?;
        answer(briefed(compile(lens, items), brief), lens)
    });
    compiled.await
}

/// Adds what the orchestrator knows. What is so only now has no place in an older report.
fn briefed(
    report: GetReportResponse,
    BriefReply { status, questions, messages, revised, .. }: BriefReply,
) -> GetReportResponse {
    let CampaignStatus { name, faction, turn, deadline, settings, ending, .. } = status.unwrap_or_default();
    let report = GetReportResponse { campaign: name, faction, revised, messages, ..report };
    if report.turn + 1 != turn {
        return report;
    }
    let schedule = settings.and_then(|settings| settings.schedule).unwrap_or_default();
    GetReportResponse { deadline, schedule, questions, ending, ..report }
}

/// `lens` is on the world as the turn left it.
fn compile(lens: Lens<'_>, items: Vec<FeedItem>) -> GetReportResponse {
    let mut report = GetReportResponse {
        turn: lens.world().turn() - 1,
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
    let ids: BTreeSet<_> = verdicts.chain(report.events.iter().map(|event| event.rule.as_str())).collect();
    let clauses = rulebook::clauses(rules).into_iter().filter(|clause| ids.contains(clause.id.as_str()));
    clauses.map(shown::clause).collect()
}

fn scouts(lens: Lens<'_>) -> Option<Vec<ScoutReport>> {
    let (world, faction, range) = (lens.world(), lens.faction()?, lens.rules().mechanics.scouting.as_ref()?.range());
    let reports = world.by_id(world.units_of(faction)).into_iter().map(|observer| {
        let own = world.unit(observer);
        let seen = world
            .knowledge(faction)
            .sightings_by(observer)
            .iter()
            .map(|seen| (world.unit(seen.target), seen.seen_back));
        let mut seen: Vec<_> =
            seen.map(|(unit, back)| (world.board().distance(own.at, unit.at), &unit.id, back)).collect();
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
