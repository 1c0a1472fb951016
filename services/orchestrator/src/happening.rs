//! What is worth telling those who are not looking.

use jiff::Timestamp;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Happening {
    /// `deadline` is the next turn's.
    TurnPublished {
        turn: u32,
        revised: bool,
        deadline: Option<Timestamp>,
    },
    DeadlineNear {
        turn: u32,
        deadline: Timestamp,
    },
    QuestionAsked {
        turn: u32,
        factions: Vec<String>,
        for_game_master: bool,
        deadline: Option<Timestamp>,
    },
    CampaignHeld {
        turn: u32,
    },
    CampaignEnded {
        turn: u32,
    },
}
