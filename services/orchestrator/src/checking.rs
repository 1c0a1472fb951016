//! Having movement check sealed orders, so that each stays with the unit that it was given to.

use std::collections::BTreeSet;

use daymarch_api::internal::input::Orders;
use daymarch_api::internal::{CheckRequest, Command};
use daymarch_api::v1::Verdict;
use daymarch_chassis::Retry;
use daymarch_chassis::store::{Key, Rows};
use daymarch_convert::orders::in_sequence;
use daymarch_engine::Id;
use tonic::Status;

use crate::campaign::orders::{faction, is_build, numbered};
use crate::campaign::renumbering::{Renumbering, names_a_build};
use crate::campaign::sealed::{Checked, Filed, OnFile, Scope};
use crate::tables::{self, TURNS};
use crate::transaction::Transaction;

const RENUMBERED: &str = "Earlier builds now have other ids, since units are numbered by their builds' text. \
                          The orders on file have followed them.";

fn verdicts(orders: &[Filed]) -> impl Iterator<Item = &Verdict> {
    orders.iter().map(|filed| &filed.verdict)
}

/// Some factions' orders on file, or everyone's.
pub async fn on_file(tx: &Transaction, factions: Option<BTreeSet<Id>>) -> Result<OnFile, Status> {
    let turn = tx.progress.turn;
    tx.read(move |rows, id| tables::on_file(rows, id, turn, factions)).await
}

/// Checks a submission together with the orders on file that it does not replace.
pub async fn submission(tx: &Transaction, orders: &Orders, retry: Retry) -> Result<Checked, Status> {
    let scope = Scope { commanders: tx.roster().commanders_of(&orders.commands), amend: orders.amend };
    let (earlier, fallen) = on_file(tx, Some(orders.commands.iter().map(faction).collect())).await?;
    let renumbered = with_new_builds(tx, &earlier, &scope, &orders.commands, retry).await?;
    let is_renumbered = renumbered.is_some();
    let (earlier, displaced) = renumbered.unwrap_or((earlier, Vec::new()));

    let all = scope.named(&orders.commands);
    let (mut replaced, kept) = scope.partition(&earlier, &all);
    let mut checked = check(tx, kept, orders.commands.clone(), retry).await?;
    // An order that turns out to be refused replaces nothing, so what it would have replaced comes back.
    let standing: Vec<_> = checked.new.iter().filter(|one| one.stands()).map(|one| &one.command).collect();
    let valid = scope.named(standing.iter().copied());
    if valid != all {
        let kept;
        (replaced, kept) = scope.partition(&earlier, &valid);
        let again = check(tx, kept, standing.into_iter().cloned().collect(), retry).await?;
        checked =
            Checked { new: checked.new.into_iter().filter(|one| !one.stands()).chain(again.new).collect(), ..again };
    }
    checked.lapsed.extend(displaced);
    for build in checked.new.iter_mut().filter(|one| is_renumbered && one.builds()) {
        build.verdict.warnings.push(RENUMBERED.into());
    }
    Ok(Checked { replaced, fallen: scope.partition(&fallen, &valid).1, ..checked })
}

/// Checks every order on file, after a correction or a re-run has changed the world.
pub async fn all_on_file(tx: &Transaction) -> Result<Checked, Status> {
    let (earlier, fallen) = on_file(tx, None).await?;
    let (earlier, displaced) = match renumbered_by_rerun(tx, &earlier).await? {
        Some(renumbering) => renumbering.follow(earlier),
        None => (earlier, Vec::new()),
    };
    let checked = check(tx, earlier, Vec::new(), Retry::Endless).await?;
    Ok(Checked { lapsed: [checked.lapsed, displaced].concat(), fallen, ..checked })
}

/// Checks new orders after those that are kept, and once more if that has renumbered their builds.
pub async fn check(tx: &Transaction, kept: Vec<Filed>, new: Vec<Command>, retry: Retry) -> Result<Checked, Status> {
    let before = if kept.iter().any(Filed::builds) { kept.clone() } else { Vec::new() };
    let first = check_once(tx, kept, new, retry).await?;
    let Some(renumbering) = Renumbering::between(verdicts(&before), verdicts(&first.kept)) else { return Ok(first) };
    let (kept, displaced) = renumbering.follow(before);
    let second = check_once(tx, kept, first.new.into_iter().map(|filed| filed.command).collect(), retry).await?;
    Ok(Checked { lapsed: [second.lapsed, displaced].concat(), ..second })
}

async fn check_once(tx: &Transaction, kept: Vec<Filed>, new: Vec<Command>, retry: Retry) -> Result<Checked, Status> {
    let (count, commands) = (kept.len(), Vec::from_iter(kept.into_iter().map(|filed| filed.command).chain(new)));
    let request =
        CheckRequest { campaign: tx.reference(), head: tx.progress.head, commands: numbered(commands.clone()) };
    let verdicts = in_sequence(tx.ask_movement(request, retry).await?.rulings);
    let mut all = commands.into_iter().zip(verdicts).map(|(command, verdict)| Filed { command, verdict });
    let (kept, lapsed) = all.by_ref().take(count).partition(Filed::stands);
    Ok(Checked { kept, lapsed, new: all.collect(), ..Checked::default() })
}

/// If an amendment's builds renumber those on file: the orders on file as they then read, and those that lapse. This
/// comes first, since the amendment's other orders name units by their new ids.
async fn with_new_builds(
    tx: &Transaction,
    earlier: &[Filed],
    scope: &Scope,
    commands: &[Command],
    retry: Retry,
) -> Result<Option<OnFile>, Status> {
    let mut builds: Vec<_> = commands.iter().filter(|command| is_build(command)).cloned().collect();
    // The second time is without those that are refused, which replace nothing.
    for _ in 0..2 {
        if !scope.amend || builds.is_empty() || !earlier.iter().any(Filed::builds) {
            break;
        }
        let (replaced, kept) = scope.partition(earlier, &scope.named(&builds));
        let Checked { kept, lapsed, new, .. } = check(tx, kept, builds, retry).await?;
        if new.iter().all(Filed::stands) {
            let is_renumbered = Renumbering::between(verdicts(earlier), verdicts(&kept)).is_some();
            return Ok(is_renumbered.then(|| ([kept, replaced].concat(), lapsed)));
        }
        builds = new.into_iter().filter(Filed::stands).map(|filed| filed.command).collect();
    }
    Ok(None)
}

/// How a re-run of the last turn has changed the ids of its new units, if these orders name any.
async fn renumbered_by_rerun(tx: &Transaction, orders: &[Filed]) -> Result<Option<Renumbering>, Status> {
    let (head, turn) = (tx.progress.head, tx.progress.turn - 1);
    let Some(old) = tx.progress.replaced.filter(|_| orders.iter().any(|one| names_a_build(&one.command, turn))) else {
        return Ok(None);
    };
    let since = tx.read(move |rows, id| rows.need(&TURNS, &Key::of(id).number(turn))).await?.before_end;
    let before = tx.compare(old, old, Some(since), Retry::Endless).await?.orders;
    let after = tx.compare(head, head, Some(since), Retry::Endless).await?.orders;
    Ok(Renumbering::between(&before, &after))
}
