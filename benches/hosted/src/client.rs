//! The calls that the benchmarks make, through the gateway.

use daymarch_api::pieces::join;
use daymarch_api::v1::campaign_service_client::CampaignServiceClient;
use daymarch_api::v1::correction_service_client::CorrectionServiceClient;
use daymarch_api::v1::file::Content;
use daymarch_api::v1::movement_service_client::MovementServiceClient;
use daymarch_api::v1::reporting_service_client::ReportingServiceClient;
use daymarch_api::v1::turn_service_client::TurnServiceClient;
use daymarch_api::v1::*;
use daymarch_chassis::random_id;
use futures::{StreamExt, TryStreamExt, stream};
use tonic::metadata::{Ascii, MetadataValue};
use tonic::service::Interceptor;
use tonic::service::interceptor::InterceptedService;
use tonic::transport::Channel;
use tonic::{Request, Status, Streaming};

const PART: usize = 1 << 20;

/// A token's holder, in one campaign.
#[derive(Clone)]
pub struct Client {
    channel: Channel,
    pub token: String,
    pub campaign: String,
}

pub struct Bearer(MetadataValue<Ascii>);

impl Interceptor for Bearer {
    fn call(&mut self, mut request: Request<()>) -> Result<Request<()>, Status> {
        request.metadata_mut().insert("authorization", self.0.clone());
        Ok(request)
    }
}

/// Does some work for each item, so many at a time, and gives the results in the items' sequence.
pub async fn in_flight<I, T>(
    most: usize,
    items: impl IntoIterator<Item = I>,
    work: impl AsyncFn(I) -> anyhow::Result<T>,
) -> anyhow::Result<Vec<T>> {
    let work = &work;
    let numbered = stream::iter(items).enumerate().map(async |(at, item)| work(item).await.map(|done| (at, done)));
    let mut results: Vec<_> = numbered.buffer_unordered(most).try_collect().await?;
    results.sort_unstable_by_key(|(at, _)| *at);
    Ok(results.into_iter().map(|(_, done)| done).collect())
}

fn file(content: Content) -> Option<File> {
    Some(File { name: "orders".into(), content: Some(content) })
}

impl Client {
    pub fn new(url: &str, token: &str) -> anyhow::Result<Self> {
        let channel = Channel::from_shared(url.to_owned())?.connect_lazy();
        Ok(Self { channel, token: token.into(), campaign: "c".into() })
    }

    /// The same holder, on another's connection.
    pub fn beside(&self, other: &Self) -> Self {
        Self { channel: other.channel.clone(), ..self.clone() }
    }

    pub fn of(&self, campaign: String) -> Self {
        Self { campaign, ..self.clone() }
    }

    fn link(&self) -> anyhow::Result<InterceptedService<Channel, Bearer>> {
        Ok(InterceptedService::new(self.channel.clone(), Bearer(format!("Bearer {}", self.token).parse()?)))
    }

    /// Gives a client for each faction.
    pub async fn create(&self, scenario: &str, mode: Mode) -> anyhow::Result<Vec<Self>> {
        self.create_with_bots(scenario, mode, Vec::new()).await
    }

    pub async fn create_with_bots(&self, scenario: &str, mode: Mode, bots: Vec<String>) -> anyhow::Result<Vec<Self>> {
        let (mut campaigns, mut upload_id) = (CampaignServiceClient::new(self.link()?), String::new());
        for (offset, part) in
            (0..).step_by(PART).zip(scenario.as_bytes().chunks(PART)).filter(|_| scenario.len() > PART)
        {
            let request = UploadRequest { upload_id, offset, data: part.into(), ..Default::default() };
            upload_id = campaigns.upload(request).await?.into_inner().upload_id;
        }
        let scenario =
            file(if upload_id.is_empty() { Content::Text(scenario.into()) } else { Content::UploadId(upload_id) });
        let request = CreateCampaignRequest {
            name: self.campaign.clone(),
            scenario,
            mode: mode.into(),
            bots,
            ..Default::default()
        };
        let seats = join(campaigns.create_campaign(request).await?).await?.seats;
        Ok(seats.into_iter().map(|seat| Self { token: seat.token, ..self.clone() }).collect())
    }

    pub async fn schedule(&self, schedule: &str) -> anyhow::Result<()> {
        let settings = Some(Settings { schedule: Some(schedule.into()), ..Default::default() });
        let request = UpdateCampaignRequest { campaign: self.campaign.clone(), settings, ..Default::default() };
        Ok(CampaignServiceClient::new(self.link()?).update_campaign(request).await.map(drop)?)
    }

    pub async fn status(&self) -> anyhow::Result<CampaignStatus> {
        let request = GetCampaignRequest { campaign: self.campaign.clone(), ..Default::default() };
        let answer = CampaignServiceClient::new(self.link()?).get_campaign(request).await?;
        Ok(answer.into_inner().status.unwrap_or_default())
    }

    /// Takes a snapshot, and watches from there.
    pub async fn watch(&self) -> anyhow::Result<Streaming<WatchResponse>> {
        let (mut reporting, campaign) = (ReportingServiceClient::new(self.link()?), self.campaign.clone());
        let request = GetSnapshotRequest { campaign: campaign.clone(), ..Default::default() };
        let cursor = join(reporting.get_snapshot(request).await?).await?.cursor;
        Ok(reporting.watch(WatchRequest { campaign, cursor, ..Default::default() }).await?.into_inner())
    }

    pub async fn check(&self, orders: &str) -> anyhow::Result<Vec<Verdict>> {
        let (campaign, file) = (self.campaign.clone(), file(Content::Text(orders.into())));
        let request = CheckOrdersRequest { campaign, file, ..Default::default() };
        Ok(join(MovementServiceClient::new(self.link()?).check_orders(request).await?).await?.orders)
    }

    pub async fn submit(&self, orders: &str) -> anyhow::Result<Vec<Verdict>> {
        let (campaign, file) = (self.campaign.clone(), file(Content::Text(orders.into())));
        let request = SubmitOrdersRequest { campaign, file, request_id: random_id(), ..Default::default() };
        Ok(join(TurnServiceClient::new(self.link()?).submit_orders(request).await?).await?.orders)
    }

    /// Gives the turn's hash.
    pub async fn resolve(&self) -> anyhow::Result<String> {
        let request = ResolveTurnRequest { campaign: self.campaign.clone(), take_defaults: true, ..Default::default() };
        Ok(TurnServiceClient::new(self.link()?).resolve_turn(request).await?.into_inner().hash)
    }

    pub async fn reach(&self, unit: &str) -> anyhow::Result<GetReachResponse> {
        let request = GetReachRequest { campaign: self.campaign.clone(), unit: unit.into(), ..Default::default() };
        Ok(join(MovementServiceClient::new(self.link()?).get_reach(request).await?).await?)
    }

    /// Plays the last turn again with some units' orders replaced, and gives its hash.
    pub async fn rerun(&self, orders: &str) -> anyhow::Result<String> {
        let (campaign, file) = (self.campaign.clone(), file(Content::Text(orders.into())));
        let request = RerunTurnRequest { campaign, file, amend: true, request_id: random_id(), ..Default::default() };
        Ok(join(CorrectionServiceClient::new(self.link()?).rerun_turn(request).await?).await?.hash)
    }

    /// The lines of the latest report, as `daymarch report` prints them.
    pub async fn text_report(&self) -> anyhow::Result<Vec<String>> {
        let request = RenderReportRequest { campaign: self.campaign.clone(), ..Default::default() };
        Ok(join(ReportingServiceClient::new(self.link()?).render_report(request).await?).await?.lines)
    }

    pub async fn report(&self) -> anyhow::Result<GetReportResponse> {
        let request = GetReportRequest { campaign: self.campaign.clone(), ..Default::default() };
        Ok(join(ReportingServiceClient::new(self.link()?).get_report(request).await?).await?)
    }
}
