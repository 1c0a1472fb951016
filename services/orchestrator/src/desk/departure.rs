//! Handing a campaign over. The desk is held throughout, so that nothing changes under the copy.

use daymarch_api::internal::{CampaignRef, Listing, Move};
use daymarch_api::v1::{ActivityKind, MoveCampaignRequest, MoveCampaignResponse};
use daymarch_api::{Failure, time};
use daymarch_chassis::{Caller, Retry};
use tonic::{Code, Status};

use super::{Desk, Sender};
use crate::activities::Work;
use crate::moving;
use crate::store::{LISTINGS, LODGERS, MOVES};

impl Desk {
    pub async fn move_as_asked(
        self,
        host: Caller,
        request: MoveCampaignRequest,
    ) -> Result<MoveCampaignResponse, Status> {
        let to = self.orchestrator.destination(&self.campaign, &request)?;
        let moved = to != self.campaign;
        if moved {
            self.depart(&Sender::of(host), to.clone()).await?;
        }
        Ok(MoveCampaignResponse { orchestrator: to.orchestrator, map: to.map, reporting: to.reporting, moved })
    }

    /// Every campaign is made at home, and this takes it to its place. If that fails it is none the worse.
    pub async fn take_to(self, place: CampaignRef) {
        let name = self.charter.name.clone();
        if place != self.campaign
            && let Err(error) = self.depart(&Sender::server(), place).await
        {
            tracing::warn!(campaign = name, error = error.message(), "a new campaign has not reached its annex");
        }
    }

    async fn depart(mut self, sender: &Sender, place: CampaignRef) -> Result<(), Status> {
        let orchestrator = self.orchestrator.clone();
        let work = orchestrator.activities.begin(&place.id, ActivityKind::Move);
        // No two attempts share an input's number, wherever the campaign has been in between.
        let to = CampaignRef { epoch: self.mark(sender, "move"), ..place };
        self.put(MOVES, moving::key(&to), self.move_to(&to, false));
        self.commit().await?;

        let interrupted = |error: Status, outcome: &str| {
            orchestrator.conclude_move_later(to.clone());
            match error.code() {
                Code::Unavailable => Failure::Unavailable.because(format_args!("{outcome} {}", error.message())),
                _ => error,
            }
        };
        let decided = self.decide_move(sender, &to, &work).await;
        decided.map_err(|error| interrupted(error, "The campaign stays where it was."))?;
        work.step("handing over");
        let concluded = orchestrator.conclude_move(&to, Retry::Limited).await;
        concluded.map_err(|error| interrupted(error, "The move is decided, and will be finished without you."))
    }

    async fn decide_move(&mut self, sender: &Sender, to: &CampaignRef, work: &Work) -> Result<(), Status> {
        self.orchestrator.copy(&self.campaign, to, work).await?;
        let (CampaignRef { orchestrator, map, reporting, .. }, stays) =
            (to, to.orchestrator == self.campaign.orchestrator);
        self.audit(sender.actor(), "move", format!("to orchestrator {orchestrator}, map {map}, reporting {reporting}"));
        self.put(MOVES, moving::key(to), self.move_to(to, true));
        self.put(LISTINGS, self.key(), Listing { campaign: Some(to.clone()), name: self.charter.name.clone() });
        if !stays {
            self.put(LODGERS, self.key(), to.clone());
        }
        self.commit().await?;
        tracing::info!(campaign = self.charter.name, orchestrator, map, reporting, "moved");
        self.orchestrator.wake_at(&self.campaign, None);
        if stays {
            self.orchestrator.resume(to.clone());
        }
        Ok(())
    }

    fn move_to(&self, to: &CampaignRef, decided: bool) -> Move {
        Move { from: Some(self.campaign.clone()), to: Some(to.clone()), decided, time: Some(time::stamp(self.now())) }
    }
}
