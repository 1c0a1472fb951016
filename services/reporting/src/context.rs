//! The context of a report or an update, which the orchestrator has: the status, the questions and the messages.

use daymarch_api::internal::{ReportContextReply, ReportContextRequest};
use daymarch_chassis::{BusClient, Caller, Retry, Target};
use tonic::Status;

#[derive(Clone)]
pub struct Contexts {
    pub bus: BusClient,
}

impl Contexts {
    /// For the report of a turn, or with none for the present.
    pub async fn ask(&self, caller: &Caller, turn: Option<u32>) -> Result<ReportContextReply, Status> {
        self.ask_for(caller, turn, false).await
    }

    /// The same, with the file of the map's picture if that is wanted.
    pub async fn ask_for(
        &self,
        caller: &Caller,
        turn: Option<u32>,
        with_picture: bool,
    ) -> Result<ReportContextReply, Status> {
        self.call(caller, ReportContextRequest { turn, with_picture, ..Default::default() }).await
    }

    /// For the present, with its version.
    pub async fn ask_to_watch(&self, caller: &Caller) -> Result<ReportContextReply, Status> {
        self.call(caller, ReportContextRequest { with_version: true, ..Default::default() }).await
    }

    async fn call(&self, caller: &Caller, request: ReportContextRequest) -> Result<ReportContextReply, Status> {
        let request = ReportContextRequest { grant: Some(caller.0.clone()), ..request };
        self.bus.call(Target::orchestrator_of(caller.campaign()?), request, Retry::Limited).await
    }
}
