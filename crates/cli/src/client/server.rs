//! A connection to a server: its token, its files, and second tries.

use std::time::Duration;

use anyhow::Context;
use daymarch_api::v1::campaign_service_client::CampaignServiceClient;
use daymarch_api::v1::file::Content;
use daymarch_api::v1::{File, UploadRequest};
use tonic::metadata::{Ascii, MetadataValue};
use tonic::service::Interceptor;
use tonic::service::interceptor::InterceptedService;
use tonic::transport::{Channel, Endpoint};
use tonic::{Code, Request, Status};

use crate::args::Connection;

/// A file larger than this goes up in parts of this size.
const PART: usize = 1 << 20;
const TRIES: u32 = 3;

#[derive(Clone)]
pub struct Bearer(MetadataValue<Ascii>);

impl Interceptor for Bearer {
    fn call(&mut self, mut request: Request<()>) -> Result<Request<()>, Status> {
        request.metadata_mut().insert("authorization", self.0.clone());
        Ok(request)
    }
}

pub struct Server {
    channel: Channel,
    bearer: Bearer,
    pub as_faction: String,
}

impl Server {
    pub async fn connect(Connection { server, token, as_faction }: Connection) -> anyhow::Result<Self> {
        let token = token.filter(|token| !token.trim().is_empty());
        let token =
            token.context("a token is needed: set DAYMARCH_TOKEN to a seat's, or to the host's from admin.token")?;
        let bearer = Bearer(format!("Bearer {}", token.trim()).parse().ok().context("that is not a token")?);
        let url = if server.contains("://") { server } else { format!("http://{server}") };
        let endpoint =
            Endpoint::from_shared(url.clone()).ok().with_context(|| format!("`{url}` is not a server's address"))?;
        // Pings find a connection that has died under a silent stream.
        let endpoint = endpoint.http2_keep_alive_interval(Duration::from_secs(30));
        let channel = endpoint.connect_timeout(Duration::from_secs(10)).connect().await.map_err(|error| {
            let cause = anyhow::Error::from(error).root_cause().to_string();
            anyhow::anyhow!(
                "no server answers at {url} ({cause}): start one with `daymarch up`, or set DAYMARCH_SERVER"
            )
        })?;
        Ok(Self { channel, bearer, as_faction: as_faction.unwrap_or_default() })
    }

    pub fn link(&self) -> InterceptedService<Channel, Bearer> {
        InterceptedService::new(self.channel.clone(), self.bearer.clone())
    }

    pub fn campaigns(&self) -> CampaignServiceClient<InterceptedService<Channel, Bearer>> {
        CampaignServiceClient::new(self.link())
    }

    /// A file for a request about a campaign, or with no name about none. A large one is sent now.
    pub async fn file(&self, campaign: &str, name: String, data: Vec<u8>) -> Result<File, Status> {
        if data.len() <= PART {
            return Ok(File { name, content: Some(Content::Data(data)) });
        }
        let mut upload_id = String::new();
        for (offset, part) in (0..).step_by(PART).zip(data.chunks(PART)) {
            let (campaign, as_faction) = (campaign.to_owned(), self.as_faction.clone());
            let request = UploadRequest { campaign, as_faction, upload_id, offset, data: part.to_vec() };
            upload_id = persist(async || self.campaigns().upload(request.clone()).await).await?.into_inner().upload_id;
        }
        Ok(File { name, content: Some(Content::UploadId(upload_id)) })
    }
}

/// Tries again while a service is away. Every change has a request id, so none is made twice.
pub async fn persist<T>(call: impl AsyncFn() -> Result<T, Status>) -> Result<T, Status> {
    for tried in 1..TRIES {
        match call().await {
            Err(error) if error.code() == Code::Unavailable => {
                tokio::time::sleep(Duration::from_millis(500) * tried).await
            }
            outcome => return outcome,
        }
    }
    call().await
}

/// Waits for a call, and says once what is going on if it takes long.
pub async fn reassure<T>(call: impl Future<Output = T>, notice: &str) -> T {
    let mut call = std::pin::pin!(call);
    if let Ok(answer) = tokio::time::timeout(Duration::from_secs(10), &mut call).await {
        return answer;
    }
    crate::output::warn(notice);
    call.await
}
