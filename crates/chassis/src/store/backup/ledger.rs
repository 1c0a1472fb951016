//! The writer's end of a history: numbering commits, and storing each in the bucket and then in the file.

use std::sync::Arc;

use daymarch_api::internal::{BackupHeader, BackupRole, RowChange};
use prost::Message;
use tonic::Status;

use super::history::{Appended, History};
use super::{replay, state};
use crate::Clock;
use crate::store::file::StoreFile;
use crate::tenure::LogicalClock;

/// Fetching an object costs about as much as this many more bytes.
const OBJECT_WEIGHT: u64 = 16 << 10;

pub struct Ledger {
    pub file: Arc<StoreFile>,
    pub history: History,
    pub clock: Clock,
    pub order: LogicalClock,
    /// The next commit's, but for its time and order.
    pub next: BackupHeader,
    /// Whether a commit has failed since the last. It may be in the bucket, and counts unless another follows.
    pub is_in_doubt: bool,
}

pub enum Refusal {
    /// Another writer has stored a commit under the next number.
    Overtaken,
    Superseded,
    Bucket(anyhow::Error),
    File(Status),
}

impl Ledger {
    pub async fn commit(&mut self, changes: Vec<RowChange>) -> Result<BackupHeader, Refusal> {
        let weight = self.next.weight + OBJECT_WEIGHT + changes.iter().map(|one| one.encoded_len() as u64).sum::<u64>();
        let (time, order) = (self.clock.now().as_microsecond(), self.order.tick());
        self.is_in_doubt = true;
        let header = loop {
            let header = BackupHeader { time, order, weight, ..self.next.clone() };
            match self.history.append(&header, &changes).await.map_err(Refusal::Bucket)? {
                Appended::Stored => break header,
                Appended::Taken(failed) if failed.life == header.life => self.next.sequence += 1,
                Appended::Taken(_) => return Err(Refusal::Overtaken),
                Appended::Superseded => return Err(Refusal::Superseded),
            }
        };
        self.next.sequence += 1;
        let state = state::at(&self.history, header.clone(), BackupRole::Writer);
        replay::apply(&self.file, changes, state).await.map_err(Refusal::File)?;
        (self.next.parent, self.next.weight, self.is_in_doubt) = (header.sequence, weight, false);
        Ok(header)
    }
}
