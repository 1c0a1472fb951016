//! The `seat` commands.

use daymarch_api::v1::{Occupant, Role, UpdateSeatResponse};
use tonic::Status;

use super::retry::unary;
use super::server::{Server, change};
use crate::args::Seat;
use crate::output::Output;
use crate::text;

pub async fn run(command: Seat, server: &Server, out: Output) -> anyhow::Result<()> {
    let (name, seat, occupant, units) = match command {
        Seat::Invite { name, seat, faction, units, watcher, game_master } => {
            let role = match (game_master, watcher) {
                (true, _) => Role::GameMaster,
                (_, true) => Role::Watcher,
                _ => Role::Player,
            };
            let faction = faction.unwrap_or_default();
            let request = change!(server, name.clone(), CreateSeatRequest { seat, role: role.into(), faction, units });
            let created = unary!(server.seats().create_seat(request)).await?;
            out.show(&created, |created| text::seat(created.seat.as_ref()))?;
            return server.invite(out, &name, created.seat.as_slice()).await;
        }
        Seat::Remove { name, seat } => {
            let request = change!(server, name, DeleteSeatRequest { seat: seat.clone() });
            let removed = unary!(server.seats().delete_seat(request)).await?;
            return out.show(&removed, |_| vec![format!("The seat {seat} is gone, and its token has stopped.")]);
        }
        Seat::Approve { name, faction } => return decide(server, name, faction, true, out).await,
        Seat::Decline { name, faction } => return decide(server, name, faction, false, out).await,
        Seat::Replace { name, seat } => (name, seat, Occupant::Person, Vec::new()),
        Seat::Revoke { name, seat } => (name, seat, Occupant::Nobody, Vec::new()),
        Seat::Bot { name, seat } => (name, seat, Occupant::Bot, Vec::new()),
        Seat::Assign { name, seat, units } => (name, seat, Occupant::Unspecified, units),
    };
    let updated = update(server, name.clone(), seat, occupant, units).await?;
    out.show(&updated, |updated| text::seat(updated.seat.as_ref()))?;
    server.invite(out, &name, updated.seat.as_slice()).await
}

async fn decide(server: &Server, name: String, faction: String, approve: bool, out: Output) -> anyhow::Result<()> {
    let request = change!(server, name, DecideApplicantRequest { faction: faction.clone(), approve });
    let decided = unary!(server.seats().decide_applicant(request)).await?;
    out.show(&decided, |_| vec![format!("{faction} is {}.", if approve { "approved" } else { "declined" })])
}

pub async fn update(
    server: &Server,
    name: String,
    seat: String,
    occupant: Occupant,
    units: Vec<String>,
) -> Result<UpdateSeatResponse, Status> {
    let request = change!(server, name, UpdateSeatRequest { seat, occupant: occupant.into(), units });
    unary!(server.seats().update_seat(request)).await
}
