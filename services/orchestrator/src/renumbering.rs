//! A turn's builds are numbered by their text, so one more or one fewer can change the ids of the others. The orders
//! on file stay with the units that they were given to.

use std::collections::BTreeMap;

use daymarch_api::v1::order::Kind;
use daymarch_api::v1::{Order, Outcome, Verdict};
use daymarch_chassis::lineage;
use daymarch_engine::{Id, Reason};

use crate::filed::Filed;

/// By the id that a build had, folded: the one that it has now, unless it is no longer carried out.
pub struct Renumbering(BTreeMap<String, Option<String>>);

/// The id that a build's verdict begins with.
fn built(filed: &Filed) -> Option<String> {
    let id = filed.verdict.message.split(' ').next().filter(|_| filed.builds() && filed.stands())?;
    Some(Id::new(id).folded().into())
}

impl Renumbering {
    /// Between the same orders as they were judged `before`, and `after`.
    pub fn between(before: &[Filed], after: &[Filed]) -> Option<Self> {
        let ids = before.iter().zip(after).filter_map(|(before, after)| Some((built(before)?, built(after)?)));
        let changed: Vec<_> = ids.filter(|(old, new)| old != new).collect();
        // An id that has passed to another build, and whose own is not among these, is of a unit that is gone.
        let mut ids: BTreeMap<_, _> = changed.iter().map(|(_, new)| (new.clone(), None)).collect();
        ids.extend(changed.into_iter().map(|(old, new)| (old, Some(new))));
        (!ids.is_empty()).then_some(Self(ids))
    }

    /// The order for the same units. It is refused if one of them is no longer built.
    pub fn follow(&self, mut filed: Filed) -> Filed {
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
