//! `MailService`.

use daymarch_api::internal::errand_request::Errand;
use daymarch_api::v1::mail_service_server::MailService;
use daymarch_api::v1::*;
use daymarch_chassis::Caller;
use daymarch_chassis::grpc::{Pieces, Streamed, in_pieces};
use tonic::{Request, Response};

use super::Answer;
use crate::commands::{handle, update_mail};
use crate::error::Error;
use crate::{Orchestrator, mail};

#[tonic::async_trait]
impl MailService for Orchestrator {
    type GetMailStream = Pieces<GetMailResponse>;

    async fn get_mail(&self, request: Request<GetMailRequest>) -> Streamed<GetMailResponse> {
        in_pieces(mail::shown(self, Caller::of(&request)?).await?)
    }

    async fn update_mail(&self, request: Request<UpdateMailRequest>) -> Answer<UpdateMailResponse> {
        handle(self, request, update_mail::handle).await.map(Response::new)
    }

    async fn confirm_address(&self, request: Request<ConfirmAddressRequest>) -> Answer<ConfirmAddressResponse> {
        let ConfirmAddressRequest { campaign, code } = request.into_inner();
        let reply = mail::errands::send(self, campaign, Errand::ConfirmCode(code)).await?;
        Ok(Response::new(ConfirmAddressResponse { waits_for: reply.ok_or(Error::BadCode)?.waits_for }))
    }

    async fn request_link(&self, request: Request<RequestLinkRequest>) -> Answer<RequestLinkResponse> {
        let RequestLinkRequest { campaign, address } = request.into_inner();
        mail::errands::send(self, campaign, Errand::LinkForAddress(self.mail.recipient(&address)?)).await?;
        Ok(Response::new(RequestLinkResponse {}))
    }

    async fn use_link(&self, request: Request<UseLinkRequest>) -> Answer<UseLinkResponse> {
        let UseLinkRequest { campaign, code } = request.into_inner();
        let reply = mail::errands::send(self, campaign, Errand::LinkCode(code)).await?;
        Ok(Response::new(UseLinkResponse { seat: reply.ok_or(Error::BadCode)?.seat }))
    }
}
