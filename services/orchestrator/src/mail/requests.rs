//! Doing what a mail with a seat's secret asks, through the same commands as a call with its token.
//!
//! The mail's digest is each command's request id, so a mail that is taken up again after a crash counts once.

use daymarch_api::internal::queued_mail::{Answer, Kind};
use daymarch_api::internal::{Contact, ReceivedMail};
use daymarch_api::v1::*;
use daymarch_api::{Failure, time};
use daymarch_chassis::store::{Key, Rows};
use daymarch_chassis::{Caller, blocking};
use daymarch_formats::Source;
use daymarch_formats::answers::AnswerFile;
use daymarch_formats::english::listed;
use daymarch_pages::text::{quotation, sanitize};
use tonic::Status;

use super::access::{call, campaign, change};
use super::subject::{self, Request};
use super::{is_passing, orders, received};
use crate::auth_cache::Cached;
use crate::campaign::mail::{self, MailEvent};
use crate::campaign::roster::is_first;
use crate::commands::{self, answer_question, letters};
use crate::contacts::SEEN;
use crate::error::Error;
use crate::{Orchestrator, grants};

pub const LARGEST_MIB: u32 = 4;
/// Of a receipt, and of the questions that one mail answers.
const MOST_LINES: usize = 5000;
const MOST_ANSWERS: usize = 100;

/// What came of a mail.
#[derive(Default)]
struct Done {
    /// Its receipt. With no lines, the `events` send what it asked for.
    lines: Vec<String>,
    events: Vec<MailEvent>,
    /// Whether it had nothing in it that a machine's reply would not have.
    is_idle: bool,
}

impl Done {
    fn saying(lines: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { lines: lines.into_iter().map(Into::into).collect(), ..Self::default() }
    }
}

/// Fails only if the mail must be tried again.
pub async fn carry_out(cx: &Orchestrator, contact: &Contact, mail: ReceivedMail) -> Result<(), Status> {
    let (cached, key) = (campaign(cx, &contact.campaign_id).await?, Key::of(&contact.campaign_id).text(&mail.digest));
    let seat = cached.config.seats.iter().find(|seat| seat.contact == contact.id);
    let (Some(seat), None) = (seat, cx.store.read(move |rows| rows.get(&SEEN, &key)).await?) else { return Ok(()) };
    let caller = grants::for_seat(cx, &cached, seat).await?;
    let Done { mut lines, mut events, is_idle } = match obey(cx, &caller, contact, &mail).await {
        Ok(done) => done,
        // The token has just been renewed, and the next try will be its new holder's.
        Err(error) if is_passing(&error) || Failure::BadToken.is(&error) => return Err(error),
        Err(error) => {
            Done { is_idle: true, ..Done::saying([format!("Refused. {}", error.message()), advice(&cached, &error)]) }
        }
    };
    if lines.len() > MOST_LINES {
        lines.splice(MOST_LINES.., ["The rest is left out of this receipt.".into()]);
    }
    if !lines.is_empty() {
        let answer =
            Answer { turn: caller.0.turn, text: Vec::from_iter(lines.iter().map(|line| sanitize(line))).join("\n") };
        // Only a receipt for a reply to a receipt can keep a loop going.
        let may_loop = is_idle && mail.request.starts_with("receipt");
        events.push(MailEvent::Send(if may_loop { Kind::Hint(answer) } else { Kind::Receipt(answer) }));
    }
    change(cx, contact, Some(mail.digest), events).await
}

/// What the sender of a mail that was refused can do next.
fn advice(campaign: &Cached, error: &Status) -> String {
    if Failure::WrongTurn.is(error) {
        "To give orders for the turn that is open, reply to its form.".into()
    } else if Failure::TurnWaiting.is(error) || Failure::BadAnswer.is(error) {
        "To answer a question, reply to the mail that asks it.".into()
    } else if Failure::UnknownFaction.is(error) {
        let seats = campaign.config.seats.iter().filter(|seat| is_first(seat));
        format!("A letter goes to factions by their ids: {}.", listed(seats.map(|seat| &seat.faction)))
    } else {
        String::new()
    }
}

async fn obey(cx: &Orchestrator, caller: &Caller, contact: &Contact, mail: &ReceivedMail) -> Result<Done, Status> {
    let causing = |events: &[MailEvent], done| Ok(Done { events: events.into(), ..done });
    let mut request = Request::of(&mail.request);
    if matches!(request, Request::Orders { .. }) {
        let word = received::own_text(mail).await.unwrap_or_default().trim_end_matches(['.', '!']).to_lowercase();
        if subject::WORDS.contains(&word.as_str()) {
            request = Request::of(format!("{} {word}", mail.request).trim());
        }
    }
    match request {
        Request::Help => causing(&[MailEvent::Send(Kind::Welcome(true))], Done::default()),
        Request::Unknown(word) => Err(Error::UnknownRequest { word }.into()),
        Request::Link => causing(&[MailEvent::NewLink], Done::default()),
        Request::NewSecret => causing(&mail::new_secret(caller.0.turn), Done::default()),
        Request::OnlyLinks(true) => {
            let stopped = "No more reports, forms, reminders or letters will come. To have them again, send `start`.";
            causing(&[MailEvent::OnlyLinks(true)], Done::saying([stopped]))
        }
        Request::OnlyLinks(false) => {
            causing(&[&[MailEvent::OnlyLinks(false)][..], &mail::welcome(caller.0.turn)].concat(), Done::default())
        }
        _ if caller.0.role() != Role::Player => Err(Error::NotAPlayer.into()),
        _ if mail.data.is_empty() => Err(Error::MailTooLarge { most: LARGEST_MIB }.into()),
        Request::Orders { turn: 0, .. } if mail.arrived.map(time::instant) < contact.turn_began.map(time::instant) => {
            Err(Error::MailTooLate { open: caller.0.turn }.into())
        }
        Request::Orders { turn, amend, ready } => {
            let (lines, is_idle) = orders::take(cx, caller, mail, turn, amend, ready).await?;
            Ok(Done { is_idle, ..Done::saying(lines) })
        }
        Request::Answers => answers(cx, caller, mail).await,
        Request::Letter { to, reply_to } => letter(cx, caller, mail, to, reply_to).await,
    }
}

async fn answers(cx: &Orchestrator, caller: &Caller, mail: &ReceivedMail) -> Result<Done, Status> {
    let data = mail.data.clone();
    let read = blocking(move || Ok(AnswerFile::read(&Source::decode("mail", &data)))).await?;
    let given = read.map_err(|defects| Failure::BadAnswer.because(defects))?.given();
    let mut lines = Vec::new();
    for (question, answer) in given.into_iter().take(MOST_ANSWERS) {
        lines.push(format!("  {question} {answer}"));
        let request_id = format!("{}/{}", mail.digest, lines.len());
        let request = AnswerQuestionRequest { request_id, question, answer, ..Default::default() };
        lines.push(match commands::handle(cx, call(caller, request), answer_question::handle).await {
            Ok(_) => "      taken".into(),
            Err(error) if is_passing(&error) => return Err(error),
            Err(error) => format!("      refused: {}", error.message()),
        });
    }
    match lines.is_empty() {
        true => Err(Failure::BadAnswer.because("No answer was found. Write a question's id, and then your answer.")),
        false => Ok(Done::saying(lines)),
    }
}

async fn letter(
    cx: &Orchestrator,
    caller: &Caller,
    mail: &ReceivedMail,
    to: Vec<String>,
    reply_to: u32,
) -> Result<Done, Status> {
    let text = received::own_text(mail).await?;
    let request = SendLetterRequest { request_id: mail.digest.clone(), to, text, reply_to, ..Default::default() };
    let SendLetterResponse { letter, mailbox } = commands::handle(cx, call(caller, request), letters::send).await?;
    let (Letter { to, text, .. }, readers) = (letter.unwrap_or_default(), mailbox.unwrap_or_default().readers);
    let sent = quotation(&format!("Your letter is on its way to {}:", listed(to)), &text);
    Ok(Done::saying(sent.into_iter().skip(1).chain([String::new(), readers])))
}
