//! The game master's edits, new rulesets, and messages.

use daymarch_api::Failure;
use daymarch_api::internal::input::Kind;
use daymarch_api::internal::{Correction, Halt, Receipt};
use daymarch_api::v1::*;
use daymarch_chassis::{Charge, Retry};
use daymarch_formats::limits;
use daymarch_worker::requests;
use tonic::Status;

use super::{Desk, Sender};
use crate::roster::is_first;
use crate::store::{self, MESSAGES};

const LONGEST_MESSAGE: usize = 16 << 10;
/// A ruleset that waits for its turn is kept with the progress.
const LONGEST_RULESET: usize = 1 << 20;
const MOST_WAITING_RULESETS: usize = 8;

impl Desk {
    async fn correction(
        &self,
        sender: &Sender,
        file: Option<File>,
        is_ruleset: bool,
    ) -> Result<(Correction, Charge), Status> {
        let file = file.ok_or_else(|| Failure::BadRequest.because("The request has no file."))?;
        let (source, mut charge) = self.orchestrator.requests.source(&sender.caller, file).await?;
        // Once it is text, nothing tells that a line of a ruleset did not decode.
        if is_ruleset {
            source.check_text().map_err(|defect| Failure::BadCorrection.because(defect))?;
        }
        // A file of more lines than any may have is refused unread.
        charge.add(Some(source.line_count()).filter(|lines| *lines <= limits::LINES).unwrap_or(0) * requests::LINE)?;
        Ok((Correction { file: source.name, text: source.text, is_ruleset }, charge))
    }

    pub async fn edit(mut self, sender: Sender, request: EditWorldRequest) -> Result<EditWorldResponse, Status> {
        let input = match self.repeat(&sender).await? {
            Some(input) => input,
            None => {
                self.expect_open()?;
                let (correction, _charge) = self.correction(&sender, request.file, false).await?;
                let tried = self.ask_map(self.trial(correction.clone()), Retry::Limited).await?;
                if request.validate_only || tried.summary.is_empty() {
                    return Ok(EditWorldResponse {
                        edits: tried.summary,
                        defects: tried.defects,
                        ..Default::default()
                    });
                }
                self.audit(sender.actor(), "edit", tried.summary.join("\n"));
                self.progress.built_on = true;
                let input = self.begin_job(&sender, self.progress.turn, Kind::Correct(correction));
                self.proceed().await.map(|()| input)?
            }
        };
        let Receipt { summary: edits, dropped, .. } = self.receipt(input).await?.unwrap_or_default();
        Ok(EditWorldResponse { edits, dropped, seats: self.hand_out(input).await?, defects: Vec::new() })
    }

    pub async fn revise(mut self, sender: Sender, request: ReviseRulesRequest) -> Result<ReviseRulesResponse, Status> {
        let first = |open| if request.from_turn == 0 { open } else { request.from_turn };
        if let Some(input) = self.repeat(&sender).await? {
            let from_turn = first(self.receipt(input).await?.unwrap_or_default().turn);
            return Ok(ReviseRulesResponse { from_turn, defects: Vec::new() });
        }
        self.expect_open()?;
        let (open, from_turn) = (self.progress.turn, first(self.progress.turn));
        if from_turn < open {
            return Err(
                Failure::WrongTurn.because(format_args!("Turn {from_turn} has been played, and turn {open} is open."))
            );
        }
        if request.ruleset.is_none() {
            return self.withdraw_rules(&sender, from_turn).await;
        }
        let (correction, _charge) = self.correction(&sender, request.ruleset, true).await?;
        let others = self.progress.rulesets.keys().filter(|turn| **turn != from_turn).count();
        if correction.text.len() > LONGEST_RULESET || others >= MOST_WAITING_RULESETS {
            let why = format_args!("A ruleset has 1 MiB at most, and {MOST_WAITING_RULESETS} can wait for their turn.");
            return Err(Failure::TooLarge.because(why));
        }
        let defects = self.ask_map(self.trial(correction.clone()), Retry::Limited).await?.defects;
        if defects.is_empty() {
            self.decree(
                &sender,
                "revise-rules",
                format!("{}, from turn {from_turn}\n{}", correction.file, correction.text),
            );
            self.progress.rulesets.insert(from_turn, correction);
            self.progress.revised &= from_turn != open;
            self.proceed().await?;
        }
        Ok(ReviseRulesResponse { from_turn, defects })
    }

    async fn withdraw_rules(mut self, sender: &Sender, from_turn: u32) -> Result<ReviseRulesResponse, Status> {
        if from_turn == self.progress.turn || self.progress.rulesets.remove(&from_turn).is_none() {
            return Err(Failure::BadRequest
                .because(format_args!("The request has no ruleset, and none waits for turn {from_turn}.")));
        }
        self.decree(sender, "withdraw-rules", format!("from turn {from_turn}"));
        self.commit().await.map(|()| ReviseRulesResponse { from_turn, defects: Vec::new() })
    }

    /// The world may have changed since the ruleset was tried on it.
    pub(super) async fn apply_revision(&mut self) -> Result<(), Status> {
        let turn = self.progress.turn;
        let correction = self.progress.rulesets.get(&turn).cloned().unwrap_or_default();
        self.progress.revised = true;
        match self.ask_map(self.trial(correction.clone()), Retry::Endless).await?.defects.first() {
            None => _ = self.begin_job(&Sender::server(), turn, Kind::Correct(correction)),
            Some(Defect { message, .. }) => {
                self.hold(format!("The ruleset for turn {turn} no longer fits, so the old one stays. {message}"))
            }
        }
        Ok(())
    }

    pub async fn send_message(
        mut self,
        sender: Sender,
        request: SendMessageRequest,
    ) -> Result<SendMessageResponse, Status> {
        let SendMessageRequest { factions, text, .. } = request;
        if let Some(input) = self.repeat(&sender).await? {
            let turn = self.receipt(input).await?.unwrap_or_default().turn;
            return Ok(SendMessageResponse { message: Some(ReportMessage { turn, text }) });
        }
        if self.progress.halt() == Halt::Archived {
            self.expect_running()?;
        }
        if text.trim().is_empty() || text.len() > LONGEST_MESSAGE {
            return Err(
                Failure::BadRequest.because(format_args!("A message has some text, {LONGEST_MESSAGE} bytes at most."))
            );
        }
        let named = factions.iter().map(|id| self.roster().faction(id).map(str::to_owned));
        let mut to: Vec<_> = named.collect::<Result<_, _>>()?;
        let whom = if to.is_empty() { "everyone".into() } else { to.join(", ") };
        if to.is_empty() {
            to.extend(self.charter.seats.iter().filter(|seat| is_first(seat)).map(|seat| seat.faction.clone()));
        }
        let input = self.decree(&sender, "message", format!("To {whom}: {text}"));
        // After the end, the last report is the only one that there will be.
        let message = ReportMessage { turn: self.progress.turn - u32::from(self.progress.ending.is_some()), text };
        self.put_receipt(input, Receipt { turn: message.turn, ..Receipt::default() });
        for faction in to {
            self.put(
                MESSAGES,
                store::of_faction(&self.campaign.id, message.turn, &faction).number(input),
                message.clone(),
            );
        }
        self.commit().await?;
        Ok(SendMessageResponse { message: Some(message) })
    }
}
