//! `WithdrawOrders`: taking sealed orders back.

use std::collections::BTreeSet;

use daymarch_api::internal::input::Kind;
use daymarch_api::internal::{IdentifyReply, Receipt};
use daymarch_api::v1::{Mode, Role, WithdrawOrdersRequest, WithdrawOrdersResponse};
use daymarch_chassis::{Caller, Retry};
use daymarch_engine::Id;
use daymarch_worker::CallerExt;

use super::{Campaign, Error, Reply, Sender, Transaction, quota};
use crate::campaign::orders::{subject, transcript};
use crate::campaign::sealed::{self, Checked, Filed};
use crate::campaign::{seats, view};
use crate::{checking, duties};

pub async fn handle(mut tx: Transaction, sender: Sender, req: WithdrawOrdersRequest) -> Reply<WithdrawOrdersResponse> {
    let sender = sender.for_this_turn();
    let input = match tx.repeat(&sender).await? {
        Some(input) => input,
        None => {
            tx.expect_open()?;
            (tx.config.mode() == Mode::Sealed).then_some(()).ok_or(Error::NotSealed)?;
            quota::spend(&mut tx, &sender.caller, 1, 0).await?;
            let faction = &sender.caller.0.faction;
            let (mut filed, fallen) = checking::on_file(&tx, Some([Id::new(faction)].into())).await?;
            filed.extend(fallen);
            let known = tx.identify(faction, &req.units).await?;
            let (withdrawn, rest) = select(&tx, &sender.caller, filed, &req.units, &known)?;
            let (kept, fallen) = rest.into_iter().partition(Filed::stands);
            let checked = checking::check(&tx, kept, Vec::new(), Retry::Limited).await?;
            let input = withdraw(&mut tx, &sender, withdrawn, Checked { fallen, ..checked });
            duties::commit_and_run(&mut tx).await.map(|()| input)?
        }
    };
    let Receipt { turn, dropped, revision, .. } = tx.receipt(input).await?;
    Ok(WithdrawOrdersResponse { turn, dropped, revision })
}

/// Divides a faction's orders into the caller's for these units, or with none all of the caller's, and the rest. A game
/// master who acts as a faction speaks for all of its seats.
fn select(
    campaign: &Campaign,
    caller @ Caller(grant): &Caller,
    filed: Vec<Filed>,
    units: &[String],
    known: &IdentifyReply,
) -> Result<(Vec<Filed>, Vec<Filed>), Error> {
    // A unit that is yet to be formed is known only by its orders.
    let subjects: BTreeSet<_> = filed.iter().map(|filed| subject(&filed.command)).collect();
    let id = |unit: &String| match known.ids.get(unit).map(|id| Id::new(id)).or(subjects.get(&Id::new(unit)).cloned()) {
        Some(id) if caller.commands(&id) => Ok(id),
        Some(id) => Err(Error::NotYourUnit { unit: id.to_string() }),
        None if known.ambiguous.contains(unit) => Err(Error::AmbiguousUnit { name: unit.clone() }),
        None => Err(Error::UnknownUnit { unit: unit.clone() }),
    };
    let (units, commanders) =
        (units.iter().map(id).collect::<Result<BTreeSet<_>, _>>()?, campaign.roster().commanders());
    Ok(filed.into_iter().partition(|Filed { command, .. }| {
        (grant.role() == Role::GameMaster || commanders.of(command) == grant.seat)
            && (units.is_empty() || units.contains(&subject(command)))
    }))
}

/// `rest` is what the faction still has on file, checked without the orders that are withdrawn.
fn withdraw(campaign: &mut Campaign, sender: &Sender, mut withdrawn: Vec<Filed>, rest: Checked) -> u64 {
    let (grant, commanders) = (&sender.caller.0, campaign.roster().commanders());
    let own = (grant.role() == Role::Player).then_some(grant.seat.as_str());
    let ids: BTreeSet<_> = withdrawn.iter().map(|filed| commanders.of(&filed.command)).chain(own).collect();
    let ids: Vec<_> = ids.into_iter().map(str::to_owned).collect();
    campaign.progress.attendance.retain(|seat, _| !ids.contains(seat));
    seats::attend(campaign, &ids, &[]);
    campaign.progress.ready.retain(|seat| !ids.contains(seat));
    *campaign.progress.submissions.entry(grant.faction.clone()).or_default() += 1;

    // Those that had fallen already are cleared without a word.
    withdrawn.retain(Filed::stands);
    if grant.role() == Role::GameMaster {
        let commands: Vec<_> = withdrawn.iter().map(|filed| filed.command.clone()).collect();
        campaign.audit(sender.actor(), "withdraw-orders", transcript(&commands));
    }
    let dropped = withdrawn.iter().chain(&rest.lapsed).map(|filed| filed.verdict.clone()).collect();
    let others = sealed::flag_lapsed(campaign, rest.lapsed, &ids);
    sealed::replace(campaign, [Id::new(&grant.faction)].into(), rest.kept.into_iter().chain(rest.fallen).chain(others));

    let input = campaign.record(sender, Kind::Mark("withdraw-orders".into()));
    let (turn, revision) = (campaign.progress.turn, view::revision(&campaign.progress, &sender.caller));
    campaign.put_receipt(input, Receipt { turn, dropped, revision, ..Receipt::default() });
    input
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::campaign::fixture::{campaign, hold, player, receipt};

    #[test]
    fn a_units_order_is_withdrawn_alone_and_its_seat_is_no_longer_ready() {
        let (mut campaign, red) = (campaign(Mode::Sealed), player("red"));
        campaign.progress.ready = vec!["red".into(), "blue".into()];
        let filed = ["1", "2"].map(|unit| Filed { command: hold("red", unit), verdict: Default::default() });
        let of = |unit: &str| select(&campaign, &red.caller, filed.to_vec(), &[unit.into()], &IdentifyReply::default());
        assert_eq!(of("3").err(), Some(Error::UnknownUnit { unit: "3".into() }));
        let (withdrawn, kept) = of("2").unwrap();
        assert_eq!((&withdrawn[0].command, &kept[0].command), (&hold("red", "2"), &hold("red", "1")));
        withdraw(&mut campaign, &red, withdrawn, Checked { kept, ..Checked::default() });
        assert_eq!((receipt(&campaign).dropped.len(), receipt(&campaign).revision), (1, 1));
        assert_eq!(campaign.progress.ready, ["blue"]);
    }
}
