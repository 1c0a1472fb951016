//! Joining, reading what is public, and writing for the gazette.

use daymarch_api::v1::ListPublicCampaignsRequest;

use super::retry::{streamed, unary};
use super::server::{Server, about, change};
use crate::args::{Article, Visit};
use crate::output::Output;
use crate::text::open_world as text;

pub async fn visit(command: Visit, server: &Server, out: Output) -> anyhow::Result<()> {
    match command {
        Visit::Join { campaign, name, take_over, code, address, only_links } => {
            let has_address = address.is_some();
            let [name, take_over, invitation_code, address] =
                [name, take_over, code, address].map(Option::unwrap_or_default);
            let request_id = server.change_id();
            let request = about!(
                server,
                campaign.clone(),
                JoinCampaignRequest { request_id, name, take_over, invitation_code, address, only_links }
            );
            let joined = unary!(server.public().join_campaign(request)).await?;
            out.show(&joined, |joined| text::joined(joined, &server.url, &campaign, has_address))
        }
        Visit::Public { name: None } => {
            let listed = streamed!(server.public().list_public_campaigns(ListPublicCampaignsRequest {})).await?;
            out.show(&listed, text::campaigns)
        }
        Visit::Public { name: Some(name) } => {
            let request = about!(server, name, GetPublicCampaignRequest {});
            out.show(&streamed!(server.public().get_public_campaign(request)).await?, text::campaign)
        }
        Visit::Gazette { name, turn } => {
            let request = about!(server, name, ReadGazetteRequest { from_turn: turn, count: 1 });
            out.show(&streamed!(server.public().read_gazette(request)).await?, text::gazette)
        }
    }
}

pub async fn article(command: Article, server: &Server, out: Output) -> anyhow::Result<()> {
    match command {
        Article::Submit { name, title, text, unsigned } => {
            let request = change!(server, name, SubmitArticleRequest { title, text, unsigned });
            out.show(&unary!(server.gazette().submit_article(request)).await?, text::submitted)
        }
        Article::List { name, turn } => {
            let request = about!(server, name, ListArticlesRequest { of_turn: turn.unwrap_or(0) });
            out.show(&streamed!(server.gazette().list_articles(request)).await?, text::articles)
        }
        Article::Remove { name, article } => {
            let request = change!(server, name, RemoveArticleRequest { article: article.clone() });
            let removed = unary!(server.gazette().remove_article(request)).await?;
            out.show(&removed, |_| vec![format!("Article {article} is removed.")])
        }
    }
}
