//! Playing the bots' seats, without holding up anybody's orders.
//!
//! One task at a time plays a campaign's bots. It lets go of the campaign while a bot plans, and between the parts of a
//! long live plan. What a bot decides is recorded like anyone's orders, so that no replay runs it again.

use std::collections::BTreeSet;
use std::mem::discriminant;

use daymarch_api::internal::input::Orders;
use daymarch_api::internal::{Command, PlanRequest, SeatRecord};
use daymarch_api::v1::{Mode, Occupant, order};
use daymarch_chassis::{Retry, Service, Target};
use daymarch_engine::Id;
use tonic::Status;

use super::{jobs, run_until_bot};
use crate::campaign::agenda::Duty;
use crate::campaign::orders::{partners, subject};
use crate::campaign::{Campaign, Sender};
use crate::checking;
use crate::transaction::Transaction;

/// The work in one part of a live plan, counted in orders. Each change of verb may begin a phase, which costs more.
const PART: usize = 512;
const PHASE: usize = 16;

/// Does what is due until no bot is, after waiting for any task that is at it already.
pub async fn play_all(tx: &mut Transaction) -> Result<(), Status> {
    let (cx, id) = (tx.cx.clone(), tx.id.clone());
    let _playing = tx.unlocked(cx.bot_locks.lock(&id)).await?;
    while let Some(seat) = run_until_bot(tx).await? {
        play(tx, seat).await?;
    }
    Ok(())
}

/// A plan that no longer applies is dropped. If the bot is still due, it then plans again.
async fn play(tx: &mut Transaction, seat: SeatRecord) -> Result<(), Status> {
    let (bus, place, mut premise) = (tx.cx.bus.clone(), tx.place.clone(), Premise::of(tx));
    let request = PlanRequest { campaign: tx.reference(), head: tx.progress.head, faction: seat.faction.clone() };
    let plan = tx.unlocked(bus.call(Target::of(Service::Movement, &place), request, Retry::Endless)).await??.commands;
    let mut rest = own_orders(tx, &seat, plan).await?;
    while premise == Premise::of(tx) && tx.agenda().duty(tx.now()) == Some(Duty::Bot(seat.clone())) {
        let is_live = tx.config.mode() != Mode::Sealed;
        let commands = rest.drain(..if is_live { first_part(&rest) } else { rest.len() }).collect();
        if rest.is_empty() {
            tx.progress.ready.push(seat.id.clone());
            tx.progress.out_is_stale |= is_live;
        }
        let orders = Orders { commands, amend: true, ..Orders::default() };
        jobs::record_orders(tx, &Sender::server(), orders, Retry::Endless).await?;
        tx.commit().await?;
        if rest.is_empty() || run_until_bot(tx).await?.is_none() {
            break;
        }
        premise = Premise::of(tx);
        // The lock is fair, so whoever has come meanwhile goes first.
        tx.unlocked(std::future::ready(())).await?;
    }
    Ok(())
}

/// What a plan rests on.
#[derive(PartialEq)]
struct Premise {
    publications: u64,
    /// Where all play at once, a bot's orders may meet a world that others have changed, as anyone's may.
    head: Option<u64>,
}

impl Premise {
    fn of(Campaign { config, progress, .. }: &Campaign) -> Self {
        Self { publications: progress.publications, head: (config.mode() != Mode::Together).then_some(progress.head) }
    }
}

/// Those of a faction's plan that are for the bot in one of its seats to give.
async fn own_orders(tx: &Transaction, seat: &SeatRecord, mut plan: Vec<Command>) -> Result<Vec<Command>, Status> {
    // Sealed orders that a person has entered stand, and the bot gives the rest.
    let (filed, _) = checking::on_file(tx, Some([Id::new(&seat.faction)].into())).await?;
    let concerned = |command: &Command| partners(command).into_iter().chain([subject(command)]);
    let entered: BTreeSet<_> = filed.iter().flat_map(|filed| concerned(&filed.command)).collect();
    let commanders = tx.roster().commanders_of(&plan);
    plan.retain(|command| commanders.of(command) == seat.id && !commanders.takes_from_another(command));
    plan.retain(|command| entered.is_empty() || !concerned(command).any(|unit| entered.contains(&unit)));
    // A bot that only stands in for a person starts no war in their name.
    plan.retain(|command| seat.occupant() == Occupant::Bot || !matches!(kind(command), Some(order::Kind::Stance(_))));
    Ok(plan)
}

fn kind(command: &Command) -> Option<&order::Kind> {
    command.order.as_ref()?.kind.as_ref()
}

/// How many of some live orders make up the next job.
fn first_part(orders: &[Command]) -> usize {
    let verbs = orders.iter().map(|command| kind(command).map(discriminant));
    let work = verbs.scan((0, None), |(work, last), verb| {
        *work += if std::mem::replace(last, verb) == verb { 1 } else { PHASE };
        Some(*work)
    });
    work.take_while(|work| *work <= PART).count()
}

#[cfg(test)]
mod tests {
    use daymarch_api::v1::Order;

    use super::*;
    use crate::campaign::fixture::{campaign, hold};

    #[test]
    fn a_part_has_fewer_orders_the_more_often_their_verb_changes() {
        let kind = Some(order::Kind::Build(Default::default()));
        let build = Command { order: Some(Order { kind, ..Order::default() }), ..Command::default() };
        let mixed: Vec<_> = [hold("red", "1"), build].into_iter().cycle().take(PART).collect();
        assert_eq!(first_part(&vec![hold("red", "1"); 2 * PART]), 1 + PART - PHASE);
        assert_eq!([first_part(&mixed), first_part(&mixed[..3]), first_part(&[])], [PART / PHASE, 3, 0]);
    }

    #[test]
    fn a_plan_outlasts_a_change_of_the_world_only_where_all_play_at_once_and_never_its_turn() {
        let outlasts = |mode, change: fn(&mut Campaign)| {
            let mut campaign = campaign(mode);
            let premise = Premise::of(&campaign);
            change(&mut campaign);
            premise == Premise::of(&campaign)
        };
        let modes = [Mode::Together, Mode::InSequence, Mode::Sealed];
        assert_eq!(modes.map(|mode| outlasts(mode, |campaign| campaign.progress.head += 1)), [true, false, false]);
        assert!(!outlasts(Mode::Together, |campaign| campaign.progress.publications += 1));
    }
}
