//! What each kind of mail says.
//!
//! A report has no secret in it, so that it can be forwarded to an ally. Every mail that can be answered has.

use std::sync::Arc;

use daymarch_api::internal::queued_mail::{Answer, Kind};
use daymarch_api::internal::{Contact, Progress, SeatRecord};
use daymarch_api::v1::reporting_service_client::ReportingServiceClient;
use daymarch_api::v1::{Fallback, GetOrderTemplateRequest, RenderReportRequest, ReportFormat, Role, Settings};
use daymarch_api::{Failure, time};
use daymarch_chassis::grpc::{Link, or_unreachable};
use daymarch_chassis::{Caller, Service, Target};
use daymarch_formats::english::counted;
use daymarch_pages::names::Names;
use daymarch_pages::template::for_mail;
use daymarch_pages::text::{self, quotation, sanitize};
use daymarch_pages::{correspondence, status};
use futures::TryStreamExt;
use tonic::{Status, Streaming};

use super::access::call;
use super::subject;
use crate::auth_cache::Cached;
use crate::campaign::agenda::Agenda;
use crate::campaign::settings::EffectiveSettings;
use crate::campaign::{mail, view};
use crate::mailboxes::Inbox;
use crate::{Orchestrator, grants};

const HOW_TO_PLAY: &str = "\
To give orders, reply to an order form, and write them at the top, one to a line. You get a receipt.
Its subject has your secret, with which anyone can play your seat: forward reports if you like, but no other mail.

For anything else, reply to this mail, and put one of these in the subject in place of `welcome`:

  ready            end your turn, with or without orders
  wait             give orders, but do not end your turn
  amend            replace only the orders of the units that you name
  letter to blue   send your text to the faction with that id
  link             get a link that signs a browser in
  secret           replace your secret
  stop             get no more reports, forms, reminders or letters; `start` brings them back";

pub struct Draft {
    pub subject: String,
    pub lines: Vec<String>,
    /// The name and the text of an attached page.
    pub page: Option<(String, String)>,
}

pub struct Writer<'c> {
    pub cx: &'c Orchestrator,
    pub takes_orders: bool,
    pub cached: Arc<Cached>,
    pub contact: Contact,
    pub progress: Progress,
}

impl Writer<'_> {
    /// Nothing if it is no longer of use.
    pub async fn draft(&self, kind: Kind) -> Result<Option<Draft>, Status> {
        let agenda = Agenda { config: &self.cached.config, progress: &self.progress };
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
            (Kind::Farewell(_), _) => self.farewell()?,
            (Kind::Link(link), Some(seat)) if self.contact.link.as_ref().is_some_and(|live| live.code == link.code) => {
                self.link(seat, &link.code)?
            }
            (Kind::Welcome(_), Some(seat)) => self.welcome(seat)?,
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
                if self.cx.mail.is_away(&self.cx.bus).await {
                    lines.push(
                        "# The server's mail is out of order, so yours may be waiting. A browser still works.".into(),
                    );
                }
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

    /// Where players reach the gateway.
    fn server(&self) -> Result<String, Status> {
        let gateway = self.cx.peers.all(Service::Gateway).pop();
        Ok(gateway.ok_or_else(|| Failure::Unavailable.because("No gateway is running."))?.public_url)
    }

    /// A page of the web client.
    fn link_to(&self, page: &[(&str, &str)]) -> Result<String, Status> {
        let fragment = url::form_urlencoded::Serializer::new(String::new()).extend_pairs(page).finish();
        Ok(format!("{}/#{fragment}", self.server()?))
    }

    /// It may go to a stranger, so it has no text of the one who gave the address.
    fn confirmation(&self, code: &str) -> Result<Draft, Status> {
        let (name, server) = (&self.cached.config.name, self.server()?);
        let link = self.link_to(&[("campaign", name), ("confirm", code)])?;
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
        let (name, id, server) = (&self.cached.config.name, &seat.id, self.server()?);
        let link = self.link_to(&[("campaign", name), ("link", code)])?;
        let text = format!(
            "This link signs you in as {id}. It works once, within a day, and your old link and token stop when you use it:\n\n\
             {link}\n\nOr: daymarch mail use-link {name} {code} --server {server}\n\n\
             If you did not ask for it, do nothing. Nothing has changed."
        );
        Ok(self.notice("your new link", &text))
    }

    fn welcome(&self, seat: &SeatRecord) -> Result<Draft, Status> {
        let (name, id) = (&self.cached.config.name, &seat.id);
        let mut lines = vec![format!(
            "This is the address of the seat {id} in {name}. If you lose your link, a new one can be sent here."
        )];
        if self.takes_orders && seat.role() == Role::Player {
            lines.extend([""].into_iter().chain(HOW_TO_PLAY.lines()).map(Into::into));
        }
        let settings = EffectiveSettings::of(&self.cached.config);
        if settings.fallback == Fallback::OpenSeat && seat.role() == Role::Player {
            let most = counted(settings.fallback_after.into(), "deadline");
            lines.extend([String::new(), format!("A player who misses {most} in a row loses their seat.")]);
        }
        if settings.public {
            lines.extend([String::new(), format!("The factions and the gazette: {}/public/{name}", self.server()?)]);
        }
        Ok(self.answerable("welcome", lines))
    }

    fn farewell(&self) -> Result<Draft, Status> {
        let (name, settings) = (&self.cached.config.name, EffectiveSettings::of(&self.cached.config));
        let mut text = format!("You have no seat in the campaign {name} any more, and your address is forgotten.");
        if settings.fallback == Fallback::OpenSeat {
            let most = counted(settings.fallback_after.into(), "missed deadline");
            text += &format!("\nThat happens after {most} in a row, or if the game master decides so.");
        }
        if settings.open {
            let link = self.link_to(&[("join", name)])?;
            text +=
                &format!("\n\nYou can take an abandoned faction over until it fades, or start a new one:\n\n{link}");
        }
        Ok(self.notice("you have no seat", &text))
    }

    async fn report(&self, seat: &SeatRecord, turn: u32) -> Result<Draft, Status> {
        let (mut reporting, caller) = self.reporting(seat).await?;
        let mut render = async |format: ReportFormat| {
            let request = RenderReportRequest { turn: Some(turn), format: format.into(), ..Default::default() };
            gathered(reporting.render_report(call(&caller, request)).await, |piece| piece.lines).await
        };
        let (lines, page) = (render(ReportFormat::Text).await?, render(ReportFormat::Html).await?.join("\n"));
        let page = Some((format!("report-{turn}.html"), page));
        let lines = lines.iter().map(|line| sanitize(line)).collect();
        Ok(Draft { lines, page, ..self.notice(&format!("the report of turn {turn}"), "") })
    }

    async fn form(&self, seat: &SeatRecord) -> Result<Vec<String>, Status> {
        let (mut reporting, caller) = self.reporting(seat).await?;
        let template = reporting.get_order_template(call(&caller, GetOrderTemplateRequest::default())).await;
        let advice = [
            "# Reply, and write your orders above the quotation, one to a line and with no #.",
            "# For what else you can do by mail, reply with the one word `help`.",
            "# Do not forward this mail: its subject has your secret.",
            "",
        ];
        Ok(advice
            .map(String::from)
            .into_iter()
            .chain(for_mail(gathered(template, |piece| piece.lines).await?))
            .collect())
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
