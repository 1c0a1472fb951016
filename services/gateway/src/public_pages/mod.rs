//! The pages under `/public`: whole HTML with no script, and an Atom feed.
//!
//! They are made from the answers of the methods that need no token, so they can show nothing that those do not.

mod views;

use std::sync::Arc;

use axum::Router;
use axum::extract::{Path, State};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::get;
use daymarch_api::Failure;
use daymarch_api::v1::*;
use daymarch_chassis::Caller;
use futures::TryStreamExt;
use http::header::{CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE, REFERRER_POLICY};
use http::request::Parts;
use http::{StatusCode, Uri};
use minijinja::{Environment, Value, context};
use prost::Message;
use tonic::{Code, Status};

use crate::compression::Encoding;
use crate::headers::Headers;
use crate::proxy::Proxy;
use crate::response::whole_body;

/// A map has its styles inline. Nothing can run, or come from elsewhere.
const POLICY: &str =
    "default-src 'none'; style-src 'self' 'unsafe-inline'; img-src 'self'; base-uri 'none'; form-action 'none'";
const HTML: &str = "text/html; charset=utf-8";
const ISSUES_ON_A_PAGE: u32 = 5;
const ISSUES_IN_THE_FEED: u32 = 20;

struct Pages {
    proxies: Vec<Arc<Proxy>>,
    templates: Environment<'static>,
}

type Shared = State<Arc<Pages>>;

/// A media type and a body.
type Page = Result<(&'static str, String), Status>;

/// `proxies` are those of the methods that need no token.
pub fn routes(proxies: Vec<Arc<Proxy>>) -> anyhow::Result<Router> {
    let mut templates = Environment::new();
    templates.add_template("page.html", include_str!("page.html"))?;
    templates.add_template("issue.html", include_str!("issue.html"))?;
    templates.add_template("list.html", include_str!("list.html"))?;
    templates.add_template("campaign.html", include_str!("campaign.html"))?;
    templates.add_template("turn.html", include_str!("turn.html"))?;
    templates.add_template("feed.xml", include_str!("feed.xml"))?;
    let list = async |State(pages): Shared, head: Parts| respond(&head, pages.list(&head).await).await;
    let campaign = async |State(pages): Shared, Path(name): Path<String>, head: Parts| {
        respond(&head, pages.campaign(&head, name).await).await
    };
    let part = async |State(pages): Shared, Path((name, part)): Path<(String, String)>, head: Parts| {
        let page = match (part.parse(), part.strip_suffix(".svg").map(str::parse)) {
            _ if part == "feed.atom" => pages.feed(&head, name).await,
            (Ok(turn), _) => pages.turn(&head, name, turn).await,
            (_, Some(Ok(turn))) => pages.map(&head, name, turn).await,
            _ => Err(Caller::not_public()),
        };
        respond(&head, page).await
    };
    // The pages' links are relative, so they cannot be served under a final slash too.
    let without_slash =
        async |uri: Uri| Redirect::permanent(&format!("../{}", uri.path().rsplit('/').nth(1).unwrap_or("")));
    let routes = Router::new().route("/public", get(list)).route("/public/{name}", get(campaign));
    let routes = routes.route("/public/", get(without_slash)).route("/public/{name}/", get(without_slash));
    Ok(routes.route("/public/{name}/{part}", get(part)).with_state(Arc::new(Pages { proxies, templates })))
}

async fn respond(head: &Parts, page: Page) -> Response {
    let accepted = Encoding::accepted(&head.headers, "accept-encoding");
    let body = async { page.map(|(kind, body)| whole_body(kind, body.into(), accepted, None))?.await };
    let headers = [(CACHE_CONTROL, "no-cache"), (CONTENT_SECURITY_POLICY, POLICY), (REFERRER_POLICY, "no-referrer")];
    let failure = |error: Status| {
        let (status, text) = match error.code() {
            Code::NotFound => (StatusCode::NOT_FOUND, "Not found.\n"),
            Code::ResourceExhausted => (StatusCode::TOO_MANY_REQUESTS, "Too many requests. Try again shortly.\n"),
            _ => (StatusCode::SERVICE_UNAVAILABLE, "This page cannot be shown just now.\n"),
        };
        (status, [(CONTENT_TYPE, "text/plain; charset=utf-8")], text)
    };
    (headers, body.await.map_err(failure)).into_response()
}

impl Pages {
    /// Calls a method as the visitor would, under the same limits.
    async fn call<M: Message + Default>(&self, head: &Parts, method: &str, request: impl Message) -> Result<M, Status> {
        let proxy = self.proxies.iter().find(|proxy| proxy.descriptor.name() == method);
        let proxy = proxy.ok_or_else(|| Failure::UnknownMethod.because(method))?.clone();
        let call = Headers::read(head).admit(&proxy.limits.rates, false)?;
        let pieces: Vec<_> = proxy.call(call, request.encode_to_vec().into(), 2).await?.messages.try_collect().await?;
        daymarch_api::decode(pieces.concat().as_slice())
    }

    fn render(&self, template: &str, values: Value) -> Result<String, Status> {
        let page = self.templates.get_template(template).and_then(|template| template.render(values));
        page.map_err(|error| Failure::Internal.because(error))
    }

    /// A campaign that is public, and some issues of its gazette.
    async fn read(
        &self,
        head: &Parts,
        campaign: String,
        from_turn: Option<u32>,
        count: u32,
    ) -> Result<(GetPublicCampaignResponse, Vec<Gazette>), Status> {
        let request = ReadGazetteRequest { campaign: campaign.clone(), from_turn, count, ..Default::default() };
        let ReadGazetteResponse { issues } = self.call(head, "ReadGazette", request).await?;
        let request = GetPublicCampaignRequest { campaign, ..Default::default() };
        Ok((self.call(head, "GetPublicCampaign", request).await?, issues))
    }

    async fn list(&self, head: &Parts) -> Page {
        let ListPublicCampaignsResponse { campaigns } = self.call(head, "ListPublicCampaigns", ()).await?;
        Ok((
            HTML,
            self.render("list.html", context! { root => ".", campaigns => views::each(&campaigns, views::summary) })?,
        ))
    }

    async fn campaign(&self, head: &Parts, name: String) -> Page {
        let (campaign, issues) = self.read(head, name, None, ISSUES_ON_A_PAGE).await?;
        let values = context! { root => "..", campaign => views::campaign(&campaign), issues => views::each(&issues, views::issue) };
        Ok((HTML, self.render("campaign.html", values)?))
    }

    /// A turn's issue, and its map if that is public. From one to the next, they replay the campaign.
    async fn turn(&self, head: &Parts, name: String, turn: u32) -> Page {
        let (campaign, issues) = self.read(head, name, Some(turn), 1).await?;
        let turns = campaign.opening_turn..campaign.summary.as_ref().map_or(0, |summary| summary.turn);
        if !turns.contains(&turn) {
            return Err(Caller::not_public());
        }
        let values = context! {
            root => "../..",
            campaign => views::campaign(&campaign),
            issues => views::each(&issues, views::issue),
            turn => turn,
            is_first => turn == turns.start,
            is_last => turn + 1 == turns.end,
            has_map => campaign.maps_through >= Some(turn),
        };
        Ok((HTML, self.render("turn.html", values)?))
    }

    async fn map(&self, head: &Parts, campaign: String, turn: u32) -> Page {
        let request = RenderPublicMapRequest { campaign, turn, ..Default::default() };
        let RenderPublicMapResponse { lines } = self.call(head, "RenderPublicMap", request).await?;
        Ok(("image/svg+xml", lines.join("\n")))
    }

    async fn feed(&self, head: &Parts, name: String) -> Page {
        let (campaign, issues) = self.read(head, name, None, ISSUES_IN_THE_FEED).await?;
        let values = context! { campaign => views::campaign(&campaign), issues => views::each(&issues, views::issue) };
        Ok(("application/atom+xml; charset=utf-8", self.render("feed.xml", values)?))
    }
}
