//! Changing seats: who has them, what they command, and their tokens.

use daymarch_api::Failure;
use daymarch_api::internal::{IdentifyRequest, SeatRecord};
use daymarch_api::v1::*;
use daymarch_chassis::{Caller, Retry};
use daymarch_engine::Id;
use prost::bytes::Bytes;
use tonic::Status;

use super::{Desk, Sender};
use crate::roster::is_first;
use crate::store::HOOKS;
use crate::{access, audit, status, webhooks};

/// Of one faction; the game masters count as one.
const MOST_SEATS: usize = 64;
/// The units that a faction's seats list travel with each of their calls.
const MOST_LISTED: usize = 2000;

fn bad<T>(why: impl std::fmt::Display) -> Result<T, Status> {
    Err(Failure::BadRequest.because(why))
}

impl Desk {
    pub async fn create_seat(
        mut self,
        sender: Sender,
        request: CreateSeatRequest,
    ) -> Result<CreateSeatResponse, Status> {
        if let Some(input) = self.repeat(&sender).await? {
            return Ok(CreateSeatResponse { seat: self.seat_after(input, &request.seat).await? });
        }
        let (id, role) = (&request.seat, request.role());
        if self.roster().position(id).is_ok() {
            let name = &self.charter.name;
            return bad(format_args!(
                "`{id}` cannot be a new seat, since it is one already. If its token was lost, `daymarch seat replace \
                 {name} {id}` stops that one and prints another."
            ));
        }
        if !Id::new(id).is_well_formed() || !self.is_free(id) {
            return bad(format_args!(
                "`{id}` cannot be a new seat: use letters, digits and hyphens, and an id that is not taken."
            ));
        }
        let faction = match (role, request.faction.as_str(), request.units.is_empty()) {
            (Role::GameMaster, "", true) => "",
            (Role::GameMaster, ..) => return bad("A game master has no faction, and no units."),
            (Role::Unspecified, ..) | (_, "", _) => {
                return bad("A seat needs a role, and a player or a watcher a faction.");
            }
            (Role::Player, _, true) => return bad("Name the player's units. The faction's first seat keeps the rest."),
            (Role::Watcher, _, false) => return bad("A watcher commands no units."),
            (_, faction, _) => self.roster().faction(faction)?,
        };
        let fellows = || (0..).zip(&self.charter.seats).filter(|(_, seat)| seat.faction == faction);
        if fellows().count() >= MOST_SEATS {
            return Err(Failure::TooLarge.because(format_args!("A faction has {MOST_SEATS} seats at most.")));
        }
        let at = fellows().last().map_or(self.charter.seats.len(), |(last, _)| last + 1);
        let mut seat =
            SeatRecord { id: id.clone(), faction: faction.into(), role: role.into(), ..SeatRecord::default() };
        seat.units = self.free_units(&seat, request.units).await?;

        let input = self.decree(&sender, "invite-seat", describe(&seat));
        self.charter_mut().seats.insert(at, seat);
        self.seat_occupant(at, Occupant::Person, input);
        Ok(CreateSeatResponse { seat: self.seat_after(input, id).await? })
    }

    pub async fn update_seat(
        mut self,
        sender: Sender,
        request: UpdateSeatRequest,
    ) -> Result<UpdateSeatResponse, Status> {
        if let Some(input) = self.repeat(&sender).await? {
            return Ok(UpdateSeatResponse { seat: self.seat_after(input, &request.seat).await? });
        }
        let (at, occupant) = (self.roster().position(&request.seat)?, request.occupant());
        let seat = self.charter.seats[at].clone();
        let action = match occupant {
            Occupant::Unspecified if request.units.is_empty() => return bad("Give the seat an occupant, or units."),
            Occupant::Bot if seat.role() != Role::Player => return bad("Only a player's seat can go to a bot."),
            Occupant::Unspecified => "assign-units",
            Occupant::Person => "replace-seat",
            Occupant::Bot => "bot-seat",
            Occupant::Nobody => "revoke-seat",
        };
        if !request.units.is_empty() {
            if seat.units.is_empty() {
                return bad(format_args!("{} lists no units: only a faction's further players do.", seat.id));
            }
            self.charter_mut().seats[at].units = self.free_units(&seat, request.units).await?;
        }
        let input = self.decree(&sender, action, describe(&self.charter.seats[at]));
        if occupant != Occupant::Unspecified {
            self.seat_occupant(at, occupant, input);
            // The newcomer has not said so. In sequence, a go that is over stays over.
            if self.charter.mode() != Mode::InSequence && self.progress.job == 0 {
                self.progress.ready.retain(|ready| *ready != seat.id);
            }
        }
        Ok(UpdateSeatResponse { seat: self.seat_after(input, &seat.id).await? })
    }

    pub async fn delete_seat(
        mut self,
        sender: Sender,
        request: DeleteSeatRequest,
    ) -> Result<DeleteSeatResponse, Status> {
        if self.repeat(&sender).await?.is_none() {
            let at = self.roster().position(&request.seat)?;
            if is_first(&self.charter.seats[at]) {
                return bad("A faction keeps its first seat. Revoke it, or hand it to a bot.");
            }
            self.seat_occupant(at, Occupant::Nobody, 0);
            let seat = self.charter_mut().seats.remove(at);
            self.progress.attendance.remove(&seat.id);
            self.progress.ready.retain(|ready| *ready != seat.id);
            self.decree(&sender, "remove-seat", describe(&seat));
            self.proceed().await?;
        }
        Ok(DeleteSeatResponse {})
    }

    fn is_free(&self, id: &str) -> bool {
        self.roster().position(id).is_err()
            && [Caller::HOST, audit::SERVER].iter().all(|word| Id::new(word) != Id::new(id))
    }

    /// The ids of units that the faction has, and that no other seat lists.
    async fn free_units(&self, seat: &SeatRecord, units: Vec<String>) -> Result<Vec<String>, Status> {
        let mut others = self.roster().listed_units(&seat.faction);
        others.retain(|_, other| other.id != seat.id);
        if units.len() + others.len() > MOST_LISTED {
            return Err(Failure::TooLarge.because(format_args!("A faction's seats list {MOST_LISTED} units at most.")));
        }
        if units.is_empty() {
            return Ok(units);
        }
        let (campaign, faction) = (self.reference(), seat.faction.clone());
        let request =
            IdentifyRequest { campaign, head: self.progress.head, faction, units: units.clone(), may_be_new: false };
        let ids = self.ask_map(request, Retry::Limited).await?.ids;
        let free = |unit: &String| match ids.get(unit).map(|id| (id, others.get(Id::new(id).folded().as_str()))) {
            None => bad(format_args!("{} has no unit `{unit}`.", seat.faction)),
            Some((id, Some(other))) => {
                bad(format_args!("{id} is commanded by {}: take it from that seat first.", other.id))
            }
            Some((id, None)) => Ok(id.clone()),
        };
        units.iter().map(free).collect()
    }

    /// Gives each faction that has no seat its first.
    pub(super) fn seat_newcomers(&mut self, factions: &[String], input: u64) {
        for faction in factions.iter().skip(self.charter.seats.iter().filter(|seat| is_first(seat)).count()) {
            let mut ids = std::iter::once(faction.clone()).chain((2..).map(|number| format!("{faction}-{number}")));
            let id = ids.find(|id| self.is_free(id)).unwrap_or_default();
            let (role, occupant) = (Role::Player.into(), Occupant::Person.into());
            let seat =
                SeatRecord { id, faction: faction.clone(), role, occupant, since: input, ..SeatRecord::default() };
            self.charter_mut().seats.push(seat);
        }
    }

    /// Ends the tenure of whoever has the seat. A person's token comes from [`hand_out`](Self::hand_out).
    pub(super) fn seat_occupant(&mut self, at: usize, occupant: Occupant, input: u64) {
        self.set_token(at, None);
        let seat = &mut self.charter_mut().seats[at];
        (seat.occupant, seat.since, seat.missed) = (occupant.into(), input, 0);
    }

    fn set_token(&mut self, at: usize, token: Option<&str>) {
        let hash = token.map(|token| Bytes::copy_from_slice(access::hash(token).as_bytes()));
        let seat = &mut self.charter_mut().seats[at];
        let old = std::mem::replace(&mut seat.token_hash, hash.unwrap_or_default());
        seat.token_unused = token.is_some();
        if !old.is_empty() {
            self.remove(HOOKS.name, webhooks::of_seat(&self.campaign.id, &self.charter.seats[at].id));
        }
    }

    /// Commits, and gives the seats whose occupants are still those of an input, the people with
    /// new tokens. A request is repeated when its answer was lost, and its tokens with it.
    /// One that has been used was not lost, and stays.
    pub(super) async fn hand_out(&mut self, input: u64) -> Result<Vec<Seat>, Status> {
        let mut seats = Vec::new();
        for at in 0..self.charter.seats.len() {
            let seat = &self.charter.seats[at];
            if seat.since == input {
                let is_in_use = !seat.token_hash.is_empty() && !seat.token_unused;
                let mut seat = status::seat(&self.progress, seat);
                if seat.occupant() == Occupant::Person && !is_in_use {
                    seat.token = Caller::seat_token(&self.campaign.id, &access::new_secret());
                    self.set_token(at, Some(&seat.token));
                }
                seats.push(seat);
            }
        }
        self.commit().await.map(|()| seats)
    }

    async fn seat_after(&mut self, input: u64, id: &str) -> Result<Option<Seat>, Status> {
        let handed = self.hand_out(input).await?.pop();
        // What follows, such as a bot's go, must not keep a token from its owner.
        self.orchestrator.resume(self.campaign.clone());
        let now = self.roster().position(id).ok().map(|at| status::seat(&self.progress, &self.charter.seats[at]));
        Ok(handed.or(now))
    }
}

fn describe(seat: &SeatRecord) -> String {
    let SeatRecord { id, faction, units, .. } = seat;
    match seat.role() {
        Role::GameMaster => format!("{id}, a game master"),
        Role::Watcher => format!("{id}, who watches {faction}"),
        _ if units.is_empty() => id.clone(),
        _ => format!("{id}, who commands {} of {faction}", units.join(" ")),
    }
}
