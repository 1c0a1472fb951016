//! A campaign's life: its start, its settings, pauses, its end, and what comes after.

use daymarch_api::internal::{Halt, Listing, Naming, StandingsRequest};
use daymarch_api::v1::*;
use daymarch_api::{Failure, time};
use daymarch_chassis::{Caller, Retry};
use tonic::Status;

use super::{Desk, Sender};
use crate::deadline::Awaited;
use crate::happening::Happening;
use crate::store::{self, DIRECTORY, LISTINGS, UNLISTED};
use crate::{status, terms, victory};

const LONGEST_REASON: usize = 2000;

impl Desk {
    /// Lists a campaign that has been staged, and gives its people their tokens.
    pub async fn activate(&mut self, host: &Caller, action: &str) -> Result<CreateCampaignResponse, Status> {
        let settings = terms::describe(&self.charter.settings.clone().unwrap_or_default(), &[]);
        let input = self.decree(&Sender::of(host.clone()), action, settings);
        let charter = self.charter_mut();
        charter.founded = input;
        // An export's hashes are of another campaign's tokens, which may be on this very server.
        charter.seats.iter_mut().for_each(|seat| (seat.since, seat.token_hash) = (input, Default::default()));

        let (name, request_id) = (self.charter.name.clone(), self.charter.request_id.clone());
        self.put(LISTINGS, self.key(), Listing { campaign: Some(self.campaign.clone()), name: name.clone() });
        let (campaign_id, made) = (self.campaign.id.clone(), Some(time::stamp(self.now())));
        let naming = Naming { name, campaign_id, request_id, made, imported: action == "import" };
        self.put(DIRECTORY, store::naming(&naming.name), naming);
        self.remove(UNLISTED.name, self.key());
        let welcome = self.welcome().await?;
        self.orchestrator.resume(self.campaign.clone());
        Ok(welcome)
    }

    /// The answer to the request that made the campaign.
    pub async fn welcome(&mut self) -> Result<CreateCampaignResponse, Status> {
        Ok(CreateCampaignResponse {
            name: self.charter.name.clone(),
            seats: self.hand_out(self.charter.founded).await?,
            seed: Some(status::seed_proof(&self.charter, false)),
            deadline: self.agenda().deadline().map(time::stamp),
            notes: Vec::from_iter(self.terms().note()),
            ..CreateCampaignResponse::default()
        })
    }

    pub async fn update(
        mut self,
        sender: Sender,
        request: UpdateCampaignRequest,
    ) -> Result<UpdateCampaignResponse, Status> {
        if self.repeat(&sender).await?.is_none() {
            self.expect_running()?;
            let (old, given) =
                (self.charter.settings.clone().unwrap_or_default(), request.settings.unwrap_or_default());
            terms::check(&given)?;
            let new = terms::changed(old.clone(), given.clone(), &request.reset)?;
            if let Some(victory) = &given.victory {
                self.ask_map(self.standings(victory), Retry::Limited).await?;
            }
            self.decree(&sender, "settings", terms::describe(&given, &request.reset));
            self.charter_mut().settings = Some(new.clone());
            let is_rescheduled = new.schedule() != old.schedule();
            if is_rescheduled {
                self.start_schedule();
            } else if new.reminder != old.reminder {
                self.set_reminder();
            }
            let players_are_asked = self.progress.questions.iter().any(|question| !question.faction.is_empty());
            if players_are_asked && (is_rescheduled || new.answer_within != old.answer_within) {
                self.reschedule(Awaited::Answers, self.terms().deadline(Awaited::Answers, self.now()));
            }
            self.proceed().await?;
        }
        Ok(UpdateCampaignResponse { status: self.status(&sender).await? })
    }

    pub async fn pause(mut self, sender: Sender, _: PauseCampaignRequest) -> Result<PauseCampaignResponse, Status> {
        if self.repeat(&sender).await?.is_none() {
            self.expect_running()?;
            self.set_halt(Halt::Paused);
            self.decree(&sender, "pause", "");
            self.proceed().await?;
        }
        Ok(PauseCampaignResponse { status: self.status(&sender).await? })
    }

    pub async fn resume(mut self, sender: Sender, _: ResumeCampaignRequest) -> Result<ResumeCampaignResponse, Status> {
        if self.repeat(&sender).await?.is_none() {
            if self.progress.halt() != Halt::Archived {
                self.expect_running()?;
            }
            if self.progress.halt() != Halt::Unspecified {
                self.set_halt(Halt::Unspecified);
                self.restart_clock();
            }
            self.decree(&sender, "resume", "");
            self.proceed().await?;
        }
        Ok(ResumeCampaignResponse { status: self.status(&sender).await? })
    }

    pub async fn end(mut self, sender: Sender, request: EndCampaignRequest) -> Result<EndCampaignResponse, Status> {
        if self.repeat(&sender).await?.is_none() {
            self.expect_open()?;
            if request.because.len() > LONGEST_REASON {
                return Err(Failure::TooLarge.because(format_args!("A reason has {LONGEST_REASON} bytes at most.")));
            }
            let winners = request.winners.iter().map(|id| self.roster().faction(id).map(str::to_owned));
            let mut winners = winners.collect::<Result<Vec<_>, _>>()?;
            winners.sort();
            winners.dedup();
            let because =
                if request.because.is_empty() { "The game master has ended it.".into() } else { request.because };
            self.finish(&sender, Ending { turn: self.progress.turn - 1, winners, because });
            self.proceed().await?;
        }
        Ok(EndCampaignResponse { status: self.status(&sender).await? })
    }

    pub(super) async fn judge_victory(&mut self) -> Result<(), Status> {
        self.progress.unjudged = false;
        let Some(victory) = self.terms().victory else { return Ok(()) };
        let standings = self.ask_map(self.standings(&victory), Retry::Endless).await?.standings;
        if let Some(ending) = victory::judge(&victory, &standings, self.progress.turn - 1) {
            self.finish(&Sender::server(), ending);
        }
        Ok(())
    }

    fn standings(&self, victory: &Victory) -> StandingsRequest {
        StandingsRequest { campaign: self.reference(), head: self.progress.head, key_places: victory.own.clone() }
    }

    fn finish(&mut self, sender: &Sender, ending: Ending) {
        let winners = if ending.winners.is_empty() { "nobody".into() } else { ending.winners.join(", ") };
        self.decree(sender, "end", format!("Won by {winners}. {}", ending.because));
        self.tell(Happening::CampaignEnded { turn: ending.turn });
        self.set_halt(Halt::Unspecified);
        self.progress.ending = Some(ending);
    }

    pub async fn archive(
        mut self,
        sender: Sender,
        _: ArchiveCampaignRequest,
    ) -> Result<ArchiveCampaignResponse, Status> {
        if self.repeat(&sender).await?.is_none() {
            self.set_halt(Halt::Archived);
            self.decree(&sender, "archive", "");
            self.proceed().await?;
        }
        Ok(ArchiveCampaignResponse { status: self.status(&sender).await? })
    }

    pub async fn delete(self, sender: Sender, _: DeleteCampaignRequest) -> Result<DeleteCampaignResponse, Status> {
        self.repeat(&sender).await?;
        if self.expect_running().is_ok() {
            return Err(Failure::WrongState.because("The campaign is running: end it or archive it first."));
        }
        self.orchestrator.clone().delete(self.campaign.clone()).await
    }
}
