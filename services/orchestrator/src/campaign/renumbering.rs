//! A turn's builds are numbered by their text, so one more or one fewer can change the ids of the others. The orders
//! on file stay with the units that they were given to.

use std::collections::{BTreeMap, VecDeque};

use daymarch_api::internal::Command;
use daymarch_api::v1::order::Kind;
use daymarch_api::v1::{Order, Outcome, Verdict};
use daymarch_engine::{Id, Reason};
use daymarch_worker::lineage;

use super::orders::faction;
use super::sealed::Filed;

/// By the id that a build had, folded: the one that it has now, or none if it is gone and another has its id.
pub struct Renumbering(BTreeMap<String, Option<String>>);

/// Whether an order names a unit that its faction has built in a turn, or a part of one.
pub fn names_a_build(command: &Command, turn: u32) -> bool {
    let start = format!("{}-{turn}-", faction(command).folded());
    units(&mut command.order.clone().unwrap_or_default()).any(|unit| Id::new(unit).folded().starts_with(&start))
}

/// Each build that makes a unit, and that unit's id, with which its verdict begins.
fn built<'v>(verdicts: impl IntoIterator<Item = &'v Verdict>) -> impl Iterator<Item = ((&'v str, &'v str), String)> {
    verdicts.into_iter().filter(|verdict| verdict.text.starts_with("build ")).filter_map(|verdict| {
        let id = Id::new(verdict.message.split(' ').next()?).folded();
        let is_made = verdict.outcome() != Outcome::Refused
            && id.starts_with(&format!("{}-", Id::new(&verdict.faction).folded()));
        is_made.then(|| ((verdict.faction.as_str(), verdict.text.as_str()), id.into()))
    })
}

impl Renumbering {
    /// Between two checks of a turn's orders. A build is known by its text.
    pub fn between<'v, V: IntoIterator<Item = &'v Verdict>>(before: V, after: V) -> Option<Self> {
        let mut now = BTreeMap::<_, VecDeque<_>>::new();
        built(after).for_each(|(build, id)| now.entry(build).or_default().push_back(id));
        let ids = built(before).filter_map(|(build, old)| Some((old, now.get_mut(&build)?.pop_front()?)));
        let changed: Vec<_> = ids.filter(|(old, new)| old != new).collect();
        let mut ids: BTreeMap<_, _> = changed.iter().map(|(_, new)| (new.clone(), None)).collect();
        ids.extend(changed.into_iter().map(|(old, new)| (old, Some(new))));
        (!ids.is_empty()).then_some(Self(ids))
    }

    /// The orders for the same units, and those that lapse since one of their units is no longer built.
    pub fn follow(&self, orders: Vec<Filed>) -> (Vec<Filed>, Vec<Filed>) {
        orders.into_iter().map(|filed| self.follow_one(filed)).partition(Filed::stands)
    }

    fn follow_one(&self, mut filed: Filed) -> Filed {
        let mut order = filed.command.order.clone().unwrap_or_default();
        for unit in units(&mut order) {
            let id = Id::new(unit).folded();
            match lineage(&id).find_map(|ancestor| self.0.get_key_value(ancestor)) {
                None => {}
                Some((old, Some(new))) => *unit = id.replacen(old, new, 1),
                Some((old, None)) => {
                    let (outcome, reason) = (Outcome::Refused.into(), Reason::UnknownUnit.code().into());
                    let message = format!("The unit that was to be {old} is no longer built.");
                    return Filed { verdict: Verdict { outcome, reason, message, ..filed.verdict }, ..filed };
                }
            }
        }
        filed.command.order = Some(order);
        filed
    }
}

/// The own units that an order names.
fn units(Order { unit, kind, .. }: &mut Order) -> impl Iterator<Item = &mut String> {
    let partner = match kind {
        Some(Kind::Merge(merge)) => Some(&mut merge.other),
        Some(Kind::Group(group)) => Some(&mut group.leader),
        Some(Kind::Pursue(pursuit) | Kind::StandingPursue(pursuit)) => Some(&mut pursuit.target),
        Some(
            Kind::Load(carry)
            | Kind::Unload(carry)
            | Kind::Airlift(carry)
            | Kind::Airdrop(carry)
            | Kind::CastFlight(carry)
            | Kind::CastTeleport(carry),
        ) => Some(&mut carry.passenger),
        _ => None,
    };
    [unit].into_iter().chain(partner)
}
