//! `MarkReady`: a seat has finished its turn, or takes that back.

use daymarch_api::v1::{MarkReadyRequest, MarkReadyResponse, Mode, Role};

use super::{Campaign, Error, Reply, Sender, Transaction, duties, quota};
use crate::campaign::seats;

pub async fn handle(mut tx: Transaction, sender: Sender, req: MarkReadyRequest) -> Reply<MarkReadyResponse> {
    let (sender, ready) = (sender.for_this_turn(), !req.undo);
    let mut turn = sender.turn;
    if let Some(input) = tx.repeat(&sender).await? {
        turn = tx.receipt(input).await?.turn;
    } else if let Some(seats) = seats_to_change(&tx, &sender, ready)? {
        if !ready {
            quota::spend(&mut tx, &sender.caller, 1, 0).await?;
        }
        mark(&mut tx, &sender, seats, ready);
        duties::commit_and_run(&mut tx).await?;
    }
    Ok(MarkReadyResponse { turn, open_turn: tx.progress.turn, go: tx.agenda().go().unwrap_or_default().into() })
}

/// A game master who acts as a faction speaks for all of its seats.
fn seats_to_change(campaign: &Campaign, sender: &Sender, ready: bool) -> Result<Option<Vec<String>>, Error> {
    campaign.expect_open()?;
    let (grant, by_master) = (&sender.caller.0, sender.caller.0.role() == Role::GameMaster);
    let changes = campaign.roster().players().filter(|seat| campaign.progress.ready.contains(&seat.id) != ready);
    let own = changes.filter(|seat| seat.id == grant.seat || by_master && seat.faction == grant.faction);
    let seats: Vec<_> = own.map(|seat| seat.id.clone()).collect();
    // Nothing waits for a faction that is out, so it is as good as ready.
    if seats.is_empty() || campaign.agenda().is_out(&grant.faction) {
        Ok(None)
    } else {
        campaign.expect_go(sender).map(|()| Some(seats))
    }
}

fn mark(campaign: &mut Campaign, sender: &Sender, ids: Vec<String>, ready: bool) {
    let action = if ready { "ready" } else { "not-ready" };
    if sender.caller.0.role() == Role::GameMaster {
        campaign.audit(sender.actor(), action, &sender.caller.0.faction);
    }
    campaign.record_action(sender, action);
    let unheard: Vec<_> = ids.iter().filter(|id| !campaign.progress.attendance.contains_key(*id)).cloned().collect();
    seats::attend(campaign, &unheard, &[]);
    campaign.progress.ready.retain(|id| !ids.contains(id));
    campaign.progress.ready.extend(ids.into_iter().filter(|_| ready));
    // Live orders may have put out the very faction that is awaited next.
    campaign.progress.out_is_stale |= ready && campaign.config.mode() != Mode::Sealed;
}

#[cfg(test)]
mod tests {
    use daymarch_api::v1::Mode;

    use super::*;
    use crate::campaign::fixture::{campaign, player};

    #[test]
    fn in_sequence_a_seat_is_ready_at_its_go_and_only_once() {
        let (mut campaign, red, blue) = (campaign(Mode::InSequence), player("red"), player("blue"));
        assert_eq!(seats_to_change(&campaign, &blue, true), Err(Error::OthersGo { faction: "red".into() }));
        let seats = seats_to_change(&campaign, &red, true).unwrap().unwrap();
        mark(&mut campaign, &red, seats, true);
        assert_eq!(seats_to_change(&campaign, &red, true), Ok(None));
        assert_eq!(seats_to_change(&campaign, &red, false), Err(Error::OthersGo { faction: "blue".into() }));
    }
}
