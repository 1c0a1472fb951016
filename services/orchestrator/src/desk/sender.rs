//! Who a change is from and what it expects, and the recording of inputs so that none counts twice.

use daymarch_api::Failure;
use daymarch_api::internal::input::Kind;
use daymarch_api::internal::{Count, Grant, Input, Receipt};
use daymarch_api::v1::CampaignState;
use daymarch_chassis::Caller;
use daymarch_chassis::store::{Key, Rows};
use tonic::Status;

use super::Desk;
use crate::store::{INPUTS, RECEIPTS, REQUESTS};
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

    pub(super) async fn earlier(&self, sender: &Sender) -> Result<Option<u64>, Status> {
        let Some(key) = self.request_key(sender) else { return Ok(None) };
        if let Some((_, input)) = self.staged.requests.iter().find(|(staged, _)| *staged == key) {
            return Ok(Some(*input));
        }
        Ok(self.read(move |rows, _| rows.get(&REQUESTS, &key)).await?.map(|input| input.number))
    }

    fn request_key(&self, Sender { caller, method, request_id, .. }: &Sender) -> Option<Key> {
        (!request_id.is_empty())
            .then(|| self.key().text(&caller.0.holder).text(&caller.0.faction).text(method).text(request_id))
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

    /// Numbers an input, and stages it.
    pub(super) fn record(&mut self, sender: &Sender, kind: Kind) -> u64 {
        self.progress.last_input += 1;
        let number = self.progress.last_input;
        let input = Input { turn: self.progress.turn, actor: sender.actor().into(), kind: Some(kind) };
        self.put(INPUTS, self.key().number(number), input);
        if let Some(key) = self.request_key(sender) {
            self.staged.requests.push((key.clone(), number));
            self.put(REQUESTS, key, Count { number });
        }
        number
    }

    /// Records a change that is no job, and whose outcome is no more than its turn.
    pub(super) fn mark(&mut self, sender: &Sender, action: &str) -> u64 {
        let input = self.record(sender, Kind::Mark(action.into()));
        self.put_receipt(input, Receipt { turn: self.progress.turn, ..Receipt::default() });
        input
    }

    /// Marks a change, and notes it in the audit log.
    pub(super) fn decree(&mut self, sender: &Sender, action: &str, detail: impl Into<String>) -> u64 {
        self.audit(sender.actor(), action, detail);
        self.mark(sender, action)
    }

    pub(super) fn put_receipt(&mut self, input: u64, receipt: Receipt) {
        self.put(RECEIPTS, self.key().number(input), receipt);
    }

    /// A job has none until it is finished.
    pub(super) async fn receipt(&self, input: u64) -> Result<Option<Receipt>, Status> {
        self.read(move |rows, id| rows.get(&RECEIPTS, &Key::of(id).number(input))).await
    }
}
