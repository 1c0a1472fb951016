//! Orders by mail, and their receipt.

use daymarch_api::internal::ReceivedMail;
use daymarch_api::v1::file::Content;
use daymarch_api::v1::{File, MarkReadyRequest, Mode, Outcome, PassedOver, SubmitOrdersRequest, Verdict};
use daymarch_chassis::Caller;
use daymarch_engine::Reason;
use daymarch_formats::english::counted;
use daymarch_formats::orders::{PETITION, is_meant_as_order};
use daymarch_pages::text::{self, section};
use tonic::Status;

use super::access::{call, campaign};
use super::is_passing;
use crate::commands::{self, mark_ready, submit_orders};
use crate::{Orchestrator, queries};

/// Gives the receipt's lines, and whether the mail had nothing that a machine's reply would not have.
pub async fn take(
    cx: &Orchestrator,
    caller: &Caller,
    mail: &ReceivedMail,
    turn: u32,
    amend: bool,
    ready: Option<bool>,
) -> Result<(Vec<String>, bool), Status> {
    let file = Some(File { name: "mail".into(), content: Some(Content::Data(mail.data.to_vec())) });
    let request = SubmitOrdersRequest { request_id: mail.digest.clone(), turn, file, amend, ..Default::default() };
    let mut taken = submit_orders::handle(cx, call(caller, request)).await?;
    let is_idle = ready.is_none() && taken.orders.iter().all(|one| one.reason == Reason::Unreadable.code());

    // An attachment has no text. Greetings and headers would bury what matters.
    let lines = taken.passed_over.len();
    taken.passed_over.retain(|one| one.text.is_empty() || is_meant_as_order(&one.text));
    let chatter = lines - taken.passed_over.len();
    let is_petition = |one: &Verdict| one.text.split(' ').next() == Some(PETITION);
    let is_complete = !taken.orders.iter().all(is_petition)
        && taken.orders.iter().all(|one| one.outcome() != Outcome::Refused)
        && taken.passed_over.iter().all(|one| one.text.is_empty());

    // The lines of a mail as it travels are not those that its writer saw. As comments, they can be quoted back.
    for Verdict { file, line, text, .. } in taken.orders.iter_mut().chain(&mut taken.dropped) {
        (*file, *line, *text) = (String::new(), 0, format!("# {text}"));
    }
    for PassedOver { file, line, text, .. } in &mut taken.passed_over {
        (*file, *line, *text) = (String::new(), 0, format!("# {text}"));
    }
    let mut lines = text::submitted(&taken);
    if taken.orders.is_empty() {
        lines[0] = format!("Turn {}: no order was found in this mail.", taken.turn);
    }
    if chatter > 0 {
        lines.extend([String::new(), format!("Passed over, as no orders: {}.", counted(chatter as u64, "other line"))]);
    }
    if campaign(cx, &caller.campaign()?.id).await?.config.mode() == Mode::Sealed {
        lines.extend(on_file(cx, caller, taken.turn).await?);
    }

    lines.push(String::new());
    lines.push(if ready.unwrap_or(is_complete) {
        let request = MarkReadyRequest { request_id: mail.digest.clone(), turn: taken.turn, ..Default::default() };
        match commands::handle(cx, call(caller, request), mark_ready::handle).await {
            Ok(_) => "You are marked as ready.".into(),
            Err(error) if is_passing(&error) => return Err(error),
            Err(error) => format!("You could not be marked as ready. {}", error.message()),
        }
    } else {
        "This mail does not mark you as ready. For that, reply with the one word `ready`.".into()
    });
    Ok((lines, is_idle))
}

async fn on_file(cx: &Orchestrator, caller: &Caller, turn: u32) -> Result<Vec<String>, Status> {
    let listed = cx.read_for(caller.clone(), queries::list_orders).await?;
    let stands = |one: &&Verdict| listed.turn == turn && one.seat == caller.0.seat && one.outcome() != Outcome::Refused;
    let standing = listed.orders.iter().filter(stands).map(|one| format!("  # {}", one.text));
    let mut lines = section("All your orders for this turn, as they now stand", standing.collect());
    let advice =
        "A reply to this receipt changes the orders of the units that it names. A reply to the form replaces all.";
    lines.extend([String::new(), advice.into()]);
    Ok(lines)
}
