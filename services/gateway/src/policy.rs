//! Every public method, the service that serves it, and who may call it. No other is passed on.

use daymarch_api::Failure;
use daymarch_chassis::Service::{self, Combat, Map, Movement, Orchestrator, Reporting, Transport};
use daymarch_chassis::grpc::Caller;
use tonic::Status;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// The host, about no campaign.
    Host,
    /// The game master, acting as no faction.
    GameMaster,
    /// A player, or the game master acting as a faction.
    Faction,
    /// Any of those in the campaign.
    Member,
    /// Any of those in the campaign, or the host about none.
    Anyone,
}

pub struct Method {
    pub service: Service,
    name: &'static str,
    pub access: Access,
}

const fn method(service: Service, name: &'static str, access: Access) -> Method {
    Method { service, name, access }
}

pub const METHODS: &[Method] = &[
    method(Orchestrator, "CreateCampaign", Access::Host),
    method(Orchestrator, "ListCampaigns", Access::Host),
    method(Orchestrator, "GetCampaign", Access::Member),
    method(Orchestrator, "ResolveTurn", Access::GameMaster),
    method(Orchestrator, "SubmitOrders", Access::Member),
    method(Orchestrator, "ListOrders", Access::Member),
    method(Orchestrator, "MarkReady", Access::Faction),
    method(Orchestrator, "ListQuestions", Access::Member),
    method(Orchestrator, "AnswerQuestion", Access::Member),
    method(Orchestrator, "Upload", Access::Anyone),
    method(Map, "GetView", Access::Member),
    method(Map, "GetRules", Access::Member),
    method(Movement, "GetReach", Access::Member),
    method(Movement, "GetRoute", Access::Member),
    method(Movement, "GetSteps", Access::Member),
    method(Movement, "CheckOrders", Access::Member),
    method(Transport, "GetManifest", Access::Member),
    method(Transport, "ListLifts", Access::Member),
    method(Combat, "GetOdds", Access::Member),
    method(Combat, "ListBattles", Access::Member),
    method(Reporting, "GetReport", Access::Faction),
    method(Reporting, "RenderReport", Access::Faction),
    method(Reporting, "GetOrderTemplate", Access::Faction),
    method(Reporting, "ReadFeed", Access::Faction),
    method(Reporting, "GetSnapshot", Access::Member),
    method(Reporting, "Watch", Access::Member),
];

impl Method {
    pub fn path(&self) -> String {
        format!("/{}/{}", self.service.api().unwrap_or_default(), self.name)
    }

    /// Whether sending it again, after no answer came, can do no harm whatever it holds.
    pub fn only_reads(&self) -> bool {
        ["Get", "List", "Check", "Read", "Render", "Watch"].iter().any(|verb| self.name.starts_with(verb))
    }

    /// Whether its stream is news that goes on coming, and not the pieces of one answer.
    pub fn stays_open(&self) -> bool {
        self.name == "Watch"
    }

    pub fn admit(&self, caller: &Caller) -> Result<(), Status> {
        match self.access {
            Access::Host | Access::Anyone if caller.is_host() => Ok(()),
            Access::Host => Err(Failure::NotAllowed.because("Only the host may do that.")),
            _ if caller.campaign().is_err() => caller.campaign().map(drop),
            Access::GameMaster if caller.faction().is_some() => {
                Err(Failure::NotAllowed.because("Only the game master may do that."))
            }
            Access::Faction if caller.faction().is_none() => Err(Failure::FactionNeeded
                .because("That is for a faction: use a seat's token, or act as one (--as FACTION).")),
            _ => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use prost::Message;
    use prost_types::FileDescriptorSet;

    use super::*;

    #[test]
    fn every_method_has_a_policy_and_starts_with_the_fields_that_it_is_checked_by() {
        let files = FileDescriptorSet::decode(daymarch_api::PUBLIC_DESCRIPTORS).unwrap().file;
        let mut declared = 0;
        for file in &files {
            for (service, rpc) in
                file.service.iter().flat_map(|service| service.method.iter().map(move |rpc| (service, rpc)))
            {
                let path = format!("/{}.{}/{}", file.package(), service.name(), rpc.name());
                let method = METHODS
                    .iter()
                    .find(|method| method.path() == path)
                    .unwrap_or_else(|| panic!("{path} has no policy"));
                let request = file
                    .message_type
                    .iter()
                    .find(|message| rpc.input_type().ends_with(&format!(".{}", message.name())));
                let fields: Vec<_> =
                    request.unwrap().field.iter().map(|field| (field.number(), field.name())).collect();
                assert!(method.access == Access::Host || fields[..2] == [(1, "campaign"), (2, "as_faction")], "{path}");
                assert!(!rpc.client_streaming(), "{path}: only the first message of a call is checked");
                declared += 1;
            }
        }
        assert_eq!(declared, METHODS.len());
    }
}
