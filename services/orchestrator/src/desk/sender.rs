//! Who a change is from, and what it expects of the campaign.

use daymarch_api::Failure;
use daymarch_api::internal::Grant;
use daymarch_api::v1::CampaignState;
use daymarch_chassis::Caller;
use tonic::Status;

use super::Desk;
use crate::{access, audit, roster, status};

#[derive(Clone)]
pub struct Sender {
    pub caller: Caller,
    /// With the request id, what a repeat is known by.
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

    /// The orchestrator, acting of its own accord.
    pub fn server() -> Self {
        Self::of(Caller(Grant { seat: audit::SERVER.into(), ..Grant::default() }))
    }

    /// With no turn named it expects the one that was open when the call arrived, so that what
    /// waits at the desk while a turn ends is not taken for the next.
    pub fn for_this_turn(self) -> Self {
        Self { turn: if self.turn == 0 { self.caller.0.turn } else { self.turn }, ..self }
    }

    /// The caller, as if the expected turn were the open one.
    pub fn in_turn(&self) -> Caller {
        Caller(Grant { turn: self.turn, ..self.caller.0.clone() })
    }

    pub fn actor(&self) -> &str {
        self.caller.actor()
    }
}

impl Desk {
    /// The input that this request has made before, if it has. Otherwise what it expects must hold.
    pub(super) async fn repeat(&self, sender: &Sender) -> Result<Option<u64>, Status> {
        // The token was good when the call arrived, but the call may have waited for the desk.
        let seats = self.charter.seats.iter().filter(|seat| seat.id == sender.caller.0.seat);
        let mut holders = seats.map(|seat| roster::holder(&self.campaign.id, seat));
        if !sender.caller.is_host() && !holders.any(|holder| holder == sender.caller.0.holder) {
            return Err(access::unknown());
        }
        if let Some(input) = self.earlier(sender).await? {
            return Ok(Some(input));
        }
        let (open, revision) = (self.progress.turn, status::revision(&self.progress, &sender.caller));
        match (sender.turn, sender.revision) {
            (turn, _) if turn != 0 && turn != open => {
                Err(Failure::WrongTurn.because(format_args!("That was for turn {turn}, but turn {open} is open.")))
            }
            (_, Some(expected)) if expected != revision => Err(Failure::WrongRevision.because(format_args!(
                "That was for revision {expected}, but it is now {revision}. Look again first."
            ))),
            _ => Ok(None),
        }
    }

    /// Refuses a change to a campaign that is over.
    pub(super) fn expect_running(&self) -> Result<(), Status> {
        match self.agenda().state() {
            CampaignState::Ended => Err(Failure::WrongState.because("The campaign has ended.")),
            CampaignState::Archived => Err(Failure::WrongState.because("The campaign is archived.")),
            _ => Ok(()),
        }
    }

    /// Also refuses it while a turn is half played.
    pub(super) fn expect_open(&self) -> Result<(), Status> {
        match self.agenda().state() {
            CampaignState::Waiting => Err(Failure::TurnWaiting.because("The turn is waiting for answers.")),
            CampaignState::Review => {
                Err(Failure::TurnWaiting.because("The turn is waiting for the game master's review."))
            }
            _ => self.expect_running(),
        }
    }
}
