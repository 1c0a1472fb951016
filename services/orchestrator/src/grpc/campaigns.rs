//! `CampaignService`.

use daymarch_api::v1::campaign_service_server::CampaignService;
use daymarch_api::v1::list_campaigns_response::Summary;
use daymarch_api::v1::*;
use daymarch_api::{Failure, time};
use daymarch_chassis::grpc::{Pieces, in_pieces};
use daymarch_chassis::store::{Key, Reader, Rows};
use daymarch_chassis::{Caller, blocking};
use tonic::{Request, Response, Status};

use super::{Answer, unless_defective};
use crate::desk::{Agenda, Desk};
use crate::store::{self, AUDIT, DIRECTORY};
use crate::{Orchestrator, games, status};

#[tonic::async_trait]
impl CampaignService for Orchestrator {
    type CreateCampaignStream = Pieces<CreateCampaignResponse>;
    type ListCampaignsStream = Pieces<ListCampaignsResponse>;
    type ExportCampaignStream = Pieces<ExportCampaignResponse>;
    type ImportCampaignStream = Pieces<ImportCampaignResponse>;
    type VerifyCampaignStream = Pieces<VerifyCampaignResponse>;
    type ListAuditStream = Pieces<ListAuditResponse>;

    async fn get_caller(&self, request: Request<GetCallerRequest>) -> Answer<GetCallerResponse> {
        let caller = Caller::of(&request)?;
        if caller.is_host() {
            return Ok(Response::new(GetCallerResponse { host: true, ..GetCallerResponse::default() }));
        }
        let CampaignStatus { name, seat, seats, .. } = self.store.read(move |rows| status::read(rows, &caller)).await?;
        Ok(Response::new(GetCallerResponse {
            host: false,
            campaign: name,
            seat: seats.into_iter().find(|one| one.id == seat),
        }))
    }

    async fn list_games(&self, _: Request<ListGamesRequest>) -> Answer<ListGamesResponse> {
        blocking(games::list).await.map(Response::new)
    }

    async fn create_campaign(&self, request: Request<CreateCampaignRequest>) -> Answer<Self::CreateCampaignStream> {
        let created = self.tasks.see_through(self.clone().create(Caller::of(&request)?, request.into_inner())).await?;
        unless_defective(created, |created| &created.defects, Failure::BadScenario)
    }

    async fn list_campaigns(&self, request: Request<ListCampaignsRequest>) -> Answer<Self::ListCampaignsStream> {
        let mut campaigns = self.store.read(summaries).await?;
        campaigns.retain(|campaign| request.get_ref().archived || campaign.state() != CampaignState::Archived);
        in_pieces(ListCampaignsResponse { campaigns })
    }

    async fn get_campaign(&self, request: Request<GetCampaignRequest>) -> Answer<GetCampaignResponse> {
        let caller = Caller::of(&request)?;
        let status = self.store.read(move |rows| status::read(rows, &caller)).await?;
        Ok(Response::new(GetCampaignResponse { status: Some(status) }))
    }

    async fn update_campaign(&self, request: Request<UpdateCampaignRequest>) -> Answer<UpdateCampaignResponse> {
        self.change(request, Desk::update).await
    }

    async fn pause_campaign(&self, request: Request<PauseCampaignRequest>) -> Answer<PauseCampaignResponse> {
        self.change(request, Desk::pause).await
    }

    async fn resume_campaign(&self, request: Request<ResumeCampaignRequest>) -> Answer<ResumeCampaignResponse> {
        self.change(request, Desk::resume).await
    }

    async fn extend_deadline(&self, request: Request<ExtendDeadlineRequest>) -> Answer<ExtendDeadlineResponse> {
        self.change(request, Desk::extend).await
    }

    async fn end_campaign(&self, request: Request<EndCampaignRequest>) -> Answer<EndCampaignResponse> {
        self.change(request, Desk::end).await
    }

    async fn archive_campaign(&self, request: Request<ArchiveCampaignRequest>) -> Answer<ArchiveCampaignResponse> {
        self.change(request, Desk::archive).await
    }

    async fn delete_campaign(&self, request: Request<DeleteCampaignRequest>) -> Answer<DeleteCampaignResponse> {
        self.change(request, Desk::delete).await
    }

    async fn export_campaign(&self, request: Request<ExportCampaignRequest>) -> Answer<Self::ExportCampaignStream> {
        self.export(&Caller::of(&request)?).await.map(Response::new)
    }

    async fn import_campaign(&self, request: Request<ImportCampaignRequest>) -> Answer<Self::ImportCampaignStream> {
        in_pieces(self.tasks.see_through(self.clone().import(Caller::of(&request)?, request.into_inner())).await?)
    }

    async fn verify_campaign(&self, request: Request<VerifyCampaignRequest>) -> Answer<Self::VerifyCampaignStream> {
        let caller = self.auditor(Caller::of(&request)?).await?;
        in_pieces(self.verify(caller.campaign()?).await?)
    }

    async fn list_audit(&self, request: Request<ListAuditRequest>) -> Answer<Self::ListAuditStream> {
        let key = Key::of(&self.auditor(Caller::of(&request)?).await?.campaign()?.id);
        in_pieces(ListAuditResponse { entries: self.store.read(move |rows| rows.all(&AUDIT, &key)).await? })
    }

    async fn upload(&self, request: Request<UploadRequest>) -> Answer<UploadResponse> {
        let upload_id = self.uploads.add(&Caller::of(&request)?, request.into_inner())?;
        Ok(Response::new(UploadResponse { upload_id }))
    }
}

impl Orchestrator {
    /// A caller from whom the campaign has no secrets.
    async fn auditor(&self, caller: Caller) -> Result<Caller, Status> {
        let id = caller.campaign()?.id.clone();
        if caller.is_game_master() || self.store.read(move |rows| store::load(rows, &id)).await?.1.ending.is_some() {
            return Ok(caller);
        }
        Err(Failure::NotAllowed.because("Until the campaign has ended, only the game master may do that."))
    }
}

fn summaries(rows: &Reader) -> Result<Vec<Summary>, Status> {
    let campaigns = rows.all(&DIRECTORY, &Key::default())?.into_iter().filter_map(|listing| listing.campaign);
    let summaries = campaigns.map(|campaign| {
        let (charter, progress) = store::load(rows, &campaign.id)?;
        let agenda = Agenda { charter: &charter, progress: &progress };
        let (state, deadline) = (agenda.state().into(), agenda.deadline().map(time::stamp));
        Ok(Summary { name: charter.name, ruleset: charter.ruleset, turn: progress.turn, state, deadline })
    });
    summaries.collect()
}
