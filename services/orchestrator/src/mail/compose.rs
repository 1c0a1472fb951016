//! Putting a queued mail into words, from the campaign as it is when the mail is sent.
//!
//! A report has no secret in it, so that it can be forwarded to an ally. Every mail that can be answered has.

use std::sync::Arc;
use std::time::Duration;

use daymarch_api::internal::queued_mail::{Answer, Kind};
use daymarch_api::internal::{Contact, Progress, QueuedMail, SeatRecord};
use daymarch_api::v1::reporting_service_client::ReportingServiceClient;
use daymarch_api::v1::{GetOrderTemplateRequest, RenderReportRequest, ReportFormat, Role, Settings};
use daymarch_api::{Failure, time};
use daymarch_chassis::grpc::{Link, or_unreachable};
use daymarch_chassis::store::{Key, Rows};
use daymarch_chassis::{Caller, Service, Target};
use daymarch_pages::names::Names;
use daymarch_pages::text::{self, quotation, sanitize};
use daymarch_pages::{correspondence, status};
use futures::TryStreamExt;
use lettre::Message;
use lettre::message::header::{ContentType, HeaderName, HeaderValue};
use lettre::message::{Attachment, Mailbox, MultiPart, SinglePart};
use tokio::time::timeout;
use tonic::{Status, Streaming};

use super::received::LETTERHEAD;
use super::requests::{self, call};
use super::{Account, subject};
use crate::auth_cache::Cached;
use crate::campaign::agenda::Agenda;
use crate::campaign::{mail, view};
use crate::contacts::{self, CONTACTS, OUTBOX};
use crate::mailboxes::Inbox;
use crate::tables::PROGRESS;
use crate::{Orchestrator, grants};

/// How long one campaign may keep the others' mail waiting: for its lock, and in all.
const SETTLING: Duration = Duration::from_secs(2);
const PATIENCE: Duration = Duration::from_secs(60);
/// Of a mail's text, and of its attachment. Together they stay below the 10 MB that mail servers commonly take.
const LARGEST_PART: usize = 3 << 20;

const HOW_TO_PLAY: &str = "\
To give orders, reply to an order form, and write them at the top, one to a line. You get a receipt.
Its subject has your secret, with which anyone can play your seat: forward reports if you like, but no other mail.

For anything else, reply to this mail, and put one of these in the subject in place of `welcome`:

  ready            end your turn, with or without orders
  wait             give orders, but do not end your turn
  amend            replace only the orders of the units that you name
  letter to blue   send your text to that faction
  link             get a link that signs a browser in
  secret           replace your secret
  stop             get no more reports, forms, reminders or letters; `start` brings them back";

struct Draft {
    subject: String,
    lines: Vec<String>,
    /// The name and the text of an attached page.
    page: Option<(String, String)>,
}

/// Nothing if the mail is no longer of use. After an error it is to be tried again.
pub async fn message(cx: &Orchestrator, account: &Account, mail: &QueuedMail) -> Result<Option<Message>, Status> {
    let busy = |_| Failure::Unavailable.because("The campaign is busy.");
    // Whoever has queued it may still have the lock, and be about to find that the campaign has ended.
    drop(timeout(SETTLING, cx.campaign_locks.lock(&mail.campaign_id)).await.map_err(busy)?);
    let is_void = |error: &Status| {
        [Failure::UnknownCampaign, Failure::UnknownTurn, Failure::UnknownFaction, Failure::UnknownLetter]
            .iter()
            .any(|one| one.is(error))
    };
    match timeout(PATIENCE, addressed(cx, account, mail)).await.map_err(busy)? {
        Ok(Some((to, draft))) => Ok(build(account, mail, &to, draft).ok()),
        Err(error) if !is_void(&error) => Err(error),
        _ => Ok(None),
    }
}

async fn addressed(cx: &Orchestrator, account: &Account, mail: &QueuedMail) -> Result<Option<(String, Draft)>, Status> {
    let cached = requests::campaign(cx, &mail.campaign_id).await?;
    let (own, owner, id) =
        (contacts::key_of(mail), contacts::key(&mail.campaign_id, &mail.contact), Key::of(&mail.campaign_id));
    let read = cx
        .store
        .read(move |rows| Ok((rows.get(&OUTBOX, &own)?, rows.get(&CONTACTS, &owner)?, rows.need(&PROGRESS, &id)?)));
    let (Some(QueuedMail { kind: Some(kind), .. }), contact, progress) = read.await? else { return Ok(None) };
    let to = match &kind {
        Kind::Confirmation(code) | Kind::Link(code) => code.address.clone(),
        Kind::Farewell(address) => address.clone(),
        _ => contact.as_ref().map(|contact| contact.address.clone()).unwrap_or_default(),
    };
    let writer =
        Writer { cx, takes_orders: account.imap.is_some(), cached, contact: contact.unwrap_or_default(), progress };
    Ok(writer.draft(kind).await?.map(|draft| (to, draft)))
}

struct Writer<'c> {
    cx: &'c Orchestrator,
    takes_orders: bool,
    cached: Arc<Cached>,
    contact: Contact,
    progress: Progress,
}

impl Writer<'_> {
    async fn draft(&self, kind: Kind) -> Result<Option<Draft>, Status> {
        let (name, agenda) =
            (&self.cached.config.name, Agenda { config: &self.cached.config, progress: &self.progress });
        let seat =
            self.cached.config.seats.iter().find(|seat| !seat.contact.is_empty() && seat.contact == self.contact.id);
        let is_wanted = |turn, seat| {
            turn == self.progress.turn
                && self.progress.questions.is_empty()
                && self.progress.draft.is_none()
                && mail::is_awaited(agenda, seat)
        };
        Ok(Some(match (kind, seat) {
            (Kind::Confirmation(asked), _) => self.confirmation(&asked.code)?,
            (Kind::Farewell(_), _) => {
                let text = format!("You have no seat in the campaign {name} any more, and your address is forgotten.");
                self.notice("you have no seat", &text)
            }
            (Kind::Link(link), Some(seat)) if self.contact.link.as_ref().is_some_and(|live| live.code == link.code) => {
                self.link(seat, &link.code)?
            }
            (Kind::Welcome(_), Some(seat)) => self.welcome(seat),
            (Kind::Report(turn), Some(seat)) => self.report(seat, turn).await?,
            (Kind::Form(turn), Some(seat)) if self.takes_orders && is_wanted(turn, seat) => {
                self.answerable(&format!("orders for turn {turn}"), self.form(seat).await?)
            }
            (Kind::Reminder(turn), Some(seat))
                if is_wanted(turn, seat) && !self.progress.attendance.contains_key(&seat.id) =>
            {
                let schedule = agenda.config.settings.as_ref().map_or("", Settings::schedule);
                let due = status::deadline(agenda.deadline().map(time::stamp), schedule).unwrap_or_default();
                let mut lines = vec![format!("# No orders have come from you for turn {turn}. Deadline: {due}")];
                if self.takes_orders {
                    lines.extend(self.form(seat).await?);
                }
                self.answerable(&format!("reminder for turn {turn}"), lines)
            }
            (Kind::Questions(turn), Some(seat)) => return Ok(self.questions(seat, turn)),
            (Kind::LetterId(id), Some(seat)) => self.letter(seat, id).await?,
            (Kind::Receipt(Answer { turn, text }) | Kind::Hint(Answer { turn, text }), Some(_)) => {
                self.answerable(&format!("receipt for turn {turn}"), text.lines().map(Into::into).collect())
            }
            (Kind::Ending(text), Some(_)) => self.notice("the campaign has ended", &sanitize(&text)),
            _ => return Ok(None),
        }))
    }

    fn notice(&self, about: &str, text: &str) -> Draft {
        let lines = text.lines().map(Into::into).collect();
        Draft { subject: format!("{}: {about}", self.cached.config.name), lines, page: None }
    }

    fn answerable(&self, request: &str, lines: Vec<String>) -> Draft {
        match self.takes_orders {
            true => Draft {
                subject: subject::write(&self.cached.config.name, &self.contact.secret, request),
                lines,
                page: None,
            },
            false => Draft { lines, ..self.notice(request, "") },
        }
    }

    /// The web client's address for a code, and the server's own.
    fn address(&self, key: &str, code: &str) -> Result<[String; 2], Status> {
        let gateway = self.cx.peers.all(Service::Gateway).pop();
        let server = gateway.ok_or_else(|| Failure::Unavailable.because("No gateway is running."))?.public_url;
        let mut fragment = url::form_urlencoded::Serializer::new(String::new());
        let fragment = fragment.append_pair("campaign", &self.cached.config.name).append_pair(key, code).finish();
        Ok([format!("{server}/#{fragment}"), server])
    }

    /// It may go to a stranger, so it has no text of the one who gave the address.
    fn confirmation(&self, code: &str) -> Result<Draft, Status> {
        let (name, [link, server]) = (&self.cached.config.name, self.address("confirm", code)?);
        let reply = if self.takes_orders { "reply with the word yes, or " } else { "" };
        let text = format!(
            "Somebody has given this address for the campaign {name}. If it was you, {reply}open this link within a day:\n\n\
             {link}\n\nOr: daymarch mail confirm {name} {code} --server {server}\n\n\
             If it was not you, do nothing. No more mail will come."
        );
        let draft = self.notice("confirm your address", &text);
        Ok(if self.takes_orders {
            Draft { subject: subject::write(name, code, "confirm your address"), ..draft }
        } else {
            draft
        })
    }

    fn link(&self, seat: &SeatRecord, code: &str) -> Result<Draft, Status> {
        let (name, id, [link, server]) = (&self.cached.config.name, &seat.id, self.address("link", code)?);
        let text = format!(
            "This link signs you in as {id}. It works once, within a day, and your old link and token stop when you use it:\n\n\
             {link}\n\nOr: daymarch mail use-link {name} {code} --server {server}\n\n\
             If you did not ask for it, do nothing. Nothing has changed."
        );
        Ok(self.notice("your new link", &text))
    }

    fn welcome(&self, seat: &SeatRecord) -> Draft {
        let (name, id) = (&self.cached.config.name, &seat.id);
        let mut lines = vec![format!(
            "This is the address of the seat {id} in {name}. If you lose your link, a new one can be sent here."
        )];
        if self.takes_orders && seat.role() == Role::Player {
            lines.extend([""].into_iter().chain(HOW_TO_PLAY.lines()).map(Into::into));
        }
        self.answerable("welcome", lines)
    }

    async fn report(&self, seat: &SeatRecord, turn: u32) -> Result<Draft, Status> {
        let (mut reporting, caller) = self.reporting(seat).await?;
        let mut render = async |format: ReportFormat| {
            let request = RenderReportRequest { turn: Some(turn), format: format.into(), ..Default::default() };
            gathered(reporting.render_report(call(&caller, request)).await, |piece| piece.lines).await
        };
        let (lines, page) = (render(ReportFormat::Text).await?, render(ReportFormat::Html).await?.join("\n"));
        let page = (page.len() <= LARGEST_PART).then(|| (format!("report-{turn}.html"), page));
        let lines = lines.iter().map(|line| sanitize(line)).collect();
        Ok(Draft { lines, page, ..self.notice(&format!("the report of turn {turn}"), "") })
    }

    /// All that it adds to the template is a comment too.
    async fn form(&self, seat: &SeatRecord) -> Result<Vec<String>, Status> {
        let (mut reporting, caller) = self.reporting(seat).await?;
        let template = reporting.get_order_template(call(&caller, GetOrderTemplateRequest::default())).await;
        let advice = [
            "# Reply, and write your orders at the top. Lines behind a > are not read.",
            "# Do not forward this mail: its subject has your secret.",
            "",
        ];
        Ok(advice.map(String::from).into_iter().chain(gathered(template, |piece| piece.lines).await?).collect())
    }

    fn questions(&self, seat: &SeatRecord, turn: u32) -> Option<Draft> {
        let open = view::questions(&self.progress, &seat.faction);
        let asked = text::questions::lines(open.iter().filter(|question| question.faction == seat.faction));
        let advice = if self.takes_orders { " Reply with a line for each: its id, and then your answer." } else { "" };
        let heading = [format!("The turn is waiting for your answers.{advice}"), String::new()];
        let lines = heading.into_iter().chain(asked.iter().map(|line| sanitize(line))).collect();
        (!asked.is_empty()).then(|| self.answerable(&format!("answers for turn {turn}"), lines))
    }

    async fn letter(&self, seat: &SeatRecord, id: u32) -> Result<Draft, Status> {
        let caller = grants::for_seat(self.cx, &self.cached, seat).await?;
        let letter = self.cx.store.read(move |rows| Inbox::open(rows, &caller)?.by_id(id)).await?;
        let quoted = quotation(&correspondence::letter(&letter, &Names::default()), &letter.text);
        let mut lines = Vec::from_iter(quoted.iter().skip(1).map(|line| sanitize(line)));
        if self.takes_orders && seat.role() == Role::Player {
            lines.extend([String::new(), "A reply to this mail goes to all of the letter's other factions.".into()]);
        }
        Ok(self.answerable(&format!("letter {id} from {}", letter.from), lines))
    }

    async fn reporting(&self, seat: &SeatRecord) -> Result<(ReportingServiceClient<Link>, Caller), Status> {
        let (_, link) = self.cx.peers.find(Target::of(Service::Reporting, &self.cached.campaign)).await?;
        Ok((ReportingServiceClient::new(link), grants::for_seat(self.cx, &self.cached, seat).await?))
    }
}

async fn gathered<M>(
    response: Result<tonic::Response<Streaming<M>>, Status>,
    lines: fn(M) -> Vec<String>,
) -> Result<Vec<String>, Status> {
    let whole = async { response?.into_inner().map_ok(lines).try_concat().await };
    whole.await.map_err(|error| or_unreachable(Service::Reporting, error))
}

fn build(
    account: &Account,
    mail: &QueuedMail,
    to: &str,
    Draft { subject, lines, page }: Draft,
) -> anyhow::Result<Message> {
    let mut text = format!("{LETTERHEAD}\n\n{}\n", lines.join("\n"));
    if text.len() > LARGEST_PART {
        text.truncate(text.floor_char_boundary(LARGEST_PART));
        text.push_str("\n\n# The rest is too long for a mail. The web client and the command line have all of it.\n");
    }
    let header = |name, value: &str| HeaderValue::new(HeaderName::new_from_ascii_str(name), value.into());
    let message = Message::builder()
        .from(Mailbox::new(Some("Daymarch".into()), account.address.clone()))
        .to(Mailbox::new(None, to.parse()?))
        .subject(subject)
        // The same at each try, so that a repeat can be told for one.
        .message_id(Some(format!("<{}.{}@{}>", mail.contact, mail.number, account.address.domain())))
        .raw_header(header("Auto-Submitted", "auto-generated"))
        .raw_header(header("X-Auto-Response-Suppress", "All"));
    Ok(match page {
        None => message.singlepart(SinglePart::plain(text))?,
        Some((name, page)) => {
            let page = Attachment::new(name).body(page, ContentType::TEXT_HTML);
            message.multipart(MultiPart::mixed().singlepart(SinglePart::plain(text)).singlepart(page))?
        }
    })
}
