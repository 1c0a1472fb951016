//! A turn that is played but not published: the game master looks at it, and publishes or discards it.

use daymarch_api::Failure;
use daymarch_api::internal::input::Kind;
use daymarch_api::internal::{CommitRequest, CompareRequest, Entry, EntryHeader, EntryKey, Receipt};
use daymarch_api::v1::*;
use daymarch_chassis::Retry;
use tonic::Status;

use super::{Desk, Sender};

impl Desk {
    fn draft(&self) -> Result<EntryHeader, Status> {
        let entry = self.progress.draft.as_ref().and_then(|draft| draft.entry.clone());
        entry.ok_or_else(|| Failure::WrongState.because("No turn is under review."))
    }

    pub async fn review(self) -> Result<ReviewTurnResponse, Status> {
        let (draft, head) = (self.draft()?, self.progress.head);
        let since = match self.pending().await?.kind {
            Some(Kind::Rerun(rerun)) => rerun.parent,
            _ => head,
        };
        let request =
            CompareRequest { campaign: self.reference(), before: head, after: draft.sequence, since: Some(since) };
        let review = self.ask_map(request, Retry::Limited).await?;
        Ok(ReviewTurnResponse { turn: self.progress.job_turn, hash: draft.hash, ..review })
    }

    pub async fn publish(mut self, sender: Sender, _: PublishTurnRequest) -> Result<PublishTurnResponse, Status> {
        let input = match self.repeat(&sender).await? {
            Some(input) => input,
            None => {
                self.expect_running()?;
                let (entry, turn) = (self.draft()?, self.progress.job_turn);
                let input = self.decree(&sender, "publish", format!("turn {turn}"));
                self.put_receipt(input, Receipt { turn, entry: Some(entry), ..Receipt::default() });
                self.progress.draft.iter_mut().for_each(|draft| draft.approved = true);
                self.proceed().await.map(|()| input)?
            }
        };
        let receipt = self.receipt(input).await?.unwrap_or_default();
        Ok(PublishTurnResponse {
            turn: receipt.turn,
            hash: receipt.entry.unwrap_or_default().hash,
            state: self.agenda().state().into(),
        })
    }

    /// An entry with no events publishes the draft that leads up to it.
    pub(super) async fn publish_draft(&mut self) -> Result<(), Status> {
        let EntryHeader { sequence: parent, digest: parent_digest, key, hash, .. } = self.draft()?;
        let key = key.map(|key| EntryKey { step: key.step + 1, ..key });
        let header = EntryHeader {
            parent,
            parent_digest,
            key,
            basis: Some(self.basis()),
            phase: "publish".into(),
            publishes: true,
            hash,
            ..EntryHeader::default()
        };
        let entry = Some(Entry { header: Some(header), ..Entry::default() });
        let committed = self.ask_map(CommitRequest { campaign: self.reference(), entry }, Retry::Endless).await?;
        let entry = self.own(committed.header.unwrap_or_default()).await?;
        self.conclude(entry).await
    }

    pub async fn discard(mut self, sender: Sender, _: DiscardTurnRequest) -> Result<DiscardTurnResponse, Status> {
        if self.repeat(&sender).await?.is_none() {
            self.expect_running()?;
            if self.progress.job == 0 || matches!(self.pending().await?.kind, Some(Kind::Play(_))) {
                return Err(Failure::WrongState.because("No turn is under review, or waiting for answers."));
            }
            self.decree(&sender, "discard", format!("turn {}", self.progress.job_turn));
            self.drop_job();
            self.restart_clock();
            self.proceed().await?;
        }
        Ok(DiscardTurnResponse { status: self.status(&sender).await? })
    }
}
