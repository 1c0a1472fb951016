//! A turn's builds are numbered by their text, so one more or one fewer can change the ids of the others. The orders
//! on file stay with the units that they were given to.

use std::collections::{BTreeMap, VecDeque};

use daymarch_api::internal::Command;
use daymarch_api::v1::{Outcome, Verdict};
use daymarch_convert::orders;
use daymarch_engine::model::{Ref, Slot};
use daymarch_engine::{Id, Order, Reason};
use daymarch_worker::lineage;

use super::orders::faction;
use super::sealed::Filed;

/// By the id that a build had, folded: the one that it has now, or none if it is gone and another has its id.
pub struct Renumbering(BTreeMap<String, Option<String>>);

/// Whether an order names a unit that its faction has built in a turn, or a part of one.
pub fn names_a_build(command: &Command, turn: u32) -> bool {
    let start = format!("{}-{turn}-", faction(command).folded());
    let (_, order) = orders::read(command.order.clone().unwrap_or_default());
    order.is_ok_and(|mut order| units(&mut order).any(|unit| unit.folded().starts_with(&start)))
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
        let (faction, Ok(mut order)) = orders::read(filed.command.order.clone().unwrap_or_default()) else {
            return filed;
        };
        for unit in units(&mut order) {
            let id = unit.folded();
            match lineage(&id).find_map(|ancestor| self.0.get_key_value(ancestor)) {
                None => {}
                Some((old, Some(new))) => *unit = Id::new(&id.replacen(old, new, 1)),
                Some((old, None)) => {
                    let (outcome, reason) = (Outcome::Refused.into(), Reason::UnknownUnit.code().into());
                    let message = format!("The unit that was to be {old} is no longer built.");
                    return Filed { verdict: Verdict { outcome, reason, message, ..filed.verdict }, ..filed };
                }
            }
        }
        filed.command.order = Some(orders::write(faction.as_ref(), &order));
        filed
    }
}

/// The units that an order gives the ids of.
fn units(order: &mut Order) -> impl Iterator<Item = &mut Id> {
    order.units_mut(Slot::is_unit).filter_map(|unit| if let Ref::Id(id) = unit { Some(id) } else { None })
}
