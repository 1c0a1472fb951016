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
use crate::commands::{apply, extend_deadline, handle, lifecycle, set_picture, transact, update_settings};
use crate::export::{export, import};
use crate::tables::{self, AUDIT};
use crate::{Orchestrator, creation, deletion, directory, games, moving, queries, sheets, verify};

#[tonic::async_trait]
impl CampaignService for Orchestrator {
    type CreateCampaignStream = Pieces<CreateCampaignResponse>;
    type ConvertSheetsStream = Pieces<ConvertSheetsResponse>;
    type ListCampaignsStream = Pieces<ListCampaignsResponse>;
    type GetPictureStream = Pieces<GetPictureResponse>;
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
        let CampaignStatus { name, seat, seats, .. } = self.read_for(caller, queries::status).await?;
        let seat = seats.into_iter().find(|one| one.id == seat);
        Ok(Response::new(GetCallerResponse { campaign: name, seat, ..GetCallerResponse::default() }))
    }

    async fn list_games(&self, _: Request<ListGamesRequest>) -> Answer<ListGamesResponse> {
        blocking(games::list).await.map(Response::new)
    }

    async fn create_campaign(&self, request: Request<CreateCampaignRequest>) -> Answer<Self::CreateCampaignStream> {
        self.mail.expect_for(&request.get_ref().settings)?;
        let created = creation::create(self.clone(), Caller::of(&request)?, request.into_inner());
        unless_defective(self.tasks.run_to_completion(created).await?, |created| &created.defects, Failure::BadScenario)
    }

    async fn convert_sheets(&self, request: Request<ConvertSheetsRequest>) -> Answer<Self::ConvertSheetsStream> {
        let read = sheets::convert(self, &Caller::of(&request)?, request.into_inner()).await?;
        unless_defective(read, |read| &read.defects, Failure::BadScenario)
    }

    async fn list_campaigns(&self, request: Request<ListCampaignsRequest>) -> Answer<Self::ListCampaignsStream> {
        let mut campaigns = queries::summaries(self).await?;
        campaigns.retain(|campaign| request.get_ref().archived || campaign.state() != CampaignState::Archived);
        in_pieces(ListCampaignsResponse { campaigns })
    }

    async fn get_campaign(&self, request: Request<GetCampaignRequest>) -> Answer<GetCampaignResponse> {
        let caller = Caller::of(&request)?;
        let status = self.read_for(caller, queries::status).await?;
        Ok(Response::new(GetCampaignResponse { status: Some(status) }))
    }

    async fn update_campaign(&self, request: Request<UpdateCampaignRequest>) -> Answer<UpdateCampaignResponse> {
        self.mail.expect_for(&request.get_ref().settings)?;
        handle(self, request, update_settings::handle).await.map(Response::new)
    }

    async fn get_picture(&self, request: Request<GetPictureRequest>) -> Answer<Self::GetPictureStream> {
        in_pieces(self.read_for(Caller::of(&request)?, queries::picture).await?)
    }

    async fn set_picture(&self, request: Request<SetPictureRequest>) -> Answer<SetPictureResponse> {
        handle(self, request, set_picture::handle).await.map(Response::new)
    }

    async fn pause_campaign(&self, request: Request<PauseCampaignRequest>) -> Answer<PauseCampaignResponse> {
        Ok(Response::new(PauseCampaignResponse { status: apply(self, request, lifecycle::pause).await? }))
    }

    async fn resume_campaign(&self, request: Request<ResumeCampaignRequest>) -> Answer<ResumeCampaignResponse> {
        Ok(Response::new(ResumeCampaignResponse { status: apply(self, request, lifecycle::resume).await? }))
    }

    async fn extend_deadline(&self, request: Request<ExtendDeadlineRequest>) -> Answer<ExtendDeadlineResponse> {
        Ok(Response::new(ExtendDeadlineResponse { status: apply(self, request, extend_deadline::extend).await? }))
    }

    async fn end_campaign(&self, request: Request<EndCampaignRequest>) -> Answer<EndCampaignResponse> {
        Ok(Response::new(EndCampaignResponse { status: handle(self, request, lifecycle::end).await? }))
    }

    async fn archive_campaign(&self, request: Request<ArchiveCampaignRequest>) -> Answer<ArchiveCampaignResponse> {
        Ok(Response::new(ArchiveCampaignResponse { status: apply(self, request, lifecycle::archive).await? }))
    }

    async fn delete_campaign(&self, request: Request<DeleteCampaignRequest>) -> Answer<DeleteCampaignResponse> {
        match Caller::of(&request)?.campaign()? {
            unserved @ CampaignRef { agreement: None, .. } => {
                self.tasks.run_to_completion(deletion::delete(self.clone(), unserved.clone())).await?
            }
            _ => handle(self, request, lifecycle::delete).await?,
        }
        Ok(Response::new(DeleteCampaignResponse {}))
    }

    async fn export_campaign(&self, request: Request<ExportCampaignRequest>) -> Answer<Self::ExportCampaignStream> {
        export(self, &Caller::of(&request)?).await.map(Response::new)
    }

    async fn import_campaign(&self, request: Request<ImportCampaignRequest>) -> Answer<Self::ImportCampaignStream> {
        let imported = import::import(self.clone(), Caller::of(&request)?, request.into_inner());
        in_pieces(self.tasks.run_to_completion(imported).await?)
    }

    async fn list_instances(&self, _: Request<ListInstancesRequest>) -> Answer<Self::ListInstancesStream> {
        in_pieces(ListInstancesResponse { instances: directory::instances(self).await? })
    }

    async fn move_campaign(&self, request: Request<MoveCampaignRequest>) -> Answer<MoveCampaignResponse> {
        let (host, request) = (Caller::of(&request)?, request.into_inner());
        transact(self, &host.clone(), move |tx| moving::handle(tx, host, request)).await.map(Response::new)
    }

    async fn list_activities(&self, request: Request<ListActivitiesRequest>) -> Answer<ListActivitiesResponse> {
        let campaign = auditor(self, Caller::of(&request)?).await?.0.campaign;
        let subject = campaign.map_or(request.into_inner().of_request, |campaign| campaign.id);
        Ok(Response::new(ListActivitiesResponse { activities: self.activities.of(&subject) }))
    }

    async fn verify_campaign(&self, request: Request<VerifyCampaignRequest>) -> Answer<Self::VerifyCampaignStream> {
        let campaign = auditor(self, Caller::of(&request)?).await?.campaign()?.clone();
        let _permit = self.replays.take(&campaign.id).await?;
        let work = self.activities.begin(&campaign.id, ActivityKind::Verify);
        let verified = verify::verify(self, &campaign, &work).await;
        // A move takes the record away from under it, which is no fault of the record's.
        self.store.read(move |rows| tables::fence(rows, &campaign)).await?;
        in_pieces(verified?)
    }

    async fn list_audit(&self, request: Request<ListAuditRequest>) -> Answer<Self::ListAuditStream> {
        let caller = auditor(self, Caller::of(&request)?).await?;
        let entries = self.read_for(caller, |rows, caller| rows.all(&AUDIT, &Key::of(&caller.campaign()?.id)));
        in_pieces(ListAuditResponse { entries: entries.await? })
    }

    async fn upload(&self, request: Request<UploadRequest>) -> Answer<UploadResponse> {
        let upload_id = self.uploads.add(&Caller::of(&request)?, request.into_inner())?;
        Ok(Response::new(UploadResponse { upload_id }))
    }
}

/// A caller from whom the campaign has no secrets.
async fn auditor(cx: &Orchestrator, caller: Caller) -> Result<Caller, Status> {
    if caller.is_game_master() || cx.read_for(caller.clone(), queries::status).await?.ending.is_some() {
        return Ok(caller);
    }
    Err(Failure::NotAllowed.because("Until the campaign has ended, only the game master may do that."))
}
