//! `PetitionService`.

use daymarch_api::Failure;
use daymarch_api::v1::petition_service_server::PetitionService;
use daymarch_api::v1::*;
use daymarch_chassis::Caller;
use daymarch_chassis::grpc::{Pieces, in_pieces};
use tonic::{Request, Response};

use super::{Answer, unless_defective};
use crate::commands::{handle, petitions, rulings};
use crate::{Orchestrator, dockets};

#[tonic::async_trait]
impl PetitionService for Orchestrator {
    type ListPetitionsStream = Pieces<ListPetitionsResponse>;
    type RuleOnPetitionStream = Pieces<RuleOnPetitionResponse>;

    async fn submit_petition(&self, request: Request<SubmitPetitionRequest>) -> Answer<SubmitPetitionResponse> {
        handle(self, request, petitions::submit).await.map(Response::new)
    }

    async fn list_petitions(&self, request: Request<ListPetitionsRequest>) -> Answer<Self::ListPetitionsStream> {
        let (caller, request) = (Caller::of(&request)?, request.into_inner());
        in_pieces(self.read_for(caller, move |rows, caller| dockets::list(rows, caller, &request)).await?)
    }

    async fn withdraw_petition(&self, request: Request<WithdrawPetitionRequest>) -> Answer<WithdrawPetitionResponse> {
        handle(self, request, petitions::withdraw).await.map(Response::new)
    }

    async fn roll_for_petition(&self, request: Request<RollForPetitionRequest>) -> Answer<RollForPetitionResponse> {
        handle(self, request, rulings::roll).await.map(Response::new)
    }

    async fn rule_on_petition(&self, request: Request<RuleOnPetitionRequest>) -> Answer<Self::RuleOnPetitionStream> {
        let ruled = handle(self, request, rulings::rule).await?;
        unless_defective(ruled, |ruled| &ruled.defects, Failure::BadCorrection)
    }
}
