//! `CampaignService`.

use daymarch_api::Failure;
use daymarch_api::internal::CampaignRef;
use daymarch_api::v1::campaign_service_server::CampaignService;
use daymarch_api::v1::*;
use daymarch_chassis::grpc::{Pieces, in_pieces};
use daymarch_chassis::store::{Key, Rows};
use daymarch_chassis::{Caller, blocking};
use tonic::{Request, Response, Status};

use super::{Answer, unless_defective};
use crate::desk::Desk;
use crate::store::{self, AUDIT};
use crate::{Orchestrator, games, status};

#[tonic::async_trait]
impl CampaignService for Orchestrator {
    type CreateCampaignStream = Pieces<CreateCampaignResponse>;
    type ListCampaignsStream = Pieces<ListCampaignsResponse>;
    type ExportCampaignStream = Pieces<ExportCampaignResponse>;
    type ImportCampaignStream = Pieces<ImportCampaignResponse>;
    type ListInstancesStream = Pieces<ListInstancesResponse>;
    type VerifyCampaignStream = Pieces<VerifyCampaignResponse>;
    type ListAuditStream = Pieces<ListAuditResponse>;

    async fn get_caller(&self, request: Request<GetCallerRequest>) -> Answer<GetCallerResponse> {
        let caller = Caller::of(&request)?;
        if caller.is_host() {
            return Ok(Response::new(GetCallerResponse { host: true, ..GetCallerResponse::default() }));
        }
        let CampaignStatus { name, seat, seats, .. } = self.read_for(caller, status::read).await?;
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
        let mut campaigns = self.summaries().await?;
        campaigns.retain(|campaign| request.get_ref().archived || campaign.state() != CampaignState::Archived);
        in_pieces(ListCampaignsResponse { campaigns })
    }

    async fn get_campaign(&self, request: Request<GetCampaignRequest>) -> Answer<GetCampaignResponse> {
        let caller = Caller::of(&request)?;
        let status = self.read_for(caller, status::read).await?;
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
        match Caller::of(&request)?.campaign()? {
            unserved @ CampaignRef { agreement: None, .. } => {
                self.tasks.see_through(self.clone().delete(unserved.clone())).await.map(Response::new)
            }
            _ => self.change(request, Desk::delete).await,
        }
    }

    async fn export_campaign(&self, request: Request<ExportCampaignRequest>) -> Answer<Self::ExportCampaignStream> {
        self.export(&Caller::of(&request)?).await.map(Response::new)
    }

    async fn import_campaign(&self, request: Request<ImportCampaignRequest>) -> Answer<Self::ImportCampaignStream> {
        in_pieces(self.tasks.see_through(self.clone().import(Caller::of(&request)?, request.into_inner())).await?)
    }

    async fn list_instances(&self, _: Request<ListInstancesRequest>) -> Answer<Self::ListInstancesStream> {
        in_pieces(ListInstancesResponse { instances: self.instances().await? })
    }

    async fn move_campaign(&self, request: Request<MoveCampaignRequest>) -> Answer<MoveCampaignResponse> {
        let (host, request) = (Caller::of(&request)?, request.into_inner());
        self.at_desk(&host.clone(), move |desk| desk.move_as_asked(host, request)).await.map(Response::new)
    }

    async fn list_activities(&self, request: Request<ListActivitiesRequest>) -> Answer<ListActivitiesResponse> {
        let campaign = Caller::of(&request)?.0.campaign;
        let subject = campaign.map_or(request.into_inner().of_request, |campaign| campaign.id);
        Ok(Response::new(ListActivitiesResponse { activities: self.activities.of(&subject) }))
    }

    async fn verify_campaign(&self, request: Request<VerifyCampaignRequest>) -> Answer<Self::VerifyCampaignStream> {
        let campaign = self.auditor(Caller::of(&request)?).await?.campaign()?.clone();
        let _permit = self.replays.take(&campaign.id).await?;
        let verified = self.verify(&campaign, &self.activities.begin(&campaign.id, ActivityKind::Verify)).await;
        // A move takes the record away from under it, which is no fault of the record's.
        self.store.read(move |rows| store::fence(rows, &campaign)).await?;
        in_pieces(verified?)
    }

    async fn list_audit(&self, request: Request<ListAuditRequest>) -> Answer<Self::ListAuditStream> {
        let caller = self.auditor(Caller::of(&request)?).await?;
        let entries = self.read_for(caller, |rows, caller| rows.all(&AUDIT, &Key::of(&caller.campaign()?.id)));
        in_pieces(ListAuditResponse { entries: entries.await? })
    }

    async fn upload(&self, request: Request<UploadRequest>) -> Answer<UploadResponse> {
        let upload_id = self.uploads.add(&Caller::of(&request)?, request.into_inner())?;
        Ok(Response::new(UploadResponse { upload_id }))
    }
}

impl Orchestrator {
    /// A caller from whom the campaign has no secrets.
    async fn auditor(&self, caller: Caller) -> Result<Caller, Status> {
        if caller.is_game_master() || self.read_for(caller.clone(), status::read).await?.ending.is_some() {
            return Ok(caller);
        }
        Err(Failure::NotAllowed.because("Until the campaign has ended, only the game master may do that."))
    }
}
