//! Serving reports and order templates.

use daymarch_api::Failure;
use daymarch_api::v1::{GetOrderTemplateResponse, GetReportResponse, RenderReportResponse, ReportFormat};
use daymarch_chassis::Caller;
use daymarch_chassis::grpc::{Streamed, in_pieces};
use daymarch_engine::Lens;
use daymarch_formats::picture::Picture;
use daymarch_pages::template::template;
use daymarch_pages::{html, text};
use daymarch_worker::CallerExt;
use tonic::Status;

use crate::compile::{Compiler, Extras};
use crate::feeds::{Feed, end_of};
use crate::{Reports, drawing, whole_turn};

pub async fn get(service: &Reports, caller: Caller, turn: Option<u32>, whole_map: bool) -> Streamed<GetReportResponse> {
    with_report(service, caller, turn, Extras { details: true, whole_map }, false, |report, _, _| in_pieces(report))
        .await
}

pub async fn render(
    service: &Reports,
    caller: Caller,
    turn: Option<u32>,
    format: i32,
) -> Streamed<RenderReportResponse> {
    let unknown = |_| Failure::BadRequest.because("A report's format is REPORT_FORMAT_TEXT or REPORT_FORMAT_HTML.");
    let format = ReportFormat::try_from(format).map_err(unknown)?;
    let is_html = format == ReportFormat::Html;
    let extras = Extras { details: is_html, whole_map: false };
    let document = with_report(service, caller, turn, extras, is_html, move |report, lens, picture| {
        // An ending is final, and reveals the seed, so the fog has nothing left to keep.
        let unveiled = report.ending.is_some().then(|| lens.unveiled());
        let lines = match format {
            ReportFormat::Unspecified | ReportFormat::Text => {
                let mut lines = text::report(&report);
                lines.extend(unveiled.into_iter().flat_map(text::final_map));
                lines
            }
            ReportFormat::Html => html::report(&report, unveiled.unwrap_or(lens), picture)
                .map_err(|error| Failure::Internal.because(error))?,
        };
        in_pieces(RenderReportResponse { lines })
    });
    document.await
}

/// Of the world as it is now, which in a live game may be later than the last report.
pub async fn order_template(service: &Reports, caller: Caller) -> Streamed<GetOrderTemplateResponse> {
    let world = service.replica.world_of(&caller).await?;
    let status = service.contexts.ask(&caller, None).await?.status.unwrap_or_default();
    let lines = move |caller: Caller| Ok(template(caller.lens(&world)?, &status, |unit| caller.commands(unit)));
    in_pieces(GetOrderTemplateResponse { lines: service.replica.query(caller, lines).await? })
}

/// Compiles a turn's report, or with none the latest, and hands it over with the lens that it was made through.
async fn with_report<T: Send + 'static>(
    service: &Reports,
    caller: Caller,
    turn: Option<u32>,
    extras: Extras,
    with_picture: bool,
    answer: impl FnOnce(GetReportResponse, Lens<'_>, Option<&Picture>) -> Result<T, Status> + Send + 'static,
) -> Result<T, Status> {
    let (campaign, latest) = (caller.campaign()?.clone(), caller.0.turn - 1);
    let opening = caller.0.opening_turn;
    let turn = turn.map_or(latest, |turn| if turn == 0 { opening } else { turn });
    if turn < opening {
        return Err(Failure::UnknownTurn.because(format_args!(
            "The campaign began with turn {}: the earliest report is {opening}, of its start.",
            opening + 1
        )));
    }
    if turn > latest {
        return Err(
            Failure::UnknownTurn.because(format_args!("Turn {turn} has not ended: the latest report is {latest}."))
        );
    }
    let (id, feed) = (campaign.id.clone(), Feed::new(&campaign.id, &caller.0.faction));
    let read = service.replica.read_model(&campaign, caller.0.head, move |rows, _| {
        let end = |turn| if turn <= opening { Ok(0) } else { end_of(rows, &id, turn) };
        Ok((end(turn.saturating_sub(1))?, end(turn)?, feed.turn(rows, turn)?))
    });
    let (start, end, items) = read.await?;
    let whole = match caller.faction() {
        Some(_) => None,
        None => {
            Some((service.replica.past(&campaign, start).await?, service.replica.entries(&campaign, start, end).await?))
        }
    };
    let mut world = service.replica.past(&campaign, end).await?;
    // A faction that has joined since starts from the world as it finds it.
    if caller.lens(&world).is_err() {
        if turn != latest {
            return Err(Failure::UnknownTurn.because(format_args!("The faction joined after turn {turn}.")));
        }
        world = service.replica.world_of(&caller).await?;
    }
    let context = service.contexts.ask_for(&caller, Some(turn), with_picture).await?;
    let compiled = service.replica.query(caller, move |caller| {
        let lens = caller.lens(&world)?;
        let mut compiler = Compiler::new(lens, extras);
        match whole {
            None => items.for_each(|item| compiler.add(item))?,
            Some((before, entries)) => whole_turn::news(&before, &entries, |item| compiler.add(item))?,
        }
        let picture = drawing::picture(&context.picture)?;
        answer(compiler.finish(lens.rules(), context), lens, picture.as_ref())
    });
    compiled.await
}
