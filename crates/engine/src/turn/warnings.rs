//! What is probably not meant: units left idle, and orders that get in each other's way.

use std::collections::BTreeSet;

use super::check::rehearse;
use crate::model::{
    Cause, Command, Edge, FactionId, Id, Origin, Outcome, Phase, Points, Reason, Relation, Slot, UnitId, Verdict,
};
use crate::play::Profile;
use crate::state::{Explain, Lens, World, causes};

causes! {
    enum Why<'a> {
        Clashes { order: &'a str, why: Cause } = "`{order}` clashes with another of the faction's orders. {why}",
        Idle { unit: UnitId } = "{unit} has no order.",
    }
}

/// The most orders of one faction that are rehearsed again, to tell whether they fail by themselves.
const SUSPECTS: usize = 500;

/// What a warning is about. Clients match on its [code](Self::code), so a code is never renamed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Concern {
    Idle,
    TwoMarches,
    PassengerTaken,
    Overfull,
    Overloaded,
    PartnerGone,
    Overspent,
    Clash,
}

impl Concern {
    pub const CODES: [&str; 8] =
        ["IDLE", "TWO_MARCHES", "PASSENGER_TAKEN", "OVERFULL", "OVERLOADED", "PARTNER_GONE", "OVERSPENT", "CLASH"];

    pub const fn code(self) -> &'static str {
        Self::CODES[self as usize]
    }

    /// What has happened, when the faction's other orders make one fail for this reason.
    fn behind(reason: Reason) -> Self {
        match reason {
            Reason::Superseded => Self::TwoMarches,
            Reason::Aboard | Reason::NotAboard => Self::PassengerTaken,
            Reason::StackFull => Self::Overfull,
            Reason::OverCapacity | Reason::LandingLimit => Self::Overloaded,
            Reason::NotAdjacent | Reason::OutOfRange | Reason::BadMerge | Reason::UnknownUnit => Self::PartnerGone,
            Reason::CannotAfford | Reason::OutOfOrders | Reason::OutOfPoints | Reason::Fatigued => Self::Overspent,
            _ => Self::Clash,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    pub concern: Concern,
    pub unit: Option<Id>,
    /// That of the order which comes off worse.
    pub origin: Option<Origin>,
    pub cause: Cause,
}

/// The orders that fall short among the others, and would not in that way by themselves.
pub(super) fn clashes(world: &World, faction: FactionId, judged: &[(&Command, &Verdict)]) -> Vec<Warning> {
    let lens = Lens::of(world, faction);
    let (mut warnings, mut rehearsals) = (Vec::new(), 0..SUSPECTS);
    for (command, Verdict { ruling, text, origin, .. }) in judged {
        let Some((reason, _)) = ruling.reason else { continue };
        let unit = command.order.unit.as_ref().and_then(|unit| lens.own_unit(unit).ok()).map(|unit| world.unit(unit));
        // To run out of points on the way is how most marches end.
        let has_set_out =
            unit.is_some_and(|unit| ruling.ends_at.as_ref().is_some_and(|end| *end != world.board().name(unit.at)));
        if reason == Reason::OutOfPoints && has_set_out && command.order.verb.phase == Phase::March {
            continue;
        }
        let mut stands_alone = || {
            rehearsals.next().is_some() && {
                let alone = rehearse(world.clone(), faction, vec![(*command).clone()]).verdicts;
                alone.iter().all(|Verdict { ruling, .. }| {
                    ruling.outcome != Outcome::Refused && ruling.reason.as_ref().is_none_or(|(own, _)| *own != reason)
                })
            }
        };
        // A unit that the orders create cannot be tried by itself.
        let is_new = unit.is_none() && command.order.unit.as_ref().is_some();
        if reason == Reason::Superseded || is_new && reason == Reason::StackFull || stands_alone() {
            warnings.push(Warning {
                concern: Concern::behind(reason),
                unit: unit.map(|unit| unit.id.clone()),
                origin: Some(origin.clone()),
                cause: Why::Clashes { order: text, why: ruling.cause.clone() }.explain(lens),
            });
        }
    }
    warnings
}

/// The units that could move, and that no order which stands has anything to do with.
pub(super) fn idle(
    now: &World,
    then: &World,
    faction: FactionId,
    judged: &[(&Command, &Verdict)],
    commands: impl Fn(&Id) -> bool,
) -> Vec<Warning> {
    let standing = judged.iter().filter(|(_, verdict)| verdict.ruling.outcome != Outcome::Refused);
    let is_partner = |slot| matches!(slot, Slot::Partner(_) | Slot::Absorbed(_) | Slot::Partners);
    let named = standing.flat_map(|(command, _)| command.order.unit.iter().chain(command.order.references(is_partner)));
    let named: BTreeSet<_> = named.filter_map(|unit| Lens::of(then, faction).ever_unit(unit)).collect();
    let is_idle = |unit: &UnitId| {
        let is_led = then.leader_of(*unit).is_some();
        !named.contains(unit) && !now.sparse().standing.contains_key(unit) && !is_led && could_move(then, *unit)
    };
    let units = now.by_id(now.units_of(faction).filter(is_idle)).into_iter();
    let warnings = units.filter(|unit| commands(&now.unit(*unit).id)).map(|unit| Warning {
        concern: Concern::Idle,
        unit: Some(now.unit(unit).id.clone()),
        origin: None,
        cause: Why::Idle { unit }.explain(Lens::truth(now)),
    });
    warnings.collect()
}

/// Whether a unit has all its points, and no status that keeps it where it is.
fn could_move(world: &World, id: UnitId) -> bool {
    let unit = world.unit(id);
    if unit.is_gone() || unit.carrier.is_some() || unit.spent > Points::ZERO {
        return false;
    }
    let profile = Profile::of(world, id);
    let toll = profile.tariff.toll(world.board().kind(unit.at), Edge::default(), Relation::Own);
    profile.left > Points::ZERO && !toll.cost.is_err_and(|ban| ban.reason == Reason::Immobile)
}
