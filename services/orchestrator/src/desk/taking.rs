//! Taking orders, from people and from bots.

use std::collections::BTreeSet;

use daymarch_api::internal::input::{Kind, Orders};
use daymarch_api::internal::{Command, PlanRequest, Receipt, Ruling, SeatRecord};
use daymarch_api::v1::*;
use daymarch_chassis::{Retry, Service, Target};
use daymarch_convert::orders;
use daymarch_engine::{Reason, Refusal};
use daymarch_formats::orders::Intake;
use prost::Message;
use tonic::Status;

use super::tray::Taken;
use super::{Desk, Sender};
use crate::{roster, status};

/// Orders in lines, for the audit log.
pub fn transcript(commands: &[Command]) -> String {
    const MOST: usize = 1000;
    let lines =
        commands.iter().take(MOST).map(|command| format!("{}: {}", roster::faction(command), roster::text(command)));
    let more = commands.len().checked_sub(MOST).map(|more| format!("and {more} more"));
    lines.chain(more).collect::<Vec<_>>().join("\n")
}

impl Desk {
    /// Why a faction must wait, if it must. The game master never does.
    pub(super) fn not_its_go(&self, sender: &Sender) -> Option<String> {
        let Sender { caller, .. } = sender;
        if self.charter.mode() != Mode::InSequence || caller.is_game_master() {
            return None;
        }
        match self.agenda().go() {
            Some(go) if go == caller.0.faction => None,
            Some(go) => Some(format!("It is the go of {go}.")),
            None => Some("Every faction has had its go.".into()),
        }
    }

    /// Stages a submission. Live orders that are refused with an error have changed nothing.
    pub(super) async fn take_from(&mut self, sender: &Sender, intake: Intake, amend: bool) -> Result<Taken, Status> {
        if let Some(input) = self.repeat(sender).await? {
            return Ok(Taken::As(input));
        }
        self.expect_open()?;
        let Intake { commands, mut refused, .. } = intake;
        if let Some(message) = self.not_its_go(sender) {
            let refusal = Refusal::general(Reason::NotYourGo, message);
            refused
                .extend(commands.iter().map(|command| daymarch_engine::Verdict::on(command, refusal.clone().into())));
            return Ok(Taken::Not(Box::new(Receipt {
                turn: self.progress.turn,
                orders: orders::in_sequence(refused.into_iter().map(orders::ruling).collect()),
                revision: status::revision(&self.progress, &sender.caller),
                ..Receipt::default()
            })));
        }

        let commands: Vec<Command> = commands.iter().map(orders::write_command).collect();
        let refused: Vec<Ruling> = refused.into_iter().map(orders::ruling).collect();
        let bytes = commands.iter().map(Message::encoded_len).chain(refused.iter().map(Message::encoded_len)).sum();
        self.spend(sender, commands.len() + refused.len(), bytes).await?;
        let seats: BTreeSet<_> = if sender.caller.0.role() == Role::Player {
            [sender.caller.0.seat.clone()].into()
        } else {
            self.audit(sender.actor(), "enter-orders", transcript(&commands));
            let commanders = self.roster().commanders();
            commands.iter().map(|command| commanders.of(command).to_owned()).collect()
        };
        let factions =
            self.charter.seats.iter().filter(|seat| seats.contains(&seat.id)).map(|seat| seat.faction.clone());
        for faction in factions.collect::<BTreeSet<_>>() {
            *self.progress.submissions.entry(faction).or_default() += 1;
        }
        self.progress.built_on |= self.charter.mode() != Mode::Sealed && !commands.is_empty();

        let seats = seats.into_iter().collect();
        let revision = status::revision(&self.progress, &sender.caller) + u64::from(sender.caller.is_game_master());
        self.take(sender, Orders { commands, refused, amend, seats, revision }, Retry::Limited).await.map(Taken::As)
    }

    /// Records orders: live ones as a job or with the one just recorded, sealed ones as submissions.
    async fn take(&mut self, sender: &Sender, orders: Orders, patience: Retry) -> Result<u64, Status> {
        match (self.charter.mode(), self.progress.job) {
            (Mode::Sealed, _) => self.file(sender, orders, patience).await,
            (_, 0) => Ok(self.begin_job(sender, self.progress.turn, Kind::Play(orders))),
            _ => Ok(self.record(sender, Kind::Play(orders))),
        }
    }

    /// Notes that some seats have been heard from, and whether all was well with their orders.
    pub(super) fn attend(&mut self, seats: &[String], verdicts: &[Verdict]) {
        let is_error =
            |verdict: &&Verdict| verdict.outcome() == Outcome::Refused && verdict.reason != Reason::Superseded.code();
        let in_error: BTreeSet<_> = verdicts.iter().filter(is_error).map(|verdict| &verdict.faction).collect();
        let positions: Vec<_> = seats.iter().filter_map(|seat| self.roster().position(seat).ok()).collect();
        for at in positions {
            let SeatRecord { id, faction, missed, .. } = self.charter.seats[at].clone();
            let attendance = if in_error.contains(&faction) { Attendance::InError } else { Attendance::In };
            // A mail with no order in it has mended nothing.
            if !verdicts.is_empty() || !self.progress.attendance.contains_key(&id) {
                self.progress.attendance.insert(id, attendance.into());
            }
            if missed > 0 {
                self.charter_mut().seats[at].missed = 0;
            }
        }
    }

    /// What the bot decides is recorded like anyone's orders, so that no replay runs it again.
    pub(super) async fn play_bot(&mut self, seat: SeatRecord) -> Result<(), Status> {
        let (campaign, faction) = (self.reference(), seat.faction.clone());
        let request = PlanRequest { campaign, head: self.progress.head, faction };
        let plan = self.orchestrator.bus.call(Target::Any(Service::Movement), request, Retry::Endless).await?;
        // Sealed orders that a person has entered stand, and the bot sees to the rest.
        let (entered, commanders) = (self.subjects_on_file(&seat.faction).await?, self.roster().commanders());
        let mut commands = plan.commands;
        commands.retain(|command| commanders.of(command) == seat.id && !commanders.takes_from_another(command));
        commands.retain(|command| entered.is_empty() || !entered.contains(&roster::subject(command)));
        self.progress.ready.push(seat.id);
        self.take(&Sender::server(), Orders { commands, amend: true, ..Orders::default() }, Retry::Endless)
            .await
            .map(drop)
    }
}
