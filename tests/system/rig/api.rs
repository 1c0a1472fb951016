//! A client of the public gRPC API, such as a third party would write.

use daymarch_api::pieces::join;
use daymarch_api::v1::campaign_service_client::CampaignServiceClient;
use daymarch_api::v1::combat_service_client::CombatServiceClient;
use daymarch_api::v1::map_service_client::MapServiceClient;
use daymarch_api::v1::movement_service_client::MovementServiceClient;
use daymarch_api::v1::reporting_service_client::ReportingServiceClient;
use daymarch_api::v1::transport_service_client::TransportServiceClient;
use daymarch_api::v1::turn_service_client::TurnServiceClient;
use daymarch_api::v1::*;
use tonic::service::Interceptor;
use tonic::service::interceptor::InterceptedService;
use tonic::transport::Channel;
use tonic::{Request, Status};

use super::Script;

#[derive(Clone)]
pub struct Api {
    channel: Channel,
    token: Token,
    /// The campaign that the shorthands are about.
    campaign: String,
}

#[derive(Clone)]
pub struct Token(String);

impl Interceptor for Token {
    fn call(&mut self, mut request: Request<()>) -> Result<Request<()>, Status> {
        if !self.0.is_empty() {
            request.metadata_mut().insert("authorization", format!("Bearer {}", self.0).parse().unwrap());
        }
        Ok(request)
    }
}

pub type Link = InterceptedService<Channel, Token>;

/// The tokens of a campaign's seats.
pub struct Campaign(pub Vec<String>);

pub fn text_file(text: &str) -> Option<File> {
    Some(File { name: "file".into(), content: Some(file::Content::Data(text.into())) })
}

/// The stable reason of a call that must have failed.
#[track_caller]
pub fn reason<T: std::fmt::Debug>(result: Result<T, Status>) -> String {
    let error = result.unwrap_err();
    daymarch_api::reason_of(&error).unwrap_or_else(|| panic!("no reason in {error:?}"))
}

impl Api {
    pub fn new(server: &str, token: &str) -> Self {
        Self {
            channel: Channel::from_shared(server.to_owned()).unwrap().connect_lazy(),
            token: Token(token.into()),
            campaign: "c".into(),
        }
    }

    pub fn with(&self, token: &str) -> Self {
        Self { token: Token(token.into()), ..self.clone() }
    }

    pub fn about(&self, campaign: &str) -> Self {
        Self { campaign: campaign.into(), ..self.clone() }
    }

    pub fn link(&self) -> Link {
        InterceptedService::new(self.channel.clone(), self.token.clone())
    }

    pub fn campaigns(&self) -> CampaignServiceClient<Link> {
        CampaignServiceClient::new(self.link())
    }

    pub fn turns(&self) -> TurnServiceClient<Link> {
        TurnServiceClient::new(self.link())
    }

    pub async fn create_named(&self, name: &str, scenario: &str) -> Result<Campaign, Status> {
        let request = CreateCampaignRequest {
            name: name.into(),
            scenario: text_file(scenario),
            request_id: "1".into(),
            ..Default::default()
        };
        let created = join(self.campaigns().create_campaign(request).await?).await?;
        Ok(Campaign(created.seats.into_iter().map(|seat| seat.token).collect()))
    }

    pub async fn create_scripted(&self, script: &Script) -> Result<Campaign, Status> {
        let (scenario, ruleset) = (text_file(&script.scenario), script.ruleset.as_deref().and_then(text_file));
        let request = CreateCampaignRequest { name: self.campaign.clone(), scenario, ruleset, ..Default::default() };
        let created = join(self.campaigns().create_campaign(request).await?).await?;
        Ok(Campaign(created.seats.into_iter().map(|seat| seat.token).collect()))
    }

    pub async fn create(&self, scenario: &str) -> Result<Campaign, Status> {
        self.create_named(&self.campaign, scenario).await
    }

    pub async fn status(&self) -> Result<CampaignStatus, Status> {
        let request = GetCampaignRequest { campaign: self.campaign.clone(), ..Default::default() };
        Ok(self.campaigns().get_campaign(request).await?.into_inner().status.unwrap())
    }

    /// The text is its own request id, so sending it again changes nothing.
    pub async fn submit(&self, text: &str) -> Result<SubmitOrdersResponse, Status> {
        let request_id = blake3::hash(text.as_bytes()).to_string();
        let request = SubmitOrdersRequest {
            campaign: self.campaign.clone(),
            file: text_file(text),
            request_id,
            ..Default::default()
        };
        join(self.turns().submit_orders(request).await?).await
    }

    pub async fn ready(&self, turn: u32) -> Result<MarkReadyResponse, Status> {
        let request = MarkReadyRequest {
            campaign: self.campaign.clone(),
            turn,
            request_id: turn.to_string(),
            ..Default::default()
        };
        Ok(self.turns().mark_ready(request).await?.into_inner())
    }

    /// Ends a turn, with every question getting its default.
    pub async fn resolve(&self, turn: u32) -> Result<ResolveTurnResponse, Status> {
        self.end_turn(turn, true).await
    }

    /// Has each seat give a script's orders for a turn, and asserts that it ends as it did offline.
    pub async fn play(&self, script: &Script, seats: &[String], number: u32) {
        let turn = &script.turns[number as usize - 1];
        for (token, orders) in seats.iter().zip(&turn.orders) {
            self.with(token).submit(orders).await.unwrap();
            self.with(token).ready(number).await.unwrap();
        }
        assert_eq!(self.resolve(number).await.unwrap().hash, turn.hash, "turn {number} of {}", self.campaign);
    }

    /// Whether the caller's faction is out. A turn in sequence may then end without it.
    pub async fn is_out(&self) -> bool {
        let status = self.status().await.unwrap();
        status.out.contains(&status.faction)
    }

    pub async fn verify(&self) -> Result<VerifyCampaignResponse, Status> {
        let request = VerifyCampaignRequest { campaign: self.campaign.clone(), ..Default::default() };
        join(self.campaigns().verify_campaign(request).await?).await
    }

    pub async fn instances(&self) -> Result<Vec<list_instances_response::Instance>, Status> {
        Ok(join(self.campaigns().list_instances(ListInstancesRequest {}).await?).await?.instances)
    }

    /// To an orchestrator, a map and a reporting instance.
    pub async fn move_to(&self, keepers: &[String; 3]) -> Result<MoveCampaignResponse, Status> {
        let ([orchestrator, map, reporting], campaign) = (keepers.clone(), self.campaign.clone());
        let request = MoveCampaignRequest { campaign, orchestrator, map, reporting, ..Default::default() };
        Ok(self.campaigns().move_campaign(request).await?.into_inner())
    }

    pub async fn end_turn(&self, turn: u32, take_defaults: bool) -> Result<ResolveTurnResponse, Status> {
        let request = ResolveTurnRequest { campaign: self.campaign.clone(), turn, take_defaults, ..Default::default() };
        Ok(self.turns().resolve_turn(request).await?.into_inner())
    }

    pub async fn answer(&self, question: &str, answer: &str) -> Result<AnswerQuestionResponse, Status> {
        let request = AnswerQuestionRequest {
            campaign: self.campaign.clone(),
            question: question.into(),
            answer: answer.into(),
            ..Default::default()
        };
        Ok(self.turns().answer_question(request).await?.into_inner())
    }

    pub async fn view(&self, viewport: Option<Viewport>) -> Result<GetViewResponse, Status> {
        let request = GetViewRequest { campaign: self.campaign.clone(), viewport, ..Default::default() };
        join(MapServiceClient::new(self.link()).get_view(request).await?).await
    }

    pub async fn reach(&self, unit: &str) -> Result<GetReachResponse, Status> {
        let request = GetReachRequest { campaign: self.campaign.clone(), unit: unit.into(), ..Default::default() };
        join(MovementServiceClient::new(self.link()).get_reach(request).await?).await
    }

    pub async fn route(&self, unit: &str, to: &str) -> Result<GetRouteResponse, Status> {
        let request =
            GetRouteRequest { campaign: self.campaign.clone(), unit: unit.into(), to: to.into(), ..Default::default() };
        join(MovementServiceClient::new(self.link()).get_route(request).await?).await
    }

    pub async fn manifest(&self, carrier: &str) -> Result<GetManifestResponse, Status> {
        let request =
            GetManifestRequest { campaign: self.campaign.clone(), carrier: carrier.into(), ..Default::default() };
        Ok(TransportServiceClient::new(self.link()).get_manifest(request).await?.into_inner())
    }

    pub async fn lifts(&self) -> Result<Vec<Event>, Status> {
        let request = ListLiftsRequest { campaign: self.campaign.clone(), ..Default::default() };
        Ok(join(TransportServiceClient::new(self.link()).list_lifts(request).await?).await?.lifts)
    }

    pub async fn odds(&self, unit: &str, at: &str) -> Result<GetOddsResponse, Status> {
        let request =
            GetOddsRequest { campaign: self.campaign.clone(), unit: unit.into(), at: at.into(), ..Default::default() };
        Ok(CombatServiceClient::new(self.link()).get_odds(request).await?.into_inner())
    }

    pub async fn battles(&self) -> Result<Vec<Battle>, Status> {
        let request = ListBattlesRequest { campaign: self.campaign.clone(), ..Default::default() };
        Ok(join(CombatServiceClient::new(self.link()).list_battles(request).await?).await?.battles)
    }

    /// The latest report, for people.
    pub async fn page(&self, format: ReportFormat) -> Result<String, Status> {
        let request =
            RenderReportRequest { campaign: self.campaign.clone(), format: format.into(), ..Default::default() };
        Ok(join(ReportingServiceClient::new(self.link()).render_report(request).await?).await?.lines.join("\n"))
    }

    pub async fn template(&self) -> Result<String, Status> {
        let request = GetOrderTemplateRequest { campaign: self.campaign.clone(), ..Default::default() };
        Ok(join(ReportingServiceClient::new(self.link()).get_order_template(request).await?).await?.lines.join("\n"))
    }

    pub async fn report(&self, turn: Option<u32>) -> Result<GetReportResponse, Status> {
        let request = GetReportRequest { campaign: self.campaign.clone(), turn, ..Default::default() };
        join(ReportingServiceClient::new(self.link()).get_report(request).await?).await
    }

    pub async fn feed(&self, after_number: u64) -> Result<Vec<FeedItem>, Status> {
        let request = ReadFeedRequest { campaign: self.campaign.clone(), after_number, ..Default::default() };
        Ok(join(ReportingServiceClient::new(self.link()).read_feed(request).await?).await?.items)
    }

    pub async fn snapshot(&self, viewport: Option<Viewport>) -> Result<GetSnapshotResponse, Status> {
        let request = GetSnapshotRequest { campaign: self.campaign.clone(), viewport, ..Default::default() };
        join(ReportingServiceClient::new(self.link()).get_snapshot(request).await?).await
    }

    pub async fn watch(&self, cursor: &str) -> Result<tonic::Streaming<WatchResponse>, Status> {
        let request = WatchRequest { campaign: self.campaign.clone(), cursor: cursor.into(), ..Default::default() };
        Ok(ReportingServiceClient::new(self.link()).watch(request).await?.into_inner())
    }
}
