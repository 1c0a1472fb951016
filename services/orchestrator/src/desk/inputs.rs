//! Recording inputs, so that none counts twice, and the receipts that answer a repeat.

use daymarch_api::internal::input::Kind;
use daymarch_api::internal::{Count, EntryHeader, Input, Receipt, StampedInput};
use daymarch_chassis::random_bytes;
use daymarch_chassis::store::{Key, Rows};
use tonic::Status;

use super::{Desk, Sender};
use crate::agreement::{foreign_play, has_basis};
use crate::store::{INPUTS, RECEIPTS, REQUESTS};

impl Desk {
    /// The input that was recorded under this request's id.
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

    /// The last input, on which whatever is asked of the log now rests.
    pub(super) fn basis(&self) -> StampedInput {
        StampedInput { number: self.progress.last_input, stamp: self.progress.last_stamp }
    }

    /// Refuses an entry that the log already had under its key, if another history's inputs have made it.
    pub(super) async fn own(&self, entry: EntryHeader) -> Result<EntryHeader, Status> {
        if entry.basis == Some(self.basis()) {
            return Ok(entry);
        }
        self.read(move |rows, id| has_basis(rows, id, &entry)?.then_some(entry).ok_or_else(foreign_play)).await
    }

    /// Numbers an input, and stages it.
    pub(super) fn record(&mut self, sender: &Sender, kind: Kind) -> u64 {
        self.progress.last_input += 1;
        self.progress.last_stamp = u64::from_le_bytes(random_bytes());
        let StampedInput { number, stamp } = self.basis();
        let input = Input {
            turn: self.progress.turn,
            actor: sender.actor().into(),
            stamp,
            kind: Some(kind),
            engine: daymarch_engine::REVISION,
        };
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

    /// The input whose job is under way, as it was recorded.
    pub(super) async fn pending(&self) -> Result<Input, Status> {
        let job = self.progress.job;
        self.read(move |rows, id| rows.need(&INPUTS, &Key::of(id).number(job))).await
    }
}
