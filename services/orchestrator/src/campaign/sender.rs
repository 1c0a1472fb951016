//! Who a command is from, and what it expects of the campaign.

use daymarch_api::internal::Grant;
use daymarch_chassis::Caller;

/// The audit log's name for the orchestrator itself.
pub const SERVER: &str = "server";

/// What identifies a request and its repeats: the token's holder, the faction, the method and the request's id.
pub type RequestKey = [String; 4];

pub struct Sender {
    pub caller: Caller,
    pub method: &'static str,
    pub request_id: String,
    /// The turn that must be open, or 0.
    pub turn: u32,
    pub revision: Option<u64>,
}

impl Sender {
    pub fn of(caller: Caller) -> Self {
        Self { caller, method: "", request_id: String::new(), turn: 0, revision: None }
    }

    pub fn server() -> Self {
        Self::of(Caller(Grant { seat: SERVER.into(), ..Grant::default() }))
    }

    /// With no turn named it expects the one that was open when the call arrived, so that a call that waits in the
    /// queue while a turn ends is not applied to the next.
    pub fn for_this_turn(self) -> Self {
        Self { turn: if self.turn == 0 { self.caller.0.turn } else { self.turn }, ..self }
    }

    /// The caller, as if `turn` were open.
    pub fn in_turn(&self, turn: u32) -> Caller {
        Caller(Grant { turn, ..self.caller.0.clone() })
    }

    pub fn actor(&self) -> &str {
        self.caller.actor()
    }

    pub fn request_key(&self) -> Option<RequestKey> {
        let Self { caller: Caller(grant), method, request_id, .. } = self;
        (!request_id.is_empty()).then(|| [&grant.holder, &grant.faction, *method, request_id].map(str::to_owned))
    }
}
