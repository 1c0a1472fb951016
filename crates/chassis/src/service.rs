//! The seven services.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Service {
    Orchestrator,
    Map,
    Movement,
    Transport,
    Combat,
    Reporting,
    Gateway,
}

impl Service {
    pub const ALL: [Self; 7] =
        [Self::Orchestrator, Self::Map, Self::Movement, Self::Transport, Self::Combat, Self::Reporting, Self::Gateway];

    pub const fn name(self) -> &'static str {
        ["orchestrator", "map", "movement", "transport", "combat", "reporting", "gateway"][self as usize]
    }

    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|service| service.name() == name)
    }

    /// Whether its store is a store of record. Any other is derived, and can be rebuilt.
    pub const fn keeps_record(self) -> bool {
        matches!(self, Self::Orchestrator | Self::Map)
    }

    /// The full names of its public gRPC services. The gateway has all of them, and none of its own.
    pub const fn apis(self) -> &'static [&'static str] {
        match self {
            Self::Orchestrator => &[
                "daymarch.v1.CampaignService",
                "daymarch.v1.TurnService",
                "daymarch.v1.SeatService",
                "daymarch.v1.CorrectionService",
                "daymarch.v1.WebhookService",
                "daymarch.v1.LetterService",
                "daymarch.v1.PetitionService",
                "daymarch.v1.PublicService",
                "daymarch.v1.GazetteService",
                "daymarch.v1.MailService",
            ],
            Self::Map => &["daymarch.v1.MapService"],
            Self::Movement => &["daymarch.v1.MovementService"],
            Self::Transport => &["daymarch.v1.TransportService"],
            Self::Combat => &["daymarch.v1.CombatService"],
            Self::Reporting => &["daymarch.v1.ReportingService"],
            Self::Gateway => &[],
        }
    }
}

impl fmt::Display for Service {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
