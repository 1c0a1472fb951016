//! Bringing a turn to its end: seats say that they are ready, or the game master gives the word.

use daymarch_api::Failure;
use daymarch_api::internal::Receipt;
use daymarch_api::v1::{MarkReadyRequest, MarkReadyResponse, ResolveTurnRequest, ResolveTurnResponse, Role};
use daymarch_chassis::store::{Key, Rows};
use tonic::Status;

use super::{Desk, Sender};
use crate::store::TURNS;

impl Desk {
    pub async fn mark_ready(mut self, sender: Sender, request: MarkReadyRequest) -> Result<MarkReadyResponse, Status> {
        let sender = sender.for_this_turn();
        let turn = match self.repeat(&sender).await? {
            Some(input) => self.receipt(input).await?.unwrap_or_default().turn,
            None => self.set_ready(&sender, !request.undo).await.map(|()| sender.turn)?,
        };
        Ok(MarkReadyResponse { turn, open_turn: self.progress.turn, go: self.agenda().go().unwrap_or_default().into() })
    }

    /// A game master who acts as a faction speaks for all of its seats.
    async fn set_ready(&mut self, sender: &Sender, ready: bool) -> Result<(), Status> {
        self.expect_open()?;
        let (grant, by_master) = (&sender.caller.0, sender.caller.0.role() == Role::GameMaster);
        let own =
            self.roster().players().filter(|seat| seat.id == grant.seat || by_master && seat.faction == grant.faction);
        let seats: Vec<_> =
            own.map(|seat| seat.id.clone()).filter(|id| self.progress.ready.contains(id) != ready).collect();
        if seats.is_empty() {
            return Ok(());
        }
        if let Some(message) = self.not_its_go(sender) {
            return Err(Failure::NotYourGo.because(message));
        }
        if !ready {
            self.spend(sender, 1, 0).await?;
        }
        let action = if ready { "ready" } else { "not-ready" };
        if by_master {
            self.audit(sender.actor(), action, &grant.faction);
        }
        self.mark(sender, action);
        let unheard: Vec<_> =
            seats.iter().filter(|seat| !self.progress.attendance.contains_key(*seat)).cloned().collect();
        self.attend(&unheard, &[]);
        self.progress.ready.retain(|seat| !seats.contains(seat));
        self.progress.ready.extend(seats.into_iter().filter(|_| ready));
        self.proceed().await
    }

    /// Ends a turn, unless it has ended.
    pub async fn resolve(mut self, sender: Sender, request: ResolveTurnRequest) -> Result<ResolveTurnResponse, Status> {
        let sender = sender.for_this_turn();
        let turn = match self.earlier(&sender).await? {
            Some(input) => self.receipt(input).await?.unwrap_or_default().turn,
            None if sender.turn < self.progress.turn => sender.turn,
            None => self.close(&sender, request.take_defaults).await?,
        };
        let answer =
            ResolveTurnResponse { turn, state: self.agenda().state().into(), ..ResolveTurnResponse::default() };
        if self.progress.job != 0 && self.progress.job_turn == turn {
            return Ok(ResolveTurnResponse { questions: self.progress.questions.clone(), ..answer });
        }
        let played = self.read(move |rows, id| rows.get(&TURNS, &Key::of(id).number(turn))).await?;
        Ok(ResolveTurnResponse { hash: played.unwrap_or_default().hash, ..answer })
    }

    /// Gives the turn that is being ended: while the last one is re-run, that one.
    async fn close(&mut self, sender: &Sender, defaults: bool) -> Result<u32, Status> {
        self.repeat(sender).await?;
        self.expect_running()?;
        let is_under_way = self.progress.job != 0;
        let turn = if is_under_way { self.progress.job_turn } else { self.progress.turn };
        if defaults || !is_under_way {
            let input =
                self.decree(sender, "resolve", if defaults { "with every question getting its default" } else { "" });
            self.put_receipt(input, Receipt { turn, ..Receipt::default() });
            self.release_hold();
            self.progress.closing |= turn == self.progress.turn;
            self.progress.defaults = defaults;
            self.proceed().await?;
        }
        Ok(turn)
    }
}
