//! `GazetteService`.

use daymarch_api::v1::gazette_service_server::GazetteService;
use daymarch_api::v1::*;
use daymarch_chassis::Caller;
use daymarch_chassis::grpc::{Pieces, Streamed, in_pieces};
use tonic::{Request, Response};

use super::Answer;
use crate::Orchestrator;
use crate::commands::{articles, handle};

#[tonic::async_trait]
impl GazetteService for Orchestrator {
    type ListArticlesStream = Pieces<ListArticlesResponse>;

    async fn submit_article(&self, request: Request<SubmitArticleRequest>) -> Answer<SubmitArticleResponse> {
        handle(self, request, articles::submit).await.map(Response::new)
    }

    async fn list_articles(&self, request: Request<ListArticlesRequest>) -> Streamed<ListArticlesResponse> {
        let caller = Caller::of(&request)?;
        let turn = Some(request.get_ref().of_turn).filter(|turn| *turn > 0).unwrap_or(caller.0.turn);
        let articles = self.read_for(caller, move |rows, caller| articles::list(rows, caller, turn)).await?;
        in_pieces(ListArticlesResponse { articles })
    }

    async fn remove_article(&self, request: Request<RemoveArticleRequest>) -> Answer<RemoveArticleResponse> {
        handle(self, request, articles::remove).await.map(Response::new)
    }
}
