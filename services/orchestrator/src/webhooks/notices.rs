//! What a hook is told of a notification, and in what words.
//!
//! A body may be read by anyone, so it holds only what the campaign's status shows to every seat,
//! and whether the hook's own seat has a question, letters or petitions. It never has their text.

use daymarch_api::internal::{Hook, Notice};
use daymarch_api::time::stamp;
use daymarch_api::v1::{WebhookFormat, WebhookTopic};
use daymarch_chassis::random_id;
use daymarch_engine::Id;
use daymarch_formats::english::{abridged, counted};
use jiff::Timestamp;
use serde_json::{Value, json};

use crate::campaign::notification::Notification;

/// Discord's message flag that keeps links from being previewed.
const SUPPRESS_EMBEDS: u32 = 1 << 2;

/// A notification, as far as one hook may know it.
pub struct Content {
    topic: WebhookTopic,
    /// The JSON form's `type`, and its `data` but for the campaign and the deadline.
    kind: &'static str,
    data: Value,
    sentence: String,
    deadline: Option<Timestamp>,
}

impl Content {
    pub fn test() -> Self {
        let sentence = "this is a test of the webhook.".into();
        Self { topic: WebhookTopic::Unspecified, kind: "webhook.test", data: json!({}), sentence, deadline: None }
    }

    /// Nothing if the hook may not hear of it, or has not asked to.
    pub fn of(notification: &Notification, hook: &Hook) -> Option<Self> {
        let content = match *notification {
            Notification::TurnPublished { turn, revised, deadline } => Self {
                topic: WebhookTopic::TurnPublished,
                kind: "turn.published",
                data: json!({"turn": turn, "revised": revised}),
                sentence: format!("turn {turn} is {}.", if revised { "revised" } else { "published" }),
                deadline,
            },
            Notification::DeadlineNear { turn, deadline, open_petitions } => {
                let (mut data, mut sentence) = (json!({"turn": turn}), format!("orders for turn {turn} are due soon."));
                if hook.faction.is_empty() && open_petitions > 0 {
                    data["openPetitions"] = open_petitions.into();
                    sentence +=
                        &format!(" The game master has {} to rule on.", counted(open_petitions.into(), "petition"));
                }
                Self {
                    topic: WebhookTopic::DeadlineNear,
                    kind: "deadline.near",
                    data,
                    sentence,
                    deadline: Some(deadline),
                }
            }
            Notification::QuestionAsked { turn, ref factions, for_game_master, deadline } => {
                let yours = match hook.faction.as_str() {
                    "" => for_game_master,
                    own if factions.iter().any(|faction| Id::new(faction) == Id::new(own)) => true,
                    _ => return None,
                };
                Self {
                    topic: WebhookTopic::QuestionAsked,
                    kind: "question.asked",
                    data: json!({"turn": turn, "yours": yours}),
                    sentence: format!("turn {turn} is waiting for {}.", if yours { "your answer" } else { "answers" }),
                    deadline,
                }
            }
            // By seat, since a game master may have added a hook while acting as the faction.
            Notification::LettersReceived { ref seats, count } if seats.contains(&hook.seat) => Self {
                topic: WebhookTopic::LetterReceived,
                kind: "letter.received",
                data: json!({"letters": count}),
                sentence: format!("you have received {}.", counted(count.into(), "letter")),
                deadline: None,
            },
            Notification::PetitionSubmitted { open } if hook.faction.is_empty() => Self {
                topic: WebhookTopic::PetitionSubmitted,
                kind: "petition.submitted",
                data: json!({"openPetitions": open}),
                sentence: format!("a petition has come in. The game master has {open} to rule on."),
                deadline: None,
            },
            Notification::PetitionRuled { ref faction } if hook.faction == *faction => Self {
                topic: WebhookTopic::PetitionRuled,
                kind: "petition.ruled",
                data: json!({}),
                sentence: "the game master has ruled on a petition of yours.".into(),
                deadline: None,
            },
            Notification::GoBegun
            | Notification::LettersReceived { .. }
            | Notification::PetitionSubmitted { .. }
            | Notification::PetitionRuled { .. } => return None,
            Notification::GazettePublished { turn, ref lines } => Self {
                topic: WebhookTopic::GazettePublished,
                kind: "gazette.published",
                data: json!({"turn": turn, "lines": lines}),
                sentence: format!("the gazette of turn {turn} is out.{}", headlines(lines)),
                deadline: None,
            },
            Notification::CampaignHeld { turn } => Self {
                topic: WebhookTopic::CampaignHeld,
                kind: "campaign.held",
                data: json!({"turn": turn}),
                sentence: format!("the campaign is held in turn {turn}, until the game master resumes it."),
                deadline: None,
            },
            Notification::CampaignEnded { turn, ref winners } => Self {
                topic: WebhookTopic::CampaignEnded,
                kind: "campaign.ended",
                data: json!({"turn": turn}),
                sentence: format!("the campaign has ended, after turn {turn}.{}", won_by(winners)),
                deadline: None,
            },
        };
        hook.topics().any(|topic| topic == content.topic).then_some(content)
    }

    pub fn notice(self, campaign: &str, format: WebhookFormat, now: Timestamp) -> Notice {
        let (topic, expires) = (self.topic, self.deadline.filter(|_| self.topic == WebhookTopic::DeadlineNear));
        let body = match format {
            WebhookFormat::Json | WebhookFormat::Unspecified => self.for_a_program(campaign, now),
            WebhookFormat::Discord => self.for_discord(campaign),
            WebhookFormat::Slack => self.for_slack(campaign),
        };
        Notice {
            id: format!("msg_{}", random_id()),
            topic: topic.into(),
            body: body.to_string(),
            failures: 0,
            due: Some(stamp(now)),
            expires: expires.map(stamp),
        }
    }

    fn for_a_program(self, campaign: &str, now: Timestamp) -> Value {
        let Self { kind, mut data, deadline, .. } = self;
        data["campaign"] = campaign.into();
        if let Some(deadline) = deadline {
            data["deadline"] = format!("{deadline:.0}").into();
        }
        json!({"type": kind, "timestamp": format!("{now:.0}"), "data": data})
    }

    /// Discord shows `<t:…>` in each reader's own time zone.
    fn for_discord(&self, campaign: &str) -> Value {
        let content = self.text(campaign, |deadline| format!("<t:{}:F>", deadline.as_second()));
        json!({"content": content, "allowed_mentions": {"parse": []}, "flags": SUPPRESS_EMBEDS})
    }

    fn for_slack(&self, campaign: &str) -> Value {
        let text = self.text(campaign, |deadline| deadline.strftime("%a %Y-%m-%d %H:%M UTC").to_string());
        json!({"text": text, "mrkdwn": false, "unfurl_links": false, "unfurl_media": false})
    }

    fn text(&self, campaign: &str, write_time: impl Fn(Timestamp) -> String) -> String {
        let deadline = self.deadline.map(|deadline| format!(" Deadline: {}.", write_time(deadline)));
        format!("{}: {}{}", inert(campaign), self.sentence, deadline.unwrap_or_default())
    }
}

fn headlines(lines: &[String]) -> String {
    // A chat refuses a long message.
    const MOST: usize = 12;
    const LONGEST: usize = 140;
    let line =
        |line: &String| format!("\n• {}", inert(&line.trim_end_matches('.').chars().take(LONGEST).collect::<String>()));
    let more = lines.len().checked_sub(MOST + 1).map(|more| format!("\nand {} more", more + 1));
    lines.iter().take(MOST).map(line).chain(more).collect()
}

fn won_by(winners: &[String]) -> String {
    // A chat refuses a long message.
    const MOST_NAMED: usize = 5;
    let names: Vec<_> = winners.iter().map(|name| inert(name)).collect();
    if names.is_empty() { String::new() } else { format!(" It was won by {}.", abridged(&names, MOST_NAMED)) }
}

/// Names and the titles of articles are the only text of a user's in a message.
/// Mentions, links and markup are all made of ASCII punctuation.
fn inert(name: &str) -> String {
    name.replace(|c: char| c.is_ascii_punctuation() || c.is_control(), "-")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_name_can_mention_anyone_or_make_a_link() {
        let name = "@everyone <!channel> <@1> [a](http://localhost) #b\n";
        let sent =
            |format| serde_json::from_str::<Value>(&Content::test().notice(name, format, Timestamp::UNIX_EPOCH).body);
        let (discord, slack) = (sent(WebhookFormat::Discord).unwrap(), sent(WebhookFormat::Slack).unwrap());
        let text = "-everyone --channel- --1- -a--http---localhost- -b-: this is a test of the webhook.";
        assert_eq!([&discord["content"], &slack["text"]], [text; 2]);
        assert_eq!(won_by(&["The Marches".into(), "@here".into()]), " It was won by The Marches and -here.");
        assert_eq!((&discord["allowed_mentions"], &slack["mrkdwn"]), (&json!({"parse": []}), &json!(false)));
    }
}
