//! What `watch` prints.

use daymarch_api::v1::feed_item::News;
use daymarch_api::v1::{CampaignStatus, FeedItem, GetSnapshotResponse, Question, ReportMessage, Stale, WatchResponse};
use daymarch_pages::names::Names;
use daymarch_pages::text::questions;
use daymarch_pages::{news, phrases};

use super::{battles, forces, verdicts};

/// Turns updates into lines. It remembers what it has said, since a status comes whole each time.
#[derive(Default)]
pub struct NewsPrinter {
    faction: String,
    names: Names,
    state: Vec<String>,
    seasons: Vec<String>,
    questions: Vec<Question>,
    messages: Vec<ReportMessage>,
}

impl NewsPrinter {
    pub fn snapshot(&mut self, snapshot: &GetSnapshotResponse) -> Vec<String> {
        self.names.learn(&snapshot.factions, &snapshot.places);
        let GetSnapshotResponse { status, questions, messages, .. } = snapshot;
        let status_lines = status.as_ref().map(|status| self.status_lines(status, questions, messages));
        [status_lines.unwrap_or_default(), self.season_lines(snapshot.turn, &snapshot.seasons), items(&snapshot.items)]
            .concat()
    }

    pub fn update(&mut self, update: &WatchResponse) -> Vec<String> {
        self.names.learn(&update.factions, &update.places);
        let status_lines =
            update.status.as_ref().map(|status| self.status_lines(status, &update.questions, &update.messages));
        let is_stale = update.stale() != Stale::Unspecified;
        let seasons = if is_stale { Vec::new() } else { self.season_lines(update.turn, &update.seasons) };
        [changes(update, &self.faction, &self.names), status_lines.unwrap_or_default(), seasons].concat()
    }

    fn season_lines(&mut self, turn: u32, seasons: &[String]) -> Vec<String> {
        let before = std::mem::replace(&mut self.seasons, seasons.to_vec());
        if before == seasons {
            return Vec::new();
        }
        vec![phrases::seasons(turn, seasons).unwrap_or_else(|| format!("No more {}.", before.join(" or ")))]
    }

    fn status_lines(&mut self, status: &CampaignStatus, asked: &[Question], messages: &[ReportMessage]) -> Vec<String> {
        let state = super::campaign::headline(status);
        let mut lines = if state == self.state { Vec::new() } else { state.clone() };
        if asked != self.questions {
            lines.extend(questions::lines(asked));
        }
        for message in messages.iter().filter(|message| !self.messages.contains(message)) {
            if let Some(petition) = &message.petition {
                lines.extend(super::correspondence::petition(petition));
                continue;
            }
            lines.push("The game master writes:".into());
            lines.extend(message.text.lines().map(|line| format!("  > {line}")));
        }
        (self.faction, self.state) = (status.faction.clone(), state);
        (self.questions, self.messages) = (asked.to_vec(), messages.to_vec());
        lines
    }
}

fn changes(update: &WatchResponse, faction: &str, names: &Names) -> Vec<String> {
    let mut lines = items(&update.items);
    // The news says what became of the faction's own units.
    lines.extend(forces::units(update.units.iter().filter(|unit| unit.faction != faction), names));
    if !update.vanished_units.is_empty() {
        lines.push(format!("  No longer to be seen: {}.", update.vanished_units.join(", ")));
    }
    if update.rules_revised {
        lines.push("The rules have been revised.".into());
    }
    match update.stale() {
        Stale::Unspecified => {}
        Stale::Rerun => lines.push("A turn has been played again: read its report afresh.".into()),
        Stale::Expired | Stale::Unknown => lines.push("Some news has been missed: the reports have it.".into()),
    }
    lines
}

fn items(items: &[FeedItem]) -> Vec<String> {
    let all = || items.iter().flat_map(|item| &item.news);
    let events = all().filter_map(|item| if let News::Event(event) = item { Some(event) } else { None });
    let mut sentences = news::sentences(&Vec::from_iter(events)).into_iter();
    let lines = all().flat_map(|item| match item {
        News::Order(verdict) => verdicts(std::slice::from_ref(verdict)),
        News::Event(event) => match (sentences.next().flatten(), &event.battle) {
            (_, Some(battle)) => battles::record(battle),
            (sentence, None) => Vec::from_iter(sentence.map(|sentence| format!("  {sentence}"))),
        },
    });
    lines.collect()
}
