//! Taking inputs: orders, readiness, and the game master's word to end the turn.

use daymarch_api::internal::input::{Kind, Orders};
use daymarch_api::internal::{PlanRequest, Progress, Receipt, SeatRecord};
use daymarch_api::v1::{CampaignState, Mode, ResolveTurnResponse};
use daymarch_api::{Failure, orders};
use daymarch_chassis::store::Rows;
use daymarch_chassis::{Patience, Service, Target};
use daymarch_engine::{Reason, Refusal, Verdict};
use daymarch_formats::orders::Intake;
use tonic::Status;

use super::{Desk, Sender};
use crate::store::{RECEIPTS, TURNS};

impl Desk {
    /// Refuses what was meant for a turn that has ended since, or that is waiting for answers.
    fn expect_open(&self, turn: u32) -> Result<(), Status> {
        let open = self.progress.turn;
        if turn != open {
            return Err(Failure::WrongTurn.because(format_args!("That was for turn {turn}, but turn {open} is open.")));
        }
        if self.agenda().state() == CampaignState::Waiting {
            return Err(Failure::TurnWaiting.because(format_args!("Turn {open} is waiting for answers.")));
        }
        Ok(())
    }

    /// Why a seat must wait, if it must. The game master never does.
    fn not_its_go(&self, sender: &Sender) -> Option<String> {
        let go = self.agenda().go().filter(|go| !sender.seat.is_empty() && go.id != sender.seat)?;
        Some(format!("It is the go of {}.", go.faction))
    }

    pub async fn submit(
        &mut self,
        sender: &Sender,
        turn: u32,
        mut intake: Intake,
        amend: bool,
    ) -> Result<Receipt, Status> {
        if let Some(receipt) = self.earlier(sender).await? {
            return Ok(receipt);
        }
        self.expect_open(turn)?;
        if let Some(message) = self.not_its_go(sender) {
            let refusal = Refusal::general(Reason::NotYourGo, message);
            intake
                .refused
                .extend(intake.commands.drain(..).map(|command| Verdict::on(&command, refusal.clone().into())));
        }
        let refused: Vec<_> = intake.refused.into_iter().map(Into::into).collect();
        if intake.commands.is_empty() {
            return Ok(Receipt { turn, orders: orders::in_sequence(refused), dropped: Vec::new() });
        }
        let orders = Orders { commands: intake.commands.iter().map(Into::into).collect(), refused, amend };
        let input = self.take(sender, orders, self.progress.clone(), Patience::Limited).await?;
        self.settle().await?;
        self.receipt(input)
            .await?
            .ok_or_else(|| Failure::TurnWaiting.because("The orders are recorded, and wait for answers."))
    }

    /// Records orders: live ones as a job, sealed ones as submissions.
    async fn take(
        &mut self,
        sender: &Sender,
        orders: Orders,
        progress: Progress,
        patience: Patience,
    ) -> Result<u64, Status> {
        if self.charter.mode() == Mode::Sealed {
            return self.file(sender, orders, progress, patience).await;
        }
        self.record(sender, Kind::Play(orders), Progress { job: progress.last_input + 1, ..progress }, |_, _| Ok(()))
            .await
    }

    fn with_ready(&self, seat: &str) -> Progress {
        let mut progress = self.progress.clone();
        progress.ready.push(seat.to_owned());
        progress
    }

    /// What the bot decides is recorded like anyone's orders, so that no replay runs it again.
    pub(super) async fn play_bot(&mut self, seat: SeatRecord) -> Result<(), Status> {
        let request =
            PlanRequest { campaign: Some(self.campaign.clone()), head: self.progress.head, faction: seat.faction };
        let plan = self.orchestrator.courier.call(Target::Any(Service::Movement), request, Patience::Endless).await?;
        let (progress, orders) =
            (self.with_ready(&seat.id), Orders { commands: plan.commands, refused: Vec::new(), amend: false });
        self.take(&Sender { seat: seat.id, ..Sender::default() }, orders, progress, Patience::Endless).await.map(drop)
    }

    /// Gives the turn that the seat is ready for.
    pub async fn mark_ready(&mut self, sender: &Sender, turn: u32) -> Result<u32, Status> {
        if let Some(receipt) = self.earlier(sender).await? {
            return Ok(receipt.turn);
        }
        self.expect_open(turn)?;
        if self.progress.ready.contains(&sender.seat) {
            return Ok(turn);
        }
        if let Some(message) = self.not_its_go(sender) {
            return Err(Failure::NotYourGo.because(message));
        }
        self.mark(sender, Kind::Ready(Default::default()), self.with_ready(&sender.seat)).await.map(|()| turn)
    }

    /// Ends a turn, unless it has ended.
    pub async fn resolve(&mut self, sender: &Sender, turn: u32, defaults: bool) -> Result<ResolveTurnResponse, Status> {
        let turn = self.earlier(sender).await?.map_or(turn, |receipt| receipt.turn);
        if turn > self.progress.turn {
            self.expect_open(turn)?;
        }
        if turn == self.progress.turn && (defaults || self.agenda().state() == CampaignState::Open) {
            self.mark(
                sender,
                Kind::Close(Default::default()),
                Progress { closing: true, defaults, ..self.progress.clone() },
            )
            .await?;
        }
        let key = self.key().number(turn);
        let ended = self.orchestrator.store.read(move |rows| rows.get(&TURNS, &key)).await?;
        let questions = if ended.is_some() { Vec::new() } else { self.progress.questions.clone() };
        Ok(ResolveTurnResponse {
            turn,
            state: self.agenda().state().into(),
            hash: ended.unwrap_or_default().hash,
            questions,
        })
    }

    /// Records an input that is nothing but its effect on the progress, and does what follows from it.
    async fn mark(&mut self, sender: &Sender, kind: Kind, progress: Progress) -> Result<(), Status> {
        let receipt = Receipt { turn: progress.turn, ..Receipt::default() };
        self.record(sender, kind, progress, move |rows, input| rows.put(&RECEIPTS, &input, &receipt)).await?;
        self.settle().await
    }
}
