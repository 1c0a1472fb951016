//! The events of a campaign that webhooks and mail tell of.

use jiff::Timestamp;

/// A `deadline` is the one that is in force after the event.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Notification {
    TurnPublished {
        turn: u32,
        revised: bool,
        deadline: Option<Timestamp>,
    },
    /// In sequence, a go other than the turn's first.
    GoBegun,
    DeadlineNear {
        turn: u32,
        deadline: Timestamp,
        open_petitions: u32,
    },
    QuestionAsked {
        turn: u32,
        factions: Vec<String>,
        for_game_master: bool,
        deadline: Option<Timestamp>,
    },
    LettersReceived {
        seats: Vec<String>,
        count: u32,
    },
    PetitionSubmitted {
        open: u32,
    },
    PetitionRuled {
        faction: String,
    },
    /// `lines` are the news, and the titles of its articles.
    GazettePublished {
        turn: u32,
        lines: Vec<String>,
    },
    CampaignHeld {
        turn: u32,
    },
    CampaignEnded {
        turn: u32,
        winners: Vec<String>,
    },
}
