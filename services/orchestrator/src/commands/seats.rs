//! `CreateSeat`, `UpdateSeat` and `DeleteSeat`.

use std::collections::BTreeMap;

use daymarch_api::internal::SeatRecord;
use daymarch_api::v1::*;
use daymarch_engine::Id;

use super::{Campaign, Error, Reply, Sender, Transaction, duties, once};
use crate::campaign::roster::is_first;
use crate::campaign::{Change, seats, view};

/// Of one faction; the game masters count as one.
const MOST_SEATS: usize = 64;
/// The units that a faction's seats list travel with each of their calls.
const MOST_LISTED: usize = 2000;

pub async fn create(mut tx: Transaction, sender: Sender, req: CreateSeatRequest) -> Reply<CreateSeatResponse> {
    let input = match tx.repeat(&sender).await? {
        Some(input) => input,
        None => {
            let seat = new_seat(&tx, &req)?;
            let units = free_units(&tx, &seat, &req.units).await?;
            add_seat(&mut tx, &sender, SeatRecord { units, ..seat })
        }
    };
    Ok(CreateSeatResponse { seat: commit_with_token(tx, input, &req.seat).await? })
}

fn new_seat(campaign: &Campaign, req: &CreateSeatRequest) -> Result<SeatRecord, Error> {
    let id = req.seat.clone();
    if campaign.roster().position(&id).is_ok() {
        return Err(Error::SeatExists { id, campaign: campaign.config.name.clone() });
    }
    if !Id::new(&id).is_well_formed() || !seats::is_free(campaign, &id) {
        return Err(Error::BadSeatId { id });
    }
    let faction = match (req.role(), req.faction.as_str(), req.units.is_empty()) {
        (Role::GameMaster, "", true) => "",
        (Role::GameMaster, ..) => return Err(Error::MasterWithFaction),
        (Role::Unspecified, ..) | (_, "", _) => return Err(Error::IncompleteSeat),
        (Role::Player, _, true) => return Err(Error::PlayerWithoutUnits),
        (Role::Watcher, _, false) => return Err(Error::WatcherWithUnits),
        (_, faction, _) => campaign.roster().faction(faction)?,
    };
    if campaign.config.seats.iter().filter(|seat| seat.faction == faction).count() >= MOST_SEATS {
        return Err(Error::TooManySeats { most: MOST_SEATS });
    }
    Ok(SeatRecord { id, faction: faction.into(), role: req.role, ..SeatRecord::default() })
}

/// A faction's seats are kept together.
fn add_seat(campaign: &mut Campaign, sender: &Sender, seat: SeatRecord) -> u64 {
    if !seat.faction.is_empty() {
        campaign.changes.push(Change::HideLetters { faction: seat.faction.clone(), seat: seat.id.clone() });
    }
    let (input, all) = (campaign.record_audited(sender, "invite-seat", describe(&seat)), &mut campaign.config.seats);
    let at = all.iter().rposition(|other| other.faction == seat.faction).map_or(all.len(), |last| last + 1);
    all.insert(at, seat);
    seats::set_occupant(campaign, at, Occupant::Person, input);
    input
}

pub async fn update(mut tx: Transaction, sender: Sender, req: UpdateSeatRequest) -> Reply<UpdateSeatResponse> {
    let input = match tx.repeat(&sender).await? {
        Some(input) => input,
        None => {
            let at = seat_to_update(&tx, &req)?;
            if !req.units.is_empty() {
                tx.config.seats[at].units = free_units(&tx, &tx.config.seats[at], &req.units).await?;
            }
            change_seat(&mut tx, &sender, at, req.occupant())
        }
    };
    Ok(UpdateSeatResponse { seat: commit_with_token(tx, input, &req.seat).await? })
}

fn seat_to_update(campaign: &Campaign, req: &UpdateSeatRequest) -> Result<usize, Error> {
    let at = campaign.roster().position(&req.seat)?;
    match (req.occupant(), req.units.is_empty(), &campaign.config.seats[at]) {
        (Occupant::Unspecified, true, _) => Err(Error::EmptySeatUpdate),
        (Occupant::Bot, _, seat) if seat.role() != Role::Player => Err(Error::BotNotPlayer),
        (_, false, seat) if seat.units.is_empty() => Err(Error::SeatListsNoUnits { seat: seat.id.clone() }),
        _ => Ok(at),
    }
}

fn change_seat(campaign: &mut Campaign, sender: &Sender, at: usize, occupant: Occupant) -> u64 {
    let action = match occupant {
        Occupant::Unspecified => "assign-units",
        Occupant::Person => "replace-seat",
        Occupant::Bot => "bot-seat",
        Occupant::Nobody => "revoke-seat",
    };
    let input = campaign.record_audited(sender, action, describe(&campaign.config.seats[at]));
    if occupant != Occupant::Unspecified {
        seats::set_occupant(campaign, at, occupant, input);
        // The newcomer has not said that they are ready. In sequence, a go that is over stays over.
        if campaign.config.mode() != Mode::InSequence && campaign.progress.job == 0 {
            campaign.progress.ready.retain(|ready| *ready != campaign.config.seats[at].id);
        }
    }
    input
}

pub async fn delete(mut tx: Transaction, sender: Sender, req: DeleteSeatRequest) -> Reply<DeleteSeatResponse> {
    once(&mut tx, &sender, |campaign| remove_seat(campaign, &sender, &req.seat)).await.map(|_| DeleteSeatResponse {})
}

fn remove_seat(campaign: &mut Campaign, sender: &Sender, id: &str) -> Result<(), Error> {
    let at = campaign.roster().position(id)?;
    if is_first(&campaign.config.seats[at]) {
        return Err(Error::FirstSeatStays);
    }
    seats::set_occupant(campaign, at, Occupant::Nobody, 0);
    let seat = campaign.config.seats.remove(at);
    campaign.progress.attendance.remove(&seat.id);
    campaign.progress.ready.retain(|ready| *ready != seat.id);
    campaign.record_audited(sender, "remove-seat", describe(&seat));
    Ok(())
}

/// The ids of units that the seat's faction has, and that no other seat lists.
async fn free_units(tx: &Transaction, seat: &SeatRecord, units: &[String]) -> Reply<Vec<String>> {
    let mut others = tx.roster().listed_units(&seat.faction);
    others.retain(|_, other| other.id != seat.id);
    if units.len() + others.len() > MOST_LISTED {
        return Err(Error::TooManyUnits { most: MOST_LISTED }.into());
    }
    let ids = if units.is_empty() { BTreeMap::new() } else { tx.identify(&seat.faction, units).await?.ids };
    let free = |unit: &String| match ids.get(unit).map(|id| (id, others.get(Id::new(id).folded().as_str()))) {
        None => Err(Error::UnitNotOwned { faction: seat.faction.clone(), unit: unit.clone() }),
        Some((id, Some(other))) => Err(Error::UnitTaken { unit: id.clone(), seat: other.id.clone() }),
        Some((id, None)) => Ok(id.clone()),
    };
    Ok(units.iter().map(free).collect::<Result<_, _>>()?)
}

async fn commit_with_token(mut tx: Transaction, input: u64, id: &str) -> Reply<Option<Seat>> {
    let issued = seats::issue_tokens(&mut tx, input).pop();
    tx.commit().await?;
    // What follows, such as a bot's go, must not keep a token from its owner.
    duties::run_later(&tx.cx, tx.place.clone());
    Ok(issued.or(tx
        .roster()
        .position(id)
        .ok()
        .map(|at| view::seat(tx.agenda(), tx.agenda().go(), &tx.config.seats[at]))))
}

fn describe(seat @ SeatRecord { id, faction, units, .. }: &SeatRecord) -> String {
    match seat.role() {
        Role::GameMaster => format!("{id}, a game master"),
        Role::Watcher => format!("{id}, who watches {faction}"),
        _ if units.is_empty() => id.clone(),
        _ => format!("{id}, who commands {} of {faction}", units.join(" ")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::campaign::Change;
    use crate::campaign::fixture::{campaign, host};

    fn watcher(seat: &str) -> CreateSeatRequest {
        CreateSeatRequest { seat: seat.into(), faction: "RED".into(), role: Role::Watcher.into(), ..Default::default() }
    }

    #[test]
    fn a_new_seat_follows_its_factions_first_and_only_it_can_be_deleted() {
        let mut campaign = campaign(Mode::Sealed);
        assert_eq!(new_seat(&campaign, &watcher("Host")), Err(Error::BadSeatId { id: "Host".into() }));
        let seat = new_seat(&campaign, &watcher("ann")).unwrap();
        add_seat(&mut campaign, &host(), seat);
        assert_eq!(Vec::from_iter(campaign.config.seats.iter().map(|seat| &seat.id)), ["red", "ann", "blue"]);
        assert_eq!(remove_seat(&mut campaign, &host(), "red"), Err(Error::FirstSeatStays));
        assert_eq!((remove_seat(&mut campaign, &host(), "ann"), campaign.config.seats.len()), (Ok(()), 2));
    }

    #[test]
    fn a_new_occupant_is_not_ready_and_the_old_token_and_webhooks_are_gone() {
        let mut campaign = campaign(Mode::Sealed);
        seats::issue_tokens(&mut campaign, 0);
        campaign.progress.ready.push("red".into());
        change_seat(&mut campaign, &host(), 0, Occupant::Bot);
        assert!(campaign.progress.ready.is_empty() && campaign.config.seats[0].token_hash.is_empty());
        assert!(matches!(campaign.changes.last(), Some(Change::RemoveHooks { seat }) if seat == "red"));
    }
}
