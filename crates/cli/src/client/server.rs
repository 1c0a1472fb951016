//! A connection to a server: its token, and what its changes expect.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Context;
use daymarch_api::v1::{self, CampaignStatus, GetCallerRequest, Seat};
use daymarch_api::{Failure, reason_of};
use daymarch_chassis::random_id;
use tonic::metadata::{Ascii, MetadataValue};
use tonic::service::Interceptor;
use tonic::service::interceptor::InterceptedService;
use tonic::{Request, Status};

use super::retry::unary;
use super::transport::Transport;
use crate::args::Connection;
use crate::output::{self, Output};
use crate::text;

#[derive(Clone)]
pub struct Bearer(Option<MetadataValue<Ascii>>);

impl Interceptor for Bearer {
    fn call(&mut self, mut request: Request<()>) -> Result<Request<()>, Status> {
        if let Some(token) = self.0.clone() {
            request.metadata_mut().insert("authorization", token);
        }
        Ok(request)
    }
}

#[derive(Clone)]
pub struct Server {
    pub url: String,
    transport: Transport,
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

pub(crate) use {about, change};

macro_rules! clients {
    ($($name:ident: $module:ident::$client:ident,)*) => {
        impl Server {
            $(pub fn $name(&self) -> v1::$module::$client<InterceptedService<Transport, Bearer>> {
                v1::$module::$client::with_interceptor(self.transport.clone(), self.bearer.clone())
            })*
        }
    };
}

clients! {
    campaigns: campaign_service_client::CampaignServiceClient,
    turns: turn_service_client::TurnServiceClient,
    seats: seat_service_client::SeatServiceClient,
    corrections: correction_service_client::CorrectionServiceClient,
    webhooks: webhook_service_client::WebhookServiceClient,
    letters: letter_service_client::LetterServiceClient,
    petitions: petition_service_client::PetitionServiceClient,
    public: public_service_client::PublicServiceClient,
    mail: mail_service_client::MailServiceClient,
    gazette: gazette_service_client::GazetteServiceClient,
    map: map_service_client::MapServiceClient,
    movement: movement_service_client::MovementServiceClient,
    combat: combat_service_client::CombatServiceClient,
    reporting: reporting_service_client::ReportingServiceClient,
}

impl Server {
    pub async fn connect(mut connection: Connection) -> anyhow::Result<Self> {
        let token = connection.token.take().filter(|token| !token.is_empty());
        let token =
            token.context("a token is needed: set DAYMARCH_TOKEN to a seat's, or to the host's from admin.token")?;
        let bearer = Bearer(Some(format!("Bearer {token}").parse().ok().context("that is not a token")?));
        Ok(Self { bearer, ..Self::visit(connection).await? })
    }

    /// With no token, even if the user has one: it may be another server's.
    pub async fn visit(connection: Connection) -> anyhow::Result<Self> {
        let Connection { server, ca, token: _, as_faction, request_id, if_turn, if_revision } = connection;
        let (scheme, server) = (if ca.is_some() { "https" } else { "http" }, server.trim_end_matches('/'));
        let url = if server.contains("://") { server.to_owned() } else { format!("{scheme}://{server}") };
        Ok(Self {
            transport: Transport::open(&url, ca.as_deref()).await?,
            url,
            bearer: Bearer(None),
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
        let is_unanswered = |status: &Status| reason_of(status).is_none() || Failure::Unavailable.is(status);
        self.has_changed.load(Ordering::Relaxed) && error.downcast_ref().is_some_and(is_unanswered)
    }

    pub async fn status(&self, campaign: String) -> Result<CampaignStatus, Status> {
        let request = about!(self, campaign, GetCampaignRequest {});
        Ok(unary!(self.campaigns().get_campaign(request)).await?.status.unwrap_or_default())
    }

    /// Follows the text that gives some seats' tokens with their invitation links. Nothing here can lose the tokens.
    pub async fn invite(&self, out: Output, campaign: &str, seats: &[Seat]) -> anyhow::Result<()> {
        if out.json || seats.iter().all(|seat| seat.token.is_empty()) {
            return Ok(());
        }
        let caller = self.campaigns().get_caller(GetCallerRequest {}).await;
        let public = caller.map(|caller| caller.into_inner().public_url).unwrap_or_default();
        output::print_lines(text::invitations(if public.is_empty() { &self.url } else { &public }, campaign, seats))
    }

    /// The same server, whose changes name their turn: the one given, or else the open one. Were that left to the
    /// server, a second try might be taken for the next.
    pub async fn at_turn(&self, campaign: &str, given: Option<u32>) -> anyhow::Result<Self> {
        let turn = match given.unwrap_or(self.turn) {
            0 => self.status(campaign.into()).await?.turn,
            turn => turn,
        };
        Ok(Self { turn, ..self.clone() })
    }
}
