//! The `webhook` commands.

use clap::{Subcommand, ValueEnum};
use daymarch_api::v1::{WebhookFormat, WebhookTopic};

#[derive(Subcommand)]
pub enum Webhook {
    /// Have the server call an address that its host allows
    Add {
        name: String,
        /// The address, or - to read it from standard input and keep it out of the shell's history
        url: String,
        /// What the body is made for
        #[arg(long, default_value = "json")]
        format: Format,
        /// Call it only for this; may be repeated [default: for all, but in Discord or Slack not for letters, petitions
        /// or a faction's questions]
        #[arg(long = "on", value_name = "TOPIC", value_delimiter = ',')]
        topics: Vec<Topic>,
    },
    /// List your webhooks, or as game master everyone's, with how the last call went
    List { name: String },
    /// Call one of your webhooks now; if that succeeds, one that was switched off is on again
    Test { name: String, webhook: String },
    /// Remove a webhook
    Remove { name: String, webhook: String },
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Format {
    Json = WebhookFormat::Json as isize,
    Discord = WebhookFormat::Discord as isize,
    Slack = WebhookFormat::Slack as isize,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Topic {
    TurnPublished = WebhookTopic::TurnPublished as isize,
    DeadlineNear = WebhookTopic::DeadlineNear as isize,
    QuestionAsked = WebhookTopic::QuestionAsked as isize,
    CampaignHeld = WebhookTopic::CampaignHeld as isize,
    CampaignEnded = WebhookTopic::CampaignEnded as isize,
    LetterReceived = WebhookTopic::LetterReceived as isize,
    PetitionSubmitted = WebhookTopic::PetitionSubmitted as isize,
    PetitionRuled = WebhookTopic::PetitionRuled as isize,
    GazettePublished = WebhookTopic::GazettePublished as isize,
}
