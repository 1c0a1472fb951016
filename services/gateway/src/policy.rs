//! Every public method, the service that serves it, and who may call it. No other is passed on.

use bytes::Bytes;
use daymarch_api::Failure;
use daymarch_api::v1::{GetCallerResponse, Role};
use daymarch_chassis::{Caller, Service, Settings, Target};
use prost::Message;
use tonic::Status;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// Anyone, with no token. It goes to the home orchestrator, even if it names a campaign.
    Public,
    /// The same, about a campaign that is open or public. Its service decides what is for the public.
    Visitor,
    /// Any token, about no campaign.
    Token,
    /// The host, about no campaign.
    Host,
    /// The host, about a campaign, and acting as no faction.
    HostInCampaign,
    /// A game master, acting as no faction.
    GameMaster,
    /// Anyone in the campaign but a watcher.
    NotWatcher,
    /// A player, or a game master acting as a faction.
    Player,
    /// A player, and no game master acting as one.
    Seated,
    /// Anyone in the campaign but a game master acting as a faction.
    InPerson,
    /// Of those, all but a watcher.
    Author,
    /// A player, a game master acting as a faction, or a watcher.
    Faction,
    /// Anyone in the campaign.
    Member,
    /// Anyone in the campaign, or the host about none.
    Anyone,
    /// The same, but the orchestrator keeps it to the game master until the campaign has ended.
    Reviewer,
}

pub struct Method {
    pub service: Service,
    /// The gRPC service, within the package.
    api: &'static str,
    name: &'static str,
    access: Access,
}

macro_rules! methods {
    ($($api:ident by $service:ident { $($name:ident: $access:ident,)* })*) => {
        pub const METHODS: &[Method] = &[$($(Method {
            service: Service::$service,
            api: stringify!($api),
            name: stringify!($name),
            access: Access::$access,
        },)*)*];
    };
}

methods! {
    CampaignService by Orchestrator {
        GetCaller: Token,
        ListGames: Token,
        CreateCampaign: Host,
        ConvertSheets: Host,
        ListCampaigns: Host,
        ImportCampaign: Host,
        ExportCampaign: HostInCampaign,
        DeleteCampaign: HostInCampaign,
        ListInstances: Host,
        MoveCampaign: HostInCampaign,
        ListActivities: Reviewer,
        GetCampaign: Member,
        UpdateCampaign: GameMaster,
        GetPicture: Member,
        SetPicture: GameMaster,
        PauseCampaign: GameMaster,
        ResumeCampaign: GameMaster,
        ExtendDeadline: GameMaster,
        EndCampaign: GameMaster,
        ArchiveCampaign: GameMaster,
        VerifyCampaign: Reviewer,
        ListAudit: Reviewer,
        Upload: Anyone,
    }
    TurnService by Orchestrator {
        SubmitOrders: NotWatcher,
        WithdrawOrders: Player,
        ListOrders: Member,
        MarkReady: Player,
        ListQuestions: Member,
        AnswerQuestion: NotWatcher,
        ProposeResult: Player,
        ResolveTurn: GameMaster,
    }
    SeatService by Orchestrator {
        CreateSeat: GameMaster,
        UpdateSeat: GameMaster,
        DeleteSeat: GameMaster,
        DecideApplicant: GameMaster,
    }
    PublicService by Orchestrator {
        ListPublicCampaigns: Public,
        GetPublicCampaign: Visitor,
        ReadGazette: Visitor,
        JoinCampaign: Visitor,
    }
    GazetteService by Orchestrator {
        SubmitArticle: Author,
        ListArticles: Author,
        RemoveArticle: Author,
    }
    CorrectionService by Orchestrator {
        ReviewTurn: GameMaster,
        PublishTurn: GameMaster,
        DiscardTurn: GameMaster,
        RerunTurn: GameMaster,
        EditWorld: GameMaster,
        ReviseRules: GameMaster,
        SendMessage: GameMaster,
    }
    WebhookService by Orchestrator {
        CreateWebhook: Member,
        ListWebhooks: Member,
        DeleteWebhook: Member,
        TestWebhook: Member,
    }
    LetterService by Orchestrator {
        SendLetter: Seated,
        ListLetters: Member,
        MarkLetters: InPerson,
    }
    MailService by Orchestrator {
        GetMail: Member,
        UpdateMail: InPerson,
        ConfirmAddress: Public,
        RequestLink: Public,
        UseLink: Public,
    }
    PetitionService by Orchestrator {
        SubmitPetition: Player,
        ListPetitions: Member,
        WithdrawPetition: Player,
        RollForPetition: GameMaster,
        RuleOnPetition: GameMaster,
    }
    MapService by Map {
        GetView: Member,
        GetRules: Member,
    }
    MovementService by Movement {
        GetReach: Member,
        GetRoute: Member,
        GetSteps: Member,
        CheckOrders: Member,
        ListActions: Member,
    }
    TransportService by Transport {
        GetManifest: Member,
        ListLifts: Member,
    }
    CombatService by Combat {
        GetOdds: Member,
        ListBattles: Member,
    }
    ReportingService by Reporting {
        GetReport: Member,
        RenderReport: Member,
        RenderMap: Member,
        RenderPublicMap: Visitor,
        GetOrderTemplate: Faction,
        ReadFeed: Faction,
        GetStandings: Member,
        GetPosition: GameMaster,
        GetSnapshot: Member,
        Watch: Member,
    }
}

impl Method {
    pub fn path(&self) -> String {
        format!("/daymarch.v1.{}/{}", self.api, self.name)
    }

    /// Whether its request starts with a campaign and a faction.
    pub fn has_scope(&self) -> bool {
        !matches!(self.access, Access::Public | Access::Token | Access::Host)
    }

    pub fn needs_token(&self) -> bool {
        !matches!(self.access, Access::Public | Access::Visitor)
    }

    /// Whether sending it again, after no answer came, can do no harm whatever it holds.
    pub fn only_reads(&self) -> bool {
        ["Get", "List", "Check", "Read", "Render", "Watch"].iter().any(|verb| self.name.starts_with(verb))
    }

    /// What the gateway knows of the answer, and its service does not. Put after a message, it merges into it.
    pub fn addendum(&self, settings: &Settings) -> Bytes {
        let public_url = settings.public_url.clone().filter(|_| self.name == "GetCaller").unwrap_or_default();
        GetCallerResponse { public_url, ..GetCallerResponse::default() }.encode_to_vec().into()
    }

    /// Who may call it, in words.
    pub fn callers(&self) -> &'static str {
        match self.access {
            Access::Public | Access::Visitor => "anyone, with no token",
            Access::Author => "a player, or a game master who acts as no faction",
            Access::Token => "anyone with a token",
            Access::Host | Access::HostInCampaign => "the host",
            Access::GameMaster => "a game master",
            Access::NotWatcher => "a player or a game master",
            Access::Player => "a player",
            Access::Seated => "a player, and no game master who acts as one",
            Access::InPerson => "anyone in the campaign but a game master who acts as a faction",
            Access::Faction => "a player or a watcher",
            Access::Reviewer => "a game master, and once the campaign has ended anyone in it",
            Access::Member | Access::Anyone => "anyone in the campaign",
        }
    }

    pub fn deletes(&self) -> bool {
        self.name == "DeleteCampaign"
    }

    /// Whether its stream is news that goes on coming, and not the pieces of one answer.
    pub fn stays_open(&self) -> bool {
        self.name == "Watch"
    }

    /// How many bytes of its answer the gateway takes before it passes any on. With none, each piece goes as it comes.
    pub fn most_buffered(&self) -> Option<usize> {
        match self.name {
            "Watch" | "ExportCampaign" => None,
            // A feed is as long as its campaign.
            "ReadFeed" => Some(4 << 20),
            _ => Some(usize::MAX),
        }
    }

    /// Uploads are all held in one place, since they may be for any campaign.
    pub fn target<'c>(&self, caller: &'c Caller) -> Target<'c> {
        let campaign = caller.0.campaign.as_ref().filter(|_| self.name != "Upload");
        campaign.map_or(Target::Any(self.service), |campaign| Target::of(self.service, campaign))
    }

    pub fn admit(&self, caller: &Caller) -> Result<(), Status> {
        let refuse = |why| Err(Failure::NotAllowed.because(why));
        match self.access {
            Access::Public | Access::Token => Ok(()),
            Access::Visitor => caller.visited().map(drop),
            Access::Host | Access::Anyone | Access::Reviewer if caller.is_host() => Ok(()),
            Access::Host => refuse("Only the host may do that."),
            _ if caller.campaign().is_err() => caller.campaign().map(drop),
            Access::HostInCampaign if !caller.is_host() || !caller.is_game_master() => {
                refuse("Only the host may do that.")
            }
            Access::GameMaster if !caller.is_game_master() => refuse("Only the game master may do that."),
            Access::NotWatcher | Access::Player | Access::Seated | Access::Author
                if caller.0.role() == Role::Watcher =>
            {
                refuse("That seat only watches.")
            }
            Access::Seated if caller.0.role() == Role::GameMaster => {
                refuse("Only a faction's own players write in its name. A game master has `campaign message`.")
            }
            Access::InPerson | Access::Author if caller.0.role() == Role::GameMaster && !caller.is_game_master() => {
                refuse("A game master cannot do that in a faction's name.")
            }
            Access::Player | Access::Faction if caller.0.faction.is_empty() => Err(Failure::FactionNeeded
                .because("That is for a faction: use a seat's token, or act as one (--as FACTION).")),
            _ => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use prost_reflect::DescriptorPool;

    use super::*;

    #[test]
    fn every_method_has_a_policy_and_starts_with_the_fields_that_it_is_checked_by() {
        let descriptors = DescriptorPool::decode(daymarch_api::PUBLIC_DESCRIPTORS).unwrap();
        let declared: Vec<_> = descriptors.services().flat_map(|api| Vec::from_iter(api.methods())).collect();
        for rpc in &declared {
            let path = format!("/{}/{}", rpc.parent_service().full_name(), rpc.name());
            let method = METHODS.iter().find(|method| method.path() == path);
            let method = method.unwrap_or_else(|| panic!("{path} has no policy"));
            let has = |number, name| rpc.input().get_field(number).is_some_and(|field| field.name() == name);
            assert!(!method.has_scope() || (has(1, "campaign") && has(2, "as_faction")), "{path}");
            assert!(method.service.apis().contains(&rpc.parent_service().full_name()), "{path} is not reflected");
            assert!(!rpc.is_client_streaming(), "{path}: only the first message of a call is checked");
        }
        assert_eq!(declared.len(), METHODS.len());
    }
}
