//! A connection to a server: its token, its files, and second tries.

use std::io::Read;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::{Context, anyhow, ensure};
use daymarch_api::pieces::{Piecewise, join, join_into};
use daymarch_api::v1::campaign_service_client::CampaignServiceClient;
use daymarch_api::v1::file::Content;
use daymarch_api::v1::turn_service_client::TurnServiceClient;
use daymarch_api::v1::{Defect, File, UploadRequest};
use daymarch_api::{Failure, reason_of};
use daymarch_chassis::{random_id, tls};
use daymarch_formats::Defects;
use tonic::metadata::{Ascii, MetadataValue};
use tonic::service::Interceptor;
use tonic::service::interceptor::InterceptedService;
use tonic::transport::{Certificate, Channel, ClientTlsConfig, Endpoint};
use tonic::{Code, Request, Response, Status, Streaming};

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

#[derive(Clone)]
pub struct Server {
    channel: Channel,
    bearer: Bearer,
    pub as_faction: String,
    pub request_id: String,
    /// Whether a change has been sent under that id.
    has_changed: Arc<AtomicBool>,
    /// What a change expects: the open turn, or 0, and the revision.
    pub turn: u32,
    pub revision: Option<u64>,
}

/// A request about a campaign.
macro_rules! about {
    ($server:expr, $name:expr, $request:ident { $($fields:tt)* }) => {
        daymarch_api::v1::$request { campaign: $name, as_faction: $server.as_faction.clone(), $($fields)* }
    };
}

/// A request that changes a campaign.
macro_rules! change {
    ($server:expr, $name:expr, $request:ident { $($fields:tt)* }) => {
        daymarch_api::v1::$request {
            campaign: $name,
            as_faction: $server.as_faction.clone(),
            request_id: $server.change_id(),
            turn: $server.turn,
            revision: $server.revision,
            $($fields)*
        }
    };
}

pub(super) use {about, change};

type Link = InterceptedService<Channel, Bearer>;

impl Server {
    pub async fn connect(connection: Connection) -> anyhow::Result<Self> {
        let Connection { server, ca, token, as_faction, request_id, if_turn, if_revision } = connection;
        let token = token.filter(|token| !token.is_empty());
        let token =
            token.context("a token is needed: set DAYMARCH_TOKEN to a seat's, or to the host's from admin.token")?;
        let bearer = Bearer(format!("Bearer {token}").parse().ok().context("that is not a token")?);
        Ok(Self {
            channel: open(server, ca.as_deref()).await?,
            bearer,
            as_faction: as_faction.unwrap_or_default(),
            request_id: request_id.unwrap_or_else(random_id),
            has_changed: Arc::default(),
            turn: if_turn.unwrap_or(0),
            revision: if_revision,
        })
    }

    /// The request id, for a change that is about to be sent.
    pub fn change_id(&self) -> String {
        self.has_changed.store(true, Ordering::Relaxed);
        self.request_id.clone()
    }

    /// Whether an error leaves it open if the change was made.
    pub fn may_have_changed(&self, error: &anyhow::Error) -> bool {
        let is_silence = |status: &Status| reason_of(status).is_none() || Failure::Unavailable.is(status);
        self.has_changed.load(Ordering::Relaxed) && error.downcast_ref().is_some_and(is_silence)
    }

    pub fn link(&self) -> Link {
        InterceptedService::new(self.channel.clone(), self.bearer.clone())
    }

    pub fn campaigns(&self) -> CampaignServiceClient<Link> {
        CampaignServiceClient::new(self.link())
    }

    pub fn turns(&self) -> TurnServiceClient<Link> {
        TurnServiceClient::new(self.link())
    }

    /// The same server, whose changes name their turn: the one given, or else the open one. Were that left to the
    /// server, a second try might be taken for the next.
    pub async fn at_turn(&self, campaign: &str, given: Option<u32>) -> anyhow::Result<Self> {
        let turn = match given.unwrap_or(self.turn) {
            0 => super::campaign::status(self, campaign.into()).await?.turn,
            turn => turn,
        };
        Ok(Self { turn, ..self.clone() })
    }

    /// A file for a request about a campaign, or with no name about none. A large one is sent now.
    pub async fn file(&self, campaign: &str, name: String, data: Vec<u8>) -> anyhow::Result<File> {
        if data.len() <= PART {
            return Ok(File { name, content: Some(Content::Data(data)) });
        }
        self.upload(campaign, name, data.len(), data.as_slice()).await
    }

    /// Sends a file of about this size in parts, and holds only one at a time.
    pub async fn upload(&self, campaign: &str, name: String, size: usize, mut file: impl Read) -> anyhow::Result<File> {
        let (mut upload_id, bar) = (String::new(), super::progress::sending(&name, size));
        for offset in (0..).step_by(PART) {
            let mut data = Vec::with_capacity(PART);
            let read = file.by_ref().take(PART as u64).read_to_end(&mut data);
            let length = read.with_context(|| format!("cannot read {name}"))?;
            let (campaign, as_faction) = (campaign.to_owned(), self.as_faction.clone());
            let request = UploadRequest { campaign, as_faction, upload_id, offset, data };
            upload_id = persist(async || self.campaigns().upload(request.clone()).await).await?.into_inner().upload_id;
            bar.inc(length as u64);
            if length < PART {
                break;
            }
        }
        Ok(File { name, content: Some(Content::UploadId(upload_id)) })
    }
}

async fn open(server: String, ca: Option<&Path>) -> anyhow::Result<Channel> {
    let scheme = if ca.is_some() { "https" } else { "http" };
    let url = if server.contains("://") { server } else { format!("{scheme}://{server}") };
    let mut endpoint =
        Endpoint::from_shared(url.clone()).ok().with_context(|| format!("`{url}` is not a server's address"))?;
    if endpoint.uri().scheme_str() == Some("https") {
        let trust = match ca {
            Some(path) => ClientTlsConfig::new().ca_certificate(Certificate::from_pem(tls::authorities(path)?)),
            None => ClientTlsConfig::new().with_native_roots(),
        };
        endpoint = endpoint.tls_config(trust).with_context(|| format!("cannot prepare TLS for {url}: see --ca"))?;
    } else {
        ensure!(ca.is_none(), "--ca is for an https server, and {url} would get the token unencrypted");
    }
    // Pings find a connection that has died under a silent stream.
    let endpoint = endpoint.http2_keep_alive_interval(Duration::from_secs(30));
    endpoint.connect_timeout(Duration::from_secs(10)).connect().await.map_err(|error| {
        if let Some(fault) = tls::fault(&error) {
            return anyhow!("TLS with {url} has failed ({fault}): check the address, and the authority in --ca");
        }
        let cause = anyhow::Error::from(error).root_cause().to_string();
        anyhow!("no server answers at {url} ({cause}): start one with `daymarch up`, or set DAYMARCH_SERVER")
    })
}

/// Tries again while a service is away or busy. Every change has a request id, so none is made twice.
pub async fn persist<T>(call: impl AsyncFn() -> Result<T, Status>) -> Result<T, Status> {
    for tried in 1..TRIES {
        match call().await {
            Err(error) if error.code() == Code::Unavailable || Failure::Overloaded.is(&error) => {
                tokio::time::sleep(Duration::from_millis(500) * tried).await
            }
            outcome => return outcome,
        }
    }
    call().await
}

/// The answer to a call that has one message.
pub async fn unary<R: Clone, M>(request: R, call: impl AsyncFn(R) -> Result<Response<M>, Status>) -> Result<M, Status> {
    persist(async || call(request.clone()).await).await.map(Response::into_inner)
}

/// The answer to a call that comes in pieces.
pub async fn whole<R: Clone, M: Piecewise>(
    request: R,
    call: impl AsyncFn(R) -> Result<Response<Streaming<M>>, Status>,
) -> Result<M, Status> {
    persist(async || join(call(request.clone()).await?).await).await
}

/// Like [`whole`], for a call that lists a file's defects before it fails.
pub async fn flawless<R: Clone, M: Piecewise>(
    request: R,
    call: impl AsyncFn(R) -> Result<Response<Streaming<M>>, Status>,
    defects: fn(&M) -> &[Defect],
) -> anyhow::Result<M> {
    let answer = persist(async || {
        let mut answer = M::default();
        let ended = join_into(&mut answer, call(request.clone()).await?.into_inner()).await;
        if defects(&answer).is_empty() { ended.map(|()| answer) } else { Ok(answer) }
    });
    match answer.await? {
        answer if defects(&answer).is_empty() => Ok(answer),
        answer => Err(Defects(defects(&answer).iter().cloned().map(daymarch_convert::read_defect).collect()).into()),
    }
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
